"""Programs that give the same mean average precision."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from metrics_core.metrics.records import Program

_COCO = """
images = sorted({row[0] for row in y_true + y_pred})
classes = sorted({row[1] for row in y_true + y_pred})

def load(rows, field):
    coco = COCO()
    coco.dataset["images"] = [{"id": n} for n in range(len(images))]
    coco.dataset["categories"] = [{"id": n} for n in range(len(classes))]
    coco.dataset["annotations"] = [
        {"id": n, "image_id": images.index(image), "category_id": classes.index(name),
         "bbox": [x1, y1, x2 - x1, y2 - y1], "area": (x2 - x1) * (y2 - y1), field: sum(last)}
        for n, (image, name, x1, y1, x2, y2, *last) in enumerate(rows, 1)
    ]
    coco.createIndex()
    return coco

test = COCOeval(load(y_true, "iscrowd"), load(y_pred, "score"), "bbox")
# The default levels are a last bit too high at 0.35, 0.7 and some others.
test.params.recThrs = np.arange(101) / 100"""

_VOC = """
# VOC's own kit is for MATLAB, so this follows its rules in NumPy.
def iou(a, b):
    def area(x1, y1, x2, y2):
        return max(0, x2 - x1{plus}) * max(0, y2 - y1{plus})
    both = area(*np.maximum(a[2:4], b[2:4]), *np.minimum(a[4:6], b[4:6]))
    return both and both / (area(*a[2:6]) + area(*b[2:6]) - both)

def average_precision(name):
    boxes = [row for row in y_true if row[1] == name]
    matched, is_tp = set(), []
    for row in sorted((row for row in y_pred if row[1] == name), key=lambda row: -row[6]):
        overlaps = [iou(row, box) * (box[0] == row[0]) for box in boxes]
        best = np.argmax(overlaps)
        if overlaps[best] < {threshold}:
            is_tp.append(False)
        elif not any(boxes[best][6:]):  # a difficult box is ignored
            is_tp.append(best not in matched)
            matched.add(best)
    tp = np.cumsum(is_tp)
    recall = tp / sum(not any(box[6:]) for box in boxes)
    envelope = np.maximum.accumulate((tp / np.arange(1, len(tp) + 1))[::-1])[::-1]
    return {area}

classes = {{row[1] for row in y_true if not any(row[6:])}}
score = np.mean([average_precision(name) for name in classes])"""
_AREAS = {
    "all": "np.sum(np.diff(recall, prepend=0) * envelope)",
    "11point": "np.mean([envelope[recall >= n / 10].max(initial=0) for n in range(11)])",
}


def coco(options: Mapping[str, Any]) -> Program:
    imports = (
        "import numpy as np",
        "from pycocotools.coco import COCO",
        "from pycocotools.cocoeval import COCOeval",
    )
    threshold = options["iou_threshold"]
    chosen = [] if threshold is None else [f"test.params.iouThrs = np.array([{threshold}])"]
    ending = (
        "test.evaluate()",
        "test.accumulate()",
        "test.summarize()",
        "score = test.stats[0] if test.stats[0] >= 0 else np.nan",
    )
    return Program(imports, (*_COCO.split("\n"), *chosen, *ending))


def voc(options: Mapping[str, Any]) -> Program:
    text = _VOC.format(
        plus=" + 1" if options["inclusive"] else "",
        threshold=options["iou_threshold"],
        area=_AREAS[options["interpolation"]],
    )
    return Program(("import numpy as np",), tuple(text.split("\n")))
