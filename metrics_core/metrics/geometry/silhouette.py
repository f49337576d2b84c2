"""The silhouette of each point, and their mean."""

from __future__ import annotations

import math
from collections.abc import Iterator

from metrics_core.derivation import Bundle, Derivation
from metrics_core.engine import (
    Cell,
    Constant,
    Distance,
    DistanceTotal,
    Divide,
    Pick,
    Quantity,
    Smallest,
    Symbol,
    Where,
    each_class,
    equal,
    maximum,
    mean,
    unequal,
)
from metrics_core.engine.ops.distances import FORMULAS
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.options import require_choice
from metrics_core.inputs.points import read_clustered
from metrics_core.locales import Phrase
from metrics_core.render.steps import (
    Across,
    Lines,
    Marked,
    Step,
    StepColumn,
    StepTable,
    arrays_table,
    column,
    heading,
    notice_where,
)

DISTANCES = (*FORMULAS, "precomputed")
_OTHER_NAMES = {"l2": "euclidean", "l1": "manhattan", "cityblock": "manhattan"}
DISTANCE = Symbol("distance", "d")
WITHIN = Symbol("within", "a", tone="tp")
TO_CLUSTER = Symbol("to_cluster", "m")
NEAREST = Symbol("nearest", "b", tone="fp")
WIDTH = Symbol("width", "s")
SILHOUETTE = Symbol("silhouette", "S")


class Silhouettes:
    def __init__(self, X: ArrayLike, labels: ArrayLike, metric: str) -> None:
        self.kind = _OTHER_NAMES.get(metric, metric) if isinstance(metric, str) else metric
        require_choice(self.kind, "metric", DISTANCES)
        data = self.data = read_clustered(X, labels, are_distances=self.kind == "precomputed")
        clusters, cluster = data.clusters, data.labels
        data.points.own()
        self.distance = (
            data.points
            if self.kind == "precomputed"
            else Distance(data.points, data.rows.twin("j"), self.kind).named(DISTANCE)
        )
        totals, others_in_cluster = (
            DistanceTotal(self.distance, cluster),
            Pick(data.sizes, clusters, cluster) - 1,
        )
        self.is_alone = equal(others_in_cluster, 0)
        self.within = Divide(Pick(totals, clusters, cluster), others_in_cluster, on_zero=math.nan).named(
            WITHIN
        )
        self.to_cluster = (totals / data.sizes).named(TO_CLUSTER)
        self.nearest = Smallest(self.to_cluster, clusters, unequal(cluster, each_class(clusters))).named(
            NEAREST
        )
        self.ratio = Divide(self.nearest - self.within, maximum(self.within, self.nearest), on_zero=0)
        has_loners = bool((data.sizes.values() == 1).any())
        self.width: Quantity = Where(self.is_alone, Constant(0), self.ratio) if has_loners else self.ratio
        self.width.named(WIDTH)

    def steps(self) -> Iterator[Step]:
        example = (
            []
            if self.kind == "precomputed"
            else [Lines(self.distance, dict(zip(self.distance.axes, (0, 1), strict=True)))]
        )
        yield Step(
            "silhouette.distances", *example, self._distances(), kind=Phrase(f"silhouette.{self.kind}")
        )
        alone = notice_where("alone", self.is_alone)
        yield Step("silhouette.within", Lines(self.within, only=~self.is_alone.values()))
        first = {self.data.rows: 0}
        to_next = Lines(self.to_cluster, {**first, self.data.clusters: self.nearest.selected(first)[0]})
        yield Step("silhouette.nearest", to_next, self._to_clusters(), Lines(self.nearest))
        stacked = notice_where("all_coincide", equal(self.ratio.bottom, 0) * unequal(self.is_alone, 1))
        yield Step("silhouette.width", Lines(self.width), *alone, *stacked)

    def _distances(self) -> StepTable:
        rows, others = self.distance.axes
        labels = self.data.labels

        def to(other: int) -> StepColumn:
            def entry(row: int) -> object:
                cell = Cell(self.distance, {rows: row, others: other})
                return (
                    "–"
                    if row == other
                    else Marked(cell)
                    if labels.array[row] == labels.array[other]
                    else cell
                )

            return StepColumn(other + 1, entry)

        return StepTable(
            rows,
            heading("row"),
            [column(heading("cluster"), labels), Across(others, heading("distance_to"), to)],
        )

    def _to_clusters(self) -> StepTable:
        rows, clusters, labels = self.data.rows, self.data.clusters, self.data.labels

        def to(cluster: int) -> StepColumn:
            def entry(row: int) -> object:
                return (
                    "–"
                    if labels.array[row] == cluster
                    else Cell(self.to_cluster, {rows: row, clusters: cluster})
                )

            return StepColumn(clusters.title(cluster), entry)

        return StepTable(rows, heading("row"), [Across(clusters, heading("mean_distance_to"), to)])


def silhouette_samples(X: ArrayLike, labels: ArrayLike, *, metric: str = "euclidean") -> Derivation:
    """The silhouette of each point, (b − a) / max(a, b).

    a is its mean distance to the rest of its own cluster, and b to the nearest other cluster.

    Args:
        X: The points, with a column for each coordinate.
        labels: The cluster of each point.
        metric: "euclidean", "manhattan", "cosine", or "precomputed" if `X` is a table of distances.

    Returns: A `Derivation` whose `value` is an array of numbers from −1 to 1.

    Example:
        >>> mc.silhouette_samples([[0], [2], [8], [10]], ["A", "A", "B", "B"]).value.round(4).tolist()
        [0.7778, 0.7143, 0.7143, 0.7778]
    """
    found = Silhouettes(X, labels, metric)
    result = Bundle([found.width], lambda widths: widths, lambda: arrays_table({"s": found.width}))
    return Derivation("silhouette_samples", result, found.data.rows, found.steps, basis=found)


def silhouette_score(X: ArrayLike, labels: ArrayLike, *, metric: str = "euclidean") -> Derivation:
    """The silhouette coefficient: the mean of `silhouette_samples`.

    Args:
        X: The points, with a column for each coordinate.
        labels: The cluster of each point.
        metric: "euclidean", "manhattan", "cosine", or "precomputed" if `X` is a table of distances.

    Returns: A `Derivation` whose `value` is from −1 to 1; tight, separate clusters score high.

    Example:
        >>> round(mc.silhouette_score([[0], [2], [8], [10]], ["A", "A", "B", "B"]).value, 4)
        0.746
    """
    found = Silhouettes(X, labels, metric)
    score = mean(found.width, found.data.rows).named(SILHOUETTE)

    def explain() -> Iterator[Step]:
        yield from found.steps()
        yield Step("silhouette.mean", Lines(score))

    return Derivation(
        "silhouette_score", score, found.data.rows, explain, options={"metric": metric}, basis=found
    )
