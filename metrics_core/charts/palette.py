"""The light theme's colours, for a picture that leaves the page."""

from __future__ import annotations

import re
from functools import cache

from metrics_core.render.html import stylesheet

PAPER, INK = "#ffffff", "#1b1f2a"


@cache
def colours() -> dict[str, str]:
    """By the CSS variable that a mark has as its colour."""
    found = re.findall(r"(--\w+): light-dark\((#\w+),", stylesheet())
    return {f"var({name})": light for name, light in found} | {"var(--ink)": INK, "var(--card)": PAPER}
