"""The example homework, and what it shows: own wording, a table of costs and variants of like difficulty."""

from dataclasses import replace
from pathlib import Path

import pytest
from drawn import tables_of
from sklearn.metrics import roc_auc_score

from metrics_core import InputError
from metrics_core.homework.batch import write_files
from metrics_core.homework.file import homework_text, read_homework
from metrics_core.homework.terms import rewording
from metrics_core.homework.worksheet import make_worksheet

EXAMPLES = Path(__file__).parents[1] / "examples"
TEXTS = {
    "en": (EXAMPLES / "evaluating-a-classifier.homework.toml").read_text(encoding="utf-8"),
    "zh": (EXAMPLES / "performance-measures.zh.homework.toml").read_text(encoding="utf-8"),
}


def example(lang, count=2):
    return replace(read_homework(TEXTS[lang]), seed=7, count=count)


def written(lang):
    return {name: data.decode(errors="replace") for name, data in write_files(example(lang), lang).items()}


@pytest.mark.parametrize(
    ("lang", "said"),
    [
        (
            "en",
            ["Student ID", "Class<", "Homework code", "Work out the precision.", "Work out the F1 score."],
        ),
        ("zh", ["学号", "班级", "卷号 2", "作业编号", "求查准率。", "求 F1 分数。", "求错误率。"]),
    ],
)
def test_an_example_has_no_seed_and_makes_two_pages_a_student(lang, said):
    assert "\nseed" not in TEXTS[lang] and read_homework(homework_text(example(lang))) == example(lang)
    sheets = written(lang)["students.html"]
    assert sheets.count('class="page"') == 4 and [words for words in said if words not in sheets] == []


def test_a_teachers_terms_reach_the_sheets_the_key_and_the_feedback():
    files = written("zh")
    for name in "students.html", "key.html", "moodle.xml":
        assert "查全率" in files[name] and "召回率" not in files[name] and "精确率" not in files[name]
    reword = rewording((("recall", "sensitivity"), ("precision", "recall")))
    assert reword("Recall, precision, recalled") == "Sensitivity, recall, recalled"
    with pytest.raises(InputError, match="built-in word"):
        replace(example("en"), terms=(("recall", ""),))


def test_own_wording_keeps_the_conventions_and_costs_are_a_labelled_table():
    worksheet = example("en")
    part, ((_, missed), (alarms, _)) = worksheet.variant(1).parts[4], tables_of(worksheet, 0)[0].cells
    assert "expected cost in hours. Give the mean cost of a sample" in part.prompt_text
    assert "<td>cracked</td><td>0</td><td>20</td></tr><tr><td>sound</td><td>1</td>" in part.table_html
    assert f"= ({missed} × 20 + {alarms} × 1) / 500 = {20 * missed + alarms}/500" in part.working[0]
    files = written("en")
    (alone,) = make_worksheet(["expected_cost"], 3, 1, 1).variant(1).problems
    for text in files["students.html"], files["moodle.xml"], alone.plain_html + alone.parts[0].prompt_text:
        assert "Cost if predicted as" in text and "[[0" not in text


def test_the_key_defines_its_symbols_and_lists_few_wrong_answers():
    key = written("en")["key.html"]
    assert key.count("C: The number of (positive, negative) pairs") == 1
    assert max(line.count("<sup>") for line in key.split("<p>")) == 3
    assert any(line.startswith("b: ") for line in example("en").variant(1).parts[-4].working)


def test_variants_are_of_like_character():
    worksheet = example("zh", 45)
    for table in tables_of(worksheet, 3):
        assert roc_auc_score([not label for label in table.true], table.predicted) == pytest.approx(
            0.8, abs=0.121
        )
    for variant in worksheet.variants():
        curve, f1 = [blank.value for blank in variant.problems[2].parts[1].blanks], variant.parts[3].blanks[0]
        assert len(set(curve[:3])) > 1 and len(set(zip(curve[:3], curve[3:], strict=True))) == 3
        assert round(f1.value, 2) not in [round(w.value, 3) for w in f1.wrong if w.id == "arithmetic_mean"]
