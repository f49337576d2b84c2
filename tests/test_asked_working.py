"""After its answer, a lesson's part works out the number that was asked for."""

import pytest
from editing import send, typed
from lessons import TABLE, playing
from tabs import Screen

ERRORS = {"metric": "mean_absolute_error", "true": [1, 2, 3], "predicted": [2, 2, 5]}
SCORES = {"metric": "roc_auc_score", "true": [0, 1, 0, 1], "predicted": [0.1, 0.4, 0.6, 0.9]}
COUNTS = {
    "metric": "rates",
    "counts": [["24", "16"], ["6", "54"]],
    "count_names": ["a", "b"],
    "positive": "a",
}


def asking(table, answer, fields=""):
    return playing(
        {"part": [{"table": table}, {"table": table, "question": {"answer": answer}}]}, f"&stop=2{fields}"
    )


def answered(table, answer):
    return send(asking(table, answer), {"do": "guess", "choice": ""})


def shown(visit, id):
    """Without spaces, as the maths has none."""
    return "".join(Screen("", "", visit.regions()["working"]()).text(id).split())


@pytest.mark.parametrize(
    ("table", "answer", "id", "said"),
    [
        (ERRORS, "mean_squared_error", "asked-steps", "1.6667"),
        (ERRORS, "mean_squared_error.squared_error[3]:2", "asked-steps", "squarederror"),
        (TABLE, "fpr", "asked-steps", "0.3333"),
        (TABLE, "precision_score(average=macro)", "asked-steps", "0.5833"),
        (SCORES, "precision[0.3]", "asked-steps", "0.6667"),
        (COUNTS, "fn", "asked-steps", "FN=16"),
        (COUNTS, "recall", "chosen-rate", "=0.6"),
    ],
)
def test_another_metrics_number_gets_its_own_working(table, answer, id, said):
    assert "working" not in asking(table, answer).regions()
    assert said in shown(answered(table, answer), id)


@pytest.mark.parametrize(
    "answer", ["score", "precision", "precision_score", "samples", "tp + fn", "previous.recall"]
)
def test_any_other_question_has_only_the_parts_own_working(answer):
    visit = answered(TABLE, answer)
    assert shown(visit, "steps") and not shown(visit, "asked-steps")


def test_it_follows_the_learners_table_and_is_dimmed_while_that_has_a_problem():
    visit = send(answered(ERRORS, "mean_squared_error"), typed(0, 0, "7"))
    assert "9.6667" in shown(visit, "asked-steps") and "2.3333" in shown(visit, "steps")
    assert "9.6667" in shown(send(visit, typed(0, 0, "x")), "asked-steps")
    assert '"asked-steps" inert' in visit.regions()["working"]()


def test_the_projector_steps_through_it():
    visit = send(asking(ERRORS, "mean_squared_error", "&projector=0&steps=0"), {"do": "move", "move": "next"})
    assert "squarederror" in shown(visit, "steps")


def gauges(visit):
    screen = Screen("", "", visit.regions()["stop"]())
    return [(each["data-testid"], each.text) for each in screen.elements if each.tag == "output"]


@pytest.mark.parametrize(
    ("table", "answer", "sought"),
    [
        (ERRORS, "root_mean_squared_error", "1.2910"),
        (ERRORS, "absolute_error[3]", "2"),
        (ERRORS, "mean_absolute_error", None),
        (TABLE, "f1_score", "0.5714"),
        (TABLE, "specificity", "0.6667"),
        (TABLE, "tp + fn", "4"),
        (TABLE, "precision", None),
        (TABLE, "score:percent", None),
    ],
)
def test_the_number_asked_for_comes_before_the_parts_own_score(table, answer, sought):
    *first, own = gauges(answered(table, answer))
    assert first == ([("sought", sought)] if sought else []) and own[0] == "score"


def test_the_number_asked_for_follows_the_learners_table():
    visit = send(answered(ERRORS, "mean_squared_error"), typed(0, 0, "7"))
    assert gauges(visit) == [("sought", "9.6667"), ("score", "2.3333")]


@pytest.mark.parametrize(
    ("given", "said"),
    [("0.511", "wrong classes"), ("0.398", "base 10"), ("-0.916", "minus sign"), ("0.7", "not the answer")],
)
def test_a_slip_in_one_row_is_named_without_giving_the_answer(given, said):
    table = {"metric": "log_loss", "true": [1, 0, 1, 0], "predicted": [0.9, 0.3, 0.2, 0.6]}
    entered = {"do": "blank", "cell": "answer", "text": given}, {"do": "blank", "entered": True}
    html = send(asking(table, "loss[4]"), *entered).regions()["stop"]()
    assert said in html and "0.9163" not in html


@pytest.mark.parametrize(
    ("metric", "answer", "given", "said"),
    [
        ("brier_score_loss", "squared_gap[2]", "0.3", "Square the difference between"),
        ("mean_absolute_error", "absolute_error[2]", "-0.3", "the sign of the error."),
        ("log_loss", "loss[2]", "0", "this negative sample"),
    ],
)
def test_a_slip_in_one_row_is_not_worded_as_one_in_the_score(metric, answer, given, said):
    table = {"metric": metric, "true": [1, 0, 1, 0], "predicted": [0.9, 0.3, 0.2, 0.6]}
    entered = {"do": "blank", "cell": "answer", "text": given}, {"do": "blank", "entered": True}
    assert said in send(asking(table, answer), *entered).regions()["stop"]()


def test_the_number_asked_for_stands_out_from_a_result_of_several_numbers():
    assert gauges(answered(TABLE | {"metric": "confusion_matrix"}, "f1")) == [("sought", "0.5714")]
