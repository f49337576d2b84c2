"""Pictures, the slider, typed counts and the projector."""

import math
import re

import numpy as np
import pytest
from cases import EXAMPLE_IDS, EXAMPLES, SCORED_EXAMPLES, solved_calls
from editing import metric_state, option, page, pasted, value
from test_oracle import oracle

from metrics_core.charts.drawers import draw
from metrics_core.charts.scene import Scene
from metrics_core.locales import LANGUAGES, plain
from metrics_ui.pages.metric.figures_html import caption_html
from metrics_ui.pages.metric.results_html import score_html, working_html

PLAY, PROJECT, NEXT = {"do": "play"}, {"do": "project"}, {"do": "move", "move": "next"}
THREE_CLASSES = {"do": "example", "id": "starter"}


def texts(picture):
    return [mark["text"] for mark in picture.marks if mark["kind"] in ("text", "tag")]


@pytest.mark.parametrize("rows", [None, 5_000])
def test_any_data_has_a_picture_of_bounded_size_that_says_if_it_aggregates(metric, rows):
    for *_, options, derivation in solved_calls(metric, 3 if rows else 40, rows):
        pictures = draw(Scene(metric, derivation, options, "en"))
        assert pictures or math.isnan(derivation.value)
        for picture in pictures:
            assert 0 < len(picture.marks) < 900
            assert all(
                math.isfinite(v) for mark in picture.marks for v in mark.values() if isinstance(v, float)
            )
            assert all(caption_html(picture, lang) for lang in LANGUAGES)
        if rows and metric.inputs.kind in ("numbers", "scores"):
            assert any(picture.notes for picture in pictures)


def test_the_matrix_lights_the_chosen_class():
    matrix, bars = metric_state("f1_score", THREE_CLASSES, {"do": "choose", "text": "dog"}).pictures
    assert " ".join(texts(matrix)).startswith("2 0 FP 0 1 FN 0 TP 1 FN 0 2 FP 0 ")
    assert {"0.8", "macro 0.2667"} <= set(texts(bars))


def test_a_trace_turns_the_picture_to_its_class():
    state = metric_state("f1_score", THREE_CLASSES, {"do": "trace", "cell": "fn:fox", "depth": 0})
    assert state.pictures[0].facts["name"].text == "fox"


def test_many_classes_are_merged_and_nothing_is_lost():
    state = metric_state("accuracy_score", pasted("".join(f"{n % 20}\t{n % 7}\n" for n in range(100))))
    matrix = state.pictures[0]
    assert sum(int(text.lstrip("✓ ")) for text in texts(matrix)[:49]) == 100
    assert "6 largest of 20" in plain(matrix.notes[0], "en")


def test_sampled_shuffles_centre_on_the_expected_information():
    rows = "".join(f"{n % 3}\t{n * n % 5}\n" for n in range(40))
    state = metric_state("adjusted_mutual_info_score", pasted(rows))
    bars = [((m["x"] + m["x2"]) / 2, m["y2"]) for m in state.pictures[1].marks if m["kind"] == "box"]
    expected = state.working.derivation.quantity("expected_information").number({})
    assert np.average([x for x, _ in bars], weights=[n for _, n in bars]) == pytest.approx(expected, rel=0.12)


@pytest.mark.parametrize(("metric", "example"), SCORED_EXAMPLES)
def test_the_sliders_curve_is_the_score_at_each_stop(metric, example):
    state = metric_state(metric.name, {"do": "example", "id": example.id}, PLAY)
    slider = state.slider
    if not metric.has_slider:
        assert slider is None
        return
    assert slider.stops[slider.position].score == value(state.editor)
    for position in range(0, len(slider.stops), 1 + len(slider.stops) // 4):
        state.handle({"do": "slide", "text": str(position), "typed": 1})
        reading = state.editor.reading
        assert state.slider is slider
        if reading.derivation is None:
            assert math.isnan(slider.stops[position].score)
            continue
        expected = oracle(
            metric.name, np.asarray(reading.true), np.asarray(reading.predicted), reading.options
        )
        assert slider.stops[position].score == pytest.approx(expected, abs=1e-7, nan_ok=True)
    state.handle({"do": "undo"})
    assert not state.editor.is_edited


def test_sliding_one_probability_keeps_the_row_adding_up():
    state = metric_state("log_loss", {"do": "example", "id": "guessing"}, PLAY, {"do": "slide", "text": "7"})
    assert sum(state.editor.reading.predicted[0]) == pytest.approx(1, abs=1e-12)


def counted(name, *counts):
    cells = [
        {"do": "count", "true": n // 2, "predicted": n % 2, "text": str(c)} for n, c in enumerate(counts)
    ]
    return metric_state(name, THREE_CLASSES, {"do": "layout", "layout": "outcomes"}, *cells)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("precision_score", 2 / 3),
        ("recall_score", 1 / 2),
        ("f1_score", 4 / 7),
        ("accuracy_score", 0.7),
        ("jaccard_score", 0.4),
    ],
)
def test_textbook_counts(name, expected):
    assert value(counted(name, 2, 2, 1, 5).editor) == expected


def test_counts_may_be_large_and_bad_ones_are_named():
    assert value(counted("precision_score", 90, 10, 910, 998_990).editor) == 0.09
    assert counted("f1_score", 1, "2.5", 1, 1).editor.reading.problems[0].at == "count:0:1"
    assert counted("f1_score", 1, 1, 1, "1e13").editor.reading.problems


def test_the_tags_follow_the_positive_class():
    state = counted("precision_score", 2, 2, 1, 5)
    state.handle(option("pos_label", "not cat"))
    assert re.search(r'value="5" aria-label="TP"', page(state)) and value(state.editor) == 5 / 7


@pytest.mark.parametrize(("metric", "example"), EXAMPLES, ids=EXAMPLE_IDS)
def test_the_projector_keeps_the_score_back_and_reaches_the_end(metric, example):
    state = metric_state(metric.name, {"do": "example", "id": example.id}, PROJECT)
    seen, key = [], "".join(cell.key for cell in state.working.derivation.cells[-1:])
    while not seen or seen[-1] != working_html(state):
        seen.append(working_html(state))
        assert seen[-1].count('class="step"') == 1
        if state.hides_score:
            assert ">?</output>" in score_html(state) and f'data-cell="{key}"' not in seen[-1]
        state.handle(NEXT)
    assert not state.hides_score and len(seen) > len(state.working.sections)
    for expected in reversed(seen):
        assert working_html(state) == expected
        state.handle({"do": "move", "move": "back"})
