"""All prose, and the small template language that fills it in.

A key is a file's stem and a dotted path inside it. In a template, `{name}` takes a fact, backticks mark
code and `$e_i$` marks a symbol. Facts are never parsed, so a user's text stays text.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "zh")
LISTED_ITEMS = 8
_MARKUP = re.compile(r"(\{\w+\}|`[^`]+`|\$[^$]+\$)")


class Phrase:
    """A piece of prose that has no language yet."""

    __slots__ = ("facts", "key")

    def __init__(self, key: str, /, **facts: object) -> None:
        self.key = key
        self.facts = facts


@dataclass(frozen=True, slots=True)
class Label:
    """A user's text, such as a class name."""

    text: str


@dataclass(frozen=True, slots=True)
class Code:
    text: str


@dataclass(frozen=True, slots=True)
class Variable:
    """A symbol that a sentence mentions."""

    text: str
    subscript: str = ""


@dataclass(frozen=True, slots=True)
class Listing:
    """Things of one kind, as in "rows 1, 4". `items` may be only the first few of `total`."""

    kind: str
    items: Sequence[object]
    total: int


def labels(values: Sequence[object], kind: str = "plain") -> Listing:
    return Listing(kind, [Label(str(value)) for value in values[:LISTED_ITEMS]], len(values))


@cache
def files(lang: str) -> dict[str, Path]:
    if lang not in LANGUAGES:
        raise ValueError(f"lang must be one of {', '.join(LANGUAGES)}, not {lang!r}.")
    return {path.stem: path for path in (Path(__file__).parent / lang).rglob("*.toml")}


@cache
def _read(stem: str, lang: str) -> dict[str, Any]:
    return tomllib.loads(files(lang)[stem].read_text(encoding="utf-8"))


def lookup(key: str, lang: str) -> Any:
    """The template, list or table stored under a key."""
    stem, *path = key.split(".")
    entry: Any = _read(stem, lang)
    for part in path:
        entry = entry[part]
    return entry


@cache
def _parsed(key: str, lang: str) -> list[str]:
    return [piece for piece in _MARKUP.split(lookup(key, lang)) if piece]


def spans(item: object, lang: str) -> Iterator[object]:
    """Resolve phrases and listings to strings, leaving other facts for a printer to set."""
    if isinstance(item, Phrase):
        for piece in _parsed(item.key, lang):
            if piece[0] == "{":
                yield from spans(item.facts[piece[1:-1]], lang)
            elif piece[0] == "`":
                yield Code(piece[1:-1])
            elif piece[0] == "$":
                yield Variable(*piece[1:-1].split("_"))
            else:
                yield piece
    elif isinstance(item, Listing):
        yield from spans(_listed(item, lang), lang)
    elif isinstance(item, tuple):
        for part in item:
            yield from spans(part, lang)
    else:
        yield str(item) if isinstance(item, int) else item


def _listed(listing: Listing, lang: str) -> Phrase:
    comma = lookup("words.comma", lang)
    items = tuple(part for item in listing.items for part in (comma, item))[1:]
    form = "one" if listing.total == 1 else "many"
    phrase = Phrase(f"words.list.{listing.kind}.{form}", items=items)
    if listing.total > len(listing.items):
        return Phrase("words.and_more", listed=phrase, total=listing.total)
    return phrase


def plain(item: object, lang: str) -> str:
    """A phrase as a bare string, for messages and attributes."""
    return "".join(_bare(span, lang) for span in spans(item, lang))


def _bare(span: object, lang: str) -> str:
    if isinstance(span, Label):
        return str(lookup("words.quoted", lang)).format(text=span.text)
    return span.text if isinstance(span, Code | Variable) else str(span)
