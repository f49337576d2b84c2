"""Mistakes with curves and the areas under them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from metrics_core.engine import Constant, Data, Labels, Sum
from metrics_core.engine.substitution import unnamed
from metrics_core.metrics.mistakes import (
    EXTRA_PERCENTAGE,
    ONE_PART,
    SWAPPED,
    WEIGHTS_IGNORED,
    Change,
    Mistake,
    Options,
    Parts,
    extra,
    neighbour,
    operand,
    other_options,
    with_rare_neighbours,
)
from metrics_core.metrics.probabilities.neighbours import FAMILY, calls, is_positive, is_too_large
from metrics_core.metrics.thresholds.areas import STRIP, trapezoid
from metrics_core.metrics.thresholds.average_precision import Precisions
from metrics_core.metrics.thresholds.conventions import BINNED_PR, BINNED_ROC, FIRST_LEVEL
from metrics_core.metrics.thresholds.roc_auc import binary_auc
from metrics_core.metrics.thresholds.roc_working import PairCounts

_MOST_PAIRS = 400
_MOST_PAIRED_ROWS = 30_000_000


def _hard_labels(parts: Parts) -> Iterator[Change]:
    scores = parts.predicted.array
    if scores.ndim == 1:
        is_flagged = scores >= 0.5 if scores.min() >= 0 and scores.max() <= 1 else scores > 0
        if (is_flagged != scores).any():
            yield Options({}, predicted=is_flagged)


def _other_column(parts: Parts) -> Iterator[Change]:
    if parts.predicted.array.ndim == 1:
        yield Options({}, predicted=-parts.predicted.array)


def _other_positive(parts: Parts) -> Iterator[Change]:
    """The other class as the positive one, with these scores and with the scores reversed."""
    if isinstance(parts.true, Labels) and not parts.predicted.axes[1:] and parts.true.classes.size == 2:
        is_negative = ~is_positive(parts)
        for scores in -parts.predicted.array, parts.predicted.array:
            yield Options({}, is_negative, scores, parts.derivation.metric)


def _gini(parts: Parts) -> Iterator[Change]:
    yield {parts.score: 2 * unnamed(parts.score) - 1}


def _ties_as(parts: Parts, tie_credit: int) -> Iterator[Change]:
    pairs = parts.derivation.basis
    if isinstance(pairs, PairCounts) and pairs.has_ties:
        credit = pairs.ordered + pairs.tied if tie_credit else pairs.ordered
        yield {parts.score: credit / operand(parts.score, 1)}


def _other_choice(parts: Parts, name: str, values: tuple[str, ...]) -> Iterator[Change]:
    is_settled = name == "multi_class" and not isinstance(parts.true, Labels)
    if parts.predicted.axes[1:] and parts.options["average"] and not is_settled:
        yield from other_options(parts, name, values)


def _has_many_pairs(parts: Parts) -> bool:
    """Whether one-vs-one would be slow, since each ordered pair of classes reads every row."""
    if not isinstance(parts.true, Labels) or not parts.predicted.axes[1:]:
        return False
    pairs = parts.true.classes.size * (parts.true.classes.size - 1)
    return parts.options["multi_class"] != "ovo" and (
        pairs > _MOST_PAIRS or pairs * parts.rows.size > _MOST_PAIRED_ROWS
    )


def _trapezoids(parts: Parts) -> Iterator[Change]:
    found = parts.derivation.basis
    if isinstance(found, Precisions) and not found.is_undefined:
        counts = found.binary_problem.by_threshold
        strips = counts.recall_strips()
        width = strips.end(counts.recall) - strips.start(counts.recall)
        area = trapezoid(width, strips.start(counts.precision), strips.end(counts.precision))
        yield {parts.score: Sum(area.named(STRIP), strips.axis)}


def _every_threshold(parts: Parts) -> Iterator[Change]:
    if isinstance(found := parts.derivation.basis, Precisions):
        counts = found.binary_problem.by_threshold
        is_score = Data(np.arange(counts.axis.size) > 0, (counts.axis,))
        yield {parts.score: Sum(counts.precision, counts.axis, is_score) / Constant(counts.axis.size - 1)}


def _roc_given(parts: Parts) -> Iterator[Change]:
    if isinstance(found := parts.derivation.basis, Precisions):
        yield {parts.score: unnamed(binary_auc(found.binary_problem).score)}


def _strips_as(parts: Parts, kind: str) -> Iterator[Change]:
    left, right, low, high = parts.basis(list)
    yield {parts.get("strip"): (right - left) * {"left": low, "right": high, "both": low + high}[kind]}


_AVERAGES = [
    Mistake(f"as_{average}", partial(_other_choice, name="average", values=(average,)), "other")
    for average in ("macro", "weighted", "micro")
]

_OF_SCORES = {
    "roc_auc_score": (
        Mistake("other_column", _other_column),
        FIRST_LEVEL,
        Mistake("hard_labels", _hard_labels),
        Mistake("ties_dropped", partial(_ties_as, tie_credit=0)),
        Mistake("ties_in_full", partial(_ties_as, tie_credit=1)),
        Mistake(
            "other_split",
            partial(_other_choice, name="multi_class", values=("ovr", "ovo")),
            "convention",
            is_too_slow=_has_many_pairs,
        ),
        *_AVERAGES,
        ONE_PART,
        WEIGHTS_IGNORED,
        EXTRA_PERCENTAGE,
        neighbour("average_precision_score", calls),
        BINNED_ROC,
        extra("gini", _gini, "other", is_rare=True),
    ),
    "average_precision_score": (
        Mistake("trapezoids", _trapezoids, "convention"),
        Mistake("every_threshold", _every_threshold),
        Mistake("roc_given", _roc_given, "other", given="roc_auc_score"),
        extra("wrong_positive", _other_positive, words="other_class_ranked"),
        *_AVERAGES,
        ONE_PART,
        extra("hard_labels", _hard_labels),
        WEIGHTS_IGNORED,
        EXTRA_PERCENTAGE,
        BINNED_PR,
    ),
}
MISTAKES = {
    **with_rare_neighbours(_OF_SCORES, FAMILY, calls, is_too_large),
    "auc": (
        Mistake("left_heights", partial(_strips_as, kind="left")),
        Mistake("right_heights", partial(_strips_as, kind="right")),
        Mistake("not_halved", partial(_strips_as, kind="both")),
        Mistake("axes_swapped", SWAPPED.changes),
    ),
}
