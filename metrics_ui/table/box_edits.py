"""A box that is dragged in a picture or moved by the arrow keys. `charts/boxes.py` makes the events."""

from __future__ import annotations

import math
from collections.abc import Sequence

from metrics_ui.table.options import cell_text
from metrics_ui.table.problems import Event

# Sums of decimals are rounded to this many digits, if that drops only the residue of floating point.
_DIGITS = 12


def _without_residue(value: float) -> float:
    short = float(f"{round(value, _DIGITS):z.{_DIGITS}g}")
    return short if math.isclose(short, value, rel_tol=1e-14, abs_tol=1e-12) else float(value)


def coordinate_text(value: float) -> str:
    return cell_text(_without_residue(value)).removesuffix(".0").removeprefix("np.")


def moved_box(event: Event, current: Sequence[float]) -> list[str] | None:
    """The cells x1, y1, x2, y2 after the event, or None if it leaves the box as it is.

    A drag counts from where the box was when it began. The arrow keys move the box from where it is now or,
    with Shift, its bottom right corner.
    """
    digits = min(max(int(event["digits"]), 0), _DIGITS)
    step = 10.0**-digits
    if "arrow" in event:
        box, corner = list(current), [2, 3] if event.get("shift") else None
        shift = [step * sign for sign in event["arrow"]]
    else:
        box, corner = list(map(float, event["box"])), event.get("corner")
        shift = [round(event[name] - start, digits) for name, start in zip("xy", event["start"], strict=True)]
    if not all(map(math.isfinite, (*box, *shift))):
        return None
    for start, by in enumerate(shift):
        end = start + 2
        # A box stays in the image, unless it was typed outside, and keeps a width and a height.
        to_edge = -box[start] if box[start] >= 0 else by
        to_thinnest = max(box[end] - box[start] - step, 0)
        if corner is None:
            box[start], box[end] = [value + max(by, to_edge) for value in (box[start], box[end])]
        elif start in corner:
            box[start] += min(max(by, to_edge), to_thinnest)
        else:
            box[end] += max(by, -to_thinnest)
    box = list(map(_without_residue, box))
    return None if box == list(current) else list(map(coordinate_text, box))
