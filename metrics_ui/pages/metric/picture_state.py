"""What a page's pictures are showing: the class in view and the threshold."""

from __future__ import annotations

import math
from collections.abc import Callable

from metrics_core.charts.cut import RATES, Cut, cut_of
from metrics_core.charts.drawers import draw
from metrics_core.charts.marks import Picture
from metrics_core.charts.scene import Scene
from metrics_ui.pages.metric.trace import Trace
from metrics_ui.pages.metric.typed_level import TypedLevel, typed_level
from metrics_ui.table.editor import TableEditor
from metrics_ui.table.problems import Event

EVENTS = frozenset({"choose", "threshold", "type_threshold", "break_even"})


class PictureState:
    def __init__(self, editor: TableEditor) -> None:
        self.editor = editor
        self.chosen = ""
        # None until the threshold has been moved.
        self.level: float | None = None
        self.typed = TypedLevel()
        self.shows_break_even = False
        self._cut: tuple[object, Cut | None] | None = None
        self._drawn: tuple[object, list[Picture]] | None = None

    def rest(self) -> None:
        self._cut = self._drawn = None

    def start_afresh(self) -> None:
        """Another table's scores need another threshold."""
        self.level, self.typed = None, TypedLevel()

    @property
    def cut(self) -> Cut | None:
        derivation = self.editor.reading.derivation
        view = derivation, self.chosen, self.level
        if self._cut is None or self._cut[0] != view:
            self._cut = view, cut_of(derivation, self.chosen, self.level) if derivation else None
        return self._cut[1]

    def pictures(
        self, trace: Trace | None, row: int, is_revealed: Callable[[str], bool] | None, place: object
    ) -> list[Picture]:
        """`is_revealed` is given on the projector, where it depends on `place`."""
        editor, reading = self.editor, self.editor.reading
        if (derivation := reading.derivation) is None or not derivation.inputs:
            return []
        matrix = editor.matrix
        order = matrix.names if matrix and matrix.against_rest is None else []
        positive = matrix.positive_name if matrix and order else ""
        chosen = (trace and trace.subject) or self.chosen or positive
        row, lit = min(row, derivation.rows.size - 1), trace.lit if trace else None
        marked = trace and (trace.keys, trace.row)
        view = derivation, editor.lang, chosen, row, marked, self.level, order, is_revealed and [place]
        if self._drawn is None or self._drawn[0] != view:
            cut = self.cut
            if cut and is_revealed and self.level is None:
                cut = cut.following(is_revealed)
            scene = Scene(
                editor.metric,
                derivation,
                reading.options,
                editor.lang,
                chosen,
                row,
                lit,
                order,
                cut,
                is_revealed,
                trace.cell if trace else None,
            )
            self._drawn = view, draw(scene)
        return self._drawn[1]

    def handle(self, event: Event) -> None:
        match event:
            case {"do": "choose", "text": str(name)}:
                self.chosen = name
            case {"do": "type_threshold", "text": str(text)}:
                self.typed = typed_level(text)
                self.level = self.level if self.typed.level is None else self.typed.level
            case {"do": "threshold"} if cut := self.cut:
                self.level, self.typed = _moved(cut, event), TypedLevel()
            case {"do": "break_even"}:
                self.shows_break_even = not self.shows_break_even


def _moved(cut: Cut, event: Event) -> float:
    """The threshold after a move of its slider, or a click or a drag in a picture."""
    match event:
        case {"text": str(stop)}:
            return cut.level_at(int(stop))
        case {"position": int(position)}:
            return cut.level_of(position)
        case {"curve": str(curve), "x": x, "y": y} if curve in RATES:
            return cut.level_near(curve, float(x), float(y))
        case {"x": x, "digits": int(digits)} if math.isfinite(x):
            return round(float(x), digits)
    return cut.level
