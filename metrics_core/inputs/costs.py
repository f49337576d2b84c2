"""A cost matrix, and the classes that its rows and columns stand for."""

from __future__ import annotations

from typing import Any

import numpy as np

from metrics_core.engine import Array
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.classification import ClassificationInputs
from metrics_core.inputs.errors import InputError
from metrics_core.locales import labels as listed

LARGEST_COST = 1e100
_MOST_CLASSES_MENDED = 8


def resized(costs: list[list[Any]], size: int) -> list[list[Any]]:
    """The costs for `size` classes. A new kind of error costs 1."""
    return [
        [costs[u][v] if u < len(costs) and v < len(costs[u]) else int(u != v) for v in range(size)]
        for u in range(size)
    ]


def _read_square(given: ArrayLike) -> Array:
    try:
        costs = np.asarray(given)
        costs = costs.astype(np.float64) if costs.dtype.kind in "fiubO" else np.zeros(0)
    except (ValueError, TypeError, OverflowError):
        costs = np.zeros(0)
    if costs.ndim != 2 or not 0 < costs.shape[0] == costs.shape[1]:
        raise InputError("cost_matrix.square", "cost_matrix")
    if not np.abs(costs).max() <= LARGEST_COST:
        row, column = (np.argwhere(~(np.abs(costs) <= LARGEST_COST))[0] + 1).tolist()
        raise InputError("cost_matrix.finite", "cost_matrix", down=row, across=column)
    return costs


def _usual_order(data: ClassificationInputs, size: int) -> list[Any]:
    """The classes in sorted order, with any that no sample has if it is clear which those are."""
    if len(data.names) < size:
        if data.table:
            return sorted({*data.table.true_labels, *data.table.predicted_labels})
        if set(data.names) <= set(range(size)):
            return list(range(size))
    return sorted(data.names)


def read_costs(given: ArrayLike, labels: ArrayLike, data: ClassificationInputs) -> tuple[Array, list[Any]]:
    """The matrix as it was given, and its classes in its order."""
    costs = _read_square(given)
    order = data.wanted(labels) or _usual_order(data, len(costs))
    known = set(order)
    if len(known) < len(order):
        raise InputError("repeated_label", "labels", fixes=[{"labels": list(dict.fromkeys(order))}])
    missing = [name for name in data.names if name not in known]
    if missing or len(order) != len(costs):
        every = [*order, *missing]
        is_small = len(every) <= _MOST_CLASSES_MENDED
        relabelled = {"labels": every} if missing else {}
        fixes = [{"cost_matrix": resized(costs.tolist(), len(every)), **relabelled}] if is_small else []
        if missing:
            raise InputError("cost_matrix.unlisted", "labels", classes=listed(missing), fixes=fixes)
        raise InputError(
            "cost_matrix.size",
            "cost_matrix",
            fixes=fixes,
            size=len(costs),
            count=len(order),
            classes=listed(order),
        )
    return costs, order
