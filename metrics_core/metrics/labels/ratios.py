"""Precision, recall, the F-scores and Jaccard: ratios of the same three counts."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from metrics_core.derivation import Bundle, Derivation
from metrics_core.engine import Divide, Symbol
from metrics_core.engine.ops.restated import Restated
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.options import read_number, read_zero_division
from metrics_core.inputs.positive import ONE
from metrics_core.locales import Phrase
from metrics_core.metrics.labels.averaging import Ratios, average_ratio, averaging_steps, ratio_steps
from metrics_core.metrics.labels.counting import F_AVERAGES, Counting
from metrics_core.metrics.labels.formulas import LARGEST_BETA, f_score, precision, precision_recall_f, recall
from metrics_core.metrics.labels.four_averages import comparison_steps, f_of_means
from metrics_core.render.steps import Lines, Notice, Step, arrays_table

JACCARD = Symbol("jaccard", "J", is_ratio=True)


def precision_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike = None,
    pos_label: Any = ONE,
    average: str | None = "binary",
    sample_weight: ArrayLike = None,
    zero_division: str | float = "warn",
) -> Derivation:
    """Precision, TP / (TP + FP): the proportion of predicted positives that are actually positive.

    Args:
        y_true, y_pred: The true and predicted classes, or tables of 0 and 1 with a column for each label.
        labels: The classes to score. By default, all that occur.
        pos_label: The class whose precision is wanted, when `average="binary"`.
        average: "binary", "micro", "macro", "weighted", "samples" or None, as in `f1_score`.
        sample_weight: A weight for each sample.
        zero_division: The precision of a class that is never predicted: 0, 1 or NaN. "warn" is 0.

    Returns: A `Derivation` whose `value` is from 0 to 1, best at 1; an array if `average` is None.

    Example:
        >>> d = mc.precision_score([1, 1, 1, 0, 0], [1, 0, 0, 1, 0])
        >>> d.value, d.exact
        (0.5, Fraction(1, 2))
    """
    counting = Counting(y_true, y_pred, labels, pos_label, average, sample_weight)
    each = precision(counting.scored, read_zero_division(zero_division))
    found = Ratios([each], counting.scored, counting.weights, zero_division)
    return average_ratio(
        "precision_score", found, counting, partial(comparison_steps, counting, zero_division)
    )


def recall_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike = None,
    pos_label: Any = ONE,
    average: str | None = "binary",
    sample_weight: ArrayLike = None,
    zero_division: str | float = "warn",
) -> Derivation:
    """Recall, TP / (TP + FN): the proportion of actual positives that are predicted positive.

    Args:
        y_true, y_pred: The true and predicted classes, or tables of 0 and 1 with a column for each label.
        labels: The classes to score. By default, all that occur.
        pos_label: The class whose recall is wanted, when `average="binary"`.
        average: "binary", "micro", "macro", "weighted", "samples" or None, as in `f1_score`.
        sample_weight: A weight for each sample.
        zero_division: The recall of a class that no sample belongs to: 0, 1 or NaN. "warn" is 0.

    Returns: A `Derivation` whose `value` is from 0 to 1, best at 1; an array if `average` is None.

    Example:
        >>> mc.recall_score([1, 1, 1, 0, 0], [1, 0, 0, 1, 0]).exact
        Fraction(1, 3)
    """
    counting = Counting(y_true, y_pred, labels, pos_label, average, sample_weight)
    each = recall(counting.scored, read_zero_division(zero_division))
    found = Ratios([each], counting.scored, counting.weights, zero_division)
    return average_ratio("recall_score", found, counting, partial(comparison_steps, counting, zero_division))


def f1_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike = None,
    pos_label: Any = ONE,
    average: str | None = "binary",
    sample_weight: ArrayLike = None,
    zero_division: str | float = "warn",
) -> Derivation:
    """F1, 2·P·R / (P + R): the harmonic mean of precision and recall.

    It equals 2·TP / (2·TP + FP + FN), which is used where TP is 0. True negatives play no part.

    Args:
        y_true, y_pred: The true and predicted classes, or tables of 0 and 1 with a column for each label.
        labels: The classes to score. By default, all that occur.
        pos_label: The class whose F1 is wanted, when `average="binary"`.
        average: "binary" scores only `pos_label`, "micro" pools the counts, "macro" takes the mean over
            classes, "weighted" weights it by their sizes, "samples" takes it over samples, and None keeps
            them apart. "macro_pr", which scikit-learn lacks, is the F1 of macro precision and macro recall.
        sample_weight: A weight for each sample.
        zero_division: The F1 of a class that is neither true nor predicted anywhere: 0, 1 or NaN. "warn" is
            0.

    Returns: A `Derivation` whose `value` is from 0 to 1, best at 1; an array if `average` is None.

    Example:
        >>> d = mc.f1_score([1, 1, 1, 0, 0], [1, 0, 0, 1, 0])
        >>> d.value, d.exact
        (0.4, Fraction(2, 5))
        >>> mc.f1_score([0, 1, 2, 0, 1, 2], [0, 2, 1, 0, 0, 1], average="macro").exact
        Fraction(4, 15)
    """
    counting = Counting(y_true, y_pred, labels, pos_label, average, sample_weight, F_AVERAGES)
    return _f_score("f1_score", counting, zero_division, beta=None)


def jaccard_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike = None,
    pos_label: Any = ONE,
    average: str | None = "binary",
    sample_weight: ArrayLike = None,
    zero_division: str | float = "warn",
) -> Derivation:
    """The Jaccard index, TP / (TP + FP + FN): actual and predicted positives, intersection over union.

    Args:
        y_true, y_pred: The true and predicted classes, or tables of 0 and 1 with a column for each label.
        labels: The classes to score. By default, all that occur.
        pos_label: The class whose Jaccard index is wanted, when `average="binary"`.
        average: "binary", "micro", "macro", "weighted", "samples" or None, as in `f1_score`.
        sample_weight: A weight for each sample.
        zero_division: The index of a class whose union is empty: 0 or 1. "warn" is 0.

    Returns: A `Derivation` whose `value` is from 0 to 1, best at 1; an array if `average` is None.

    Example:
        >>> mc.jaccard_score([1, 1, 1, 0, 0], [1, 0, 0, 1, 0]).value
        0.25
    """
    counting = Counting(y_true, y_pred, labels, pos_label, average, sample_weight)
    tp, fp, fn = counting.scored.counts
    on_zero = read_zero_division(zero_division, allow_nan=False)
    jaccard = Divide(tp, tp + fp + fn, on_zero=on_zero).named(JACCARD)
    found = Ratios([jaccard], counting.scored, counting.weights, zero_division)
    return average_ratio("jaccard_score", found, counting)


def fbeta_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    beta: float,
    labels: ArrayLike = None,
    pos_label: Any = ONE,
    average: str | None = "binary",
    sample_weight: ArrayLike = None,
    zero_division: str | float = "warn",
) -> Derivation:
    """F-beta: the harmonic mean of precision and recall in which recall matters β times as much.

    Args:
        y_true, y_pred: The true and predicted classes, or tables of 0 and 1 with a column for each label.
        beta: Above 1 favours recall, and below 1 precision.
        labels: The classes to score. By default, all that occur.
        pos_label: The class whose F-beta is wanted, when `average="binary"`.
        average: "binary", "micro", "macro", "weighted", "macro_pr", "samples" or None, as in `f1_score`.
        sample_weight: A weight for each sample.
        zero_division: The score when the formula gives 0/0: 0, 1 or NaN. "warn" is 0.

    Returns: A `Derivation` whose `value` is from 0 to 1, best at 1; an array if `average` is None.

    Example:
        >>> mc.fbeta_score([1, 1, 1, 0, 0], [1, 0, 0, 1, 0], beta=2).exact
        Fraction(5, 14)
    """
    value = _read_beta(beta)
    counting = Counting(y_true, y_pred, labels, pos_label, average, sample_weight, F_AVERAGES)
    return _f_score("fbeta_score", counting, zero_division, value)


def precision_recall_fscore_support(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    beta: float = 1.0,
    labels: ArrayLike = None,
    pos_label: Any = ONE,
    average: str | None = None,
    sample_weight: ArrayLike = None,
    zero_division: str | float = "warn",
) -> Derivation:
    """Precision, recall, F-beta and support, from one set of counts.

    Args:
        y_true, y_pred: The true and predicted classes, or tables of 0 and 1 with a column for each label.
        beta: The β of the F-score.
        labels: The classes to score. By default, all that occur.
        pos_label: The positive class, when `average="binary"`.
        average: "binary", "micro", "macro", "weighted", "samples" or None, as in `f1_score`.
        sample_weight: A weight for each sample.
        zero_division: What 0/0 counts as: 0, 1 or NaN. "warn" is 0.

    Returns: A `Derivation` whose `value` is those four, each an array over the classes. With an `average`,
        three numbers and None.

    Example:
        >>> mc.precision_recall_fscore_support([1, 1, 1, 0, 0], [1, 0, 0, 1, 0], average="binary").exact
        (Fraction(1, 2), Fraction(1, 3), Fraction(2, 5))
    """
    value = _read_beta(beta)
    counting = Counting(y_true, y_pred, labels, pos_label, average, sample_weight)
    ratios = precision_recall_f(
        counting.scored, read_zero_division(zero_division), None if value == 1 else value
    )
    found = Ratios(ratios, counting.scored, counting.weights, zero_division, _beta_notices(value))
    scores = found.averaged(average)

    def explain() -> Iterator[Step]:
        yield counting.step()
        yield from averaging_steps(counting, found, scores)
        if average is None:
            yield Step("outcomes.support", Lines(found.support))

    if average is None:
        arrays = dict(
            zip(("precision", "recall", "fscore", "support"), (*scores, found.support), strict=True)
        )
        result = Bundle(list(arrays.values()), table=lambda: arrays_table(arrays))
    else:
        result = Bundle(scores, lambda *values: (*[np.asarray(value).item() for value in values], None))
    return Derivation("precision_recall_fscore_support", result, counting.data.rows, explain, basis=found)


def _f_score(metric: str, counting: Counting, zero_division: str | float, beta: float | None) -> Derivation:
    """F1 or F-beta under the call's average, by way of precision and recall."""
    counts, on_zero = counting.scored, read_zero_division(zero_division)
    options = {} if beta is None else {"beta": beta}
    compare = partial(comparison_steps, counting, zero_division, beta=beta)
    if counting.average != "macro_pr":
        # The F-score never reads a precision or recall that is 0/0, so nothing stands in for one.
        p, r = precision(counts, math.nan), recall(counts, math.nan)
        f = f_score(counts, p, r, on_zero, beta)
        through = (p, r) if isinstance(f, Restated) else ()
        found = Ratios([f], counts, counting.weights, zero_division, _beta_notices(beta), through)
        return average_ratio(metric, found, counting, compare, **options)

    both = Ratios(
        [precision(counts, on_zero), recall(counts, on_zero)], counts, counting.weights, zero_division
    )
    means = both.averaged("macro")
    score = f_of_means(means[0], means[1], beta)

    def explain() -> Iterator[Step]:
        yield counting.step()
        yield from ratio_steps(counting, both)
        yield both.averaging_step("macro", means)
        both_zero = (
            [Phrase("outcomes.macro_pr.zero")] if isinstance(score, Divide) and score.is_undefined({}) else []
        )
        yield Step("outcomes.macro_pr", Lines(score), *both_zero, *_beta_notices(beta))
        yield from compare(score)

    all_options = {**counting.options, "zero_division": zero_division, **options}
    return Derivation(metric, score, counting.data.rows, explain, options=all_options, basis=both)


def _read_beta(given: object) -> float:
    return read_number(given, "beta", lambda beta: beta >= 0, usual=1)


def _beta_notices(beta: float | None) -> list[Notice]:
    return [Notice("infinite_beta")] if beta is not None and beta > LARGEST_BETA else []
