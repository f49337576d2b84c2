"""Multiple-choice questions about what the metrics mean, read from `concepts.toml`."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from metrics_core.lazy import cached_property
from metrics_core.locales import lookup
from metrics_core.seeded_random import SeededRandom

RIGHT = "right"


@dataclass(frozen=True)
class Concept:
    """`page` is where to read more."""

    name: str
    topic: str
    page: str

    @property
    def id(self) -> str:
        return f"concept.{self.name}"

    @property
    def key(self) -> str:
        return f"concepts.{self.name}"

    @cached_property
    def choices(self) -> list[str]:
        """In the order shown, which is the same for a whole class."""
        return SeededRandom("choices", self.name).shuffled(list(lookup(f"{self.key}.choices", "en")))


@cache
def topics() -> dict[str, list[Concept]]:
    listed = tomllib.loads(Path(__file__).with_name("concepts.toml").read_text(encoding="utf-8"))
    return {
        topic: [Concept(name, topic, page) for name, page in pages.items()] for topic, pages in listed.items()
    }


@cache
def concepts() -> dict[str, Concept]:
    return {concept.name: concept for members in topics().values() for concept in members}
