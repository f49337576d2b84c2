"""A learner's progress, which Learn and Practice share and the browser keeps. See docs/formats.md."""

from __future__ import annotations

from collections import Counter

_MOST_REMEMBERED = 5_000
_MOST_MISTAKES = 200
_LONGEST_ID = 80


def _ids(stored: object) -> list[str]:
    """The usable part of a list that the browser stored."""
    items = stored[-_MOST_REMEMBERED:] if isinstance(stored, list) else []
    return [id for id in items if isinstance(id, str) and len(id) < _LONGEST_ID]


class Progress:
    """What the browser had is kept apart from what this tab adds, so that two tabs can both add to it."""

    def __init__(self) -> None:
        self._stored_solved: set[str] = set()
        self._stored_mistakes: list[str] = []
        # The problems, questions, challenges and walkthroughs that this tab has finished.
        self.solved: list[str] = []
        # For each id, whether this tab has put it on the list of mistakes or taken it off.
        self.mistake_changes: dict[str, bool] = {}
        # The problems whose working was opened before they were solved. They never count.
        self.opened: list[str] = []

    def remember(self, solved: object, mistakes: object) -> None:
        self._stored_solved, self._stored_mistakes = set(_ids(solved)), _ids(mistakes)[-_MOST_MISTAKES:]

    def __contains__(self, id: str) -> bool:
        return id in self._stored_solved or id in self.solved

    def add(self, id: str) -> None:
        if id not in self:
            self.solved = [*self.solved, id][-_MOST_REMEMBERED:]

    def add_opened(self, ids: object) -> None:
        self.opened = list(dict.fromkeys([*self.opened, *_ids(ids)]))[-_MOST_REMEMBERED:]

    def counts(self) -> Counter[str]:
        """How many are finished under the first two parts of an id, such as `f1_score.2`."""
        return Counter(".".join(id.split(".")[:2]) for id in self._stored_solved.union(self.solved))

    @property
    def mistakes(self) -> list[str]:
        """The oldest first."""
        listed = dict.fromkeys(self._stored_mistakes, True) | self.mistake_changes
        return [id for id, is_listed in listed.items() if is_listed]

    def set_mistake(self, id: str, is_listed: bool) -> None:
        if is_listed != (id in self.mistakes):
            self.mistake_changes = dict([*self.mistake_changes.items(), (id, is_listed)][-_MOST_MISTAKES:])
