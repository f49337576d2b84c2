"""The rates of a diagnostic test that scikit-learn lacks: specificity, NPV, FPR and FNR."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any

from metrics_core.derivation import Derivation
from metrics_core.engine import Divide, Symbol
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.positive import ONE
from metrics_core.metrics.labels.averaging import Ratios, averaging_steps
from metrics_core.metrics.labels.confusion import number_of_samples
from metrics_core.metrics.labels.counting import Counting
from metrics_core.metrics.labels.outcomes import FNR, FPR, FourOutcomes, with_true_negatives
from metrics_core.render.steps import Lines, Step

SPECIFICITY = Symbol("specificity", "TNR", tone="tn", is_ratio=True)
NPV = Symbol("npv", "NPV", is_ratio=True)
RATE_AVERAGES = ("binary", "micro", "macro")


def specificity(counts: FourOutcomes) -> Divide:
    return Divide(counts.tn, counts.tn + counts.fp, on_zero=math.nan).named(SPECIFICITY)


def specificity_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Any = ONE, average: str = "binary"
) -> Derivation:
    """Specificity, TN / (TN + FP): the proportion of actual negatives that are predicted negative.

    Args:
        y_true, y_pred: The true and predicted classes, or tables of 0 and 1 with a column for each label.
        pos_label: The positive class, when `average="binary"`.
        average: "binary" scores only `pos_label`, "micro" pools the counts of all the classes, and "macro"
            takes the mean over them.

    Returns: A `Derivation` whose `value` is from 0 to 1, best at 1. It is NaN if the denominator is 0.

    Example:
        >>> mc.specificity_score([1, 1, 1, 1, 0, 0, 0, 0, 0, 0], [1, 1, 1, 0, 1, 1, 0, 0, 0, 0]).exact
        Fraction(2, 3)
    """
    return _averaged("specificity_score", specificity, y_true, y_pred, pos_label, average)


def npv(counts: FourOutcomes) -> Divide:
    return Divide(counts.tn, counts.tn + counts.fn, on_zero=math.nan).named(NPV)


def negative_predictive_value(
    y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Any = ONE, average: str = "binary"
) -> Derivation:
    """NPV, TN / (TN + FN): the proportion of predicted negatives that are actually negative.

    Args:
        y_true, y_pred: The true and predicted classes, or tables of 0 and 1 with a column for each label.
        pos_label: The positive class, when `average="binary"`.
        average: "binary" scores only `pos_label`, "micro" pools the counts of all the classes, and "macro"
            takes the mean over them.

    Returns: A `Derivation` whose `value` is from 0 to 1, best at 1. It is NaN if the denominator is 0.

    Example:
        >>> mc.negative_predictive_value([1, 1, 1, 1, 0, 0, 0, 0, 0, 0], [1, 1, 1, 0, 1, 1, 0, 0, 0, 0]).exact
        Fraction(4, 5)
    """
    return _averaged("negative_predictive_value", npv, y_true, y_pred, pos_label, average)


def fpr(counts: FourOutcomes) -> Divide:
    return Divide(counts.fp, counts.fp + counts.tn, on_zero=math.nan).named(FPR)


def false_positive_rate(
    y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Any = ONE, average: str = "binary"
) -> Derivation:
    """FPR, FP / (FP + TN): the proportion of actual negatives that are predicted positive.

    Args:
        y_true, y_pred: The true and predicted classes, or tables of 0 and 1 with a column for each label.
        pos_label: The positive class, when `average="binary"`.
        average: "binary" scores only `pos_label`, "micro" pools the counts of all the classes, and "macro"
            takes the mean over them.

    Returns: A `Derivation` whose `value` is from 0 to 1, best at 0. It is NaN if the denominator is 0.

    Example:
        >>> mc.false_positive_rate([1, 1, 1, 1, 0, 0, 0, 0, 0, 0], [1, 1, 1, 0, 1, 1, 0, 0, 0, 0]).exact
        Fraction(1, 3)
    """
    return _averaged("false_positive_rate", fpr, y_true, y_pred, pos_label, average)


def fnr(counts: FourOutcomes) -> Divide:
    return Divide(counts.fn, counts.fn + counts.tp, on_zero=math.nan).named(FNR)


def false_negative_rate(
    y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Any = ONE, average: str = "binary"
) -> Derivation:
    """FNR, FN / (FN + TP): the proportion of actual positives that are predicted negative.

    Args:
        y_true, y_pred: The true and predicted classes, or tables of 0 and 1 with a column for each label.
        pos_label: The positive class, when `average="binary"`.
        average: "binary" scores only `pos_label`, "micro" pools the counts of all the classes, and "macro"
            takes the mean over them.

    Returns: A `Derivation` whose `value` is from 0 to 1, best at 0. It is NaN if the denominator is 0.

    Example:
        >>> mc.false_negative_rate([1, 1, 1, 1, 0, 0, 0, 0, 0, 0], [1, 1, 1, 0, 1, 1, 0, 0, 0, 0]).exact
        Fraction(1, 4)
    """
    return _averaged("false_negative_rate", fnr, y_true, y_pred, pos_label, average)


def _averaged(
    metric: str,
    rate: Callable[[FourOutcomes], Divide],
    y_true: ArrayLike,
    y_pred: ArrayLike,
    pos_label: Any,
    average: str,
) -> Derivation:
    counting = Counting(y_true, y_pred, None, pos_label, average, None, RATE_AVERAGES)
    samples = number_of_samples(counting.data, counting.weights)
    if isinstance(counting.outcomes, FourOutcomes):
        outcomes = counting.outcomes
    else:
        outcomes = with_true_negatives(counting.outcomes, samples)
    scored = outcomes.pooled() if average == "micro" else outcomes
    found = Ratios([rate(scored)], scored, counting.weights, zero_division=None)
    (score,) = found.averaged(average)

    def explain() -> Iterator[Step]:
        yield counting.step()
        if average != "binary" and "tn" in scored.used_by(found.each[0]):
            yield Step("outcomes.true_negatives", Lines(samples), Lines(outcomes.tn))
        yield from averaging_steps(counting, found, [score])

    options = {name: value for name, value in counting.options.items() if name != "labels"}
    return Derivation(metric, score, counting.data.rows, explain, options=options, basis=found)
