"""Making a lesson in the app: collecting tables, writing, keeping drafts, and handing the lesson out."""

import json
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
from tabs import Screen
from teacher import TeacherTab

from metrics_ui.app.host import Host
from metrics_ui.lessons.files import read_record
from metrics_ui.lessons.model import LONGEST_TEXT, MOST_PARTS
from metrics_ui.lessons.walkthroughs import walkthroughs
from metrics_ui.table.catalogue import TABLE_PAGES

STORED = Path(__file__).parent / "stored"


def editing(*pages, lang="en", storage=None):
    """In the editor, at the last of the parts that were added from these pages."""
    tab = TeacherTab(f"?lang={lang}", storage)
    for page in pages:
        tab.send(do="go", page=page)
        tab.press(what="add")
    tab.press(do="open", page="lessons")
    return tab


def preview(tab):
    return " ".join(tab.screen.text("lesson-preview").split())


def printed(tab, file):
    html = tab.download(file)["text"].partition("</style>")[2].partition("</style>")[2]
    return " ".join(Screen("", "", html).elements[0].text.split())


def uploaded(rows, page="mean_absolute_error"):
    tab = TeacherTab(page)
    tab.upload(b"id,y_true,y_pred\n" + rows, "marks.csv")
    return tab


def test_a_table_is_added_with_its_options_without_leaving_the_page():
    tab = TeacherTab("fbeta_score")
    tab.enter("3", do="option", name="beta")
    score = tab.screen.text("score")
    tab.press(what="add")
    assert tab.session.page == "fbeta_score" and "as part 1" in tab.screen.text("notice")
    assert tab.parts[0]["table"]["options"]["beta"] == "3"
    tab.press(what="add")
    tab.press(what="take_out")
    assert len(tab.parts) == 1
    tab.send(do="go", page="lessons")
    tab.press(what="select", part="part1")
    assert score in preview(tab)


@pytest.mark.parametrize("name", TABLE_PAGES)
def test_any_pages_example_can_be_added_edited_and_printed(name):
    tab = editing(name)
    assert tab.parts[0]["table"]["metric"] == name and not tab.screen.text("faults")
    assert "data-grid" in tab.regions["editor"] or name == "rates"
    assert 'class="step"' in tab.download("answers")["text"]


def test_the_home_page_the_chosen_rate_and_a_lessons_part_can_be_added():
    tab = TeacherTab("")
    tab.press(what="add")
    tab.send(do="open", page="rates", fragment="rate=npv")
    tab.press(what="add")
    tab.send(do="open", page="learn", fragment="walk=precision&stop=2")
    tab.press(what="add")
    assert [part["table"]["metric"] for part in tab.parts] == ["mean_absolute_error", "rates", "recall_score"]
    assert tab.parts[1]["rate"] == "npv"


def test_uploaded_rows_enter_a_lesson_only_when_confirmed_and_without_their_other_columns():
    tab = uploaded(b"Student 1,71,73\nStudent 2,55,51\n")
    tab.press(what="add")
    assert not tab.storage and "comes from your file" in tab.screen.text("notice")
    tab.press(what="add", confirmed=True)
    assert tab.parts[0]["table"]["true"] == [["71", "55"]]
    assert "Student" not in str(tab.storage) and "marks" not in str(tab.storage)


def test_a_table_that_is_too_long_or_cannot_be_scored_is_refused_at_once():
    tab = uploaded(b"".join(b"s%d,%d.5,2\n" % (n, n) for n in range(10_000)))
    tab.press(what="add")
    assert "too long" in tab.complaint and not tab.screen.text("notice")
    tab = TeacherTab("max_error")
    tab.send(do="set", row=0, column=0, text="x")
    tab.press(what="add")
    assert "cannot be scored" in tab.complaint and not tab.storage


def test_a_quoted_number_follows_the_table_as_it_is_edited_in_place():
    tab = editing("mean_absolute_error")
    tab.send(do="paste", row=0, column=0, text="1\t2\n2\t4\n3\t6")
    tab.press(what="quote", field="text")
    listed = [e for e in tab.screen.elements if e["data-insert"]]
    assert (listed[0]["data-insert"], listed[0].text.split()[0]) == ("{{score}}", "2")
    tab.write("text", "It is **{{score}}**.")
    tab.send(do="set", row=0, column=1, text="5")
    assert "It is 3." in preview(tab)
    tab.send(do="undo")
    assert "It is 2." in preview(tab) and tab.screen.fields[1]["value"] == "2"


def test_another_metric_takes_the_same_table_and_a_table_can_be_changed_on_its_page():
    tab = editing("precision_score", "max_error")
    tab.press(what="select", part="part1")
    tab.write("text", "Kept")
    cells = tab.parts[0]["table"]["true"]
    tab.enter("recall_score", what="metric")
    assert (tab.parts[0]["table"]["metric"], tab.parts[0]["table"]["true"]) == ("recall_score", cells)
    tab.press(what="borrow")
    tab.send(do="remove_row", row=0)
    tab.send(do="go", page="f1_score")
    tab.press(what="put_back")
    part = tab.parts[0]
    assert (part["text"], part["table"]["metric"], part["table"]["true"]) == (
        "Kept",
        "f1_score",
        [cells[0][1:]],
    )
    assert tab.address.endswith("part=part1") and not tab.screen.text("notice")


def test_a_whole_table_pasted_in_a_part_is_read_on_its_page_and_put_back():
    tab = editing("max_error")
    tab.send(do="paste", row=0, column=0, text="id\ty_pred\ty_true\na\t1\t2\nb\t3\t9")
    tab.press(what="put_back")
    assert tab.parts[0]["table"]["true"] == [["2", "9"]]


def test_each_kind_of_question_is_marked_in_the_player():
    tab = editing("mean_absolute_error")
    tab.send(do="paste", row=0, column=0, text="1\t2\n2\t4\n3\t6")
    tab.press(what="kind", kind="number")
    assert "Answer: 2" in preview(tab)
    tab.press(what="duplicate")
    tab.press(what="kind", kind="prediction")
    tab.send(do="set", row=0, column=1, text="5")
    assert "2 → 3" in preview(tab)
    tab.press(what="add_text")
    tab.press(what="kind", kind="choice")
    for field, text in {
        "text": "Which?",
        "choice.0.text": "{{part1.score}}",
        "choice.1.text": "{{part2.score}}",
    }.items():
        tab.write(f"question.{field}", text)
    tab.write("question.choice.0.correct", "False")
    assert "marked as correct" in tab.screen.text("faults")
    tab.write("question.choice.1.correct", "True")
    tab.press(what="kind", kind="")
    tab.press(what="kind", kind="choice")
    tab.press(what="preview")
    assert tab.address.endswith("stop=3")
    tab.press(do="guess", choice="choice2")
    assert "3 ✓" in tab.screen.text("stop")


def test_a_question_in_the_apps_words_follows_its_number_and_a_teachers_words_stay():
    tab = editing("precision_score")
    tab.press(what="kind", kind="number")

    def asked():
        return tab.parts[0]["question"].get("text", "").lower()

    assert "precision" in asked()
    tab.enter("f1_score", what="metric")
    assert "f1" in asked()
    tab.write("question.answer", "recall")
    assert "recall" in asked() and "precision" not in asked()
    tab.send(do="undo")
    assert "f1" in asked()
    tab.send(do="write", draft=tab.session.current.id, part="part1", field="question.answer", text="tp + fp")
    assert "`tp + fp`" in asked() and "f1" not in asked()
    tab.write("question.text", "How many were flagged?")
    tab.write("question.answer", "tp")
    assert asked() == "how many were flagged?"


def test_a_prediction_about_another_threshold_asks_for_a_number_that_moves():
    tab = editing("roc_auc_score")
    tab.press(what="duplicate")
    tab.write("threshold", "0.05")
    tab.press(what="kind", kind="prediction")
    assert tab.parts[1]["question"]["after"] == "recall" and "→ 1" in preview(tab)


@pytest.mark.parametrize(
    ("style", "shown"),
    [
        ("fraction", "<mfrac><mrow><mn>2</mn></mrow><mrow><mn>3</mn></mrow></mfrac>"),
        ("percent", "<mtext>66.7%</mtext>"),
        ("2", "<mn>0.67</mn>"),
    ],
)
def test_a_number_is_quoted_in_maths_in_any_style(style, shown):
    tab = editing("mean_absolute_error")
    tab.send(do="paste", row=0, column=0, text="1\t2\n2\t3\n3\t3")
    tab.write("text", f"$P={{{{score:{style}}}}}$")
    assert shown in tab.regions["preview"] and "frac{" not in tab.regions["preview"]


@pytest.mark.parametrize(
    ("tex", "shown"),
    [
        ("{{r2_score}}^2", "(−2)2"),
        ("1-{{r2_score}}", "1−(−2)"),
        ("2{{max_error}}", "2(5)"),
        ("{{max_error}}{{max_error}}", "5(5)"),
        ("{{mean_squared_error:fraction}}^2", "(383)2"),
        ("R^2={{r2_score}}", "R2=−2"),
        ("{{max_error}}^2-{{max_error}}", "52−5"),
        (r"\frac{1}{{{max_error}}}", "15"),
    ],
)
def test_a_quoted_number_is_bracketed_where_it_would_read_as_another(tex, shown):
    tab = editing("mean_absolute_error")
    tab.send(do="paste", row=0, column=0, text="2\t5\n-1\t-3\n4\t9")
    tab.write("text", f"${tex}$")
    assert re.sub("<.*?>", "", re.search("<math.*</math>", tab.regions["preview"])[0]) == shown


def test_a_question_that_was_added_to_still_follows_its_number():
    tab = editing("mean_squared_error")
    tab.press(what="kind", kind="number")
    tab.write("question.text", tab.parts[0]["question"]["text"] + " Show your working.")
    tab.enter("max_error", what="metric")
    text = tab.parts[0]["question"]["text"]
    assert "squared" not in text and text.endswith("for this table? Show your working.")


def test_a_prediction_between_two_different_numbers_names_both():
    tab = editing("mean_absolute_error")
    tab.press(what="duplicate")
    tab.press(what="kind", kind="prediction")
    tab.write("question.after", "r2_score")
    tab.write("question.before", "part1.score")
    assert re.match("Compared with .*absolute error.* part 1, will R²", tab.parts[1]["question"]["text"])
    tab.write("question.before", "part1")
    assert "R²" in tab.parts[1]["question"]["text"]


def test_a_table_that_a_new_metric_cannot_use_comes_back_with_its_own():
    tab = editing("mean_absolute_error")
    tab.send(do="paste", row=0, column=0, text="2\t5\n-1\t-3\n4\t9")
    table = tab.parts[0]["table"]
    tab.enter("ndcg_score", what="metric")
    tab.enter("mean_absolute_error", what="metric")
    assert tab.parts[0]["table"] == table


def test_any_changes_are_undone_and_redone_in_order_and_survive_a_reload():
    draw, tab = random.Random(17), editing("f1_score", "rates", "max_error")
    history = [tab.lessons[0]]
    for number in range(60):
        screen = tab.screen
        kinds = (
            "select",
            "move",
            "duplicate",
            "remove",
            "add_text",
            "add_table",
            "kind",
            "add_choice",
            "remove_choice",
        )
        controls = [control for what in kinds for control in screen.controls(what=what)]
        if number % 3:
            tab.send(**json.loads(draw.choice(controls)["data-send"]))
        else:
            tab.send(
                **json.loads(draw.choice(screen.controls(do="write", field="title"))["data-input"]),
                text=f"T{number}",
            )
        if tab.lessons[0] != history[-1]:
            history.append(tab.lessons[0])
    assert len(history) > 30
    for earlier in history[-2::-1]:
        tab.press(do="undo")
        assert tab.lessons[0] == earlier
    for later in history[1:]:
        tab.press(do="redo")
        assert tab.lessons[0] == later
    shown = tab.regions["parts"], tab.regions["words"]
    tab.reload()
    assert (tab.regions["parts"], tab.regions["words"]) == shown


def test_text_comes_back_as_typed_and_stays_text():
    tab, text = editing("f1_score"), '\n  <script>alert(1)</script></textarea> "你好"  \n\n'
    tab.write("title", text.strip())
    tab.write("text", text)
    (field,) = tab.screen.controls(do="write", field="text")
    assert field.text == f"\n{text}"
    assert "<script" not in tab.html + tab.download("answers")["text"]
    assert read_record(tab.download("lesson")["text"])["part"][0]["text"] == text
    tab.write("text", "A slide\x0bpastes\x07 so \ud83d")
    assert tab.parts[0]["text"] == "A slide\npastes so "


def test_a_fault_shows_at_its_part_and_stops_sharing_but_not_saving():
    tab = editing("f1_score", "max_error")
    tab.write("text", "{{part1.score}} and {{nonsense}}")
    assert "nonsense" in tab.screen.text("faults") and "Needs correcting" in tab.screen.text("parts")
    for event in (
        {"what": "present"},
        {"what": "panel", "name": "share"},
        {"what": "panel", "name": "handout"},
    ):
        tab.press(what="select", part="")
        tab.press(**event)
        assert "Part 2" in tab.complaint and tab.address.endswith("part=part2")
    other = TeacherTab()
    other.upload(tab.download("lesson")["text"].encode(), purpose="page:lesson")
    assert other.parts == tab.parts
    tab.write("text", "{{part1.score}}")
    tab.press(what="move", by=-1)
    assert "earlier part" in tab.screen.text("faults")
    tab.write("text", "a" * (LONGEST_TEXT + 1))
    assert "at most" in tab.screen.text("faults") and len(tab.parts[0]["text"]) == LONGEST_TEXT + 1


@pytest.mark.parametrize("line", ['metric = ["a"]', 'metric = "no.such"', "true = 3"])
def test_a_file_whose_table_cannot_be_shown_opens_with_its_fault_and_can_be_mended(line):
    key, file = line.split()[0], (STORED / "draft.lesson.toml").read_text(encoding="utf-8")
    tab = TeacherTab()
    tab.upload(re.sub(f"(?m)^{key} = .*", line, file).encode(), purpose="page:lesson")
    tab.press(what="select", part="part1")
    tab.press(what="kind", kind="number")
    assert tab.screen.text("faults")
    tab.enter("max_error", what="metric")
    tab.write("question.text", "How large?")
    assert not tab.screen.text("faults") and "两天平均差了" in preview(tab)


def test_a_table_that_breaks_marks_the_parts_that_quote_it_and_no_others():
    tab = editing(*["max_error"] * 4)
    tab.write("text", "{{part1.score}}")
    tab.press(what="select", part="part2")
    tab.write("text", "{{previous.score}}")
    tab.press(what="select", part="part1")
    for cell, faulty in ("x", ["1", "2", "4"]), ("1", []):
        tab.send(do="set", row=0, column=0, text=cell)
        assert [e.text.split()[0] for e in tab.screen.controls(what="select") if "⚠" in e.text] == faulty


def test_a_new_part_never_takes_the_id_of_a_deleted_one_that_is_still_quoted():
    tab = editing("f1_score", "max_error")
    tab.press(what="select", part="")
    tab.write("closing", "{{part2.score}}")
    tab.press(what="select", part="part2")
    tab.press(what="remove")
    tab.press(what="add_table")
    assert [part["id"] for part in tab.parts] == ["part1", "part3"]


def test_a_full_lesson_takes_no_more_parts():
    tab = TeacherTab()
    tab.upload(
        b'format = "worked-metrics-lesson"\nversion = 1\n' + b"[[part]]\n" * MOST_PARTS, purpose="page:lesson"
    )
    tab.press(what="add_text")
    assert f"at most {MOST_PARTS} parts" in tab.complaint and len(tab.parts) == MOST_PARTS


def test_opening_copying_or_playing_another_lesson_leaves_the_draft_whole():
    tab = editing("f1_score")
    tab.write("text", "An evening's work")
    ((id, stored),) = tab.storage.items()
    file = (STORED / "draft.lesson.toml").read_text(encoding="utf-8")
    for purpose in None, "saved":
        tab.send(do="go", page="max_error")
        tab.upload(file.replace("\n", "\r\n").encode("utf-16"), "week.txt", purpose)
        assert "#lesson=" in tab.address and tab.storage == {id: stored}
    tab.press(do="copy_lesson")
    tab.upload(file.encode(), purpose="page:lesson")
    tab.send(do="open", page="learn", fragment="walk=precision")
    tab.press(do="copy_lesson")
    tab.upload(file.replace("text =", "text").encode(), purpose="page:lesson")
    assert "Part 1" in tab.complaint
    assert [lesson.get("title") for lesson in tab.lessons] == ["Precision and recall", "误差", None]
    assert tab.storage[id] == stored


def test_a_homework_file_is_not_taken_for_a_lesson():
    tab = TeacherTab("worksheets")
    before = tab.html
    tab.upload((STORED / "homework_version_1.toml").read_bytes(), "week.toml", "page:homework")
    assert tab.session.page == "worksheets" and not tab.complaint and tab.html != before


def test_a_lesson_too_long_for_a_link_says_so_and_its_file_survives_a_students_reload():
    draw, tab = random.Random(3), editing("max_error")
    for _ in range(4):
        tab.press(what="add_text")
        tab.write("text", draw.randbytes(3_990).hex())
    tab.press(what="panel", name="share")
    assert "too long for a link" in tab.html and not tab.screen.text("share-link")
    student = TeacherTab("")
    student.upload(tab.download("lesson")["text"].encode())
    student.send(do="stop", stop=5)
    student.reload()
    assert tab.parts[4]["text"] in student.html and not student.storage


def test_tabs_add_to_one_lesson_and_a_tab_stays_on_the_one_that_it_shows():
    editor = editing("f1_score")
    other = TeacherTab("max_error", editor.storage)
    editor.write("text", "Typed meanwhile")
    other.catch_up()
    other.press(what="add")
    editor.catch_up()
    editor.write("title", "Then this")
    assert (editor.parts[0]["title"], editor.parts[0]["text"]) == ("Then this", "Typed meanwhile")
    assert len(editor.parts) == 2
    other.send(do="copy_lesson", walk="precision")
    editor.catch_up()
    assert "Then this" in editor.screen.text("parts")


def test_a_deleted_lesson_can_be_brought_back():
    tab = editing("f1_score")
    before = tab.lessons
    tab.press(what="panel", name="drafts")
    tab.press(what="panel", name="delete")
    tab.press(what="delete")
    assert not tab.storage
    tab.press(do="undo")
    assert tab.lessons == before


@pytest.mark.parametrize(
    "damaged",
    ["", "[]", "[" * 5_000, '{"revision":"a","edited":1,"lesson":{"part":[{"id":[]}]}}'],
    ids=range(4),
)
def test_a_stored_draft_opens_whole_beside_a_damaged_one(damaged):
    storage = {"first": (STORED / "draft_version_1.json").read_text(encoding="utf-8"), "other": damaged}
    tab = TeacherTab("lessons#draft=first&part=part1", storage)
    assert "两天平均差了 1.5 度。" in preview(tab) and storage["other"] == damaged
    assert tab.download("lesson") == {
        "name": "误差.lesson.toml",
        "text": (STORED / "draft.lesson.toml").read_text(encoding="utf-8"),
    }


def test_a_link_leads_to_the_published_site_and_opens_the_lesson_for_a_student():
    host = Host()
    host.site_url = "https://example.org/metrics/"
    tab = TeacherTab(
        "lessons?lang=zh", {"a": (STORED / "draft_version_1.json").read_text(encoding="utf-8")}, host
    )
    tab.press(what="panel", name="share")
    link = tab.screen.text("share-link")
    assert (
        link.startswith("https://example.org/metrics/learn/?lang=zh#lesson=1.")
        and "data:image/svg" in tab.html
    )
    student = TeacherTab(link.removeprefix(host.site_url))
    assert "两天平均差了 1.5 度。" in student.html and not student.storage


def test_only_the_handout_with_answers_has_answers_and_working():
    tab = editing("mean_absolute_error")
    tab.send(do="paste", row=0, column=0, text="1\t2\n2\t4\n3\t7")
    tab.press(what="kind", kind="number")
    tab.write("explanation", "Because of the third sample.")
    sheet, key = printed(tab, "handout"), printed(tab, "answers")
    assert "Name:" in sheet and "Predicted" in sheet and "what is its value" in sheet
    for given_away in "2.333", "Because of", "number of samples":
        assert given_away not in sheet and given_away in key


def test_the_answers_work_only_the_chosen_rate_of_a_screening_test():
    tab = TeacherTab("rates")
    tab.send(do="example", id="screening")
    tab.send(do="rate", id="precision")
    tab.press(what="add")
    tab.press(do="open", page="lessons")
    steps = tab.download("answers")["text"].count('<section class="step')
    assert 0 < steps < 10


@pytest.mark.parametrize("id", walkthroughs())
def test_a_built_in_lesson_is_copied_whole_and_printed(id):
    tab, record = TeacherTab("lessons?lang=zh"), walkthroughs()[id].record("zh")
    tab.press(do="copy_lesson", walk=id)
    assert read_record(tab.download("lesson")["text"]) == record
    sheet = printed(tab, "handout")
    assert all(part["title"] in sheet for part in record["part"]) and "{{" not in sheet


def test_a_tab_that_never_writes_a_lesson_imports_no_editor():
    program = "import sys, teacher; teacher.TeacherTab('f1_score'); print(*sys.modules)"
    code = f"import sys; sys.path[:0] = {[str(STORED.parent), str(STORED.parents[1])]}; {program}"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    editor = [name for name in loaded if name.startswith(("metrics_ui.pages.lessons.", "tomlkit"))]
    assert editor == ["metrics_ui.pages.lessons.drafts"]


def offered(tab):
    return tab.screen.choices(do="write", field="question.answer")


@pytest.mark.parametrize(
    ("page", "kept", "repeats"),
    [
        ("f1_score", "score", {"f1", "previous.score"}),
        ("mean_absolute_error", "samples", {"mae", "rows"}),
        ("root_mean_squared_error", "mean_squared_error", {"mse", "rmse"}),
        ("confusion_matrix", "fn", {"cell_count[sick][healthy]"}),
        ("classification_report", "precision_score", {"precision", "accuracy"}),
    ],
)
def test_a_number_is_offered_once_under_the_name_that_was_chosen(page, kept, repeats):
    tab = editing(page, page)
    tab.press(what="kind", kind="number")
    names = offered(tab)
    assert kept in names and not repeats & {*names}
    tab.press(what="quote", field="text")
    assert [each["data-insert"][2:-2] for each in tab.screen.elements if each["data-insert"]] == names
    for repeat in repeats:
        tab.write("question.answer", repeat)
        assert tab.screen.chosen(do="write", field="question.answer") == repeat
        assert len(offered(tab)) == len(names) and tab.parts[1]["question"]["text"]


@pytest.mark.parametrize(
    ("page", "lang", "name", "said"),
    [
        ("mean_absolute_error", "en", "absolute_error[2]", "For row 2, find the absolute error."),
        ("mean_absolute_error", "zh", "absolute_error[2]", "对于第 2 行，求绝对误差。"),
        ("log_loss", "en", "loss[4]", "For row 4, find the loss, using the natural logarithm (ln, base e)."),
        ("log_loss", "zh", "loss[4]", "对于第 4 行，求损失。"),
        ("ndcg_score", "en", "discount[3]", "For rank 3, find the discount."),
        ("ndcg_score", "en", "idcg", "For this table, find the ideal DCG."),
        ("ndcg_score", "zh", "idcg", "对于这张表，求理想 DCG。"),
    ],
)
def test_a_suggested_question_names_its_place_and_leaves_out_the_definition(page, lang, name, said):
    tab = editing(page, lang=lang)
    tab.press(what="kind", kind="number")
    tab.write("question.answer", name)
    assert tab.parts[0]["question"]["text"] == said


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("f1_score", "F1"),
        ("recall_score", "Recall"),
        ("查全率", "Recall"),
        ("matthews_corrcoef", "Matthews"),
        ("fbeta_score(beta=3)", "`beta=3`"),
        ("part1.recall", "table of part 1"),
        ("tp + fn", "`tp + fn`"),
    ],
)
def test_a_typed_name_gets_a_sentence_and_no_keystroke_erases_the_question(name, said):
    tab = editing("precision_score", "precision_score")
    tab.press(what="kind", kind="number")
    tab.write("question.text", f"Now: {tab.parts[1]['question']['text']} Why?")
    for length in range(len(name) + 1):
        tab.write("question.answer", name[:length], typed=True)
        assert re.fullmatch(r"Now: .{20,} Why\?", text := tab.parts[1]["question"]["text"])
    assert said in text and "Precision" not in text and not tab.screen.text("faults")
