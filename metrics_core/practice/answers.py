"""A learner's answer, and how precisely they gave it."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real

from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.typed import TypingError, last_digit, looks_numeric, parse_number
from metrics_core.practice.expressions import evaluate
from metrics_core.practice.written import final_value, with_plain_fractions

_FLOAT_NOISE = 1e-9
_FLOAT32_NOISE = 5e-6
PLACES_ASKED = 3
_FRACTION = re.compile(r"(\d+)\s*[/／]\s*(\d+)")
# After a space, three digits may be a group of thousands, as in 1 250/500.
_MIXED = re.compile(
    r"([-−–－+＋]?)\s*(\d{1,9})(?:\s*又\s*|\s+(?!\d{3}\D))([1-9１-９]\d{0,8})\s*[/／⁄]\s*(\d{1,9})"
)


def finest_unit(value: float) -> float:
    """The precision asked of an answer: three decimals, or four digits from 10 up."""
    return 10.0 ** max(-3, math.floor(math.log10(abs(value))) - 3) if value and math.isfinite(value) else 1e-3


@dataclass(frozen=True, slots=True)
class Answer:
    """A typed number. `unit` is one in its last digit, or 0 for arithmetic, which claims to be exact.

    `terms` are the top and bottom of a fraction that was left unreduced, which show what was divided.
    """

    value: float
    unit: float
    terms: tuple[int, int] | None = None

    def _is_within(self, value: float, reach: float) -> bool:
        return math.isfinite(value) and abs(value - self.value) <= reach + _FLOAT_NOISE * max(
            abs(value), _FLOAT_NOISE
        )

    @property
    def _is_specific(self) -> bool:
        return self.unit < 1 and abs(self.value) >= 9.99 * self.unit

    @property
    def is_distinctive(self) -> bool:
        """Whether it has three significant digits, or is a fraction that few workings would give."""
        if self.unit:
            return abs(self.value) >= 99.9 * self.unit
        return not any(math.isclose(self.value * n, round(self.value * n)) for n in (3, 4, 5))

    def equals(self, value: float) -> bool:
        return self._is_within(value, 0)

    def is_rounding_of(self, value: float, finest: float = math.inf) -> bool:
        """Whether this is `value` rounded, to at least the unit `finest`.

        One digit, as in 0.5 or 2, fits too much, so it is taken for two.
        """
        is_coarse = not self._is_specific and self.unit > 0.005
        unit = self.unit / (10 if self.value or self.unit < 1 else 100) if is_coarse else self.unit
        return self._is_within(value, min(unit, finest) / 2)

    def agrees_with(self, value: float, places: int) -> bool:
        """Whether it has more than so many decimals, and rounds to the same ones as `value`."""
        if self.unit > 10.0**-places / 2:
            return False
        return Answer(round(self.value, places), 0)._is_within(value, 10.0**-places / 2)

    def is_right_for(self, value: float, has_set_places: bool) -> bool:
        """Whether this is right: to three decimals in a problem, else to the digits typed or to three."""
        if self.is_half_dropped_from(value):
            return False
        if has_set_places:
            return self.is_rounding_of(value, finest_unit(value)) or self.agrees_with(value, PLACES_ASKED)
        # Zero fits any small value at the digits typed, but says nothing of it.
        if not self.value or not value or not math.isfinite(value):
            return not self.value and abs(value) < 1e-12
        places = max(PLACES_ASKED, 2 - math.floor(math.log10(abs(value))))
        return self.is_rounding_of(value) or self.agrees_with(value, places)

    def is_half_dropped_from(self, value: float) -> bool:
        """Whether this is a tie rounded down, as 0.937 is from 0.9375.

        Rounding half to even, or as Python prints the float, is allowed.
        """
        if not 0 < self.unit < 1 or not math.isclose(abs(value) - abs(self.value), self.unit / 2):
            return False
        places = round(-math.log10(self.unit))
        return round(self.value / self.unit) % 2 == 1 and round(value, places) != self.value

    def is_float32_of(self, value: float) -> bool:
        """Whether this has many digits, and is `value` as a library with 32-bit floats would give it."""
        reach = _FLOAT32_NOISE * abs(value)
        return 0 < self.unit < reach and self._is_within(value, reach)

    def is_start_of(self, value: float) -> bool:
        """Whether this is `value` truncated, as 0.666 is of 2/3."""
        beyond = (value - self.value) * math.copysign(1, self.value)
        return self._is_specific and 0 <= beyond < self.unit * (1 - 1e-6)

    def is_near(self, value: float) -> bool:
        """Whether this is `value` at just the precision typed. A small whole number counts as exact."""
        return (self.unit < 1 or abs(self.value) >= 10 * self.unit) and self._is_within(value, self.unit / 2)


def _mixed_number(text: str) -> float | None:
    """The value of 2 1/5. Its sign belongs to the whole of it, and its fraction must be proper."""
    if not (found := _MIXED.fullmatch(text.strip())):
        return None
    whole, top, bottom = map(int, found.groups()[1:])
    sign = 1 if found[1] in ("", "+", "＋") else -1
    return sign * (whole * bottom + top) / bottom if top < bottom else None


def typed_answer(text: str) -> Answer:
    """The answer in some typed text. Raises `TypingError` if it is neither a number nor arithmetic."""
    text = text.strip() if looks_numeric(text) else final_value(with_plain_fractions(text))
    if not looks_numeric(text):
        return Answer(_mixed_number(text) or evaluate(text), 0)
    value, fraction = parse_number(text), _FRACTION.fullmatch(text)
    is_unreduced = fraction and int(fraction[2]) != value.denominator
    terms = (int(fraction[1]), int(fraction[2])) if fraction and is_unreduced else None
    return Answer(float(value), last_digit(text), terms)


def read_answer(given: object) -> Answer:
    if isinstance(given, Fraction):
        return Answer(float(given), 0)
    if isinstance(given, Real) and not isinstance(given, Integral) and math.isfinite(number := float(given)):
        return Answer(number, 10.0 ** int(Decimal(repr(number)).as_tuple().exponent))
    try:
        return typed_answer(str(given))
    except TypingError:
        raise InputError("not_an_answer", "answer", value=shown(given)) from None
