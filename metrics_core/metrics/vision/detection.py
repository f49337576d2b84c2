"""Mean average precision of an object detector, as the PASCAL VOC and COCO benchmarks define it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import Array, Axis, Cell, Data
from metrics_core.engine.node import Block, Symbol
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.detections import BoxList, read_boxes
from metrics_core.inputs.options import read_number, require_choice, require_flag
from metrics_core.lazy import cached_property
from metrics_core.locales import Code, Phrase
from metrics_core.metrics.vision.detection_graph import (
    COCO_LIMIT,
    COCO_THRESHOLDS,
    Curves,
    Detections,
    Protocol,
)
from metrics_core.metrics.vision.detection_steps import steps
from metrics_core.render.steps import StepColumn, StepTable, column, heading

INTERPOLATIONS = ("all", "11point")


class _GivenRows(Data):
    """One argument's rows as they were given. The graph itself reads both lists from one table."""

    __slots__ = ("boxes",)

    def __init__(self, boxes: BoxList, tone: str) -> None:
        super().__init__(boxes.numbers, (Axis("row", "i", len(boxes)),), boxes.argument)
        self.boxes, self.symbol = boxes, Symbol(tone, "y", tone=tone)

    def kernel(self, block: Block | None) -> Array:
        return np.asarray(self.boxes)


def _asked(protocol: Protocol, classes: int) -> frozenset[str]:
    """The blanks of an exercise. With one class, its AP is the mAP."""
    curve = "det_precision", "det_interpolated", "det_levels" if protocol.levels else "det_recall"
    each_threshold = *curve, *(["det_ap"] if classes > 1 else [])
    return frozenset(("box_iou", "det_map", *(() if len(protocol.thresholds) > 1 else each_threshold)))


class DetectionDerivation(Derivation):
    """The derivation of mAP. Its rows are the true boxes and then the detections."""

    def __init__(
        self,
        metric: str,
        y_true: ArrayLike,
        y_pred: ArrayLike,
        protocol: Protocol,
        options: Mapping[str, Any],
    ) -> None:
        self.boxes = Detections(read_boxes(y_true, "y_true"), read_boxes(y_pred, "y_pred"), protocol)
        self.curves = Curves(self.boxes, protocol.thresholds)
        self.asked = _asked(protocol, self.boxes.classes.size)
        super().__init__(
            metric, self.curves.score, self.boxes.rows, partial(steps, self.curves), options=options
        )

    @cached_property
    def inputs(self) -> list[Data]:
        return [_GivenRows(self.boxes.true, "true"), _GivenRows(self.boxes.predicted, "predicted")]

    @property
    def given(self) -> StepTable:
        boxes = self.boxes

        def score(row: int) -> object:
            if row >= boxes.split:
                return Cell(boxes.numbers, {boxes.rows: row, boxes.fields: 4})
            return Phrase("detection.ignored_box" if boxes.is_ignored[row] else "detection.true_box")

        corners = [column(Code(boxes.fields.name(n)), boxes.numbers, {boxes.fields: n}) for n in range(4)]
        labels = column(heading("det_image"), boxes.image), column(heading("class"), boxes.label)
        scores = StepColumn(heading("det_score"), score, is_given=True)
        return StepTable(boxes.rows, heading("det_box"), [*labels, *corners, scores])


def _read_threshold(value: object) -> float:
    return read_number(value, "iou_threshold", lambda threshold: 0 < threshold <= 1, 0.5)


def voc_map_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    iou_threshold: float = 0.5,
    interpolation: str = "all",
    inclusive: bool = True,
) -> Derivation:
    """Mean average precision (mAP) of an object detector, by the rules of PASCAL VOC.

    A detection whose best true box is already matched is a false positive. Tied scores keep their order.

    Args:
        y_true: A row for each true box: image, class, x1, y1, x2, y2. A seventh value of 1 marks the box as
            difficult: it need not be found, and a detection of it is ignored.
        y_pred: A row for each detection: image, class, x1, y1, x2, y2, score.
        iou_threshold: The least IoU at which a detection matches a true box.
        interpolation: "all" for the area under the interpolated curve, as from 2010, or 2007's "11point".
        inclusive: Whether the coordinates number pixels, so that a width is x2 − x1 + 1.

    Returns: A `Derivation` whose `value` is the mean AP of the classes that have true boxes, from 0 to 1.

    Example:
        >>> y_true = [[0, "cat", 0, 0, 2, 2], [0, "cat", 4, 4, 6, 6]]
        >>> mc.voc_map_score(y_true, [[0, "cat", 0, 0, 2, 2, 0.9]], interpolation="11point").exact
        Fraction(6, 11)
    """
    require_choice(interpolation, "interpolation", INTERPOLATIONS)
    require_flag(inclusive, "inclusive")
    levels = 11 if interpolation == "11point" else 0
    protocol = Protocol((_read_threshold(iou_threshold),), levels, inclusive, is_coco=False, falls_back=False)
    options = {"iou_threshold": iou_threshold, "interpolation": interpolation, "inclusive": inclusive}
    return DetectionDerivation("voc_map_score", y_true, y_pred, protocol, options)


def coco_map_score(y_true: ArrayLike, y_pred: ArrayLike, *, iou_threshold: float | None = None) -> Derivation:
    """Mean average precision (mAP) of an object detector, by the rules of COCO, at 101 levels of recall.

    A detection takes the best true box that is still free. Tied scores go by image, and only the 100 highest
    of each image and class count.

    Args:
        y_true: A row for each true box: image, class, x1, y1, x2, y2. A seventh value of 1 marks the box as
            a crowd: it need not be found, and detections inside it are ignored.
        y_pred: A row for each detection: image, class, x1, y1, x2, y2, score.
        iou_threshold: The least IoU of a match. By default, each of 0.5, 0.55 and so on to 0.95 in turn.

    Returns: A `Derivation` whose `value` is the mean AP of the classes that have true boxes, from 0 to 1.

    Example:
        >>> y_true = [[0, "cat", 0, 0, 2, 2], [0, "cat", 4, 4, 6, 6]]
        >>> mc.coco_map_score(y_true, [[0, "cat", 0, 0, 2, 2, 0.9]]).exact
        Fraction(51, 101)
    """
    thresholds = COCO_THRESHOLDS if iou_threshold is None else (_read_threshold(iou_threshold),)
    protocol = Protocol(thresholds, 101, inclusive=False, is_coco=True, falls_back=True, limit=COCO_LIMIT)
    return DetectionDerivation("coco_map_score", y_true, y_pred, protocol, {"iou_threshold": iou_threshold})
