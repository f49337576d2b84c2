"""Edits that add or remove a sheet's labels, outputs and classes."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any, TypeVar

from metrics_core.catalog import Inputs
from metrics_core.inputs.typed import TypingError, are_numbers, parse_label, parse_number, tidy
from metrics_ui.sheet.model import Column, Sheet, cell_text, require_size

T = TypeVar("T")


def labels_by_text(*columns: Column) -> dict[str, Any]:
    """The class that each distinct text stands for, leaving out texts that name none."""
    texts = {text for column in columns for text in column}
    as_numbers, labels = are_numbers(texts), {}
    for text in texts:
        with suppress(TypingError):
            labels[text] = parse_label(text, as_numbers)
    return labels


def class_names(*columns: Column) -> list[str]:
    return [str(label) for label in sorted(set(labels_by_text(*columns).values()))]


def _filled(sheet: Sheet, text: str) -> Column:
    return tuple("" if sheet.is_blank(row) else text for row in range(sheet.height))


def _dropped(items: tuple[T, ...], index: int) -> tuple[T, ...]:
    return items[:index] + items[index + 1 :]


def unused_name(taken: tuple[str, ...]) -> str:
    form = "{}" if are_numbers(taken) else "class{}"
    return next(name for number in count(len(taken)) if (name := form.format(number)) not in taken)


def widened(sheet: Sheet, inputs: Inputs, name: str | None = None) -> Sheet:
    """One more label, output or class. A column of classes or of one class's scores is first spread out."""
    require_size(sheet.height, sheet.width + 1)
    zeros = _filled(sheet, "0")
    if inputs.widens_by == "class":
        if sheet.width == 1:
            sheet = _column_for_each_class(sheet)
            if inputs.fewest_named == 2:
                return sheet
        name = name or unused_name(sheet.classes)
        return replace(sheet, predicted=(*sheet.predicted, zeros), classes=(*sheet.classes, name))
    if inputs.widens_by == "label" and sheet.width == 1:
        names = class_names(*sheet.true, *sheet.predicted)
        if len(names) > 1 and names != ["0", "1"]:
            return _column_for_each_label(sheet)
    return replace(
        sheet,
        true=(*sheet.true, zeros),
        predicted=(*sheet.predicted, zeros),
        output_weights=sheet.output_weights and (*sheet.output_weights, "1"),
    )


def _column_for_each_label(sheet: Sheet) -> Sheet:
    labels = labels_by_text(*sheet.true, *sheet.predicted)
    names = sorted(set(labels.values()))
    require_size(sheet.height, len(names))

    def spread(column: Column) -> tuple[Column, ...]:
        return tuple(
            tuple(str(int(labels[text] == name)) if text in labels else text for text in column)
            for name in names
        )

    return replace(
        sheet,
        true=spread(sheet.true[0]),
        predicted=spread(sheet.predicted[0]),
    )


def _column_for_each_class(sheet: Sheet) -> Sheet:
    names = tuple(class_names(*sheet.true)[:2])
    while len(names) < 2:
        names = ("0", "1") if set(names) <= {"0", "1"} else (*names, unused_name(names))
    numbers = {}
    for text in set(sheet.predicted[0]):
        with suppress(TypingError):
            numbers[text] = parse_number(text)
    # Probabilities have a complement; margins have an opposite.
    whole = 1 if all(0 <= number <= 1 for number in numbers.values()) else 0
    other = tuple(cell_text(float(whole - numbers[t])) if t in numbers else "" for t in sheet.predicted[0])
    return replace(sheet, predicted=(other, *sheet.predicted), classes=names)


def narrowed(sheet: Sheet, inputs: Inputs, index: int) -> Sheet:
    """One label, output or class fewer. Of two classes only the later one's scores are needed."""
    if sheet.width == 1:
        return sheet
    predicted = _dropped(sheet.predicted, index)
    if inputs.widens_by != "class":
        weights = _dropped(sheet.output_weights, index)
        return replace(sheet, true=_dropped(sheet.true, index), predicted=predicted, output_weights=weights)
    if sheet.width > inputs.fewest_named:
        return replace(sheet, predicted=predicted, classes=_dropped(sheet.classes, index))
    if sheet.width > 2:
        sheet = replace(sheet, predicted=predicted, classes=_dropped(sheet.classes, index))
    first, second = [labels_by_text(sheet.classes).get(name) for name in sheet.classes]
    later = 0 if first is not None and second is not None and first > second else 1
    return replace(sheet, predicted=(sheet.predicted[later],), classes=())


def resized(sheet: Sheet, inputs: Inputs, width: int) -> Sheet:
    """Room for a wider paste, in columns that start empty."""
    require_size(sheet.height, width)
    blank = (("",) * sheet.height,) * (width - sheet.width)
    if inputs.widens_by != "class":
        weights = sheet.output_weights and sheet.output_weights + ("1",) * len(blank)
        return replace(
            sheet, true=sheet.true + blank, predicted=sheet.predicted + blank, output_weights=weights
        )
    classes = sheet.classes or tuple(class_names(*sheet.true)[:width])
    while len(classes) < width:
        classes += (unused_name(classes),)
    return replace(sheet, predicted=sheet.predicted + blank, classes=classes)


def renamed(sheet: Sheet, index: int, name: str) -> Sheet:
    return replace(sheet, classes=tuple(name if n == index else old for n, old in enumerate(sheet.classes)))


def is_header(line: list[str], inputs: Inputs) -> bool:
    return tidy(line[0]).lower() in (inputs.true, inputs.predicted, "y_true", "y_pred", "sample_weight")
