"""A metric's page for one visitor: its workspace, and how its working is being looked at."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from metrics_core import Derivation
from metrics_core.catalog import Example, Metric
from metrics_core.engine.exact import Real
from metrics_ui.data.following import Follower
from metrics_ui.data.holder import Holder
from metrics_ui.learning.attempt import Check
from metrics_ui.links import Saved, to_token
from metrics_ui.pictures import draw
from metrics_ui.pictures.marks import Picture, Scene
from metrics_ui.sheet.model import Event
from metrics_ui.sheet.workspace import Workspace
from metrics_ui.study.projector import Place
from metrics_ui.study.slider import Slider
from metrics_ui.study.threshold import Cut, cut_of
from metrics_ui.study.trace import Trace, trace_number, trace_row
from metrics_ui.study.working import Working

T = TypeVar("T")
_DEEPEST_TRACE = 12


class Study:
    def __init__(self, metric: Metric, examples: Sequence[Example] = ()) -> None:
        self.metric, self.lang, self.workspace = metric, "en", Workspace(metric, examples)
        self.check = Check()
        self.follower = Follower(self.workspace)
        # Uploaded data goes into a link only once the learner has asked for that.
        self.shares_upload = False
        self.path: tuple[str, ...] = ()
        self.traced_row: int | None = None
        self.chosen = ""
        # None until the threshold has been dragged.
        self.level: float | None = None
        # The prediction last touched, as (row, column).
        self.target = (0, 0)
        self.is_playing = False
        self.is_projecting = False
        # None until a step has been chosen.
        self.place: Place | None = None
        self.panel = ""
        self._slider: Slider | None = None
        self._kept: dict[str, tuple[object, Any]] = {}
        # The derivation before the latest change, and the numbers that it showed.
        self._earlier: tuple[Derivation, dict[str, Real]] | None = None

    def _keep(self, name: str, depends_on: object, make: Callable[[], T]) -> T:
        """Most events change one thing, so the rest is not worked out again."""
        if name not in self._kept or self._kept[name][0] != depends_on:
            self._kept[name] = depends_on, make()
        kept: T = self._kept[name][1]
        return kept

    def rest(self, holder: Holder) -> None:
        """Out of view, a page holds little more than what was typed."""
        self._kept.clear()
        self._slider = self._earlier = None
        self.check.rest()
        self.follower.put_aside(holder)
        self.workspace.rest()

    def resume(self, saved: Saved) -> None:
        workspace = self.workspace
        if saved.metric is self.metric:
            is_listed = any(example is saved.example for example in workspace.examples)
            workspace.load(saved.sheet, saved.example if is_listed else workspace.example)

    @property
    def is_solved(self) -> bool:
        return self.workspace.reading.derivation is not None

    @property
    def working(self) -> Working | None:
        """The newest working there is, which is stale unless `is_solved`."""
        derivation = self.workspace.reading.derivation or self.workspace.last_solved
        if derivation is None:
            return None
        shown: Working | None = self._kept.get("working", (None, None))[1]
        if shown and shown.derivation is self.workspace.before:
            self._earlier = shown.derivation, shown.values
        view = derivation, self.lang, self.workspace.focus_row(derivation.rows.size)
        return self._keep("working", view, lambda: Working(*view))

    @property
    def changed(self) -> set[str]:
        working, earlier = self.working, self._earlier
        if not working or not earlier or earlier[0] is not self.workspace.before:
            return set()
        return self._keep("changed", (working, earlier[0]), lambda: working.changed_since(earlier[1]))

    @property
    def trace(self) -> Trace | None:
        working, row = self.working, self.traced_row
        if not working or not self.is_solved or (row is None and not self.path):
            return None
        return self._keep(
            "trace",
            (working, self.path, row),
            lambda: (
                trace_number(working, self.workspace, self.path)
                if row is None
                else trace_row(working, self.workspace, row)
            ),
        )

    @property
    def hides_score(self) -> bool:
        working = self.working
        if not self.is_projecting or not working:
            return False
        last = "".join(cell.key for cell in working.derivation.cells[-1:])
        return not (self.place or Place()).has_seen(list(working.document.sections), last)

    @property
    def cut(self) -> Cut | None:
        derivation = self.workspace.reading.derivation
        return cut_of(derivation, self.chosen, self.level) if derivation else None

    @property
    def pictures(self) -> list[Picture]:
        reading, trace = self.workspace.reading, self.trace
        if (derivation := reading.derivation) is None or not derivation.inputs:
            return []
        chosen = (trace and trace.subject) or self.chosen
        row = min(self.target[0], derivation.rows.size - 1)
        order = [str(true) for true, _, _ in reading.tallies]
        scene = Scene(
            self.metric,
            derivation,
            reading.options,
            self.lang,
            chosen,
            row,
            trace.lit if trace else None,
            order,
            self.cut,
        )
        return self._keep(
            "pictures",
            (derivation, self.lang, chosen, row, self.path, self.traced_row, self.level),
            lambda: draw(scene),
        )

    @property
    def slider(self) -> Slider | None:
        workspace = self.workspace
        derivation = workspace.reading.derivation
        if not self.is_playing or workspace.sheet.counts or not self.metric.is_score:
            return None
        slider = self._slider
        if derivation is None:
            return slider if slider and slider.sheet is workspace.sheet else None
        places = workspace.reading.places[self.metric.inputs.predicted]
        row, column = self.target
        target = min(row, derivation.rows.size - 1), column if column in places else max(places)
        if not slider or slider.sheet != workspace.sheet or (slider.row, slider.column) != target:
            slider = self._slider = Slider(workspace, *target)
        return slider

    @property
    def saved(self) -> Saved:
        return Saved(self.metric, self.workspace.example, self.workspace.sheet)

    @property
    def is_private(self) -> bool:
        source = self.workspace.sheet.source
        return source is not None and source.is_private

    @property
    def token(self) -> str | None:
        return self._keep(
            "token", (self.workspace.sheet, self.workspace.example.id), lambda: to_token(self.saved)
        )

    def handle(self, event: Event) -> None:
        match event:
            case {"do": "trace", "cell": str(key), "depth": int(depth)}:
                self.path, self.traced_row = (*self.path[: min(depth, _DEEPEST_TRACE)], key), None
            case {"do": "trace_row", "row": int(row)}:
                self.path, self.traced_row = (), None if row == self.traced_row else row
                self._aim(row, self.target[1])
            case {"do": "untrace"}:
                self.path, self.traced_row = (), None
            case {"do": "choose", "text": str(name)}:
                self.chosen, self.path = name, ()
            case {"do": "threshold", "text": str(text)} if cut := self.cut:
                self.level = cut.level_at(int(text))
            case {"do": "play"}:
                self.is_playing = not self.is_playing
            case {"do": "aim", "row": int(row), "column": int(column)}:
                self._aim(row, column)
            case {"do": "aim_row", "text": str(text)} if text.isdecimal():
                self._aim(int(text) - 1, self.target[1])
            case {"do": "aim_column", "text": str(text)} if text.isdecimal():
                self._aim(self.target[0], int(text))
            case {"do": "slide", "text": str(text)} if slider := self.slider:
                self.workspace.commit(slider.moved(int(text)), slider)
            case {"do": "check" | "check_steps" | "check_value" | "blank" | "hint"}:
                self.check.handle(event)
            case {"do": "panel", "name": str(name)}:
                self.panel, self.shares_upload = "" if name == self.panel else name, False
            case {"do": "share_upload"}:
                self.shares_upload = True
            case {"do": "project"}:
                self.is_projecting, self.panel, self.path, self.traced_row = (
                    not self.is_projecting,
                    "",
                    (),
                    None,
                )
                self.place = self.place and Place(self.place.step)
            case {"do": "step", "step": int(step)}:
                self.place, self.path = Place(step), ()
            case {"do": "move", "move": str(move)} if working := self.working:
                self.place, self.path = (
                    (self.place or Place()).moved(list(working.document.sections), move),
                    (),
                )
            case _:
                self._edit(event)

    def _aim(self, row: int, column: int) -> None:
        self.target = max(row, 0), column
        self.workspace.focus_text = str(row + 1)

    def _edit(self, event: Event) -> None:
        self.workspace.handle(event)
        if event["do"] == "set":
            self.target = event["row"], event["column"]
        elif event["do"] in ("example", "layout", "clear", "remove_row"):
            self.path, self.traced_row = (), None
            self.level = None if event["do"] == "example" else self.level
