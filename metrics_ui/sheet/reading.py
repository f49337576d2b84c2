"""What a sheet means: the call that it stands for, or the problems in the way."""

from __future__ import annotations

import csv
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np

from metrics_core import Derivation, InputError
from metrics_core.catalog import Metric, Option
from metrics_core.inputs.typed import (
    TypingError,
    are_numbers,
    looks_numeric,
    parse_float,
    parse_label,
    parse_number,
    tidy,
)
from metrics_core.locales import Code, Label, Phrase
from metrics_core.snippet import literal
from metrics_ui.sheet.columns import class_names
from metrics_ui.sheet.counts import MOST_COUNTED, parse_count
from metrics_ui.sheet.model import OWN_WEIGHTS, Column, Sheet, option_text, option_texts

Event = Mapping[str, Any]
_LIST_COMMAS = str.maketrans("，、", ",,")


@dataclass(frozen=True, slots=True)
class Problem:
    """`at` is a cell's (row, column) or a control's name. A fix is a button's text and its event."""

    phrase: Phrase
    at: tuple[int, int] | str = ""
    fixes: Sequence[tuple[object, Event]] = ()


@dataclass(slots=True)
class Reading:
    true: list[Any] = field(default_factory=list)
    predicted: list[Any] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)
    # How often each row stands, when they come from a confusion matrix.
    repeats: list[int] = field(default_factory=list)
    derivation: Derivation | None = None
    problems: list[Problem] = field(default_factory=list)
    hints: list[Phrase] = field(default_factory=list)
    # For each argument, the sheet's column behind each of its own.
    places: dict[str, Sequence[int]] = field(default_factory=dict)

    @property
    def sides(self) -> list[Any]:
        """The metric's two arguments."""
        return [
            np.repeat(side, self.repeats) if self.repeats else side for side in (self.true, self.predicted)
        ]


def column_titles(metric: Metric, sheet: Sheet) -> list[tuple[str, str]]:
    """Each column's argument, and its class, label or output where the argument has several."""
    inputs = metric.inputs
    first = 0 if inputs.widens_by == "label" else 1
    parts = sheet.classes or [str(first + index) if sheet.width > 1 else "" for index in range(sheet.width)]
    true = parts if len(sheet.true) > 1 else [""]
    titles = [(inputs.true, part) for part in true] + [(inputs.predicted, part) for part in parts]
    return titles + [("sample_weight", "")] * sheet.is_weighted


def applies(option: Option, sheet: Sheet) -> bool:
    """Whether an option has any effect, given the rest of the sheet."""
    is_binary = sheet.options.get("average") == "binary"
    if option.name == "labels":
        return not is_binary and not sheet.classes
    return is_binary if option.name == "pos_label" else True


def read(metric: Metric, sheet: Sheet) -> Reading:
    return _Reader(metric, sheet).read()


class _Reader:
    def __init__(self, metric: Metric, sheet: Sheet) -> None:
        self.metric, self.sheet, self.result = metric, sheet, Reading()
        self.height = sheet.used_height
        self.titles = column_titles(metric, sheet)
        self.blank_rows = {row for row in range(self.height) if sheet.is_blank(row)}
        holds = metric.inputs.holds
        self.label_texts = {
            "classes": sheet.class_columns,
            "scores": (*sheet.true, sheet.classes),
        }.get(holds, ())
        self.is_multilabel = holds == "classes" and sheet.width > 1
        self.as_numbers = self.is_multilabel or are_numbers(t for texts in self.label_texts for t in texts)

    def read(self) -> Reading:
        result, sheet = self.result, self.sheet
        if sheet.counts:
            self._read_counts()
        else:
            self._read_rows()
        for option in self.metric.options:
            if applies(option, sheet):
                result.options[option.name] = self._option(option)
        if not self.as_numbers and any(looks_numeric(t) for texts in self.label_texts for t in set(texts)):
            result.hints.append(Phrase("sheet.hint.mixed_labels"))
        if not result.problems:
            try:
                result.derivation = self.metric.function(*result.sides, **result.options)
            except InputError as error:
                result.problems.append(self._problem(error))
        return result

    def _read_rows(self) -> None:
        result, sheet, inputs = self.result, self.sheet, self.metric.inputs
        if not self.height:
            result.problems.append(Problem(Phrase("sheet.problem.empty")))
            return
        if self.blank_rows:
            first, fix = min(self.blank_rows), (Phrase("sheet.fix.remove_blank"), {"do": "remove_blank_rows"})
            result.problems.append(
                Problem(Phrase("sheet.problem.blank_row", row=first + 1), (first, 0), [fix])
            )
        split = len(sheet.true)
        result.places = {
            inputs.true: range(split),
            inputs.predicted: range(split, split + sheet.width),
            "sample_weight": [len(sheet.columns) - 1],
        }
        result.true = self._argument(inputs.true)
        if sheet.classes:
            self._sort_score_columns()
        result.predicted = self._argument(inputs.predicted)
        if sheet.is_weighted:
            result.options["sample_weight"] = self._argument("sample_weight")

    def _read_counts(self) -> None:
        result, texts = self.result, self.sheet.count_names
        names = self._class_names(texts)
        for (u, true), (v, predicted) in product(enumerate(names), repeat=2):
            place = Phrase("sheet.place.count", true=Label(texts[u]), predicted=Label(texts[v]))
            result.true.append(true)
            result.predicted.append(predicted)
            result.repeats.append(
                self._control(self.sheet.counts[u][v], parse_count, f"count:{u}:{v}", place) or 0
            )
        if not result.problems and not 0 < sum(result.repeats) <= MOST_COUNTED:
            result.problems.append(Problem(Phrase("sheet.problem.total", most=f"{MOST_COUNTED:,}")))

    def _class_names(self, texts: Column) -> list[Any]:
        """The classes that head the columns; None for a text that names none."""
        names: list[Any] = []
        for index, text in enumerate(texts):
            control = f"class:{index}"
            name = self._control(text, self._label, control, Phrase("sheet.place.class", number=index + 1))
            if name is not None and name in names:
                self.result.problems.append(
                    Problem(Phrase("sheet.problem.same_class", name=Label(str(name))), control)
                )
            names.append(name)
        return names

    def _label(self, text: str) -> int | str:
        return parse_label(text, self.as_numbers)

    def _parser(self, argument: str, texts: Column) -> Callable[[str], Any]:
        inputs = self.metric.inputs
        if inputs.holds == "groups" and argument != "sample_weight":
            as_numbers = are_numbers(texts)
            return lambda text: parse_label(text, as_numbers)
        is_label = argument == inputs.true if inputs.holds == "scores" else inputs.holds == "classes"
        return self._label if is_label and argument != "sample_weight" else parse_float

    def _argument(self, argument: str) -> list[Any]:
        columns = [self._column(argument, place) for place in self.result.places[argument]]
        return columns[0] if len(columns) == 1 else [list(row) for row in zip(*columns, strict=True)]

    def _column(self, argument: str, place: int) -> list[Any]:
        texts = self.sheet.columns[place][: self.height]
        parse = self._parser(argument, texts)
        values, errors = {}, {}
        for text in set(texts):
            try:
                values[text] = parse(text)
            except TypingError as error:
                errors[text] = error
        for row, text in enumerate(texts if errors else ()):
            if text in errors and row not in self.blank_rows:
                event = {"do": "set", "row": row, "column": place}
                fixes = [(Code(reading), {**event, "text": reading}) for reading in errors[text].readings]
                self.result.problems.append(
                    Problem(errors[text].phrase(self._place(row, place)), (row, place), fixes)
                )
        return [values.get(text) for text in texts]

    def _place(self, row: int, column: int) -> Phrase:
        argument, part = self.titles[column]
        form = "sheet.place.cell" if part else "errors.place.row"
        return Phrase(form, argument=Code(argument), part=Label(part), row=row + 1)

    def _control(self, text: str, parse: Callable[[str], Any], control: str, place: object) -> Any:
        try:
            return parse(text)
        except TypingError as error:
            self.result.problems.append(Problem(error.phrase(place), control))
            return None

    def _sort_score_columns(self) -> None:
        """Scores stay with the class named above them, and are passed in scikit-learn's order."""
        result, sheet = self.result, self.sheet
        names = self._class_names(sheet.classes)
        if None in names:
            return
        for label in sorted(set(result.true) - {None, *names}):
            row, name = result.true.index(label), Label(str(label))
            fixes: list[tuple[object, Event]] = [
                (Phrase("sheet.fix.add_class", name=name), {"do": "add_column", "name": name.text})
            ]
            if len(found := class_names(*sheet.true)) == sheet.width:
                listed = Code(", ".join(found))
                fixes.append(
                    (Phrase("sheet.fix.name_columns", names=listed), {"do": "name_classes", "names": found})
                )
            result.problems.append(
                Problem(Phrase("sheet.problem.no_column", row=row + 1, name=name), (row, 0), fixes)
            )
        result.places[self.metric.inputs.predicted] = [1 + names.index(name) for name in sorted(names)]
        if set(result.true) != set(names):
            result.options["labels"] = sorted(names)

    def _option(self, option: Option) -> Any:
        text, place = (
            self.sheet.options[option.name],
            Phrase("errors.place.argument", argument=Code(option.name)),
        )
        match option.kind:
            case "flag":
                return text == "True"
            case "count":
                number = self._control(text, parse_number, option.name, place) or 0
                return int(number) if number == int(number) else float(number)
            case "class":
                return self._positive_class(text)
            case "classes":
                listed = next(
                    csv.reader([text.translate(_LIST_COMMAS).strip("[] ")], skipinitialspace=True), []
                )
                return [self._control(t, self._label, option.name, place) for t in listed if tidy(t)] or None
            case "outputs" if text == OWN_WEIGHTS:
                return [
                    self._control(
                        weight, parse_float, f"output:{index}", Phrase("sheet.place.output", number=index + 1)
                    )
                    for index, weight in enumerate(self.sheet.output_weights)
                ]
        return next((choice for choice in option.choices if option_text(choice) == text), text)

    def _positive_class(self, text: str) -> object:
        """The class that the text names. One that the data lacks is left for the metric to refuse."""
        if not self.as_numbers and text in class_names(*self.label_texts):
            return text
        try:
            return parse_label(text, as_number=True)
        except TypingError:
            return text

    def _problem(self, error: InputError) -> Problem:
        fixes = [
            (
                Code(", ".join(f"{n}={literal(v)}" for n, v in fix.items())),
                {"do": "options", "options": option_texts(fix)},
            )
            for fix in error.fixes
        ]
        places = self.result.places.get(error.argument)
        if error.row is None or places is None:
            return Problem(error.phrase, error.argument, fixes)
        cell = error.row - 1, places[(error.column or 1) - 1]
        return Problem(
            Phrase(error.phrase.key, **{**error.phrase.facts, "place": self._place(*cell)}), cell, fixes
        )
