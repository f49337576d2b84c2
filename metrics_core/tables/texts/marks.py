"""What stands around sentences and is no part of them: labels, list marks, ids, quotation marks and gaps."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from metrics_core.locales import Label, Phrase
from metrics_core.tables.texts.gaps import without_gaps
from metrics_core.tables.texts.ids import Keyed, ids_in, split
from metrics_core.tables.texts.names import side_named, side_of_heading, words_in

# The references, and then the predictions.
Columns = Sequence[Sequence[str]]

_NUMBER = (
    r"(?i:(?:sentence|sample|example|line|q|例|句子?) ?)?[(（\[]?\d{1,6}(?:[)）\]、.．:：]| [-–](?= \D))"
    r"|#\d{1,6}(?=\s)"
    r"|[(（]?(?:[a-z]|[ivx]{2,4})(?:[)）]|\.(?=\s))|[①-⒛]|[一二三四五六七八九十]、"
)
_BULLET = r"[•·●▪◦‣\uf0b7]|[-*+–—>](?=\s|$)"
LIST_MARK = re.compile(f"{_NUMBER}|{_BULLET}")
_NUMBERED, _BULLETED = [re.compile(f"(?P<key>{mark})(?P<text>.*)", re.DOTALL) for mark in (_NUMBER, _BULLET)]
_LABELLED = re.compile(r"(?P<key>[^:：]{1,30})[:：](?P<text>.*)", re.DOTALL)
_SIDES = ("true", "predicted", "either")
_SPEAKER = re.compile(r"(?i)speaker|说话人|发言人")
_QUOTED = re.compile(r"""(?P<key>["'“‘「«`])(?P<text>.*)["'”’」»`][,.;，。；]?""", re.DOTALL)
_LONE_QUOTE = re.compile(r"""["“「«`]|(?<!\w)['‘]|'(?!\w)""")
# A model's special tokens, the joints of subwords, Markdown's bold type, and times.
_MARKUP = re.compile(r"</?s>|<pad>|<\|[\w.]{1,30}\|>|@@ |▁|\*\*(\w[^*\n]{0,200})\*\*|\[\d\d:[\d:.]{2,9}\]")
# German dates, decimals and times of day.
_OWN_NUMBER = re.compile(
    r"\[?\d+(?:[.:、]\d|\. ?(?:Januar|Februar|März|April|Mai|Ju[nl]i|August|Oktober|(?:Sept|Nov|Dez)ember)\b)"
)


class Marks(NamedTuple):
    """`columns` are without the marks. Unless `is_sure`, the marks may be words, so the learner is asked."""

    kind: str
    example: str
    columns: Columns
    is_sure: bool

    def phrase(self, id: str) -> Phrase:
        return Phrase(f"data.marks.{id}", marks=Phrase(f"data.marks.{self.kind}"), text=Label(self.example))


def _ordinal(mark: str) -> int:
    digits = re.search(r"\d+", unicodedata.normalize("NFKC", mark))
    if mark[-1] == "、" and not digits:
        return int(unicodedata.numeric(mark[0]))
    return int(digits[0]) if digits else ord(mark[-2]) - ord("a") + 1


def _numbers(column: Sequence[str]) -> Keyed | None:
    found = split(column, _NUMBERED, may_lack=True)
    if not found or not any(found.texts):
        return None
    marked = [cell.strip() for cell, key in zip(column, found.keys, strict=True) if key]
    numbers = sorted(_ordinal(key) for key in found.keys if key)
    own = [match[0] for cell in marked if (match := _OWN_NUMBER.match(cell))]
    is_run = len(numbers) > 1 and numbers == list(range(1, len(numbers) + 1))
    if len(own) == len(marked) and not (is_run and own[0][-1].isalpha()):
        return None
    is_sure = found.is_sure and not own and (is_run or "①" <= marked[0][0] <= "⒛")
    return Keyed([key and str(_ordinal(key)) for key in found.keys], found.texts, is_sure)


def _bullets(column: Sequence[str]) -> Keyed | None:
    found = split(column, _BULLETED, may_lack=True)
    if not found or not any(found.texts):
        return None
    bullets = "".join(found.keys)
    # Dashes also open lines of dialogue.
    is_list = bullets[0] not in "–—>" and (len(bullets) > 1 or not bullets.isascii())
    return found._replace(is_sure=found.is_sure and is_list and len(set(bullets)) == 1)


def _quotes(column: Sequence[str]) -> Keyed | None:
    return split(column, _QUOTED, lambda match: match["key"] not in _LONE_QUOTE.findall(match["text"]))


def _labels(column: Sequence[str], side: str) -> Keyed | None:
    def is_label(match: re.Match[str]) -> bool:
        words = words_in(match["key"])
        is_name = all(side_named(word) and (word.isascii() or len(word) < 5) for word in words)
        return bool(_SPEAKER.match(match[0])) or (is_name and side_of_heading(match["key"]) in _SIDES)

    found = split(column, _LABELLED, is_label)
    return found and found._replace(is_sure={side_of_heading(key) for key in found.keys if key} == {side})


def _paired(columns: Columns, found: Sequence[Keyed | None]) -> tuple[Columns, bool]:
    """The texts in rows by their keys if all have those, and whether each row then has a text from both."""
    texts = [each.texts if each else column for column, each in zip(columns, found, strict=True)]
    keyed = [
        {key: text for key, text in zip(each.keys, each.texts, strict=True) if key} for each in found if each
    ]
    is_keyed = len(keyed) == len(columns) > 1 and all(
        len(own) == sum(bool(cell.strip()) for cell in column)
        for own, column in zip(keyed, columns, strict=False)
    )
    if is_keyed and keyed[0].keys() & keyed[-1].keys():
        keys = list(dict.fromkeys(key for own in keyed for key in own))
        return [[own.get(key, "") for key in keys] for own in keyed], len(keys) == len(keyed[0])
    return texts, not is_keyed and all(
        each.keys == own.keys for each in found for own in found if each and own
    )


def _marks(kind: str, columns: Columns, found: Sequence[Keyed | None]) -> Marks | None:
    marked = [(column, each) for column, each in zip(columns, found, strict=True) if each]
    if not marked:
        return None
    is_sure, is_shared = all(each.is_sure for _, each in marked), bool(found[0] and found[-1])
    texts: Columns = [each.texts if each else column for column, each in zip(columns, found, strict=True)]
    if kind == "ids":
        first, last = [set(each.keys if each else ()) - {""} for each in (found[0], found[-1])]
        is_shared = len(first & last) * 2 > len(first)
        if not (is_sure or is_shared) or not any(texts[0]):
            return None
        is_sure = is_sure and (is_shared or len(texts[0]) > 1)
    if kind in ("ids", "numbers"):
        texts, is_whole = _paired(columns, found)
        is_sure = is_sure and is_whole
    column, each = marked[0]
    example = next(cell for cell, key in zip(column, each.keys, strict=True) if key)
    return Marks(kind, _short(example), texts, is_sure and (is_shared or kind != "quotes"))


def _short(text: str) -> str:
    return text if len(text) < 45 else f"{text[:24]}…{text[-18:]}"


def _each(kind: str, find: Callable[[Sequence[str]], Keyed | None]) -> Callable[[Columns], Marks | None]:
    return lambda columns: _marks(
        kind, columns, [find(column) if any(column) else None for column in columns]
    )


def _side_labels(columns: Columns) -> Marks | None:
    sides = ["true"] * (len(columns) - 1) + ["predicted"]
    return _marks("labels", columns, list(map(_labels, columns, sides)))


def _spacing(columns: Columns) -> Marks | None:
    """An empty row between sentences would count as a sample."""
    if len(columns[0]) < 3 or any(any(column[1::2]) for column in columns) or not all(columns[0][::2]):
        return None
    return Marks("spacing", _short(columns[0][0]), [column[::2] for column in columns], False)


def _markup(columns: Columns) -> Marks | None:
    def plain(cell: str) -> str:
        joined = cell.replace(" ", "").replace("▁", " ") if "▁" in cell else cell
        return " ".join(_MARKUP.sub(r"\1", joined).split())

    written = "\n".join(map("\n".join, columns))
    if not any(sign in written for sign in "<@▁*[") or not (found := _MARKUP.search(written)):
        return None
    return Marks("markup", _short(found[0].strip()), [list(map(plain, each)) for each in columns], False)


def _gaps(columns: Columns, is_alignment: bool) -> Marks | None:
    if len(columns) != 2 or not (found := without_gaps(columns[0], columns[1], is_alignment)):
        return None
    starred = (cell for column in columns for cell in column if "*" in cell)
    return Marks("gaps", _short(next(starred, columns[0][0])), *found)


def _finders(is_alignment: bool = False) -> Iterator[Callable[[Columns], Marks | None]]:
    # A gap may stand where a bullet would.
    yield lambda columns: _gaps(columns, is_alignment)
    yield _side_labels
    yield from map(_each, ("numbers", "bullets", "ids", "quotes"), (_numbers, _bullets, ids_in, _quotes))
    yield _markup
    yield _spacing


def marks_in(columns: Columns) -> Marks | None:
    """The outermost marks, sure or not."""
    return next(filter(None, (find(columns) for find in _finders())), None)


def unmarked(columns: Columns, is_alignment: bool = False) -> tuple[Columns, list[Phrase]]:
    """The texts without what is surely no part of them, and a note on each thing that was left out."""
    notes = []
    for find in _finders(is_alignment):
        if marks := find(columns):
            if not marks.is_sure:
                break
            columns = marks.columns
            notes.append(marks.phrase("removed"))
    return columns, notes


def unmarked_side(column: Sequence[str], side: str) -> Sequence[str]:
    """One side alone. It keeps its ids, which pair it with the other, and follows its numbers' order."""
    if (found := _labels(column, side)) and found.is_sure:
        column = found.texts
    if (found := _numbers(column)) and found.is_sure:
        numbered = [(int(key), text) for key, text in zip(found.keys, found.texts, strict=True) if key]
        return [text for _, text in sorted(numbered, key=lambda each: each[0])]
    found = _bullets(column)
    return found.texts if found and found.is_sure else column
