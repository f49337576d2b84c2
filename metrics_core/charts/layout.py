"""A picture's marks in columns, with its axes and margins."""

from __future__ import annotations

from typing import Any

from metrics_core.charts.marks import COMMON_FIELDS, KINDS, Picture

_HEIGHT = 260
_TALLER = 60
_ROOM_FOR_LONG_TICKS = 88
# In pixels, around the plot.
TOP, RIGHT, BOTTOM = 24, 14, 44
FIELDS = ("kind", "x", "y", "x2", "y2", "colour", "opacity", "size", "text", "align", "dx", "dy", "room")


def _columns(picture: Picture) -> dict[str, list[Any]]:
    """Each field's values. The chart reads null past the end of a short column."""
    columns: dict[str, list[Any]] = {name: [] for name in FIELDS}
    kinds = columns["kind"]
    for kind, fields in KINDS.items():
        if marks := picture.layers.get(kind):
            for name, values in zip(COMMON_FIELDS + fields, zip(*marks, strict=True), strict=True):
                column = columns[name]
                column += [None] * (len(kinds) - len(column))
                column += values
            kinds += [kind] * len(marks)
    return columns


def _span(starts: list[Any], ends: list[Any]) -> tuple[float, float]:
    given = {*starts, *ends} - {None}
    return (min(given), max(given)) if given else (0, 0)


def layout(picture: Picture) -> dict[str, Any]:
    """The marks, with the span of each axis and the room around them."""
    marks = _columns(picture)
    across, up = _span(marks["x"], marks["x2"]), _span(marks["y"], marks["y2"])
    has_long_ticks = picture.y_title is not None and not 0.1 <= max(map(abs, up)) < 1000
    return {
        "marks": marks,
        "x": {"title": picture.x_title, "span": across, "ticks": picture.x_ticks},
        "y": {
            "title": picture.y_title,
            "span": up[::-1] if picture.is_y_down else up,
            "ticks": picture.y_ticks,
        },
        "left": max(picture.left_margin, _ROOM_FOR_LONG_TICKS if has_long_ticks else 0),
        "aspect": picture.aspect,
        "height": _HEIGHT + _TALLER if picture.is_tall else _HEIGHT,
    }
