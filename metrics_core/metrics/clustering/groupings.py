"""Two labellings of the same rows, and the table that crosses them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from metrics_core.derivation import Bundle, Derivation
from metrics_core.engine import Axis, Constant, Labels, Sum, Symbol, tally
from metrics_core.engine.counts import CellAxis, table_of
from metrics_core.engine.sums import SAMPLES
from metrics_core.inputs.arrays import ArrayLike, require_rows
from metrics_core.inputs.classification import PREDICTED, TRUE
from metrics_core.inputs.counts import cells_of, read_table
from metrics_core.inputs.labels import Encoded, read_single_labels
from metrics_core.locales import Phrase
from metrics_core.metrics.crosstab import Crosstab, Margin
from metrics_core.render.steps import Lines, Notice, Step, heading

TRUE_SIZE = Symbol("true_size", "a", tone="true")
PREDICTED_SIZE = Symbol("predicted_size", "b", tone="predicted")


class Groupings:
    """Two groupings of the same rows, with their contingency table and its margins."""

    def __init__(self, true: Encoded, predicted: Encoded, cells: CellAxis | None = None) -> None:
        """With `cells`, the labels are those of a typed table's cells. `size` counts the samples."""
        rows = self.rows = cells or Axis.of_rows(len(true))
        self.size, counts = (cells.table.total, cells.counts) if cells else (rows.size, None)
        self.down = Axis.of_labels("cluster", "u", true.classes)
        self.across = Axis.of_labels("cluster", "v", predicted.classes)
        self.down.noun = "class"
        self.true = Labels(true.codes, rows, self.down, "labels_true").named(TRUE)
        self.predicted = Labels(predicted.codes, rows, self.across, "labels_pred").named(PREDICTED)
        self.table = Crosstab(self.true, self.predicted)
        self.n = (Constant(self.size) if counts is None else Sum(counts, rows)).named(SAMPLES)
        self.a = tally(rows, by=self.true, weights=counts).named(TRUE_SIZE)
        self.b = tally(rows, by=self.predicted, weights=counts).named(PREDICTED_SIZE)

    def table_step(self) -> Step:
        true = Margin(self.down, heading("true_cluster"), self.a, Phrase("pairs.class_size"))
        predicted = Margin(self.across, heading("predicted_cluster"), self.b, Phrase("pairs.cluster_size"))
        table = self.table.table(true, predicted, self.n)
        return Step("pairs.typed" if table_of(self.rows) else "clustering.table", table)


def read_groupings(labels_true: ArrayLike, labels_pred: ArrayLike) -> Groupings | None:
    """The two groupings, validated; None if there are no rows."""
    if table := read_table(labels_true, labels_pred, ("labels_true", "labels_pred")):
        cells, true, predicted = cells_of(table, shares_classes=False)
        return Groupings(true, predicted, cells)
    true = read_single_labels(labels_true, "labels_true", allow_fractions=True)
    predicted = read_single_labels(labels_pred, "labels_pred", allow_fractions=True)
    require_rows(("labels_true", len(true)), ("labels_pred", len(predicted)), allow_empty=True)
    return Groupings(true, predicted) if len(true) else None


def by_convention(
    metric: str, values: Mapping[Symbol, float], notice: str, groupings: Groupings | None
) -> Derivation:
    causes = (groupings.true, groupings.predicted, groupings.table.counts) if groupings else ()
    results = [Constant(value, causes).named(symbol) for symbol, value in values.items()]

    def explain() -> Iterator[Step]:
        if groupings:
            yield groupings.table_step()
        yield Step("clustering.convention", Notice(notice), *map(Lines, results))

    bundle = Bundle(results, lambda *values: tuple(map(float, values)))
    return Derivation(
        metric,
        bundle if results[1:] else results[0],
        groupings.rows if groupings else Axis.of_rows(0),
        explain,
    )


def without_rows(metric: str, values: Mapping[Symbol, float]) -> Derivation:
    return by_convention(metric, values, "no_rows", None)
