"""The ranks of a column, and the ratio that a correlation ends on."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from metrics_core.engine.arithmetic import Divide, Quantity
from metrics_core.engine.axes import Position
from metrics_core.engine.data import Measurements
from metrics_core.engine.exact import Real
from metrics_core.engine.node import Array, Block, Node, NotationWriter
from metrics_core.engine.notation import Math, Number, Over, infix

_TOLERANCE = 1e-12
_SPELLED_OUT_RANKS = 5


class MeanRank(Quantity):
    """Each value's rank, from 1 for the smallest. Equal values get the mean of their ranks."""

    __slots__ = ("has_ties", "ranks", "rising")

    def __init__(self, column: Measurements) -> None:
        Node.__init__(self, column.axes, (column,))
        column.own()
        order, count = column.array.argsort(), len(column.array)
        self.rising = column.array[order]
        differs = self.rising[1:] != self.rising[:-1]
        self.has_ties = not differs.all()
        self.ranks = np.empty(count)
        if self.has_ties:
            edges = np.concatenate([[0], np.flatnonzero(differs) + 1, [count]])
            self.ranks[order] = np.repeat((edges[:-1] + edges[1:] + 1) / 2, edges[1:] - edges[:-1])
        else:
            self.ranks[order] = np.arange(1.0, count + 1)

    def kernel(self, block: Block | None) -> Array:
        return self.ranks[block.rows] if block else self.ranks

    def tied_ranks(self, row: int) -> range:
        """The ranks of the values that equal a row's."""
        value = self.operands[0].number({self.axes[0]: row})
        return range(self.rising.searchsorted(value) + 1, self.rising.searchsorted(value, "right") + 1)

    def is_tied(self) -> Array:
        """A mask of the rows whose value occurs more than once."""
        repeated = self.rising[1:][self.rising[1:] == self.rising[:-1]]
        return np.isin(self.operands[0].values(), repeated)

    def work_exactly(self, at: Position) -> Real:
        return Fraction(self.number(at))

    def write(self, writer: NotationWriter, at: Position) -> Math:
        taken = self.tied_ranks(at[self.axes[0]])
        # The mean of consecutive numbers is that of the first and the last.
        ranks = [
            Number(str(r)) for r in (taken if len(taken) <= _SPELLED_OUT_RANKS else (taken[0], taken[-1]))
        ]
        return ranks[0] if len(ranks) == 1 else Over(infix("+", *ranks), Number(str(len(ranks))))

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        return [(self.operands[0], np.full(self.shape, wanted.any()))]


class UnitRatio(Divide):
    """A ratio from −1 to 1, which rounding must not carry past either end. It is NaN over 0."""

    __slots__ = ()

    def __init__(self, top: Quantity, bottom: Quantity) -> None:
        super().__init__(top, bottom, on_zero=np.nan)

    def kernel(self, block: Block | None) -> Array:
        ratio = super().kernel(block)
        return np.asarray(np.sign(ratio)) if not ratio.ndim and 1 < abs(ratio) < 1 + _TOLERANCE else ratio
