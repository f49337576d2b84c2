"""Which known mistakes give a learner's answer, with the likeliest first."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from metrics_core.derivation import Derivation
from metrics_core.engine import Cell, Divide
from metrics_core.engine.choices import Same
from metrics_core.inputs.errors import InputError, shown
from metrics_core.locales import Code
from metrics_core.metrics.mistakes import Mistake
from metrics_core.metrics.text.overlap_mistakes import stemming_may_matter
from metrics_core.metrics.uncertainty.mistakes import STATISTIC_MISTAKES
from metrics_core.practice.answers import Answer, read_answer
from metrics_core.practice.findings import Finding
from metrics_core.practice.mistakes import mistakes_of
from metrics_core.practice.variations import Reworker, variations
from metrics_core.registry import METRICS

__all__ = ["Finding", "Verdict", "diagnose", "judge_in_time"]

_SECONDS_ALLOWED = 1.0


@dataclass(frozen=True, slots=True)
class Verdict:
    """The judgement of a final answer.

    `kind` compares it with the right value: right, close (as a 32-bit float), truncated, rough (too few
    digits), unknown or undefined. Or it says how well the `findings` fit: found, roughly (to one digit),
    percentage (a hundredth of the answer) or perhaps (a rare mistake, and a number that fits much by chance).
    It is vague if a rare mistake fits too few digits to be named.
    `is_partial` says that the table was too large to try every known mistake.
    `may_be_stemmed` says that stemming, which is not tried, could give an unknown answer.
    """

    kind: str
    findings: Sequence[Finding] = ()
    is_partial: bool = False
    may_be_stemmed: bool = False


def _fits(answer: Answer) -> list[tuple[str, Callable[[float], bool]]]:
    """The ways in which an answer can fit a value, the closest first."""
    return [
        ("right", answer.is_rounding_of),
        ("close", answer.is_float32_of),
        ("truncated", answer.is_start_of),
        ("rough", answer.is_near),
    ]


def judge(right: float, findings: Sequence[Finding], answer: Answer) -> Verdict:
    """The verdict on an answer. The closest kind of fit decides, to the right value or to a mistake."""
    for kind, fit in _fits(answer):
        if fit(right):
            return Verdict(kind)
        # Two digits are the start of too many numbers to name a mistake by.
        is_telling = kind != "truncated" or answer.is_distinctive
        if is_telling and (found := [finding for finding in findings if fit(finding.value)]):
            return Verdict("roughly" if kind == "rough" else "found", _likeliest_first(found, answer))
    return Verdict("unknown" if math.isfinite(right) else "undefined")


def _likeliest_first(findings: Iterable[Finding], answer: Answer) -> list[Finding]:
    """One finding for each mistake, in the order of the evidence, and then of how often they are made.

    An unreduced fraction shows what was divided, and a value that needs no rounding beats one that does.
    Then a percentage is likelier than a slip, and a slip than the habit of a library.
    """
    first: dict[str, Finding] = {}
    for finding in sorted(
        findings,
        key=lambda f: (
            answer.terms is not None and _terms(f.wrong) != answer.terms,
            not answer.equals(f.value),
            f.id != "percentage",
            f.mistake.is_of_a_library,
        ),
    ):
        first.setdefault(finding.id, finding)
    return list(first.values())


def _terms(cell: Cell) -> tuple[float, ...]:
    ratio = cell.quantity.operands[0] if isinstance(cell.quantity, Same) else cell.quantity
    return tuple([side.number(cell.at) for side in ratio.operands]) if isinstance(ratio, Divide) else ()


class _Search:
    """Tries mistakes in turn. With a `clock`, it starts none that is likely to end too late."""

    def __init__(self, derivation: Derivation, position: int, clock: Callable[[], float] | None) -> None:
        self._reworker, self._clock = Reworker(derivation, position), clock or time.monotonic
        self._deadline, self._slowest = clock() + _SECONDS_ALLOWED if clock else math.inf, 0.0
        self.is_partial = False

    def fitting(self, mistakes: Iterable[Mistake], answers: Sequence[Answer]) -> list[Finding]:
        """Only those that fit are kept, since each holds a working as large as the right one."""
        fits = [fit for answer in answers for _, fit in _fits(answer)]
        return [
            finding
            for mistake in mistakes
            for finding in self._tried(mistake)
            if any(fit(finding.value) for fit in fits)
        ]

    def _tried(self, mistake: Mistake) -> list[Finding]:
        start = self._clock()
        may_wait = self._deadline == math.inf and not mistake.is_rare and mistake.is_worth_waiting_for
        is_too_slow = not may_wait and mistake.is_too_slow(self._reworker.parts)
        if is_too_slow or start + self._slowest > self._deadline:
            self.is_partial = True
            return []
        found = self._reworker.findings(mistake)
        self._slowest = max(self._slowest, self._clock() - start)
        return found


def _verdict(search: _Search, mistakes: Sequence[Mistake], right: float, answer: Answer) -> Verdict:
    may_be_percentage = answer.value > 1 and any(mistake.id == "percentage" for mistake in mistakes)
    readings = [answer, Answer(answer.value / 100, answer.unit / 100)] if may_be_percentage else [answer]
    usual = search.fitting([mistake for mistake in mistakes if not mistake.is_rare], readings)
    verdict = judge(right, usual, answer)
    if verdict.kind not in ("unknown", "undefined"):
        return verdict
    if may_be_percentage and (found := judge(right, usual, readings[1]).findings):
        return Verdict("percentage", found)
    # Nearly every metric can be 0 or 1.
    if answer.value in (0, 1):
        return verdict
    rare = search.fitting([mistake for mistake in mistakes if mistake.is_rare], [answer])
    if (found := judge(math.nan, rare, answer).findings) and answer.is_distinctive:
        return Verdict("found", found)
    if exact := [finding for finding in found if answer.equals(finding.value)]:
        return Verdict("perhaps", exact)
    return Verdict("vague") if found else verdict


def judge_in_time(
    derivation: Derivation,
    answer: Answer,
    position: int = 0,
    clock: Callable[[], float] | None = time.monotonic,
) -> Verdict:
    """The verdict for a learner who is waiting. Without a `clock`, there is no time limit."""
    right = derivation.numbers[position]
    if answer.is_rounding_of(right) or not derivation.inputs:
        return judge(right, [], answer)
    search = _Search(derivation, position, clock)
    verdict = _verdict(search, mistakes_of(derivation), right, answer)
    if verdict.kind in ("unknown", "undefined") and derivation.metric in STATISTIC_MISTAKES:
        slip = judge_statistic(derivation, answer)
        verdict = slip if slip.findings else verdict
    may_be_stemmed = verdict.kind in ("unknown", "vague") and stemming_may_matter(derivation)
    return replace(verdict, is_partial=search.is_partial, may_be_stemmed=may_be_stemmed)


def judge_statistic(test: Derivation, answer: Answer) -> Verdict:
    """The verdict on an answer as a test's statistic. Its sign only says which model was taken first."""
    statistic, working = test.statistic, test
    if statistic:
        working = Derivation(test.metric, statistic, test.rows, lambda: test.steps, options=test.options)
    right = statistic.number({}) if statistic else math.nan
    if test.quantity("t_statistic"):
        answer = replace(answer, value=math.copysign(answer.value, right))
    return judge(right, list(variations(working, 0, STATISTIC_MISTAKES[test.metric])), answer)


def diagnose(derivation: Derivation, answer: object, position: int = 0) -> list[Finding]:
    """Find the known mistakes that give an answer, at the precision it is written to.

    It tries slips, the neighbouring metrics, and the conventions of other libraries. On texts of more than
    50,000 tokens it leaves out those that would read every text again.

    Args:
        derivation: The result of a metric that returns a score.
        answer: A number, or text such as "64%", "7/11" or "√13".
        position: With a value for each class or output, which one was answered, from 0.

    Returns: A `Finding` for each mistake that fits, the likeliest first. A right answer has none.

    Example:
        >>> d = mc.mean_squared_error([3, 5, 2, 8], [2, 5, 4, 5])
        >>> [finding.id for finding in mc.diagnose(d, 4.67)]
        ['n_minus_one']
        >>> mc.diagnose(d, 3.5)
        []
    """
    if not derivation.is_score:
        # The rates of a 2 × 2 table are worked together, outside the catalogue.
        record = METRICS.get(derivation.metric)
        score = record.practised_as if record else "precision_score"
        raise InputError("not_a_score", derivation.metric, score=Code(score))
    values = derivation.numbers
    if not isinstance(position, int) or not 0 <= position < len(values):
        raise InputError("no_such_value", "position", value=shown(position), last=len(values) - 1)
    return list(judge_in_time(derivation, read_answer(answer), position, clock=None).findings)
