"""Which typed cells a number of the working depends on, and which numbers a row gives rise to."""

from __future__ import annotations

import numpy as np

from metrics_core.engine.axes import Axis
from metrics_core.engine.choices import Pick
from metrics_core.engine.data import Data
from metrics_core.engine.node import Array, Cell, Node, graph
from metrics_core.engine.sums import Fold, Tally
from metrics_core.engine.windows import Run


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


def takes_part(cell: Cell, rows: Axis, row: int) -> bool:
    """Whether a cell is one of the row's own terms, or a count that singles the row out."""
    if rows in cell.quantity.axes:
        return cell.at[rows] == row
    for axis in cell.quantity.axes:
        if axis.rows:
            return bool(axis.rows()[cell.at[axis]] == row)
    source = cell.quantity.chosen(cell.at) if isinstance(cell.quantity, Pick | Run) else cell
    fold = source.quantity
    if isinstance(fold, Tally) and fold.over.rows:
        return row in fold.over.rows()[fold.members(source.at)]
    if not isinstance(fold, Fold) or fold.over is not rows or (fold.where is None and fold.by is None):
        return False
    return fold.includes(source.at, row)
