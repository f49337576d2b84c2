"""A problem for any metric, level and seed."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from metrics_core.derivation import Derivation
from metrics_core.lazy import cached_property
from metrics_core.practice.exercise import Exercise
from metrics_core.practice.findings import Finding
from metrics_core.practice.generators import GENERATORS, MATRIX_GENERATORS
from metrics_core.practice.statements import statement
from metrics_core.practice.stories import Story, matrix_of, story_for
from metrics_core.practice.variations import findings_on_paper, least_distance, screening_findings
from metrics_core.registry import SCORES, Example, Metric
from metrics_core.render.steps import Part
from metrics_core.seeded_random import SeededRandom

LEVELS = (1, 2, 3)
LARGEST_SEED = 999_999_999
_MOST_OWN_DRAWS = 201
_MOST_DRAWS = 2_000


class ProblemKind(NamedTuple):
    """A metric and a level, worked from samples or from a confusion matrix."""

    metric: str
    level: int
    is_matrix: bool = False

    @property
    def id(self) -> str:
        return f"{self.metric}.{'m' if self.is_matrix else ''}{self.level}"


def problem_kind(id: str) -> ProblemKind | None:
    """The kind with this `ProblemKind.id`, if it has problems."""
    metric, _, level = id.partition(".")
    is_matrix, level = level.startswith("m"), level.removeprefix("m")
    is_known = metric in (MATRIX_GENERATORS if is_matrix else SCORES) and level in map(str, LEVELS)
    return ProblemKind(metric, int(level), is_matrix) if is_known else None


@dataclass(frozen=True)
class PracticeProblem:
    """A seeded problem and its solution."""

    metric: Metric
    level: int
    seed: int
    data: Example
    solved: Derivation | None = field(default=None, repr=False)

    @cached_property
    def derivation(self) -> Derivation:
        return self.solved or self.metric.solve(self.data)

    @property
    def kind(self) -> ProblemKind:
        return ProblemKind(self.metric.name, self.level, matrix_of(self.data) is not None)

    @property
    def id(self) -> str:
        return f"{self.kind.id}.{self.seed}"

    @cached_property
    def findings(self) -> list[Finding]:
        """What each known mistake would give."""
        return findings_on_paper(self.derivation)

    @cached_property
    def exercise(self) -> Exercise:
        return Exercise(self.derivation)

    @cached_property
    def story(self) -> Story:
        return story_for(self.metric, self.data, self.id)

    def named(self, lang: str) -> PracticeProblem:
        """The problem with its story's classes. The numbers, and the order of the blanks, are the same."""
        data = self.story.named(self.metric, self.data, lang)
        return self if data is self.data else replace(self, data=data, solved=None)

    def statement(self) -> list[Part]:
        return statement(self.metric, self.data, self.story, self.exercise)


def is_trivial(value: float) -> bool:
    return not math.isfinite(value) or abs(value) < 0.05 or math.isclose(value, 1)


def _is_telling(derivation: Derivation) -> bool:
    """Whether there are known mistakes, but none that could pass for the answer."""
    value, has_mistakes = float(derivation), False
    apart = least_distance(value)
    for finding in screening_findings(derivation):
        if abs(finding.value - value) < apart:
            return False
        has_mistakes = True
    return has_mistakes


def make_problem(metric: str, level: int, seed: int, is_matrix: bool = False) -> PracticeProblem:
    record = SCORES[metric]
    rng = SeededRandom("matrix-1" if is_matrix else "problem-1", metric, level, seed)
    draw = MATRIX_GENERATORS[metric] if is_matrix else record.generator or GENERATORS[metric]
    # A teacher's metric may never give a telling answer. A built-in one does long before its bound.
    for _ in range(_MOST_OWN_DRAWS if record.generator else _MOST_DRAWS):
        data = draw(rng, level)
        derivation = record.solve(data)
        # A matrix's counts all differ, which keeps the mistakes apart without trying them.
        if not is_trivial(float(derivation)) and (is_matrix or _is_telling(derivation)):
            break
    return PracticeProblem(record, level, seed, data, derivation)


def kind_named(id: str) -> ProblemKind | None:
    """The kind of the problem with this `PracticeProblem.id`, if there is one."""
    kind, _, seed = id.rpartition(".")
    return problem_kind(kind) if seed.isascii() and seed.isdecimal() and len(seed) < 10 else None


def problem_named(id: str) -> PracticeProblem | None:
    kind = kind_named(id)
    return kind and make_problem(kind.metric, kind.level, int(id.rpartition(".")[2]), kind.is_matrix)
