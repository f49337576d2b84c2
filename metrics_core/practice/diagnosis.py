"""Which known mistakes give a learner's answer, and where each leaves the right working."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import Cell, Data, Labels, Node
from metrics_core.engine.choices import Same
from metrics_core.engine.node import graph
from metrics_core.engine.substitution import substituted, unnamed
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.labels import Encoded
from metrics_core.lazy import cached_property
from metrics_core.locales import Code, Phrase, plain
from metrics_core.metrics.mistakes import Change, Mistake, Options, Parts
from metrics_core.practice.answers import Answer, read_answer
from metrics_core.practice.mistakes import MISTAKES
from metrics_core.registry import METRICS

_SORTED = ("ranked", "entry", "threshold")
_SECONDS_ALLOWED = 1.0


@dataclass(frozen=True, slots=True)
class Departure:
    """The first number of the working that differs: its step, from 1, and the cell on either side."""

    step: int
    right: Cell
    wrong: Cell


@dataclass(frozen=True)
class Finding:
    """One known mistake, made on this data.

    Attributes:
        id: The mistake's stable name.
        value: The score that it gives.
        is_convention: Whether it is another accepted convention rather than an error.
    """

    id: str
    value: float
    is_convention: bool
    screens: bool = field(repr=False)
    right: Derivation = field(repr=False)
    wrong: Cell = field(repr=False)

    @property
    def title(self) -> Phrase:
        """What was done, in one sentence."""
        return Phrase(f"mistakes.{self.id}.title")

    @property
    def text(self) -> Phrase:
        """Why that differs, and what to do."""
        return Phrase(f"mistakes.{self.id}.text")

    def describe(self, lang: str = "en") -> str:
        """Explain the mistake to a learner.

        Args:
            lang: "en" or "zh".

        Example:
            >>> (finding,) = mc.diagnose(mc.accuracy_score([0, 1, 1, 1], [0, 1, 1, 0]), 3)
            >>> print(finding.describe())
            The rows were added up but not divided by how many there are.
        """
        return plain(Phrase(f"mistakes.{self.id}.text"), lang)

    def departure(self) -> Departure:
        """The first number at which the mistake leaves the right working.

        Example:
            >>> (finding,) = mc.diagnose(mc.mean_absolute_error([3, 5], [2, 9]), 5)
            >>> finding.departure().step
            2
        """
        return self._departure

    @cached_property
    def _departure(self) -> Departure:
        twins = {_identity(node): node for node in graph(self.wrong.quantity) if node.symbol}
        composer = self.right.composer()
        score = Cell(
            self.right.score, dict.fromkeys(self.right.score.axes, next(iter(self.wrong.at.values()), 0))
        )
        seen, last = 0, len(self.right.steps)
        for number, step in enumerate(self.right.steps, start=1):
            composer.section(step)
            cells = list(composer.context.cells.values())
            for cell in cells[seen:]:
                twin = _twin(cell, twins.get(_identity(cell.quantity))) if cell.quantity.symbol else None
                if twin and _differ(cell.quantity.number(cell.at), twin.quantity.number(twin.at)):
                    return Departure(number, cell, twin)
                last = min(last, number) if cell.key == score.key else last
            seen = len(cells)
        return Departure(last, score, self.wrong)


def _identity(node: Node) -> tuple[object, ...]:
    symbol = node.symbol
    # A normaliser's name says which was chosen, but it plays the same part.
    suffix = symbol.suffix if symbol and symbol.id != "normaliser" else ""
    return symbol and (symbol.id, symbol.owner), suffix, *[axis.kind for axis in node.axes]


def _twin(cell: Cell, other: Node | None) -> Cell | None:
    if other is None or isinstance(cell.quantity, Data) or other.shape != cell.quantity.shape:
        return None
    pairs = list(zip(cell.quantity.axes, other.axes, strict=True))
    # Sorted by other scores, the same place may hold another row or threshold.
    if any(
        ours.kind in _SORTED and ours.name(cell.at[ours]) != theirs.name(cell.at[ours])
        for ours, theirs in pairs
    ):
        return None
    return Cell(other, {theirs: cell.at[ours] for ours, theirs in pairs})


def _differ(first: float, second: float) -> bool:
    return not math.isclose(first, second, rel_tol=1e-9, abs_tol=1e-12) and not (
        math.isnan(first) and math.isnan(second)
    )


def _changed_score(parts: Parts, change: Change) -> Node:
    if isinstance(change, Options):
        sides: list[Any] = [
            Encoded.of(side.classes, side.array) if isinstance(side, Labels) else side.array
            for side in (parts.true, parts.predicted)
        ]
        sides = [
            old if new is None else new
            for old, new in zip(sides, (change.true, change.predicted), strict=True)
        ]
        weights = {"sample_weight": parts.weights.array} if parts.weights else {}
        return (
            METRICS[parts.derivation.metric]
            .call(*sides, **{**parts.options, **weights, **change.changed})
            .score
        )
    return substituted(parts.score, {old: _standing_in(old, new) for old, new in change.items()})


def _standing_in(old: Node, new: Node) -> Node:
    """The replacement under the old name, so that its line can stand beside the right one."""
    if new.symbol and old.symbol and (isinstance(new, Data) or new.symbol.id == old.symbol.id):
        return new
    # A copy is renamed, since the replacement may be a part of the right working.
    named = Same(new) if new.symbol else unnamed(new)
    return named.named(old.symbol) if old.symbol else named


def variations(derivation: Derivation, position: int = 0) -> Iterator[Finding]:
    """Every known mistake that this data gives occasion for, whether or not it changes the value."""
    if not derivation.is_score or not derivation.inputs:
        return
    parts = Parts(derivation)
    for mistake in MISTAKES[derivation.metric]:
        yield from _findings(parts, mistake, position)


def screening_findings(derivation: Derivation) -> Iterator[Finding]:
    """The mistakes that a problem's answer must be told from. They decide which problem a seed gives."""
    return variations(derivation)


def findings_on_paper(derivation: Derivation) -> list[Finding]:
    """The wrong answers that a teacher's key lists, the likeliest first."""
    return list(variations(derivation))


def _findings(parts: Parts, mistake: Mistake, position: int) -> list[Finding]:
    found = []
    with np.errstate(all="ignore"):
        for score in _scores(parts, mistake):
            if math.prod(score.shape) == math.prod(parts.derivation.score.shape):
                cell = Cell(score, dict.fromkeys(score.axes, position))
                value = float(score.number(cell.at))
                found.append(
                    Finding(mistake.id, value, mistake.is_convention, mistake.screens, parts.derivation, cell)
                )
    return found


def _scores(parts: Parts, mistake: Mistake) -> Iterator[Node]:
    for change in mistake.changes(parts):
        try:
            yield _changed_score(parts, change)
        except InputError:
            continue


@dataclass(frozen=True, slots=True)
class Verdict:
    """The judgement of a final answer.

    `kind` is right, truncated, rough (too few digits to tell), found, unknown or undefined.
    `is_partial` says that the table was too large to try every known mistake.
    """

    kind: str
    findings: Sequence[Finding] = ()
    is_partial: bool = False


def judge(right: float, findings: Sequence[Finding], answer: Answer) -> Verdict:
    """The verdict on an answer. The closest kind of fit decides, to the right value or to a mistake."""
    fits = [("right", answer.is_rounding_of), ("truncated", answer.is_start_of), ("rough", answer.is_near)]
    for kind, fit in fits:
        if fit(right):
            return Verdict(kind)
        if found := {finding.id: finding for finding in findings if fit(finding.value)}:
            return Verdict("found", list(found.values()))
    return Verdict("unknown" if math.isfinite(right) else "undefined")


def judge_in_time(
    derivation: Derivation, answer: Answer, position: int = 0, clock: Callable[[], float] = time.monotonic
) -> Verdict:
    """`judge` for a learner who is waiting. It starts no mistake that is likely to end too late."""
    right = derivation.numbers[position]
    if answer.is_rounding_of(right) or not derivation.inputs:
        return judge(right, [], answer)
    parts, fitting, is_partial = Parts(derivation), list[Finding](), False
    deadline, slowest = clock() + _SECONDS_ALLOWED, 0.0
    for mistake in MISTAKES[derivation.metric]:
        start = clock()
        if start + slowest > deadline or mistake.is_too_slow(parts):
            is_partial = True
            continue
        # Only those that fit are kept, since each holds a working as large as the right one.
        fitting += [f for f in _findings(parts, mistake, position) if judge(math.nan, [f], answer).findings]
        slowest = max(slowest, clock() - start)
    return replace(judge(right, fitting, answer), is_partial=is_partial)


def diagnose(derivation: Derivation, answer: object, position: int = 0) -> list[Finding]:
    """Find the known mistakes that give an answer, at the precision it is written to.

    Args:
        derivation: The result of a metric that returns a score.
        answer: A number, or text such as "64%" or "7/11".
        position: With a value for each class or output, which one was answered, from 0.

    Returns: A `Finding` for each mistake that fits. A right answer has none.

    Example:
        >>> d = mc.mean_squared_error([3, 5, 2, 8], [2, 5, 4, 5])
        >>> [finding.id for finding in mc.diagnose(d, 4.67)]
        ['n_minus_one']
        >>> mc.diagnose(d, 3.5)
        []
    """
    if not derivation.is_score:
        raise InputError(
            "not_a_score", derivation.metric, score=Code(METRICS[derivation.metric].practised_as)
        )
    values = derivation.numbers
    if not isinstance(position, int) or not 0 <= position < len(values):
        raise InputError("no_such_value", "position", value=shown(position), last=len(values) - 1)
    typed = read_answer(answer)
    return list(judge(values[position], list(variations(derivation, position)), typed).findings)
