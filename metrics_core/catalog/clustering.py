"""Metrics of how well two groupings agree."""

from __future__ import annotations

from metrics_core.catalog.records import Example, Inputs, Metric, Option
from metrics_core.metrics.clustering.adjusted_mutual_info import NORMALISERS, adjusted_mutual_info_score

METRICS = (
    Metric(
        adjusted_mutual_info_score,
        Inputs("labels_true", "labels_pred", "groups"),
        (Option("average_method", "choice", tuple(NORMALISERS)),),
        (
            Example("starter", [0, 0, 1, 1, 2, 2], [0, 0, 1, 2, 2, 2]),
            Example("renamed", [0, 0, 1, 1, 2, 2], ["C", "C", "A", "A", "B", "B"]),
            Example("unrelated", [0, 0, 1, 1], [0, 1, 0, 1]),
            Example("splinters", [0, 0, 0, 1, 1, 1], [0, 1, 2, 3, 4, 5]),
        ),
        pictures=("contingency", "shuffled"),
    ),
)
