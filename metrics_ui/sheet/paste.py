"""A block of cells pasted from a spreadsheet."""

from __future__ import annotations

import csv
import io
from dataclasses import replace

from metrics_core.catalog import Inputs
from metrics_core.inputs.typed import tidy
from metrics_ui.sheet.columns import is_header, resized
from metrics_ui.sheet.model import LONGEST_CELL, Refusal, Sheet
from metrics_ui.sheet.rows import with_block

LONGEST_PASTE = 2_000_000


def pasted(sheet: Sheet, inputs: Inputs, row: int, column: int, text: str) -> Sheet:
    """Overwrite cells from one corner on, as a spreadsheet does. A whole table may widen the sheet."""
    if len(text) > LONGEST_PASTE:
        raise Refusal("long_paste", characters=f"{LONGEST_PASTE:,}")
    lines = text.rstrip("\r\n")
    try:
        block = list(csv.reader(io.StringIO(lines, newline=""), delimiter="\t", strict=True))
    except csv.Error:
        # The quotation marks are part of the cells.
        block = [line.split("\t") for line in lines.splitlines()]
    across = max(map(len, block), default=0)
    header = block.pop(0) if across and block[0] and is_header(block[0], inputs) else []
    if not across or not block:
        return sheet
    if column + across > len(sheet.columns):
        sheet = _with_room(sheet, inputs, column, across)
    if sheet.classes and column == 0 and len(header) > sheet.width:
        sheet = replace(
            sheet, classes=tuple(tidy(name)[:LONGEST_CELL] for name in header[1 : sheet.width + 1])
        )
    return with_block(sheet, row, column, [line + [""] * (across - len(line)) for line in block])


def _with_room(sheet: Sheet, inputs: Inputs, column: int, across: int) -> Sheet:
    needed = column + across - sheet.is_weighted
    if inputs.widens_by == "class" and column <= 1:
        return resized(sheet, inputs, needed - 1)
    if inputs.widens_by in ("label", "output") and column == 0 and needed % 2 == 0:
        return resized(sheet, inputs, needed // 2)
    raise Refusal("wide_paste", pasted=across, room=len(sheet.columns) - column)
