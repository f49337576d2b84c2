"""`labels` sets the order of the classes in the working, the pictures and the printed program."""

import numpy as np
import pytest
from cases import assert_same
from checker import check_text
from test_oracle import run

import metrics_core as mc
from metrics_core.charts.drawers import draw
from metrics_core.charts.scene import Scene
from metrics_core.registry import METRICS
from metrics_core.snippet import sklearn_call

GRADES = ["low", "medium", "high"]
COUNTS = [25, 5, 2, 3, 32, 4, 1, 0, 15]
CELLS = [true for true in GRADES for _ in GRADES], GRADES * 3
TRUE, PREDICTED = [np.repeat(side, COUNTS) for side in CELLS]
ORDERED = [
    metric
    for metric in METRICS.values()
    if metric.inputs.kind == "classes" and "labels" in metric.defaults and "likelihood" not in metric.name
]


def options_for(metric, labels):
    usual = {"average": None, "weights": "quadratic", "beta": 2}
    usual["cost_matrix"] = [[0, 1, 2], [3, 0, 1], [9, 4, 0]]
    return {"labels": labels, **{name: value for name, value in usual.items() if name in metric.defaults}}


def first_seen(words, names):
    return list(dict.fromkeys(word for word in words if word in names))


def pictured(metric, derivation, options):
    pictures = draw(Scene(metric, derivation, options, "en"))
    return [[value for mark in picture.marks for value in mark.values()] for picture in pictures]


def test_quadratic_kappa_of_ordered_grades():
    derivation = mc.cohen_kappa_score(TRUE, PREDICTED, labels=GRADES, weights="quadratic")
    assert derivation.value == pytest.approx(0.7475, abs=5e-5)


@pytest.mark.parametrize("metric", ORDERED, ids=lambda metric: metric.name)
def test_working_pictures_and_program_keep_the_order(metric):
    options = options_for(metric, GRADES)
    derivation = metric.call(TRUE, PREDICTED, **options)
    assert_same(derivation.value, run(sklearn_call(metric, *CELLS, options, COUNTS)))
    assert check_text(derivation.to_text())
    tables = [item for step in derivation.to_dict()["steps"] for item in step["content"] if "rows" in item]
    assert tables and all(first_seen([row[0] for row in table["rows"]], GRADES) == GRADES for table in tables)
    orders = [first_seen(texts, GRADES) for texts in pictured(metric, derivation, options)]
    assert GRADES in orders and all(order in ([], GRADES) for order in orders)


def test_a_picture_of_the_largest_classes_keeps_the_order():
    metric, names = METRICS["confusion_matrix"], list("jihgfedcba")
    derivation = metric.call(names + names[:6], names + names[:6], labels=names)
    assert first_seen(pictured(metric, derivation, {"labels": names})[0], names) == names[:6]
