"""A problem for any metric, level and seed."""

from __future__ import annotations

import math
from dataclasses import dataclass

from metrics_core.derivation import Derivation
from metrics_core.lazy import cached_property
from metrics_core.locales import Code, Listing, Phrase
from metrics_core.practice.answers import finest_unit
from metrics_core.practice.conventions import conventions
from metrics_core.practice.diagnosis import Finding, findings_on_paper, screening_findings
from metrics_core.practice.exercise import GIVEN_PLACES, Exercise
from metrics_core.practice.generators import GENERATORS
from metrics_core.practice.questions import paragraph
from metrics_core.registry import SCORES, Example, Metric
from metrics_core.render.steps import Part, given_table
from metrics_core.seeded_random import SeededRandom
from metrics_core.snippet import literal

LEVELS = (1, 2, 3)
LARGEST_SEED = 999_999_999


@dataclass(frozen=True)
class PracticeProblem:
    """A seeded problem and its solution."""

    metric: Metric
    level: int
    seed: int
    data: Example
    derivation: Derivation

    @property
    def id(self) -> str:
        return f"{self.metric.name}.{self.level}.{self.seed}"

    @cached_property
    def findings(self) -> list[Finding]:
        """What each known mistake would give."""
        return findings_on_paper(self.derivation)

    @cached_property
    def exercise(self) -> Exercise:
        return Exercise(self.derivation)

    def statement(self) -> list[Part]:
        """The question, with all that is needed to answer it on paper."""
        options = {name: value for name, value in self.data.options.items() if name != "sample_weight"}
        listed = Listing("plain", [Code(f"{name}={literal(v)}") for name, v in options.items()], len(options))
        task = Phrase(
            "practice.task",
            metric=Phrase(f"{self.metric.name}.title"),
            call=Code(self.metric.name),
            options=Phrase("practice.with_options", options=listed) if options else "",
        )
        rules = conventions(self.metric, self.data, self.derivation)
        for cell in self.exercise.given:
            value = Code(f"{cell.quantity.number(cell.at):.{GIVEN_PLACES}f}")
            rules.append(Phrase("blanks.rule.expected_information", value=value))
        table = given_table(self.derivation.inputs)
        return [task, paragraph(rules), table] if rules else [task, table]


def _is_telling(derivation: Derivation) -> bool:
    """Whether the answer is not trivial, and there are known mistakes but none that could pass for it."""
    value, has_mistakes = float(derivation), False
    if not math.isfinite(value) or abs(value) < 0.05 or math.isclose(value, 1):
        return False
    # Not a round multiple, so that no simple fraction falls on the boundary.
    apart = 3.21 * finest_unit(round(value, 9))
    for finding in screening_findings(derivation):
        if abs(finding.value - value) < apart:
            return False
        has_mistakes = True
    return has_mistakes


def make_problem(metric: str, level: int, seed: int) -> PracticeProblem:
    record, rng = SCORES[metric], SeededRandom("problem-1", metric, level, seed)
    while True:
        data = GENERATORS[metric](rng, level)
        derivation = record.solve(data)
        if _is_telling(derivation):
            return PracticeProblem(record, level, seed, data, derivation)


def problem_named(id: str) -> PracticeProblem | None:
    """The problem with this `PracticeProblem.id`, if there is one."""
    metric, level, seed = [*id.split(".", 2), "", ""][:3]
    is_known = (
        metric in SCORES
        and level in map(str, LEVELS)
        and seed.isascii()
        and seed.isdecimal()
        and len(seed) < 10
    )
    return make_problem(metric, int(level), int(seed)) if is_known else None
