"""Probabilities and curves are worked as textbooks work them, and every route ends on the score."""

import math
from fractions import Fraction

import numpy as np
import pytest
from checker import check_text
from sklearn import metrics as sk

import metrics_core as mc
from metrics_core.render.document import Grid
from metrics_core.render.text import entry_text


def ids(derivation):
    return [step.id for step in derivation.steps]


def grid(derivation, step):
    section = next(section for section in derivation.document().sections if section.id == step)
    return next(block for block in section.blocks if isinstance(block, Grid))


def test_binary_log_loss_has_two_terms_after_saying_which_class_is_1():
    text = mc.log_loss(["spam", "ham"], [0.9, 0.2]).to_text()
    line = "ℓ[2] = −(y[2]·ln(p[2]) + (1 − y[2])·ln(1 − p[2])) = −(0·ln(0.2) + (1 − 0)·ln(1 − 0.2))"
    assert text.index("y = 1 if a sample's actual class is “spam”") < text.index(line)
    assert "= −ln(1 − 0.2) ≈ 0.2231" in text


def test_a_second_column_is_written_as_1_minus_p_only_where_it_is_that():
    true, columns = ["a", "a", "a", "b"], [[0.7, 0.3], [0.5, 0.2], [1e-12, 1.0], [0.4, 0.6]]
    derivation = mc.log_loss(true, columns)
    text = derivation.to_text()
    assert "= −ln(1 − 0.3)" in text and "ln(p[2,a])" in text and "−ln(1e-12)" in text
    assert derivation.value == pytest.approx(-math.log(0.7 * 0.5 * 1e-12 * 0.6) / 4, rel=1e-14)
    assert check_text(text) > 0


def test_the_evident_positive_class_is_1_whichever_column_it_has():
    pairs = ["ill", "well"], ["ham", "spam"]
    first, second = [mc.log_loss(names, [[0.7, 0.3], [0.4, 0.6]]) for names in pairs]
    assert first.value == second.value
    assert [each.quantity("prediction_bias").exact({}) for each in (first, second)] == [
        Fraction(1, 20),
        Fraction(-1, 20),
    ]


def test_multiclass_log_loss_takes_the_probability_of_the_actual_class():
    assert "ℓ[2] = −ln(p[2]) = −ln(0.3)" in mc.log_loss([0, 1, 2], [[0.5, 0.3, 0.2]] * 3).to_text()


def test_binary_brier_squares_p_minus_y():
    assert "b[1] = (p[1] − y[1])² = (0.8 − 1)² = 0.04" in mc.brier_score_loss([1, 0], [0.8, 0.3]).to_text()


@pytest.mark.parametrize("metric_function", [mc.log_loss, mc.brier_score_loss])
@pytest.mark.parametrize("classes", [2, 4])
def test_prediction_bias_is_the_mean_prediction_minus_the_mean_label(metric_function, classes):
    rng = np.random.default_rng(classes)
    true, table, weights = np.arange(30) % classes, rng.dirichlet(np.ones(classes), 30), rng.random(30)
    wanted = np.average(table - np.eye(classes)[true], axis=0, weights=weights)
    derivation = metric_function(true, table[:, 1] if classes == 2 else table, sample_weight=weights)
    bias = derivation.quantity("prediction_bias").values()
    np.testing.assert_allclose(bias, wanted[1] if classes == 2 else wanted)


@pytest.mark.parametrize(
    ("second", "word"), [(0.5, "overestimates"), (0.1, "underestimates"), (0.2, "no bias")]
)
def test_the_sign_of_the_bias_is_read_out(second, word):
    assert word in mc.brier_score_loss([1, 0], [0.8, second]).to_text()


def test_weights_that_cancel_leave_no_bias_to_show():
    assert (
        ids(mc.log_loss([1, 0], [0.8, 0.3], sample_weight=[1, -1], normalize=False))[-1]
        == "cross_entropy.total"
    )


def test_the_curve_comes_before_the_count():
    true, scores = [1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1]
    assert ids(mc.roc_auc_score(true, scores))[1:] == [
        "thresholds.counts",
        "thresholds.roc_rates",
        "roc.area",
        "roc.pairs",
    ]
    text = mc.average_precision_score(true, scores).to_text()
    assert text.index("A[2] = (R[0.7] − R[0.8])·P[0.7] = (1 − 1/2)·(2/3)") < text.index("AP = (P[1] + P[3])")


@pytest.mark.parametrize("seed", range(40))
def test_both_routes_give_the_score_exactly(seed):
    rng = np.random.default_rng(seed)
    true, scores = np.append(rng.integers(0, 2, 7), [0, 1]), rng.integers(0, 6, 9) / 10
    weights = [None, np.append(rng.integers(0, 3, 7), [1, 2]), np.append(rng.integers(-1, 3, 7), [9, 9])][
        seed % 3
    ]
    for function, area in ((mc.roc_auc_score, "area"), (mc.average_precision_score, "stepwise_area")):
        derivation = function(true, scores, sample_weight=weights)
        assert derivation.quantity(area).exact({}) == derivation.exact
        if seed % 3 < 2:
            wanted = getattr(sk, derivation.metric)(true, scores, sample_weight=weights)
            assert derivation.value == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("derivation", "absent"),
    [
        (mc.log_loss([0, 1], [0.2, 0.7]), "scores.as_numbers"),
        (mc.brier_score_loss([0, 1], [0.2, 0.7]), "scores.as_numbers"),
        (mc.hinge_loss([-1, 1], [0.2, 0.7]), "hinge.signs"),
        (mc.ndcg_score([[1, 0]], [[0.2, 0.7]]), "gain.mean"),
        (mc.coverage_error([[1, 0]], [[0.2, 0.7]]), "label_ranks.mean"),
    ],
    ids=lambda value: getattr(value, "metric", value),
)
def test_a_step_that_does_nothing_is_left_out(derivation, absent):
    assert absent not in ids(derivation)


def test_class_0_is_renumbered_when_it_is_the_positive_one():
    assert "scores.as_numbers" in ids(mc.log_loss([0, 1], [0.2, 0.7], pos_label=0))
    assert "scores.as_numbers" in ids(mc.brier_score_loss([0, 1], [0.2, 0.7], pos_label=0))


@pytest.mark.parametrize(
    "scores",
    [
        1 - np.pi * 10.0 ** -np.arange(5, 15, 2),
        [1, math.nextafter(1, 0), 0.99999991, 0.9999999, 0.5],
        np.e * 1e-30 * (1 + 1e-9 * np.arange(5)),
        -np.pi * 1e5 - np.arange(5) / 1000,
        1e20 * np.pi + 1e9 * np.arange(5),
    ],
)
def test_close_thresholds_have_the_digits_that_tell_them_apart(scores):
    derivation = mc.roc_auc_score([1, 0, 1, 0, 1], scores)
    texts = [entry_text(row[0], "en") for row in grid(derivation, "thresholds.counts").rows[1:]]
    axis = derivation.quantity("cut").axes[0]
    for shown in texts, [axis.name(position) for position in range(1, 6)]:
        numbers = [float(text.lstrip("≈").replace("−", "-")) for text in shown]
        assert numbers == sorted(set(numbers), reverse=True)
        assert numbers.count(1) == list(scores).count(1)
        np.testing.assert_allclose(numbers, sorted(scores, reverse=True), rtol=1e-3)
    assert check_text(derivation.to_text()) > 0 and derivation.to_html() and derivation.to_latex()


@pytest.mark.parametrize(
    ("function", "step", "hidden"),
    [
        (mc.roc_curve, "thresholds.counts", [False, False, True, True]),
        (mc.det_curve, "thresholds.det_rates", [False, False, False, True, True]),
        (mc.roc_auc_score, "roc.pairs", [False, False, True]),
        (mc.average_precision_score, "precisions.mean", [False, False, True]),
    ],
)
def test_thresholds_scores_and_classes_are_givens(function, step, hidden):
    rows = grid(function([1, 0, 1], [np.pi / 4, 0.6, 0.3]), step).rows
    assert all([entry.is_result for entry in row] == hidden for row in rows)


def test_a_threshold_names_its_samples_and_their_classes():
    rows = grid(mc.roc_curve([1, 0, 1, 0], [0.5, 0.5, 0.5, 0.1]), "thresholds.counts").rows
    assert [entry_text(row[1], "en") for row in rows[1:]] == [
        "samples 1, 3: positive; sample 2: negative",
        "sample 4: negative",
    ]
    text = mc.roc_auc_score(["ill", "well"], [0.9, 0.1], pos_label="ill").to_text()
    assert "sample 2: well" in text and "(TP) if its actual class is “ill”" in text
