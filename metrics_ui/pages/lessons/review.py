"""A draft as a lesson: its faults and the numbers that it can quote, kept from one keystroke to the next."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from metrics_core.locales import Phrase
from metrics_ui.lessons.aliases import quantity_id
from metrics_ui.lessons.checks import head_faults, part_faults
from metrics_ui.lessons.model import Lesson, LessonError, Part, Record, lesson_of
from metrics_ui.lessons.numbers import Numbers
from metrics_ui.lessons.placeholders import written
from metrics_ui.lessons.text import TextWriter
from metrics_ui.pages.lessons.drafts import Draft
from metrics_ui.pages.lessons.listed import ListedNumber, listed, unlisted


def _part_of(record: Record) -> tuple[Part, LessonError | None]:
    """A part that no file could hold still lends its table to the parts after it."""
    try:
        return lesson_of({"part": [record]}).parts[0], None
    except LessonError as fault:
        with suppress(LessonError):
            return lesson_of({"part": [{"id": record["id"], "table": record.get("table")}]}).parts[0], fault
        return lesson_of({"part": [{}]}).parts[0], fault


class Review:
    """The empty id stands for the lesson's own title and texts."""

    def __init__(self, draft: Draft, earlier: Review | None = None) -> None:
        self.draft, self._head_fault = draft, None
        self._parts: dict[str, tuple[Record, Part, LessonError | None]] = {}
        for id, record in draft.parts.items():
            known = earlier and earlier._parts.get(id)
            self._parts[id] = known if known and known[0] is record else (record, *_part_of(record))
        try:
            head = lesson_of(draft.head)
        except LessonError as fault:
            head, self._head_fault = lesson_of({"language": draft.language}), fault
        parts = tuple(part for _, part, _ in self._parts.values())
        self.lesson = Lesson(head.title, head.language, head.summary, head.closing, parts)
        self._tables = [(part.id, part.table, part.rate, part.threshold) for part in parts]
        self._faults: dict[str, tuple[Record, list[Phrase]]] = {}
        self._numbers: dict[tuple[object, ...], list[ListedNumber]] = {}
        if earlier and earlier._tables == self._tables:
            self._faults, self._numbers = earlier._faults, earlier._numbers
        elif earlier and list(earlier.draft.parts) == list(draft.parts):
            self._faults = {
                id: earlier._faults[id] for id in self._untouched(earlier) if id in earlier._faults
            }

    def _untouched(self, earlier: Review) -> Iterator[str]:
        """The parts that neither name a table that has changed, nor have one as their previous table."""
        changed: list[str] = []
        follows_change = False
        for (id, record), old, new in zip(
            self.draft.parts.items(), earlier._tables, self._tables, strict=True
        ):
            if old != new:
                changed, follows_change = [*changed, id], True
                continue
            words = str([value for key, value in record.items() if key != "table"])
            if not follows_change and not any(f"{name}." in words for name in changed):
                yield id
            follows_change &= "table" not in record

    def index_of(self, id: str) -> int:
        return self.draft.number_of(id) - 1 if id else len(self.lesson.parts)

    def writer(self, id: str) -> TextWriter:
        return TextWriter.of(self.lesson, self.index_of(id))

    def usual_threshold(self, id: str) -> str:
        """The one that a part has while its own is left blank."""
        with suppress(LessonError):
            if (threshold := self.writer(id).numbers.source().threshold) is not None:
                return written(threshold).text
        return ""

    def faults(self, id: str) -> list[Phrase]:
        record = self.draft.parts[id] if id else self.draft.head
        if id not in self._faults or self._faults[id][0] is not record:
            self._faults[id] = record, [fault.cause for fault in self._find_faults(id)]
        return self._faults[id][1]

    def _find_faults(self, id: str) -> list[LessonError]:
        if fault := self._parts[id][2] if id else self._head_fault:
            return [fault]
        return part_faults(self.lesson, self.index_of(id)) if id else head_faults(self.lesson)

    @property
    def can_be_read(self) -> bool:
        """Whether a file of it would open."""
        return not self._head_fault and not any(fault for _, _, fault in self._parts.values())

    @property
    def faulty(self) -> list[str]:
        return [id for id in ("", *self.draft.parts) if self.faults(id)]

    def numbers(self, id: str, lang: str) -> list[ListedNumber]:
        index = self.index_of(id)
        key = id, lang, *[part.title for part in self.lesson.parts[:index]]
        if key not in self._numbers:
            self._numbers.clear()
            self._numbers[key] = [listed(each, lang) for each in Numbers(self.lesson, index).quotable()]
        return self._numbers[key]

    def number(self, id: str, name: str, lang: str) -> ListedNumber:
        """The words for anything that a question may ask for."""
        names = name, quantity_id(name)
        own = (each for each in self.numbers(id, lang) if each.name in names and not each.is_earlier)
        return next(own, None) or unlisted(Numbers(self.lesson, self.index_of(id)), name, lang)
