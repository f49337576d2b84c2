"""One part of a lesson as the player holds it: its numbers, its question and its faults."""

from __future__ import annotations

from metrics_core.lazy import cached_property
from metrics_ui.lessons.checks import check_table, part_faults
from metrics_ui.lessons.model import Lesson, LessonError
from metrics_ui.lessons.numbers import Numbers
from metrics_ui.lessons.questions import Posed, posed
from metrics_ui.lessons.source import Source
from metrics_ui.lessons.text import TextWriter
from metrics_ui.pages.learn.marking import NumberAnswer


class PlayedPart:
    """Everything here is about the table as the teacher set it."""

    def __init__(self, lesson: Lesson, index: int, key: str, lang: str) -> None:
        self.lesson, self.index, self.key, self.lang = lesson, index, key, lang
        self.written, self.numbers = lesson.parts[index], Numbers(lesson, index)

    @cached_property
    def faults(self) -> list[LessonError]:
        return part_faults(self.lesson, self.index)

    @cached_property
    def source(self) -> Source | None:
        """None unless it has a table that can be scored."""
        try:
            check_table(self.written, self.numbers)
            return self.numbers.source()
        except LessonError:
            return None

    @cached_property
    def question(self) -> Posed | None:
        """None unless it has one with a right answer."""
        question = self.written.question
        try:
            return posed(question, TextWriter(self.numbers), self.lang) if question else None
        except LessonError:
            return None

    @cached_property
    def number_answer(self) -> NumberAnswer | None:
        if self.question and self.written.question and self.question.kind == "number":
            return NumberAnswer(self.numbers, self.written.question.answer)
        return None

    def is_right(self, given: str) -> bool:
        """A number is only ever given if it is right."""
        choices = self.question.choices if self.question else ()
        return any(each.id == given and each.is_correct for each in choices) if choices else bool(given)
