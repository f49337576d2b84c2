"""Scores that measure clusters from their centres: Calinski–Harabasz and Davies–Bouldin."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import (
    Centre,
    Data,
    Divide,
    Largest,
    Pick,
    Quantity,
    Sum,
    Symbol,
    equal,
    gap,
    mean,
    size_of,
    sqrt,
    square,
    unequal,
)
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.points import read_clustered
from metrics_core.render.steps import Each, Lines, Notice, Step, StepTable, count_column, heading

CENTRE = Symbol("centre", "c", tone="true")
GRAND_CENTRE = Symbol("grand_centre", "g")
FROM_CENTRE = Symbol("from_centre", "e", tone="error")
OFFSET = Symbol("centre_offset", "o")
WITHIN = Symbol("within_sum", "W", tone="error")
BETWEEN = Symbol("between_sum", "B")
CALINSKI = Symbol("calinski", "CH")
RADIUS = Symbol("radius", "r", tone="error")
SCATTER = Symbol("scatter", "S", tone="error")
SEPARATION = Symbol("separation", "M")
LIKENESS = Symbol("likeness", "R")
WORST = Symbol("worst_likeness", "D")
DAVIES = Symbol("davies", "DB")


class Centres:
    def __init__(self, X: ArrayLike, labels: ArrayLike, compares_clusters: bool = True) -> None:
        data = self.data = read_clustered(X, labels, compares_clusters=compares_clusters)
        self.coordinates = data.points.axes[1]
        self.centre = Centre(data.points, by=(data.labels, data.sizes)).named(CENTRE)
        self.squared_distance = self.squared(data.points - Pick(self.centre, data.clusters, data.labels))

    def squared(self, difference: Quantity) -> Quantity:
        return Sum(square(difference), self.coordinates)

    def step(self) -> Step:
        data = self.data
        members = StepTable(data.clusters, heading("cluster"), [count_column(heading("points"), data.sizes)])
        return Step("centres.centres", members, Lines(self.centre))


def calinski_harabasz_score(X: ArrayLike, labels: ArrayLike) -> Derivation:
    """The Calinski–Harabasz index: the variance between the clusters over the variance within them.

    Args:
        X: The points, with a column for each coordinate.
        labels: The cluster of each point.

    Returns: A `Derivation` whose `value` is 0 or more; higher is better.

    Example:
        >>> mc.calinski_harabasz_score([[0], [2], [8], [10]], ["A", "A", "B", "B"]).value
        32.0
    """
    found = Centres(X, labels)
    data, n, k = found.data, size_of(found.data.rows), size_of(found.data.clusters)
    from_centre = found.squared_distance.named(FROM_CENTRE)
    within = Sum(from_centre, data.rows).named(WITHIN)
    middle = (Sum(data.sizes * found.centre, data.clusters) / n).named(GRAND_CENTRE)
    offset = found.squared(found.centre - middle).named(OFFSET)
    between = Sum(data.sizes * offset, data.clusters).named(BETWEEN)
    score = Divide(between / (k - 1), within / (n - k), on_zero=1).named(CALINSKI)

    def explain() -> Iterator[Step]:
        yield found.step()
        yield Step("centres.within", Lines(from_centre), Lines(within))
        yield Step("centres.between", Lines(middle), Lines(offset), Lines(between))
        undefined = [Notice("no_scatter")] if score.is_undefined({}) else []
        yield Step("centres.ratio", Lines(score), *undefined)

    return Derivation("calinski_harabasz_score", score, data.rows, explain, basis=found)


def davies_bouldin_score(X: ArrayLike, labels: ArrayLike) -> Derivation:
    """The Davies–Bouldin index: the mean of each cluster's worst ratio of scatter to separation.

    Args:
        X: The points, with a column for each coordinate.
        labels: The cluster of each point.

    Returns: A `Derivation` whose `value` is 0 or more; lower is better.

    Example:
        >>> mc.davies_bouldin_score([[0], [2], [8], [10]], ["A", "A", "B", "B"]).value
        0.25
    """
    found = Centres(X, labels)
    data, clusters, others = found.data, found.data.clusters, found.data.others
    this, that = [Data(np.arange(clusters.size), (axis,)) for axis in (clusters, others)]
    radius = sqrt(found.squared_distance).named(RADIUS)
    scatter = (Sum(radius, data.rows, by=data.labels) / data.sizes).named(SCATTER)
    noise = 1e-14 * (np.abs(found.centre.values()).max(axis=0) + scatter.values().max())
    separation = sqrt(found.squared(gap(found.centre, Pick(found.centre, clusters, that), noise))).named(
        SEPARATION
    )
    similarity = Divide(scatter + Pick(scatter, clusters, that), separation, on_zero=0).named(LIKENESS)
    worst = Largest(similarity, others, where=unequal(this, that)).named(WORST)
    score = mean(worst, clusters).named(DAVIES)

    def later_pairs(quantity: Quantity) -> Each:
        return Each(
            clusters,
            lambda k: [Lines(quantity, {clusters: k}, that.array > k)] if k + 1 < clusters.size else [],
        )

    def explain() -> Iterator[Step]:
        yield found.step()
        yield Step("centres.scatter", Lines(radius), Lines(scatter))
        yield Step("centres.separation", later_pairs(separation))
        is_same = equal(separation, 0) * unequal(this, that)
        coincide = [Notice("same_centre")] if is_same.values().any() else []
        yield Step("centres.likeness", later_pairs(similarity), *coincide)
        yield Step("centres.worst", Lines(worst), Lines(score))

    return Derivation("davies_bouldin_score", score, data.rows, explain, basis=found)
