"""The events that drag a prediction or a threshold. The browser adds the pointer's position to them."""

from __future__ import annotations

import math

from metrics_core.charts.marks import Event

# At exactly 0 or 1, a loss can be so large that the rest of its picture is flattened.
OPEN_UNIT = 0.01, 0.99


def round_digits(span: float) -> int:
    """The decimal places that give a drag across `span` some dozens of stops."""
    return math.ceil(-math.log10(span / 25)) if 1e-290 < span < math.inf else 0


def prediction(axis: str, row: int, part: int, span: float, **mapping: object) -> Event:
    """`part` counts the predicted columns. The value is `origin` + `sign` × position, kept `within` limits.

    With `sums_to_one`, the sample's other probabilities make room for it.
    """
    return {"do": "drag", "axis": axis, "row": row, "part": part, "digits": round_digits(span), **mapping}


def threshold(span: float) -> Event:
    return {"do": "threshold", "axis": "x", "digits": round_digits(span)}


def along_curve(curve: str) -> Event:
    """It takes the threshold of the curve's nearest point."""
    return {"do": "threshold", "axis": "xy", "curve": curve}
