"""Problems about the order within each row."""

from __future__ import annotations

from metrics_core.metrics.generators import ProblemGenerator, problem, weights
from metrics_core.metrics.records import Example
from metrics_core.seeded_random import SeededRandom


def _scores(rng: SeededRandom, rows: int, has_ties: bool = False) -> list[list[float]]:
    tenths = [rng.shuffled(range(1, 10))[:4] for _ in range(rows)]
    if has_ties:
        tenths[0] = rng.shuffled([*tenths[0][:3], tenths[0][0]])
    return [[tenth / 10 for tenth in row] for row in tenths]


def _graded(rng: SeededRandom, level: int) -> Example:
    rows = 2 if level == 3 else 1
    true = [rng.shuffled([0, 1, rng.between(2, 3), rng.between(0, 3)]) for _ in range(rows)]
    options = {"k": 3} if level > 1 else {}
    return problem(
        true, _scores(rng, rows, has_ties=level == 2), **options, **(weights(rng, 2) if rows > 1 else {})
    )


def _tagged(rng: SeededRandom, level: int) -> Example:
    rows = 2 if level == 1 else 3
    true = [rng.shuffled([1, 0, 0, rng.below(2)]) for _ in range(rows)]
    return problem(true, _scores(rng, rows, has_ties=level > 1), **(weights(rng, rows) if level == 3 else {}))


GENERATORS: dict[str, ProblemGenerator] = {
    "ndcg_score": _graded,
    "dcg_score": _graded,
    "coverage_error": _tagged,
    "label_ranking_average_precision_score": _tagged,
    "label_ranking_loss": _tagged,
}
