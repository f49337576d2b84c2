"""Problems about the order within each row."""

from __future__ import annotations

from metrics_core.catalog import Example
from metrics_core.practice.dice import Dice
from metrics_core.practice.makers.parts import Maker, problem, weights


def _scores(dice: Dice, rows: int, has_ties: bool = False) -> list[list[float]]:
    tenths = [dice.shuffled(range(1, 10))[:4] for _ in range(rows)]
    if has_ties:
        tenths[0] = dice.shuffled([*tenths[0][:3], tenths[0][0]])
    return [[tenth / 10 for tenth in row] for row in tenths]


def _graded(dice: Dice, level: int) -> Example:
    rows = 2 if level == 3 else 1
    true = [dice.shuffled([0, 1, dice.between(2, 3), dice.between(0, 3)]) for _ in range(rows)]
    options = {"k": 3} if level > 1 else {}
    return problem(
        true, _scores(dice, rows, has_ties=level == 2), **options, **(weights(dice, 2) if rows > 1 else {})
    )


def _tagged(dice: Dice, level: int) -> Example:
    rows = 2 if level == 1 else 3
    true = [dice.shuffled([1, 0, 0, dice.below(2)]) for _ in range(rows)]
    return problem(
        true, _scores(dice, rows, has_ties=level > 1), **(weights(dice, rows) if level == 3 else {})
    )


MAKERS: dict[str, Maker] = {
    "ndcg_score": _graded,
    "dcg_score": _graded,
    "coverage_error": _tagged,
    "label_ranking_average_precision_score": _tagged,
    "label_ranking_loss": _tagged,
}
