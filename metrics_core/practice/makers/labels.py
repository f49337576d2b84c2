"""Problems about predicted classes."""

from __future__ import annotations

from dataclasses import replace

from metrics_core.catalog import Example
from metrics_core.practice.dice import Dice
from metrics_core.practice.makers.parts import LETTERS, Maker, label_sets, problem, some_classes, weights


def _accuracy(dice: Dice, level: int) -> Example:
    if level == 1:
        return problem(*some_classes(dice, LETTERS[:3], dice.one_of((5, 8))))
    if level == 2:
        return problem(*some_classes(dice, LETTERS[:3], 5), sample_weight=dice.shuffled([1, 1, 2, 2, 4]))
    return problem(*label_sets(dice, 5))


def _balanced(dice: Dice, level: int) -> Example:
    true, predicted = some_classes(dice, LETTERS[: 2 if level == 1 else 3], (0, 7, 9, 8)[level])
    if level < 3:
        return problem(true, predicted)
    predicted[dice.below(len(predicted))] = "D"
    return problem(true, predicted, adjusted=True)


def _ratio(dice: Dice, level: int, hardest: tuple[str, ...] = ("weighted", "samples")) -> Example:
    if level == 1:
        return problem(*some_classes(dice, (0, 1), dice.between(8, 10)))
    average = "macro" if level == 2 else dice.one_of(hardest)
    data = (
        label_sets(dice, 3) if average == "samples" else some_classes(dice, LETTERS[:3], dice.between(7, 8))
    )
    return problem(*data, average=average)


def _fbeta(dice: Dice, level: int) -> Example:
    made = _ratio(dice, level, hardest=("weighted",))
    return replace(made, options={**made.options, "beta": dice.one_of((2, 0.5, 3) if level > 1 else (2, 3))})


def _hamming(dice: Dice, level: int) -> Example:
    rows = 3 if level == 1 else 4
    return problem(*label_sets(dice, rows), **(weights(dice, rows) if level == 3 else {}))


def _matthews(dice: Dice, level: int) -> Example:
    rows = dice.between(8, 10) if level == 1 else 7
    data = some_classes(dice, LETTERS[:3] if level == 3 else (0, 1), rows)
    return problem(*data, **(weights(dice, rows) if level == 2 else {}))


def _kappa(dice: Dice, level: int) -> Example:
    if level < 3:
        return problem(
            *some_classes(dice, LETTERS[: level + 1], 10),
            **({} if level == 1 or dice.below(3) else weights(dice, 10)),
        )
    return problem(
        *some_classes(dice, (1, 2, 3), dice.one_of((6, 8))), weights=dice.one_of(("linear", "quadratic"))
    )


MAKERS: dict[str, Maker] = {
    "accuracy_score": _accuracy,
    "balanced_accuracy_score": _balanced,
    "precision_score": _ratio,
    # Weighted recall always equals micro recall, which would hide that mix-up.
    "recall_score": lambda dice, level: _ratio(dice, level, hardest=("samples",)),
    "f1_score": _ratio,
    "jaccard_score": _ratio,
    "fbeta_score": _fbeta,
    "zero_one_loss": _accuracy,
    "hamming_loss": _hamming,
    "matthews_corrcoef": _matthews,
    "cohen_kappa_score": _kappa,
}
