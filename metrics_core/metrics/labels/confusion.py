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
from metrics_core.engine.counts import CELL_COUNT
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.classification import ClassificationInputs, read_classification_inputs
from metrics_core.inputs.errors import InputError
from metrics_core.inputs.options import require_choice, require_flag
from metrics_core.inputs.positive import positive_place
from metrics_core.inputs.weights import are_whole, as_counts, read_weights
from metrics_core.locales import Code, Phrase
from metrics_core.locales import labels as listed
from metrics_core.metrics.crosstab import (
    GRAND_TOTAL,
    PREDICTED_TOTAL,
    TRUE_TOTAL,
    Margin,
    orientation,
    two_way_table,
    typed_matrix,
)
from metrics_core.metrics.labels.counting import Counting
from metrics_core.metrics.labels.outcomes import (
    FN,
    FP,
    TN,
    TP,
    FourOutcomes,
    two_class_step,
    with_true_negatives,
)
from metrics_core.metrics.row_means import weight_notices
from metrics_core.render.steps import (
    Lines,
    Marked,
    Notice,
    Part,
    Step,
    StepTable,
    column,
    heading,
    with_members,
)

AGREED = Symbol("agreed", "c", tone="tp")
CELL_SHARE = Symbol("cell_share", "r", is_ratio=True)
NORMALIZATIONS = (None, "true", "pred", "all")


class Confusion:
    """A confusion matrix: `counts` runs `down` the true classes and `across` the predicted ones."""

    def __init__(
        self, data: ClassificationInputs, wanted: list[Any] | None, weights: Quantity | None
    ) -> None:
        true, predicted = data.sides
        self.data, self.names = data, wanted or data.names
        self.weights, self.unlisted = weights, sorted(set(data.names).difference(wanted or data.names))
        if wanted is not None:
            _require_usable(wanted, data, weights)
        kept = np.arange(len(data.names)) if wanted is None else data.positions(wanted, "labels")
        size = len(data.names)
        codes: Array = true.array.astype(np.min_scalar_type(size * size) if size < 256 else np.intp)
        codes *= size
        codes += predicted.array.astype(codes.dtype, copy=False)
        cells = Axis("cell", "", size * size)
        self._all = tally(data.rows, by=Labels(codes, data.rows, cells, sources=data.sides), weights=weights)
        self.down = Axis.of_labels("class", "u", self.names)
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

    @property
    def positive(self) -> int:
        """Which of two classes is called positive, unless a metric says."""
        return positive_place(self.names, self.data.positive)

    def outcomes(self, positive: int) -> FourOutcomes:
        """The counts of two classes, of which the one at `positive` is the positive class."""
        negative = 1 - positive
        places = (positive, positive), (negative, positive), (positive, negative), (negative, negative)
        tp, fp, fn, tn = [
            self.at(np.asarray(self._places[place]), ()).named(symbol)
            for place, symbol in zip(places, (TP, FP, FN, TN), strict=True)
        ]
        return FourOutcomes(None, tp, fp, fn, tn=tn)

    def outcomes_step(self, outcomes: FourOutcomes, positive: int, shows_matrix: bool = True) -> Step:
        classes = self.names[positive], self.names[1 - positive]
        notices = self._dropped() if shows_matrix else []
        return two_class_step(self.data, outcomes, self.weights, classes, *notices, shows_matrix=shows_matrix)

    def table(
        self, cells: Quantity, has_totals: bool = False, has_rows: bool = False, sides: str = "class"
    ) -> StepTable:
        def entry(u: int, v: int) -> object:
            at = {self.down: u, self.across: v}
            shown = with_members(cells, at) if has_rows and not self.data.table else Cell(cells, at)
            return Marked(shown) if u == v else shown

        true = Margin(self.down, heading(f"true_{sides}"), self.true_totals if has_totals else None)
        predicted = Margin(
            self.across, heading(f"predicted_{sides}"), self.predicted_totals if has_totals else None
        )
        return two_way_table(self.data.rows, true, predicted, entry, self.total)

    def counts_table(self, has_rows: bool = False, sides: str = "class") -> StepTable:
        """The counts with their totals: as they were typed, unless `labels` has rearranged them."""
        if self.data.table and self.names == self.data.names:
            return typed_matrix(*self.data.sides, sides)
        return self.table(self.counts, has_totals=True, has_rows=has_rows, sides=sides)

    def _dropped(self) -> list[Notice]:
        return [Notice("rows_dropped", {"classes": listed(self.unlisted)})] if self.unlisted else []

    def notices(self) -> list[Notice]:
        return self._dropped() + weight_notices(self.weights)

    @property
    def weighing(self) -> object:
        return "" if self.weights is None or self.data.table else Phrase("confusion.weighed")


def number_of_samples(data: ClassificationInputs, weights: Quantity | None) -> Quantity:
    """How many samples there are, or how much they weigh."""
    if weights is None:
        return size_of(data.rows)
    return Sum(weights, data.rows).named(GRAND_TOTAL if data.table else replace(GRAND_TOTAL, text="W"))


def _require_usable(wanted: list[Any], data: ClassificationInputs, weights: Quantity | None) -> None:
    if len(set(wanted)) < len(wanted):
        raise InputError("repeated_label", "labels", fixes=[{"labels": list(dict.fromkeys(wanted))}])
    counts = weights.values() if weights and data.table else None
    sizes = np.bincount(data.true.array, counts, len(data.names))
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
        y_true, y_pred: The true and the predicted class of each sample.
        labels: The classes to keep, in order. By default all: sorted, or in the order of typed counts.
        sample_weight: A weight for each sample.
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
        yield Step(
            "confusion.typed" if data.table else "confusion.tally",
            matrix.counts_table(has_rows=True),
            *matrix.notices(),
            *([] if data.table is None or data.table.truth_in_rows else [Phrase("confusion.typed.turned")]),
            weights=matrix.weighing,
            layout=orientation(data.rows),
        )
        if totals is not None:
            empty: list[Part] = [] if totals.values().all() else [Notice("empty_total")]
            yield Step(f"confusion.by_{normalize}", Lines(totals), Lines(cells), *empty)
            return
        if matrix.down.size == 2:
            positive = matrix.positive
            step = matrix.outcomes_step(matrix.outcomes(positive), positive, shows_matrix=False)
            step.parts += (Phrase(f"confusion.corner.{'tn' if positive else 'tp'}"),)
            yield step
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
        sample_weight: A weight for each sample.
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
    data, weights = counting.data, counting.weights
    if samplewise:
        cases = size_of(Axis("label", "c", len(counting.wanted or data.names)))
    else:
        cases = number_of_samples(data, weights)
    tp, fp, fn, tn = with_true_negatives(counting.outcomes, cases).by_name.values()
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
