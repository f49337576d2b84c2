"""The numbers that a lesson quotes, each read from the graph of a part's table."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import islice, product
from typing import Any

import numpy as np

from metrics_core import Derivation
from metrics_core.engine import Axis, Cell, Node
from metrics_core.engine.exact import Real
from metrics_core.locales import Code, Label, Phrase
from metrics_core.registry import FAMILIES, Metric
from metrics_core.render.steps import meaning_of
from metrics_ui.lessons.expressions import Reference, Step, evaluate, reference
from metrics_ui.lessons.model import Lesson, LessonError, shortened
from metrics_ui.lessons.tables import saved_table
from metrics_ui.table.catalogue import RATES, TABLE_PAGES
from metrics_ui.table.choosing import fitting_view
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds import view_of
from metrics_ui.table.matrix import parse_count
from metrics_ui.table.options import with_option
from metrics_ui.table.problems import ProblemError
from metrics_ui.table.reading import read
from metrics_ui.table.view import TableView

_MOST_CALLS = 16
_MOST_LISTED = 12
# Another metric on the same table is taken with these options of the part's own.
_SHARED_OPTIONS = ("average", "k", "zero_division")


@dataclass(frozen=True, slots=True)
class Found:
    """A number of a working. `position` is its place among the scores, if it is one."""

    derivation: Derivation
    cell: Cell | None
    value: Real
    position: int | None = None


def _exact(cell: Cell) -> Real:
    with np.errstate(all="ignore"):
        return cell.quantity.exact(cell.at)


def _index(axis: Axis, name: str) -> int | None:
    names = [axis.name(n) for n in range(axis.size)]
    if name in names:
        return names.index(name)
    if axis.kind == "threshold":
        # A threshold between two scores predicts what the higher of them does.
        with suppress(ValueError):
            levels = [float(each.replace("∞", "inf").replace("−", "-")) for each in names]
            return min((level, n) for n, level in enumerate(levels) if level >= float(name))[1]
    return None


def _cell(node: Node, positions: tuple[str, ...]) -> Cell | None:
    """An axis with one position need not be given."""
    axes = node.axes if len(positions) == len(node.axes) else [axis for axis in node.axes if axis.size > 1]
    if len(axes) != len(positions):
        return None
    at = dict.fromkeys(node.axes, 0)
    for axis, name in zip(axes, positions, strict=True):
        if (index := _index(axis, name)) is None:
            return None
        at[axis] = index
    return Cell(node, at)


def _nodes(derivation: Derivation, id: str) -> list[Node]:
    """The quantities that a name may mean, those behind the result first."""
    first = derivation.quantity(id)
    return [first, *[q for q in derivation.quantities if q.symbol and q.symbol.id == id]] if first else []


def _found(derivation: Derivation, cell: Cell) -> Found:
    keys = [each.key for each in derivation.cells] if derivation.is_score else []
    return Found(derivation, cell, _exact(cell), keys.index(cell.key) if cell.key in keys else None)


class Source:
    """One table, and the workings that have been asked of it."""

    def __init__(self, dataset: Dataset, metric: Metric) -> None:
        self.dataset, self.metric = dataset, metric
        self._worked: dict[Step, Derivation] = {}

    def view(self, call: Step) -> TableView:
        metric, dataset = TABLE_PAGES[call.name], self.dataset
        own = dataset.options.get(self.metric.name, {})
        shared = {name: own[name] for name in _SHARED_OPTIONS if name in own and name in metric.defaults}
        try:
            view = view_of(dataset, metric) if metric is self.metric else fitting_view(dataset, metric)
            for name, text in (shared | dict(call.options)).items():
                if name not in view.options:
                    raise LessonError("unknown_option", name=Code(shortened(name)), metric=Code(call.name))
                view = view_of(with_option(view, view.dataset, name, text), metric)
        except ProblemError as error:
            raise LessonError("unscored", metric=Code(call.name), cause=error.problem.phrase) from None
        return view

    def worked(self, call: Step | None = None) -> Derivation:
        """By default the part's own metric. Raises `LessonError` if the table cannot be scored."""
        call = call or Step(self.metric.name)
        if call not in self._worked:
            reading = read(self.view(call), is_counted=call.name == RATES.name and bool(self.dataset.counts))
            if reading.derivation is None:
                raise LessonError("unscored", metric=Code(call.name), cause=reading.problems[0].phrase)
            if len(self._worked) >= _MOST_CALLS:
                self._worked.clear()
            self._worked[call] = reading.derivation
        return self._worked[call]

    def rates(self) -> Derivation | None:
        """The four counts and their rates, for a table of two classes."""
        with suppress(LessonError):
            is_two = len(self.dataset.classes) <= 2 or self.dataset.positive is not None
            if self.metric.inputs.kind == "classes" and is_two:
                return self.worked(Step(RATES.name))
        return None

    def find(self, steps: tuple[Step, ...], positions: tuple[str, ...]) -> Found:
        first = steps[0]
        is_own = len(steps) == 1 and not first.options and self._has(first.name)
        call = first if first.name in TABLE_PAGES and not is_own else None
        names = steps[1:] if call else steps
        if len(names) > 1 or (names and names[0].options):
            raise LessonError("unknown_number", name=Code(shortened(first.name)))
        derivation, name = self.worked(call), names[0].name.lower() if names else "score"
        if name == "samples" and not positions:
            return Found(derivation, None, self._samples(derivation))
        if name == "score" and not derivation.is_score:
            raise LessonError("no_score", metric=Code((call or self.metric).name))
        nodes = list(derivation.results) if name == "score" else _nodes(derivation, name)
        for node in nodes:
            if cell := _cell(node, positions):
                return _found(derivation, cell)
        if not positions and (rates := self.rates()) and (rate := rates.quantity(name)) and not rate.axes:
            return _found(rates, Cell(rate, {}))
        if not nodes:
            raise LessonError("unknown_number", name=Code(shortened(name)))
        example = "".join(f"[{axis.name(axis.size - 1)}]" for axis in nodes[0].axes)
        raise LessonError("position", name=Code(name), example=Code(name + example))

    def _has(self, name: str) -> bool:
        """Whether the part's working has a quantity of this name, which then comes before a metric's."""
        node = self.worked().quantity(name) if name in TABLE_PAGES else None
        return node is not None and not node.axes

    def _samples(self, derivation: Derivation) -> Real:
        if not self.dataset.counts:
            return Fraction(derivation.rows.size)
        return Fraction(sum(parse_count(cell) for line in self.dataset.counts.cells for cell in line))

    def names(self) -> Iterator[tuple[str, object]]:
        """What can be quoted of this table, each with its meaning. Some may turn out to have no value."""
        own = self.worked()
        if own.is_score:
            yield from _listed("score", own.score, own.title)
        yield "samples", Phrase("lesson_file.samples")
        for derivation in own, self.rates():
            for node in derivation.quantities if derivation else ():
                if node.symbol and node.symbol.id not in ("true", "predicted", "score"):
                    yield from _listed(node.symbol.id, node, meaning_of(node))
        family = next((each for each in FAMILIES.values() if self.metric in each), FAMILIES["labels"])
        others = [metric for metric in family if metric.is_score and metric.is_common]
        for metric in others[:_MOST_LISTED]:
            if metric is not self.metric:
                yield metric.name, Phrase(f"{metric.name}.title")


def _listed(name: str, node: Node, meaning: object) -> Iterator[tuple[str, object]]:
    axes = [axis for axis in node.axes if axis.size > 1]
    for at in islice(product(*[range(axis.size) for axis in axes]), _MOST_LISTED):
        yield name + "".join(f"[{axis.name(n)}]" for axis, n in zip(axes, at, strict=True)), meaning


@lru_cache(maxsize=32)
def _shared_source(table: str) -> Source:
    saved = saved_table(json.loads(table))
    return Source(saved.dataset, saved.metric)


def source_of(table: Mapping[str, Any]) -> Source:
    """Short tables are worked once, for a whole class and for every keystroke of their author."""
    text = json.dumps(table, default=str)
    return (_shared_source if len(text) < 4_000 else _shared_source.__wrapped__)(text)


@dataclass(frozen=True, slots=True)
class Quotable:
    """`name` goes between the braces of a placeholder. `part` is the earlier part that it is from, if any."""

    name: str
    meaning: object
    value: Real
    part: int | None = None


class Numbers:
    """What one part can quote. `live` stands in for its own table, once a learner has edited that."""

    def __init__(self, lesson: Lesson, index: int, live: Source | None = None) -> None:
        self.lesson, self.index = lesson, index
        self._sources = {index: live} if live else {}
        self._values: dict[str, Real] = {}

    def source(self, index: int | None = None) -> Source:
        index = self.index if index is None else index
        if index not in self._sources:
            if index >= len(parts := self.lesson.parts) or (table := parts[index].table) is None:
                raise LessonError("no_table")
            self._sources[index] = source_of(table)
        return self._sources[index]

    def _earlier(self) -> dict[str, int]:
        """The earlier parts that have a table, by id."""
        parts = self.lesson.parts[: self.index]
        found = {part.id: n for n, part in enumerate(parts) if part.table is not None}
        return found | {"previous": max(found.values())} if found else {}

    def _find(self, wanted: Reference) -> Found:
        first, *rest = wanted.steps
        if rest and first.name in (earlier := self._earlier()):
            return self.source(earlier[first.name]).find(tuple(rest), wanted.positions)
        if rest and (first.name == "previous" or first.name in [part.id for part in self.lesson.parts]):
            raise LessonError("not_earlier", name=Code(first.name))
        return self.source().find(wanted.steps, wanted.positions)

    def found(self, expression: str) -> Found | None:
        """Where a number stands in its working, unless it is arithmetic on several."""
        with suppress(LessonError):
            return self._find(reference(expression))
        return None

    def value(self, expression: str) -> Real:
        """Raises `LessonError` if it names no number."""
        if expression not in self._values:
            self._values[expression] = evaluate(expression, lambda wanted: self._find(wanted).value)
        return self._values[expression]

    def quotable(self) -> list[Quotable]:
        """This part's score and quantities, other metrics on its table, and the earlier parts' scores."""
        names: dict[str, tuple[object, int | None]] = {}
        with suppress(LessonError):
            for name, meaning in self.source().names():
                names.setdefault(name, (meaning, None))
        for id, index in self._earlier().items():
            title = Label(self.lesson.parts[index].title or str(index + 1))
            meaning = Phrase(
                f"lesson_file.{'previous' if id == 'previous' else 'earlier'}_score", title=title
            )
            names[f"{id}.score"] = meaning, index
        found = []
        for name, (meaning, part) in names.items():
            with suppress(LessonError):
                if math.isfinite(value := self.value(name)):
                    found.append(Quotable(name, meaning, value, part))
        return found
