"""Problems about boxes and masks."""

from __future__ import annotations

from metrics_core.metrics.generators import ProblemGenerator, problem
from metrics_core.metrics.records import Example
from metrics_core.metrics.vision.segmentation import VOID
from metrics_core.seeded_random import SeededRandom

Grid = list[list[int]]


def _box(rng: SeededRandom, reach: int, scale: int) -> list[int]:
    x, y = rng.between(1, reach), rng.between(1, reach)
    return [scale * value for value in (x, y, x + rng.between(2, reach + 2), y + rng.between(2, reach + 2))]


def _boxes(rng: SeededRandom, level: int) -> Example:
    reach, scale = {1: (3, 1), 2: (6, 10), 3: (5, 1)}[level]
    options = {"inclusive": True} if level == 3 else {}
    return problem(_box(rng, reach, scale), _box(rng, reach, scale), **options)


def _scene(rng: SeededRandom, height: int, width: int, classes: tuple[int, ...]) -> Grid:
    """A rectangle of each class on the background."""
    grid = [[0] * width for _ in range(height)]
    for label in classes:
        down, across = rng.between(2, height - 1), rng.between(2, width - 1)
        top, left = rng.between(0, height - down), rng.between(0, width - across)
        for row in grid[top : top + down]:
            row[left : left + across] = [label] * across
    return grid


def _repainted(rng: SeededRandom, grid: Grid, count: int, classes: tuple[int, ...]) -> Grid:
    """A copy in which `count` pixels have another of the classes."""
    copy, width = [row[:] for row in grid], len(grid[0])
    for pixel in rng.shuffled(range(len(grid) * width))[:count]:
        row, column = divmod(pixel, width)
        copy[row][column] = rng.one_of([label for label in classes if label != grid[row][column]])
    return copy


def _dice(rng: SeededRandom, level: int) -> Example:
    height, width = {1: (3, 4), 2: (4, 5), 3: (6, 6)}[level]
    true = _repainted(rng, _scene(rng, height, width, (1,)), level - 1, (0, 1))
    return problem(true, _repainted(rng, true, rng.between(level + 1, 2 * level + 2), (0, 1)))


def _mean_iou(rng: SeededRandom, level: int) -> Example:
    height, width, classes = (3, 4, (1,)) if level == 1 else (4, 4, (1, 2))
    true = _scene(rng, height, width, classes)
    predicted = _repainted(rng, true, rng.between(2, 4), (0, *classes))
    if level < 3:
        return problem(true, predicted)
    return problem(_repainted(rng, true, 3, (VOID,)), predicted, ignore_index=VOID)


GENERATORS: dict[str, ProblemGenerator] = {"box_iou": _boxes, "dice_score": _dice, "mean_iou": _mean_iou}
