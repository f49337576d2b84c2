"""The area under a line, as a sum of trapezoids."""

from __future__ import annotations

import math
from collections.abc import Iterator

from metrics_core.derivation import Derivation
from metrics_core.engine import Axis, Measurements, Quantity, Run, Sum, Symbol, nonnegative_difference
from metrics_core.inputs.arrays import ArrayLike, as_numbers, require_finite, require_rows, width
from metrics_core.inputs.errors import InputError, shown
from metrics_core.render.steps import Lines, Notice, Step

X = Symbol("x", "x", tone="true")
Y = Symbol("y", "y", tone="predicted")
STRIP = Symbol("strip", "A")
AREA = Symbol("area", "Area")


def trapezoid(across: Quantity, left_height: Quantity, right_height: Quantity) -> Quantity:
    return across * (left_height + right_height) / 2


def auc(x: ArrayLike, y: ArrayLike) -> Derivation:
    """The area under the straight lines that join some points, as a sum of trapezoids.

    Args:
        x: The points' x coordinates, in rising or falling order.
        y: Their y coordinates.

    Returns: A `Derivation` whose `value` is the area.

    Example:
        >>> mc.auc([0, 0.5, 1], [0, 1, 1]).value
        0.75
    """
    given = {"x": as_numbers(x, "x"), "y": as_numbers(y, "y")}
    across, up = given.values()
    require_rows(("x", len(across)), ("y", len(up)))
    for argument, values in given.items():
        if values.ndim > 1:
            raise InputError("one_output_only", argument, columns=width(values))
    if len(across) < 2:
        raise InputError("one_point", "x")
    is_falling = bool(across[0] > across[-1])
    rows, strips = Axis.of_rows(len(across)), Axis.of_rows(len(across) - 1)
    strips.kind, strips.block_size = "strip", rows.block_size
    xs, ys = Measurements(across, (rows,), "x").named(X), Measurements(up, (rows,), "y").named(Y)
    ends = range(rows.size - 1), range(1, rows.size)
    corners = [Run(side, strips, end) for side in (xs, ys) for end in (ends[::-1] if is_falling else ends)]
    left, right, *heights = corners
    strip = trapezoid(nonnegative_difference(right, left), *heights).named(STRIP)
    area = Sum(strip, strips).named(AREA)

    def explain() -> Iterator[Step]:
        yield Step("areas.trapezoids", Lines(strip), *([Notice("falling_x")] if is_falling else []))
        yield Step("areas.total", Lines(area))

    derivation = Derivation("auc", area, rows, explain, basis=corners)
    if not math.isfinite(derivation.value):
        require_finite(across, "x")
        is_in_order = across[1:] <= across[:-1] if is_falling else across[1:] >= across[:-1]
        if not is_in_order.all():
            row = int(is_in_order.argmin()) + 1
            raise InputError("out_of_order", "x", row=row + 1, value=shown(across[row]))
        require_finite(up, "y")
        raise InputError("too_large", "y")
    return derivation
