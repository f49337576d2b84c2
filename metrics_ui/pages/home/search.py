"""Finding a metric by its name, family or synonym, in either language."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

from metrics_core.locales import LANGUAGES, lookup
from metrics_core.registry import FAMILIES


def _folded(text: str) -> str:
    return re.sub(r"[\s_\-]+", " ", unicodedata.normalize("NFKC", text).casefold()).strip()


@cache
def _terms(family: str, metric: str) -> list[str]:
    terms = [metric]
    for lang in LANGUAGES:
        terms += [lookup(f"{metric}.title", lang), *lookup(f"{metric}.synonyms", lang)]
        terms.append(lookup(f"app.family.{family}.title", lang))
    return [_folded(term) for term in terms]


def _matches(word: str, term: str) -> bool:
    # Latin words match from their start, so that MSE does not find RMSE; Chinese has no spaces to go by.
    return f" {word}" in f" {term}" if word.isascii() else word in term.replace(" ", "")


def find(query: str) -> dict[str, list[str]]:
    """The metrics that match every word, by family. Families with no match are left out."""
    words = _folded(query).removeprefix("sklearn.metrics.").split()
    found = {
        family: [
            metric.name
            for metric in metrics
            if all(any(_matches(word, term) for term in _terms(family, metric.name)) for word in words)
        ]
        for family, metrics in FAMILIES.items()
    }
    return {family: names for family, names in found.items() if names}
