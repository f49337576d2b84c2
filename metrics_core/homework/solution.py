"""One metric worked out on one table, with all that a sheet, a key and a marker ask of it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import attrgetter

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import Cell, Node
from metrics_core.engine.node import graph
from metrics_core.homework.variant import Step, WrongAnswer
from metrics_core.lazy import cached_property
from metrics_core.locales import lookup, plain
from metrics_core.metrics.mistakes import Mistake
from metrics_core.practice.exercise import Exercise
from metrics_core.practice.findings import Finding
from metrics_core.practice.mistakes import mistakes_of
from metrics_core.practice.questions import questions
from metrics_core.practice.variations import Reworker, is_on_paper, least_distance
from metrics_core.render.document import Composer
from metrics_core.render.equations import equation
from metrics_core.render.text import equation_text, math_text
from metrics_core.render.writer import RenderContext, Writer

Words = dict[object, tuple[str, str]]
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

    def _made(self, is_wanted: Callable[[Mistake], bool]) -> Iterator[WrongAnswer]:
        """Each mistake's working is dropped at once. Thousands of them would keep the collector busy."""
        for place, mistake in enumerate(mistakes_of(self.derivation)):
            if is_wanted(mistake) and mistake.id not in self._unlikely:
                if place not in self._tried:
                    self._tried[place] = [
                        WrongAnswer(
                            found.id,
                            found.value,
                            *self._worded(place, found),
                            found.is_convention,
                            partial(_finding, self.derivation, mistake, index),
                        )
                        for index, found in enumerate(self._reworker.findings(mistake))
                    ]
                yield from self._tried[place]

    def _worded(self, place: int, found: Finding) -> tuple[str, str]:
        """A mistake's words depend on the classes that it names, and not on any number."""
        symbol = found.wrong.quantity.symbol
        named = [axis.title(at) for cell in (found.asked, found.wrong) for axis, at in cell.at.items()]
        key = place, symbol and symbol.suffix, *named
        if key not in self._words:
            self._words[key] = plain(found.title, self.lang), plain(found.text, self.lang)
        return self._words[key]

    def is_apart(self, value: float) -> bool:
        """Whether a value could not pass for the answer."""
        return not abs(value - self.value) < self._least_distance

    @cached_property
    def _least_distance(self) -> float:
        return least_distance(self.value)

    @cached_property
    def hidden_mistakes(self) -> int:
        """How many of the mistakes that decide a problem would give the right answer."""
        return len(
            {found.id for found in self._made(attrgetter("screens")) if not self.is_apart(found.value)}
        )

    @cached_property
    def wrong(self) -> list[WrongAnswer]:
        first: dict[tuple[str, float], WrongAnswer] = {}
        for made in self._made(is_on_paper):
            if math.isfinite(made.value) and self.is_apart(made.value):
                first.setdefault((made.id, made.value), made)
        return list(first.values())

    @cached_property
    def early(self) -> list[float]:
        """The answers that rounding the steps gives. A ratio of counts has none."""
        *steps, _ = graph(self.derivation.score)
        if self._is_from_counts and all(not np.any(node.values() % 1) for node in steps):
            return []
        return self.exercise.early_rounded_answers()

    @cached_property
    def steps(self) -> list[Step]:
        """The steps before the answer."""
        composer, writer = Composer(self.lang, RenderContext()), Writer(RenderContext(), symbolic=True)
        asked = zip(self.exercise.groups, questions(self.exercise, self._is_from_counts), strict=True)
        return [
            Step(
                composer.prose(question),
                [writer.operand(cell.quantity, cell.at) for cell in group.cells],
                (group.quantity.symbol and group.quantity.symbol.id, group.quantity.values().tobytes()),
            )
            for group, question in asked
            if group.quantity is not self.derivation.score
        ]

    @cached_property
    def working(self) -> Sequence[str]:
        """The value of each step, and then the last line in full."""
        context, score = RenderContext(), self._last_worked
        symbols, numerals = Writer(context, symbolic=True), Writer(context)

        def stated(cell: Cell) -> str:
            name, value = symbols.operand(cell.quantity, cell.at), numerals.operand(cell.quantity, cell.at)
            sign = "=" if getattr(value, "is_exact", True) else "≈"
            return f"{math_text(name, self.lang)} {sign} {math_text(value, self.lang)}"

        groups = [g for g in self.exercise.groups if g.quantity not in (score, self.derivation.score)]
        cells = [cell for group in groups for cell in group.cells]
        last = equation_text(equation(Cell(score, dict.fromkeys(score.axes, 0)), context), self.lang)
        return [lookup("homework.comma", self.lang).join(map(stated, cells)), last] if cells else [last]

    @property
    def _last_worked(self) -> Node:
        """The score, or the one list's own if the score is only the mean of that."""
        score, rows = self.derivation.score, self.derivation.rows
        if rows.size > 1:
            return score
        own = [node for node in graph(score) if node.symbol and node.axes == (rows,)]
        return own[-1] if own and own[-1].number({rows: 0}) == self.value else score
