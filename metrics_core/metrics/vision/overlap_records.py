"""The records of the metrics that score one box or one mask."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

from metrics_core.metrics.records import Example, Inputs, Metric, Option, Program
from metrics_core.metrics.vision.boxes import box_iou
from metrics_core.metrics.vision.dice import dice_score
from metrics_core.metrics.vision.segmentation import VOID, mean_iou

_MASKS = Inputs("y_true", "y_pred", "mask")
_record = partial(Metric, is_compared=False, has_slider=False)


def _masks(id: str, true: str, predicted: str, **options: int) -> Example:
    """Spaces separate the rows, and a dot is a pixel without a label."""
    grids = [
        [[VOID if c == "." else int(c) for c in row] for row in mask.split()] for mask in (true, predicted)
    ]
    return Example(id, grids[0], grids[1], options)


def _box_program(options: Mapping[str, Any]) -> Program:
    extra = " + 1" if options["inclusive"] else ""
    lines = (
        "# pycocotools takes x, y, width and height.",
        f"boxes = [[x1, y1, x2 - x1{extra}, y2 - y1{extra}] for x1, y1, x2, y2 in (box_true, box_pred)]",
        "score = mask.iou(boxes[1:], boxes[:1], [0])[0, 0]",
    )
    return Program(("from pycocotools import mask",), lines)


def _dice_program(options: Mapping[str, Any]) -> Program:
    lines = ("score = f1_score(np.ravel(y_true) != 0, np.ravel(y_pred) != 0, zero_division=np.nan)",)
    return Program(("import numpy as np", "from sklearn.metrics import f1_score"), lines)


def _mean_iou_program(options: Mapping[str, Any]) -> Program:
    lines, ignored = ["true, pred = np.ravel(y_true), np.ravel(y_pred)"], options["ignore_index"]
    if ignored is None:
        lines.append('score = jaccard_score(true, pred, average="macro")')
    else:
        lines += [
            f"true, pred = true[true != {ignored}], pred[true != {ignored}]",
            f"classes = np.setdiff1d(np.union1d(true, pred), [{ignored}])",
            'score = jaccard_score(true, pred, labels=classes, average="macro") if len(true) else np.nan',
        ]
    imports = "import numpy as np", "from sklearn.metrics import jaccard_score"
    return Program(imports, tuple(lines))


METRICS = (
    _record(
        box_iou,
        Inputs("box_true", "box_pred", "box"),
        (Option("inclusive", "flag", words="box_inclusive"),),
        (
            Example("starter", [1, 1, 7, 5], [3, 2, 9, 7]),
            Example("shifted", [1, 1, 6, 6], [2, 2, 7, 7]),
            Example("inside", [1, 1, 9, 7], [3, 2, 7, 5]),
            Example("apart", [1, 1, 4, 3], [6, 4, 9, 7]),
            Example("pixels", [0, 0, 2, 2], [1, 1, 3, 3], {"inclusive": True}),
        ),
        ("overlaps.boxes",),
        program=_box_program,
    ),
    _record(
        dice_score,
        _MASKS,
        (),
        (
            _masks("starter", "00000 01110 01110 00000 00000", "00000 00110 00110 00100 00000"),
            _masks("small", "00000 00000 00110 00000 00000", "00000 00000 00011 00000 00000"),
            _masks("missed", "00000 00000 00110 00000 00000", "00000 00000 00000 00000 00000"),
            _masks("generous", "00000 00100 01110 00100 00000", "00000 11111 11111 11111 00000"),
        ),
        ("overlaps.foreground", "overlaps.dice_and_iou"),
        program=_dice_program,
    ),
    _record(
        mean_iou,
        _MASKS,
        (Option("ignore_index", "number"),),
        (
            _masks("starter", "00000 00220 11221 11111", "00000 00022 11221 11211"),
            _masks("rare", "00000 00020 11111 11111", "00000 00000 11111 11111"),
            _masks("stray", "00000 00000 11111 11111", "00030 00000 11111 11111"),
            _masks("void", "00000 0...0 0.11. 0.11.", "00000 00110 01110 00100", ignore_index=VOID),
        ),
        ("overlaps.one_class", "overlaps.class_scores"),
        program=_mean_iou_program,
    ),
)
