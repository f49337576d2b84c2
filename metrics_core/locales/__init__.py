"""All prose, and the small template language that fills it in.

A key is a file's stem and a dotted path inside it. Files of one name in different folders are read as one.
In a template, `{name}` takes a fact, backticks mark
code and `$e_i$` marks a symbol. Facts are never parsed, so a user's text stays text. Whatever a language
lacks is taken from English.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "zh")
LISTED_ITEMS = 8
_CHINESE = re.compile("[一-鿿]")
_MARKUP = re.compile(r"(\{\w+\}|`[^`]+`|\$[^$]+\$)")


class Phrase:
    """A piece of prose that has no language yet."""

    __slots__ = ("facts", "key")

    def __init__(self, key: str, /, **facts: object) -> None:
        self.key = key
        self.facts = facts


# One text for every language, or a text for each.
Words = str | Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Text:
    """Prose that is not in the files, such as the docstring of a user's metric. It has no markup."""

    en: str
    zh: str = ""

    @classmethod
    def of(cls, words: Words, default: str = "") -> Text:
        given = {"en": words} if isinstance(words, str) else dict(words)
        if not given.keys() <= {*LANGUAGES} or not all(isinstance(text, str) for text in given.values()):
            raise ValueError(f"Give a text, or a text for each of {', '.join(LANGUAGES)}, not {words!r}.")
        return cls(given.get("en") or default or given.get("zh", ""), given.get("zh", ""))

    @classmethod
    def at(cls, key: str, /, **facts: object) -> Text:
        return cls(*[plain(Phrase(key, **facts), lang) for lang in LANGUAGES])

    def in_language(self, lang: str) -> str:
        return str(getattr(self, lang) or self.en)


class _Verbatim(str):
    """A `Text` in one language, which is never read as a template."""

    __slots__ = ()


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
def files(lang: str) -> dict[str, list[Path]]:
    if lang not in LANGUAGES:
        raise ValueError(f"lang must be one of {', '.join(LANGUAGES)}, not {lang!r}.")
    found: dict[str, list[Path]] = {}
    for path in sorted((Path(__file__).parent / lang).rglob("*.toml")):
        found.setdefault(path.stem, []).append(path)
    return found


def _merge(table: dict[str, Any], more: Mapping[str, Any]) -> dict[str, Any]:
    for key, entry in more.items():
        if key in table and not isinstance(entry, dict):
            raise ValueError(f"Two files of prose both have {key}.")
        table[key] = _merge(table.get(key, {}), entry) if isinstance(entry, dict) else entry
    return table


_added: dict[str, Mapping[str, Any]] = {}


def add_prose(stem: str, table: Mapping[str, Any]) -> None:
    """Take a table of `Text`s as if it were a file of this name."""
    _added[stem] = table


def _in_language(entry: Any, lang: str) -> Any:
    if isinstance(entry, Mapping):
        return {key: _in_language(part, lang) for key, part in entry.items()}
    return _Verbatim(entry.in_language(lang)) if isinstance(entry, Text) else entry


@cache
def _read(stem: str, lang: str) -> Any:
    if stem not in files(lang):
        return _in_language(_added[stem], lang)
    return reduce(_merge, [tomllib.loads(path.read_text(encoding="utf-8")) for path in files(lang)[stem]])


@cache
def lookup(key: str, lang: str) -> Any:
    """The template, list or table stored under a key."""
    stem, *path = key.split(".")
    try:
        entry = _read(stem, lang)
        for part in path:
            entry = entry[part]
    except KeyError:
        if lang == "en":
            raise
        return lookup(key, "en")
    return entry


@dataclass(frozen=True, slots=True)
class _Field:
    """The place of a fact in a template."""

    name: str


def _piece(markup: str) -> object:
    if markup[0] == "{":
        return _Field(markup[1:-1])
    if markup[0] == "`":
        return Code(markup[1:-1])
    return Variable(*markup[1:-1].split("_")) if markup[0] == "$" else markup


@cache
def _parsed(key: str, lang: str) -> list[object]:
    template = lookup(key, lang)
    if isinstance(template, _Verbatim):
        return ["".join(template)]
    return [_piece(markup) for markup in _MARKUP.split(template) if markup]


@cache
def takes_facts(key: str, lang: str) -> bool:
    """Whether a template has a place for any fact. One that has none always reads the same."""
    return any(isinstance(piece, _Field) for piece in _parsed(key, lang))


def spans(item: object, lang: str) -> list[object]:
    """Resolve phrases and listings to strings, leaving other facts for a printer to set."""
    found: list[object] = []
    _resolve(item, lang, found)
    return found


def _resolve(item: object, lang: str, found: list[object]) -> None:
    if isinstance(item, Phrase):
        for piece in _parsed(item.key, lang):
            if type(piece) is not _Field:
                found.append(piece)
            elif type(fact := item.facts[piece.name]) is str:
                found.append(fact)
            else:
                _resolve(fact, lang, found)
    elif isinstance(item, tuple):
        for part in item:
            if type(part) is str:
                found.append(part)
            else:
                _resolve(part, lang, found)
    elif isinstance(item, Listing):
        _resolve(_listed(item, lang), lang, found)
    elif isinstance(item, Text):
        found.append(item.in_language(lang))
    else:
        found.append(str(item) if isinstance(item, int) else item)


def _listed(listing: Listing, lang: str) -> Phrase:
    items = [lookup("words.comma", lang)] * (2 * len(listing.items) - 1)
    items[::2] = listing.items
    form = "one" if listing.total == 1 else "many"
    phrase = Phrase(f"words.list.{listing.kind}.{form}", items=tuple(items))
    if listing.total > len(listing.items):
        return Phrase("words.and_more", listed=phrase, total=listing.total)
    return phrase


def plain(item: object, lang: str) -> str:
    """A phrase as a bare string, for messages and attributes."""
    if isinstance(item, Phrase) and not takes_facts(item.key, lang):
        return _fixed_plain(item.key, lang)
    return "".join([span if type(span) is str else _bare(span, lang) for span in spans(item, lang)])


@cache
def _fixed_plain(key: str, lang: str) -> str:
    return "".join([_bare(span, lang) for span in _parsed(key, lang)])


def _bare(span: object, lang: str) -> str:
    if isinstance(span, Label):
        return str(lookup("words.quoted", lang)).format(text=span.text)
    return span.text if isinstance(span, Code | Variable) else str(span)


def is_chinese(spans: Sequence[object]) -> bool:
    """Whether a name among these spans needs quotes, since Chinese has no spaces to set it apart."""
    return any(type(span) is str and _CHINESE.search(span) for span in spans)
