"""Problems that start from a confusion matrix, laid out as exams do."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from metrics_core.inputs.counts import from_counts
from metrics_core.metrics.generators import LETTERS, ProblemGenerator
from metrics_core.metrics.records import Example
from metrics_core.seeded_random import SeededRandom


def _four_counts(rng: SeededRandom, level: int) -> list[list[int]]:
    """TP and FN, then FP and TN, all different. From level 2 the positives are rare."""
    while True:
        if level == 1:
            positives, negatives = rng.several((20, 30, 40, 50, 60), 2)
        else:
            positives, negatives = 10 * rng.between(3, 12), 100 * rng.between(2, 9)
        fn = rng.between(2, positives * 2 // 5)
        fp = rng.between(2, negatives * 2 // 5 if level == 1 else negatives // 4)
        counts = positives - fn, fn, fp, negatives - fp
        if len(set(counts)) == 4 and positives != negatives:
            return [list(counts[:2]), list(counts[2:])]


def _nine_counts(rng: SeededRandom) -> list[list[int]]:
    errors, correct = rng.shuffled(range(1, 10)), rng.shuffled(range(10, 45, 5))
    return [[correct.pop() if u == v else errors.pop() for v in range(3)] for u in range(3)]


def _matrix(rng: SeededRandom, level: int, is_averaged: bool = False) -> Example:
    """Level 1 has actual classes in rows and TP first. Level 2 has any layout, and 3 has three classes."""
    labels: list[Any] = list(LETTERS[:3]) if level == 3 else [1, 0]
    counts = _nine_counts(rng) if level == 3 else _four_counts(rng, level)
    if level == 2 and rng.below(2):
        labels, counts = labels[::-1], [row[::-1] for row in counts[::-1]]
    truth = rng.one_of(("rows", "columns")) if level > 1 else "rows"
    if truth == "columns":
        counts = [list(column) for column in zip(*counts, strict=True)]
    sides: tuple[Any, Any] = from_counts(counts, labels, truth=truth, positive=None if level == 3 else 1)
    return Example("problem", *sides, {"average": "macro"} if is_averaged and level == 3 else {})


_ratio = partial(_matrix, is_averaged=True)


def _fbeta(rng: SeededRandom, level: int) -> Example:
    made = _ratio(rng, level)
    return replace(made, options={**made.options, "beta": rng.one_of((2, 0.5))})


MATRIX_GENERATORS: dict[str, ProblemGenerator] = {
    "accuracy_score": _matrix,
    "zero_one_loss": _matrix,
    "precision_score": _ratio,
    "recall_score": _ratio,
    "f1_score": _ratio,
    "specificity_score": _ratio,
    "negative_predictive_value": _ratio,
    "false_positive_rate": _ratio,
    "false_negative_rate": _ratio,
    "balanced_accuracy_score": _matrix,
    "fbeta_score": _fbeta,
    "jaccard_score": _ratio,
    "matthews_corrcoef": _matrix,
    "cohen_kappa_score": _matrix,
}
