"""Measurements beside their predictions, and the points of a curve."""

from __future__ import annotations

from contextlib import suppress

from metrics_core.inputs.typed import TypingError, parse_number, tidy
from metrics_core.locales import Phrase
from metrics_core.registry import Metric
from metrics_core.tables.roles.samples import is_numeric
from metrics_core.tables.roles.shapes import curve_roles
from metrics_ui.table import questions
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds.base import InputKind, chosen_model, headers, paired, require_values, sides_of
from metrics_ui.table.problems import Unfit
from metrics_ui.table.view import TableView

# The most samples that a page draws in all its resamples, which takes about a quarter of a second.
MOST_DRAWS = 50_000_000


def _is_pair(dataset: Dataset, metric: Metric) -> bool:
    """A correlation is symmetric, so it need not ask which of two columns of numbers is the truth."""
    columns = dataset.table.columns
    if metric.inputs.true != "x" or dataset.origin != "imported" or len(columns) != 2:
        return False
    return dataset.edited_on == metric.name or all(map(is_numeric, columns))


class Numbers(InputKind):
    name = "numbers"

    def require_answers(self, dataset: Dataset, metric: Metric) -> None:
        if _is_pair(dataset, metric):
            questions.require_rows(dataset, (0, 1))
        else:
            super().require_answers(dataset, metric)

    def columns(self, dataset: Dataset, metric: Metric) -> TableView:
        if _is_pair(dataset, metric):
            first = dataset.truth[0] if dataset.truth and dataset.models else 0
            return TableView(dataset, metric, [first], [1 - first])
        require_values(dataset, "numbers")
        name, model = chosen_model(dataset)
        return paired(dataset, metric, name, model.predictions or model.scores)

    def description(self, view: TableView) -> list[Phrase]:
        if view.metric.inputs.true != "x":
            return super().description(view)
        first, second = headers(view)
        return [Phrase("data.match.variables", first=first, second=second)]

    def too_costly(self, view: TableView) -> Phrase | None:
        resamples = tidy(view.options.get("n_resamples", ""))
        with suppress(TypingError):
            if resamples and parse_number(resamples) * view.used_height > MOST_DRAWS:
                return Phrase(
                    "sheet.problem.many_draws", most=f"{MOST_DRAWS:,}", rows=f"{view.used_height:,}"
                )
        return None


class Curve(InputKind):
    """x stands in the place of the truth, and y in that of the prediction."""

    name = "curve"

    def require_answers(self, dataset: Dataset, metric: Metric) -> None:
        if dataset.kind == "curve":
            super().require_answers(dataset, metric)

    def columns(self, dataset: Dataset, metric: Metric) -> TableView:
        roles = dataset.roles
        if dataset.kind != "curve":
            is_named = dataset.origin == "imported" and dataset.table.has_header
            roles = (curve_roles(dataset.table) if is_named else None) or ()
        across, up = sides_of(roles)
        if len(across) != 1 or len(up) != 1:
            raise Unfit("no_curve")
        questions.require_rows(dataset, across + up)
        return TableView(dataset, metric, across, up)

    def description(self, view: TableView) -> list[Phrase]:
        across, up = headers(view)
        return [Phrase("data.match.curve", first=across, second=up)]
