"""COCO's mAP beside pycocotools, which the `bench` extra installs.

pycocotools is given its own objects, already indexed. It is timed as it is usually called, when it works out
twelve figures, and trimmed to the one that is compared.
"""

import contextlib
import io
import time

import numpy as np
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

import metrics_core as mc
from benchmarks.timing import duration, race, row, table
from metrics_core.engine.ops.box_matching import IOU_TOLERANCE
from metrics_core.registry import METRICS


def scenes(rng, images, classes=80, boxes=7, detections=100):
    """True boxes, a hundredth of them crowds, and detections of which most are poor, as a detector's are."""
    true, predicted = [], []
    popularity = 1 / np.arange(1, classes + 1) / np.sum(1 / np.arange(1, classes + 1))
    for image in range(images):
        count, found = 1 + rng.poisson(boxes - 1), rng.integers(detections // 2, detections + 1)
        names = rng.choice(rng.choice(classes, 3, p=popularity), count)
        corner, size = rng.uniform(0, 400, (count, 2)), rng.uniform(10, 200, (count, 2))
        corners = np.hstack([corner, corner + size]).round(2).tolist()
        true += [
            [image, int(c), *box, int(rng.random() < 0.01)] for c, box in zip(names, corners, strict=True)
        ]
        aim, error = rng.integers(count, size=found), rng.exponential(0.2, (found, 1))
        corner = corner[aim] + size[aim] * error * rng.normal(size=(found, 2))
        corners = np.hstack([corner, corner + size[aim] * np.exp(error * rng.normal(size=(found, 2)))]).round(
            2
        )
        names = np.where(rng.random(found) < 0.6, names[aim], rng.integers(classes, size=found)).tolist()
        scores = (np.exp(-4 * error[:, 0]) * rng.random(found)).round(3).tolist()
        predicted += [[image, c, *box, s] for c, box, s in zip(names, corners.tolist(), scores, strict=True)]
    return true, predicted


def as_coco(true, predicted):
    """The contents of an annotation file and of a result file."""

    def entry(image, name, x1, y1, x2, y2):
        return {
            "image_id": image,
            "category_id": name,
            "bbox": [x1, y1, round(x2 - x1, 6), round(y2 - y1, 6)],
        }

    boxes = [
        {**entry(*box[:6]), "iscrowd": sum(box[6:]), "area": 1, "id": n} for n, box in enumerate(true, 1)
    ]
    images, names = [[{"id": id} for id in sorted({box[n] for box in true + predicted})] for n in (0, 1)]
    results = [{**entry(*box[:6]), "score": box[6]} for box in predicted]
    return {"info": {}, "images": images, "categories": names, "annotations": boxes}, results


def peer(annotations, results):
    """A function that gives pycocotools' mAP, with its own levels of recall or with others."""
    with contextlib.redirect_stdout(io.StringIO()):
        truth = COCO()
        truth.dataset = annotations
        truth.createIndex()
        found = truth.loadRes(results)

    def score(levels=None, is_trimmed=True):
        with contextlib.redirect_stdout(io.StringIO()):
            test = COCOeval(truth, found, "bbox")
            if is_trimmed:
                test.params.areaRng, test.params.maxDets = test.params.areaRng[:1], [100]
            if levels is not None:
                # An IoU that is exactly on a threshold can fall either side of it in floating point.
                test.params.recThrs, test.params.iouThrs = levels, test.params.iouThrs * (1 - IOU_TOLERANCE)
            test.evaluate()
            test.accumulate()
        precisions = test.eval["precision"][..., 0, -1]
        return precisions[precisions > -1].mean()

    return score


def _timed(function):
    start = time.process_time()
    return function(), time.process_time() - start


def _compare(true, predicted):
    theirs = peer(*as_coco(true, predicted))
    contestants = [
        lambda: mc.coco_map_score(true, predicted).value,
        lambda: theirs(is_trimmed=False),
        lambda: theirs(np.arange(101) / 100),
    ]
    (ours, _, expected), times = zip(*map(_timed, contestants), strict=True)
    assert abs(ours - expected) < 1e-9, (ours, expected)
    own, *others = race(*contestants) if len(true) < 100 else times
    row(
        f"{len(true):,}",
        f"{len(predicted):,}",
        duration(own),
        *[f"{duration(t)} ({t / own:.1f}×)" for t in others],
    )


def main():
    table("COCO's mAP", "True boxes", "Detections", "Here", "pycocotools", "pycocotools, trimmed")
    starter = METRICS["coco_map_score"].examples[0]
    _compare(
        *[
            [[box[0], int(box[1] == "dog"), *box[2:]] for box in side]
            for side in (starter.true, starter.predicted)
        ]
    )
    _compare(*scenes(np.random.default_rng(), 5_000))


if __name__ == "__main__":
    main()
