"""The part of a step that shows a sentence as tokens."""

import metrics_core as mc
from metrics_core.engine import Cell
from metrics_core.render import html, latex, markdown, text
from metrics_core.render.data import steps_data
from metrics_core.render.steps import Sentence, Span
from metrics_ui.pages.metric.projector import presses, up_to


def document_with(sentence):
    d = mc.mean_absolute_error([3, 5], [2, 8])
    d.steps[0].parts = (sentence,)
    return d.document()


def test_spans_are_bracketed_in_plain_formats():
    document = document_with(Sentence("Truth", ["a", "b", " ", "c"], [Span(0, 2, "hit", "PER")]))
    assert "Truth: [a b] PER ✓  ␣ c" in text.to_text(document)
    assert steps_data(document)[0]["content"][-1]["text"] == "Truth: [a b] PER ✓  ␣ c"
    assert r"\textvisiblespace" in latex.to_latex(document)


def test_notes_stand_under_their_tokens():
    sentence = Sentence("Truth", ["a", ""], [Span(1, 2, "miss", "I")], "xy".__getitem__, "Guess")
    table = steps_data(document_with(sentence))[0]["content"][-1]
    assert (table["headings"], table["rows"]) == (["Truth", "a", "∅"], [["Guess", "x", "y"], ["", "", "I ✗"]])


def test_tokens_stay_text():
    document = document_with(Sentence("Truth", ["<i>$x_1$", r"\input"], [Span(0, 1)]))
    assert "<i>" not in html.to_html(document) + markdown.to_markdown(document)
    assert r"\input" not in latex.to_latex(document)


def test_a_span_can_be_traced_and_waits_for_a_press_on_the_projector():
    d = mc.mean_absolute_error([3, 5], [2, 8])
    cell, composer = Cell(d.score, {}), d.composer()
    d.steps[0].parts = (Sentence("Truth", ["a"], [Span(0, 1, "hit", cell=cell)]),)
    section = composer.section(d.steps[0])
    assert composer.context.cells[cell.key] is cell
    assert f'data-cell="{cell.key}"' in html.section_html(section, 1, "en")
    assert presses(section) == 1
    assert "✓" not in html.section_html(up_to(section, 0), 1, "en")


def test_long_and_empty_sentences_say_so():
    assert "… 80 more" in text.to_text(document_with(Sentence("Truth", ["a"] * 200, [Span(110, 130)])))
    assert "Truth: (empty)" in text.to_text(document_with(Sentence("Truth", [])))
