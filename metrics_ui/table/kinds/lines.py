"""What the inputs that come from files of text share: sentences, tags, tokens and attempts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from metrics_core.engine import Array
from metrics_core.locales import Label, Phrase, lookup
from metrics_core.registry import Example, Metric
from metrics_core.tables.cells.column import Column
from metrics_core.tables.roles.role import Role
from metrics_core.tables.table import Table
from metrics_core.tables.texts.fields import ColumnQuestion, Imported, OneSide, Question
from metrics_core.tables.texts.numbers import names_its_numbers
from metrics_core.tables.texts.reading import SheetQuestion
from metrics_ui.table.cell_errors import place_of
from metrics_ui.table.damage import require
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds.special import Columns, SpecialInput
from metrics_ui.table.options import cell_text
from metrics_ui.table.paste import WholeTable
from metrics_ui.table.problems import Event, Fix, HalfInput, Problem, ProblemError, cell_problem
from metrics_ui.table.questions import MOST_ANSWERS, flag
from metrics_ui.table.source import Source, which_is_truth
from metrics_ui.table.view import TableView


class LineInput(SpecialInput):
    """A row for each sentence, token or problem. The last column is the prediction."""

    # The number of columns in a new table.
    width = 2

    def read_one(self, source: Source, metric: Metric) -> Imported:
        raise NotImplementedError

    def read_two(self, predictions: Source, truth: Source) -> Imported:
        raise ProblemError(Phrase("data.two_files.one_only"))

    def imported(self, sources: Sequence[Source], metric: Metric, is_ordered: bool = False) -> Dataset:
        with _answerable():
            found = self.read_files(sources, is_ordered) if sources[1:] else self.read_one(sources[0], metric)
        table = Table(found.names, list(map(Column, found.columns)), np.array(found.lines, np.int32))
        roles = [role for _, role in self.with_roles(table.columns)]
        options = {metric.name: dict(found.options)} if found.options else {}
        return Dataset(replace(table, notes=found.notes), roles, kind=self.name, options=options)

    def read_files(self, sources: Sequence[Source], is_ordered: bool) -> Imported:
        is_reversed = False if is_ordered else self.is_truth_first(sources)
        if is_reversed is None:
            raise which_is_truth([source.name for source in sources])
        return self.read_two(*(sources[::-1] if is_reversed else sources))

    def with_roles(self, columns: Sequence[Column]) -> Columns:
        return [*[(column, Role("truth")) for column in columns[:-1]], (columns[-1], Role("prediction"))]

    def example_columns(self, example: Example) -> Columns:
        return self.with_roles([Column(map(cell_text, side)) for side in (example.true, example.predicted)])

    def in_language(self, example: Example, lang: str) -> Example:
        given = lookup(f"example_names.{example.names}", lang) if example.names else {}
        return self.translated(example, given) if given else example

    def translated(self, example: Example, given: dict[str, Any]) -> Example:
        """`given` is the example's entry in `example_names.toml`."""
        return replace(example, **given)

    def edited(self, view: TableView, event: Event) -> Dataset | None:
        if event["do"] == "paste" and re.search(r"[\w)）] *[=＝] *\S", event["text"][:5_000]):
            # Code, or probabilities as a textbook states them.
            raise WholeTable
        if event["do"] == "paste" and names_its_numbers(event["text"]):
            raise WholeTable
        if event["do"] != "clear":
            return None
        blank = view.dataset.continued_as(self.with_roles([Column([""])] * self.width))
        return replace(blank, is_private=False, is_literal=False)

    def restored(self, record: dict[str, Any]) -> Columns:
        require(self.takes(len(record["true"]) + 1) and len(record["predicted"]) == 1)
        return super().restored(record)

    def takes(self, columns: int) -> bool:
        return columns == self.width

    def places(self, view: TableView) -> dict[str, Sequence[int]]:
        split, inputs = len(view.true_sources), view.metric.inputs
        return {inputs.true: range(split), inputs.predicted: [split]}


def used_texts(view: TableView) -> list[list[str]]:
    """Each column, down to the last row that has anything in it."""
    return [column.window(range(view.used_height)) for column in view.columns]


def numbers_in(view: TableView, place: int, problems: list[Problem]) -> Array:
    numbers, height = view.columns[place].numbers(), view.used_height
    if not height and not problems:
        problems.append(Problem(Phrase("sheet.problem.empty")))
    for row, error in sorted(numbers.faults.items()):
        if row < height:
            problems.append(cell_problem(error, place_of(view, row, place), row, place))
    return numbers.values[:height]


@contextmanager
def _answerable() -> Iterator[None]:
    """Gives a reader's questions their buttons and flags."""

    def fix(title: object, what: str, name: str, text: str) -> Fix:
        return Fix(title, {"do": "import", "what": what, "text": text}, flag(name, text))

    try:
        yield
    except ColumnQuestion as asked:
        name = "true" if asked.side == "true" else "pred"
        fixes = [fix(Label(title), asked.side, name, str(number)) for number, title in asked.choices]
        raise ProblemError(asked.phrase, fixes[:MOST_ANSWERS]) from None
    except Question as asked:
        raise ProblemError(asked.phrase, [fix(*each) for each in asked.answers[:MOST_ANSWERS]]) from None
    except OneSide as lack:
        raise HalfInput(lack.phrase) from None
    except SheetQuestion as asked:
        fixes = [fix(Label(title), "sheet_named", "sheet", title) for title in asked.titles]
        raise ProblemError(asked.phrase, fixes[:MOST_ANSWERS]) from None
