"""The intersection over union of two boxes."""

from __future__ import annotations

from collections.abc import Iterator

from metrics_core.derivation import Derivation
from metrics_core.engine import Array, Measurements, Symbol
from metrics_core.inputs.arrays import ArrayLike, as_numbers, require_finite
from metrics_core.inputs.errors import InputError
from metrics_core.inputs.options import require_flag
from metrics_core.locales import Code, Phrase
from metrics_core.metrics.vision.overlap import CORNERS, Box, Overlap, are_normalised, corner_axis
from metrics_core.render.steps import Lines, Notice, Step

# Far beyond any image, and small enough that no area overflows.
LARGEST_COORDINATE = 10**9
TRUE_BOX = Symbol("true_box", "A", tone="true")
PREDICTED_BOX = Symbol("predicted_box", "B", tone="predicted")


def _read_box(given: ArrayLike, argument: str) -> Array:
    box = as_numbers(given, argument).ravel()
    if len(box) != len(CORNERS):
        raise InputError("box_size", argument, count=len(box))
    values = box.tolist()
    for place, value in enumerate(values):
        if not abs(value) <= LARGEST_COORDINATE:
            require_finite(box, argument)
            raise InputError("box_far", argument, row=place + 1, most=f"{LARGEST_COORDINATE:,}")
        if place > 1 and value < values[place - 2]:
            start, end = Code(CORNERS[place - 2]), Code(CORNERS[place])
            raise InputError("box_reversed", argument, row=place + 1, start=start, end=end)
    return box


def _steps(overlap: Overlap, boxes: list[Array]) -> Iterator[Step]:
    edges, rule = overlap.edges, "inclusive" if overlap.inclusive else "plain"
    yield Step(
        "box_steps.areas",
        Lines(overlap.true_area),
        Lines(overlap.predicted_area),
        *([Notice("pixel_added")] if overlap.inclusive and are_normalised(boxes) else []),
        lengths=Phrase(f"box_steps.lengths.{rule}"),
    )
    yield Step("box_steps.edges", *map(Lines, (edges.x1, edges.x2, edges.y1, edges.y2)))
    is_empty = not overlap.union.number({})
    apart = [] if is_empty or overlap.intersection.number({}) else [Notice("boxes_apart")]
    yield Step(
        "box_steps.intersection", *map(Lines, (overlap.width, overlap.height, overlap.intersection)), *apart
    )
    yield Step("box_steps.union", Lines(overlap.union))
    yield Step("box_steps.iou", Lines(overlap.iou), *([Notice("boxes_empty")] if is_empty else []))


def box_iou(box_true: ArrayLike, box_pred: ArrayLike, *, inclusive: bool = False) -> Derivation:
    """Intersection over union (IoU): the area that two boxes share, divided by the area that they cover.

    Args:
        box_true, box_pred: The corners `[x1, y1, x2, y2]` of each box. COCO's `[x, y, width, height]`
            becomes `[x, y, x + width, y + height]`.
        inclusive: Whether coordinates number whole pixels, so that a width is x2 − x1 + 1, as in PASCAL VOC.

    Returns: A `Derivation` whose `value` is from 0 to 1, best at 1. It is NaN if neither box has any area.

    Example:
        >>> mc.box_iou([0, 0, 2, 2], [1, 1, 3, 3]).exact
        Fraction(1, 7)
    """
    require_flag(inclusive, "inclusive")
    corners = corner_axis()
    boxes = [_read_box(box_true, "box_true"), _read_box(box_pred, "box_pred")]
    true, predicted = [
        Box.of(Measurements(box, (corners,), argument).named(symbol), corners)
        for box, argument, symbol in zip(
            boxes, ("box_true", "box_pred"), (TRUE_BOX, PREDICTED_BOX), strict=True
        )
    ]
    overlap, options = Overlap(true, predicted, bool(inclusive)), {"inclusive": inclusive}
    return Derivation(
        "box_iou", overlap.iou, corners, lambda: _steps(overlap, boxes), options=options, basis=overlap
    )
