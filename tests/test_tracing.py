"""Traced rows are the right rows, and every number leads down to typed cells."""

import re

import numpy as np
import pytest
from cases import EXAMPLE_IDS, EXAMPLES, solved_calls
from checker import check_line
from editing import metric_state, page, pasted, typed

import metrics_core as mc
from metrics_core.engine import Data, Labels
from metrics_core.engine.tracing import typed_cells
from metrics_core.locales import LANGUAGES, plain
from metrics_core.render.equations import equation
from metrics_core.render.steps import meaning_of
from metrics_core.render.text import equation_text
from metrics_ui.pages.metric.working import Working

THREE_CLASSES = {"do": "example", "id": "starter"}


def traced(name, example, *path):
    steps = [{"do": "trace", "cell": key, "depth": depth} for depth, key in enumerate(path)]
    return metric_state(name, {"do": "example", "id": example}, *steps).trace


@pytest.mark.parametrize(
    ("name", "example", "key", "rows"),
    [
        ("f1_score", "starter", "fp:cat", [5]),
        ("f1_score", "starter", "tp:cat", [1, 4]),
        ("f1_score", "starter", "fn:dog", [2, 5]),
        ("f1_score", "starter", "f1:cat", [1, 4, 5]),
        ("f1_score", "starter", "recall:cat", [1, 4]),
        ("f1_score", "starter", "fn:cat", []),
        ("f1_score", "binary", "f1:spam", [1, 2, 3, 4, 5]),
        ("f1_score", "multilabel", "fp:2", [2]),
        ("precision_score", "binary", "precision:spam", [1, 2, 5]),
        ("recall_score", "binary", "recall:spam", [1, 2, 3, 4]),
        ("balanced_accuracy_score", "starter", "cell_count:healthy,sick", [6]),
        ("accuracy_score", "starter", "rows", []),
        ("top_k_accuracy_score", "starter", "place:1", [1]),
        ("log_loss", "starter", "loss:4", [4]),
        ("adjusted_mutual_info_score", "starter", "cell_count:dog,2", [4]),
        ("adjusted_mutual_info_score", "starter", "predicted_size:2", [4, 5, 6]),
        ("max_error", "starter", "max_error", [3]),
        ("median_absolute_error", "even", "median", [1, 4]),
        ("mean_absolute_error", "starter", "mae", [1, 2, 3]),
    ],
)
def test_rows_behind_a_number(name, example, key, rows):
    lit = traced(name, example, key).lit
    assert ([] if lit is None else (np.flatnonzero(lit) + 1).tolist()) == rows


def test_only_the_cells_that_were_read_are_lit():
    def lit(trace):
        return {(int(row), column) for column, mask in trace.cells.items() for row in np.flatnonzero(mask)}

    assert lit(traced("log_loss", "guessing", "loss:2")) == {(1, 0), (1, 2)}
    assert lit(traced("mean_absolute_error", "outputs", "mae:2", "absolute_error:3:2")) == {(2, 1), (2, 3)}


def every_cell(working):
    """Open each number, and each number in what opens."""
    context, done = working.context, set()
    while waiting := context.cells.keys() - done:
        for key in waiting:
            done.add(key)
            yield context.cells[key], equation(context.cells[key], context)


def check_everything_opens(derivation):
    for cell, line in every_cell(Working(derivation, "en", None)):
        symbol = cell.quantity.symbol
        text = equation_text(line, "en")
        if not any(isinstance(node, Labels) for node in (cell.quantity, *cell.quantity.operands)):
            check_line(text if symbol else f"part = {text}")
        for lang in LANGUAGES:
            assert plain(meaning_of(cell.quantity), lang)
        if isinstance(cell.quantity, Data) and cell.quantity.argument:
            assert [int(mask.sum()) for mask in typed_cells(cell).values()] == [1]


@pytest.mark.parametrize(("metric", "example"), EXAMPLES, ids=EXAMPLE_IDS)
def test_every_number_of_every_example_opens_a_true_line(metric, example):
    check_everything_opens(metric.solve(example))


def test_every_number_opens_a_true_line_whatever_the_options(metric):
    for *_, derivation in solved_calls(metric, 10, rows=6):
        check_everything_opens(derivation)


def test_a_choice_of_row_shows_its_counts_and_its_effect():
    trace = metric_state("f1_score", THREE_CLASSES, {"do": "trace_row", "row": 4}).trace
    assert {line.cell for _, line in trace.lines} == {"fp:cat", "fn:dog"}
    assert trace.without_row == pytest.approx(1 / 3)


def test_a_row_far_down_a_long_table_can_be_traced():
    state = metric_state(
        "mean_squared_error", pasted("1\t1\n" * 5000), typed(4320, 1, "4"), {"do": "trace_row", "row": 4320}
    )
    assert [equation_text(line, "en")[-14:] for _, line in state.trace.lines] == ["= (1 − 4)² = 9"]


def test_an_edit_marks_what_changed_and_by_how_much():
    state = metric_state("mean_absolute_error", typed(2, 1, "1"), typed(2, 1, "10"))
    assert state.changed == {"predicted:3", "absolute_error:3", "mae", "mae/0"}
    assert "▲ +0.6667" in page(state) and "worse than 0.5000" in page(state)
    state.handle({"do": "example", "id": "outlier"})
    assert not state.changed and "worse" not in page(state)


def test_a_trace_lights_the_cells_of_a_typed_matrix():
    layout, click = {"do": "layout", "layout": "matrix"}, {"do": "trace", "cell": "fp:cat", "depth": 0}
    html = page(metric_state("f1_score", THREE_CLASSES, layout, click))
    assert re.findall(r'<td class="lit">\s*<input[^>]*aria-label="(.*?)"', html) == [
        "actual dog, predicted cat",
        "actual fox, predicted cat",
    ]


def test_an_average_is_not_described_as_one_class_s_ratio():
    score = mc.f1_score([0, 1, 2], [0, 1, 1], average="macro").score
    assert (
        plain(meaning_of(score), "en")
        == "The macro average: the unweighted mean of the scores of the classes."
    )
