"""Metrics of a score or probability for each class."""

from __future__ import annotations

from metrics_core.metrics.probabilities.brier import brier_score_loss, d2_brier_score
from metrics_core.metrics.probabilities.hinge import hinge_loss
from metrics_core.metrics.probabilities.log_loss import d2_log_loss_score, log_loss
from metrics_core.metrics.probabilities.top_k import top_k_accuracy_score
from metrics_core.metrics.records import NORMALIZE, SCORED_CLASS, Example, Inputs, Metric, Option

_PROBABILITIES = Inputs("y_true", "y_proba", "scores", widens_by="class")
_BOTH_CLASSES = Option("labels", "classes", words="scored_labels")
_FROM_LOGITS = Option("from_logits", "flag")
_FORECASTS = Example("starter", [1, 0, 1, 0], [0.8, 0.3, 0.6, 0.1], names="rain")
_SURE_AND_WRONG = Example("confident", [1, 1, 0, 0], [0.9, 0.9, 0.1, 0.99], names="rain")
_KNOWS_NOTHING = Example("baseline", [1, 0, 0, 0, 0], [0.2] * 5, names="rain")
_RANKED = [0, 1, 2, 2], [[0.5, 0.2, 0.2], [0.3, 0.4, 0.2], [0.2, 0.4, 0.3], [0.7, 0.2, 0.1]]

METRICS = (
    Metric(
        log_loss,
        _PROBABILITIES,
        (
            SCORED_CLASS,
            _FROM_LOGITS,
            NORMALIZE,
            Option("eps", "choice", ("auto", 1e-15, 1e-7, 0.001, 0.01, 0.1)),
            _BOTH_CLASSES,
        ),
        (
            Example(
                "starter",
                ["spam", "ham", "ham", "spam"],
                [[0.1, 0.9], [0.9, 0.1], [0.8, 0.2], [0.35, 0.65]],
                names="ham_or_spam",
            ),
            _SURE_AND_WRONG,
            Example("guessing", [0, 1, 2], [[1 / 3] * 3] * 3, names="animals"),
            Example("clipping", [0, 1, 1], [0, 1, 0], names="rain"),
        ),
        pictures=("surprise", "row_terms"),
        higher_is_better=False,
        is_common=True,
    ),
    Metric(
        brier_score_loss,
        _PROBABILITIES,
        (SCORED_CLASS, _FROM_LOGITS, Option("scale_by_half", "choice", ("auto", True, False))),
        (
            _FORECASTS,
            Example("hedging", [1, 0, 1, 0], [0.5] * 4, names="rain"),
            _SURE_AND_WRONG,
            Example(
                "classes",
                ["rain", "snow", "sun"],
                [[0.7, 0.1, 0.2], [0.3, 0.5, 0.2], [0.5, 0.1, 0.4]],
                names="weather",
            ),
        ),
        pictures=("squared_gaps", "row_terms"),
        higher_is_better=False,
    ),
    Metric(
        top_k_accuracy_score,
        Inputs("y_true", "y_score", "scores", widens_by="class", fewest_named=3),
        (Option("k", "number"), SCORED_CLASS, NORMALIZE, _BOTH_CLASSES),
        (
            Example("starter", *_RANKED, names="animals"),
            Example("top_one", *_RANKED, {"k": 1}, "animals"),
            Example("ties", [0, 1, 2], [[0.5, 0.2, 0.2]] * 3, names="animals"),
            Example("binary", [0, 0, 1, 1], [0.9, 0.2, 0.1, 0.7], names="rain"),
        ),
        pictures=("ranking",),
        variant="Top-{k}",
    ),
    Metric(
        hinge_loss,
        Inputs("y_true", "pred_decision", "scores", widens_by="class", fewest_named=3, scale="margin"),
        (SCORED_CLASS, _BOTH_CLASSES),
        (
            Example("starter", [1, 1, -1, -1], [1.5, 0.4, -2, 0.5], names="patients"),
            Example("timid", [1, 1, -1, -1], [0.2, 0.3, -0.1, -0.2], names="patients"),
            Example("classes", [0, 1, 2], [[2, 0.5, -1], [1, 1.5, 0], [1, 0.5, 0]], names="animals"),
        ),
        pictures=("margins", "row_terms"),
        higher_is_better=False,
        is_compared=False,
    ),
    Metric(
        d2_log_loss_score,
        _PROBABILITIES,
        (SCORED_CLASS, _FROM_LOGITS, _BOTH_CLASSES),
        (_FORECASTS, _KNOWS_NOTHING, _SURE_AND_WRONG),
        pictures=("surprise", "against_baseline"),
    ),
    Metric(
        d2_brier_score,
        _PROBABILITIES,
        (SCORED_CLASS, _FROM_LOGITS),
        (_FORECASTS, _KNOWS_NOTHING, Example("never", [1] + [0] * 9, [0] * 10, names="rain")),
        pictures=("squared_gaps", "against_baseline"),
    ),
)
