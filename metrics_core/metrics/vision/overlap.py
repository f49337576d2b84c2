"""The geometry of boxes on the graph. It serves one pair of boxes or many, along whatever axes they have."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

from metrics_core.engine import Array, Axis, Constant, Divide, Pick, Quantity, Symbol, maximum, minimum

CORNERS = ("x1", "y1", "x2", "y2")
_COORDINATES = [Symbol(f"box_{name}", name[0], name[1]) for name in CORNERS]

LEFT, TOP = Symbol("overlap_left", "x", "left"), Symbol("overlap_top", "y", "top")
RIGHT, BOTTOM = Symbol("overlap_right", "x", "right"), Symbol("overlap_bottom", "y", "bottom")
WIDTH, HEIGHT = Symbol("overlap_width", "w"), Symbol("overlap_height", "h")
TRUE_AREA = Symbol("true_box_area", "S", "A", tone="true")
PREDICTED_AREA = Symbol("predicted_box_area", "S", "B", tone="predicted")
INTERSECTION = Symbol("box_intersection", "I", tone="tp")
UNION = Symbol("box_union", "U")
IOU = Symbol("box_iou", "IoU", is_ratio=True)


def are_normalised(coordinates: Iterable[Array]) -> bool:
    """Whether they are fractions of the image, and so number no pixels. A box may reach past its edge."""
    has_fractions = False
    for values in coordinates:
        if (abs(values) > 1.5).any():
            return False
        has_fractions = has_fractions or bool((values % 1 > 0).any())
    return has_fractions


def corner_axis() -> Axis:
    return Axis.of_labels("corner", "k", CORNERS)


class Box(NamedTuple):
    """The top left corner and the bottom right one, in an image whose y runs downwards."""

    x1: Quantity
    y1: Quantity
    x2: Quantity
    y2: Quantity

    @classmethod
    def of(cls, coordinates: Quantity, corners: Axis) -> Box:
        """The box, or boxes, whose four coordinates lie along `corners`."""
        return cls(*[Pick(coordinates, corners, Constant(n).named(s)) for n, s in enumerate(_COORDINATES)])

    def area(self, inclusive: bool) -> Quantity:
        return length(self.x1, self.x2, inclusive) * length(self.y1, self.y2, inclusive)


def length(start: Quantity, end: Quantity, inclusive: bool) -> Quantity:
    """With `inclusive`, coordinates number pixels, and both the first pixel and the last one count."""
    return end - start + 1 if inclusive else end - start


class Overlap:
    """The intersection over union of two boxes, which is NaN if neither has any area."""

    def __init__(self, true: Box, predicted: Box, inclusive: bool) -> None:
        self.true, self.predicted, self.inclusive = true, predicted, inclusive
        self.edges = edges = Box(
            maximum(true.x1, predicted.x1).named(LEFT),
            maximum(true.y1, predicted.y1).named(TOP),
            minimum(true.x2, predicted.x2).named(RIGHT),
            minimum(true.y2, predicted.y2).named(BOTTOM),
        )
        self.width = maximum(0, length(edges.x1, edges.x2, inclusive)).named(WIDTH)
        self.height = maximum(0, length(edges.y1, edges.y2, inclusive)).named(HEIGHT)
        self.intersection = (self.width * self.height).named(INTERSECTION)
        self.true_area = true.area(inclusive).named(TRUE_AREA)
        self.predicted_area = predicted.area(inclusive).named(PREDICTED_AREA)
        self.union = (self.true_area + self.predicted_area - self.intersection).named(UNION)
        self.iou = Divide(self.intersection, self.union, on_zero=math.nan).named(IOU)
