"""Mistakes with the distances within and between clusters."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from metrics_core.engine import Constant, Largest, Pick, Sum, Where, sqrt, square
from metrics_core.engine.substitution import unnamed
from metrics_core.metrics.geometry.centres import Centres
from metrics_core.metrics.geometry.silhouette import Silhouettes
from metrics_core.metrics.mistakes import (
    Change,
    Mistake,
    Options,
    Parts,
    extra,
    operand,
    other_options,
    with_rare_neighbours,
)

_MOST_PAIRED_ROWS = 1_000


def _alone_as_one(parts: Parts) -> Iterator[Change]:
    found = parts.basis(Silhouettes)
    if found.width is not found.ratio:
        yield {found.width: Where(found.is_alone, Constant(1), found.ratio)}


def _self_counted(parts: Parts) -> Iterator[Change]:
    found = parts.basis(Silhouettes)
    size = Pick(found.data.sizes, found.data.clusters, found.data.labels)
    yield {found.within: operand(found.within) / size}


def _farthest_cluster(parts: Parts) -> Iterator[Change]:
    found = parts.basis(Silhouettes)
    if found.data.clusters.size > 2:
        yield {found.nearest: Largest(found.to_cluster, found.data.clusters, found.nearest.where)}


def _sign_reversed(parts: Parts) -> Iterator[Change]:
    width = parts.basis(Silhouettes).width
    yield {width: -unnamed(width)}


def _no_degrees(parts: Parts) -> Iterator[Change]:
    yield {parts.score: parts.get("between_sum") / parts.get("within_sum")}


def _sizes_forgotten(parts: Parts) -> Iterator[Change]:
    offset = parts.get("centre_offset")
    yield {parts.get("between_sum"): Sum(offset, offset.axes[0])}


def _upside_down(parts: Parts) -> Iterator[Change]:
    yield {parts.score: operand(parts.score, 1) / operand(parts.score)}


def _root_mean_square(parts: Parts) -> Iterator[Change]:
    found = parts.basis(Centres)
    data, radius = found.data, parts.get("radius")
    spread = sqrt(Sum(square(radius), data.rows, by=data.labels) / data.sizes)
    # They are the same wherever a cluster's points are equally far from its centre.
    if not np.allclose(spread.values(), parts.get("scatter").values()):
        yield {parts.get("scatter"): spread}


def _scatter_summed(parts: Parts) -> Iterator[Change]:
    scatter = parts.get("scatter")
    yield {scatter: operand(scatter)}


def _worst_of_all(parts: Parts) -> Iterator[Change]:
    if (worst := parts.get("worst_likeness")).shape[0] > 2:
        yield {parts.score: Largest(worst, worst.axes[0])}


def _other_distance(parts: Parts) -> Iterator[Change]:
    if parts.options["metric"] != "precomputed" and not _reads_too_many_pairs(parts):
        yield from other_options(parts, "metric", ("euclidean", "manhattan"))


def _calls(parts: Parts, metric: str) -> Iterator[Options]:
    if parts.options.get("metric") != "precomputed":
        yield Options({}, metric=metric)


def _reads_too_many_pairs(parts: Parts, metric: str = "silhouette_score") -> bool:
    return metric == "silhouette_score" and parts.rows.size > _MOST_PAIRED_ROWS


_OWN = {
    "silhouette_score": (
        Mistake("alone_as_one", _alone_as_one),
        Mistake("self_counted", _self_counted),
        Mistake("farthest_cluster", _farthest_cluster),
        Mistake("sign_reversed", _sign_reversed),
        extra("other_distance", _other_distance, "other"),
    ),
    "calinski_harabasz_score": (
        Mistake("no_degrees", _no_degrees),
        Mistake("sizes_forgotten", _sizes_forgotten),
        Mistake("upside_down", _upside_down),
    ),
    "davies_bouldin_score": (
        Mistake("root_mean_square", _root_mean_square, kind="convention"),
        Mistake("scatter_summed", _scatter_summed),
        Mistake("worst_of_all", _worst_of_all),
    ),
}
MISTAKES = with_rare_neighbours(_OWN, _OWN, _calls, _reads_too_many_pairs)
