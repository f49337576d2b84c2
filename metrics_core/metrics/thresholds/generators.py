"""Problems about ROC AUC, average precision and areas."""

from __future__ import annotations

from metrics_core.metrics.generators import ProblemGenerator, problem, weights
from metrics_core.metrics.records import Example
from metrics_core.seeded_random import SeededRandom


def _ranked(rng: SeededRandom, level: int) -> Example:
    """A problem whose positives tend to score higher. From level 2, some scores tie."""
    rows = 5 if level == 3 else rng.between(6, 7)
    true = rng.shuffled([1, 1, 0, 0, 0, *rng.several((0, 1), rows - 5)])
    pool = rng.shuffled(range(1, 10))[:rows] if level == 1 else rng.several((2, 4, 5, 6, 8), rows)
    leaning = sorted(range(rows), key=lambda row: 3 * true[row] + rng.below(8))
    tenths = dict(zip(leaning, sorted(pool), strict=True))
    return problem(
        true, [tenths[row] / 10 for row in range(rows)], **(weights(rng, rows) if level == 3 else {})
    )


def _curve(rng: SeededRandom, level: int) -> Example:
    count = 3 + min(level, 2)
    across = sorted(rng.shuffled(range(9))[:count], reverse=level == 3)
    up = rng.several(range(7), count)
    return problem(across, up) if level == 1 else problem([x / 10 for x in across], [y / 2 for y in up])


GENERATORS: dict[str, ProblemGenerator] = {
    "roc_auc_score": _ranked,
    "average_precision_score": _ranked,
    "auc": _curve,
}
