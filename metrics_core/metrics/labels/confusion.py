"""The confusion matrix, whole and for one class at a time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from metrics_core.derivation import Bundle, Derivation
from metrics_core.engine import (
    Array,
    Axis,
    Cell,
    Data,
    Divide,
    Labels,
    Pick,
    Quantity,
    Sum,
    Symbol,
    size_of,
    tally,
)
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.classification import ClassificationInputs, read_classification_inputs
from metrics_core.inputs.errors import InputError
from metrics_core.inputs.options import require_choice, require_flag
from metrics_core.inputs.weights import are_whole, as_counts, read_weights
from metrics_core.locales import Code, Phrase
from metrics_core.locales import labels as listed
from metrics_core.metrics.crosstab import CELL_COUNT
from metrics_core.metrics.labels.averaging import Counting
from metrics_core.metrics.labels.outcomes import FN, FP, TN, TP
from metrics_core.metrics.row_means import weight_notices
from metrics_core.render.steps import (
    Across,
    Lines,
    Marked,
    Notice,
    Part,
    Step,
    StepColumn,
    StepTable,
    column,
    heading,
    with_members,
)

TRUE_TOTAL = Symbol("true_total", "a", tone="true")
PREDICTED_TOTAL = Symbol("predicted_total", "b", tone="predicted")
GRAND_TOTAL = Symbol("grand_total", "n")
AGREED = Symbol("agreed", "c", tone="tp")
CELL_SHARE = Symbol("cell_share", "r", is_ratio=True)
NORMALIZATIONS = (None, "true", "pred", "all")


class Confusion:
    """A confusion matrix: `counts` runs `down` the true classes and `across` the predicted ones."""

    def __init__(
        self, data: ClassificationInputs, wanted: list[Any] | None, weights: Quantity | None
    ) -> None:
        true, predicted = data.sides
        self.weights, self.unlisted = weights, sorted(set(data.names).difference(wanted or data.names))
        if wanted is not None:
            _require_usable(wanted, data)
        kept = np.arange(len(data.names)) if wanted is None else data.positions(wanted, "labels")
        size = len(data.names)
        codes: Array = true.array.astype(np.min_scalar_type(size * size) if size < 256 else np.intp)
        codes *= size
        codes += predicted.array.astype(codes.dtype, copy=False)
        cells = Axis("cell", "", size * size)
        self._all = tally(data.rows, by=Labels(codes, data.rows, cells, sources=data.sides), weights=weights)
        self.down = Axis.of_labels("class", "u", wanted or data.names)
        self.across = self.down.twin("v")
        self._places = kept[:, None] * size + kept
        self.counts = self.at(self._places, (self.down, self.across)).named(CELL_COUNT)
        self.true_totals = Sum(self.counts, self.across).named(TRUE_TOTAL)
        self.predicted_totals = Sum(self.counts, self.down).named(PREDICTED_TOTAL)
        self.total = Sum(self.true_totals, self.down).named(GRAND_TOTAL)

    def at(self, places: Array, axes: tuple[Axis, ...]) -> Quantity:
        return Pick(self._all, self._all.axes[0], Data(places, axes))

    def diagonal(self) -> Quantity:
        return self.at(self._places.diagonal(), (self.down,)).named(AGREED)

    def outcomes(self) -> list[Quantity]:
        """TN, FP, FN and TP of two classes, the second being the positive one."""
        return [
            self.at(np.asarray(place), ()).named(symbol)
            for place, symbol in zip(self._places.flat, (TN, FP, FN, TP), strict=True)
        ]

    def table(
        self, cells: Quantity, has_totals: bool = False, has_rows: bool = False, sides: str = "class"
    ) -> StepTable:
        down, across = self.down, self.across

        def predicted_column(v: int) -> StepColumn:
            def entry(u: int) -> object:
                at = {down: u, across: v}
                shown = with_members(cells, at) if has_rows else Cell(cells, at)
                return Marked(shown) if u == v else shown

            return StepColumn(across.title(v), entry, Cell(self.predicted_totals, {across: v}))

        columns: list[StepColumn | Across] = [Across(across, heading(f"predicted_{sides}"), predicted_column)]
        if has_totals:
            columns.append(
                replace(column(heading("row_total"), self.true_totals), footer=Cell(self.total, {}))
            )
        return StepTable(
            down, heading(f"true_{sides}"), columns, heading("column_total") if has_totals else None
        )

    def outcomes_step(self, outcomes: list[Quantity]) -> Step:
        lines = map(Lines, reversed(outcomes))
        return Step(
            "confusion.four", *lines, *self.notices(), positive=self.down.title(1), weights=self.weighing
        )

    def notices(self) -> list[Notice]:
        dropped = [Notice("rows_dropped", {"classes": listed(self.unlisted)})] if self.unlisted else []
        return dropped + weight_notices(self.weights)

    @property
    def weighing(self) -> object:
        return "" if self.weights is None else Phrase("confusion.weighed")


def _require_usable(wanted: list[Any], data: ClassificationInputs) -> None:
    if len(set(wanted)) < len(wanted):
        raise InputError("repeated_label", "labels", fixes=[{"labels": list(dict.fromkeys(wanted))}])
    sizes = np.bincount(data.true.array, minlength=len(data.names))
    if set(wanted).isdisjoint(name for name, size in zip(data.names, sizes, strict=True) if size):
        raise InputError("labels_not_true", "labels", true=Code(data.true.argument), fixes=[{"labels": None}])


def confusion_matrix(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike = None,
    sample_weight: ArrayLike = None,
    normalize: str | None = None,
) -> Derivation:
    """The confusion matrix: how often each true class was predicted as each class.

    Args:
        y_true, y_pred: The true and the predicted class of each row.
        labels: The classes to keep, in order. By default all, sorted.
        sample_weight: A weight for each row.
        normalize: Divide by the total of each row ("true"), each column ("pred") or the table ("all").

    Returns: A `Derivation` whose `value` is an array with the true classes down the side and the predicted
        ones along the top.

    Example:
        >>> mc.confusion_matrix([1, 1, 1, 0, 0], [1, 0, 0, 1, 0]).value.tolist()
        [[1, 1], [2, 1]]
    """
    require_choice(normalize, "normalize", NORMALIZATIONS)
    data = read_classification_inputs(y_true, y_pred, allow_multilabel=False)
    wanted = data.wanted(labels)
    matrix = Confusion(data, wanted, read_weights(sample_weight, data.rows, divides=False))
    totals = {"true": matrix.true_totals, "pred": matrix.predicted_totals, "all": matrix.total}.get(
        normalize or ""
    )
    cells = matrix.counts if totals is None else Divide(matrix.counts, totals, on_zero=0).named(CELL_SHARE)

    def explain() -> Iterator[Step]:
        table = matrix.table(matrix.counts, has_rows=True)
        yield Step("confusion.tally", table, *matrix.notices(), weights=matrix.weighing)
        if totals is not None:
            empty: list[Part] = [] if totals.values().all() else [Notice("empty_total")]
            yield Step(f"confusion.by_{normalize}", Lines(totals), Lines(cells), *empty)
        elif matrix.down.size == 2 and (wanted is None or wanted == sorted(wanted)):
            yield Step("confusion.outcomes", *map(Lines, matrix.outcomes()), positive=matrix.down.title(1))
        else:
            yield Step("confusion.margins", Lines(matrix.true_totals), Lines(matrix.predicted_totals))

    is_whole = totals is None and are_whole(sample_weight)
    result = Bundle([cells], lambda counts: as_counts(counts, is_whole), lambda: matrix.table(cells))
    return Derivation("confusion_matrix", result, data.rows, explain, basis=matrix)


def multilabel_confusion_matrix(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    labels: ArrayLike = None,
    samplewise: bool = False,
) -> Derivation:
    """A 2 × 2 confusion matrix for each class or label, against all the others.

    Args:
        y_true, y_pred: The true and predicted classes, or tables of 0 and 1 with a column for each label.
        sample_weight: A weight for each row.
        labels: The classes to count, in order. By default all, sorted.
        samplewise: True gives a matrix for each row of multilabel data instead.

    Returns: A `Derivation` whose `value` is an array of matrices, each [[TN, FP], [FN, TP]].

    Example:
        >>> mc.multilabel_confusion_matrix([[1, 0], [1, 1]], [[1, 1], [0, 1]]).value.tolist()
        [[[0, 0], [1, 1]], [[0, 1], [0, 1]]]
    """
    require_flag(samplewise, "samplewise")
    try:
        counting = Counting(y_true, y_pred, labels, 1, "samples" if samplewise else None, sample_weight)
    except InputError as error:
        if error.id == "samples_needs_multilabel":
            raise InputError("samplewise", "samplewise", fixes=[{"samplewise": False}]) from None
        raise
    data, weights, (tp, fp, fn) = counting.data, counting.weights, counting.outcomes.counts
    if samplewise:
        cases = size_of(Axis("label", "c", len(counting.wanted or data.names)))
    else:
        cases = (
            size_of(data.rows)
            if weights is None
            else Sum(weights, data.rows).named(replace(GRAND_TOTAL, text="W"))
        )
    tn = (cases - tp - fp - fn).named(TN)
    counts = cells = [tn, fp, fn, tp]
    if samplewise and weights is not None:
        cells = [
            (weights * count).named(replace(symbol, suffix="w"))
            for count, symbol in zip(counts, (TN, FP, FN, TP), strict=True)
        ]

    def explain() -> Iterator[Step]:
        yield counting.step()
        yield Step("confusion.true_negatives", Lines(cases), Lines(tn))
        if cells is not counts:
            yield Step("confusion.weigh_rows", *map(Lines, cells))

    def arrange(*values: Array) -> Array:
        return as_counts(np.stack(values, axis=1).reshape(-1, 2, 2), sample_weight is None)

    def table() -> StepTable:
        axis, titles = tn.axes[0], ("tn", "fp", "fn", "tp")
        columns = [column(heading(title), count) for title, count in zip(titles, cells, strict=True)]
        return StepTable(axis, heading(axis.kind), columns)

    return Derivation("multilabel_confusion_matrix", Bundle(cells, arrange, table), data.rows, explain)
