"""What pictures say under the pointer, what a drag does, and how they leave the app."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
import sklearn.metrics as sk
import vl_convert
from editing import metric_state, pasted, send, value, visited

import metrics_core as mc
from metrics_core.charts.cut import cut_of
from metrics_core.charts.drawers import draw
from metrics_core.charts.drawing import drawing
from metrics_core.charts.figures import pictures_of
from metrics_core.charts.operating_point import level_text
from metrics_core.charts.scene import Scene
from metrics_core.charts.svg import svg_file
from metrics_ui.pages.metric.threshold_html import threshold_html

CLEAR, NEXT = {"do": "clear"}, {"do": "move", "move": "next"}
SVG = "{http://www.w3.org/2000/svg}"


def texts(picture):
    return [mark["text"] for mark in picture.marks if mark["kind"] in ("text", "tag")]


def marks(picture, kind):
    return [mark for mark in picture.marks if mark["kind"] == kind and mark["opacity"]]


def handle_of(picture, row):
    return next(target for target in picture.targets if target.drag and target.drag.get("row") == row)


def drag(state, row, position, stay="one"):
    event = handle_of(state.pictures[0], row).drag
    state.handle({**event, event["axis"]: position, "typed": stay})


def typed_level(text):
    return {"do": "type_threshold", "text": text}


def scored(name, true, scores, *events):
    rows = "".join(f"{label}\t{score!r}\n" for label, score in zip(true, scores, strict=True))
    return metric_state(name, CLEAR, pasted(rows), *events)


def test_every_target_does_what_the_page_takes(metric):
    for example in metric.examples:
        state = metric_state(metric.name, {"do": "example", "id": example.id})
        clicks = [target.send for picture in state.pictures for target in picture.targets if target.send]
        for click in clicks[:: 1 + len(clicks) // 4]:
            # The threshold's numbers can be traced once its panel is on the page.
            threshold_html(state)
            state.handle({"do": "untrace"})
            state.handle(click)
            assert click["do"] == "threshold" or state.trace, (example.id, click)


def test_a_dragged_mark_ends_under_the_pointer(metric):
    for example in metric.examples:
        state = metric_state(metric.name, {"do": "example", "id": example.id})
        handles = [t for t in state.pictures[0].targets if t.drag and t.drag["do"] == "drag"]
        for target in handles[:1] + handles[1:][-1:]:
            row, axis, step = target.drag["row"], target.drag["axis"], 10.0 ** -target.drag["digits"]
            start = getattr(handle_of(state.pictures[0], row), axis)
            wanted = round(start + (3 if start < 0.5 else -3) * step, target.drag["digits"])
            drag(state, row, wanted + step / 5)
            assert state.is_solved, example.id
            assert getattr(handle_of(state.pictures[0], row), axis) == pytest.approx(wanted), example.id


def test_a_drag_is_one_step_to_undo():
    state = metric_state("mean_absolute_error")
    before = value(state.editor)
    for position in 1.04, 2.51, 3.02:
        drag(state, 0, position)
    true, predicted = state.editor.reading.as_lists()[:2]
    assert predicted[0] == 3 and value(state.editor) == pytest.approx(sk.mean_absolute_error(true, predicted))
    drag(state, 0, 5, stay="another")
    for expected in sk.mean_absolute_error(true, predicted), before:
        state.handle({"do": "undo"})
        assert value(state.editor) == pytest.approx(expected)


@pytest.mark.parametrize(("name", "position"), [("mean_poisson_deviance", 0), ("mean_squared_log_error", -5)])
def test_a_drag_stops_at_the_edge_of_a_metrics_domain(name, position):
    state = metric_state(name)
    before = value(state.editor)
    drag(state, 0, position)
    assert value(state.editor) == before


def test_a_tip_names_the_sample_and_its_outcome():
    picture = scored("roc_curve", [1, 0, 0], [0.8, 0.9, 0.1], typed_level("0.5")).pictures[0]
    assert handle_of(picture, 1).tip == "Sample 2\nActual: 0\nScore: 0.9\nFalse positive (FP)"


@pytest.mark.parametrize("level", [0.6, 0.55, -3, 7])
def test_the_line_is_drawn_at_the_threshold_and_the_counts_are_for_it(level):
    true, scores = [1, 1, 0, 1, 0], np.array([0.9, 0.6, 0.6, 0.5, 0.2])
    state = scored("precision_recall_curve", true, scores.tolist(), typed_level(str(level)))
    picture = state.pictures[0]
    assert [mark["x"] for mark in marks(picture, "rule") if mark["x"] == mark["x2"]] == [level]
    (tn, fp), (fn, tp) = sk.confusion_matrix(true, scores >= level)
    assert {f"TP {tp}", f"FP {fp}", f"FN {fn}", f"TN {tn}"} <= set(texts(picture))
    assert state.cut.point.number("f1") == pytest.approx(sk.f1_score(true, scores >= level))
    assert ("No sample is predicted positive" in threshold_html(state)) == (level == 7)


def test_a_threshold_that_is_no_number_is_explained_and_changes_nothing():
    state = metric_state("roc_curve", typed_level("３/４"), typed_level("<b>"))
    assert state.cut.level == 0.75
    assert 'value="&lt;b&gt;"' in threshold_html(state) and "not a number" in threshold_html(state)


def test_scores_near_one_have_thresholds_that_can_be_typed_back():
    scores = [0.99999999999231, 0.99999999999118, 0.9999997, 0.7312345678912345]
    state, shown = scored("roc_curve", [1, 0, 1, 0], scores), []
    for position in range(1, 5):
        state.handle({"do": "threshold", "position": position})
        shown.append(re.search(r'id="level"[^>]*value="([^"]*)"', threshold_html(state))[1])
        state.handle(typed_level(shown[-1]))
        assert state.cut.position == position
    assert shown == ["0.999999999992", "0.9999999", "0.9999997", "0.731234"]
    assert level_text(-0.0) == "0"


def test_a_trace_ends_when_the_threshold_moves():
    state = metric_state("roc_auc_score")
    threshold_html(state)
    state.handle({"do": "trace", "cell": state.cut.point.cell("tp").key, "depth": 0})
    assert state.trace.lit.sum() == 3
    state.handle({"do": "threshold", "text": "0"})
    assert state.trace is None


def test_a_drag_along_a_curve_takes_the_nearest_threshold():
    state = metric_state("roc_curve", {"do": "threshold", "curve": "roc", "x": 0.05, "y": 0.52})
    assert state.cut.level == 0.8


def test_the_break_even_point_is_the_precision_of_as_many_predictions_as_there_are_positives():
    rng = np.random.default_rng(0)
    for _ in range(40):
        true, scores = rng.permutation([1, 1, *rng.integers(0, 2, 6), 0]), rng.integers(0, 6, 9) / 5
        even, count = cut_of(mc.roc_curve(true, scores)).break_even, true.sum()
        # Samples that tie at the last place taken share what is left of it equally.
        last = np.sort(scores)[-count]
        taken = (scores > last) + (scores == last) * (count - (scores > last).sum()) / (scores == last).sum()
        assert even.value == pytest.approx(taken @ true / count)
        if even.before is None:
            assert even.value == pytest.approx(sk.precision_score(true, scores >= even.point.level))
            assert even.value == pytest.approx(sk.recall_score(true, scores >= even.point.level))


def test_the_break_even_point_is_worked_on_request():
    state = scored("precision_recall_curve", [1, 1, 0, 1, 0], [0.9, 0.6, 0.6, 0.6, 0.3])
    assert "≈ 0.7778" in threshold_html(state) and "interpolate" not in threshold_html(state)
    state.handle({"do": "break_even"})
    assert "too small at 0.9 and too large at 0.6" in threshold_html(state)


def test_long_class_names_are_not_clipped():
    names = ["Iris-setosa", "Iris-versicolor", "Iris-virginica"]
    for picture in pictures_of(mc.accuracy_score(names, names[::-1])):
        assert set(names) <= set(texts(picture))


def test_a_bars_label_stands_clear_of_the_average():
    bars = pictures_of(mc.mean_absolute_error([0, 0, 0], [1, 5, 9.5]))[1]
    places = {mark["text"]: (mark["y"], mark["dy"] > 0) for mark in marks(bars, "tag")}
    assert places["5"] == (5, True) and places["1"] == (1, False)


def test_the_projector_builds_a_picture_with_its_steps():
    state, seen = metric_state("mean_squared_error", {"do": "project"}), []
    while not seen or state.hides_score:
        squares, bars = state.pictures
        assert len(marks(squares, "dot")) == 8 and not any("MSE" in text for text in texts(bars))
        seen.append((len(marks(squares, "square")), texts(bars).count("?")))
        state.handle(NEXT)
    assert list(dict.fromkeys(seen)) == [(n, 4 - n) for n in range(5)]
    assert "MSE 3.5" in texts(state.pictures[1])


def test_the_projector_draws_a_curve_point_by_point():
    state, lengths = metric_state("roc_curve", {"do": "project"}), []
    for _ in range(40):
        lengths.append(len(marks(state.pictures[1], "curve")))
        state.handle(NEXT)
    assert lengths == sorted(lengths) and {0, 1, 2, 3, 9} <= set(lengths)


def test_the_projector_starts_with_less_and_ends_with_the_whole_picture(metric):
    state = metric_state(metric.name)
    whole = [picture.marks for picture in state.pictures]
    state.handle({"do": "project"})
    assert [picture.marks for picture in state.pictures] != whole
    assert all(map(drawing, state.pictures))
    for event in {"do": "step", "step": 99}, {"do": "move", "move": "all"}:
        state.handle(event)
    assert [picture.marks for picture in state.pictures] == whole


def test_the_library_draws_what_the_page_does(metric):
    for example in metric.examples:
        derivation = metric.solve(example)
        on_page = draw(Scene(metric, derivation, metric.starting_options | dict(example.options), "zh"))
        pictures = pictures_of(derivation, "zh")
        assert list(map(drawing, pictures)) == list(map(drawing, on_page)), example.id
        for picture in pictures:
            file = svg_file(picture, "zh")
            assert "var(--" not in file and "nan" not in re.sub(">[^<]*<", "", file)
            assert len(ElementTree.fromstring(file).find(f"{SVG}g")) > 2


def test_a_users_text_stays_text_in_a_file():
    name = '<x a="&">\x01'
    derivation = mc.accuracy_score([name, "b"], [name, name])
    for picture in pictures_of(derivation):
        shown = [text.text for text in ElementTree.fromstring(svg_file(picture, "en")).iter(f"{SVG}text")]
        assert '<x a="&">\ufffd' in shown
    assert "<x a" not in derivation.to_html() and derivation.to_html().count("<svg") == 2


@pytest.mark.parametrize("format", ["svg", "png", "html"])
def test_a_saved_picture_has_the_threshold_in_view(format):
    session = visited("roc_auc_score", typed_level("0.45"))
    send(session, {"do": "export", "format": format} | ({} if format == "html" else {"picture": 0}))
    file = session.commands[-1][1]["download"]
    assert file["name"].endswith(f".{format}") and "Threshold 0.45" in file["text"]


def test_charts_are_valid_altair_and_show_in_a_notebook():
    charts = mc.mean_squared_error([1, 3, 5], [2, 2, 8]).charts()
    assert "text/html" in charts._repr_mimebundle_()
    assert "MSE 3.667" in vl_convert.vegalite_to_svg(charts[1].to_dict())
    with pytest.raises(mc.InputError):
        mc.silhouette_score([[0], [1], [5]], [0, 0, 1]).charts(row=4)


@pytest.mark.parametrize("average", ["macro", "weighted", "micro", "macro_pr"])
@pytest.mark.parametrize("zero_division", [0, 1, np.nan])
def test_the_curve_over_beta_is_the_score_at_each_beta(average, zero_division):
    sides = [0, 0, 0, 0, 1, 1, 2, 3], [0, 0, 1, 1, 1, 2, 2, 4]
    options = {"average": average, "zero_division": zero_division}
    for point in marks(pictures_of(mc.fbeta_score(*sides, beta=2, **options))[1], "curve"):
        assert point["y"] == pytest.approx(mc.fbeta_score(*sides, beta=point["x"], **options).value)
    assert len(pictures_of(mc.f1_score(*sides, average=average))) == 2
