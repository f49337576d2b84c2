"""Text pasted into a cell: a block to write there, or a whole table to take as the learner's data."""

from __future__ import annotations

import csv
import io
import re

import numpy as np

from metrics_core import InputError
from metrics_core.inputs.typed import looks_numeric
from metrics_core.locales import Phrase
from metrics_core.tables.limits import LONGEST_PASTE
from metrics_core.tables.parsed import Counts
from metrics_core.tables.printed.ranked_lists import are_ranked_lists
from metrics_core.tables.reading import parse_block, parse_text, recognise
from metrics_core.tables.roles.names import role_in
from metrics_ui.table import contingency, matrix_edits
from metrics_ui.table.cells import with_block, without_rows
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds import kind_of, view_of
from metrics_ui.table.matrix import MOST_CLASSES, Matrix
from metrics_ui.table.problems import LONGEST_CELL, Event, Fix, Refusal, require_size
from metrics_ui.table.ranked_lists import with_lists
from metrics_ui.table.view import TableView

_TOP_LINES = 30
_LONGEST_MATRIX = 20_000


class WholeTable(Exception):
    """The text has columns or names of its own, so it is not tied to the cell it was pasted into."""


def _split(text: str) -> list[list[str]]:
    try:
        return list(csv.reader(io.StringIO(text, newline=""), delimiter="\t", strict=True))
    except csv.Error:
        # The quotation marks are part of the cells.
        return [line.split("\t") for line in text.splitlines()]


def _text_of(event: Event) -> str:
    if len(event["text"]) > LONGEST_PASTE:
        raise Refusal("long_paste", characters=f"{LONGEST_PASTE:,}")
    return str(event["text"]).rstrip("\r\n")


def _is_confusion_matrix(text: str, event: Event, view: TableView) -> bool:
    if view.third_sources:
        return False
    if view.metric.inputs.kind != "classes" or view.width > 1 or len(text) > _LONGEST_MATRIX:
        return False
    # Bare numbers that are all classes of the table are more of its rows, unless they replace an example.
    replaces_example = view.dataset.origin == "example" and event["row"] == event["column"] == 0
    if not replaces_example and set(text.split()) <= {*view.class_names, "0", "1"}:
        return False
    try:
        return isinstance(parse_text(text, view.metric.name).content, Counts)
    except InputError as error:
        return error.id == "table.not_counts"


def _block(event: Event, view: TableView) -> list[list[str]]:
    text = _text_of(event)
    top = [line for line in text[:20_000].splitlines()[:_TOP_LINES] if line.strip()]
    if _is_confusion_matrix(text, event, view):
        raise WholeTable
    if recognise(text) != "table":
        if block := parse_block(text):
            return block
        if len(top) > 1 or len(text) > LONGEST_CELL or "[" in text:
            raise WholeTable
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
        is_separated = _is_two_columns(event, view, top)
    if is_separated or (
        len(top) > 1 and all(len(cells := line.split()) > 1 and looks_numeric(cells[-1]) for line in top[-2:])
    ):
        raise WholeTable
    has_heading = role_in(top[0]) in ("truth", "prediction") and len(top) > 1
    return _split(text)[1:] if has_heading else _split(text)


def _is_two_columns(event: Event, view: TableView, top: list[str]) -> bool:
    """Lines such as 0,5 are two columns of CSV or one column with decimal commas."""
    kind = kind_of(view.metric)
    if "columns" in event:
        return bool(event["columns"] == 2)
    if kind.predicted_are_classes or (kind.true_are_classes and event["column"] == 0):
        return True
    if event["column"] or len(top) == 1:
        return False
    fixes = [Fix(Phrase(f"sheet.fix.columns{n}"), {**event, "columns": n}) for n in (2, 1)]
    raise Refusal("comma_paste", fixes)


def _rectangle(block: list[list[str]]) -> list[list[str]]:
    across = max(map(len, block), default=0)
    return [line + [""] * (across - len(line)) for line in block] if across else []


def pasted(view: TableView, event: Event) -> Dataset:
    """Overwrite cells from one corner on, as a spreadsheet does. A whole block may widen the table."""
    if view.metric.inputs.widens_by == "item" and (
        event.get("are_lists") or are_ranked_lists(_text_of(event))
    ):
        return with_lists(view, _text_of(event))
    block, row, column = _rectangle(_block(event, view)), event["row"], event["column"]
    if not block:
        return view.dataset
    across = len(block[0])
    if column + across > len(view.sources):
        view = _with_room(view, column, across)
    is_whole = row == column == 0 and len(block) > 1 and across >= view.third_places.stop
    if is_whole and view.dataset.origin == "example":
        # The example's last rows would otherwise be scored along with the learner's.
        view = view_of(without_rows(view, np.arange(view.height) >= len(block)), view.metric)
    return with_block(view, row, column, block)


def _with_room(view: TableView, column: int, across: int) -> TableView:
    inputs, needed = view.metric.inputs, column + across - view.is_weighted
    if inputs.widens_by and inputs.has_one_truth and column <= 1:
        width = needed - 1
    elif inputs.widens_by and not inputs.has_one_truth and column == 0 and needed % 2 == 0:
        width = needed // 2
    elif column == 0:
        raise WholeTable
    else:
        raise Refusal("wide_paste", pasted=across, room=len(view.sources) - column)
    require_size(view.height, width)
    while view.width < width:
        count = width - view.width if view.width > 1 else 1
        view = view_of(kind_of(view.metric).add_column(view, is_blank=True, count=count), view.metric)
    return view


def _are_samples(block: list[list[str]], matrix: Matrix) -> bool:
    """Whether the lines are more likely pairs of classes than lines of counts."""
    if not matrix.counts.clusters:
        return len(block) > len(matrix.order) and len(block) != len(block[0])
    return len(block) > MOST_CLASSES or (len(block[0]) == 2 and len(set(map(tuple, block))) < len(block) - 1)


def pasted_counts(view: TableView, matrix: Matrix, event: Event) -> Dataset:
    """Bare numbers fill the matrix from the cell on. Anything with names is read as a table of its own."""
    text = _text_of(event)
    if len(text) > _LONGEST_MATRIX:
        raise WholeTable
    separator = "\t" if "\t" in text else r"\s*[,，;]\s*|\s+"
    # On one line, as in `5 1 / 2 4`, slashes or semicolons part the rows.
    lines = text.strip("\r\n").splitlines()
    if len(lines) == 1 and all(len(row.split()) > 1 for row in re.split(r" / |;", text)):
        lines = re.split(r" / |;", lines[0])
    block = _rectangle(parse_block(text) or [re.split(separator, line.strip(" ")) for line in lines])
    if not block:
        return view.dataset
    are_counts = all(looks_numeric(cell) or not cell.strip() for line in block for cell in line)
    if _are_samples(block, matrix) or not are_counts:
        raise WholeTable
    corner = matrix.turned(event["row"], event["column"])
    write = contingency.with_counts if matrix.counts.clusters else matrix_edits.with_counts
    return write(view, matrix, *corner, matrix.turned_block(block))
