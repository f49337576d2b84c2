"""What surrounds a page's regions: the top bar, and the layout that places them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Literal

from markupsafe import Markup

from metrics_core.locales import Phrase, lookup
from metrics_core.registry import FAMILIES
from metrics_ui.pages.markup import render

# The pages other than home and the metrics, and where their words are.
SECTIONS = {
    "learn": "learn",
    "rates": "rates",
    "practice": "practice",
    "compare": "compare",
    "lessons": "authoring",
    "worksheets": "practice.worksheets",
    "marking": "marking",
    "glossary": "glossary",
    "formulas": "formulas",
}
# Those that share one entry of the bar, which leads to the first. Each has a layout of its own name.
TEACHING = ("lessons", "worksheets", "marking")


@lru_cache(maxsize=256)
def bar_html(page: str, lang: str, complaint: Phrase | None = None, lan_url: str | None = None) -> str:
    return render(
        "bar",
        lang,
        families=FAMILIES,
        sections=SECTIONS,
        teaching=TEACHING,
        page=page,
        complaint=complaint,
        lan_url=lan_url,
    )


@cache
def teaching_html(page: str, lang: str) -> str:
    return render("teaching", lang, sections={name: SECTIONS[name] for name in TEACHING}, page=page)


def window_title(key: str, lang: str) -> str:
    title, name = lookup(key, lang), lookup("app.name", lang)
    return str(name) if title == name else f"{title} · {name}"


def filled_layout(layout: str, contents: Mapping[str, str]) -> str:
    """`contents` is the HTML of regions and the SVG of charts, by name. A layout has no words of its own."""

    def region(name: str, waits_for: Literal["drag", "paint", "picture"] | None = None) -> Markup:
        """`Region` in static/regions.js says when each kind of waiting applies."""
        waiting = Markup(' data-waits-for="{}"').format(waits_for) if waits_for else ""
        return Markup('<div{} data-region="{}">{}</div>').format(
            waiting, name, Markup(contents.get(name, ""))
        )

    def chart(name: str) -> Markup:
        # The caption and the working say in words what the picture shows.
        box = Markup('<div data-chart="{}" aria-hidden="true">{}</div>')
        return box.format(name, Markup(contents.get(name, "")))

    above = str(region("teaching")) if layout in TEACHING else ""
    return above + render(f"layouts/{layout}", "en", region=region, chart=chart)


@cache
def empty_layout(layout: str) -> str:
    return filled_layout(layout, {})
