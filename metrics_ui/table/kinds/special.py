"""The base of inputs such as sentences or masks, which read their own cells, files and pasted text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from metrics_core.locales import Phrase
from metrics_core.registry import Example, Metric
from metrics_core.tables.cells.column import Column
from metrics_core.tables.roles.role import Role
from metrics_core.tables.texts.names import truth_first
from metrics_ui.table.damage import texts_in
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds.base import InputKind
from metrics_ui.table.problems import Event, Problem
from metrics_ui.table.source import Source
from metrics_ui.table.view import TableView

Columns = list[tuple[Column, Role]]


class SpecialInput(InputKind):
    """Its module is named after its `Inputs.kind`, and holds an instance as `KIND`.

    Its datasets fit only metrics of that kind. A method refuses by raising `ProblemError` or `InputError`.
    """

    # A module of `pages/metric/grids/` whose `grid_html` is shown in place of the usual rows.
    grid = ""
    # The inputs that can be brought together.
    most_files = 2

    def require_answers(self, dataset: Dataset, metric: Metric) -> None:
        """The questions about columns of classes and numbers do not arise."""

    def columns(self, dataset: Dataset, metric: Metric) -> TableView:
        return TableView(dataset, metric, dataset.truth, dataset.columns_for(self.predicted_role))

    def arguments(self, view: TableView, problems: list[Problem]) -> tuple[Any, Any]:
        """The truth and the prediction, as the metric takes them. What is wrong is added to `problems`."""
        raise NotImplementedError

    def column_options(self, view: TableView) -> dict[str, Any]:
        """The keyword arguments that have a value for each row."""
        return {}

    def places(self, view: TableView) -> dict[str, Sequence[int]]:
        """Each argument's columns, if the row that an `InputError` names is the table's row."""
        return {}

    def example_columns(self, example: Example) -> Columns:
        """The table that gives a call's arguments."""
        raise NotImplementedError

    def in_language(self, example: Example, lang: str) -> Example:
        """The call, with the words that its page shows."""
        return example

    def imported(self, sources: Sequence[Source], metric: Metric, is_ordered: bool = False) -> Dataset:
        """One input, or several that belong together. With `is_ordered`, the predictions come first."""
        raise NotImplementedError

    def description(self, view: TableView) -> list[Phrase]:
        """The table's own notes say what was read as what."""
        return []

    def is_truth_first(self, sources: Sequence[Source]) -> bool | None:
        """Whether the first of two inputs holds the truth. None if nothing says."""
        return truth_first(sources[0].name, sources[1].name)

    def edited(self, view: TableView, event: Event) -> Dataset | None:
        """The dataset after an edit, or None to leave it to `TableEditor`. Its own events say "edit"."""
        return None

    def record(self, view: TableView) -> dict[str, Any]:
        """What links and saved files hold of the table."""
        return {"true": list(map(list, view.true)), "predicted": list(map(list, view.predicted))}

    def restored(self, record: dict[str, Any]) -> Columns:
        """The reverse of `record`. Raises `ValueError`, `TypeError` or `LookupError` if that is damaged."""
        sides = (record["true"], Role("truth")), (record["predicted"], Role(self.predicted_role))
        return [(Column(texts_in(cells)), role) for side, role in sides for cells in side]
