"""A picture as JSON: the parameter that the chart in chart.py draws."""

from __future__ import annotations

from metrics_core.charts.layout import layout
from metrics_core.charts.marks import Picture
from metrics_core.compact_json import to_json


def drawing(picture: Picture, zoom: float = 1) -> str:
    """The chart's parameter, as JSON. `zoom` enlarges its height, text and margins."""
    return to_json(layout(picture) | {"zoom": zoom, "targets": picture.targets}).decode()
