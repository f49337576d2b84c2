"""The contingency table of two groupings, their entropies and their mutual information."""

from __future__ import annotations

from collections.abc import Iterator

from metrics_core.engine import Axis, Cell, Count, Labels, Pick, Quantity, Sum, Symbol, ln, size_of
from metrics_core.inputs.classification import PREDICTED, TRUE
from metrics_core.inputs.labels import Encoded
from metrics_core.metrics.crosstab import Crosstab
from metrics_core.render.steps import Column, Lines, Step, heading

TRUE_SIZE = Symbol("true_size", "a", tone="true")
PREDICTED_SIZE = Symbol("predicted_size", "b", tone="predicted")
TRUE_ENTROPY = Symbol("entropy", "H", suffix="true", tone="true")
PREDICTED_ENTROPY = Symbol("entropy", "H", suffix="pred", tone="predicted")
CELL_INFORMATION = Symbol("cell_information", "I")
MUTUAL_INFORMATION = Symbol("mutual_information", "MI")


def information(shared: Quantity, a: Quantity, b: Quantity, n: Quantity) -> Quantity:
    """What one cell adds to the mutual information, when groups of sizes a and b share some rows."""
    return shared / n * ln(n * shared / (a * b))


def entropy(sizes: Quantity, n: Quantity) -> Quantity:
    share = sizes / n
    return -Sum(share * ln(share), sizes.axes[0])


class Groupings:
    """Two labellings of the same rows. Only who is grouped with whom matters, not the groups' names."""

    def __init__(self, true: Encoded, predicted: Encoded) -> None:
        rows = self.rows = Axis.of_rows(len(true))
        down = Axis.of_labels("cluster", "u", true.classes)
        across = Axis.of_labels("cluster", "v", predicted.classes)
        self.true = Labels(true.codes, rows, down, "labels_true").named(TRUE)
        self.predicted = Labels(predicted.codes, rows, across, "labels_pred").named(PREDICTED)
        table = self.table = Crosstab(self.true, self.predicted)
        n = self.n = size_of(rows)
        self.a = Count(rows, by=self.true).named(TRUE_SIZE)
        self.b = Count(rows, by=self.predicted).named(PREDICTED_SIZE)
        self.true_entropy = entropy(self.a, n).named(TRUE_ENTROPY)
        self.predicted_entropy = entropy(self.b, n).named(PREDICTED_ENTROPY)
        margins = Pick(self.a, down, table.true_of), Pick(self.b, across, table.predicted_of)
        self.cell_information = information(table.counts, *margins, n).named(CELL_INFORMATION)
        self.mutual_information = Sum(self.cell_information, table.cells).named(MUTUAL_INFORMATION)

    def table_step(self) -> Step:
        down = self.true.classes
        totals = Column(heading("row_total"), lambda u: Cell(self.a, {down: u}), Cell(self.n, {}))
        return Step("clustering.table", self.table.table(totals, self.b))

    def information_steps(self) -> Iterator[Step]:
        yield Step("clustering.entropy", Lines(self.true_entropy), Lines(self.predicted_entropy))
        yield Step("clustering.mutual", Lines(self.cell_information), Lines(self.mutual_information))
