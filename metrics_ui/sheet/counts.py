"""A confusion matrix, or TP, FP, FN and TN, typed in place of rows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from metrics_core.inputs.typed import TypingError, parse_number, tidy
from metrics_core.tables.column import Column
from metrics_ui.sheet.controls import listed
from metrics_ui.sheet.model import LONGEST_CELL, Refusal, Sheet
from metrics_ui.sheet.spelling import class_names, labels_by_text, unused_name

MOST_COUNTED = 1_000_000
MOST_CLASSES = 10

Tally = Counter[tuple[str, str]]


def parse_count(text: str) -> int:
    """An empty cell counts nothing."""
    count = parse_number(tidy(text) or "0")
    if count < 0 or count.denominator != 1:
        raise TypingError("not_a_count", text)
    return int(count)


def positive_place(sheet: Sheet) -> int:
    """Which of the matrix's classes TP, FP, FN and TN refer to."""
    labels = labels_by_text(sheet.count_names)
    names = [str(labels.get(text)) for text in sheet.count_names]
    # Without the option, a metric takes the second class: of those in `labels`, or else in sorted order.
    order = listed(sheet.options.get("labels", "")) or class_names(sheet.count_names)
    wanted = sheet.options.get("pos_label", "".join(order[-1:]))
    return names.index(wanted) if wanted in names else 0


def _tally(sheet: Sheet) -> Tally:
    name = {text: str(label) for text, label in labels_by_text(*sheet.class_columns).items()}
    if not sheet.counts:
        pairs = zip(sheet.true[0], sheet.predicted[0], strict=True)
        return Counter(
            (name[true], name[predicted]) for true, predicted in pairs if true in name and predicted in name
        )
    return +Counter(
        {
            (name[true], name[predicted]): parse_count(text)
            for true, line in zip(sheet.count_names, sheet.counts, strict=True)
            for predicted, text in zip(sheet.count_names, line, strict=True)
        }
    )


def _with_matrix(sheet: Sheet, names: list[str], tally: Tally) -> Sheet:
    if len(names) > MOST_CLASSES:
        raise Refusal("matrix_size", classes=MOST_CLASSES)
    while len(names) < 2:
        names = [*names, "0" if names == ["1"] else unused_name(tuple(names))]
    counts = tuple(tuple(str(tally[true, predicted]) for predicted in names) for true in names)
    return replace(sheet, counts=counts, count_names=tuple(names))


def laid_out(sheet: Sheet, layout: str, is_solved: bool) -> Sheet:
    """The same data as rows, a matrix, or one class's outcomes."""
    if sheet.width > 1 or sheet.is_weighted:
        raise Refusal("not_countable")
    if not is_solved and (sheet.counts or sheet.used_height):
        raise Refusal("unsolved")
    tally, names = _tally(sheet), class_names(*sheet.class_columns)
    if layout == "rows":
        return _as_rows(sheet, tally)
    if layout == "matrix":
        return _with_matrix(sheet, names, tally)
    wanted = sheet.options.get("pos_label", names[-1] if names[1:] else "1")
    positive = wanted if wanted in names or not names else names[-1]
    if len(names) > 2 and sheet.options.get("average") != "binary":
        positive = names[0]
    others = [name for name in names if name != positive]
    if len(others) != 1:
        merged: Tally = Counter()
        for (true, predicted), count in tally.items():
            merged[str(int(true == positive)), str(int(predicted == positive))] += count
        tally, positive, others = merged, "1", ["0"]
    binary = {"average": "binary", "pos_label": positive} if "pos_label" in sheet.options else {}
    return _with_matrix(sheet.with_options(binary), [positive, *others], tally)


def _as_rows(sheet: Sheet, tally: Tally) -> Sheet:
    sheet = replace(sheet, counts=(), count_names=())
    if _tally(sheet) == tally:
        return sheet
    true, predicted = map(Column, zip(*tally.elements(), strict=True))
    source = sheet.source and replace(
        sheet.source, origins=(), headers=(), rows=np.full(len(true), -1), lines=np.full(len(true), -1)
    )
    return replace(
        sheet, true=(true,), predicted=(predicted,), weights=Column.filled("1", len(true)), source=source
    )


def edited(sheet: Sheet, event: Mapping[str, Any]) -> Sheet:
    names, counts = list(sheet.count_names), [list(line) for line in sheet.counts]
    size = len(names)
    match event:
        case {"do": "count", "true": int(u), "predicted": int(v), "text": str(text)} if max(u, v) < size:
            counts[u][v] = text[:LONGEST_CELL]
        case {"do": "name_class", "index": int(index), "text": str(text)} if index < size:
            if index == positive_place(sheet) and "pos_label" in sheet.options:
                sheet = sheet.with_options({"pos_label": tidy(text)})
            names[index] = text[:LONGEST_CELL]
        case {"do": "clear"}:
            counts = [[""] * size for _ in names]
        case {"do": "add_column"}:
            if size == MOST_CLASSES:
                raise Refusal("matrix_size", classes=MOST_CLASSES)
            names.append(unused_name(sheet.count_names))
            counts = [[*line, "0"] for line in [*counts, ["0"] * size]]
        case {"do": "remove_column", "index": int(index)} if size > 2 and index < size:
            del names[index], counts[index]
            counts = [line[:index] + line[index + 1 :] for line in counts]
    return replace(sheet, counts=tuple(map(tuple, counts)), count_names=tuple(names))
