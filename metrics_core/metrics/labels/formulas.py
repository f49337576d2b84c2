"""Precision, recall and the F-scores of one set of counts, for every working that shows them."""

from __future__ import annotations

from metrics_core.engine import Constant, Divide, Quantity, Symbol, product, square
from metrics_core.engine.ops.restated import Restated
from metrics_core.metrics.labels.outcomes import Outcomes

PRECISION = Symbol("precision", "P", is_ratio=True)
RECALL = Symbol("recall", "R", is_ratio=True)
F1 = Symbol("f1", "F1", is_ratio=True)
F_BETA = Symbol("fbeta", "Fβ", is_ratio=True)
BETA = Symbol("beta", "β")
# Past this, its square would overflow, and a float cannot tell the result from the limit.
LARGEST_BETA = 1e100

Ratio = Divide | Restated


def precision(counts: Outcomes, on_zero: float) -> Divide:
    return Divide(counts.tp, counts.tp + counts.fp, on_zero).named(PRECISION)


def recall(counts: Outcomes, on_zero: float) -> Divide:
    return Divide(counts.tp, counts.tp + counts.fn, on_zero).named(RECALL)


def harmonic_mean(p: Quantity, r: Quantity, beta: Quantity | None = None) -> Divide:
    """2PR / (P + R), or its form in which recall matters `beta` times as much. It is 0 if both are."""
    if beta is None:
        return Divide(2 * p * r, p + r, on_zero=0)
    return Divide((1 + square(beta)) * p * r, square(beta) * p + r, on_zero=0)


def f_score(counts: Outcomes, p: Divide, r: Divide, on_zero: float, beta: float | None = None) -> Ratio:
    """F1, or F-beta, of the precision and recall of some counts.

    Without a true positive the harmonic mean runs into 0/0, so there it is worked from the counts.
    """
    tp, fp, fn = counts.counts
    if beta is not None and beta > LARGEST_BETA:
        return recall(counts, on_zero).named(F_BETA)
    weight = None if beta is None else Constant(beta).named(BETA)
    if weight is None:
        by_counts = Divide(2 * tp, 2 * tp + fp + fn, on_zero)
    else:
        top = (1 + square(weight)) * tp
        by_counts = Divide(top, top + square(weight) * fn + fp, on_zero)
    # Negative weights can empty a denominator although TP is not 0.
    applies = abs(product(tp, p.bottom, r.bottom, by_counts.bottom)) > 0
    return Restated(applies, harmonic_mean(p, r, weight), by_counts).named(F1 if beta is None else F_BETA)


def precision_recall_f(
    counts: Outcomes, on_zero: float, beta: float | None = None
) -> tuple[Divide, Divide, Ratio]:
    """All three, for a working that shows them together."""
    p, r = precision(counts, on_zero), recall(counts, on_zero)
    return p, r, f_score(counts, p, r, on_zero, beta)
