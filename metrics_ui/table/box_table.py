"""True boxes and detections as one table with a row for each box, the true boxes first."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metrics_core.inputs.typed import looks_numeric
from metrics_core.lazy import cached_property
from metrics_core.locales import Code, Phrase
from metrics_core.metrics.vision.detection_graph import box_name
from metrics_core.tables.cells.column import Column, taken_together
from metrics_core.tables.roles.role import Role
from metrics_ui.table.box_edits import coordinate_text, moved_box
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.problems import LONGEST_CELL, Event, Refusal, require_size
from metrics_ui.table.view import TableView

# The last is a detection's score, or 1 for a true box that is ignored.
FIELDS = ("image", "class", "x1", "y1", "x2", "y2", "score")
LAST = len(FIELDS) - 1
# A further column, which is not shown, says which list each row is in.
TRUE, DETECTION = "true", "detection"
_ROLES = [*[Role("truth")] * LAST, Role("prediction"), Role()]


def box_columns(true: Sequence[Column], predicted: Sequence[Column]) -> list[tuple[Column, Role]]:
    """The table of two lists, each with a column for each of `FIELDS`."""
    sides = np.repeat(np.arange(2, dtype=np.int8), [len(true[0]), len(predicted[0])])
    columns = [
        Column([*first, *second]) if len(sides) < 100 else first.followed_by(second)
        for first, second in zip(true, predicted, strict=True)
    ]
    return list(zip([*columns, Column.of_codes([TRUE, DETECTION], sides)], _ROLES, strict=True))


def is_box_table(dataset: Dataset) -> bool:
    return list(dataset.roles) == _ROLES


class BoxView(TableView):
    @cached_property
    def split(self) -> int:
        """The number of true boxes."""
        texts, codes = self.dataset.table.columns[-1].distinct()
        return int(np.count_nonzero(codes == texts.index(TRUE))) if TRUE in texts else 0

    @property
    def titles(self) -> list[tuple[str, str]]:
        return [(name, "") for name in FIELDS]

    def name(self, row: int) -> str:
        return box_name(self.split, row)

    def place(self, row: int, column: int) -> Phrase:
        """A cell as a message names it."""
        side, line = TRUE if row < self.split else DETECTION, self.line(row)
        field = "iscrowd" if side == TRUE and column == LAST else FIELDS[column]
        place = Phrase(f"detection.place.{side}", name=self.name(row), field=Code(field))
        return Phrase("sheet.place.box_line", place=place, line=line) if line > 0 else place


def _spliced(view: BoxView, start: int, stop: int, rows: Sequence[Sequence[str]], side: str) -> Dataset:
    """The table with some rows of one list in place of those from `start` to `stop`."""
    table = view.dataset.table
    require_size(len(table) + len(rows) - (stop - start), len(FIELDS))
    order = np.concatenate([np.arange(start), np.full(len(rows), -1), np.arange(stop, len(table))])
    cells = zip(*[(*row, *[""] * (len(FIELDS) - len(row)), side) for row in rows], strict=True)
    columns = taken_together(table.columns, order)
    columns = [column.with_texts(start, texts) for column, texts in zip(columns, cells, strict=True)]
    lines = np.where(order < 0, 0, table.lines[order]).astype(table.lines.dtype)
    return replace(view.dataset, table=replace(table, columns=columns, lines=lines))


def with_new_box(view: BoxView, side: str) -> Dataset:
    """One more box at the end of its list. It starts near another, so that it can be seen and dragged."""
    end = view.split if side == TRUE else view.height
    row = max(end - 1, 0)
    cells = [column[row] for column in view.columns[:LAST]]
    corners = np.array([column.numbers().values[row] for column in view.columns[2:LAST]])
    if np.isfinite(corners).all():
        shift = np.tile((corners[2:] - corners[:2]) / 3, 2)
        cells[2:] = map(coordinate_text, corners + (np.ceil(shift) if corners.max() > 1 else shift.round(3)))
        if side == DETECTION:
            cells.append("0.5")
    else:
        cells = []
    return _spliced(view, end, end, [cells], side)


def with_box_moved(view: BoxView, row: int, event: Event) -> Dataset:
    texts = moved_box(event, [column.numbers().values.item(row) for column in view.columns[2:LAST]])
    moved = {n: view.columns[n].with_texts(row, [text]) for n, text in enumerate(texts or (), start=2)}
    return view.dataset.with_columns(moved) if moved else view.dataset


def block_of(text: str) -> list[list[str]]:
    """The cells of each line, parted by tabs, semicolons, commas or else spaces. A blank line has none."""
    lines = text.splitlines()
    mark = next((mark for mark in ("\t", ";", "，") if mark in text), "")
    is_one_column = all(looks_numeric(line) and line.count(",") < 2 for line in lines if line.strip())
    if not mark and not is_one_column:
        mark = "," if "," in text else " +" if re.search(r"\d +\d", text) else ""
    return [
        [cell.strip() for cell in re.split(mark or "\n", line.strip(" "))] if line.strip() else []
        for line in lines
    ]


def with_pasted(view: BoxView, row: int, column: int, block: list[list[str]]) -> Dataset:
    """Overwrite cells from one on, as a spreadsheet does, but within that cell's list, which may grow."""
    across = max(map(len, block))
    if column + across > len(FIELDS):
        raise Refusal("wide_paste", pasted=across, room=len(FIELDS) - column)
    if any(len(text) > LONGEST_CELL for line in block for text in line):
        raise Refusal("long_cell", characters=LONGEST_CELL)
    side, first, end = (TRUE, 0, view.split) if row < view.split else (DETECTION, view.split, view.height)
    stop = min(row + len(block), end)
    old = list(zip(*[cells.window(range(row, stop)) for cells in view.columns], strict=True))
    old += [("",) * len(FIELDS)] * (len(block) - len(old))
    if (row, column) == (first, 0) and across >= LAST and len(block) > 1 and view.dataset.origin == "example":
        # The example's last boxes would otherwise be scored along with the learner's.
        stop, old = end, [("",) * len(FIELDS)] * len(block)
    rows = [[*was[:column], *line, *was[column + len(line) :]] for was, line in zip(old, block, strict=True)]
    return _spliced(view, row, stop, rows, side)
