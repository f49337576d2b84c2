"""The JSON that a chart is given."""

import json
from itertools import zip_longest

import numpy as np
import pytest

from metrics_core.charts.drawing import drawing
from metrics_core.charts.marks import Picture


def read(picture):
    """The marks as Vega's flatten transform reads them."""
    columns = json.loads(drawing(picture))["marks"]
    return [
        {name: value for name, value in zip(columns, values, strict=True) if value is not None}
        for values in zip_longest(*columns.values())
    ]


def test_every_kind_of_mark_keeps_its_own_fields():
    picture = Picture("")
    for x in 1, 2:
        picture.curve(np.array([x]), np.array([3]), "ink")
        picture.box((x, 4), (0, 5), "hit", 0.5)
        picture.text(x, 6, "a", dx=2)
        picture.shade(np.array([x]), np.array([7]), "ink")
        picture.rule((x, 8), (0, 9), "ink", dash=4)
        picture.square(x, (1, 2), "ink", 1)
        picture.dot(x, 0, "ink")
    drawn = read(picture)
    assert len(drawn) == 14 and all(mark in drawn for mark in picture.marks)


@pytest.mark.parametrize(("offset", "span"), [(0, 1), (1e9, 1), (0, 1e-7), (0, 1e-200), (-5, 1e200), (3, 0)])
def test_no_mark_moves_at_any_scale(offset, span):
    xs, picture = offset + span * np.random.default_rng(0).random(50), Picture("")
    picture.curve(xs, xs, "ink")
    assert [mark["x"] for mark in read(picture)] == xs.tolist()
