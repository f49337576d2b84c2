"""The page that gives the licence of everything that the static site ships."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Callable
from pathlib import Path

from metrics_core.charts.bundle import packages
from metrics_core.render import html
from metrics_ui.hosts.assets import STATIC
from metrics_ui.hosts.browser.runtime import Runtime, programs
from metrics_ui.hosts.browser.runtime.cache import cached
from metrics_ui.pages.markup import render

_FONTS = {"STIX Two Math": html.ASSETS, "Source Sans 3, Source Code Pro": STATIC}


def _of_chart_script(report: Callable[[str], None]) -> list[tuple[str, str]]:
    """The bundle of Vega has no notices in it, so they are read from the packages that it was made of."""
    wanted = packages()

    def download() -> bytes:
        report("Downloading the licences of Vega and its dependencies with npm")
        with tempfile.TemporaryDirectory() as folder:
            command = [*programs.npm(), "install", "--ignore-scripts", "--no-audit", "--prefix", ".", *wanted]
            failure = "npm could not download Vega's licences. The first build needs the network."
            programs.run(command, Path(folder), failure)
            paths = sorted(Path(folder).glob("node_modules/*/[Ll][Ii][Cc][Ee][Nn][CcSs][Ee]*"))
            return json.dumps(
                [(path.parent.name, path.read_text(encoding="utf-8")) for path in paths]
            ).encode()

    return [(name, text) for name, text in json.loads(cached("-".join(["licences", *wanted]), download))]


def licences_page(runtime: Runtime, report: Callable[[str], None]) -> str:
    found = [(f"{name} {version}", text) for name, version, text in runtime.licences]
    found += [(name, (folder / "OFL.txt").read_text(encoding="utf-8")) for name, folder in _FONTS.items()]
    names_by_text: dict[str, list[str]] = {}
    for name, text in found + _of_chart_script(report):
        names_by_text.setdefault(text.strip(), []).append(name)
    return render("site_licences", "en", licences=names_by_text)
