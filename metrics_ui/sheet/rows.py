"""Edits to a sheet's cells and rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metrics_core.engine import Array
from metrics_core.tables.column import Column
from metrics_ui.sheet.model import LONGEST_CELL, Refusal, Sheet, require_size


def _reshaped(sheet: Sheet, kept: Array, added: int = 0) -> Sheet:
    def rows(column: Column, filler: str = "") -> Column:
        rest = column if len(kept) == len(column) else column.taken(kept)
        return rest.followed_by(Column.filled(filler, added)) if added else rest

    source = sheet.source
    if source:
        table_rows, lines = [
            np.append(places[kept], np.full(added, -1)) for places in (source.rows, source.lines)
        ]
        source = replace(source, rows=table_rows, lines=lines)
    true, predicted = tuple(map(rows, sheet.true)), tuple(map(rows, sheet.predicted))
    return replace(sheet, true=true, predicted=predicted, weights=rows(sheet.weights, "1"), source=source)


def grown(sheet: Sheet, height: int) -> Sheet:
    if height <= sheet.height:
        return sheet
    require_size(height, sheet.width)
    return _reshaped(sheet, np.arange(sheet.height), height - sheet.height)


def without_rows(sheet: Sheet, is_removed: Array) -> Sheet:
    """The last row is emptied rather than removed, so there is always somewhere to type."""
    kept = np.flatnonzero(~is_removed)
    return _reshaped(sheet, kept, added=0 if len(kept) else 1)


def cleared(sheet: Sheet) -> Sheet:
    return replace(without_rows(sheet, np.ones(sheet.height, bool)), source=None, is_literal=False)


def with_block(sheet: Sheet, row: int, column: int, block: Sequence[Sequence[str]]) -> Sheet:
    """Write rows of equal length with their corner at one cell, adding rows as needed."""
    if any(len(text) > LONGEST_CELL for line in block for text in line):
        raise Refusal("long_cell", characters=LONGEST_CELL)
    sheet = grown(sheet, row + len(block))
    columns = list(sheet.columns)
    for place, texts in enumerate(zip(*block, strict=True), start=column):
        columns[place] = columns[place].with_texts(row, texts)
    return sheet.with_columns(columns)


def respelled(sheet: Sheet, old: str, new: str) -> Sheet:
    """Every true or predicted cell that says `old` now says `new`."""

    def mapped(column: Column) -> Column:
        return column.mapped({text: new for text in column.distinct()[0] if text.strip() == old})

    predicted = sheet.predicted if sheet.classes else tuple(map(mapped, sheet.predicted))
    return replace(sheet, true=tuple(map(mapped, sheet.true)), predicted=predicted)
