"""Precision, recall, the F-scores and Jaccard: ratios of the same three counts."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from metrics_core.derivation import Bundle, Derivation
from metrics_core.engine import Constant, Divide, Symbol, square
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.options import read_number
from metrics_core.locales import Phrase
from metrics_core.metrics.labels.averaging import Counting, Ratio, averaged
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
_ALL_THREE = ("tp", "fp", "fn")


def _as_harmonic_mean(outcomes: Outcomes, symbol: Symbol) -> Iterator[Step]:
    """The textbook route to F1, for the classes where it does not run into 0/0."""
    if outcomes.axis is not None and outcomes.axis.kind == "row":
        return
    precision, recall = PRECISION_RATIO.of(outcomes, 0), RECALL_RATIO.of(outcomes, 0)
    has_hits = (outcomes.tp.values() > 0) & (precision.values() > 0) & (recall.values() > 0)
    if has_hits.any():
        f1 = Divide(2 * precision * recall, precision + recall, on_zero=0).named(symbol)
        lines = [Lines(quantity, only=has_hits) for quantity in (precision, recall, f1)]
        rest = [] if has_hits.all() else [Phrase("outcomes.harmonic.rest")]
        yield Step("outcomes.harmonic", *lines, *rest)


PRECISION_RATIO = Ratio(PRECISION, lambda tp, fp, fn: (tp, tp + fp), uses=("tp", "fp"))
RECALL_RATIO = Ratio(RECALL, lambda tp, fp, fn: (tp, tp + fn), uses=("tp", "fn"))
F1_RATIO = Ratio(F1, lambda tp, fp, fn: (2 * tp, 2 * tp + fp + fn), uses=_ALL_THREE)
_JACCARD_RATIO = Ratio(JACCARD, lambda tp, fp, fn: (tp, tp + fp + fn), uses=_ALL_THREE, allows_nan=False)


def beta_ratio(given: object) -> Ratio:
    value = read_number(given, "beta", lambda beta: beta >= 0, usual=1)
    if value > LARGEST_BETA:
        return replace(RECALL_RATIO, symbol=F_BETA, notices=(Notice("infinite_beta"),))
    squared = square(Constant(value).named(BETA))
    return Ratio(
        F_BETA, lambda tp, fp, fn: ((1 + squared) * tp, (1 + squared) * tp + squared * fn + fp), _ALL_THREE
    )


def _scored(metric: str, ratio: Ratio, counting: Counting, **options: Any) -> Derivation:
    found, (score,), steps = averaged([ratio], counting, options["zero_division"])

    def explain() -> Iterator[Step]:
        yield from steps()
        if ratio is F1_RATIO and (symbol := found.each[0].symbol):
            yield from _as_harmonic_mean(found.outcomes, symbol)

    as_array = counting.average is None
    return Derivation(metric, score, counting.data.rows, explain, as_array, counting.options | options, found)


def _scorer(metric: str, ratio: Ratio, summary: str) -> Callable[..., Derivation]:
    def score(
        y_true: ArrayLike,
        y_pred: ArrayLike,
        *,
        labels: ArrayLike = None,
        pos_label: Any = 1,
        average: str | None = "binary",
        sample_weight: ArrayLike = None,
        zero_division: str | float = "warn",
    ) -> Derivation:
        counting = Counting(y_true, y_pred, labels, pos_label, average, sample_weight)
        return _scored(metric, ratio, counting, zero_division=zero_division)

    score.__name__ = score.__qualname__ = metric
    score.__doc__ = summary
    return score


precision_score = _scorer(
    "precision_score", PRECISION_RATIO, "Of the rows predicted as a class, the share that belong to it."
)
recall_score = _scorer(
    "recall_score", RECALL_RATIO, "Of the rows that belong to a class, the share that were found."
)
f1_score = _scorer("f1_score", F1_RATIO, "The harmonic mean of precision and recall.")
jaccard_score = _scorer(
    "jaccard_score",
    _JACCARD_RATIO,
    "The overlap of a class's true and predicted rows, divided by their union.",
)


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
    ratio, counting = beta_ratio(beta), Counting(y_true, y_pred, labels, pos_label, average, sample_weight)
    return _scored("fbeta_score", ratio, counting, zero_division=zero_division, beta=beta)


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
    f_ratio = beta_ratio(beta)
    ratios = PRECISION_RATIO, RECALL_RATIO, F1_RATIO if beta == 1 else f_ratio
    counting = Counting(y_true, y_pred, labels, pos_label, average, sample_weight)
    found, scores, steps = averaged(ratios, counting, zero_division)

    def explain() -> Iterator[Step]:
        yield from steps()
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
