"""Which typed cells a number of the working depends on, and which numbers a row gives rise to."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from metrics_core.engine.arithmetic import Apply
from metrics_core.engine.axes import Axis
from metrics_core.engine.choices import Pick
from metrics_core.engine.data import Data, Labels
from metrics_core.engine.node import Array, Cell, Node, graph
from metrics_core.engine.ops.entities import EntityCount
from metrics_core.engine.ops.windows import Run
from metrics_core.engine.rules import SUBTRACT
from metrics_core.engine.sums import Fold, Tally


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
    quantity = cell.quantity
    if rows in quantity.axes:
        return cell.at[rows] == row
    if _is_counted_in(cell, rows, row) or _is_left_over(cell, rows, row):
        return True
    if any(axis.rows and axis.rows()[cell.at[axis]] == row for axis in quantity.axes):
        return True
    return any(
        run.axes[0] in quantity.axes and run.positions[cell.at[run.axes[0]]] == row
        for run in _runs_of(rows, _written_out(quantity))
    )


def _is_counted_in(cell: Cell, rows: Axis, row: int) -> bool:
    source = cell.quantity.chosen(cell.at) if isinstance(cell.quantity, Pick | Run) else cell
    fold = source.quantity
    if isinstance(fold, EntityCount):
        return fold.includes(source.at, row)
    if isinstance(fold, Tally) and fold.over.rows:
        # Among its own kind a row has terms of its own, which those of every later row would bury.
        return fold.over not in fold.axes and row in fold.over.rows()[fold.members(source.at)]
    if not isinstance(fold, Fold) or fold.over is not rows or (fold.where is None and fold.by is None):
        return False
    return fold.includes(source.at, row)


def _is_left_over(cell: Cell, rows: Axis, row: int) -> bool:
    """Whether a row falls in a count made by subtraction, such as TN = n − TP − FP − FN."""
    whole, taken = cell.quantity, []
    while isinstance(whole, Apply) and whole.rule is SUBTRACT:
        whole, count = whole.operands
        taken.append(count)
    is_every_row = (whole.symbol and whole.symbol.id == "rows") or (
        isinstance(whole, Fold) and whole.over is rows and whole.where is None and whole.by is None
    )
    if not (is_every_row and taken and all(isinstance(count, Fold | Pick) for count in taken)):
        return False
    return not any(_is_counted_in(Cell(count, cell.at), rows, row) for count in taken)


def _written_out(quantity: Node) -> list[Node]:
    """A quantity and the unnamed parts of its own formula."""
    parts = [part for operand in quantity.operands if not operand.symbol for part in _written_out(operand)]
    return [quantity, *parts]


def _runs_of(rows: Axis, nodes: Iterable[Node]) -> list[Run]:
    return [node for node in nodes if isinstance(node, Run) and node.operands[0].axes == (rows,)]


def places_of(rows: Axis, row: int, nodes: Sequence[Node]) -> dict[Axis, list[int]]:
    """Where a row falls on each axis: itself, its classes and cells, its sorted places, its strips."""
    places = {rows: [row]}
    for node in nodes:
        if isinstance(node, Labels) and node.axes == (rows,):
            places.setdefault(node.classes, []).append(int(node.array[row]))
    for run in _runs_of(rows, nodes):
        if row in run.positions:
            places.setdefault(run.axes[0], []).append(run.positions.index(row))
    for node in nodes:
        # Finding a place costs a sort, and the counts of one class among many are not shown by place.
        for axis in node.axes if node.symbol and not node.symbol.owner else ():
            if axis.rows and axis not in places:
                places[axis] = np.flatnonzero(axis.rows() == row).tolist()
    return places
