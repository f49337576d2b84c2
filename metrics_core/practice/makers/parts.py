"""What several makers draw."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from metrics_core.catalog import Example
from metrics_core.practice.dice import Dice

Maker = Callable[[Dice, int], Example]
LETTERS = ("A", "B", "C", "D")


def problem(true: list[Any], predicted: list[Any], **options: Any) -> Example:
    return Example("problem", true, predicted, options)


def some_classes(dice: Dice, names: tuple[Any, ...], rows: int) -> tuple[list[Any], list[Any]]:
    """Every class occurs, and a little over half of the rows are right."""
    true = dice.shuffled([*names, *dice.several(names, rows - len(names))])
    return true, [label if dice.below(5) < 2 else dice.one_of(names) for label in true]


def label_sets(dice: Dice, rows: int) -> tuple[list[Any], list[Any]]:
    true = [dice.shuffled([1, 0, dice.below(2)]) for _ in range(rows)]
    return true, [[1 - cell if dice.below(4) == 0 else cell for cell in row] for row in true]


def weights(dice: Dice, rows: int) -> dict[str, list[int]]:
    """Small weights, not all alike."""
    return {"sample_weight": dice.shuffled([1, 2, *dice.several((1, 1, 2, 3), rows - 2)])}
