"""Lists of boxes: the true boxes of some images, or a model's detections in them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from metrics_core.engine import Array, Axis
from metrics_core.inputs.arrays import ArrayLike, as_numbers
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.labels import Encoded, read_single_labels

# Beyond this an area would no longer be exact in floating point.
LARGEST_COORDINATE = 10**7


@dataclass(frozen=True, slots=True)
class BoxList:
    """`numbers` has x1, y1, x2, y2 and then a detection's score, or 1 for a true box that is ignored."""

    images: Encoded
    classes: Encoded
    numbers: Array
    argument: str

    def __len__(self) -> int:
        return len(self.numbers)

    def taken(self, rows: Array) -> BoxList:
        images, classes = [
            encoded_labels(side.classes, side.codes[rows]) for side in (self.images, self.classes)
        ]
        return BoxList(images, classes, self.numbers[rows], self.argument)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        """The rows as a call gives them."""
        has_last_column = self.argument == "y_pred" or self.numbers[:, 4].any()
        rows = np.empty((len(self), 7), object)
        rows[:, 0], rows[:, 1], rows[:, 2:] = np.asarray(self.images), np.asarray(self.classes), self.numbers
        return rows if has_last_column else rows[:, :6]


def encoded_labels(names: list[Any], codes: Array) -> Encoded:
    """The labels that `codes` pick from `names`, without the names that do not occur."""
    return Encoded.of(Axis.of_labels("class", "", names), codes)


def read_boxes(given: ArrayLike, argument: str) -> BoxList:
    """Rows of image, class, x1, y1, x2, y2 and, in `y_pred`, a score. There may be none."""
    if isinstance(given, BoxList):
        return given
    columns = _columns(given, argument)
    if not columns:
        nothing = Encoded([], np.zeros(0, np.int64))
        return BoxList(nothing, nothing, np.zeros((0, 5)), argument)
    numbers = np.zeros((len(columns[0]), 5))
    for place, column in enumerate(columns[2:]):
        numbers[:, place] = _numbers(column, argument, place + 3)
    images, classes = [read_single_labels(column, argument) for column in columns[:2]]
    boxes = BoxList(images, classes, numbers, argument)
    require_valid_boxes(boxes)
    return boxes


def _columns(given: ArrayLike, argument: str) -> list[Any]:
    widths = (7,) if argument == "y_pred" else (6, 7)
    if hasattr(given, "iloc") and given.ndim == 2 and len(given) and given.shape[1] in widths:
        return [given.iloc[:, place] for place in range(given.shape[1])]
    rows = given if isinstance(given, list | tuple) else np.asarray(given)
    if isinstance(rows, np.ndarray):
        if not rows.ndim:
            raise InputError("not_a_list", argument, value=shown(given))
        if rows.ndim == 2 and len(rows) and rows.shape[1] in widths:
            return list(rows.T)
    if not {list, tuple}.issuperset(map(type, rows)) or not set(widths).issuperset(map(len, rows)):
        for number, row in enumerate(rows, start=1):
            if not (isinstance(row, list | tuple) or getattr(row, "ndim", 0) == 1) or len(row) not in widths:
                raise InputError(f"detection.row_{argument}", argument, row=number, value=shown(row))
    if argument == "y_true" and len(set(map(len, rows))) > 1:
        rows = [(*row, 0)[:7] for row in rows]
    return [[row[place] for row in rows] for place in range(len(rows[0]))] if len(rows) else []


def _numbers(column: Sequence[Any], argument: str, place: int) -> Array:
    try:
        numbers = as_numbers(column, argument)
    except InputError as error:
        row = error.row or 1
    else:
        if numbers.ndim == 1:
            return numbers
        row = 1
    raise InputError("not_a_number", argument, row=row, column=place, value=shown(list(column)[row - 1]))


def require_valid_boxes(boxes: BoxList) -> None:
    """Check the numbers. An error's `column` counts the image and the class too."""
    numbers, argument = boxes.numbers, boxes.argument
    corners = numbers[:, :4]
    faults = [
        ("not_finite", ~np.isfinite(numbers), 0),
        ("detection.far", np.abs(corners) > LARGEST_COORDINATE, 0),
        ("detection.corners", corners[:, 2:] < corners[:, :2], 2),
    ]
    if argument == "y_true":
        faults.append(("detection.flag", (numbers[:, 4:] != 0) & (numbers[:, 4:] != 1), 4))
    for id, is_faulty, first in faults:
        if is_faulty.any():
            row, place = divmod(int(is_faulty.argmax()), is_faulty.shape[1])
            number = numbers.item(row, first + place)
            value = shown(int(number) if number.is_integer() else number)
            facts = {"value": value, "axis": "xy"[place % 2], "most": f"{LARGEST_COORDINATE:,}"}
            raise InputError(id, argument, row=row + 1, column=first + place + 3, fixes=(), **facts)


def concatenated(first: Encoded, second: Encoded) -> Encoded:
    """The labels of both lists, one after the other. If either has text, all are compared as text."""
    if first.is_text != second.is_text and first.classes and second.classes:
        first, second = [Encoded(list(map(str, side.classes)), side.codes) for side in (first, second)]
    names = sorted({*first.classes, *second.classes})
    return Encoded(names, np.concatenate([first.among(names), second.among(names)], dtype=np.int64))
