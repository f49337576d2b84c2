"""Problems about predicted classes."""

from __future__ import annotations

from dataclasses import replace

from metrics_core.metrics.generators import (
    LETTERS,
    ProblemGenerator,
    label_sets,
    problem,
    some_classes,
    weights,
)
from metrics_core.metrics.records import Example
from metrics_core.seeded_random import SeededRandom


def _accuracy(rng: SeededRandom, level: int) -> Example:
    if level == 1:
        return problem(*some_classes(rng, LETTERS[:3], rng.one_of((5, 8))))
    if level == 2:
        return problem(*some_classes(rng, LETTERS[:3], 5), sample_weight=rng.shuffled([1, 1, 2, 2, 4]))
    return problem(*label_sets(rng, 5))


def _balanced(rng: SeededRandom, level: int) -> Example:
    true, predicted = some_classes(rng, LETTERS[: 2 if level == 1 else 3], (0, 7, 9, 8)[level])
    if level < 3:
        return problem(true, predicted)
    predicted[rng.below(len(predicted))] = "D"
    return problem(true, predicted, adjusted=True)


def _ratio(rng: SeededRandom, level: int, hardest: tuple[str, ...] = ("weighted", "samples")) -> Example:
    if level == 1:
        return problem(*some_classes(rng, (0, 1), rng.between(8, 10)))
    average = "macro" if level == 2 else rng.one_of(hardest)
    data = label_sets(rng, 3) if average == "samples" else some_classes(rng, LETTERS[:3], rng.between(7, 8))
    return problem(*data, average=average)


def _fbeta(rng: SeededRandom, level: int) -> Example:
    made = _ratio(rng, level, hardest=("weighted",))
    return replace(made, options={**made.options, "beta": rng.one_of((2, 0.5, 3) if level > 1 else (2, 3))})


def _rate(rng: SeededRandom, level: int) -> Example:
    """With two classes, the four counts all differ, so that no other rate can pass for this one."""
    if level > 1:
        # Micro specificity always equals micro NPV, which would hide that mix-up.
        return problem(*some_classes(rng, LETTERS[: level + 1], 4 + 2 * level), average="macro")
    correct = rng.shuffled(rng.one_of(((3, 4), (2, 4))))
    wrong = rng.shuffled([count for count in (1, 2, 3) if count not in correct])
    pairs = [(1, 1)] * correct[0] + [(0, 0)] * correct[1] + [(1, 0)] * wrong[0] + [(0, 1)] * wrong[1]
    true, predicted = zip(*rng.shuffled(pairs), strict=True)
    return problem(list(true), list(predicted))


def _hamming(rng: SeededRandom, level: int) -> Example:
    rows = 3 if level == 1 else 4
    return problem(*label_sets(rng, rows), **(weights(rng, rows) if level == 3 else {}))


def _matthews(rng: SeededRandom, level: int) -> Example:
    rows = rng.between(8, 10) if level == 1 else 7
    data = some_classes(rng, LETTERS[:3] if level == 3 else (0, 1), rows)
    return problem(*data, **(weights(rng, rows) if level == 2 else {}))


def _kappa(rng: SeededRandom, level: int) -> Example:
    if level < 3:
        return problem(
            *some_classes(rng, LETTERS[: level + 1], 10),
            **({} if level == 1 or rng.below(3) else weights(rng, 10)),
        )
    return problem(
        *some_classes(rng, (1, 2, 3), rng.one_of((6, 8))), weights=rng.one_of(("linear", "quadratic"))
    )


GENERATORS: dict[str, ProblemGenerator] = {
    "accuracy_score": _accuracy,
    "balanced_accuracy_score": _balanced,
    "precision_score": _ratio,
    # Weighted recall always equals micro recall, which would hide that mix-up.
    "recall_score": lambda rng, level: _ratio(rng, level, hardest=("samples",)),
    "f1_score": _ratio,
    "specificity_score": _rate,
    "negative_predictive_value": _rate,
    "false_positive_rate": _rate,
    "false_negative_rate": _rate,
    "jaccard_score": _ratio,
    "fbeta_score": _fbeta,
    "zero_one_loss": _accuracy,
    "hamming_loss": _hamming,
    "matthews_corrcoef": _matthews,
    "cohen_kappa_score": _kappa,
}
