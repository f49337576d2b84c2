"""CSV and its kin, including Markdown tables and columns set apart by spaces."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from metrics_core.tables.cells.cell_bytes import CellWriter
from metrics_core.tables.cells.column import Column
from metrics_core.tables.formats.csv_rows import Rows, rows_in
from metrics_core.tables.limits import LONGEST_LINE, MOST_ROWS, SPARE_LINES, refusal, require_shape

# In order of preference: a comma is the likeliest to occur inside a cell.
_DELIMITERS = ("\t", ";", "|", ",", "，", " ")
_HEAD_LINES = 80
_HEAD_CHARACTERS = 400_000
# Text is split a chunk at a time, which saves memory and lets other threads run.
_CHUNK = 2**18
_CHUNK_PER_COLUMN = 2**12
_LINE_END = re.compile(r"\r+\n?|\n")
_RULE_CELL = re.compile(r":?-+:?")


def _rows(text: str, delimiter: str) -> list[list[str]]:
    try:
        return list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        raise (refusal("open_quote") if '"' in text else refusal("long_line")) from None


def _layout(head: list[str]) -> tuple[str, int]:
    """The delimiter that splits the most lines alike, and into how many cells."""
    best = (0.0, "\t", 1)
    for delimiter in _DELIMITERS:
        if any(delimiter in line for line in head) and (delimiter != " " or best[0] < 0.3):
            widths = [len(row) for row in _rows("\n".join(line.strip(" ") for line in head), delimiter)]
            usual, count = Counter([w for w in widths if w > 1] or [1]).most_common(1)[0]
            share = count / len(widths) if usual > 1 else 0
            if share > best[0] * 1.25:
                best = share, delimiter, usual
    return best[1], best[2]


def split_columns(text: str) -> list[Column]:
    """Every line becomes a row, so that a row's position is its line in the file."""
    text = text.removeprefix("\ufeff").rstrip("\x1a")
    if "\x00" in text:
        raise refusal("not_text")
    if text.endswith(("\n\n", "\n\r\n", "\r\r")):
        text = text.rstrip("\r\n")
    *whole, last = _LINE_END.split(text[:_HEAD_CHARACTERS], 4 * _HEAD_LINES)
    if len(whole) < 4 * _HEAD_LINES and len(text) <= _HEAD_CHARACTERS:
        whole.append(last)
    head = [line for line in whole if line.strip()][:_HEAD_LINES]
    if not head:
        require_shape(text.count("\n") // 2, 1, SPARE_LINES)
        raise refusal("empty" if not text.strip() else "long_line")
    delimiter, width = _layout(head)
    require_shape(1, width)
    if delimiter == " " and (header := _aligned_header(head[0], width)):
        text, head[0] = text.replace(head[0], header, 1), header
    chunks, delimiter = _regular(_chunks(text, max(_CHUNK, width * _CHUNK_PER_COLUMN)), delimiter, head)
    return _columns(rows_in(chunks, delimiter), _width_of_header(head, delimiter, width), delimiter)


def _aligned_header(line: str, width: int) -> str | None:
    """Names such as True Class, in quotation marks, where wider spaces set the columns apart."""
    names = re.split(" {2,}", line.strip(" "))
    if len(names) == width < len(line.split()) and '"' not in line:
        return " ".join(f'"{name}"' for name in names)
    return None


def _width_of_header(head: list[str], delimiter: str, usual: int) -> int:
    """Rows may leave off empty cells at their end, where the header does not."""
    first = next((row for row in _rows("\n".join(head), delimiter) if len(row) >= usual), [])
    return len(first) if all(first[usual:]) and usual < len(first) <= 2 * usual else usual


def _chunks(text: str, size: int) -> Iterator[str]:
    """Runs of whole lines, each ended by a line feed."""
    start, has_doubled_returns = 0, "\r" in text and "\r\r\n" in text
    while start < len(text):
        farthest = start + size + LONGEST_LINE
        end = _LINE_END.search(text, start + size, farthest)
        if end is None and farthest < len(text):
            line = max(text.count(mark, 0, farthest) for mark in "\r\n") + 1
            raise refusal("long_row", line=line)
        stop = end.end() if end else len(text)
        chunk, start = text[start:stop], stop
        if has_doubled_returns:
            chunk = _LINE_END.sub("\n", chunk)
        elif "\r" in chunk:
            chunk = chunk.replace("\r\n", "\n").replace("\r", "\n")
        yield chunk if chunk.endswith("\n") else chunk + "\n"


def _regular(chunks: Iterator[str], delimiter: str, head: list[str]) -> tuple[Iterable[str], str]:
    """The text in a form that a CSV reader splits rightly, and its delimiter then."""
    if delimiter == " ":
        return map(_spaces_to_tabs, chunks), "\t"
    if delimiter == "，":
        return (chunk.replace("，", ",") for chunk in chunks), ","
    if delimiter == "|" and (rule := next(filter(_is_markdown_rule, head), None)):
        return _markdown_to_tabs(chunks, rule), "\t"
    return chunks, delimiter


def _spaces_to_tabs(chunk: str) -> str:
    parts = re.split(r'("[^"\n]*")', chunk.lstrip(" "))
    for n in range(0, len(parts), 2):
        while "  " in parts[n]:
            parts[n] = parts[n].replace("  ", " ")
        parts[n] = parts[n].replace(" \n", "\n").replace("\n ", "\n").replace(" ", "\t")
    return "".join(parts)


def _is_markdown_rule(line: str) -> bool:
    cells = line.strip().removeprefix("|").removesuffix("|").split("|")
    return "|" in line and all(_RULE_CELL.fullmatch(cell.strip()) for cell in cells)


def _markdown_to_tabs(chunks: Iterator[str], rule: str) -> Iterator[str]:
    is_rule_ahead = True
    for chunk in chunks:
        if is_rule_ahead and (at := f"\n{chunk}".find(f"\n{rule}\n")) >= 0:
            chunk, is_rule_ahead = chunk[:at] + chunk[at + len(rule) :], False
        yield chunk.replace("|", "\t").replace("\\\t", "|")


def _columns(batches: Iterable[Rows], width: int, delimiter: str) -> list[Column]:
    """Short rows are filled up. A row with more cells is a title if it is above the table, else refused."""
    writers = [CellWriter() for _ in range(width)]
    rewritten: dict[int, list[str]] = {}
    above: list[str] = []
    lines, blank_lines, has_begun = 0, 0, False
    for batch in batches:
        counts = batch.counts
        is_even = bool((counts == width).all())
        cells = batch.cells if is_even and has_begun else batch.cells.trimmed()
        stops = counts.cumsum()
        starts = stops - counts
        sizes = cells.offsets[stops] - cells.offsets[starts]
        blank_lines += int(np.count_nonzero(sizes == 1))
        total = lines + len(counts)
        require_shape(max(total - blank_lines, total // 2), 1, SPARE_LINES)
        require_shape(min(total, MOST_ROWS), width)
        begin = 0
        if not has_begun and len(counts):
            full = np.flatnonzero((counts == width) & (sizes > counts))
            begin, has_begun = int(full[0]) if len(full) else len(counts), bool(len(full))
            if begin:
                above = cells.sliced(starts[begin - 1], stops[begin - 1]).texts()
            if has_begun and len(above) == width - 1 > 1 and all(above):
                # R writes no name above its row names.
                rewritten[lines + begin - 1] = ["", *above]
        if not is_even:
            spare = np.minimum(starts + width, stops)
            for row in np.flatnonzero(cells.offsets[stops] - cells.offsets[spare] > stops - spare).tolist():
                if row >= begin or len(rewritten) > SPARE_LINES:
                    raise refusal("ragged", line=lines + row + 1, expected=width)
                rewritten[lines + row] = [delimiter.join(cells.sliced(starts[row], stops[row]))]
        for n, writer in enumerate(writers):
            writer.write(cells.taken(starts + n if is_even else np.where(n < counts, starts + n, -1)))
        lines = total
    columns = []
    for n, writer in enumerate(writers):
        patches = {line: row[n] if n < len(row) else "" for line, row in rewritten.items()}
        columns.append(Column.of_layers(Column(writer.finish()).stored, patches=patches))
    return columns
