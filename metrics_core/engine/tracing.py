"""Which typed cells a number of the working depends on."""

from __future__ import annotations

import numpy as np

from metrics_core.engine.data import Data
from metrics_core.engine.node import Array, Cell, Node, graph


def typed_cells(cell: Cell) -> dict[Data, Array]:
    """A mask over each argument behind the cell, found by walking the graph backwards."""
    start = np.zeros(cell.quantity.shape, dtype=bool)
    start[tuple(cell.at[axis] for axis in cell.quantity.axes)] = True
    wanted: dict[Node, Array] = {cell.quantity: start}
    found = {}
    for node in reversed(graph(cell.quantity)):
        mask = wanted.pop(node, None)
        if mask is None or not mask.any():
            continue
        if isinstance(node, Data) and node.argument:
            found[node] = mask
        for operand, read in node.reads(mask):
            wanted[operand] = wanted[operand] | read if operand in wanted else read
    return found


def rows_behind(cell: Cell) -> Array:
    """The rows that a cell depends on, counted from 0."""
    masks = [
        mask.reshape(len(mask), -1).any(axis=1)
        for data, mask in typed_cells(cell).items()
        if data.axes[0].kind == "row"
    ]
    return np.flatnonzero(np.logical_or.reduce(masks)) if masks else np.array([], dtype=np.intp)
