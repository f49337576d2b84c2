"""What a student would look up in a statistical table."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from metrics_core.engine import distributions
from metrics_core.engine.arithmetic import Apply, Quantity
from metrics_core.engine.axes import Position
from metrics_core.engine.exact import Real
from metrics_core.engine.node import Array, NotationWriter
from metrics_core.engine.notation import APPLIED, Computed, Form, Infix, Math, Name, Number, Over, infix
from metrics_core.engine.rules import Rule

_MOST_EXACT_TOSSES = 200
_MOST_SPELLED_OUT_TOSSES = 25


def _table_rule(look_up: Callable[..., float], notation: Callable[..., Math]) -> Rule:
    def on_arrays(*operands: Array) -> Array:
        if any(operand.ndim for operand in operands):
            return np.asarray(np.vectorize(look_up, otypes=[float])(*operands))
        return np.asarray(look_up(*map(float, operands)))

    return Rule(on_arrays, lambda *values: look_up(*map(float, values)), notation)


def _function_call(function: Math, argument: Math) -> Math:
    return Infix(APPLIED, (function, Form("group", (argument,))))


def _indexed(letter: str, index: Math) -> Name:
    """A distribution's letter, with its parameter below it."""
    subscript = Computed(getattr(index, "text", ""))
    subscript.math = index
    return Name(letter, (subscript,))


def _probability(variable: Name, sign: str, bound: Math) -> Math:
    return _function_call(Name("Pr"), infix(sign, variable, bound))


def _write_quantile(below: Math) -> Math:
    return _function_call(Form("power", (Name("Φ"), Number("-1"))), below)


def _exact_coin_tail(heads: Real, tosses: Real) -> Real:
    if not (0 <= heads <= tosses <= _MOST_EXACT_TOSSES and heads % 1 == tosses % 1 == 0):
        return distributions.fair_coin_tail(float(heads), float(tosses))
    return Fraction(sum(math.comb(int(tosses), k) for k in range(int(heads) + 1)), 2 ** int(tosses))


_NORMAL_QUANTILE = _table_rule(lambda below: distributions.normal_critical(1 - below), _write_quantile)
_NORMAL_TAIL = _table_rule(distributions.normal_tail, lambda z: _probability(Name("Z"), "≥", z))
_CHI_SQUARED_TAIL = _table_rule(distributions.chi_squared_tail, lambda x: _probability(Name("X"), "≥", x))
_T_TAIL = _table_rule(distributions.t_tail, lambda t, df: _probability(_indexed("T", df), "≥", t))
_T_CRITICAL = _table_rule(
    distributions.t_critical,
    lambda tail, df: _function_call(Form("power", (_indexed("Q", df), Number("-1"))), tail),
)
_COIN_TAIL = Rule(
    _table_rule(lambda heads, tosses: float(_exact_coin_tail(heads, tosses)), _probability).on_arrays,
    _exact_coin_tail,
    lambda heads, tosses: _probability(_indexed("X", tosses), "≤", heads),
)


def normal_quantile(below: Quantity) -> Quantity:
    """The z with this probability below it."""
    return Apply(_NORMAL_QUANTILE, below)


def normal_tail(z: Quantity) -> Quantity:
    return Apply(_NORMAL_TAIL, z)


def chi_squared_tail(statistic: Quantity) -> Quantity:
    """The probability of at least this, with one degree of freedom."""
    return Apply(_CHI_SQUARED_TAIL, statistic)


def t_tail(t: Quantity, df: Quantity) -> Quantity:
    return Apply(_T_TAIL, t, df)


def t_critical(tail: Quantity, df: Quantity) -> Quantity:
    """The t with this probability above it."""
    return Apply(_T_CRITICAL, tail, df)


class CoinTail(Apply):
    """The probability of at most `heads` in `tosses` of a fair coin."""

    __slots__ = ()

    def __init__(self, heads: Quantity, tosses: Quantity) -> None:
        super().__init__(_COIN_TAIL, heads, tosses)

    def simplified(self, writer: NotationWriter, at: Position) -> Math | None:
        heads, tosses = [int(operand.number(at)) for operand in self.operands]
        if not 0 <= heads <= tosses <= _MOST_SPELLED_OUT_TOSSES:
            return None
        size = Number(str(tosses))
        ways = [Form("choose", (size, Number(str(k)))) for k in range(heads + 1)]
        return Over(infix("+", *ways), Form("power", (Number("2"), size)))
