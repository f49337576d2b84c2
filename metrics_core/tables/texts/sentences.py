"""References beside their predictions, from one file or two."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby, zip_longest

from metrics_core.inputs.texts import MOST_REFERENCES
from metrics_core.locales import Label, Phrase, labels
from metrics_core.tables.code.source import parsed
from metrics_core.tables.texts.fields import ColumnQuestion, Entry, Fields, Imported, OneSide, fault
from metrics_core.tables.texts.file import TextFile
from metrics_core.tables.texts.json_fields import entry_of
from metrics_core.tables.texts.names import side_named, side_of_heading
from metrics_core.tables.texts.reading import read_texts
from metrics_core.tables.texts.sentence_variables import both_sides
from metrics_core.tables.texts.variables import code_in

_LABELLED = re.compile(r"\s*([^:：]{1,30})[:：](.*)", re.DOTALL)
_QUOTED = re.compile(r"""\"[^"]*"|“[^“”]*”|'[^']*'""")
_PRINTED_LIST = re.compile(r"""\[\]|\[['"].*['"]\]|\{['"](?:text|answer_start)['"]: \[.*\]\}""", re.DOTALL)


def read_sentences(file: TextFile, is_transcript: bool = False) -> Imported:
    """One file with both sides. Raises `ColumnQuestion` rather than guess which is which."""
    notes: list[Phrase] = []
    if code := code_in(file):
        fields, notes = both_sides(code, file)
        *true, predicted = range(len(fields.names))
    else:
        fields = read_texts(file)
        if len(fields.names) == 1 and (labelled := _labelled(fields)):
            fields, true, predicted = labelled, [0], 1
        else:
            fields = _side_by_side(fields, file) if len(fields.names) == 1 else fields
            true, predicted = _sides(fields, file, is_transcript)
    note = Phrase(
        "data.match.texts",
        true=labels([fields.names[n] for n in true]),
        predicted=Label(fields.names[predicted]),
    )
    return sentence_rows(
        references_in(fields, true),
        predictions_in(fields, predicted),
        fields.lines,
        [note, *notes],
        [fields.names[true[0]], fields.names[predicted]],
    )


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
    has_header = {"true", "predicted"} == set(map(side_of_heading, titles))
    first, second = [block[has_header:] for block in blocks]
    if len(first) != len(second) or not first:
        raise OneSide("blocks", one=len(first), other=len(second))
    return Fields(titles if has_header else ["1", "2"], [first, second], [0] * len(first), has_header)


def _labelled(fields: Fields) -> Fields | None:
    """Lines that begin with labels such as REF: and HYP:, as a column for each side."""
    rows: list[dict[str, list[str]]] = []
    last, first, names = "", "", dict[str, str]()
    for line in () if fields.has_header else filter(None, fields.columns[0]):
        match = _LABELLED.fullmatch(line) if isinstance(line, str) else None
        if not match or not (side := side_of_heading(match[1])):
            return None
        if side in ("true", "predicted"):
            names.setdefault(side, re.sub(r"[\s\d#_-]+$", "", match[1]))
            first = first or side
            if side == first and (side != last or side == "predicted"):
                rows.append({"true": [], "predicted": []})
            rows[-1][side].append(match[2].strip())
            last = side
    if not rows:
        return None
    if len(rows) == 1 and len(rows[0]["true"]) == len(rows[0]["predicted"]):
        rows = [{"true": [a], "predicted": [b]} for a, b in zip(*rows[0].values(), strict=True)]
    if any(not row["true"] or len(row["predicted"]) != 1 for row in rows):
        raise fault("labelled")
    columns = [[row[side] for row in rows] for side in ("true", "predicted")]
    # Quotation marks around every text are not part of it.
    if all(_QUOTED.fullmatch(text) for column in columns for texts in column for text in texts):
        columns = [[[text[1:-1] for text in texts] for texts in column] for column in columns]
    return Fields([names["true"], names["predicted"]], columns, [0] * len(rows))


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
    rows = []
    for line, *entries in zip(fields.lines, *[_as_lists(fields.columns[n]) for n in columns], strict=True):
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
) -> Imported:
    """`names` are those of the two sides. Blank rows at the end are not samples."""
    height = len(true)
    while height and true[height - 1] == [""] and not predicted[height - 1]:
        height -= 1
    if not height:
        raise fault("no_text")
    references = list(zip_longest(*true[:height], fillvalue=""))
    titles = [*[names[0]] * len(references), names[1]]
    return Imported(titles, [*references, predicted[:height]], lines[:height], notes)
