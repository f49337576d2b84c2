"""Labels that are read off numbers: the bin that each falls in, or the column that holds a row's largest."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from metrics_core.engine.arithmetic import Quantity
from metrics_core.engine.axes import BLOCK_CELLS, Axis
from metrics_core.engine.data import Labels
from metrics_core.engine.node import Array, Node

# Up to this many edges, comparing a long column with each is faster than searching them.
_MOST_COMPARED = 40


def bin_numbers(values: Array, inner_edges: Array, edge_goes_up: bool = False) -> Array:
    """Each value's bin, from 0. A value on an edge is in the bin below it, unless `edge_goes_up`."""
    if len(values) < BLOCK_CELLS or len(inner_edges) > _MOST_COMPARED:
        return inner_edges.searchsorted(values, "right" if edge_goes_up else "left")
    passes, numbers = np.greater_equal if edge_goes_up else np.greater, np.zeros(len(values), np.uint8)
    for start in range(0, len(values), BLOCK_CELLS):
        some, passed = values[start : start + BLOCK_CELLS], numbers[start : start + BLOCK_CELLS]
        for edge in inner_edges:
            passed += passes(some, edge).view(np.uint8)
    return numbers


class Bins(Labels):
    """The bin of each of `values`, between rising `edges`. `classes` has only the bins that are `occupied`.

    Those are fixed on construction, so substituting the values moves none of them to another bin.
    """

    __slots__ = ("occupied",)

    def __init__(self, values: Quantity, edges: Quantity, edge_goes_up: bool = False) -> None:
        codes = bin_numbers(values.values(), edges.values()[1:-1], edge_goes_up)
        is_occupied = np.bincount(codes) > 0
        self.occupied: list[int] = is_occupied.nonzero()[0].tolist()
        if len(self.occupied) < len(is_occupied):
            codes = (is_occupied.cumsum() - 1).astype(codes.dtype).take(codes)
        super().__init__(codes, values.axes[0], Axis.of_labels("bin", "b", [n + 1 for n in self.occupied]))
        self.operands = (values,)
        values.readers += 1


class TopClass(Labels):
    """The class with the largest of each row's `scores`. Of equals, it is the first."""

    __slots__ = ()

    def __init__(self, scores: Quantity) -> None:
        rows, classes = scores.axes
        super().__init__(scores.values().argmax(axis=1), rows, classes)
        self.operands = (scores,)
        scores.readers += 1

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        return [(scores, np.broadcast_to(wanted[:, None], scores.shape)) for scores in self.operands]
