"""A table of counts as the leaf of a graph. Its cells stand where samples otherwise would."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from metrics_core.engine.axes import Axis, Position
from metrics_core.engine.data import Measurements
from metrics_core.engine.exact import Real
from metrics_core.engine.node import Array, Node, Symbol, graph
from metrics_core.engine.sums import EXACT_CELLS

CELL_COUNT = Symbol("cell_count", "n")
_TYPED_COUNT = Symbol("cell_count", "n", tone="weight")
# Up to this total, a float holds the product of any two counts exactly.
LARGEST_PLAIN_TOTAL = 2**26


@dataclass(frozen=True, eq=False)
class CountTable:
    """A confusion matrix or contingency table, laid out as it was typed.

    A graph may leave out classes that no sample has. Its cells are then those of `true_kept` and
    `predicted_kept`, which are positions among the labels, with the predicted class varying faster.
    """

    array: Array
    true_labels: Sequence[Any]
    predicted_labels: Sequence[Any]
    truth_in_rows: bool
    positive: Any
    true_kept: Sequence[int]
    predicted_kept: Sequence[int]
    # What metrics have read from it. A diagnosis calls many on one table.
    readings: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def total(self) -> int:
        return int(self.array.sum())

    @property
    def by_truth(self) -> Array:
        """The counts with a row for each true class."""
        return self.array if self.truth_in_rows else self.array.T

    def classes_of(self, cell: int) -> tuple[int, int]:
        """The positions of a cell's true and predicted labels."""
        true, predicted = divmod(cell, len(self.predicted_kept))
        return self.true_kept[true], self.predicted_kept[predicted]

    def place(self, cell: int) -> tuple[int, int]:
        """The row and column in which a cell was typed."""
        true, predicted = self.classes_of(cell)
        return (true, predicted) if self.truth_in_rows else (predicted, true)

    def cell_at(self, row: int, column: int) -> int | None:
        """The cell typed in a row and column, unless the graph leaves it out."""
        true, predicted = (row, column) if self.truth_in_rows else (column, row)
        if true not in self.true_kept or predicted not in self.predicted_kept:
            return None
        return self.true_kept.index(true) * len(self.predicted_kept) + self.predicted_kept.index(predicted)

    def mask(self, cells: Array) -> Array:
        """A mask over the graph's cells, laid out as the table was typed."""
        mask = np.zeros(self.by_truth.shape, bool)
        mask[np.ix_(self.true_kept, self.predicted_kept)] = cells.reshape(len(self.true_kept), -1)
        return mask if self.truth_in_rows else mask.T


class CellAxis(Axis):
    """The cells of a table, each named by its true and its predicted class. `counts` runs along it."""

    __slots__ = ("counts", "table")

    def __init__(self, table: CountTable) -> None:
        super().__init__("entry", "u,v", len(table.true_kept) * len(table.predicted_kept), self._classes)
        self.order, self.table = -1, table
        self.counts = _Counts(table, self).named(_TYPED_COUNT)

    def _classes(self, cell: int) -> str:
        true, predicted = self.table.classes_of(cell)
        return f"{self.table.true_labels[true]},{self.table.predicted_labels[predicted]}"

    def title(self, position: int) -> str:
        return f"({self.name(position)})"


class _Counts(Measurements):
    __slots__ = ()

    def __init__(self, table: CountTable, cells: Axis) -> None:
        counts = table.by_truth[np.ix_(table.true_kept, table.predicted_kept)].ravel()
        super().__init__(counts, (cells,), "counts")
        # Products of larger counts would overflow an integer, so those stay floats.
        if table.total <= LARGEST_PLAIN_TOTAL:
            self.array = counts

    def work_exactly(self, at: Position) -> Real:
        return Fraction(int(self.number(at)))


def table_of(rows: Axis) -> CountTable | None:
    """The table behind a derivation's `rows`, if it was given counts and not samples."""
    return rows.table if isinstance(rows, CellAxis) else None


def store_exact(*results: Node) -> None:
    """Give each named quantity the float nearest to its exact value, where floating point would cancel."""
    with np.errstate(all="ignore"):
        for node in graph(*results):
            if node.symbol and node.operands and math.prod(node.shape) <= EXACT_CELLS:
                cells = (dict(zip(node.axes, at, strict=True)) for at in np.ndindex(node.shape))
                node.stored = np.array([float(node.exact(at)) for at in cells]).reshape(node.shape)


def store_exact_if_large(rows: Axis, *results: Node) -> None:
    """`store_exact`, for a table whose products are too large for a float to hold exactly."""
    if isinstance(rows, CellAxis) and rows.table.total > LARGEST_PLAIN_TOTAL:
        store_exact(*results)
