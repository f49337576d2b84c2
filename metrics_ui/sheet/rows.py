"""Edits to a sheet's cells and rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from metrics_ui.sheet.model import LONGEST_CELL, Column, Refusal, Sheet, require_size


def _reshaped(sheet: Sheet, kept: Sequence[int], added: int = 0) -> Sheet:
    def rows(column: Column, filler: str = "") -> Column:
        return tuple([column[row] for row in kept]) + (filler,) * added

    true, predicted = tuple(map(rows, sheet.true)), tuple(map(rows, sheet.predicted))
    return replace(sheet, true=true, predicted=predicted, weights=rows(sheet.weights, "1"))


def grown(sheet: Sheet, height: int) -> Sheet:
    if height <= sheet.height:
        return sheet
    require_size(height, sheet.width)
    return _reshaped(sheet, range(sheet.height), height - sheet.height)


def without_rows(sheet: Sheet, removed: set[int]) -> Sheet:
    """The last row is emptied rather than removed, so there is always somewhere to type."""
    kept = [row for row in range(sheet.height) if row not in removed]
    return _reshaped(sheet, kept, added=0 if kept else 1)


def with_block(sheet: Sheet, row: int, column: int, block: Sequence[Sequence[str]]) -> Sheet:
    """Write rows of equal length with their corner at one cell, adding rows as needed."""
    if any(len(text) > LONGEST_CELL for line in block for text in line):
        raise Refusal("long_cell", characters=LONGEST_CELL)
    sheet = grown(sheet, row + len(block))
    columns = list(sheet.columns)
    for place, texts in enumerate(zip(*block, strict=True), start=column):
        columns[place] = columns[place][:row] + texts + columns[place][row + len(block) :]
    return sheet.with_columns(columns)
