"""The engine's own arithmetic on fractions agrees with Python's, and shared work stays true."""

import operator
import random
from dataclasses import replace
from fractions import Fraction

import pytest

import metrics_core as mc
from metrics_core.engine import exact
from metrics_core.tables.cells.column import Column
from metrics_ui.pages.metric.working import Working
from metrics_ui.table.dataset import Dataset


def fractions(count, largest=60):
    rng = random.Random(largest)
    return [Fraction(rng.randint(-largest, largest), rng.randint(1, largest)) for _ in range(count)]


@pytest.mark.parametrize(
    ("ours", "python"),
    [
        (exact.add, operator.add),
        (exact.difference, operator.sub),
        (exact.multiply, operator.mul),
        (exact.divide, operator.truediv),
    ],
)
def test_an_operation_gives_what_fractions_give(ours, python):
    values = [value for value in fractions(20) + fractions(10, 10**30) if value]
    for left in values:
        for right in values:
            assert ours(left, right) == python(left, right) and isinstance(ours(left, right), Fraction)
        assert ours(left, 0.3) == pytest.approx(python(left, 0.3)) and isinstance(ours(0.3, left), float)


def test_an_exact_zero_makes_a_product_exact():
    assert isinstance(exact.multiply(Fraction(0), 0.3), Fraction)
    assert isinstance(exact.multiply(0.0, Fraction(3)), float)


def test_a_sum_is_exact_until_a_float_or_a_vast_denominator():
    assert exact.sum_while_exact(iter(fractions(200))) == sum(fractions(200))
    terms = iter([Fraction(1, 4), 0.5, Fraction(7)])
    assert exact.sum_while_exact(terms) == 0.75 and list(terms) == [7]
    assert isinstance(exact.sum_while_exact(iter(fractions(200, 10**30))), float)


def test_a_class_named_like_an_index_is_not_set_as_one():
    html = mc.f1_score(["c", "i", "k"], ["c", "i", "i"], average="macro").to_html()
    assert all(f"<mtext>{name}</mtext>" in html for name in "cik")


def test_the_display_tree_is_the_same_when_it_is_made_again():
    working = Working(mc.mean_squared_error([3, 5, 1], [2, 8, 1]), "en", None)
    first = working.sections
    del working.sections
    assert working.sections == first and len(working.document.sections) == len(first)


def test_an_edit_keeps_nothing_worked_out_from_the_old_cells():
    column = Column(["cat", "dog"] * 40)
    assert column.first_distinct(5) == ["cat", "dog"] and column.first_distinct(1) == ["cat"]
    assert column.with_texts(0, ["eel"]).first_distinct(5) == ["eel", "dog", "cat"]
    dataset = Dataset()
    assert dataset.truth == []
    assert vars(dataset.changed(name="a")) == vars(replace(dataset, name="a"))
