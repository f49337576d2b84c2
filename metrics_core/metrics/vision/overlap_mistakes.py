"""Mistakes with the overlap of boxes and of masks."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

from metrics_core.engine import Constant, Data, Divide, Quantity, Sum, maximum, mean, minimum, size_of
from metrics_core.metrics.mistakes import (
    EXTRA_PERCENTAGE,
    Change,
    Changes,
    Mistake,
    Options,
    Parts,
    complement,
    extra,
    operand,
)
from metrics_core.metrics.vision.overlap import Box, Overlap, length
from metrics_core.metrics.vision.segmentation import VOID, Segmentation

Formula = Callable[[Quantity, Quantity, Quantity], Quantity]


def _is_empty(parts: Parts) -> bool:
    """Whether neither region has any size, so that any answer is a convention for 0/0."""
    return math.isnan(parts.derivation.value)


def _other_ratio(formula: Formula) -> Changes:
    """Another ratio of the intersection, the true region's size and the predicted region's size."""

    def changes(parts: Parts) -> Iterator[Change]:
        if _is_empty(parts):
            return
        yield {
            parts.score: formula(
                parts.get("box_intersection", "shared_foreground"),
                parts.get("true_box_area", "true_foreground"),
                parts.get("predicted_box_area", "predicted_foreground"),
            )
        }

    return changes


def _other_pixel_rule(inclusive: bool) -> Changes:
    return lambda parts: (
        [] if parts.options["inclusive"] == inclusive else [Options({"inclusive": inclusive})]
    )


def _pixel_rules_mixed(parts: Parts) -> Iterator[Change]:
    found = parts.basis(Overlap)
    yield {
        found.true_area: found.true.area(not found.inclusive),
        found.predicted_area: found.predicted.area(not found.inclusive),
    }


def _as_width_and_height(parts: Parts) -> Iterator[Change]:
    true, predicted = parts.true.array.copy(), parts.predicted.array.copy()
    for box in true, predicted:
        box[2:] += box[:2]
    yield Options({}, true, predicted)


def _overlap_counted_twice(parts: Parts) -> Iterator[Change]:
    found = parts.basis(Overlap)
    yield {found.union: found.true_area + found.predicted_area}


def _enclosing_box(parts: Parts) -> Iterator[Change]:
    found = parts.basis(Overlap)
    outermost = minimum, minimum, maximum, maximum
    edges = [pick(a, b) for pick, a, b in zip(outermost, found.true, found.predicted, strict=True)]
    yield {found.union: Box(*edges).area(found.inclusive)}


def _negative_sides(parts: Parts) -> Iterator[Change]:
    found = parts.basis(Overlap)
    x1, y1, x2, y2 = found.edges
    width, height = length(x1, x2, found.inclusive), length(y1, y2, found.inclusive)
    if min(width.number({}), height.number({})) < 0:
        yield {found.width: width, found.height: height}


def _with_background(formula: Formula) -> Changes:
    """A score from the shared foreground, the shared background, and the pixels on which the masks differ."""

    def changes(parts: Parts) -> Iterator[Change]:
        if _is_empty(parts):
            return
        shared = parts.get("shared_foreground")
        union = parts.get("true_foreground") + parts.get("predicted_foreground") - shared
        yield {parts.score: formula(shared, Constant(parts.true.array.size) - union, union - shared)}

    return changes


def _empty_scored(value: int) -> Changes:
    def changes(parts: Parts) -> Iterator[Change]:
        if isinstance(score := parts.score, Divide) and score.is_undefined({}):
            yield {score: Divide(operand(score), score.bottom, on_zero=value)}

    return changes


def _of_classes(formula: Callable[[Segmentation], Quantity]) -> Changes:
    return lambda parts: (
        [{parts.score: formula(found)}] if (found := parts.basis(Segmentation)).classes.size else []
    )


def _background_left_out(parts: Parts) -> Iterator[Change]:
    found = parts.basis(Segmentation)
    if 0 in found.table.values and found.classes.size > 1:
        is_object = Data(found.table.values != 0, (found.classes,))
        yield {parts.score: mean(found.iou, found.classes, where=is_object)}


def _only_classes(pixels: Callable[[Segmentation], Quantity]) -> Changes:
    """The mean over the classes that have some of these pixels."""

    def changes(parts: Parts) -> Iterator[Change]:
        found = parts.basis(Segmentation)
        if (counts := pixels(found)).values().any() and not counts.values().all():
            yield {parts.score: mean(found.iou, found.classes, where=counts > 0)}

    return changes


def _absent_classes_scored(value: int) -> Changes:
    """Every class up to the highest counts, whether or not it occurs."""

    def changes(parts: Parts) -> Iterator[Change]:
        found = parts.basis(Segmentation)
        present, ignored = found.table.values.tolist(), found.table.ignored
        is_numbered = present and present[0] >= 0 and present[-1] < VOID
        if is_numbered and (absent := len({*range(present[-1])} - {*present, ignored})):
            total = Sum(found.iou, found.classes)
            yield {parts.score: (total + absent if value else total) / (size_of(found.classes) + absent)}

    return changes


def _nothing_ignored(parts: Parts) -> Iterator[Change]:
    if parts.basis(Segmentation).table.left_out:
        yield Options({"ignore_index": None})


def _void_ignored(parts: Parts) -> Iterator[Change]:
    if parts.options["ignore_index"] is None and VOID in parts.basis(Segmentation).table.values:
        yield Options({"ignore_index": VOID})


def _ignored_as_class(parts: Parts) -> Iterator[Change]:
    found = parts.basis(Segmentation)
    if found.table.predicted_as_ignored:
        yield {parts.score: Sum(found.iou, found.classes) / (size_of(found.classes) + 1)}


_OVER_TRUE = Mistake("overlap_over_true", _other_ratio(lambda i, a, b: i / a))
_OVER_PREDICTED = Mistake("overlap_over_predicted", _other_ratio(lambda i, a, b: i / b))

MISTAKES = {
    "box_iou": (
        Mistake("overlap_counted_twice", _overlap_counted_twice),
        Mistake("pixel_added", _other_pixel_rule(True), "convention"),
        Mistake("pixel_not_added", _other_pixel_rule(False), "convention"),
        Mistake("width_and_height", _as_width_and_height, "convention"),
        Mistake("enclosing_box", _enclosing_box),
        Mistake("negative_sides", _negative_sides),
        _OVER_TRUE,
        _OVER_PREDICTED,
        Mistake("dice_for_iou", _other_ratio(lambda i, a, b: 2 * i / (a + b)), "other"),
        extra("pixel_rules_mixed", _pixel_rules_mixed),
        extra("empty_scored_zero", _empty_scored(0), "convention"),
        EXTRA_PERCENTAGE,
    ),
    "dice_score": (
        Mistake("iou_for_dice", _other_ratio(lambda i, a, b: i / (a + b - i)), "other"),
        Mistake("dice_not_doubled", _other_ratio(lambda i, a, b: i / (a + b))),
        Mistake("dice_over_union", _other_ratio(lambda i, a, b: 2 * i / (a + b - i))),
        Mistake(
            "pixel_accuracy_for_dice", _with_background(lambda tp, tn, x: (tp + tn) / (tp + tn + x)), "other"
        ),
        _OVER_TRUE,
        _OVER_PREDICTED,
        complement("dice_loss"),
        extra("dice_smoothed", _other_ratio(lambda i, a, b: (2 * i + 1) / (a + b + 1)), "convention"),
        extra(
            "dice_with_background",
            _with_background(lambda tp, tn, x: (2 * tp / (2 * tp + x) + 2 * tn / (2 * tn + x)) / 2),
            "convention",
        ),
        extra("empty_scored_one", _empty_scored(1), "convention"),
        extra("empty_scored_zero", _empty_scored(0), "convention"),
        EXTRA_PERCENTAGE,
    ),
    "mean_iou": (
        Mistake("background_left_out", _background_left_out, "convention"),
        Mistake("pixel_accuracy_for_iou", _of_classes(Segmentation.pixel_accuracy), "other"),
        Mistake("nothing_ignored", _nothing_ignored),
        Mistake("ious_pooled", _of_classes(lambda s: Sum(s.shared, s.classes) / Sum(s.union, s.classes))),
        Mistake(
            "overlap_counted_twice", _of_classes(lambda s: mean(s.shared / (s.true + s.predicted), s.classes))
        ),
        Mistake(
            "class_accuracy_for_iou",
            _of_classes(lambda s: mean(s.shared / s.true, s.classes, where=s.true > 0)),
            "other",
        ),
        Mistake(
            "dice_for_iou",
            _of_classes(lambda s: mean(2 * s.shared / (s.true + s.predicted), s.classes)),
            "other",
        ),
        Mistake("ious_not_divided", _of_classes(lambda s: Sum(s.iou, s.classes))),
        extra("frequency_weighted", _of_classes(lambda s: mean(s.iou, s.classes, s.true)), "other"),
        extra("true_classes_only", _only_classes(lambda s: s.true), "convention", is_followed_on_paper=True),
        extra("predicted_classes_only", _only_classes(lambda s: s.predicted)),
        extra("zero_ious_dropped", _only_classes(lambda s: s.shared)),
        extra("absent_as_zero", _absent_classes_scored(0), "convention"),
        extra("absent_as_one", _absent_classes_scored(1), "convention"),
        extra("void_ignored", _void_ignored, "convention"),
        extra("ignored_as_class", _ignored_as_class, "convention"),
        extra("one_class_iou", _of_classes(lambda s: s.iou), "other", takes_any_part=True),
        EXTRA_PERCENTAGE,
    ),
}
