"""Concept questions, quizzes and the list of mistakes."""

import re

import numpy as np
import pytest
from editing import drawn, resumed, saved_by, send, visited

import metrics_core as mc
from metrics_core.locales import LANGUAGES, lookup
from metrics_core.practice.concepts import RIGHT, Concept, concepts
from metrics_core.practice.quizzes import SCOPES, question_named, quiz
from metrics_ui.app.urls import address_of


def opened(fragment):
    return {"do": "open", "page": "practice", "fragment": fragment}


def pick(concept, is_right):
    return {"do": "pick", "place": [choice == RIGHT for choice in concept.choices].index(is_right)}


def submitted(text):
    return {"do": "draft", "text": text}, {"do": "submit"}


def answer(visit, is_right):
    """Answer the round's present question, and go on."""
    current = visit.practice.round
    question = question_named(current.ids[current.number - 1])
    if isinstance(question, Concept):
        send(visit, pick(question, is_right))
    else:
        send(visit, *submitted(f"{question.derivation.value + (0 if is_right else 77):.4f}"))
    fields = {**visit.practice.to_url(), "question": current.number + 1}
    return send(visit, opened("&".join(f"{name}={value}" for name, value in fields.items())))


def reloaded(visit):
    again = resumed("practice", *saved_by(visit), "#" + address_of(visit).partition("#")[2], lang=visit.lang)
    again.progress.remember(visit.progress.solved, visit.progress.mistakes)
    return again


@pytest.mark.parametrize("lang", LANGUAGES)
def test_each_concept_question_explains_every_choice_but_only_once_answered(lang):
    visit = visited("practice", {"do": "language", "lang": lang})
    assert list(concepts()) == list(lookup("concepts", lang)) and len(concepts()) >= 30
    for name, concept in concepts().items():
        assert not re.search(
            r'</button>\s*<p>|"answer"|"right"', drawn(send(visit, opened(f"concept={name}")))
        )
        page = drawn(send(visit, pick(concept, True)))
        assert len(re.findall(r"</button>\s*<p>.", page)) == len(concept.choices) >= 3
    assert len(visit.progress.solved) == len(concepts()) and not visit.progress.mistakes


def test_the_right_choice_is_given_away_by_neither_its_place_nor_its_length():
    places = [concept.choices.index(RIGHT) for concept in concepts().values()]
    assert max(map(places.count, range(4))) < len(places) / 2
    for lang in LANGUAGES:
        choices = [question["choices"] for question in lookup("concepts", lang).values()]
        lengths = [[len(choice["text"]) for choice in each.values()] for each in choices]
        assert sum(right > max(others) for right, *others in lengths) < len(lengths) / 2


def shown(name, choice, number):
    """Whether both languages state this number in a choice or its explanation."""
    texts = [" ".join(lookup(f"concepts.{name}.choices.{choice}", lang).values()) for lang in LANGUAGES]
    return all(re.search(rf"(?<![\d.]){re.escape(number)}(?!\.?\d)", text) for text in texts)


def test_the_numbers_in_concept_questions_are_the_metrics_own():
    def counted(matrix):
        return mc.from_counts(matrix, [1, 0])

    hours, errors = [1, 2, 3, 4, 40], [100] + [1] * 99
    worked = [
        ("all_positive", RIGHT, mc.precision_score(*counted([[20, 0], [80, 0]])), "{:.1f}"),
        ("base_rate", RIGHT, mc.screening_rates(0.9, 0.9, 0.01).value["precision"], "{:.0%}"),
        (
            "layout",
            RIGHT,
            mc.recall_score(*mc.from_counts([[50, 10], [5, 35]])).quantity("tp").values().item(),
            "{:.0f}",
        ),
        ("harmonic", RIGHT, mc.f1_score(*counted([[1, 9], [0, 5]])), "{:.2f}"),
        ("kappa_zero", RIGHT, mc.accuracy_score(*counted([[81, 9], [9, 1]])), "{:.0%}"),
        ("coin", RIGHT, mc.log_loss([0, 1], [0.5, 0.5]), "{:.3f}"),
        ("coin", "a", mc.brier_score_loss([0, 1], [0.5, 0.5]), "{:.2f}"),
        ("outlier", RIGHT, mc.root_mean_squared_error(errors, np.zeros(100)), "{:.0f}"),
        ("outlier", "a", mc.mean_absolute_error(errors, np.zeros(100)), "{:.2f}"),
        ("folds", RIGHT, np.mean([0.8, 0.84, 0.78, 0.9, 0.83]), "{:.2f}"),
    ]
    for choice, rain, constant in zip((RIGHT, "a", "b"), (0.99, 0.6, 0.01), (3, 10, 20.5), strict=True):
        worked.append(("confident", choice, mc.log_loss([0], [rain], labels=[0, 1]), "{:.2f}"))
        worked.append(("best_constant", choice, mc.mean_absolute_error(hours, [constant] * 5), "{:g}"))
    assert [
        (name, choice)
        for name, choice, value, form in worked
        if not shown(name, choice, form.format(float(value)))
    ] == []
    assert mc.cohen_kappa_score(*counted([[81, 9], [9, 1]])).exact == 0


@pytest.mark.parametrize("scope", SCOPES)
def test_a_quiz_has_ten_different_questions_of_both_sorts(scope):
    for seed in range(8):
        questions = list(map(question_named, ids := quiz(scope, seed)))
        assert len(set(ids)) == 10 and None not in questions and ids == quiz(scope, seed)
        assert sum(isinstance(question, Concept) for question in questions) == 6


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_quiz_outlives_reloads_ends_in_a_result_and_its_mistakes_can_be_redone(lang):
    visit = visited("practice", {"do": "language", "lang": lang}, opened("quiz=all.7&question=9"))
    ids = quiz("all", 7)
    for number in range(10):
        assert visit.practice.round.number == number + 1 and 'class="step"' not in drawn(visit)
        visit = reloaded(answer(visit, is_right=number % 2 == 0))
    assert lookup("practice.round.score", lang).format(right=5, count=10) in drawn(visit)
    assert visit.practice.mistakes == ids[1::2]
    send(visit, {"do": "redo_mistakes"})
    for number in range(5):
        assert 'class="step"' not in drawn(visit)
        visit = reloaded(answer(visit, is_right=number > 0))
    assert visit.practice.mistakes == [ids[1]]
    assert lookup("practice.round.score", lang).format(right=5, count=10) in drawn(
        send(visit, opened("quiz=all.7"))
    )


def redoing(*ids):
    arrival = {"do": "arrive", "address": "http://x/practice", "mistakes": list(ids)}
    return visited("practice", arrival, {"do": "redo_mistakes"})


def test_a_calculation_takes_one_readable_answer():
    visit = redoing("f1_score.m2.4", "no.such.problem", "concept.gone")
    current = visit.practice.round
    assert current.ids == ["f1_score.m2.4"]
    assert "Type a number" in drawn(send(visit, *submitted("lots")))
    assert "three decimals" in drawn(send(visit, *submitted("0.56"))) and not current.answers
    assert reloaded(visit).practice.round.draft == "0.56"
    send(visit, *submitted("<b>"), *submitted("78/90"), *submitted("156/280"))
    assert current.results == [False] and "The answer is 0.5571" in drawn(visit)
    send(visit, {"do": "redo_mistakes"}, *submitted("156/280"))
    # Its working has been seen, so it leaves the list but is not counted.
    assert not visit.practice.mistakes and not visit.progress.solved


def test_a_wrong_final_answer_or_giving_up_is_a_mistake_and_a_reload_does_not_repeat_it():
    visit = visited("practice", opened("problem=precision_score.1.3"))
    send(visit, {"do": "blank", "cell": "tp:1", "text": "9"})
    send(visit, {"do": "blank", "cell": "precision:1", "text": "0.1", "typed": True})
    assert not visit.practice.mistakes
    send(visit, {"do": "blank", "entered": True}, opened("problem=max_error.1.1"), {"do": "show_working"})
    assert visit.practice.mistakes == ["precision_score.1.3", "max_error.1.1"]
    send(visit, {"do": "forget_mistake", "id": "precision_score.1.3"}, opened("problem=precision_score.1.3"))
    assert send(reloaded(visit), {"do": "blank", "entered": True}).practice.mistakes == ["max_error.1.1"]


def test_a_concepts_first_choice_stands():
    concept = concepts()["raise_recall"]
    visit = visited("practice", opened("concept=raise_recall"), {"do": "pick", "place": 9})
    visit = send(reloaded(send(visit, pick(concept, False))), pick(concept, True))
    assert visit.practice.mistakes == [concept.id] and concept.id not in visit.progress


def test_each_form_of_problem_keeps_its_place():
    visit = visited("practice", opened("problem=max_error.1.1"), opened("section=matrix"))
    assert visit.practice.problem.kind.id == "precision_score.m1"
    send(visit, {"do": "pose", "text": "specificity_score"}, {"do": "pose", "level": 2})
    matrix = visit.practice.problem.id
    assert matrix.startswith("specificity_score.m2.")
    assert send(visit, opened("section=problems")).practice.problem.id == "max_error.1.1"
    assert send(visit, opened("section=matrix")).practice.problem.id == matrix


@pytest.mark.parametrize(
    "fragment", ["quiz=x.1", "quiz=all.-1", "concept=x", "new=x", "problem=max_error.m1.1"]
)
def test_a_bad_link_says_so(fragment):
    assert "does not name a question" in drawn(visited("practice", opened(fragment)))


@pytest.mark.parametrize(
    "kept",
    [
        {"chosen": {"beta": ["x"], "coin": "z"}, "rounds": []},
        {
            "rounds": {
                "all.1": {"ids": ["concept.x"], "answers": 1, "draft": ""},
                "mistakes": {"ids": []},
                "x": 1,
            }
        },
        {
            "rounds": {
                "all.1": {"ids": ["concept.coin", "max_error.1.1"], "answers": ["z", "?", "1"], "draft": 1}
            }
        },
    ],
)
def test_damaged_storage_still_opens(kept):
    for fragment in "#quiz=all.1", "#quiz=all.1&question=2", "#section=mistakes&question=1", "#concept=coin":
        assert "Practice" in drawn(resumed("practice", {"practice": kept}, {}, fragment))
