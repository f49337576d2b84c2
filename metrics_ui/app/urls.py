"""A page as an address, and back. docs/formats.md is the specification."""

from __future__ import annotations

import re
from dataclasses import replace
from urllib.parse import parse_qsl, unquote, urlencode, urljoin, urlsplit

from metrics_core.locales import LANGUAGES, Label, Phrase
from metrics_ui.app.tab import Tab, is_page
from metrics_ui.table.catalogue import TABLE_PAGES
from metrics_ui.table.links import from_token

# A static site has a folder for each page, with a file in it for each language.
_PATH = re.compile(r"(?P<page>.*?)/?(?:(?P<file>\w+)\.html)?", re.DOTALL)
_LONGEST_NAME = 60


def language_of(tag: str | None) -> str | None:
    """The app's language for a tag such as zh-CN."""
    primary = (tag or "").lower().replace("_", "-").partition("-")[0]
    return primary if primary in LANGUAGES else None


def _address(tab: Tab, path: str, is_shared: bool, is_embedded: bool) -> str:
    query = f"lang={tab.lang}&embed=1" if is_embedded else f"lang={tab.lang}"
    fragment = urlencode(tab.current.to_url(is_shared), safe=",")
    return f"{path}?{query}#{fragment}" if fragment else f"{path}?{query}"


def address_of(tab: Tab, is_shared: bool = False) -> str:
    """The page as it stands, from the home page's address on."""
    return _address(tab, tab.page and tab.page + tab.host.page_suffix, is_shared, tab.is_embedded)


def link_to(tab: Tab, is_embedded: bool = False) -> str:
    """The page's whole address, with its table, as others can open it."""
    return _address(tab, tab.shared_address(tab.page), True, is_embedded)


def arrive(tab: Tab, address: str, base: str = "/") -> dict[str, str]:
    """Go to the page and language of an address. Gives the fields after its `#`."""
    parts = urlsplit(address)
    tab.base = urljoin(address, base)
    tab.lan_url = tab.host.lan_url(tab.base)
    path = _PATH.fullmatch(parts.path[len(urlsplit(tab.base).path) :])
    assert path
    query = dict(parse_qsl(parts.query))
    tab.lang = language_of(query.get("lang")) or language_of(path["file"]) or tab.lang
    tab.is_embedded = query.get("embed") == "1"
    name = unquote(path["page"])
    if not is_page(name):
        tab.complaint = Phrase("app.no_page", name=Label(name[:_LONGEST_NAME]))
    tab.go(name if is_page(name) else "")
    return dict(reversed(parse_qsl(parts.fragment, keep_blank_values=True)))


def open_fields(tab: Tab, fields: dict[str, str], is_revisit: bool) -> None:
    """On a revisit, a link's table may take the place of another link's, but never of the learner's work."""
    token, own = fields.get("data"), tab.data.state
    if tab.page in TABLE_PAGES and token is not None:
        page = tab.metric_page(tab.page)
        has_work = bool(own.tables or own.examples) and not page.editor.dataset.is_from_link
        if is_new := not (is_revisit and has_work):
            saved = from_token(token)
            page = tab.open_saved(replace(saved, dataset=replace(saved.dataset, is_from_link=True)))
        if is_new or token == page.token:
            page.opened_link = page.editor.dataset, token
    tab.current.from_url(fields)
