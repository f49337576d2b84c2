"""The faults that show only once a lesson's tables are scored and its texts are read."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from metrics_core.locales import Code
from metrics_core.metrics.labels.rates import Rates
from metrics_ui.lessons.model import Lesson, LessonError, Part, shortened
from metrics_ui.lessons.numbers import Numbers
from metrics_ui.lessons.questions import posed
from metrics_ui.lessons.text import TextWriter


def check_table(part: Part, numbers: Numbers) -> None:
    if part.table is None:
        return
    source = numbers.source()
    basis = source.worked().basis
    if part.matrix and source.rates() is None:
        raise LessonError("no_matrix")
    if part.rate and not (isinstance(basis, Rates) and part.rate in basis.rates):
        raise LessonError("unknown_rate", name=Code(shortened(part.rate)))


def part_faults(lesson: Lesson, index: int) -> list[LessonError]:
    """A table that cannot be scored is the only fault named, since every number then fails with it."""
    part, writer = lesson.parts[index], TextWriter.of(lesson, index)

    def attempt(check: Callable[[], object]) -> None:
        try:
            check()
        except LessonError as fault:
            writer.faults.append(fault)

    attempt(partial(check_table, part, writer.numbers))
    if not writer.faults:
        for text in part.text, part.explanation, part.try_it:
            writer.html(text)
        for expression in part.show:
            attempt(partial(writer.numbers.value, expression))
        if part.question:
            attempt(partial(posed, part.question, writer, lesson.language))
            if not part.question.text.strip():
                writer.faults.append(LessonError("no_question"))
    return [fault.in_part(index, part.title) for fault in writer.faults]


def head_faults(lesson: Lesson) -> list[LessonError]:
    """The faults of the introduction and the closing words."""
    writer = TextWriter.of_head(lesson)
    writer.html(lesson.summary)
    writer.html(lesson.closing)
    return writer.faults


def faults(lesson: Lesson) -> list[LessonError]:
    found = [fault for index in range(len(lesson.parts)) for fault in part_faults(lesson, index)]
    return found + head_faults(lesson) + ([] if lesson.parts else [LessonError("no_parts")])
