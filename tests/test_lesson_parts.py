"""What a part's threshold, rate, positive class and options mean, in the editor, on screen and on paper."""

import re
from fractions import Fraction
from pathlib import Path

import pytest
from editing import drawn, send
from lessons import TABLE, messages, playing
from teacher import TeacherTab
from test_authoring import editing, preview, printed
from test_lesson_player import GIVE_UP, NEXT, answer, stop, text

from metrics_ui.lessons.files import read_record, write_record
from metrics_ui.lessons.model import lesson_of
from metrics_ui.lessons.numbers import Numbers
from metrics_ui.lessons.text import TextWriter

EXAMPLES = sorted((Path(__file__).parents[1] / "examples").glob("*.lesson.toml"))
# At 0.5, TP = 3, FP = 2, FN = 1 and TN = 4. At 0.3 they are 4, 3, 0 and 3.
SCORES = {
    "metric": "precision_recall_curve",
    "true": [["cracked" if mark == "c" else "sound" for mark in "ccscsscsss"]],
    "predicted": [["0.95", "0.85", "0.7", "0.6", "0.55", "0.4", "0.35", "0.2", "0.1", "0.05"]],
    "positive": "cracked",
}


def opened(*parts):
    tab = TeacherTab()
    tab.upload(write_record({"part": list(parts)}).encode(), purpose="page:lesson")
    tab.press(what="select", part=f"part{len(parts)}")
    return tab


def numbers(*parts):
    return Numbers(lesson_of({"part": list(parts)}), len(parts) - 1)


@pytest.mark.parametrize("metric", ["precision_recall_curve", "roc_curve", "roc_auc_score", "log_loss"])
def test_counts_and_rates_follow_the_threshold_under_any_metric_of_scores(metric):
    found = numbers({"table": SCORES | {"metric": metric}, "threshold": "０。３"})
    assert [found.value(name) for name in ("tp", "fp", "fn", "tn", "fn[0.5]")] == [4, 3, 0, 3, 1]
    assert found.value("precision_score") == found.value("precision") == Fraction(4, 7)
    assert numbers({"table": SCORES | {"metric": metric}}).value("precision") == Fraction(3, 5)


def test_a_copy_at_another_threshold_is_compared_with_its_original():
    tab = opened({"table": SCORES, "threshold": "0.5"})
    tab.press(what="duplicate")
    tab.write("threshold", "0.3")
    tab.press(what="kind", kind="prediction")
    assert "Lower: 0.6 → 0.5714" in preview(tab)
    tab.press(what="duplicate")
    tab.write("threshold", "0.8")
    assert "Higher: 0.5714 → 1" in preview(tab)


def test_a_change_of_metric_keeps_the_threshold_or_predicts_at_it():
    tab = opened({"table": SCORES, "threshold": "0.3", "text": "{{fn[0.5]}} and {{fn}}"})
    tab.enter("roc_curve", what="metric")
    assert tab.parts[0]["threshold"] == "0.3" and "1 and 0" in preview(tab)
    tab.enter("precision_score", what="metric")
    assert "Precision 0.5714" in preview(tab)


def test_a_prediction_compares_one_quantity_whatever_the_metrics():
    tab = opened({"table": TABLE | {"metric": "recall_score"}}, {"table": TABLE})
    tab.press(what="kind", kind="prediction")
    assert "The same: 0.6667 → 0.6667" in preview(tab)
    tab.enter("accuracy_score", what="metric")
    assert "The same: 0.5714 → 0.5714" in preview(tab)
    assert numbers({"table": TABLE}, {"table": SCORES}).before("previous", "recall") == Fraction(1, 2)


def test_a_part_has_one_positive_class_which_the_editor_sets():
    tab = editing("confusion_matrix")
    tab.send(do="clear")
    tab.send(do="paste", row=0, column=0, text="cracked\tcracked\nsound\tcracked\nsound\tsound\nsound\tsound")
    tab.write("text", "TP is {{tp}}.")
    assert 'value="sound" selected' in tab.regions["metric"] and "TP is 2." in preview(tab)
    tab.press(do="layout", layout="outcomes")
    assert 'value="sound" selected' in tab.regions["editor"]
    assert "positive class is sound" in printed(tab, "handout")
    tab.press(do="layout", layout="rows")
    tab.enter("cracked", do="positive")
    assert "TP is 1." in preview(tab) and "positive class is sound" not in printed(tab, "answers")


def test_the_whole_matrix_keeps_the_rate_and_shows_no_other():
    tab = opened({"table": TABLE | {"metric": "accuracy_score"}, "text": "It is {{score}}."})
    tab.enter("rates", what="metric")
    assert tab.parts[0]["rate"] == "accuracy" and "It is 0.5714." in preview(tab)
    shown = drawn(playing({"part": tab.parts}))
    assert "chosen-rate" in shown and "Specificity" not in shown


@pytest.mark.parametrize("metric", ["confusion_matrix", "roc_curve", "classification_report"])
def test_a_metric_without_one_score_starts_with_a_question_that_can_be_put(metric):
    tab = editing(metric)
    tab.press(what="kind", kind="number")
    assert not tab.screen.text("faults") and "Answer:" in preview(tab)


def test_the_usual_numbers_are_offered_first_and_cells_are_spelt_one_way():
    offered = numbers({"table": SCORES | {"metric": "roc_auc_score"}}).quotable()
    names = [each.name for each in offered]
    assert names[:10] == ["score", "accuracy", "precision", "recall", "f1", "fpr", "tp", "fp", "fn", "tn"]
    matrix = {"metric": "recall_score", "counts": [["1", "2"], ["3", "4"]], "count_names": ["0", "1"]}
    cells = [each for each in numbers({"table": matrix}).quotable() if "cell" in each.name]
    assert {each.name: each.value for each in cells}["cell_count[1][0]"] == 3


def test_numbers_can_be_quoted_with_a_chinese_keyboard():
    writer = TextWriter(numbers({"table": SCORES}))
    typed = "｛｛查全率：percent｝｝ {{cut［０．８］}} {{（ｔｐ＋ｆｎ）／样本数}} {{查准率【0。8】}}"
    assert writer.inline(typed) == "75% 0.85 0.4 1" and not writer.faults


@pytest.mark.parametrize(("typed", "said"), [("0.75", "recall"), ("0.4", "predicted")])
def test_a_rate_at_a_threshold_is_diagnosed(typed, said):
    visit = playing({"part": [{"table": SCORES, "question": {"text": "?", "answer": "fpr[0.5]"}}]})
    assert re.search(f"likeliest reason.*{said}", text(answer(visit, typed), "stop"))


def test_shown_rates_follow_the_slider():
    visit = playing({"part": [{"table": SCORES, "threshold": "0.5", "show": ["recall"]}]})
    assert "at threshold 0.3" in text(send(visit, {"do": "type_threshold", "text": "0.3"}), "stop")
    assert "1.0000" in text(visit, "stop")


def test_a_wrong_answer_is_not_ringed_as_a_right_one():
    part = {"table": TABLE, "question": {"text": "?"}}
    visit = answer(playing({"part": [part, part, part]}), "2/3")
    heading = send(visit, stop(2), GIVE_UP, stop(3)).regions()["heading"]()
    assert re.findall(r'class="chip ?(\w*)"', heading) == ["done", "missed", ""]


def test_a_presentation_opens_on_its_title():
    visit = playing({"title": "Week 3", "summary": "Why?", "part": [{"text": "So."}]}, "&stop=0&projector=0")
    assert visit.learn.number == 0 and "Why?" in text(visit, "heading")
    assert "So." in text(send(visit, NEXT), "story")
    tab = opened({"text": "So."})
    tab.press(what="present")
    assert "title-slide" in tab.html


def test_options_are_put_in_words_and_costs_in_a_table():
    costs = {"metric": "expected_cost", "options": {"cost_matrix": "[[0, 17], [1, 0]]", "labels": "cat,dog"}}
    parts = [{"table": TABLE | costs}, {"table": TABLE | {"metric": "fbeta_score", "options": {"beta": "3"}}}]
    sheet, visit = printed(opened(*parts), "handout"), playing({"part": parts})
    assert "cat017dog10" in sheet and "Student id:" in sheet and re.search("Use .*= 3", sheet)
    screen = [visit.regions()["editor"](), send(visit, stop(2)).regions()["editor"]()]
    assert ">17<" in screen[0]
    assert not re.search("cost_matrix=|labels=|beta=", "".join([sheet, *screen])) and "_score" not in sheet


def test_an_average_that_the_classes_imply_is_stated_on_paper():
    table = {"metric": "f1_score", "true": [list("abc")], "predicted": [list("abb")]}
    assert "macro average" in printed(opened({"table": table | {"options": {"average": "macro"}}}), "handout")


def test_answers_are_printed_alone_or_with_each_step_once():
    part = {"table": TABLE, "question": {"text": "?"}, "show": ["recall"], "matrix": "revealed"}
    tab = opened(part, part)
    key, worked = printed(tab, "key"), printed(tab, "answers")
    assert key.count("2/3 ≈ 0.6667") == 2 and "Count TP" not in key and worked.count("Count TP") == 1
    assert "Recall 0.5000" in worked and "True positive (TP)" in worked
    assert "True positive (TP)" not in printed(tab, "handout")


def test_the_example_lectures_have_no_faults():
    assert {read_record(path.read_bytes())["language"] for path in EXAMPLES} == {"en", "zh"}
    assert [messages(path.read_bytes()) for path in EXAMPLES] == [[], []]


@pytest.mark.parametrize(
    ("page", "lang", "name", "said"),
    [
        ("wilson_interval", "en", "score[low]", "Lower bound of the Wilson interval: what"),
        ("wilson_interval", "en", "wilson_end[high]", "Upper bound of the Wilson interval: what"),
        ("wilson_interval", "zh", "score[high]", "根据这张表，Wilson 置信区间的上限是多少？"),
        ("wilson_interval", "en", "wilson_interval(bound=high)", "Upper bound of the Wilson interval with"),
        ("bootstrap_interval", "zh", "score[low]", "自助法置信区间的下限"),
        ("bootstrap_interval", "en", "percentile_rank[low]", "For the lower bound, find the rank"),
        ("mcnemar_test", "en", "score", "P-value of McNemar's test: what"),
        ("roc_auc_score", "en", "strip[1]", "For section 1 of the curve, find"),
        ("adjusted_rand_score", "en", "predicted_size[0]", "For cluster “0”, find"),
        ("adjusted_rand_score", "en", "true_size[cat]", "For class “cat”, find"),
    ],
)
def test_a_suggested_question_says_which_of_several_values_it_wants(page, lang, name, said):
    tab = editing(page, lang=lang)
    tab.press(what="kind", kind="number")
    tab.write("question.answer", name)
    assert said in tab.parts[0]["question"]["text"]
