"""Problems about the agreement of two clusterings."""

from __future__ import annotations

from dataclasses import replace

from metrics_core.metrics.generators import LETTERS, ProblemGenerator, problem, some_classes
from metrics_core.metrics.records import Example
from metrics_core.seeded_random import SeededRandom


def _groups(rng: SeededRandom, level: int) -> Example:
    rows, ours, theirs = {1: (rng.between(6, 7), 2, 3), 2: (rng.between(7, 8), 3, 2), 3: (8, 2, 4)}[level]
    true = sorted(some_classes(rng, LETTERS[:ours], rows)[0])
    predicted = sorted(some_classes(rng, tuple(range(1, theirs + 1)), rows)[0])
    moved = rng.below(rows)
    predicted[moved] = rng.between(1, theirs) if rng.below(2) else predicted[moved]
    true, predicted = map(list, zip(*rng.shuffled(list(zip(true, predicted, strict=True))), strict=True))
    return problem(
        true, predicted, **({"average_method": rng.one_of(("max", "geometric"))} if level == 3 else {})
    )


def _plain_groups(rng: SeededRandom, level: int) -> Example:
    return replace(_groups(rng, level), options={})


def _balanced_groups(rng: SeededRandom, level: int) -> Example:
    return replace(_groups(rng, level), options={"beta": rng.one_of((2, 0.5))} if level == 3 else {})


GENERATORS: dict[str, ProblemGenerator] = {
    "adjusted_mutual_info_score": _groups,
    "normalized_mutual_info_score": _groups,
    "mutual_info_score": _plain_groups,
    "homogeneity_score": _plain_groups,
    "completeness_score": _plain_groups,
    "v_measure_score": _balanced_groups,
    "rand_score": _plain_groups,
    "adjusted_rand_score": _plain_groups,
    "fowlkes_mallows_score": _plain_groups,
}
