"""Box IoU, Dice and mean IoU: their edge cases, the pixels behind their numbers, and their pictures."""

import math
from fractions import Fraction

import numpy as np
import pytest

import metrics_core as mc
from metrics_core.charts.figures import pictures_of
from metrics_core.charts.layout import layout
from metrics_core.engine import Cell
from metrics_core.engine.tracing import typed_cells

TRUE, PREDICTED = [[1, 1], [0, 0]], [[1, 0], [0, 0]]


def notices(derivation):
    return [notice.id for notice in derivation.notices]


@pytest.mark.parametrize(
    ("boxes", "inclusive", "expected"),
    [
        (([0, 0, 2, 2], [1, 1, 3, 3]), False, Fraction(1, 7)),
        (([0, 0, 2, 2], [1, 1, 3, 3]), True, Fraction(2, 7)),
        (([0, 0, 2, 2], [2, 0, 4, 2]), False, 0),
        (([0, 0, 2, 2], [2, 0, 4, 2]), True, Fraction(1, 5)),
        (([0, 0, 1, 1], [3, 3, 5, 5]), False, 0),
        (([0.1, 0.1, 0.3, 0.3], [0.2, 0.2, 0.4, 0.4]), False, Fraction(1, 7)),
        (([4, 4, 4, 4], [4, 4, 4, 4]), True, 1),
    ],
)
def test_box_iou_is_exact(boxes, inclusive, expected):
    assert mc.box_iou(*boxes, inclusive=inclusive).exact == expected


@pytest.mark.parametrize(
    ("name", "arguments", "options", "notice"),
    [
        ("box_iou", ([1, 1, 1, 1], [1, 1, 1, 1]), {}, "boxes_empty"),
        ("dice_score", ([[0, 0]], [[0, 0]]), {}, "masks_empty"),
        ("mean_iou", ([[255, 255]], [[0, 1]]), {"ignore_index": 255}, "all_ignored"),
    ],
)
def test_nothing_to_overlap_is_undefined(name, arguments, options, notice):
    derivation = getattr(mc, name)(*arguments, **options)
    assert math.isnan(derivation.value) and notices(derivation) == [notice]
    assert "NaN" in derivation.to_html()


@pytest.mark.parametrize(
    ("name", "arguments", "error"),
    [
        ("box_iou", ([5, 5, 2, 2], [0, 0, 1, 1]), "box_reversed"),
        ("box_iou", ([0, 0, 1], [0, 0, 1, 1]), "box_size"),
        ("box_iou", ([0, 0, 1, 1], [0, 0, 1e200, 1e200]), "box_far"),
        ("box_iou", ([0, 0, 1, 1], [0, 0, 1, math.nan]), "not_finite"),
        ("dice_score", (TRUE, [[0.9, 0.2], [0, 0]]), "mask_fraction"),
        ("dice_score", (TRUE, [[1, 0, 0, 0]]), "mask_shapes"),
        ("dice_score", (TRUE, [[1, 0], [0]]), "ragged"),
        ("dice_score", ([], []), "mask_empty"),
        ("mean_iou", ([["road"]], [["sky"]]), "mask_not_numbers"),
        ("mean_iou", ([[0]], [[2**40]]), "mask_far"),
        ("mean_iou", (np.arange(2000), np.arange(2000)), "mask_classes"),
    ],
)
def test_bad_input_is_refused_for_its_cause(name, arguments, error):
    with pytest.raises(mc.InputError) as caught:
        getattr(mc, name)(*arguments)
    assert caught.value.id == error


@pytest.mark.parametrize(
    "dtype", [bool, np.int8, np.uint8, np.uint16, np.int32, np.uint64, np.float16, float]
)
def test_a_mask_of_any_type_scores_alike_and_is_not_borrowed(dtype):
    true, predicted = np.array(TRUE, dtype), np.array(PREDICTED, dtype)[None]
    dice, mean = mc.dice_score(true, predicted), mc.mean_iou(true, predicted)
    true[:] = 0
    assert (dice.exact, mean.exact) == (Fraction(2, 3), Fraction(7, 12))
    assert "n[A] = 2 + 0 = 2" in dice.to_text()


def test_what_could_mislead_is_pointed_out():
    assert notices(mc.dice_score([[255, 0]], [[1, 1]])) == []
    assert notices(mc.dice_score([[1, 2]], [[1, 1]])) == ["foreground_merged"]
    assert notices(mc.dice_score([TRUE, TRUE], [TRUE, PREDICTED])) == ["masks_pooled"]
    assert notices(mc.mean_iou([[0, 255]], [[0, 1]])) == ["void_counted", "only_predicted"]
    missed = mc.mean_iou([[1, 1, 0]], [[1, 0, 1]], ignore_index=0)
    assert missed.exact == Fraction(1, 2) and notices(missed) == ["ignored_predicted"]


def test_dice_is_the_f1_of_the_pixels_and_follows_from_the_iou():
    true, predicted = np.random.default_rng(0).integers(0, 2, (2, 37, 41))
    derivation = mc.dice_score(true, predicted)
    iou = mc.jaccard_score(true.ravel(), predicted.ravel()).exact
    assert derivation.exact == mc.f1_score(true.ravel(), predicted.ravel()).exact == 2 * iou / (1 + iou)
    shown = [derivation.quantity(id).exact({}) for id in ("pixel_f1", "dice_from_iou", "foreground_iou")]
    assert shown == [derivation.exact, derivation.exact, iou]


def test_a_count_traces_to_its_own_pixels():
    derivation = mc.mean_iou([[1, 1, 0, 255]], [[1, 0, 1, 1]], ignore_index=255)

    def pixels(id):
        quantity = derivation.quantity(id)
        read = typed_cells(Cell(quantity, {quantity.axes[0]: 1}))
        return {data.argument: np.flatnonzero(mask).tolist() for data, mask in read.items()}

    assert pixels("predicted_pixels") == {"y_pred": [0, 2]}
    assert pixels("shared_pixels") == {"y_true": [0], "y_pred": [0]}
    assert pixels("class_union") == {"y_true": [0, 1], "y_pred": [0, 2]}


def shaded(picture, tone):
    boxes = [m for m in picture.marks if m["kind"] == "box" and m["colour"] == f"var(--{tone})"]
    return sum((m["x2"] - m["x"]) * (m["y2"] - m["y"]) for m in boxes)


@pytest.mark.parametrize(
    ("derivation", "areas"),
    [
        (mc.box_iou([1, 1, 7, 5], [3, 2, 9, 7]), [12, 12, 18]),
        (mc.box_iou([0, 0, 2, 2], [1, 1, 3, 3], inclusive=True), [4, 5, 5]),
        (mc.box_iou([0, 0, 1, 1], [3, 3, 5, 5]), [0, 1, 4]),
        (mc.box_iou([0, 0, 0, 0], [0, 0, 0, 0]), [0, 0, 0]),
        (mc.dice_score([[1, 1, 1, 0]], [[0, 0, 1, 1]]), [1, 2, 1]),
    ],
)
def test_the_shaded_areas_are_the_counts_and_y_runs_downwards(derivation, areas):
    picture = pictures_of(derivation)[0]
    assert [shaded(picture, tone) for tone in ("hit", "true", "predicted")] == areas
    bottom, top = layout(picture)["y"]["span"]
    assert bottom > top


def test_a_large_mask_is_drawn_coarsely_without_losing_a_small_object():
    true = np.zeros((600, 900), np.uint8)
    true[100:400, 100:500] = 1
    predicted = true.copy()
    predicted[599, 899] = 1
    picture = pictures_of(mc.dice_score(true, predicted))[0]
    assert len(picture.marks) < 50 and shaded(picture, "predicted") > 0 and picture.notes


@pytest.mark.parametrize(
    ("derivation", "answer", "finding"),
    [
        (mc.box_iou([0, 0, 2, 2], [1, 1, 3, 3]), "0.2857", "pixel_added"),
        (mc.box_iou([1, 1, 7, 5], [3, 2, 9, 7]), "0.2564", "width_and_height"),
        (mc.dice_score([[0]], [[0]]), "1", "empty_scored_one"),
        (mc.dice_score([[0]], [[0]]), "0", "empty_scored_zero"),
        (mc.mean_iou([[0, 0, 0, 2, 2]], [[0, 0, 2, 2, 2]]), "0.4444", "absent_as_zero"),
    ],
)
def test_a_convention_is_named(derivation, answer, finding):
    assert mc.diagnose(derivation, answer)[0].id == finding


@pytest.mark.parametrize(
    ("count", "id"),
    [(5, "true_classes_only"), (4, "predicted_classes_only"), (2, "zero_ious_dropped")],
)
def test_a_mean_over_too_few_classes_is_diagnosed(count, id):
    # The IoUs of 0 and 1 are 3/7 and 1/2. Class 2 is misplaced, 3 and 4 are missed, and 5 is invented.
    derivation = mc.mean_iou([[0, 0, 0, 0, 0], [1, 1, 2, 3, 4]], [[0, 0, 0, 2, 5], [1, 5, 0, 0, 5]])
    assert id in [finding.id for finding in mc.diagnose(derivation, f"13/{14 * count}")]
