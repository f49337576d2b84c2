"""Mistakes with inertia."""

from __future__ import annotations

from collections.abc import Iterator

from metrics_core.engine import Centre, Sum, Symbol, mean, sqrt
from metrics_core.engine.substitution import unnamed
from metrics_core.metrics.geometry.centres import GRAND_CENTRE, Centres
from metrics_core.metrics.mistakes import Change, Mistake, Parts, extra


def _not_squared(parts: Parts) -> Iterator[Change]:
    reach = parts.get("from_centre")
    yield {reach: sqrt(unnamed(reach))}


def _averaged(parts: Parts) -> Iterator[Change]:
    yield {parts.score: mean(parts.get("from_centre"), parts.rows)}


def _overall_centre(parts: Parts) -> Iterator[Change]:
    found = parts.basis(Centres)
    points = found.data.points
    yield {parts.get("from_centre"): found.squared(points - Centre(points).named(GRAND_CENTRE))}


def _variances_added(parts: Parts) -> Iterator[Change]:
    data = parts.basis(Centres).data
    sums = Sum(parts.get("from_centre"), data.rows, by=data.labels).named(Symbol("cluster_inertia", "W"))
    yield {parts.score: Sum(sums / data.sizes, data.clusters)}


def _negated(parts: Parts) -> Iterator[Change]:
    yield {parts.score: -unnamed(parts.score)}


MISTAKES = {
    "inertia_score": (
        Mistake("distances_not_squared", _not_squared),
        Mistake("inertia_averaged", _averaged),
        Mistake("variances_added", _variances_added),
        Mistake("overall_centre", _overall_centre),
        extra("kmeans_score", _negated, "convention"),
    )
}
