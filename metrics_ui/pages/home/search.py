"""Finding a metric by its name, family or synonym, in either language and however it is spelt."""

from __future__ import annotations

import re
import unicodedata
from difflib import get_close_matches
from functools import cache

from metrics_core.locales import LANGUAGES, lookup
from metrics_core.registry import FAMILIES, METRICS

# A run of Latin letters and digits, or a run of any other script.
_WORD = re.compile(r"[a-z0-9]+|[^\W_a-z0-9]+")
_SHORTEST_CORRECTED = 4
_LIKENESS = 0.78


def _words(text: str) -> list[str]:
    folded = unicodedata.normalize("NFKC", text).casefold().replace("sklearn.metrics.", "")
    return _WORD.findall(re.sub(r"['’^]|(?<=\b[a-z])-(?=\d)", "", folded))


@cache
def _names(metric: str) -> list[list[str]]:
    """The words of each thing that it is called, its own names first."""
    names = [metric, *[lookup(f"{metric}.title", lang) for lang in LANGUAGES]]
    names += [name for lang in LANGUAGES for name in lookup(f"{metric}.synonyms", lang)]
    return list(map(_words, names))


@cache
def _terms(family: str, metric: str) -> list[list[str]]:
    return _names(metric) + [_words(lookup(f"app.family.{family}.title", lang)) for lang in LANGUAGES]


def _is_in(word: str, term: list[str]) -> bool:
    """Latin words match from a start, so that MSE does not find RMSE. Chinese has no spaces to go by."""
    if not word.isascii():
        return word in "".join(term)
    # It may be several words run together, as in f1score.
    return any("".join(term[n:]).startswith(word) for n in range(len(term)))


def _having(word: str) -> set[str]:
    return {
        metric.name
        for family, metrics in FAMILIES.items()
        for metric in metrics
        if any(_is_in(word, term) for term in _terms(family, metric.name))
    }


@cache
def _vocabulary() -> list[str]:
    terms = [term for metric in METRICS for term in _names(metric)]
    return sorted({word for term in terms for word in (*term, "".join(term))})


def _having_any_spelling(word: str) -> set[str]:
    if found := _having(word):
        return found
    if word.isascii():
        is_long = len(word) >= _SHORTEST_CORRECTED
        alike = get_close_matches(word, _vocabulary(), 1, _LIKENESS) if is_long else []
    else:
        # A sentence in Chinese is one run, with the metric's name somewhere in it.
        inside = [known for known in _vocabulary() if len(known) > 1 and known in word]
        alike = [max(inside, key=len)] if inside else get_close_matches(word, _vocabulary(), 1, 0.6)
    return _having(alike[0]) if alike else set()


def _matches(query: str) -> set[str]:
    """Those with all of its words, or else with as many as can be, the rarest first."""
    fillers = {word for lang in LANGUAGES for word in lookup("app.home.ignored_words", lang)}
    words = _words(query)
    having = [_having_any_spelling(word) for word in [w for w in words if w not in fillers] or words]
    if words and not any(having):
        return set()
    found = set(METRICS)
    for metrics in sorted(filter(None, having), key=len):
        found = found & metrics or found
    return found


def find(query: str) -> dict[str, list[str]]:
    """The matching metrics by family. Families with no match are left out."""
    matches = _matches(query)
    found = {family: [m.name for m in metrics if m.name in matches] for family, metrics in FAMILIES.items()}
    return {family: names for family, names in found.items() if names}


def best_match(query: str) -> str | None:
    """The one that has the query as a whole name, or else a commonly taught one."""
    whole = "".join(_words(query))

    def rank(metric: str) -> tuple[bool, bool, bool]:
        names = ["".join(name) for name in _names(metric)]
        return whole not in names, not METRICS[metric].is_common, whole not in names[: 1 + len(LANGUAGES)]

    listed = [name for names in find(query).values() for name in names]
    return min(listed, key=rank) if whole and listed else None
