"""Precision, recall, the F-scores and Jaccard: ratios of the same three counts."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from metrics_core.derivation import Bundle, Derivation
from metrics_core.engine import Constant, Divide, Symbol, square
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.options import read_number, read_zero_division
from metrics_core.locales import Phrase
from metrics_core.metrics.labels.averaging import Counting, Ratios, average_ratio, averaging_steps
from metrics_core.metrics.labels.outcomes import Outcomes
from metrics_core.render.steps import Lines, Notice, Step, arrays_table

PRECISION = Symbol("precision", "P", is_ratio=True)
RECALL = Symbol("recall", "R", is_ratio=True)
F1 = Symbol("f1", "F1", is_ratio=True)
JACCARD = Symbol("jaccard", "J", is_ratio=True)
F_BETA = Symbol("fbeta", "Fβ", is_ratio=True)
BETA = Symbol("beta", "β")
# Past this, its square would overflow, and a float cannot tell the result from the limit.
LARGEST_BETA = 1e100


def precision_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike = None,
    pos_label: Any = 1,
    average: str | None = "binary",
    sample_weight: ArrayLike = None,
    zero_division: str | float = "warn",
) -> Derivation:
    """Precision, TP / (TP + FP): of the rows predicted as a class, the share that belong to it.

    Args:
        y_true, y_pred: The true and predicted classes, or tables of 0 and 1 with a column for each label.
        labels: The classes to score. By default, all that occur.
        pos_label: The class whose precision is wanted, when `average="binary"`.
        average: "binary", "micro", "macro", "weighted", "samples" or None, as in `f1_score`.
        sample_weight: A weight for each row.
        zero_division: The precision of a class that is never predicted: 0, 1 or NaN. "warn" is 0.

    Returns: A `Derivation` whose `value` is from 0 to 1, best at 1; an array if `average` is None.

    Example:
        >>> d = mc.precision_score([1, 1, 1, 0, 0], [1, 0, 0, 1, 0])
        >>> d.value, d.exact
        (0.5, Fraction(1, 2))
    """
    counting = Counting(y_true, y_pred, labels, pos_label, average, sample_weight)
    tp, fp, _ = counting.scored.counts
    precision = Divide(tp, tp + fp, on_zero=read_zero_division(zero_division)).named(PRECISION)
    return average_ratio("precision_score", precision, counting, zero_division)


def recall_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike = None,
    pos_label: Any = 1,
    average: str | None = "binary",
    sample_weight: ArrayLike = None,
    zero_division: str | float = "warn",
) -> Derivation:
    """Recall, TP / (TP + FN): of the rows that belong to a class, the share that were found.

    Args:
        y_true, y_pred: The true and predicted classes, or tables of 0 and 1 with a column for each label.
        labels: The classes to score. By default, all that occur.
        pos_label: The class whose recall is wanted, when `average="binary"`.
        average: "binary", "micro", "macro", "weighted", "samples" or None, as in `f1_score`.
        sample_weight: A weight for each row.
        zero_division: The recall of a class that has no true rows: 0, 1 or NaN. "warn" is 0.

    Returns: A `Derivation` whose `value` is from 0 to 1, best at 1; an array if `average` is None.

    Example:
        >>> mc.recall_score([1, 1, 1, 0, 0], [1, 0, 0, 1, 0]).exact
        Fraction(1, 3)
    """
    counting = Counting(y_true, y_pred, labels, pos_label, average, sample_weight)
    tp, _, fn = counting.scored.counts
    recall = Divide(tp, tp + fn, on_zero=read_zero_division(zero_division)).named(RECALL)
    return average_ratio("recall_score", recall, counting, zero_division)


def f1_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike = None,
    pos_label: Any = 1,
    average: str | None = "binary",
    sample_weight: ArrayLike = None,
    zero_division: str | float = "warn",
) -> Derivation:
    """F1, 2·TP / (2·TP + FP + FN): the harmonic mean of precision and recall.

    It is high only if there are few false alarms (FP) and few misses (FN). True negatives play no part.

    Args:
        y_true, y_pred: The true and predicted classes, or tables of 0 and 1 with a column for each label.
        labels: The classes to score. By default, all that occur.
        pos_label: The class whose F1 is wanted, when `average="binary"`.
        average: "binary" scores only `pos_label`, "micro" pools the counts, "macro" takes the mean over
            classes, "weighted" weights it by their sizes, "samples" takes it over rows, and None keeps them
            apart.
        sample_weight: A weight for each row.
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
    counting = Counting(y_true, y_pred, labels, pos_label, average, sample_weight)
    tp, fp, fn = counting.scored.counts
    f1 = Divide(2 * tp, 2 * tp + fp + fn, on_zero=read_zero_division(zero_division)).named(F1)
    return average_ratio("f1_score", f1, counting, zero_division, then=_harmonic_mean_steps)


def jaccard_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike = None,
    pos_label: Any = 1,
    average: str | None = "binary",
    sample_weight: ArrayLike = None,
    zero_division: str | float = "warn",
) -> Derivation:
    """The Jaccard index, TP / (TP + FP + FN): a class's true and predicted rows, overlap over union.

    Args:
        y_true, y_pred: The true and predicted classes, or tables of 0 and 1 with a column for each label.
        labels: The classes to score. By default, all that occur.
        pos_label: The class whose Jaccard index is wanted, when `average="binary"`.
        average: "binary", "micro", "macro", "weighted", "samples" or None, as in `f1_score`.
        sample_weight: A weight for each row.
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
    return average_ratio("jaccard_score", jaccard, counting, zero_division)


def fbeta_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    beta: float,
    labels: ArrayLike = None,
    pos_label: Any = 1,
    average: str | None = "binary",
    sample_weight: ArrayLike = None,
    zero_division: str | float = "warn",
) -> Derivation:
    """F-beta: an F-score in which a miss costs β² times as much as a false alarm.

    Args:
        y_true, y_pred: The true and predicted classes, or tables of 0 and 1 with a column for each label.
        beta: Above 1 favours recall, and below 1 precision.
        labels: The classes to score. By default, all that occur.
        pos_label: The class whose F-beta is wanted, when `average="binary"`.
        average: "binary", "micro", "macro", "weighted", "samples" or None, as in `f1_score`.
        sample_weight: A weight for each row.
        zero_division: The score when the formula gives 0/0: 0, 1 or NaN. "warn" is 0.

    Returns: A `Derivation` whose `value` is from 0 to 1, best at 1; an array if `average` is None.

    Example:
        >>> mc.fbeta_score([1, 1, 1, 0, 0], [1, 0, 0, 1, 0], beta=2).exact
        Fraction(5, 14)
    """
    value = _read_beta(beta)
    counting = Counting(y_true, y_pred, labels, pos_label, average, sample_weight)
    score = f_beta(counting.scored, value, read_zero_division(zero_division))
    return average_ratio(
        "fbeta_score", score, counting, zero_division, notices=_beta_notices(value), beta=beta
    )


def precision_recall_fscore_support(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    beta: float = 1.0,
    labels: ArrayLike = None,
    pos_label: Any = 1,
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
        sample_weight: A weight for each row.
        zero_division: What 0/0 counts as: 0, 1 or NaN. "warn" is 0.

    Returns: A `Derivation` whose `value` is those four, each an array over the classes. With an `average`,
        three numbers and None.

    Example:
        >>> mc.precision_recall_fscore_support([1, 1, 1, 0, 0], [1, 0, 0, 1, 0], average="binary").exact
        (Fraction(1, 2), Fraction(1, 3), Fraction(2, 5))
    """
    value = _read_beta(beta)
    counting = Counting(y_true, y_pred, labels, pos_label, average, sample_weight)
    on_zero = read_zero_division(zero_division)
    precision, recall, f = precision_recall_f1(counting.scored, on_zero)
    if beta != 1:
        f = f_beta(counting.scored, value, on_zero)
    found = Ratios(
        [precision, recall, f], counting.scored, counting.weights, zero_division, _beta_notices(value)
    )
    scores = found.averaged(average)

    def explain() -> Iterator[Step]:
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


def precision_recall_f1(outcomes: Outcomes, on_zero: float) -> tuple[Divide, Divide, Divide]:
    """Precision, recall and F1 of one set of counts, for a working that shows them together."""
    tp, fp, fn = outcomes.counts
    return (
        Divide(tp, tp + fp, on_zero).named(PRECISION),
        Divide(tp, tp + fn, on_zero).named(RECALL),
        Divide(2 * tp, 2 * tp + fp + fn, on_zero).named(F1),
    )


def f_beta(outcomes: Outcomes, beta: float, on_zero: float) -> Divide:
    """The F-beta score of one set of counts. Its limit for a huge beta is recall."""
    tp, fp, fn = outcomes.counts
    if beta > LARGEST_BETA:
        return Divide(tp, tp + fn, on_zero).named(F_BETA)
    squared = square(Constant(beta).named(BETA))
    return Divide((1 + squared) * tp, (1 + squared) * tp + squared * fn + fp, on_zero).named(F_BETA)


def _read_beta(given: object) -> float:
    return read_number(given, "beta", lambda beta: beta >= 0, usual=1)


def _beta_notices(beta: float) -> list[Notice]:
    return [Notice("infinite_beta")] if beta > LARGEST_BETA else []


def _harmonic_mean_steps(found: Ratios) -> Iterator[Step]:
    """F1 again as 2PR / (P + R), for the classes where that does not run into 0/0."""
    outcomes = found.outcomes
    if outcomes.axis is not None and outcomes.axis.kind == "row":
        return
    precision, recall, _ = map(outcomes.subscripted, precision_recall_f1(outcomes, on_zero=0))
    has_hits = (outcomes.tp.values() > 0) & (precision.values() > 0) & (recall.values() > 0)
    if has_hits.any():
        f1 = outcomes.subscripted(Divide(2 * precision * recall, precision + recall, on_zero=0).named(F1))
        lines = [Lines(quantity, only=has_hits) for quantity in (precision, recall, f1)]
        rest = [] if has_hits.all() else [Phrase("outcomes.harmonic.rest")]
        yield Step("outcomes.harmonic", *lines, *rest)
