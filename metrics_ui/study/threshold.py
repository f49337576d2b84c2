"""The threshold that a learner drags through one contest's scores."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from metrics_core import Derivation
from metrics_core.engine import Array, Axis, Position
from metrics_core.metrics.thresholds.contest import Contest, Sweep
from metrics_core.metrics.thresholds.one_at_a_time import AgainstEach, AgainstRest

# The rates that each kind of curve plots, up and then across.
RATES = {"roc": ("tpr", "fpr"), "pr": ("precision", "recall"), "det": ("fnr", "fpr"), "mistakes": ()}
_MOST_STOPS = 200


@dataclass(frozen=True, slots=True)
class Cut:
    """`position` is along the sweep. Among several contests, `choice` is their axis and the one in view."""

    contest: Contest
    position: int
    choice: tuple[Axis, int] | None

    @property
    def sweep(self) -> Sweep:
        return self.contest.sweep

    @property
    def at(self) -> Position:
        return {self.sweep.axis: self.position}

    @property
    def stops(self) -> Array:
        """The slider's positions, from the lowest threshold up."""
        last = self.sweep.axis.size - 1
        return np.asarray(np.linspace(last, 0, min(last, _MOST_STOPS) + 1).round().astype(int))

    @property
    def stop(self) -> int:
        return int(np.abs(self.stops - self.position).argmin())

    def level_at(self, stop: int) -> float:
        stops = self.stops
        return self.sweep.thresholds.number({self.sweep.axis: int(stops[min(max(stop, 0), len(stops) - 1)])})


def cut_of(derivation: Derivation, chosen: str = "", level: float | None = None) -> Cut | None:
    """In the contest named `chosen`, the threshold that flags the same rows as `level`, or the middle."""
    basis, choice = derivation.basis, None
    if isinstance(basis, AgainstRest | AgainstEach):
        choice = basis.axis, next((p for p in range(basis.axis.size) if basis.axis.name(p) == chosen), 0)
        basis = basis.judged[choice[1]]
    contest = getattr(basis, "contest", basis)
    if not isinstance(contest, Contest):
        return None
    rising = contest.sweep.thresholds.values()[::-1]
    position = len(rising) // 2 if level is None else len(rising) - 1 - int(rising.searchsorted(level))
    return Cut(contest, position, choice)
