"""Operations that give the ends of an interval."""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from metrics_core.engine import exact
from metrics_core.engine.arithmetic import Quantity
from metrics_core.engine.axes import Axis, Position
from metrics_core.engine.choices import Choice
from metrics_core.engine.exact import Real
from metrics_core.engine.node import Array, Block, Cell, Node, NotationWriter
from metrics_core.engine.notation import PRODUCT, Infix, Math, Number, Undefined, grouped, infix

_RESIDUE = 1e-15


def ends_axis(bound: str = "both") -> Axis:
    """The low and the high end, or one of them."""
    return Axis.of_labels("end", "e", ("low", "high") if bound == "both" else (bound,))


def signs_of(ends: Axis) -> Array:
    return np.array([-1 if ends.name(end) == "low" else 1 for end in range(ends.size)])


def plus_minus(centre: Math, margin: Math) -> Math:
    return Infix("±", (centre, grouped(margin, PRODUCT)))


class PlusMinus(Quantity):
    """`centre` − `margin` at the low end, and `centre` + `margin` at the high end."""

    __slots__ = ()

    def __init__(self, centre: Quantity, margin: Quantity, ends: Axis) -> None:
        Node.__init__(self, (ends,), (centre, margin))

    def kernel(self, block: Block | None) -> Array:
        centre, margin = [operand.values() for operand in self.operands]
        ends: Array = centre + signs_of(self.axes[0]) * margin
        # An interval of proportions often ends at exactly 0 or 1, which rounding would overshoot.
        whole = np.rint(ends)
        return np.where(np.abs(ends - whole) <= _RESIDUE * np.abs(centre), whole + 0.0, ends)

    def _is_low(self, at: Position) -> bool:
        return self.axes[0].name(at[self.axes[0]]) == "low"

    def work_exactly(self, at: Position) -> Real:
        centre, margin = [operand.exact(at) for operand in self.operands]
        worked = exact.difference(centre, margin) if self._is_low(at) else centre + margin
        return self.number(at) if isinstance(worked, float) else worked

    def write(self, writer: NotationWriter, at: Position) -> Math:
        operands = [writer.operand(operand, at) for operand in self.operands]
        if self.axes[0] not in at:
            return plus_minus(*operands)
        return infix("−" if self._is_low(at) else "+", *operands)


class Sorted(Choice):
    """The cells of `source` from the smallest to the largest, with any NaN last."""

    __slots__ = ("_orders",)

    def __init__(self, source: Quantity, ranks: Axis) -> None:
        Node.__init__(self, (ranks,), (source,))
        # A dictionary, so that a substitution empties it.
        self._orders: dict[None, Array] = {}

    @property
    def order(self) -> Array:
        if not self._orders:
            self._orders[None] = self.operands[0].values().argsort(kind="stable")
        return self._orders[None]

    def kernel(self, block: Block | None) -> Array:
        return np.sort(self.operands[0].values())

    def chosen(self, at: Position) -> Cell:
        source = self.operands[0]
        return Cell(source, {source.axes[0]: int(self.order[at[self.axes[0]]])})

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        read = np.zeros(wanted.shape, bool)
        read[self.order[wanted]] = True
        return [(self.operands[0], read)]


class AtRank(Quantity):
    """Sorted values at a `rank` that counts from 1. Between two ranks it follows a straight line."""

    __slots__ = ()

    def __init__(self, values: Quantity, rank: Quantity) -> None:
        Node.__init__(self, rank.axes, (values, rank))

    def kernel(self, block: Block | None) -> Array:
        values, ranks = [operand.values() for operand in self.operands]
        found = []
        for rank in ranks.tolist():
            below, part = self._split(rank)
            low = values.item(below)
            found.append(low + part * (values.item(below + 1) - low) if part else low)
        return np.array(found, float)

    def _split(self, rank: Real) -> tuple[int, Real]:
        """The position at or below a rank, and how far the rank is past it."""
        last = self.operands[0].shape[0]
        if not 1 < rank < last:
            return last - 1 if rank >= last else 0, 0
        if abs(float(rank) - round(rank)) < 1e-9:
            return round(rank) - 1, 0
        return math.floor(rank) - 1, rank - math.floor(rank)

    def neighbours(self, at: Position) -> list[int]:
        """The one or two positions that a cell is read from."""
        below, part = self._split(self.operands[1].exact(at))
        return [below, below + 1] if part else [below]

    def work_exactly(self, at: Position) -> Real:
        values, rank = self.operands
        low, *high = [values.exact({values.axes[0]: place}) for place in self.neighbours(at)]
        return low + self._split(rank.exact(at))[1] * (high[0] - low) if high else low

    def write(self, writer: NotationWriter, at: Position) -> Math:
        values, rank = self.operands
        if any(axis not in at for axis in self.axes):
            return writer.operand(values, {})
        places = self.neighbours(at)
        low, *high = [writer.operand(values, {values.axes[0]: place}) for place in places]
        if not high or isinstance(low, Undefined):
            return low
        past = infix("−", writer.operand(rank, at), Number(str(Fraction(places[0] + 1))))
        return infix("+", low, infix("·", past, infix("−", high[0], low)))

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        values, rank = self.operands
        read = np.zeros(values.shape, bool)
        for end in np.flatnonzero(wanted).tolist():
            read[self.neighbours({self.axes[0]: end})] = True
        return [(values, read), (rank, wanted)]
