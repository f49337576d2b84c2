"""Quantities with ordinary operators, and the operations that work cell by cell."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import reduce
from typing import Any

import numpy as np

from metrics_core.engine import exact, rules
from metrics_core.engine.axes import NARROW, Position, merged
from metrics_core.engine.exact import Real
from metrics_core.engine.integers import as_64_bit
from metrics_core.engine.node import Array, Block, Node, NotationWriter
from metrics_core.engine.notation import Math, Number, Undefined, infix
from metrics_core.engine.rules import Rule


class Quantity(Node):
    """A node with Python's arithmetic and comparison operators, each of which adds a node to the graph."""

    __slots__ = ()

    def __add__(self, other: Operand) -> Quantity:
        return Apply(rules.ADD, self, other)

    def __radd__(self, other: Operand) -> Quantity:
        return Apply(rules.ADD, other, self)

    def __sub__(self, other: Operand) -> Quantity:
        return Apply(rules.SUBTRACT, self, other)

    def __rsub__(self, other: Operand) -> Quantity:
        return Apply(rules.SUBTRACT, other, self)

    def __mul__(self, other: Operand) -> Quantity:
        return Apply(rules.MULTIPLY, self, other)

    def __rmul__(self, other: Operand) -> Quantity:
        return Apply(rules.MULTIPLY, other, self)

    def __truediv__(self, other: Operand) -> Divide:
        return Divide(self, other)

    def __rtruediv__(self, other: Operand) -> Divide:
        return Divide(other, self)

    def __neg__(self) -> Quantity:
        return Apply(rules.NEGATE, self)

    def __abs__(self) -> Quantity:
        return Apply(rules.ABSOLUTE, self)

    def __gt__(self, other: Operand) -> Quantity:
        return Apply(rules.GREATER, self, other)

    def __lt__(self, other: Operand) -> Quantity:
        return Apply(rules.LESS, self, other)

    def __ge__(self, other: Operand) -> Quantity:
        return Apply(rules.AT_LEAST, self, other)

    def __le__(self, other: Operand) -> Quantity:
        return Apply(rules.AT_MOST, self, other)


Operand = Quantity | int


class Constant(Quantity):
    """A number given by the definition, by an option, or by a convention `because_of` some quantities."""

    __slots__ = ("value",)

    def __init__(self, value: float, because_of: tuple[Node, ...] = ()) -> None:
        Node.__init__(self, (), because_of)
        self.value = value
        self.stored = as_64_bit(np.asarray(value))

    def work_exactly(self, at: Position) -> Real:
        return exact.as_typed(float(self.value))

    def write(self, writer: NotationWriter, at: Position) -> Math:
        digits = str(self.value).replace("e+", "e")
        return Number(digits) if math.isfinite(self.value) else Undefined.of(self.value)

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        return [(cause, np.ones(cause.shape, dtype=bool)) for cause in self.operands]


def as_quantity(operand: Operand) -> Quantity:
    return operand if isinstance(operand, Node) else Constant(operand)


class Apply(Quantity):
    """A `Rule` applied cell by cell to one or two operands, broadcast over their axes."""

    __slots__ = ("rule",)

    def __init__(self, rule: Rule, first: Operand, second: Operand | None = None) -> None:
        left = as_quantity(first)
        if second is None:
            Node.__init__(self, left.axes, (left,))
        else:
            right = as_quantity(second)
            Node.__init__(self, merged(left.axes, right.axes), (left, right))
        self.rule = rule

    def kernel(self, block: Block | None) -> Array:
        work, arrays, spare = self.rule.on_arrays, [], None
        for operand in self.operands:
            # What nothing else reads is not kept but overwritten, so a long formula stays in the cache.
            if block and operand.readers == 1 and isinstance(operand, Apply) and operand.axes == self.axes:
                arrays.append(operand.kernel(block))
                spare = arrays[-1] if arrays[-1].dtype == np.float64 else spare
            else:
                arrays.append(operand.spread(self.axes, block))
        layout: dict[str, Any] = {}
        if block and isinstance(work, np.ufunc):
            layout["order"] = "F" if self.axes[-1].size <= NARROW else "K"
            layout["out"] = spare if self.rule.on_fractions else None
        values: Array = work(*arrays, **layout)
        return values

    def work_exactly(self, at: Position) -> Real:
        work, operands = self.rule.on_fractions, self.operands
        if work is None:
            return super().work_exactly(at)
        if len(operands) == 2:
            return work(operands[0].exact(at), operands[1].exact(at))
        return work(*[operand.exact(at) for operand in operands])

    def write(self, writer: NotationWriter, at: Position) -> Math:
        notation, operands = self.rule.notation, self.operands
        if len(operands) == 2:
            return notation(writer.operand(operands[0], at), writer.operand(operands[1], at))
        return notation(*[writer.operand(operand, at) for operand in operands])

    def simplified(self, writer: NotationWriter, at: Position) -> Math | None:
        """A shorter form that a cell's notation reduces to, if the operation has one."""
        return None


class Divide(Apply):
    """A ratio. With `on_zero`, that value stands in wherever the denominator is zero."""

    __slots__ = ("on_zero",)

    def __init__(self, top: Operand, bottom: Operand, on_zero: float | None = None) -> None:
        super().__init__(rules.DIVIDE, top, bottom)
        self.on_zero = on_zero

    def kernel(self, block: Block | None) -> Array:
        if self.on_zero is None:
            return super().kernel(block)
        top, bottom = [operand.spread(self.axes, block) for operand in self.operands]
        if bottom.all():
            return np.asarray(top / bottom)
        quotients = np.full(np.broadcast(top, bottom).shape, self.on_zero, dtype=float)
        np.divide(top, bottom, out=quotients, where=bottom != 0)
        return quotients

    @property
    def bottom(self) -> Quantity:
        bottom = self.operands[1]
        assert isinstance(bottom, Quantity)
        return bottom

    def is_undefined(self, at: Position) -> bool:
        return not self.operands[1].exact(at)

    def work_exactly(self, at: Position) -> Real:
        if self.is_undefined(at):
            return math.nan if self.on_zero is None else exact.as_typed(float(self.on_zero))
        return super().work_exactly(at)


class Skill(Divide):
    """1 − loss/baseline. Against a baseline of zero it is `on_zero`, or `on_both` if the loss is zero too."""

    __slots__ = ("on_both",)

    def __init__(
        self, loss: Quantity, baseline: Quantity, on_zero: float = math.nan, on_both: float = math.nan
    ) -> None:
        super().__init__(loss, baseline, on_zero)
        self.on_both = on_both

    def kernel(self, block: Block | None) -> Array:
        loss, baseline = [operand.values(block) for operand in self.operands]
        skill: Array = 1 - loss / baseline
        if baseline.all():
            return skill
        return np.where(baseline != 0, skill, np.where(loss == 0, self.on_both, self.on_zero or 0))

    def work_exactly(self, at: Position) -> Real:
        loss, baseline = [operand.exact(at) for operand in self.operands]
        if baseline == 0:
            return exact.as_typed(float(self.on_both if loss == 0 else self.on_zero or 0))
        return exact.difference(baseline, loss) / baseline

    def write(self, writer: NotationWriter, at: Position) -> Math:
        return infix("−", Number("1"), super().write(writer, at))


class NextPower(Apply):
    """The power x^(p + 1), computed on long inputs as x times `lower`, which is x^p."""

    __slots__ = ("lower",)

    def __init__(self, lower: Quantity, exponent: Quantity) -> None:
        base = lower.operands[0]
        assert isinstance(base, Quantity)
        super().__init__(rules.POWER, base, exponent)
        self.lower = lower
        lower.readers += 1

    def kernel(self, block: Block | None) -> Array:
        if block is None or not self.is_recipe:
            return super().kernel(block)
        return np.asarray(self.lower.values(block) * self.operands[0].values(block))


def square(value: Quantity) -> Quantity:
    return Apply(rules.SQUARE, value)


def sqrt(value: Quantity) -> Quantity:
    return Apply(rules.ROOT, value)


def ln(value: Quantity) -> Quantity:
    return Apply(rules.LN, value)


def exp(value: Quantity) -> Quantity:
    return Apply(rules.EXP, value)


def nonnegative_difference(later: Quantity, earlier: Quantity) -> Quantity:
    """later − earlier, which is undefined if it is negative."""
    return Apply(rules.NONNEGATIVE_DIFFERENCE, later, earlier)


def log1p_difference(first: Quantity, second: Quantity) -> Quantity:
    """ln(1 + first) − ln(1 + second)."""
    return Apply(rules.LOG1P_DIFFERENCE, first, second)


def power(base: Quantity, exponent: Quantity) -> Quantity:
    return Apply(rules.POWER, base, exponent)


def log(base: Quantity, value: Quantity) -> Quantity:
    return Apply(rules.LOG, base, value)


def product(*counts: Quantity) -> Quantity:
    """A product in floating point, for counts that could overflow a 64-bit integer."""
    return reduce(lambda left, right: Apply(rules.WIDE_MULTIPLY, left, right), counts)


def pairs_among(size: Quantity) -> Quantity:
    """The number of unordered pairs among `size` things, n(n − 1)/2."""
    return Apply(rules.PAIRS, size)


def gap(first: Quantity, second: Quantity, noise: Array) -> Quantity:
    """first − second, where anything within `noise` is a residue of rounding and counts as 0."""

    def kernel(left: Array, right: Array) -> Array:
        return np.where(np.abs(left - right) <= noise, 0, left - right)

    return Apply(Rule(kernel, exact.difference, rules.SUBTRACT.notation), first, second)


def minimum(first: Quantity, second: Quantity) -> Quantity:
    return Apply(rules.MINIMUM, first, second)


def maximum(first: Operand, second: Quantity) -> Quantity:
    return Apply(rules.MAXIMUM, first, second)


def equal(first: Quantity, second: Operand) -> Quantity:
    return Apply(rules.EQUAL, first, second)


def unequal(first: Quantity, second: Operand) -> Quantity:
    return Apply(rules.UNEQUAL, first, second)
