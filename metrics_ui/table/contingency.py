"""The edits of a contingency table, whose classes and clusters are named, added and removed separately."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metrics_core.engine import Array
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.matrix import MOST_CLASSES, Matrix, count_texts
from metrics_ui.table.matrix_edits import with_axes_swapped
from metrics_ui.table.problems import LONGEST_CELL, Event, Refusal
from metrics_ui.table.spelling import unused_name
from metrics_ui.table.view import TableView

# The names of the classes, and those of the clusters.
Sides = list[list[str]]
# How a new class is named, and a new cluster.
_FORMS = "class{}", "cluster{}"


def _parts(matrix: Matrix) -> tuple[Sides, Array]:
    counts = matrix.counts
    return [list(counts.classes), list(counts.clusters)], np.array(counts.cells, object)


def _with_table(view: TableView, matrix: Matrix, sides: Sides, cells: Array) -> Dataset:
    """Rows stay among the learner's tables, and so does a confusion matrix that stops being one."""
    dataset, (classes, clusters) = view.dataset, map(tuple, sides)
    counts = replace(matrix.counts, classes=classes, clusters=clusters, cells=count_texts(cells.tolist()))
    if counts == matrix.counts:
        return dataset
    if dataset.counts and dataset.counts.clusters:
        return replace(dataset, counts=counts)
    if dataset.counts and classes == clusters == dataset.counts.classes:
        return replace(dataset, counts=replace(counts, clusters=()), screening=())
    return replace(dataset.continued_as(counts), kind="groups", positive=None, order=(), layout="matrix")


def _resized(names: list[str], size: int, form: str) -> list[str]:
    if size > MOST_CLASSES:
        raise Refusal("matrix_size", classes=MOST_CLASSES)
    names = names[:size]
    while len(names) < size:
        names.append(unused_name(tuple(names), form))
    return names


def with_counts(
    view: TableView, matrix: Matrix, row: int, column: int, block: Sequence[Sequence[str]]
) -> Dataset:
    """Write a block, classes by clusters, from a cell. A whole one at the top left sets the size."""
    (sides, cells), shape = _parts(matrix), (len(block), len(block[0]))
    if row == column == 0 and min(shape) > 1:
        sides, cells = list(map(_resized, sides, shape, _FORMS)), np.empty(shape, object)
    if row + shape[0] > len(sides[0]) or column + shape[1] > len(sides[1]):
        height, width = matrix.turned(*shape)
        raise Refusal("wide_table", rows=height, columns=width)
    cells[row : row + shape[0], column : column + shape[1]] = [
        [text[:LONGEST_CELL] for text in line] for line in block
    ]
    return _with_table(view, matrix, sides, cells)


def edited(view: TableView, matrix: Matrix, event: Event) -> Dataset:
    """An event is about the classes, unless its `side` is "clusters"."""
    (sides, cells), axis = _parts(matrix), int(event.get("side") == "clusters")
    size = len(sides[axis])
    match event:
        case {"do": "count", "true": int(u), "predicted": int(v), "text": str(text)}:
            if u < len(sides[0]) and v < len(sides[1]):
                return with_counts(view, matrix, u, v, [[text]])
        case {"do": "name_class", "index": int(index), "text": str(text)} if index < size:
            sides[axis][index] = text[:LONGEST_CELL]
        case {"do": "transpose"} if view.dataset.counts:
            return with_axes_swapped(view.dataset)
        case {"do": "clear"}:
            blank = replace(matrix.counts, cells=count_texts(np.full(cells.shape, "").tolist()), notes=())
            fresh = view.dataset.continued_as(replace(blank, is_orientation_assumed=False))
            return replace(fresh, kind="groups", positive=None, order=(), is_private=False)
        case {"do": "add_column"}:
            sides[axis] = _resized(sides[axis], size + 1, _FORMS[axis])
            cells = np.insert(cells, size, "0", axis)
        case {"do": "remove_column", "index": int(index)} if size > 2 and index < size:
            del sides[axis][index]
            cells = np.delete(cells, index, axis)
    return _with_table(view, matrix, sides, cells)
