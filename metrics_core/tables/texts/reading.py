"""A file or pasted text as columns of texts. Only a header or a file's name makes commas separators."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Sequence, Set
from itertools import islice, pairwise
from typing import Any

from metrics_core.inputs.errors import InputError
from metrics_core.inputs.texts import MOST_TEXTS
from metrics_core.locales import labels
from metrics_core.tables.limits import refusal, require_file_size
from metrics_core.tables.texts.fields import MOST_FIELDS, Fields, fault, lines_of
from metrics_core.tables.texts.file import TextFile
from metrics_core.tables.texts.ids import is_plain_id
from metrics_core.tables.texts.json_fields import IdTest, has_numbered_keys, json_fields
from metrics_core.tables.texts.marks import LIST_MARK
from metrics_core.tables.texts.names import side_of_heading

Rows = list[tuple[int, list[str]]]
# Whether some cells are the names of the columns.
HeaderTest = Callable[[Sequence[str]], bool]

_DELIMITERS = "\t,;|，"
_TITLE_LINES = 12
_QUOTED = re.compile(r'\s*"(?:[^"]|"")*+"\s*')
_RULE = re.compile(r"[\s|:-]+")


def _has_usual_names(cells: Sequence[str]) -> bool:
    """Whether a line is a header: half of its cells are usual names, and not one name repeated."""
    named = [side_of_heading(cell.strip()) for cell in cells if cell.strip()]
    known = [side for side in named if side]
    if {"true", "predicted"} <= set(known):
        return True
    is_varied = len(named) == 1 or len(set(known)) > 1 or len(set(cells)) == len(known)
    return is_varied and not set(known) <= {"id", "other"} and len(known) * 2 >= len(named) > 0


def read_texts(file: TextFile, ids: Set[str] = frozenset()) -> Fields:
    """The columns of a file of sentences. A JSON object may be keyed by any ids, such as another file's."""

    def has_ids(record: dict[str, Any]) -> bool:
        if has_numbered_keys(record) or len(ids & record.keys()) * 2 > len(record):
            return True
        has_columns = file.true or file.predicted or any(isinstance(each, list) for each in record.values())
        return not (has_columns or _has_usual_names([*islice(record, MOST_FIELDS)]))

    fields = read_fields(file, has_ids=has_ids, is_prose=True)
    if fields.has_header or not all(isinstance(cell, str) for cell in fields.columns[0]):
        return fields
    first = str(next(filter(None, fields.columns[0]), ""))
    if "|" not in first and not LIST_MARK.fullmatch(first):
        return fields
    rows = [list(map(str, row)) for row in zip(*fields.columns, strict=True)]
    mended = with_marks_joined(rows) if len(fields.names) > 1 else _split_at_bars(rows)
    if mended is rows or not any(mended):
        return fields
    return Fields.of_rows([row for row in zip(fields.lines, mended, strict=True) if row[1]])


def with_marks_joined(rows: list[list[str]]) -> list[list[str]]:
    """A word processor puts a tab after a list's number or bullet, which makes no column."""
    marks = [row[0].strip() for row in rows if any(row)]
    if not marks or not all(map(LIST_MARK.fullmatch, marks)):
        return rows
    return [[" ".join(row[:2]).strip(), *row[2:]] for row in rows]


def _split_at_bars(rows: list[list[str]]) -> list[list[str]]:
    """A Markdown table, Moses's |||, or ids and several texts. Otherwise a bar may be part of a sentence."""
    lines = [row[0] for row in rows if row[0]]
    bar = "|||" if lines and "|||" in lines[0] else "|"
    if not lines or not (count := lines[0].count(bar)) or any(line.count(bar) != count for line in lines):
        return rows
    is_framed = all(line[0] == line[-1] == "|" for line in lines)
    if not (bar != "|" or (count > 1 and (is_framed or is_plain_id(lines[0].partition("|")[0].strip())))):
        return rows
    return [[] if _RULE.fullmatch(row[0]) else row[0].split(bar) for row in rows]


def read_fields(
    file: TextFile,
    is_header: HeaderTest = _has_usual_names,
    keeps_blank_rows: bool = False,
    has_ids: IdTest = has_numbered_keys,
    is_prose: bool = False,
) -> Fields:
    """A file's columns. A text with no header and no tabs is one column, blank lines included."""
    if file.is_workbook:
        return _sheet(file, is_header, keeps_blank_rows)
    text = file.text()
    if not text.strip() and "\n" not in text:
        raise refusal("empty")
    if found := json_fields(text, has_ids):
        return found
    lines, is_csv = lines_of(text), file.name.lower().endswith((".csv", ".tsv"))
    # Whatever its names, the line above a Markdown table's rule is a header.
    is_ruled = lines[1:] and "|" in lines[0] and "|" in lines[1] and _RULE.fullmatch(lines[1])
    is_told = file.has_header or (is_ruled and "--" in lines[1])
    if file.has_header is not False and (header := header_of(lines, any if is_told else is_header)):
        return _below_header(rows_of(lines, *header, is_prose=is_prose))
    filled = [line for line in lines if line.strip()]
    delimiter = _delimiter(filled, is_csv)
    rows = (
        rows_of(lines, 0, delimiter, is_prose=is_prose)
        if delimiter
        else [(n, [line]) for n, line in enumerate(lines, start=1)]
    )
    if file.has_header or (file.has_header is None and is_csv and is_header(rows[0][1])):
        return _below_header(rows)
    return Fields.of_rows(rows)


def header_of(lines: Sequence[str], is_header: HeaderTest = _has_usual_names) -> tuple[int, str, int] | None:
    """The place, delimiter and width of a header of several columns, which may be under a title."""
    for top, line in enumerate(lines[:_TITLE_LINES]):
        for delimiter in _DELIMITERS:
            names = _cells(line, delimiter) if delimiter in line else []
            if delimiter == "，" and is_header is not any and any(map(_is_clause, names)):
                continue
            if sum(map(bool, names)) > 1 and is_header(names) and _has_rows_below(lines, top, delimiter):
                return top, delimiter, len(names)
    return None


def _is_clause(cell: str) -> bool:
    """Chinese prose has commas, and words such as 预测, but no column is named like one of its clauses."""
    longest = 6 if side_of_heading(cell) else 4
    return len(re.findall(r"[\u4e00-\u9fff]", cell)) > longest or bool(re.search(r"[。；]|[是为] ?\d", cell))


def _has_rows_below(lines: Sequence[str], top: int, delimiter: str) -> bool:
    """Whether a table's rows follow. A sentence such as "True, no" may stand among other sentences."""
    below = [line for line in lines[top + 1 : top + 60] if line.strip()]
    is_spaced = delimiter != "|" and f"{delimiter} " in lines[top]
    if top == 0 and not is_spaced and delimiter != "，":
        return True
    return sum(delimiter in line for line in below) > len(below) * (0.9 if is_spaced else 0.3)


def _cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip().strip('"') for cell in line[:2_000].split(delimiter)]


def _delimiter(lines: Sequence[str], is_csv: bool) -> str:
    """The delimiter of a text with no header, or "" if each line is one cell."""
    head = lines[:200]
    if sum("\t" in line for line in head) * 2 > len(head) and any("\t" in line.strip() for line in head):
        return "\t"
    if not is_csv:
        return ""
    for delimiter in ",;":
        widths = {len(row) for row in _csv_rows(head[:20], delimiter)}
        if len(widths) == 1 and widths != {1}:
            return delimiter
    # A spreadsheet's one column has its commas in quotation marks.
    return "\t"


def _csv_rows(lines: Sequence[str], delimiter: str) -> list[list[str]]:
    try:
        return list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []


def rows_of(lines: Sequence[str], top: int, delimiter: str, width: int = 0, is_prose: bool = False) -> Rows:
    """Each row from line `top` on, with its line's number. `width` is that of a header."""
    plain = [(n, line.split(delimiter)) for n, line in enumerate(lines[top:], start=top + 1)]
    if delimiter == "|":
        # Prose may follow a Markdown table.
        is_framed = lines[top].startswith("|") and "--" in "".join(lines[top + 1 : top + 2])
        plain = [(n, _markdown_cells(lines[n - 1])) for n, cells in plain if cells[1:] or not is_framed]
        return [(n, cells) for n, cells in plain if not (n == top + 2 and _RULE.fullmatch(lines[n - 1]))]
    quoted = [cell for _, cells in plain for cell in cells if '"' in cell]
    is_even = len({len(cells) for _, cells in plain if cells != [""]}) == 1
    is_wrapped = all(map(_QUOTED.fullmatch, quoted))
    if is_wrapped and is_prose and delimiter == "\t" and plain[0][1][1:]:
        # Between tabs they may be a dialogue's, unless they wrap the header, a list or other such marks.
        is_written = any(cell.count('"') > 2 or cell.startswith(("\"['", "\"{'")) for cell in quoted)
        is_wrapped = is_written or bool(width and '"' in lines[top])
    # Scripts write quotation marks as they stand in a sentence, where a spreadsheet wraps the whole cell.
    if not quoted or (is_even and not is_wrapped and not _cuts_quotes(plain)):
        rows = plain
    else:
        rows = _unquoted(lines, top, delimiter) or plain
    for line, cells in rows:
        if width and any(cell.strip() for cell in cells[width:]):
            raise fault("ragged", line=line, found=len(cells), expected=width)
    return rows


def _markdown_cells(line: str) -> list[str]:
    return [cell.replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line)]


def _cuts_quotes(rows: Rows) -> bool:
    """Whether a cell in quotation marks holds the delimiter, so that splitting there has cut it in two."""
    return any(
        cell.startswith('"') and cell.count('"') % 2 and after.endswith('"') and after.count('"') % 2
        for _, cells in rows
        for cell, after in pairwise(cells)
    )


def _unquoted(lines: Sequence[str], top: int, delimiter: str) -> Rows:
    """The rows as CSV quotes them. Empty if a text with tabs has quotation marks of its own."""
    text = io.StringIO("\n".join(lines[top:]) + "\n")
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows: Rows = []
    start = top + 1
    try:
        for cells in reader:
            rows.append((start, cells))
            start = top + reader.line_num + 1
    except csv.Error:
        if delimiter == "\t":
            return []
        raise fault("quotes", line=start) from None
    return rows


def _below_header(rows: Rows, keeps_blank_rows: bool = False) -> Fields:
    """The rows under the first. A table of several columns drops blank rows and repeats of its header."""
    (_, header), *body = rows
    is_wide = sum(bool(name.strip()) for name in header) > 1 and not keeps_blank_rows
    body = [row for row in body if not is_wide or (any(map(str.strip, row[1])) and row[1] != header)]
    if not body:
        raise refusal("no_rows")
    return Fields.of_rows(body, header)


def _sheet(file: TextFile, is_header: HeaderTest, keeps_blank_rows: bool) -> Fields:
    from metrics_core.tables.formats.workbook import sheets

    assert isinstance(file.content, bytes)
    require_file_size(len(file.content))
    found: dict[str, Fields] = {}
    for title, columns in sheets(file.content):
        if columns and len(columns[0]) > MOST_TEXTS + _TITLE_LINES:
            raise refusal("many_rows", limit=f"{MOST_TEXTS:,}")
        if rows := list(enumerate(map(list, zip(*columns, strict=True)), start=1)):
            found[title] = _sheet_fields(rows, file.has_header, is_header, keeps_blank_rows)
    if not found:
        raise refusal("empty")
    named = [title for title, fields in found.items() if fields.has_header] or list(found)
    if (chosen := file.sheet or named[0]) not in found or (named[1:] and not file.sheet):
        raise SheetQuestion(list(found))
    return found[chosen]


def _sheet_fields(
    rows: Rows, has_header: bool | None, is_header: HeaderTest, keeps_blank_rows: bool
) -> Fields:
    fewest = min(2, max(sum(map(bool, cells)) for _, cells in rows))
    for top, (_, cells) in enumerate(rows[:_TITLE_LINES] if has_header is not False else ()):
        if sum(map(bool, cells)) >= fewest and (has_header or is_header(cells)) and rows[top + 1 :]:
            return _below_header(rows[top:], keeps_blank_rows)
        if fewest == 1:
            break
    return Fields.of_rows(rows)


class SheetQuestion(InputError):
    """Several sheets of a workbook could be scored."""

    def __init__(self, titles: Sequence[str]) -> None:
        super().__init__("text_file.which.sheet", "file", names=labels(titles))
        self.titles = titles
