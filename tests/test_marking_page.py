"""The Marking page, through its session and in a browser."""

import csv
import io
import json
from base64 import b64decode
from html import escape

import pytest
from browsing import on_both_hosts, press, reload
from classes import as_csv, class_rows
from playwright.sync_api import expect
from tabs import EventTab, Screen
from test_browser_metric_page import scan

from metrics_core.homework.marking.checks import notices
from metrics_core.homework.marking.reports import feedback_html
from metrics_core.homework.marking.summary import third_person
from metrics_core.homework.worksheet import make_worksheet
from metrics_core.locales import lookup, plain
from metrics_ui.pages.marking import state
from metrics_ui.table.source import Source

WORKSHEET = make_worksheet(["f1_score", "mean_absolute_error", "r2_score"], 2, 4, 7)
ADDRESS = "worksheets?lang=en#metrics=f1_score,mean_absolute_error,r2_score&level=2&variants=4&seed=7"
NAME = "<i>Student 1"
# The tab's storage as version 1 writes it.
KEPT = {
    "version": 1,
    "header": ["student", "variant", "1", "2", "x"],
    "rows": [["007", "9", "", "?", "1"], ["008", "1", "", "", ""]],
    "lines": [2, 4],
    "title": "",
    "other_sheets": [],
    "encoding": "",
    "roles": [[4, "3"]],
    "mended": [[0, "variant", "2"]],
    "given": [[0, "2", "0.5"], [0, "3", "1"]],
    "left_out": [1],
    "accepted": [[0, "duplicate"]],
    "credits": {"carried": 1.0, "rough": 0.5, "truncated": 0.0, "convention": 0.0},
    "blanks_get_zero": True,
    "confirmed": "",
}


def answers():
    rows = class_rows(WORKSHEET, 8)
    blank = WORKSHEET.variant(2).blanks[0]
    rows[1][0], rows[1][2], rows[2][2] = NAME, "3-Feb", blank.written(blank.wrong[0].value)
    return rows


def marking(lang="en"):
    tab = EventTab(ADDRESS)
    tab.speak(lang)
    tab.go("marking")
    return tab


def page_html(tab):
    return "".join(write() for write in tab.session.regions().values())


def marks_file(tab):
    file = tab.session.current.file_for({"name": "marks.csv"})
    return file and list(csv.reader(io.StringIO(b64decode(file["base64"]).decode("utf-8-sig"))))[1:]


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_answers_are_mended_in_place_and_outlive_a_reload(lang):
    tab = marking(lang)
    tab._send({"do": "paste_answers", "text": as_csv(answers(), "\t")})
    assert marks_file(tab)[0][:-1] == [NAME, "1", "", "1", "1", "2", "3"]
    assert escape(NAME) in page_html(tab) and NAME not in page_html(tab)
    tab._send({"do": "decide", "row": 0, "mend": "1", "text": WORKSHEET.variant(1).blanks[0].text})
    tab._send({"do": "decide", "row": 1, "mark": "1", "text": "0.5"})
    mistake = WORKSHEET.variant(2, lang).blanks[0].wrong[0]
    tab._send({"do": "show", "part": "1", "mistake": mistake.id}, {"do": "show", "student": 1})
    assert third_person(mistake.title, lang) in page_html(tab) and 'class="both"' in page_html(tab)
    tab.reload()
    assert [row[-3:] for row in marks_file(tab)[:2]] == [["3", "3", ""], ["2.5", "3", ""]]
    assert tab.history[tab.place][0] == f"marking?lang={lang}"
    tab._send({"do": "paste_answers", "text": "nothing"})
    assert tab.session.current.complaint and len(marks_file(tab)) == 8
    tab._send({"do": "paste_answers", "text": as_csv(answers()[:3])}, {"do": "answers", "what": "restore"})
    assert marks_file(tab)[1][-3] == "2.5"
    tab._send({"do": "answers", "what": "forget"})
    assert "Student 1" not in json.dumps(tab.entries) + page_html(tab)


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("cells", [["", " ", ""], ["absent"] * 3, ["缺考", "", ""], ["-", "<i>ill", ""]])
def test_an_absent_student_is_one_row_to_check_and_gets_no_mark_unasked(lang, cells):
    tab, rows = marking(lang), class_rows(WORKSHEET, 8)
    rows[1][2:], rows[2][2:] = cells, ["-", "", ""]
    tab._send({"do": "paste_answers", "text": as_csv(rows)})
    assert tab.session.regions()["checks"]().count("<li") == 1 + 3
    tab._send({"do": "decide", "what": "zero_blanks", "text": "True"})
    checks = Screen("", lang, tab.session.regions()["checks"]())
    assert sum(each.tag == "li" for each in checks.elements) == 1
    absent, present = marks_file(tab)[:2]
    assert absent[2:-1] == ["", "", "", "", "3"] and absent[-1].endswith(("absent?", "缺交？"))
    assert max(cells, key=len).strip() in absent[-1] and "<i>ill" not in page_html(tab)
    assert present[2:] == ["0", "0", "0", "0", "3", ""]
    assert lookup("marking.feedback.no_answers", lang) in feedback_html(tab.session.current.marks)
    tab._send(json.loads(checks.controls(accept="no_answers")[0]["data-send"]))
    tab._send({"do": "decide", "what": "zero_blanks", "text": "False"})
    tab.reload()
    assert marks_file(tab)[0][2:] == present[2:]
    tab._send({"do": "show", "student": 0})
    assert lookup("marking.unsure.blank", lang) in page_html(tab)


def test_the_average_is_of_settled_totals_and_says_who_is_left_out():
    tab, rows = marking(), class_rows(WORKSHEET, 8)
    rows[1][2:], rows[2][2] = ["3-Feb", "1 or 2", ""], "?"
    tab._send({"do": "paste_answers", "text": as_csv(rows)})
    assert [row[5] for row in marks_file(tab)[:3]] == ["", "2", "3"]
    assert tab.session.regions()["checks"]().count("<li") == 4
    assert "3 of 3. Students counted: 6. Not counted until you have checked them: 2." in page_html(tab)
    tab._send({"do": "decide", "row": 0, "left_out": True})
    tab._send({"do": "decide", "row": 1, "mark": "1", "text": "0"})
    assert "Average: 2.86 of 3." in page_html(tab)


def test_no_marks_are_given_against_another_seed_until_the_teacher_insists():
    tab = marking()
    tab._send({"do": "paste_answers", "text": as_csv(answers())})
    tab.open(ADDRESS.replace("seed=7", "seed=8"))
    tab.go("marking")
    assert "another seed" in page_html(tab) and marks_file(tab) is None and "marks.csv" not in page_html(tab)
    tab._send({"do": "decide", "what": "confirm", "code": tab.session.current.worksheet().code})
    assert len(marks_file(tab)) == 8


def test_names_can_be_read_again_in_another_encoding():
    page, rows = state.MarkingState(lambda: WORKSHEET), answers()
    rows[1][0] = "Élève n° 1 çà et là"
    page.take_files("answers", [Source("answers.csv", as_csv(rows).encode("cp1252"))])
    page.handle({"do": "decide", "row": 0, "mark": "1", "text": "1"})
    page.handle({"do": "answers", "what": "encoding", "text": "cp1252"})
    page.work(seconds=60)
    assert (page.marks.scripts[0].name, page.marks.scripts[0].total) == (rows[1][0], 3)
    assert "Windows-1252" in plain(next(notices(page.marks)), "en")


def test_a_long_job_shows_its_progress():
    page = state.MarkingState(lambda: WORKSHEET)
    page.handle({"do": "paste_answers", "text": as_csv(answers())})
    done = []
    while page.work(seconds=0):
        done.append(page.job[0].done)
    assert done == sorted(done) and len(set(done)) > 3 and len(page.marks.scripts) == 8


def test_what_a_tab_kept_opens_whole_and_damage_is_ignored():
    page = state.MarkingState(lambda: WORKSHEET)
    for key in KEPT.keys() - {"title", "encoding", "confirmed", "blanks_get_zero"}:
        page.resume({**KEPT, key: 5})
        assert page.sheet is None
    page.resume(KEPT)
    assert json.loads(json.dumps(page.saved())) == KEPT
    page.work(seconds=60)
    assert [(script.name, script.variant, script.total) for script in page.marks.scripts] == [("007", 2, 1.5)]


@on_both_hosts
def test_marking_a_file_in_a_browser(visit):
    page = visit(ADDRESS.replace("?lang=en", ""), ready="h1")
    page.locator("nav.teaching").get_by_role("link", name="Marking").click()
    expect(page.get_by_test_id("homework")).to_contain_text(WORKSHEET.code)
    file = {"name": "answers.csv", "mimeType": "text/csv", "buffer": as_csv(answers()).encode()}
    page.get_by_test_id("answers").locator("input[type=file]").set_input_files(file)
    checks = page.get_by_test_id("checks")
    expect(checks).to_contain_text("into a date")
    page.get_by_test_id("mistakes").get_by_role("button").first.click()
    expect(page.locator(".opened .both")).to_be_visible()
    scan(page)
    checks.get_by_label("Answer to 1 of").fill("")
    page.keyboard.type(WORKSHEET.variant(1).blanks[0].text)
    expect(checks).to_contain_text("Nothing is left to check")
    reload(page)
    with page.expect_download() as download:
        press(page, "Marks (CSV)")
    assert download.value.path().read_text("utf-8-sig").splitlines()[1] == f"{NAME},1,1,1,1,3,3,"
    assert "Student" not in page.url + page.evaluate("JSON.stringify(localStorage)")
