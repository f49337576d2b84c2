"""Problems about ranked lists."""

from __future__ import annotations

from functools import partial
from typing import Any

from metrics_core.metrics.generators import ProblemGenerator, problem
from metrics_core.metrics.records import Example
from metrics_core.seeded_random import SeededRandom

_ITEMS = 5


def _scores(rng: SeededRandom, rows: int, items: int, level: int) -> list[list[float]]:
    """At the first level the items are already in rank order."""
    drawn = [rng.shuffled(range(1, 10))[:items] for _ in range(rows)]
    return [[tenth / 10 for tenth in (sorted(row)[::-1] if level == 1 else row)] for row in drawn]


def _lists(
    rng: SeededRandom, level: int, rows: tuple[int, int, int], cut_from: int = 4, totals_from: int = 4
) -> Example:
    """`rows` has the number of queries at each level. `k` and `n_relevant` are set from a level on."""
    true = [rng.shuffled([1, 0, 0, rng.below(2), rng.below(2)]) for _ in range(rows[level - 1])]
    options: dict[str, Any] = {"k": rng.between(2, 4)} if level >= cut_from else {}
    if level >= totals_from:
        options["n_relevant"] = [sum(row) + rng.between(1, 2) for row in true]
    return problem(true, _scores(rng, len(true), _ITEMS, level), **options)


def _graded(rng: SeededRandom, level: int) -> Example:
    rows = 2 if level == 3 else 1
    true = [rng.shuffled([0, 1, rng.between(2, 3), rng.between(0, 3)]) for _ in range(rows)]
    return problem(true, _scores(rng, rows, 4, level), **({"k": 3} if level > 1 else {}))


GENERATORS: dict[str, ProblemGenerator] = {
    "precision_at_k": partial(_lists, rows=(1, 2, 3), cut_from=1),
    "recall_at_k": partial(_lists, rows=(1, 1, 2), cut_from=1, totals_from=2),
    "hit_rate_at_k": partial(_lists, rows=(2, 3, 4), cut_from=1),
    "r_precision": partial(_lists, rows=(1, 2, 2), totals_from=3),
    "mean_reciprocal_rank": partial(_lists, rows=(2, 3, 4)),
    "mean_average_precision": partial(_lists, rows=(1, 1, 2), totals_from=2),
    "eleven_point_average_precision": partial(_lists, rows=(1, 1, 1), totals_from=3),
    "exponential_ndcg_score": _graded,
}
