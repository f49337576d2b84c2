"""Judges students' answers against one worksheet, and notices those that belong to another variant."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from metrics_core.homework.calls import Solver
from metrics_core.homework.marking.follow_through import carried_values
from metrics_core.homework.marking.judging import (
    RIGHT,
    Judgement,
    judge_choice,
    judge_number,
    read,
    without_coincidences,
)
from metrics_core.homework.plan import Situation
from metrics_core.homework.variant import Variant
from metrics_core.homework.worksheet import Worksheet
from metrics_core.practice.answers import Answer, finest_unit

# A student's answer to each blank, as it was typed.
Answers = tuple[str, ...]


class Marker:
    """It keeps its judgements but not the variants, whose workings are large."""

    def __init__(self, worksheet: Worksheet, lang: str, has_decimal_commas: bool = False) -> None:
        self.worksheet, self.lang, self.has_decimal_commas = worksheet, lang, has_decimal_commas
        # Every variant has the same parts and blanks as this one.
        self.first = self._latest = worksheet.variant(1, lang)
        self.blanks = self.first.blanks
        self.labels = [blank.label for blank in self.blanks]
        self._solvers = [Solver(p, lang) if isinstance(p, Situation) else None for p in worksheet.plans]
        self._judged: dict[tuple[int, Answers], list[Judgement]] = {}
        self._likelier: dict[tuple[int | None, Answers], int | None] = {}
        # The right answers of each variant that has been drawn, as the key prints them and as numbers.
        self.keys: dict[int, list[str]] = {}
        self._values = np.full((worksheet.count, len(self.blanks)), np.nan)
        self._reach = np.zeros_like(self._values)

    def variant(self, number: int) -> Variant:
        if self._latest.number != number:
            self._latest = self.worksheet.variant(number, self.lang)
        if number not in self.keys:
            blanks = self._latest.blanks
            self.keys[number] = [blank.text for blank in blanks]
            self._values[number - 1] = [np.nan if blank.choices else blank.value for blank in blanks]
            self._reach[number - 1] = [0.501 * finest_unit(blank.value) for blank in blanks]
        return self._latest

    def has_judged(self, number: int, answers: Answers) -> bool:
        return (number, answers) in self._judged

    def judged(self, number: int, answers: Answers) -> list[Judgement]:
        if (number, answers) not in self._judged:
            self._judged[number, answers] = list(self._judge(self.variant(number), answers))
        return self._judged[number, answers]

    def _judge(self, variant: Variant, answers: Answers) -> Iterable[Judgement]:
        texts, given = iter(answers), dict[str, float]()
        for problem, solver in zip(variant.problems, self._solvers, strict=True):
            for place, part in enumerate(problem.parts):
                carried = partial(carried_values, solver, problem, place, given) if solver else tuple
                judged = []
                for blank, text in zip(part.blanks, texts, strict=False):
                    answer = (
                        judge_choice(blank, text) if blank.choices else read(text, self.has_decimal_commas)
                    )
                    if isinstance(answer, Answer):
                        given[blank.label] = answer.value
                        answer = judge_number(blank, answer, carried, is_alone=len(part.blanks) == 1)
                    judged.append(answer)
                yield from without_coincidences(part.blanks, judged) if len(judged) > 1 else judged

    def chance(self) -> list[float]:
        """For each blank, how often two of the drawn variants have the same answer."""
        keys, pairs = self.keys.values(), len(self.keys) * (len(self.keys) - 1)
        alike = [sum(n * (n - 1) for n in Counter(column).values()) for column in zip(*keys, strict=True)]
        return [count / (pairs or 1) for count in alike]

    def _numbers(self, answers: Answers) -> list[float]:
        typed = [read(text, self.has_decimal_commas) for text in answers]
        return [
            answer.value if isinstance(answer, Answer) and not blank.choices else np.nan
            for answer, blank in zip(typed, self.blanks, strict=True)
        ]

    def may_be_misfiled(self, number: int | None, answers: Answers) -> bool:
        """Whether so few of the numbers are right that another variant is worth looking for."""
        if self.worksheet.count == 1:
            return False
        if number is None:
            return any(answers)
        kinds = [
            judgement.kind
            for judgement, blank in zip(self.judged(number, answers), self.blanks, strict=True)
            if not blank.choices and judgement.kind != "blank"
        ]
        return len(kinds) > 1 and sum(kind in RIGHT for kind in kinds) * 2 <= len(kinds)

    def likelier_variant(self, number: int | None, answers: Answers) -> int | None:
        """The one variant that these answers fit too well for chance. All must have been drawn."""
        if (number, answers) not in self._likelier:
            self._likelier[number, answers] = self._best_fit(number, self._numbers(answers))
        return self._likelier[number, answers]

    def _best_fit(self, number: int | None, numbers: Sequence[float]) -> int | None:
        fits = np.abs(self._values - numbers) <= self._reach
        matches, answered = fits.sum(axis=1), int(np.isfinite(numbers).sum())
        best, own = int(matches.argmax()), matches[number - 1] if number else 0
        most = matches[best]
        if most < max(0.4 * answered, own + max(2, answered / 5)) or np.count_nonzero(matches == most) > 1:
            return None
        # How many variants would fit these blanks by chance, given how common each number is.
        others = len(fits) - 1
        ways = others * math.comb(answered, int(most))
        expected = ways * np.prod((fits.sum(axis=0)[fits[best]] - 0.5) / max(others, 10))
        return best + 1 if expected < (0.05 if number else 0.5) else None
