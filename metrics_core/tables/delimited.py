"""CSV and its kin, including Markdown tables and columns set apart by spaces."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.csv

from metrics_core.tables.column import is_filled
from metrics_core.tables.limits import MOST_ROWS, SPARE_LINES, refusal, require_shape

# In order of preference: a comma is the likeliest to occur inside a cell.
_DELIMITERS = ("\t", ";", "|", ",", "，", " ")
_HEAD_LINES = 80
_HEAD_CHARACTERS = 400_000
_MARKDOWN_RULE = re.compile(r"(?m)^[ \t]*\|?(?:[ \t]*:?-+:?[ \t]*\|)+(?:[ \t]*:?-+:?)?[ \t]*$")
_MOST_UNEVEN = 200_000


def _rows(text: str, delimiter: str) -> list[list[str]]:
    try:
        return list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        raise refusal("open_quote") from None


def _layout(head: list[str]) -> tuple[str, int]:
    """The delimiter that splits the most lines alike, and into how many cells."""
    best = (0.0, "\t", 1)
    for delimiter in _DELIMITERS:
        if any(delimiter in line for line in head) and (delimiter != " " or best[0] < 0.3):
            widths = [len(row) for row in _rows("\n".join(line.strip(" ") for line in head), delimiter)]
            usual, count = Counter([w for w in widths if w > 1] or [1]).most_common(1)[0]
            share = count / len(widths) * (usual > 1)
            if share > best[0] * 1.25:
                best = share, delimiter, usual
    return best[1], best[2]


def split_columns(text: str) -> list[pa.Array]:
    """Every line becomes a row, so that a row's position is its line in the file."""
    text = text.removeprefix("\ufeff").rstrip("\x1a")
    if "\r" in text:
        text = (
            re.sub(r"\r+\n?", "\n", text)
            if "\r\r\n" in text
            else text.replace("\r\n", "\n").replace("\r", "\n")
        )
    if text.endswith("\n\n") or not text.endswith("\n"):
        text = text.rstrip("\n") + "\n"
    if (lines := text.count("\n")) > MOST_ROWS + SPARE_LINES:
        require_shape(lines - text.count("\n\n"), 1, SPARE_LINES)
        require_shape(lines // 2, 1, SPARE_LINES)
    if "\x00" in text:
        raise refusal("not_text")
    *whole, _ = text[:_HEAD_CHARACTERS].split("\n")
    head = [line for line in whole[: 4 * _HEAD_LINES] if line.strip()][:_HEAD_LINES]
    if not head:
        raise refusal("empty" if not text.strip() else "long_line")
    delimiter, width = _layout(head)
    require_shape(min(lines, MOST_ROWS), width)
    text, delimiter = _regular(text, delimiter, head)
    return _parsed(text, delimiter, max(width, _width_of_header(head, delimiter, width)))


def _width_of_header(head: list[str], delimiter: str, usual: int) -> int:
    """Rows may leave off empty cells at their end, where the header does not."""
    first = next((row for row in _rows("\n".join(head), delimiter) if len(row) >= usual), [])
    return len(first) if all(first[usual:]) and len(first) <= 2 * usual else usual


def _regular(text: str, delimiter: str, head: list[str]) -> tuple[str, str]:
    """The text in a form that a strict CSV reader splits rightly."""
    if delimiter == " ":
        spaced = re.sub(r"(?m)^ +| +$", "", text)
        return re.sub(r'("[^"\n]*")| +', lambda match: match[1] or "\t", spaced), "\t"
    if delimiter == "，":
        return text.replace("，", ","), ","
    if delimiter == "|" and any(_MARKDOWN_RULE.fullmatch(line) for line in head if len(line) < 20_000):
        return _MARKDOWN_RULE.sub("", text, count=1).replace("|", "\t").replace("\\\t", "|"), "\t"
    if any(f'{delimiter} "' in line for line in head):
        text = re.sub(rf'{re.escape(delimiter)} +"', delimiter + '"', text)
    return text, delimiter


def _parsed(text: str, delimiter: str, width: int) -> list[pa.Array]:
    uneven: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        uneven[row.number - 1] = row.text
        return "skip" if len(uneven) <= _MOST_UNEVEN else "error"

    names, data = [str(n) for n in range(width)], text.encode(errors="replace")
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        raise (
            refusal("ragged", line=min(uneven) + 1, expected=width) if uneven else refusal("open_quote")
        ) from None
    columns = [
        column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table.columns
    ]
    if '"' in text:
        _require_closed_quotes(text, delimiter)
    return _with_uneven(columns, uneven, delimiter) if uneven else columns


def _require_closed_quotes(text: str, delimiter: str) -> None:
    """A quotation mark that is never closed would swallow the lines after it."""
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True)
    if text.count('"') % 2 or len(text) < _HEAD_CHARACTERS:
        line = 0
        try:
            for _ in rows:
                line = rows.line_num
        except csv.Error:
            if rows.line_num > line + 1 or text.count('"') % 2:
                raise refusal("open_quote_at", line=line + 1) from None


def _with_uneven(columns: list[pa.Array], uneven: dict[int, str], delimiter: str) -> list[pa.Array]:
    """Put back the lines with another number of cells, where that loses nothing."""
    width, total = len(columns), len(columns[0]) + len(uneven)
    is_uneven = np.zeros(total, bool)
    is_uneven[list(uneven)] = True
    filled = np.logical_or.reduce([is_filled(column) for column in columns])
    even_lines = np.flatnonzero(~is_uneven)[filled]
    first_even = int(even_lines[0]) if len(even_lines) else total
    mended = []
    for line, text in uneven.items():
        cells = (_rows(text, delimiter) or [[]])[0]
        if any(cell.strip() for cell in cells[width:]):
            if line > first_even:
                raise refusal("ragged", line=line + 1, expected=width)
            cells = [text]
        elif line == first_even - 1 and len(cells) == width - 1 > 1 and all(cells):
            # R writes no name above its row names.
            cells = ["", *cells]
        mended.append((cells + [""] * width)[:width])
    order = np.argsort(np.argsort(is_uneven, kind="stable"))
    return [
        pa.concat_arrays([column, pa.array(extra, pa.string())]).take(order)
        for column, extra in zip(columns, zip(*mended, strict=True), strict=True)
    ]
