"""A part's table as a source of numbers, each read from the graph of a metric."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from metrics_core import Derivation
from metrics_core.engine import Axis, Cell, Node
from metrics_core.engine.exact import Real
from metrics_core.locales import Code, Phrase
from metrics_core.registry import Metric
from metrics_ui.lessons.aliases import COUNTED, quantity_id
from metrics_ui.lessons.expressions import Step
from metrics_ui.lessons.model import LessonError, half_width, shortened, threshold_of
from metrics_ui.lessons.tables import saved_table
from metrics_ui.table.catalogue import RATES, TABLE_PAGES
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.editor import TableEditor
from metrics_ui.table.kinds import view_of
from metrics_ui.table.kinds.labels import usual_threshold
from metrics_ui.table.matrix import parse_count
from metrics_ui.table.options import with_option
from metrics_ui.table.problems import Problem, ProblemError
from metrics_ui.table.rates_editor import RatesEditor
from metrics_ui.table.reading import Reading
from metrics_ui.table.user_data import State

MOST_CALLS = 16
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
    names = [half_width(axis.name(n)) for n in range(axis.size)]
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
    if len(axes) == 1 and len(positions) == 2:
        # The cells of a typed matrix lie along one axis, each named by its two classes.
        positions = (",".join(positions),)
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


def _usual_threshold(dataset: Dataset) -> float | None:
    scores = dataset.columns_for("score")
    return usual_threshold(dataset, scores[0]) if scores and dataset.is_binary else None


class Source:
    """One table, and the workings that have been asked of it.

    `rate` is the score of the rates page. At `threshold`, scores become the predictions that are counted.
    """

    def __init__(
        self,
        dataset: Dataset,
        metric: Metric,
        rate: str = "",
        threshold: float | None = None,
        reading: Reading | None = None,
    ) -> None:
        self.dataset = replace(dataset, origin="typed", edited_on=metric.name)
        self.metric, self.rate = metric, rate or "accuracy"
        self.threshold = _usual_threshold(dataset) if threshold is None else threshold
        self._at_thresholds: dict[float, Source] = {}
        self._readings = {Step(metric.name): reading} if reading else {}

    def _read(self, call: Step) -> Reading:
        metric, dataset = TABLE_PAGES[call.name], self.dataset
        if metric.inputs.kind == "classes" and self.threshold is not None:
            dataset = dataset.selecting(threshold=self.threshold)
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

    @property
    def has_threshold(self) -> bool:
        """Whether it holds the scores of two classes, and a threshold to predict them at."""
        return self.metric.inputs.kind == "scores" and self.dataset.is_binary and self.threshold is not None

    def as_in(self, other: Source) -> Source:
        """This table under another part's metric and rate, with that metric's options if it lacks them."""
        if other.metric is self.metric and other.rate == self.rate:
            return self
        name = other.metric.name
        options = {} if other.metric is self.metric else other.dataset.options.get(name, {})
        return Source(self.dataset.with_options(name, options), other.metric, other.rate, self.threshold)

    def rates(self) -> Derivation | None:
        """The four counts and their rates, for a table of two classes."""
        if self.metric.inputs.kind != "classes" and not self.has_threshold:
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
        derivation, name = self.worked(call), quantity_id(names[0].name) if names else "score"
        if name == "threshold" and not positions and self.threshold is not None:
            return Found(self, derivation, None, self.threshold)
        if found := self._at_threshold(name, positions) if call is None else None:
            return found
        if name == "samples" and not positions and self.metric.inputs.kind not in _WITHOUT_SAMPLES:
            return Found(self, derivation, None, self._samples(derivation))
        if name == "score" and call is None and self.metric is RATES:
            name = self.rate
        if name == "score" and not derivation.is_score:
            raise LessonError("no_score", metric=Phrase(f"{(call or self.metric).name}.title"))
        nodes = list(derivation.results) if name == "score" else _nodes(derivation, name)
        for node in nodes:
            if cell := _cell(node, positions):
                return _found(self, derivation, cell)
        if not positions and (found := self._rate(name)):
            return found
        if not nodes:
            raise LessonError("unknown_number", name=Code(shortened(name)))
        example = "".join(f"[{axis.name(axis.size - 1)}]" for axis in nodes[0].axes)
        raise LessonError("position", name=Code(name), example=Code(name + example))

    def _rate(self, name: str) -> Found | None:
        """One of the four counts, or a rate."""
        rates = self.rates()
        rate = rates.quantity("recall" if name == "tpr" else name) if rates else None
        return _found(self, rates, Cell(rate, {})) if rates and rate is not None and not rate.axes else None

    def _at_threshold(self, name: str, positions: tuple[str, ...]) -> Found | None:
        """A count or rate such as `fn[0.5]`, which a table of scores has whatever its metric."""
        if self.metric.inputs.kind != "scores" or len(positions) != 1 or not self.dataset.is_binary:
            return None
        try:
            level = threshold_of(positions[0])
        except LessonError:
            return None
        if level is None or name not in COUNTED:
            return None
        if level not in self._at_thresholds:
            if len(self._at_thresholds) > MOST_CALLS:
                self._at_thresholds = {}
            self._at_thresholds[level] = Source(self.dataset, self.metric, threshold=level)
        found = self._at_thresholds[level]._rate(name)
        # Where a rate is undefined, a curve may give it a value by convention.
        return found if found and (math.isfinite(found.value) or not _nodes(self.worked(), name)) else None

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


@lru_cache(maxsize=32)
def _shared_source(table: str, rate: str, threshold: float | None) -> Source:
    saved = saved_table(json.loads(table))
    return Source(saved.dataset, saved.metric, rate, threshold)


def source_of(table: Mapping[str, Any], rate: str, threshold: float | None) -> Source:
    """Short tables are worked once, for a whole class and for every keystroke of their author."""
    text = json.dumps(table, default=str)
    return (_shared_source if len(text) < 4_000 else _shared_source.__wrapped__)(text, rate, threshold)
