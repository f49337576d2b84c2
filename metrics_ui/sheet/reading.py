"""What a sheet means: the call that it stands for, or the problems in the way."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np

from metrics_core import Derivation, InputError
from metrics_core.catalog import Metric
from metrics_core.engine import Array
from metrics_core.inputs.labels import Encoded
from metrics_core.inputs.typed import TypingError, are_numbers, is_truth_value, looks_numeric, parse_label
from metrics_core.locales import Code, Label, Phrase
from metrics_core.tables.column import MOST_FAULTS
from metrics_core.tables.limits import MOST_CLASSES
from metrics_ui.sheet import spelling
from metrics_ui.sheet.controls import applies, read_option
from metrics_ui.sheet.costs import too_costly
from metrics_ui.sheet.counts import MOST_COUNTED, parse_count
from metrics_ui.sheet.model import Fix, Sheet, Texts
from metrics_ui.sheet.problems import Problem, place_of, problem_from


@dataclass(slots=True)
class Reading:
    """`true` and `predicted` are the metric's arguments: arrays, or classes already encoded."""

    true: Any = ()
    predicted: Any = ()
    options: dict[str, Any] = field(default_factory=dict)
    # For a confusion matrix: each cell's true class, predicted class and count.
    tallies: list[tuple[Any, Any, int]] = field(default_factory=list)
    derivation: Derivation | None = None
    problems: list[Problem] = field(default_factory=list)
    hints: list[Phrase] = field(default_factory=list)
    # For each argument, the sheet's column behind each of its own.
    places: dict[str, Sequence[int]] = field(default_factory=dict)

    def as_lists(self) -> tuple[list[Any], list[Any], dict[str, Any], list[int]]:
        """The arguments, the options and each row's repeats, as a program would spell them."""
        options = {name: v.tolist() if isinstance(v, np.ndarray) else v for name, v in self.options.items()}
        if self.tallies:
            true, predicted, repeats = map(list, zip(*self.tallies, strict=True))
            return true, predicted, options, repeats
        return np.asarray(self.true).tolist(), np.asarray(self.predicted).tolist(), options, []


def read(metric: Metric, sheet: Sheet) -> Reading:
    return _Reader(metric, sheet).read()


def score_without(metric: Metric, reading: Reading, rows: Array | int) -> float:
    """NaN if what is left cannot be scored."""
    options = {n: np.delete(v, rows) if n == "sample_weight" else v for n, v in reading.options.items()}
    if metric.inputs.kind == "scores" and "labels" in metric.defaults and not options.get("labels"):
        options["labels"] = reading.true.classes
    sides = [np.delete(np.asarray(side), rows, axis=0) for side in (reading.true, reading.predicted)]
    with suppress(InputError):
        value = metric.call(*sides, **options).value
        return value if isinstance(value, float) and len(sides[0]) else math.nan
    return math.nan


class _Reader:
    def __init__(self, metric: Metric, sheet: Sheet) -> None:
        self.metric, self.sheet, self.result = metric, sheet, Reading()
        self.problems = self.result.problems
        self.height, self.columns = sheet.used_height, sheet.columns
        self.is_blank = sheet.blank_rows()[: self.height]
        self.is_multilabel = metric.inputs.kind == "classes" and sheet.width > 1
        self.spellings = spelling.spellings(*sheet.spelled_classes(metric.inputs))
        self.as_numbers = self.is_multilabel or are_numbers(self.spellings)
        # For each column of classes that was read, its place in the sheet.
        self.encoded: dict[int, Encoded] = {}

    def read(self) -> Reading:
        result, sheet = self.result, self.sheet
        if sheet.counts:
            self._read_counts()
        elif not self.height:
            self.problems.append(Problem(Phrase("sheet.problem.empty")))
        elif reason := too_costly(self.metric, sheet, self.height):
            self.problems.append(Problem(reason))
        else:
            self._read_rows()
        for option in self.metric.options:
            if applies(option, sheet, self.metric.inputs):
                result.options.setdefault(
                    option.name, read_option(self.metric, option, sheet, self.as_numbers, self._attempt)
                )
        if not self.as_numbers and any(map(looks_numeric, self.spellings)):
            result.hints.append(Phrase("sheet.hint.mixed_labels"))
        if self.as_numbers and any(map(is_truth_value, self.spellings)):
            result.hints.append(Phrase("sheet.hint.truth_values"))
        if not self.problems:
            try:
                result.derivation = self.metric.call(result.true, result.predicted, **result.options)
            except InputError as error:
                self.problems.append(problem_from(error, self.metric, sheet, result.places))
        return result

    def _attempt(self, text: str, parse: Callable[[str], Any], control: str, place: object) -> Any:
        try:
            return parse(text)
        except TypingError as error:
            self.problems.append(Problem(error.phrase(place), control))
            return None

    def _read_rows(self) -> None:
        result, sheet, inputs = self.result, self.sheet, self.metric.inputs
        if self.is_blank.any():
            first, fix = (
                int(self.is_blank.argmax()),
                (Phrase("sheet.fix.remove_blank"), {"do": "remove_blank_rows"}),
            )
            place = place_of(self.metric, sheet, first, 0)
            self.problems.append(Problem(Phrase("sheet.problem.blank_row", place=place), (first, 0), [fix]))
        split = len(sheet.true)
        result.places = {
            inputs.true: range(split),
            inputs.predicted: range(split, split + sheet.width),
            "sample_weight": [len(self.columns) - 1],
        }
        are_classes = inputs.kind in ("classes", "groups")
        result.true = self._argument(inputs.true, are_classes=inputs.has_one_truth or are_classes)
        if sheet.classes:
            self._sort_score_columns()
        result.predicted = self._argument(inputs.predicted, are_classes)
        if inputs.kind == "points":
            result.predicted = result.predicted.reshape(self.height, -1)
        if sheet.is_weighted:
            result.options["sample_weight"] = self._argument("sample_weight", are_classes=False)
        if not self.problems:
            for together in (
                [[place] for place in self.encoded] if inputs.kind == "groups" else [list(self.encoded)]
            ):
                self._check_classes(together)

    def _argument(self, argument: str, are_classes: bool) -> Any:
        columns = [
            (self._classes if are_classes else self._numbers)(place) for place in self.result.places[argument]
        ]
        return columns[0] if len(columns) == 1 else np.array(columns).T

    def _report(self, place: int, faults: Mapping[int, TypingError]) -> None:
        for row in sorted(faults)[: max(0, MOST_FAULTS - len(self.problems))]:
            if row < self.height and not self.is_blank[row]:
                event, error = {"do": "set", "row": row, "column": place}, faults[row]
                fixes = [(Code(reading), {**event, "text": reading}) for reading in error.readings]
                self.problems.append(
                    Problem(error.phrase(place_of(self.metric, self.sheet, row, place)), (row, place), fixes)
                )

    def _numbers(self, place: int) -> Array:
        numbers = self.columns[place].numbers()
        self._report(place, numbers.faults)
        return numbers.values[: self.height]

    def _classes(self, place: int) -> Encoded:
        texts, codes = self.columns[place].distinct()
        codes, is_too_many = codes[: self.height], len(texts) > spelling.MOST_SPELLINGS
        texts = texts[: spelling.MOST_SPELLINGS]
        as_numbers = are_numbers(texts) if self.metric.inputs.kind == "groups" else self.as_numbers
        labels, errors = {}, {}
        for position, text in enumerate(texts):
            try:
                labels[position] = parse_label(text, as_numbers)
            except TypingError as error:
                errors[position] = error
        if errors:
            rows = np.flatnonzero(np.isin(codes, list(errors)) & ~self.is_blank)[:MOST_FAULTS]
            self._report(place, {row: errors[int(codes[row])] for row in rows.tolist()})
        if is_too_many and not self.problems:
            self.problems.append(Problem(Phrase("sheet.problem.many_classes", most=f"{MOST_CLASSES:,}")))
        classes = sorted(set(labels.values())) or [0]
        order = {label: position for position, label in enumerate(classes)}
        recoded = np.array([order[labels[n]] if n in labels else 0 for n in range(len(texts))], np.int32)
        encoded = self.encoded[place] = Encoded(classes, recoded.take(codes, mode="clip"))
        return encoded

    def _check_classes(self, places: list[int]) -> None:
        """Refuse too many classes, and ask about those that are probably slips."""
        labels = {label for place in places for label in self.encoded[place].classes}
        if len(labels) > MOST_CLASSES:
            self.problems.append(Problem(Phrase("sheet.problem.many_classes", most=f"{MOST_CLASSES:,}")))
        if self.sheet.is_literal or not any(isinstance(label, str) for label in labels):
            return

        def count(label: str) -> int:
            found = [self.encoded[place] for place in places if label in self.encoded[place].classes]
            return sum(int((column.codes == column.classes.index(label)).sum()) for column in found)

        fixes: list[Fix] = [(Phrase("sheet.fix.literal"), {"do": "take_literally"})]
        if alike := spelling.lookalikes(labels):
            odd, *_, usual = sorted(alike, key=count)
            fixes.insert(
                0,
                (Phrase("sheet.fix.respell", name=Label(usual)), {"do": "respell", "old": odd, "new": usual}),
            )
            self._ask(places, odd, "lookalike", fixes, other=Label(usual))
        elif missing := spelling.missing_among_numbers(labels):
            self._ask(places, missing, "missing", fixes)

    def _ask(self, places: list[int], label: str, id: str, fixes: list[Fix], **facts: object) -> None:
        row, place = min(
            (self.encoded[p].first_row(label) - 1, p) for p in places if label in self.encoded[p].classes
        )
        where = place_of(self.metric, self.sheet, row, place)
        self.problems.append(
            Problem(
                Phrase(f"sheet.problem.{id}", place=where, name=Label(label), **facts), (row, place), fixes
            )
        )

    def _read_counts(self) -> None:
        result, texts = self.result, self.sheet.count_names
        names = self._class_names(texts)
        for (u, true), (v, predicted) in product(enumerate(names), repeat=2):
            place = Phrase("sheet.place.count", true=Label(texts[u]), predicted=Label(texts[v]))
            count = self._attempt(self.sheet.counts[u][v], parse_count, f"count:{u}:{v}", place)
            result.tallies.append((true, predicted, count))
        if self.problems:
            return
        true, predicted, _, repeats = result.as_lists()
        if 0 < sum(repeats) <= MOST_COUNTED:
            result.true, result.predicted = np.repeat(true, repeats), np.repeat(predicted, repeats)
        else:
            self.problems.append(Problem(Phrase("sheet.problem.total", most=f"{MOST_COUNTED:,}")))

    def _class_names(self, texts: Texts) -> list[Any]:
        """The classes that head the columns; None for a text that names none."""
        names: list[Any] = []
        for index, text in enumerate(texts):
            control, place = f"class:{index}", Phrase("sheet.place.class", number=index + 1)
            name = self._attempt(text, lambda text: parse_label(text, self.as_numbers), control, place)
            if name is not None and name in names:
                self.problems.append(
                    Problem(Phrase("sheet.problem.same_class", name=Label(str(name))), control)
                )
            names.append(name)
        return names

    def _sort_score_columns(self) -> None:
        """Scores stay with the class named above them, and are passed in scikit-learn's order."""
        result, sheet = self.result, self.sheet
        names, true = self._class_names(sheet.classes), self.encoded[0]
        if self.problems:
            return
        for label in sorted(set(true.classes).difference(names))[:MOST_FAULTS]:
            row, name, found = true.first_row(label) - 1, Label(str(label)), list(map(str, true.classes))
            fixes: list[Fix] = [
                (Phrase("sheet.fix.add_class", name=name), {"do": "add_column", "name": name.text})
            ]
            if len(found) == sheet.width:
                text = Phrase("sheet.fix.name_columns", names=Code(", ".join(found)))
                fixes.append((text, {"do": "name_classes", "names": found}))
            place = place_of(self.metric, sheet, row, 0)
            self.problems.append(
                Problem(Phrase("sheet.problem.no_column", place=place, name=name), (row, 0), fixes)
            )
        result.places[self.metric.inputs.predicted] = [
            1 + n for n in sorted(range(len(names)), key=names.__getitem__)
        ]
        if set(true.classes) == set(names):
            return
        if "labels" in self.metric.defaults:
            result.options["labels"] = sorted(names)
        elif unused := sorted(set(names).difference(true.classes)):
            self.problems.append(Problem(Phrase("sheet.problem.no_row", name=Label(str(unused[0])))))
