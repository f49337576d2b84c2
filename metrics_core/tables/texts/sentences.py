"""References beside their predictions, from one file or two."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, groupby, zip_longest

from metrics_core.inputs.texts import MOST_REFERENCES
from metrics_core.locales import Label, Phrase, labels
from metrics_core.tables.code.source import parsed
from metrics_core.tables.texts.fields import ColumnQuestion, Entry, Fields, Imported, OneSide, fault, lines_of
from metrics_core.tables.texts.file import TextFile
from metrics_core.tables.texts.json_fields import entry_of
from metrics_core.tables.texts.labelled import labelled_fields
from metrics_core.tables.texts.labelled_lines import labelled_texts
from metrics_core.tables.texts.marks import unmarked
from metrics_core.tables.texts.names import side_named, side_of_heading
from metrics_core.tables.texts.reading import header_of, read_texts
from metrics_core.tables.texts.sentence_variables import both_sides
from metrics_core.tables.texts.tool_output import fairseq_fields, subtitle_fields
from metrics_core.tables.texts.variables import code_in

# Notes that the rows have ids, so that a code which begins a text is a word of it.
ID_COLUMN, BY_ID = Phrase("data.match.id_column"), Phrase("data.match.by_id")
_QUESTION = re.compile(r"(?i)question|问题")
_PRINTED_LIST = re.compile(r"""\[\]|\[['"].*['"]\]|\{['"](?:text|answer_start)['"]: \[.*\]\}""", re.DOTALL)


def read_sentences(file: TextFile, is_transcript: bool = False, takes_several: bool = True) -> Imported:
    """One file with both sides. It asks rather than guess which is which."""
    notes: list[Phrase] = []
    true, predicted, is_alignment = [0], 1, False
    # Whether a last row with no text is a sample, such as a question that has no answer.
    is_full = True
    if code := code_in(file):
        fields, notes = both_sides(code, file)
        *true, predicted = range(len(fields.names))
    elif generated := fairseq_fields(lines := _loose_lines(file)):
        fields = generated
    elif subtitle_fields(lines):
        raise OneSide("one_side")
    elif texts := labelled_texts(lines, file) or labelled_texts(_as_lines(fields := read_texts(file)), file):
        fields = labelled_fields(texts, file, is_transcript, takes_several)
        is_alignment = any(each.label == "Eval" for each in texts)
    else:
        asked = [
            c[-1]
            for name, c in zip(fields.names, fields.columns, strict=True)
            if c and _QUESTION.search(name)
        ]
        is_full = any(asked) or (not file.is_workbook and fields.has_header and _is_json(file.text()))
        fields = _side_by_side(fields, file) if len(fields.names) == 1 else fields
        true, predicted = _sides(fields, file, is_transcript)
        notes = [ID_COLUMN] if row_ids(fields) else []
    note = Phrase(
        "data.match.texts",
        true=labels([fields.names[n] for n in true]),
        predicted=Label(fields.names[predicted]),
    )
    found = sentence_rows(
        references_in(fields, true),
        predictions_in(fields, predicted),
        fields.lines,
        [note, *notes],
        [fields.names[true[0]], fields.names[predicted]],
        is_full,
    )
    return found if file.is_literal else unmarked(found, is_alignment)


def row_ids(fields: Fields) -> list[str]:
    """The rows' ids, which is empty unless a column of ids has no repeats."""
    for n in columns_named(fields, "id"):
        ids = [cell for cell in fields.columns[n] if isinstance(cell, str)]
        if len(set(ids)) == len(fields):
            return ids
    return []


def _is_json(text: str) -> bool:
    return bool(re.match(r'[\s\[]*+[{"]', text)) and text.lstrip()[0] != '"'


def _loose_lines(file: TextFile) -> list[str]:
    """The file's lines, unless it is a table or JSON."""
    if file.is_workbook or file.has_header or file.name.lower().endswith((".csv", ".json", ".jsonl")):
        return []
    lines = lines_of(text) if not _is_json(text := file.text()) else []
    header = header_of(lines)
    return [] if header and not re.search("[:：]", lines[header[0]]) else lines


def _as_lines(fields: Fields) -> list[str]:
    """A table as labelled lines, if it has one column, or a column of labels and one of texts."""
    top = [fields.names] if fields.has_header else []
    if len(fields.names) == 1:
        return [] if top else [cell if isinstance(cell, str) else "" for cell in fields.columns[0]]
    top = top if top and side_of_heading(fields.names[0]) in ("true", "predicted") else []
    if len(fields.names) > 2 or (top and side_of_heading(fields.names[1])):
        return []
    lines = []
    for label, text in chain(top, zip(*fields.columns, strict=True)):
        if (label or text) and not (isinstance(label, str) and side_of_heading(label)):
            return []
        lines.append(f"{str(label).rstrip(':：')}: {text or ''}" if label else "")
    return lines


def _side_by_side(fields: Fields, file: TextFile) -> Fields:
    """Two blocks with a blank line between, or just two lines."""
    lines = [entry for entry in fields.columns[0] if isinstance(entry, str)]
    if fields.has_header or len(lines) < len(fields):
        raise OneSide("one_side")
    blocks = [list(block) for is_filled, block in groupby(lines, bool) if is_filled]
    if len(blocks) == 1 and len(blocks[0]) == 2:
        blocks = [[line] for line in blocks[0]]
    if len(blocks) != 2 or side_named(file.name, ("true", "predicted")):
        raise OneSide("one_side")
    titles = [block[0].rstrip(":：") for block in blocks]
    sides = set(map(side_of_heading, titles))
    is_named = len(sides) == 2 and sides <= {"true", "predicted", "either"}
    has_header = is_named or (len(set(titles)) == 2 and all(block[0][-1] in ":：" for block in blocks))
    has_header = has_header and all(block[1:] for block in blocks)
    first, second = [block[has_header:] for block in blocks]
    if len(first) != len(second) or not first:
        raise OneSide("blocks", one=len(first), other=len(second))
    return Fields(titles if has_header else ["1", "2"], [first, second], [0] * len(first), has_header)


def columns_named(fields: Fields, *sides: str | None) -> list[int]:
    named = list(map(side_named, fields.names)) if fields.has_header else [None] * len(fields.names)
    return [n for n, side in enumerate(named) if side in sides]


def candidate_columns(fields: Fields, taken: Sequence[int] = ()) -> list[int]:
    """The columns that could hold either side. Row numbers cannot."""
    found = [n for n in columns_named(fields, "either", "text", None) if n not in taken]
    return [n for n in found if len(fields.names) < 3 or not _is_row_numbers(fields.columns[n])]


def _is_row_numbers(column: Sequence[Entry]) -> bool:
    return any(all(cell == str(n) for n, cell in enumerate(column, start)) for start in (0, 1))


def _sides(fields: Fields, file: TextFile, is_transcript: bool) -> tuple[list[int], int]:
    chosen = [fields.find(wanted) if wanted else [] for wanted in (file.true, file.predicted)]
    true = chosen[0] or [n for n in columns_named(fields, "true") if n not in chosen[1]]
    predicted = chosen[1] or [n for n in columns_named(fields, "predicted") if n not in true]
    rest = candidate_columns(fields, true + predicted)
    either = [n for n in rest if n in columns_named(fields, "either")]
    if not true:
        # Numbered names, such as answer1 and answer2, are several references.
        true = (
            either if predicted and len({fields.names[n].rstrip("0123456789") for n in either}) == 1 else []
        )
        if not true and is_transcript and predicted and len(texts := columns_named(fields, "text")) == 1:
            true = texts
        if not true and chosen[1] and len(rest) == 1:
            true = rest
        if not true and len(rest) + len(predicted) < 2:
            raise OneSide("no_reference", names=labels(fields.names))
        if not true:
            raise ColumnQuestion("true", fields, rest or predicted)
        rest, either = [n for n in rest if n not in true], []
    is_only = len(rest) == 1 and (bool(chosen[0]) or not fields.has_header)
    predicted = predicted or (either if len(either) == 1 else rest)
    if not predicted or set(predicted) & set(true):
        raise OneSide("no_prediction", names=labels(fields.names))
    if predicted[1:] or (predicted == rest and not is_only and predicted != either):
        raise ColumnQuestion("predicted", fields, predicted)
    return true, predicted[0]


def _as_lists(column: Sequence[Entry]) -> Sequence[Entry]:
    """pandas saves a list of references as Python would print it."""
    texts = [cell for cell in column if isinstance(cell, str) and _PRINTED_LIST.fullmatch(cell)]
    if len(texts) == len(column) and all(map(parsed, texts)):
        with suppress(ValueError, TypeError, SyntaxError), warnings.catch_warnings(action="ignore"):
            return [entry_of(ast.literal_eval(text)) for text in texts]
    return column


def references_in(fields: Fields, columns: Sequence[int]) -> list[list[str]]:
    rows, listed = [], [_as_lists(fields.columns[n]) for n in columns]
    if [fields.names[n].casefold() for n in columns] == ["answers"]:
        listed = [[cell.split("|") if isinstance(cell, str) else cell for cell in listed[0]]]
    for line, *entries in zip(fields.lines, *listed, strict=True):
        if all(entry is None for entry in entries):
            raise fault("absent", line=line, name=Label(fields.names[columns[0]]))
        texts = [text for entry in entries for text in ([entry] if isinstance(entry, str) else entry or ())]
        rows.append([text for text in texts if text.strip()] or [""])
        if len(rows[-1]) > MOST_REFERENCES:
            raise fault("many_references", line=line, most=MOST_REFERENCES)
    return rows


def predictions_in(fields: Fields, column: int) -> list[str]:
    texts = []
    for line, entry in zip(fields.lines, _as_lists(fields.columns[column]), strict=True):
        if isinstance(entry, list) and entry[1:]:
            raise fault("many_predictions", line=line, name=Label(fields.names[column]))
        texts.append("".join(entry or ""))
    return texts


def sentence_rows(
    true: list[list[str]],
    predicted: list[str],
    lines: Sequence[int],
    notes: list[Phrase],
    names: Sequence[str],
    is_full: bool = False,
) -> Imported:
    """`names` are those of the two sides. Blank rows at the end are samples only if `is_full`."""
    height = len(true)
    while height and true[height - 1] == [""] and not predicted[height - 1]:
        height -= 1
    if not height:
        raise fault("no_text")
    if is_full and height < len(true):
        # The table too ends at its last text, so they go before that.
        order = [*range(height - 1), *range(height, len(true)), height - 1]
        true, predicted = [true[n] for n in order], [predicted[n] for n in order]
        lines, height = [lines[n] for n in order], len(order)
    references = list(zip_longest(*true[:height], fillvalue=""))
    titles = [*[names[0]] * len(references), names[1]]
    return Imported(titles, [*references, predicted[:height]], lines[:height], notes)
