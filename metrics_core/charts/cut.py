"""The threshold that a learner moves through the scores of one binary problem."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from metrics_core.charts.operating_point import BreakEven, OperatingPoint, break_even
from metrics_core.derivation import Derivation
from metrics_core.engine import Array, Axis, Cell, Largest
from metrics_core.lazy import cached_property
from metrics_core.metrics.thresholds.binary_problem import BinaryProblem, ThresholdCounts
from metrics_core.metrics.thresholds.multiclass import OneVsOne, OneVsRest

# The rates that each kind of curve plots, across and then up.
RATES = {"roc": ("fpr", "tpr"), "pr": ("recall", "precision"), "det": ("fpr", "fnr")}
_MOST_STOPS = 200
_MOST_FOLLOWED = 25


@dataclass(frozen=True)
class Cut:
    """A threshold at `level`. The one at `position` among the scores makes the same predictions.

    Of several problems, `choice` names the one shown.
    """

    binary_problem: BinaryProblem
    level: float
    position: int
    choice: tuple[Axis, int] | None
    # The positive class, if it has a name that says more than a 1 does.
    positive: str = ""

    @property
    def counts(self) -> ThresholdCounts:
        return self.binary_problem.by_threshold

    @cached_property
    def point(self) -> OperatingPoint:
        return OperatingPoint(self.binary_problem, self.level)

    @cached_property
    def break_even(self) -> BreakEven | None:
        return break_even(self.binary_problem)

    @property
    def stops(self) -> Array:
        """The slider's positions, from the lowest threshold up."""
        last = self.counts.axis.size - 1
        if last <= _MOST_STOPS:
            return np.arange(last, -1, -1)
        return np.asarray(np.linspace(last, 0, _MOST_STOPS + 1).round().astype(int))

    @property
    def stop(self) -> int:
        return int(np.abs(self.stops - self.position).argmin())

    def level_of(self, position: int) -> float:
        levels = self.counts.thresholds.values()
        return float(levels[min(max(position, 0), len(levels) - 1)])

    def level_at(self, stop: int) -> float:
        stops = self.stops
        return self.level_of(int(stops[min(max(stop, 0), len(stops) - 1)]))

    def following(self, is_revealed: Callable[[str], bool]) -> Cut:
        """At the latest row of a table of thresholds that the projector is part of the way through."""
        axis = self.counts.axis
        for name in ("fp", "fpr", "recall") if axis.size <= _MOST_FOLLOWED else ():
            keys = [Cell(getattr(self.counts, name), {axis: p}).key for p in range(axis.size)]
            if 0 < (seen := len(list(takewhile(is_revealed, keys)))) < axis.size:
                return replace(self, level=self.level_of(seen - 1), position=seen - 1)
        return self

    def level_near(self, curve: str, x: float, y: float) -> float:
        """The threshold of the point of a curve that is nearest to (x, y)."""
        xs, ys = [np.nan_to_num(getattr(self.counts, rate).values()) for rate in RATES[curve]]
        return self.level_of(int(np.hypot(xs - x, ys - y).argmin()))


def _positive_name(derivation: Derivation, choice: tuple[Axis, int] | None) -> str:
    if choice:
        return choice[0].name(choice[1]) if choice[0].kind in ("class", "label") else ""
    label = derivation.scored_class
    return label.text if label and label.text != "1" else ""


def _deciding(derivation: Derivation, problem: BinaryProblem) -> int:
    """The position of the threshold at which a score is a largest value, as KS is. Otherwise 0."""
    score = derivation.score
    if isinstance(score, Largest) and score.over is problem.by_threshold.axis and score.number({}) > 0:
        return score.selected({})[0]
    return 0


def cut_of(derivation: Derivation, chosen: str = "", level: float | None = None) -> Cut | None:
    """Binary problem `chosen` at `level`, or else at the threshold that decides it, or its middle score."""
    basis, choice = derivation.basis, None
    if isinstance(basis, OneVsRest | OneVsOne):
        choice = basis.axis, next((p for p in range(basis.axis.size) if basis.axis.name(p) == chosen), 0)
        basis = basis.results[choice[1]]
    binary_problem = getattr(basis, "binary_problem", basis)
    if not isinstance(binary_problem, BinaryProblem):
        return None
    levels = binary_problem.by_threshold.thresholds.values()
    level = (
        float(levels[_deciding(derivation, binary_problem) or len(levels) // 2]) if level is None else level
    )
    position = len(levels) - 1 - int(levels[::-1].searchsorted(level))
    return Cut(binary_problem, level, position, choice, _positive_name(derivation, choice))
