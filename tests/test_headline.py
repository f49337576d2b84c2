"""A headline is the working's own last value, rounded half up."""

import math
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import numpy as np
import pytest
from cases import solved_calls

import metrics_core as mc
from metrics_core.render.numerals import rounded, score_text


def headline(derivation):
    return [score_text(value) for value in derivation.worked_values]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Fraction(1, 2), "0.5000"),
        (Fraction(4, 15), "0.2667"),
        (Fraction(0), "0.0000"),
        (-0.0, "0.0000"),
        (np.float64(10), "10.0000"),
        (Fraction(21, 32), "0.6563"),
        (0.65625, "0.6563"),
        (-0.65625, "-0.6563"),
        (0.10005, "0.1001"),
        (math.nextafter(0.65625, 0), "0.6563"),
        (Fraction(65625, 10**5) - Fraction(1, 10**20), "0.6562"),
        (0.005, "0.0050"),
        (Fraction(1, 300), "0.003333"),
        (0.0000205, "0.0000205"),
        (Fraction(-1, 30000), "-3.333e-5"),
        (Fraction(71825000000, 3), "2.3942e10"),
        (23941666667.0, "23941666667"),
        (1e300, "1e300"),
        (5e-324, "4.941e-324"),
        (math.nan, "NaN"),
        (-math.inf, "−∞"),
    ],
)
def test_score_text(value, text):
    assert score_text(value) == text


def test_the_working_rounds_a_float_on_a_tie_up():
    ties = [float(f"0.{digits}5") for digits in range(1000, 1100)]
    assert [rounded(tie) for tie in ties] == [f"0.{digits}" for digits in range(1001, 1101)]


@pytest.mark.parametrize("repeats", [1, 100])
def test_a_drifted_float_is_not_the_headline(repeats):
    true, predicted = [np.tile(side, repeats) + 1e15 for side in ([1, 2, 4], [2, 2, 3])]
    derivation = mc.r2_score(true, predicted)
    assert derivation.worked_values == [Fraction(4, 7)]
    assert headline(derivation) == ["0.5714"]


def test_a_tie_among_many_rows_is_rounded_up():
    derivation = mc.mean_absolute_error([5000.12345] * 1000, [5000] * 1000)
    assert headline(derivation) == ["0.1235"]


@pytest.mark.parametrize("rows", [None, 500, 40_000])
def test_the_headline_is_the_last_value_of_the_printed_result(metric, rows):
    for *_, derivation in solved_calls(metric, 2 if rows else 15, rows):
        texts = headline(derivation)
        assert len(texts) == len(derivation.cells)
        if not 0 < len(texts) <= 16:
            continue
        for text, line in zip(texts, derivation.document(with_appendix=False).result.lines, strict=True):
            last = line.sides[-1].text
            if text != last:
                assert Decimal(last).quantize(Decimal(text), ROUND_HALF_UP) == Decimal(text)


def test_the_headline_of_a_long_input_copies_nothing_and_builds_no_step():
    true = np.arange(100_001.0) % 1000
    derivation = mc.median_absolute_error(true, true * 0)
    assert derivation.worked_values == [499]
    assert "steps" not in vars(derivation) and "_inputs_are_intact" not in vars(derivation)


def test_a_changed_array_gives_no_headline():
    true = np.arange(100_000.0)
    derivation = mc.max_error(true, true * 0)
    true[5] = 1e9
    with pytest.raises(mc.InputError, match="changed"):
        headline(derivation)
