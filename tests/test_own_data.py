"""Pasting, uploading, and comparing on the learner's own data."""

import math
import random

import numpy as np
import pytest
import sklearn.metrics
from editing import (
    answer,
    data,
    drawn,
    editor,
    go,
    is_own,
    option,
    page,
    pasted,
    score,
    send,
    typed,
    upload,
    visited,
)

from metrics_core.locales import LANGUAGES, plain
from metrics_core.registry import METRICS
from metrics_core.tables.reading import parse_text
from metrics_ui.app.urls import address_of
from metrics_ui.table.importing import imported
from metrics_ui.table.kinds.base import headers

MODELS = """,id,y_true,lr_pred,lr_proba,knn_pred,fold
0,a1,1,1,0.9,1,A
1,a2,0,0,0.2,1,A
2,a3,1,0,0.4,1,A
3,a4,0,0,0.1,0,B
4,a5,1,1,0.8,1,B
5,a6,0,1,0.6,1,B
"""


@pytest.mark.parametrize(
    "text",
    [
        "[0, 1, 1, 2]\n[0, 1, 2, 2]",
        "[0, 1, 1, 2], [0, 1, 2, 2]",
        "[0 1 1 2]\n[0. 1. 2.\n 2.]",
        "array([0, 1, 1, 2])\narray([0, 1, 2, 2], dtype=int32)",
        "y_true: ['a' 'b' 'b' 'c']\ny_pred: ['a' 'b' 'c' 'c']",
        "y_pred = np.array([0, 1, 2, 2])  # it's mine\ny_true = [0] + [1] * 2 + [2]",
        "y_true = ［０，１，１，２］\ny_pred = [np.int64(0), np.int64(1), 2, 2]",
        "```python\n  y_test = pd.Series([“a”, “b”, “b”, “c”])\n  preds = ['a', 'b', 'c', 'c']\n```",
        'df = pd.DataFrame({"actual": [0, 1, 1, 2], "predicted": [0, 1, 2, 2]})',
        ">>> from sklearn.metrics import accuracy_score\n>>> a = [0, 1, 1, 2]\n>>> b = [0, 1,"
        "\n...      2, 2]\n>>> accuracy_score(a, b)\n0.75",
        "print(metrics.accuracy_score([0, 1, 1, 2], y_pred=[0, 1, 2, 2]))",
        "0\t0\n1\t1\n1\t2\n2\t2\n",
        "id\tpredicted\tactual\n1\t0\t0\n2\t1\t1\n3\t2\t1\n4\t2\t2\n",
        "0,0\n1,1\n1,2\n2,2",
        "y_true,y_pred\na,a\nb,b\nb,c\nc,c",
        "| y_true | y_pred |\n|---|---|\n| a\\|b | a\\|b |\n| b | b |\n| b | c |\n| c | c |",
        "   y_true  y_pred\n0       0       0\n1       1       1\n2       1       2\n3       2       2",
    ],
    ids=range(17),
)
def test_anything_ordinary_can_be_pasted(text):
    assert score(visited("accuracy_score", pasted(text))) == 0.75
    assert score(visited("accuracy_score", {"do": "paste_table", "text": text})) == 0.75


@pytest.mark.parametrize(
    "text",
    [
        "[1, 2.5, 7]",
        "[1.  2.5 7. ]",
        "y_pred = np.array([1, 5/2, 7])",
        "1, 2.5, 7",
        "1\n2,5\n7",
        "y_pred\n1\n2.5\n7",
    ],
)
def test_one_list_fills_the_column_it_is_pasted_into(text):
    assert score(visited("mean_absolute_error", pasted(text, column=1))) == 4 / 3


def test_a_printed_matrix_fills_a_block():
    assert score(
        visited("log_loss", pasted("[[0.5 0.5]\n [0.5 0.5]\n [0.5 0.5]\n [0.5 0.5]]", column=1))
    ) == math.log(2)


def test_lines_that_may_be_decimal_commas_are_asked_about():
    visit = visited("max_error", {"do": "clear"}, pasted("1,5\n2,9"))
    answer(visit, "Two columns")
    assert score(visit) == 7


@pytest.mark.parametrize(
    "call",
    [
        'f1_score([0, 1, 2, 0], [0, 2, 2, 0], average="weighted", labels=[2, 0], zero_division=np.nan)',
        'recall_score(["a", "b", "b"], ["a", "a", "b"], pos_label="b", sample_weight=[1, 3, 1])',
        "f1_score([[0, 1], [1, 1]], [[1, 1], [1, 1]], average='samples')",
        'log_loss(["spam", "ham", "ham"], [[0.1, 0.9], [0.9, 0.1], [0.8, 0.2]], normalize=False)',
        'log_loss(["yes", "no"], [0.8, 0.3])',
        "log_loss([1, 1], [0.8, 0.3], labels=[0, 1])",
        'top_k_accuracy_score(["2", "10"], [[0.5, 0.3, 0.2], [0.5, 0.3, 0.2]], k=1, labels=["10", "2", "3"])',
        "mean_absolute_error([[0.5, 1], [-1, 1]], [[0, 2], [-1, 2]], multioutput=[0.3, 0.7])",
        "mean_squared_error([1, 2], [1, 4])",
        'adjusted_mutual_info_score([0, 0, 1, 1, 2], ["a", "a", "b", "c", "c"], average_method="max")',
    ],
    ids=range(10),
)
def test_a_pasted_call_opens_its_metric_with_its_options(call):
    visit = visited("max_error", {"do": "paste_table", "text": call})
    assert visit.page == call.partition("(")[0]
    assert score(visit) == eval(call, {**vars(sklearn.metrics), "np": np})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("y_true = [0, 1]\ny_pred = model.predict(X)", "model.predict(X) would have to be run"),
        ("y_true = [0, 1]\ny_pred = [0, 0]\ny_pred[1] = 1", "y_pred[1] = 1"),
        ("y_true = [0, 1]\ny_pred = [0]\ny_pred.append(1)", "append"),
        ("y_true = [0, 1]\ny_pred = np.array([0, 1]) @ [1, 1]", "@ [1, 1]"),
        ("y_true = [0, 1]\ny_pred = np.array([0.2, 1.7], dtype=kind)", "never"),
        ("y_true = [0, 1]\ny_pred = __import__('pathlib').Path('ran').touch()", "never"),
        ("y_true = [0 1 ... 1 0]\ny_pred = [0 1 ... 1 1]", "in place of"),
        ("y_true = [0, 1, 1]\ny_pred = [0, 1]", "differ in length"),
        ("y_true = [0, 1\ny_pred = [0, 1]", "could not be read"),
        ("y_true = [[0] * 9999] * 9999999\ny_pred = y_true", "1,000,000 rows"),
    ],
    ids=range(10),
)
def test_code_is_never_run_or_guessed_at(text, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    visit = visited("accuracy_score", {"do": "paste_table", "text": text})
    assert words in plain(visit.importer.complaint.phrase, "en")
    assert score(visit) == 0.5 and not list(tmp_path.iterdir())


def test_roles_are_proposed_and_can_be_changed():
    visit = upload(visited("accuracy_score"), MODELS)
    roles = [(role.kind, role.model, role.label) for role in visit.data.latest.roles]
    assert [kind for kind, _, _ in roles] == [
        "ignore",
        "ignore",
        "truth",
        "prediction",
        "score",
        "prediction",
        "group",
    ]
    assert roles[4] == ("score", "lr", None) and score(answer(visit, "lr")) == 4 / 6
    send(visit, data("where", column=6, text="=B"))
    send(visit, data("choose_model", text="knn"))
    assert score(visit) == 2 / 3
    send(visit, data("kind", column=2, text="ignore"))
    assert "actual values" in plain(visit.question.phrase, "en")
    send(visit, data("kind", column=3, text="truth"))
    assert score(visit) == 1


def test_the_data_follows_the_learner_with_its_edits():
    visit = answer(upload(visited("accuracy_score"), MODELS), "lr")
    for event in typed(2, 1, "1"), {"do": "remove_row", "row": 5}:
        send(visit, event)
    assert score(go(visit, "f1_score")) == 1
    send(visit, option("average", "macro"))
    assert score(go(visit, "log_loss")) == -np.log([0.9, 0.8, 0.4, 0.9, 0.8]).mean()
    assert "lr_proba" in drawn(visit)
    assert score(go(visit, "max_error")) == 10
    assert "shows an example" in drawn(visit)
    assert go(visit, "f1_score").metric_page("f1_score").editor.view.options["average"] == "macro"
    send(visit, {"do": "import", "what": "forget"})
    assert score(visit) == 4 / 7 and not visit.data.tables


def test_an_unnamed_probability_is_asked_about():
    visit = upload(visited("log_loss"), "y,proba\n猫,0.9\n狗,0.2\n")
    assert "whose probability" in drawn(visit)
    answer(visit, "猫")
    assert score(visit) == -np.log([0.9, 0.8]).mean()


@pytest.mark.parametrize(("reply", "expected"), [("Leave", 0.5), ("keep", 2 / 3)])
def test_a_totals_row_waits_for_an_answer(reply, expected):
    visit = upload(visited("mean_absolute_error"), "name,y,pred\na,1,2\nb,2,2\n合计,3,4\n")
    assert not is_own(visit) and editor(visit).reading.derivation is None
    answer(visit, reply)
    assert score(visit) == expected


@pytest.mark.parametrize(("fix", "expected"), [(0, 1), (1, 2 / 3)])
def test_case_waits_for_an_answer(fix, expected):
    visit = upload(visited("accuracy_score"), "y,pred\ncat,cat\ncat,Cat\ndog,dog\n")
    send(visit, visit.metric_page("accuracy_score").editor.reading.problems[0].fixes[fix].event)
    assert score(visit) == expected
    assert go(visit, "balanced_accuracy_score").metric_page("balanced_accuracy_score").is_solved


def test_an_upload_enters_a_link_only_on_request():
    visit = answer(upload(visited("accuracy_score"), MODELS), "lr")
    send(visit, typed(0, 1, "0"))
    send(visit, {"do": "panel", "name": "share"})
    assert "data=" not in address_of(visit) + address_of(visit, is_shared=True)
    send(visit, {"do": "share_upload"})
    assert "data=" in address_of(visit, is_shared=True) and "data=" not in address_of(visit)


@pytest.mark.parametrize(
    "event", [{"do": "add_column"}, {"do": "add_row"}, {"do": "layout", "layout": "matrix"}, pasted("1\t0")]
)
def test_no_edit_makes_an_upload_public(event):
    visit = answer(upload(visited("accuracy_score"), MODELS), "lr")
    for step in event, {"do": "remove_column", "index": 0}, {"do": "layout", "layout": "rows"}:
        send(visit, step)
        assert "data=" not in address_of(visit, is_shared=True)


def test_a_long_wide_upload_pages():
    header = "y," + ",".join(f"p_{c}" for c in range(300))
    visit = upload(
        visited("top_k_accuracy_score"),
        "\n".join([header, *[f"{n % 300}" + ",0.5" * 300 for n in range(600)]]),
    )
    send(visit, {"do": "columns", "first": 290})
    html = page(visit.metric_page("top_k_accuracy_score"))
    assert html.count("data-column=") == 50 * 11 and "y_score 299, row 50" in html
    assert score(visit) == 2 / 300


def names(comparison):
    return [contender.name for contender in comparison.contenders]


def values(comparison, name):
    return [float(result) for result in comparison.results[name]]


def test_the_comparison_agrees_with_scikit_learn():
    comparison = upload(visited("compare"), MODELS).compare.comparison
    truth, predictions = [1, 0, 1, 0, 1, 0], ([1, 0, 0, 0, 1, 1], [1, 1, 1, 0, 1, 1])
    assert names(comparison) == ["lr", "knn"] and "max_error" not in comparison.results
    specificities = [sklearn.metrics.recall_score(truth, p, pos_label=0) for p in predictions]
    assert values(comparison, "specificity_score") == pytest.approx(specificities)
    others = [name for name in comparison.results if name != "specificity_score"]
    for name in [name for name in others if METRICS[name].inputs.kind != "scores"]:
        assert values(comparison, name) == pytest.approx(
            [getattr(sklearn.metrics, name)(truth, p) for p in predictions]
        )
    assert math.isnan(values(comparison, "log_loss")[1])


def test_groups_stand_side_by_side_and_each_value_opens_its_working():
    visit = upload(visited("compare"), MODELS)
    send(visit, {"do": "by", "text": "6"})
    assert names(visit.compare.comparison) == ["A", "B"]
    assert values(visit.compare.comparison, "recall_score") == [0.5, 1]
    send(visit, {"do": "open_working", "metric": "recall_score", "contender": 0})
    assert (visit.page, score(visit)) == ("recall_score", 0.5)


def test_the_threshold_makes_the_predictions():
    visit = upload(visited("compare"), MODELS)
    send(visit, {"do": "threshold", "text": "40"})
    assert values(visit.compare.comparison, "recall_score")[0] == 1
    send(visit, {"do": "open_working", "metric": "precision_score", "contender": 0})
    assert score(visit) == 0.75


@pytest.mark.parametrize(
    ("example", "metric", "row"), [("classes", "log_loss", 3), ("numbers", "mean_squared_error", 6)]
)
def test_the_examples_disagree_over_the_row_that_they_say(example, metric, row):
    comparison = visited("compare", {"do": "example", "id": example}).compare.comparison
    (lead,) = [lead for lead in comparison.leads if METRICS[metric] in lead.metrics]
    assert ([line.row for line in lead.lines], lead.rows_decide) == ([row], True)


def test_a_rows_cost_is_what_mending_it_would_gain():
    model = upload(visited("compare"), MODELS).compare.comparison.contenders[0]
    assert model.costs(METRICS["f1_score"]) == pytest.approx([0, 0, 6 / 7 - 2 / 3, 0, 0, 0.8 - 2 / 3])


def test_a_typed_table_can_be_compared():
    visit = visited("log_loss", {"do": "compare_table"})
    assert values(visit.compare.comparison, "log_loss") == pytest.approx([0.21616187468057912])


def test_any_choice_of_roles_gives_a_page():
    rng = random.Random(0)
    tables = [
        MODELS,
        MODELS.replace("0.4", "x"),
        "a,b,c\n1.5,2,cat\n3,4,dog\n",
        "y,p_a,p_b,p_c,w\na,.1,.2,.7,1\nb,.5,.5,0,0\nc,1,0,0,2\n",
    ]
    for table in tables * 3:
        visit = upload(visited("compare"), table)
        for turn in range(45):
            column = rng.randrange(len(visit.data.latest.roles))
            kind = rng.choice(["ignore", "truth", "prediction", "score", "weight", "group"])
            events = [
                data("kind", column=column, text=kind),
                data(
                    rng.choice(["label", "model", "positive", "choose_model"]),
                    column=column,
                    text=rng.choice(["", "1", "a", "lr"]),
                ),
                data("where", column=column, text=rng.choice(["", "=A", "=1"])),
                data("values", text=rng.choice(["classes", "numbers"])),
                {"do": "import", "what": "header", "text": rng.choice(["True", "True", "False"])},
                {"do": "go", "page": rng.choice(["compare"] * 12 + list(METRICS))},
                {"do": "threshold", "text": "3"}
                if visit.page == "compare"
                else typed(rng.randrange(4), 1, "1"),
                {"do": "by", "text": str(column)}
                if visit.page == "compare"
                else {"do": "remove_row", "row": 0},
            ]
            send(visit, rng.choice(events))
            visit.lang = LANGUAGES[turn % 2]
            assert drawn(visit)


@pytest.mark.parametrize("name", ["kmeans", "dbscan"])
def test_a_column_named_for_a_clustering_algorithm_holds_clusters(name):
    assert imported(parse_text(f"y_true,{name}_pred\n0,1\n0,1\n1,0\n1,2\n")).kind == "groups"


SCORED_ROWS = "y_true,y_score\n1,0.9\n0,0.8\n1,0.7\n1,0.6\n0,0.5\n0,0.4\n0,0.3\n0,0.1\n"


@pytest.mark.parametrize(
    ("metric", "name"),
    [("minimum_expected_cost", "fp_cost"), ("expected_calibration_error", "n_bins"), ("huber_loss", "delta")],
)
def test_a_number_that_was_typed_as_an_option_outlives_a_new_table(metric, name):
    session = upload(visited(metric, {"do": "option", "name": name, "text": "7"}), SCORED_ROWS)
    assert editor(session).view.options[name] == "7" and is_own(session)


def test_the_number_of_bins_follows_the_table():
    session = upload(visited("expected_calibration_error"), SCORED_ROWS)
    go(send(session, {"do": "option", "name": "n_bins", "text": "4"}), "calibration_curve")
    assert editor(session).view.options["n_bins"] == "4"


def test_ks_opens_at_the_threshold_that_gives_it():
    session = upload(visited("ks_statistic"), SCORED_ROWS)
    assert session.current.figures.cut.level == 0.6


def test_a_column_that_an_edit_adds_is_not_called_by_its_number():
    session = upload(visited("f1_score"), SCORED_ROWS)
    send(session, {"do": "set", "row": 6, "column": 1, "text": "1"})
    assert headers(editor(session).view)[1].items[0].text == "y_pred"
