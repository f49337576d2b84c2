"""The quantities of mean average precision: the boxes, their IoUs, and each class's curve."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from metrics_core.engine import (
    Array,
    Axis,
    Constant,
    Count,
    Data,
    Divide,
    Labels,
    Measurements,
    Pick,
    Quantity,
    Sum,
    Symbol,
    Where,
    equal,
    mean,
)
from metrics_core.engine.axes import BLOCK_CELLS
from metrics_core.engine.ops.box_matching import Matching, Outcome, Pairs, occurrence_numbers
from metrics_core.engine.ops.class_curves import CountInClass, Envelope, LevelsReached, Points, Rise
from metrics_core.inputs.detections import BoxList, concatenated
from metrics_core.inputs.errors import InputError
from metrics_core.lazy import cached_property
from metrics_core.metrics.vision.overlap import CORNERS, IOU, Box, Overlap

# docs/images.md states these figures.
MOST_PAIRS = 5_000_000
COCO_LIMIT = 100
COCO_THRESHOLDS = tuple([percent / 100 for percent in range(50, 100, 5)])

NUMBER = Symbol("det_number", "box")
IMAGE, CLASS = Symbol("det_image", "image"), Symbol("det_class", "class")
THRESHOLD = Symbol("det_threshold", "t", is_index=True)
TRUE_BOXES = Symbol("det_true_boxes", "N", tone="true")
TP, FP = Symbol("det_tp", "TP", tone="tp"), Symbol("det_fp", "FP", tone="fp")
PRECISION = Symbol("det_precision", "P", is_ratio=True)
RECALL = Symbol("det_recall", "R", is_ratio=True)
INTERPOLATED = Symbol("det_interpolated", "IP", is_ratio=True)
RISE = Symbol("det_rise", "ΔR", is_ratio=True)
LEVELS = Symbol("det_levels", "L")
AP = Symbol("det_ap", "AP", is_ratio=True)
MAP = Symbol("det_map", "mAP", is_ratio=True)
THRESHOLDS_MAP = Symbol("det_thresholds_map", "mAP", is_ratio=True)


@dataclass(frozen=True, slots=True)
class Protocol:
    """The choices on which the benchmarks differ."""

    thresholds: tuple[float, ...]
    # The number of levels of recall, or 0 for the whole area.
    levels: int
    inclusive: bool
    # COCO ranks tied scores by image, and has crowds where VOC has difficult boxes.
    is_coco: bool
    # Whether a detection whose best box is already matched takes the next best.
    falls_back: bool
    # How many detections count in each image and class.
    limit: int | None = None


def box_name(split: int, row: int) -> str:
    """The first `split` rows are true boxes. G stands for ground truth."""
    return f"G{row + 1}" if row < split else f"D{row - split + 1}"


def _axis_of(kind: str, name: Callable[[int], str], rows: Array, *partners: Array) -> Axis:
    """An axis of detections, or of their pairs with the true boxes in `partners`."""
    axis = Axis(kind, "d", len(rows), lambda n: ",".join([name(each.item(n)) for each in (rows, *partners)]))
    axis.rows = lambda: rows
    return axis


class Detections:
    """Both lists on one axis of rows, the true boxes first; and each detection paired with its boxes."""

    def __init__(self, true: BoxList, predicted: BoxList, protocol: Protocol) -> None:
        if not len(true) + len(predicted):
            raise InputError("empty", "y_true")
        self.true, self.predicted, self.protocol = true, predicted, protocol
        split = self.split = len(true)
        self.name = partial(box_name, split)
        rows = self.rows = Axis("listed_box", "i", split + len(predicted), self.name)
        rows.order = -1
        self.fields = Axis.of_labels("box_field", "k", (*CORNERS, "score"))
        numbers = np.concatenate([true.numbers, predicted.numbers])
        self.numbers = Measurements(numbers, (rows, self.fields), "boxes").named(NUMBER)
        images = concatenated(true.images, predicted.images)
        classes = concatenated(true.classes, predicted.classes)
        self.images = Axis.of_labels("image", "", images.classes)
        self.classes = Axis.of_labels("class", "c", classes.classes)
        self.image = Labels(images.codes, rows, self.images, "image").named(IMAGE)
        self.label = Labels(classes.codes, rows, self.classes, "class").named(CLASS)
        *self.corners, self.scores = [Pick(self.numbers, self.fields, Constant(n)) for n in range(5)]

        self.is_ignored = true.numbers[:, 4] == 1
        is_counted = np.zeros(rows.size, bool)
        is_counted[:split] = ~self.is_ignored
        self.true_boxes = Count(rows, Data(is_counted, (rows,)), self.label).named(TRUE_BOXES)
        self.is_scored = self.true_boxes.values() > 0

        ties = [images.codes[split:]] if protocol.is_coco else []
        self.order = split + np.lexsort((*ties, -numbers[split:, 4], classes.codes[split:])).astype(np.int64)
        self.ranked = _axis_of("detection", self.name, self.order)
        self.pairs = self._paired(images.codes * self.classes.size + classes.codes)
        self.paired = _axis_of("box_pair", self.name, self.order[self.pairs.detection], self.pairs.box)
        self.paired.block_size = BLOCK_CELLS if self.paired.size > BLOCK_CELLS else 0
        self._measure_pairs()

    def _paired(self, groups: Array) -> Pairs:
        group, limit = groups[self.order], self.protocol.limit
        is_past = (
            occurrence_numbers(group) >= limit if limit and len(group) > limit else np.zeros(len(group), bool)
        )
        boxes = groups[: self.split].argsort(kind="stable")
        first = groups[boxes].searchsorted(group)
        counts = (groups[boxes].searchsorted(group, "right") - first) * ~is_past
        if (total := int(counts.sum(dtype=np.int64))) > MOST_PAIRS:
            raise InputError("detection.pairs", "y_pred", pairs=f"{total:,}", most=f"{MOST_PAIRS:,}")
        box = boxes[np.arange(total) + (first - counts.cumsum() + counts).repeat(counts)]
        return Pairs(
            self.ranked, group, is_past, np.arange(len(group)).repeat(counts), box, self.is_ignored[box]
        )

    def _measure_pairs(self) -> None:
        def boxes(rows: Array) -> Box:
            index = Data(rows, (self.paired,))
            return Box(*[Pick(corner, self.rows, index) for corner in self.corners])

        pairs = self.pairs
        overlap = Overlap(boxes(pairs.box), boxes(self.order[pairs.detection]), self.protocol.inclusive)
        self.overlap, self.union = overlap, overlap.union
        self.has_crowds = self.protocol.is_coco and bool(pairs.is_ignored.any())
        if self.has_crowds:
            # Only the part of a crowd that the detection covers counts, so their union is the detection.
            is_crowd = Data(pairs.is_ignored, (self.paired,))
            self.union = Where(is_crowd, overlap.predicted_area, overlap.union)
            self.union.symbol, overlap.union.symbol = overlap.union.symbol, None
        self.iou = Divide(overlap.intersection, self.union, on_zero=0).named(IOU)

    @cached_property
    def first_rows(self) -> Array:
        """The row of each image's first box."""
        return np.unique(self.image.array, return_index=True)[1]

    @cached_property
    def levels(self) -> Quantity:
        """The levels of recall. Each is one division, as a recall is, so equal fractions compare equal."""
        steps = self.protocol.levels - 1
        axis = Axis("recall_step", "ℓ", steps + 1, lambda level: f"{level / steps:g}")
        return Data(np.arange(steps + 1) / steps, (axis,))


class Curves:
    """Each class's precision-recall curve and its average precision, at one threshold or along an axis."""

    def __init__(
        self,
        boxes: Detections,
        thresholds: tuple[float, ...],
        suffix: str = "",
        outcomes: Array | None = None,
    ) -> None:
        """`outcomes` stand in for those of the matching, in a mistake."""
        self.boxes, protocol, classes = boxes, boxes.protocol, boxes.classes
        threshold: Quantity = Constant(thresholds[0])
        if len(thresholds) > 1:
            axis = Axis("iou_threshold", "t", len(thresholds), lambda n: f"{thresholds[n]:g}")
            threshold = Measurements(np.array(thresholds), (axis,))
        self.threshold = threshold.named(THRESHOLD)
        self.matching = Matching(
            boxes.iou, threshold, boxes.pairs, protocol.falls_back, boxes.scores, boxes.image, boxes.label
        )
        matching = self.matching if outcomes is None else Data(outcomes, self.matching.axes)
        is_true = equal(matching, Outcome.MATCHED)
        is_false = (matching > Outcome.MATCHED) * (matching < Outcome.IGNORED)
        self.points = points = self._points(is_true, is_false)
        of_point = Labels(points.classes, points.axis, classes).named(replace(CLASS, id="det_point_class"))

        self.tp, self.fp = CountInClass(is_true, points).named(TP), CountInClass(is_false, points).named(FP)
        self.precision = Divide(self.tp, self.tp + self.fp, on_zero=0).named(PRECISION)
        self.recall = (self.tp / Pick(boxes.true_boxes, classes, of_point)).named(RECALL)
        self.interpolated = Envelope(self.precision, points).named(INTERPOLATED)
        self.width: Quantity = (
            LevelsReached(self.recall, boxes.levels, points).named(LEVELS)
            if protocol.levels
            else Rise(self.recall, points).named(RISE)
        )
        area: Quantity = Sum(self.width * self.interpolated, points.axis, self.width > 0, of_point)
        self.ap = (area / protocol.levels if protocol.levels else area).named(AP)
        self.is_scored = None if boxes.is_scored.all() else boxes.true_boxes > 0
        self.map = mean(self.ap, classes, where=self.is_scored).named(replace(MAP, suffix=suffix))
        self.score: Quantity = self.map
        if threshold.axes:
            self.score = (Sum(self.map, threshold.axes[0]) / len(thresholds)).named(THRESHOLDS_MAP)

    @property
    def first(self) -> Curves:
        """The curves at the first threshold, which the working goes through in full."""
        return self._first if self.threshold.axes else self

    @cached_property
    def _first(self) -> Curves:
        return Curves(self.boxes, self.boxes.protocol.thresholds[:1], "50")

    def _points(self, is_true: Quantity, is_false: Quantity) -> Points:
        """Only a true positive adds to AP, so curves at several thresholds keep no other points."""
        boxes = self.boxes
        classes = boxes.label.array[boxes.order]
        with np.errstate(all="ignore"):
            if self.threshold.axes:
                is_kept = is_true.values().any(axis=1)
            else:
                is_kept = (is_true.values() | is_false.values()) & boxes.is_scored[classes]
        positions = np.flatnonzero(is_kept)
        axis = _axis_of("curve_point", boxes.name, boxes.order[positions])
        axis.order = boxes.ranked.order
        return Points(axis, positions, classes)
