"""The scripts, styles and fonts that both hosts give the browser."""

from __future__ import annotations

import re
import subprocess
import sys
import threading
import tomllib
from functools import cache
from pathlib import Path

from metrics_core import homework
from metrics_core.render import html

_PACKAGE = Path(__file__).parents[1]
STATIC = _PACKAGE / "static"
CHART_SCRIPT = "vega.js"
ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="4" '
    'fill="#4338ca"/><path d="M4 6h8M4 10h8" stroke="#fff" stroke-width="2"/></svg>'
)
_PAPER_STYLE = Path(homework.__file__).with_name("paper.css")
_STYLES = (
    "frame.css",
    "app.css",
    "metric.css",
    "pictures.css",
    "masks.css",
    "projector.css",
    "data.css",
    "sentences.css",
    "rates.css",
    "learning.css",
    "player.css",
    "authoring.css",
    "homework.css",
    "marking.css",
    "home.css",
    "reference.css",
    "embed.css",
)
# The CSS variable for each of the theme's settings.
_COLOURS = {
    "accent": "primaryColor",
    "paper": "backgroundColor",
    "card": "secondaryBackgroundColor",
    "ink": "textColor",
}
# A string, which stays, or else a comment or space that means nothing.
_PADDING = re.compile(r"""("[^"]*")|/\*.*?\*/\n?|(?<=[{};:,]) +| +(?=[{}])""", re.DOTALL)
_making_chart_script = threading.Lock()


def app_script() -> Path:
    """An installed package carries Streamlit's entry points inside it; a checkout has them at its root."""
    installed = _PACKAGE / "streamlit_app" / "app.py"
    return installed if installed.exists() else _PACKAGE.parent / "app.py"


def _theme() -> str:
    settings = (app_script().parent / ".streamlit" / "config.toml").read_text(encoding="utf-8")
    theme = tomllib.loads(settings)["theme"]
    pairs = {name: (theme["light"][key], theme["dark"][key]) for name, key in _COLOURS.items()}
    both = "".join(f"--{name}: light-dark({light}, {dark});" for name, (light, dark) in pairs.items())
    only_light = "".join(f"--{name}: {light};" for name, (light, _) in pairs.items())
    return (
        f":root, .app, .working {{{both}}}\n"
        f"@supports not (color: light-dark(#000, #fff)) {{ :root, .app, .working {{{only_light}}} }}"
    )


def files(host_folder: Path) -> dict[str, bytes]:
    """By name, with a host's own scripts. The chart's script is apart, as it takes a while to make."""
    paths = [*host_folder.glob("*.js"), *STATIC.glob("*.js")]
    paths += [*STATIC.glob("*.woff2"), *html.ASSETS.glob("*.woff2")]
    styles = [html.ASSETS / "working.css", _PAPER_STYLE, *[STATIC / name for name in _STYLES]]
    stylesheet = "\n".join([*[path.read_text(encoding="utf-8") for path in styles], _theme()])
    return {path.name: path.read_bytes() for path in paths} | {
        "styles.css": _PADDING.sub(r"\1", stylesheet).encode()
    }


def chart_script() -> bytes:
    with _making_chart_script:
        return _chart_script()


@cache
def _chart_script() -> bytes:
    """Another process makes it, which spares a server 200 MB and two seconds of holding everyone up."""
    command = [sys.executable, "-m", "metrics_core.charts.bundle"]
    made = subprocess.run(command, cwd=_PACKAGE.parent, capture_output=True)
    if made.returncode:
        raise RuntimeError(f"The chart's script could not be made:\n{made.stderr.decode(errors='replace')}")
    return made.stdout
