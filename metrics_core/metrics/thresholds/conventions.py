"""How other libraries find the area under a curve. `docs/conventions.md` gives the sources."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from metrics_core.engine import Array, Data, Divide, Labels, Measurements, Sum, ln
from metrics_core.metrics.mistakes import Change, Options, Parts, extra
from metrics_core.metrics.probabilities.conventions import sigmoid
from metrics_core.metrics.probabilities.neighbours import is_positive
from metrics_core.metrics.thresholds.areas import STRIP
from metrics_core.metrics.thresholds.binary_problem import BinaryProblem

_KERAS_THRESHOLDS = 200


def _binned(scores: Array) -> Array:
    """Each score as the highest of Keras's evenly spaced thresholds that it exceeds."""
    probabilities = scores if scores.min() >= 0 and scores.max() <= 1 else sigmoid(scores)
    steps = _KERAS_THRESHOLDS - 1
    return np.asarray(np.maximum(np.ceil(probabilities * steps) - 1, 0) / steps)


def _binned_roc(parts: Parts) -> Iterator[Change]:
    scores, true = parts.predicted.array, parts.true
    if parts.options["max_fpr"] not in (None, 1):
        return
    if scores.ndim == 1:
        yield Options({}, predicted=_binned(scores))
    else:
        # Keras pools the columns.
        table = true.array[:, None] == np.arange(scores.shape[1]) if isinstance(true, Labels) else true.array
        yield Options({"average": "micro"}, table, _binned(scores), "roc_auc_score")


def _binned_pr(parts: Parts) -> Iterator[Change]:
    """Between two thresholds TP grows in step with TP + FP, so precision follows a curve."""
    if parts.predicted.axes[1:]:
        return
    rows, positive = (parts.rows,), is_positive(parts)
    scores = Measurements(_binned(parts.predicted.array), rows)
    problem = BinaryProblem(scores, Data(positive, rows), Data(~positive, rows), parts.weights)
    counts = problem.by_threshold
    strips, flagged = counts.recall_strips(), counts.tp + counts.fp
    if not strips.axis.size:
        return
    tp_before, tp = strips.start(counts.tp), strips.end(counts.tp)
    predicted_before, predicted = strips.start(flagged), strips.end(flagged)
    slope = (tp - tp_before) / (predicted - predicted_before)
    bend = (tp_before - slope * predicted_before) * ln(Divide(predicted, predicted_before, on_zero=1))
    area = slope * (tp - tp_before + bend) / problem.positives.total
    yield {parts.score: Sum(area.named(STRIP), strips.axis)}


def _first_level(parts: Parts) -> Iterator[Change]:
    true = parts.true
    if isinstance(true, Labels) and true.classes.names and not parts.predicted.axes[1:]:
        names = [str(true.classes.names(position)) for position in range(true.classes.size)]
        if min(names) != str(parts.options["pos_label"]):
            yield Options({}, predicted=-parts.predicted.array)


FIRST_LEVEL = extra("first_level", _first_level, "convention", words="first_level_scores")
BINNED_ROC = extra("keras_thresholds", _binned_roc, "convention")
BINNED_PR = extra("keras_thresholds", _binned_pr, "convention", words="keras_pr_thresholds")
