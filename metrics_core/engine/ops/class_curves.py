"""Operations along several precision-recall curves, which lie end to end on one axis of points."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from metrics_core.engine import exact
from metrics_core.engine.arithmetic import Quantity
from metrics_core.engine.axes import Axis, Position
from metrics_core.engine.exact import Real
from metrics_core.engine.node import Array, Block, Node, NotationWriter
from metrics_core.engine.notation import Form, Math, Number, infix
from metrics_core.engine.sums import Tally


class Points:
    """Some `positions` of a list that is sorted by class. `classes` has the class of each in the list."""

    def __init__(self, axis: Axis, positions: Array, classes: Array) -> None:
        self.axis, self.positions, self.classes = axis, positions, classes[positions]
        # For each point: where its class starts in the list, and where its curve starts and stops.
        self.origin = classes.searchsorted(self.classes)
        self.start = self.classes.searchsorted(self.classes)
        self.stop = self.classes.searchsorted(self.classes, "right")
        self.firsts = (self.start == np.arange(len(positions))).nonzero()[0]

    def previous(self, values: Array) -> Array:
        """The value at the point before on the same curve, which is 0 before the first."""
        earlier = np.empty_like(values)
        earlier[1:] = values[:-1]
        earlier[self.firsts] = 0
        return earlier

    def with_previous(self, wanted: Array) -> Array:
        follows, read = wanted.copy(), wanted.copy()
        follows[self.firsts] = False
        read[:-1] |= follows[1:]
        return read

    def before(self, at: Position) -> Position | None:
        point = at[self.axis]
        return {**at, self.axis: point - 1} if point > self.start[point] else None


class CountInClass(Tally):
    """At each point, how many of the list pass, from the first of its class down to itself."""

    __slots__ = ("points",)

    def __init__(self, passes: Quantity, points: Points) -> None:
        super().__init__((points.axis, *passes.axes[1:]), passes.axes[0], None, passes)
        self.points = points

    def kernel(self, block: Block | None) -> Array:
        passes, origin = self.operands[0].values(), self.points.origin
        running = passes.cumsum(axis=0, dtype=np.int32)
        return np.asarray(running[self.points.positions] - running[origin] + passes[origin], np.int64)

    def members(self, at: Position) -> Array:
        point, passes = at[self.axes[0]], self.operands[0].section({a: at[a] for a in self.axes[1:]})
        origin = self.points.origin[point]
        return np.asarray(origin + passes[origin : self.points.positions[point] + 1].nonzero()[0])

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        passes, (point, *others) = self.operands[0], wanted.nonzero()
        edges = np.zeros((self.over.size + 1, *passes.shape[1:]), np.int32)
        np.add.at(edges, (self.points.origin[point], *others), 1)
        np.add.at(edges, (self.points.positions[point] + 1, *others), -1)
        return [(passes, (edges.cumsum(axis=0, dtype=np.int32)[:-1] > 0) & passes.values())]


class AlongCurve(Quantity):
    """An operation that runs along each class's curve separately."""

    __slots__ = ("points",)

    def __init__(self, values: Quantity, points: Points) -> None:
        Node.__init__(self, values.axes, (values,))
        self.points = points

    def _accumulated(self, function: np.ufunc, values: Array, step: int) -> Array:
        """`function` accumulated along each curve: forwards if `step` is 1, and backwards if it is −1."""
        result = np.empty_like(values)
        for start, stop in pairwise([*self.points.firsts.tolist(), len(values)]):
            function.accumulate(values[start:stop][::step], axis=0, out=result[start:stop][::step])
        return result


class Envelope(AlongCurve):
    """The highest value at each point or any later one of its curve."""

    __slots__ = ()

    def kernel(self, block: Block | None) -> Array:
        return self._accumulated(np.maximum, self.operands[0].values(), -1)

    def work_exactly(self, at: Position) -> Real:
        source, axis = self.operands[0], self.axes[0]
        later = source.section({a: at[a] for a in self.axes[1:]})[at[axis] : self.points.stop[at[axis]]]
        return source.exact({**at, axis: at[axis] + int(later.argmax())})

    def write(self, writer: NotationWriter, at: Position) -> Math:
        axis, own = self.axes[0], writer.operand(self.operands[0], at)
        if at[axis] + 1 == self.points.stop[at[axis]]:
            return own
        return Form("max", (own, writer.operand(self, {**at, axis: at[axis] + 1})))

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        return [(self.operands[0], self._accumulated(np.logical_or, wanted, 1))]


class Rise(AlongCurve):
    """Each point's value less that of the point before it. A curve starts from 0."""

    __slots__ = ()

    def kernel(self, block: Block | None) -> Array:
        values = self.operands[0].values()
        return np.asarray(values - self.points.previous(values))

    def work_exactly(self, at: Position) -> Real:
        source, before = self.operands[0], self.points.before(at)
        return exact.difference(source.exact(at), source.exact(before)) if before else source.exact(at)

    def write(self, writer: NotationWriter, at: Position) -> Math:
        source, before = self.operands[0], self.points.before(at)
        return infix(
            "−", writer.operand(source, at), writer.operand(source, before) if before else Number("0")
        )

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        return [(self.operands[0], self.points.with_previous(wanted))]


class LevelsReached(Tally):
    """How many of the rising `levels` a point is the first to reach. Level 0 waits for a recall above 0."""

    __slots__ = ("points",)

    def __init__(self, recall: Quantity, levels: Quantity, points: Points) -> None:
        super().__init__(recall.axes, levels.axes[0], None, recall, levels)
        self.points = points

    def _reached(self, recall: Array) -> Array:
        return np.asarray(self.operands[1].values().searchsorted(recall, "right") * (recall > 0))

    def kernel(self, block: Block | None) -> Array:
        reached = self._reached(self.operands[0].values())
        return np.asarray(reached - self.points.previous(reached))

    def members(self, at: Position) -> Array:
        stop = int(self._reached(np.asarray(self.operands[0].number(at))))
        return np.arange(stop - int(self.number(at)), stop)

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        return [(self.operands[0], self.points.with_previous(wanted))]
