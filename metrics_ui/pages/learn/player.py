"""One visitor's place in a lesson, whether built in or a teacher's, alone or on the projector."""

from __future__ import annotations

from metrics_ui.lessons.model import Lesson
from metrics_ui.pages.learn.answers import Answers
from metrics_ui.pages.learn.part import PlayedPart
from metrics_ui.pages.learn.part_table import PartTable
from metrics_ui.pages.metric.projector import Place, presses
from metrics_ui.table.problems import LONGEST_CELL, Event

# A table that is locked can still be paged through.
_LOOKING = ("page", "columns")
_MOST_TABLES = 100


class Player:
    def __init__(self) -> None:
        self.lang, self.answers = "en", Answers()
        # From 1. The projector has the title at 0, and one past the last part is the summary.
        self.number = 1
        self.is_projecting = self.shows_steps = False
        # The class's choice at this part: None while the answer is hidden, and empty if it was just shown.
        self._class_guess: str | None = None
        # How far the class has followed the working, before the answer is shown.
        self.place: Place | None = None
        self._part: PlayedPart | None = None
        self._tables: dict[str, PartTable] = {}
        self._locked: PartTable | None = None
        self._marks: dict[tuple[str, str], bool] = {}

    @property
    def lesson(self) -> Lesson | None:
        raise NotImplementedError

    @property
    def lesson_key(self) -> str:
        """What the keys of the lesson's parts begin with."""
        raise NotImplementedError

    @property
    def keys(self) -> list[str]:
        return [f"{self.lesson_key}.{part.id}" for part in self.lesson.parts] if self.lesson else []

    def part_at(self, index: int) -> PlayedPart | None:
        if (lesson := self.lesson) is None or not 0 <= index < len(lesson.parts):
            return None
        known = self._part
        if known and known.lesson is lesson and (known.index, known.lang) == (index, self.lang):
            return known
        return PlayedPart(lesson, index, f"{self.lesson_key}.{lesson.parts[index].id}", self.lang)

    @property
    def part(self) -> PlayedPart | None:
        self._part = self.part_at(self.number - 1)
        return self._part

    def result_of(self, index: int) -> str:
        """How the learner's answer to a part went: `open`, `right`, `retried`, `wrong` or `shown`."""
        key = self.keys[index]
        if not (given := self.answers.given.get(key)):
            return "open" if given is None else "shown"
        if (key, given) not in self._marks:
            self._marks[key, given] = bool((part := self.part_at(index)) and part.is_right(given))
        if not self._marks[key, given]:
            return "wrong"
        return "retried" if key in self.answers.missed else "right"

    @property
    def guess(self) -> str | None:
        """The teacher's own answers are not shown to the class."""
        if (part := self.part) is None:
            return None
        return self._class_guess if self.is_projecting else self.answers.given.get(part.key)

    @property
    def is_revealed(self) -> bool:
        """A part with no question holds nothing back, except on the projector."""
        if (part := self.part) is None:
            return False
        has_more = part.written.explanation or (self.shows_steps and part.source)
        return self.guess is not None or not (part.question or (self.is_projecting and has_more))

    @property
    def is_locked(self) -> bool:
        return bool(self.part and self.part.question) and not self.is_revealed

    @property
    def table(self) -> PartTable | None:
        """An open question is about the teacher's table, so any edits are out of view until it is settled."""
        if (part := self.part) is None or (source := part.source) is None:
            return None
        if self.is_locked:
            if self._locked is None or self._locked.given is not source:
                self._locked = PartTable(source, part.written.question)
            table = self._locked
        else:
            if part.key not in self._tables:
                made = part.key, PartTable(source, part.written.question)
                self._tables = dict([*self._tables.items(), made][-_MOST_TABLES:])
            table = self._tables[part.key]
            if table.lang != self.lang and table.given is not source:
                table.start_from(source)
        table.lang, table.is_projecting = self.lang, self.is_projecting
        return table

    def rest(self) -> None:
        self._part = self._locked = None
        self.answers.rest()
        for table in self._tables.values():
            table.rest()

    def go(self, number: int) -> None:
        self.rest()
        self.is_projecting = self.is_projecting and self.lesson is not None
        self.number = min(max(number, 0 if self.is_projecting else 1), len(self.keys) + 1)
        self._class_guess = self.place = None

    def reveal(self, given: str) -> None:
        if (part := self.part) is None or self.is_revealed:
            return
        if self.is_projecting:
            self._class_guess, self.place = given, None
        else:
            self.answers.given[part.key] = given

    def _forward(self) -> None:
        """A clicker's presses: the question, each line of the working if that is wanted, and the answer."""
        if self.part is None or self.is_revealed:
            self.go(self.number + 1)
            return
        sections = table.sections if self.shows_steps and (table := self.table) else ()
        if sections and not (self.place and self.place.is_last(sections)):
            self.place = self.place.moved(sections, "next") if self.place else Place()
        else:
            self.reveal("")

    def _back(self) -> None:
        if self._class_guess is not None:
            self._class_guess = None
            if self.shows_steps and (table := self.table) and (sections := table.sections):
                self.place = Place(len(sections), presses(sections[-1]))
        elif self.place:
            sections = table.sections if (table := self.table) and self.place != Place() else ()
            self.place = self.place.moved(sections, "back") if sections else None
        elif self.number > 0:
            self.go(self.number - 1)
            self.reveal("")

    def _enter(self, event: Event) -> None:
        """A key, or Enter, in the answer to a number question or in a step towards it."""
        part = self.part
        if part is None or part.number_answer is None or self.is_revealed or self.is_projecting:
            return
        check = self.answers.edited_check(part.key)
        check.handle(event)
        if marked := part.number_answer.marked(check):
            text = check.typed[part.number_answer.key]
            if marked.is_right:
                self.reveal(text)
            elif marked.is_wrong:
                self.answers.missed.setdefault(part.key, text)

    def handle(self, event: Event) -> None:
        match event:
            case {"do": "guess", "choice": str(choice)}:
                # A number is settled by being typed, or by giving up.
                self.reveal("" if self.part and self.part.number_answer else choice[:LONGEST_CELL])
            case {"do": "blank" | "hint" | "check_steps"}:
                self._enter(event)
            case {"do": "again"}:
                for key in () if self.is_projecting else self.keys:
                    self.answers.forget(key)
                self.go(1)
            case {"do": "project"}:
                self.is_projecting = not self.is_projecting
                # A teacher's lesson is announced; a walkthrough is joined where it stands.
                is_at_start = self.number == 1 and not self.lesson_key.startswith("walk_")
                self.go(0 if is_at_start else self.number)
            case {"do": "show_steps"}:
                self.shows_steps, self.place = not self.shows_steps, None
            case {"do": "move", "move": "back"} if self.is_projecting:
                self._back()
            case {"do": "move"}:
                if self.is_projecting:
                    self._forward()
            case {"do": do} if (table := self.table) and (do in _LOOKING or not self.is_locked):
                table.handle(event)
