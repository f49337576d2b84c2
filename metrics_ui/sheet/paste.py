"""Text pasted into a cell: a block to write there, or a whole table to take as the learner's data."""

from __future__ import annotations

import csv
import io
import re

from metrics_core.catalog import Inputs
from metrics_core.inputs.typed import looks_numeric
from metrics_core.locales import Phrase
from metrics_core.tables import read_text
from metrics_core.tables.code import is_code
from metrics_core.tables.limits import LONGEST_PASTE
from metrics_core.tables.names import role_in
from metrics_ui.sheet.columns import resized
from metrics_ui.sheet.model import Event, Refusal, Sheet
from metrics_ui.sheet.rows import with_block

_TOP_LINES = 30


class WholeTable(Exception):
    """The text has columns or names of its own, so it is not tied to the cell it was pasted into."""


def _split(text: str) -> list[list[str]]:
    try:
        return list(csv.reader(io.StringIO(text, newline=""), delimiter="\t", strict=True))
    except csv.Error:
        # The quotation marks are part of the cells.
        return [line.split("\t") for line in text.splitlines()]


def _block(event: Event, inputs: Inputs) -> list[list[str]]:
    text = event["text"].rstrip("\r\n")
    top = [line for line in text[:20_000].splitlines()[:_TOP_LINES] if line.strip()]
    if is_code(text):
        table = read_text(text).table
        if (
            len(table.columns) > 1
            and (table.has_header or len(top) > 1 or text.count("[") == 2)
            and not _is_matrix(text)
        ):
            raise WholeTable
        return [list(row) for row in zip(*table.columns, strict=True)]
    if "\t" in text or not top:
        names = [role_in(cell) for line in top[:5] for cell in line.split("\t") if not looks_numeric(cell)]
        if len(top) > 1 and {"truth", "prediction"} & set(names):
            raise WholeTable
        return _split(text)
    if len(top) == 1 and not looks_numeric(text):
        return (
            [[cell] for cell in re.split(r"\s*[,，;]\s*|\s+", text.strip())]
            if text.count(",") > 1
            else [[text]]
        )
    is_separated = any(all(mark in line for line in top[-2:]) for mark in ",，;|")
    if is_separated and all(map(looks_numeric, top)):
        is_separated = _is_two_columns(event, inputs, top)
    if is_separated or (
        len(top) > 1 and all(len(cells := line.split()) > 1 and looks_numeric(cells[-1]) for line in top[-2:])
    ):
        raise WholeTable
    return _split(text)[role_in(top[0]) in ("truth", "prediction") and len(top) > 1 :]


def _is_matrix(text: str) -> bool:
    """One list of rows, as opposed to a list of truths and a list of predictions."""
    return (
        len(re.findall(r"\[\s*\[", text)) == 1
        and text.count("[") == 1 + len(re.findall(r"[\[\]][\s,]*\[", text))
        and "]]" in re.sub(r"[\s,]", "", text)
        and not re.search(r"\]\s*\][^\]]*\[", text)
    )


def _is_two_columns(event: Event, inputs: Inputs, top: list[str]) -> bool:
    """Lines such as 0,5 are two columns of CSV or one column with decimal commas."""
    if "columns" in event:
        return bool(event["columns"] == 2)
    if inputs.kind in ("classes", "groups") or (inputs.has_one_truth and event["column"] == 0):
        return True
    if event["column"] or len(top) == 1:
        return False
    fixes = [(Phrase(f"sheet.fix.columns{n}"), {**event, "columns": n}) for n in (2, 1)]
    raise Refusal("comma_paste", fixes)


def pasted(sheet: Sheet, inputs: Inputs, event: Event) -> Sheet:
    """Overwrite cells from one corner on, as a spreadsheet does. A whole block may widen the sheet."""
    if len(event["text"]) > LONGEST_PASTE:
        raise Refusal("long_paste", characters=f"{LONGEST_PASTE:,}")
    block, row, column = _block(event, inputs), event["row"], event["column"]
    across = max(map(len, block), default=0)
    if not across:
        return sheet
    if column + across > len(sheet.columns):
        sheet = _with_room(sheet, inputs, column, across)
    return with_block(sheet, row, column, [line + [""] * (across - len(line)) for line in block])


def _with_room(sheet: Sheet, inputs: Inputs, column: int, across: int) -> Sheet:
    needed = column + across - sheet.is_weighted
    if inputs.widens_by and inputs.has_one_truth and column <= 1:
        return resized(sheet, inputs, needed - 1)
    if inputs.widens_by in ("label", "output", "item") and column == 0 and needed % 2 == 0:
        return resized(sheet, inputs, needed // 2)
    if column == 0:
        raise WholeTable
    raise Refusal("wide_paste", pasted=across, room=len(sheet.columns) - column)
