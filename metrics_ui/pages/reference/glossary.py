"""The glossary: each term's meaning, its other names, its name in the other language and a worked example."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping
from functools import lru_cache, partial

from metrics_core.locales import LANGUAGES
from metrics_core.locales.glossary import Term, terms
from metrics_core.registry import METRICS
from metrics_core.render.html import LANGUAGE_TAGS
from metrics_ui.pages.markup import render
from metrics_ui.pages.page import Context, Page, Writers
from metrics_ui.table.problems import Event

_LONGEST_QUERY = 100


def _folded(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def _matches(id: str, query: str) -> bool:
    """Whether the query is part of any name of a term, in either language."""
    names = [name for lang in LANGUAGES for name in (terms(lang)[id].name, *terms(lang)[id].other_names)]
    return any(query in _folded(name) for name in names)


@lru_cache(maxsize=16)
def glossary_html(query: str, chosen: str, lang: str) -> str:
    groups: dict[str, list[Term]] = {}
    for term in terms(lang).values():
        if _matches(term.id, _folded(query)):
            groups.setdefault(term.group, []).append(term)
    translations = {LANGUAGE_TAGS[other]: terms(other) for other in LANGUAGES if other != lang}
    return render(
        "glossary",
        lang,
        groups=groups,
        translations=translations,
        query=query,
        chosen=chosen,
        metrics=METRICS,
    )


class GlossaryPage(Page):
    name = layout = "glossary"
    title, description = "glossary.title", "glossary.meaning"
    events = frozenset({"find_term"})

    def __init__(self) -> None:
        self.query = self.chosen = ""

    def handle(self, event: Event) -> None:
        match event:
            case {"text": str(text)}:
                self.query, self.chosen = text[:_LONGEST_QUERY], ""

    def regions(self, context: Context) -> Writers:
        return {"glossary": partial(glossary_html, self.query, self.chosen, context.lang)}

    def to_url(self, is_shared: bool = False) -> dict[str, str]:
        return {"term": self.chosen} if self.chosen else {}

    def from_url(self, fields: Mapping[str, str]) -> None:
        # A bare `#recall` also works before Python has started.
        self.chosen = next((id for id in (fields.get("term"), *fields) if id in terms("en") and id), "")
        if self.chosen:
            self.query = ""

    def rest(self) -> None:
        self.chosen = ""
