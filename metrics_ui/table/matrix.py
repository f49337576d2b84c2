"""A dataset shown and edited as a confusion matrix, or as one class's TP, FP, FN and TN."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from metrics_core.inputs.typed import TypingError, looks_numeric, parse_number, tidy
from metrics_core.locales import Phrase, plain
from metrics_core.tables.parsed import Counts
from metrics_core.tables.printed.counts import MOST_MATRIX_CLASSES
from metrics_ui.table.classes import class_order, positive_class, positive_index
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.problems import LONGEST_CELL, Event, Refusal
from metrics_ui.table.spelling import class_name, labels_by_text, unused_name
from metrics_ui.table.view import TableView

# docs/your-data.md states these.
MOST_COUNTED = 1_000_000
MOST_CLASSES = MOST_MATRIX_CLASSES


def parse_count(text: str) -> int:
    """An empty cell counts nothing."""
    count = parse_number(tidy(text) or "0")
    if count < 0 or count.denominator != 1:
        raise TypingError("not_a_count", text)
    return int(count)


@dataclass(frozen=True, slots=True)
class Matrix:
    """`order` lists the positions of the classes as they are shown."""

    counts: Counts
    order: Sequence[int]
    # The position of the positive class, if there are two and it is known.
    positive: int | None
    # The class that stands against all the others, if they have been merged.
    against_rest: str | None = None

    @property
    def names(self) -> list[str]:
        """The classes as they are shown, spelled as the working spells them."""
        labels = labels_by_text(self.counts.classes)
        return [str(labels.get(self.counts.classes[n], "")) for n in self.order]

    @property
    def positive_name(self) -> str:
        return "" if self.positive is None else self.names[self.order.index(self.positive)]


def _texts(cells: Sequence[Sequence[int]]) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(map(str, line)) for line in cells)


def _counted(view: TableView) -> Counts:
    if view.width > 1 or view.is_weighted:
        raise Refusal("not_countable")
    names = class_order(view.dataset, view.class_names)
    if len(names) > MOST_CLASSES:
        raise Refusal("matrix_size", classes=MOST_CLASSES)
    if set(names) <= {"0", "1"}:
        names = ["0", "1"]
    names += [unused_name(tuple(names))] if len(names) < 2 else []
    labels, sides = labels_by_text(*view.class_columns), []
    for column in view.columns:
        texts, codes = column.distinct()
        places = np.array([names.index(str(labels[text])) if text in labels else -1 for text in texts])
        sides.append(places.take(codes)[~view.blank_rows])
    true, predicted = sides
    if (true < 0).any() or (predicted < 0).any():
        raise Refusal("unsolved")
    tally = np.bincount(true * len(names) + predicted, minlength=len(names) ** 2)
    return Counts(tuple(names), _texts(tally.reshape(len(names), -1).tolist()))


def _against_rest(counts: Counts, index: int, lang: str) -> Counts:
    try:
        cells = np.array([list(map(parse_count, line)) for line in counts.cells], object)
    except TypingError:
        raise Refusal("unsolved") from None
    tp, true, predicted = cells[index, index], cells[index].sum(), cells[:, index].sum()
    name = counts.classes[index]
    words = ("positive", "negative") if looks_numeric(name) else ("one", "rest")
    names = tuple(plain(Phrase(f"sheet.merged.{word}", name=name), lang) for word in words)
    return Counts(names, _texts([[tp, true - tp], [predicted - tp, cells.sum() - true - predicted + tp]]))


def matrix_of(view: TableView, layout: str, lang: str) -> Matrix:
    """Raises `Refusal` if the rows cannot be counted."""
    dataset = view.dataset
    counts = dataset.counts or _counted(view)
    size = len(counts.classes)
    if size > 2 and layout != "outcomes":
        return Matrix(counts, range(size), None)
    if size > 2:
        chosen = dataset.positive and class_name(dataset.positive, counts.classes)
        index = counts.classes.index(chosen) if chosen else 0
        return Matrix(_against_rest(counts, index, lang), range(2), 0, counts.classes[index])
    # The rows may have only one of the matrix's two classes.
    shown = view.options.get("pos_label") or positive_class(dataset, view.class_names)
    positive = positive_index(dataset, counts.classes, shown)
    if layout != "outcomes":
        return Matrix(counts, range(2), positive)
    return Matrix(counts, (1, 0) if positive else (0, 1), positive or 0)


def transposed(counts: Counts) -> Counts:
    return Counts(counts.classes, tuple(zip(*counts.cells, strict=True)), notes=counts.notes)


def _holding(dataset: Dataset, matrix: Matrix) -> Dataset:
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
    """Write a block with its corner at a cell, as shown. A square block at the top left sets the size."""
    names, cells = list(matrix.counts.classes), [list(line) for line in matrix.counts.cells]
    dataset, order, size = _holding(view.dataset, matrix), matrix.order, len(block)
    if row == column == 0 and size > 1 and size == len(block[0]) != len(names):
        if size > MOST_CLASSES:
            raise Refusal("matrix_size", classes=MOST_CLASSES)
        names = [names[n] for n in order][:size]
        while len(names) < size:
            names.append(unused_name(tuple(names)))
        cells, order = [[""] * size for _ in names], range(size)
        dataset = _resized(dataset).without_options("average", "labels")
    if row + len(block) > len(names) or column + len(block[0]) > len(names):
        raise Refusal("wide_counts", rows=len(block), columns=len(block[0]))
    for u, line in enumerate(block, row):
        for v, text in enumerate(line, column):
            cells[order[u]][order[v]] = text[:LONGEST_CELL]
    return _with_matrix(view, matrix, dataset, names, cells)


def _resized(dataset: Dataset) -> Dataset:
    return replace(dataset, positive_index=None, layout="matrix")


def _with_matrix(
    view: TableView, matrix: Matrix, dataset: Dataset, names: list[str], cells: list[list[str]]
) -> Dataset:
    counts = replace(matrix.counts, classes=tuple(names), cells=tuple(map(tuple, cells)))
    return view.dataset if counts == matrix.counts else replace(dataset, counts=counts)


def edited(view: TableView, matrix: Matrix, event: Event) -> Dataset:
    """Events give positions as they are shown."""
    names, cells = list(matrix.counts.classes), [list(line) for line in matrix.counts.cells]
    dataset, size = _holding(view.dataset, matrix), len(names)
    match event:
        case {"do": "count", "true": int(u), "predicted": int(v), "text": str(text)} if max(u, v) < size:
            return with_counts(view, matrix, u, v, [[text]])
        case {"do": "name_class", "index": int(index), "text": str(text)} if index < size:
            names[matrix.order[index]] = text[:LONGEST_CELL]
            if dataset.positive is not None and dataset.positive_index is not None:
                dataset = replace(dataset, positive=names[dataset.positive_index])
        case {"do": "transpose"} if view.dataset.counts:
            return replace(view.dataset, counts=transposed(view.dataset.counts))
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
