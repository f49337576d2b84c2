"""The threshold that a learner drags through the scores of one binary problem."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import Array, Axis, Position
from metrics_core.metrics.thresholds.binary_problem import BinaryProblem, Sweep
from metrics_core.metrics.thresholds.multiclass import OneVsOne, OneVsRest

# The rates that each kind of curve plots, up and then across.
RATES = {"roc": ("tpr", "fpr"), "pr": ("precision", "recall"), "det": ("fnr", "fpr"), "mistakes": ()}
_MOST_STOPS = 200


@dataclass(frozen=True, slots=True)
class Cut:
    """A threshold, at `position` along the sweep. Of several problems, `choice` names the one shown."""

    binary_problem: BinaryProblem
    position: int
    choice: tuple[Axis, int] | None

    @property
    def sweep(self) -> Sweep:
        return self.binary_problem.sweep

    @property
    def at(self) -> Position:
        return {self.sweep.axis: self.position}

    @property
    def stops(self) -> Array:
        """The slider's positions, from the lowest threshold up."""
        last = self.sweep.axis.size - 1
        if last <= _MOST_STOPS:
            return np.arange(last, -1, -1)
        return np.asarray(np.linspace(last, 0, _MOST_STOPS + 1).round().astype(int))

    @property
    def stop(self) -> int:
        return int(np.abs(self.stops - self.position).argmin())

    def level_at(self, stop: int) -> float:
        stops = self.stops
        return self.sweep.thresholds.number({self.sweep.axis: int(stops[min(max(stop, 0), len(stops) - 1)])})


def cut_of(derivation: Derivation, chosen: str = "", level: float | None = None) -> Cut | None:
    """The threshold of binary problem `chosen` that flags the same rows as `level`, or the middle one."""
    basis, choice = derivation.basis, None
    if isinstance(basis, OneVsRest | OneVsOne):
        choice = basis.axis, next((p for p in range(basis.axis.size) if basis.axis.name(p) == chosen), 0)
        basis = basis.results[choice[1]]
    binary_problem = getattr(basis, "binary_problem", basis)
    if not isinstance(binary_problem, BinaryProblem):
        return None
    rising = binary_problem.sweep.thresholds.values()[::-1]
    position = len(rising) // 2 if level is None else len(rising) - 1 - int(rising.searchsorted(level))
    return Cut(binary_problem, position, choice)
