"""Rounding, against the `decimal` module."""

import random
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import pytest

from metrics_core.render.numerals import fixed, rounded, score_text


@pytest.mark.parametrize("places", [0, 2, 4, 6, 9])
def test_numbers_at_and_beside_a_tie_are_rounded_half_up(places):
    dice = random.Random(places)
    unit = Decimal(1).scaleb(-places)
    for _ in range(2000):
        tie = (
            dice.randrange(10 ** max(0, places - 1), 10 ** dice.randint(places + 1, 10)) + Decimal("0.5")
        ) * unit
        number = dice.choice((1, -1)) * (
            tie + unit * Decimal(dice.choice(("0", "-0.01", "0.01", "-0.3", "0.3")))
        )
        expected = f"{number.quantize(unit, ROUND_HALF_UP):f}"
        for value in Fraction(number), float(number):
            assert fixed(value, places) == expected
            if places >= 4:
                assert rounded(value, places - 4) == expected
            if places == 4:
                assert score_text(value) == expected
