"""Conventions, undefined values and refusals at the edges of each family, and the figures of the lessons."""

import math

import numpy as np
import pytest
import sklearn.metrics
from cases import assert_same
from test_arithmetic import check_every_format

import metrics_core as mc

NAN, INF = math.nan, math.inf
FAR = [[1e9], [1e9 + 1], [1e9 + 5], [1e9 + 6]]


@pytest.mark.parametrize(
    ("name", "arguments", "options", "value", "notice"),
    [
        ("fbeta_score", ([1, 0], [0, 0]), {"beta": 0, "zero_division": 1}, 1, "zero_division"),
        ("fbeta_score", ([1, 1, 0], [1, 0, 1]), {"beta": INF}, 0.5, "infinite_beta"),
        (
            "confusion_matrix",
            ([0, 1, 2, 0], [0, 2, 1, 1]),
            {"labels": [1, 0]},
            [[0, 0], [1, 1]],
            "rows_dropped",
        ),
        ("confusion_matrix", ([0, 0], [0, 1]), {"normalize": "true"}, [[0.5, 0.5], [0, 0]], "empty_total"),
        ("confusion_matrix", ([0, 0], [0, 0]), {"sample_weight": [2**62, 2**62]}, [[2.0**63]], None),
        ("cohen_kappa_score", ([0, 1, 10], [0, 10, 10]), {"weights": "quadratic"}, 0.8, None),
        ("cohen_kappa_score", ([1, 1], [1, 1]), {}, NAN, "kappa_undefined"),
        (
            "cohen_kappa_score",
            ([1, 1], [0, 0]),
            {"labels": [1], "replace_undefined_by": 0},
            0,
            "rows_dropped",
        ),
        ("matthews_corrcoef", ([1, 1, 1], [1, 1, 1]), {}, 0, "mcc_flat"),
        ("matthews_corrcoef", ([0, 1, 2], [1, 1, 1]), {"sample_weight": [0.1, 0.7, 0.2]}, 0, "mcc_flat"),
        ("class_likelihood_ratios", ([0, 1, 1], [0, 1, 0]), {}, (NAN, 0.5), "positive_ratio_undefined"),
        ("hinge_loss", ([1, 1], [2.0, 2.0]), {"labels": [-1, 1]}, 0, None),
        ("hinge_loss", ([0], [[0, 1, 0.5]]), {"labels": [0, 1, 2]}, 2, None),
        ("brier_score_loss", ([0, 1], [[0.5, 0.5]] * 2), {}, 0.25, None),
        ("brier_score_loss", ([0, 1], [[0.5, 0.5, 0]] * 2), {"labels": [0, 1, 2]}, 0.5, None),
        ("d2_brier_score", ([1, 1, 1], [0.9, 0.8, 0.7]), {}, NAN, "perfect_baseline"),
        ("d2_log_loss_score", ([1], [[0.5, 0.5]]), {}, NAN, "one_row"),
        ("roc_auc_score", ([0, 1, 1], [0.5, 0.5, 0.9]), {}, 0.75, None),
        ("roc_auc_score", ([1, 2], [0.1, 0.9]), {}, 1, None),
        ("roc_auc_score", (["阳性", "阴性"], [0.9, 0.1]), {}, 0, None),
        ("roc_auc_score", ([1, 1], [0.1, 0.9]), {}, NAN, "auc_undefined"),
        ("roc_auc_score", ([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]), {"max_fpr": 0.5}, 2 / 3, None),
        ("average_precision_score", ([1, 2], [0.1, 0.9]), {}, 0.5, None),
        ("average_precision_score", ([0, 0], [0.1, 0.9]), {}, 0, "nothing_to_find"),
        (
            "roc_curve",
            ([0, 0, 1, 1, 1], [1, 2, 3, 4, 5]),
            {},
            ([0, 0, 0, 1], [0, 1 / 3, 1, 1], [INF, 5, 3, 1]),
            "points_dropped",
        ),
        (
            "precision_recall_curve",
            ([0, 1], [0.2, 0.8]),
            {},
            ([0.5, 1, 1], [1, 1, 0], [0.2, 0.8]),
            "nothing_flagged",
        ),
        (
            "precision_recall_curve",
            ([0, 0], [0.2, 0.8]),
            {},
            ([0, 0, 1], [1, 1, 0], [0.2, 0.8]),
            "recall_without_positives",
        ),
        ("ndcg_score", ([[3, 0, 1]], [[1, 1, 0]]), {}, 0.8114711190595333, "ties_shared"),
        ("ndcg_score", ([[0, 0]], [[1, 2]]), {}, 0, "nothing_relevant"),
        ("dcg_score", ([[3, 0]], [[1, 1]]), {"ignore_ties": True, "k": 1}, 0, "ties_ignored"),
        ("coverage_error", ([[1, 0, 0]], [[1, 1, 0]]), {}, 2, "worst_rank"),
        ("label_ranking_loss", ([[1, 0, 0]], [[1, 1, 0]]), {}, 0.5, "tie_is_wrong"),
        ("label_ranking_average_precision_score", ([[0, 0]], [[1, 2]]), {}, 1, "no_true_label"),
        ("r2_score", ([1], [1]), {}, NAN, "one_row"),
        ("r2_score", ([2, 2], [2, 2]), {}, 1, "flat_truth"),
        ("r2_score", ([2, 2], [2, 3]), {}, 0, "flat_truth"),
        ("r2_score", ([2, 2], [2, 3]), {"force_finite": False}, -INF, "flat_truth_unforced"),
        ("r2_score", ([2, 2], [2, 2]), {"force_finite": False}, NAN, "flat_truth_unforced"),
        ("explained_variance_score", ([1], [5]), {}, 1, "flat_truth"),
        ("d2_absolute_error_score", ([2, 2], [2, 3]), {}, 0, "flat_truth"),
        ("d2_pinball_score", ([1, 2, 3, 10], [2, 2, 4, 8]), {"alpha": 0.9}, 1 / 6, None),
        ("d2_tweedie_score", ([0.7] * 3, [1, 2, 3]), {"power": 1.3}, NAN, "perfect_baseline"),
        ("mean_pinball_loss", ([1], [0]), {"alpha": 0.9}, 0.9, None),
        ("mean_poisson_deviance", ([0], [1]), {}, 2, "zero_count"),
        ("pair_confusion_matrix", ([0, 0, 1], [0, 0, 1]), {}, [[4, 0], [0, 2]], None),
        ("homogeneity_completeness_v_measure", ([0, 0], [0, 1]), {}, (1, 0, 0), "homogeneity_undefined"),
        ("adjusted_rand_score", ([0] * 6, [0] * 5 + [1]), {}, 0, None),
        ("adjusted_rand_score", ([0, 1, 2], [2, 1, 0]), {}, 1, "ari_trivial"),
        ("fowlkes_mallows_score", ([0, 1, 2], [0, 1, 2]), {}, 0, "nothing_together"),
        ("silhouette_samples", ([[0], [1], [5]], [0, 0, 1]), {}, [0.8, 0.75, 0], "alone"),
        ("silhouette_score", (FAR, [0, 0, 1, 1]), {}, 79 / 99, None),
        (
            "silhouette_score",
            ([[1, 3], [0.1, 0.3], [2, 6], [0.7, 2.1]], [0, 0, 1, 1]),
            {"metric": "cosine"},
            0,
            "all_coincide",
        ),
        ("calinski_harabasz_score", ([[0.1]] * 3 + [[0.7]] * 3, [0, 0, 0, 1, 1, 1]), {}, 1, "no_scatter"),
        ("davies_bouldin_score", ([[-0.3], [0.1], [0.2], [-1], [1]], [0, 0, 0, 1, 1]), {}, 0, "same_centre"),
        ("davies_bouldin_score", (np.array([[0], [2], [5], [7]]) * 1e-10, [0, 0, 1, 1]), {}, 0.4, None),
    ],
)
def test_conventions(name, arguments, options, value, notice):
    derivation = getattr(mc, name)(*arguments, **options)
    assert_same(derivation.value, value)
    notices = [found.id for found in derivation.notices]
    assert "float_drift" not in notices and (notice is None or notice in notices)
    check_every_format(derivation, {})
    assert derivation.to_text("zh")


@pytest.mark.parametrize("rows", [3, 7, 50_001])
@pytest.mark.parametrize("level", [0.1, math.pi, -1e9 / 7])
@pytest.mark.parametrize("name", ["r2_score", "explained_variance_score", "d2_absolute_error_score"])
def test_a_truth_that_never_varies_is_seen_through_rounding(name, level, rows):
    true, predicted, weights = np.full(rows, level), level + np.arange(rows), np.linspace(0, 0.7, rows)
    true[0] = 5
    for derivation in (
        getattr(mc, name)(true[1:], predicted[1:]),
        getattr(mc, name)(true, predicted, sample_weight=weights),
    ):
        assert derivation.value == 0 and [notice.id for notice in derivation.notices] == ["flat_truth"]


@pytest.mark.parametrize(
    ("name", "arguments", "options", "id", "row"),
    [
        ("fbeta_score", ([0, 1], [0, 1]), {"beta": -1}, "range.beta", None),
        ("fbeta_score", ([0, 1], [0, 1]), {"beta": NAN}, "range.beta", None),
        ("confusion_matrix", ([0, 1], [0, 1]), {"labels": [7]}, "labels_not_true", None),
        ("confusion_matrix", ([0, 1], [0, 1]), {"labels": [0, 0]}, "repeated_label", None),
        ("classification_report", ([0, 1], [0, 1]), {"target_names": ["a"]}, "target_names", None),
        ("classification_report", ([0, 1], [0, 1]), {"digits": 10**9}, "digits", None),
        ("multilabel_confusion_matrix", ([0, 1], [0, 1]), {"samplewise": True}, "samplewise", None),
        ("class_likelihood_ratios", ([1, 1], [1, 1]), {}, "two_classes", None),
        ("brier_score_loss", (["no", "yes"], [0.1, 0.8]), {}, "no_pos_label", None),
        ("roc_curve", ([1, 2], [0.1, 0.9]), {}, "no_pos_label", None),
        ("roc_curve", ([0, 1], [[0.9, 0.1], [0.2, 0.8]]), {}, "sole_column", None),
        ("roc_auc_score", ([0, 1], [[0.9, 0.1], [0.2, 0.8]]), {}, "two_score_columns", None),
        ("roc_auc_score", ([0, 1, 2], np.eye(3)), {}, "multi_class", None),
        ("roc_auc_score", ([0, 1, 2], np.diag([1, 2, 1])), {"multi_class": "ovr"}, "sum_not_one", 2),
        ("average_precision_score", (["a", "b"], [0.1, 0.9]), {}, "pos_label", None),
        ("auc", ([0, 2, 1, 3], [1, 1, 1, 1]), {}, "out_of_order", 3),
        ("ndcg_score", ([3, 0, 1], [1, 2, 3]), {}, "nothing_to_rank", None),
        ("ndcg_score", ([[3, -1]], [[1, 2]]), {}, "negative_relevance", 1),
        ("mean_gamma_deviance", ([1, 0], [1, 1]), {}, "truth_not_positive", 2),
        ("mean_poisson_deviance", ([1, 1], [1, 0]), {}, "deviance_prediction", 2),
        ("mean_tweedie_deviance", ([1], [1]), {"power": 0.5}, "range.power", None),
        ("mean_pinball_loss", ([1], [1]), {"alpha": 90}, "range.alpha", None),
        ("silhouette_score", ([[0], [1]], [0, 1]), {}, "all_alone", None),
        ("silhouette_score", ([0, 1, 5], [0, 0, 1]), {}, "flat_points", None),
        ("silhouette_score", ([[0], [1], [5]], [0, 0, 1]), {"metric": "precomputed"}, "not_square", None),
    ],
)
def test_refusals_name_the_cause_and_their_fixes_work(name, arguments, options, id, row):
    with pytest.raises(mc.InputError) as caught:
        getattr(mc, name)(*arguments, **options)
    assert (caught.value.id, caught.value.row) == (id, row) and caught.value.message("zh")
    for fix in caught.value.fixes:
        assert getattr(mc, name)(*arguments, **{**options, **fix}).to_text()


@pytest.mark.parametrize("average", ["micro", "macro", "weighted", "samples", None])
@pytest.mark.parametrize(
    ("name", "options"),
    [("roc_auc_score", {}), ("roc_auc_score", {"max_fpr": 0.4}), ("average_precision_score", {})],
)
def test_several_labels_a_row_under_every_average(name, options, average):
    rng = np.random.default_rng(5)
    true = np.array([rng.permutation([1, 0, rng.integers(2), 0]) for _ in range(9)])
    scores, weights = rng.random(true.shape).round(1), rng.integers(1, 4, 9)
    for given in {}, {"sample_weight": weights}:
        derivation = getattr(mc, name)(true, scores, average=average, **options, **given)
        assert_same(
            derivation.value,
            getattr(sklearn.metrics, name)(true, scores, average=average, **options, **given),
        )
        assert check_every_format(derivation, {}) > 0


def test_auc_is_the_same_as_pairs_and_as_area():
    rng = np.random.default_rng(2)
    for _ in range(30):
        weights = rng.integers(0, 4, 12) + (np.arange(12) < 2)
        derivation = mc.roc_auc_score(np.arange(12) % 2, rng.integers(0, 6, 12), sample_weight=weights)
        assert derivation.quantity("area").exact({}) == derivation.exact


def test_large_counts_do_not_overflow():
    true = np.arange(400_000) % 2
    predicted = np.where(np.arange(400_000) % 10 < 2, 1 - true, true)
    assert mc.matthews_corrcoef(true, predicted).value == pytest.approx(0.6)
    assert mc.adjusted_rand_score(true, predicted).value == pytest.approx(0.36, abs=1e-5)
    assert mc.fowlkes_mallows_score(true, predicted).value == pytest.approx(0.68, abs=1e-5)


def test_changing_a_returned_array_leaves_the_working_alone():
    derivation = mc.confusion_matrix([0, 1, 1], [0, 1, 0])
    before = mc.confusion_matrix([0, 1, 1], [0, 1, 0]).to_text()
    derivation.value[:] = 7
    assert derivation.to_text() == before


@pytest.mark.parametrize(
    ("derivation", "answer", "id"),
    [
        (mc.roc_auc_score([0, 0, 1, 1], [0.1, 0.6, 0.7, 0.9]), "0.75", "hard_labels"),
        (mc.roc_auc_score([0, 0, 1, 1], [0.1, 0.6, 0.7, 0.9]), "0", "other_column"),
        (mc.average_precision_score([1, 0, 1], [3, 2, 1]), "0.792", "trapezoids"),
        (mc.r2_score([1, 2, 3], [2, 4, 6]), "1", "squared_correlation"),
        (mc.r2_score([1, 2, 3], [2, 4, 6]), "-0.75", "spread_of_predictions"),
        (mc.adjusted_rand_score([0] * 6, [0] * 5 + [1]), "0.667", "rand_given"),
        (mc.silhouette_score([[0], [1], [5]], [0, 0, 1]), "0.85", "alone_as_one"),
    ],
)
def test_the_classic_mistakes_are_named(derivation, answer, id):
    assert id in [finding.id for finding in mc.diagnose(derivation, answer)]


def test_only_a_score_can_be_diagnosed():
    with pytest.raises(mc.InputError, match="roc_auc_score"):
        mc.diagnose(mc.roc_curve([0, 1], [0, 1]), 1)


@pytest.mark.parametrize("base", [2.0**53, 1e19, 1e30, 1e299])
def test_a_logarithm_base_too_large_for_an_integer(base):
    ranked = [[3, 2, 0]], [[0.1, 0.9, 0.5]]
    derivation = mc.dcg_score(*ranked, log_base=base)
    assert float(derivation) == pytest.approx(sklearn.metrics.dcg_score(*ranked, log_base=base), rel=1e-12)
    check_every_format(derivation, {})
