"""Mean average precision: its matching, its conventions and its tracing."""

from fractions import Fraction

import numpy as np
import pytest
from cases import solved_calls
from checker import check_text
from course.detection import mean_ap, random_boxes, rules

import metrics_core as mc
from metrics_core.charts.figures import pictures_of
from metrics_core.engine.tracing import typed_cells
from metrics_core.registry import METRICS

BOTH = "voc_map_score", "coco_map_score"


def box(x, *last, image=0, name="cat", size=10):
    return [image, name, x, 0, x + size, size, *last]


def reasons(derivation):
    step = next(step for step in derivation.to_dict()["steps"] if step["id"] == "detection.matching")
    table = next(item for item in step["content"] if item["type"] == "table")
    return [row[-1] for row in table["rows"]]


def notices(derivation):
    return [notice.id for notice in derivation.notices]


@pytest.mark.parametrize("name", BOTH)
def test_tenths_give_the_exact_fraction(name):
    """In floating point, such boxes miss a threshold or break a tie by their last bits."""
    for seed in range(40):
        true, predicted = random_boxes(np.random.default_rng(seed), 9, unit=10)
        options = {"inclusive": False} if name == "voc_map_score" else {}
        derivation, expected = (
            getattr(mc, name)(true, predicted, **options),
            mean_ap(true, predicted, **rules(name, **options)),
        )
        assert derivation.exact == (expected if isinstance(expected, Fraction) else None)


def test_each_detection_has_its_reason():
    true = [box(0), box(2), box(50, 1, size=40)]
    predicted = [
        box(0, 0.9),
        box(0, 0.8),
        box(0, 0.7),
        box(9, 0.6),
        box(20, 0.5),
        box(60, 0.4),
        box(0, 0.3, image=1),
    ]
    assert reasons(mc.coco_map_score(true, predicted, iou_threshold=0.5)) == [
        "matches G1",
        "matches G2, as a better box is taken",
        "duplicate: G1 is already matched",
        "too little overlap with G2",
        "no overlap with a true box",
        "inside the crowd G3",
        "no true box of its class in its image",
    ]
    voc = reasons(mc.voc_map_score(true, [*predicted, box(50, 0.1, size=40)]))
    assert (voc[1], voc[5], voc[7]) == (
        "duplicate: G1 is already matched",
        "too little overlap with G3",
        "G3 is marked as difficult",
    )


def test_only_a_hundred_detections_of_an_image_and_class_count():
    wrong = [box(500, 0.9)] * 100
    derivation = mc.coco_map_score([box(0)], [*wrong, box(0, 0.1)])
    assert derivation.value == 0 and "past_limit" in notices(derivation)
    assert mc.diagnose(derivation, "0.01")[0].id == "limit_lifted"
    assert mc.coco_map_score([box(0)], [*wrong[1:], box(0, 0.1)]).exact == Fraction(1, 100)
    assert mc.coco_map_score([box(0)], [*[box(500, 0.9, name="dog")] * 100, box(0, 0.1)]).value == 1


@pytest.mark.parametrize(
    ("name", "options", "found", "total", "exact", "theirs"),
    [
        ("voc_map_score", {"interpolation": "11point"}, 3, 5, Fraction(7, 11), "0.545455"),
        ("coco_map_score", {}, 7, 10, Fraction(71, 101), "0.693069"),
    ],
)
def test_a_recall_level_is_not_lost_to_floating_point(name, options, found, total, exact, theirs):
    true = [box(20 * n) for n in range(total)]
    derivation = getattr(mc, name)(true, [[*row, 0.9] for row in true[:found]], **options)
    assert derivation.exact == exact and f"{theirs} here" in derivation.to_text()
    assert mc.diagnose(derivation, theirs)[0].id == "levels_in_floating_point"


@pytest.mark.parametrize(
    ("name", "example", "answer", "id"),
    [
        ("voc_map_score", "envelope", "37/44", "eleven_points"),
        ("voc_map_score", "envelope", "337/404", "hundred_and_one_points"),
        ("voc_map_score", "envelope", "29/36", "not_interpolated"),
        ("voc_map_score", "eleven", "5/6", "all_points"),
        ("voc_map_score", "pixel", "0.25", "map_pixel_not_added"),
        ("voc_map_score", "starter", "0.2675", "coco_rules"),
        ("coco_map_score", "starter", "0.9175", "only_iou_50"),
        ("coco_map_score", "starter", "0.2525", "only_iou_75"),
        ("coco_map_score", "loose", "0.3", "map_pixel_added"),
    ],
)
def test_a_convention_is_named(name, example, answer, id):
    metric = METRICS[name]
    derivation = metric.solve(next(each for each in metric.examples if each.id == example))
    assert id in [finding.id for finding in mc.diagnose(derivation, answer)]


def test_classes_and_boxes_that_are_not_scored():
    true, predicted = [box(0), box(30, 1)], [box(0, 0.5), box(0, 0.9, name="dog")]
    derivation = mc.coco_map_score(true, predicted)
    assert derivation.value == 1 and notices(derivation) == ["crowd_overlap", "classes_skipped"]
    assert mc.diagnose(derivation, "1/2")[0].id == "empty_classes_counted"
    assert "ignored_boxes_counted" in [finding.id for finding in mc.diagnose(derivation, "51/101")]


@pytest.mark.parametrize("name", BOTH)
def test_either_list_may_be_empty(name):
    missed, undefined = getattr(mc, name)([box(0)], []), getattr(mc, name)([], [box(0, 0.9)])
    assert missed.exact == 0 and notices(missed) == ["class_not_found"]
    assert np.isnan(undefined.value) and notices(undefined) == ["no_true_boxes"]
    for derivation in missed, undefined:
        check_text(derivation.to_text())
        assert derivation.to_html() and derivation.to_latex() and not mc.diagnose(derivation, 0.123)


@pytest.mark.parametrize(
    ("true", "predicted", "message"),
    [
        ([], [], "y_true"),
        ([box(0, 0.9)], [box(0)], "the detections have been given as the true boxes"),
        ([box(0)], [box(0, 0.9), box(0)], "Row 2 of y_pred must be"),
        ([[0, "cat", 5, 5, 2, 2]], [], "x2 is less than x1"),
        ([box(0)], [box(0, 0.9), box(0, float("nan"))], "Row 2, column 7"),
        ([box(0), [0, "cat", 0, "a", 2, 2]], [], "Row 2, column 4"),
        ([box(1e300)], [], "too far from 0"),
        ([box(0)] * 3000, [box(0, 0.5)] * 3000, "9,000,000 pairs"),
    ],
)
def test_bad_input_is_named(true, predicted, message):
    with pytest.raises(mc.InputError, match=message):
        mc.voc_map_score(true, predicted)


def test_many_pairs_are_worked_in_blocks():
    true, predicted = [box(20 * n) for n in range(400)], [box(20 * n + 2, 1 - n / 1000) for n in range(100)]
    derivation = mc.coco_map_score(true, predicted)
    assert derivation.value == pytest.approx(0.4 * 26 / 101) and check_text(derivation.to_text()) > 10


@pytest.mark.parametrize("name", BOTH)
def test_the_order_of_untied_boxes_does_not_matter(name):
    rng = np.random.default_rng(0)
    for true, predicted, options, _ in solved_calls(METRICS[name], 10):
        predicted[:, 6] = rng.random(len(predicted))
        scores = [getattr(mc, name)(true, rows, **options).value for rows in (predicted, predicted[::-1])]
        assert scores[0] == pytest.approx(scores[1], nan_ok=True)


def test_a_count_is_traced_to_the_boxes_that_decided_it():
    metric = METRICS["voc_map_score"]
    composer = (derivation := metric.solve(metric.examples[0])).composer()
    list(map(composer.section, derivation.steps))

    def behind(key):
        masks = {data.argument: mask for data, mask in typed_cells(composer.context.cells[key]).items()}
        return [derivation.rows.name(row) for row in masks["boxes"].any(axis=1).nonzero()[0]]

    assert behind("box_iou:D4,G3") == ["G3", "D4"]
    assert behind("det_fp:D2") == ["G1", "G2", "D1", "D2"]
    assert behind("det_ap:dog") == ["G3", "D4", "D5"]


def test_pycocotools_agrees():
    pytest.importorskip("pycocotools")
    from benchmarks.detection import as_coco, peer, scenes

    for seed in range(6):
        true, predicted = scenes(np.random.default_rng(seed), 4, classes=3, detections=(10, 400)[seed % 2])
        derivation, theirs = mc.coco_map_score(true, predicted), peer(*as_coco(true, predicted))
        assert derivation.value == pytest.approx(theirs(np.arange(101) / 100), abs=1e-12)
        assert derivation.value == pytest.approx(theirs()) or f"gives {theirs():.6g} " in derivation.to_text()


def test_the_labels_of_boxes_that_nearly_coincide_go_on_separate_lines():
    true = [[1, "cat", 10, 10, 50, 50], [1, "cat", 60, 60, 100, 100]]
    found = [
        [1, "cat", 12, 12, 50, 50, 0.9],
        [1, "cat", 10, 10, 48, 48, 0.8],
        [1, "cat", 60, 65, 100, 100, 0.6],
    ]
    tags = pictures_of(mc.voc_map_score(true, found))[0].layers["tag"]
    offsets = {text.split()[0]: dy for *_, text, _, _, _, dy in tags}
    assert offsets["D1"] == offsets["D3"] < offsets["D2"] - 14
