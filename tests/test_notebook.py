"""What a notebook shows is true arithmetic, whether or not it is trusted."""

import re
import unicodedata
from html import unescape

import pytest
from cases import EXAMPLE_IDS, EXAMPLES, solved_calls
from checker import check_line

import metrics_core as mc


def sanitised(html):
    """The harshest reading of an untrusted notebook: text alone, less that of style sheets.

    JupyterLab drops each MathML tag and keeps its text. Other viewers also drop attributes.
    """
    return unescape(re.sub(r"<style\b.*?</style>|</?[a-zA-Z!][^>]*>", "", html, flags=re.S))


def equations(html):
    return [sanitised(line) for line in re.findall(r'<div class="equation">.*?</div>', html, re.S)]


def in_checkers_notation(line):
    line = re.sub(r"×10\^\(−(\d+)\)", r"e-\1", line).replace("×10^", "e")
    line = re.sub("[𝑦𝑒].", lambda accented: unicodedata.normalize("NFKC", accented[0]), line)
    line = re.sub(r"(F[1β])\(([^()]*)\)", r"\1[\2]", line)
    for shown, read in ("∑", "Σ"), ("R^2", "R²"), ("D^2", "D²"):
        line = line.replace(shown, read)
    return re.sub(r"\^2(?![\d.])", "²", line)


def links_checked(lines):
    known = {}
    return sum(check_line(line, known) for line in lines)


def check_stripped(derivation):
    """Every link that can be checked in the plain text can be checked here too, and holds."""
    steps = derivation.to_dict()["steps"]
    in_text = [item["text"] for step in steps for item in step["content"] if item["type"] == "equation"]
    stripped = equations(derivation._repr_html_().partition("<section")[2])
    assert len(stripped) == len(in_text)
    assert links_checked(map(in_checkers_notation, stripped)) >= links_checked(in_text)


def test_a_fraction_keeps_its_stroke():
    derivation = mc.f1_score([0, 1, 2, 0, 1, 2], [0, 2, 1, 0, 0, 1], average="macro")
    assert equations(derivation._repr_html_())[0] == "F1(macro) = 4/15 ≈ 0.2667"


def test_a_power_of_ten_in_a_sentence_keeps_its_sign():
    assert "≈2.220×10^(−16)" in sanitised(mc.log_loss([0, 1], [1.0, 0.9])._repr_html_())


@pytest.mark.parametrize(("metric", "example"), EXAMPLES, ids=EXAMPLE_IDS)
def test_every_example_is_true_without_its_mathml(metric, example):
    check_stripped(metric.solve(example))


def test_any_working_is_true_without_its_mathml(metric):
    for *_, derivation in solved_calls(metric, 5, rows=6):
        check_stripped(derivation)


def test_a_trusted_notebook_shows_the_formulas_of_the_exported_page():
    derivation = mc.root_mean_squared_error([1, 2, 3], [2, 2, 5])
    shown = re.sub("<mpadded.*?</mpadded>", "", derivation._repr_html_())
    assert "<mfrac>" in shown and "<html" not in shown and "<body" not in shown
    assert [line.replace(" ", "") for line in equations(shown)] == equations(derivation.to_html())


def test_the_names_of_classes_stay_text():
    names = ["</math><b>", "$a$", "\x0b", "&lt;"]
    html = mc.recall_score(names, names, average="macro")._repr_html_()
    assert "</math><b>" not in html
    assert all(f"R[{name}]" in sanitised(html) for name in names)
