"""Results that were worked out elsewhere: scores by fold, a count of successes, a table of two models."""

from __future__ import annotations

from metrics_core.locales import Phrase
from metrics_core.registry import Metric
from metrics_core.tables.roles.shapes import summary_roles
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds.base import InputKind, headers, sides_of
from metrics_ui.table.problems import Unfit
from metrics_ui.table.view import TableView


class Summary(InputKind):
    """Two columns of numbers. The first stands in the place of the truth."""

    def __init__(self, name: str, height: int | None = None) -> None:
        self.name, self.fixed_height = name, height

    def require_answers(self, dataset: Dataset, metric: Metric) -> None:
        if dataset.kind == self.name:
            super().require_answers(dataset, metric)

    def columns(self, dataset: Dataset, metric: Metric) -> TableView:
        roles = dataset.roles
        if dataset.kind != self.name:
            is_named = dataset.origin == "imported" and dataset.table.has_header
            roles = (summary_roles(dataset.table, self.name, is_asked_for=False) if is_named else None) or ()
        first, second = sides_of(roles)
        if len(first) != 1 or len(second) != 1:
            raise Unfit(f"summary.{self.name}")
        return TableView(dataset, metric, first, second)

    def description(self, view: TableView) -> list[Phrase]:
        first, second = headers(view)
        return [Phrase(f"data.match.{self.name}", first=first, second=second)]
