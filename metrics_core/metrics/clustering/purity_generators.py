"""Problems about purity."""

from __future__ import annotations

from metrics_core.metrics.generators import LETTERS, ProblemGenerator, problem, some_classes
from metrics_core.metrics.records import Example
from metrics_core.seeded_random import SeededRandom


def _purity(rng: SeededRandom, level: int) -> Example:
    rows, classes, clusters = {1: (8, 2, 2), 2: (10, 3, 2), 3: (10, 3, 4)}[level]
    true = some_classes(rng, LETTERS[:classes], rows)[0]
    predicted = some_classes(rng, tuple(range(1, clusters + 1)), rows)[0]
    return problem(true, predicted if level == 3 else sorted(predicted))


GENERATORS: dict[str, ProblemGenerator] = {"purity_score": _purity}
