"""The chart compiled to Vega: as a script for the browser, or drawn as SVG. Neither needs a network."""

from __future__ import annotations

import json
import sys
from functools import cache
from typing import Any

import vl_convert

from metrics_ui.charts.chart import chart


@cache
def _vega() -> dict[str, Any]:
    return vl_convert.vegalite_to_vega(chart())


def script() -> str:
    """A JavaScript module that exports Vega-Embed and the chart's specification."""
    library = vl_convert.javascript_bundle("const embed = vegaEmbed; export { embed };")
    return f"{library}\nexport const specification = {json.dumps(_vega())};"


def svg(drawing: str) -> str:
    """A drawing as the browser would show it."""
    given = {"name": "picture", "value": json.loads(drawing)}
    signals = [given if signal["name"] == "picture" else signal for signal in _vega()["signals"]]
    return vl_convert.vega_to_svg({**_vega(), "signals": signals})


if __name__ == "__main__":
    sys.stdout.buffer.write(script().encode())
