"""The area under the ROC curve."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import (
    Constant,
    Divide,
    Labels,
    Symbol,
    product,
    total,
)
from metrics_core.inputs.arrays import ArrayLike, error_at
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.labels import Encoded, read_labels
from metrics_core.inputs.options import read_number, require_choice
from metrics_core.inputs.scores import (
    SCORE,
    Scored,
    match_columns,
    read_scores,
    read_sole_column,
    require_one_column_for_two,
    require_sorted_labels,
)
from metrics_core.inputs.weights import read_weights
from metrics_core.metrics.probabilities.columns import positive_step
from metrics_core.metrics.thresholds.binary_problem import (
    BinaryProblem,
    copy_borrowed_inputs,
    single_binary_problem,
)
from metrics_core.metrics.thresholds.multiclass import (
    BinaryResult,
    BinaryScorer,
    OneVsOne,
    OneVsRest,
    opening_steps,
    pooled,
)
from metrics_core.metrics.thresholds.roc_working import AUC, PairCounts, PartialAuc
from metrics_core.render.steps import Step

AVERAGES = ("macro", "weighted", "micro", "samples", None)
MULTI_CLASS = ("raise", "ovr", "ovo")
LIMIT = Symbol("max_fpr", "m")


def binary_auc(problem: BinaryProblem) -> PairCounts:
    """The proportion of (positive, negative) pairs that the scores put in order. A tie counts a half."""
    positives, negatives = problem.positives, problem.negatives
    beaten = negatives.below(positives.scores)
    level = negatives.tied_with(positives.scores)
    ordered = total(beaten, positives.axis, positives.weights)
    tied = total(level, positives.axis, positives.weights)
    wins = ordered + tied / 2 if level.values().any() else ordered
    auc = Divide(wins, product(positives.total, negatives.total), on_zero=math.nan)
    return PairCounts(problem, beaten, level, ordered, tied, auc)


def roc_auc_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    average: str | None = "macro",
    sample_weight: ArrayLike = None,
    max_fpr: float | None = None,
    multi_class: str = "raise",
    labels: ArrayLike = None,
    pos_label: Any = None,
) -> Derivation:
    """ROC AUC: the probability that a random positive sample scores higher than a random negative one.

    AUC = (pairs in order + tied pairs / 2) / (positives × negatives), as `binary_auc` works it out. That
    equals the area under the ROC curve. With more classes it is an average over binary problems.

    Args:
        y_true: The actual classes, or a table of 0 and 1 with a column for each label.
        y_score: The positive class's score, or a probability for each class in sorted order.
        average: How classes or labels combine: "macro", "weighted", "micro", "samples" or None for each.
        sample_weight: A weight for each sample.
        max_fpr: Use the curve only up to this false positive rate, rescaled so that chance scores 0.5.
        multi_class: "ovr" (one-vs-rest) or "ovo" (one-vs-one). Three or more classes need one of them.
        labels: The sorted classes of the columns, when there are three or more.
        pos_label: The class that a single column belongs to. By default, the one that sorts last.

    Returns: A `Derivation` whose `value` is from 0 to 1; random guessing scores 0.5.

    Example:
        >>> d = mc.roc_auc_score([0, 0, 1, 1], [0.1, 0.6, 0.4, 0.9])
        >>> d.value, d.exact
        (0.75, Fraction(3, 4))
    """
    require_choice(average, "average", AVERAGES)
    require_choice(multi_class, "multi_class", MULTI_CLASS)
    limit = 1 if max_fpr is None else read_number(max_fpr, "max_fpr", lambda rate: 0 < rate <= 1, usual=1)
    data, has_one_class = _read_inputs(y_true, y_score, labels, pos_label)
    if isinstance(data.true, Labels) and not data.is_one_column:
        _require_multiclass_options(data, average, multi_class, limit, sample_weight)
    weights = read_weights(sample_weight, data.rows, divides=average == "samples")
    copy_borrowed_inputs(data, weights)

    scorer: BinaryScorer = (
        binary_auc if limit == 1 else partial(PartialAuc, limit=Constant(limit).named(LIMIT))
    )
    whole: BinaryResult | OneVsOne | OneVsRest
    if data.is_one_column:
        whole = scorer(single_binary_problem(data, weights))
    elif average == "micro":
        whole = scorer(pooled(data, weights))
    elif multi_class == "ovo" and average and _has_two_true_classes(data):
        whole = OneVsOne(data, scorer, AUC, average)
    else:
        whole = OneVsRest(data, weights, scorer, AUC, average, "roc" if limit == 1 else "partial")

    def explain() -> Iterator[Step]:
        yield from [positive_step(data)] if has_one_class else opening_steps(data, average)
        yield from whole.steps()

    options = {"average": average, "max_fpr": max_fpr, "multi_class": multi_class, "labels": data.asked_order}
    if data.is_one_column:
        options["pos_label"] = data.names[data.positive]
    return Derivation(
        "roc_auc_score", whole.score, data.rows, explain, bool(whole.score.axes), options, whole
    )


def _read_inputs(
    y_true: ArrayLike, y_score: ArrayLike, labels: ArrayLike, pos_label: Any
) -> tuple[Scored, bool]:
    """The truth and the scores, and whether they are a single column with only one true class."""
    true, scores = read_labels(y_true, "y_true"), read_scores(y_score, "y_score")
    if isinstance(true, Encoded) and len(true.classes) == 1 and scores.ndim == 1:
        positive = true.classes[0] if pos_label is None else pos_label
        return read_sole_column(true, scores, "y_score", SCORE, positive), True
    is_multiclass = isinstance(true, Encoded) and scores.ndim > 1 and scores.shape[1] > 2
    data = match_columns(true, scores, "y_score", SCORE, labels if is_multiclass else None, pos_label)
    if isinstance(data.true, Labels):
        require_one_column_for_two(data)
    return data, False


def _has_two_true_classes(data: Scored) -> bool:
    return isinstance(data.true, Labels) and bool(data.true.array.min() < data.true.array.max())


def _require_multiclass_options(
    data: Scored, average: str | None, multi_class: str, limit: float, sample_weight: ArrayLike
) -> None:
    if multi_class == "raise":
        fixes = [{"multi_class": way} for way in MULTI_CLASS[1:]]
        raise InputError("multi_class", "multi_class", count=data.classes.size, fixes=fixes)
    if limit < 1:
        raise InputError("partial_multiclass", "max_fpr", fixes=[{"max_fpr": None}])
    if average == "samples":
        raise InputError("samples_needs_multilabel", "average", fixes=[{"average": "macro"}])
    require_sorted_labels(data)
    if multi_class == "ovo":
        if average not in ("macro", "weighted"):
            raise InputError("ovo_average", "average", value=shown(average), fixes=[{"average": "macro"}])
        if sample_weight is not None:
            raise InputError("ovo_weights", "sample_weight", fixes=[{"multi_class": "ovr"}])
    sums = data.scores.array @ np.ones(data.classes.size)
    if (is_off := np.abs(sums - 1) > 1e-8 + 1e-5 * np.abs(sums)).any():
        raise error_at(is_off, "sum_not_one", "y_score", sums.round(9))
