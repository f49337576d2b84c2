"""Typing, editing and reading the grid, without a browser."""

import re
from fractions import Fraction

import numpy as np
import pytest
from cases import EXAMPLE_IDS, EXAMPLES, assert_same
from editing import metric_state, option, page, pasted, typed, value

from metrics_core.inputs.typed import TypingError, parse_number
from metrics_core.locales import LANGUAGES, plain
from metrics_ui.table.examples import named_example


@pytest.mark.parametrize(
    ("text", "value"),
    {
        "1/3": "1/3",
        "1e-3": "1/1000",
        "１２．５": "25/2",
        "０。５": "1/2",
        "０，５": "1/2",
        "0,5": "1/2",
        "0,500": "1/2",
        "−2": "-2",
        " .5\u00a0": "1/2",
        "2.": "2",
        "50%": "1/2",
        "1 / 4": "1/4",
        "1,234.5": "2469/2",
        "1,234,567": "1234567",
    }.items(),
)
def test_numbers_as_people_type_them(text, value):
    assert parse_number(text) == Fraction(value)


@pytest.mark.parametrize(
    ("text", "id"),
    [
        *[
            (text, "not_a_number")
            for text in ("abc", "2²", "1½", "1 2", "1_0", "nan", "inf", "1,2,3", "1/", "9" * 99)
        ],
        ("1,234", "comma"),
        ("1/0", "zero_divisor"),
        ("1e9999", "out_of_range"),
        ("  ", "blank"),
    ],
)
def test_text_that_is_not_one_clear_number_is_refused(text, id):
    with pytest.raises(TypingError) as caught:
        parse_number(text)
    assert caught.value.id == id


def opened(name, *events):
    return metric_state(name, *events).editor


@pytest.mark.parametrize(("metric", "example"), EXAMPLES, ids=EXAMPLE_IDS)
def test_each_example_opens_solved(metric, example):
    state = metric_state(metric.name, {"do": "example", "id": example.id})
    editor = state.editor
    called = named_example(metric, example, "en")
    # The page always names the positive class.
    positive = {name: value for name, value in editor.reading.options.items() if name == "pos_label"}
    expected = metric.call(called.true, called.predicted, **{**called.options, **positive})
    assert_same(editor.reading.derivation.value, expected.value)
    assert editor.reading.derivation.to_text() == expected.to_text()
    for lang in LANGUAGES:
        shown = re.search(r'data-testid="score".*?>(.*?)</(output|table)>', page(state, lang))[1]
        if expected.numbers:
            numbers = list(map(float, shown.split(", ")))
            assert numbers == pytest.approx(expected.numbers, abs=5e-5, rel=5e-4, nan_ok=True)
        else:
            assert shown.count("data-cell=") >= 3


def test_a_bad_cell_is_named_and_the_rest_stays():
    editor = opened("mean_absolute_error", typed(1, 1, "1,234"))
    (problem,) = editor.reading.problems
    assert problem.at == (1, 1) and "Row 2 of y_pred" in plain(problem.phrase, "en")
    assert list(editor.view.true[0]) == ["0.5", "-1", "7"]
    editor.handle(problem.fixes[1].event)
    assert value(editor) == (0.5 + 2.234 + 1) / 3


def test_the_metrics_own_refusal_marks_the_cell_even_when_columns_are_out_of_order():
    rename = [{"do": "name_class", "index": n, "text": name} for n, name in enumerate(["spam", "ham"])]
    assert opened("log_loss", *rename, typed(2, 1, "7")).reading.problems[0].at == (2, 1)


def test_scores_stay_with_the_class_named_above_them():
    editor = opened("log_loss", {"do": "clear"}, pasted("y_true\tz\ta\nz\t0.9\t0.1\na\t0.2\t0.8"))
    assert value(editor) == -np.log([0.9, 0.8]).mean()


def test_a_class_may_lose_its_last_row():
    editor = opened("top_k_accuracy_score", typed(0, 0, "dog"))
    assert value(editor) == 0.5 and editor.reading.options["labels"] == ["cat", "dog", "fox"]


@pytest.mark.parametrize(
    ("name", "events"),
    [
        ("f1_score", [{"do": "example", "id": "starter"}, option("average", "binary")]),
        ("f1_score", [option("average", "samples")]),
        ("f1_score", [{"do": "clear"}, pasted("猫\t狗\n狗\t狗"), option("average", "binary")]),
        ("log_loss", [typed(0, 0, "eggs")]),
        ("top_k_accuracy_score", [option("k", "0")]),
        ("mean_absolute_error", [option("multioutput", "weights")]),
        ("mean_absolute_error", [typed(1, 0, ""), typed(1, 1, "")]),
    ],
)
def test_every_offered_fix_works(name, events):
    (problem,) = opened(name, *events).reading.problems
    assert problem.fixes
    for fix in problem.fixes:
        assert opened(name, *events, fix.event).reading.derivation


def test_labels_are_the_same_however_they_are_typed():
    assert value(opened("accuracy_score", {"do": "clear"}, pasted("1\t1.0\n２\t 2 \n10\t1e1"))) == 1
    assert value(opened("accuracy_score", {"do": "clear"}, pasted("e\u0301\t\u00e9\nNA\tNA "))) == 1
    digits = {"do": "clear"}, pasted("0\t0\n1\t2\n2\t1")
    assert opened("accuracy_score", *digits, typed(0, 1, "0,5")).reading.problems[0].at == (0, 1)


def test_a_paste_grows_the_table_and_is_undone_in_one_step():
    editor = opened("mean_absolute_error", pasted("1\t2\t1\t4\r\n" * 5))
    assert (editor.view.height, editor.view.width, value(editor)) == (5, 2, 1)
    editor.handle({"do": "undo"})
    assert not editor.is_edited
    editor.handle({"do": "redo"})
    assert value(editor) == 1


@pytest.mark.parametrize(
    "text", ["1\t2\t3", "1\n" * 1_000_001, "x" * 101 + "\n1", "1\t" * 6_000_000], ids=range(4)
)
def test_a_paste_that_does_not_fit_changes_nothing_and_says_why(text):
    editor = opened("mean_absolute_error", pasted(text, column=1))
    assert not editor.is_edited and "nothing was changed" in plain(editor.refusal.phrase, "en")


def test_typing_in_one_cell_is_one_undo():
    editor = opened("max_error", typed(0, 0, "1"), typed(0, 0, "12"), typed(1, 0, "5"), {"do": "undo"})
    assert editor.view.true[0].head(2) == ["12", "2"]
    editor.handle({"do": "undo"})
    assert not editor.is_edited


def test_a_new_blank_row_is_not_an_error():
    assert value(opened("max_error", {"do": "add_row"})) == 10


@pytest.mark.parametrize(
    ("name", "example"),
    [
        ("accuracy_score", "starter"),
        ("f1_score", "uneven"),
        ("log_loss", "confident"),
        ("log_loss", "starter"),
    ],
)
def test_adding_a_label_or_class_keeps_what_the_data_means(name, example):
    chosen = {"do": "example", "id": example}
    assert opened(name, chosen).reading.derivation.value == value(opened(name, chosen, {"do": "add_column"}))


@pytest.mark.parametrize(("removed", "left", "cells"), [(0, "spam", "0.9"), (1, "ham", "0.1")])
def test_removing_a_class_leaves_the_other_s_column(removed, left, cells):
    editor = opened("log_loss", {"do": "remove_column", "index": removed})
    assert (editor.view.scored_class, [column[0] for column in editor.view.predicted]) == (left, [cells])
    assert value(editor) == 0.21616187468057912
