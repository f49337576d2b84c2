"""What other libraries do with probabilities and margins. `docs/conventions.md` gives the sources."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from metrics_core.engine import Array, Divide, Labels, Sum, mean, size_of, tally, unequal
from metrics_core.metrics.labels.outcomes import SUPPORT
from metrics_core.metrics.mistakes import Change, Options, Parts, extra
from metrics_core.metrics.probabilities.neighbours import rescored
from metrics_core.metrics.probabilities.top_k import TOP_K

_KERAS_EPSILON = 1e-7
_CARET_EPSILON = 1e-15
# Keras works in 32-bit floats, where 1 − 1e-7 rounds to this.
_KERAS_HIGHEST = 1 - 2.0**-23
_MOST_CELLS = 2_000_000


def sigmoid(logits: Array) -> Array:
    squashed: Array = 1 / (1 + np.exp(-logits))
    return squashed


def _reaches(probabilities: Array, epsilon: float) -> bool:
    return bool(probabilities.min() < epsilon or probabilities.max() > 1 - epsilon)


def _keras_clipping(parts: Parts) -> Iterator[Change]:
    if _reaches(q := parts.probabilities.values(), _KERAS_EPSILON):
        yield rescored(parts, "log_loss", q, eps=_KERAS_EPSILON)
        if q.ndim == 1:
            yield rescored(parts, "log_loss", q.clip(_KERAS_EPSILON, _KERAS_HIGHEST))


def _caret_clipping(parts: Parts) -> Iterator[Change]:
    if _reaches(q := parts.probabilities.values(), _CARET_EPSILON):
        yield rescored(parts, "log_loss", q, eps=_CARET_EPSILON)


def _as_keras_reads(given: Array) -> Array:
    """Numbers that Keras is told are probabilities: each row is rescaled to add up to 1, and then clipped."""
    rescaled = given / given.sum(axis=1, keepdims=True) if given.ndim == 2 else given
    return rescaled.clip(_KERAS_EPSILON, _KERAS_HIGHEST)


def _rescaled_to_one(parts: Parts) -> Iterator[Change]:
    q = parts.probabilities.values()
    if q.ndim == 2 and not np.allclose(q @ np.ones(q.shape[1]), 1):
        yield rescored(parts, "log_loss", _as_keras_reads(q))


def _logits_as_probabilities(parts: Parts) -> Iterator[Change]:
    if parts.probabilities is not parts.predicted:
        yield rescored(parts, "log_loss", _as_keras_reads(parts.predicted.array))


def _probabilities_as_logits(parts: Parts) -> Iterator[Change]:
    yield rescored(parts, "log_loss", parts.probabilities.values(), from_logits=True)


def _binary_for_each_class(parts: Parts) -> Iterator[Change]:
    q, true = parts.probabilities.values(), parts.true
    if q.ndim == 2 and q.size <= _MOST_CELLS and parts.weights is None:
        outcomes = true.array[:, None] == np.arange(q.shape[1]) if isinstance(true, Labels) else true.array
        options = {"labels": [0, 1], "eps": _KERAS_EPSILON}
        yield Options(options, outcomes.ravel().astype(np.int32), q.ravel(), "log_loss")


def _mean_over_cells(parts: Parts) -> Iterator[Change]:
    if parts.predicted.axes[1:] and (classes := parts.predicted.axes[1]).size > 2:
        yield {parts.score: mean(parts.get("squared_gap"), parts.rows, parts.weights) / size_of(classes)}


def _squashed_margins(parts: Parts) -> Iterator[Change]:
    if (decisions := parts.predicted.array).ndim == 1 and _reaches(decisions, 0):
        yield rescored(parts, "hinge_loss", sigmoid(decisions))


def _top_k_by_class(parts: Parts) -> Iterator[Change]:
    if isinstance(true := parts.true, Labels) and parts.weights is None:
        support = tally(parts.rows, by=true).named(SUPPORT)
        correct = Sum(parts.get("hit"), parts.rows, by=true)
        each = Divide(correct, support, on_zero=0).named(TOP_K)
        yield {parts.score: mean(each, true.classes, where=unequal(support, 0))}


OF_LOG_LOSS = (
    extra("keras_clipping", _keras_clipping, "convention"),
    extra("caret_clipping", _caret_clipping, "convention"),
    extra("logits_as_probabilities", _logits_as_probabilities, "convention"),
    extra("probabilities_as_logits", _probabilities_as_logits, "convention"),
    extra("rescaled_to_one", _rescaled_to_one, "convention"),
    extra("binary_for_each_class", _binary_for_each_class, "convention"),
)
MEAN_OVER_CELLS = extra("mean_over_cells", _mean_over_cells, "convention")
SQUASHED_MARGINS = extra("squashed_margins", _squashed_margins, "convention")
TOP_K_BY_CLASS = extra("top_k_by_class", _top_k_by_class, "convention")
