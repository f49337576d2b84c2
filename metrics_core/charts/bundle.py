"""The chart compiled to Vega: as a script for the browser, or drawn as SVG. Neither needs a network."""

from __future__ import annotations

import json
import sys
from functools import cache
from typing import Any

import vl_convert

from metrics_core.charts.chart import chart


@cache
def _vega() -> dict[str, Any]:
    return vl_convert.vegalite_to_vega(chart())


@cache
def fingerprint() -> str:
    """It changes whenever the same drawing might come out differently."""
    return f"{vl_convert.__version__} {json.dumps(chart())}"  # type: ignore[attr-defined]


def packages() -> list[str]:
    """The npm packages that `script` is made of."""
    return [
        f"vega@{vl_convert.get_vega_version()}",
        f"vega-embed@{vl_convert.get_vega_embed_version()}",
        f"vega-lite@{vl_convert.get_vegalite_versions()[-1]}",
    ]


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
