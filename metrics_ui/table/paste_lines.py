"""Lines of text pasted into a cell. Only tabs and line ends part them, since a sentence has commas."""

from __future__ import annotations

import re

import numpy as np

from metrics_core.tables.limits import LONGEST_PASTE
from metrics_core.tables.texts.fields import lines_of
from metrics_core.tables.texts.names import side_of_heading
from metrics_core.tables.texts.reading import header_of, rows_of
from metrics_core.tables.texts.variables import is_code, is_one_side_in_code
from metrics_ui.table.cells import with_block, without_rows
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds import view_of
from metrics_ui.table.paste import WholeTable
from metrics_ui.table.problems import Refusal
from metrics_ui.table.view import TableView

_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')


def pasted_lines(view: TableView, row: int, column: int, text: str) -> Dataset:
    """A line for each row from one cell on. Raises `WholeTable` if the text names its own columns."""
    if len(text) > LONGEST_PASTE:
        raise Refusal("long_paste", characters=f"{LONGEST_PASTE:,}")
    lines = lines_of(text.rstrip("\r\n"))
    if not lines or not 0 <= column < len(view.sources):
        return view.dataset
    labels = {
        side_of_heading(re.split("[:：]", line, maxsplit=1)[0])
        for line in lines[:20]
        if re.search("[:：]", line)
    }
    # One line of code, unless it names a side, is a text to be scored.
    if is_one_side_in_code(text) or (lines[1:] and is_code(text)):
        raise WholeTable
    if _JSON.match(text) or (lines[1:] and header_of(lines)) or {"true", "predicted"} <= labels:
        raise WholeTable
    rows = (
        [cells or [""] for _, cells in rows_of(lines, 0, "\t")]
        if "\t" in text
        else [[line] for line in lines]
    )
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
