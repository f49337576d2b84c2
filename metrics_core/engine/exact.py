"""Single numbers as a person would work them: a Fraction is exact, a float is not."""

from __future__ import annotations

import math
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

Real = Fraction | float

TYPED_DIGITS = 12
_LARGEST_TYPED_DENOMINATOR = 10_000
_LARGEST_DENOMINATOR_BITS = 1024
_LARGEST_EXACT_EXPONENT = 64
_LARGEST_EXP = 700


@lru_cache(maxsize=4096)
def as_typed(value: float) -> Real:
    """The decimal or small fraction that a person would type to get this float, if there is one."""
    if not math.isfinite(value):
        return value
    if value.is_integer() and abs(value) <= 2**53:
        return Fraction(int(value))
    short = f"{value:.{TYPED_DIGITS}g}"
    if float(short) == value:
        return Fraction(*Decimal(short).as_integer_ratio())
    if abs(value) < _LARGEST_TYPED_DENOMINATOR:
        simple = Fraction(value).limit_denominator(_LARGEST_TYPED_DENOMINATOR)
        if float(simple) == value:
            return simple
    return value


def bounded(value: Real) -> Real:
    """The value, as a float if its denominator has grown large enough to slow a long sum."""
    if type(value) is Fraction and value.denominator.bit_length() > _LARGEST_DENOMINATOR_BITS:
        return float(value)
    return value


def difference(left: Real, right: Real) -> Real:
    result = left - right
    if not isinstance(result, float) or not math.isfinite(result):
        return result
    if not isinstance(left, float) or not isinstance(right, float):
        # Rounding the exact side first would spoil a small difference.
        return float(Fraction(left) - Fraction(right))
    # Two rounded routes to one number leave a residue that would read as a real difference.
    return 0.0 if abs(result) < 1e-14 * abs(left) else result


def ln(value: Real) -> Real:
    if value == 1 and isinstance(value, Fraction):
        return Fraction(0)
    if value <= 0:
        return -math.inf
    return math.log1p(value - 1) if 0.5 < value < 2 else math.log(value)


def exp(value: Real) -> Real:
    """The exponential. Near the ends of a float's range, where digits are lost, it is 0 or infinity."""
    if value == 0 and isinstance(value, Fraction):
        return Fraction(1)
    if not -_LARGEST_EXP <= value <= _LARGEST_EXP:
        return math.inf if value > 0 else 0.0
    return math.exp(value)


def sqrt(value: Real) -> Real:
    if value < 0:
        return math.nan
    if isinstance(value, Fraction):
        root = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
        if root * root == value:
            return root
    return math.sqrt(value)


def _root(value: Fraction, degree: int) -> Fraction | None:
    """The root, if it is a fraction of no great size."""
    terms = value.as_integer_ratio()
    if degree > _LARGEST_EXACT_EXPONENT or max(terms) > 2**53:
        return None
    root = Fraction(*[round(term ** (1 / degree)) for term in terms])
    return root if root**degree == value else None


def power(base: Real, exponent: Real) -> Real:
    if base == 1 or (base == 0 and exponent > 0):
        return base
    if base == 0 or (base < 0 and exponent != int(exponent)):
        return math.nan
    if isinstance(base, Fraction) and math.fabs(exponent) <= _LARGEST_EXACT_EXPONENT:
        if exponent == int(exponent):
            return base ** int(exponent)
        if isinstance(exponent, Fraction) and (root := _root(base, exponent.denominator)):
            return root**exponent.numerator
    return math.pow(base, exponent)


def log(base: Real, value: Real) -> Real:
    result = math.log(value) / math.log(base)
    whole = round(result)
    is_whole = isinstance(base, Fraction) and abs(whole) <= _LARGEST_EXACT_EXPONENT and base**whole == value
    return Fraction(whole) if is_whole else result
