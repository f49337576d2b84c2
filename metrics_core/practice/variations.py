"""A derivation worked again with each of its metric's known mistakes."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import Cell, Data, Labels, Node
from metrics_core.engine.choices import Same
from metrics_core.engine.counts import table_of
from metrics_core.engine.substitution import substituted, unnamed
from metrics_core.inputs.counts import Counts, from_counts
from metrics_core.inputs.errors import InputError
from metrics_core.inputs.labels import Encoded
from metrics_core.lazy import cached_property
from metrics_core.metrics.mistakes import Change, Mistake, Options, Parts
from metrics_core.practice.answers import finest_unit
from metrics_core.practice.findings import Finding
from metrics_core.practice.mistakes import mistakes_of
from metrics_core.registry import METRICS, Metric

# Among more classes or outputs than this, one is likely to fit any answer by chance.
_MOST_PARTS = 20
_FEWEST_TALLIED = 20_000


class Reworker:
    """Makes mistakes in one derivation. `position` picks the value, if it has several.

    Derivations of one table of counts may share `calls`, which keeps the score of each further call.
    """

    def __init__(
        self, derivation: Derivation, position: int = 0, calls: dict[str, Node] | None = None
    ) -> None:
        self._calls = calls
        self.derivation, self.parts, self.position = derivation, Parts(derivation), position
        self._asked = Cell(derivation.score, dict.fromkeys(derivation.score.axes, position))
        weights = None if table_of(derivation.rows) else self.parts.weights
        self._weights = weights.array if weights else None
        # Several mistakes make the same call, one after another.
        self._last_call: tuple[object, Node] | None = None

    def findings(self, mistake: Mistake) -> list[Finding]:
        found = []
        with np.errstate(all="ignore"):
            for change in filter(self._is_possible, mistake.changes(self.parts)):
                try:
                    score = self._changed_score(change)
                except InputError:
                    continue
                replaces_score = not isinstance(change, Options) and self.parts.score in change
                for cell in self._cells(score, mistake):
                    value, is_convention = float(score.number(cell.at)), mistake.kind == "convention"
                    found.append(
                        Finding(
                            mistake.id,
                            value,
                            is_convention,
                            mistake,
                            self.derivation,
                            self._asked,
                            cell,
                            replaces_score,
                        )
                    )
        return found

    def _is_possible(self, change: Change) -> bool:
        metric = change.metric if isinstance(change, Options) else ""
        return not metric or self._weights is None or METRICS[metric].takes_weights

    def _cells(self, score: Node, mistake: Mistake) -> list[Cell]:
        size, asked = math.prod(score.shape), math.prod(self.derivation.score.shape)
        positions: Iterable[int]
        if mistake.takes_any_part:
            own = self.position if size == asked else None
            positions = (
                [position for position in range(size) if position != own] if size <= _MOST_PARTS else []
            )
        else:
            positions = [self.position] if size == asked else [0] if size == 1 else []
        return [Cell(score, dict.fromkeys(score.axes, position)) for position in positions]

    @cached_property
    def _sides(self) -> Sequence[Any]:
        """The first two arguments of another call."""
        if table := table_of(self.parts.rows):
            return Counts.of(table)
        return _tallied(self.parts) or [
            Encoded.of(side.classes, side.array) if isinstance(side, Labels) else side.array
            for side in (self.parts.true, self.parts.predicted)
        ]

    def _changed_score(self, change: Change) -> Node:
        if not isinstance(change, Options):
            return substituted(self.parts.score, {old: _standing_in(old, new) for old, new in change.items()})
        if change.metric or change.true is not None or change.predicted is not None:
            return self._called(change)
        if self._last_call is None or self._last_call[0] != change.changed:
            self._last_call = change.changed, self._called(change)
        return self._last_call[1]

    def _called(self, change: Options) -> Node:
        parts, metric = self.parts, METRICS[change.metric or self.derivation.metric]
        if change.metric:
            options = {name: value for name, value in change.changed.items() if name in metric.defaults}
        else:
            options = {**parts.options, **change.changed}
        if self._weights is not None:
            options["sample_weight"] = self._weights
        if (third := parts.third) and third.argument in metric.defaults:
            options.setdefault(third.argument, Encoded.of(third.classes, third.array))
        sides = [
            self._sides[side] if given is None else given
            for side, given in enumerate((change.true, change.predicted))
        ]
        if self._calls is None or change.true is not None or change.predicted is not None:
            return metric.call(*sides, **options).score
        key = call_key(metric, options)
        if key not in self._calls:
            self._calls[key] = metric.call(*sides, **options).score
        return self._calls[key]


def call_key(metric: Metric, options: Mapping[str, Any]) -> str:
    return f"{metric.name}{metric.defaults | dict(options)}"


def _tallied(parts: Parts) -> Counts | None:
    """A long table of classes as its counts, which every further call can then share."""
    true, predicted = parts.true, parts.predicted
    if parts.weights or parts.third or not isinstance(true, Labels) or not isinstance(predicted, Labels):
        return None
    shape = true.classes.size, predicted.classes.size
    if parts.rows.size < max(_FEWEST_TALLIED, 4 * math.prod(shape)):
        return None
    cells = true.array.astype(np.intp) * shape[1] + predicted.array
    names = [[*map(side.classes.names or int, range(side.classes.size))] for side in (true, predicted)]
    return from_counts(np.bincount(cells, minlength=math.prod(shape)).reshape(shape), *names)


def _standing_in(old: Node, new: Node) -> Node:
    """The replacement under the old name, so that its line can stand beside the right one."""
    if new.symbol and old.symbol and (isinstance(new, Data) or new.symbol.id == old.symbol.id):
        return new
    # A copy is renamed, since the replacement may be a part of the right working.
    named = Same(new) if new.symbol else unnamed(new)
    return named.named(old.symbol) if old.symbol else named


def variations(
    derivation: Derivation, position: int = 0, mistakes: Iterable[Mistake] | None = None
) -> Iterator[Finding]:
    """Every known mistake that this data gives occasion for, whether or not it changes the value."""
    if derivation.is_score and derivation.inputs:
        reworker = Reworker(derivation, position)
        for mistake in mistakes_of(derivation) if mistakes is None else mistakes:
            yield from reworker.findings(mistake)


def screening_findings(derivation: Derivation) -> Iterator[Finding]:
    """The mistakes that a problem's answer must be told from. They decide which problem a seed gives."""
    return variations(derivation, 0, [mistake for mistake in mistakes_of(derivation) if mistake.screens])


def is_on_paper(mistake: Mistake) -> bool:
    return not (mistake.is_rare or mistake.takes_any_part or mistake.is_of_a_library)


def findings_on_paper(derivation: Derivation) -> list[Finding]:
    """The wrong answers that a teacher's key lists, the likeliest first. Libraries' habits are left out."""
    right = float(derivation)
    found = variations(derivation, 0, filter(is_on_paper, mistakes_of(derivation)))
    return distinct(finding for finding in found if not abs(finding.value - right) < least_distance(right))


def least_distance(value: float) -> float:
    """How far from a problem's answer a wrong one must be, to be told from it."""
    # Not a round multiple, so that no simple fraction falls on the boundary.
    return 3.21 * finest_unit(round(value, 9))


def distinct(findings: Iterable[Finding]) -> list[Finding]:
    """The findings without repeats, which arise where a mistake has two wordings."""
    first: dict[tuple[str, float], Finding] = {}
    for finding in findings:
        first.setdefault((finding.id, finding.value), finding)
    return list(first.values())
