"""A worksheet in Moodle XML: numerical questions, with feedback for each known mistake."""

from __future__ import annotations

from html import escape
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from metrics_core.locales import Phrase, plain
from metrics_core.practice.answers import finest_unit
from metrics_core.practice.problems import PracticeProblem
from metrics_core.practice.worksheets import Worksheet, distinct_mistakes
from metrics_core.render.document import Composer, Grid
from metrics_core.render.text import block_lines, entry_text, prose_text
from metrics_core.render.writer import RenderContext


def _text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element


def _paragraph(key: str, lang: str) -> str:
    return f"<p>{escape(plain(Phrase(key), lang))}</p>"


def _question_html(problem: PracticeProblem, lang: str) -> str:
    """A problem's statement in plain HTML, since Moodle may strip styles and MathML."""
    parts = []
    for block in Composer(lang, RenderContext()).blocks(problem.statement()):
        if isinstance(block, Grid):
            head = "".join(
                f"<th>{escape(prose_text(h, lang, quote_labels=False))}</th>" for h in block.flat_headings()
            )
            rows = [
                "".join(f"<td>{escape(entry_text(entry, lang))}</td>" for entry in row) for row in block.rows
            ]
            parts.append(
                f'<table border="1" cellpadding="4"><tr>{"</tr><tr>".join([head, *rows])}</tr></table>'
            )
        else:
            parts += [f"<p>{escape(line)}</p>" for line in block_lines(block, lang)]
    return "".join(parts) + _paragraph("practice.sheet.decimal", lang)


def _answer(question: Element, value: str, fraction: int, feedback: str) -> None:
    answer = _text(question, "answer", value, fraction=str(fraction), format="moodle_auto_format")
    _text(answer, "feedback", feedback, format="html")
    # Half of the last place, and a little for the rounding of `value` itself.
    SubElement(answer, "tolerance").text = "0" if value == "*" else f"{0.501 * finest_unit(float(value)):g}"


def _question(quiz: Element, problem: PracticeProblem, name: str, lang: str) -> None:
    question = SubElement(quiz, "question", type="numerical")
    _text(question, "name", name)
    _text(question, "questiontext", _question_html(problem, lang), format="html")
    _text(
        question, "generalfeedback", f"<pre>{escape(problem.derivation.to_text(lang))}</pre>", format="html"
    )
    SubElement(question, "defaultgrade").text = "1"
    _answer(question, f"{float(problem.derivation):.6f}", 100, _paragraph("check.verdict.right", lang))
    for early in problem.exercise.early_rounded_answers():
        _answer(question, f"{early:.3f}", 100, _paragraph("check.verdict.early", lang))
    for value, findings in distinct_mistakes(problem).items():
        said = [plain(part, lang) for finding in findings for part in (finding.title, finding.text)]
        _answer(question, value, 0, "".join(f"<p>{escape(text)}</p>" for text in said))
    _answer(question, "*", 0, _paragraph("practice.sheet.unknown", lang))


def moodle_xml(worksheet: Worksheet, lang: str = "en") -> str:
    """The worksheet as Moodle XML. A problem's variants share a category, for a quiz to draw from."""
    quiz, code = Element("quiz"), worksheet.code
    for place, metric in enumerate(worksheet.metrics):
        title = f"{place + 1}. {plain(Phrase(f'{metric}.title'), lang)}"
        path = f"$course$/top/Worked Metrics {worksheet.level}-{code}/{title}"
        _text(SubElement(quiz, "question", type="category"), "category", path)
        for variant, problem in enumerate(worksheet.problems(place), start=1):
            _question(quiz, problem.named(lang), f"{title} ({variant})", lang)
    indent(quiz)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(quiz, encoding="unicode")}\n'
