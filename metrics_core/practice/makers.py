"""Small data for each metric and level, in numbers that suit pencil and paper.

Teachers keep seeds, so what a maker draws must never change. `tests/test_problems.py` pins it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from metrics_core.catalog import Example
from metrics_core.practice.dice import Dice

Maker = Callable[[Dice, int], Example]
_LETTERS = ("A", "B", "C", "D")


def _problem(true: list[Any], predicted: list[Any], **options: Any) -> Example:
    return Example("problem", true, predicted, options)


def _classes(dice: Dice, names: tuple[Any, ...], rows: int) -> tuple[list[Any], list[Any]]:
    """Every class occurs, and a little over half of the rows are right."""
    true = dice.shuffled([*names, *dice.several(names, rows - len(names))])
    return true, [label if dice.below(5) < 2 else dice.one_of(names) for label in true]


def _label_sets(dice: Dice, rows: int) -> tuple[list[Any], list[Any]]:
    true = [dice.shuffled([1, 0, dice.below(2)]) for _ in range(rows)]
    return true, [[1 - cell if dice.below(4) == 0 else cell for cell in row] for row in true]


def _accuracy(dice: Dice, level: int) -> Example:
    if level == 1:
        return _problem(*_classes(dice, _LETTERS[:3], dice.one_of((5, 8))))
    if level == 2:
        return _problem(*_classes(dice, _LETTERS[:3], 5), sample_weight=dice.shuffled([1, 1, 2, 2, 4]))
    return _problem(*_label_sets(dice, 5))


def _balanced(dice: Dice, level: int) -> Example:
    true, predicted = _classes(dice, _LETTERS[: 2 if level == 1 else 3], (0, 7, 9, 8)[level])
    if level < 3:
        return _problem(true, predicted)
    predicted[dice.below(len(predicted))] = "D"
    return _problem(true, predicted, adjusted=True)


def _ratio(dice: Dice, level: int, hardest: tuple[str, ...] = ("weighted", "samples")) -> Example:
    if level == 1:
        return _problem(*_classes(dice, (0, 1), dice.between(8, 10)))
    average = "macro" if level == 2 else dice.one_of(hardest)
    data = _label_sets(dice, 3) if average == "samples" else _classes(dice, _LETTERS[:3], dice.between(7, 8))
    return _problem(*data, average=average)


def _top_k(dice: Dice, level: int) -> Example:
    rows, classes = (4, 3) if level == 1 else (5, 4)
    spreads = {
        1: ([5, 3, 2], [6, 3, 1], [7, 2, 1]),
        2: ([4, 3, 2, 1], [5, 3, 2, 0], [6, 3, 1, 0]),
        3: ([4, 2, 2, 2], [4, 3, 3, 0], [6, 2, 2, 0], [4, 3, 2, 1]),
    }[level]
    true, _ = _classes(dice, _LETTERS[:classes], rows)
    scores = [[tenths / 10 for tenths in dice.shuffled(dice.one_of(spreads))] for _ in true]
    return _problem(true, scores, k=dice.between(2, 3) if level == 2 else 2)


def _log_loss(dice: Dice, level: int) -> Example:
    if level == 1:
        return _problem(
            _classes(dice, (0, 1), 3)[0], dice.several((0.1, 0.2, 0.25, 0.4, 0.5, 0.6, 0.75, 0.8, 0.9), 3)
        )
    true, _ = _classes(dice, _LETTERS[:3], 4)
    spreads = ([5, 3, 2], [6, 3, 1], [7, 2, 1], [8, 1, 1], [5, 4, 1])
    scores = [[tenths / 10 for tenths in dice.shuffled(dice.one_of(spreads))] for _ in true]
    return _problem(true, scores, **({"sample_weight": dice.shuffled([1, 1, 1, 2])} if level == 3 else {}))


def _groups(dice: Dice, level: int) -> Example:
    rows, ours, theirs = {1: (dice.between(6, 7), 2, 3), 2: (dice.between(7, 8), 3, 2), 3: (8, 2, 4)}[level]
    true = sorted(_classes(dice, _LETTERS[:ours], rows)[0])
    predicted = sorted(_classes(dice, tuple(range(1, theirs + 1)), rows)[0])
    moved = dice.below(rows)
    predicted[moved] = dice.between(1, theirs) if dice.below(2) else predicted[moved]
    true, predicted = map(list, zip(*dice.shuffled(list(zip(true, predicted, strict=True))), strict=True))
    return _problem(
        true, predicted, **({"average_method": dice.one_of(("max", "geometric"))} if level == 3 else {})
    )


def _numbers(dice: Dice, rows: int, halves: bool = False, lowest: int = 1) -> tuple[list[float], list[float]]:
    true: list[float] = [dice.between(lowest, 20) for _ in range(rows)]
    return true, [y + (dice.between(-8, 8) / 2 if halves else dice.between(-6, 6)) for y in true]


def _side_by_side(
    first: tuple[list[Any], list[Any]], second: tuple[list[Any], list[Any]], **options: Any
) -> Example:
    true, predicted = [
        [list(pair) for pair in zip(*sides, strict=True)] for sides in zip(first, second, strict=True)
    ]
    return _problem(true, predicted, **options)


def _errors(dice: Dice, level: int) -> Example:
    if level == 1:
        return _problem(*_numbers(dice, 4))
    if level == 2:
        return _problem(*_numbers(dice, 4, lowest=-9), sample_weight=dice.shuffled([1, 2, 3, 4]))
    first = dice.between(1, 4)
    return _side_by_side(_numbers(dice, 4), _numbers(dice, 4, lowest=-9), multioutput=[first, 5 - first])


def _max_error(dice: Dice, level: int) -> Example:
    return _problem(*_numbers(dice, 3 + level, halves=level == 3, lowest=1 if level == 1 else -20))


def _median(dice: Dice, level: int) -> Example:
    weights = {"sample_weight": dice.several((1, 2, 3), 5)} if level == 3 else {}
    return _problem(*_numbers(dice, 6 if level == 2 else 5), **weights)


def _percentages(dice: Dice, rows: int, signs: tuple[int, ...] = (1,)) -> tuple[list[int], list[int]]:
    true = [dice.one_of((10, 20, 40, 50, 100, 200)) * dice.one_of(signs) for _ in range(rows)]
    return true, [y + y * dice.between(-5, 5) // 10 for y in true]


def _mape(dice: Dice, level: int) -> Example:
    if level == 3:
        return _side_by_side(_percentages(dice, 2), _percentages(dice, 2, (1, -1)))
    return _problem(
        *_percentages(dice, 4), **({"sample_weight": dice.shuffled([1, 2, 3, 4])} if level == 2 else {})
    )


def _log_errors(dice: Dice, level: int) -> Example:
    def counts(rows: int) -> tuple[list[int], list[int]]:
        # One less than a round number, so that the logarithms are of round numbers.
        choices = (1, 3, 7, 15) if level == 1 else (1, 2, 3, 4, 9, 19)
        return dice.several(choices, rows), dice.several(choices, rows)

    return _side_by_side(counts(2), counts(2)) if level == 3 else _problem(*counts(2 + level))


MAKERS: dict[str, Maker] = {
    "accuracy_score": _accuracy,
    "balanced_accuracy_score": _balanced,
    "precision_score": _ratio,
    # Weighted recall always equals micro recall, which would hide that mix-up.
    "recall_score": lambda dice, level: _ratio(dice, level, hardest=("samples",)),
    "f1_score": _ratio,
    "jaccard_score": _ratio,
    "top_k_accuracy_score": _top_k,
    "log_loss": _log_loss,
    "adjusted_mutual_info_score": _groups,
    "mean_absolute_error": _errors,
    "mean_squared_error": _errors,
    "root_mean_squared_error": _errors,
    "max_error": _max_error,
    "median_absolute_error": _median,
    "mean_absolute_percentage_error": _mape,
    "mean_squared_log_error": _log_errors,
    "root_mean_squared_log_error": _log_errors,
}
