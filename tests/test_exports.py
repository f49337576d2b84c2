"""Users' text stays text in every format, and the LaTeX compiles."""

import json
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest
from cases import EXAMPLES
from markdown_it import MarkdownIt
from test_oracle import run

import metrics_core as mc
from metrics_core.locales import LANGUAGES
from metrics_core.registry import METRICS
from metrics_core.snippet import sklearn_call

LABELS = [
    "<b>x</b>",
    "$a_1$",
    "50%",
    "*x*",
    "a|b",
    '"); x',
    "猫",
    r"\end{x}",
    "[a](b)",
    "`c`",
    "&lt;",
    "a--b",
    "{x}^~#",
]


def labelled():
    """Each label in a subscript, a sentence and a table."""
    turned = LABELS[1:] + LABELS[:1]
    yield mc.f1_score(LABELS * 2, LABELS + turned, average="macro")
    yield mc.balanced_accuracy_score(LABELS, turned)
    yield mc.adjusted_mutual_info_score(LABELS * 2, LABELS + turned)
    yield mc.top_k_accuracy_score(LABELS, [list(range(len(LABELS)))] * len(LABELS))


class Reader(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.tags = "", set()
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("lang", LANGUAGES)
def test_labels_appear_as_typed(lang):
    for derivation in labelled():
        html = Reader(derivation.to_html(lang))
        markdown = Reader(
            MarkdownIt("commonmark")
            .enable(["table", "strikethrough"])
            .render(re.sub(r"(?s)\$\$\n.*?\n\$\$", "", derivation.to_markdown(lang)))
        )
        as_json = json.dumps(derivation.to_dict(lang))
        for label in LABELS:
            assert label in derivation.to_text(lang) and json.dumps(label)[1:-1] in as_json
            assert label in html.text and label in markdown.text
        assert "<b>x</b>" not in derivation.to_html(lang)
        assert markdown.tags.isdisjoint({"b", "em", "a"})


def test_labels_appear_as_typed_in_the_call():
    call = sklearn_call(METRICS["f1_score"], LABELS, LABELS, {"average": "macro", "labels": LABELS[:6]})
    assert run(call) == 1
    assert all(label in call for label in LABELS[:7])


def test_the_html_needs_no_other_file():
    html = mc.log_loss([0, 1], [0.2, 0.9]).to_html()
    assert "data:font/woff2" in html and not any(
        word in html for word in ("http:", "https:", "<script", "<link")
    )


def compile_latex(source, folder):
    engine = "xelatex" if "xelatex" in source.partition("\n")[0] else "pdflatex"
    (folder / "working.tex").write_text(source, encoding="utf-8")
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "working.tex"]
    log = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace").stdout
    assert "Output written" in log, log[-1500:]
    assert "Missing character" not in (folder / "working.log").read_text(errors="replace")
    return subprocess.check_output(["pdftotext", "working.pdf", "-"], cwd=folder, text=True)


needs_tex = pytest.mark.skipif(
    not (os.environ.get("COMPILE_LATEX") and shutil.which("xelatex")),
    reason="Set COMPILE_LATEX=1, with pdflatex, xelatex, xeCJK and pdftotext installed.",
)


@needs_tex
@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_latex_of_every_example_compiles(lang, tmp_path):
    for metric, example in EXAMPLES:
        assert metric.name in compile_latex(metric.solve(example).to_latex(lang), tmp_path)


@needs_tex
@pytest.mark.parametrize("lang", LANGUAGES)
def test_labels_appear_as_typed_in_the_compiled_latex(lang, tmp_path):
    for derivation in labelled():
        text = compile_latex(derivation.to_latex(lang), tmp_path)
        assert [label for label in LABELS if label not in text] == []
