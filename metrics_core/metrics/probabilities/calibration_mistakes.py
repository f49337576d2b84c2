"""Mistakes with calibration error."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from metrics_core.engine import Constant, Largest, Measurements, Sum, mean
from metrics_core.metrics.mistakes import (
    EXTRA_PERCENTAGE,
    Change,
    Mistake,
    Options,
    Parts,
    extra,
    neighbour,
    other_options,
)
from metrics_core.metrics.probabilities.calibration import Reliability
from metrics_core.metrics.probabilities.neighbours import calls


def _unweighted(parts: Parts) -> Iterator[Change]:
    axis = parts.basis(Reliability).axis
    yield {parts.score: Sum(parts.get("bin_error"), axis) / Constant(axis.size)}


def _signed(parts: Parts) -> Iterator[Change]:
    bins = parts.basis(Reliability)
    yield {parts.get("bin_error"): bins.observed - bins.predicted}
    yield {parts.get("bin_error"): bins.predicted - bins.observed}


def _midpoints(parts: Parts) -> Iterator[Change]:
    bins = parts.basis(Reliability)
    yield {bins.predicted: Measurements((np.array(bins.bins.occupied) + 0.5) / bins.n_bins, (bins.axis,))}


def _edge_goes_up(parts: Parts) -> Iterator[Change]:
    bins = parts.basis(Reliability)
    yield {parts.score: Reliability(bins.forecasts, bins.n_bins, edge_goes_up=True).calibration_error()[1]}


def _other_event(parts: Parts) -> Iterator[Change]:
    """The likelier of two classes in place of the positive class, or the reverse."""
    forecasts, metric = parts.basis(Reliability).forecasts, parts.derivation.metric
    p, options = forecasts.probabilities.p.values(), {"n_bins": parts.options["n_bins"]}
    if p.ndim == 1:
        # Rounded, so that 1 − 0.7 is on the edge 0.3 as it is on paper.
        both = np.column_stack([(1 - p).round(15), p])
        yield Options(options, forecasts.happened.values().astype(np.int32), both, metric)
    elif p.shape[1] == 2:
        yield Options(options, parts.true.array, p[:, 1], metric)


def _largest(parts: Parts) -> Iterator[Change]:
    yield {parts.score: Largest(parts.get("bin_error"), parts.basis(Reliability).axis)}


def _unbinned(parts: Parts) -> Iterator[Change]:
    forecasts = parts.basis(Reliability).forecasts
    yield {parts.score: mean(abs(forecasts.happened - forecasts.p), parts.rows)}


MISTAKES = {
    "expected_calibration_error": (
        Mistake("ece_unweighted", _unweighted),
        extra("ece_signed", _signed),
        extra("ece_edge_goes_up", _edge_goes_up, "convention"),
        extra("ece_other_event", _other_event, "convention"),
        extra("ece_other_bins", lambda parts: other_options(parts, "n_bins", (15, 10, 5)), "convention"),
        Mistake("ece_midpoints", _midpoints),
        Mistake("ece_unbinned", _unbinned),
        extra("ece_largest", _largest, "other"),
        EXTRA_PERCENTAGE,
        neighbour("brier_score_loss", calls),
    )
}
