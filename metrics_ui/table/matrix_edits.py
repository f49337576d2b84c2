"""The edits of a confusion matrix."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from metrics_core.tables.parsed import Counts
from metrics_ui.table.classes import positive_index
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.matrix import MOST_CLASSES, Matrix, count_texts
from metrics_ui.table.problems import LONGEST_CELL, Event, Refusal
from metrics_ui.table.spelling import unused_name
from metrics_ui.table.view import TableView


def with_axes_swapped(dataset: Dataset) -> Dataset:
    """Each count stays where it is on screen, and the true and the predicted axis exchange their titles."""
    counts = dataset.counts
    assert counts
    swapped = Counts(
        counts.predicted,
        tuple(zip(*counts.cells, strict=True)),
        notes=[note for note in counts.notes if not note.key.startswith("reading.note.rows_are_")],
        clusters=counts.classes if counts.clusters else (),
    )
    axis = "columns" if dataset.truth_axis == "rows" else "rows"
    return replace(dataset, counts=swapped, truth_axis=axis, screening=())


def holding(dataset: Dataset, matrix: Matrix) -> Dataset:
    """A dataset of the counts on screen. Rows, or a larger matrix, stay among the learner's tables."""
    if not dataset.counts or matrix.against_rest is not None:
        dataset = dataset.continued_as(matrix.counts)
    if matrix.against_rest is not None:
        dataset = dataset.without_options("average", "labels", "pos_label", "target_names")
    if matrix.positive is None:
        return dataset
    # Under TP, FP, FN and TN the first class is positive, whatever it is renamed to.
    if dataset.layout == "outcomes" or dataset.positive is not None:
        name = matrix.counts.classes[matrix.positive]
        return replace(dataset, positive=name, positive_index=matrix.positive)
    # Renaming the classes of a filled matrix keeps its meaning. In an empty one the new names decide.
    is_kept = dataset.positive_index is None and not dataset.is_blank
    is_kept = is_kept and positive_index(dataset, matrix.counts.classes) is not None
    return replace(dataset, positive_index=matrix.positive) if is_kept else dataset


def with_counts(
    view: TableView, matrix: Matrix, row: int, column: int, block: Sequence[Sequence[str]]
) -> Dataset:
    """Write a block, true by predicted, from a cell as shown. A square one at the top left sets the size."""
    names, cells = list(matrix.counts.classes), [list(line) for line in matrix.counts.cells]
    dataset, order, size = holding(view.dataset, matrix), matrix.order, len(block)
    if row == column == 0 and size > 1 and size == len(block[0]) != len(names):
        if size > MOST_CLASSES:
            raise Refusal("matrix_size", classes=MOST_CLASSES)
        names = [names[n] for n in order][:size]
        while len(names) < size:
            names.append(unused_name(tuple(names)))
        cells, order = [[""] * size for _ in names], range(size)
        dataset = _resized(dataset).without_options("average", "labels")
    if row + len(block) > len(names) or column + len(block[0]) > len(names):
        height, width = matrix.turned(len(block), len(block[0]))
        raise Refusal("wide_counts", rows=height, columns=width)
    for u, line in enumerate(block, row):
        for v, text in enumerate(line, column):
            cells[order[u]][order[v]] = text[:LONGEST_CELL]
    return _with_matrix(view, matrix, dataset, names, cells)


def _resized(dataset: Dataset) -> Dataset:
    return replace(dataset, positive_index=None, layout="matrix")


def _with_matrix(
    view: TableView, matrix: Matrix, dataset: Dataset, names: list[str], cells: list[list[str]]
) -> Dataset:
    counts = replace(matrix.counts, classes=tuple(names), cells=count_texts(cells))
    if counts == matrix.counts:
        return view.dataset
    screening = dataset.screening if counts.cells == matrix.counts.cells else ()
    return replace(dataset, counts=counts, screening=screening)


def edited(view: TableView, matrix: Matrix, event: Event) -> Dataset:
    """Events give positions as they are shown."""
    names, cells = list(matrix.counts.classes), [list(line) for line in matrix.counts.cells]
    dataset, size = holding(view.dataset, matrix), len(names)
    match event:
        case {"do": "count", "true": int(u), "predicted": int(v), "text": str(text)} if max(u, v) < size:
            return with_counts(view, matrix, u, v, [[text]])
        case {"do": "name_class", "index": int(index), "text": str(text)} if index < size:
            names[matrix.order[index]] = text[:LONGEST_CELL]
            if dataset.positive is not None and dataset.positive_index is not None:
                dataset = replace(dataset, positive=names[dataset.positive_index])
        case {"do": "transpose"} if view.dataset.counts:
            return with_axes_swapped(view.dataset)
        case {"do": "clear"}:
            blank = Counts(tuple(names), (("",) * size,) * size)
            fresh = dataset.continued_as(blank).without_options("average")
            if dataset.layout == "outcomes":
                return replace(fresh, positive_index=dataset.positive_index, is_private=False)
            return replace(fresh, positive=None, is_private=False)
        case {"do": "add_column"}:
            if size == MOST_CLASSES:
                raise Refusal("matrix_size", classes=MOST_CLASSES)
            names.append(unused_name(tuple(names)))
            cells, dataset = [[*line, "0"] for line in [*cells, ["0"] * size]], _resized(dataset)
        case {"do": "remove_column", "index": int(index)} if size > 2 and index < size:
            del names[index], cells[index]
            cells, dataset = [line[:index] + line[index + 1 :] for line in cells], _resized(dataset)
    return _with_matrix(view, matrix, dataset, names, cells)
