"""Problems about points in clusters."""

from __future__ import annotations

from metrics_core.metrics.generators import LETTERS, ProblemGenerator, problem
from metrics_core.metrics.records import Example
from metrics_core.seeded_random import SeededRandom


def _on_a_line(rng: SeededRandom, labels: list[str]) -> Example:
    places = sorted(rng.shuffled(range(16))[: len(labels)])
    return problem(labels, [[place] for place in places])


def _silhouette(rng: SeededRandom, level: int) -> Example:
    if level == 3:
        return _on_a_line(rng, list(rng.one_of(("AABBC", "ABBCC", "AABCC"))))
    if level == 1:
        return _on_a_line(rng, list("AABB"))
    points = [[rng.below(4) + (3 if row > 1 else 0), rng.below(5)] for row in range(4)]
    return problem(list("AABB"), points, metric="manhattan")


def around_centres(rng: SeededRandom, level: int) -> Example:
    """A problem whose points lie evenly about centres with whole coordinates."""
    if level != 2:
        labels, points, centre = [], [], rng.between(3, 9)
        for label in LETTERS[: 2 if level == 1 else 3]:
            reach = rng.between(1, 3)
            offsets = [-2 * reach, reach, reach] if label == "B" else [-reach, reach]
            labels += [label] * len(offsets)
            points += [[centre + offset] for offset in offsets]
            centre += rng.between(6, 12)
        return problem(labels, points)
    x = rng.between(4, 6)
    y = rng.between(4, 6)
    across, up = rng.one_of(((6, 8), (8, 6), (12, 5), (9, 0)))
    (a, b), (c, d) = rng.several(((0, 1), (2, 0), (0, 2), (1, 0), (3, 4), (0, 3)), 2)
    return problem(
        list("AABB"),
        [[x - a, y - b], [x + a, y + b], [x + across - c, y + up - d], [x + across + c, y + up + d]],
    )


GENERATORS: dict[str, ProblemGenerator] = {
    "silhouette_score": _silhouette,
    "calinski_harabasz_score": around_centres,
    "davies_bouldin_score": around_centres,
}
