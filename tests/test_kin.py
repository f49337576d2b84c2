"""Close kin show each other's scores on one table."""

import pytest
from tabs import EventTab, Screen

from metrics_core.registry import METRICS
from metrics_ui.table.kin import kin_of


def tiles(tab):
    screen = Screen("", "en", tab.session.regions()["kin"]())
    scores = [e.text for e in screen.elements if e.tag == "b"]
    return dict(
        zip([e["data-send"].split('"')[-2] for e in screen.controls(do="take_table")], scores, strict=True)
    )


@pytest.mark.parametrize("name", [name for name, metric in METRICS.items() if metric.kin])
def test_each_score_in_the_row_is_the_one_that_its_page_then_shows(name):
    tab = EventTab(name)
    example = METRICS[name].examples[-1].id
    tab._send({"do": "example", "id": example})
    shown = tiles(tab)
    assert name in shown and len(shown) > 1
    for other, score in shown.items():
        tab.go(name)
        tab._send({"do": "example", "id": example}, {"do": "take_table", "page": other})
        assert (tab.session.page, tab.screen.text("score")) == (other, score or "—")


def test_one_typed_list_answers_a_whole_exercise():
    tab = EventTab("precision_at_k")
    tab._send({"do": "paste", "row": 0, "column": 0, "are_lists": True, "text": "R N R N N (4 relevant)"})
    tab._send({"do": "option", "name": "k", "text": "2"})
    expected = ["0.5000", "0.2500", "1.0000", "0.5000", "1.0000", "0.4167", "0.4545"]
    assert list(tiles(tab).values()) == expected and len(kin_of("precision_at_k")) == len(expected)
    tab._send({"do": "take_table", "page": "recall_at_k"})
    assert tab.screen.text("score") == "0.2500"


def test_the_projector_gives_no_score_away():
    tab = EventTab("precision_at_k")
    tab._send({"do": "project"})
    assert tiles(tab) == {}
