"""Problems and challenges."""

import numpy as np
import pytest
from editing import pasted, send, visited
from test_oracle import oracle

import metrics_core as mc
from metrics_core.practice.challenges import challenges
from metrics_core.practice.exercise import Exercise
from metrics_core.practice.problems import LEVELS, make_problem
from metrics_core.practice.variations import screening_findings
from metrics_core.render.numerals import score_text
from metrics_ui.pages.practice.page import challenge_html
from metrics_ui.pages.practice.problem_html import problem_html

pytestmark = pytest.mark.filterwarnings("ignore:::sklearn", "ignore::UserWarning")


def entries(exercise, places=3):
    return {c.key: f"{c.quantity.number(c.at):.{places}f}" for group in exercise.groups for c in group.cells}


@pytest.mark.parametrize("level", LEVELS)
def test_200_seeds_give_solvable_problems_that_no_mistake_solves(scorer, level):
    metric, distinct = scorer, set()
    for seed in range(200):
        problem = make_problem(metric.name, level, seed)
        data, value = problem.data, problem.derivation.value
        if repr(data) in distinct:
            continue
        exercise = Exercise(problem.derivation)
        assert 2 <= len(entries(exercise)) <= 22 and len(data.true) <= 10
        if seed % 5 == 0:
            assert value == pytest.approx(
                oracle(metric.name, np.array(data.true), np.array(data.predicted), data.options)
            )
            assert set(exercise.mark(entries(exercise)).values()) == {"right"}
            assert not any(abs(each.value - value) < 0.003 for each in screening_findings(problem.derivation))
        assert all(
            round(number, 2) == number
            for number in np.ravel(data.predicted).tolist()
            if isinstance(number, float)
        )
        distinct.add(repr(data))
    assert len(distinct) > 120


def test_an_early_slip_is_carried_forward_and_not_punished_twice():
    exercise = Exercise(mc.f1_score([1, 1, 1, 0, 0], [1, 1, 0, 1, 0]))
    assert list(exercise.mark({"tp:1": "3", "fp:1": "1", "f1:1": "3/4"}).values()) == [
        "wrong",
        "right",
        "",
        "",
        "",
        "carried",
    ]
    assert exercise.mark({"tp:1": "3", "f1:1": "0.9"})["f1:1"] == "wrong"
    assert exercise.mark({"tp:1": "3", "f1:1": "2/3"})["f1:1"] == "right"


@pytest.mark.parametrize(
    ("text", "mark"),
    [
        ("2/3", "right"),
        ("0.667", "right"),
        ("0.666", "truncated"),
        ("0.6667", "right"),
        ("0.66668", "right"),
        ("0.6663", "wrong"),
        ("66.7%", "right"),
        ("0,667", "right"),
        ("0.67", "rough"),
        ("1", "wrong"),
        ("0.668", "wrong"),
        ("two", "unreadable"),
    ],
)
def test_how_an_entry_is_marked(text, mark):
    assert Exercise(mc.accuracy_score([0, 1, 1], [0, 1, 0])).mark({"accuracy": text})["accuracy"] == mark


def test_a_slip_is_carried_through_a_selection_too():
    exercise = Exercise(mc.median_absolute_error([0, 0, 0], [1, 2, 9]))
    assert exercise.mark({"absolute_error:2": "20", "median": "9"})["median"] == "carried"


def test_a_problem_is_solved_on_the_page_and_counted_once(scorer):
    # The page is the same at every level, so the metrics take turns.
    metric, level = scorer, LEVELS[len(scorer.name) % len(LEVELS)]
    visit = visited(
        "practice", {"do": "arrive", "address": f"http://x/practice#problem={metric.name}.{level}.5"}
    )
    page, exercise = visit.practice, Exercise(make_problem(metric.name, level, 5).derivation)
    for number in range(len(exercise.groups)):
        send(visit, {"do": "hint", "group": number})
    send(
        visit,
        {
            "do": "blank",
            "cell": page.problem.derivation.cells[0].key,
            "text": score_text(page.problem.findings[0].value),
        },
    )
    assert 'class="step"' not in problem_html(page, "zh") and not page.progress.solved
    answers = [{"do": "blank", "cell": key, "text": text} for key, text in entries(exercise, 4).items()]
    send(visit, *answers, answers[0])
    # The solved page has been drawn, and the same answers leave it as it is.
    for again in answers[1:]:
        visit.handle(again)
    assert "Solved!" in problem_html(page, "en") and page.progress.counts() == {f"{metric.name}.{level}": 1}


def test_a_problem_whose_working_was_seen_is_not_counted():
    visit = visited("practice", {"do": "show_working"})
    send(visit, {"do": "blank", "cell": "accuracy", "text": str(visit.practice.problem.derivation.exact)})
    assert visit.practice.is_done and not visit.progress.solved


SOLUTIONS = {
    "lazy": "healthy\thealthy\n" * 10 + "sick\thealthy",
    "timid": "scam\tscam\n" + "scam\tnormal\n" * 3,
    "overconfident": "rain\t0.8\nrain\t0.8\nno rain\t0.2\nno rain\t0.999",
    "lumped": "1\t1\n2\t2\n3\t3\n4\t12",
    "hidden": "1\t1\n2\t2\n3\t33",
}


@pytest.mark.parametrize("id", challenges())
def test_each_challenge_starts_unmet_and_can_be_met(id):
    visit = visited("practice", {"do": "challenge", "id": id})
    assert not visit.practice.is_done and challenge_html(visit.practice, "zh")
    for event in {"do": "clear"}, pasted(SOLUTIONS[id]):
        send(visit, event)
    assert "Done!" in challenge_html(visit.practice, "en") and visit.progress.solved == [f"challenge.{id}"]
