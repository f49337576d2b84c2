"""A problem in the learner's language, with what they have typed into it."""

from __future__ import annotations

from metrics_core.lazy import cached_property
from metrics_core.locales import LANGUAGES
from metrics_core.practice.exercise import ACCEPTED, Mark
from metrics_core.practice.problems import PracticeProblem
from metrics_ui.pages.metric.attempt import Attempt, Review
from metrics_ui.table.problems import Event


def _keys(problem: PracticeProblem) -> list[str]:
    return [cell.key for group in problem.exercise.groups for cell in group.cells]


class Solving:
    """A blank's key holds its class's name, so the tab stores the keys of the unnamed problem."""

    def __init__(self, problem: PracticeProblem, lang: str) -> None:
        self.problem, self.attempt, self._lang = problem, Attempt(), lang
        self._named: dict[str, PracticeProblem] = {}

    def _in(self, lang: str) -> PracticeProblem:
        if lang not in self._named:
            self._named[lang] = self.problem.named(lang)
        return self._named[lang]

    @property
    def shown(self) -> PracticeProblem:
        return self._in(self._lang)

    @cached_property
    def _places(self) -> dict[str, int]:
        """Which blank a key stands for, in any language."""
        versions = self.problem, *map(self._in, LANGUAGES)
        return {key: place for version in versions for place, key in enumerate(_keys(version))}

    def _key_in(self, version: PracticeProblem, key: str) -> str:
        return _keys(version)[self._places[key]] if key in self._places else key

    def _entries_in(self, version: PracticeProblem) -> tuple[dict[str, str], str | None]:
        typed, editing = self.attempt.typed, self.attempt.editing
        entries = {self._key_in(version, key): text for key, text in typed.items()}
        return entries, editing and self._key_in(version, editing)

    def set_language(self, lang: str) -> None:
        if lang != self._lang:
            self._lang = lang
            self.attempt.typed, self.attempt.editing = self._entries_in(self.shown)

    def handle(self, event: Event) -> None:
        if isinstance(key := event.get("cell"), str):
            event = {**event, "cell": self._key_in(self.shown, key)}
        self.attempt.handle(event)

    def saved(self) -> dict[str, object]:
        typed, editing = self._entries_in(self.problem)
        return {"typed": typed, "editing": editing}

    def resume(self, typed: dict[str, object], editing: object) -> None:
        for key, text in typed.items():
            self.handle({"do": "blank", "cell": key, "text": text})
        if isinstance(editing, str) and editing in typed:
            self.attempt.editing = self._key_in(self.shown, editing)

    @property
    def review(self) -> Review:
        return self.attempt.review(self.shown.derivation)

    @property
    def answer_key(self) -> str:
        return self.shown.derivation.cells[0].key

    @property
    def answer(self) -> str:
        """The final answer, once it has been entered."""
        return self.attempt.entered.get(self.answer_key, "")

    @property
    def mark(self) -> Mark:
        return self.review.marks[self.answer_key]

    @property
    def is_right(self) -> bool:
        return self.mark in ACCEPTED

    @property
    def is_wrong(self) -> bool:
        """An answer that is unreadable or only too rough is neither right nor wrong yet."""
        return self.mark in ("wrong", "carried")
