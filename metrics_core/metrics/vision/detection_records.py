"""The records of mean average precision. Coordinates are small, so that areas can be counted on the grid."""

from __future__ import annotations

from typing import Any

from metrics_core.metrics.records import Example, Inputs, Metric, Option
from metrics_core.metrics.vision import detection, detection_programs

_INPUTS = Inputs("y_true", "y_pred", "detections")
_PICTURES = ("detections.image", "detections.envelope")


def _example(id: str, true: list[Any], predicted: list[Any], **options: Any) -> Example:
    return Example(id, true, predicted, options, names="detected_objects")


_IN_A_ROW = [[1, "car", 1, 2, 3, 5], [1, "car", 5, 2, 7, 5], [1, "car", 9, 2, 11, 5]]
_DIP = [
    [1, "car", 1, 2, 3, 6, 0.9],
    [1, "car", 3, 8, 6, 10, 0.8],
    [1, "car", 5, 2, 7, 6, 0.7],
    [1, "car", 9, 2, 11, 6, 0.6],
]
_CLOSE_TOGETHER = (
    [[1, "person", 2, 2, 8, 8], [1, "person", 4, 1, 10, 8]],
    [[1, "person", 1, 2, 8, 8, 0.9], [1, "person", 3, 2, 9, 8, 0.8]],
)
_SMALL = (
    [[1, "ball", 2, 2, 4, 4], [1, "ball", 7, 3, 11, 7]],
    [[1, "ball", 3, 2, 5, 4, 0.9], [1, "ball", 8, 3, 12, 7, 0.8]],
)

METRICS = (
    Metric(
        detection.voc_map_score,
        _INPUTS,
        (
            Option("iou_threshold", "number"),
            Option("interpolation", "choice", detection.INTERPOLATIONS),
            Option("inclusive", "flag", words="box_inclusive"),
        ),
        (
            _example(
                "starter",
                [[1, "cat", 1, 1, 4, 4], [1, "cat", 7, 1, 10, 4], [2, "dog", 2, 2, 6, 5]],
                [
                    [1, "cat", 1, 1, 4, 3, 0.9],
                    [1, "cat", 1, 2, 4, 5, 0.8],
                    [1, "cat", 7, 2, 10, 5, 0.7],
                    [2, "dog", 5, 3, 9, 6, 0.6],
                    [2, "dog", 2, 2, 5, 5, 0.5],
                ],
            ),
            _example("envelope", _IN_A_ROW, _DIP),
            _example("eleven", _IN_A_ROW, _DIP, interpolation="11point"),
            _example("pixel", *_SMALL),
            _example("neighbours", *_CLOSE_TOGETHER),
        ),
        _PICTURES,
        is_compared=False,
        has_slider=False,
        program=detection_programs.voc,
        kin="detection",
    ),
    Metric(
        detection.coco_map_score,
        _INPUTS,
        (Option("iou_threshold", "number", words="iou_thresholds"),),
        (
            _example(
                "starter",
                [[1, "cat", 1, 1, 6, 4], [1, "cat", 8, 1, 12, 4], [1, "dog", 1, 7, 7, 10]],
                [
                    [1, "cat", 1, 1, 7, 4, 0.9],
                    [1, "cat", 11, 6, 14, 8, 0.8],
                    [1, "cat", 8, 2, 12, 4, 0.7],
                    [1, "dog", 3, 7, 8, 10, 0.6],
                ],
            ),
            _example("loose", [[1, "car", 1, 2, 8, 6]], [[1, "car", 3, 2, 10, 6, 0.9]]),
            _example("neighbours", *_CLOSE_TOGETHER, iou_threshold=0.5),
            _example(
                "crowd",
                [[1, "person", 1, 2, 3, 7], [1, "person", 5, 1, 12, 8, 1]],
                [
                    [1, "person", 6, 2, 8, 7, 0.9],
                    [1, "person", 9, 2, 11, 7, 0.8],
                    [1, "person", 1, 2, 3, 8, 0.7],
                ],
                iou_threshold=0.5,
            ),
        ),
        _PICTURES,
        is_compared=False,
        has_slider=False,
        program=detection_programs.coco,
        kin="detection",
    ),
)
