"""The classification report: its text is scikit-learn's, and its table is the working's."""

import numpy as np
import pytest
import sklearn.metrics

import metrics_core as mc

pytestmark = pytest.mark.filterwarnings("ignore:::sklearn", "ignore::UserWarning")


@pytest.mark.parametrize("unit", [1, 10.0, 3.0])
@pytest.mark.parametrize("is_multilabel", [False, True])
def test_weighted_text_is_scikit_learns_to_the_last_digit(unit, is_multilabel):
    rng = np.random.default_rng(int(unit))
    for rows in [*rng.choice([4, 8, 16], 60), 40_000]:
        classes = int(rng.choice([2, 3, 10]))
        sides = (
            rng.integers(0, 2, (2, rows, classes)) if is_multilabel else rng.integers(0, classes, (2, rows))
        )
        weights = rng.integers(1, 10, rows)
        options = {
            "sample_weight": weights if unit == 1 else weights / unit,
            "labels": [1, 0] if rng.random() < 0.3 else None,
            "digits": int(rng.choice([1, 2, 16])) if rows < 100 else 2,
        }
        expected = sklearn.metrics.classification_report(*sides, **options)
        assert mc.classification_report(*sides, **options).value == expected


def test_the_table_rounds_a_tie_up_and_says_what_the_text_has():
    report = mc.classification_report([0] * 8 + [1], [0] * 5 + [1] * 4)
    assert report.value.splitlines()[2].split() == ["0", "1.00", "0.62", "0.77", "8"]
    assert ["0", "1.00", "0.63", "0.77", "8"] in map(str.split, report.to_text().splitlines())
    assert "rounds it up to 0.63. scikit-learn prints 0.62" in report.to_text()


def test_weighted_recall_is_accuracy_only_for_single_labels():
    single = mc.classification_report([0, 0, 1, 2], [0, 1, 1, 1], output_dict=True).value
    assert single["weighted avg"]["recall"] == single["accuracy"]
    true, predicted = [[1, 1], [0, 1]], [[1, 0], [0, 1]]
    several = mc.classification_report(true, predicted, output_dict=True).value
    assert several["weighted avg"]["recall"] == several["micro avg"]["recall"]
    assert several["weighted avg"]["recall"] != mc.accuracy_score(true, predicted).value
