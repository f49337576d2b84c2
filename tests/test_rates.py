"""The rates of a 2 × 2 table, and the textbook's route to accuracy and the F-scores."""

import itertools
import math
import warnings
from fractions import Fraction

import numpy as np
import pytest
from sklearn import metrics as sk
from test_arithmetic import check_every_format

import metrics_core as mc

TRUE, PREDICTED = [1, 1, 1, 1, 0, 0, 0, 0, 0, 0], [1, 1, 1, 0, 1, 1, 0, 0, 0, 0]
UNEVEN = [0, 0, 0, 0, 1, 1, 2], [0, 0, 1, 1, 1, 2, 2]
FUNCTIONS = {
    "specificity": mc.specificity_score,
    "npv": mc.negative_predictive_value,
    "fpr": mc.false_positive_rate,
    "fnr": mc.false_negative_rate,
}
CELLS = {
    "accuracy": ("tp tn", "tp fp fn tn"),
    "error_rate": ("fp fn", "tp fp fn tn"),
    "precision": ("tp", "tp fp"),
    "recall": ("tp", "tp fn"),
    "specificity": ("tn", "fp tn"),
    "npv": ("tn", "fn tn"),
    "fpr": ("fp", "fp tn"),
    "fnr": ("fn", "tp fn"),
    "f1": ("tp", "tp fp fn"),
    "prevalence": ("tp fn", "tp fp fn tn"),
}


def test_every_rate_of_one_table():
    d = mc.confusion_rates(TRUE, PREDICTED)
    expected = "7/10 3/10 3/5 3/4 2/3 4/5 1/3 1/4 2/3 2/5"
    assert list(d.value) == list(CELLS) and d.exact == tuple(map(Fraction, expected.split()))
    assert {id: tuple(map(" ".join, d.basis.cells(id))) for id in d.value} == CELLS
    assert {
        id: function(TRUE, PREDICTED).value for id, function in FUNCTIONS.items()
    }.items() <= d.value.items()


@pytest.mark.parametrize("id", FUNCTIONS)
def test_averages_of_the_rates_follow_scikit_learns_counts(id):
    rng = np.random.default_rng(0)
    for _ in range(10):
        true, predicted = rng.integers(0, 4, (2, 20))
        matrices = sk.multilabel_confusion_matrix(true, predicted).reshape(-1, 4)
        counts = dict(zip(("tn", "fp", "fn", "tp"), matrices.T, strict=True))
        top, bottom = [sum(counts[name] for name in side.split()) for side in CELLS[id]]
        assert FUNCTIONS[id](true, predicted, average="macro").value == pytest.approx((top / bottom).mean())
        assert FUNCTIONS[id](true, predicted, average="micro").value == pytest.approx(
            top.sum() / bottom.sum()
        )


@pytest.mark.parametrize("cells", [cells for cells in itertools.product((0, 3), repeat=4) if any(cells)])
def test_an_undefined_rate_is_nan_with_a_notice(cells):
    counts = mc.from_counts(np.reshape(cells, (2, 2)), ["ill", "well"], positive="ill")
    d, named = mc.confusion_rates(*counts), dict(zip(("tp", "fn", "fp", "tn"), cells, strict=True))
    for id, value in d.value.items():
        is_undefined = not any(named[name] for name in CELLS[id][1].split())
        assert math.isnan(value) == is_undefined == bool(d.basis.step(id).notices)
        if id in FUNCTIONS:
            alone = FUNCTIONS[id](*counts)
            np.testing.assert_equal(alone.value, value)
            assert ("zero_division" in [notice.id for notice in alone.notices]) == is_undefined
    check_every_format(d, {})
    assert d.to_html("zh")


@pytest.mark.parametrize("label", [0, 1, "ill"])
def test_samples_of_one_class_have_rates(label):
    d = mc.confusion_rates([label] * 2, [label] * 2, pos_label=label)
    assert d.value["recall"] == 1 and math.isnan(d.value["specificity"]) and d.to_text()


def test_a_screening_test_is_worked_as_counts_of_people():
    d = mc.screening_rates(0.9, 0.91, 0.01)
    assert {id: count.exact({}) for id, count in d.basis.counts.items()} == {
        "tp": 90,
        "fp": 891,
        "fn": 10,
        "tn": 9009,
    }
    assert d.value["precision"] == 90 / 981 and d.value["recall"] == 0.9 and d.value["prevalence"] == 0.01
    assert {id: tuple(map(" ".join, d.basis.cells(id))) for id in d.value} == CELLS
    check_every_format(d, {})
    few = mc.screening_rates(0.9, 0.91, 0.01, population=7, truth="columns")
    assert few.exact == d.exact and "need not be whole" in few.to_text()
    assert math.isnan(mc.screening_rates(1, 1, 0).value["precision"])


@pytest.mark.parametrize("bad", [90, -0.1, math.nan, "0.9", None])
def test_a_screening_test_takes_only_proportions(bad):
    with pytest.raises(mc.InputError, match="sensitivity"):
        mc.screening_rates(bad, 0.9, 0.1)


@pytest.mark.parametrize("zero_division", [0, 1, math.nan])
def test_the_harmonic_mean_gives_scikit_learns_very_bits(zero_division):
    for cells in itertools.product((0, 1, 7), repeat=3):
        true, predicted = np.repeat([1, 1, 0, 0], [*cells, 1]), np.repeat([1, 0, 1, 0], [*cells, 1])
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            expected = sk.f1_score(true, predicted, zero_division=zero_division)
        np.testing.assert_equal(mc.f1_score(true, predicted, zero_division=zero_division).value, expected)


def test_the_routes_are_the_textbooks():
    assert "F1 = 2·P·R / (P + R) = 2·(3/5)·(3/4) / (3/5 + 3/4)" in mc.f1_score(TRUE, PREDICTED).to_text()
    assert "Acc = (TP + TN) / N = (3 + 4) / 10" in mc.accuracy_score(TRUE, PREDICTED).to_text()
    assert "The positive class is “ill”" in mc.accuracy_score(["ill", "well"], ["ill", "ill"]).to_text()


def test_the_four_averages_stand_side_by_side():
    assert round(mc.f1_score(*UNEVEN, average="macro_pr").value, 4) == 0.6377
    for function in mc.precision_score, mc.recall_score, mc.f1_score:
        table = function(*UNEVEN, average="weighted").document().sections[-1].blocks[1]
        assert [row[-1].text[-1].text for row in table.rows] == ["0.5778", "0.5905", "0.5714", "0.6377"]
        assert [sum(bool(entry.mark) for entry in row) for row in table.rows] == [0, 1, 0, 0]
