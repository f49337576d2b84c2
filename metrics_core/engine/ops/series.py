"""Operations on a series of values in time order."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from metrics_core.engine.arithmetic import Quantity
from metrics_core.engine.axes import Axis, Position
from metrics_core.engine.choices import Choice
from metrics_core.engine.data import Measurements
from metrics_core.engine.exact import Real
from metrics_core.engine.node import Array, Block, Cell, Node, NotationWriter
from metrics_core.engine.notation import Math, Number, Undefined
from metrics_core.engine.sums import Sum


def _span(axis: Axis, block: Block | None) -> tuple[int, int]:
    return (block.rows if block and axis.block_size else slice(None)).indices(axis.size)[:2]


class Ordinal(Quantity):
    """The positions along an axis, counted from 1."""

    __slots__ = ()

    def __init__(self, along: Axis) -> None:
        Node.__init__(self, (along,))

    def kernel(self, block: Block | None) -> Array:
        start, stop = _span(self.axes[0], block)
        return np.arange(start + 1, stop + 1)

    def write(self, writer: NotationWriter, at: Position) -> Math:
        return Number(str(at[self.axes[0]] + 1))


class Lagged(Choice):
    """The value of a series `lag` positions earlier. The first `lag` positions have none."""

    __slots__ = ("lag", "series")

    def __init__(self, series: Measurements, lag: int) -> None:
        Node.__init__(self, series.axes, (series,))
        self.series, self.lag = series, lag

    def kernel(self, block: Block | None) -> Array:
        start, stop = _span(self.axes[0], block)
        known = self.series.array[max(start - self.lag, 0) : max(stop - self.lag, 0)].astype(
            float, copy=False
        )
        missing = stop - start - len(known)
        return np.concatenate([np.full(missing, np.nan), known]) if missing else known

    def chosen(self, at: Position) -> Cell:
        return Cell(self.series, {self.axes[0]: at[self.axes[0]] - self.lag})

    def work_exactly(self, at: Position) -> Real:
        return math.nan if at[self.axes[0]] < self.lag else super().work_exactly(at)

    def write(self, writer: NotationWriter, at: Position) -> Math:
        return Undefined() if at.get(self.axes[0], self.lag) < self.lag else super().write(writer, at)

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        return [(self.series, np.pad(wanted[self.lag :], (0, self.lag)))]


class SumAfter(Sum):
    """The sum of the terms whose `ordinal` is above `skipped`. Slicing is faster than testing each."""

    __slots__ = ("skipped",)

    def __init__(self, term: Quantity, ordinal: Ordinal, skipped: Quantity) -> None:
        super().__init__(term, ordinal.axes[0], ordinal > skipped)
        self.skipped = skipped

    def fold(self, block: Block | None) -> Array:
        first = max(int(self.skipped.values()) - _span(self.over, block)[0], 0)
        return np.asarray(self.operands[0].values(block)[first:].sum())
