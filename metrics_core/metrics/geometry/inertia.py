"""Inertia: the sum of squares that k-means makes small."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from metrics_core.derivation import Derivation
from metrics_core.engine import Sum, Symbol
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.metrics.geometry.centres import FROM_CENTRE, Centres
from metrics_core.metrics.records import Example, Inputs, Metric, Program
from metrics_core.render.steps import Lines, Step

INERTIA = Symbol("inertia", "SSE", tone="error")


def inertia_score(X: ArrayLike, labels: ArrayLike) -> Derivation:
    """Inertia, or the within-cluster sum of squares: the squared distances to the centroids, added up.

    Args:
        X: The points, with a column for each coordinate.
        labels: The cluster of each point. There may be one cluster, or one for every point.

    Returns: A `Derivation` whose `value` is 0 or more; lower is better for the same number of clusters.

    Example:
        >>> mc.inertia_score([[0], [2], [5], [9]], [0, 0, 1, 1]).value
        10.0
    """
    found = Centres(X, labels, compares_clusters=False)
    from_centre = found.squared_distance.named(FROM_CENTRE)
    score = Sum(from_centre, found.data.rows).named(INERTIA)

    def explain() -> Iterator[Step]:
        yield found.step()
        yield Step("inertia.distances", Lines(from_centre))
        yield Step("inertia.sum", Lines(score))

    return Derivation("inertia_score", score, found.data.rows, explain, basis=found)


def _program(options: Mapping[str, Any]) -> Program:
    lines = (
        "# A fitted scikit-learn KMeans has this as its inertia_.",
        "X, labels = np.array(X, dtype=float), np.array(labels)",
        "clusters = [X[labels == label] for label in np.unique(labels)]",
        "score = sum(((points - points.mean(axis=0)) ** 2).sum() for points in clusters)",
    )
    return Program(("import numpy as np",), lines)


_SHOPS = [[0, 0], [0, 2], [6, 0], [6, 2], [12, 0], [12, 2]]

METRICS = (
    Metric(
        inertia_score,
        Inputs("labels", "X", "points", widens_by="coordinate"),
        (),
        (
            Example("starter", list("AABB"), [[1, 1], [1, 3], [5, 4], [9, 4]]),
            Example("too_few", list("AAAABB"), _SHOPS),
            Example("elbow", list("AABBCC"), _SHOPS),
            Example("too_many", list("ABCDEF"), _SHOPS),
        ),
        ("spokes",),
        higher_is_better=False,
        program=_program,
    ),
)
