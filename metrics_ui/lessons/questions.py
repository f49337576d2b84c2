"""A part's question as it is put: its choices, and its right answer on the teacher's table."""

from __future__ import annotations

import math
from dataclasses import dataclass

from markupsafe import Markup, escape

from metrics_core.engine.exact import Real
from metrics_core.locales import Code, Phrase, plain
from metrics_ui.lessons.model import LessonError, Question, shortened
from metrics_ui.lessons.placeholders import split, written
from metrics_ui.lessons.text import TextWriter

DIRECTIONS = ("lower", "same", "higher")


@dataclass(frozen=True, slots=True)
class Offered:
    id: str
    html: Markup
    is_correct: bool
    feedback: Markup


@dataclass(frozen=True, slots=True)
class Posed:
    """`answer` is the number, the change or the right choices, as a key prints it."""

    kind: str
    text: Markup
    choices: tuple[Offered, ...]
    answer: Markup
    # The answer to a number question.
    value: Real = math.nan


def asked_for(question: Question | None) -> str:
    """The expression of the number that it is about, if it has one."""
    if question is None or question.kind == "choice":
        return ""
    return split(question.answer if question.kind == "number" else question.after)[0]


def _defined(value: Real, expression: str) -> Real:
    if not math.isfinite(value):
        raise LessonError("undefined", name=Code(shortened(expression)))
    return value


def _number(question: Question, writer: TextWriter) -> tuple[Markup, Real]:
    expression, style = split(question.answer)
    value = _defined(writer.numbers.value(expression), expression)
    (text, is_exact), fraction = written(value, style), written(value, "fraction").text
    if "/" in fraction and "/" not in text:
        return escape(f"{fraction} {'=' if is_exact else '≈'} {text}"), value
    return escape(text if is_exact else f"≈ {text}"), value


def _prediction(question: Question, writer: TextWriter, lang: str) -> tuple[tuple[Offered, ...], Markup]:
    first, second = split(question.before)[0], split(question.after)[0]
    after = _defined(writer.numbers.value(second), second)
    before = _defined(writer.numbers.before(first, second), first)
    is_float = isinstance(before, float) or isinstance(after, float)
    is_same = math.isclose(before, after, abs_tol=1e-12) if is_float else before == after
    right = "same" if is_same else "higher" if after > before else "lower"
    words = {id: escape(plain(Phrase(f"learn.choice.{id}"), lang)) for id in DIRECTIONS}
    # A change too small for the usual digits gets more of them.
    styles = [split(question.after)[1], *"56789"]
    pairs = [(written(before, style).text, written(after, style).text) for style in styles]
    old, new = next((pair for pair in pairs if is_same or pair[0] != pair[1]), pairs[0])
    answer = escape(plain(Phrase("player.change", direction=words[right], before=old, after=new), lang))
    return tuple(Offered(id, words[id], id == right, Markup()) for id in DIRECTIONS), answer


def _choices(question: Question, writer: TextWriter) -> tuple[Offered, ...]:
    if len(question.choices) < 2 or not all(choice.text.strip() for choice in question.choices):
        raise LessonError("few_choices")
    texts = [writer.inline(choice.text) for choice in question.choices]
    right = {text for text, choice in zip(texts, question.choices, strict=True) if choice.is_correct}
    if not right:
        raise LessonError("no_correct")
    # On another table a wrong choice may come to read as the right one does, and is then right too.
    return tuple(
        Offered(
            choice.id,
            text,
            text in right,
            writer.inline(choice.feedback) if choice.is_correct == (text in right) else Markup(),
        )
        for text, choice in zip(texts, question.choices, strict=True)
    )


def posed(question: Question, writer: TextWriter, lang: str) -> Posed:
    """Raises `LessonError` if it has no right answer."""
    text = writer.html(question.text)
    if question.kind == "number":
        return Posed("number", text, (), *_number(question, writer))
    if question.kind == "prediction":
        return Posed("prediction", text, *_prediction(question, writer, lang))
    choices = _choices(question, writer)
    right = dict.fromkeys(choice.html for choice in choices if choice.is_correct)
    return Posed("choice", text, choices, Markup(" / ").join(right))
