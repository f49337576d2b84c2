"""Boxes in an image, and the handles that move them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

import numpy as np

from metrics_core.charts.marks import Event, Picture, short

# x1, y1, x2, y2
Corners = Sequence[float]

_ASPECT = 4 / 3
# The coordinates that each corner of a box carries with it.
_CORNERS = (0, 1), (2, 1), (0, 3), (2, 3)
_MOST_GRID_LINES = 24


def _round_up(length: float) -> float:
    """The next of a few round lengths, so that the frame stays still under small edits."""
    power = 10.0 ** math.floor(math.log10(length))
    return next(step * power for step in (1.2, 1.6, 2, 3, 4, 6, 8, 12) if step * power >= length)


def image_picture(id: str, boxes: Iterable[Corners], **facts: object) -> Picture:
    """An empty image that holds the boxes with room to move them. Its y runs downwards."""
    corners = np.array([*boxes] or [(0, 0, 1, 1)], float).reshape(-1, 2)
    low, high = corners.min(axis=0), corners.max(axis=0)
    size = max((high - low).max(), 1e-6 * max(1, np.abs(corners).max())) if (high > low).any() else 1
    # The origin is in view unless it would leave the boxes tiny.
    unit = 10.0 ** math.floor(math.log10(size))
    left, top = np.where((low >= 0) & (low <= 4 * size), 0, np.floor(low / unit - 0.5) * unit).tolist()
    width = _round_up(1.1 * max(size, high[0] - left, (high[1] - top) * _ASPECT))
    right, bottom = left + width, top + width / _ASPECT
    picture = Picture(id, "x", "y", facts, is_tall=True, aspect=_ASPECT, is_y_down=True)
    picture.extent((left, right), (top, bottom))
    if 2 < width <= _MOST_GRID_LINES:
        xs, ys = [
            range(math.ceil(start), math.floor(end) + 1) for start, end in ((left, right), (top, bottom))
        ]
        for x in xs:
            picture.rule((x, x), (top, bottom), "muted", 0.1)
        for y in ys:
            picture.rule((left, right), (y, y), "muted", 0.1)
        step = 1 if width <= 6 else 2 if width <= 12 else 4
        picture.x_ticks, picture.y_ticks = [[float(n) for n in line if not n % step] for line in (xs, ys)]
    return picture


def shade(picture: Picture, box: Corners, tone: str, opacity: float) -> None:
    picture.box((box[0], box[2]), (box[1], box[3]), tone, opacity)


def draw_box(
    picture: Picture,
    box: Corners,
    tone: str,
    label: str = "",
    strength: float = 1,
    dash: int = 0,
    line: int = 0,
) -> None:
    """An outline. A dashed one, such as a prediction's, has its label below, clear of the true box's.

    `line` moves the label that many lines further out.
    """
    x1, y1, x2, y2 = box
    picture.curve(np.array([x1, x2, x2, x1, x1]), np.array([y1, y1, y2, y2, y1]), tone, strength, dash)
    if label and dash:
        picture.tag(x2, y2, label, tone, strength, "right", dx=-7, dy=12 + 15 * line)
    elif label:
        picture.tag(x1, y1, label, tone, strength, "left", dx=7, dy=-11 - 15 * line)


def box_text(box: Corners) -> str:
    return "({}, {}) – ({}, {})".format(*[short(value, 6) for value in box])


def add_handles(
    picture: Picture,
    box: Corners,
    name: str,
    tone: str,
    tip: str,
    send: Event | None = None,
    padding: float = 0,
    **where: object,
) -> None:
    """Let the pointer and the arrow keys move a box and resize it. The last box added is on top.

    `where` tells the page which box it is, and `table/box_edits.py` reads the rest of the event. A box whose
    last pixels count is drawn `padding` wider and taller than its coordinates.
    """
    frame = [mark[0] for mark in picture.layers["dot"][:2]]
    # Whole pixels, unless the image is so small that its coordinates must be fractions of it.
    digits = 0 if frame[1] - frame[0] > 2 else 1 - math.floor(math.log10((frame[1] - frame[0]) / 2.5))
    event = {"do": "edit", "digits": digits, **where}
    drag = {**event, "axis": "xy", "box": list(box)}
    drawn = box[0], box[1], box[2] + padding, box[3] + padding
    picture.target((drawn[0], drawn[2]), (drawn[1], drawn[3]), tip, send, {**drag, "cursor": "move"})
    for across, down in _CORNERS:
        cursor = "nwse-resize" if down == across + 1 else "nesw-resize"
        picture.dot(drawn[across], drawn[down], tone, shape="square", size=70)
        picture.target(
            drawn[across], drawn[down], "", send, {**drag, "corner": [across, down], "cursor": cursor}
        )
    picture.movable.append((name, tone, event))
