"""What each cell-by-cell operation does to arrays and to fractions, and how it is written."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from metrics_core.engine import exact
from metrics_core.engine.exact import Real
from metrics_core.engine.node import Array
from metrics_core.engine.notation import ATOM, PRODUCT, Form, Math, Number, Over, grouped, infix


@dataclass(frozen=True, slots=True)
class Rule:
    """A cell-by-cell operation. A comparison has no `on_fractions`, so floats alone decide it."""

    on_arrays: Callable[..., Any]
    on_fractions: Callable[..., Real] | None
    notation: Callable[..., Math]


def _power(base: Array, exponent: Array) -> Array:
    # NumPy's general power is unusually slow at this one exponent.
    return np.asarray(np.sqrt(base) if not exponent.ndim and exponent == 0.5 else np.power(base, exponent))


def _nonnegative_difference(later: Array, earlier: Array) -> Array:
    # Checked while it is in the cache, so that a long input needs no pass of its own.
    step: Array = later - earlier
    return step if step.min() >= 0 else np.where(step < 0, np.nan, step)


def _log1p_difference(first: Array, second: Array) -> Array:
    # One logarithm of the ratio is faster than two, and close values do not cancel.
    base, change = second + 1, first - second
    change /= base
    is_safe = base.min() > 0 and change.min() > -0.9999
    gap: Array = np.log1p(change, out=change) if is_safe else np.log1p(first) - np.log1p(second)
    return gap


def _exact_log1p_difference(first: Real, second: Real) -> Real:
    gap = first - second
    if gap == 0:
        return gap
    return math.log1p(gap / (second + 1)) if gap > 0 else -math.log1p(-gap / (first + 1))


def _exact_pairs(size: Real) -> Real:
    if isinstance(size, float):
        return size * (size - 1) / 2
    top, bottom = size.as_integer_ratio()
    return exact.fraction(top * (top - bottom), 2 * bottom * bottom)


def _write_log1p_difference(*operands: Math) -> Math:
    return infix("−", *[Form("ln", (infix("+", Number("1"), operand),)) for operand in operands])


def _write_minus(operand: Math) -> Math:
    is_sigma = isinstance(operand, Form) and operand.kind == "sigma"
    return Form("minus", (operand if is_sigma else grouped(operand, PRODUCT),))


def _infix_notation(sign: str) -> Callable[..., Math]:
    return partial(infix, sign)


def _form_notation(kind: str, binds: int = 0) -> Callable[..., Math]:
    return lambda *operands: Form(kind, tuple([grouped(operand, binds) for operand in operands]))


def _comparison(kernel: Callable[..., Any], sign: str) -> Rule:
    return Rule(kernel, None, lambda *operands: Form("test", (infix(sign, *operands),)))


ADD = Rule(np.add, exact.add, _infix_notation("+"))
SUBTRACT = Rule(np.subtract, exact.difference, _infix_notation("−"))
NONNEGATIVE_DIFFERENCE = Rule(_nonnegative_difference, exact.difference, _infix_notation("−"))
MULTIPLY = Rule(np.multiply, exact.multiply, _infix_notation("·"))
DIVIDE = Rule(np.divide, exact.divide, Over)
NEGATE = Rule(np.negative, operator.neg, _write_minus)
ABSOLUTE = Rule(np.abs, abs, _form_notation("abs"))
SQUARE = Rule(np.square, lambda value: exact.multiply(value, value), _form_notation("square", ATOM))
ROOT = Rule(np.sqrt, exact.sqrt, _form_notation("root"))
LN = Rule(np.log, exact.ln, _form_notation("ln"))
EXP = Rule(np.exp, exact.exp, _form_notation("exp"))
LOG1P_DIFFERENCE = Rule(_log1p_difference, _exact_log1p_difference, _write_log1p_difference)
WIDE_MULTIPLY = Rule(partial(np.multiply, dtype=float), exact.multiply, _infix_notation("·"))
POWER = Rule(_power, exact.power, lambda base, exponent: Form("power", (grouped(base, ATOM), exponent)))
LOG = Rule(lambda base, value: np.log(value) / np.log(base), exact.log, _form_notation("log"))
PAIRS = Rule(lambda n: n * (n - 1) // 2, _exact_pairs, lambda n: Form("choose", (n, Number("2"))))
MINIMUM = Rule(np.minimum, min, _form_notation("min"))
MAXIMUM = Rule(np.maximum, lambda a, b: b if b != b else max(a, b), _form_notation("max"))
EQUAL = _comparison(np.equal, "=")
UNEQUAL = _comparison(np.not_equal, "≠")
GREATER = _comparison(np.greater, ">")
LESS = _comparison(np.less, "<")
AT_MOST = _comparison(np.less_equal, "≤")
AT_LEAST = _comparison(np.greater_equal, "≥")
