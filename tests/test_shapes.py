"""Scores against a threshold, rankings, points and curves: on their pages, from files and pasted."""

import json
import re

import numpy as np
import pytest
import sklearn.metrics as sk
from cases import EXAMPLES, assert_same
from editing import is_own, metric_state, option, page, pasted, send, upload, visited
from test_tracing import traced

from metrics_core.locales import plain
from metrics_core.snippet import sklearn_call
from metrics_ui import cli
from metrics_ui.pages.metric.threshold_html import threshold_html

PETS = "truth,p_cat,p_dog\ncat,0.9,0.1\ndog,0.6,0.4\ncat,0.5,0.5\ndog,0.2,0.8\ndog,0.1,0.9\n"
IS_CAT, CHANCES = [1, 0, 1, 0, 0], np.array([0.9, 0.6, 0.5, 0.2, 0.1])
POINTS, CLUSTERS = [[0, 0], [0, 3], [4, 0], [8, 6], [12, 3]], list("aaabb")


def table(header, *columns):
    return "\n".join([header, *[",".join(map(str, row)) for row in zip(*columns, strict=True)]])


def result(visit):
    state = visit.metric_page(visit.page)
    assert is_own(visit) and page(state)
    assert [plain(problem.phrase, "en") for problem in state.editor.reading.problems] == []
    return state.editor.reading.derivation.value


@pytest.fixture
def explained(tmp_path, capsysbinary):
    """The value that the command prints for a file, or its complaint."""

    def run(metric, text, *flags):
        (tmp_path / "table.csv").write_text(text, encoding="utf-8")
        status = cli.main(["explain", metric, str(tmp_path / "table.csv"), "--format", "json", *flags])
        out, complaint = capsysbinary.readouterr()
        return complaint.decode() if status else json.loads(out)["value"]

    return run


@pytest.mark.parametrize(
    ("metric", "example"),
    [pytest.param(m, e, id=f"{m.name}-{e.id}") for m, e in EXAMPLES if hasattr(sk, m.name)],
)
def test_the_call_shown_can_be_pasted_back(metric, example):
    call = sklearn_call(metric, example.true, example.predicted, example.options)
    visit = visited("accuracy_score", {"do": "paste_table", "text": call})
    assert_same(result(visit), metric.solve(example).value)


def test_the_threshold_moves_the_rows_the_matrix_and_the_point_together():
    state = metric_state("roc_curve")
    levels, (true, scores) = [], [np.array(side) for side in state.editor.reading.as_lists()[:2]]
    for stop in range(len(state.cut.stops)):
        state.handle({"do": "threshold", "text": str(stop)})
        levels.append(state.figures.level)
        (tn, fp), (fn, tp) = sk.confusion_matrix(true == "sick", scores >= state.figures.level)
        shown = re.findall(r"(\w\w) <b><span[^>]*>(\d+)<", threshold_html(state))
        assert shown == [("FN", str(fn)), ("TP", str(tp)), ("TN", str(tn)), ("FP", str(fp))]
        rows, curve = state.pictures
        assert sum(mark["kind"] == "dot" and mark["colour"] == "var(--hit)" for mark in rows.marks) == tp
        assert [(m["x"], m["y"]) for m in curve.marks if m.get("size") == 300] == [(fp / 4, tp / 4)]
    assert levels == [*sorted(scores), np.inf]


def test_a_threshold_keeps_its_place_through_an_edit():
    state = metric_state("roc_auc_score", {"do": "threshold", "text": "5"}, pasted("0.75", 7, 1))
    assert state.figures.level == 0.7 and state.cut.point.number("fp") == 2


@pytest.mark.parametrize(
    ("name", "example", "key", "rows"),
    [
        ("classification_report", "starter", "precision:dog", [4, 5, 6, 9]),
        ("classification_report", "multilabel", "precision:sample:2", [2]),
        ("confusion_matrix", "starter", "cell_count:fox:dog", [9]),
        ("roc_curve", "starter", "fp:0.5", [3, 5]),
        ("roc_auc_score", "starter", "beaten:4", [4, 5, 6, 8]),
        ("roc_auc_score", "pairs", "auc:dog%20%2F%20fox", [4, 5, 6]),
        ("average_precision_score", "starter", "precision_so_far:4", [1, 2, 3, 4]),
        ("auc", "starter", "strip:2", [2, 3]),
        ("silhouette_score", "starter", "within:4", [4, 5]),
        ("silhouette_score", "starter", "distance:1:5", [1, 5]),
        ("calinski_harabasz_score", "starter", "centre:B:2", [3, 4]),
        ("ndcg_score", "top", "ndcg:2", [2]),
    ],
)
def test_rows_behind_a_number(name, example, key, rows):
    assert (np.flatnonzero(traced(name, example, key).lit) + 1).tolist() == rows


def test_every_cell_of_the_report_opens():
    state = metric_state("classification_report")
    keys = re.findall(r'data-cell="(.*?)"', re.search(r'data-testid="score".*?</table>', page(state))[0])
    assert len(keys) == 3 * 4 + 2 + 2 * 4
    for key in keys:
        state.handle({"do": "trace", "cell": key, "depth": 0})
        assert len(state.trace.lines[0][1].sides) > 2


def test_the_silhouette_draws_a_and_b_of_the_chosen_point():
    scatter = metric_state("silhouette_score", {"do": "aim_row", "text": "4"}).pictures[0]
    for name, colour in ("a", "var(--hit)"), ("b", "var(--predicted)"):
        rays = [m for m in scatter.marks if m["kind"] == "rule" and m["colour"] == colour]
        assert {(m["x"], m["y"]) for m in rays} == {(8, 6)}
        length = np.mean([np.hypot(m["x2"] - m["x"], m["y2"] - m["y"]) for m in rays])
        assert float(scatter.facts[name]) == pytest.approx(length, abs=0.01)


def test_the_silhouette_states_its_limit():
    rows = "".join(f"{n % 2}\t{n}\t0\n" for n in range(5_001))
    (problem,) = metric_state("silhouette_score", pasted(rows)).editor.reading.problems
    assert "up to 5,000 of them" in plain(problem.phrase, "en")
    assert metric_state("davies_bouldin_score", pasted(rows)).is_solved


def test_another_positive_class_brings_its_own_column():
    visit = upload(visited("average_precision_score"), PETS)
    assert result(visit) == pytest.approx(sk.average_precision_score(IS_CAT, -CHANCES, pos_label=0))
    send(visit, option("pos_label", "cat"))
    assert result(visit) == pytest.approx(sk.average_precision_score(IS_CAT, CHANCES))


def test_the_command_asks_which_class_is_positive(explained):
    assert "--set pos_label=CLASS" in explained("average_precision_score", PETS)
    assert "--set pos_label=CLASS" in explained("roc_curve", PETS, "--set", "pos_label=eel")
    for flags in ("--set", "pos_label=cat"), ("--pred", "p_cat"):
        assert explained("average_precision_score", PETS, *flags) == pytest.approx(5 / 6)
    assert explained("roc_auc_score", PETS, "--pred", "p_cat") == pytest.approx(5 / 6)
    assert "--set beta=2" in explained("fbeta_score", PETS)


def test_the_earlier_class_s_scores_keep_their_order_and_their_sign(explained):
    assert explained("roc_auc_score", table("truth,p_a", "abb", [3e-20, 2e-20, 1e-20])) == 1
    assert explained("hinge_loss", table("truth,score_a", "aab", [0.5, 1, 0.25])) == pytest.approx(1.75 / 3)


def test_one_class_of_several_against_the_rest(explained):
    text = table("truth,a,b,c", "abcb", [0.5, 0.2, 0.1, 0.3], [0.3, 0.6, 0.5, 0.4], [0.2, 0.2, 0.4, 0.3])
    fpr, tpr, _ = explained("roc_curve", text, "--set", "pos_label=b")
    assert sk.auc(fpr, tpr) == 0.75
    assert "--set multi_class=ovo" in explained("roc_auc_score", text)


@pytest.mark.parametrize(
    "text",
    [
        table("x,y,cluster", *zip(*POINTS, strict=True), CLUSTERS),
        table("id,cluster,width,height", range(1, 6), [0, 0, 0, 1, 1], *zip(*POINTS, strict=True)),
        table("x1,x2,target,pred", *zip(*POINTS, strict=True), [0, 1, 0, 1, 0], CLUSTERS),
        table("长,宽,类别", *zip(*POINTS, strict=True), CLUSTERS),
    ],
)
def test_points_are_found_by_their_names(text, explained):
    expected = pytest.approx(sk.silhouette_score(POINTS, CLUSTERS))
    assert explained("silhouette_score", text) == expected
    assert result(upload(visited("silhouette_score"), text)) == expected
    elsewhere = upload(visited("accuracy_score"), text)
    send(elsewhere, {"do": "go", "page": "silhouette_score"})
    assert result(elsewhere) == expected
    send(elsewhere, {"do": "go", "page": "compare"})
    send(elsewhere, {"do": "go", "page": "silhouette_score"})
    assert result(elsewhere) == expected


def test_points_can_be_named_on_the_command_line(explained):
    text = table("a,b,c,k", *zip(*POINTS, strict=True), [9, 1, 8, 2, 7], [0, 0, 0, 1, 1])
    assert "--true A,B" in explained("davies_bouldin_score", text)
    for flags in ("--true", "a,b", "--pred", "k"), ("--true", "k", "--pred", "a,b"):
        assert explained("davies_bouldin_score", text, *flags) == pytest.approx(
            sk.davies_bouldin_score(POINTS, CLUSTERS)
        )


@pytest.mark.parametrize("header", ["y,x", "tpr,fpr"])
def test_a_curve_s_axes_are_found_by_name(header, explained):
    text = table(header, [0, 1, 1], [0, 0.5, 1])
    assert explained("auc", text) == result(upload(visited("auc"), text)) == 0.75


def test_labels_and_scores_are_not_taken_for_a_curve(explained):
    text = table("y_true,y_score", [0, 0, 1], [0.1, 0.4, 0.8])
    assert "--true" in explained("auc", text)
    assert "roc_auc_score" in plain(
        upload(visited("auc"), text).metric_page("auc").editor.shown.unfit.phrase, "en"
    )


def test_items_are_paired_by_name(explained):
    text = table(
        "true_a,true_b,true_c,score_c,score_a,score_b",
        [3, 0],
        [0, 1],
        [1, 2],
        [0.1, 0.9],
        [0.2, 0.3],
        [0.7, 0.5],
    )
    expected = pytest.approx(sk.ndcg_score([[3, 0, 1], [0, 1, 2]], [[0.2, 0.7, 0.1], [0.3, 0.5, 0.9]]))
    assert explained("ndcg_score", text) == expected
    assert result(upload(visited("ndcg_score"), text)) == expected
    one_list = explained("ndcg_score", table("relevance,score", [3, 0], [0.2, 0.7]))
    assert one_list == pytest.approx(sk.ndcg_score([[3, 0]], [[0.2, 0.7]]))
