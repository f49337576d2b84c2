"""Problems with several parts: their variants, answers, conventions and printed sheets."""

import re
from collections import Counter
from dataclasses import replace
from itertools import count

import numpy as np
import pytest
from drawn import tables_of
from sklearn import metrics as sk

from metrics_core import InputError
from metrics_core.homework.batch import Batch, write_files
from metrics_core.homework.drawing import places_of
from metrics_core.homework.plan import MetricProblem, Question, Situation, Table
from metrics_core.homework.situations import ready_made
from metrics_core.homework.worksheet import Worksheet
from metrics_core.locales import LANGUAGES
from metrics_core.practice import problems
from metrics_core.practice.answers import finest_unit

READY = ready_made()
FIVE = tuple(READY[name] for name in ("counting", "screening", "averages", "thresholds", "errors"))


def ask(name, threshold=None, **options):
    return Question(
        "metric", name, 1, tuple(sorted(options.items())), None, () if threshold is None else (threshold,)
    )


def samples(table):
    pairs = [(u, v) for u, row in enumerate(table.cells) for v, n in enumerate(row) for _ in range(n)]
    return zip(*pairs, strict=True)


def at(table, threshold):
    return [0 if score >= threshold else 1 for score in table.predicted]


def expected(name, table):
    """Each blank of a ready-made problem by scikit-learn or by hand. Class 0 is positive."""
    true, given = samples(table) if table.kind == "matrix" else (table.true, table.predicted)
    positive = [label == 0 for label in true]
    match name:
        case "counting":
            ratios = sk.precision_recall_fscore_support(true, given, pos_label=0, average="binary")[:3]
            return [*sk.confusion_matrix(true, given).ravel(), *ratios]
        case "screening":
            (tp, fn), (fp, tn) = table.cells
            return [(tp + tn) / 1000, tp / (tp + fn), tp / (tp + fp)]
        case "averages":
            precision, recall, *_ = sk.precision_recall_fscore_support(true, given)
            return [precision[1], recall.mean(), sk.accuracy_score(true, given)]
        case "thresholds":
            matrices = [sk.confusion_matrix(true, at(table, t), normalize="true") for t in (0.7, 0.5, 0.3)]
            rates = [matrix[row, 0] for row in (1, 0) for matrix in matrices]
            return [
                sk.precision_score(true, at(table, 0.5), pos_label=0),
                *rates,
                sk.roc_auc_score(positive, given),
            ]
        case "probabilities":
            losses = sk.brier_score_loss(positive, given), sk.log_loss(positive, given)
            return [sk.accuracy_score(true, at(table, 0.5)), *losses]
        case "errors":
            return [f(true, given) for f in (sk.mean_absolute_error, sk.root_mean_squared_error, sk.r2_score)]
        case "search":
            (row,) = table.cells
            return [
                sum(row[:5]) / 5,
                sum(row[:5]) / sum(row),
                sk.average_precision_score(row, range(10, 0, -1)),
            ]


@pytest.mark.parametrize("name", READY)
def test_answers_are_right_and_the_same_in_both_languages(name):
    english, chinese = [Worksheet((READY[name],), 5, 11) for _ in LANGUAGES]
    variants = zip(chinese.variants("zh"), english.variants("en"), tables_of(english, 0), strict=True)
    for translated, variant, table in variants:
        numbers = [blank for blank in variant.blanks if not blank.choices]
        assert [blank.value for blank in numbers] == pytest.approx(expected(name, table))
        assert [(b.label, b.text) for b in translated.blanks] == [(b.label, b.text) for b in variant.blanks]
        assert all(
            abs(wrong.value - b.value) > (0 if b.is_count else 1.002 * finest_unit(b.value))
            for b in numbers
            for wrong in b.wrong
        )
        assert sum(blank.marks for blank in variant.blanks) == pytest.approx(variant.marks)
    assert english.code == chinese.code


@pytest.mark.parametrize("name", READY)
def test_variants_differ_but_resemble_the_teachers_table(name):
    model, worksheet = READY[name].table, Worksheet((READY[name],), 30, 3)
    tables = tables_of(worksheet, 0)
    assert len(set(tables)) == 30
    for table in tables:
        assert len(table.true) == len(model.true) and np.shape(table.cells) == np.shape(model.cells)
        assert list(map(sum, table.cells)) == list(map(sum, model.cells))
        if table.kind in ("rows", "scores"):
            assert abs(table.true.count(0) - model.true.count(0)) <= 1
        if table.kind in ("scores", "numbers"):
            assert places_of(table.predicted) <= places_of(model.predicted)
    answers = Counter(tuple(blank.text for blank in variant.blanks) for variant in worksheet.variants())
    assert max(answers.values()) <= 3


def test_every_variant_has_the_teachers_ties_and_so_the_same_blanks():
    table = Table("scores", (1, 1, 0, 1, 0, 0), (80, 60, 60, 40, 30, 30))
    plan = Situation(
        table, (Question("curve", "precision_recall_curve"), ask("roc_auc_score")), ("a", "b"), 1
    )
    worksheet = Worksheet((plan,), 12, 1)
    assert {tuple(blank.label for blank in variant.blanks) for variant in worksheet.variants()} == {
        (*[f"1a.{n}" for n in range(1, 9)], "1b")
    }
    assert all(
        0 < score < 100 and not score % 10 for table in tables_of(worksheet, 0) for score in table.predicted
    )
    assert "half a pair" in worksheet.variant(1).parts[1].prompt_text


@pytest.mark.parametrize(
    ("table", "question"),
    [
        (Table("rows", (0, 1), (0, 1)), ask("f1_score")),
        (Table("matrix", cells=((0, 0), (0, 5))), ask("accuracy_score")),
        (Table("scores", (0, 1), (0.5, 0.5)), ask("log_loss")),
        (Table("scores", (0, 1, 1), (0, 1, 1)), ask("precision_score", 7)),
        (Table("numbers", (0, 0), (0, 0)), ask("mean_squared_log_error")),
        (Table("numbers", (1, 2), (0.001, 3)), ask("mean_gamma_deviance")),
        (Table("ranking", cells=((1, 1),)), ask("ndcg_score")),
    ],
)
def test_a_table_with_few_neighbours_still_gives_every_student_an_answer(table, question):
    classes = () if table.kind in ("numbers", "ranking") else ("a", "b")
    worksheet = Worksheet((Situation(table, (question,), classes, 1 if classes else None),), 20, 1)
    assert all(np.isfinite(variant.blanks[0].value) for variant in worksheet.variants())


def test_a_generator_that_never_gives_a_fit_problem_is_given_up(monkeypatch):
    draws, drawn = count(), problems.make_problem("accuracy_score", 1, 1).data
    perfect = replace(drawn, predicted=drawn.true)
    monkeypatch.setitem(problems.GENERATORS, "accuracy_score", lambda *_: (next(draws), perfect)[1])
    assert float(problems.make_problem("accuracy_score", 1, 1).derivation) == 1 and next(draws) == 2_000


def test_other_problems_and_more_variants_leave_a_problem_as_it_was():
    few = Worksheet((READY["errors"],), 2, 5)
    more = Worksheet((MetricProblem("f1_score"), READY["errors"], READY["errors"]), 4, 5)
    assert tables_of(few, 0) == tables_of(more, 1)[:2] != tables_of(more, 2)[:2]
    fixed = Worksheet((replace(READY["errors"], is_fixed=True),), 3, 5)
    assert tables_of(fixed, 0) == [READY["errors"].table] * 3


def test_a_matrix_follows_its_layout_and_names_its_mistakes():
    table = Table("scores", (0, 0, 0, 1, 1, 1), (0.9, 0.8, 0.5, 0.7, 0.6, 0.1))
    plan = Situation(
        table, (Question("matrix", thresholds=(0.5,)),), ("ill", "well"), 0, False, is_fixed=True
    )
    (part,) = Worksheet((plan,), 1, 1).variant(1).parts
    assert (part.grid.rows[0], part.grid.columns[1]) == ("Predicted ill", "Actually well")
    assert [(blank.label, blank.text) for blank in part.blanks] == [
        ("1a.1", "3"),
        ("1a.2", "2"),
        ("1a.3", "0"),
        ("1a.4", "1"),
    ]
    assert [(w.id, w.value) for w in part.blanks[2].wrong] == [
        ("strict_threshold", 1),
        ("matrix_transposed", 2),
        ("classes_reversed", 2),
    ]


@pytest.mark.parametrize(
    ("name", "question", "said"),
    [
        ("counting", ask("f1_score"), "The positive class is “scam”"),
        ("screening", ask("recall_score"), "the rows are the actual classes"),
        ("averages", ask("f1_score", average="micro"), "add up the counts before dividing"),
        ("averages", ask("cohen_kappa_score", weights="linear"), "in the order “bear”, “cow”, “dog”"),
        ("thresholds", ask("recall_score", 0.5), "“defective” when the score is ≥ 0.5"),
        ("thresholds", ask("expected_calibration_error"), "bins of equal width"),
        ("thresholds", ask("minimum_expected_cost"), "A false positive costs 1"),
        ("probabilities", ask("log_loss"), "natural logarithms"),
        ("errors", ask("huber_loss"), "δ = 1"),
        ("errors", ask("mean_pinball_loss"), "α = 0.5"),
        ("search", ask("dcg_score", log_base=10), "to base 10"),
        ("search", ask("mean_average_precision", k=3), "divide by the number of relevant items"),
    ],
)
def test_a_question_states_its_conventions_even_in_an_exam(name, question, said):
    (problem,) = (
        Worksheet((replace(READY[name], questions=(question,)),), 1, 1, is_exam=True).variant(1).problems
    )
    assert said in problem.plain_html + problem.parts[0].prompt_text


def test_choices_are_shuffled_for_each_variant():
    question = Question("choice", text="Which?", choices=("yes", "no", "maybe"))
    blanks = [variant.blanks[0] for variant in Worksheet((Situation(None, (question,)),), 12, 1).variants()]
    assert {blank.text for blank in blanks} == set("ABC")
    assert all(blank.choices["ABC".index(blank.text)].text == "yes" for blank in blanks)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_sheets_hold_no_answer_or_seed_and_an_exam_has_no_steps(lang):
    worksheet = Worksheet(FIVE, 2, 987654321)
    files = {name: data.decode(errors="replace") for name, data in write_files(worksheet, lang).items()}
    body = files["students.html"].partition('<div class="paper">')[2]
    assert body.count('class="page"') == body.count('class="name"') == body.count(worksheet.code) == 4
    assert [name for name, text in files.items() if "987654321" in text] == ["key.html"]
    header, *rows = [line.split(",") for line in files["answers.csv"].split()]
    assert header[:6] == ["variant", "1a.1", "1a.2", "1a.3", "1a.4", "1b"]
    assert rows[1] == ["2", *[blank.text for blank in worksheet.variant(2).blanks]]
    assert not [
        answer for row in rows for answer in row if re.fullmatch(r"0\.\d{3}", answer) and answer in body
    ]
    exam = write_files(replace(worksheet, is_exam=True), lang, ["students.html"])["students.html"].decode()
    assert 'class="fill"' in body and 'class="fill"' not in exam


def test_a_teachers_words_stay_text():
    mark = "<img src=x>{n}`a`$b$"
    questions = (
        replace(ask("f1_score"), text=mark),
        Question("matrix"),
        Question("choice", text=mark, choices=(mark, "no"), why=mark),
    )
    plan = replace(
        READY["counting"], questions=questions, classes=(mark, "=1+1"), story=mark, title=mark, sample=mark
    )
    files = write_files(Worksheet((plan,), 2, 1, mark), "en")
    for name in "students.html", "key.html":
        assert b"<img" not in files[name] and b"&lt;img src=x&gt;{n}`a`$b$" in files[name]
    assert b"=" not in files["answers.csv"]


def test_a_batch_that_keeps_stopping_writes_the_same_files():
    batch, progress = Batch(Worksheet(FIVE[:2], 3, 1), "en"), []
    while not batch.is_finished:
        batch.advance(0)
        progress.append(batch.done)
    assert progress[:3] == [1, 2, 3] and batch.files == write_files(Worksheet(FIVE[:2], 3, 1), "en")


def test_a_worksheet_past_its_limits_is_refused():
    with pytest.raises(InputError, match="1 to 200 variants"):
        Worksheet(FIVE * 2, 200, 1)
    with pytest.raises(InputError, match="at most 30 problems"):
        Worksheet(FIVE * 7, 1, 1)


@pytest.mark.parametrize("positive", [0, 1])
def test_the_working_counts_the_stated_positive_class(positive):
    table = Table("matrix", cells=((40, 10), (5, 45)))
    plan = Situation(
        table, (ask("accuracy_score"), ask("matthews_corrcoef")), ("cat", "dog"), positive, is_fixed=True
    )
    for part in Worksheet((plan,), 1, 1).variant(1).parts:
        assert f"TP = {(40, 45)[positive]}," in part.working[0]


def test_mistakes_that_parts_and_variants_share_are_those_of_each_alone():
    for variant in Worksheet(FIVE, 3, 4).variants():
        for wrong in [wrong for part in variant.parts for wrong in part.blanks[0].wrong if wrong.rework]:
            found = wrong.finding
            assert (found.id, found.value, found.describe()) == (
                wrong.id,
                wrong.value,
                f"{wrong.title} {wrong.text}",
            )
