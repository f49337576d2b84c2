"""Points, and the cluster that each was put in."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from metrics_core.engine import Array, Axis, Count, Labels, Measurements, Quantity, Symbol
from metrics_core.inputs.arrays import ArrayLike, error_at, require_rows
from metrics_core.inputs.errors import InputError
from metrics_core.inputs.labels import read_single_labels
from metrics_core.inputs.scores import read_scores

COORDINATE = Symbol("coordinate", "x", tone="predicted")
GIVEN_DISTANCE = Symbol("given_distance", "d", tone="predicted")
CLUSTER = Symbol("cluster", "c", tone="true")
CLUSTER_SIZE = Symbol("cluster_size", "n")
_LARGEST_COORDINATE = 1e140


@dataclass(slots=True)
class Clustered:
    """Points, or their distances, with a cluster for each. `others` is a second axis of the clusters."""

    rows: Axis
    clusters: Axis
    others: Axis
    labels: Labels
    points: Measurements
    sizes: Quantity


def read_clustered(
    X: ArrayLike, labels: ArrayLike, are_distances: bool = False, compares_clusters: bool = True
) -> Clustered:
    """A metric that `compares_clusters` needs at least two, and fewer than there are points."""
    points, encoded = read_scores(X, "X"), read_single_labels(labels, "labels", allow_fractions=True)
    require_rows(("X", len(points)), ("labels", len(encoded)))
    if points.ndim == 1 and np.ndim(X) == 1:
        raise InputError("flat_points", "X")
    points, count = points.reshape(len(points), -1), len(encoded.classes)
    if compares_clusters and not 1 < count < len(points):
        raise InputError("one_cluster" if count == 1 else "all_alone", "labels")
    if max(float(points.max()), -float(points.min())) > _LARGEST_COORDINATE:
        raise error_at(np.abs(points) > _LARGEST_COORDINATE, "huge_coordinate", "X", points)
    if are_distances:
        _require_distances(points)
    rows = Axis.of_rows(len(points), max(points.shape[1], count))
    clusters = Axis.of_labels("cluster", "k", encoded.classes)
    others = clusters.twin("l")
    columns = rows.twin("j") if are_distances else Axis("coordinate", "f", points.shape[1])
    measured = Measurements(points, (rows, columns), "X").named(
        GIVEN_DISTANCE if are_distances else COORDINATE
    )
    cluster = Labels(encoded.codes, rows, clusters, "labels").named(CLUSTER)
    return Clustered(rows, clusters, others, cluster, measured, Count(rows, by=cluster).named(CLUSTER_SIZE))


def _require_distances(table: Array) -> None:
    if table.shape[0] != table.shape[1]:
        fixes = [{"metric": "euclidean"}]
        raise InputError("not_square", "X", rows=table.shape[0], columns=table.shape[1], fixes=fixes)
    if table.min() < 0:
        raise error_at(table < 0, "negative_distance", "X", table)
    rounding = 100 * np.finfo(table.dtype).eps if table.dtype.kind == "f" else 0
    if (is_apart := table.diagonal() > rounding).any():
        raise error_at(np.diag(is_apart), "own_distance", "X", table)
