"""Mean IoU, the usual score of semantic segmentation."""

from __future__ import annotations

import math
from collections.abc import Iterator
from numbers import Integral

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import Data, Divide, Sum, Symbol, size_of
from metrics_core.engine.ops.pixels import ClassCount, PixelTable, class_values, pixel_axes
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.masks import LARGEST_CLASS, owned_classes, read_masks
from metrics_core.metrics.vision.dice import pooling_notice
from metrics_core.render.steps import Lines, Notice, Step, StepTable, column, heading

MOST_CLASSES = 1_000
_MOST_LISTED = 24
# By convention it marks the pixels that have no label, or the foreground of a binary image.
VOID = 255
TRUE_MASK = Symbol("true_classes", "A", tone="true")
PREDICTED_MASK = Symbol("predicted_classes", "B", tone="predicted")
TRUE_PIXELS = Symbol("true_pixels", "t", tone="true")
PREDICTED_PIXELS = Symbol("predicted_pixels", "p", tone="predicted")
SHARED_PIXELS = Symbol("shared_pixels", "I", tone="tp")
UNION = Symbol("class_union", "U")
IOU = Symbol("class_iou", "IoU", is_ratio=True)
MEAN_IOU = Symbol("mean_iou", "mIoU", is_ratio=True)
PIXEL_ACCURACY = Symbol("pixel_accuracy", "PA", is_ratio=True)


class Segmentation:
    """The quantities of mean IoU."""

    def __init__(self, table: PixelTable) -> None:
        self.table, self.classes = table, table.classes
        self.true = ClassCount(table, table.true).named(TRUE_PIXELS)
        self.predicted = ClassCount(table, table.predicted).named(PREDICTED_PIXELS)
        self.shared = ClassCount(table, table.true, table.predicted).named(SHARED_PIXELS)
        self.union = (self.true + self.predicted - self.shared).named(UNION)
        self.iou = (self.shared / self.union).named(IOU)
        self.mean = Divide(Sum(self.iou, self.classes), size_of(self.classes), math.nan).named(MEAN_IOU)

    def pixel_accuracy(self) -> Divide:
        return Sum(self.shared, self.classes) / Sum(self.true, self.classes)

    def _class_notices(self) -> Iterator[Notice]:
        table = self.table
        if table.ignored is None and VOID in table.values:
            yield Notice("void_counted")
        if table.predicted_as_ignored:
            yield Notice("ignored_predicted", {"value": str(table.ignored)})
        if len(invented := np.flatnonzero(self.true.values() == 0)):
            yield Notice("only_predicted", {"where": self.classes.listing(invented)})

    def steps(self, shape: tuple[int, ...]) -> Iterator[Step]:
        table = self.table
        if table.left_out:
            yield Step("iou_steps.ignored", value=str(table.ignored), count=f"{table.left_out:,}")
        if not self.classes.size:
            yield Step("iou_steps.mean", Lines(self.mean), Notice("all_ignored"))
            return
        # A street scene has about twenty classes, and a reader wants each. Among more, the worst matter most.
        size = self.classes.size
        self.classes.landmarks = (
            self.iou.values().argsort(kind="stable")[: size if size <= _MOST_LISTED else 8].tolist()
        )
        columns = [
            column(heading(count.symbol.id), count)
            for count in (self.true, self.predicted, self.shared)
            if count.symbol
        ]
        counts = StepTable(self.classes, heading("class"), columns)
        yield Step("iou_steps.counts", counts, *self._class_notices(), *pooling_notice(shape))
        yield Step("iou_steps.unions", Lines(self.union))
        yield Step("iou_steps.ratios", Lines(self.iou))
        yield Step("iou_steps.mean", Lines(self.mean))
        yield Step("iou_steps.accuracy", Lines(self.pixel_accuracy().named(PIXEL_ACCURACY)))


def mean_iou(y_true: ArrayLike, y_pred: ArrayLike, *, ignore_index: int | None = None) -> Derivation:
    """Mean IoU: each class's intersection over union, averaged over the classes that occur in either mask.

    Args:
        y_true, y_pred: Masks of one shape, with a whole number for each pixel's class. The background is a
            class like any other. The pixels of a batch are pooled, as for a whole data set.
        ignore_index: Pixels whose true class is this, often 255, are left out. It never counts as a class.

    Returns: A `Derivation` whose `value` is from 0 to 1, best at 1. It is NaN if every pixel is left out.

    Example:
        >>> mc.mean_iou([[1, 1], [0, 0]], [[1, 0], [0, 0]]).exact
        Fraction(7, 12)
    """
    is_whole = isinstance(ignore_index, Integral) and not isinstance(ignore_index, bool)
    if ignore_index is not None and not (is_whole and abs(int(ignore_index)) < LARGEST_CLASS):
        raise InputError(
            "ignore_index", "ignore_index", value=shown(ignore_index), fixes=[{"ignore_index": None}]
        )
    true_grid, predicted_grid, shape = read_masks(y_true, y_pred)
    axes = pixel_axes(*true_grid.shape)
    true = Data(owned_classes(true_grid, "y_true"), axes, "y_true").named(TRUE_MASK)
    predicted = Data(owned_classes(predicted_grid, "y_pred"), axes, "y_pred").named(PREDICTED_MASK)
    values = class_values(true.array, predicted.array)
    if len(values) > MOST_CLASSES:
        raise InputError("mask_classes", "y_true", count=f"{len(values):,}", most=f"{MOST_CLASSES:,}")
    found = Segmentation(PixelTable(true, predicted, values, ignore_index))
    options = {"ignore_index": ignore_index}
    return Derivation(
        "mean_iou", found.mean, axes[0], lambda: found.steps(shape), options=options, basis=found
    )
