"""The other metrics that can be worked from one table of scores or probabilities."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from metrics_core.engine import Array, Labels
from metrics_core.metrics.mistakes import Options, Parts

_OF_PREDICTED_CLASSES = ("accuracy_score", "zero_one_loss")
_MOST_CELLS = 250_000
FAMILY = (
    *_OF_PREDICTED_CLASSES,
    "roc_auc_score",
    "average_precision_score",
    "log_loss",
    "brier_score_loss",
    "top_k_accuracy_score",
    "hinge_loss",
    "d2_log_loss_score",
    "d2_brier_score",
)


def is_positive(parts: Parts) -> Array:
    """Whether each sample is of the class that a single column of scores belongs to."""
    true = parts.true
    assert isinstance(true, Labels) and true.classes.names
    if outcome := parts.find("outcome"):
        return outcome.values().astype(bool)
    names = [true.classes.names(position) for position in range(true.classes.size)]
    found: Array = true.array == names.index(parts.options.get("pos_label", names[-1]))
    return found


def rescored(parts: Parts, metric: str, scores: Array, **options: Any) -> Options:
    """A call of `metric` with the same actual classes, numbered in the order of the columns of `scores`."""
    true = is_positive(parts) if scores.ndim == 1 else parts.true.array
    labels = list(range(2 if scores.ndim == 1 else scores.shape[1]))
    return Options({"labels": labels, **options}, true.astype(np.int32), scores, metric)


def is_too_large(parts: Parts, metric: str) -> bool:
    """Whether trying the whole family, with its sorts, would keep a learner waiting."""
    return parts.predicted.array.size > _MOST_CELLS


def calls(parts: Parts, metric: str) -> Iterator[Options]:
    scores = parts.probabilities.values()
    if metric not in _OF_PREDICTED_CLASSES:
        average = parts.options.get("average", "macro")
        yield rescored(parts, metric, scores, average=average, multi_class="ovr")
    elif scores.ndim == 1:
        is_probability = scores.min() >= 0 and scores.max() <= 1
        yield Options({}, is_positive(parts), scores >= 0.5 if is_probability else scores > 0, metric)
    elif isinstance(parts.true, Labels):
        yield Options({}, parts.true.array, scores.argmax(axis=1), metric)
