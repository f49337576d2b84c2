"""Problems about calibration error."""

from __future__ import annotations

from metrics_core.metrics.generators import LETTERS, ProblemGenerator, problem, some_classes
from metrics_core.metrics.records import Example
from metrics_core.seeded_random import SeededRandom


def _binned(rng: SeededRandom, level: int) -> Example:
    """Two bins; then four, with a probability on an edge; then the confidence in one of three classes."""
    if level == 3:
        true, _ = some_classes(rng, LETTERS[:3], 5)
        spreads = ([4, 3, 3], [5, 3, 2], [6, 3, 1], [7, 2, 1], [8, 1, 1], [9, 1, 0])
        return problem(true, [[n / 10 for n in rng.shuffled(rng.one_of(spreads))] for _ in true], n_bins=3)
    if level == 1:
        tenths = [*rng.several((1, 2, 3, 4), 2), *rng.several((6, 7, 8, 9), 3)]
    else:
        tenths = [5, *rng.several((3, 4), 1), *rng.several((6, 7), 2), *rng.several((8, 9), 3)]
    tenths.sort()
    true = [0, *[int(rng.below(10) < tenth) for tenth in tenths[1:-1]], 1]
    order = rng.shuffled(range(len(true)))
    return problem([true[n] for n in order], [tenths[n] / 10 for n in order], n_bins=2 * level)


GENERATORS: dict[str, ProblemGenerator] = {"expected_calibration_error": _binned}
