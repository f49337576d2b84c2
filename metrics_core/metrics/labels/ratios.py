"""Precision, recall, F1 and Jaccard: four ratios of the same three counts."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from metrics_core.derivation import Derivation
from metrics_core.engine import Divide, Symbol
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.locales import Phrase
from metrics_core.metrics.labels.averaging import Ratio, averaged
from metrics_core.metrics.labels.outcomes import Outcomes
from metrics_core.render.steps import Lines, Step

PRECISION = Symbol("precision", "P", is_ratio=True)
RECALL = Symbol("recall", "R", is_ratio=True)
F1 = Symbol("f1", "F1", is_ratio=True)
JACCARD = Symbol("jaccard", "J", is_ratio=True)


def _as_harmonic_mean(outcomes: Outcomes, symbol: Symbol) -> Iterator[Step]:
    """The textbook route to F1, for the classes where it does not run into 0/0."""
    if outcomes.axis is not None and outcomes.axis.kind == "row":
        return
    precision, recall = _PRECISION.of(outcomes, 0), _RECALL.of(outcomes, 0)
    has_hits = (outcomes.tp.values() > 0) & (precision.values() > 0) & (recall.values() > 0)
    if has_hits.any():
        f1 = Divide(2 * precision * recall, precision + recall, on_zero=0).named(symbol)
        lines = [Lines(quantity, only=has_hits) for quantity in (precision, recall, f1)]
        rest = [] if has_hits.all() else [Phrase("outcomes.harmonic.rest")]
        yield Step("outcomes.harmonic", *lines, *rest)


_PRECISION = Ratio("precision_score", PRECISION, lambda tp, fp, fn: (tp, tp + fp), uses=("tp", "fp"))
_RECALL = Ratio("recall_score", RECALL, lambda tp, fp, fn: (tp, tp + fn), uses=("tp", "fn"))
_F1 = Ratio(
    "f1_score",
    F1,
    lambda tp, fp, fn: (2 * tp, 2 * tp + fp + fn),
    uses=("tp", "fp", "fn"),
    asides=_as_harmonic_mean,
)
_JACCARD = Ratio(
    "jaccard_score", JACCARD, lambda tp, fp, fn: (tp, tp + fp + fn), uses=("tp", "fp", "fn"), allows_nan=False
)


def _scorer(ratio: Ratio, summary: str) -> Callable[..., Derivation]:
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
        return averaged(ratio, y_true, y_pred, labels, pos_label, average, sample_weight, zero_division)

    score.__name__ = score.__qualname__ = ratio.metric
    score.__doc__ = summary
    return score


precision_score = _scorer(_PRECISION, "Of the rows predicted as a class, the share that belong to it.")
recall_score = _scorer(_RECALL, "Of the rows that belong to a class, the share that were found.")
f1_score = _scorer(_F1, "The harmonic mean of precision and recall.")
jaccard_score = _scorer(_JACCARD, "The overlap of a class's true and predicted rows, divided by their union.")
