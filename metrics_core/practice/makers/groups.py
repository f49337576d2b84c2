"""Problems about clusters."""

from __future__ import annotations

from dataclasses import replace

from metrics_core.catalog import Example
from metrics_core.practice.dice import Dice
from metrics_core.practice.makers.parts import LETTERS, Maker, problem, some_classes


def _groups(dice: Dice, level: int) -> Example:
    rows, ours, theirs = {1: (dice.between(6, 7), 2, 3), 2: (dice.between(7, 8), 3, 2), 3: (8, 2, 4)}[level]
    true = sorted(some_classes(dice, LETTERS[:ours], rows)[0])
    predicted = sorted(some_classes(dice, tuple(range(1, theirs + 1)), rows)[0])
    moved = dice.below(rows)
    predicted[moved] = dice.between(1, theirs) if dice.below(2) else predicted[moved]
    true, predicted = map(list, zip(*dice.shuffled(list(zip(true, predicted, strict=True))), strict=True))
    return problem(
        true, predicted, **({"average_method": dice.one_of(("max", "geometric"))} if level == 3 else {})
    )


def _plain_groups(dice: Dice, level: int) -> Example:
    return replace(_groups(dice, level), options={})


def _balanced_groups(dice: Dice, level: int) -> Example:
    return replace(_groups(dice, level), options={"beta": dice.one_of((2, 0.5))} if level == 3 else {})


def _on_a_line(dice: Dice, labels: list[str]) -> Example:
    places = sorted(dice.shuffled(range(16))[: len(labels)])
    return problem(labels, [[place] for place in places])


def _silhouette(dice: Dice, level: int) -> Example:
    if level == 3:
        return _on_a_line(dice, list(dice.one_of(("AABBC", "ABBCC", "AABCC"))))
    if level == 1:
        return _on_a_line(dice, list("AABB"))
    points = [[dice.below(4) + 3 * (row > 1), dice.below(5)] for row in range(4)]
    return problem(list("AABB"), points, metric="manhattan")


def _around_centres(dice: Dice, level: int) -> Example:
    """Points lie evenly about whole centres."""
    if level != 2:
        labels, points, centre = [], [], dice.between(3, 9)
        for label in LETTERS[: 2 if level == 1 else 3]:
            reach = dice.between(1, 3)
            offsets = [-2 * reach, reach, reach] if label == "B" else [-reach, reach]
            labels += [label] * len(offsets)
            points += [[centre + offset] for offset in offsets]
            centre += dice.between(6, 12)
        return problem(labels, points)
    x, y, (across, up) = (
        dice.between(4, 6),
        dice.between(4, 6),
        dice.one_of(((6, 8), (8, 6), (12, 5), (9, 0))),
    )
    (a, b), (c, d) = dice.several(((0, 1), (2, 0), (0, 2), (1, 0), (3, 4), (0, 3)), 2)
    return problem(
        list("AABB"),
        [[x - a, y - b], [x + a, y + b], [x + across - c, y + up - d], [x + across + c, y + up + d]],
    )


MAKERS: dict[str, Maker] = {
    "adjusted_mutual_info_score": _groups,
    "normalized_mutual_info_score": _groups,
    "mutual_info_score": _plain_groups,
    "homogeneity_score": _plain_groups,
    "completeness_score": _plain_groups,
    "v_measure_score": _balanced_groups,
    "rand_score": _plain_groups,
    "adjusted_rand_score": _plain_groups,
    "fowlkes_mallows_score": _plain_groups,
    "silhouette_score": _silhouette,
    "calinski_harabasz_score": _around_centres,
    "davies_bouldin_score": _around_centres,
}
