"""Quantities with ordinary operators, and the operations that work cell by cell."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import numpy as np

from metrics_core.engine import exact
from metrics_core.engine.axes import NARROW, Position, merged
from metrics_core.engine.exact import Real
from metrics_core.engine.node import Array, Block, Node, Pen
from metrics_core.engine.notation import ATOM, PRODUCT, Form, Math, Number, Over, Undefined, grouped, infix


class Quantity(Node):
    __slots__ = ()

    def __add__(self, other: Operand) -> Quantity:
        return Apply(ADD, self, other)

    def __radd__(self, other: Operand) -> Quantity:
        return Apply(ADD, other, self)

    def __sub__(self, other: Operand) -> Quantity:
        return Apply(SUBTRACT, self, other)

    def __rsub__(self, other: Operand) -> Quantity:
        return Apply(SUBTRACT, other, self)

    def __mul__(self, other: Operand) -> Quantity:
        return Apply(MULTIPLY, self, other)

    def __rmul__(self, other: Operand) -> Quantity:
        return Apply(MULTIPLY, other, self)

    def __truediv__(self, other: Operand) -> Divide:
        return Divide(self, other)

    def __rtruediv__(self, other: Operand) -> Divide:
        return Divide(other, self)

    def __neg__(self) -> Quantity:
        return Apply(NEGATE, self)

    def __abs__(self) -> Quantity:
        return Apply(ABSOLUTE, self)

    def __gt__(self, other: Operand) -> Quantity:
        return Apply(GREATER, self, other)

    def __lt__(self, other: Operand) -> Quantity:
        return Apply(LESS, self, other)

    def __ge__(self, other: Operand) -> Quantity:
        return Apply(AT_LEAST, self, other)

    def __le__(self, other: Operand) -> Quantity:
        return Apply(AT_MOST, self, other)


Operand = Quantity | int


class Constant(Quantity):
    """A number given by the definition, by an option, or by a convention `because_of` some quantities."""

    __slots__ = ("value",)

    def __init__(self, value: float, because_of: tuple[Node, ...] = ()) -> None:
        Node.__init__(self, (), because_of)
        self.value = value
        self.stored = np.asarray(value)

    def work_exactly(self, at: Position) -> Real:
        return exact.as_typed(float(self.value))

    def write(self, pen: Pen, at: Position) -> Math:
        return Number(str(self.value)) if math.isfinite(self.value) else Undefined.of(self.value)

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        return [(cause, np.ones(cause.shape, dtype=bool)) for cause in self.operands]


def as_quantity(operand: Operand) -> Quantity:
    return operand if isinstance(operand, Node) else Constant(operand)


@dataclass(frozen=True, slots=True)
class Rule:
    """A cell-by-cell operation. Tests have no `on_fractions`: the kernel's verdict is the only one."""

    on_arrays: Callable[..., Any]
    on_fractions: Callable[..., Real] | None
    notation: Callable[..., Math]


class Apply(Quantity):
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
        if self.rule.on_fractions is None:
            return super().work_exactly(at)
        return self.rule.on_fractions(*[operand.exact(at) for operand in self.operands])

    def write(self, pen: Pen, at: Position) -> Math:
        return self.rule.notation(*[pen.operand(operand, at) for operand in self.operands])


class Divide(Apply):
    """A ratio. With `on_zero`, that value stands in wherever the denominator is zero."""

    __slots__ = ("on_zero",)

    def __init__(self, top: Operand, bottom: Operand, on_zero: float | None = None) -> None:
        super().__init__(DIVIDE, top, bottom)
        self.on_zero = on_zero

    def kernel(self, block: Block | None) -> Array:
        if self.on_zero is None:
            return super().kernel(block)
        top, bottom = [operand.spread(self.axes, block) for operand in self.operands]
        if bottom.all():
            return np.asarray(top / bottom)
        stand_in = np.full(np.broadcast(top, bottom).shape, self.on_zero, dtype=float)
        np.divide(top, bottom, out=stand_in, where=bottom != 0)
        return stand_in

    @property
    def bottom(self) -> Quantity:
        bottom = self.operands[1]
        assert isinstance(bottom, Quantity)
        return bottom

    def is_undefined(self, at: Position) -> bool:
        return self.operands[1].exact(at) == 0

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

    def write(self, pen: Pen, at: Position) -> Math:
        return infix("−", Number("1"), super().write(pen, at))


def _times(left: Real, right: Real) -> Real:
    product = left * right
    is_exact_zero = product == 0 and any(isinstance(f, Fraction) and f == 0 for f in (left, right))
    return Fraction(0) if is_exact_zero else product


def _power(base: Array, exponent: Array) -> Array:
    # NumPy's general power is unusually slow at this one exponent.
    return np.asarray(np.sqrt(base) if not exponent.ndim and exponent == 0.5 else np.power(base, exponent))


def _log_gap(first: Array, second: Array) -> Array:
    # One logarithm of the ratio is faster than two, and close values do not cancel.
    base, change = second + 1, first - second
    change /= base
    is_safe = base.min() > 0 and change.min() > -0.9999
    gap: Array = np.log1p(change, out=change) if is_safe else np.log1p(first) - np.log1p(second)
    return gap


def _exact_log_gap(first: Real, second: Real) -> Real:
    gap = first - second
    if gap == 0:
        return gap
    return math.log1p(gap / (second + 1)) if gap > 0 else -math.log1p(-gap / (first + 1))


def _write_log_gap(*operands: Math) -> Math:
    return infix("−", *[Form("ln", (infix("+", Number("1"), operand),)) for operand in operands])


def _write_minus(operand: Math) -> Math:
    is_sigma = isinstance(operand, Form) and operand.kind == "sigma"
    return Form("minus", (operand if is_sigma else grouped(operand, PRODUCT),))


def _between(sign: str) -> Callable[..., Math]:
    return lambda *operands: infix(sign, *operands)


def _form(kind: str, binds: int = 0) -> Callable[..., Math]:
    return lambda *operands: Form(kind, tuple([grouped(operand, binds) for operand in operands]))


def _test(kernel: Callable[..., Any], sign: str) -> Rule:
    return Rule(kernel, None, lambda *operands: Form("test", (infix(sign, *operands),)))


ADD = Rule(np.add, operator.add, _between("+"))
SUBTRACT = Rule(np.subtract, exact.difference, _between("−"))
MULTIPLY = Rule(np.multiply, _times, _between("·"))
DIVIDE = Rule(np.divide, operator.truediv, Over)
NEGATE = Rule(np.negative, operator.neg, _write_minus)
ABSOLUTE = Rule(np.abs, abs, _form("abs"))
SQUARE = Rule(np.square, lambda value: value * value, _form("square", ATOM))
ROOT = Rule(np.sqrt, exact.sqrt, _form("root"))
LN = Rule(np.log, exact.ln, _form("ln"))
LOG_GAP = Rule(_log_gap, _exact_log_gap, _write_log_gap)
WIDE_MULTIPLY = Rule(partial(np.multiply, dtype=float), _times, _between("·"))
POWER = Rule(_power, exact.power, lambda base, exponent: Form("power", (grouped(base, ATOM), exponent)))
LOG = Rule(lambda base, value: np.log(value) / np.log(base), exact.log, _form("log"))
PAIRS = Rule(
    lambda n: n * (n - 1) // 2, lambda n: n * (n - 1) / 2, lambda n: Form("choose", (n, Number("2")))
)
LESSER = Rule(np.minimum, min, _form("min"))
GREATER_OF = Rule(np.maximum, max, _form("max"))
EQUAL = _test(np.equal, "=")
UNEQUAL = _test(np.not_equal, "≠")
GREATER = _test(np.greater, ">")
LESS = _test(np.less, "<")
AT_MOST = _test(np.less_equal, "≤")
AT_LEAST = _test(np.greater_equal, "≥")


def square(value: Quantity) -> Quantity:
    return Apply(SQUARE, value)


def sqrt(value: Quantity) -> Quantity:
    return Apply(ROOT, value)


def ln(value: Quantity) -> Quantity:
    return Apply(LN, value)


def log_gap(first: Quantity, second: Quantity) -> Quantity:
    """ln(1 + first) − ln(1 + second)."""
    return Apply(LOG_GAP, first, second)


def power(base: Quantity, exponent: Quantity) -> Quantity:
    return Apply(POWER, base, exponent)


def log(base: Quantity, value: Quantity) -> Quantity:
    return Apply(LOG, base, value)


def product(*counts: Quantity) -> Quantity:
    """For counts whose product may be too large for a 64-bit integer."""
    return reduce(lambda left, right: Apply(WIDE_MULTIPLY, left, right), counts)


def pairs_among(size: Quantity) -> Quantity:
    return Apply(PAIRS, size)


def gap(first: Quantity, second: Quantity, noise: Array) -> Quantity:
    """first − second, where anything within `noise` is a residue of rounding and counts as 0."""

    def kernel(left: Array, right: Array) -> Array:
        return np.where(np.abs(left - right) <= noise, 0, left - right)

    return Apply(Rule(kernel, exact.difference, SUBTRACT.notation), first, second)


def minimum(first: Quantity, second: Quantity) -> Quantity:
    return Apply(LESSER, first, second)


def maximum(first: Operand, second: Quantity) -> Quantity:
    return Apply(GREATER_OF, first, second)


def equal(first: Quantity, second: Operand) -> Quantity:
    return Apply(EQUAL, first, second)


def unequal(first: Quantity, second: Operand) -> Quantity:
    return Apply(UNEQUAL, first, second)
