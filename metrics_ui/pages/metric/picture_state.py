"""What a page's pictures are showing: the class in view and the threshold."""

from __future__ import annotations

from collections.abc import Callable

from metrics_core.charts.cut import Cut, cut_of
from metrics_core.charts.drawers import draw
from metrics_core.charts.marks import Picture, Scene
from metrics_ui.pages.metric.trace import Trace
from metrics_ui.table.editor import TableEditor
from metrics_ui.table.problems import Event

EVENTS = frozenset({"choose", "threshold"})


class PictureState:
    def __init__(self, editor: TableEditor) -> None:
        self.editor = editor
        self.chosen = ""
        # None until the threshold has been moved.
        self.level: float | None = None
        self._drawn: tuple[object, list[Picture]] | None = None

    def rest(self) -> None:
        self._drawn = None

    def start_afresh(self) -> None:
        """Another table's scores need another threshold."""
        self.level = None

    @property
    def cut(self) -> Cut | None:
        derivation = self.editor.reading.derivation
        return cut_of(derivation, self.chosen, self.level) if derivation else None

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
            scene = Scene(
                editor.metric,
                derivation,
                reading.options,
                editor.lang,
                chosen,
                row,
                lit,
                order,
                self.cut,
                is_revealed,
            )
            self._drawn = view, draw(scene)
        return self._drawn[1]

    def handle(self, event: Event) -> None:
        match event:
            case {"do": "choose", "text": str(name)}:
                self.chosen = name
            case {"do": "threshold", "text": str(text)} if cut := self.cut:
                self.level = cut.level_at(int(text))
