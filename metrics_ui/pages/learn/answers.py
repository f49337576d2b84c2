"""A learner's answers to lessons, as their tab keeps them. See docs/formats.md."""

from __future__ import annotations

from metrics_ui.pages.metric.attempt import Check
from metrics_ui.table.problems import LONGEST_CELL

_MOST_KEPT = 400
_BUILT_IN = "walk_"


def _texts(kept: object) -> dict[str, str]:
    pairs = list(kept.items())[-_MOST_KEPT:] if isinstance(kept, dict) else []
    return {key[:200]: text[:LONGEST_CELL] for key, text in pairs if isinstance(text, str)}


class _Entry(Check):
    """A lesson asks for as many places as homework does."""

    has_set_places = True


class Answers:
    """Each is under its part's key, which is `walk_ID.PART` or `lesson_DIGEST.PART`."""

    def __init__(self) -> None:
        # What settled each question: a choice's id, the right number, or nothing if its answer was asked for.
        self.given: dict[str, str] = {}
        # The first wrong answer to each number question.
        self.missed: dict[str, str] = {}
        self._checks: dict[str, Check] = {}

    def check(self, key: str) -> Check:
        """What has been typed for a number question."""
        return self._checks.get(key) or _Entry()

    def edited_check(self, key: str) -> Check:
        return self._checks.setdefault(key, self.check(key))

    def forget(self, key: str) -> None:
        for kept in self.given, self.missed, self._checks:
            kept.pop(key, None)

    def rest(self) -> None:
        for check in self._checks.values():
            check.rest()

    @property
    def guesses(self) -> dict[str, str]:
        """The answers to the built-in lessons, which a tab keeps apart."""
        return {key: text for key, text in self.given.items() if key.startswith(_BUILT_IN)}

    def resume_guesses(self, kept: object) -> None:
        self.given |= {key: text for key, text in _texts(kept).items() if key.startswith(_BUILT_IN)}

    def saved(self) -> dict[str, object]:
        checks = list(self._checks.items())[-_MOST_KEPT:]
        return {
            "given": {key: text for key, text in self.given.items() if not key.startswith(_BUILT_IN)},
            "missed": self.missed,
            "typed": {key: check.typed for key, check in checks},
            "editing": {key: check.editing for key, check in checks if check.editing},
        }

    def resume(self, kept: object) -> None:
        if not isinstance(kept, dict):
            return
        self.given |= _texts(kept.get("given"))
        self.missed = _texts(kept.get("missed"))
        editing, typed = _texts(kept.get("editing")), kept.get("typed")
        for key, blanks in list(typed.items())[-_MOST_KEPT:] if isinstance(typed, dict) else ():
            check = self.edited_check(key)
            check.typed, check.editing = _texts(blanks), editing.get(key)
