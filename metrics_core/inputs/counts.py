"""A confusion matrix or a contingency table, given in place of the samples."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from metrics_core.engine import Array
from metrics_core.engine.counts import CellAxis, CountTable
from metrics_core.inputs.arrays import ArrayLike, as_numbers, error_at
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.labels import Encoded, read_single_labels
from metrics_core.inputs.options import require_choice
from metrics_core.locales import Code
from metrics_core.locales import labels as listed

LARGEST_COUNT = 10**12
# Past this, a float could not hold a total exactly.
LARGEST_TOTAL = 10**15


@dataclass(frozen=True, slots=True)
class Side:
    """The truth or the prediction of a table of counts."""

    table: CountTable
    is_true: bool

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        raise InputError("counts.needs_samples", "y_true" if self.is_true else "y_pred")


class Counts(NamedTuple):
    """What `from_counts` returns: the two arguments of a metric, as in `mc.f1_score(*counts)`."""

    true: Side
    predicted: Side

    @classmethod
    def of(cls, table: CountTable) -> Counts:
        return cls(Side(table, True), Side(table, False))

    @property
    def table(self) -> CountTable:
        return self.true.table


def from_counts(
    matrix: ArrayLike,
    labels: ArrayLike = None,
    predicted_labels: ArrayLike = None,
    *,
    truth: str = "rows",
    positive: Any = None,
) -> Counts:
    """A confusion matrix or contingency table, to be scored from its counts.

    The score is that of the samples which the table counts, so a class that no sample has is left out.

    Args:
        matrix: A table of whole numbers, each from 0 to 10¹².
        labels: The actual classes, in the table's order. By default 0, 1, 2 and so on.
        predicted_labels: The predicted classes or the clusters. By default, those of `labels` if the table
            is square, and otherwise 0, 1, 2 and so on.
        truth: Whether the actual classes are the "rows" or the "columns".
        positive: The positive class. A metric's own `pos_label` overrides it.

    Returns: A pair to unpack in place of `y_true, y_pred`, in any metric of single labels or of two
        clusterings.

    Example:
        >>> counts = mc.from_counts([[40, 10], [5, 45]], ["spam", "ham"], positive="spam")
        >>> mc.recall_score(*counts).exact, mc.accuracy_score(*counts).value
        (Fraction(4, 5), 0.85)
    """
    require_choice(truth, "truth", ("rows", "columns"))
    array = _read_matrix(matrix)
    true_size, predicted_size = array.shape if truth == "rows" else array.shape[::-1]
    true = read_class_names(labels, "labels", true_size)
    if predicted_labels is None and true_size == predicted_size:
        predicted = true
    else:
        predicted = read_class_names(predicted_labels, "predicted_labels", predicted_size)
    if positive is not None:
        known = list(dict.fromkeys([*true, *predicted]))
        if np.ndim(positive) or positive not in known:
            fixes = [{"positive": name} for name in known]
            raise InputError(
                "pos_label", "positive", value=shown(positive), classes=listed(known), fixes=fixes
            )
        positive = known[known.index(positive)]
    return Counts.of(
        CountTable(array, true, predicted, truth == "rows", positive, range(true_size), range(predicted_size))
    )


def _read_matrix(given: ArrayLike) -> Array:
    numbers = as_numbers(given, "matrix")
    if numbers.ndim == 1 and np.ndim(given) == 2:
        numbers = numbers[:, None]
    if numbers.ndim != 2 or not numbers.size:
        raise InputError("counts.shape", "matrix")
    values = numbers.astype(np.float64)
    is_count = (values >= 0) & (values <= LARGEST_COUNT) & (values == np.floor(values))
    if not is_count.all():
        raise error_at(~is_count, "counts.not_a_count", "matrix", numbers, most=f"{LARGEST_COUNT:,}")
    if not 0 < values.sum() <= LARGEST_TOTAL:
        raise InputError("counts.total", "matrix", most=f"{LARGEST_TOTAL:,}")
    return values.astype(np.int64)


def read_class_names(given: ArrayLike, argument: str, size: int) -> list[Any]:
    if given is None:
        return list(range(size))
    encoded = read_single_labels(given, argument, allow_fractions=True)
    if len(encoded) != size:
        raise InputError("counts.labels", argument, given=len(encoded), needed=size)
    if len(encoded.classes) < size:
        raise InputError("repeated_label", argument)
    return [encoded.classes[code] for code in encoded.codes.tolist()]


def read_table(true: ArrayLike, predicted: ArrayLike, arguments: tuple[str, str]) -> CountTable | None:
    """The table whose sides a metric was given; None if it was given samples."""
    if not isinstance(true, Side) and not isinstance(predicted, Side):
        return None
    if not (
        isinstance(true, Side)
        and isinstance(predicted, Side)
        and true.table is predicted.table
        and true.is_true != predicted.is_true
    ):
        raise InputError("counts.sides", arguments[1], first=Code(arguments[0]))
    table = true.table
    if true.is_true:
        return table
    return replace(
        table,
        true_labels=table.predicted_labels,
        predicted_labels=table.true_labels,
        truth_in_rows=not table.truth_in_rows,
    )


def cells_of(
    table: CountTable, shares_classes: bool, keeps_empty: bool = False
) -> tuple[CellAxis, Encoded, Encoded]:
    """The cells that a graph reads, with the true and the predicted label of each.

    If the sides share their classes, a class that occurs on either side is kept on both.
    """
    if (key := (shares_classes, keeps_empty)) not in table.readings:
        table.readings[key] = _read_cells(table, *key)
    cells, true, predicted = table.readings[key]
    return cells, true, predicted


def _read_cells(
    table: CountTable, shares_classes: bool, keeps_empty: bool
) -> tuple[CellAxis, Encoded, Encoded]:
    sides = table.true_labels, table.predicted_labels
    occurring = [
        {label for label, total in zip(labels, totals.tolist(), strict=True) if total or keeps_empty}
        for labels, totals in zip(
            sides, (table.by_truth.sum(axis=1), table.by_truth.sum(axis=0)), strict=True
        )
    ]
    if shares_classes:
        occurring = [occurring[0] | occurring[1]] * 2
    down, across = [
        [position for position, label in enumerate(labels) if label in wanted]
        for labels, wanted in zip(sides, occurring, strict=True)
    ]
    names = [[labels[at] for at in kept] for labels, kept in zip(sides, (down, across), strict=True)]
    if shares_classes and sides[0] is sides[1]:
        true = predicted = read_single_labels(names[0], "labels")
    else:
        true, predicted = [
            read_single_labels(side, "labels") if shares_classes else Encoded.in_order(side) for side in names
        ]
    return (
        CellAxis(replace(table, true_kept=down, predicted_kept=across)),
        Encoded(true.classes, true.codes.repeat(len(across)), table.positive),
        Encoded(predicted.classes, np.tile(predicted.codes, len(down))),
    )


def classes_in(table: CountTable) -> list[Any]:
    """The classes that a graph keeps, in the table's order: the true ones, then any only predicted."""
    true = [table.true_labels[position] for position in table.true_kept]
    return list(dict.fromkeys([*true, *[table.predicted_labels[at] for at in table.predicted_kept]]))
