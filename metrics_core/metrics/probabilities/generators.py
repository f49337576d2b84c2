"""Problems about probabilities and margins."""

from __future__ import annotations

from metrics_core.metrics.generators import LETTERS, ProblemGenerator, problem, some_classes, weights
from metrics_core.metrics.records import Example
from metrics_core.seeded_random import SeededRandom


def _top_k(rng: SeededRandom, level: int) -> Example:
    rows, classes = (4, 3) if level == 1 else (5, 4)
    spreads = {
        1: ([5, 3, 2], [6, 3, 1], [7, 2, 1]),
        2: ([4, 3, 2, 1], [5, 3, 2, 0], [6, 3, 1, 0]),
        3: ([4, 2, 2, 2], [4, 3, 3, 0], [6, 2, 2, 0], [4, 3, 2, 1]),
    }[level]
    true, _ = some_classes(rng, LETTERS[:classes], rows)
    scores = [[tenths / 10 for tenths in rng.shuffled(rng.one_of(spreads))] for _ in true]
    return problem(true, scores, k=rng.between(2, 3) if level == 2 else 2)


def _log_loss(rng: SeededRandom, level: int) -> Example:
    if level == 1:
        return problem(
            some_classes(rng, (0, 1), 3)[0], rng.several((0.1, 0.2, 0.25, 0.4, 0.5, 0.6, 0.75, 0.8, 0.9), 3)
        )
    true, _ = some_classes(rng, LETTERS[:3], 4)
    spreads = ([5, 3, 2], [6, 3, 1], [7, 2, 1], [8, 1, 1], [5, 4, 1])
    scores = [[tenths / 10 for tenths in rng.shuffled(rng.one_of(spreads))] for _ in true]
    return problem(true, scores, **({"sample_weight": rng.shuffled([1, 1, 1, 2])} if level == 3 else {}))


def _forecasts(rng: SeededRandom, level: int) -> Example:
    """A problem whose probabilities mostly favour the true class, so that it has some skill to score."""
    true, _ = some_classes(rng, LETTERS[:3] if level == 3 else (0, 1), 4 + (level == 2))
    if level == 3:
        spreads = [rng.one_of(([5, 3, 2], [6, 3, 1], [7, 2, 1], [3, 5, 2], [4, 5, 1])) for _ in true]
        turns = [3 - LETTERS.index(label) for label in true]
        return problem(
            true, [[tenths / 10 for tenths in s[n:] + s[:n]] for s, n in zip(spreads, turns, strict=True)]
        )
    tenths = rng.several((9, 8, 7, 6, 4), len(true))
    chances = [(tenth if label else 10 - tenth) / 10 for tenth, label in zip(tenths, true, strict=True)]
    return problem(true, chances, **(weights(rng, 5) if level == 2 else {}))


def _hinge(rng: SeededRandom, level: int) -> Example:
    if level == 3:
        true, _ = some_classes(rng, LETTERS[:3], 4)
        return problem(true, [[rng.between(-3, 3) / 2 + (label == c) for c in LETTERS[:3]] for label in true])
    true, _ = some_classes(rng, (-1, 1), 4)
    return problem(
        true, [sign * rng.between(-3, 6) / 2 for sign in true], **(weights(rng, 4) if level == 2 else {})
    )


GENERATORS: dict[str, ProblemGenerator] = {
    "top_k_accuracy_score": _top_k,
    "log_loss": _log_loss,
    "brier_score_loss": _forecasts,
    "d2_brier_score": _forecasts,
    "d2_log_loss_score": _forecasts,
    "hinge_loss": _hinge,
}
