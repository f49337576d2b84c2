"""How a number is written: exactly where that is short, otherwise rounded."""

from __future__ import annotations

import math
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from metrics_core.engine.exact import TYPED_DIGITS, Real, as_float, as_typed
from metrics_core.engine.notation import Undefined, parse_numeral

PLACES = 4
_LARGEST_DENOMINATOR = 999
_LARGEST_NUMERATOR = 9999
_RATIO_DENOMINATOR = 100
_MOST_PERCENT_PLACES = 12
# A whole number is not rounded up to this size, so that a total of large counts stays exact.
_LARGEST_WHOLE = 10**15
# Between these powers of ten, a number is rounded to decimals and not to significant digits.
_SMALL, _LARGE = -3, 9
_TRUSTED = Context(prec=14)
_WIDE = Context(prec=60, rounding=ROUND_HALF_UP)


def _as_decimal(value: Real) -> Decimal:
    return Decimal(value) if isinstance(value, float) else _WIDE.divide(*value.as_integer_ratio())


def _to_places(value: Real, places: int) -> Decimal:
    number = _as_decimal(value)
    if isinstance(value, float) and number.adjusted() + places < TYPED_DIGITS:
        # A float holds a tie such as 0.12345 only nearly, and may fall just short of it.
        number = _TRUSTED.plus(number)
    return number.quantize(Decimal(1).scaleb(-places), context=_WIDE)


def _scientific(number: Decimal) -> str:
    return f"{number:e}".replace("e+", "e")


def _clear_of_a_tie(value: Real, places: int) -> str | None:
    """The value to so many decimals by float formatting, or None where that might not round half up."""
    try:
        number = as_float(value)
    except OverflowError:
        return None
    if number.is_integer() or not 0 <= places < TYPED_DIGITS:
        return None
    units = abs(number) * 10**places
    is_clear = abs(number) > 0.01 and units < 1e9 and abs(units % 1 - 0.5) > 0.001
    return f"{number:z.{places}f}" if is_clear else None


def exact_decimal(value: Real) -> str | None:
    """The value as a decimal that ends soon enough to read."""
    return None if isinstance(value, float) else _ending_decimal(*value.as_integer_ratio())


@lru_cache(maxsize=4096)
def _ending_decimal(top: int, bottom: int) -> str | None:
    if bottom == 1 and abs(top) < 10**TYPED_DIGITS:
        return str(top)
    if 10 ** bottom.bit_length() % bottom:
        return None
    number = _WIDE.divide(top, bottom).normalize(_WIDE)
    is_long = len(number.as_tuple().digits) > TYPED_DIGITS
    if is_long and bottom == 1 and abs(top) <= _LARGEST_WHOLE:
        return str(top)
    if is_long or number.as_integer_ratio() != (top, bottom):
        return None
    return f"{number:f}" if -7 < number.adjusted() < TYPED_DIGITS else _scientific(number)


def exact_fraction(value: Real) -> str | None:
    """The value as a fraction small enough to teach something."""
    if isinstance(value, float):
        return None
    top, bottom = value.as_integer_ratio()
    is_small = 1 < bottom <= _LARGEST_DENOMINATOR and abs(top) <= _LARGEST_NUMERATOR
    return f"{top}/{bottom}" if is_small else None


def rounded(value: Real, extra_digits: int = 0) -> str:
    """The value to four decimals; to four significant digits if very small, and five if very large."""
    if text := _clear_of_a_tie(value, PLACES + extra_digits):
        return text
    if value == 0:
        return "0"
    size = _as_decimal(value).adjusted()
    places = PLACES - size if size >= _LARGE else PLACES if size > _SMALL else PLACES - 1 - size
    number = _to_places(value, places + extra_digits)
    if not -5 < size < _LARGE:
        return _scientific(number)
    return str(int(value)) if value == int(value) else f"{number:f}"


def last_place(text: str) -> Fraction:
    """One unit in the last digit of a rounded numeral; a whole number is held to four decimals."""
    exponent = int(Decimal(text).as_tuple().exponent)
    return Fraction(10) ** (exponent if "." in text or "e" in text else -PLACES)


def is_within_last_place(value: Real, text: str) -> bool:
    """Whether a finite value is at most one `last_place` from a numeral that `rounded` wrote."""
    # Floats settle it unless the value is at the very edge.
    decimals = text.partition(".")[2]
    if len(decimals) == PLACES and decimals.isdigit() and -(10**6) < value < 10**6:
        gap: float = abs(as_float(value) - float(text)) * 10**PLACES
        if abs(gap - 1) > 0.001:
            return gap < 1
    return abs(Fraction(value) - parse_numeral(text)) <= last_place(text)


def numeral(value: Real, is_ratio: bool = False, extra_digits: int = 0) -> tuple[str, bool]:
    """The best single way to write a value, and whether it is exact."""
    if isinstance(value, float):
        return rounded(value, extra_digits), False
    top, bottom = value.as_integer_ratio()
    decimal = _ending_decimal(top, bottom)
    if decimal is None or (is_ratio and 1 < bottom <= _RATIO_DENOMINATOR):
        decimal = exact_fraction(value) or decimal
    return (decimal, True) if decimal else (rounded(value, extra_digits), False)


def percentage(value: Real) -> tuple[str, bool]:
    """To one decimal, and whether that is exact. More are given where one would hide a rare outcome."""
    percent, places = 100 * Fraction(value), 1
    while 0 < min(abs(percent), abs(100 - percent)) * 10**places < 10 and places < _MOST_PERCENT_PLACES:
        places += 1
    text = fixed(percent, places)
    is_exact = Fraction(text) == percent
    return f"{text.rstrip('0').rstrip('.') if is_exact else text}%", is_exact


def fixed(value: Real, places: int) -> str:
    """A finite value to so many decimals, rounded half up."""
    if text := _clear_of_a_tie(value, places):
        return text
    number = _to_places(value, places)
    # For a Decimal, the "z" format that drops the sign of a zero needs a module that Pyodide lacks.
    return f"{number or number.copy_abs():f}"


def score_text(value: Real) -> str:
    """A score as a headline: four decimals, rounded half up.

    The very small and the very large are written as the working writes them, since four decimals would
    hide the one and give the other digits that the working does not have.
    """
    if text := _clear_of_a_tie(value, PLACES):
        return text
    if isinstance(value, float):
        if not math.isfinite(value):
            return Undefined.of(value).text
        value = as_typed(float(value))
    size = _as_decimal(value).adjusted()
    if size >= _LARGE:
        return exact_decimal(value) or rounded(value)
    if size > _SMALL or Fraction(fixed(value, PLACES)) == value:
        return fixed(value, PLACES)
    short, whole = rounded(value), exact_decimal(value)
    return whole if whole and Fraction(short) == value else short
