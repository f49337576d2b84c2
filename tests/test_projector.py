"""What the class sees at each press, and what a change of the score is compared with."""

from itertools import pairwise

import pytest
from editing import metric_state, page, pasted

from metrics_core.registry import METRICS
from metrics_ui.pages.metric.results_html import definition_html, score_html, working_html
from metrics_ui.pages.metric.trace_html import trace_html

PROJECT, NEXT = {"do": "project"}, {"do": "move", "move": "next"}


def to_the_end(state):
    """The steps' HTML after each press."""
    seen = [working_html(state)]
    while state.handle(NEXT) or working_html(state) != seen[-1]:
        seen.append(working_html(state))
    return seen


def typed(row, text):
    return {"do": "set", "row": row, "column": 1, "text": text}


def test_a_new_example_opens_with_its_answer_hidden():
    state = metric_state("mean_squared_error", PROJECT)
    to_the_end(state)
    assert not state.hides_score
    state.handle({"do": "example", "text": METRICS["mean_squared_error"].examples[1].id})
    assert state.hides_score and 'data-follow="1.0"' in working_html(state)


@pytest.mark.parametrize("name", ["roc_curve", "precision_recall_curve", "confusion_matrix_at_thresholds"])
def test_a_table_of_thresholds_is_revealed_a_row_at_a_time(name):
    hidden = [html.count("tone-hidden") for html in to_the_end(metric_state(name, PROJECT))]
    assert max(hidden) > 12
    assert max(before - after for before, after in pairwise(hidden)) <= 7


def test_a_samples_panel_shows_only_what_has_been_revealed():
    trace = {"do": "trace_row", "row": 0}
    assert "equation" in trace_html(metric_state("mean_squared_error", trace))
    state = metric_state("mean_squared_error", PROJECT, trace)
    assert "equation" not in trace_html(state) and "would be" not in trace_html(state)
    state.handle(NEXT)
    assert "equation" in trace_html(state) and "would be" not in trace_html(state)


def test_the_formula_stands_beside_a_hidden_score():
    state = metric_state("mean_squared_error", PROJECT)
    assert definition_html(state) == "" and "∑" in score_html(state)


def test_every_page_opens_with_a_definition_that_an_unfinished_edit_leaves_alone(metric):
    state = metric_state(metric.name)
    shown = definition_html(state)
    assert "<dt>" in shown
    state.handle(typed(0, ""))
    assert not state.is_solved and definition_html(state) == shown


def test_an_edit_is_compared_with_the_table_before_it():
    assert "before the last change" in score_html(metric_state("mean_squared_error", typed(0, "70")))


@pytest.mark.parametrize(
    "events",
    [
        [pasted("1\t2\n3\t5\n2\t2\n9\t1\n")],
        [typed(0, "70"), {"do": "reset"}],
        [{"do": "clear"}, {"do": "set", "row": 0, "column": 0, "text": "4"}, typed(0, "7")],
    ],
    ids=["paste", "reset", "clear"],
)
def test_a_new_table_is_not_compared_with_the_one_that_it_replaced(events):
    state = metric_state("mean_squared_error", *events)
    assert state.is_solved and "before the last change" not in score_html(state)


def test_a_score_under_another_option_is_neither_better_nor_worse():
    html = score_html(metric_state("f1_score", {"do": "option", "name": "average", "text": "macro"}))
    assert "before the last change" in html and 'class="change moved"' in html


def test_options_that_do_not_apply_are_folded_away():
    shown, folded = page(metric_state("mean_absolute_error")).split('class="folded-options"')
    assert 'aria-label="multioutput"' in folded and 'aria-label="multioutput"' not in shown
