"""Marking the answers that a class gave on paper."""

import csv
import io
import re
from dataclasses import replace
from datetime import date

import openpyxl
import pytest
from classes import as_csv, class_rows, marked

from metrics_core import InputError
from metrics_core.homework.marking import checks, reports
from metrics_core.homework.marking.answer_sheet import column_roles, read_answers, variant_number
from metrics_core.homework.marking.judging import Judgement, judge_choice, judge_number, read
from metrics_core.homework.marking.summary import summaries, third_person
from metrics_core.homework.plan import MetricProblem, Question, Situation, Table
from metrics_core.homework.situations import ready_made
from metrics_core.homework.variant import Blank, Choice, WrongAnswer
from metrics_core.homework.worksheet import Worksheet, make_worksheet
from metrics_core.locales import lookup, plain
from metrics_ui.cli import main

# TP 4, FN 2, FP 1, TN 5: precision 4/5, recall 2/3 and F1 8/11.
_FIXED = Situation(
    Table("rows", (0,) * 6 + (1,) * 6, (0, 0, 0, 0, 1, 1, 0, 1, 1, 1, 1, 1)),
    ready_made()["counting"].questions,
    ("scam", "normal"),
    positive=0,
    is_fixed=True,
    title="Scams",
)
FIXED = Worksheet((_FIXED,), 1, 1)
HEADER = ["student", "variant", "1a.1", "1a.2", "1a.3", "1a.4", "1b", "1c", "1d"]
RIGHT = ["4", "2", "1", "5", "0.8", "2/3", "0.727"]
VARIED = Worksheet((ready_made()["screening"], ready_made()["errors"]), 6, 11)


def kinds(*answers, worksheet=FIXED):
    [script] = marked(worksheet, [HEADER, ["007", "1", *answers]]).scripts
    return [result.judgement.kind for result in script.results], script.total


def table_of(marks):
    return list(csv.reader(io.StringIO(reports.FILES["marks.csv"](marks).decode("utf-8-sig"))))


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        *[
            (text, "right")
            for text in ("0.667", "2/3", "'4/6", "66.7%", "0,667", "０．６６７", "=1-1/3", ".66667")
        ],
        *[(text, "right") for text in ("P = 4/6 = 0.667", "约0.667。")],
        ("0.668", "early"),
        ("0.67", "rough"),
        ("0.666", "truncated"),
        *[(text, "mistake") for text in ("0.571", "4/7", "0.57")],
        ("0.2", "wrong"),
        *[(text, "blank") for text in ("", "-", "/", "——", "未做", "不会。", "N/A")],
        *[(text, "unreadable") for text in ("?", "0.667k", "about half", "#DIV/0!", "1/0", "0.6 or 0.7")],
        ("1,250", "comma"),
        *[(text, "scaled") for text in ("66.7", "667")],
    ],
)
def test_an_answer_is_read_as_practice_reads_it(text, kind):
    blank = Blank(
        "1", "", 1, 2 / 3, find_wrong=lambda: [WrongAnswer("a", 4 / 7, "", "")], find_early=lambda: [0.668]
    )
    answer = read(text)
    assert (answer if isinstance(answer, Judgement) else judge_number(blank, answer)).kind == kind


@pytest.mark.parametrize(
    "text",
    [
        "2027-02-03",
        "2027-03-02 00:00:00",
        "2/3/2027",
        "02.03.27",
        "3-Feb",
        "Mar-02",
        "2月3日",
        "2027年2月3日",
        "46421",
    ],
)
def test_a_date_is_never_taken_for_arithmetic(text):
    assert read(text) == Judgement("date", readings=["2/3", "3/2"])


def test_a_slip_in_the_matrix_is_marked_down_once():
    assert kinds(*RIGHT) == (["right"] * 7, 5)
    assert kinds("3", "2", "1", "5", "0.75", "0.6", "2/3") == (
        ["wrong", *["right"] * 3, *["carried"] * 3],
        4.5,
    )
    assert kinds("4", "2", "1", "5", "0.5", "2/3", "4/7")[0][-1] == "carried"
    assert kinds("0", "0", "0", "0", "0.1", "0.2", "0.3")[1] == 0
    assert kinds("4", "2.5", "-1", "5", *RIGHT[4:]) == (["right", "no_count", "no_count", *["right"] * 4], 4)
    turned = replace(FIXED, plans=(replace(_FIXED, truth_in_rows=False),))
    assert kinds("4", "3", "2", "5", "4/7", "2/3", "8/13", worksheet=turned)[0][-3:] == [
        "carried",
        "right",
        "carried",
    ]


def test_one_count_that_equals_its_mirror_image_is_not_a_transposed_matrix():
    assert kinds("4", "1", "2", "5", *RIGHT[4:])[0][:4] == ["right", "mistake", "mistake", "right"]
    assert kinds("4", "1", "1", "5", *RIGHT[4:])[0][:4] == ["right", "wrong", "right", "right"]


def test_another_convention_is_named_and_can_be_given_credit():
    macro = Question("metric", "f1_score", options=(("average", "macro"),))
    table = Table("matrix", cells=((2, 2, 0), (0, 1, 1), (0, 0, 1)))
    worksheet = Worksheet((Situation(table, (macro,), ("a", "b", "c"), is_fixed=True, title="F1"),), 1, 1)
    rows = [["student", "variant", "1"], ["1", "1", "0.638"]]
    marks = marked(worksheet, rows)
    assert (marks.scripts[0].results[0].judgement.kind, marks.scripts[0].total) == ("convention", 0)
    assert "accepted convention" in reports.feedback_html(marks)
    assert marked(worksheet, rows, credits={"convention": 0.5}).scripts[0].total == 0.5


def test_whatever_is_in_doubt_is_left_unmarked_and_named():
    rows = [
        [*HEADER, "notes"],
        ["007", "1", *RIGHT, ""],
        ["008", "1", *RIGHT[:4], "", "3-Feb", "x", "late"],
        ["009", "4", *RIGHT, ""],
        ["００７", "1", *RIGHT, ""],
        ["", "1", *RIGHT, ""],
    ]
    header, *table = table_of(marks := marked(FIXED, rows))
    assert header == ["student", "variant", "1a", "1b", "1c", "1d", "total", "out_of", "to_check"]
    assert table[1][:-1] == ["008", "1", "2", "", "", "", "2", "5"]
    assert table[2][:-1] == ["009", "4", "", "", "", "", "", "5"]
    said = ["more than once", "into a date", "not a variant from 1 to 1", "more than once", "No name"]
    assert all(words in row[-1] for words, row in zip(said, table, strict=True))
    assert "could not be read" in table[1][-1] and "No answer to 1b" in table[1][-1]
    assert [plain(notice, "en") for notice in checks.notices(marks)] == [
        "These columns were not used: “notes”."
    ]
    decisions = {
        "mended": {(1, "1c"): "2/3", (2, "variant"): "1"},
        "given": {(1, "1d"): "0,5"},
        "left_out": {3},
        "accepted": {(4, "no_name")},
        "blanks_get_zero": True,
    }
    assert [row[-3:] for row in table_of(marked(FIXED, rows, **decisions))[1:]] == [
        [total, "5", ""] for total in ("5", "3.5", "5", "5")
    ]
    assert "from 0 to 1" in table_of(marked(FIXED, rows, given={(0, "1b"): "2"}))[1][-1]


def test_a_missing_column_is_not_taken_for_blank_answers():
    marks = marked(FIXED, [HEADER[:-1], ["007", "1", *RIGHT[:-1]]], blanks_get_zero=True)
    assert table_of(marks)[1][-4:] == ["", "4", "5", "No column holds the answers to 1d."]


@pytest.mark.parametrize(
    ("header", "roles"),
    [
        ("Student ID|Name|Variant (BCDFG)|Q1(a) 1|1A.2 FN|Question 2", "student|student|variant|1a.1|1a.2|2"),
        ("学号|姓名|份号|第1题（a）1|１ａ．２|第2题", "student|student|variant|1a.1|1a.2|2"),
        ("who|version|2|2|1a.1|total", "student|variant|2||1a.1|"),
    ],
)
def test_headings_are_read_as_people_write_them(header, roles):
    sheet = read_answers(f"Week 3\n\n{header.replace('|', ';')}\n1;2;3;4;5;6\n")
    assert "|".join(column_roles(sheet, ["1a.1", "1a.2", "2"], {})) == roles and sheet.lines == [4]
    assert {variant_number(text) for text in ("3", "V3", "3.0", "第３份", "BCDFG-3", "Variant 3")} == {3}


def as_xlsx(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


def test_files_as_they_are_saved_give_the_same_marks():
    rows = class_rows(VARIED, 8, right=0.7)
    rows[1][0] = "学生一"
    commas = [rows[0], *[[cell.replace(".", ",") for cell in row] for row in rows[1:]]]
    numbers = [rows[0], *[[row[0], *[c if c.isalpha() else float(c) for c in row[1:]]] for row in rows[1:]]]
    expected = table_of(marked(VARIED, rows))
    assert expected[2][0] == "0002"
    files = as_csv(rows).encode("utf-8-sig"), as_csv(rows).encode("gbk"), as_csv(rows, "\t").encode("utf-16")
    for content in *files, as_csv(commas, ";"), as_xlsx(numbers), as_csv(rows[1:]), as_csv([*rows, rows[0]]):
        assert table_of(marked(VARIED, content)) == expected
    dated = marked(FIXED, as_xlsx([HEADER, ["007", 1, 4, 2, 1, 5, 0.8, date(2027, 2, 3), 0.727]]))
    assert dated.scripts[0].results[5].judgement.readings == ["2/3", "3/2"]


@pytest.mark.parametrize(
    ("content", "id"),
    [
        ("student,variant,1\n", "none"),
        (b"", "none"),
        ("1\n2\n", "one_column"),
        ("a,1\n" * 2100, "many_students"),
        ("a" * 2**22, "large"),
    ],
    ids=range(5),
)
def test_what_cannot_be_marked_is_refused(content, id):
    with pytest.raises(InputError) as raised:
        read_answers(content)
    assert raised.value.id == f"answers.{id}" and raised.value.message("zh")


def test_answers_to_another_seed_or_variant_are_noticed():
    rows = class_rows(VARIED, 12, right=0.8)
    marks = marked(VARIED, rows)
    assert checks.wrong_worksheet(marks) is None and not any(script.queries for script in marks.scripts)
    assert checks.wrong_worksheet(marked(replace(VARIED, seed=12), rows)).key == "marking.doubt.seed"
    rows = class_rows(VARIED, 12)
    rows[1][1], rows[2][1] = "5", ""
    first, second, *_ = marked(VARIED, rows).scripts
    assert (first.queries, first.likelier_variant, first.total) == (["other_variant"], 1, None)
    assert (second.queries, second.likelier_variant, second.total) == (["no_variant"], 2, None)
    rows[0][1] = "variant (BCDFG)"
    assert "for homework BCDFG" in plain(checks.wrong_worksheet(marked(VARIED, rows)), "en")


def test_a_column_of_another_parts_answers_is_noticed():
    rows = class_rows(VARIED, 8)
    for row in rows[1:]:
        row[2] = "0.0123"
    [notice] = checks.notices(marked(VARIED, rows))
    assert "Hardly any answer to 1a is right" in plain(notice, "en")


def test_names_stay_text():
    names = ["=1+1", "+1", "-1", "@SUM(A1)", "＝1", "a;=1+1", "007", "<b>&", "2/3"]
    marks = marked(FIXED, [HEADER, *[[name, "1", *RIGHT] for name in names]])
    guarded = ["'=1+1", "'+1", "'-1", "'@SUM(A1)", "'＝1", "a;'=1+1", *names[6:]]
    assert [row[0] for row in table_of(marks)[1:]] == guarded
    sheet = openpyxl.load_workbook(io.BytesIO(reports.FILES["marks.xlsx"](marks))).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(name, "s") for name in names]
    assert sheet["G2"].value == 5
    assert (
        "<bdi>&lt;b&gt;&amp;</bdi>" in reports.feedback_html(marks)
        and "007" not in reports.mistakes_html(marks).split("</style>")[-1]
    )


def test_the_blank_sheet_takes_text_and_names_its_worksheet():
    book, file = openpyxl.load_workbook(io.BytesIO(reports.answer_form_xlsx(FIXED, "en"))), io.BytesIO()
    assert [cell.value for cell in book.active[1]] == ["Student", f"Variant ({FIXED.code})", *HEADER[2:]]
    assert {book.active.column_dimensions[letter].number_format for letter in "AI"} == {"@"}
    book.active.append(["007", "1", *RIGHT])
    book.save(file)
    assert table_of(marked(FIXED, file.getvalue()))[1] == ["007", "1", "2", "1", "1", "1", "5", "5", ""]
    assert checks.wrong_worksheet(marked(VARIED, file.getvalue())).key == "marking.doubt.code"


def test_a_matrix_in_another_books_layout_is_named():
    tn, fp, fn, tp = RIGHT[:4]
    layouts = {"classes_reversed": [tp, fn, fp, tn], "both_reversed": [tp, fp, fn, tn]}
    for id, cells in layouts.items():
        matrix, *_ = summaries(marked(FIXED, [HEADER, ["1", "1", *cells, *RIGHT[4:]]]))
        assert [mistake.cause.id for mistake in matrix.mistakes] == [id]


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_mistakes_are_counted_by_part_and_told_to_each_student(lang):
    mean, turned = [*RIGHT[:6], "0.733"], ["4", "1", "2", "5", *RIGHT[4:]]
    papers = [RIGHT, mean, mean, turned, ["4", "1", "1", "6", *RIGHT[4:6], "0.123"]]
    marks = marked(FIXED, [HEADER, *[[str(n), "1", *paper] for n, paper in enumerate(papers)]], lang)
    matrix, _, _, f1 = summaries(marks)
    assert [(m.cause.id, len(m.scripts)) for m in matrix.mistakes] == [("matrix_transposed", 1), ("wrong", 1)]
    assert (f1.right, f1.answered, [len(m.scripts) for m in f1.mistakes]) == (2, 5, [2, 1])
    pages = reports.feedback_html(marks).split("<article")[1:]
    assert [f1.mistakes[0].cause.title in page for page in pages] == [False, True, True, False, False]
    assert f1.part.working_html in pages[4]
    counted = {"en": "<b>2 ×</b> Took the arithmetic mean", "zh": "<b>2 人</b> 取了精确率与召回率的算术平均"}
    assert counted[lang] in reports.mistakes_html(marks)


def test_a_choice_is_its_letter_or_its_text():
    worksheet = Worksheet(
        (Situation(None, (Question("choice", text="?", choices=("Yes", "No"), why="So."),), title="Q"),), 1, 1
    )
    letter = worksheet.variant(1).blanks[0].text
    answers = [letter, f"（{letter.lower()}）", "yes", "No", "AB", "1"]
    marks = marked(worksheet, [["student", "1"], *enumerate(answers)])
    assert [script.results[0].mark for script in marks.scripts] == [1, 1, 1, 0, None, None]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        *[
            (text, "right")
            for text in ("选A", "A、", "答案：Ａ", "选项A。", "Option a", "A) A model", "a model")
        ],
        *[(text, "mistake") for text in ("不会", "B. 不会")],
        *[(text, "no_choice") for text in ("A or B", "A、B", "不选A", "B. A model", "C")],
        *[(text, "blank") for text in ("-", "未做")],
    ],
)
def test_a_choice_is_read_as_students_write_it(text, kind):
    choices = Choice("1", "A", "A model", "", True), Choice("2", "B", "不会", "", False)
    assert judge_choice(Blank("1", "", 1, choices=choices), text).kind == kind


def fixed(table, *questions):
    return Worksheet((replace(_FIXED, table=table, questions=questions),), 1, 1)


def test_an_answer_that_is_right_to_its_places_is_first_of_all_that():
    # F1 is 6/11, and the arithmetic mean is 0.55.
    worksheet = fixed(Table("matrix", cells=((3, 3), (2, 4))), Question("metric", "f1_score"))
    marks = marked(worksheet, [["student", "1"], ["1", "0.55"], ["2", "0.550"]], credits={"rough": 1})
    assert [script.total for script in marks.scripts] == [1, 0]
    assert re.search("three decimal places.*same number: Took the arithmetic", reports.feedback_html(marks))
    assert [each.cause.id == "rough" for each in summaries(marks)[0].mistakes] == [True, False]


def test_a_known_mistake_comes_before_a_slipped_decimal_point():
    cost = Question("metric", "expected_cost", options=(("cost_matrix", ((0, 20), (1, 0))),))
    worksheet = fixed(Table("matrix", cells=((23, 17), (41, 919))), cost)
    total, slipped = marked(worksheet, [["student", "1"], ["1", "381"], ["2", "38.1"]]).scripts
    assert [cause.id for cause in total.results[0].judgement.causes] == ["total_cost_given"]
    assert slipped.results[0].judgement.readings == ["0.381"]
    assert kinds(*RIGHT[:4], "80", "66.7", "72.7")[0][4:] == ["scaled"] * 3


@pytest.mark.parametrize("curve", ["roc_curve", "precision_recall_curve"])
def test_swapped_rows_of_a_curve_are_named(curve):
    table = Table("scores", (0, 0, 1, 0, 1, 1, 0, 1, 1), (0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.35, 0.3, 0.1))
    worksheet = fixed(table, Question("curve", curve, thresholds=(0.7, 0.5, 0.3)))
    header, right = class_rows(worksheet, 1)
    swapped, one_slip = ["2", "1", *right[5:], *right[2:5]], ["3", "1", right[5], *right[3:]]
    [summary] = summaries(marked(worksheet, [header, right, swapped, one_slip]))
    named = {each.cause.id: [script.name for script in each.scripts] for each in summary.mistakes}
    assert named["coordinates_swapped"] == ["2"]


@pytest.mark.parametrize(
    ("lang", "header", "headings"),
    [
        ("zh", "序号,学号,姓名,班级,卷号,作业编号", "序号,学号,姓名,班级,卷号,总分,试卷满分,待核对"),
        ("zh", "座号,学号,姓名,班级,份号,卷号", "座号,学号,姓名,班级,卷号,总分,试卷满分,待核对"),
        ("en", "Seat,ID,Name,Class,Paper,Homework code", "Seat,ID,Name,Class,variant,total,out_of,to_check"),
    ],
)
def test_the_marks_keep_every_column_that_identifies_a_student(lang, header, headings):
    rows = [[*header.split(","), *HEADER[2:]], ["9", "007", "Student 1", "2B", "1", FIXED.code, *RIGHT]]
    first, second = table_of(marks := marked(FIXED, rows, lang))
    assert ",".join(first[:5] + first[-3:]) == headings and second[:5] + second[-3:-2] == [*rows[1][:5], "5"]
    assert not list(checks.notices(marks)) and not checks.wrong_worksheet(marks)
    rows[1][5] = "BCDFG"
    assert checks.wrong_worksheet(marked(FIXED, rows)).key == "marking.doubt.code"


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_teacher_is_not_addressed_as_the_student(lang):
    titles = [entry["title"] for entry in lookup("mistakes", lang).values() if "title" in entry]
    said = [third_person(title, lang) for title in titles]
    assert len(said) > 100 and not [text for text in said if re.search(r"你|\byour?\b", text, re.I)]
    assert third_person("你算的是准确率，题目要求的是错误率。", "zh") == "误算成准确率，题目要求的是错误率。"
    assert third_person("“若漏报，你应降低阈值”", "zh") == "“若漏报，你应降低阈值”"


def test_the_command_marks_only_against_the_right_homework(tmp_path, capsys):
    worksheet, answers = make_worksheet(["f1_score", "r2_score"], 2, 5, 1), tmp_path / "answers.csv"
    assert worksheet.plans[0] == MetricProblem("f1_score", 2)
    rows = class_rows(worksheet, 10)
    rows[1][2] = ""
    answers.write_text(as_csv(rows))
    command = ["mark", "f1_score", "r2_score", "--level", "2", "--variants", "5", "--answers", str(answers)]
    out = ["--out", str(tmp_path / "marked")]
    assert main(command + out) == 1 and "--seed" in capsys.readouterr().err
    assert main([*command, "--seed", "2", *out]) == 1 and "another seed" in capsys.readouterr().err
    assert not (tmp_path / "marked").exists()
    assert main([*command, "--seed", "1", *out]) == 0
    said = capsys.readouterr().err
    assert "Table row 2: No answer to 1." in said and "0001" not in said
    assert {path.name for path in (tmp_path / "marked").iterdir()} == set(reports.FILES)
    assert (
        main([*command, "--seed", "1", "--blanks-zero", *out]) == 1
        and "already exists" in capsys.readouterr().err
    )
    assert main([*command, "--seed", "1", "--blanks-zero"]) == 0
    assert capsys.readouterr().out.splitlines()[1:3] == ["0001,1,0,1,1,2,", "0002,2,1,1,2,2,"]
