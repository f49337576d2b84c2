"""Operations that single out a few members of an axis by their order."""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import ClassVar

import numpy as np

from metrics_core.engine.arithmetic import Quantity
from metrics_core.engine.axes import Axis, Position
from metrics_core.engine.data import Data
from metrics_core.engine.exact import Real
from metrics_core.engine.node import Array, Block, Node, NotationWriter, narrowed, widened
from metrics_core.engine.notation import Form, Math, Number, Over, infix
from metrics_core.engine.sums import Fold

_EPSILON = float(np.finfo(np.float64).eps)


class Selection(Fold):
    """A fold whose result is one of its members, or the mean of two."""

    __slots__ = ()

    def selected(self, at: Position) -> list[int]:
        """The members whose mean is the result."""
        raise NotImplementedError

    def work_exactly(self, at: Position) -> Real:
        values = [self.operands[0].exact({**at, self.over: member}) for member in self.selected(at)]
        return values[0] if len(values) == 1 else sum(values, Fraction(0)) / max(len(values), 1)

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        term = self.operands[0]
        read = np.zeros(term.shape, dtype=bool)
        for index in np.argwhere(wanted).tolist():
            for member in self.selected(dict(zip(self.axes, index, strict=True))):
                read[member, *index] = True
        return [(term, read)]

    def write(self, writer: NotationWriter, at: Position) -> Math:
        middle = [writer.operand(self.operands[0], {**at, self.over: row}) for row in self.selected(at)]
        return middle[0] if len(middle) == 1 else Over(infix("+", *middle), Number("2"))


class Largest(Selection):
    """The maximum of the members that pass `where`; 0 if none does."""

    __slots__ = ()
    _better: ClassVar[np.ufunc] = np.maximum
    _worse: ClassVar[np.ufunc] = np.minimum
    _worst, _name = -np.inf, "max"

    def __init__(self, term: Quantity, over: Axis, where: Quantity | None = None) -> None:
        super().__init__((term,), over, where)

    def _candidates(self, block: Block | None) -> Array:
        terms = self.operands[0].spread(self.inner, block)
        if self.where is None:
            return terms
        # A bound of ±∞ for each cell, since choosing between two values by a mask is several times slower.
        bounds = np.subtract(0.5, self.where.spread(self.inner, block))
        bounds *= self._worst
        return np.asarray(self._worse(terms, bounds))

    def fold(self, block: Block | None) -> Array:
        best: Array = self._better.reduce(self._candidates(block), axis=self.inner.index(self.over))
        return best if self.where is None else np.where(best == self._worst, 0, best)

    def combine(self, parts: Array) -> Array:
        best: Array = self._better.reduce(parts, axis=0)
        return best

    def selected(self, at: Position) -> list[int]:
        members = self.members(at)
        terms = self.operands[0].section({axis: at[axis] for axis in self.axes})[members]
        if not len(members):
            return []
        # As in the kernel, an undefined member makes the result undefined.
        return [int(members[((terms == self._better.reduce(terms)) | np.isnan(terms)).argmax()])]

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        candidates, along = self._candidates(None), self.inner.index(self.over)
        is_best = (candidates == self._better.reduce(candidates, axis=along, keepdims=True)) & (
            candidates != self._worst
        )
        asked = np.broadcast_to(widened(wanted, self.axes, self.inner), is_best.shape)
        first = is_best & (is_best.cumsum(axis=along) == 1) & asked
        return [
            (part, narrowed(asked if part is self.where else first, self.inner, part.axes))
            for part in self.operands
        ]

    def write(self, writer: NotationWriter, at: Position) -> Math:
        terms = self.terms(writer, at, keep=self.selected(at))
        return Number("0") if not terms else terms[0] if len(terms) == 1 else Form(self._name, tuple(terms))


class Smallest(Largest):
    """The minimum of the members that pass `where`; 0 if none does."""

    __slots__ = ()
    _better, _worse, _worst, _name = np.minimum, np.maximum, np.inf, "min"


class Selected(Selection):
    """The mean of given members. `rows` has the result's shape, and then one or two members."""

    __slots__ = ("rows",)

    def __init__(self, term: Quantity, over: Axis, rows: Array) -> None:
        super().__init__((term,), over)
        self.rows = rows

    def kernel(self, block: Block | None) -> Array:
        return np.asarray(np.take_along_axis(self.operands[0].values(), self.rows.T, axis=0).mean(axis=0))

    def selected(self, at: Position) -> list[int]:
        return list(self.rows[tuple(at[axis] for axis in self.axes)].tolist())


class Quantile(Selection):
    """The value with `share` of the rows below it, or the mean of the two on either side of that point."""

    __slots__ = ("_orders", "share", "weights")

    def __init__(
        self, term: Quantity, over: Axis, weights: Quantity | None = None, share: float = 0.5
    ) -> None:
        super().__init__((term,) if weights is None else (term, weights), over)
        self.weights, self.share = weights, share
        self._orders: dict[tuple[int, ...], Array] = {}

    def kernel(self, block: Block | None) -> Array:
        term = self.operands[0]
        is_fresh = term.is_recipe and not isinstance(term, Data)
        columns = (term.values() if is_fresh else term.values().astype(float)).reshape(self.over.size, -1).T
        return np.array([self._column_quantile(column) for column in columns]).reshape(self.shape)

    def _column_quantile(self, values: Array) -> float:
        if self.weights is not None:
            order = values.argsort()
            return float(values[order[self.middle(order)]].mean())
        *lower, upper = self.middle(values)
        values.partition(upper)
        return float((values[:upper].max() + values[upper]) / 2 if lower else values[upper])

    def order(self, at: Position) -> Array:
        """The rows from the smallest value to the largest."""
        index = tuple([at[axis] for axis in self.axes])
        if index not in self._orders:
            column = self.operands[0].section(dict(zip(self.axes, index, strict=True)))
            self._orders[index] = column.argsort(kind="stable")
        return self._orders[index]

    def middle(self, order: Array) -> list[int]:
        """The one or two places in `order` where the share of the weight has been passed."""
        share, last = self.share, len(order) - 1
        if self.weights is None:
            point = share * len(order)
            if not math.isclose(point, round(point), rel_tol=8 * _EPSILON):
                return [int(point)]
            return sorted({max(round(point) - 1, 0), min(round(point), last)})
        weights = self.weights.values()[order].astype(float, copy=False)
        counted = np.flatnonzero(weights)
        if share in (0, 1):
            return [int(counted[-int(share)])]
        running = weights.cumsum()
        # A running sum drifts, so it only finds where to look; sums of the two sides decide.
        start = running.searchsorted(running[-1] * (share - len(order) * _EPSILON))
        slack = running[-1] * 4 * _EPSILON
        for nth in range(int(counted.searchsorted(start)), len(counted) - 1):
            place = int(counted[nth])
            excess = (1 - share) * weights[: place + 1].sum() - share * weights[place + 1 :].sum()
            if excess >= -slack:
                return [place] if excess > slack else [place, int(counted[nth + 1])]
        return [int(counted[-1])]

    def selected(self, at: Position) -> list[int]:
        if self.weights is None and self.over.block_size:
            column = self.operands[0].section({axis: at[axis] for axis in self.axes})
            return [_row_at_rank(column, place) for place in self.middle(column)]
        order = self.order(at)
        return [int(order[place]) for place in self.middle(order)]


def _row_at_rank(column: Array, place: int) -> int:
    """The row that a stable sort would put in this place, found without sorting."""
    value = np.partition(column, place)[place]
    return int(np.flatnonzero(column == value)[place - np.count_nonzero(column < value)])
