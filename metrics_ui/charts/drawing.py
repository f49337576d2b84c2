"""A picture as JSON: the parameter that the chart in chart.py draws."""

from __future__ import annotations

import json

from metrics_ui.charts.marks import Picture

_HEIGHT = 168
_TALLER = 56
_ROOM_FOR_LONG_TICKS = 78
FIELDS = ("kind", "x", "y", "x2", "y2", "colour", "opacity", "size", "text", "align", "dx", "dy")


def _span(values: list[float | None]) -> tuple[float, float]:
    given = [value for value in values if value is not None]
    return min(given, default=0), max(given, default=0)


def drawing(picture: Picture, zoom: float = 1) -> str:
    """The chart's parameter, as JSON. `zoom` enlarges its height, text and margins."""
    marks = {name: [mark.get(name) for mark in picture.marks] for name in FIELDS}
    up = _span(marks["y"] + marks["y2"])
    has_long_ticks = picture.y_title is not None and not 0.1 <= max(map(abs, up)) < 1000
    fields = {
        "marks": marks,
        "x": {"title": picture.x_title, "span": _span(marks["x"] + marks["x2"])},
        "y": {"title": picture.y_title, "span": up},
        "left": max(picture.left_margin, _ROOM_FOR_LONG_TICKS * has_long_ticks),
        "aspect": picture.aspect,
        "height": _HEIGHT + _TALLER * picture.is_tall,
        "zoom": zoom,
    }
    return json.dumps(fields, allow_nan=False, separators=(",", ":"))


NO_PICTURE = drawing(Picture(""), zoom=0)
