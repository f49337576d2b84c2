"""Operations that single out a few members of an axis by their order."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from metrics_core.engine.arithmetic import Quantity
from metrics_core.engine.axes import Axis, Position
from metrics_core.engine.exact import Real
from metrics_core.engine.node import Array, Block, Node, Pen
from metrics_core.engine.notation import Form, Math, Number, Over, infix
from metrics_core.engine.sums import Fold

_EPSILON = float(np.finfo(np.float64).eps)


class Selection(Fold):
    __slots__ = ()

    def selected(self, at: Position) -> list[int]:
        """The members whose mean is the result."""
        raise NotImplementedError

    def work_exactly(self, at: Position) -> Real:
        first, *rest = [self.operands[0].exact({**at, self.over: member}) for member in self.selected(at)]
        return (first + rest[0]) / 2 if rest else first

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        term = self.operands[0]
        read = np.zeros(term.shape, dtype=bool)
        for index in np.argwhere(wanted).tolist():
            for member in self.selected(dict(zip(self.axes, index, strict=True))):
                read[member, *index] = True
        return [(term, read)]

    def write(self, pen: Pen, at: Position) -> Math:
        middle = [pen.operand(self.operands[0], {**at, self.over: row}) for row in self.selected(at)]
        return middle[0] if len(middle) == 1 else Over(infix("+", *middle), Number("2"))


class Largest(Selection):
    __slots__ = ()

    def __init__(self, term: Quantity, over: Axis) -> None:
        super().__init__((term,), over)

    def fold(self, block: Block | None) -> Array:
        return self.combine(self.operands[0].values(block))

    def combine(self, parts: Array) -> Array:
        largest: Array = np.maximum.reduce(parts, axis=0)
        return largest

    def selected(self, at: Position) -> list[int]:
        return [int(self.operands[0].section(at).argmax())]

    def write(self, pen: Pen, at: Position) -> Math:
        return Form("max", tuple(self.terms(pen, at, keep=self.selected(at))))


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


class Median(Selection):
    """The middle value along the rows, or the mean of the two that share the middle."""

    __slots__ = ("_orders", "weights")

    def __init__(self, term: Quantity, over: Axis, weights: Quantity | None = None) -> None:
        super().__init__((term,) if weights is None else (term, weights), over)
        self.weights = weights
        self._orders: dict[tuple[int, ...], Array] = {}

    def kernel(self, block: Block | None) -> Array:
        term = self.operands[0]
        columns = (term.values() if term.is_recipe else term.values().copy()).reshape(self.over.size, -1).T
        return np.array([self._median(column) for column in columns]).reshape(self.shape)

    def _median(self, values: Array) -> float:
        if self.weights is not None:
            order = values.argsort()
            return float(values[order[self.middle(order)]].mean())
        upper = len(values) // 2
        values.partition(upper)
        return float(values[upper] if len(values) % 2 else (values[:upper].max() + values[upper]) / 2)

    def order(self, at: Position) -> Array:
        """The rows from the smallest value to the largest."""
        index = tuple([at[axis] for axis in self.axes])
        if index not in self._orders:
            column = self.operands[0].section(dict(zip(self.axes, index, strict=True)))
            self._orders[index] = column.argsort(kind="stable")
        return self._orders[index]

    def middle(self, order: Array) -> list[int]:
        """The one or two places in `order` where half of the weight has been passed."""
        if self.weights is None:
            return sorted({(len(order) - 1) // 2, len(order) // 2})
        weights = self.weights.values()[order]
        running = weights.cumsum()
        # A running sum drifts, so it only finds where to look; sums of the two sides decide.
        place = int(running.searchsorted(running[-1] * (0.5 - len(order) * _EPSILON)))
        slack = running[-1] * 8 * _EPSILON
        while (excess := weights[: place + 1].sum() - weights[place + 1 :].sum()) < -slack:
            place += 1 + int((weights[place + 1 :] > 0).argmax())
        if excess > slack:
            return [place]
        return [place, place + 1 + int((weights[place + 1 :] > 0).argmax())]

    def selected(self, at: Position) -> list[int]:
        order = self.order(at)
        return [int(order[place]) for place in self.middle(order)]
