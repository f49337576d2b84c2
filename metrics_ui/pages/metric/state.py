"""A metric's page for one visitor: its editor, and how its working is being looked at."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from metrics_core import Derivation
from metrics_core.charts.cut import Cut
from metrics_core.charts.marks import Picture
from metrics_core.engine import Data
from metrics_core.registry import Example, Metric
from metrics_ui.pages.metric.attempt import Check
from metrics_ui.pages.metric.dragging import dragged
from metrics_ui.pages.metric.headline import Headline, headline
from metrics_ui.pages.metric.picture_state import EVENTS as PICTURE_EVENTS
from metrics_ui.pages.metric.picture_state import PictureState
from metrics_ui.pages.metric.projector import Place
from metrics_ui.pages.metric.slider import Slider
from metrics_ui.pages.metric.trace import Trace, trace_number, trace_row
from metrics_ui.pages.metric.working import Values, Working
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.editor import EVENTS as TABLE_EVENTS
from metrics_ui.table.editor import TableEditor
from metrics_ui.table.examples import example_dataset, for_reader
from metrics_ui.table.kinds import view_of
from metrics_ui.table.links import Saved, record_of, to_token
from metrics_ui.table.problems import Event
from metrics_ui.table.user_data import State, UserData
from metrics_ui.table.view import TableView

T = TypeVar("T")
_DEEPEST_TRACE = 12
_REPLACING = {"paste", "clear", "reset", "remove_unreadable_rows", "take_history"}
_CHOOSING = {"option", "positive", "weights", "output_weight"}
_OTHER_TABLE = {"example", "own_data", "clear"}
# After these, a traced row or number may no longer be the one that was chosen.
_RESHAPING = _OTHER_TABLE | {"reset", "layout", "remove_row", "remove_unreadable_rows", "take_history"}
_CHECK_EVENTS = {"check", "check_steps", "check_value", "blank", "hint"}
EVENTS = (
    TABLE_EVENTS
    | _CHECK_EVENTS
    | PICTURE_EVENTS
    | {"trace", "trace_row", "untrace", "drag", "play", "aim", "aim_row", "aim_column"}
    | {"panel", "share_upload", "project", "step", "move"}
)


class MetricState:
    editor_class = TableEditor

    def __init__(
        self, metric: Metric, data: UserData | None = None, examples: Sequence[Example] = ()
    ) -> None:
        self.metric, self.editor = metric, self.editor_class(metric, data, examples)
        self.check = Check()
        # The table that a link opened, and the link's data.
        self.opened_link: tuple[Dataset, str] | None = None
        # Uploaded data goes into a link only once the learner has asked for that.
        self.shares_upload = False
        self.path: tuple[str, ...] = ()
        self.traced_row: int | None = None
        self.figures = PictureState(self.editor)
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
        self._earlier: tuple[Derivation, Values] | None = None
        # The table as the latest edit left it, and whether it is a new one that has had no score yet.
        self._edited: Dataset | None = None
        self._is_new_table = False
        # A score under other options is not a better or a worse one.
        self.was_option_changed = False

    def _keep(self, name: str, depends_on: object, make: Callable[[], T]) -> T:
        """Most events change one thing, so the rest is not worked out again."""
        known = self._kept.get(name)
        if known is None or known[0] != depends_on:
            known = self._kept[name] = depends_on, make()
        kept: T = known[1]
        return kept

    @property
    def lang(self) -> str:
        return self.editor.lang

    @lang.setter
    def lang(self, lang: str) -> None:
        self.editor.lang = lang

    def rest(self) -> None:
        """Out of view, a page holds nothing of the learner's data."""
        self._kept.clear()
        self._slider = self._earlier = self._edited = self.opened_link = None
        self.check.rest()
        self.figures.rest()
        self.editor.rest()

    def open_saved(self, saved: Saved) -> None:
        editor, data, name = self.editor, self.editor.data, self.metric.name
        saved = replace(saved, dataset=for_reader(saved.dataset, self.metric, saved.example, self.lang))
        if saved.dataset.origin == "example":
            data.show_example(saved.dataset, name)
            return
        view = view_of(saved.dataset, self.metric)

        def is_same(other: TableView) -> bool:
            return other.size == view.size and record_of(other, "") == record_of(view, "")

        if editor.dataset.origin == "example" or not is_same(editor.view):
            # Going back and forth between links adds no copies.
            linked = [table for table in data.tables if table.is_from_link and table.edited_on == name]
            copies = [table.id for table in linked if is_same(view_of(table, self.metric))]
            data.put_first(replace(saved.dataset, edited_on=name), name, instead_of=copies)
            if saved.example is not editor.example:
                data.amend(example_dataset(self.metric, saved.example), name)
        editor.before = None

    def resume_table(self, saved: Saved) -> None:
        """Put back the table of a walkthrough or a challenge."""
        if saved.metric is self.metric:
            self.editor.data.state = State(
                (replace(saved.dataset, origin="typed", edited_on=self.metric.name),)
            )

    @property
    def is_solved(self) -> bool:
        return self.editor.reading.derivation is not None

    @property
    def working(self) -> Working | None:
        """The newest working there is, which is stale unless `is_solved`."""
        editor = self.editor
        derivation = editor.reading.derivation or editor.last_solved
        if derivation is None or editor.shown.question:
            return None
        shown: Working | None = self._kept.get("working", (None, None))[1]
        if shown and shown.derivation is editor.before:
            self._earlier = shown.derivation, shown.values
        view = derivation, editor.lang, editor.focus_row(derivation.rows.size)
        return self._keep("working", view, lambda: Working(*view))

    @property
    def before(self) -> Derivation | None:
        """The working before the latest edit, if that was a small one, made here."""
        editor = self.editor
        before, now = editor.before, editor.reading.derivation
        if before is None or now is None or editor.dataset is not self._edited:
            return None
        return before if editor.dataset.counts or abs(before.rows.size - now.rows.size) <= 1 else None

    @property
    def headline(self) -> Headline:
        editor, before, is_comparable = self.editor, self.before, not self.was_option_changed
        view = editor.reading.derivation, editor.lang, before, is_comparable
        return self._keep("headline", view, lambda: headline(editor, before, is_comparable))

    @property
    def values_before(self) -> Values:
        """The numbers that were on show before the latest edit, if the page compares with those."""
        # Asking for the working is what notes them.
        earlier = self._earlier if self.working else None
        return earlier[1] if earlier and earlier[0] is self.before else {}

    @property
    def changed(self) -> set[str]:
        working, before = self.working, self.values_before
        if not working or not before:
            return set()
        return self._keep("changed", (working, self.before), lambda: working.changed_since(before))

    @property
    def trace(self) -> Trace | None:
        row = self.traced_row
        if (row is None and not self.path) or not self.is_solved or not (working := self.working):
            return None
        return self._keep(
            "trace",
            (working, self.path, row),
            lambda: (
                trace_number(working, self.editor, self.path)
                if row is None
                else trace_row(working, self.editor, row)
            ),
        )

    @property
    def hides_score(self) -> bool:
        if not self.is_projecting or not (working := self.working):
            return False
        last = "".join(cell.key for cell in working.derivation.cells[-1:])
        return last not in self._keys_seen(working) and not self._place.is_last(working.document.sections)

    @property
    def _place(self) -> Place:
        return self.place or Place()

    def _keys_seen(self, working: Working) -> set[str]:
        place = self._place
        return self._keep("seen", (working, place), lambda: place.keys_seen(working.document.sections))

    def is_revealed(self, key: str) -> bool:
        """Whether the class may see a number. One that the working never shows waits for the score."""
        if not self.is_projecting or not (working := self.working):
            return True
        if (cell := working.context.cells.get(key)) is None:
            return not self.hides_score
        is_given = isinstance(cell.quantity, Data) and bool(cell.quantity.argument)
        return is_given or key in self._keys_seen(working) or self._place.is_last(working.document.sections)

    @property
    def cut(self) -> Cut | None:
        return self.figures.cut

    @property
    def pictures(self) -> list[Picture]:
        is_revealed = self.is_revealed if self.is_projecting else None
        return self.figures.pictures(self.trace, self.target[0], is_revealed, self.place)

    @property
    def slider(self) -> Slider | None:
        editor = self.editor
        derivation = editor.reading.derivation
        if not self.is_playing or editor.matrix or not (self.metric.is_score and self.metric.has_slider):
            return None
        slider = self._slider
        if derivation is None:
            return slider if slider and slider.dataset is editor.dataset else None
        places = editor.reading.places[self.metric.inputs.predicted]
        row, column = self.target
        target = min(row, derivation.rows.size - 1), column if column in places else max(places)
        if not slider or slider.dataset is not editor.dataset or (slider.row, slider.column) != target:
            slider = self._slider = Slider(editor, *target)
        return slider

    @property
    def is_private(self) -> bool:
        return self.editor.dataset.is_private

    @property
    def token(self) -> str | None:
        view, example = self.editor.view, self.editor.example.id
        return self._keep("token", (view, example), lambda: to_token(view, example))

    @property
    def opened_token(self) -> str | None:
        """The link stays in the address until its table is changed."""
        dataset, token = self.opened_link or (None, None)
        return token if dataset is self.editor.dataset else None

    def handle(self, event: Event) -> None:
        match event:
            case {"do": "trace", "cell": str(key), "depth": int(depth)}:
                self.path, self.traced_row = (*self.path[: min(depth, _DEEPEST_TRACE)], key), None
            case {"do": "trace_row", "row": int(row)}:
                self.path, self.traced_row = (), None if row == self.traced_row else row
                self._aim(row, self.target[1])
            case {"do": "untrace"}:
                self._untrace()
            case {"do": do} if do in PICTURE_EVENTS:
                self.figures.handle(event)
                self._untrace()
            case {"do": "drag"}:
                if edit := dragged(self.editor, event):
                    self._apply(edit)
                    self._aim(edit["row"], edit["column"])
            case {"do": "play"}:
                self.is_playing = not self.is_playing
            case {"do": "aim", "row": int(row), "column": int(column)}:
                self._aim(row, column)
            case {"do": "aim_row", "text": str(text)} if text.isdecimal():
                self._aim(int(text) - 1, self.target[1])
            case {"do": "aim_column", "text": str(text)} if text.isdecimal():
                self._aim(self.target[0], int(text))
            case {"do": "slide", "text": str(text)} if slider := self.slider:
                self._apply({**event, **slider.moved(int(text))})
                slider.dataset = self.editor.dataset
                slider.note_score(self.editor.reading.derivation)
            case {"do": do} if do in _CHECK_EVENTS:
                self.check.handle(event)
            case {"do": "panel", "name": str(name)}:
                self.panel, self.shares_upload = "" if name == self.panel else name, False
            case {"do": "share_upload"}:
                self.shares_upload = True
            case {"do": "project"}:
                self.is_projecting, self.panel = not self.is_projecting, ""
                self._untrace()
                self.place = self.place and Place(self.place.step)
            case {"do": "step", "step": int(step)}:
                self.place, self.path = Place(step), ()
            case {"do": "move", "move": str(move)} if working := self.working:
                self.place, self.path = self._place.moved(working.document.sections, move), ()
            case {"do": "example", "text": str(id)}:
                self._edit({"do": "example", "id": id})
            case _:
                self._edit(event)

    def _untrace(self) -> None:
        self.path, self.traced_row = (), None

    def _aim(self, row: int, column: int) -> None:
        self.target = max(row, 0), column
        self.editor.focus_text = str(row + 1)

    def _apply(self, event: Event) -> None:
        """Hand an event to the table. A table that replaces another is not compared with it."""
        editor = self.editor
        editor.handle(event)
        if self._is_new_table or (event["do"] in _REPLACING and not editor.refusal):
            editor.before, self._is_new_table = None, not self.is_solved
        self._edited, self.was_option_changed = editor.dataset, event["do"] in _CHOOSING

    def _edit(self, event: Event) -> None:
        self._apply(event)
        if event["do"] == "example":
            self.place = None
        if event["do"] == "set":
            self.target = event["row"], event["column"]
        elif event["do"] in _RESHAPING:
            self._untrace()
            if event["do"] in _OTHER_TABLE:
                self.figures.start_afresh()
