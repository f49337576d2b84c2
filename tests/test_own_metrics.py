"""`@mc.metric`: any formula gives NumPy's value and a working whose every line is true."""

import math
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from typing import Literal

import numpy as np
import pytest
from browsing import Server, cell, press, score
from checker import check_text
from playwright.sync_api import expect

import metrics_core as mc
from metrics_core.charts.figures import pictures_of

GUIDE = Path(__file__).parent.parent / "docs/own-metrics.md"
COMMAND = Path(sys.executable).with_name("worked-metrics")
# Each runs both on NumPy's arrays and as a metric.
FORMULAS = {
    "bias": lambda y, p: np.mean(p - y),
    "r2": lambda y, p: 1 - np.sum((y - p) ** 2) / np.sum((y - y.mean()) ** 2),
    "huber": lambda y, p: np.mean(np.where(abs(y - p) <= 2, (y - p) ** 2 / 2, 2 * (abs(y - p) - 1))),
    "range": lambda y, p: np.sqrt(np.mean(np.square(y - p))) / (np.max(y) - np.min(y)),
    "log": lambda y, p: np.exp(np.median(np.abs(np.log(p / y)))) - 1,
    "tests": lambda y, p: np.mean((p > y) & ~(y > 8) | (p == y)) + np.count_nonzero(p < 5),
    "numpy_first": lambda y, p: np.mean((np.sqrt(25) < y) | (np.float64(3) == p)),
    "clip": lambda y, p: np.sum(np.clip(p - y, -1, 2.5) * np.float64(-0.5)),
    "power": lambda y, p: np.mean(np.maximum(y, p) ** 1.5 - 2 ** -np.minimum(y, 3)) ** 0.5,
}


def formula(function, kind="regression"):
    return mc.metric(kind)(function)


@pytest.mark.parametrize("rows", [3, 7, 40, 70_000])
@pytest.mark.parametrize("name", FORMULAS)
def test_a_formula_gives_numpys_value_by_true_lines(name, rows):
    y, p = np.random.default_rng(rows).integers(2, 40, (2, rows)) / 2
    d = formula(FORMULAS[name])(y, p)
    assert d.value == pytest.approx(FORMULAS[name](y, p), rel=1e-9)
    assert check_text(d.to_text())
    for lang in "en", "zh":
        assert (
            d.to_text(lang)
            and d.to_html(lang)
            and d.to_latex(lang)
            and d.to_markdown(lang)
            and d.to_dict(lang)
        )


def test_tests_add_up_and_a_tie_is_settled_as_on_paper():
    assert formula(lambda y, p: mc.sum((p > y) + (p > 0)))([1, 5], [2, 3]).value == 3
    close = formula(lambda y, p: mc.mean(abs(p - y) <= 0.1))
    assert close([0.3, 1000000, 5], [0.4, 1000000.1, 5.11]).exact == Fraction(2, 3)
    assert close(np.full(70_000, 0.3), np.r_[np.ones(69_999), 0.4]).value == 1 / 70_000


def test_the_definition_has_both_cases():
    text = formula(lambda y, p: mc.sum(mc.where(p < y, 5, p)))([2, 4], [5, 1]).to_text()
    assert "a[i]·5 + (1 − a[i])·ŷ[i]" in text and "a[i] = [ŷ[i] < y[i]]" in text


@pytest.mark.parametrize(
    "function",
    [lambda y, p: mc.mean(p / y), lambda y, p: mc.mean(mc.log(y - p)), lambda y, p: mc.sqrt(mc.min(y - p))],
)
def test_an_undefined_value_is_nan_with_a_notice(function):
    d = formula(function)([0, 4], [1, 2])
    assert math.isnan(d.value) and "no_finite_value" in [notice.id for notice in d.notices]
    assert "NaN" in d.to_text()


def test_counts_and_classes_may_come_as_a_matrix():
    big = mc.from_counts([[4 * 10**11, 10**11], [10**11, 4 * 10**11]], ["ill", "well"], positive="ill")
    odds = formula(lambda tp, fp, fn, tn: tp * tn / (fp * fn), "binary")
    assert odds(*big).value == 16 and odds([1, 1, 1, 0, 0], [1, 1, 0, 1, 0]).exact == 2
    right = formula(lambda y, p: mc.mean(y == p), "classification")
    assert right(*big).exact == Fraction(4, 5) and right(list("abc"), list("abb")).exact == Fraction(2, 3)
    for d in odds(*big), right(*big), right(list("abc"), list("abb")):
        assert check_text(d.to_text())


def test_probabilities_name_their_class():
    d = formula(lambda y, p: mc.mean(abs(y - p)), "probabilities")(["a", "b"], [0.9, 0.3], pos_label="a")
    assert d.exact == Fraction(1, 5)
    assert check_text(d.to_text())


def test_options_are_checked_and_a_number_gets_a_symbol():
    @mc.metric("regression")
    def excess(y_true, y_pred, delta=1, side: Literal["over", "under"] = "over"):
        return mc.sum(mc.maximum(0, (y_pred - y_true if side == "over" else y_true - y_pred) - delta))

    assert excess([1, 9], [4, 2], delta=2, side="under").value == 5 and "δ" in excess([1], [2]).to_text()
    for bad in {"delta": "x"}, {"delta": math.nan}, {"side": "left"}:
        with pytest.raises(mc.InputError):
            excess([1], [2], **bad)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda y, p: mc.mean(p - y if p > y else 0), "mc.where"),
        (lambda y, p: math.sqrt(mc.mean(p)), "mc.sqrt"),
        (lambda y, p: mc.sum(p) / len(p), "mc.count"),
        (lambda y, p: sum(p), "no loops"),
        (lambda y, p: mc.mean((y - p) ^ 2), "a power"),
        (lambda y, p: round(mc.mean(y), 2), "round"),
        (lambda y, p: mc.mean(y > 1 & p > 1), "brackets"),
        (lambda y, p: mc.mean(y[1:]), "pick samples"),
        (lambda y, p: mc.mean(mc.max(y - p, 0)), "mc.maximum"),
        (lambda y, p: np.std(p), "np.std"),
        (lambda y, p: np.mean(p, axis=0), "axis"),
        (lambda y, p: p - y, "for each sample"),
        (lambda y, p: 3, "from its arguments"),
        (lambda y, p: mc.mean(mc.mean(p)), "one number"),
        (lambda y, p: mc.mean((p - y).named("e") * (p + y).named("e")), "both called e"),
        (lambda y, p: mc.mean((p - y).named("<b>")), "cannot be a symbol"),
    ],
)
def test_what_cannot_be_shown_is_refused_with_advice(function, words):
    with pytest.raises(mc.FormulaError, match=words):
        formula(function)([1, 2], [2, 4])


def test_an_authors_words_stay_text_and_a_built_in_name_is_no_clash():
    def made(words):
        @mc.metric("regression", title=words)
        def max_error(y_true, y_pred):
            return mc.mean((y_pred - y_true).named("e", words))

        return max_error([2, 4], [3, 6])

    assert "First" in made("First").to_text()
    d = made("<i>{x}</i> $a$ \\input")
    assert "<i>{x}</i> $a$ \\input" in d.to_text("zh") and "First" not in d.to_text()
    assert "<i>" not in d.to_html() and "\\input" not in d.to_latex()
    assert [finding.id for finding in mc.diagnose(d, 3)] == ["not_divided"] and d.charts()
    assert mc.diagnose(d, 3)[0].describe("zh")


@pytest.fixture
def guide(tmp_path):
    """The guide's code, as a file. Loading it runs its assertions."""
    path = tmp_path / "my_metrics.py"
    path.write_text("\n".join(re.findall(r"```python\n(.*?)```", GUIDE.read_text("utf-8"), re.S)), "utf-8")
    return path


def run(*arguments):
    return subprocess.run([COMMAND, *arguments], capture_output=True, text=True, check=False)


def test_the_guides_metrics_work_on_the_command_line(guide, tmp_path):
    (tmp_path / "t.csv").write_text("y_true,y_pred\n1,2\n4,9\n")
    done = run("explain", "within_tolerance", tmp_path / "t.csv", "--metrics", guide, "--lang", "zh")
    assert "容差内比例" in done.stdout and "1/2 = 0.5" in done.stdout, done.stderr
    done = run("--metrics", guide, "worksheet", "mean_error", "within_tolerance", "--out", tmp_path / "sheet")
    assert "Within tolerance" in (tmp_path / "sheet/key.html").read_text("utf-8"), done.stderr


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("def f(:", "line 2"),
        ("x = 1", "has no metric"),
        ("@mc.metric('regression')\ndef f(y, p):\n  return sum(p)", "line 4: A formula has no loops"),
        ("@mc.metric('regression')\ndef learn(y, p):\n  return mc.sum(p)", "already in use"),
    ],
)
def test_a_faulty_file_is_explained(tmp_path, code, words):
    (tmp_path / "m.py").write_text(f"import metrics_core as mc\n{code}\n")
    done = run("explain", "f", "-", "--metrics", tmp_path / "m.py")
    assert done.returncode == 2 and words in done.stderr and "Traceback" not in done.stderr


def test_the_guides_metrics_have_pages(guide, visit):
    with Server([COMMAND, "--no-browser", "--port={port}", "--metrics", guide]) as server:
        page = visit("within_tolerance", on=server)
        expect(score(page)).to_have_text("0.7500")
        cell(page, "tolerance").fill("0.5")
        expect(score(page)).to_have_text("0.5000")
        page.locator(".step [data-cell='e:2']").first.click()
        expect(page.locator("td.lit")).to_have_count(2)
        press(page, "中文")
        expect(page.get_by_role("heading", name="容差内比例")).to_be_visible()
        for name in "", "formulas", "compare", "practice#problem=mean_error.1.5", "worksheets":
            other = visit(name, on=server, ready="h1")
            expect(other.get_by_role("alert")).to_have_count(0)


def test_a_formula_of_probabilities_has_a_picture_of_its_outcomes():
    @mc.metric("probabilities")
    def mean_distance(y_true, y_proba):
        """How far the probabilities are from what happened."""
        return mc.mean(abs(y_true - y_proba))

    (picture,) = pictures_of(mean_distance(["rain", "dry"], [0.8, 0.3], pos_label="dry"), "en", None)
    assert [dot[1] for dot in picture.layers["dot"][:4]] == [0, 0.8, 1, 0.3]


def test_a_formula_of_classes_does_not_call_a_typed_matrix_clusters():
    @mc.metric("classification")
    def errors(y_true, y_pred):
        """The proportion that is wrong."""
        return mc.mean(y_true != y_pred)

    text = errors(*mc.from_counts([[3, 1], [2, 4]])).to_text()
    assert "A predicted class." in text and "cluster" not in text
