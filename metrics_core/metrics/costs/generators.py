"""Problems about costs and base rates."""

from __future__ import annotations

from typing import Any

from metrics_core.metrics.generators import LETTERS, ProblemGenerator, problem, some_classes
from metrics_core.metrics.records import Example
from metrics_core.seeded_random import SeededRandom


def _tested(rng: SeededRandom, level: int) -> tuple[list[Any], list[Any]]:
    """Classes of different sizes, with an error of each kind."""
    positives, negatives = rng.shuffled({1: (4, 5), 2: (4, 6), 3: (3, 7)}[level])
    fn, fp = [rng.between(1, (size + 1) // 2) for size in (positives, negatives)]
    pairs = [(1, 1)] * (positives - fn) + [(1, 0)] * fn + [(0, 1)] * fp + [(0, 0)] * (negatives - fp)
    true, predicted = zip(*rng.shuffled(pairs), strict=True)
    return list(true), list(predicted)


def _youden(rng: SeededRandom, level: int) -> Example:
    true, predicted = _tested(rng, level)
    is_reversed = level == 3 and rng.below(2)
    return problem(true, [1 - label for label in predicted] if is_reversed else predicted)


def _ppv(rng: SeededRandom, level: int) -> Example:
    prevalences = {1: (0.1, 0.2), 2: (0.05, 0.15, 0.25), 3: (0.02, 0.03, 0.04)}[level]
    return problem(*_tested(rng, level), prevalence=rng.one_of(prevalences))


def _expected_cost(rng: SeededRandom, level: int) -> Example:
    if level == 3:
        errors = rng.shuffled(range(1, 9))
        costs = [[0 if u == v else errors.pop() for v in range(3)] for u in range(3)]
        return problem(*some_classes(rng, LETTERS[:3], 10), cost_matrix=costs, labels=list(LETTERS[:3]))
    # At level 2, acting on a true positive has a cost too.
    costs = [[0, rng.between(level, 3)], [rng.between(4, 10), level - 1]]
    return problem(*_tested(rng, 2), cost_matrix=costs, labels=[0, 1])


def _cheapest(rng: SeededRandom, level: int) -> Example:
    rows = 6 if level == 3 else 5
    true = rng.shuffled([1, 1, 0, 0, 0, *rng.several((0, 1), rows - 5)])
    tenths = rng.several((2, 4, 5, 6, 8), rows) if level == 3 else rng.shuffled(range(1, 10))[:rows]
    costs = [rng.between(3, 5), 1] if level == 1 else rng.shuffled([rng.between(4, 7), rng.between(2, 3)])
    scores = [tenth / 10 for tenth in sorted(tenths, reverse=True)]
    return problem(true, scores, fn_cost=costs[0], fp_cost=costs[1])


GENERATORS: dict[str, ProblemGenerator] = {
    "youden_j_score": _youden,
    "ppv_at_prevalence": _ppv,
    "expected_cost": _expected_cost,
    "minimum_expected_cost": _cheapest,
}
