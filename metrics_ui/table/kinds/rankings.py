"""A row for each query, with each item's relevance and score."""

from __future__ import annotations

from metrics_core.registry import Metric
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds.base import InputKind, chosen_model, paired
from metrics_ui.table.problems import Unfit
from metrics_ui.table.view import TableView


class Rankings(InputKind):
    name = "relevance"
    predicted_role = "score"
    fewest_columns = 2

    def columns(self, dataset: Dataset, metric: Metric) -> TableView:
        has_scores = bool(dataset.columns_for("score"))
        if len(dataset.truth) < 2 or not dataset.models or not (has_scores or dataset.kind == "relevance"):
            raise Unfit("no_items")
        # Gains ignore irrelevant items at the end of a list. Metrics of label sets count them.
        if dataset.is_padded and metric.inputs.widens_by != "item":
            raise Unfit("padded")
        name, model = chosen_model(dataset, needs_scores=has_scores)
        return paired(dataset, metric, name, model.scores or model.predictions)
