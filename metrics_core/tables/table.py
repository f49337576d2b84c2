"""From a rectangle of text to a table: finding its header, and leaving out only what is not data."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from statistics import median
from typing import Any

import numpy as np

from metrics_core.engine import Array
from metrics_core.inputs.typed import looks_numeric, tidy
from metrics_core.locales import Phrase
from metrics_core.tables.cells.column import Column, taken_together
from metrics_core.tables.cells.stored import spread
from metrics_core.tables.formats.number_styles import with_plain_numbers
from metrics_core.tables.limits import refusal, require_shape
from metrics_core.tables.roles.names import OUTPUTS, TRUTHS, has_truth_and_output, role_in

_TOP = 60


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    """`lines` gives each row's number in the file, as a spreadsheet shows it. `title` is a sheet's name."""

    names: Sequence[str]
    columns: Sequence[Column]
    lines: Array
    has_header: bool = True
    title: str = ""
    notes: Sequence[Phrase] = field(default_factory=tuple)
    # What searches of all its rows have found, by what was asked. A changed table starts with none.
    findings: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.lines)

    def taken(self, rows: Array) -> Table:
        """Some of its rows; −1 stands for a new, empty one, whose line is −1 too."""
        return replace(self, columns=taken_together(self.columns, rows), lines=spread(self.lines, rows, -1))


def table_of(cells: Sequence[Column], has_header: bool | None = None, title: str = "") -> Table:
    """`cells` are whole columns from the file's first line on. `has_header` overrides the guess."""
    trimmed = [column.cell_bytes().trimmed() for column in cells]
    filled = [column.lengths() > 0 for column in trimmed]
    lines = np.flatnonzero(reduce(np.logical_or, filled) if filled else []).astype(np.int32)
    if not len(lines):
        raise refusal("empty")
    # Blank lines are dropped one by one only where there are any between the others.
    is_solid = len(lines) == lines[-1] - lines[0] + 1
    trimmed = [c.sliced(lines[0], lines[-1] + 1) if is_solid else c.taken(lines) for c in trimmed]
    top = [
        list(map(tidy, row))
        for row in zip(*[column.sliced(0, _TOP).texts() for column in trimmed], strict=True)
    ]
    start = _first_line(top)
    is_header = _is_header(top[start], top[start + 1 :]) if has_header is None else has_header
    first = start + is_header
    if first == len(lines):
        raise refusal("no_rows")
    used = [n for n, mask in enumerate(filled) if mask[lines[start] :].any()]
    require_shape(len(lines) - first, len(used))
    notes = [Phrase("files.note.title", count=start)] if start else []
    if blank := int(lines[-1] - lines[first] + 1) - len(lines) + first:
        notes.append(Phrase("files.note.blank", count=blank))
    if not is_header:
        notes.append(Phrase("files.note.no_header"))
    columns, style_notes = with_plain_numbers([trimmed[n].sliced(first, len(lines)) for n in used])
    names = [top[start][n] if is_header else str(place) for place, n in enumerate(used, start=1)]
    return Table(
        names,
        [Column(column) for column in columns],
        lines[first:] + 1,
        is_header,
        title,
        notes + style_notes,
    )


def _names_roles(row: list[str]) -> bool:
    """Whether the row names both a truth and a prediction."""
    return has_truth_and_output({role_in(text) for text in row if len(text) < 60})


def _first_line(top: list[list[str]]) -> int:
    """The header or first row, below any title."""
    counts = [sum(map(bool, row)) for row in top]
    usual = int(median(counts[len(counts) // 2 :]))
    for line, row in enumerate(top[:-1]):
        below = top[line + 1 :]
        is_header = _names_roles(row) and _is_header(row, below)
        # Data above a header would be two files run together, which is not a title.
        if is_header and not any(_is_like(above, below, usual) for above in top[:line]):
            return line
    for line, row in enumerate(top[:-1]):
        is_short = counts[line] < usual - (usual > 2) and not _is_header_with_gaps(row, top[line + 1 :])
        if not (is_short or row[0].startswith("#")) or _is_like(row, top[line + 1 :], 1):
            return line
    return len(top) - 1


def _is_header_with_gaps(row: list[str], below: list[list[str]]) -> bool:
    """R leaves some names blank. A title has one cell, or starts at the left, or has a header under it."""
    is_spread = sum(map(bool, row)) > 1 and not row[0]
    return is_spread and _is_header(row, below) and not _is_header(below[0], below[1:])


def _is_like(row: list[str], below: list[list[str]], fewest: int) -> bool:
    """Whether a row's cells, of which it needs a few, could all be values of their columns."""
    cells = [(text, [other[n] for other in below[1:] or below]) for n, text in enumerate(row) if text]
    return len(cells) >= fewest and all(
        text in column or (looks_numeric(text) and any(map(looks_numeric, column))) for text, column in cells
    )


def _is_header(row: list[str], below: list[list[str]]) -> bool:
    named = [n for n, text in enumerate(row) if text]
    recurs = [sum(other[n] == row[n] for other in below if other != row) > 0 for n in named]
    if any(role_in(row[n]) in TRUTHS + OUTPUTS and not again for n, again in zip(named, recurs, strict=True)):
        return True
    if not below or any(recurs):
        return False
    is_numeric = [sum(looks_numeric(other[n]) for other in below) * 2 > len(below) for n in named]
    has_number = [looks_numeric(row[n]) for n in named]
    if any(has_number):
        # pandas numbers the columns that have no names.
        return [row[n] for n in named] == [str(n) for n in range(len(named))] and (
            not row[0] or not all(is_numeric)
        )
    seen = {text for other in below for text in other}
    return any(is_numeric) or (seen.isdisjoint(row[n] for n in named) and row not in below)
