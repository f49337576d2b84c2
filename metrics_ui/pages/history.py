"""The earlier and later states of a draft, for Undo and Redo."""

from __future__ import annotations

from typing import Generic, TypeVar

T = TypeVar("T")


class History(Generic[T]):
    def __init__(self, most_steps: int) -> None:
        self.past: list[T] = []
        self.future: list[T] = []
        self._most_steps = most_steps
        self._group: object = None

    def record(self, before: T, group: object = None) -> None:
        """Changes in a row with the same `group`, such as the keystrokes in one field, are one step."""
        if not group or group != self._group:
            self.past.append(before)
            if len(self.past) > self._most_steps:
                self.drop_oldest()
        self.future, self._group = [], group

    def drop_oldest(self) -> None:
        del self.past[0]

    def undo(self, present: T) -> T:
        self.future.append(present)
        self._group = None
        return self.past.pop()

    def redo(self, present: T) -> T:
        self.past.append(present)
        self._group = None
        return self.future.pop()
