"""Problems about intervals and significance tests."""

from __future__ import annotations

from typing import Any

from metrics_core.metrics.generators import LETTERS, ProblemGenerator, problem
from metrics_core.metrics.records import Example
from metrics_core.seeded_random import SeededRandom

_ENDS = ("low", "high")


def _wilson(rng: SeededRandom, level: int) -> Example:
    trials = {1: 10 * rng.between(1, 10), 2: rng.between(12, 60), 3: rng.between(6, 45)}[level]
    count = trials - rng.below(4) if level == 3 else rng.between(trials * 2 // 5, trials * 9 // 10)
    options = {"confidence_level": rng.one_of((0.9, 0.99))} if level == 3 else {}
    # Near 1, the high ends of all methods lie closer together than rounding on paper can tell apart.
    return problem([count], [trials], **options, bound="low" if level == 3 else rng.one_of(_ENDS))


def _resampling(rng: SeededRandom, level: int) -> dict[str, Any]:
    """Five resamples. At 50% the ends fall on ranks 2 and 4, and otherwise between two ranks."""
    confidence = {1: 0.5, 2: 0.75, 3: 0.8}[level]
    return {"n_resamples": 5, "confidence_level": confidence, "random_state": rng.below(1000)}


def _bootstrap(rng: SeededRandom, level: int) -> Example:
    true = rng.shuffled([1, 1, 1, 0, 0, 1] if level == 3 else [1, 1, 1, 0, 0])
    wrong = rng.shuffled([1, 1, *[0] * (len(true) - 2)])
    predicted = [label ^ flip for label, flip in zip(true, wrong, strict=True)]
    metric = {"metric": "recall_score"} if level == 3 else {}
    return problem(true, predicted, **metric, **_resampling(rng, level), bound=rng.one_of(_ENDS))


def _bootstrap_error(rng: SeededRandom, level: int) -> Example:
    true = [rng.between(8, 20) for _ in range(4)]
    errors = rng.shuffled([0, 1, 2, 3, 4, 5])[:4]
    predicted = [value + rng.one_of((-1, 1)) * error for value, error in zip(true, errors, strict=True)]
    metric = {"metric": "mean_squared_error"} if level == 3 else {}
    return problem(true, predicted, **metric, **_resampling(rng, level), bound=rng.one_of(_ENDS))


def _folds(rng: SeededRandom, level: int) -> Example:
    """Percentages, whose differences have a whole mean except at level 3."""
    folds = 3 if level == 1 else 5
    differences = [rng.between(-2, 5) for _ in range(folds)]
    if level < 3:
        differences[-1] -= sum(differences) % folds
    second = [rng.between(70, 90) for _ in differences]
    return problem([score + more for score, more in zip(second, differences, strict=True)], second)


def _corrected(rng: SeededRandom, level: int) -> Example:
    data, tested = _folds(rng, level), rng.one_of((20, 30, 50))
    trained = tested * (rng.one_of((3, 9)) if level == 3 else len(data.true) - 1)
    return problem(data.true, data.predicted, n_train=trained, n_test=tested)


def _disagreements(rng: SeededRandom, level: int) -> list[int]:
    fewer = level - 1
    return rng.shuffled([fewer, fewer + rng.between(2 + (level == 1), 4)])


def _mcnemar(rng: SeededRandom, level: int) -> Example:
    only_a, only_b = _disagreements(rng, level)
    marks = rng.shuffled([(1, 0)] * only_a + [(0, 1)] * only_b + [(1, 1), (0, 0)][: 8 - only_a - only_b])
    true = rng.shuffled([row % 2 for row in range(len(marks))])
    first, second = [
        [LETTERS[label if mark[model] else 1 - label] for label, mark in zip(true, marks, strict=True)]
        for model in (0, 1)
    ]
    return problem([LETTERS[label] for label in true], first, y_pred_b=second)


def _mcnemar_table(rng: SeededRandom, level: int) -> Example:
    only_a, only_b = _disagreements(rng, level)
    return problem([rng.between(50, 90), only_b], [only_a, rng.between(10, 20)])


GENERATORS: dict[str, ProblemGenerator] = {
    "wilson_interval": _wilson,
    "bootstrap_interval": _bootstrap,
    "bootstrap_error_interval": _bootstrap_error,
    "paired_ttest": _folds,
    "corrected_ttest": _corrected,
    "mcnemar_test": _mcnemar,
    "mcnemar_table_test": _mcnemar_table,
}
