"""Playing a teacher's lesson, alone and on the projector."""

import re

import pytest
from editing import counted, drawn, option, resumed, saved_by, send, typed, visited
from lessons import TABLE, playing, spam

from metrics_core.locales import plain
from metrics_ui.lessons.numbers import Numbers
from metrics_ui.lessons.tables import table_record
from metrics_ui.table.catalogue import TABLE_PAGES

NEXT, BACK = {"do": "move", "move": "next"}, {"do": "move", "move": "back"}
GIVE_UP = {"do": "guess", "choice": ""}


def text(visit, region):
    return " ".join(re.sub("<[^>]*>", "", visit.regions()[region]()).split())


def stop(number):
    return {"do": "stop", "stop": number}


def answer(visit, typed):
    key = visit.learn.part.number_answer.key
    return send(
        visit, {"do": "blank", "cell": key, "text": typed, "typed": True}, {"do": "blank", "entered": True}
    )


def asking(answer, table=TABLE):
    return playing({"part": [{"table": table, "question": {"text": "How many?", "answer": answer}}]})


def test_a_number_is_marked_and_diagnosed_without_giving_the_answer():
    visit = answer(playing(spam(), "&stop=2"), "0.5")
    assert "That is the recall; you were asked for precision" in text(visit, "stop")
    assert not re.search(r"0\.66|2/3|66\.7|<output", drawn(send(visit, {"do": "check_steps"})))
    assert "Correct. Answer: 2/3 ≈ 0.6667" in text(answer(visit, "０．６６７"), "stop")


@pytest.mark.parametrize(
    ("asked", "typed", "said"),
    [
        ("score", "66.7%", "Correct"),
        ("score", "0.7", "more decimal places"),
        ("score", "0.67", "more decimal places"),
        ("score:2", "0.67", "Correct"),
        ("score:percent", "67", "more decimal places"),
        ("fpr + fnr", "0.83", "more decimal places"),
        ("score", "0.666", "cut the digits"),
        ("score", "lots", "number"),
        ("score:percent", "66.7", "Correct"),
        ("recall", "2/3", "That is the precision"),
        ("tp + fn", "4", "Correct"),
        ("tp + fn", "5", "not the answer"),
        ("fn", "1", "another number of this table: .*alse positives"),
        ("fn", "2.4", "not the answer"),
    ],
)
def test_any_quoted_number_can_be_asked_for(asked, typed, said):
    visit = answer(asking(asked), typed)
    assert re.search(said, text(visit, "stop")) and visit.learn.is_revealed == (said == "Correct")


def test_a_half_typed_answer_is_not_marked():
    visit = asking("tp")
    send(visit, {"do": "blank", "cell": "answer", "text": "2", "typed": True}, {"do": "guess", "choice": "2"})
    assert "Correct" not in text(visit, "stop") and "Answer: 2" in text(visit, "stop")


def test_answers_and_edits_outlive_a_reload_and_end_in_a_summary():
    visit = answer(answer(playing(spam(), "&stop=2"), "0.5"), "2/3")
    kept = saved_by(send(visit, typed(2, 1, "spam")))[0]
    send(answer(send(visit, stop(5)), "62.5"), stop(6), {"do": "guess", "choice": "choice2"})
    assert "That is the largest error" in text(visit, "stop")
    reloaded = playing(spam(), "&stop=7", kept | saved_by(visit)[0])
    summary = text(reloaded, "heading")
    assert "1 of 4 right at the first try" in summary and "Precision was 66.7%, and recall 50%" in summary
    assert re.findall("Right at a later try|Not answered|Right|Wrong", summary) == [
        *("Right at a later try", "Not answered", "Right", "Wrong")
    ]
    assert "0.7500" in text(send(reloaded, stop(2)), "stop") and reloaded.progress.solved == []
    changed = playing(spam() | {"title": "Another"}, "&stop=2", kept)
    assert not changed.learn.is_revealed


@pytest.mark.parametrize("kept", [[], {"given": [1], "typed": {"a": 1}, "editing": 3}, {"typed": []}])
def test_damaged_answers_are_dropped(kept):
    assert "What is its precision" in drawn(playing(spam(), "&stop=2", {"learn": kept}))


def test_the_numbers_of_a_part_with_no_question_follow_the_table():
    visit = playing(spam(), "&stop=3")
    assert "F1 is 0.5714, with 2 false" in text(visit, "story")
    assert "F1 is 0.75, with 1 false" in text(send(visit, typed(2, 1, "spam")), "story")
    assert "F1 is ?, with ? false" in text(send(visit, typed(2, 1, "")), "story")
    assert "F1 is 0.5714, with 2 false" in text(send(visit, {"do": "reset"}), "story")
    assert "F1 is 0.5714" in text(send(visit, option("average", "macro"), {"do": "undo"}), "story")


def test_a_question_stays_about_the_table_that_was_set():
    visit = send(playing(spam(), "&stop=2"), typed(2, 1, "spam"))
    assert not visit.learn.table.editor.is_edited
    send(visit, GIVE_UP, typed(2, 1, "spam"))
    assert "flagged 3 (now 4)" in text(visit, "story")
    assert re.search(
        "before your edits.*Answer: 2/3.*With your table.*0.7500.*Recall is 3/4", text(visit, "stop")
    )
    send(visit, {"do": "project"})
    assert not visit.learn.table.editor.is_edited and "now" not in text(visit, "story")
    assert send(visit, {"do": "project"}).learn.table.editor.is_edited


def test_the_rates_page_is_a_part_like_any_other():
    visit = playing(spam(), "&stop=5")
    assert "62.5" not in drawn(visit) and "That is the precision" in text(answer(visit, "5/7"), "stop")
    send(visit, GIVE_UP, counted(1, 0, "50"), {"do": "rate", "id": "recall"})
    assert "the model finds 50, which is 50%" in text(visit, "working")


def test_a_wrong_choice_that_reads_as_the_right_one_is_right():
    choices = [{"text": "{{tp}}", "correct": True}, {"text": "{{fn}}", "feedback": "Those were missed."}]
    visit = playing({"part": [{"table": TABLE, "question": {"text": "TP?", "choice": choices}}]})
    shown = text(send(visit, {"do": "guess", "choice": "choice2"}), "stop")
    assert "Correct" in shown and "missed" not in shown


def test_a_clicker_goes_through_the_working_and_back_the_same_way():
    visit = playing(spam(), "&projector=0&steps=0")
    places = [visit.learn.to_url()]
    while visit.learn.part:
        if visit.learn.number == 2 and not visit.learn.is_revealed:
            assert "66.7%" not in drawn(visit)
        places.append(send(visit, NEXT).learn.to_url())
    assert len(places) > 20 and visit.learn.answers.given == {}
    assert [send(visit, BACK).learn.to_url() for _ in places[1:]] == places[-2::-1]
    fields = "&".join(f"{name}={value}" for name, value in places[4].items())
    assert resumed("learn", {}, {}, f"#{fields}").learn.to_url() == places[4]


def test_a_faulty_part_is_named_and_the_rest_still_plays():
    record = spam()
    record["part"][1]["table"]["metric"] = "nothing"
    visit = playing(record, "&stop=2")
    assert "Part 2 (" in text(visit, "story") and "no metric called nothing" in text(visit, "story")
    assert "Next" in text(visit, "stop") and "F1 is 0.5714" in text(send(visit, stop(3)), "story")
    damaged = resumed("learn", {}, {}, "#lesson=1.abc")
    assert "damaged" in plain(damaged.complaint, "en") and "Which metric should I use" in drawn(damaged)


def test_titles_stay_text():
    hostile = '"><img src=x>'
    part = {"title": hostile, "show": [hostile], "table": TABLE, "question": {"text": hostile}}
    visit = playing({"title": hostile, "part": [part]})
    assert "<img" not in drawn(visit) + drawn(send(visit, GIVE_UP)) + drawn(send(visit, stop(2)))


ONE_OF_EACH_KIND = {
    (each.inputs.kind, each.is_score): name for name, each in reversed([*TABLE_PAGES.items()])
}


@pytest.mark.parametrize("name", sorted({*ONE_OF_EACH_KIND.values(), "rates"}))
def test_every_kind_of_table_plays(name):
    table = table_record(visited(name).metric_page(name).editor.view)
    visit = playing({"part": [{"table": table}]}, lang="zh")
    assert "data-locked" not in drawn(visit) and not visit.learn.table.editor.is_edited
    asked = Numbers(visit.learn.lesson, 0).quotable()[0]
    visit = asking(asked.name, table)
    page = drawn(answer(visit, "-98765"))
    assert 'data-testid="score"' not in page and f"{float(asked.value):.4f}" not in page
    assert "Correct" in text(answer(visit, f"{float(asked.value):.6f}"), "stop")
    drawn(send(visit, {"do": "clear"}))
    assert not send(visit, {"do": "reset"}).learn.table.editor.is_edited
    drawn(send(visit, {"do": "project"}, {"do": "show_steps"}, NEXT, NEXT))
