"""What a page's table means: the call that it stands for, or the problems in the way."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from metrics_core import Derivation, InputError, from_counts
from metrics_core.engine import Array
from metrics_core.engine.exact import Real
from metrics_core.inputs.counts import Counts as CountedSides
from metrics_core.inputs.labels import Encoded
from metrics_core.inputs.typed import TypingError, are_numbers, is_truth_value, looks_numeric, parse_label
from metrics_core.locales import Code, Label, Phrase
from metrics_core.registry import Metric
from metrics_core.snippet import counts_call, sklearn_call
from metrics_core.tables.cells.column import MOST_FAULTS
from metrics_core.tables.limits import MOST_CLASSES
from metrics_core.tables.parsed import Counts
from metrics_ui.table import spelling
from metrics_ui.table.cell_errors import place_of, problem_from, unreadable_rows
from metrics_ui.table.class_checks import about_missing, about_spelling
from metrics_ui.table.classes import positive_class
from metrics_ui.table.history import history_fixes
from metrics_ui.table.kinds import SpecialInput, kind_of
from metrics_ui.table.kinds.base import without
from metrics_ui.table.matrix import MOST_COUNTED, Matrix, parse_count, whole_matrix
from metrics_ui.table.matrix_option import read_matrix
from metrics_ui.table.options import applies, read_option
from metrics_ui.table.problems import Fix, Problem, cell_problem
from metrics_ui.table.questions import flag
from metrics_ui.table.spelling import Texts
from metrics_ui.table.view import TableView

_TOO_MANY_CLASSES = Problem(Phrase("sheet.problem.many_classes", most=f"{MOST_CLASSES:,}"))


@dataclass(slots=True)
class Reading:
    """`true` and `predicted` are the metric's arguments: arrays, encoded classes or counts."""

    true: Any = ()
    predicted: Any = ()
    options: dict[str, Any] = field(default_factory=dict)
    counts: CountedSides | None = None
    derivation: Derivation | None = None
    problems: list[Problem] = field(default_factory=list)
    hints: list[Phrase] = field(default_factory=list)
    # For each argument, the view's column behind each of its own.
    places: dict[str, Sequence[int]] = field(default_factory=dict)

    def as_lists(self) -> tuple[list[Any], list[Any], dict[str, Any]]:
        """The samples and the options, as a program would spell them."""
        options = {
            name: np.asarray(value).tolist() if isinstance(value, np.ndarray | Encoded) else value
            for name, value in self.options.items()
        }
        return _as_list(self.true), _as_list(self.predicted), options

    def code(self, metric: Metric) -> str:
        """The program that gives the same result."""
        if self.counts:
            return counts_call(metric, self.counts, self.options)
        return sklearn_call(metric, *self.as_lists())


def _as_list(side: Any) -> list[Any]:
    """A special input's rows may differ in length, or mix names with numbers."""
    if side is None:
        return []
    return side if isinstance(side, list) else list(np.asarray(side).tolist())


def read(view: TableView, is_scored: bool = True, is_counted: bool = False) -> Reading:
    """Without `is_scored` it stops short of calling the metric. With `is_counted`, samples become counts."""
    kind = kind_of(view.metric)
    reading = _read_special(view, kind) if isinstance(kind, SpecialInput) else _Reader(view).read(is_counted)
    if is_scored and not reading.problems:
        try:
            reading.derivation = view.metric.call(reading.true, reading.predicted, **reading.options)
        except InputError as error:
            reading.problems.append(problem_from(error, view, reading.places))
    return reading


def _read_special(view: TableView, kind: SpecialInput) -> Reading:
    reading = Reading()
    if reason := kind.too_costly(view):
        reading.problems.append(Problem(reason))
    else:
        reading.true, reading.predicted = kind.arguments(view, reading.problems)
        reading.places, reading.options = kind.places(view), kind.column_options(view)
    _read_options(view, True, reading)
    if not reading.problems:
        reading.hints += kind.hints(view)
    return reading


def read_options(view: TableView) -> Reading:
    """A reading of the options alone."""
    reading = Reading()
    as_numbers = view.width > 1 or are_numbers(view.class_names)
    _read_options(view, as_numbers, reading)
    return reading


def _attempt(reading: Reading, text: str, parse: Callable[[str], Any], control: str, place: object) -> Any:
    try:
        return parse(text)
    except TypingError as error:
        reading.problems.append(Problem(error.phrase(place), control))
        return None


def _read_options(view: TableView, as_numbers: bool, reading: Reading) -> None:
    for option in view.metric.options:
        if option.kind == "matrix":
            reading.options[option.name] = read_matrix(option.name, view, partial(_attempt, reading))
        elif applies(option, view):
            value = read_option(option, view, as_numbers, partial(_attempt, reading))
            reading.options.setdefault(option.name, value)
    if not reading.problems and _is_lone_class_in_doubt(view):
        (name,) = view.class_names
        fix = Fix(Label(name), {"do": "positive", "text": name}, flag("set", f"pos_label={name}"))
        reading.problems.append(
            Problem(Phrase("sheet.problem.lone_class", name=Label(name)), "pos_label", [fix])
        )


def _is_lone_class_in_doubt(view: TableView) -> bool:
    """With one class the metric accepts its default `pos_label`, and scores faultless predictions as 0."""
    is_known = "pos_label" in view.implied or "pos_label" in view.dataset.options.get(view.metric.name, {})
    return view.options.get("average") == "binary" and not is_known and len(view.class_names) == 1


def score_without(metric: Metric, reading: Reading, rows: Array | int) -> Real:
    """NaN if what is left cannot be scored."""
    options = {n: without(v, rows) if n in metric.column_options else v for n, v in reading.options.items()}
    if metric.inputs.kind == "scores" and "labels" in metric.defaults and not options.get("labels"):
        options["labels"] = reading.true.classes
    sides = kind_of(metric).without_rows(reading.true, reading.predicted, rows)
    with suppress(InputError):
        derivation = metric.call(*sides, **options)
        if isinstance(derivation.value, float) and len(sides[1]):
            return derivation.worked_values[0]
    return math.nan


class _Reader:
    def __init__(self, view: TableView) -> None:
        self.view, self.metric, self.result = view, view.metric, Reading()
        self.kind, self.problems = kind_of(view.metric, view.dataset), self.result.problems
        self.height, self.columns = view.used_height, view.columns
        self.is_blank = view.blank_rows[: self.height]
        is_multilabel = self.kind.predicted_are_classes and view.width > 1
        self.spellings = spelling.spellings(*view.class_columns)
        self.as_numbers = is_multilabel or are_numbers(self.spellings)
        # For each column of classes that was read, its place in the view.
        self.encoded: dict[int, Encoded] = {}

    def read(self, is_counted: bool) -> Reading:
        result, view = self.result, self.view
        if view.dataset.counts:
            self._read_counts(whole_matrix(view))
        elif not self.height:
            self.problems.append(Problem(Phrase("sheet.problem.empty")))
        elif reason := self.kind.too_costly(view):
            self.problems.append(Problem(reason))
        elif len(self.spellings) > spelling.MOST_SPELLINGS and not self.as_numbers:
            self.problems.append(_TOO_MANY_CLASSES)
        elif view.obstacle:
            self._read_truth_alone(view.obstacle)
        else:
            self._read_rows()
            if is_counted and not self.problems:
                self._read_counts(whole_matrix(view))
        _read_options(view, self.as_numbers, result)
        if not self.as_numbers and any(map(looks_numeric, self.spellings)):
            result.hints.append(Phrase("sheet.hint.mixed_labels"))
        if self.as_numbers and any(map(is_truth_value, self.spellings)):
            result.hints.append(Phrase("sheet.hint.truth_values"))
        if not self.problems:
            result.hints += self.kind.hints(view)
        return result

    def _read_truth_alone(self, obstacle: Phrase) -> None:
        """A slip in the truth, such as Cat beside cat, may be the obstacle's cause."""
        self.is_blank = np.zeros(self.height, bool)
        self._classes(0)
        if self.problems:
            self._offer_to_leave_out()
            return
        self._check_classes([0])
        if not self.problems:
            self.problems.append(Problem(obstacle))

    def _read_rows(self) -> None:
        result, view, inputs = self.result, self.view, self.metric.inputs
        if np.count_nonzero(self.is_blank):
            first = int(self.is_blank.argmax())
            self.problems.append(
                Problem(Phrase("sheet.problem.blank_row", place=place_of(view, first, 0)), (first, 0))
            )
        split = len(view.true)
        result.places = {
            inputs.true: range(split),
            inputs.predicted: range(split, split + view.width),
            "sample_weight": [len(self.columns) - 1],
        }
        result.true = None if view.lacks_truth else self._argument(inputs.true, self.kind.true_are_classes)
        result.predicted = self._argument(inputs.predicted, self.kind.predicted_are_classes)
        if inputs.third:
            result.places[inputs.third.name] = view.third_places
            result.options[inputs.third.name] = self._argument(inputs.third.name, are_classes=True)
        if view.is_weighted:
            result.options["sample_weight"] = self._argument("sample_weight", are_classes=False)
        if self.problems:
            self._offer_to_leave_out()
            return
        shared = [place for place in self.encoded if self._shares_classes(place)]
        for together in filter(None, [shared, *[[place] for place in self.encoded if place not in shared]]):
            self._check_classes(together)
        if inputs.kind == "classes" and view.width == 1 and not view.lacks_truth:
            self._name_positive()
        if view.classes and not self.problems:
            self._sort_score_columns()
        if inputs.widens_by == "coordinate":
            result.predicted = result.predicted.reshape(self.height, -1)

    def _shares_classes(self, place: int) -> bool:
        """Whether a column's labels are the truth's classes. Groups and clusters have names of their own."""
        is_groups = place in self.view.third_places and not self.metric.inputs.second_prediction
        return self.kind.shares_classes and not is_groups

    def _name_positive(self) -> None:
        """A metric with no `pos_label`, such as accuracy, still calls one class positive in its working."""
        view, true = self.view, self.result.true
        if view.dataset.positive is not None and len(view.class_names) == 2:
            name = positive_class(view.dataset, view.class_names)
            self.result.true = Encoded(true.classes, true.codes, name and parse_label(name, self.as_numbers))

    def _offer_to_leave_out(self) -> None:
        count, first = int(unreadable_rows(self.view)[: self.height].sum()), self.problems[0]
        if 0 < count < self.height and not isinstance(first.at, str):
            text = Phrase(f"sheet.fix.leave_out.{'one' if count == 1 else 'many'}", count=f"{count:,}")
            fix = Fix(text, {"do": "remove_unreadable_rows"}, "--skip-incomplete")
            self.problems[0] = replace(first, fixes=[*first.fixes, *history_fixes(self.view), fix])

    def _argument(self, argument: str, are_classes: bool) -> Any:
        columns = [
            (self._classes if are_classes else self._numbers)(place) for place in self.result.places[argument]
        ]
        return columns[0] if len(columns) == 1 else np.array(columns).T

    def _report(self, place: int, faults: Mapping[int, TypingError]) -> None:
        for row in sorted(faults)[: max(0, MOST_FAULTS - len(self.problems))]:
            if row < self.height and not self.is_blank[row]:
                self.problems.append(cell_problem(faults[row], place_of(self.view, row, place), row, place))

    def _numbers(self, place: int) -> Array:
        numbers = self.columns[place].numbers()
        self._report(place, numbers.faults)
        return numbers.values[: self.height]

    def _classes(self, place: int) -> Encoded:
        texts, codes = self.columns[place].distinct()
        codes, is_too_many = codes[: self.height], len(texts) > spelling.MOST_SPELLINGS
        texts = texts[: spelling.MOST_SPELLINGS]
        as_numbers = self.as_numbers if self._shares_classes(place) else are_numbers(texts)
        found, errors = {}, {}
        for position, text in enumerate(texts):
            try:
                found[position] = parse_label(text, as_numbers)
            except TypingError as error:
                errors[position] = error
        if errors:
            rows = np.flatnonzero(np.isin(codes, list(errors)) & ~self.is_blank)[:MOST_FAULTS]
            self._report(place, {row: errors[int(codes[row])] for row in rows.tolist()})
        if is_too_many and not self.problems:
            self.problems.append(_TOO_MANY_CLASSES)
        classes = sorted(set(found.values())) or [0]
        order = {label: position for position, label in enumerate(classes)}
        recoded = np.array([order[found[n]] if n in found else 0 for n in range(len(texts))], np.int32)
        encoded = self.encoded[place] = Encoded(classes, recoded.take(codes, mode="clip"))
        return encoded

    def _check_classes(self, places: list[int]) -> None:
        """Refuse too many classes, and ask about those that are probably slips."""
        columns = {place: self.encoded[place] for place in places}
        if len({label for column in columns.values() for label in column.classes}) > MOST_CLASSES:
            self.problems.append(_TOO_MANY_CLASSES)
        elif problem := about_spelling(self.view, columns):
            self.problems.append(problem)
        elif problem := about_missing(self.view, columns):
            self.problems.append(problem)
            self._offer_to_leave_out()

    def _read_counts(self, matrix: Matrix) -> None:
        """The working lays the counts out as they are on screen."""
        result, counts = self.result, matrix.counts
        names = self._class_names(counts.classes)
        # A confusion matrix on a page of clusters has one set of names.
        is_named_apart = counts.clusters and counts.clusters != counts.classes
        across = self._class_names(counts.clusters, "cluster") if is_named_apart else names
        cells = [[self._count(counts, u, v) for v in matrix.predicted_order] for u in matrix.order]
        if not self.problems and not 0 < sum(map(sum, cells)) <= MOST_COUNTED:
            self.problems.append(Problem(Phrase("sheet.problem.total", most=f"{MOST_COUNTED:,}")))
        if self.problems:
            return
        result.true, result.predicted = result.counts = from_counts(
            matrix.turned_block(cells),
            [names[u] for u in matrix.order],
            [across[v] for v in matrix.predicted_order],
            truth=matrix.truth_axis,
            positive=None if matrix.positive is None else names[matrix.positive],
        )
        result.places = {}

    def _count(self, counts: Counts, true: int, predicted: int) -> int:
        try:
            return parse_count(counts.cells[true][predicted])
        except TypingError as error:
            key = "sheet.place.cluster_count" if counts.clusters else "sheet.place.count"
            place = Phrase(
                key, true=Label(counts.classes[true]), predicted=Label(counts.predicted[predicted])
            )
            self.problems.append(Problem(error.phrase(place), f"count:{true}:{predicted}"))
            return 0

    def _class_names(self, texts: Texts, noun: str = "class") -> list[Any]:
        """The classes or clusters that head the columns; None for a text that names none."""
        names: list[Any] = []
        is_grouped = self.metric.inputs.kind == "groups"
        parse = partial(parse_label, as_number=are_numbers(texts) if is_grouped else self.as_numbers)
        for index, text in enumerate(texts):
            control, place = f"{noun}:{index}", Phrase(f"sheet.place.{noun}", number=index + 1)
            name = _attempt(self.result, text, parse, control, place)
            if name is not None and name in names:
                phrase = Phrase(f"sheet.problem.same_{noun}", name=Label(str(name)))
                self.problems.append(Problem(phrase, control))
            names.append(name)
        return names

    def _sort_score_columns(self) -> None:
        """Scores stay with the class named above them, and are passed in scikit-learn's order."""
        result, view = self.result, self.view
        names, true = self._class_names(view.classes), self.encoded[0]
        if self.problems:
            return
        for label in sorted(set(true.classes).difference(names))[:MOST_FAULTS]:
            row, name, found = true.first_row(label) - 1, Label(str(label)), list(map(str, true.classes))
            fixes = [Fix(Phrase("sheet.fix.add_class", name=name), {"do": "add_column", "name": name.text})]
            if len(found) == view.width:
                text = Phrase("sheet.fix.name_columns", names=Code(", ".join(found)))
                fixes.append(Fix(text, {"do": "name_classes", "names": found}))
            place = place_of(view, row, 0)
            self.problems.append(
                Problem(Phrase("sheet.problem.no_column", place=place, name=name), (row, 0), fixes)
            )
        order = sorted(range(len(names)), key=names.__getitem__)
        result.places[self.metric.inputs.predicted] = [1 + n for n in order]
        if order != list(range(len(order))):
            result.predicted = result.predicted[:, order]
        if set(true.classes) == set(names):
            return
        if "labels" in self.metric.defaults:
            result.options["labels"] = sorted(names)
        elif unused := sorted(set(names).difference(true.classes)):
            self.problems.append(Problem(Phrase("sheet.problem.no_row", name=Label(str(unused[0])))))
