"""Reading each row as a list, from its highest score down."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from metrics_core.engine.arithmetic import Quantity
from metrics_core.engine.axes import Position
from metrics_core.engine.node import Array, Block, Node
from metrics_core.engine.ops.row_ranks import Argsort
from metrics_core.engine.sums import Tally


class StableArgsort(Argsort):
    """In a tie the earlier column is first."""

    __slots__ = ()

    def kernel(self, block: Block | None) -> Array:
        return (-self.operands[0].values(block)).argsort(axis=1, kind="stable")[:, : self.shape[1]]


class CountSoFar(Tally):
    """For each cell, how many of its row's cells pass, up to and including itself."""

    __slots__ = ()

    def __init__(self, passes: Quantity) -> None:
        super().__init__(passes.axes, passes.axes[1], None, passes)

    def kernel(self, block: Block | None) -> Array:
        return self.operands[0].values(block).cumsum(axis=1, dtype=np.int64)

    def members(self, at: Position) -> Array:
        row = self.operands[0].section({self.axes[0]: at[self.axes[0]]})
        return np.flatnonzero(row[: at[self.over] + 1])

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        return [(self.operands[0], np.logical_or.accumulate(wanted[:, ::-1], axis=1)[:, ::-1])]
