"""Answers such as 2 1/5."""

import pytest

from metrics_core.homework.marking.judging import read
from metrics_core.inputs.typed import TypingError
from metrics_core.practice.answers import typed_answer
from metrics_core.practice.intervals import typed_ends


@pytest.mark.parametrize(
    ("text", "fraction"),
    [
        ("2 1/5", "11/5"),
        ("-2 1/5", "-11/5"),
        ("−1 2/3", "-5/3"),
        ("0 2/3", "2/3"),
        ("２\u3000１／５", "11/5"),
        ("2又1/5", "11/5"),
        ("1又101/500", "601/500"),
        ("MAE = 11/5 = 2 1/5 hours.", "11/5"),
    ],
)
def test_a_mixed_number_is_its_improper_fraction(text, fraction):
    assert typed_answer(text) == read(text) == typed_answer(fraction)


@pytest.mark.parametrize(
    "text",
    ["1 000/3", "1 250/500", "1 1/2 000", "2 7/5", "2 1/0", "2 01/5", "0.5 1/2", "2 1/5%", "2 * 1 1/2"],
)
def test_what_may_mean_something_else_is_refused(text):
    with pytest.raises(TypingError):
        typed_answer(text)


@pytest.mark.parametrize(
    ("text", "fraction"),
    [
        ("½", "1/2"),
        ("2⅕", "11/5"),
        ("-2 ⅕", "-11/5"),
        ("－２又⅕。", "-11/5"),
        ("２\u3000⅕", "11/5"),
        ("2¹⁄₅", "11/5"),
        ("¹¹/₁₂", "11/12"),
        ("33⅓％", "1/3"),
        ("1 − ¼", "3/4"),
        ("1/2½", "2/5"),
        ("½²", "1/4"),
        ("√¼", "1/2"),
        ("MAE = 11/5 = 2⅕ hours.", "11/5"),
    ],
)
def test_a_fraction_may_be_one_character(text, fraction):
    assert typed_answer(text) == read(text) == typed_answer(fraction)


@pytest.mark.parametrize("text", ["0.5½", "0.25 ½", "1 250½", "1,250½", "½½", "½2", "2⁷⁄₅", "¹⁄₀"])
def test_such_a_fraction_is_not_taken_for_a_factor(text):
    with pytest.raises(TypingError):
        typed_answer(text)


@pytest.mark.parametrize("text", ["1½ to 2⅕", "（1½，2⅕）", "(1½,2⅕)", "1½ 2⅕", "1½–2⅕"])
def test_the_ends_of_an_interval_may_be_mixed_numbers(text):
    assert [typed_answer(end).value for end in typed_ends(text)] == [1.5, 2.2]
