"""Mistakes in mean average precision, and the conventions on which its tools differ."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from metrics_core.engine import Constant, Data, Pick, Sum
from metrics_core.engine.ops.box_matching import IOU_TOLERANCE, Outcome
from metrics_core.inputs.detections import BoxList
from metrics_core.inputs.errors import InputError
from metrics_core.metrics.mistakes import EXTRA_PERCENTAGE, Change, Changes, Mistake, Parts, extra
from metrics_core.metrics.vision.detection import DetectionDerivation
from metrics_core.metrics.vision.detection_graph import COCO_THRESHOLDS, Curves, Detections
from metrics_core.metrics.vision.detection_steps import with_rounded_levels

# Each mistake scores the data again, which past this many pairs and boxes keeps a learner waiting.
_MOST_REWORKED = 300_000


def _derivation(parts: Parts) -> DetectionDerivation:
    assert isinstance(parts.derivation, DetectionDerivation)
    return parts.derivation


def _rescored(
    parts: Parts, edit: Callable[[BoxList], BoxList] | None = None, **rules: Any
) -> Iterator[Change]:
    """The same boxes under other rules, or other boxes under the same."""
    boxes = _derivation(parts).boxes
    protocol = replace(boxes.protocol, **rules)
    if edit or protocol != boxes.protocol:
        true, predicted = map(edit, (boxes.true, boxes.predicted)) if edit else (boxes.true, boxes.predicted)
        try:
            other = Detections(true, predicted, protocol)
        except InputError:
            return
        yield {parts.score: Curves(other, protocol.thresholds).score}


def _under(**rules: Any) -> Changes:
    return lambda parts: _rescored(parts, **rules)


def _other_benchmark(parts: Parts) -> Iterator[Change]:
    if _derivation(parts).boxes.protocol.is_coco:
        first = _derivation(parts).boxes.protocol.thresholds[:1]
        return _rescored(
            parts, thresholds=first, levels=0, inclusive=True, is_coco=False, falls_back=False, limit=None
        )
    return _rescored(
        parts, thresholds=COCO_THRESHOLDS, levels=101, inclusive=False, is_coco=True, falls_back=True
    )


def _one_of_ten(threshold: float) -> Changes:
    def changes(parts: Parts) -> Iterator[Change]:
        each = _derivation(parts).curves.map
        for thresholds in each.axes:
            yield {parts.score: Pick(each, thresholds, Constant(COCO_THRESHOLDS.index(threshold)))}

    return changes


def _strictly_above(parts: Parts) -> Iterator[Change]:
    boxes = _derivation(parts).boxes
    if np.isin(boxes.iou.values().round(9), np.round(boxes.protocol.thresholds, 9)).any():
        yield from _rescored(
            parts, thresholds=tuple([t * (1 + 2 * IOU_TOLERANCE) for t in boxes.protocol.thresholds])
        )


def _as_sizes(boxes: BoxList) -> BoxList:
    numbers = boxes.numbers.copy()
    numbers[:, 2:4] += numbers[:, :2]
    return replace(boxes, numbers=numbers)


def _unflagged(boxes: BoxList) -> BoxList:
    return replace(boxes, numbers=boxes.numbers * [1, 1, 1, 1, boxes.argument == "y_pred"])


def _ignored_counted(parts: Parts) -> Iterator[Change]:
    if _derivation(parts).boxes.is_ignored.any():
        yield from _rescored(parts, _unflagged)


def _limit_lifted(parts: Parts) -> Iterator[Change]:
    if _derivation(parts).boxes.pairs.is_past_limit.any():
        yield from _rescored(parts, limit=None)


def _rounded_levels(parts: Parts) -> Iterator[Change]:
    if _derivation(parts).boxes.protocol.levels:
        yield with_rounded_levels(_derivation(parts).curves)


def _not_interpolated(parts: Parts) -> Iterator[Change]:
    curves = _derivation(parts).curves
    if (curves.interpolated.values() > curves.precision.values())[curves.width.values() > 0].any():
        yield {curves.interpolated: curves.precision}


def _duplicates_as(outcome: Outcome) -> Changes:
    def changes(parts: Parts) -> Iterator[Change]:
        boxes, outcomes = _derivation(parts).boxes, _derivation(parts).curves.matching.values()
        if (is_duplicate := outcomes == Outcome.DUPLICATE).any():
            curves = Curves(
                boxes, boxes.protocol.thresholds, outcomes=np.where(is_duplicate, outcome, outcomes)
            )
            yield {parts.score: curves.score}

    return changes


def _missed_forgotten(parts: Parts) -> Iterator[Change]:
    """Recall is divided by the boxes that were found, so that every curve ends at 1."""
    curves = _derivation(parts).curves
    points = curves.points
    if points.axis.size:
        found = np.maximum(curves.tp.values()[points.stop - 1], 1)
        if (found < curves.recall.operands[1].values().reshape(-1, *[1] * (found.ndim - 1))).any():
            yield {curves.recall: curves.tp / Data(found, curves.tp.axes)}


def _summed(parts: Parts) -> Iterator[Change]:
    curves = _derivation(parts).curves
    if curves.boxes.is_scored.sum() > 1:
        yield {curves.map: curves.map.operands[0]}


def _every_class(parts: Parts) -> Iterator[Change]:
    curves = _derivation(parts).curves
    if curves.is_scored is not None:
        yield {curves.map: Sum(curves.ap, curves.boxes.classes) / curves.boxes.classes.size}


def _is_long(parts: Parts) -> bool:
    return parts.rows.size + _derivation(parts).boxes.paired.size > _MOST_REWORKED


def _convention(id: str, changes: Changes) -> Mistake:
    return extra(id, changes, "convention", is_too_slow=_is_long)


_SLIPS = (
    Mistake("duplicates_counted", _duplicates_as(Outcome.MATCHED), is_too_slow=_is_long),
    Mistake("missed_boxes_forgotten", _missed_forgotten),
    Mistake("not_interpolated", _not_interpolated),
    Mistake("classes_summed", _summed),
    extra("duplicates_left_out", _duplicates_as(Outcome.IGNORED), is_too_slow=_is_long),
)
_CONVENTIONS = (
    _convention("all_points", _under(levels=0)),
    _convention("eleven_points", _under(levels=11)),
    _convention("hundred_and_one_points", _under(levels=101)),
    extra("levels_in_floating_point", _rounded_levels, "convention"),
    _convention("map_pixel_added", _under(inclusive=True)),
    _convention("map_pixel_not_added", _under(inclusive=False)),
    _convention("next_best_box", _under(falls_back=True)),
    _convention("best_box_only", _under(falls_back=False)),
    _convention("iou_strictly_above", _strictly_above),
    _convention("ignored_boxes_counted", _ignored_counted),
    _convention("limit_lifted", _limit_lifted),
    extra("empty_classes_counted", _every_class, "convention"),
    _convention("ten_thresholds", _under(thresholds=COCO_THRESHOLDS)),
)
_MISREADINGS = (
    replace(EXTRA_PERCENTAGE, words="map_percentage"),
    extra("map_width_and_height", lambda parts: _rescored(parts, _as_sizes), is_too_slow=_is_long),
)

MISTAKES = {
    "voc_map_score": (*_SLIPS, *_CONVENTIONS, _convention("coco_rules", _other_benchmark), *_MISREADINGS),
    "coco_map_score": (
        Mistake("only_iou_50", _one_of_ten(0.5), "convention"),
        *_SLIPS,
        extra("only_iou_75", _one_of_ten(0.75), "convention"),
        *_CONVENTIONS,
        _convention("voc_rules", _other_benchmark),
        *_MISREADINGS,
    ),
}
