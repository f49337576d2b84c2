"""Which drawn table each student gets. Every search is bounded, and settles for the best that it met."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator

from metrics_core.homework.calls import Solver
from metrics_core.homework.drawing import table_like
from metrics_core.homework.plan import Table
from metrics_core.inputs.errors import InputError
from metrics_core.practice.problems import PracticeProblem, is_trivial, make_problem
from metrics_core.seeded_random import SeededRandom

_TRIES_FOR_A_NEW_ONE = 20
_TRIAL_DRAWS = 12
_MOST_DRAWS = 24
_MOST_SOLVED = 6
_UNDEFINED, _TRIVIAL = 1_000_000, 1_000


def practice_problems(metric: str, level: int, seed: int, repeat: int) -> Iterator[PracticeProblem]:
    """Each variant's problem for one metric. `repeat` counts the earlier problems of that kind."""
    rng, seen = SeededRandom("worksheet-1", metric, repeat, level, seed), set()
    while True:
        for _ in range(_TRIES_FOR_A_NEW_ONE):
            problem = make_problem(metric, level, rng.below(1_000_000))
            if repr(problem.data) not in seen:
                break
        seen.add(repr(problem.data))
        yield problem


def _has_empty_side(counts: tuple[tuple[int, ...], ...]) -> bool:
    return not all(map(sum, counts)) or not all(map(sum, zip(*counts, strict=True)))


def _faults(solver: Solver, table: Table, model: Table) -> int:
    """How poor a problem a table makes: undefined answers, then trivial ones, then hidden mistakes."""
    faults, solutions = 0, []
    for question in solver.situation.questions:
        for threshold in question.thresholds:
            if _has_empty_side(solver.counts(table, threshold)):
                faults += _TRIVIAL
        if question.kind == "matrix":
            counts = solver.counts(table, next(iter(question.thresholds), None))
            faults += counts == tuple(zip(*counts, strict=True))
        elif question.kind == "metric":
            try:
                solutions.append(solution := solver.solve(question, table))
            except InputError:
                return _UNDEFINED
            if not math.isfinite(solution.value):
                return _UNDEFINED
            is_unlike = solution.value * solver.solve(question, model).value < 0
            if is_trivial(solution.value) or is_unlike:
                faults += _TRIVIAL
    return faults + sum(solution.hidden_mistakes for solution in solutions)


def _substance(table: Table, classes: int) -> object:
    """What a table's answers depend on. Two students' rows may differ only in their order."""
    if table.kind in ("rows", "matrix"):
        return table.counts(classes)
    return table.cells or tuple(sorted(zip(table.true, table.predicted, strict=True)))


def tables(solver: Solver, seed: int, repeat: int) -> Iterator[Table]:
    """Each variant's table. The teacher's own stands in if no drawn one has answers."""
    model, classes = solver.situation.table, len(solver.names)
    assert model
    while solver.situation.is_fixed:
        yield model
    rng = SeededRandom("situation-1", model.kind, model.true, model.predicted, model.cells, repeat, seed)
    # Some mistakes show on few tables of this shape, or on none. Insisting would give everyone one answer,
    # so the standard is one that a third of some trial tables meet.
    trials = [_faults(solver, table_like(model, classes, rng, 1), model) for _ in range(_TRIAL_DRAWS)]
    standard = sorted(trials)[_TRIAL_DRAWS // 3 - 1]
    seen, uses, known = set[Table](), Counter[object](), dict[object, int]()
    while True:
        best, least, solved = model, (_UNDEFINED // _TRIVIAL, True, 0, 0), 0
        for attempt in range(_MOST_DRAWS):
            table = table_like(model, classes, rng, 1 + attempt // 8)
            substance = _substance(table, classes)
            if substance not in known:
                known[substance], solved = _faults(solver, table, model), solved + 1
            excess = max(0, known[substance] - standard)
            rank = excess // _TRIVIAL, table in seen, min(excess, _TRIVIAL), uses[substance]
            if known[substance] < _UNDEFINED and rank < least:
                best, least = table, rank
            # Once the likely matrices are all taken, one in a new order will do.
            is_shared_fairly = attempt >= 4 and least[:3] == (0, False, 0) and least[3] <= len(seen) // 16
            if not any(least) or is_shared_fairly or solved == _MOST_SOLVED:
                break
        seen.add(best)
        uses[_substance(best, classes)] += 1
        yield best
