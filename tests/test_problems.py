"""Problems, their marking, worksheets and walkthroughs."""

import hashlib
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from editing import pasted, send, visited
from test_oracle import oracle

import metrics_core as mc
from metrics_core.catalog import METRICS, SCORES
from metrics_core.locales import LANGUAGES, lookup
from metrics_core.practice.exercise import Exercise
from metrics_core.practice.moodle import moodle_xml
from metrics_core.practice.problems import LEVELS, make_problem
from metrics_core.practice.walkthroughs import challenges, guide, walkthroughs
from metrics_core.practice.worksheets import make_worksheet, student_sheets, worked_key
from metrics_core.render.numerals import score_text
from metrics_ui import cli
from metrics_ui.learning.worksheet_page import WorksheetPage
from metrics_ui.views.learning import (
    challenge_html,
    learn_heading_html,
    problem_html,
    stop_html,
    worksheets_html,
)

pytestmark = pytest.mark.filterwarnings("ignore:::sklearn", "ignore::UserWarning")


def entries(exercise, places=3):
    return {c.key: f"{c.quantity.number(c.at):.{places}f}" for group in exercise.groups for c in group.cells}


@pytest.mark.parametrize("level", LEVELS)
def test_200_seeds_give_solvable_problems_that_no_mistake_solves(scorer, level):
    metric, distinct = scorer, set()
    for seed in range(200):
        problem = make_problem(metric.name, level, seed)
        data, value = problem.data, problem.derivation.value
        if seed % 5 == 0:
            assert value == pytest.approx(
                oracle(metric.name, np.array(data.true), np.array(data.predicted), data.options)
            )
        assert not any(abs(finding.value - value) < 0.003 for finding in problem.findings)
        exercise = Exercise(problem.derivation)
        marks = exercise.mark(entries(exercise))
        assert set(marks.values()) == {"right"} and 2 <= len(marks) <= 18 and len(data.true) <= 10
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


def digest(problems):
    listed = [(p.id, p.data.true, p.data.predicted, sorted(p.data.options.items())) for p in problems]
    return hashlib.sha256(repr(listed).encode()).hexdigest()[:12]


# Teachers keep seeds. These digests must never change; a new metric adds a line.
PINNED = {
    "accuracy_score": "61b1df4d98a9",
    "precision_score": "2f083fc73086",
    "recall_score": "45dd5eaa6a16",
    "f1_score": "42db858cb6ac",
    "balanced_accuracy_score": "2cef7c1c03ab",
    "jaccard_score": "c0a2dbd25bad",
    "log_loss": "cde90e31d8a0",
    "top_k_accuracy_score": "0f20e1907642",
    "mean_absolute_error": "23443384f91c",
    "mean_squared_error": "a914ffa6d9cb",
    "root_mean_squared_error": "74cd6a9876c3",
    "median_absolute_error": "2f42c79c776b",
    "max_error": "17512305d6e0",
    "mean_absolute_percentage_error": "c7b9aff4cd0b",
    "mean_squared_log_error": "ed300fdc394e",
    "root_mean_squared_log_error": "e9b9503b046d",
    "adjusted_mutual_info_score": "a01696010ee1",
    "fbeta_score": "2b94c51807c5",
    "matthews_corrcoef": "8cc6e7de0368",
    "cohen_kappa_score": "8ad6c0873b5c",
    "hamming_loss": "30914adc52f8",
    "zero_one_loss": "052fd1d5f3a1",
    "roc_auc_score": "255c7281bb14",
    "average_precision_score": "90e1afe124d3",
    "auc": "ff01f91d1a81",
    "brier_score_loss": "3ba8e72fd529",
    "hinge_loss": "f19d0b10ea5c",
    "d2_log_loss_score": "353b6413ed6f",
    "d2_brier_score": "e1b9c63c623a",
    "r2_score": "f522a370f613",
    "explained_variance_score": "8be9544b864b",
    "mean_pinball_loss": "a12dd9a3a5aa",
    "mean_poisson_deviance": "b29eb5205518",
    "mean_gamma_deviance": "0044d488d4ec",
    "mean_tweedie_deviance": "06acd799210d",
    "d2_absolute_error_score": "a7f233d8f2c3",
    "d2_pinball_score": "6801adb0ba57",
    "d2_tweedie_score": "807b0b571faa",
    "adjusted_rand_score": "fc4b2076132c",
    "normalized_mutual_info_score": "4dfd3081b6ec",
    "rand_score": "2dbf8e6cfcad",
    "mutual_info_score": "16332d98f24b",
    "homogeneity_score": "e57d54c44abd",
    "completeness_score": "2344733a9d8b",
    "v_measure_score": "e25883495b73",
    "fowlkes_mallows_score": "38db052f5671",
    "silhouette_score": "9a6a3c4e3bc1",
    "calinski_harabasz_score": "8792b450bb26",
    "davies_bouldin_score": "4c91d0414af6",
    "ndcg_score": "916888749677",
    "dcg_score": "6bfe888b11ae",
    "coverage_error": "b6199c3ae0d5",
    "label_ranking_average_precision_score": "a24d1821e856",
    "label_ranking_loss": "91b5ea170637",
}


def test_a_seed_gives_the_same_worksheet_in_every_release(scorer):
    metric = scorer
    variants = [
        variant
        for level in LEVELS
        for variant in make_worksheet([metric.name], level, 30, seed=2027).variants
    ]
    assert digest([problem for (problem,) in variants]) == PINNED[metric.name]


def test_more_variants_or_metrics_leave_the_others_as_they_were():
    few, more = (
        make_worksheet(["f1_score"], 2, 2, 5),
        make_worksheet(["log_loss", "f1_score", "f1_score"], 2, 4, 5),
    )
    assert [variant[0].id for variant in few.variants] == [variant[1].id for variant in more.variants[:2]]
    assert more.variants[0][1].id != more.variants[0][2].id


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_students_sheet_keeps_what_the_key_gives(lang):
    worksheet = make_worksheet(list(SCORES), 2, 2, 1)
    students, key = student_sheets(worksheet, lang), worked_key(worksheet, lang)
    assert students.count('class="variant"') == key.count('class="variant"') == 2
    assert 'class="equation"' not in students and key.count('class="answer"') == 2 * len(SCORES)
    assert not re.search(r'data-cell="(mae|f1|log_loss|ami)', students)


@pytest.mark.parametrize("level", LEVELS)
def test_moodle_xml_follows_the_format_and_grades_rightly(level):
    worksheet = make_worksheet(list(SCORES), level, 2, 1)
    source = moodle_xml(worksheet, "zh")
    quiz = ElementTree.fromstring(source)
    assert source.startswith("<?xml") and quiz.tag == "quiz"
    assert [q.get("type") for q in quiz] == ["category", "numerical", "numerical"] * len(SCORES)
    assert all(text.text.startswith("$course$/") for text in quiz.findall("question/category/text"))
    problems = [problem for column in zip(*worksheet.variants, strict=True) for problem in column]
    for question, problem in zip(quiz.findall("question[@type='numerical']"), problems, strict=True):
        assert question.findtext("name/text") and "<table" in question.findtext(
            "questiontext[@format='html']/text"
        )
        *answers, fallback = question.findall("answer")

        def graded(response, answers=answers):
            """Moodle takes the first answer that is within its tolerance."""
            return next(
                a
                for a in answers
                if abs(float(a.findtext("text")) - response) <= float(a.findtext("tolerance"))
            )

        assert graded(float(f"{problem.derivation.value:.3f}")).get("fraction") == "100"
        assert (fallback.findtext("text"), fallback.get("fraction")) == ("*", "0")
        for finding in problem.findings:
            if abs(finding.value) < 1e9:
                assert graded(finding.value).get("fraction") == "0" and graded(finding.value).findtext(
                    "feedback/text"
                )


def test_the_worksheet_command(tmp_path, capsys):
    command = [
        "worksheet",
        "f1_score",
        "max_error",
        "--variants",
        "3",
        "--seed",
        "7",
        "--out",
        str(tmp_path / "new"),
    ]
    assert cli.main(command) == cli.main(command) == 0
    written = {path.name: path.read_bytes() for path in (tmp_path / "new").iterdir()}
    assert set(written) == {"students.html", "key.html", "moodle.xml"}
    assert cli.main([*command, "--seed", "8"]) == 1 and "nothing was written" in capsys.readouterr().err
    assert {path.name: path.read_bytes() for path in (tmp_path / "new").iterdir()} == written
    assert cli.main([*command, "--variants", "9999"]) == 1 and "1 to 200" in capsys.readouterr().err
    assert (
        cli.main(["worksheet", "f2", "--out", str(tmp_path)]) == 1 and "no metric" in capsys.readouterr().err
    )


def test_the_seed_is_random_and_only_on_the_key(tmp_path, capsys):
    command, seeds = ["worksheet", "f1_score", "log_loss", "--variants", "2", "--out"], []
    for folder in tmp_path / "first", tmp_path / "second":
        assert cli.main([*command, str(folder)]) == 0
        (seed,) = re.findall(r"The seed is (\d{9})", capsys.readouterr().err)
        files = {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}
        worksheet = make_worksheet(["f1_score", "log_loss"], 1, 2, int(seed))
        assert [name for name, text in files.items() if seed in text] == ["key.html"]
        assert all(worksheet.code in text for text in files.values())
        for problem in [problem for variant in worksheet for problem in variant]:
            assert not any(problem.id in text for text in files.values())
        assert cli.main([*command, str(folder)]) == 1 and "nothing was written" in capsys.readouterr().err
        assert cli.main([*command, str(folder), "--seed", seed]) == 0 and capsys.readouterr()
        assert {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()} == files
        seeds.append(seed)
    assert seeds[0] != seeds[1]


@pytest.mark.parametrize("seed", ["week 3", "", "-1", "1.5", "1000000000"])
def test_a_bad_seed_is_named(seed, tmp_path, capsys):
    assert cli.main(["worksheet", "f1_score", f"--seed={seed}", "--out", str(tmp_path)]) == 1
    assert "The seed must be" in capsys.readouterr().err
    page = WorksheetPage()
    page.handle({"do": "setting", "name": "seed", "text": seed})
    assert "The seed must be" in worksheets_html(page, "en")


def test_the_worksheets_page_draws_one_seed_and_keeps_it():
    page, restarted = WorksheetPage(), WorksheetPage()
    assert page.fields() != restarted.fields()
    restarted.resume(page.fields())
    assert page.download("key", "en") == restarted.download("key", "en")


def test_moodle_and_the_key_accept_early_rounding_but_not_truncation():
    worksheet = make_worksheet(["average_precision_score"], 1, 12, 1)
    questions = ElementTree.fromstring(moodle_xml(worksheet)).findall("question[@type='numerical']")
    met = 0
    for question, (problem,) in zip(questions, worksheet, strict=True):
        if problem.derivation.value == pytest.approx(5 / 6):
            met += 1
            accepted = [
                response
                for response in (0.832, 0.833, 0.8333, 0.834, 0.835)
                for answer in question.findall("answer[@fraction='100']")
                if abs(float(answer.findtext("text")) - response) <= float(answer.findtext("tolerance"))
            ]
            assert accepted == [0.833, 0.8333, 0.834]
    assert met and "<td>0.834</td><td>Accept it" in worked_key(worksheet)


@pytest.mark.parametrize("level", LEVELS)
def test_a_problem_is_solved_on_the_page_and_counted_once(scorer, level):
    metric = scorer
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
    assert 'class="step"' not in problem_html(page, "zh") and not page.solved
    for key, text in [*entries(exercise, 4).items()] * 2:
        send(visit, {"do": "blank", "cell": key, "text": text})
    assert "Solved!" in problem_html(page, "en") and page.progress() == {f"{metric.name}.{level}": 1}


def test_a_problem_whose_working_was_seen_is_not_counted():
    visit = visited("practice", {"do": "show_working"})
    send(visit, {"do": "blank", "cell": "accuracy", "text": str(visit.practice.problem.derivation.exact)})
    assert visit.practice.is_done and not visit.practice.solved


SOLUTIONS = {
    "lazy": "0\t0\n" * 10 + "1\t0",
    "timid": "1\t1\n" + "1\t0\n" * 3,
    "overconfident": "1\t0.8\n1\t0.8\n0\t0.2\n0\t0.999",
    "lumped": "1\t1\n2\t2\n3\t3\n4\t12",
    "hidden": "1\t1\n2\t2\n3\t33",
}


@pytest.mark.parametrize("id", challenges())
def test_each_challenge_starts_unmet_and_can_be_met(id):
    visit = visited("practice", {"do": "challenge", "id": id})
    assert not visit.practice.is_done and challenge_html(visit.practice, "zh")
    for event in {"do": "clear"}, pasted(SOLUTIONS[id]):
        send(visit, event)
    assert "Done!" in challenge_html(visit.practice, "en") and visit.practice.solved == [f"challenge.{id}"]


# What the prose of each stop takes its answer to be.
ANSWERS = {
    "accuracy": "accuracy higher lower higher balanced",
    "averages": "small lower higher same higher",
    "roc": "auc same same lower auc",
    "confidence": "same lower bad higher lower",
    "chance": "ami lower expected higher same",
    "outlier": "mae mae higher median same",
    "relative": "higher higher same lower mape",
}


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("id", walkthroughs())
def test_a_walkthrough_computes_every_number_and_hides_it_until_asked(id, lang):
    stops, visit = walkthroughs()[id], visited("learn")
    assert " ".join(stop.answer for stop in stops) == ANSWERS[id]
    for number, stop in enumerate(stops, start=1):
        prose = lookup(stop.key, lang)
        assert not re.search(r"(?<!F)\d", " ".join(prose.values()))
        asked = stop.spec.get("pick") or stop.spec["compare"]
        assert (
            f"{{{asked[0]}}}" not in prose["text"] + prose["question"]
            and f"{{{asked[0]}}}" in prose["reveal"]
        )
        assert "compare" in stop.spec or len({stop.value(choice) for choice in stop.choices}) == 3
        send(visit, {"do": "walk", "id": id, "stop": number})
        assert "<output" not in stop_html(visit.learn, lang)
        send(visit, {"do": "guess", "choice": stop.choices[0]})
        assert "—</output" not in stop_html(visit.learn, lang) and "<output" in stop_html(visit.learn, lang)
    send(visit, {"do": "walk", "id": id, "stop": 99})
    assert lookup("learn.remember", lang) in learn_heading_html(visit.learn, lang)


def test_the_guide_names_real_metrics_and_the_worksheet_page_explains_bad_settings():
    assert {metric for situations in guide().values() for metric in situations.values()} <= METRICS.keys()
    assert "Which metric" in learn_heading_html(visited("learn").learn, "en")
    visit = visited("worksheets", {"do": "setting", "name": "variants", "text": "many"})
    assert "1 to 200 variants" in worksheets_html(visit.worksheets, "en")
