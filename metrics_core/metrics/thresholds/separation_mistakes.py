"""Mistakes with the KS statistic and with lift."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from metrics_core.engine import Count, Data, Largest, maximum, size_of
from metrics_core.engine.substitution import unnamed
from metrics_core.metrics.mistakes import EXTRA_PERCENTAGE, Change, Mistake, Options, Parts, extra, neighbour
from metrics_core.metrics.probabilities.neighbours import calls
from metrics_core.metrics.thresholds.binary_problem import BinaryProblem, Strips, ThresholdCounts
from metrics_core.metrics.thresholds.lift import TopScores


def _counts(parts: Parts) -> ThresholdCounts:
    return parts.basis(BinaryProblem).by_threshold


def _signed(parts: Parts) -> Iterator[Change]:
    counts = _counts(parts)
    yield {parts.get("ks_difference"): counts.tpr - counts.fpr}


def _over_all_samples(parts: Parts) -> Iterator[Change]:
    counts, rows = _counts(parts), size_of(parts.rows)
    yield {counts.tpr: counts.tp / rows, counts.fpr: counts.fp / rows}


def _ties_split(parts: Parts) -> Iterator[Change]:
    """Tied samples taken one at a time, with the positives first or with the negatives first."""
    counts = _counts(parts)
    if ((np.diff(counts.tp.values()) > 0) & (np.diff(counts.fp.values()) > 0)).any():
        strips = Strips(counts.axis, np.arange(1, counts.axis.size))
        for first, second in (counts.tpr, counts.fpr), (counts.fpr, counts.tpr):
            midway = abs(strips.end(first) - strips.start(second))
            yield {parts.score: maximum(Largest(midway, strips.axis), unnamed(parts.score))}


def _one_threshold(parts: Parts) -> Iterator[Change]:
    if (scores := parts.predicted.array).min() >= 0 and scores.max() <= 1:
        yield Options({}, predicted=scores >= 0.5)


def _gain_only(parts: Parts) -> Iterator[Change]:
    yield {parts.score: parts.basis(TopScores).gain}


def _response_rate(parts: Parts) -> Iterator[Change]:
    top = parts.basis(TopScores)
    yield {parts.score: top.found / top.selected}


def _whole_tie(parts: Parts) -> Iterator[Change]:
    if (top := parts.basis(TopScores)).split:
        found = Count(parts.rows, top.reaches * top.is_positive)
        yield {top.found: found}
        yield {top.found: found, top.depth: Count(parts.rows, top.reaches) / size_of(parts.rows)}


def _whole_samples(parts: Parts) -> Iterator[Change]:
    """The first so many of a stable sort, divided by the depth asked for or by the one reached."""
    if not (top := parts.basis(TopScores)).split:
        return
    ranks, wanted = (-top.data.scores.values()).argsort(kind="stable").argsort(), top.selected.exact({})
    for count in sorted({math.floor(wanted), math.ceil(wanted)} - {0}):
        is_taken = Data(ranks < count, (parts.rows,))
        found = Count(parts.rows, is_taken * top.is_positive)
        yield {top.found: found}
        if count != wanted:
            yield {top.found: found, top.depth: Count(parts.rows, is_taken) / size_of(parts.rows)}


def _lowest_first(parts: Parts) -> Iterator[Change]:
    yield Options({}, predicted=-parts.predicted.array)


def _increase(parts: Parts) -> Iterator[Change]:
    yield {parts.score: unnamed(parts.score) - 1}


MISTAKES = {
    "ks_statistic": (
        extra("ks_signed", _signed, "convention"),
        Mistake("ks_over_all", _over_all_samples),
        extra("ks_ties_split", _ties_split),
        Mistake("ks_one_threshold", _one_threshold),
        EXTRA_PERCENTAGE,
        neighbour("roc_auc_score", calls),
    ),
    "lift_at_depth": (
        Mistake("lift_gain_only", _gain_only, "other"),
        Mistake("lift_response_rate", _response_rate, "other"),
        extra("lift_whole_tie", _whole_tie),
        extra("lift_whole_samples", _whole_samples, "convention"),
        Mistake("lift_lowest_first", _lowest_first),
        extra("lift_increase", _increase, "other"),
        EXTRA_PERCENTAGE,
    ),
}
