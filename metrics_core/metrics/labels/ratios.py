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
    """."""
    counting = Counting(y_true, y_pred, labels, pos_label, average, sample_weight)
    tp, fp, _ = counting.scored.counts
    precision = Divide(tp, tp + fp, on_zero=read_zero_division(zero_division, True)).named(PRECISION)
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
    """."""
    counting = Counting(y_true, y_pred, labels, pos_label, average, sample_weight)
    tp, _, fn = counting.scored.counts
    recall = Divide(tp, tp + fn, on_zero=read_zero_division(zero_division, True)).named(RECALL)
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
    """."""
    counting = Counting(y_true, y_pred, labels, pos_label, average, sample_weight)
    tp, fp, fn = counting.scored.counts
    f1 = Divide(2 * tp, 2 * tp + fp + fn, on_zero=read_zero_division(zero_division, True)).named(F1)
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
    """."""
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
    """An F-score in which a miss costs `beta` squared times as much as a false alarm."""
    value = _read_beta(beta)
    counting = Counting(y_true, y_pred, labels, pos_label, average, sample_weight)
    score = f_beta(counting.scored, value, read_zero_division(zero_division, True))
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
    """Precision, recall and an F-score from one set of counts; unless they are averaged, support too."""
    value = _read_beta(beta)
    counting = Counting(y_true, y_pred, labels, pos_label, average, sample_weight)
    on_zero = read_zero_division(zero_division, True)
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
