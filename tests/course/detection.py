"""Mean average precision, by the loops of the two benchmarks, in fractions."""

from fractions import Fraction

import numpy as np

TEN = [Fraction(percent, 100) for percent in range(50, 100, 5)]


def exactly(number):
    return Fraction(str(number))


def as_row(row):
    """NumPy makes text of a whole row that has a class name in it."""
    return [*row[:2], *map(exactly, row[2:])]


def iou(detection, box, pixel, is_crowd):
    a, b = detection[2:6], box[2:6]
    width, height = [max(0, min(a[n + 2], b[n + 2]) - max(a[n], b[n]) + pixel) for n in (0, 1)]
    own, other = [(c[2] - c[0] + pixel) * (c[3] - c[1] + pixel) for c in (a, b)]
    return width * height and width * height / (own if is_crowd else own + other - width * height)


def is_ignored(box):
    return any(box[6:])


def marks(ranked, boxes, overlaps, threshold, falls_back, duplicate, is_strict):
    """True or False for each detection that counts."""
    taken, found = set(), []
    for own in overlaps[: len(ranked)]:
        near = [n for n, value in own.items() if value > threshold or (value == threshold and not is_strict)]
        if falls_back:
            free = [n for n in near if n not in taken and not is_ignored(boxes[n])]
            near = free[::-1] or [n for n in near if is_ignored(boxes[n])] or near
        best = max(near, key=own.get, default=None)
        if best is None:
            found.append(False)
        elif not is_ignored(boxes[best]):
            found.append(duplicate if best in taken else True)
            taken.add(best)
    return [mark for mark in found if mark is not None]


def average_precision(found, total, levels, is_interpolated, is_rounded):
    precisions, points = [Fraction(sum(found[:n]), n) for n in range(1, len(found) + 1)], []
    for n in [n for n, mark in enumerate(found) if mark]:
        points.append(
            (Fraction(len(points) + 1, total), max(precisions[n:]) if is_interpolated else precisions[n])
        )
    if not levels:
        return sum(height for _, height in points) / Fraction(total)
    heights = [
        next((h for r, h in points if (float(r) >= level if is_rounded else r * (levels - 1) >= n)), 0)
        for n, level in enumerate(np.linspace(0, 1, levels).tolist())
    ]
    return sum(heights) / Fraction(levels)


def mean_ap(true, predicted, thresholds, levels, pixel, is_coco, falls_back, **slips):
    true, predicted, scores = list(map(as_row, true)), list(map(as_row, predicted)), []
    if not true + predicted or any(row[4] < row[2] or row[5] < row[3] for row in true + predicted):
        raise ValueError
    for name in {box[1] for box in true if not is_ignored(box)}:
        boxes, ranked = [[row for row in side if row[1] == name] for side in (true, predicted)]
        ranked.sort(key=lambda row: (-row[6], int(row[0]) if is_coco else 0))
        if is_coco:
            ranked = [row for n, row in enumerate(ranked) if sum(r[0] == row[0] for r in ranked[:n]) < 100]
        overlaps = [
            {
                n: iou(row, box, pixel, is_coco and is_ignored(box))
                for n, box in enumerate(boxes)
                if box[0] == row[0]
            }
            for row in ranked
        ]
        for threshold in thresholds:
            rules = falls_back, slips.get("duplicate", False), slips.get("is_strict")
            found = marks(ranked, boxes, overlaps, threshold, *rules)
            total = (
                max(sum(found), 1) if slips.get("over_found") else sum(not is_ignored(box) for box in boxes)
            )
            scores.append(
                average_precision(
                    found, total, levels, slips.get("is_interpolated", True), slips.get("is_rounded")
                )
            )
    if slips.get("is_summed"):
        return sum(scores) / len(thresholds)
    return sum(scores) / len(scores) if scores else np.nan


def rules(name, iou_threshold=None, interpolation="all", inclusive=True):
    is_coco = name == "coco_map_score"
    return {
        "thresholds": TEN if is_coco and iou_threshold is None else [exactly(iou_threshold or 0.5)],
        "levels": 101 if is_coco else 11 * (interpolation == "11point"),
        "pixel": int(inclusive and not is_coco),
        "is_coco": is_coco,
        "falls_back": is_coco,
    }


def _oracle(name):
    return lambda true, predicted, **options: float(mean_ap(true, predicted, **rules(name, **options)))


ORACLES = {name: _oracle(name) for name in ("voc_map_score", "coco_map_score")}


def random_boxes(rng, rows, unit=None):
    """Crowded on a small grid, so that IoUs tie, meet thresholds, and compete for boxes."""
    rows, unit = min(rows, 120), unit or rng.choice([1, 1, 2])
    names = [["cat", "dog", "fox"], [3, 10, 7]][rng.integers(2)][: rng.integers(1, 4)]

    def box():
        x, y, width, height = *rng.integers(0, 4, 2), *rng.integers(2, 7, 2)
        place = [int(rng.integers(1 + rows // 6)), names[rng.integers(len(names))]]
        return place + [float(value / unit) for value in (x, y, x + width, y + height)]

    def near(other):
        return [*other[:4], *[round(value + rng.integers(-1, 2) / unit, 1) for value in other[4:6]]]

    true, digits = [box() for _ in range(1 + rows // 2)], rng.choice([1, 3])
    predicted = [near(true[rng.integers(len(true))]) if rng.random() < 0.7 else box() for _ in range(rows)]
    if rng.random() < 0.3:
        true = [[*row, int(rng.random() < 0.25)] for row in true]
    predicted = [[*row, round(rng.random(), int(digits))] for row in predicted]
    return np.array(true, object), np.array(predicted, object)


def _voc_call(rng, rows):
    options = {
        "iou_threshold": [0.5, 0.5, 0.3, 0.75, 1][rng.integers(5)],
        "interpolation": ["all", "11point"][rng.integers(2)],
        "inclusive": bool(rng.integers(2)),
    }
    return *random_boxes(rng, rows), options


RANDOM_CALLS = {
    "voc_map_score": _voc_call,
    "coco_map_score": lambda rng, rows: (
        *random_boxes(rng, rows),
        {"iou_threshold": [None, None, 0.5, 0.75][rng.integers(4)]},
    ),
}


_BOTH = tuple(ORACLES)
INAPPLICABLE = dict.fromkeys(
    (
        # The two lists differ in length and in width, and tied scores keep their order.
        "test_row_order_does_not_matter",
        "test_no_prediction_beats_the_truth",
        "test_one_bad_value_among_many_is_found",
        "test_a_row_that_moves_the_result_has_a_line",
        "test_frames_hold_the_numbers_of_every_table",
        # Its reader takes one range for an index, where each class has a list of its own.
        "test_the_formula_gives_the_score",
    ),
    _BOTH,
)


def _under(edit=list, **changed):
    def slip(name, y, p, w, o):
        return float(mean_ap(map(edit, y), map(edit, p), **rules(name, **o) | changed))

    return slip


WRONG = {
    "duplicates_counted": _under(duplicate=True),
    "duplicates_left_out": _under(duplicate=None),
    "missed_boxes_forgotten": _under(over_found=True),
    "not_interpolated": _under(is_interpolated=False),
    "classes_summed": _under(is_summed=True),
    "only_iou_50": _under(thresholds=TEN[:1]),
    "only_iou_75": _under(thresholds=TEN[5:6]),
    "ten_thresholds": _under(thresholds=TEN),
    "all_points": _under(levels=0),
    "eleven_points": _under(levels=11),
    "hundred_and_one_points": _under(levels=101),
    "map_pixel_added": _under(pixel=1),
    "map_pixel_not_added": _under(pixel=0),
    "next_best_box": _under(falls_back=True),
    "best_box_only": _under(falls_back=False),
    "iou_strictly_above": _under(is_strict=True),
    "levels_in_floating_point": _under(is_rounded=True),
    "voc_rules": lambda name, y, p, w, o: ORACLES["voc_map_score"](y, p, **o),
    "percentage": lambda name, y, p, w, o: 100 * ORACLES[name](y, p, **o),
    "coco_rules": _under(**rules("coco_map_score")),
    "map_width_and_height": _under(
        lambda r: [*r[:4], exactly(r[2]) + exactly(r[4]), exactly(r[3]) + exactly(r[5]), *r[6:]]
    ),
}
