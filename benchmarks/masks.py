"""Box IoU, Dice and mean IoU beside pycocotools, MedPy and scikit-learn, which the `bench` extra installs.

Each peer is given arrays in the form that it takes, and must agree before it is timed.
"""

from functools import partial

import numpy as np
from medpy.metric.binary import dc
from pycocotools import mask
from sklearn.metrics import jaccard_score

import metrics_core as mc
from benchmarks.timing import duration, race, row, table

SHAPES = (5, 5), (512, 512), (1024, 2048)
CLASSES = 19


def _masks(rng, shape, classes, dtype):
    """Regions of 16 × 16 pixels, or single pixels in a small mask, with a tenth of the pixels redrawn."""
    side = 16 if shape[0] > 16 else 1
    true = rng.integers(0, classes, np.array(shape) // side).repeat(side, axis=0).repeat(side, axis=1)
    predicted = np.where(rng.random(shape) < 0.1, rng.integers(0, classes, shape), true)
    return true.astype(dtype), predicted.astype(dtype)


def _compare(name, size, peer, data, theirs):
    ours = partial(getattr(mc, name), *data)
    np.testing.assert_allclose(ours().value, theirs())
    mine, other = race(ours, theirs)
    row(name, size, peer, duration(mine), duration(other), f"{other / mine:.2f}x")


def main():
    rng = np.random.default_rng()
    table("Boxes and masks", "metric", "input", "peer", "ours", "theirs", "ratio")
    sized = partial(mask.iou, [[3, 2, 6, 5]], [[1, 1, 6, 4]], [0])
    _compare("box_iou", "two boxes", "pycocotools", ([1, 1, 7, 5], [3, 2, 9, 7]), sized)
    for shape in SHAPES:
        for dtype in "uint8", "int64":
            size = f"{shape[0]} × {shape[1]}, {dtype}"
            data = _masks(rng, shape, 2, dtype)
            _compare("dice_score", size, "MedPy", data, partial(dc, *data))
            data = _masks(rng, shape, CLASSES if shape[0] > 16 else 3, dtype)
            flat = partial(jaccard_score, *map(np.ravel, data), average="macro")
            _compare("mean_iou", size, "scikit-learn", data, flat)


if __name__ == "__main__":
    main()
