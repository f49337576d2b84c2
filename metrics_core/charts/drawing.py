"""A picture as JSON: the parameter that the chart in chart.py draws."""

from __future__ import annotations

import json
import math
from typing import Any

from metrics_core.charts.marks import COMMON_FIELDS, KINDS, Picture

_HEIGHT = 260
_TALLER = 60
_ROOM_FOR_LONG_TICKS = 88
# In pixels, around the plot.
TOP, RIGHT, BOTTOM = 24, 14, 44
FIELDS = ("kind", "x", "y", "x2", "y2", "colour", "opacity", "size", "text", "align", "dx", "dy", "room")
# A coordinate keeps this many digits of its axis's span, which is finer than a pixel.
_DIGITS = 5
_to_json = json.JSONEncoder(allow_nan=False, check_circular=False, separators=(",", ":")).encode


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


def _round_axis(columns: dict[str, list[Any]], start: str, end: str) -> tuple[float, float]:
    """Round the coordinates along one axis, and return their span."""
    given = {*columns[start], *columns[end]} - {None}
    low, high = (min(given), max(given)) if given else (0, 0)
    if 1e-9 < high - low < 10**_DIGITS:
        scale = 10 ** (_DIGITS - math.ceil(math.log10(high - low)))
        rounded = {value: round(value * scale) / scale for value in given}
        for name in start, end:
            columns[name] = list(map(rounded.get, columns[name]))
    return low, high


def layout(picture: Picture) -> dict[str, Any]:
    """The marks, with the span of each axis and the room around them."""
    marks = _columns(picture)
    across, up = _round_axis(marks, "x", "x2"), _round_axis(marks, "y", "y2")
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


def drawing(picture: Picture, zoom: float = 1) -> str:
    """The chart's parameter, as JSON. `zoom` enlarges its height, text and margins."""
    return _to_json(layout(picture) | {"zoom": zoom, "targets": picture.targets})
