"""The numbers that a lesson quotes, from its own table or an earlier part's."""

from __future__ import annotations

import math
import re
from contextlib import suppress
from dataclasses import dataclass

from metrics_core.engine.exact import Real
from metrics_core.locales import Code, Label, Phrase
from metrics_ui.lessons import listing
from metrics_ui.lessons.expressions import Reference, Step, evaluate, reference
from metrics_ui.lessons.model import Lesson, LessonError
from metrics_ui.lessons.source import MOST_CALLS, Found, Source, source_of
from metrics_ui.table.catalogue import TABLE_PAGES


@dataclass(frozen=True, slots=True)
class Quotable:
    """`name` goes between the braces of a placeholder. `part` is the earlier part that it is from, if any."""

    name: str
    meaning: object
    quantity: tuple[object, object] | None
    value: Real
    # The first of the names that this number is listed by.
    first_name: str
    part: int | None


class Numbers:
    """What one part can quote. `live` stands in for its own table, once a learner has edited that."""

    def __init__(self, lesson: Lesson, index: int, live: Source | None = None) -> None:
        self.lesson, self.index = lesson, index
        self._sources = {index: live} if live else {}
        self._values: dict[str, Real] = {}
        self._calls: set[Step] = set()

    def source(self, index: int | None = None) -> Source:
        index = self.index if index is None else index
        if index not in self._sources:
            if index >= len(parts := self.lesson.parts) or (table := parts[index].table) is None:
                raise LessonError("no_table")
            self._sources[index] = source_of(table, parts[index].rate, parts[index].threshold)
        return self._sources[index]

    def _earlier(self) -> dict[str, int]:
        """The earlier parts that have a table, by id."""
        parts = self.lesson.parts[: self.index]
        found = {part.id: n for n, part in enumerate(parts) if part.table is not None}
        return found | {"previous": max(found.values())} if found else {}

    def _is_part(self, name: str) -> bool:
        """It may be one that has been deleted."""
        return bool(re.fullmatch(r"previous|part\d+", name)) or name in [
            part.id for part in self.lesson.parts
        ]

    def part_of(self, wanted: Reference) -> int | None:
        """The earlier part that a number is from, if any."""
        return self._earlier().get(wanted.steps[0].name) if wanted.steps[1:] else None

    def _find(self, wanted: Reference) -> Found:
        first, *rest = wanted.steps
        calls = self._calls.union(step for step in wanted.steps if step.name in TABLE_PAGES)
        if len(calls) > MOST_CALLS:
            raise LessonError("too_many_metrics", most=MOST_CALLS)
        self._calls = calls
        if (earlier := self.part_of(wanted)) is not None:
            return self.source(earlier).find(tuple(rest), wanted.positions)
        if rest and self._is_part(first.name):
            raise LessonError("not_earlier", name=Code(first.name))
        return self.source().find(wanted.steps, wanted.positions)

    def found(self, expression: str) -> Found | None:
        """Where a number stands in its working, unless it is arithmetic on several."""
        with suppress(LessonError):
            return self._find(reference(expression))
        return None

    def value(self, expression: str) -> Real:
        """Raises `LessonError` if it names no number."""
        if expression not in self._values:
            self._values[expression] = evaluate(expression, lambda wanted: self._find(wanted).value)
        return self._values[expression]

    def before(self, before: str, after: str) -> Real:
        """What a prediction starts from. If `before` is just a part, it is `after` on that part's table."""
        if (index := self._earlier().get(before)) is None:
            if self._is_part(before):
                raise LessonError("not_earlier", name=Code(before))
            return self.value(before)
        source = self.source(index)
        try:
            return Numbers(self.lesson, index, source.as_in(self.source())).value(after)
        except LessonError:
            # Predicted classes fit no metric of scores, but have the same rates.
            if re.search(r"\bscore\b|得分", after.lower()):
                raise
            return Numbers(self.lesson, index, source).value(after)

    def quotable(self) -> list[Quotable]:
        """This part's score and quantities, other metrics on its table, and the earlier parts' scores."""
        entries: dict[str, tuple[listing.Entry, int | None]] = {}
        with suppress(LessonError):
            for entry in listing.names(self.source()):
                entries.setdefault(entry.name, (entry, None))
        for id, index in self._earlier().items():
            title = Label(self.lesson.parts[index].title or str(index + 1))
            meaning = Phrase(
                f"lesson_file.{'previous' if id == 'previous' else 'earlier'}_score", title=title
            )
            entries[f"{id}.score"] = listing.Entry(f"{id}.score", meaning), index
        found, first_names = [], dict[object, str]()
        for name, (entry, part) in entries.items():
            with suppress(LessonError):
                if math.isfinite(value := self.value(name)):
                    identity = listing.identity(name, self.found(name)) if part is None else part
                    first_name = first_names.setdefault((identity, f"{float(value):.12g}"), name)
                    found.append(Quotable(*entry, value, first_name, part))
        return found
