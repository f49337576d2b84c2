"""Answers with the words that people write around them."""

import pytest

from metrics_core.inputs.typed import TypingError
from metrics_core.practice.answers import typed_answer


@pytest.mark.parametrize(
    ("text", "bare"),
    [
        ("456/500 = 0.912", "0.912"),
        ("4/9≈0.444", "0.444"),
        ("P=0.463", "0.463"),
        ("F1 = 2PR/(P + R) = 8/14", "8/14"),
        ("R² = R2 = −0.25.", "-0.25"),
        ("0,5/2 = 0,25", "0.25"),
        ("精确率约等于６６．７％", "66.7%"),
        ("Recall: about 0.50", "0.50"),
        ("答：约0.571", "0.571"),
        ("0.5。", "0.5"),
        ("0。575。", "0.575"),
        ("0.77 hours", "0.77"),
        ("0.77 hours per wheel.", "0.77"),
        ("0.224元/笔", "0.224"),
        ("$1,234.50", "1234.50"),
        ("√13 (cm)", "√13"),
        ("12个", "12"),
        ("66.7 per cent", "66.7%"),
        ("0.667 (3 d.p.)", "0.667"),
    ],
)
def test_an_answer_is_its_last_value_to_the_places_written(text, bare):
    assert typed_answer(text) == typed_answer(bare)


@pytest.mark.parametrize(
    "text",
    [
        *[
            "3k",
            "$3m",
            "2万",
            "2万元",
            "5‰",
            "3 thousand",
            "3 million dollars",
            "5 cases per thousand",
            "7成",
        ],
        *["P=0.5, R=0.4", "P=0.5 R=0.4", "P=0.5，R=0.4", "0.5 or 2/5=0.4", "P>=0.5", "P!=0.5", "不等于0.5"],
        *["1:2", "4/9=", "0.666...", "F1", "hours", "1 hour 30 minutes"],
    ],
)
def test_words_that_could_change_the_value_are_never_dropped(text):
    with pytest.raises(TypingError):
        typed_answer(text)
