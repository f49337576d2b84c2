"""Known mistakes are recomputed rightly, named, and shown where they begin."""

from fractions import Fraction

import numpy as np
import pytest
from cases import solved_calls
from checker import check_line
from course import _SUBJECTS
from editing import metric_state, page
from test_conventions import LIBRARIES
from wrong_calculations import WRONG
from wrong_comparisons import WRONG as WRONG_COMPARISONS
from wrong_neighbours import NEIGHBOURS
from wrong_rankings import WRONG as WRONG_ORDERS

import metrics_core as mc
from metrics_core.locales import LANGUAGES
from metrics_core.practice.generators import GENERATORS
from metrics_core.practice.mistakes import MISTAKES
from metrics_core.practice.variations import variations
from metrics_core.registry import METRICS, SCORES
from metrics_core.render.equations import equation
from metrics_core.render.text import equation_text
from metrics_core.render.writer import RenderContext
from metrics_core.seeded_random import SeededRandom

pytestmark = pytest.mark.filterwarnings("ignore:::sklearn", "ignore::UserWarning")

COUNTS = [1, 1, 1, 1, 0, 0, 0, 0, 0, 0], [1, 1, 0, 0, 1, 0, 0, 0, 0, 0]
UNEVEN = [0, 0, 0, 0, 1, 1, 2], [0, 0, 1, 1, 1, 2, 2]
SPAM = mc.log_loss(["spam", "ham", "ham", "spam"], [[0.1, 0.9], [0.9, 0.1], [0.8, 0.2], [0.35, 0.65]])
AMI = mc.adjusted_mutual_info_score([0, 0, 1, 1, 2, 2], [0, 0, 1, 2, 2, 2])
NEVER_PREDICTED = mc.precision_score([0, 1, 2], [0, 1, 1], average="macro")
MAPE = mc.mean_absolute_percentage_error([100, 50], [110, 40])


@pytest.mark.parametrize(
    ("derivation", "answer", "id"),
    [
        (mc.precision_score(*COUNTS), 0.714, "top_left_as_tp"),
        (mc.precision_score(*COUNTS), 0.714, "wrong_positive"),
        (mc.precision_score(*COUNTS), 0.5, "arguments_swapped"),
        (mc.f1_score(*COUNTS), 0.583, "arithmetic_mean"),
        (mc.f1_score(*UNEVEN, average="macro"), 0.638, "f1_of_means"),
        (mc.f1_score(*UNEVEN, average="macro"), "64%", "f1_of_means"),
        (mc.f1_score(*UNEVEN, average="macro"), "0.5905", "as_weighted"),
        (mc.f1_score(*UNEVEN, average="macro"), "4/7", "as_micro"),
        (NEVER_PREDICTED, 0.75, "zero_dropped"),
        (NEVER_PREDICTED, 0.833, "zero_as_one"),
        (mc.jaccard_score(*COUNTS), 0.7, "true_negatives_counted"),
        (mc.accuracy_score([[1, 0, 1], [0, 1, 0]], [[1, 0, 1], [1, 1, 0]]), 0.833, "partial_credit"),
        (mc.balanced_accuracy_score([0, 0, 1, 1], [0, 2, 1, 1]), 0.5, "predicted_only_kept"),
        (mc.balanced_accuracy_score([0, 0, 1, 1], [0, 2, 1, 1]), 1.5, "recalls_not_averaged"),
        (mc.balanced_accuracy_score([0, 0, 1, 1], [0, 2, 1, 1]), 0.875, "one_against_rest"),
        (mc.top_k_accuracy_score([1], [[0.5, 0.2, 0.2]], labels=[0, 1, 2]), 1, "tie_to_lower"),
        (SPAM, 0.312, "base_2"),
        (SPAM, 0.094, "base_10"),
        (SPAM, 0.134, "negative_term_dropped"),
        (SPAM, 0.865, "not_divided"),
        (SPAM, 1.816, "columns_reversed"),
        (SPAM, "−0.216", "sign_lost"),
        (AMI, 1.126, "mi_in_bits"),
        (AMI, 0.611, "bases_mixed"),
        (AMI, 0.466, "normaliser_max"),
        (AMI, "0.740", "nmi_given"),
        (mc.median_absolute_error([0] * 4, [1, 2, 4, 9]), 2, "lower_middle"),
        (mc.mean_absolute_error([0.5, -1, 7], [0, -1, 8]), Fraction(-1, 6), "signs_kept"),
        (mc.max_error([3, 2, 17, 1], [4, 2, 7, 1]), 1, "signs_kept"),
        (mc.root_mean_squared_error([[0, 0]], [[1, 3]]), 2.236, "root_of_pooled"),
        (mc.root_mean_squared_error([0, 0], [1, 3]), 5, "root_forgotten"),
        (mc.mean_squared_error([0, 0], [1, 3]), 10, "n_minus_one"),
        (mc.root_mean_squared_log_error([1, 3], [3, 3]), 0.347, "root_inside"),
        (mc.root_mean_squared_log_error([1, 3], [3, 3]), 0.777, "one_dropped"),
        (MAPE, 15, "percentage"),
        (MAPE, "０．１７０", "divided_by_prediction"),
        (mc.mean_absolute_percentage_error([0, 100], [1, 110]), 0.1, "zero_truths_dropped"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_textbook_mistakes_are_named(derivation, answer, id):
    assert id in [finding.id for finding in mc.diagnose(derivation, answer)]


def test_a_convention_is_named_as_one_and_shown_where_it_departs():
    (finding,) = mc.diagnose(mc.f1_score(*UNEVEN, average="macro"), 0.638)
    assert finding.is_convention and finding.value == pytest.approx(0.63768, abs=1e-5)
    assert (
        finding.departure().step == 5 and "课" not in finding.describe() and "教材" in finding.describe("zh")
    )
    (slip,) = mc.diagnose(SPAM, 0.094)
    wrong = equation_text(equation(slip.departure().wrong, RenderContext()), "en")
    assert not slip.is_convention and wrong.endswith("/ ln(10) ≈ 0.1054/2.3026 ≈ 0.0458")


def test_a_diagnosis_leaves_the_right_working_as_it_was(scorer):
    for true, predicted, options, derivation in solved_calls(scorer, 8, rows=5):
        mc.diagnose(derivation, 0.123)
        assert derivation.to_text() == scorer.call(true, predicted, **options).to_text()


def test_an_unknown_answer_has_no_mistakes_and_an_unreadable_one_is_refused():
    assert mc.diagnose(SPAM, 0.777) == []
    with pytest.raises(mc.InputError, match="not a number"):
        mc.diagnose(SPAM, "about a fifth")


def test_one_of_several_values_can_be_diagnosed():
    per_class = mc.precision_score(*UNEVEN, average=None)
    found = [finding.id for finding in mc.diagnose(per_class, "1/2", position=1)]
    assert found[:2] == ["recall_score_given", "arguments_swapped"]


def test_a_right_answer_gets_no_mistakes(scorer):
    for *_, derivation in solved_calls(scorer, 25):
        value = float(np.ravel(derivation.value)[0])
        for answer in (value, f"{value:.4g}", f"{value:.3g}") if np.isfinite(value) else ():
            assert mc.diagnose(derivation, answer) == []


def test_every_mistake_has_true_lines_and_words_on_any_data(scorer):
    for *_, derivation in solved_calls(scorer, 12, rows=5):
        for finding in variations(derivation):
            assert all(finding.describe(lang) for lang in LANGUAGES)
            if np.isfinite(finding.value) and not np.isclose(finding.value, np.ravel(derivation.value)[0]):
                departure = finding.departure()
                right, wrong = [cell.quantity.number(cell.at) for cell in (departure.right, departure.wrong)]
                assert right != wrong and 1 <= departure.step <= len(derivation.steps)
                text = equation_text(equation(departure.wrong, RenderContext()), "en")
                assert "[" in text.partition(" = ")[2][:6] or check_line(text) >= 0


def random_data(metric, seed):
    """The generators' data, unscreened, at times with weights, a zero truth or another normaliser."""
    rng = SeededRandom("test", seed)
    example = GENERATORS[metric.name](rng, 1 + seed % 3)
    y, p, options = np.array(example.true), np.array(example.predicted), dict(example.options)
    weights = options.pop("sample_weight", None)
    if metric.takes_weights and seed % 4 == 0:
        weights = rng.several((1, 2, 3), len(y))
    if "percentage" in metric.name and y.ndim == 1 and seed % 5 == 0:
        y[0] = 0
    if metric.inputs.scale == "order" and "average" in metric.defaults and seed % 5 == 0:
        y, p = np.array([0, 0, 0, 1, 1, 2]), np.random.default_rng(seed).dirichlet([1, 1, 1], 6)
        weights, options = None, {"average": rng.one_of(("macro", "weighted"))}
        options |= {"multi_class": "ovr"} if "multi_class" in metric.defaults else {}
    elif options.get("average") == "macro" and seed % 2 and "labels" in metric.defaults:
        options |= {"average": rng.one_of(("micro", "weighted", "macro")), "labels": ["A", "B", "C", "D"]}
    return y, p, None if weights is None else np.array(weights), options


def test_each_mistake_agrees_with_the_same_slip_made_by_hand(scorer):
    metric, met = scorer, set()
    by_hand = WRONG | WRONG_ORDERS | WRONG_COMPARISONS | NEIGHBOURS
    for subject in _SUBJECTS:
        if metric.name in subject.ORACLES:
            by_hand |= getattr(subject, "WRONG", {})
    # Whole metrics are checked in `test_tutor`, and libraries against their own output.
    elsewhere = {f"{name}_given" for name in SCORES} | {
        id for cases in LIBRARIES.values() for *_, id in cases
    }
    mistakes = [mistake for mistake in MISTAKES[metric.name] if mistake.id not in elsewhere - by_hand.keys()]
    for seed in range(45):
        y, p, w, options = random_data(metric, seed)
        derivation = metric.call(y, p, **options, **({} if w is None else {"sample_weight": w}))
        expected = {}
        for finding in variations(derivation, 0, mistakes):
            id, value = finding.id, finding.value
            if np.isfinite(value) and (id != "signs_kept" or y.all()):
                if id not in expected:
                    expected[id] = np.ravel(by_hand[id](metric.name, y, p, w, options))
                assert np.isclose(value, expected[id], rtol=1e-9, atol=1e-9).any(), (finding, seed)
        met |= expected.keys()
    # A mistake shared by a family has no occasion in some of its members.
    inapplicable = (
        {"root_taken", "squared_after"}
        if "root" in metric.name
        else {"root_forgotten", "root_of_pooled", "root_inside"}
    )
    assert {mistake.id for mistake in mistakes if mistake.screens} - met <= inapplicable and len(met) >= 2


def test_every_metric_has_mistakes_and_problems():
    assert MISTAKES.keys() == GENERATORS.keys() == SCORES.keys()
    assert {metric.practised_as for metric in METRICS.values()} <= {"", *SCORES}


def test_the_page_offers_steps_when_nothing_matches():
    events = {"do": "check"}, {"do": "blank", "cell": "mae", "text": "0.9"}
    assert "no slip or convention that we know" in page(metric_state("mean_absolute_error", *events))
    assert 'aria-label="e[3]"' in page(metric_state("mean_absolute_error", *events, {"do": "check_steps"}))
