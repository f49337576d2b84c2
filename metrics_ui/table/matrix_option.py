"""An option that is a matrix over the table's classes: its grid, an edit of a cell, and its numbers."""

from __future__ import annotations

from typing import Any

from metrics_core.inputs.costs import resized
from metrics_core.inputs.typed import parse_number
from metrics_core.locales import Code, Label, Phrase
from metrics_core.tables.limits import MOST_CLASSES
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.matrix import whole_matrix
from metrics_ui.table.option_grid import LONGEST_GRID_CELL, MOST_GRID_CLASSES, Cells, grid_cells, grid_text
from metrics_ui.table.options import Attempt, listed, option_text
from metrics_ui.table.view import TableView


def _is_chosen(view: TableView, name: str) -> bool:
    return name in view.implied or name in view.dataset.options.get(view.metric.name, {})


def matrix_classes(view: TableView) -> list[str]:
    """The classes that the rows and columns of a matrix option stand for.

    A grid that is still to be filled in has them in the order of the typed counts above it.
    """
    if labels := listed(view.options["labels"]):
        return labels
    is_unfilled = not any(
        option.kind == "matrix" and _is_chosen(view, option.name) for option in view.metric.options
    )
    if (
        view.dataset.counts
        and is_unfilled
        and sorted(names := whole_matrix(view).names) == sorted(view.class_names)
    ):
        return names
    return view.class_names


def matrix_grid(view: TableView, name: str) -> Cells:
    """The cells of a matrix option; none if they do not fit its classes, or are too many for a grid."""
    size = len(matrix_classes(view))
    if size > MOST_GRID_CLASSES:
        return []
    if not _is_chosen(view, name):
        return [list(map(str, row)) for row in resized([], size)]
    cells = grid_cells(view.options[name])
    return cells if {len(cells), *map(len, cells)} == {size} else []


def with_matrix_cell(
    view: TableView, dataset: Dataset, name: str, row: int, column: int, text: str
) -> Dataset:
    """The classes are listed too, so that each number stays with its classes whatever happens to the data."""
    is_matrix = any(option.name == name and option.kind == "matrix" for option in view.metric.options)
    cells = matrix_grid(view, name) if is_matrix else []
    if not (0 <= row < len(cells) and 0 <= column < len(cells)):
        return dataset
    cells[row][column] = text[:LONGEST_GRID_CELL]
    return dataset.with_options(
        view.metric.name, {name: grid_text(cells), "labels": option_text(matrix_classes(view))}
    )


def _number(text: str) -> float:
    return float(parse_number(text))


def read_matrix(name: str, view: TableView, attempt: Attempt) -> list[list[Any]]:
    """Until costs are chosen, every error costs 1."""
    classes = matrix_classes(view)
    if not _is_chosen(view, name):
        return resized([], min(len(classes), MOST_CLASSES))
    grid = matrix_grid(view, name)

    def number(text: str, u: int, v: int) -> Any:
        if not grid:
            return attempt(text, _number, name, Phrase("errors.place.argument", argument=Code(name)))
        cell = Phrase("options.cost_matrix.place", actual=Label(classes[u]), predicted=Label(classes[v]))
        return attempt(text, _number, f"{name}:{u}:{v}", cell)

    cells = grid or grid_cells(view.options[name])
    return [[number(text, u, v) for v, text in enumerate(row)] for u, row in enumerate(cells)]
