"""What a metric's function computes with. Each operator adds an operation to the graph."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, NoReturn

import numpy as np

from metrics_core.custom import operations
from metrics_core.custom.operations import Comparison, is_test
from metrics_core.engine import Axis, Constant, Divide, Labels, Quantity, Symbol, rules
from metrics_core.engine.arithmetic import Apply
from metrics_core.engine.choices import Same
from metrics_core.engine.rules import Rule
from metrics_core.locales import Text

_SYMBOL = re.compile(r"([A-Za-z][A-Za-z0-9]{0,39}|[α-ωΑ-Ω])(?:_(\w{1,20}))?")


class FormulaError(TypeError):
    """A metric's function does something that cannot be shown as arithmetic."""


def symbol_of(name: str, meaning: Text | None = None) -> Symbol:
    """`e`, `MAE` or `δ`, with any subscript after an underscore."""
    match = _SYMBOL.fullmatch(name) if isinstance(name, str) else None
    if not match:
        raise FormulaError(f"{name!r} cannot be a symbol. Use Latin letters or one Greek one: e, e_abs, δ.")
    base, subscript = match.groups()
    return Symbol(name, base, subscript or "", meaning=meaning or Text(""))


def constant(given: object) -> Constant | None:
    """A finite number as a quantity, written without a decimal point if it is whole."""
    if not isinstance(given, Real) or not math.isfinite(number := float(given)):
        return None
    return Constant(int(number) if number.is_integer() and abs(number) < 2**53 else number)


@dataclass(frozen=True, slots=True)
class Samples:
    """What a sum or a mean runs over. For a typed matrix these are its cells, weighted by their counts."""

    rows: Axis
    size: Quantity
    weights: Quantity | None = None


class Value:
    """A number, or one for each sample, which remembers how it was worked out.

    It takes `+ - * / **`, `abs` and comparisons, and `& | ~` between comparisons.
    """

    __slots__ = ("quantity", "samples")
    # Filled in by `functions.py`: what stands in for each NumPy function.
    from_numpy: Mapping[Any, Callable[..., Value]] = {}

    def __init__(self, quantity: Quantity, samples: Samples) -> None:
        self.quantity, self.samples = quantity, samples

    def named(self, name: str, meaning: str | Mapping[str, str] = "") -> Value:
        """The same value under a symbol, which gives it a step of its own.

        Args:
            name: Letters and digits, with any subscript after an underscore: "e", "SSE", "y_max".
            meaning: A sentence for the list of symbols, or one for each language: {"en": …, "zh": …}.

        Example:
            >>> @mc.metric("regression")
            ... def mean_error(y_true, y_pred):
            ...     return mc.mean((y_pred - y_true).named("e", "The error of one sample."))
            >>> mean_error([2, 4], [3, 7]).quantity("e").values().tolist()
            [1.0, 3.0]
        """
        quantity = self.number
        copy = Same(quantity) if quantity.symbol else quantity
        return self.made(copy.named(symbol_of(name, Text.of(meaning))))

    def made(self, quantity: Quantity) -> Value:
        return Value(quantity, self.samples)

    @property
    def number(self) -> Quantity:
        if isinstance(self.quantity, Labels):
            raise FormulaError("A class is not a number. Compare it, as in y_true == y_pred.")
        return self.quantity

    @property
    def test(self) -> Quantity:
        if not is_test(self.quantity):
            raise FormulaError("This needs a comparison, such as y_pred > y_true.")
        return self.quantity

    def operand(self, other: object) -> Quantity:
        if isinstance(other, Value):
            return other.number
        if (number := constant(other)) is None:
            raise FormulaError(f"A formula can use its arguments and finite numbers, but not {other!r}.")
        return number

    def apply(self, rule: Rule, *others: object) -> Value:
        return self.made(Apply(rule, self.number, *map(self.operand, others)))

    def _left(self, other: object) -> Value:
        return self.made(self.operand(other))

    def __add__(self, other: object) -> Value:
        return self.apply(operations.ADD, other)

    def __radd__(self, other: object) -> Value:
        return self._left(other) + self

    def __sub__(self, other: object) -> Value:
        return self.apply(operations.SUBTRACT, other)

    def __rsub__(self, other: object) -> Value:
        return self._left(other) - self

    def __mul__(self, other: object) -> Value:
        return self.apply(rules.WIDE_MULTIPLY, other)

    def __rmul__(self, other: object) -> Value:
        return self._left(other) * self

    def __truediv__(self, other: object) -> Value:
        return self.made(Divide(self.number, self.operand(other), on_zero=math.nan))

    def __rtruediv__(self, other: object) -> Value:
        return self._left(other) / self

    def __pow__(self, other: object) -> Value:
        if not isinstance(other, Value) and other in (2, 0.5):
            return self.apply(operations.SQUARE if other == 2 else operations.ROOT)
        return self.apply(operations.POWER, other)

    def __rpow__(self, other: object) -> Value:
        return self._left(other) ** self

    def __neg__(self) -> Value:
        return self.apply(operations.NEGATE)

    def __abs__(self) -> Value:
        return self.apply(rules.ABSOLUTE)

    def _compare(self, rule: Rule, other: object) -> Value:
        labels = self.quantity
        if not isinstance(labels, Labels) or rule not in (rules.EQUAL, rules.UNEQUAL):
            return self.made(Comparison(rule, self.number, self.operand(other)))
        if isinstance(other, Value) and isinstance(other.quantity, Labels):
            return self.made(Apply(rule, labels, other.quantity))
        raise FormulaError('A class can be compared only with a class. For TP, FP, FN and TN, use "binary".')

    def __eq__(self, other: object) -> Value:  # type: ignore[override]
        return self._compare(rules.EQUAL, other)

    def __ne__(self, other: object) -> Value:  # type: ignore[override]
        return self._compare(rules.UNEQUAL, other)

    def __lt__(self, other: object) -> Value:
        return self._compare(rules.LESS, other)

    def __le__(self, other: object) -> Value:
        return self._compare(rules.AT_MOST, other)

    def __gt__(self, other: object) -> Value:
        return self._compare(rules.GREATER, other)

    def __ge__(self, other: object) -> Value:
        return self._compare(rules.AT_LEAST, other)

    def __and__(self, other: Value) -> Value:
        return self.made(Apply(rules.MULTIPLY, self.test, self.made(self.operand(other)).test))

    def __or__(self, other: Value) -> Value:
        return self.made(Apply(rules.MAXIMUM, self.test, self.made(self.operand(other)).test))

    def __invert__(self) -> Value:
        test = self.test
        if isinstance(test, Apply) and test.symbol is None and test.rule in operations.OPPOSITE:
            return self.made(type(test)(operations.OPPOSITE[test.rule], *test.operands))  # type: ignore[arg-type]
        return self == 0

    def __bool__(self) -> bool:
        raise FormulaError(
            "`if`, `and`, `or`, max() and min() would hide a choice from the working. "
            "Use mc.where(test, a, b), &, |, mc.maximum(a, b) or mc.minimum(a, b)."
        )

    def _refuse_plain_number(self) -> NoReturn:
        raise FormulaError("That would lose the working. Use mc.sqrt, mc.log or mc.exp in place of math's.")

    __float__ = __int__ = _refuse_plain_number

    def __round__(self, places: int = 0) -> NoReturn:
        raise FormulaError("Leave out round(). The working is rounded when it is printed.")

    def __xor__(self, other: object) -> NoReturn:
        raise FormulaError("In Python a power is written with **, as in e ** 2.")

    __rxor__ = __xor__

    def __rand__(self, other: object) -> NoReturn:
        raise FormulaError("Put each comparison in brackets, as in (y_true > 1) & (y_pred > 1).")

    __ror__ = __rand__

    def __getitem__(self, index: object) -> NoReturn:
        raise FormulaError("A formula cannot pick samples out. To leave some out of a sum, use mc.where.")

    def __len__(self) -> int:
        raise FormulaError("Use mc.count(y_true) for the number of samples.")

    def __iter__(self) -> Iterator[Value]:
        raise FormulaError("A formula has no loops. Use mc.sum, mc.mean, mc.max or mc.min.")

    def _as_numpy(self, function: Any, arguments: tuple[Any, ...], settings: Mapping[str, Any]) -> Value:
        if function not in self.from_numpy or settings:
            call = f"np.{function.__name__}({'…, '.join(['', *settings])}{'=…' * bool(settings)})"
            raise FormulaError(f"{call} cannot be shown as arithmetic. See help(mc.metric) for what can.")
        return self.from_numpy[function](*arguments)

    def __array_ufunc__(self, function: np.ufunc, method: str, *arguments: Any, **settings: Any) -> Value:
        # A NumPy number to the left of a comparison arrives as an array without dimensions.
        given = [a[()] if isinstance(a, np.ndarray) else a for a in arguments]
        operands = tuple([a if isinstance(a, Value) else self._left(a) for a in given])
        return self._as_numpy(
            function if method == "__call__" else getattr(function, method), operands, settings
        )

    def __array_function__(
        self, function: Any, types: Any, arguments: tuple[Any, ...], settings: Any
    ) -> Value:
        return self._as_numpy(function, arguments, settings)

    def mean(self) -> Value:
        return self.from_numpy[np.mean](self)

    def sum(self) -> Value:
        return self.from_numpy[np.sum](self)

    def max(self) -> Value:
        return self.from_numpy[np.max](self)

    def min(self) -> Value:
        return self.from_numpy[np.min](self)
