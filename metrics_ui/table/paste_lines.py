"""Lines of text pasted into a cell. Only tabs and line ends part them, since a sentence has commas."""

from __future__ import annotations

import re

import numpy as np

from metrics_core.tables.limits import LONGEST_PASTE
from metrics_core.tables.texts.fields import lines_of
from metrics_core.tables.texts.ids import is_plain_id
from metrics_core.tables.texts.labelled_lines import is_labelled
from metrics_core.tables.texts.names import side_of_heading
from metrics_core.tables.texts.reading import header_of, rows_of, with_marks_joined
from metrics_core.tables.texts.tool_output import fairseq_fields, subtitle_fields
from metrics_core.tables.texts.variables import is_code, is_one_side_in_code
from metrics_ui.table.cells import with_block, without_rows
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds import view_of
from metrics_ui.table.paste import WholeTable
from metrics_ui.table.problems import Refusal
from metrics_ui.table.view import TableView

_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')


def _rows(lines: list[str], is_prose: bool = False) -> list[list[str]]:
    if any("\t" in line for line in lines):
        return [cells or [""] for _, cells in rows_of(lines, 0, "\t", is_prose=is_prose)]
    return [[line] for line in lines]


def _sentence_rows(lines: list[str], side: str) -> list[list[str]]:
    """One side comes without its title. Its marks and ids stay in the cells, to be asked about."""
    title = lines[0].strip()
    if lines[1:] and title[-1:] in (":", "：") and side_of_heading(title[:-1]) in (side, "either"):
        lines = lines[1 if lines[1].strip() else 2 :]
    rows = with_marks_joined(_rows(lines, is_prose=True))
    if all(len(cells) == 2 and is_plain_id(cells[0]) for cells in rows):
        rows = [[" ".join(cells)] for cells in rows]
    return rows or [[""]]


def pasted_lines(view: TableView, row: int, column: int, text: str) -> Dataset:
    """A line for each row from one cell on. Raises `WholeTable` if the text names its own columns."""
    if len(text) > LONGEST_PASTE:
        raise Refusal("long_paste", characters=f"{LONGEST_PASTE:,}")
    lines = lines_of(text.rstrip("\r\n"))
    if not lines or not 0 <= column < len(view.sources):
        return view.dataset
    # One line of code, unless it names a side, is a text to be scored.
    if is_one_side_in_code(text) or (lines[1:] and is_code(text)):
        raise WholeTable
    if _JSON.match(text) or (lines[1:] and header_of(lines)) or is_labelled(lines):
        raise WholeTable
    if fairseq_fields(lines) or subtitle_fields(lines):
        raise WholeTable
    if view.metric.inputs.kind == "texts":
        rows = _sentence_rows(lines, "predicted" if column == len(view.sources) - 1 else "true")
    else:
        rows = _rows(lines)
    across, room = max(map(len, rows)), len(view.sources) - column
    if across > room:
        raise WholeTable if column == 0 else Refusal("wide_lines", pasted=across, room=room)
    if across == 2 < room and column == 0:
        # A reference and its prediction, in a table that has further references.
        rows, across = [[cells[0], *[""] * (room - 2), *cells[1:]] for cells in rows], room
    if view.dataset.origin == "example" and row == 0 and rows[1:]:
        # What is left of the example would otherwise be scored along with the learner's sentences.
        view = view_of(without_rows(view, np.arange(view.height) >= len(rows)), view.metric)
        across = room if column == 0 else across
    return with_block(view, row, column, [cells + [""] * (across - len(cells)) for cells in rows])
