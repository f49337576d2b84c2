"""Which drawn table each student gets. Every search is bounded, and settles for the best that it met."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from metrics_core.homework.calls import Solver
from metrics_core.homework.fitness import POOR, UNDEFINED, Judge
from metrics_core.homework.plan import Table
from metrics_core.practice.problems import PracticeProblem, make_problem
from metrics_core.seeded_random import SeededRandom

_TRIES_FOR_A_NEW_ONE = 20
_TRIAL_DRAWS = 12
_MOST_DRAWS = 24
_MOST_SOLVED = 8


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
    judge = Judge(solver, model)
    standard = judge.standard([judge.shaped(rng, 1) for _ in range(_TRIAL_DRAWS)])
    seen, uses, known = set[Table](), Counter[object](), dict[object, int]()
    while True:
        best, least, solved = model, (UNDEFINED // POOR, True, 0, 0), 0
        for attempt in range(_MOST_DRAWS):
            table = judge.shaped(rng, 1 + attempt // 8)
            substance = _substance(table, classes)
            if substance not in known:
                known[substance], solved = judge.faults(table), solved + 1
            excess = max(0, known[substance] - standard)
            rank = excess // POOR, table in seen, min(excess, POOR), uses[substance]
            if known[substance] < UNDEFINED and rank < least:
                best, least = table, rank
            # Once the likely matrices are all taken, one in a new order will do.
            is_shared_fairly = attempt >= 4 and least[:3] == (0, False, 0) and least[3] <= len(seen) // 16
            if not any(least) or is_shared_fairly or solved == _MOST_SOLVED:
                break
        seen.add(best)
        uses[_substance(best, classes)] += 1
        yield best
