"""Answers such as 2 1/5."""

import pytest

from metrics_core.homework.marking.judging import read
from metrics_core.inputs.typed import TypingError
from metrics_core.practice.answers import typed_answer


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
