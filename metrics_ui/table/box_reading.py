"""The cells of true boxes and detections as a metric's arguments, or the problems in the way."""

from __future__ import annotations

from typing import Any

import numpy as np

from metrics_core import InputError
from metrics_core.engine import Array
from metrics_core.inputs.detections import BoxList, encoded_labels, require_valid_boxes
from metrics_core.inputs.typed import TypingError, parse_label, tidy
from metrics_core.locales import Code, Phrase
from metrics_core.tables.cells.column import MOST_FAULTS
from metrics_ui.table.box_table import LAST, BoxView
from metrics_ui.table.problems import Fix, Problem, cell_problem

_FLAGS = {"": 0.0, "0": 0.0, "false": 0.0, "1": 1.0, "true": 1.0, "0.0": 0.0, "1.0": 1.0}


def is_flagged(text: str) -> bool:
    return _FLAGS.get(tidy(text).lower()) == 1


class BoxReader:
    def __init__(self, view: BoxView, problems: list[Problem]) -> None:
        self.view, self.problems, self.height = view, problems, view.used_height
        self.split = min(view.split, self.height)

    def report(self, row: int, place: int, error: TypingError) -> None:
        if row < self.height and len(self.problems) < MOST_FAULTS and not self.view.blank_rows[row]:
            self.problems.append(cell_problem(error, self.view.place(row, place), row, place))

    def labels(self, place: int) -> tuple[list[Any], Array]:
        """Names that are all whole numbers are sorted as numbers, which decides the order of tied scores."""
        texts, codes = self.view.columns[place].distinct()
        found: list[Any] = []
        for position, text in enumerate(texts):
            try:
                found.append(
                    text if text.isascii() and text.isdecimal() else parse_label(text, as_number=False)
                )
            except TypingError as error:
                found.append("0")
                for row in (codes == position).nonzero()[0][:MOST_FAULTS].tolist():
                    self.report(row, place, error)
        if all(name.isascii() and name.isdecimal() and len(name) < 40 for name in found):
            found = list(map(int, found))
        names = sorted(set(found))
        order = {name: position for position, name in enumerate(names)}
        return names, np.array([order[name] for name in found], np.int32).take(codes)

    def numbers(self) -> Array:
        numbers, split = np.zeros((self.height, 5)), self.split
        for place in range(2, LAST):
            found = self.view.columns[place].numbers()
            numbers[:, place - 2] = found.values[: self.height]
            for row, error in found.faults.items():
                self.report(row, place, error)
        last = self.view.columns[LAST]
        found = last.taken(np.arange(split, self.height)).numbers()
        numbers[split:, 4] = found.values
        for row, error in found.faults.items():
            self.report(split + row, LAST, error)
        texts, codes = last.taken(np.arange(split)).distinct()
        flags = [_FLAGS.get(tidy(text).lower(), np.nan) for text in texts]
        numbers[:split, 4] = np.array(flags).take(codes)
        for row in np.isnan(numbers[:split, 4]).nonzero()[0][:1].tolist():
            facts = {"place": self.view.place(row, LAST), "value": Code(last[row][:40])}
            fix = Fix(Phrase("detection.clear_cell"), {"do": "set", "row": row, "column": LAST, "text": ""})
            self.problems.append(Problem(Phrase("errors.detection.flag", **facts), (row, LAST), [fix]))
        return numbers

    def lists(self) -> list[BoxList]:
        view, lists = self.view, []
        for row in view.blank_rows[: self.height].nonzero()[0][:1].tolist():
            self.problems.append(Problem(Phrase("detection.blank_box", name=view.name(row)), (row, 0)))
        labels, numbers = [self.labels(0), self.labels(1)], self.numbers()
        for argument, rows in ("y_true", slice(self.split)), ("y_pred", slice(self.split, self.height)):
            images, classes = [encoded_labels(names, codes[rows]) for names, codes in labels]
            lists.append(BoxList(images, classes, numbers[rows], argument))
            try:
                if not self.problems:
                    require_valid_boxes(lists[-1])
            except InputError as error:
                cell = (rows.start or 0) + (error.row or 1) - 1, (error.column or 1) - 1
                facts = {**error.phrase.facts, "place": view.place(*cell)}
                fixes = [Fix(Phrase("detection.as_sizes"), {"do": "edit", "sizes": True})]
                is_reversed = error.id == "detection.corners" and (numbers[:, 2:4] >= 0).all()
                self.problems.append(
                    Problem(Phrase(error.phrase.key, **facts), cell, fixes if is_reversed else ())
                )
        return lists
