"""What search can find: the metrics, the other pages and the glossary's terms, with all their names."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from metrics_core.locales import LANGUAGES, Phrase, lookup
from metrics_core.locales.glossary import terms
from metrics_core.registry import FAMILIES, METRICS
from metrics_ui.pages.frame import SECTIONS


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    page: str
    title: Phrase
    meaning: Phrase
    own_names: tuple[str, ...]
    other_names: tuple[str, ...]
    # Names that it shares with the rest of its family.
    group_names: tuple[str, ...] = ()
    # The id of a term, on the glossary's page.
    term: str = ""

    @property
    def is_metric(self) -> bool:
        return self.page in METRICS

    @property
    def is_common(self) -> bool:
        return self.is_metric and METRICS[self.page].is_common

    @property
    def fields(self) -> dict[str, str]:
        """What follows the `#` in its address."""
        return {"term": self.term} if self.term else {}


def _in_each_language(key: str) -> tuple[str, ...]:
    return tuple(lookup(key, lang) for lang in LANGUAGES)


def _listed(key: str) -> tuple[str, ...]:
    return tuple(name for lang in LANGUAGES for name in lookup(key, lang))


def _metrics() -> Iterator[Entry]:
    for family, metrics in FAMILIES.items():
        for name in (metric.name for metric in metrics):
            yield Entry(
                name,
                Phrase(f"{name}.title"),
                Phrase(f"{name}.meaning"),
                (name, *_in_each_language(f"{name}.title")),
                _listed(f"{name}.synonyms"),
                _in_each_language(f"app.family.{family}.title"),
            )


def _pages() -> Iterator[Entry]:
    for page, key in SECTIONS.items():
        others = _listed(f"search.pages.{page}") if page in lookup("search.pages", "en") else ()
        names = page, *_in_each_language(f"{key}.title")
        yield Entry(page, Phrase(f"{key}.title"), Phrase(f"{key}.meaning"), names, others)


def _terms() -> Iterator[Entry]:
    """A term that is a metric's title is left to that metric's page."""
    titles = {lookup(f"{name}.title", "en").casefold() for name in METRICS}
    for id, term in terms("en").items():
        if term.name.casefold() not in titles:
            versions = [terms(lang)[id] for lang in LANGUAGES]
            yield Entry(
                "glossary",
                Phrase(f"glossary.terms.{id}.name"),
                term.meaning,
                (),
                tuple(name for version in versions for name in (version.name, *version.other_names)),
                term=id,
            )


def entries() -> list[Entry]:
    """In the order that settles a tie."""
    return [*_metrics(), *_pages(), *_terms()]
