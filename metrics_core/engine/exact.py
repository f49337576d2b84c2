"""Single numbers as a person would work them: a Fraction is exact, a float is not."""

from __future__ import annotations

import math
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

Real = Fraction | float

TYPED_DIGITS = 12
_LARGEST_TYPED_DENOMINATOR = 10_000
_LARGEST_DENOMINATOR_BITS = 1024
_LARGEST_EXACT_EXPONENT = 64
_LARGEST_EXP = 700

# The same few numbers come up again and again, and a Fraction is slow to make or to calculate with.
fraction = lru_cache(maxsize=4096)(Fraction)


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


def as_float(value: Real) -> float:
    """`float` takes a slow way round for a Fraction."""
    if isinstance(value, float):
        return value
    top, bottom = value.as_integer_ratio()
    return top / bottom


def sum_while_exact(terms: Iterator[Real]) -> Real:
    """The sum of the terms, up to the first that makes it a float. Any later terms are left unread.

    It also becomes a float when its denominator has grown large enough to slow a long sum.
    """
    top, bottom = 0, 1
    for term in terms:
        if isinstance(term, float):
            return top / bottom + term
        above, below = term.as_integer_ratio()
        if below == bottom:
            top += above
            continue
        top, bottom = top * below + above * bottom, bottom * below
        common = math.gcd(top, bottom)
        top, bottom = top // common, bottom // common
        if bottom.bit_length() > _LARGEST_DENOMINATOR_BITS:
            return top / bottom
    return fraction(top, bottom)


def add(left: Real, right: Real) -> Real:
    if type(left) is not Fraction or type(right) is not Fraction:
        return left + right
    (a, b), (c, d) = left.as_integer_ratio(), right.as_integer_ratio()
    return fraction(a * d + c * b, b * d)


def multiply(left: Real, right: Real) -> Real:
    """An exact zero makes the product exact."""
    if type(left) is not Fraction or type(right) is not Fraction:
        product = left * right
        is_exact_zero = not product and any(type(part) is Fraction and not part for part in (left, right))
        return fraction(0) if is_exact_zero else product
    (a, b), (c, d) = left.as_integer_ratio(), right.as_integer_ratio()
    return fraction(a * c, b * d)


def divide(left: Real, right: Real) -> Real:
    if type(left) is not Fraction or type(right) is not Fraction:
        return left / right
    (a, b), (c, d) = left.as_integer_ratio(), right.as_integer_ratio()
    return fraction(a * d, b * c)


def difference(left: Real, right: Real) -> Real:
    if type(left) is Fraction and type(right) is Fraction:
        (a, b), (c, d) = left.as_integer_ratio(), right.as_integer_ratio()
        return fraction(a * d - c * b, b * d)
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
    if value <= 0:
        return -math.inf
    result = math.log(value) / math.log(base)
    whole = round(result)
    is_whole = isinstance(base, Fraction) and abs(whole) <= _LARGEST_EXACT_EXPONENT and base**whole == value
    return Fraction(whole) if is_whole else result
