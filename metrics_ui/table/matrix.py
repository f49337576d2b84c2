"""A dataset shown as a confusion matrix, as one class's TP, FP, FN and TN, or as a contingency table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from metrics_core.engine import Array
from metrics_core.inputs.counts import LARGEST_COUNT
from metrics_core.inputs.typed import TypingError, looks_numeric, parse_number, tidy
from metrics_core.locales import Phrase, plain
from metrics_core.tables.parsed import Counts
from metrics_core.tables.printed.counts import MOST_MATRIX_CLASSES
from metrics_ui.table.classes import class_order, positive_class, positive_index
from metrics_ui.table.problems import Refusal
from metrics_ui.table.spelling import Texts, class_name, class_names, labels_by_text, unused_name
from metrics_ui.table.view import TableView

T = TypeVar("T")

# docs/your-data.md states these.
MOST_COUNTED = LARGEST_COUNT
MOST_CLASSES = MOST_MATRIX_CLASSES


def parse_count(text: str) -> int:
    """An empty cell counts nothing."""
    try:
        count = parse_number(tidy(text) or "0")
    except TypingError as error:
        # The usual message suggests 0.5, which is no count.
        raise TypingError("not_a_count", text) if error.id == "not_a_number" else error from None
    if count < 0 or count.denominator != 1:
        raise TypingError("not_a_count", text)
    return int(count)


def _spelled(texts: Texts, order: Sequence[int]) -> list[str]:
    labels = labels_by_text(texts)
    return [str(labels.get(texts[n], "")) for n in order]


@dataclass(frozen=True, slots=True)
class Matrix:
    """`order` lists the positions of the true classes as they are shown."""

    counts: Counts
    order: Sequence[int]
    # The position of the positive class, if there are two and it is known.
    positive: int | None
    # The class that stands against all the others, if they have been merged.
    against_rest: str | None = None
    truth_axis: str = "rows"

    @property
    def predicted_order(self) -> Sequence[int]:
        return range(len(self.counts.clusters)) if self.counts.clusters else self.order

    @property
    def names(self) -> list[str]:
        """The true classes as they are shown, spelled as the working spells them."""
        return _spelled(self.counts.classes, self.order)

    @property
    def predicted_names(self) -> list[str]:
        return _spelled(self.counts.predicted, self.predicted_order)

    @property
    def positive_name(self) -> str:
        return "" if self.positive is None else self.names[self.order.index(self.positive)]

    def turned(self, first: T, second: T) -> tuple[T, T]:
        """A (true, predicted) pair as (down, across) on screen, or the other way about."""
        return (first, second) if self.truth_axis == "rows" else (second, first)

    def turned_block(self, block: Sequence[Sequence[T]]) -> Sequence[Sequence[T]]:
        """A block with a line for each true class as it lies on screen, or the other way about."""
        return block if self.truth_axis == "rows" else list(zip(*block, strict=True))


def count_texts(cells: Sequence[Sequence[object]]) -> tuple[Texts, ...]:
    return tuple(tuple(map(str, line)) for line in cells)


def _places(view: TableView, side: int, names: list[str], is_shared: bool) -> Array:
    """The position among `names` of each row's true (0) or predicted (1) class."""
    column = view.columns[side]
    labels = labels_by_text(*view.class_columns) if is_shared else labels_by_text(column)
    texts, codes = column.distinct()
    places = np.array([names.index(str(labels[text])) if text in labels else -1 for text in texts])
    found: Array = places.take(codes)[~view.blank_rows]
    if (found < 0).any():
        raise Refusal("unsolved")
    return found


def _at_least_two(names: list[str]) -> list[str]:
    while len(names) < 2:
        names = [*names, unused_name(tuple(names))]
    return names


def _counted(view: TableView) -> Counts:
    if view.width > 1 or view.is_weighted:
        raise Refusal("not_countable")
    is_shared = view.metric.inputs.kind != "groups"
    if is_shared:
        names = class_order(view.dataset, view.class_names)
        names = across = ["0", "1"] if set(names) <= {"0", "1"} else _at_least_two(names)
    else:
        names, across = [_at_least_two(class_names(column)) for column in view.columns[:2]]
    if max(len(names), len(across)) > MOST_CLASSES:
        raise Refusal("matrix_size", classes=MOST_CLASSES)
    keys = _places(view, 0, names, is_shared) * len(across) + _places(view, 1, across, is_shared)
    tally = np.bincount(keys, minlength=len(names) * len(across)).reshape(len(names), -1)
    return Counts(tuple(names), count_texts(tally.tolist()), clusters=() if is_shared else tuple(across))


def _against_rest(counts: Counts, index: int, lang: str) -> Counts:
    try:
        cells = np.array([list(map(parse_count, line)) for line in counts.cells], object)
    except TypingError:
        raise Refusal("unsolved") from None
    tp, true, predicted = cells[index, index], cells[index].sum(), cells[:, index].sum()
    name = counts.classes[index]
    words = ("positive", "negative") if looks_numeric(name) else ("one", "rest")
    names = tuple(plain(Phrase(f"sheet.merged.{word}", name=name), lang) for word in words)
    merged = [[tp, true - tp], [predicted - tp, cells.sum() - true - predicted + tp]]
    return Counts(names, count_texts(merged))


def whole_matrix(view: TableView, layout: str | None = None) -> Matrix:
    """With all its classes, in the dataset's own layout by default. Raises `Refusal` if it has none."""
    dataset = view.dataset
    counts = dataset.counts or _counted(view)
    size = len(counts.classes)
    whole = Matrix(counts, range(size), None, truth_axis=dataset.truth_axis)
    if view.metric.inputs.kind == "groups":
        return replace(whole, counts=replace(counts, clusters=counts.predicted))
    if size > 2:
        return whole
    # The rows may have only one of the matrix's two classes.
    shown = view.options.get("pos_label") or positive_class(dataset, view.class_names)
    positive = positive_index(dataset, counts.classes, shown)
    if (layout or dataset.layout) != "outcomes":
        return replace(whole, positive=positive)
    return replace(whole, order=(1, 0) if positive else (0, 1), positive=positive or 0)


def matrix_of(view: TableView, layout: str, lang: str) -> Matrix:
    """As it is shown in a layout. Raises `Refusal` if the samples cannot be counted."""
    whole, positive = whole_matrix(view, layout), view.dataset.positive
    counts = whole.counts
    if layout != "outcomes" or counts.clusters or len(counts.classes) == 2:
        return whole
    chosen = positive and class_name(positive, counts.classes)
    index = next((n for n, name in enumerate(whole.names) if name == chosen), 0)
    return Matrix(_against_rest(counts, index, lang), range(2), 0, counts.classes[index], whole.truth_axis)


def positive_choice(view: TableView, matrix: Matrix) -> tuple[Texts, str | None]:
    """The classes that could be made positive, and the one that is, if any."""
    counts, whole = matrix.counts, view.dataset.counts
    if matrix.against_rest is not None:
        return (
            whole.classes if whole else tuple(class_order(view.dataset, view.class_names))
        ), matrix.against_rest
    if counts.clusters or len(counts.classes) > 2:
        return (), None
    return counts.classes, None if matrix.positive is None else counts.classes[matrix.positive]
