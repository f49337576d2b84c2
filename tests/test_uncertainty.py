"""Intervals and significance tests: outside values, their own laws, their traps and their pages."""

import math
from fractions import Fraction

import numpy as np
import pytest
import sklearn.metrics as sk
from course.uncertainty import bootstrap
from editing import drawn, editor, go, option, restarted, score, typed, visited
from scipy import stats

import metrics_core as mc
from metrics_core.engine import distributions
from metrics_core.metrics.uncertainty.resampled import OF_LABELS, OF_NUMBERS

PATIENTS = [1, 1, 1, 1, 0, 0, 0, 0, 0, 0], [1, 1, 1, 0, 1, 1, 0, 0, 0, 0]
MODELS = [1, 1, 1, 1, 1], [1, 1, 1, 1, 0], [0, 0, 0, 0, 1]
FOLDS = [0.8, 0.9, 0.7], [0.7, 0.7, 0.7]


def test_values_from_statsmodels_scipy_and_julearn():
    assert mc.wilson_interval(8, 10).value == pytest.approx((0.4902, 0.9433), abs=5e-5)
    assert mc.bootstrap_interval(*PATIENTS).value == (0.4, 1)
    assert mc.mcnemar_test(*MODELS).exact == Fraction(3, 8)
    assert mc.mcnemar_test(*MODELS, exact=False).value == pytest.approx(0.3711, abs=5e-5)
    paired = mc.paired_ttest([0.79, 0.63, 0.89, 0.79, 0.65], [0.81, 0.59, 0.86, 0.74, 0.65])
    assert paired.value == pytest.approx(0.1998291855377203)
    corrected = mc.corrected_ttest([0.79, 0.74, 0.71], [0.81, 0.67, 0.67], n_train=90, n_test=10)
    assert corrected.value == pytest.approx(0.4296481745279703)


@pytest.mark.parametrize("df", [1, 2, 4, 9, 39, 41, 1000, 10**6])
def test_the_t_distribution(df):
    for t in -3, 0, 1e-6, 0.5, 1.7, 2.5, 8, 30:
        assert distributions.t_tail(t, df) == pytest.approx(stats.t.sf(t, df), rel=1e-9, abs=1e-300)
    assert distributions.t_critical(0.025, df) == pytest.approx(stats.t.isf(0.025, df), rel=1e-9)


@pytest.mark.parametrize("tosses", [1, 7, 200, 201, 10**4, 10**9])
def test_the_binomial_distribution(tosses):
    for spreads in 0, 0.3, 2, 6:
        b = max(0, int(tosses / 2 - spreads * math.sqrt(tosses)))
        expected = min(1, 2 * stats.binom.cdf(b, tosses, 0.5))
        assert mc.mcnemar_table_test([0, b], [tosses - b, 0]).value == pytest.approx(expected, rel=1e-7)


def test_wilsons_interval_is_symmetric_and_ends_exactly_at_0_and_1():
    for n in *range(1, 60), 10**12:
        assert mc.wilson_interval(0, n).value[0] == 0 and mc.wilson_interval(n, n).value[1] == 1
        (low, high), mirrored = mc.wilson_interval(n // 3, n).value, mc.wilson_interval(n - n // 3, n).value
        assert (1 - high, 1 - low) == pytest.approx(mirrored)


def test_a_test_is_the_same_either_way_round_and_in_any_units():
    a, b = np.array(FOLDS)
    for sides in (b, a), (100 * a + 3, 100 * b + 3), (-a, -b):
        assert mc.paired_ttest(*sides).value == pytest.approx(mc.paired_ttest(a, b).value)
    assert mc.mcnemar_test(MODELS[0], MODELS[2], MODELS[1]).value == 0.375
    assert mc.mcnemar_test(*np.where(MODELS, "cat", "dog")).value == 0.375
    assert mc.mcnemar_table_test([9, 4], [1, 0]).value == mc.mcnemar_table_test([0, 1], [4, 7]).value == 0.375


@pytest.mark.parametrize("metric", OF_LABELS + OF_NUMBERS)
def test_each_resample_has_scikit_learns_score(metric):
    true, predicted = map(np.array, PATIENTS)
    derivation = mc.bootstrap_interval(true, predicted, metric=metric, n_resamples=30, random_state=4)
    options = {"zero_division": math.nan} if metric in OF_LABELS[1:] else {}
    draws = np.random.default_rng(4).integers(0, 10, (30, 10))
    expected = [getattr(sk, metric)(true[rows], predicted[rows], **options) for rows in draws]
    assert derivation.quantity("resample_score").values() == pytest.approx(expected, nan_ok=True)
    assert derivation.quantity("observed_score").number({}) == pytest.approx(getattr(sk, metric)(*PATIENTS))


@pytest.mark.parametrize("metric", OF_LABELS)
def test_drawing_counts_gives_the_interval_of_drawing_samples(metric):
    true, predicted = np.repeat([[0, 0, 1, 1], [0, 1, 0, 1]], [700, 100, 60, 340], axis=1)
    expected = bootstrap(true, predicted, metric, n_resamples=3000)
    for sides in (true, predicted), mc.from_counts([[700, 100], [60, 340]]):
        derivation = mc.bootstrap_interval(*sides, metric=metric)
        assert "bootstrap.by_kind" in [step.id for step in derivation.steps]
        assert derivation.value == pytest.approx(expected, abs=0.004)


@pytest.mark.parametrize(
    ("derivation", "value", "notice"),
    [
        (mc.paired_ttest([0.8, 0.9], [0.8, 0.9]), math.nan, "same_scores"),
        (mc.paired_ttest([0.8, 0.9, 0.3], [0.7, 0.8, 0.2]), math.nan, "no_spread"),
        (mc.mcnemar_table_test([5, 0], [0, 5]), 1, "never_disagree"),
        (mc.mcnemar_table_test([5, 0], [0, 5], exact=False), math.nan, "never_disagree_undefined"),
        (mc.mcnemar_table_test([5, 2], [2, 5], exact=False), 1, "few_disagreements"),
        (mc.bootstrap_interval([0, 1], [0, 1]), (1, 1), "no_width"),
        (
            mc.bootstrap_interval([0, 1], [0, 0], metric="precision_score"),
            (math.nan,) * 2,
            "no_resample_defined",
        ),
    ],
)
def test_a_degenerate_result_says_so(derivation, value, notice):
    assert derivation.value == pytest.approx(value, nan_ok=True)
    assert [found.id for found in derivation.notices] == [notice] and derivation.to_html("zh")


def scipys(**options):
    sides = np.array([2, 4, 6, 8, 9, 14.5]), np.array([3, 3.3, 6, 10.7, 20, 14])
    result = stats.bootstrap(sides, lambda y, p, axis: np.abs(y - p).mean(axis), paired=True, **options)
    return mc.bootstrap_error_interval(*sides), f"{result.confidence_interval.low:.6f}"


@pytest.mark.parametrize(
    ("derivation", "answer", "mistake"),
    [
        (mc.wilson_interval(8, 10), "0.5521", "wald_interval"),
        (mc.wilson_interval(8, 10), "0.4422", "continuity_interval"),
        (mc.mcnemar_test(*MODELS), "0.3711", "chi_squared_given"),
        (mc.mcnemar_test(*MODELS, exact=False), "0.3750", "exact_given"),
        (mc.mcnemar_test(*MODELS, exact=False, correction=False), "0.3711", "corrected_given"),
        (mc.mcnemar_table_test([5, 2], [2, 5], exact=False), "0.617", "overcorrected"),
        (mc.corrected_ttest(*FOLDS, n_train=20, n_test=10), "0.2254", "uncorrected_test"),
        (*scipys(rng=0), "bca_interval"),
        (*scipys(random_state=0, method="percentile"), "legacy_draws"),
    ],
)
def test_another_tools_answer_is_named(derivation, answer, mistake):
    (finding, *_) = mc.diagnose(derivation, answer)
    assert finding.id == mistake and finding.describe("en") != finding.describe("zh")


@pytest.mark.parametrize(
    ("name", "arguments", "options", "id"),
    [
        ("wilson_interval", (0.8, 10), {}, "not_a_count"),
        ("wilson_interval", (10, 8), {}, "above_trials"),
        ("wilson_interval", (0, 0), {}, "no_trials"),
        ("wilson_interval", (math.nan, 3), {}, "not_finite"),
        ("wilson_interval", ([1, 2], [3, 4]), {}, "one_count"),
        ("wilson_interval", (8, 10), {"confidence_level": 95}, "range.confidence_level"),
        ("mcnemar_table_test", ([1], [2]), {}, "two_counts"),
        ("mcnemar_table_test", ([1, -1], [2, 3]), {}, "not_a_count"),
        ("mcnemar_test", ([1, 0], [1, 0], [1]), {}, "lengths"),
        ("mcnemar_test", ([1], [1], ["1"]), {}, "text_and_numbers"),
        ("paired_ttest", ([1], [2]), {}, "one_fold"),
        ("paired_ttest", ([1e200, 0], [0, 1e200]), {}, "huge_scores"),
        ("corrected_ttest", FOLDS, {"n_train": 0, "n_test": 1}, "range.n_train"),
        ("bootstrap_interval", PATIENTS, {"n_resamples": 1}, "whole_between"),
        ("bootstrap_interval", PATIENTS, {"random_state": -1}, "whole_between"),
        ("bootstrap_interval", PATIENTS, {"metric": "f1_score", "pos_label": 2}, "pos_label"),
        ("bootstrap_interval", ([0, 1, 2], [0, 1, 2]), {"metric": "f1_score"}, "bootstrap_classes"),
    ],
)
def test_bad_input_is_named(name, arguments, options, id):
    with pytest.raises(mc.InputError) as caught:
        getattr(mc, name)(*arguments, **options)
    assert caught.value.id == id and caught.value.message("zh") != str(caught.value)


def test_a_count_is_typed_in_one_row_and_survives_a_restart():
    session = visited("wilson_interval", typed(0, 0, "45"), typed(0, 1, "50"))
    for tab in session, restarted(session):
        assert editor(tab).reading.derivation.value == mc.wilson_interval(45, 50).value
    assert "data-add-row" not in drawn(session)
    assert "one count out of a total" in drawn(go(session, "mean_absolute_error"))


@pytest.mark.parametrize(
    "text", ["fold,forest,tree\n1,0.8,0.7\n2,0.9,0.7\n3,0.7,0.7", "a,b\n0.8,0.7\n0.9,0.7\n0.7,0.7"]
)
def test_pasted_folds_give_the_test_and_each_models_spread(text):
    session = visited("paired_ttest", {"do": "paste_table", "text": text})
    assert score(session) == pytest.approx(0.2254, abs=5e-5) and "0.8000 ± 0.1000" in drawn(session)
    assert editor(go(session, "corrected_ttest")).dataset.origin == "imported"


def test_predictions_are_never_taken_for_folds():
    session = go(visited("mean_absolute_error", typed(0, 0, "7")), "paired_ttest")
    assert editor(session).dataset.origin == "example"


def test_a_page_refuses_more_draws_than_it_can_make_in_time():
    text = "y_true,y_pred\n" + "1.5,2.5\n" * 6000
    session = visited("bootstrap_error_interval", {"do": "paste_table", "text": text})
    assert "Lower <code>n_resamples</code>" in drawn(session)
    session = visited(
        "bootstrap_error_interval", {"do": "paste_table", "text": text}, option("n_resamples", "9")
    )
    assert editor(session).reading.derivation.value == (1, 1)
