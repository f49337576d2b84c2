"""Random labels and weights that several problem generators share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from metrics_core.metrics.records import Example
from metrics_core.seeded_random import SeededRandom

ProblemGenerator = Callable[[SeededRandom, int], Example]
LETTERS = ("A", "B", "C", "D")


def problem(true: list[Any], predicted: list[Any], **options: Any) -> Example:
    return Example("problem", true, predicted, options)


def some_classes(rng: SeededRandom, names: tuple[Any, ...], rows: int) -> tuple[list[Any], list[Any]]:
    """Every class occurs, and a little over half of the rows are right."""
    true = rng.shuffled([*names, *rng.several(names, rows - len(names))])
    return true, [label if rng.below(5) < 2 else rng.one_of(names) for label in true]


def label_sets(rng: SeededRandom, rows: int) -> tuple[list[Any], list[Any]]:
    true = [rng.shuffled([1, 0, rng.below(2)]) for _ in range(rows)]
    return true, [[1 - cell if rng.below(4) == 0 else cell for cell in row] for row in true]


def weights(rng: SeededRandom, rows: int) -> dict[str, list[int]]:
    """Small weights, not all alike."""
    return {"sample_weight": rng.shuffled([1, 2, *rng.several((1, 1, 2, 3), rows - 2)])}
