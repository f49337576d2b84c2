"""A teacher's own terms, such as 查准率 for 精确率, put in place of the built-in ones."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache

from metrics_core.render.document import Prose

# Each built-in term, with the teacher's.
Terms = tuple[tuple[str, str], ...]
Reword = Callable[[str], str]


@lru_cache(maxsize=8)
def rewording(terms: Terms) -> Reword:
    """Whole words are replaced in one pass, the longest first, and a capital at the start is kept."""
    if not terms:
        return str
    ordered = sorted(terms, key=lambda pair: -len(pair[0]))
    edge = "(?:(?<![A-Za-z])|(?![A-Za-z]))"
    found = "|".join(f"({re.escape(term)})" for term, _ in ordered)
    pattern = re.compile(f"{edge}(?:{found}){edge}", re.IGNORECASE)

    def own(match: re.Match[str]) -> str:
        word = ordered[(match.lastindex or 1) - 1][1]
        return word[0].upper() + word[1:] if match[0][:2].istitle() and match[0][1:2].islower() else word

    return lru_cache(maxsize=512)(lambda text: pattern.sub(own, text))


def reworded(prose: Prose, reword: Reword) -> Prose:
    """Class names and notation stay as they are."""
    return prose if reword is str else tuple([reword(s) if type(s) is str else s for s in prose])
