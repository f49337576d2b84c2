"""Problems about detections. No image has two true boxes of one class, so each detection has one IoU."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from metrics_core.metrics.generators import LETTERS, ProblemGenerator, problem
from metrics_core.metrics.records import Example
from metrics_core.seeded_random import SeededRandom

# How far a detection's right edge falls short, in tenths of its box's width.
_CLOSE, _FAR = (0, 1, 2, 3), (6, 7)


def _boxes(rng: SeededRandom, counts: Sequence[int], detections: int, pixel: int) -> Example:
    """`counts` has each class's number of true boxes. `pixel` is 1 if the last pixel counts."""
    true: list[list[Any]] = []
    for name, count in zip(LETTERS, counts, strict=False):
        for image in range(1, count + 1):
            x, y = rng.between(0, 4), rng.between(0, 3) + 8 * LETTERS.index(name)
            true.append([image, name, x, y, x + 10 - pixel, y + 4 - pixel])
    found = rng.shuffled(true)[rng.below(2) :]
    aims = [(box, _CLOSE) for box in found] + [
        (rng.one_of(true), rng.one_of((_CLOSE, _FAR))) for _ in range(detections - len(found))
    ]
    scores = sorted(rng.shuffled(range(2, 10))[: len(aims)], reverse=True)
    predicted = [
        [*box[:4], box[4] - rng.one_of(shortfalls), box[5] + rng.below(2) * (not pixel), score / 10]
        for (box, shortfalls), score in zip(rng.shuffled(aims), scores, strict=True)
    ]
    return problem(true, predicted)


def _voc(rng: SeededRandom, level: int) -> Example:
    drawn = _boxes(rng, ((2,), (3,), (2, 1))[level - 1], (3, 5, 4)[level - 1], pixel=1)
    options = {"interpolation": "11point"} if level == 2 else {}
    return problem(drawn.true, rng.shuffled(drawn.predicted) if level > 1 else drawn.predicted, **options)


def _coco(rng: SeededRandom, level: int) -> Example:
    drawn = _boxes(rng, ((2,), (2, 1), (2,))[level - 1], (3, 4, 2)[level - 1], pixel=0)
    return problem(drawn.true, drawn.predicted, **({"iou_threshold": 0.5} if level < 3 else {}))


GENERATORS: dict[str, ProblemGenerator] = {"voc_map_score": _voc, "coco_map_score": _coco}
