"""Typed confusion matrices and contingency tables: worked from their counts, either way round."""

import json
import re

import numpy as np
import pytest
from editing import counted, drawn, editor, go, layout, pasted, restarted, score, send, visited
from sklearn import metrics
from test_oracle import run

from metrics_core.engine.counts import table_of
from metrics_core.locales import plain
from metrics_ui.cli import main
from metrics_ui.table.links import from_file, from_token, to_file

COLUMNS = {"do": "truth_axis", "axis": "columns"}
CLEAR = {"do": "clear"}
THREE = [[25, 5, 2], [3, 32, 4], [1, 0, 15]]
# Figure 16.4 of Manning, Raghavan and Schütze, as classes by clusters.
MANNING = [[5, 1, 2], [1, 4, 0], [0, 1, 3]]


def text_of(cells):
    return "\n".join("\t".join(map(str, line)) for line in cells)


def samples(cells):
    cells = np.array(cells)
    return np.indices(cells.shape).reshape(2, -1).repeat(cells.ravel(), axis=1)


def with_counts(metric, cells, *first):
    return visited(metric, layout("matrix"), *first, CLEAR, pasted(text_of(cells)))


def on_screen(session):
    found = re.findall(r'value="(\d*)"[^>]*data-count="(\d+),', drawn(session))
    return [[int(text) for text, row in found if row == n] for n in dict.fromkeys(row for _, row in found)]


def lit(session):
    cells = re.findall(r'<td class="lit">.*?data-count="(\d+),(\d+)"', drawn(session), re.DOTALL)
    return {(int(row), int(column)) for row, column in cells}


def pictured(session):
    """The large numbers of the first picture, line by line."""
    marks = [m for m in session.current.pictures[0].marks if m["kind"] == "text" and m["size"] > 14]
    lines = sorted({m["y"] for m in marks}, reverse=True)
    return [[int(m["text"]) for m in sorted(marks, key=lambda m: m["x"]) if m["y"] == y] for y in lines]


def test_a_matrix_is_worked_from_its_counts_however_large():
    session = with_counts("accuracy_score", [[4 * 10**9, 10**9], [2 * 10**9, 3 * 10**9]])
    assert score(session) == 0.7
    assert table_of(editor(session).reading.derivation.rows).total == 10**10


@pytest.mark.parametrize("metric", ["f1_score", "accuracy_score", "cohen_kappa_score", "rand_score"])
def test_the_working_names_no_samples(metric):
    assert not re.search(r"[Ss]amples? \d+(,|\))", drawn(with_counts(metric, THREE)))


def test_the_truth_may_be_typed_in_the_columns():
    session = with_counts("recall_score", THREE, COLUMNS)
    true, predicted = samples(np.transpose(THREE))
    expected = metrics.recall_score(true, predicted, average="macro")
    assert score(session) == expected
    assert on_screen(session) == pictured(session) == THREE
    assert run(editor(session).reading.code(editor(session).metric)) == pytest.approx(expected)


def test_turning_the_table_changes_no_score_and_swapping_its_headings_moves_no_count():
    session = with_counts("balanced_accuracy_score", THREE)
    assert score(send(session, COLUMNS)) == metrics.balanced_accuracy_score(*samples(THREE))
    turned = np.transpose(THREE).tolist()
    assert on_screen(session) == turned
    send(session, {"do": "transpose"})
    assert on_screen(session) == turned
    assert score(session) == metrics.balanced_accuracy_score(*samples(turned))


@pytest.mark.parametrize("is_typed", [True, False])
def test_one_orientation_serves_the_grid_the_working_and_the_picture(is_typed):
    session = visited("cohen_kappa_score")
    true, predicted = samples(THREE)
    rows = "y_true,y_pred\n" + "\n".join(f"{a},{b}" for a, b in zip(true, predicted, strict=True))
    send(
        session,
        {"do": "paste_table", "text": text_of(THREE) if is_typed else rows},
        layout("matrix"),
        COLUMNS,
    )
    turned = np.transpose(THREE).tolist()
    grid = next(b for s in session.current.working.document.sections for b in s.blocks if hasattr(b, "rows"))
    worked = [[int(entry.text[0].text) for entry in row[1:4]] for row in grid.rows[:3]]
    assert on_screen(session) == pictured(session) == worked == turned


@pytest.mark.parametrize(("metric", "cells"), [("f1_score", THREE), ("rand_score", [[5, 1, 2], [1, 4, 0]])])
def test_the_orientation_is_kept(metric, cells):
    session = with_counts(metric, cells, COLUMNS)
    assert on_screen(restarted(session)) == cells
    for saved in from_token(session.current.token), from_file(to_file(editor(session).view, "").encode()):
        opened = visited(metric)
        opened.open_saved(saved)
        assert on_screen(opened) == cells
        assert score(opened) == editor(session).reading.derivation.value


@pytest.mark.parametrize("first", [(), (COLUMNS,)])
def test_tracing_lights_the_cells_that_a_count_adds_up(first):
    session = visited("precision_score")
    send(session, {"do": "paste_table", "text": text_of(THREE)}, *first)
    send(session, {"do": "trace", "cell": "fp:1", "depth": 0})
    assert lit(session) == ({(1, 0), (1, 2)} if first else {(0, 1), (2, 1)})


@pytest.mark.parametrize(
    "text",
    [
        "\tcluster 1\tcluster 2\tcluster 3\nx\t5\t1\t2\no\t1\t4\t0\nd\t0\t1\t3",
        "cluster 1  cluster 2  cluster 3\nx 5 1 2\no 1 4 0\nd 0 1 3",
        "  x o d\ncluster 1 5 1 0\ncluster 2 1 4 1\ncluster 3 2 0 3",
        "class  x  o  d  All\ncluster\n1  5  1  0  6\n2  1  4  1  6\n3  2  0  3  5\nAll  8  5  4  17",
        "类别,簇1,簇2,簇3\n甲,5,1,2\n乙,1,4,0\n丙,0,1,3",
    ],
)
def test_a_pasted_contingency_table_gives_the_books_answers(text):
    session = visited("rand_score", {"do": "paste_table", "text": text})
    assert score(session) == 92 / 136
    assert score(go(session, "homogeneity_score")) == metrics.homogeneity_score(*samples(MANNING))
    assert round(editor(go(session, "normalized_mutual_info_score")).reading.derivation.value, 2) == 0.36


@pytest.mark.parametrize(
    "text",
    ["true,cluster\n0,1\n0,1\n1,0", "id,true,cluster\n1,0,1\n2,0,1\n3,1,0", "true,kmeans,ward\na,0,1\nb,0,1"],
)
def test_samples_are_not_taken_for_a_contingency_table(text):
    assert visited("rand_score", {"do": "paste_table", "text": text}).data.latest.counts is None


def test_a_contingency_table_grows_and_shrinks_on_either_side():
    session = with_counts("completeness_score", [[5, 1], [1, 4]])
    send(session, {"do": "add_column", "side": "clusters"}, counted(0, 2, "2"))
    assert score(session) == metrics.completeness_score(*samples([[5, 1, 2], [1, 4, 0]]))
    send(
        session,
        {"do": "add_column"},
        counted(2, 2, "3"),
        {"do": "remove_column", "side": "clusters", "index": 1},
    )
    assert on_screen(session) == pictured(session) == [[5, 2], [1, 0], [0, 3]]
    assert "contingency table" in plain(editor(go(session, "f1_score")).shown.unfit.phrase, "en")


def test_compare_scores_the_counts():
    session = go(with_counts("f1_score", [[4 * 10**9, 10**9], [2 * 10**9, 3 * 10**9]]), "compare")
    assert float(session.compare.comparison.results["accuracy_score"][0]) == 0.7
    assert not re.search(r"[Ss]amples? \d", drawn(session))


def test_the_command_line_works_from_the_counts(tmp_path, capsys):
    path = tmp_path / "table.txt"
    path.write_text("\tcluster 1\tcluster 2\nx\t5000000\t1000000\no\t0\t4000000\nd\t0\t0", encoding="utf-8")
    assert not main(["explain", "homogeneity_score", str(path)])
    assert f"{metrics.homogeneity_score(*samples([[5, 1], [0, 4]])):.4f}" in capsys.readouterr().out


@pytest.mark.parametrize(
    "names", [["Iris-setosa", "Iris-versicolor", "Iris-virginica"], ["x" * 100, "y", "z"]]
)
def test_long_class_names_hide_no_count(names):
    renames = [{"do": "name_class", "index": n, "text": name} for n, name in enumerate(names)]
    session = send(with_counts("f1_score", THREE), *renames)
    picture = session.current.pictures[0]
    assert pictured(session) == THREE and picture.left_margin <= 130
    assert len(names[0]) == 100 or set(names) <= {mark.get("text") for mark in picture.marks}


def test_the_switch_answers_which_way_a_bare_matrix_was_printed():
    session = visited("balanced_accuracy_score", {"do": "paste_table", "text": text_of(THREE)})
    event = re.search(r"data-send='([^']*)'>columns<", drawn(session))[1]
    assert on_screen(send(session, json.loads(event))) == THREE
    assert score(session) == metrics.balanced_accuracy_score(*samples(np.transpose(THREE)))
