"""The number of ways to choose k things, and the ratio of two such numbers."""

from __future__ import annotations

import math

import numpy as np

from metrics_core.engine.arithmetic import Apply, Divide, Quantity
from metrics_core.engine.axes import Position
from metrics_core.engine.exact import Real, fraction
from metrics_core.engine.node import Array, Block
from metrics_core.engine.notation import Form
from metrics_core.engine.rules import Rule

# Up to this many, a number of ways is written out, and a float holds it exactly.
MOST_WAYS = 10**9
_MOST_EXACT_SIZE = 1_000


def _log_ways(largest: int, chosen: int) -> Array:
    """ln C(m, k) for every m up to `largest`. Each C(m, k) is m / (m − k) times the one before."""
    logs = np.full(max(largest, chosen) + 1, -np.inf)
    logs[chosen] = 0
    logs[chosen + 1 :] = np.log1p(chosen / np.arange(1, len(logs) - chosen)).cumsum()
    return logs


def _ways(sizes: Array, chosen: Array) -> Array:
    with np.errstate(over="ignore"):
        return np.asarray(np.exp(_log_ways(int(sizes.max()), int(chosen))).round()[sizes.astype(np.intp)])


_CHOOSE = Rule(
    _ways,
    lambda size, chosen: fraction(math.comb(int(size), int(chosen))),
    lambda size, chosen: Form("choose", (size, chosen)),
)


def choose(size: Quantity, chosen: Quantity) -> Quantity:
    return Apply(_CHOOSE, size, chosen)


class RatioOfWays(Divide):
    """C(part, k) / C(whole, k), where the two numbers may be far too large for a float."""

    __slots__ = ("chosen", "part", "whole")

    def __init__(self, part: Quantity, whole: Quantity, chosen: Quantity) -> None:
        super().__init__(choose(part, chosen), choose(whole, chosen))
        self.part, self.whole, self.chosen = part, whole, chosen

    def kernel(self, block: Block | None) -> Array:
        part, whole = [side.values(block).astype(np.intp) for side in (self.part, self.whole)]
        logs = _log_ways(int(whole.max()), int(self.chosen.values()))
        return np.asarray(np.exp(logs[part] - logs[whole]))

    def work_exactly(self, at: Position) -> Real:
        return self.number(at) if self.whole.number(at) > _MOST_EXACT_SIZE else super().work_exactly(at)
