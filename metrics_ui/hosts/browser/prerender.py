"""Each page of the static site as HTML that reads at once, with its example solved and its pictures drawn."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from metrics_core.charts import bundle
from metrics_core.locales import LANGUAGES, Phrase, plain
from metrics_core.render.html import LANGUAGE_TAGS
from metrics_ui.app.session import Session
from metrics_ui.hosts.assets import ICON
from metrics_ui.hosts.browser.host import BrowserHost
from metrics_ui.hosts.browser.runtime.cache import cached
from metrics_ui.pages.frame import bar_html, filled_layout, window_title
from metrics_ui.pages.markup import render

# What would otherwise be drawn at random. Worksheets draws a seed of its own once Python has started.
_FIELDS = {"practice": {"problem": "accuracy_score.1.1"}, "worksheets": {"seed": "1"}}
_LINK = re.compile(r'href="\./([\w-]*)\?lang=(\w+)')
_TAG = re.compile(r"<[^>]+>")
# Half of the bytes: what only a live chart needs, defaults, and digits past a hundredth of a pixel.
_NEEDLESS = re.compile(
    r' (?:role|aria-\w+|pointer-events|font-family)="[^"]*"| (?:\w+-)?opacity="1"| font-weight="normal"'
    r'|<g [^>]*/>|<path class="(?:back|fore)ground"[^>]*/>| class="mark-[^"]*"'
    r"|(?<=\.\d\d)\d+"
)
_EARLY_SCRIPT = Path(__file__).with_name("early.js")


@dataclass(frozen=True, slots=True)
class Scripts:
    """Addresses, from the home page's."""

    folder: str
    modules: Sequence[str]
    worker: str


@dataclass(frozen=True, slots=True)
class _Body:
    lang: str
    title: str
    description: str
    bar: str
    main: str = ""


def file_of(page: str, lang: str) -> str:
    """The first language's file is the one that the page's address leads to."""
    name = "index.html" if lang == LANGUAGES[0] else f"{lang}.html"
    return f"{page}/{name}" if page else name


@cache
def _svg(drawing: str) -> str:
    key = hashlib.sha256(f"{bundle.fingerprint()}{drawing}".encode()).hexdigest()[:24]
    svg = cached(f"picture-{key}", lambda: bundle.svg(drawing).encode()).decode()
    return _TAG.sub(lambda tag: _NEEDLESS.sub("", tag[0]), svg)


def _body(name: str, lang: str) -> _Body:
    session = Session(BrowserHost(), lang)
    session.handle({"do": "go", "page": name})
    page = session.current
    page.from_url(_FIELDS.get(name, {}))
    while page.work():
        pass
    contents = {region: write() for region, write in session.regions().items()}
    contents |= {chart: _svg(drawing) for chart, draw in page.charts().items() if (drawing := draw())}
    description = plain(Phrase(page.description), lang)
    main = filled_layout(page.layout, contents)
    return _Body(lang, window_title(page.title, lang), description, contents["bar"], main)


def _linked(html: str, is_by_file: bool) -> Markup:
    """Links lead straight to a page's folder or, for a reader without scripts, to its file in a language."""

    def link(match: re.Match[str]) -> str:
        page, lang = match.groups()
        path = file_of(page, lang) if is_by_file else f"{page}/" if page else ""
        return f'href="./{path}?lang={lang}'

    return Markup(_LINK.sub(link, html))


def _document(page: str | None, bodies: Sequence[_Body], scripts: Scripts) -> str:
    """It shows the first of the bodies. early.js swaps in another if the reader wants its language."""
    lang = bodies[0].lang
    return render(
        "site_page",
        lang,
        page=page,
        bodies=bodies,
        linked=lambda html: _linked(html, is_by_file=lang != LANGUAGES[0]),
        tags=LANGUAGE_TAGS,
        files={other: file_of(page or "", other) for other in LANGUAGES},
        problem=_FIELDS.get(page or "", {}).get("problem"),
        scripts=scripts,
        icon=f"data:image/svg+xml,{quote(ICON)}",
        early=Markup(_EARLY_SCRIPT.read_text(encoding="utf-8")),
        in_language=lambda key, other: plain(Phrase(key), other),
    )


def page_files(page: str, scripts: Scripts) -> dict[str, str]:
    bodies = [_body(page, lang) for lang in LANGUAGES]
    others = {file_of(page, body.lang): _document(page, [body], scripts) for body in bodies[1:]}
    return {file_of(page, LANGUAGES[0]): _document(page, bodies, scripts), **others}


def empty_page(scripts: Scripts) -> str:
    """It stands in for any page when there is no network, until Python has written that page."""
    bodies = [_Body(lang, window_title("app.name", lang), "", bar_html("", lang)) for lang in LANGUAGES]
    return _document(None, bodies, scripts)
