"""Several models' curves on Compare, and which metrics rank the models."""

import re
from html import unescape

import numpy as np
import pytest
import sklearn.metrics as sk
from editing import drawn, go, send, visited

from metrics_core.registry import METRICS

TRUE = list("++−−++−−+−")
SCORES = {
    "M1": [0.81, 0.66, 0.42, 0.58, 0.72, 0.46, 0.07, 0.19, 0.43, 0.33],
    "M2": [0.63, 0.02, 0.71, 0.28, 0.41, 0.08, 0.36, 0.06, 0.01, 0.03],
}
IS_POSITIVE = np.array(TRUE) == "+"


def brought(text, page="compare"):
    return go(visited(page, {"do": "paste_table", "text": text}), "compare")


def exercise(heading="{}"):
    """Two models' probabilities beside + and − labels, as a textbook sets them."""
    rows = [["Instance", "True Class", *map(heading.format, SCORES)]]
    rows += zip(range(1, 11), TRUE, *SCORES.values(), strict=True)
    return brought("\n".join("\t".join(map(str, row)) for row in rows))


def typed_level(text):
    return {"do": "type_threshold", "text": text, "typed": 1}


def words(session, region):
    return unescape(re.sub("<[^>]*>", "", session.regions()[region]()))


@pytest.mark.parametrize("heading", ["{}", "P(+|A, . . . , Z, {})"])
def test_both_models_curves_are_on_one_graph(heading):
    session = send(exercise(heading))
    drawn(session)
    roc, pr = session.compare.pictures
    for (_, tone, name), scores in zip(roc.legend, SCORES.values(), strict=True):
        line = [(m["x"], m["y"]) for m in roc.marks if m["kind"] == "curve" and tone in m["colour"]]
        assert line == list(zip(*sk.roc_curve(IS_POSITIVE, scores, drop_intermediate=False)[:2], strict=True))
        assert f"AUC {sk.roc_auc_score(IS_POSITIVE, scores):.4f}" in name
    assert [(m["x"], m["y"]) for m in pr.marks if m.get("text") == "diamond"] == [(0.8, 0.8), (0.4, 0.4)]


@pytest.mark.parametrize("level", [0.5, 0.1, 0.425])
def test_a_typed_threshold_gives_each_models_precision_recall_and_f1(level):
    session = send(exercise(), typed_level(str(level)))
    drawn(session)
    comparison = session.compare.comparison
    cards = session.regions()["models"]().split("<section")[1:]
    for n, (card, scores) in enumerate(zip(cards, SCORES.values(), strict=True)):
        expected = sk.precision_recall_fscore_support(IS_POSITIVE, np.array(scores) > level, average="binary")
        lines = card.split("<details")[0].split('class="equation"')[1:]
        shown = [float(re.findall(r">([\d.]+)</mn>", line)[-1]) for line in lines]
        assert shown == pytest.approx(expected[:3], abs=5e-5)
        assert float(comparison.results["f1_score"][n]) == pytest.approx(expected[2])
    assert "greater than" not in words(session, "models")


def test_a_score_at_the_threshold_is_pointed_out():
    session = send(exercise(), typed_level("0.66"))
    drawn(session)
    assert words(session, "models").count("greater than") == 1


def test_typing_a_threshold_is_one_step_to_undo_and_bad_text_changes_nothing():
    session = send(exercise(), *map(typed_level, ["0", "0.", "0.3", "0.3x"]))
    assert session.compare.level == 0.3 and "not a number" in words(session, "threshold")
    send(session, {"do": "undo"})
    assert session.compare.dataset.selection.threshold is None
    assert 'value="0.5"' in session.regions()["threshold"]()


def test_a_drag_along_the_curves_takes_the_nearest_points_threshold():
    session = send(exercise(), {"do": "threshold", "curve": "roc", "x": 0.02, "y": 0.58, "typed": "drag"})
    assert session.compare.level == 0.66


def test_numbers_have_no_curves():
    session = visited("compare", {"do": "example", "id": "numbers"})
    drawn(session)
    assert not session.compare.pictures and not words(session, "threshold")


@pytest.mark.parametrize(
    ("names", "predictions", "ranked", "unranked"),
    [
        ("cat dog fox", ("aabbca", "aaccbb"), "accuracy_score", "adjusted_rand_score"),
        ("0 1 2", ("aabbca", "aaccbb"), "accuracy_score", "adjusted_rand_score"),
        ("0 1 2", ("bbccaa", "aabbca"), "adjusted_rand_score", "accuracy_score"),
    ],
)
def test_only_one_kind_of_score_ranks_classifiers_or_clusterings(names, predictions, ranked, unranked):
    name = dict(zip("abc", names.split(), strict=True))
    rows = [",".join(map(name.get, row)) for row in zip("aabbcc", *predictions, strict=True)]
    session = brought("\n".join(["y_true,one_pred,two_pred", *rows]), "rand_score")
    drawn(session)
    comparison = session.compare.comparison
    assert comparison.best(ranked) == {0} and not comparison.best(unranked)
    assert not comparison.leads and "have no leader" in words(session, "compare")


def test_specificity_is_the_recall_of_the_negative_class():
    session = exercise()
    drawn(session)
    for contender, scores in zip(session.compare.comparison.contenders, SCORES.values(), strict=True):
        is_predicted = np.array(scores) >= 0.5
        expected = sk.recall_score(~IS_POSITIVE, ~is_predicted)
        assert float(contender.result(METRICS["specificity_score"])) == pytest.approx(expected)
        gains = contender.costs(METRICS["specificity_score"])
        assert gains == pytest.approx((is_predicted & ~IS_POSITIVE) / 5)
