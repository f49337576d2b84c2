"""What may stand around sentences: labels, list marks, ids, quotation marks and gaps.

Whatever could be part of a sentence stays until the learner says otherwise.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

from metrics_core.locales import Label, Phrase
from metrics_core.tables.texts.fields import Imported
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
# Decimals and times of day.
_OWN_NUMBER = re.compile(r"\[?\d+[.:、]\d")


class Marks(NamedTuple):
    """`columns` are without the marks. Unless `is_sure`, the marks may be words, so the learner is asked."""

    kind: str
    example: str
    columns: Columns
    is_sure: bool = False

    def phrase(self, id: str) -> Phrase:
        return Phrase(f"data.marks.{id}", marks=Phrase(f"data.marks.{self.kind}"), text=Label(self.example))


def _ordinal(mark: str) -> int:
    digits = re.search(r"\d+", unicodedata.normalize("NFKC", mark))
    if mark[-1] == "、" and not digits:
        return int(unicodedata.numeric(mark[0]))
    return int(digits[0]) if digits else ord(mark[-2]) - ord("a") + 1


def _numbers(column: Sequence[str]) -> Keyed | None:
    found = split(column, _NUMBERED, may_lack=True)
    if not found or all(_OWN_NUMBER.match(column[n].strip()) for n, key in enumerate(found.keys) if key):
        return None
    keys = [key and str(_ordinal(key)) for key in found.keys]
    # The other side may have lost its numbers already, so a whole list is put in order.
    run = [str(n) for n in range(1, len(keys) - keys.count("") + 1)]
    if set(keys[: len(run)]) == set(run):
        texts = dict(zip(keys, found.texts, strict=True))
        return Keyed(run + keys[len(run) :], [texts[key] for key in run] + found.texts[len(run) :])
    return Keyed(keys, found.texts)


def _bullets(column: Sequence[str]) -> Keyed | None:
    return split(column, _BULLETED, may_lack=True)


def _quotes(column: Sequence[str]) -> Keyed | None:
    return split(column, _QUOTED, lambda match: match["key"] not in _LONE_QUOTE.findall(match["text"]))


def _labels(column: Sequence[str], side: str) -> Keyed | None:
    def is_label(match: re.Match[str]) -> bool:
        words = words_in(match["key"])
        is_name = all(side_named(word) and (word.isascii() or len(word) < 5) for word in words)
        return bool(_SPEAKER.match(match[0])) or (is_name and side_of_heading(match["key"]) in _SIDES)

    found = split(column, _LABELLED, is_label)
    return found and found._replace(is_sure={side_of_heading(key) for key in found.keys if key} == {side})


def _paired(columns: Columns, found: Sequence[Keyed | None]) -> Columns | None:
    """The texts in rows by their keys, if every text has one of its own."""
    keyed = []
    for column, each in zip(columns, found, strict=True):
        own = {key: text for key, text in zip(each.keys, each.texts, strict=True) if key} if each else {}
        keyed.append(own)
        if len(own) != sum(bool(cell.strip()) for cell in column) or not own.keys() & keyed[0].keys():
            return None
    keys = list(dict.fromkeys(key for own in keyed for key in own))
    return [[own.get(key, "") for key in keys] for own in keyed]


def _marks(kind: str, columns: Columns, found: Sequence[Keyed | None]) -> Marks | None:
    marked = [(column, each) for column, each in zip(columns, found, strict=True) if each and any(each.texts)]
    if not marked:
        return None
    texts: Columns = [each.texts if each else column for column, each in zip(columns, found, strict=True)]
    column, first = marked[0]
    is_sure = kind in ("labels", "ids") and all(each and each.is_sure for each in found)
    if kind == "ids":
        keys = [set(each.keys if each else ()) - {""} for each in found]
        # One code, on one side, is a word that the other side got wrong.
        if not any(texts[0]) or not (keys[0] & keys[-1] or first.is_sure or max(map(len, keys)) > 1):
            return None
        is_sure = is_sure and all(own == keys[0] for own in keys)
    if kind in ("ids", "numbers"):
        texts = _paired(columns, found) or texts
    example = next(cell for cell, key in zip(column, first.keys, strict=True) if key)
    return Marks(kind, _short(example), texts, is_sure)


def _short(text: str) -> str:
    return text if len(text) < 45 else f"{text[:24]}…{text[-18:]}"


def _each(kind: str, find: Callable[[Sequence[str]], Keyed | None], columns: Columns) -> Marks | None:
    return _marks(kind, columns, [find(column) if any(column) else None for column in columns])


def _side_labels(columns: Columns) -> Marks | None:
    sides = ["true"] * (len(columns) - 1) + ["predicted"]
    return _marks("labels", columns, list(map(_labels, columns, sides)))


def _quoted_commas(columns: Columns) -> Marks | None:
    """Between tabs, Excel quotes just the cells that have a comma."""
    cells = [cell for column in columns for cell in column if "," in cell or cell[:1] == '"']
    if not cells or not all(
        cell[0] == cell[-1] == '"' and cell.count('"') == 2 and "," in cell for cell in cells
    ):
        return None
    texts = [[cell[1:-1] if "," in cell else cell for cell in column] for column in columns]
    return Marks("quotes", _short(cells[0]), texts)


def _spacing(columns: Columns) -> Marks | None:
    """An empty row between sentences would count as a sample."""
    if len(columns[0]) < 3 or any(any(column[1::2]) for column in columns) or not all(columns[0][::2]):
        return None
    return Marks("spacing", _short(columns[0][0]), [column[::2] for column in columns])


def _markup(columns: Columns) -> Marks | None:
    def plain(cell: str) -> str:
        joined = cell.replace(" ", "").replace("▁", " ") if "▁" in cell else cell
        return " ".join(_MARKUP.sub(r"\1", joined).split())

    written = "\n".join(map("\n".join, columns))
    if not any(sign in written for sign in "<@▁*[") or not (found := _MARKUP.search(written)):
        return None
    return Marks("markup", _short(found[0].strip()), [list(map(plain, each)) for each in columns])


def _gaps(columns: Columns, is_alignment: bool) -> Marks | None:
    if len(columns) != 2 or not (found := without_gaps(columns[0], columns[1], is_alignment)):
        return None
    starred = (cell for column in columns for cell in column if "*" in cell)
    return Marks("gaps", _short(next(starred, columns[0][0])), *found)


def marks_in(columns: Columns, is_alignment: bool = False, has_ids: bool = False) -> Marks | None:
    """The outermost marks, sure or not. `has_ids` says that the rows' ids are known to be elsewhere."""
    return (
        _quoted_commas(columns)
        # A gap may stand where a bullet would.
        or _gaps(columns, is_alignment)
        or _side_labels(columns)
        or _each("numbers", _numbers, columns)
        or _each("bullets", _bullets, columns)
        or (ids if (ids := _each("ids", ids_in, columns)) and (ids.is_sure or not has_ids) else None)
        or _each("quotes", _quotes, columns)
        or _markup(columns)
        or _spacing(columns)
    )


def unmarked(found: Imported, is_alignment: bool = False) -> Imported:
    """The texts without what cannot be part of them, and a note on each thing that was left out."""
    while (marks := marks_in(found.columns, is_alignment)) and marks.is_sure:
        lines = found.lines if len(marks.columns[0]) == len(found.lines) else [0] * len(marks.columns[0])
        found = Imported(found.names, marks.columns, lines, [*found.notes, marks.phrase("removed")])
        is_alignment = False
    return found
