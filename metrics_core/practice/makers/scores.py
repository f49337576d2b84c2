"""Problems about probabilities, margins and thresholds."""

from __future__ import annotations

from metrics_core.catalog import Example
from metrics_core.practice.dice import Dice
from metrics_core.practice.makers.parts import LETTERS, Maker, problem, some_classes, weights


def _top_k(dice: Dice, level: int) -> Example:
    rows, classes = (4, 3) if level == 1 else (5, 4)
    spreads = {
        1: ([5, 3, 2], [6, 3, 1], [7, 2, 1]),
        2: ([4, 3, 2, 1], [5, 3, 2, 0], [6, 3, 1, 0]),
        3: ([4, 2, 2, 2], [4, 3, 3, 0], [6, 2, 2, 0], [4, 3, 2, 1]),
    }[level]
    true, _ = some_classes(dice, LETTERS[:classes], rows)
    scores = [[tenths / 10 for tenths in dice.shuffled(dice.one_of(spreads))] for _ in true]
    return problem(true, scores, k=dice.between(2, 3) if level == 2 else 2)


def _log_loss(dice: Dice, level: int) -> Example:
    if level == 1:
        return problem(
            some_classes(dice, (0, 1), 3)[0], dice.several((0.1, 0.2, 0.25, 0.4, 0.5, 0.6, 0.75, 0.8, 0.9), 3)
        )
    true, _ = some_classes(dice, LETTERS[:3], 4)
    spreads = ([5, 3, 2], [6, 3, 1], [7, 2, 1], [8, 1, 1], [5, 4, 1])
    scores = [[tenths / 10 for tenths in dice.shuffled(dice.one_of(spreads))] for _ in true]
    return problem(true, scores, **({"sample_weight": dice.shuffled([1, 1, 1, 2])} if level == 3 else {}))


def _forecasts(dice: Dice, level: int) -> Example:
    """Mostly on the right side, so that a skill score is worth working out."""
    true, _ = some_classes(dice, LETTERS[:3] if level == 3 else (0, 1), 4 + (level == 2))
    if level == 3:
        spreads = [dice.one_of(([5, 3, 2], [6, 3, 1], [7, 2, 1], [3, 5, 2], [4, 5, 1])) for _ in true]
        turns = [3 - LETTERS.index(label) for label in true]
        return problem(
            true, [[tenths / 10 for tenths in s[n:] + s[:n]] for s, n in zip(spreads, turns, strict=True)]
        )
    tenths = dice.several((9, 8, 7, 6, 4), len(true))
    chances = [(tenth if label else 10 - tenth) / 10 for tenth, label in zip(tenths, true, strict=True)]
    return problem(true, chances, **(weights(dice, 5) if level == 2 else {}))


def _hinge(dice: Dice, level: int) -> Example:
    if level == 3:
        true, _ = some_classes(dice, LETTERS[:3], 4)
        return problem(
            true, [[dice.between(-3, 3) / 2 + (label == c) for c in LETTERS[:3]] for label in true]
        )
    true, _ = some_classes(dice, (-1, 1), 4)
    return problem(
        true, [sign * dice.between(-3, 6) / 2 for sign in true], **(weights(dice, 4) if level == 2 else {})
    )


def _ranked(dice: Dice, level: int) -> Example:
    """Positives tend to score higher. From level 2, some scores tie."""
    rows = 5 if level == 3 else dice.between(6, 7)
    true = dice.shuffled([1, 1, 0, 0, 0, *dice.several((0, 1), rows - 5)])
    pool = dice.shuffled(range(1, 10))[:rows] if level == 1 else dice.several((2, 4, 5, 6, 8), rows)
    leaning = sorted(range(rows), key=lambda row: 3 * true[row] + dice.below(8))
    tenths = dict(zip(leaning, sorted(pool), strict=True))
    return problem(
        true, [tenths[row] / 10 for row in range(rows)], **(weights(dice, rows) if level == 3 else {})
    )


def _curve(dice: Dice, level: int) -> Example:
    count = 3 + min(level, 2)
    across = sorted(dice.shuffled(range(9))[:count], reverse=level == 3)
    up = dice.several(range(7), count)
    return problem(across, up) if level == 1 else problem([x / 10 for x in across], [y / 2 for y in up])


MAKERS: dict[str, Maker] = {
    "top_k_accuracy_score": _top_k,
    "log_loss": _log_loss,
    "brier_score_loss": _forecasts,
    "d2_brier_score": _forecasts,
    "d2_log_loss_score": _forecasts,
    "hinge_loss": _hinge,
    "roc_auc_score": _ranked,
    "average_precision_score": _ranked,
    "auc": _curve,
}
