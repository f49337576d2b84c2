"""Youden's J, the PPV at a prevalence, costs, purity and inertia."""

import math
from fractions import Fraction

import numpy as np
import pytest
from editing import editor, option, restarted, score, send, typed, upload, visited

import metrics_core as mc
from metrics_core.charts.figures import pictures_of
from metrics_core.locales import plain
from metrics_core.registry import METRICS
from metrics_core.snippet import counts_call
from metrics_core.tables.parsed import Counts
from metrics_ui.cli import main
from metrics_ui.pages.metric.options_html import options_html
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.editor import TableEditor
from metrics_ui.table.kinds import view_of
from metrics_ui.table.matrix_option import matrix_classes
from metrics_ui.table.option_grid import grid_cells, grid_text

CLINIC = [1, 1, 1, 1, 0, 0, 0, 0, 0, 0], [1, 1, 1, 0, 1, 1, 0, 0, 0, 0]
COSTS = [[0, 1], [5, 0]]
SCORES = [1, 1, 0, 0, 1, 0, 0, 0], [0.9, 0.8, 0.7, 0.5, 0.4, 0.3, 0.2, 0.1]


def cost(row, column, text):
    return {"do": "option", "name": "cost_matrix", "cell": [row, column], "text": text}


def problems(session):
    return [plain(problem.phrase, "en") for problem in editor(session).reading.problems]


def test_textbook_exercises():
    manning = mc.from_counts([[5, 1, 0], [1, 4, 1], [2, 0, 3]], ["x", "o", "d"], [1, 2, 3], truth="columns")
    assert mc.purity_score(*manning).exact == Fraction(12, 17)
    test = mc.from_counts([[90, 10], [9, 91]], ["ill", "well"], positive="ill")
    assert mc.ppv_at_prevalence(*test, prevalence=0.01).exact == Fraction(90, 981)
    assert mc.youden_j_score(*test).exact == Fraction(81, 100)
    gains = mc.from_counts([[150, 40], [60, 250]], ["+", "-"])
    assert mc.expected_cost(*gains, cost_matrix=[[-1, 100], [1, 0]]).exact == Fraction(3910, 500)


def test_a_table_takes_its_costs_in_sorted_order_unless_labels_are_given():
    table = mc.from_counts([[3, 1], [2, 4]], [1, 0])
    assert mc.expected_cost(*table, cost_matrix=COSTS).exact == Fraction(7, 10)
    assert mc.expected_cost(*table, cost_matrix=[[0, 5], [1, 0]], labels=[1, 0]).exact == Fraction(7, 10)


def test_a_class_that_no_sample_has_may_have_costs():
    assert mc.expected_cost([1, 1], [1, 1], cost_matrix=[[0, 1], [5, 2]]).value == 2
    table = mc.from_counts([[1, 0, 1], [0, 0, 0], [0, 0, 2]], list("abc"))
    assert mc.expected_cost(*table, cost_matrix=[[0, 1, 8], [1, 0, 1], [1, 1, 0]]).value == 2


def test_the_cost_curve_passes_through_the_normalised_cost():
    d = mc.expected_cost(*CLINIC, cost_matrix=COSTS)
    assert [d.quantity(id).exact({}) for id in ("probability_cost", "normalised_cost")] == [
        Fraction(20, 26),
        Fraction(7, 26),
    ]
    curve = pictures_of(mc.minimum_expected_cost(*SCORES, fn_cost=5))[1]
    (dot,) = [mark for mark in curve.marks if mark["kind"] == "dot" and mark["size"]]
    assert (dot["x"], dot["y"]) == pytest.approx((15 / 20, 2 / 20))


@pytest.mark.parametrize(
    ("costs", "words"),
    [
        ({"fn_cost": 5}, "The cheapest threshold is 0.4:"),
        ({"fn_cost": 1}, "The cheapest threshold is 0.8:"),
        ({"fn_cost": 2}, "2 thresholds tie"),
        ({"fn_cost": 0}, "above every score"),
    ],
)
def test_the_working_names_the_cheapest_threshold(costs, words):
    assert words in mc.minimum_expected_cost(*SCORES, **costs).to_text()


@pytest.mark.parametrize(
    ("d", "notice"),
    [
        (mc.youden_j_score([0, 0], [0, 1]), "no_positives"),
        (mc.ppv_at_prevalence([1, 1], [0, 1], prevalence=0.1), "no_negatives"),
        (mc.ppv_at_prevalence([1, 0], [0, 0], prevalence=0.1), "nobody_tests_positive"),
    ],
)
def test_what_is_undefined_is_nan_with_a_notice(d, notice):
    assert math.isnan(d.value) and [each.id for each in d.notices] == [notice]


@pytest.mark.parametrize(
    ("options", "id"),
    [
        ({"cost_matrix": [0, 1]}, "cost_matrix.square"),
        ({"cost_matrix": [[0, 1], [5]]}, "cost_matrix.square"),
        ({"cost_matrix": [["a", 1], [5, 0]]}, "cost_matrix.square"),
        ({"cost_matrix": [[0, np.nan], [5, 0]]}, "cost_matrix.finite"),
        ({"cost_matrix": [[0]]}, "cost_matrix.size"),
        ({"cost_matrix": COSTS, "labels": [0, 2]}, "cost_matrix.unlisted"),
    ],
)
def test_costs_that_do_not_fit_are_refused(options, id):
    with pytest.raises(mc.InputError) as refusal:
        mc.expected_cost(*CLINIC, **options)
    assert refusal.value.id == id and refusal.value.message("zh")
    for fix in refusal.value.fixes:
        assert math.isfinite(mc.expected_cost(*CLINIC, **options | fix).value)


def test_inertia_takes_one_cluster_or_one_for_each_point():
    points = [[0], [2], [5], [9]]
    assert [mc.inertia_score(points, labels).value for labels in ([0] * 4, [0, 0, 1, 1], [0, 1, 2, 3])] == [
        46,
        10,
        0,
    ]


def test_purity_of_many_clusters_needs_no_dense_table():
    assert mc.purity_score(np.arange(200_000), np.arange(200_000) // 2).value == 0.5


@pytest.mark.parametrize(
    ("d", "answer", "id"),
    [
        (mc.purity_score([0, 0, 0, 1, 1], [0, 0, 1, 2, 2]), 0.8, "inverse_purity"),
        (mc.expected_cost(*CLINIC, cost_matrix=COSTS), 7, "total_cost_given"),
        (mc.expected_cost(*CLINIC, cost_matrix=COSTS), 1.1, "costs_transposed"),
        (mc.ppv_at_prevalence(*CLINIC, prevalence=0.1), "8/35", "ppv_of_other_class"),
        (mc.ppv_at_prevalence(*CLINIC, prevalence=0.1), 0.75, "base_rate_neglected"),
    ],
)
def test_each_trap_is_named(d, answer, id):
    assert id in [finding.id for finding in mc.diagnose(d, answer)]


def test_a_typed_cost_stays_with_its_classes():
    session = visited("expected_cost", cost(1, 0, "8"))
    assert "Cost of predicting sick as healthy" in options_html(editor(session), [], False)
    assert score(session) == 1 and score(restarted(session)) == 1
    assert score(send(session, {"do": "language", "lang": "zh"})) == 1
    link = {"do": "arrive", "address": f"/expected_cost#data={session.metric_page('expected_cost').token}"}
    assert score(visited("expected_cost", link)) == 1


def test_a_bad_cost_is_named_and_kept():
    session = visited("expected_cost", cost(1, 0, 'x], "y'))
    assert "predicting “sick” as “healthy”" in problems(session)[0]
    assert score(send(session, cost(0, 1, "1/2"), cost(1, 0, "2"))) == 0.3


def test_a_new_class_is_offered_costs():
    session = visited("expected_cost", typed(0, 1, "unsure"), {"do": "take_literally"})
    (problem,) = editor(session).reading.problems
    assert score(send(session, problem.fixes[0].event)) == 0.8


@pytest.mark.parametrize("text", ["[[0, 1], [5, 0]]", "0,1;5,0", "0 1; 5 0", "0，1；5，0"])
def test_a_matrix_can_be_written_in_several_ways(text):
    assert score(visited("expected_cost", cost(0, 0, "9"), option("cost_matrix", text))) == 0.7


def test_a_grid_keeps_whatever_was_typed():
    cells = [["", "0,5"], ['a"]; \\', "1 000"]]
    assert grid_cells(grid_text(cells)) == cells


def test_the_command_takes_a_cost_matrix(tmp_path, capsys):
    file = tmp_path / "clinic.csv"
    file.write_text("y_true,y_pred\n" + "".join(f"{y},{p}\n" for y, p in zip(*CLINIC, strict=True)))
    main(["explain", "expected_cost", str(file), "--set", "cost_matrix=0,1;5,0"])
    assert "EC = T/n = 7/10 = 0.7" in capsys.readouterr().out


@pytest.mark.parametrize("costs", [COSTS, [[0, 1, 1], [9, 0, 1], [5, 1, 0]]])
def test_the_program_for_a_table_takes_the_costs_in_the_same_order(costs):
    table, names = mc.from_counts([[3, 1, 0], [2, 4, 0], [0, 0, 0]], list("cab")), {}
    exec(counts_call(METRICS["expected_cost"], table, {"cost_matrix": costs}), names)
    assert names["score"] == mc.expected_cost(*table, cost_matrix=costs).value == 0.7


def test_the_grid_of_costs_follows_the_order_of_typed_counts():
    editor = TableEditor(METRICS["expected_cost"])
    counts = Counts(("sick", "healthy"), (("8", "2"), ("10", "80")))
    editor.data.put_first(Dataset(counts=counts, layout="matrix"), "expected_cost")
    assert matrix_classes(editor.view) == editor.matrix.names == ["sick", "healthy"]
    editor.handle({"do": "option", "name": "cost_matrix", "cell": [0, 1], "text": "5"})
    assert editor.reading.derivation.value == (2 * 5 + 10) / 100


@pytest.mark.parametrize("names", [("1", "0"), ("fraud", "genuine")])
def test_costs_follow_the_table_between_the_matrix_and_the_cheapest_threshold(names):
    rows = "".join(f"{names[1 - y]},{p}\n" for y, p in zip(*SCORES, strict=True))
    session = upload(visited("minimum_expected_cost"), f"y_true,prob_{names[0]}\n{rows}")
    send(session, option("fn_cost", "5"), option("fp_cost", "2"), {"do": "go", "page": "expected_cost"})
    session.data.amend(editor(session).dataset.selecting(threshold=0.5), "expected_cost")
    assert score(session) == (5 * 1 + 2 * 2) / 8
    actual = sorted(names).index(names[0])
    send(session, cost(actual, 1 - actual, "7"))
    assert score(session) == (7 * 1 + 2 * 2) / 8
    dataset = editor(session).dataset.without_options("fn_cost", "fp_cost")
    options = view_of(dataset, METRICS["minimum_expected_cost"]).options
    assert (options["fn_cost"], options["fp_cost"]) == ("7", "2")


def test_each_of_the_tied_thresholds_is_recognised():
    data = [1, 0, 1, 1, 0, 0, 1, 0], [0.9, 0.8, 0.7, 0.55, 0.5, 0.4, 0.3, 0.2]
    derivation = mc.minimum_expected_cost(*data, fn_cost=4, fp_cost=2)
    for threshold in 0.55, 0.3:
        assert "threshold_given" in [finding.id for finding in mc.diagnose(derivation, threshold)]


def test_costs_outlive_a_paste_of_the_same_classes_and_a_diagonal_is_said_to_be_left_out():
    rows = "y_true,y_score\n1,0.9\n0,0.8\n1,0.3\n0,0.1\n"
    session = send(upload(visited("expected_cost"), rows), cost(1, 0, "5"), cost(0, 1, "2"))
    assert score(upload(session, rows + "0,0.2\n")) == (5 + 2) / 5
    send(session, cost(1, 1, "1"), {"do": "go", "page": "minimum_expected_cost"})
    assert score(session) == 2 / 5
    assert [hint.key for hint in editor(session).reading.hints] == ["sheet.hint.error_costs"]
    send(session, {"do": "go", "page": "expected_cost"})
    assert score(upload(session, "y_true,y_pred\ncat,dog\ndog,dog\n")) == 1 / 2
