"""Two labellings of the same rows, and the table that crosses them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from metrics_core.derivation import Bundle, Derivation
from metrics_core.engine import Axis, Cell, Constant, Count, Labels, Symbol, size_of
from metrics_core.inputs.arrays import ArrayLike, require_rows
from metrics_core.inputs.classification import PREDICTED, TRUE
from metrics_core.inputs.labels import Encoded, read_single_labels
from metrics_core.metrics.crosstab import Crosstab
from metrics_core.render.steps import Lines, Notice, Step, StepColumn, heading

TRUE_SIZE = Symbol("true_size", "a", tone="true")
PREDICTED_SIZE = Symbol("predicted_size", "b", tone="predicted")


class Groupings:
    """Two groupings of the same rows, with their contingency table and its margins."""

    def __init__(self, true: Encoded, predicted: Encoded) -> None:
        rows = self.rows = Axis.of_rows(len(true))
        self.down = Axis.of_labels("cluster", "u", true.classes)
        self.across = Axis.of_labels("cluster", "v", predicted.classes)
        self.true = Labels(true.codes, rows, self.down, "labels_true").named(TRUE)
        self.predicted = Labels(predicted.codes, rows, self.across, "labels_pred").named(PREDICTED)
        self.table = Crosstab(self.true, self.predicted)
        self.n = size_of(rows)
        self.a = Count(rows, by=self.true).named(TRUE_SIZE)
        self.b = Count(rows, by=self.predicted).named(PREDICTED_SIZE)

    def table_step(self) -> Step:
        totals = StepColumn(heading("row_total"), lambda u: Cell(self.a, {self.down: u}), Cell(self.n, {}))
        return Step("clustering.table", self.table.table(totals, self.b))


def read_groupings(labels_true: ArrayLike, labels_pred: ArrayLike) -> Groupings | None:
    """The two groupings, validated; None if there are no rows."""
    true = read_single_labels(labels_true, "labels_true", allow_fractions=True)
    predicted = read_single_labels(labels_pred, "labels_pred", allow_fractions=True)
    require_rows(("labels_true", len(true)), ("labels_pred", len(predicted)), allow_empty=True)
    return Groupings(true, predicted) if len(true) else None


def by_convention(
    metric: str, values: Mapping[Symbol, float], notice: str, groupings: Groupings | None
) -> Derivation:
    causes = (groupings.table.counts,) if groupings else ()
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
