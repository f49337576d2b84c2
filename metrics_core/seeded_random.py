"""Random choices that a seed fixes for good. They rest on SHA-256, not on any library's generator."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


class SeededRandom:
    """A random number generator that hashes its seed with a count of the draws so far."""

    def __init__(self, *seed: object) -> None:
        self._seed, self._draws = "/".join(map(str, seed)), 0

    def below(self, limit: int) -> int:
        self._draws += 1
        digest = hashlib.sha256(f"{self._seed}#{self._draws}".encode()).digest()
        return int.from_bytes(digest[:8], "big") % limit

    def between(self, low: int, high: int) -> int:
        """Both ends included."""
        return low + self.below(high - low + 1)

    def one_of(self, choices: Sequence[T]) -> T:
        return choices[self.below(len(choices))]

    def several(self, choices: Sequence[T], count: int) -> list[T]:
        return [self.one_of(choices) for _ in range(count)]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        left = list(items)
        return [left.pop(self.below(len(left))) for _ in items]
