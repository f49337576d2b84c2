"""How often each true label meets each predicted one, holding only the pairs that occur."""

from __future__ import annotations

import numpy as np

from metrics_core.engine import Array, Axis, Cell, Data, Labels, Quantity, Symbol, tally
from metrics_core.inputs.labels import distinct_integers
from metrics_core.render.steps import Across, Marked, StepColumn, StepTable, heading

CELL_COUNT = Symbol("cell_count", "n")


class Crosstab:
    """A sparse contingency table. `true_of` and `predicted_of` give the place of each of its `counts`."""

    def __init__(self, true: Labels, predicted: Labels, weights: Quantity | None = None) -> None:
        self.true, self.predicted = true, predicted
        rows, width = true.axes[0], predicted.classes.size
        pairs: Array = true.array.astype(np.int32 if true.classes.size * width < 2**31 else np.int64)
        pairs *= width
        pairs += predicted.array
        occurring, codes = distinct_integers(pairs)
        self._occurring = occurring
        down, across = np.divmod(occurring, width)
        self.cells = Axis(
            "cell",
            "u,v",
            len(occurring),
            lambda cell: f"{true.classes.name(down[cell])},{predicted.classes.name(across[cell])}",
        )
        self.true_of, self.predicted_of = Data(down, (self.cells,)), Data(across, (self.cells,))
        cell_of_row = Labels(codes, rows, self.cells, sources=(true, predicted))
        self.counts = tally(rows, by=cell_of_row, weights=weights).named(CELL_COUNT)

    def find(self, true: int, predicted: int) -> Cell | None:
        pair = true * self.predicted.classes.size + predicted
        cell = int(self._occurring.searchsorted(pair))
        is_found = cell < self.cells.size and self._occurring[cell] == pair
        return Cell(self.counts, {self.cells: cell}) if is_found else None

    def table(self, row_totals: StepColumn, column_totals: Quantity | None = None) -> StepTable:
        """The counts as a table to print. If both sides share their classes, the diagonal is marked."""
        down, across = self.true.classes, self.predicted.classes

        def entry(true: int, predicted: int) -> object:
            count = self.find(true, predicted) or 0
            return Marked(count) if down is across and true == predicted else count

        def predicted_column(predicted: int) -> StepColumn:
            footer = None if column_totals is None else Cell(column_totals, {across: predicted})
            return StepColumn(across.title(predicted), lambda true: entry(true, predicted), footer)

        return StepTable(
            down,
            heading(f"true_{down.kind}"),
            [Across(across, heading(f"predicted_{across.kind}"), predicted_column), row_totals],
            footer=None if column_totals is None else heading("column_total"),
        )
