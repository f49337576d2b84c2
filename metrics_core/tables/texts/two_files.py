"""Predictions in one file, and their references in one or more others."""

from __future__ import annotations

import re
from collections.abc import Sequence, Set
from contextlib import suppress
from typing import NamedTuple

from metrics_core.inputs.errors import InputError
from metrics_core.inputs.texts import MOST_REFERENCES
from metrics_core.locales import Label, Phrase, labels
from metrics_core.tables.texts.fields import ColumnQuestion, Fields, Imported, fault
from metrics_core.tables.texts.file import TextFile
from metrics_core.tables.texts.names import side_of_heading, truth_first
from metrics_core.tables.texts.reading import read_texts
from metrics_core.tables.texts.sentence_variables import one_side
from metrics_core.tables.texts.sentences import (
    candidate_columns,
    columns_named,
    predictions_in,
    references_in,
    sentence_rows,
)
from metrics_core.tables.texts.variables import code_in, is_one_side_in_code

# Kaldi puts an utterance's id before its words, and NIST's trn files put it after them, in brackets.
_ID = r"(?=\S*\d)(?=\S*[A-Za-z_-])[\w.-]{2,}"
_KEYED = [
    re.compile(pattern, re.ASCII | re.DOTALL)
    for pattern in (rf"(?P<id>{_ID})(?:\s+(?P<text>.*))?", r"(?P<text>.*?)\((?P<id>[\w.-]*\d[\w.-]*)\)")
]


def _read_side(file: TextFile, ids: Set[str] = frozenset()) -> Fields:
    return one_side(code) if is_one_side_in_code(code := code_in(file)) else read_texts(file, ids)


def read_sides(files: Sequence[TextFile]) -> list[Fields]:
    """Where only one file has ids, they show whether the keys of the other are ids too."""
    read: dict[int, Fields] = {}
    for n, file in enumerate(files):
        # Lists of references differ in length, which is a fault only if they are columns.
        with suppress(InputError):
            read[n] = _read_side(file)
    ids = {id for fields in read.values() for id in _ids(fields)}
    return [
        read[n] if n in read and (not ids or _ids(read[n])) else _read_side(file, ids)
        for n, file in enumerate(files)
    ]


def holds_truth_first(files: Sequence[TextFile], read: Sequence[Fields]) -> bool | None:
    """Whether the first file has the references, by columns or file names. None if neither says."""
    first, second = [
        bool(columns_named(each, "true")) - bool(columns_named(each, "predicted")) for each in read
    ]
    if first * second < 0:
        return first > second
    by_name = truth_first(files[0].name, files[1].name)
    return first > second if by_name is None and first != second else by_name


def joined_sentences(*files: TextFile) -> Imported:
    """The predictions' file comes first. Each of the others adds a reference to every sample."""
    titles = [file.name or str(n) for n, file in enumerate(files, start=1)]
    first, *others = [
        _paired((files[0], file), (Label(titles[0]), Label(title)))
        for file, title in zip(files[1:], titles[1:], strict=True)
    ]
    true = first.true
    for title, other in zip(titles[2:], others, strict=True):
        if bool(other.ids) != bool(first.ids):
            raise fault("ids_in_one", first=Label(titles[1]), second=Label(title))
        by_id = dict(zip(other.ids, other.true, strict=False))
        more = [by_id[id] for id in first.ids] or other.true
        # Only blank rows at the end can differ in number.
        more = (more + [[""]] * len(true))[: len(true)]
        true = [[*filter(None, own + added)] or [""] for own, added in zip(true, more, strict=True)]
    if others and (line := next((n for n, row in enumerate(true, 1) if len(row) > MOST_REFERENCES), 0)):
        raise fault("many_references", line=line, most=MOST_REFERENCES)
    notes = [Phrase("data.match.texts", true=labels(titles[1:]), predicted=Label(titles[0]))]
    notes += [Phrase("data.match.by_id")] if first.ids else []
    return sentence_rows(true, first.predicted, first.lines, notes, ["", ""])


class _Paired(NamedTuple):
    true: list[list[str]]
    predicted: list[str]
    lines: Sequence[int]
    ids: Sequence[str] = ()


def _paired(files: Sequence[TextFile], names: Sequence[Label]) -> _Paired:
    """Rows are paired by their ids if both files have them, else by line."""
    read = _with_ids(*_without_titles(read_sides(files)))
    predicted = predictions_in(read[0], _own_columns(read[0], files[0].predicted, "predicted")[0])
    true = references_in(read[1], _own_columns(read[1], files[1].true, "true"))
    ids = [_ids(fields) for fields in read]
    if ids[0] and ids[1]:
        by_id = dict(zip(ids[0], predicted, strict=True))
        for own, other, name in (ids[1], by_id, names[0]), (ids[0], set(ids[1]), names[1]):
            if missing := [id for id in own if id not in other]:
                raise fault("missing_ids", name=name, ids=labels(missing))
        return _Paired(true, [by_id[id] for id in ids[1]], read[1].lines, ids[1])
    while len(predicted) > len(true) and not predicted[-1]:
        predicted.pop()
    while len(true) > len(predicted) and true[-1] == [""]:
        true.pop()
    if len(true) != len(predicted):
        raise fault(
            "lengths", first=names[0], one=f"{len(predicted):,}", second=names[1], other=f"{len(true):,}"
        )
    return _Paired(true, predicted, read[1].lines)


def _without_titles(read: Sequence[Fields]) -> Sequence[Fields]:
    """Two text files may begin with the words "prediction" and "reference"."""
    tops = [each.columns[0][0] if len(each.names) == 1 and not each.has_header else None for each in read]
    if [isinstance(top, str) and side_of_heading(top) for top in tops] != ["predicted", "true"]:
        return read
    return [Fields([str(top)], [f.columns[0][1:]], f.lines[1:]) for top, f in zip(tops, read, strict=True)]


def _with_ids(*read: Fields) -> Sequence[Fields]:
    """Both files with a column of ids, if their lines have ids and share most of them."""
    if any(each.has_header for each in read):
        return read
    for pattern in _KEYED:
        keyed = [_keyed(each, pattern) for each in read]
        if keyed[0] and keyed[1] and (first := _ids(keyed[0])) and (second := _ids(keyed[1])):
            shared = len(set(first) & set(second))
            if shared > 1 and shared * 2 > max(len(first), len(second)):
                return keyed[0], keyed[1]
    return read


def _keyed(fields: Fields, pattern: re.Pattern[str]) -> Fields | None:
    rows = [row for row in zip(fields.lines, *fields.columns, strict=True) if any(row[1:])]
    if len(fields.names) == 2 and all(re.fullmatch(r"\S*\d\S*", str(row[1])) for row in rows):
        return Fields.of_rows([(row[0], list(map(str, row[1:]))) for row in rows], ["id", "text"])
    matches = [pattern.fullmatch(str(row[1])) for row in rows] if len(fields.names) == 1 else []
    if not matches or not all(matches):
        return None
    cells = [(row[0], [m["id"], m["text"] or ""]) for row, m in zip(rows, matches, strict=True) if m]
    return Fields.of_rows(cells, ["id", "text"])


def _ids(fields: Fields) -> list[str]:
    """The rows' ids, which is empty unless a column of ids has no repeats."""
    for n in columns_named(fields, "id"):
        ids = [cell for cell in fields.columns[n] if isinstance(cell, str)]
        if len(set(ids)) == len(fields):
            return ids
    return []


def _own_columns(fields: Fields, wanted: str, side: str) -> list[int]:
    """A side's columns, in a file that holds only that side."""
    if wanted:
        return fields.find(wanted)
    rest = candidate_columns(fields) or columns_named(fields, "true", "predicted")
    found = columns_named(fields, side) or columns_named(fields, "either") or rest
    if not found:
        raise fault("no_reference" if side == "true" else "no_prediction", names=labels(fields.names))
    if found[1:] and (side == "predicted" or found != columns_named(fields, side)):
        raise ColumnQuestion(side, fields, found)
    return found
