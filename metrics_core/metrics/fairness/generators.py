"""Problems on fairness: a few samples in each of two or three groups."""

from __future__ import annotations

from metrics_core.metrics.generators import LETTERS, ProblemGenerator, problem
from metrics_core.metrics.records import Example
from metrics_core.seeded_random import SeededRandom

# The sizes of the groups at each level.
_SIZES = {1: (4, 5), 2: (4, 6), 3: (3, 3, 4)}


def _groups(rng: SeededRandom, level: int, **options: str) -> Example:
    """Every group has both classes, so that all its rates are defined. Past level 1 the groups are mixed."""
    samples = []
    for group, size in zip(LETTERS, rng.shuffled(list(_SIZES[level])), strict=False):
        true = rng.shuffled([*[1, 1, 0, 0][:size], *rng.several((0, 1), max(size - 4, 0))])
        samples += [(label, 1 - label if rng.below(3) == 0 else label, group) for label in true]
    true, predicted, groups = map(list, zip(*(samples if level == 1 else rng.shuffled(samples)), strict=True))
    return problem(true, predicted, sensitive_features=groups, **options)


def _odds(rng: SeededRandom, level: int) -> Example:
    return _groups(rng, level, agg="mean" if level == 3 else "worst_case")


GENERATORS: dict[str, ProblemGenerator] = {
    "demographic_parity_difference": _groups,
    "equal_opportunity_difference": _groups,
    "equalized_odds_difference": _odds,
}
