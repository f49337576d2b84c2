"""Links from the first mention of each term to the glossary."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from html import escape

from metrics_core.locales import plain
from metrics_core.locales.glossary import terms

# Users' text cannot match this, because its angle brackets are escaped.
_NOT_PROSE = r"<(math|code|bdi|a|button)\b.*?</\1>|<[^>]*>"
# Everyday words, or words that the prose also uses in another sense.
_UNLINKED = ("sample", "score", "proportion", "maximum", "loss", "predicted_positive", "deviance")
_LONGEST_CACHED = 2_000
_NONE_SEEN = frozenset[str]()


@cache
def _ids(lang: str) -> dict[str, str]:
    return {escape(term.name).lower(): term.id for term in terms(lang).values()}


@cache
def _mentions(lang: str) -> re.Pattern[str]:
    either = "|".join(map(re.escape, sorted(_ids(lang), key=len, reverse=True)))
    name = rf"(?<![\w-])({either})(?:e?s)?(?![\w-])" if lang == "en" else f"({either})"
    return re.compile(f"{_NOT_PROSE}|{name}", re.IGNORECASE)


@cache
def _opening(id: str, lang: str) -> str:
    # Another tab leaves this page as it is: its table, its traced number and how far it was read.
    meaning = escape(plain(terms(lang)[id].meaning, lang))
    return f'<a class="term" href="./glossary?lang={lang}#{id}" target="_blank" title="{meaning}">'


@lru_cache(maxsize=2048)
def _linked(paragraph: str, seen: frozenset[str], lang: str) -> tuple[str, frozenset[str]]:
    found = set(seen)

    def link(match: re.Match[str]) -> str:
        id = match[2] and _ids(lang).get(match[2].lower())
        if not id or id in found or id in _UNLINKED:
            return match[0]
        found.add(id)
        return f"{_opening(id, lang)}{match[0]}</a>"

    return f"<p>{_mentions(lang).sub(link, paragraph)}</p>", frozenset(found)


def with_term_links(html: str, lang: str) -> str:
    """HTML with the terms of its plain paragraphs linked. An edit leaves most of those as they were."""
    first, *runs = html.split("<p>")
    parts, seen = [first], _NONE_SEEN
    for run in runs:
        paragraph, _, rest = run.partition("</p>")
        link = _linked if len(paragraph) <= _LONGEST_CACHED else _linked.__wrapped__
        linked, seen = link(paragraph, seen, lang)
        parts += linked, rest
    return "".join(parts)
