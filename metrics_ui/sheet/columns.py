"""Edits that add or remove a sheet's labels, outputs and classes."""

from __future__ import annotations

from dataclasses import replace
from typing import TypeVar

import numpy as np

from metrics_core.catalog import Inputs
from metrics_core.tables.column import Column
from metrics_ui.sheet.model import Sheet, require_size
from metrics_ui.sheet.spelling import class_names, labels_by_text, unused_name

T = TypeVar("T")


def _dropped(items: tuple[T, ...], index: int) -> tuple[T, ...]:
    return items[:index] + items[index + 1 :]


def other_class_scores(scores: Column, scale: str | None = None) -> Column:
    """Probabilities have a complement; margins have an opposite."""
    values = scores.numbers().values
    if scale != "margin" and not ((values < 0) | (values > 1)).any():
        complement = Column.of_numbers(1 - values)
        # Tiny probabilities share one complement, which would make ties where there were none.
        if scale != "order" or len(np.unique(complement.numbers().values)) == len(np.unique(values)):
            return complement
    return Column.of_numbers(-values, are_exact=True)


def widened(sheet: Sheet, inputs: Inputs, name: str | None = None) -> Sheet:
    """One more label, output or class. A column of classes or of one class's scores is first spread out."""
    require_size(sheet.height, sheet.width + 1)
    zeros = Column.of_codes(["0", ""], sheet.blank_rows().astype(np.int8))
    if inputs.widens_by == "class":
        if sheet.width == 1:
            sheet = _column_for_each_class(sheet, inputs)
            if inputs.fewest_named == 2:
                return sheet
        name = name or unused_name(sheet.classes)
        return replace(sheet, predicted=(*sheet.predicted, zeros), classes=(*sheet.classes, name))
    if inputs.has_one_truth:
        return replace(sheet, predicted=(*sheet.predicted, zeros))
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
            column.mapped({text: str(int(label == name)) for text, label in labels.items()}) for name in names
        )

    return replace(sheet, true=spread(sheet.true[0]), predicted=spread(sheet.predicted[0]))


def _column_for_each_class(sheet: Sheet, inputs: Inputs) -> Sheet:
    names = tuple(class_names(*sheet.true)[:2])
    while len(names) < 2:
        names = ("0", "1") if set(names) <= {"0", "1"} else (*names, unused_name(names))
    if sheet.options.get("pos_label") == names[0]:
        names = names[::-1]
    other = other_class_scores(sheet.predicted[0], inputs.scale)
    return replace(sheet, predicted=(other, *sheet.predicted), classes=names)


def narrowed(sheet: Sheet, inputs: Inputs, index: int) -> Sheet:
    """One label, output or class fewer. Of two classes only the later one's scores are needed."""
    if sheet.width == (2 if inputs.kind == "relevance" else 1):
        return sheet
    predicted, source = _dropped(sheet.predicted, index), sheet.source
    # The columns that are left no longer line up with the learner's own table.
    sheet = replace(sheet, source=source and replace(source, origins=(), headers=()))
    if inputs.kind == "points":
        return replace(sheet, predicted=predicted)
    if inputs.widens_by != "class":
        weights = _dropped(sheet.output_weights, index)
        return replace(sheet, true=_dropped(sheet.true, index), predicted=predicted, output_weights=weights)
    if sheet.width > inputs.fewest_named:
        return replace(sheet, predicted=predicted, classes=_dropped(sheet.classes, index))
    if sheet.width > 2:
        sheet = replace(sheet, predicted=predicted, classes=_dropped(sheet.classes, index))
    first, second = [labels_by_text(sheet.classes).get(name) for name in sheet.classes]
    later = 0 if first is not None and second is not None and first > second else 1
    if "pos_label" in sheet.options:
        sheet = sheet.with_options({"pos_label": sheet.classes[later].strip()})
    return replace(sheet, predicted=(sheet.predicted[later],), classes=())


def resized(sheet: Sheet, inputs: Inputs, width: int) -> Sheet:
    """Room for a wider paste, in columns that start empty."""
    require_size(sheet.height, width)
    blank = (Column.filled("", sheet.height),) * (width - sheet.width)
    if inputs.kind == "points":
        return replace(sheet, predicted=sheet.predicted + blank)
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
