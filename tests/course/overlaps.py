"""Boxes and masks, as sets of the unit squares and the pixels that they cover."""

from itertools import pairwise

import numpy as np


def squares(box, inclusive=False):
    x1, y1, x2, y2 = box
    if x2 < x1 or y2 < y1:
        raise ValueError
    return x1, y1, x2 + inclusive, y2 + inclusive


def sizes_of_boxes(true, predicted, inclusive=False):
    """The areas of the intersection and of each box, by cutting the plane along every edge."""
    boxes = squares(true, inclusive), squares(predicted, inclusive)
    xs, ys = [sorted(value for box in boxes for value in box[axis::2]) for axis in (0, 1)]
    sizes = np.zeros(3)
    for left, right in pairwise(xs):
        for top, bottom in pairwise(ys):
            a, b = [x1 <= left < x2 and y1 <= top < y2 for x1, y1, x2, y2 in boxes]
            sizes += (right - left) * (bottom - top) * np.array([a and b, a, b])
    return sizes


def ratio(top, bottom):
    return top / bottom if bottom else np.nan


def box_iou(true, predicted, inclusive=False):
    shared, a, b = sizes_of_boxes(true, predicted, inclusive)
    return ratio(shared, a + b - shared)


def pixels(mask):
    flat = np.ravel(mask)
    if (flat % 1).any():
        raise ValueError
    return flat.tolist()


def sizes_of_masks(true, predicted):
    a, b = [{n for n, value in enumerate(pixels(mask)) if value} for mask in (true, predicted)]
    return np.array([len(a & b), len(a), len(b)])


def dice_score(true, predicted):
    shared, a, b = sizes_of_masks(true, predicted)
    return ratio(2 * shared, a + b)


def class_sizes(true, predicted, ignore_index=None):
    """For each class: its intersection, its true pixels and its predicted ones."""
    pairs = [pair for pair in zip(pixels(true), pixels(predicted), strict=True) if pair[0] != ignore_index]
    classes = sorted({value for pair in pairs for value in pair} - {ignore_index})
    return {
        c: (pairs.count((c, c)), sum(t == c for t, _ in pairs), sum(p == c for _, p in pairs))
        for c in classes
    }


def class_ious(true, predicted, ignore_index=None):
    return {c: i / (t + p - i) for c, (i, t, p) in class_sizes(true, predicted, ignore_index).items()}


def mean_iou(true, predicted, ignore_index=None):
    ious = class_ious(true, predicted, ignore_index)
    return ratio(sum(ious.values()), len(ious))


def _two_boxes(rng, rows):
    scale = rng.choice([1, 1, 2, 10])
    boxes = [np.sort(rng.integers(-2, 10, (2, 2)), axis=0).ravel() / scale for _ in range(2)]
    # pycocotools, which the page's program calls, gives 0 where neither box has an area.
    boxes[0][2:] += 1
    return *boxes, {"inclusive": bool(rng.integers(2))}


def _binary_masks(rng, rows):
    true, predicted = rng.random((2, rows, rng.integers(1, 6))) < rng.choice([0.05, 0.5])
    return true * rng.choice([1, 255]), predicted.astype(int), {}


def _class_masks(rng, rows):
    values = rng.permutation([0, 1, 2, 4, 255, -100, 5000])[: rng.integers(1, 6)]
    true, predicted = rng.choice(values, (2, rows, rng.integers(1, 6)))
    return true, predicted, {"ignore_index": [None, 0, 255, -100][rng.integers(4)]}


ORACLES = {"box_iou": box_iou, "dice_score": dice_score, "mean_iou": mean_iou}
RANDOM_CALLS = {"box_iou": _two_boxes, "dice_score": _binary_masks, "mean_iou": _class_masks}
INAPPLICABLE = {
    # A box is four numbers.
    "test_one_bad_value_among_many_is_found": ("box_iou",),
    "test_row_order_does_not_matter": ("box_iou",),
    "test_renaming_classes_or_shifting_numbers_keeps_the_score": ("box_iou",),
    "test_long_inputs": ("box_iou",),
    # The samples are coordinates or pixels, and not the rows of the argument.
    "test_a_row_that_moves_the_result_has_a_line": tuple(ORACLES),
    # A painted pixel is never half typed.
    "test_every_page_opens_with_a_definition_that_an_unfinished_edit_leaves_alone": (
        "dice_score",
        "mean_iou",
    ),
}


def _of_sizes(formula):
    def wrong(name, y, p, w, options):
        if name == "mean_iou":
            return np.mean([formula(*sizes) for sizes in class_sizes(y, p, **options).values()])
        return formula(*(sizes_of_boxes(y, p, **options) if name == "box_iou" else sizes_of_masks(y, p)))

    return wrong


def _of_classes(formula):
    """`formula` takes the classes, and arrays of their intersections, true pixels and predicted pixels."""

    def wrong(name, y, p, w, options):
        sizes = class_sizes(y, p, **options)
        return formula(np.array([*sizes]), *np.array([*sizes.values()]).T)

    return wrong


def _with_absent(value):
    def wrong(name, y, p, w, options):
        ious = class_ious(y, p, **options)
        return np.mean(
            [ious.get(c, value) for c in range(int(max(ious)) + 1) if c != options.get("ignore_index")]
        )

    return wrong


def _mixed(name, y, p, w, options):
    inclusive = options.get("inclusive", False)
    shared, (_, a, b) = sizes_of_boxes(y, p, inclusive)[0], sizes_of_boxes(y, p, not inclusive)
    return ratio(shared, a + b - shared)


def _enclosed(name, y, p, w, options):
    around = [*np.minimum(y, p)[:2], *np.maximum(y, p)[2:]]
    return ratio(sizes_of_boxes(y, p, **options)[0], sizes_of_boxes(around, around, **options)[0])


def _unclamped(name, y, p, w, options):
    shared = np.prod(np.minimum(y, p)[2:] - np.maximum(y, p)[:2] + options.get("inclusive", False))
    return ratio(shared, sizes_of_boxes(y, p, **options)[1:].sum() - shared)


def _as_sized(box):
    return [box[0], box[1], box[0] + box[2], box[1] + box[3]]


WRONG = {
    "overlap_counted_twice": _of_sizes(lambda i, a, b: i / (a + b)),
    "overlap_over_true": _of_sizes(lambda i, a, b: i / a),
    "overlap_over_predicted": _of_sizes(lambda i, a, b: i / b),
    "dice_for_iou": _of_sizes(lambda i, a, b: 2 * i / (a + b)),
    "iou_for_dice": _of_sizes(lambda i, a, b: i / (a + b - i)),
    "dice_not_doubled": _of_sizes(lambda i, a, b: i / (a + b)),
    "dice_over_union": _of_sizes(lambda i, a, b: 2 * i / (a + b - i)),
    "dice_loss": _of_sizes(lambda i, a, b: 1 - 2 * i / (a + b)),
    "dice_smoothed": _of_sizes(lambda i, a, b: (2 * i + 1) / (a + b + 1)),
    "empty_scored_one": lambda n, y, p, w, o: 1,
    "empty_scored_zero": lambda n, y, p, w, o: 0,
    "pixel_added": lambda n, y, p, w, o: box_iou(y, p, True),
    "pixel_not_added": lambda n, y, p, w, o: box_iou(y, p),
    "pixel_rules_mixed": _mixed,
    "width_and_height": lambda n, y, p, w, o: box_iou(_as_sized(y), _as_sized(p), **o),
    "enclosing_box": _enclosed,
    "negative_sides": _unclamped,
    "pixel_accuracy_for_dice": lambda n, y, p, w, o: np.mean((y != 0) == (p != 0)),
    "dice_with_background": lambda n, y, p, w, o: (dice_score(y, p) + dice_score(y == 0, p == 0)) / 2,
    "background_left_out": _of_classes(lambda c, i, t, p: np.mean((i / (t + p - i))[c != 0])),
    "true_classes_only": _of_classes(lambda c, i, t, p: np.mean((i / (t + p - i))[t > 0])),
    "predicted_classes_only": _of_classes(lambda c, i, t, p: np.mean((i / (t + p - i))[p > 0])),
    "zero_ious_dropped": _of_classes(lambda c, i, t, p: np.mean((i / (t + p - i))[i > 0])),
    "pixel_accuracy_for_iou": _of_classes(lambda c, i, t, p: i.sum() / t.sum()),
    "ious_pooled": _of_classes(lambda c, i, t, p: i.sum() / (t + p - i).sum()),
    "class_accuracy_for_iou": _of_classes(lambda c, i, t, p: np.mean(i[t > 0] / t[t > 0])),
    "ious_not_divided": _of_classes(lambda c, i, t, p: np.sum(i / (t + p - i))),
    "frequency_weighted": _of_classes(lambda c, i, t, p: np.average(i / (t + p - i), weights=t)),
    "one_class_iou": _of_classes(lambda c, i, t, p: i / (t + p - i)),
    "ignored_as_class": _of_classes(lambda c, i, t, p: np.sum(i / (t + p - i)) / (len(c) + 1)),
    "nothing_ignored": lambda n, y, p, w, o: mean_iou(y, p),
    "void_ignored": lambda n, y, p, w, o: mean_iou(y, p, 255),
    "absent_as_zero": _with_absent(0),
    "absent_as_one": _with_absent(1),
}
