"""A learner's answer, and how precisely they gave it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real

from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.typed import TypingError, last_digit, parse_number

_FLOAT_NOISE = 1e-9


@dataclass(frozen=True, slots=True)
class Answer:
    """`unit` is one in the last digit typed, or 0 for a fraction, which claims to be exact."""

    value: float
    unit: float

    def _is_within(self, value: float, reach: float) -> bool:
        return math.isfinite(value) and abs(value - self.value) <= reach + _FLOAT_NOISE * max(
            abs(value), _FLOAT_NOISE
        )

    @property
    def _is_specific(self) -> bool:
        return self.unit < 1 and abs(self.value) >= 9.99 * self.unit

    def is_rounding_of(self, value: float, finest: float = math.inf) -> bool:
        """To at least the unit `finest`. One digit, as in 0.5 or 2, fits too much, so it is taken for two."""
        is_coarse = not self._is_specific and self.unit > 0.005
        unit = self.unit / (10 if self.value or self.unit < 1 else 100) if is_coarse else self.unit
        return self._is_within(value, min(unit, finest) / 2)

    def is_start_of(self, value: float, finest: float = math.inf) -> bool:
        """As 0.666 is of 2/3: cut off, not rounded."""
        beyond = (value - self.value) * math.copysign(1, self.value)
        return self._is_specific and 0 <= beyond < min(self.unit, finest) * (1 - 1e-6)

    def is_near(self, value: float) -> bool:
        """At just the precision typed. A small whole number is not taken for a rounded one."""
        return (self.unit < 1 or abs(self.value) >= 10 * self.unit) and self._is_within(value, self.unit / 2)


def typed_answer(text: str) -> Answer:
    """Raises `TypingError`."""
    return Answer(float(parse_number(text)), last_digit(text))


def read_answer(given: object) -> Answer:
    if isinstance(given, Fraction):
        return Answer(float(given), 0)
    if isinstance(given, Real) and not isinstance(given, Integral) and math.isfinite(number := float(given)):
        return Answer(number, 10.0 ** int(Decimal(repr(number)).as_tuple().exponent))
    try:
        return typed_answer(str(given))
    except TypingError:
        raise InputError("not_an_answer", "answer", value=shown(given)) from None
