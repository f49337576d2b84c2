"""A homework for a class: its problems and its seed, from which each student's variant is drawn."""

from __future__ import annotations

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from metrics_core.homework.checks import LONGEST_TITLE, check_length, check_plans, check_terms
from metrics_core.homework.choosing import practice_problems, tables
from metrics_core.homework.plan import MetricProblem, Plan, Situation, Table
from metrics_core.homework.setting import SituationSetter, metric_problem
from metrics_core.homework.terms import Terms, rewording
from metrics_core.homework.variant import Problem, Variant
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.typed import TypingError, parse_label
from metrics_core.lazy import cached_property
from metrics_core.practice.problems import LARGEST_SEED, LEVELS, PracticeProblem
from metrics_core.registry import SCORES
from metrics_core.seeded_random import SeededRandom

MOST_VARIANTS = 200
MOST_PROBLEMS = 1_000


class Series:
    """One problem's variants. Each depends on those before it, so their data is kept."""

    def __init__(self, number: int, plan: Plan, seed: int, repeat: int, terms: Terms = ()) -> None:
        self._reword = rewording(terms)
        self._number, self._plan, self._seed, self._repeat = number, plan, seed, repeat
        self._setters, self._drawn = dict[str, SituationSetter](), list[Any]()
        self._source: Iterator[Any] | None = None

    def _setter(self, plan: Situation, lang: str) -> SituationSetter:
        if lang not in self._setters:
            self._setters[lang] = SituationSetter(self._number, plan, lang, self._reword)
        return self._setters[lang]

    def data(self, variant: int, lang: str = "en") -> Any:
        """A situation's table, or a practice problem's seed and data. `lang` changes none of them."""
        plan = self._plan
        if isinstance(plan, Situation) and plan.table is None:
            return None
        if self._source is None:
            if isinstance(plan, Situation):
                self._source = tables(self._setter(plan, lang).solver, self._seed, self._repeat)
            else:
                drawn = practice_problems(plan.metric, plan.level, self._seed, self._repeat)
                self._source = ((problem.seed, problem.data) for problem in drawn)
        while len(self._drawn) < variant:
            self._drawn.append(next(self._source))
        return self._drawn[variant - 1]

    def practice_problem(self, variant: int) -> PracticeProblem:
        assert isinstance(self._plan, MetricProblem)
        metric, (seed, data) = SCORES[self._plan.metric], self.data(variant)
        return PracticeProblem(metric, self._plan.level, seed, data)

    def problem(self, variant: int, lang: str) -> Problem:
        if isinstance(self._plan, MetricProblem):
            return metric_problem(
                self._number, self._plan, self.practice_problem(variant), lang, self._reword
            )
        rng = SeededRandom("choices-1", self._seed, self._number, variant)
        return self._setter(self._plan, lang).problem(self.data(variant, lang), rng)

    def printed(self, lang: str) -> object:
        """What the first variant's answers depend on."""
        if isinstance(self._plan, MetricProblem):
            return self.data(1)[1].true, self.data(1)[1].predicted
        table: Table | None = self.data(1, lang)
        asked = [
            (q.kind, q.name, q.options, q.positive, q.thresholds, len(q.choices))
            for q in self._plan.questions
        ]
        orders = [
            [c.id for c in b.choices] for p in self.problem(1, lang).parts for b in p.blanks if b.choices
        ]
        layout = self._plan.positive, self._plan.truth_in_rows, self._plan.is_fixed
        return table and (table.true, table.predicted, table.cells), layout, asked, orders


def repeats(plans: Sequence[Plan | None]) -> list[int]:
    """How many earlier problems are drawn from the same metric or table as each. It gets other numbers."""
    sources = [
        (plan.metric, plan.level) if isinstance(plan, MetricProblem) else plan and plan.table
        for plan in plans
    ]
    return [sources[:place].count(source) for place, source in enumerate(sources)]


@dataclass(frozen=True)
class Worksheet:
    """Making one may raise `InputError`. Other problems and more variants leave a problem as it was."""

    plans: tuple[Plan, ...]
    count: int = 1
    seed: int = field(default_factory=lambda: random_seed())
    title: str = ""
    # An exam leaves out the steps that lead to each answer.
    is_exam: bool = False
    # The language that its files have unless another is asked for.
    language: str = "en"
    terms: Terms = ()

    def __post_init__(self) -> None:
        read_seed(str(self.seed))
        if not self.plans:
            raise InputError("homework.empty", "problem")
        if not 1 <= self.count <= MOST_VARIANTS or self.count * len(self.plans) > MOST_PROBLEMS:
            raise InputError(
                "worksheet_size", "variants", variants=MOST_VARIANTS, problems=f"{MOST_PROBLEMS:,}"
            )
        check_length(LONGEST_TITLE, self.title)
        check_terms(self.terms)
        check_plans(self.plans)

    @cached_property
    def series(self) -> list[Series]:
        counted = zip(self.plans, repeats(self.plans), strict=True)
        return [
            Series(number, plan, self.seed, repeat, self.terms)
            for number, (plan, repeat) in enumerate(counted, 1)
        ]

    def variant(self, number: int, lang: str = "en") -> Variant:
        """`number` counts from 1."""
        if not 1 <= number <= self.count:
            raise IndexError(f"There is no variant {number}.")
        return Variant(number, [series.problem(number, lang) for series in self.series])

    def variants(self, lang: str = "en") -> Iterator[Variant]:
        """One at a time. A thousand workings held at once make the collector stop every thread."""
        return (self.variant(number, lang) for number in range(1, self.count + 1))

    @cached_property
    def code(self) -> str:
        """Letters that match a sheet to its key. They depend on what is printed, and so hide the seed."""
        rng = SeededRandom("code", *[series.printed("en") for series in self.series])
        return "".join(rng.several("BCDFGHJKLMNPQRSTVWXZ", 5))


def random_seed() -> int:
    """A seed of nine digits, which a student cannot find by trying."""
    smallest = (LARGEST_SEED + 1) // 10
    return smallest + secrets.randbelow(LARGEST_SEED + 1 - smallest)


def whole_number(text: str) -> int | None:
    try:
        return int(parse_label(text, as_number=True))
    except TypingError:
        return None


def read_seed(text: str) -> int:
    seed = whole_number(text)
    if seed is None or not 0 <= seed <= LARGEST_SEED:
        raise InputError("worksheet_seed", "seed", value=shown(text), most=f"{LARGEST_SEED:,}")
    return seed


def make_worksheet(
    metrics: Sequence[str], level: int = 1, variants: int = 1, seed: int | None = None
) -> Worksheet:
    """One problem for each metric, with a random seed if none is given."""
    if not metrics or level not in LEVELS:
        raise InputError("worksheet_choice", "metrics")
    plans = tuple([MetricProblem(name, level) for name in metrics])
    return Worksheet(plans, variants, random_seed() if seed is None else seed)
