"""Check my answer names the neighbouring metric, and puts the likeliest cause first."""

import math
import re

import numpy as np
import pytest
import sklearn.metrics as sk
from editing import metric_state, page

import metrics_core as mc
from metrics_core.inputs.typed import TypingError
from metrics_core.locales import LANGUAGES, lookup
from metrics_core.metrics.uncertainty.mistakes import STATISTIC_MISTAKES
from metrics_core.practice.answers import typed_answer
from metrics_core.practice.diagnosis import judge_in_time
from metrics_core.practice.exercise import Exercise
from metrics_core.practice.mistakes import MISTAKES
from metrics_core.practice.variations import variations
from metrics_core.registry import SCORES
from metrics_ui.pages.metric.attempt import Attempt, Check
from metrics_ui.pages.metric.check_html import blank_groups

pytestmark = pytest.mark.filterwarnings("ignore:::sklearn", "ignore::UserWarning")

# TP 2, FN 2, FP 1, TN 5.
BINARY = [1, 1, 1, 1, 0, 0, 0, 0, 0, 0], [1, 1, 0, 0, 1, 0, 0, 0, 0, 0]
UNEVEN = [0, 0, 0, 0, 1, 1, 2], [0, 0, 1, 1, 1, 2, 2]
VALUES = [3, 5, 2, 8], [2, 5, 4, 4]
SCORED = [0, 0, 1, 1, 0, 1, 0], [0.1, 0.6, 0.4, 0.9, 0.2, 0.7, 0.8]
CLUSTERS = [0, 0, 1, 1, 2, 2], [0, 0, 1, 2, 2, 2]
RANKED = [[3, 0, 2, 1]], [[0.9, 0.8, 0.3, 0.5]]
POINTS = [[0, 0], [1, 0], [0, 2], [5, 5], [6, 4]], [0, 0, 0, 1, 1]


def ids(derivation, answer, position=0):
    return [finding.id for finding in mc.diagnose(derivation, answer, position)]


def headline(derivation, answer, lang="en", position=0):
    return mc.diagnose(derivation, answer, position)[0].describe(lang)


@pytest.mark.parametrize(
    ("derivation", "answer", "said"),
    [
        (mc.recall_score(*BINARY), 0.667, "That is the precision; you were asked for recall."),
        (mc.precision_score(*BINARY), 0.5, "That is the recall; you were asked for precision."),
        (mc.recall_score(*BINARY), 0.571, "That is the F1 score; you were asked for recall."),
        (mc.mean_squared_error(*VALUES), 1.75, "That is the MAE; you were asked for the MSE."),
        (mc.root_mean_squared_error(*VALUES), 1.75, "That is the MAE; you were asked for the RMSE."),
        (mc.mean_absolute_error(*VALUES), "√21/2", "That is the RMSE; you were asked for the MAE."),
        (
            mc.accuracy_score(*BINARY),
            "4/7",
            "That is the F1 score of class “1”; you were asked for accuracy.",
        ),
        (mc.accuracy_score(*UNEVEN), 0.578, "That is the macro average of the F1 score; you were asked for"),
        (
            mc.f1_score(*BINARY),
            0.769,
            "That is the F1 score of class “0”; you were asked for the F1 score of",
        ),
        (
            mc.f1_score(*UNEVEN, average="macro"),
            0.4,
            "That is the F1 score of class “1”; you were asked for the m",
        ),
        (mc.f1_score(*BINARY), 0.7, "That is the accuracy, which is also the micro average;"),
        (
            mc.precision_score(*BINARY),
            0.695,
            "That is the weighted average; you were asked for the precision of",
        ),
        (mc.f1_score(*BINARY), 0.67, "That is the precision;"),
        (mc.f1_score(*BINARY), 0.6703, "That is the macro average;"),
        (mc.log_loss(*SCORED), 0.2157, "That is the Brier score; you were asked for the log loss."),
        (
            mc.f1_score([0, 1, 4, 4], [0, 4, 4, 4], average="macro"),
            0.36,
            "Your macro average includes classes",
        ),
        (mc.accuracy_score(*UNEVEN), 0.667, "That is the balanced accuracy;"),
        (mc.accuracy_score(*UNEVEN), "6/7", "That is the accuracy of class “2” against the rest;"),
        (
            mc.accuracy_score([0, 0, 0, 1, 1, 2, 3], [0, 0, 1, 1, 2, 2, 0]),
            0.786,
            "You averaged (TP + TN) / N",
        ),
        (mc.dcg_score(*RANKED), sk.dcg_score(*RANKED, log_base=10), "You used logarithms to base 10 in the"),
        (mc.specificity_score(*BINARY), 0.5, "That is the recall; you were asked for specificity."),
        (mc.specificity_score(*BINARY), "1/6", "That is the false positive rate;"),
        (mc.negative_predictive_value(*BINARY), "5/6", "That is the specificity;"),
        (mc.false_positive_rate(*BINARY), "1/3", "You divided FP by the predicted positives."),
        (mc.false_positive_rate(*BINARY), 0.1, "You divided by all the samples."),
        (mc.false_negative_rate(*BINARY), "2/7", "You divided FN by the predicted negatives."),
        (mc.mean_squared_error(*VALUES), 2.625, "You divided by 2n."),
        (mc.mean_absolute_error([[1, 2], [3, 4]], [[2, 2], [5, 9]]), 2.5, "That is the MAE of output 2;"),
        (mc.roc_auc_score(*SCORED), "4/7", "That is the accuracy;"),
        (mc.average_precision_score(*SCORED), 0.854, "You took the other class as the positive one."),
        (mc.hinge_loss([1, 0, 1], [2, -0.5, 0.3]), 1.933, "You took the other class as the positive one."),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_headline_says_what_was_worked_out(derivation, answer, said):
    assert headline(derivation, answer).startswith(said)


def test_it_speaks_chinese():
    assert headline(mc.recall_score(*BINARY), "２／３", "zh").startswith(
        "你算的是精确率，题目要求的是召回率。"
    )


def test_another_classs_score_is_named_among_several():
    said = headline(mc.f1_score(*UNEVEN, average=None), 0.4, position=0)
    assert said.startswith("That is the F1 score of class “1”; you were asked for the F1 score of class “0”.")


@pytest.mark.parametrize(
    ("data", "names"),
    [
        (BINARY, "accuracy_score zero_one_loss precision_score recall_score f1_score jaccard_score "
         "balanced_accuracy_score matthews_corrcoef cohen_kappa_score"),
        (SCORED, "roc_auc_score average_precision_score log_loss brier_score_loss d2_log_loss_score"),
        (VALUES, "mean_absolute_error mean_squared_error root_mean_squared_error r2_score max_error "
         "median_absolute_error mean_absolute_percentage_error mean_squared_log_error mean_poisson_deviance"),
        (CLUSTERS, "rand_score adjusted_rand_score mutual_info_score normalized_mutual_info_score "
         "adjusted_mutual_info_score homogeneity_score completeness_score fowlkes_mallows_score"),
        (POINTS, "silhouette_score calinski_harabasz_score davies_bouldin_score"),
        (([[1, 0, 1], [0, 0, 1]], [[0.8, 0.5, 0.1], [0.9, 0.2, 0.4]]),
         "dcg_score ndcg_score coverage_error label_ranking_average_precision_score label_ranking_loss"),
    ],
    ids=["labels", "scores", "regression", "clustering", "geometry", "ranking"],
)  # fmt: skip
def test_every_metric_of_a_family_is_tried_for_every_other(data, names):
    values = {name: getattr(sk, name)(*data) for name in names.split()}
    for asked in values:
        findings = list(variations(getattr(mc, asked)(*data)))
        for given in values.keys() - {asked}:
            named = [f.value for f in findings if f.mistake.given == given]
            assert np.isclose(named, values[given]).any(), (asked, given)


@pytest.mark.parametrize(
    ("derivation", "answer", "id"),
    [
        (mc.mutual_info_score(*CLUSTERS), 1.126, "in_bits"),
        (mc.mean_squared_error([0, 0], [1, 3]), 2.236, "root_taken"),
        (mc.mean_absolute_percentage_error([100, 50], [110, 40]), "17.0", "divided_by_prediction"),
        (mc.roc_auc_score([0, 0, 1, 1], [0.1, 0.2, 0.4, 0.9]), 0.75, "hard_labels"),
        (mc.roc_auc_score([0, 0, 1, 1], [0.1, 0.2, 0.4, 0.9]), 0, "other_column"),
        (mc.average_precision_score([1, 0, 1], [3, 2, 1]), 0.792, "trapezoids"),
        (mc.r2_score([1, 2, 3], [2, 4, 6]), 1, "squared_correlation"),
        (mc.r2_score([1, 2, 3], [2, 4, 6]), -0.75, "spread_of_predictions"),
        (mc.adjusted_rand_score([0] * 6, [0] * 5 + [1]), 0.667, "rand_given"),
        (mc.silhouette_score([[0], [1], [5]], [0, 0, 1]), 0.85, "alone_as_one"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_textbook_mistake_heads_the_list(derivation, answer, id):
    assert ids(derivation, answer)[0] == id


def test_an_unreduced_fraction_shows_what_was_divided():
    # The precision is 2/4, and the accuracy is 5/10.
    recall = mc.recall_score(*mc.from_counts([[3, 2], [3, 2]]))
    assert ids(recall, "1/2")[0] == ids(recall, "2/4")[0] == "precision_score_given"
    assert ids(recall, "5/10")[0] == "as_micro"


def test_a_value_that_needs_no_rounding_comes_before_one_that_does():
    assert ids(mc.f1_score(*BINARY), "0.70")[0] == "as_micro"


@pytest.mark.parametrize(
    ("answer", "kind", "found"),
    [
        ("0.356", "found", ["matthews_corrcoef_given"]),
        ("0.36", "vague", []),
        ("0.4", "perhaps", ["jaccard_score_given"]),
        ("0", "unknown", []),
        ("0.6", "roughly", ["f1_score_given"]),
        ("57.1", "percentage", ["f1_score_given"]),
    ],
)
def test_a_rare_cause_needs_enough_digits(answer, kind, found):
    verdict = judge_in_time(mc.precision_score(*BINARY), typed_answer(answer), clock=None)
    assert (verdict.kind, [finding.id for finding in verdict.findings]) == (kind, found)


def test_a_rare_cause_is_not_offered_beside_a_usual_one():
    # The false negative rate is 1/2 as well.
    assert ids(mc.precision_score(*BINARY), 0.5) == ["recall_score_given", "arguments_swapped"]


def test_every_mistake_has_all_its_words():
    words = lookup("mistakes", "en")
    known = [*MISTAKES.values(), *STATISTIC_MISTAKES.values()]
    used = {mistake.words or mistake.id for mistakes in known for mistake in mistakes}
    assert words.keys() - used == {"asked", "average", "part", "metric"}
    assert words["metric"].keys() == SCORES.keys()


def samples_of(matrix):
    return np.repeat(np.indices(np.shape(matrix)).reshape(2, -1), np.ravel(matrix), axis=1)


OF_COUNTS = [metric for metric in SCORES.values() if metric.inputs.is_countable]


def by_id(derivation):
    found = {}
    for finding in variations(derivation):
        found.setdefault(finding.id, []).append(f"{finding.value:z.9f}")
    return found


@pytest.mark.parametrize("metric", OF_COUNTS, ids=lambda metric: metric.name)
@pytest.mark.parametrize(
    "matrix", [[[5, 1], [2, 3]], [[4, 0, 1], [2, 5, 0], [1, 2, 0]]], ids=["two", "three"]
)
def test_a_typed_matrix_has_the_mistakes_of_its_samples(metric, matrix):
    usual = {"beta": 2, "prevalence": 0.1, "cost_matrix": np.transpose(matrix)}
    options = {name: value for name, value in usual.items() if name in metric.defaults}
    options |= {"average": "macro"} if "average" in metric.defaults and len(matrix) > 2 else {}
    if len(matrix) > 2 and "pos_label" in metric.defaults and "average" not in metric.defaults:
        with pytest.raises(mc.InputError, match="two classes"):
            metric.call(*mc.from_counts(matrix), **options)
        return
    expected = by_id(metric.call(*samples_of(matrix), **options))
    for counts in mc.from_counts(matrix), mc.from_counts(np.transpose(matrix), truth="columns"):
        derivation = metric.call(*counts, **options)
        assert by_id(derivation) == expected
    for finding in variations(derivation):
        assert all(finding.describe(lang) for lang in LANGUAGES)
        assert 1 <= finding.departure().step <= len(derivation.steps)


@pytest.mark.parametrize("name", ["recall_score", "accuracy_score", "rand_score"])
def test_a_long_table_has_the_mistakes_of_its_counts(name):
    matrix, metric = [[9_000, 2_000], [3_000, 11_000]], SCORES[name]
    assert by_id(metric.call(*samples_of(matrix))) == by_id(metric.call(*mc.from_counts(matrix)))


def test_a_huge_table_of_scores_is_spared_the_rare_causes_and_says_so():
    rng = np.random.default_rng(0)
    derivation = mc.log_loss(rng.integers(2, size=300_000), rng.random(300_000))
    assert ids(derivation, f"{derivation.value / math.log(2):.5f}") == ["base_2"]
    assert judge_in_time(derivation, typed_answer("0.123456"), clock=lambda: 0).is_partial


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("√13", 13**0.5),
        ("sqrt(13)", 13**0.5),
        ("ＳＱＲＴ（１３）", 13**0.5),
        ("根号13", 13**0.5),
        ("√13/2", 13**0.5 / 2),
        ("√(13/4)", 13**0.5 / 2),
        ("1/2√3", 1 / (2 * 3**0.5)),
        ("(3/4 + 1/2) / 2", 0.625),
        ("1 − 2/7", 5 / 7),
        ("-2^2", -4),
        ("1.5²", 2.25),
        ("−ln 0.9", -math.log(0.9)),
        ("3 + 2/log₂3", 3 + 2 / math.log2(3)),
        ("≈ 0.5", 0.5),
    ],
)
def test_an_answer_may_be_left_as_arithmetic(text, value):
    assert typed_answer(text).value == pytest.approx(value, rel=1e-12)


@pytest.mark.parametrize(
    "text",
    ["√", "√-1", "log(2)", "log20", "1 3/2", "1+", "(1", "1/(1-1)", "9^9^9", "ln 0", "(" * 200, "x", "="],
)
def test_what_is_not_a_number_is_refused(text):
    with pytest.raises(TypingError):
        typed_answer(text)


def test_practice_leaves_out_the_libraries_that_the_metrics_page_mentions():
    derivation, found = mc.precision_score(*BINARY), []
    for attempt in Attempt(), Check():
        attempt.typed[derivation.cells[0].key] = "5/7"
        found.append([finding.id for finding in attempt.review(derivation).verdict.findings])
    assert found[0][0] == "wrong_positive" and set(found[1]) - set(found[0]) == {"first_level"}


def test_all_the_rates_at_once_have_no_one_answer():
    with pytest.raises(mc.InputError, match="several numbers"):
        mc.diagnose(mc.confusion_rates(*BINARY), 0.5)


def test_a_root_is_marked_on_the_page():
    assert mc.diagnose(mc.root_mean_squared_error([0, 0], [1, 5]), "√13") == []
    assert ids(mc.mean_squared_error([0, 0], [1, 5]), "sqrt(13)") == ["root_taken"]
    events = {"do": "check"}, {"do": "blank", "cell": "mae", "text": "√0.25"}
    assert "That is right." in page(metric_state("mean_absolute_error", *events))


def test_every_hint_has_a_line_or_words(scorer):
    for example in scorer.examples:
        attempt = Attempt()
        derivation = scorer.solve(example)
        attempt.hinted = set(range(len(Exercise(derivation).groups)))
        for group in blank_groups(attempt.review(derivation), attempt, "en"):
            text = re.sub("<[^>]+>", "", group["hint"])
            assert text.partition("=")[2].strip(" =?") or text.endswith("."), (example.id, text)


def test_the_hint_for_a_count_of_nothing_says_so():
    attempt = Attempt()
    attempt.hinted = {1}
    groups = blank_groups(attempt.review(mc.precision_score([1, 1, 0], [1, 0, 0])), attempt, "en")
    assert "Nothing fits this description" in groups[1]["hint"]
