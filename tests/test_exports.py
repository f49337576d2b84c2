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
from metrics_core.render.paper import bands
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


@needs_tex
@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_script_is_lost_in_the_compiled_latex(lang, tmp_path):
    names = ["кошка", "γάτα", "고양이", "貓", "ねこ", "Łódź", "\U00010400"]
    text = compile_latex(mc.recall_score(names, names, average="macro").to_latex(lang), tmp_path)
    assert [name for name in names[:-1] if name not in text] == []
    assert names[-1] in text or "U+10400" in text


def test_only_rare_characters_need_a_spare_font():
    assert "anyfont" not in mc.recall_score(["猫", "狗"], ["猫", "猫"], average="macro").to_latex("zh")
    source = mc.recall_score(["кот", "貓"], ["кот", "кот"], average="macro").to_latex()
    assert r"\anyfont{кот}{043A,043E,0442}" in source and r"\anyfont{貓}{8C93}" in source


@pytest.mark.parametrize("printer", ["to_text", "to_markdown", "to_latex", "to_html"])
def test_an_export_lists_every_sample_as_it_was_given(printer):
    true = [n + 0.123456789 for n in range(100)]
    printed = getattr(mc.mean_absolute_error(true, [0] * 100), printer)()
    assert [value for value in true if repr(value) not in printed] == []


def test_json_holds_the_input_however_long():
    short = mc.accuracy_score(["a", "b"] * 20, ["a", "a"] * 20, sample_weight=range(40)).to_dict()
    assert len(short["data"]["rows"]) == 40 and short["data"]["rows"][21] == ["22", "b", "a", "21"]
    assert short["inputs"] == {"y_true": ["a", "b"] * 20, "y_pred": ["a"] * 40, "sample_weight": [*range(40)]}
    true = [n / 7 for n in range(50_000)]
    long = mc.max_error(true, true[::-1])
    assert json.loads(json.dumps(long.to_dict()))["inputs"] == {"y_true": true, "y_pred": true[::-1]}
    assert "too long to print" in long.to_text() and "too long" not in long._repr_html_()


def test_a_wide_table_is_cut_into_bands_that_keep_every_cell():
    names = [f"category {n:02}" for n in range(14)]
    grid = mc.confusion_matrix(names * 2, names + names[::-1]).document().result
    parts = bands(grid, "en")
    assert len(parts) > 2 and all(
        sum(span for _, span in part.groups) == len(part.headings) for part in parts
    )
    for place, row in enumerate(grid.rows):
        assert [entry for part in parts for entry in part.rows[place][1:]] == row[1:]
        assert all(part.rows[place][0] is row[0] for part in parts)


def test_frames_hold_the_numbers_of_every_table(metric):
    for example in metric.examples:
        derivation = metric.solve(example)
        frames, printed = derivation.to_frames(), derivation.to_dict()["steps"]
        assert len(frames["input"]) == len(example.true)
        with_tables = {step["id"] for step in printed if any(i["type"] == "table" for i in step["content"])}
        assert with_tables <= frames.keys() and not any(frame.empty for frame in frames.values())


def test_frames_are_whole_and_unrounded():
    true = [n / 7 for n in range(100)]
    frames = mc.mean_absolute_error(true, [0] * 100).to_frames()
    assert (
        frames["input"]["y_true"].tolist() == frames["regression.absolute_error"].iloc[:, -1].tolist() == true
    )
    matrix = mc.confusion_matrix(["cat", "dog", "dog"], ["cat", "cat", "dog"]).to_frames("zh")["result"]
    assert matrix.index.tolist() == ["cat", "dog"] and matrix.to_numpy().tolist() == [[1, 0], [1, 1]]
