"""Marking the answer to a lesson's number question."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from metrics_core import Derivation, Finding
from metrics_core.engine.exact import as_float
from metrics_core.inputs.typed import TypingError
from metrics_core.lazy import cached_property
from metrics_core.locales import Phrase
from metrics_core.practice.answers import Answer, finest_unit, typed_answer
from metrics_core.practice.diagnosis import Verdict, judge
from metrics_core.practice.findings import value_at
from metrics_core.practice.mistakes import mistakes_of
from metrics_core.practice.variations import is_on_paper, variations
from metrics_core.render.steps import meaning_of
from metrics_ui.lessons.expressions import Step
from metrics_ui.lessons.model import LessonError
from metrics_ui.lessons.numbers import Numbers
from metrics_ui.lessons.placeholders import split
from metrics_ui.lessons.source import Found
from metrics_ui.pages.metric.attempt import Check, Review
from metrics_ui.pages.rates.solution import OWN_PAGES

_RIGHT = ("right", "close", "early")
# These ask for the same answer again, so they are not counted as wrong.
_UNDECIDED = ("rough", "truncated", "unreadable")
_MOST_COMPARED = 40


@dataclass(frozen=True, slots=True)
class Marked:
    verdict: Verdict
    # For an answer that is not a score: the meaning of the one other quantity that it equals.
    confused_with: Phrase | None = None

    @property
    def is_right(self) -> bool:
        return self.verdict.kind in _RIGHT

    @property
    def is_wrong(self) -> bool:
        return self.verdict.kind not in _RIGHT + _UNDECIDED


def _as_score(found: Found | None) -> tuple[Derivation, int] | None:
    """The working whose score a number is, since only a score is checked step by step."""
    if found is None or found.cell is None:
        return None
    if found.position is not None:
        return found.derivation, found.position
    symbol = found.cell.quantity.symbol
    with suppress(LessonError):
        if symbol and (name := OWN_PAGES.get(symbol.id)) and found.source.rates():
            own = found.source.worked(Step(name))
            if len(own.numbers) == 1 and math.isclose(own.numbers[0], found.value):
                return own, 0
    return None


class NumberAnswer:
    """One question's answer as it is typed. `check` holds it under `key`, with any steps towards it."""

    def __init__(self, numbers: Numbers, answer: str) -> None:
        expression, style = split(answer)
        self._found, self._value = numbers.found(expression), as_float(numbers.value(expression))
        self._is_percentage = style in ("percent", "%")
        # A style such as `score:2` asks for fewer places than the usual three.
        self._unit = max(10.0 ** -int(style) if style.isdecimal() else 0, finest_unit(self._value))
        self._score = _as_score(self._found)
        self.key = self._score[0].cells[self._score[1]].key if self._score else "answer"

    def review(self, check: Check) -> Review | None:
        """The marks of the steps, if the answer is a score."""
        return check.review(*self._score) if self._score else None

    def marked(self, check: Check) -> Marked | None:
        """None until an answer has been entered."""
        if not (text := check.entered.get(self.key, "").strip()):
            return None
        try:
            answer = typed_answer(text)
        except TypingError:
            return Marked(Verdict("unreadable"))
        as_percentage = [Answer(answer.value / 100, answer.unit / 100)] if self._is_percentage else []
        fitting = [each for each in (*as_percentage, answer) if each.is_rounding_of(self._value)]
        if fitting and not fitting[0].is_half_dropped_from(self._value):
            return Marked(Verdict("right" if fitting[0].is_rounding_of(self._value, self._unit) else "rough"))
        if (review := self.review(check)) and review.verdict:
            return Marked(review.verdict)
        if answer.is_right_for(self._value, has_set_places=True):
            return Marked(Verdict("right"))
        verdict = judge(self._value, [], answer)
        if verdict.kind in _UNDECIDED:
            return Marked(verdict)
        slip = judge(self._value, self._slips, answer)
        confused_with = self._confused_with(answer)
        # A small whole number is likelier to be another count of the table than to come from a slip.
        if slip.kind == "found" and not (confused_with and answer.value.is_integer() and self._is_scalar):
            return Marked(slip)
        return Marked(Verdict("unknown"), confused_with)

    @property
    def _is_scalar(self) -> bool:
        return not (self._found and self._found.cell and self._found.cell.at)

    @cached_property
    def _slips(self) -> list[Finding]:
        """The metric's known mistakes, each with its value for the asked step, such as one row's loss."""
        found = self._found
        if found is None or found.cell is None or not found.derivation.is_score:
            return []
        mistakes = [m for m in mistakes_of(found.derivation) if is_on_paper(m) and m.kind != "other"]
        is_of_one_row = found.derivation.rows in found.cell.at
        with np.errstate(all="ignore"):
            return [
                replace(finding, value=value_at(finding, found.cell), is_of_one_row=is_of_one_row)
                for finding in variations(found.derivation, 0, mistakes)
            ]

    def _confused_with(self, answer: Answer) -> Phrase | None:
        if self._found is None or self._found.cell is None:
            return None
        derivation = self._found.source.rates() or self._found.derivation
        scalars = (node for node in derivation.quantities if node.symbol and not node.axes)
        equal = {
            node.symbol.id: node
            for node in islice(scalars, _MOST_COMPARED)
            if node.symbol and answer.is_rounding_of(node.number({}))
        }
        return meaning_of(equal.popitem()[1]) if len(equal) == 1 else None
