"""One metric worked out on one table, with all that a sheet, a key and a marker ask of it."""

from __future__ import annotations

import math
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import Node
from metrics_core.engine.node import graph
from metrics_core.homework.variant import Step, WrongAnswer
from metrics_core.homework.working import short_working, symbol_meanings
from metrics_core.lazy import cached_property
from metrics_core.locales import plain
from metrics_core.metrics.costs.expected import Costed
from metrics_core.metrics.mistakes import Mistake
from metrics_core.practice.exercise import Exercise
from metrics_core.practice.findings import Finding
from metrics_core.practice.mistakes import mistakes_of
from metrics_core.practice.questions import questions
from metrics_core.practice.variations import Reworker, is_on_paper, least_distance
from metrics_core.render.composer import Composer
from metrics_core.render.writer import RenderContext, Writer

Words = dict[object, Any]
# These come from a library's defaults. Nobody who counts one class's outcomes by hand takes an average.
_AVERAGES = ("as_macro", "as_micro", "as_weighted")


def _finding(derivation: Derivation, mistake: Mistake, index: int) -> Finding:
    return Reworker(derivation).findings(mistake)[index]


class Solution:
    """Each of its readings is made when first wanted, and variants with the same counts share one."""

    def __init__(
        self,
        derivation: Derivation,
        lang: str,
        calls: dict[str, Node] | None = None,
        words: Words | None = None,
    ) -> None:
        """Solutions from the same counts share `calls`, and those of the same question share `words`."""
        self._words = {} if words is None else words
        self._calls, self._is_from_counts = calls, calls is not None
        self.derivation, self.lang, self.value = derivation, lang, float(derivation)
        self._tried: dict[int, list[WrongAnswer]] = {}
        is_one_class = self._is_from_counts and derivation.options.get("average") == "binary"
        self._unlikely = _AVERAGES if is_one_class else ()

    @cached_property
    def _reworker(self) -> Reworker:
        return Reworker(self.derivation, calls=self._calls)

    @cached_property
    def exercise(self) -> Exercise:
        return Exercise(self.derivation)

    def _made(self, places: Iterable[int]) -> Iterator[WrongAnswer]:
        """Each mistake's working is dropped at once. Thousands of them would keep the collector busy."""
        mistakes = mistakes_of(self.derivation)
        for place in places:
            if place not in self._tried:
                self._tried[place] = [
                    WrongAnswer(
                        found.id,
                        found.value,
                        *self._worded(place, found),
                        found.is_convention,
                        partial(_finding, self.derivation, mistakes[place], index),
                    )
                    for index, found in enumerate(self._reworker.findings(mistakes[place]))
                ]
            yield from self._tried[place]

    def _places(self, is_wanted: Callable[[Mistake], bool]) -> list[int]:
        mistakes = enumerate(mistakes_of(self.derivation))
        return [place for place, each in mistakes if is_wanted(each) and each.id not in self._unlikely]

    @cached_property
    def _on_paper(self) -> list[int]:
        return self._places(is_on_paper)

    def _worded(self, place: int, found: Finding) -> tuple[str, str]:
        """A mistake's words depend on the classes that it names, and not on any number."""
        symbol = found.wrong.quantity.symbol
        named = [axis.title(at) for cell in (found.asked, found.wrong) for axis, at in cell.at.items()]
        key = place, symbol and symbol.suffix, *named
        if (said := self._words.get(key)) is None:
            said = self._words[key] = plain(found.title, self.lang), plain(found.text, self.lang)
        return said[0], said[1]

    def is_apart(self, value: float) -> bool:
        """Whether a value could not pass for the answer."""
        return not abs(value - self.value) < self._least_distance

    @cached_property
    def _least_distance(self) -> float:
        return least_distance(self.value)

    def screened(self, ids: Container[str] | None = None) -> Iterator[WrongAnswer]:
        """The answers of the mistakes that decide a problem, or of those of them with these ids."""
        return self._made(self._places(lambda each: each.screens and (ids is None or each.id in ids)))

    def wrong(self) -> Iterator[WrongAnswer]:
        seen = set()
        for made in self._made(self._on_paper):
            if math.isfinite(made.value) and self.is_apart(made.value) and (made.id, made.value) not in seen:
                seen.add((made.id, made.value))
                yield made

    @cached_property
    def early(self) -> list[float]:
        """The answers that rounding the steps gives. A ratio of counts has none."""
        *steps, _ = graph(self.derivation.score)
        if self._is_from_counts and all(not np.any(node.values() % 1) for node in steps):
            return []
        return self.exercise.early_rounded_answers()

    @cached_property
    def steps(self) -> list[Step]:
        """The steps before the answer. Expected cost has none that a student would take."""
        if isinstance(self.derivation.basis, Costed):
            return []
        groups, writer = self.exercise.groups, Writer(RenderContext(), symbolic=True)
        if (asked := self._words.get(key := ("steps", self._outline))) is None:
            prose = Composer(self.lang, RenderContext()).prose
            asked = self._words[key] = list(map(prose, questions(self.exercise, self._is_from_counts)))
        return [
            Step(
                question,
                [writer.operand(cell.quantity, cell.at) for cell in group.cells],
                (group.quantity.symbol and group.quantity.symbol.id, group.quantity.values().tobytes()),
            )
            for group, question in zip(groups, asked, strict=True)
            if group.quantity is not self.derivation.score
        ]

    @cached_property
    def _outline(self) -> object:
        """Variants with the same steps share their words."""
        return tuple([(step.symbol, step.shape) for step in self.exercise.steps])

    @cached_property
    def working(self) -> Sequence[str]:
        return short_working(self.exercise, self.lang)

    @property
    def symbols(self) -> Sequence[str]:
        if (said := self._words.get(key := ("symbols", self._outline))) is None:
            said = self._words[key] = symbol_meanings(self.exercise, self.lang)
        return said
