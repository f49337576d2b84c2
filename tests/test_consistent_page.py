"""The parts of one page agree: its pictures, its highlights and a mistake's line, each with the working."""

from fractions import Fraction

import pytest
from editing import metric_state, typed

from metrics_core.charts.marks import short
from metrics_core.engine.node import graph
from metrics_core.practice.variations import variations
from metrics_core.registry import METRICS
from metrics_core.render.numerals import score_text


def test_a_picture_rounds_a_tie_as_the_score_does():
    for top in range(10_005, 100_000, 70):
        assert float(short(top / 100_000)) == float(score_text(Fraction(top, 100_000)))
    assert [short(0.125, 2), short(2500.5), short(-0.44375)] == ["0.13", "2,501", "−0.4438"]


def test_the_projector_reveals_a_contingency_tables_zeros_with_their_row():
    state, shown = metric_state("adjusted_mutual_info_score", {"do": "project"}), []
    for _ in range(4):
        shown.append("".join(mark["text"] for mark in state.pictures[0].marks if mark["kind"] == "text")[:9])
        state.handle({"do": "move", "move": "next"})
    assert shown == ["?????????", "200??????", "200011???", "200011002"]


def test_a_label_is_marked_as_changed_by_its_name_and_not_by_its_place_in_order():
    state = metric_state("silhouette_score")
    assert state.working
    state.handle(typed(0, 0, "0"))
    assert [key for key in state.changed if key.startswith("cluster:")] == ["cluster:1"]


def test_a_count_that_was_zero_is_marked_as_changed():
    state = metric_state("adjusted_mutual_info_score")
    assert state.working
    state.handle(typed(0, 1, "1"))
    counts = {key for key in state.changed if key.startswith("cell_count:")}
    assert counts == {"cell_count:cat,0", "cell_count:cat,1"}


@pytest.mark.parametrize("name", ["pass_at_k", "perplexity"])
def test_a_mistake_counts_the_rows_by_the_workings_own_letter(name):
    derivation = METRICS[name].solve(METRICS[name].examples[0])
    nodes = graph(*[finding.wrong.quantity for finding in variations(derivation)])
    assert nodes and "rows" not in {node.symbol.id for node in nodes if node.symbol}
