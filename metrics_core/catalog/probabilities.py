"""Metrics of a score or probability for each class."""

from __future__ import annotations

from metrics_core.catalog.records import LABELS, NORMALIZE, Example, Inputs, Metric, Option
from metrics_core.metrics.probabilities.log_loss import log_loss
from metrics_core.metrics.probabilities.top_k import top_k_accuracy_score

_RANKED = [0, 1, 2, 2], [[0.5, 0.2, 0.2], [0.3, 0.4, 0.2], [0.2, 0.4, 0.3], [0.7, 0.2, 0.1]]

METRICS = (
    Metric(
        log_loss,
        Inputs("y_true", "y_proba", "scores", widens_by="class"),
        (NORMALIZE, Option("eps", "choice", ("auto", 1e-15, 1e-7, 0.001, 0.01, 0.1)), LABELS),
        (
            Example(
                "starter", ["spam", "ham", "ham", "spam"], [[0.1, 0.9], [0.9, 0.1], [0.8, 0.2], [0.35, 0.65]]
            ),
            Example("confident", [1, 1, 0, 0], [0.9, 0.9, 0.1, 0.99]),
            Example("guessing", [0, 1, 2], [[1 / 3] * 3] * 3),
            Example("clipping", [0, 1, 1], [0, 1, 0]),
        ),
        pictures=("surprise", "row_terms"),
        higher_is_better=False,
    ),
    Metric(
        top_k_accuracy_score,
        Inputs("y_true", "y_score", "scores", widens_by="class", fewest_named=3),
        (Option("k", "count"), NORMALIZE, LABELS),
        (
            Example("starter", *_RANKED),
            Example("top_one", *_RANKED, {"k": 1}),
            Example("ties", [0, 1, 2], [[0.5, 0.2, 0.2]] * 3),
            Example("binary", [0, 0, 1, 1], [0.9, 0.2, 0.1, 0.7]),
        ),
        pictures=("ranking",),
    ),
)
