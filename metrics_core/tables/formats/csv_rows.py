"""The cells of whole lines of CSV: with NumPy where the quoting is regular, else with the csv module."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from metrics_core.engine import Array
from metrics_core.tables.cells.cell_bytes import CellBytes
from metrics_core.tables.limits import LONGEST_LINE, refusal

_QUOTE, _LINE_END = ord('"'), ord("\n")


@dataclass(frozen=True, slots=True)
class Rows:
    """The cells of some rows, one after another, and how many each row has."""

    cells: CellBytes
    counts: Array


def rows_in(chunks: Iterable[str], delimiter: str) -> Iterator[Rows]:
    """Each chunk ends with a line end, which may be inside a quoted cell."""
    unfinished, done = "", 0
    for chunk in chunks:
        text, unfinished = unfinished + chunk, ""
        if (rows := regular_rows(text, delimiter)) is None:
            rows, unfinished = any_rows(text, delimiter, done)
        done += len(rows.counts)
        if len(unfinished) > LONGEST_LINE:
            break
        yield rows
    if unfinished:
        raise refusal("open_quote_at", line=done + 1)


def regular_rows(text: str, delimiter: str) -> Rows | None:
    """The rows, or None unless every quotation mark opens a cell, closes it, or is doubled inside it."""
    data = np.frombuffer(text.encode(errors="replace"), np.uint8)
    is_end = (data == ord(delimiter)) | (data == _LINE_END)
    if '"' in text:
        is_quote = data == _QUOTE
        quotes = np.flatnonzero(is_quote)
        opening, closing, is_edge = quotes[::2], quotes[1::2], is_end | is_quote
        if len(quotes) % 2 or not (is_edge[opening - 1].all() and is_edge[closing + 1].all()):
            return None
        is_end &= ~np.logical_xor.accumulate(is_quote)
        is_kept = ~is_quote
        is_kept[closing[is_quote[closing + 1]]] = True
        data, is_end = data[is_kept], is_end[is_kept]
    cells = CellBytes.of_bytes((data * ~is_end).tobytes())
    if cells.lengths().max() > csv.field_size_limit():
        return None
    last_cells = np.flatnonzero(data.take(cells.offsets[1:] - 1) == _LINE_END)
    return Rows(cells, np.diff(last_cells, prepend=-1))


def any_rows(text: str, delimiter: str, done: int) -> tuple[Rows, str]:
    """The rows, and the text of a last one whose quoted cell is still open. `done` rows came before."""
    lines = [line + "\n" for line in text.split("\n")]
    # The one line too many is a row of its own unless a quoted cell swallows it.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows: list[list[str]] = []
    start = 0
    try:
        for row in reader:
            if reader.line_num == len(lines):
                break
            if lines[start].count('"') % 2 or reader.line_num > start + 1:
                # A quotation mark that was never closed would swallow the cells up to the next one.
                next(csv.reader(lines[start : reader.line_num], reader.dialect, strict=True))
            rows.append(row or [""])
            start = reader.line_num
    except csv.Error:
        line = done + len(rows) + 1
        if len(lines[start]) > csv.field_size_limit():
            raise refusal("long_row", line=line) from None
        raise refusal("open_quote_at", line=line) from None
    counts = np.array(list(map(len, rows)), np.intp)
    return Rows(CellBytes.of_texts(chain.from_iterable(rows)), counts), "".join(lines[start:-1])
