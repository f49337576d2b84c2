"""Marking: rounding, unfinished entries, opened working, and what each blank asks."""

import itertools
import re
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal

import numpy as np
import pytest
from cases import solved_calls

import metrics_core as mc
from metrics_core.engine import Data
from metrics_core.engine.substitution import substituted
from metrics_core.locales import LANGUAGES, Phrase, plain
from metrics_core.practice.answers import typed_answer
from metrics_core.practice.challenges import challenges
from metrics_core.practice.diagnosis import judge_in_time
from metrics_core.practice.exercise import ACCEPTED, Exercise
from metrics_core.practice.problems import LEVELS, make_problem, problem_named
from metrics_core.practice.questions import questions
from metrics_core.registry import SCORES
from metrics_ui.pages.metric.attempt import Attempt, Check
from metrics_ui.pages.practice.problem_html import problem_html
from metrics_ui.pages.practice.state import PracticeState

SPAM = mc.log_loss(["spam", "ham", "ham", "spam"], [[0.1, 0.9], [0.9, 0.1], [0.8, 0.2], [0.35, 0.65]])
ENTER = {"do": "blank", "entered": True}


def written(value, places=3, rounding=ROUND_HALF_UP):
    return str(Decimal(f"{value:.11f}").quantize(Decimal(1).scaleb(-places), rounding))


def on_paper(exercise, places):
    """The entries of a student who rounds each step and goes on from what they wrote."""
    own = {cell.quantity: Data(np.round(cell.quantity.values(), 5), ()) for cell in exercise.given}
    entries = {}
    for group in exercise.groups:
        with np.errstate(all="ignore"):
            values = np.array(substituted(group.quantity, own).values(), float)
        for cell in group.cells:
            at = tuple(cell.at.values())
            entries[cell.key] = written(values[at], places)
            values[at] = float(entries[cell.key])
        own[group.quantity] = Data(values, group.quantity.axes)
    return entries


def reviewed(attempt, derivation, text):
    key = derivation.cells[0].key
    attempt.handle({"do": "blank", "cell": key, "text": text})
    review = attempt.review(derivation)
    return review.marks.get(key), review.verdict.kind


@pytest.mark.parametrize("level", LEVELS)
def test_a_student_who_rounds_each_step_is_never_crossed_out(scorer, level):
    problems = [make_problem(scorer.name, level, seed) for seed in range(6)]
    for problem, places in itertools.product(problems, (3, 4)):
        exercise, key = problem.exercise, problem.derivation.cells[0].key
        entries = on_paper(exercise, places)
        assert set(exercise.mark(entries).values()) <= set(ACCEPTED), (problem.id, entries)
        alone = exercise.mark({key: entries[key]})[key]
        assert alone in ACCEPTED, problem.id
        if places == 3 and alone == "early":
            assert float(entries[key]) in exercise.early_rounded_answers()


@pytest.mark.parametrize("level", LEVELS)
def test_right_digits_are_accepted_and_wrong_ones_are_not(scorer, level):
    for seed in range(3):
        problem = make_problem(scorer.name, level, seed)
        derivation, value = problem.derivation, problem.derivation.value
        for places in 3, 4, 6, 10:
            assert reviewed(Attempt(), derivation, written(value, places))[0] == "right"
        cut = written(value, rounding=ROUND_DOWN)
        if abs(float(cut) - value) > 0.00051:
            assert reviewed(Attempt(), derivation, cut)[0] in ("truncated", "early", "wrong")
        for wrong in [value * 1.07 + 0.013, *[finding.value for finding in problem.findings]]:
            if abs(wrong) < 1e9:
                assert reviewed(Attempt(), derivation, written(wrong))[0] not in ACCEPTED, problem.id


@pytest.mark.parametrize(
    ("id", "text", "outcome"),
    [
        ("log_loss.2.42", "1.335", ("right", "right")),
        ("log_loss.2.42", "1.33479", ("right", "close")),
        ("log_loss.2.42", "1.334", ("truncated", "truncated")),
        ("log_loss.2.42", "1.336", ("wrong", "unknown")),
        ("log_loss.2.42", "1.33", ("rough", "rough")),
        ("average_precision_score.1.2", "0.834", ("early", "early")),
        ("roc_auc_score.3.2", "0.938", ("right", "right")),
        ("roc_auc_score.3.2", "0.937", ("truncated", "truncated")),
        ("average_precision_score.1.2", "0.835", ("wrong", "unknown")),
    ],
)
def test_a_problems_final_answer(id, text, outcome):
    assert reviewed(Attempt(), problem_named(id).derivation, text) == outcome


@pytest.mark.parametrize(
    ("derivation", "text", "outcome"),
    [
        (SPAM, "0.22", ("right", "right")),
        (SPAM, "0.216175", ("right", "close")),
        (SPAM, "0.2175", ("early", "early")),
        (SPAM, "0.21", ("truncated", "truncated")),
        (SPAM, "0.094", ("wrong", "found")),
        (mc.mean_squared_error([0, 0], [0.004, 0.005]), "0.000", ("rough", "rough")),
        (mc.mean_squared_error([0, 0], [0.004, 0.005]), "0.0000205", ("right", "right")),
        (mc.mean_squared_error([0, 0], [0.004, 0.005]), "0.0003", ("wrong", "unknown")),
    ],
)
def test_an_answer_checked_on_a_metrics_page(derivation, text, outcome):
    assert reviewed(Check(), derivation, text) == outcome


def test_the_verdict_and_the_mark_agree_on_any_table(scorer):
    agreeing = {"right": "right close", "wrong": "found roughly percentage perhaps vague unknown"}
    for *_, derivation in solved_calls(scorer, 6, rows=5):
        value = derivation.numbers[0]
        if np.isfinite(value) and abs(value) < 1e9:
            for places, rounding in itertools.product((1, 2, 3), (ROUND_HALF_UP, ROUND_DOWN)):
                mark, kind = reviewed(Check(), derivation, written(value, places, rounding))
                assert kind in agreeing.get(mark, mark).split()
            assert all(plain(asked, "zh") for asked in questions(Exercise(derivation)))


def opened_at(id, kept=None):
    page = PracticeState()
    page.resume(kept)
    page.from_url({"problem": id})
    return page


def type_in(page, text):
    for end in range(1, len(text) + 1):
        page.handle({"do": "blank", "cell": "precision:1", "text": text[:end], "typed": True})
        assert not page.is_done and 'data-mark="right"' not in problem_html(page, "en")


def test_a_wrong_answer_that_starts_with_the_right_one_solves_nothing():
    page = opened_at("precision_score.1.3")
    type_in(page, "0.6")
    page = opened_at("precision_score.1.3", page.saved())
    assert page.saved()["typed"] == {"precision:1": "0.6"} and not page.is_done
    type_in(page, "0.667")
    page.handle(ENTER)
    assert not page.progress.solved
    type_in(page, "0.6")
    page.handle(ENTER)
    assert page.progress.solved == ["precision_score.1.3"]


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("leaving", ["max_error.1.1", "no.such.problem", "precision_score.1.003"])
def test_opened_working_stays_opened(leaving, restarts):
    page = opened_at("precision_score.1.3")
    page.handle({"do": "show_working"})
    page.from_url({"problem": leaving})
    if restarts:
        page = opened_at(leaving, page.saved())
    page.from_url({"problem": "precision_score.1.3"})
    page.handle({"do": "blank", "cell": "precision:1", "text": "0.6"})
    assert page.is_done and not page.progress.solved


@pytest.mark.parametrize(("shown", "solved"), [(True, []), (False, ["precision_score.1.3"])])
def test_what_the_first_release_kept_in_a_tab_still_opens(shown, solved):
    kept = {"problem": "precision_score.1.3", "typed": {"tp:1": "3", "precision:1": "3/5"}, "shown": shown}
    page = opened_at("precision_score.1.3", kept)
    assert (page.saved()["typed"], page.shows_working, page.progress.solved) == (kept["typed"], shown, solved)


def test_answers_survive_a_visit_to_another_problem_and_a_click_on_the_chosen_level():
    page = opened_at("precision_score.1.3")
    page.handle({"do": "blank", "cell": "tp:1", "text": "3"})
    page.handle({"do": "pose", "level": 1})
    assert page.problem.id == "precision_score.1.3"
    for id in "max_error.1.1", "precision_score.1.3":
        page.from_url({"problem": id})
    assert page.saved()["typed"] == {"tp:1": "3"}


def test_a_log_loss_worse_than_a_coins_meets_its_challenge():
    goal = challenges()["overconfident"].goals[0]
    assert goal.is_met_by(0.9831) and not goal.is_met_by(mc.log_loss([0, 1], [0.5, 0.5]).value)


def words(problem, lang="en"):
    phrases = [part for part in problem.statement() if isinstance(part, Phrase)]
    return " ".join(plain(phrase, lang) for phrase in [*phrases, *questions(problem.exercise)])


@pytest.mark.parametrize(
    ("id", "said", "unsaid"),
    [
        ("roc_auc_score.3.2", "The total weight of the positive samples", "probabilit"),
        ("mean_squared_log_error.1.2", "ln(1 + actual value) − ln(1 + predicted value)", "gap"),
        ("log_loss.2.42", "natural logarithms", "together"),
        ("hinge_loss.1.2", "decision values", "column of probabilities"),
        ("precision_score.2.2", "0/0 counts as 0", "positive class is"),
        ("mean_absolute_error.3.2", "weighted by multioutput", "sample_weight"),
        ("ndcg_score.2.2", "mean of their relevances", "mean of the rows"),
        ("top_k_accuracy_score.3.2", "later column ranks first", "weight"),
    ],
)
def test_a_problem_states_what_its_answer_depends_on(id, said, unsaid):
    text = words(problem_named(id))
    assert said in text and unsaid not in text


@pytest.mark.parametrize("level", LEVELS)
def test_no_blank_is_asked_twice_and_no_weight_is_called_a_count(scorer, level):
    for seed in range(3):
        problem = make_problem(scorer.name, level, seed)
        keys = [cell.key for group in problem.exercise.groups for cell in group.cells]
        assert len(set(keys)) == len(keys)
        assert not re.search(r"[{}$`]", "".join(words(problem, lang) for lang in LANGUAGES))
        if "sample_weight" in problem.data.options:
            assert not re.search(r"[Hh]ow many (samples|positive|negative|pairs|are)", words(problem))


def test_a_slow_search_stops_and_says_so():
    answer, seconds = typed_answer("-0.216"), itertools.count(step=0.2)
    hurried = judge_in_time(SPAM, answer, clock=lambda: next(seconds))
    assert (hurried.kind, hurried.is_partial) == ("unknown", True)
    whole = judge_in_time(SPAM, answer, clock=lambda: 0)
    assert [finding.id for finding in whole.findings] == ["sign_lost"] and not whole.is_partial


@pytest.mark.parametrize(("classes", "is_partial"), [(4, False), (40, True)])
def test_every_pair_of_classes_is_tried_only_among_few(classes, is_partial):
    scores = np.random.default_rng(0).dirichlet(np.ones(classes), 2 * classes)
    derivation = SCORES["roc_auc_score"].call(np.arange(2 * classes) % classes, scores, multi_class="ovr")
    assert judge_in_time(derivation, typed_answer("7"), clock=lambda: 0).is_partial == is_partial
    assert len(Exercise(derivation).groups) < 30
