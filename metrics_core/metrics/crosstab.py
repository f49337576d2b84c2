"""How often each true label meets each predicted one, and the table that shows it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from metrics_core.engine import Array, Axis, Cell, Data, Labels, Pick, Quantity, Sum, Symbol, tally
from metrics_core.engine.counts import CELL_COUNT, CellAxis
from metrics_core.inputs.labels import distinct_integers
from metrics_core.locales import Phrase
from metrics_core.render.steps import Across, Marked, StepColumn, StepTable, heading

TRUE_TOTAL = Symbol("true_total", "a", tone="true")
PREDICTED_TOTAL = Symbol("predicted_total", "b", tone="predicted")
GRAND_TOTAL = Symbol("grand_total", "n")
_TOTAL = Phrase("confusion.total")

Entries = Mapping[tuple[int, ...], object]


@dataclass(frozen=True, slots=True)
class Margin:
    """One side of a table: its classes, its title, and each class's total under `total_title`."""

    classes: Axis
    title: object
    totals: Quantity | None = None
    total_title: object = _TOTAL

    def total(self, position: int) -> Cell | None:
        return None if self.totals is None else Cell(self.totals, {self.classes: position})


def two_way_table(
    rows: Axis,
    true: Margin,
    predicted: Margin,
    entry: Callable[[int, int], object],
    total: Quantity | None = None,
) -> StepTable:
    """A table of `entry(true, predicted)`. The truth runs down it, unless typed counts have it across."""
    is_turned = not _has_truth_in_rows(rows)
    side, top = (predicted, true) if is_turned else (true, predicted)

    def class_column(column: int) -> StepColumn:
        return StepColumn(
            top.classes.title(column),
            lambda row: entry(column, row) if is_turned else entry(row, column),
            top.total(column),
        )

    columns: list[StepColumn | Across] = [Across(top.classes, top.title, class_column)]
    if side.totals is not None:
        columns.append(StepColumn(side.total_title, side.total, None if total is None else Cell(total, {})))
    return StepTable(side.classes, side.title, columns, None if top.totals is None else top.total_title)


def _has_truth_in_rows(rows: Axis) -> bool:
    return not isinstance(rows, CellAxis) or rows.table.truth_in_rows


def orientation(rows: Axis) -> Phrase:
    """A sentence on which way a confusion matrix is laid out."""
    return Phrase(f"confusion.truth_in.{'rows' if _has_truth_in_rows(rows) else 'columns'}")


class Crosstab:
    """A sparse contingency table. `true_of` and `predicted_of` give the place of each of its `counts`."""

    def __init__(self, true: Labels, predicted: Labels, weights: Quantity | None = None) -> None:
        self.true, self.predicted = true, predicted
        rows, width = true.axes[0], predicted.classes.size
        pairs: Array = true.array.astype(np.int32 if true.classes.size * width < 2**31 else np.int64)
        pairs *= width
        pairs += predicted.array
        self._typed: dict[int, int] = {}
        if isinstance(rows, CellAxis):
            self._typed = {pair: cell for cell, pair in enumerate(pairs.tolist())}
            occurring = np.sort(pairs[rows.counts.array > 0])
        else:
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
        self.counts: Quantity
        if isinstance(rows, CellAxis):
            filled = Data(np.array([self._typed[pair] for pair in occurring.tolist()]), (self.cells,))
            self.counts = Pick(rows.counts, rows, filled)
        else:
            cell_of_row = Labels(codes, rows, self.cells, sources=(true, predicted))
            self.counts = tally(rows, by=cell_of_row, weights=weights).named(CELL_COUNT)

    def find(self, true: int, predicted: int) -> Cell | None:
        """The count of a pair of classes: as it was typed, or else if any sample has it."""
        pair, rows = true * self.predicted.classes.size + predicted, self.true.axes[0]
        if isinstance(rows, CellAxis):
            return Cell(rows.counts, {rows: self._typed[pair]}) if pair in self._typed else None
        cell = int(self._occurring.searchsorted(pair))
        is_found = cell < self.cells.size and self._occurring[cell] == pair
        return Cell(self.counts, {self.cells: cell}) if is_found else None

    def table(
        self, true: Margin, predicted: Margin, total: Quantity | None = None, entries: Entries | None = None
    ) -> StepTable:
        """The counts, or `entries` in their place. If the sides share classes, the diagonal is marked."""

        def entry(u: int, v: int) -> object:
            count = (entries or {}).get((u, v)) or self.find(u, v) or 0
            return Marked(count) if true.classes is predicted.classes and u == v else count

        return two_way_table(self.true.axes[0], true, predicted, entry, total)


def typed_matrix(
    true: Labels, predicted: Labels, sides: str = "class", entries: Entries | None = None
) -> StepTable:
    """A typed confusion matrix, with its totals."""
    rows = true.axes[0]
    assert isinstance(rows, CellAxis)
    margins = [
        Margin(side.classes, heading(f"{name}_{sides}"), Sum(rows.counts, rows, by=side).named(symbol))
        for side, name, symbol in ((true, "true", TRUE_TOTAL), (predicted, "predicted", PREDICTED_TOTAL))
    ]
    total = Sum(rows.counts, rows).named(GRAND_TOTAL)
    return Crosstab(true, predicted).table(margins[0], margins[1], total, entries)
