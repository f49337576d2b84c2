"""Problems about clusters."""

from __future__ import annotations

from dataclasses import replace

from metrics_core.catalog import Example
from metrics_core.practice.generators.parts import LETTERS, ProblemGenerator, problem, some_classes
from metrics_core.practice.seeded_random import SeededRandom


def _groups(rng: SeededRandom, level: int) -> Example:
    rows, ours, theirs = {1: (rng.between(6, 7), 2, 3), 2: (rng.between(7, 8), 3, 2), 3: (8, 2, 4)}[level]
    true = sorted(some_classes(rng, LETTERS[:ours], rows)[0])
    predicted = sorted(some_classes(rng, tuple(range(1, theirs + 1)), rows)[0])
    moved = rng.below(rows)
    predicted[moved] = rng.between(1, theirs) if rng.below(2) else predicted[moved]
    true, predicted = map(list, zip(*rng.shuffled(list(zip(true, predicted, strict=True))), strict=True))
    return problem(
        true, predicted, **({"average_method": rng.one_of(("max", "geometric"))} if level == 3 else {})
    )


def _plain_groups(rng: SeededRandom, level: int) -> Example:
    return replace(_groups(rng, level), options={})


def _balanced_groups(rng: SeededRandom, level: int) -> Example:
    return replace(_groups(rng, level), options={"beta": rng.one_of((2, 0.5))} if level == 3 else {})


def _on_a_line(rng: SeededRandom, labels: list[str]) -> Example:
    places = sorted(rng.shuffled(range(16))[: len(labels)])
    return problem(labels, [[place] for place in places])


def _silhouette(rng: SeededRandom, level: int) -> Example:
    if level == 3:
        return _on_a_line(rng, list(rng.one_of(("AABBC", "ABBCC", "AABCC"))))
    if level == 1:
        return _on_a_line(rng, list("AABB"))
    points = [[rng.below(4) + 3 * (row > 1), rng.below(5)] for row in range(4)]
    return problem(list("AABB"), points, metric="manhattan")


def _around_centres(rng: SeededRandom, level: int) -> Example:
    """Points lie evenly about whole centres."""
    if level != 2:
        labels, points, centre = [], [], rng.between(3, 9)
        for label in LETTERS[: 2 if level == 1 else 3]:
            reach = rng.between(1, 3)
            offsets = [-2 * reach, reach, reach] if label == "B" else [-reach, reach]
            labels += [label] * len(offsets)
            points += [[centre + offset] for offset in offsets]
            centre += rng.between(6, 12)
        return problem(labels, points)
    x, y, (across, up) = (
        rng.between(4, 6),
        rng.between(4, 6),
        rng.one_of(((6, 8), (8, 6), (12, 5), (9, 0))),
    )
    (a, b), (c, d) = rng.several(((0, 1), (2, 0), (0, 2), (1, 0), (3, 4), (0, 3)), 2)
    return problem(
        list("AABB"),
        [[x - a, y - b], [x + a, y + b], [x + across - c, y + up - d], [x + across + c, y + up + d]],
    )


GENERATORS: dict[str, ProblemGenerator] = {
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
