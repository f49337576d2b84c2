"""A part's table as a source of numbers, each read from the graph of a metric."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import islice, product
from typing import Any

import numpy as np

from metrics_core import Derivation
from metrics_core.engine import Axis, Cell, Node
from metrics_core.engine.exact import Real
from metrics_core.locales import Code, Phrase
from metrics_core.registry import FAMILIES, Metric
from metrics_core.render.steps import meaning_of
from metrics_ui.lessons.expressions import Step
from metrics_ui.lessons.model import LessonError, shortened
from metrics_ui.lessons.tables import saved_table
from metrics_ui.table.catalogue import RATES, TABLE_PAGES
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.editor import TableEditor
from metrics_ui.table.kinds import view_of
from metrics_ui.table.matrix import parse_count
from metrics_ui.table.options import with_option
from metrics_ui.table.problems import Problem, ProblemError
from metrics_ui.table.rates_editor import RatesEditor
from metrics_ui.table.reading import Reading
from metrics_ui.table.user_data import State

MOST_CALLS = 16
_MOST_LISTED = 12
# The kinds of input whose rows are something else.
_WITHOUT_SAMPLES = ("mask", "box", "detections", "tally", "agreement", "curve")
# Another metric on the same table is taken with these options of the part's own.
_SHARED_OPTIONS = ("average", "k", "zero_division")


@dataclass(frozen=True, slots=True)
class Found:
    """A number of a working. `position` is its place among the scores, if it is one."""

    source: Source
    derivation: Derivation
    cell: Cell | None
    value: Real
    position: int | None = None

    @property
    def options(self) -> Mapping[str, Any]:
        """Those of the call that gave it."""
        return self.source.options_of(self.derivation)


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


def _found(source: Source, derivation: Derivation, cell: Cell) -> Found:
    keys = [each.key for each in derivation.cells] if derivation.is_score else []
    return Found(source, derivation, cell, _exact(cell), keys.index(cell.key) if cell.key in keys else None)


def _reading(dataset: Dataset, metric: Metric) -> Reading:
    """As the metric's page would read the table."""
    editor = (RatesEditor if metric is RATES else TableEditor)(metric)
    editor.data.state = State((dataset,))
    if editor.dataset is not dataset:
        problem = editor.shown.unfit or editor.shown.question or Problem(Phrase("sheet.problem.empty"))
        return Reading(problems=[problem])
    return editor.reading


class Source:
    """One table, and the workings that have been asked of it. `rate` is the score of the rates page."""

    def __init__(self, dataset: Dataset, metric: Metric, rate: str = "", reading: Reading | None = None):
        self.dataset = replace(dataset, origin="typed", edited_on=metric.name)
        self.metric, self.rate = metric, rate or "accuracy"
        self._readings = {Step(metric.name): reading} if reading else {}

    def _read(self, call: Step) -> Reading:
        metric, dataset = TABLE_PAGES[call.name], self.dataset
        own = dataset.options.get(self.metric.name, {})
        shared = {name: own[name] for name in _SHARED_OPTIONS if name in own and name in metric.defaults}
        try:
            for name, text in (shared | dict(call.options)).items():
                if name in (view := view_of(dataset, metric)).options:
                    dataset = with_option(view, dataset, name, text)
                elif name not in shared:
                    raise LessonError("unknown_option", name=Code(shortened(name)), metric=Code(call.name))
        except ProblemError as error:
            return Reading(problems=[error.problem])
        return _reading(dataset, metric)

    def worked(self, call: Step | None = None) -> Derivation:
        """By default the part's own metric. Raises `LessonError` if the table cannot be scored."""
        call = call or Step(self.metric.name)
        if (reading := self._readings.get(call)) is None:
            if len(self._readings) > MOST_CALLS:
                self._readings = {}
            reading = self._readings[call] = self._read(call)
        if reading.derivation is None:
            raise LessonError("unscored", metric=Code(call.name), cause=reading.problems[0].phrase)
        return reading.derivation

    def options_of(self, derivation: Derivation) -> Mapping[str, Any]:
        return next((each.options for each in self._readings.values() if each.derivation is derivation), {})

    def rates(self) -> Derivation | None:
        """The four counts and their rates, for a table of two classes."""
        if self.metric.inputs.kind != "classes":
            return None
        with suppress(LessonError, ProblemError):
            if self.metric is RATES or len(view_of(self.dataset, self.metric).class_names) <= 2:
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
        if name == "samples" and not positions and self.metric.inputs.kind not in _WITHOUT_SAMPLES:
            return Found(self, derivation, None, self._samples(derivation))
        if name == "score" and call is None and self.metric is RATES:
            name = self.rate
        if name == "score" and not derivation.is_score:
            raise LessonError("no_score", metric=Code((call or self.metric).name))
        nodes = list(derivation.results) if name == "score" else _nodes(derivation, name)
        for node in nodes:
            if cell := _cell(node, positions):
                return _found(self, derivation, cell)
        if not positions and (rates := self.rates()) and (rate := rates.quantity(name)) and not rate.axes:
            return _found(self, rates, Cell(rate, {}))
        if not nodes:
            raise LessonError("unknown_number", name=Code(shortened(name)))
        example = "".join(f"[{axis.name(axis.size - 1)}]" for axis in nodes[0].axes)
        raise LessonError("position", name=Code(name), example=Code(name + example))

    def _has(self, name: str) -> bool:
        """Whether the part's working has a quantity of this name, which then comes before a metric's."""
        node = self.worked().quantity(name) if name in TABLE_PAGES else None
        return node is not None and not node.axes

    def _samples(self, derivation: Derivation) -> Real:
        if self.metric is RATES and (total := derivation.quantity("grand_total")):
            return total.exact({})
        if not self.dataset.counts:
            return Fraction(
                derivation.rows.size if self.dataset.layout == "rows" else len(self.dataset.table)
            )
        return Fraction(sum(parse_count(cell) for line in self.dataset.counts.cells for cell in line))

    def names(self) -> Iterator[tuple[str, object]]:
        """What can be quoted of this table, each with its meaning. Some may turn out to have no value."""
        own = self.worked()
        if own.is_score:
            yield from _listed("score", own.score, own.title)
        elif self.metric is RATES:
            yield "score", Phrase(f"rates.rate.{self.rate}.title")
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
def _shared_source(table: str, rate: str) -> Source:
    saved = saved_table(json.loads(table))
    return Source(saved.dataset, saved.metric, rate)


def source_of(table: Mapping[str, Any], rate: str) -> Source:
    """Short tables are worked once, for a whole class and for every keystroke of their author."""
    text = json.dumps(table, default=str)
    return (_shared_source if len(text) < 4_000 else _shared_source.__wrapped__)(text, rate)
