"""The working says what a teacher would, and follows scikit-learn's conventions openly."""

import json
import math
import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from cases import EXAMPLE_IDS, EXAMPLES

import metrics_core as mc
from metrics_core.registry import METRICS

NAN = math.nan


def example(name, id):
    metric = METRICS[name]
    return metric.solve(next(example for example in metric.examples if example.id == id))


@pytest.mark.parametrize(
    ("name", "id", "exact"),
    [
        ("accuracy_score", "starter", "1/2"),
        ("accuracy_score", "rare", "9/10"),
        ("balanced_accuracy_score", "starter", "5/8"),
        ("balanced_accuracy_score", "rare", "1/2"),
        ("balanced_accuracy_score", "adjusted", "0"),
        ("top_k_accuracy_score", "starter", "3/4"),
        ("top_k_accuracy_score", "ties", "2/3"),
        ("f1_score", "starter", "4/15"),
        ("f1_score", "binary", "4/7"),
        ("precision_score", "timid", "1"),
        ("recall_score", "eager", "1"),
        ("jaccard_score", "binary", "2/5"),
        ("max_error", "starter", "10"),
        ("max_error", "all_bad", "10"),
        ("mean_absolute_error", "starter", "1/2"),
        ("mean_absolute_error", "outputs", "3/4"),
        ("mean_absolute_error", "output_weights", "17/20"),
        ("mean_squared_error", "starter", "7/2"),
        ("mean_squared_error", "units", "350"),
        ("mean_squared_error", "outlier", "89"),
        ("root_mean_squared_error", "even", "2"),
        ("root_mean_squared_error", "lumped", "4"),
        ("root_mean_squared_error", "outputs", "2"),
        ("median_absolute_error", "even", "3"),
        ("mean_absolute_percentage_error", "starter", "3/20"),
        ("adjusted_mutual_info_score", "starter", None),
        ("log_loss", "starter", None),
    ],
)
def test_examples_have_the_values_their_lessons_describe(name, id, exact):
    assert example(name, id).exact == (exact and Fraction(exact))


@pytest.mark.parametrize(
    ("name", "id", "line"),
    [
        (
            "f1_score",
            "starter",
            "F1[0] = 2·P[0]·R[0] / (P[0] + R[0]) = 2·(2/3)·1 / (2/3 + 1) = 4/5 = 0.8",
        ),
        ("f1_score", "starter", "samples 1, 4"),
        ("balanced_accuracy_score", "starter", "(3/4 + 1/2) / 2 = 5/8 = 0.625"),
        ("balanced_accuracy_score", "starter", "and here it is 2/3"),
        ("log_loss", "starter", "−(1·ln(0.65) + (1 − 1)·ln(1 − 0.65)) = −ln(0.65) ≈ 0.4308"),
        ("log_loss", "guessing", "−ln(1/3) ≈ 1.0986"),
        ("adjusted_mutual_info_score", "starter", "(24·0.3183 + 24·0.5493 + 12·0.7804) / (24 + 24 + 12)"),
        ("adjusted_mutual_info_score", "starter", "C(2, 1)·C(6 − 2, 3 − 1) / C(6, 3) = 3/5"),
        ("precision_score", "never_predicted", "0 / (0 + 0) = 0/0 → 0"),
        ("median_absolute_error", "even", "MedAE = (e[4] + e[1]) / 2 = (2 + 4) / 2 = 3"),
    ],
)
def test_lines(name, id, line):
    assert line in example(name, id).to_text()


def test_steps_that_do_nothing_are_left_out():
    plain = mc.mean_absolute_error([1, 2], [2, 4])
    assert [step.id for step in plain.steps] == ["regression.absolute_error", "regression.mae"]
    assert mc.mean_absolute_error([[1], [2]], [2, 4], sample_weight=[1, 1]).to_text() == plain.to_text()


@pytest.mark.parametrize(
    ("derivation", "value", "notice", "step"),
    [
        (mc.precision_score([1, 1], [0, 0], zero_division=1), 1, "zero_division", "outcomes.precision"),
        (mc.f1_score([0], [0], labels=[1], average="micro"), 0, "zero_division", "outcomes.f1"),
        (mc.f1_score([0, 0], [0, 0], zero_division=NAN), NAN, "zero_division", "outcomes.f1"),
        (
            mc.precision_score([0, 1, 2], [0, 1, 1], average="macro", zero_division=NAN),
            0.75,
            "nan_left_out",
            "outcomes.macro",
        ),
        (
            mc.recall_score([0], [1], labels=[1], average="macro", zero_division=NAN),
            NAN,
            "nothing_to_average",
            "outcomes.macro",
        ),
        (
            mc.recall_score([0, 0], [0, 1], labels=[1], average="weighted", zero_division=1),
            1,
            "no_support",
            "outcomes.by_support",
        ),
        (
            mc.f1_score([0, 1], [0, 0], labels=[0, 0, 1], average="macro"),
            4 / 9,
            "repeated_class",
            "outcomes.per_class",
        ),
        (mc.f1_score([0, 1], [0, 1], labels=[0]), 1, "labels_ignored", "outcomes.positive"),
        (mc.f1_score(["a"], ["a"]), 0, "unseen_class", "outcomes.positive"),
        (mc.balanced_accuracy_score([0, 0, 1], [0, 2, 1]), 0.75, "absent_class", "labels.recalls"),
        (mc.balanced_accuracy_score([0, 0], [0, 1], adjusted=True), NAN, "one_class_chance", "labels.adjust"),
        (mc.top_k_accuracy_score([1], [[0.5, 0.2, 0.2]], labels=[0, 1, 2]), 0, "tie", "top_k.actual_rank"),
        (mc.top_k_accuracy_score([0, 1], [0.2, 0.5], k=1), 0.5, "on_threshold", "top_k.threshold"),
        (mc.top_k_accuracy_score([0, 1], [0.9, 0.1]), 1, "k_covers_all", "top_k.check"),
        (mc.log_loss([0, 1], [0.0, 0.0]), 18.021826694558577, "clipped_low", "cross_entropy.binary"),
        (mc.log_loss([0, 1], [0.5, 0.5], eps=1e-15), math.log(2), "eps_removed", "cross_entropy.binary"),
        (mc.log_loss([0, 1], [[0.2, 0.2]] * 2), math.log(5), "row_sum", "scores.two_columns"),
        (
            mc.log_loss([[1, 1], [0, 1]], [[0.5, 0.5]] * 2),
            1.5 * math.log(2),
            "not_one_hot",
            "cross_entropy.pick_marked",
        ),
        (
            mc.log_loss(["b", "a"], [[0.9, 0.1], [0.1, 0.9]], labels=["b", "a"]),
            math.log(10),
            "labels_sorted",
            "scores.columns",
        ),
        (mc.mean_absolute_percentage_error([0, 1], [1, 1]), 2**51, "zero_truth", "regression.relative_error"),
        (mc.mean_squared_error([1, 2], [1, 4], squared=False), 2**0.5, "squared_removed", "regression.rmse"),
        (
            mc.root_mean_squared_error([0, 0], [0, 1], sample_weight=[2, -1]),
            NAN,
            "negative_root",
            "regression.rmse",
        ),
        (mc.max_error([10000000000.1], [10000000000.3]), 0.1999988555908203, "float_drift", "regression.max"),
        (mc.adjusted_mutual_info_score([], []), 1, "ami_no_rows", "clustering.convention"),
        (mc.adjusted_mutual_info_score([0, 0], [1, 1]), 1, "ami_one_group_each", "clustering.convention"),
        (mc.adjusted_mutual_info_score([0, 0, 0], [0, 1, 1]), 0, "ami_one_group", "clustering.convention"),
        (mc.adjusted_mutual_info_score([0, 1, 2], [2, 1, 0]), 1, "ami_all_alone", "clustering.convention"),
        (
            mc.adjusted_mutual_info_score([0, 0, 1], [0, 1, 2], average_method="min"),
            NAN,
            "ami_undefined",
            "clustering.convention",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_conventions_are_explained_where_they_happen(derivation, value, notice, step):
    assert derivation.value == pytest.approx(value, nan_ok=True)
    assert step in [s.id for s in derivation.steps if notice in [n.id for n in s.notices]]
    assert "Note: " in derivation.to_text() and "注意：" in derivation.to_text("zh")


@pytest.mark.parametrize(
    ("derivation", "value"),
    [
        (mc.max_error(np.uint8([1]), np.uint8([2])), 1),
        (mc.median_absolute_error(np.uint8([1]), np.uint8([3])), 2),
        (mc.max_error(np.zeros(70_000, np.uint8), np.ones(70_000, np.uint8)), 1),
        (mc.max_error([True, False], [True, True]), 1),
        (mc.mean_squared_error(np.float16([0]), np.float16([300])), 90_000),
        (mc.mean_squared_log_error([1e-17], [0]), 1e-34),
        (mc.mean_absolute_error([1, 2, 3], [[1], [2], [3]]), 0),
        (mc.median_absolute_error([0] * 3, [1, 2, 10], sample_weight=[1e-17] * 3), 2),
        (mc.median_absolute_error([0] * 3, [1, 2, 10], sample_weight=[1, 0, 1]), 5.5),
        (mc.accuracy_score([1, "a"], ["1", "a"]), 1),
        (mc.accuracy_score([1.0, True], [1, 1]), 1),
        (mc.accuracy_score(np.full(300, 2**63 + 1, np.uint64), np.full(300, 2**63 + 2, np.uint64)), 0),
        (mc.accuracy_score(np.tile(np.int8([-128, 127]), 200), np.full(400, 127, np.int8)), 0.5),
        (mc.accuracy_score(pd.Series([0, 1], [0, 1]), pd.Series([1, 0], [1, 0])), 0),
        (mc.adjusted_mutual_info_score([0.5, 0.5, 1.5, 1.5], ["a", "a", "b", "b"]), 1),
        (mc.log_loss([0, 1], np.float32([1, 0])), -math.log(2**-23)),
        (mc.log_loss([0, 1], y_pred=[0.5, 0.5]), math.log(2)),
        (mc.top_k_accuracy_score([0, 1], [0.2, 1.1], k=1), 0.5),
    ],
)
def test_edges(derivation, value):
    assert float(derivation) == pytest.approx(value, rel=1e-12, abs=0)


@pytest.mark.parametrize("rows", [2, 6, 7, 10, 12, 1000, 100_000])
@pytest.mark.parametrize("weight", [0.1, 0.3, 1 / 12, 1e-30, 7e20])
def test_equal_weights_give_the_plain_median(rows, weight):
    derivation = mc.median_absolute_error(
        np.arange(rows), np.zeros(rows), sample_weight=np.full(rows, weight)
    )
    assert derivation.value == derivation.exact == (rows - 1) / 2


@pytest.mark.parametrize(
    ("name", "arguments", "options", "id", "row"),
    [
        ("accuracy_score", ([0, 1], [0]), {}, "lengths", None),
        ("accuracy_score", ([], []), {}, "empty", None),
        ("accuracy_score", (3, 3), {}, "not_a_list", None),
        ("accuracy_score", ([0, 0.5], [0, 1]), {}, "fractional", 2),
        ("accuracy_score", (["a", NAN], ["a", "b"]), {}, "not_a_label", 2),
        ("accuracy_score", (pd.Series(["a", None]), ["a", "b"]), {}, "not_a_label", 2),
        ("accuracy_score", (pd.Series([1, None], dtype="Int64"), [1, 1]), {}, "not_a_label", 2),
        ("accuracy_score", (["0"], [0]), {}, "text_and_numbers", None),
        ("accuracy_score", ([[1], [0, 1]], [0, 1]), {}, "ragged", 2),
        ("accuracy_score", ([0, [0, 1]], [0, 1]), {}, "ragged", 2),
        ("accuracy_score", ([[0, 1], [2, 0]], [[0, 1], [1, 0]]), {}, "not_indicator", 2),
        ("accuracy_score", ([[0, 1]], [1]), {}, "mixed_forms", None),
        ("accuracy_score", ([0], [0]), {"normalize": "no"}, "flag", None),
        ("accuracy_score", ([0, 1], [0, 1]), {"sample_weight": [0, 0]}, "zero_weights", None),
        ("accuracy_score", ([0, 1], [0, 1]), {"sample_weight": [1]}, "row_weights", None),
        ("accuracy_score", ([0, 1], [0, 1]), {"sample_weight": [1, NAN]}, "not_finite", 2),
        ("balanced_accuracy_score", ([[0, 1]], [[0, 1]]), {}, "one_label_a_row", None),
        ("f1_score", ([0, 1], [1, 2]), {}, "binary_multiclass", None),
        ("f1_score", ([[0, 1]], [[1, 1]]), {}, "binary_multilabel", None),
        ("f1_score", (["a", "b"], ["a", "b"]), {}, "pos_label", None),
        ("f1_score", ([0], [0]), {"average": "samples"}, "samples_needs_multilabel", None),
        ("f1_score", ([0], [0]), {"average": "mean"}, "choice", None),
        ("f1_score", ([0], [0]), {"average": None, "labels": ["0"]}, "label_type", None),
        ("f1_score", ([[0, 1]], [[1, 1]]), {"average": None, "labels": [2]}, "label_column", None),
        ("jaccard_score", ([0], [0]), {"zero_division": NAN}, "zero_division_no_nan", None),
        ("top_k_accuracy_score", ([0, 1, 2], [0, 1, 1]), {}, "one_column", None),
        ("top_k_accuracy_score", ([0, 1], [[1, 0], [0, 1]]), {}, "two_score_columns", None),
        ("top_k_accuracy_score", ([0, 1], [0, 1]), {"k": 0}, "count", None),
        ("top_k_accuracy_score", ([0, 1], [0, 1]), {"labels": [1, 0]}, "labels_unsorted", None),
        ("log_loss", ([0, 1], [0.1, 1.1]), {}, "not_probability", 2),
        ("log_loss", ([1, 1], [0.1, 0.1]), {}, "one_class", None),
        ("log_loss", ([0, 5], [0.1, 0.1]), {"labels": [0, 1]}, "unlisted_class", 2),
        ("log_loss", ([0, 1], [[0.5, 0.3, 0.2]] * 2), {}, "columns_for_classes", None),
        ("log_loss", ([0, 1], [0, 1]), {"eps": 0}, "eps", None),
        ("max_error", ([[1, 2]], [[1, 2]]), {}, "one_output_only", None),
        ("max_error", ([1, NAN], [1, 2]), {}, "not_finite", 2),
        ("max_error", (np.ma.array([1, 2], mask=[0, 1]), [1, 2]), {}, "missing", 2),
        ("median_absolute_error", ([1, 2, math.inf], [1, 2, 3]), {}, "not_finite", 3),
        ("median_absolute_error", ([1, 2], [1, 2]), {"sample_weight": [2, -1]}, "negative_weight", 2),
        ("mean_absolute_error", ([1, "x"], [1, 2]), {}, "not_a_number", 2),
        ("mean_absolute_error", ([1j], [1]), {}, "not_real", None),
        ("mean_absolute_error", ([1, 2], [1, 4]), {"sample_weight": [1, -1]}, "cancelling_weights", None),
        ("mean_absolute_error", ([1], [1]), {"multioutput": [1]}, "one_output", None),
        ("mean_squared_error", ([1e200], [0]), {}, "too_large", None),
        ("root_mean_squared_error", ([1e200], [0]), {}, "too_large", None),
        ("mean_squared_log_error", ([1, 1], [1, -1]), {}, "log_domain", 2),
    ],
)
def test_bad_input_is_named(name, arguments, options, id, row):
    with pytest.raises(mc.InputError) as caught:
        getattr(mc, name)(*arguments, **options)
    error = caught.value
    assert (error.id, error.row) == (id, row)
    assert error.message("zh") != str(error) == str(pickle.loads(pickle.dumps(error)))
    for fix in error.fixes:
        assert isinstance(getattr(mc, name)(*arguments, **{**options, **fix}), mc.Derivation)


@pytest.mark.parametrize("bad", [NAN, math.inf])
def test_one_bad_value_among_many_is_found(metric, bad):
    true, predicted = np.arange(70_000.0) % 2, np.ones(70_000)
    predicted[69_000] = bad
    third = {metric.inputs.third.name: true} if metric.inputs.third else {}
    with pytest.raises(mc.InputError) as caught:
        metric.call(np.sort(true), predicted, **metric.starting_options, **third)
    assert caught.value.row == 69_001


def test_long_sums_are_shortened_and_any_row_can_be_reached():
    derivation = mc.mean_absolute_error(np.arange(100_000), np.zeros(100_000))
    assert "… 99995 more …" in derivation.to_text()
    assert "e[54321] = |y[54321] − ŷ[54321]| = |54320 − 0| = 54320" in derivation.to_text(row=54_321)
    with pytest.raises(mc.InputError, match="1 to 100000"):
        derivation.to_text(row=0)


def test_a_row_brings_its_class_into_view():
    derivation = mc.recall_score(np.arange(500), np.arange(500), average="macro")
    assert "R[250] =" not in derivation.to_text()
    assert "R[250] =" in derivation.to_text(row=251)


def test_exact_values_come_in_the_shape_of_the_value():
    assert mc.f1_score([0, 1, 2, 0, 1, 2], [0, 2, 1, 0, 0, 1], average=None).exact == (Fraction(4, 5), 0, 0)
    assert mc.mean_absolute_error([0.1, 1 / 3], [0.3, 0]).exact == Fraction(4, 15)
    assert mc.accuracy_score(np.arange(300_000) % 3, np.zeros(300_000)).exact == Fraction(1, 3)


def as_json(value):
    if isinstance(value, tuple | np.ndarray):
        return [as_json(part) for part in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


@pytest.mark.parametrize(("metric", "example"), EXAMPLES, ids=EXAMPLE_IDS)
def test_the_dictionary_is_strict_json(metric, example):
    derivation = metric.solve(example)
    loaded = json.loads(json.dumps(derivation.to_dict("zh"), allow_nan=False))
    np.testing.assert_equal(loaded["value"], as_json(derivation.value))
    assert [step["id"] for step in loaded["steps"]] == [step.id for step in derivation.steps]


def test_a_quantity_behind_the_score_is_found_without_working_the_steps():
    derivation = mc.mean_gamma_deviance([1, 2], [2, 2])
    assert derivation.quantity("deviance").values()[1] == 0 and "steps" not in vars(derivation)
