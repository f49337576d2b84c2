"""Problems about the KS statistic and lift."""

from __future__ import annotations

from metrics_core.metrics.generators import ProblemGenerator, problem
from metrics_core.metrics.records import Example
from metrics_core.seeded_random import SeededRandom


def _leaning(rng: SeededRandom, true: list[int], tenths: list[int]) -> list[float]:
    """The scores, dealt out so that the positives tend to get the higher ones."""
    order = sorted(range(len(true)), key=lambda row: 4 * true[row] + rng.below(8))
    dealt = dict(zip(order, sorted(tenths), strict=True))
    return [dealt[row] / 10 for row in range(len(true))]


def _ks(rng: SeededRandom, level: int) -> Example:
    """From level 2 some scores tie, and at level 3 they run the wrong way."""
    rows = 5 if level == 1 else 7
    true = rng.shuffled([1, 1, 0, 0, 0, *rng.several((0, 1), rows - 5)])
    tenths = rng.shuffled(range(1, 10))[:rows] if level == 1 else rng.several((2, 3, 4, 6, 8), rows)
    return problem(true, _leaning(rng, [1 - label for label in true] if level == 3 else true, tenths))


def _lift(rng: SeededRandom, level: int) -> Example:
    """The selection ends between samples at level 1, inside one at level 2, and inside a tie at level 3."""
    true = rng.shuffled([1, 1, 1, 0, 0, 0, 0, rng.below(2)])
    if level == 3:
        tenths, depth = [9, 7, 7, 7, *rng.several(range(1, 6), 4)], rng.one_of((0.25, 0.375))
    else:
        tenths = rng.shuffled(range(1, 10))[:8]
        depth = rng.one_of((0.25, 0.5) if level == 1 else (0.2, 0.3, 0.4))
    return problem(true, _leaning(rng, true, tenths), depth=depth)


GENERATORS: dict[str, ProblemGenerator] = {"ks_statistic": _ks, "lift_at_depth": _lift}
