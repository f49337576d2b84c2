"""The table on a metric's page: what it shows of the learner's data, and the events that change that."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metrics_core import Derivation, InputError
from metrics_core.inputs.typed import TypingError, parse_label
from metrics_core.registry import Example, Metric
from metrics_ui.table import cells, contingency, matrix_edits
from metrics_ui.table.cell_errors import unreadable_rows
from metrics_ui.table.choosing import Shown, choose, fitting_view
from metrics_ui.table.classes import with_positive
from metrics_ui.table.dataset import LAYOUTS, TRUTH_AXES, Dataset
from metrics_ui.table.examples import example_dataset, translated
from metrics_ui.table.history import history_option
from metrics_ui.table.kinds import SpecialInput, kind_of
from metrics_ui.table.matrix import Matrix, matrix_of
from metrics_ui.table.matrix_option import with_matrix_cell
from metrics_ui.table.options import with_option
from metrics_ui.table.paste import WholeTable, pasted, pasted_counts
from metrics_ui.table.problems import LONGEST_CELL, Event, Problem, ProblemError, Refusal
from metrics_ui.table.reading import Reading, read
from metrics_ui.table.source import Source
from metrics_ui.table.stated import after_edit, options_in, stated_names
from metrics_ui.table.user_data import UserData
from metrics_ui.table.view import TableView

PAGE_ROWS = 50
PAGE_PARTS = 10
# The events that choose what is shown, that change options, and that change cells.
EVENTS = frozenset(
    {"page", "columns", "focus", "show_call", "example", "undo", "redo", "own_data", "layout", "reset"}
    | {"truth_axis"}
    | {"option", "options", "positive", "weights", "output_weight", "take_literally"}
    | {"set", "slide", "paste", "respell", "add_row", "remove_row", "remove_unreadable_rows", "clear"}
    | {"add_column", "remove_column", "name_class", "name_classes", "count", "transpose", "edit"}
    | {"take_history"}
)
# The buttons under a problem, which mend the samples even while they are shown counted.
_MENDING_EVENTS = {"respell", "remove_unreadable_rows"}
# The fields that change from one event to the next while something is typed, dragged or painted.
_VARYING = dict.fromkeys(("text", "cells", "x", "y", "arrow"))


def undo_group(event: Event) -> object:
    """Keystrokes during one stay in a field are one step, and so is one drag or one stroke."""
    return {**event, **_VARYING} if event.get("typed") else None


def _starts_afresh(event: Event) -> bool:
    is_whole_paste = event["do"] == "paste" and (event.get("row"), event.get("column")) == (0, 0)
    return event["do"] == "clear" or (is_whole_paste and "\n" in str(event.get("text")).strip())


class TableEditor:
    """With no `data`, it has some of its own, as the table of a walkthrough does."""

    def __init__(
        self, metric: Metric, data: UserData | None = None, examples: Sequence[Example] = ()
    ) -> None:
        self.metric, self.data, self.examples = metric, data or UserData(), examples or metric.examples
        self.lang = "en"
        self.page = self.first_column = 0
        self.focus_text = ""
        self.shows_long_call = False
        self.refusal: Problem | None = None
        # The newest working that could be computed, shown dimmed while the table has a problem.
        self.last_solved: Derivation | None = None
        # The working as it stood before the latest change.
        self.before: Derivation | None = None
        self._shown: tuple[object, object, Shown, str] | None = None
        self._counted: tuple[TableView, str, Matrix | None] | None = None
        self._read: tuple[object, Reading] | None = None

    @property
    def example(self) -> Example:
        """The one that was last chosen here."""
        chosen = self.data.state.examples.get(self.metric.name)
        return next((e for e in self.examples if chosen and e.id == chosen.example), self.examples[0])

    @property
    def shown(self) -> Shown:
        data, known = self.data, self._shown
        if known is None or known[0] is not data.state or known[1] is not data.loss or known[3] != self.lang:
            examples = [self._example_dataset(self.examples[0])]
            if chosen := data.state.examples.get(self.metric.name):
                examples.insert(0, self._translated(chosen))
            shown = choose(data, self.metric.name, self._fitting_view, examples, known and known[2].view)
            known = self._shown = data.state, data.loss, shown, self.lang
        return known[2]

    def _example_dataset(self, example: Example) -> Dataset:
        return example_dataset(self.metric, example, self.lang)

    def _translated(self, chosen: Dataset) -> Dataset:
        return translated(chosen, self.metric, self.example, self.lang)

    def _fitting_view(self, dataset: Dataset) -> TableView:
        return fitting_view(dataset, self.metric)

    @property
    def view(self) -> TableView:
        return self.shown.view

    @property
    def dataset(self) -> Dataset:
        return self.shown.view.dataset

    @property
    def reading(self) -> Reading:
        shown, known = self.shown, self._read
        if shown.question:
            return Reading(problems=[shown.question])
        if known is None or known[0] is not shown.view:
            known = self._read = shown.view, self._reading_of(shown.view)
            self.last_solved = known[1].derivation or self.last_solved
        return known[1]

    def _reading_of(self, view: TableView) -> Reading:
        return read(view, is_counted=self.matrix is not None)

    @property
    def layout(self) -> str:
        """Rows that have stopped being countable are shown as rows."""
        layout = self.dataset.layout if self.matrix else "rows"
        return "matrix" if layout == "outcomes" and self.metric.inputs.kind == "groups" else layout

    @property
    def matrix(self) -> Matrix | None:
        """The counts on screen, unless rows are."""
        view, known = self.view, self._counted
        if known is None or known[0] is not view or known[1] != self.lang:
            known = self._counted = view, self.lang, self._matrix_of(view)
        return known[2]

    def _matrix_of(self, view: TableView) -> Matrix | None:
        dataset = view.dataset
        if not dataset.counts and (dataset.layout == "rows" or not self.metric.inputs.is_countable):
            return None
        try:
            return matrix_of(view, dataset.layout, self.lang)
        except Refusal:
            return matrix_of(view, "matrix", self.lang) if dataset.counts else None

    @property
    def is_edited(self) -> bool:
        """Whether anything on screen is the learner's and not the example's."""
        return self.dataset != self._example_dataset(self.example)

    def rest(self) -> None:
        """Let go of what can be worked out again."""
        self._shown = self._read = self._counted = self.before = self.last_solved = self.refusal = None

    @property
    def visible_rows(self) -> range:
        height = self.view.height
        first = min(self.page, max(height - 1, 0) // PAGE_ROWS) * PAGE_ROWS
        return range(first, min(first + PAGE_ROWS, height))

    @property
    def visible_parts(self) -> range:
        """Which of the classes, labels or outputs are on screen."""
        width = self.view.width
        first = min(self.first_column, max(width - 1, 0)) // PAGE_PARTS * PAGE_PARTS
        return range(first, min(first + PAGE_PARTS, width))

    def focus_row(self, rows: int) -> int | None:
        """The row, from 1, that shortened working should include."""
        text = self.focus_text
        try:
            row = int(text if text.isdecimal() else parse_label(text, as_number=True))
        except TypingError:
            return None
        return row if 1 <= row <= rows else None

    def show_cell(self, row: int, column: int | None = None) -> None:
        self.page = max(0, row) // PAGE_ROWS
        if column is not None and column < (split := len(self.view.true_sources)) + self.view.width:
            self.first_column = (
                column - split if column >= split else column if split > 1 else self.first_column
            )

    def handle(self, event: Event) -> None:
        self.refusal = None
        match event:
            case {"do": "page", "row": int(row)}:
                self.show_cell(row, event.get("column"))
            case {"do": "columns", "first": int(first)}:
                self.first_column = max(0, first)
            case {"do": "focus", "text": str(text)}:
                self.focus_text = text[:LONGEST_CELL]
            case {"do": "show_call"}:
                self.shows_long_call = True
            case {"do": "example", "id": str(id)}:
                self._show_example(next(example for example in self.examples if example.id == id))
            case {"do": "undo" | "redo" as direction}:
                self._note_change()
                self.data.travel(direction)
            case {"do": "own_data"}:
                self.data.leave_example()
                self._start_afresh()
            case _ if not self.shown.question:
                try:
                    self._change(event)
                except ProblemError as error:
                    self.refusal = error.problem
                except InputError as error:
                    self.refusal = Problem(error.phrase)

    def _note_change(self, group: object = None) -> None:
        """Call before the data changes, so that the page can say what the change did to the score."""
        if not self.data.continues(group):
            self.before = self.reading.derivation or self.last_solved

    def _start_afresh(self) -> None:
        self.page, self.first_column, self.before = 0, 0, None

    def _show_example(self, example: Example, instead_of: Dataset | None = None) -> None:
        dataset = self._example_dataset(example)
        if not self.dataset.is_same_example(dataset) or self.shown.question:
            self.data.show_example(dataset, self.metric.name, instead_of)
        self._start_afresh()

    def _change(self, event: Event) -> None:
        dataset, name, group = self.dataset, self.metric.name, undo_group(event)
        match event:
            case {"do": "layout", "layout": str(layout)} if layout in LAYOUTS and not self.view.third_sources:
                if layout != "rows":
                    matrix_of(self.view, layout, self.lang)
                self.data.amend(replace(dataset, layout=layout), name)
            case {"do": "truth_axis", "axis": str(axis)} if axis in TRUTH_AXES:
                self.data.amend(replace(dataset, truth_axis=axis), name)
            case {"do": "reset"} if dataset.origin != "imported":
                self._show_example(self.example, instead_of=dataset)
            case _ if (configured := self._configured(event)) is not None:
                if configured != dataset:
                    self._note_change(group)
                    self.data.update(configured, name, group)
            case _:
                edited = self._kept_as_rows(self._edited(event))
                edited = after_edit(dataset, edited, self.metric, _starts_afresh(event))
                self._commit(self._without_example_lists(edited) if _starts_afresh(event) else edited, group)
                self._follow(event)

    def _without_example_lists(self, edited: Dataset) -> Dataset:
        """An example's list that has no default, such as a series' history, is part of its data."""
        name = history_option(self.metric)
        return (
            edited.with_options(self.metric.name, {name: ""})
            if name and self._is_from_example(name)
            else edited
        )

    def _is_from_example(self, option: str) -> bool:
        given = self._example_dataset(self.example).options.get(self.metric.name, {})
        return self.view.options[option] == given.get(option)

    @property
    def typed_numbers(self) -> dict[str, str]:
        """The options that hold numbers, if the learner has typed any. A matrix comes with its classes."""
        names = [option.name for option in self.metric.options if option.kind in ("number", "matrix")]
        names += filter(None, [history_option(self.metric)])
        chosen = self.dataset.options.get(self.metric.name, {}) if names else {}
        stated = stated_names(self.dataset, self.metric) if chosen else []
        typed = {name: text for name, text in chosen.items() if name in names and name not in stated and text}
        if all(map(self._is_from_example, typed)):
            return {}
        headings = [option.headed_by for option in self.metric.options if option.name in typed]
        return typed | {name: chosen.get(name, "") for name in headings if name}

    def _kept_as_rows(self, edited: Dataset) -> Dataset:
        """Rows that stand in for a matrix must not turn into one at the key that makes them countable."""
        stands_in = self.metric.inputs.is_countable and self.dataset.layout != "rows" and not self.matrix
        return replace(edited, layout="rows") if stands_in and edited is not self.dataset else edited

    def _follow(self, event: Event) -> None:
        if event["do"] == "set":
            self.focus_text = str(event["row"] + 1)
        elif event["do"] == "add_row":
            self.show_cell(self.view.height - 1)

    def _commit(self, edited: Dataset, group: object = None) -> None:
        """Make an edit of the dataset on screen the learner's latest table. An example stays as it was."""
        if edited is not (old := self.dataset):
            self._note_change(group)
            self.data.edit(old, edited.changed(edited_on=self.metric.name), self.metric.name, group)

    def _configured(self, event: Event) -> Dataset | None:
        """The dataset after a change of options, or None if the event is something else."""
        view, dataset = self.view, self.dataset
        match event:
            case {"do": "option", "name": str(name), "cell": [int(row), int(column)], "text": str(text)}:
                return with_matrix_cell(view, dataset, name, row, column, text)
            case {"do": "option", "name": str(name), "text": str(text)} if name in view.options:
                return with_option(view, dataset, name, text)
            case {"do": "options", "options": dict(options)} if options.keys() <= view.options.keys():
                for name, text in options.items():
                    dataset = with_option(view, dataset, name, text)
                return dataset
            case {"do": "positive", "text": str(text)}:
                return with_positive(dataset, text[:LONGEST_CELL] or None)
            case {"do": "weights", "text": str(text)} if self.metric.takes_weights and not self.matrix:
                return cells.with_weights(view, text == "True")
            case {"do": "output_weight", "index": int(index), "text": str(text)}:
                weights = [
                    text[:LONGEST_CELL] if n == index else w for n, w in enumerate(view.output_weights)
                ]
                return replace(dataset, output_weights=tuple(weights))
            case {"do": "take_literally"}:
                return replace(dataset, is_literal=True)
            case {"do": "reset"}:
                return replace(dataset.original, options=dataset.options) if dataset.original else dataset
        return None

    def _edited(self, event: Event) -> Dataset:
        view, kind = self.view, kind_of(self.metric)
        is_special_paste = isinstance(kind, SpecialInput) and event["do"] == "paste"
        if is_special_paste and options_in(Source("", event["text"]), self.metric)[1]:
            raise WholeTable
        if isinstance(kind, SpecialInput) and (edited := kind.edited(view, event)) is not None:
            return edited
        if (counts := self.matrix) and (self.dataset.counts or event["do"] not in _MENDING_EVENTS):
            if event["do"] == "paste":
                return pasted_counts(view, counts, event)
            if event["do"] != "clear" or self.layout != "rows":
                edit = contingency.edited if counts.counts.clusters else matrix_edits.edited
                return edit(view, counts, event)
        match event:
            case {"do": "set", "row": int(row), "column": int(column), "text": str(text)}:
                if column < len(view.sources):
                    return cells.with_block(view, row, column, [[text]])
            case {"do": "slide", "row": int(row), "column": int(column), "cells": list(texts)}:
                return cells.with_block(view, row, column, [texts])
            case {"do": "paste", "row": int(), "column": int(), "text": str()}:
                return pasted(view, event)
            case {"do": "respell", "old": str(old), "new": str(new)}:
                return cells.respelled(view, old, new)
            case {"do": "add_row"}:
                return cells.with_new_rows(view, 1)
            case {"do": "remove_row", "row": int(row)}:
                return cells.without_rows(view, np.arange(view.height) == row)
            case {"do": "remove_unreadable_rows"}:
                return cells.without_rows(view, unreadable_rows(view))
            case {"do": "take_history"}:
                return cells.with_history_taken(view)
            case {"do": "clear"}:
                return cells.blank_like(view)
            case {"do": "add_column"} if self.metric.inputs.widens_by:
                return kind.add_column(view, event.get("name"))
            case {"do": "remove_column", "index": int(index)} if index < view.width > kind.fewest_columns:
                return kind.remove_column(view, index)
            case {"do": "name_class", "index": int(index), "text": str(text)} if index < len(view.classes):
                return cells.with_class_names(view, {index: text})
            case {"do": "name_classes", "names": list(names)} if len(names) == len(view.classes):
                return cells.with_class_names(view, dict(enumerate(names)))
        return view.dataset
