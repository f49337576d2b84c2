"""A second model's predictions as a table's third column."""

import json

import pytest
from editing import answer, editor, go, is_own, pasted, restarted, score, send, typed, upload, visited

import metrics_core as mc
from metrics_ui import cli
from metrics_ui.table.kinds import view_of
from metrics_ui.table.links import from_token, to_token
from metrics_ui.table.reading import read

TEST = "mcnemar_test"
ROWS = "1\t1\t0\n1\t1\t0\n1\t1\t0\n1\t1\t0\n1\t0\t1"
THREE_MODELS = b"y_true,pred_svm,pred_tree,pred_knn\n1,1,1,0\n1,1,1,0\n1,1,1,0\n0,0,0,1\n1,0,1,1\n"


def test_a_pasted_table_is_edited_kept_and_linked():
    session = visited(TEST, pasted(ROWS))
    assert score(session) == score(restarted(session)) == 0.375
    send(session, typed(4, 2, "0"))
    saved = from_token(to_token(editor(session).view, "starter"))
    assert score(session) == read(view_of(saved.dataset, saved.metric)).derivation.value == 0.125


def test_a_table_of_one_model_can_be_given_a_second():
    session = go(visited("accuracy_score", pasted("1\t1\n1\t1\n1\t1\n1\t1\n1\t0")), TEST)
    send(session, editor(session).shown.unfit.fixes[0].event, pasted("0\n0\n0\n0\n1", 0, 2))
    assert is_own(session) and score(session) == 0.375


def test_of_three_models_the_two_are_asked_for():
    session = visited(TEST)
    upload(session, THREE_MODELS)
    answer(session, "svm")
    answer(session, "knn")
    assert score(session) == score(restarted(session)) == 0.375


def test_a_second_model_may_give_probabilities():
    session = visited(TEST)
    upload(session, b"y_true,svm_pred,knn_proba\n1,1,0.2\n1,1,0.3\n1,1,0.1\n0,0,0.8\n1,0,0.9\n")
    assert (
        is_own(session) and score(session) == mc.mcnemar_test([1] * 5, [1, 1, 1, 1, 0], [0, 0, 0, 0, 1]).value
    )


@pytest.mark.parametrize(("second", "expected"), [("pred_knn", 0.375), ("pred_tree", 1)])
def test_the_command_line_names_both_models(tmp_path, capsys, second, expected):
    path = tmp_path / "models.csv"
    path.write_bytes(THREE_MODELS)
    assert not cli.main(
        ["explain", TEST, str(path), "--pred", "pred_svm", "--pred-b", second, "--format", "json"]
    )
    assert json.loads(capsys.readouterr().out)["value"] == pytest.approx(expected)
