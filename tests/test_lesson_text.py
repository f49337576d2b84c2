"""A lesson's text: the numbers that it quotes, its Markdown and its maths."""

import random
import re
from html.parser import HTMLParser

import pytest
from lessons import TABLE, spam

from metrics_core.locales import LANGUAGES, plain
from metrics_ui.lessons.model import lesson_of
from metrics_ui.lessons.numbers import Numbers
from metrics_ui.lessons.text import TextWriter

SCORES = {"metric": "roc_curve", "true": [["1", "0", "1", "0"]], "predicted": [["0.9", "0.7", "0.4", "0.1"]]}
LESSON = lesson_of({"part": [{"id": "curve", "table": SCORES}, {}, {"table": TABLE}]})


def html(text):
    writer = TextWriter.of(LESSON, 2)
    return str(writer.inline(text)), [fault.id for fault in writer.faults]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (
            "{{score}} {{score:percent}} {{score:%}} {{score:fraction}} {{score:2}}",
            "0.6667 66.7% 66.7% 2/3 0.67",
        ),
        ("{{TP}} {{ fp }} {{fn}} {{tn}} {{samples}} {{recall:percent}}", "2 1 2 2 7 50%"),
        ("{{(tp + tn) / samples:fraction}} {{fp - tp * 2}} {{-tp}} {{tp / 0}}", "4/7 −3 −2 NaN"),
        ("{{f1_score:fraction}} {{recall_score(pos_label=dog):fraction}}", "4/7 2/3"),
        (
            "{{f1_score(average=None).recall[dog]:fraction}} {{confusion_matrix.cell_count[cat][dog]}}",
            "2/3 2",
        ),
        (
            "{{previous.roc_auc_score}} {{curve.tpr[0.7]}} {{curve.fpr[0.5]}} {{curve.fpr[0.8]}}",
            "0.75 0.5 0.5 0",
        ),
        ("{{tp / 100000:percent}} {{samples * 1234567}}", "0.002% 8641969"),
        ("P = {{score}}, R = **{{recall}}**, F = **{{f1}}**", "P ≈ 0.6667, R = 0.5, F ≈ 0.5714"),
        (r"$P = \frac{{tp}}{{tp + fp}} = {{score}}$", "P=23≈0.6667"),
        (
            r"$\frac{{{tp}}}{{{tp}} + {{fp}}}$ $x^{{2}} + y^{{a}}$ $\frac{{TP}}{{TP + FP}}$",
            "22+1 x2+ya TPTP+FP",
        ),
        (r"$50% + {{recall:percent}}$ \(a\)", "50%+50% a"),
        (r"$ \alpha + \text{ is {{tp}} } $ for 5 $ or 6 $", "α+\xa0is\xa02\xa0 for 5 $ or 6 $"),
        (r"$$\begin{aligned} a &= b \\ &= c \end{aligned}$$", "a=b=c"),
        ("It costs $5, or $10 with tax; $5-$10; US$3.", None),
        ("甲卖$5，乙卖$10，则$x$是", "甲卖$5，乙卖$10，则x是"),
        ("from ${{tp}} to ${{samples}}, ${{fp}}-${{fn}}", "from $2 to $7, $1-$2"),
        ("{a, b} {score} {0.real} {{1, 2}} {{1}, {2}} %(x)s y_true 2*3*4 a < b & c", None),
        (r"`{{score}}` \{{score}} \$x$", "{{score}} {{score}} $x$"),
    ],
)
def test_text_reads_as_it_was_meant(text, shown):
    written, faults = html(text)
    assert "".join(Parsed(written).texts) == (shown or text) and faults == []


@pytest.mark.parametrize("text", ["**注意：**这里", "叫作**“正类”**的", "是**精确率（P）**。", "**a** b"])
def test_bold_works_beside_chinese_punctuation(text):
    assert html(text)[0] == re.sub(r"\*\*(.*)\*\*", r"<strong>\1</strong>", text)


def test_a_class_may_be_a_sign_and_a_box_has_no_samples():
    signs = {"metric": "balanced_accuracy_score", "true": [[*"++×"]], "predicted": [[*"+××"]]}
    box = {"metric": "box_iou", "true": [[*"0022"]], "predicted": [[*"1133"]]}
    lesson = lesson_of({"part": [{"table": signs}, {"table": box}]})
    assert Numbers(lesson, 0).value("recall[×] − recall[+] × 4") == -1
    assert "samples" not in [each.name for each in Numbers(lesson, 1).quotable()]


def test_a_displayed_formula_may_run_over_lines():
    written = TextWriter.of(LESSON, 2).html("# Sum\n$$a\n+ b\n$$")
    assert written.startswith("<h3>") and 'display="block"' in written and "<li>" not in written


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, text):
        self.texts.append(text)


HOSTILE = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "![a](https://example.org/a.png)",
    "[a](javascript:alert(1))",
    "[a](data:text/html,x) <javascript:alert(1)>",
    '[a](https://example.org "x\\" onclick=\\"y")',
    '```" onclick="x\n<b>\n```',
    r"$\href{javascript:alert(1)}{x}$",
    r"$\style{position:fixed}{x} \class{remote}{y} \color{red}{z}$",
    r"$\text{</math><img src=x>}$ $\text{&#x3C;img src=x&#x3E;}$",
    r"$\hspace{9999em} \rule{999em}{999em}$",
    r"$\def\a{\a\a}\a$ $\newcommand{\b}{\b\b}\b$",
    "$" + "{" * 400 + "x" + "}" * 400 + "$",
    "{{__import__(os).system(x)}} {{score.__class__}} {{<b>x}} {{f1[<b>]}}",
    "{{" + "-" * 190 + "tp}} {{" + "(" * 90 + "tp" + ")" * 90 + "}}",
    "<slot text> {% raw %} {{ 7*7 }}",
]
TAGS = {"p", "a", "span", "br", "pre", "code", "em", "strong", "h3", "ul", "li", "blockquote", "hr"}


def test_a_strangers_text_stays_text():
    rng = random.Random(0)
    spliced = [
        "".join(text[rng.randrange(9) :][:40] for text in rng.choices(HOSTILE, k=4)) for _ in range(150)
    ]
    for text in HOSTILE + spliced:
        parsed = Parsed(TextWriter.of(LESSON, 2).html(text))
        assert [tag for tag in parsed.tags - TAGS if tag[0] != "m" or tag in ("meta", "mglyph")] == []
        for name, value in parsed.attributes:
            assert not name.startswith(("on", "data", "src", "style")) and "999" not in value * (
                name == "width"
            )
            assert name != "href" or value.startswith("https://")
            assert name != "class" or value == "faulty" or value.startswith("language-")


@pytest.mark.parametrize("text", [r"$\frac{1}{$", r"$\nosuchcommand$", r"$\def\a{b}$", "$x^$"])
def test_a_faulty_formula_stays_as_typed(text):
    assert html(text) == (f'<span class="faulty">{text}</span>', ["maths"])


def test_every_number_on_offer_can_be_quoted():
    lesson = lesson_of(spam())
    offered = {each.name: each.value for each in Numbers(lesson, 2).quotable()}
    assert {"score", "samples", "tp", "tn", "recall", "accuracy", "previous.score"} <= offered.keys()
    for index in range(len(lesson.parts) + 1):
        for each in Numbers(lesson, index).quotable():
            assert Numbers(lesson, index).value(each.name) == each.value
            assert all(plain(each.meaning, lang) for lang in LANGUAGES)
