"""The ids of utterances. Kaldi puts one before the words, and NIST's trn files put it after them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

_EXTENSION = re.compile(r"\.(?:wav|flac|mp3|sph|ogg|m4a|opus|png|jpe?g|tiff?)$", re.IGNORECASE)
_LAYOUTS = (
    re.compile(r"(?P<key>[^|]{1,200}\.\w{3,4}) ?\|(?P<text>.*)", re.DOTALL),
    re.compile(r"(?P<key>[^\s|,:]{1,200}+)(?:\s*+[|,:]|\s|$)(?P<text>.*)", re.DOTALL),
    re.compile(r"(?P<text>.*)\((?P<key>[\w.-]{1,200}+)(?: -?\d++)?\)", re.DOTALL),
)
# No sentence has one of these: a recording's name, or an utterance's as Kaldi, AISHELL and LJSpeech write it.
_SURE_ID = re.compile(
    rf"(?i){_EXTENSION.pattern}|^(?:utt|utterance|spk|sent|seg)[-_]?\d|^BAC\d+S\d+W\d+$|^LJ\d{{3}}-\d{{4}}$"
)
# These are like ids, but so are U2, CVE-2014-0160 and a telephone number.
_PLAIN_ID = re.compile(
    r"^(?:u|id|s|sample|audio)[-_]?\d"
    r"|^(?=.*[A-Za-z_])(?:\D*+\d){6}|[A-Za-z_-]0\d\d|^\d+-\d+-\d{4}$(?<!(?:19|20)\d\d)"
)
# Nouns such as COVID-19, numbers and dates.
_WORD = re.compile(r"[A-Z][A-Za-z-]*-[\d.]{1,3}|(?!0\d\d)[\d.]+|\d{1,4}[-/]\d\d?[-/]\d{1,4}")
# So many lines seldom begin with a different one of those by chance.
_MANY = 5


class Keyed(NamedTuple):
    """A column split into marks and texts. A cell with no mark has the key ""."""

    keys: list[str]
    texts: list[str]
    is_sure: bool = False


def split(
    column: Sequence[str],
    pattern: re.Pattern[str],
    fits: Callable[[re.Match[str]], object] = bool,
    may_lack: bool = False,
) -> Keyed | None:
    """None unless every filled cell has the mark, or with `may_lack` half of them. Sure if every one has."""
    keys, texts, found, lacking = [], [], 0, 0
    for cell in column:
        match = pattern.fullmatch(cell.strip())
        if match and fits(match):
            found += 1
            keys.append(match["key"])
            texts.append(match["text"].strip())
            continue
        lacking += bool(cell.strip())
        if lacking > (found + 3 if may_lack else 0):
            return None
        keys.append("")
        texts.append(cell)
    return Keyed(keys, texts, not lacking) if found >= 1 + bool(lacking) and found >= lacking else None


def is_plain_id(word: str) -> bool:
    return len(word) <= 200 and " " not in word and bool(_PLAIN_ID.search(word) or _SURE_ID.search(word))


def bare(id: str) -> str:
    """One side may name a recording by its path, and the other by its stem."""
    name = id.rpartition("/")[2].rpartition("\\")[2]
    return _EXTENSION.sub("", name) if "." in name else name


def _may_be_id(match: re.Match[str]) -> bool:
    key, is_last = match["key"], match.start("key") > 0
    if key[-1].isdigit() and key.isascii() and key[0].isalnum():
        return True
    if _EXTENSION.search(key) or match.string[len(key) : len(key) + 1] == "|":
        return True
    return (
        key.isascii() and key[0].isalnum() and bool(re.search(r"[\d_-]" if is_last else r"\d\d\d[^s]|_", key))
    )


def ids_in(column: Sequence[str]) -> Keyed | None:
    found = [each for pattern in _LAYOUTS if (each := _ids_in(column, pattern))]
    return max(found, key=lambda each: each.is_sure, default=None)


def _ids_in(column: Sequence[str], pattern: re.Pattern[str]) -> Keyed | None:
    if not (found := split(column, pattern, _may_be_id, may_lack=True)):
        return None
    ids = [key for key in found.keys if key]
    is_unique = len(set(ids)) == len(ids)
    if not all(map(is_plain_id, ids)):
        is_count = ids[1:] and any({*ids} == {str(n + start) for n in range(len(ids))} for start in (0, 1))
        is_worded = sum(bool(_WORD.fullmatch(id)) for id in ids) * 2 > len(ids)
        # Ids differ from row to row, though a long file may repeat a line by mistake.
        if len(set(ids)) < len(ids) * 0.9 or (is_worded and not is_count and len(ids) < _MANY):
            return None
    stems = list(map(bare, found.keys))
    keys = (
        stems
        if len(set(stems)) == len(set(found.keys)) and stems.count("") == found.keys.count("")
        else found.keys
    )
    return Keyed(keys, found.texts, found.is_sure and is_unique and all(map(_SURE_ID.search, ids)))
