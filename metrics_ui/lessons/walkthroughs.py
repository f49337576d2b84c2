"""The built-in lessons, which form the path through Learn. Each language has its own file of each."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from metrics_ui.lessons.files import SUFFIX, read_record
from metrics_ui.lessons.model import Lesson, Record, lesson_of

FOLDER = Path(__file__).with_name("built_in")


@dataclass(frozen=True, slots=True)
class Walkthrough:
    """Its unit of the path, and the page, kind of problem and concept questions that follow it."""

    id: str
    unit: str
    page: str
    problem: str
    topic: str

    def record(self, lang: str) -> Record:
        """Read afresh, so the caller may change it."""
        return read_record((FOLDER / lang / f"{self.id}{SUFFIX}").read_bytes())

    def lesson(self, lang: str) -> Lesson:
        return _lesson(self, lang)

    def keys(self, lang: str) -> list[str]:
        """The id under which a learner's progress has each part."""
        return [f"walk_{self.id}.{part.id}" for part in self.lesson(lang).parts]


@cache
def _lesson(walkthrough: Walkthrough, lang: str) -> Lesson:
    return lesson_of(walkthrough.record(lang))


@cache
def walkthroughs() -> dict[str, Walkthrough]:
    """In the order of the path."""
    path = tomllib.loads((FOLDER / "path.toml").read_text(encoding="utf-8"))
    return {id: Walkthrough(id, unit, **about) for unit in path for id, about in path[unit].items()}
