"""Predictions in one file, and their references in one or more others."""

from __future__ import annotations

import re
from collections.abc import Sequence, Set
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from metrics_core.inputs.errors import InputError
from metrics_core.inputs.texts import MOST_REFERENCES
from metrics_core.locales import Label, Phrase, labels
from metrics_core.tables.texts.fields import ColumnQuestion, Fields, Imported, fault
from metrics_core.tables.texts.file import TextFile
from metrics_core.tables.texts.ids import bare, ids_in, is_plain_id
from metrics_core.tables.texts.marks import unmarked
from metrics_core.tables.texts.names import side_of_heading, truth_first
from metrics_core.tables.texts.reading import read_texts
from metrics_core.tables.texts.sentence_variables import one_side
from metrics_core.tables.texts.sentences import (
    BY_ID,
    candidate_columns,
    columns_named,
    predictions_in,
    references_in,
    row_ids,
    sentence_rows,
)
from metrics_core.tables.texts.tool_output import CUES, one_side_fields, unbroken
from metrics_core.tables.texts.variables import code_in, is_one_side_in_code

_RECORDING = re.compile(r"(?i)file|path|audio|wav|image|文件|音频")


def _read_side(file: TextFile, ids: Set[str] = frozenset()) -> Fields:
    if is_one_side_in_code(code := code_in(file)):
        return one_side(code)
    found = None if file.is_workbook else one_side_fields(file.text())
    return found or read_texts(file, ids)


def read_sides(files: Sequence[TextFile]) -> list[Fields]:
    """Where only one file has ids, they show whether the keys of the other are ids too."""
    read: dict[int, Fields] = {}
    for n, file in enumerate(files):
        # Lists of references differ in length, which is a fault only if they are columns.
        with suppress(InputError):
            read[n] = _read_side(file)
    ids = {id for fields in read.values() for id in row_ids(fields)}
    return [
        read[n] if n in read and (not ids or row_ids(read[n])) else _read_side(file, ids)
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
    notes += [BY_ID] if first.ids else []
    notes += [Phrase("data.match.whole_subtitles")] if first.is_whole else []
    found = sentence_rows(true, first.predicted, first.lines, notes, ["", ""], bool(first.ids))
    return found if files[0].is_literal else unmarked(found)


class _Paired(NamedTuple):
    true: list[list[str]]
    predicted: list[str]
    lines: Sequence[int]
    ids: Sequence[str] = ()
    is_whole: bool = False


def _paired(files: Sequence[TextFile], names: Sequence[Label]) -> _Paired:
    """Rows are paired by their ids if both files have them, else by line."""
    read: Sequence[Fields] = read_sides(files)
    if is_whole := _are_cut_differently(read):
        read = [Fields(["text"], [[unbroken(predictions_in(f, len(f.names) - 1))]], [0]) for f in read]
    read = _with_ids(read if files[0].is_literal else _without_titles(read), files[0].is_literal)
    predicted = predictions_in(read[0], _own_columns(read[0], files[0].predicted, "predicted")[0])
    true = references_in(read[1], _own_columns(read[1], files[1].true, "true"))
    ids = [row_ids(fields) for fields in read]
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
    return _Paired(true, predicted, read[1].lines, (), is_whole)


def _are_cut_differently(read: Sequence[Fields]) -> bool:
    """Subtitles match cue by cue only if they have the same times."""
    cues = [each.columns[0] if each.names[0] == CUES else None for each in read]
    is_plain = all(own or len(each.names) == 1 for own, each in zip(cues, read, strict=True))
    return is_plain and cues[0] != cues[1]


def _without_titles(read: Sequence[Fields]) -> Sequence[Fields]:
    """Two text files may begin with the words "prediction" and "reference"."""
    tops = [each.columns[0][0] if len(each.names) == 1 and not each.has_header else None for each in read]
    sides = [
        isinstance(top, str) and ":" not in top[:-1] and "：" not in top[:-1] and side_of_heading(top)
        for top in tops
    ]
    if sides not in (["predicted", "true"], ["either", "true"]) and tops not in (
        ["text"] * 2,
        ["sentence"] * 2,
    ):
        return read
    start = 1 if any(any(each.columns[0][1:2]) for each in read) else 2
    return [Fields(["1"], [each.columns[0][start:]], each.lines[start:], False) for each in read]


def _with_ids(read: Sequence[Fields], is_literal: bool) -> Sequence[Fields]:
    """Both files with a column of ids, if their lines have ids and share most of them."""
    # Files that cannot be paired line by line leave no doubt.
    is_uneven = len(read[0]) != len(read[1]) and len({sum(map(bool, each.columns[0])) for each in read}) > 1
    keyed = [None if is_literal and len(each.names) == 1 else _keyed(each, is_uneven) for each in read]
    if keyed[0] and keyed[1] and (first := row_ids(keyed[0])) and (second := row_ids(keyed[1])):
        shared = len(set(first) & set(second))
        # A file of short answers, such as names of files, may have nothing but what looks like ids.
        if shared * 2 > max(len(first), len(second)) and any(map(any, keyed[1].columns[1:])):
            return keyed[0], keyed[1]
    return read


def _keyed(fields: Fields, is_sure: bool) -> Fields | None:
    if fields.has_header:
        named = [n for n in columns_named(fields, "other", None) if _RECORDING.search(fields.names[n])]
        if row_ids(fields) or not named or len(fields.names) == 1:
            return fields
        ids = [bare(str(cell)) for cell in fields.columns[named[0]]]
        names, columns = list(fields.names), list(fields.columns)
        names[named[0]], columns[named[0]] = "id", ids
        return Fields(names, columns, fields.lines)
    if not all(isinstance(cell, str) for cell in fields.columns[0]):
        return None
    # A trn file may have comments.
    rows = (
        (n, list(map(str, row)))
        for n, *row in zip(fields.lines, *fields.columns, strict=True)
        if any(row) and not str(row[0]).startswith(";;")
    )
    top = list(islice(rows, 10))
    if not top or (len(fields.names) == 1 and not ids_in([cells[0] for _, cells in top])):
        return None
    return _split_ids(fields, [*top, *rows], is_sure)


def _split_ids(fields: Fields, rows: Sequence[tuple[int, list[str]]], is_sure: bool) -> Fields | None:
    firsts = [cells[0] for _, cells in rows]
    if len(fields.names) == 1:
        if not (found := ids_in(firsts)) or not (found.is_sure or (is_sure and all(found.keys))):
            return None
        return Fields(["id", "text"], [found.keys, found.texts], [n for n, _ in rows])
    if not all(
        is_plain_id(id) or (" " not in id and (re.search(r"\d", id) or bare(id) != id)) for id in firsts
    ):
        return None
    titles = ["text"] if len(fields.names) == 2 else fields.names[1:]
    return Fields.of_rows([(n, [bare(id), *rest]) for n, (id, *rest) in rows], ["id", *titles])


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
