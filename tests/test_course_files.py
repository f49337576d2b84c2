"""The files that students bring for course exercises."""

import json
import re

import pytest
from course.uncertainty import corrected
from editing import answer, drawn, editor, go, option, restarted, score, send, typed, upload, visited
from scipy import stats

import metrics_core as mc
from metrics_core.locales import plain
from metrics_core.practice.variations import variations
from metrics_ui.cli import main
from metrics_ui.formats import FORMATS

MASE, PARITY = "mean_absolute_scaled_error", "demographic_parity_difference"
FORECASTS = "actual,forecast\n125,122\n130,126\n128,131\n"
SERIES = (
    "month,actual,forecast\nJan,100,\nFeb,110,\nMar,105,\nApr,120,\nMay,125,122\nJun,130,126\nJul,128,131\n"
)
FOLDS = [0.81, 0.79, 0.83, 0.8], [0.84, 0.83, 0.84, 0.85]


def table(**columns):
    return "\n".join(",".join(map(str, row)) for row in [columns, *zip(*columns.values(), strict=True)])


@pytest.fixture
def explained(tmp_path, capfd):
    def run(metric, text, *flags):
        (path := tmp_path / "table.csv").write_text(text, encoding="utf-8")
        status = main(["explain", metric, str(path), "--format", "json", *flags])
        out, said = capfd.readouterr()
        return None if status else json.loads(out), said

    return run


def test_a_test_keeps_the_files_order_and_says_whose_columns_it_has():
    text = table(label=[1, 0] * 4, model_A=[0, 1, 0, 0, 1, 0, 1, 0], model_B=[1, 0, 1, 0, 1, 0, 1, 1])
    session = upload(visited("compare"), text)
    assert [contender.name for contender in session.compare.comparison.contenders] == ["A", "B"]
    assert "such as F1" in drawn(session)
    session = restarted(send(session, {"do": "open_test"}))
    reading = editor(session).reading
    # The rows are A correct and A wrong, and the first column is B correct.
    assert (reading.true.tolist(), reading.predicted.tolist()) == ([4, 3], [1, 0])
    assert (
        plain(editor(session).dataset.table.notes[0], "en")
        == "Model A is “model_A”, and model B is “model_B”."
    )
    assert "from the table on Compare" in drawn(session)


def test_models_keep_their_case_and_are_matched_without_it():
    text = table(y_true=[0, 1], XGBoost_pred=[0, 1], xgboost_proba=[0.2, 0.7], predSVM=[1, 1])
    assert [name.replace("_", "") for name in upload(visited("compare"), text).data.latest.models] == [
        "XGBoost",
        "SVM",
    ]


@pytest.mark.parametrize("page", ["compare", "paired_ttest"])
def test_compare_tests_scores_by_fold(page):
    text = table(fold=[1, 2, 3, 4], model_A=FOLDS[0], model_B=FOLDS[1])
    session = go(upload(visited(page), text), "compare")
    assert session.question is None and "0.8075 ± 0.0171" in drawn(session).replace("0.01708", "0.0171")
    expected = {
        "paired_ttest": stats.ttest_rel(*FOLDS).pvalue,
        "corrected_ttest": corrected(*FOLDS, n_train=3, n_test=1),
    }
    for test, p in expected.items():
        send(go(session, "compare"), {"do": "open_test", "test": test, "pair": [1, 2]})
        assert score(session) == p and editor(session).reading.true.tolist() == FOLDS[0]


def test_folds_may_have_more_models_but_no_gaps():
    columns = {"fold": [1, 2, 3, 4], "svm": FOLDS[0], "tree": FOLDS[1]}
    assert (
        len(upload(visited("compare"), table(**columns, knn=[0.7, 0.8, 0.7, 0.9])).compare.folds.pairs) == 3
    )
    session = upload(visited("compare"), table(**columns, knn=[0.7, "", 0.7, 0.9]))
    assert "“knn” needs a score" in plain(session.question.phrase, "en")


def test_a_typed_history_outlives_an_upload_and_an_examples_does_not():
    session = upload(visited(MASE, option("y_train", "100 110 105 120"), option("sp", "2")), FORECASTS)
    assert score(session) == (10 / 3) / 7.5
    assert score(send(session, {"do": "import", "what": "encoding", "text": "utf_8"})) == (10 / 3) / 7.5
    assert editor(upload(visited(MASE), FORECASTS)).view.options["y_train"] == ""


def test_the_rows_before_the_first_forecast_can_be_the_history(explained):
    session = answer(upload(visited(MASE), SERIES), "Use these 4 rows as the history")
    assert score(session) == 1 / 3
    assert editor(send(session, {"do": "undo"})).view.height == 7
    assert "--history-rows" in explained(MASE, SERIES)[1]
    assert "--set y_train" in explained(MASE, SERIES, "--skip-incomplete")[1]
    result, _ = explained(MASE, SERIES, "--history-rows")
    assert result["value"] == pytest.approx(1 / 3) and result["inputs"]["y_train"] == [100, 110, 105, 120]


def test_the_preview_says_what_a_page_makes_of_a_column():
    text = table(gender="MMFF", y_true=[1, 1, 1, 1], y_pred=[1, 1, 1, 0])
    assert "selected>Here: Group<" in drawn(upload(visited("equal_opportunity_difference"), text))


def test_a_correlation_has_no_actual_values(explained):
    _, said = explained("pearsonr", table(height=[160, 165, 172], weight=[50, 58, 59]))
    assert "x: “height”. y: “weight”." in said


@pytest.mark.parametrize(("text", "is_said"), [("3 2 0 1 (5 relevant)", True), ("R N R (4 relevant)", False)])
def test_an_assumed_grade_is_stated(text, is_said):
    session = visited("ndcg_score", {"do": "paste", "row": 0, "column": 0, "are_lists": True, "text": text})
    assert ("has grade 1" in drawn(session)) == is_said


AUDIT = {"gender": "MMMMFFFF", "hired": [1, 1, 0, 1, 0, 1, 0, 0]}


@pytest.mark.parametrize("name", ["hired", "outcome", "y_pred"])
@pytest.mark.parametrize("page", [PARITY, "accuracy_score"])
def test_demographic_parity_needs_no_actual_classes(page, name, explained):
    text = table(gender=AUDIT["gender"], **{name: AUDIT["hired"]})
    session = go(upload(visited(page), text), PARITY)
    assert score(session) == 0.5 and "TP" not in editor(session).reading.derivation.to_text()
    assert "y_true" not in editor(session).reading.code(editor(session).metric)
    assert score(restarted(send(session, {"do": "trace_row", "row": 0}, typed(0, 1, "0")))) == 0.25
    for flags in [], ["--pred", name, "--group", "gender"]:
        result, _ = explained(PARITY, text, *flags)
        assert result["value"] == 0.5 and list(result["inputs"]) == ["y_pred", "sensitive_features"]


def test_the_decisions_are_asked_for_among_several_columns():
    session = upload(visited(PARITY), table(**AUDIT, married=[0, 1] * 4))
    assert score(answer(session, "hired")) == 0.5
    slider = send(session, {"do": "play"}).metric_page(PARITY).slider
    assert [stop.score for stop in slider.stops] == [0.25, 0.5]


def test_a_working_without_actual_classes_prints_and_is_diagnosed():
    call = {"y_pred": AUDIT["hired"], "sensitive_features": list(AUDIT["gender"])}
    derivation = mc.demographic_parity_difference(None, **call)
    assert all(write(derivation, "zh", None) for _, write in FORMATS.values())
    assert {finding.value for finding in variations(derivation)} >= {-0.5, 0.25}
    with pytest.raises(mc.InputError, match="needs each sample's actual class"):
        mc.equal_opportunity_difference(None, **call)


@pytest.mark.parametrize(
    ("page", "noun"), [("ndcg_score", "query"), ("mean_average_precision", "query"), ("paired_ttest", "fold")]
)
def test_a_row_has_one_noun_on_its_page_and_in_exports(page, noun):
    session = visited(page, {"do": "trace_row", "row": 0})
    for text in drawn(session), editor(session).reading.derivation.to_html():
        assert f">{noun.title()}<" in text and not re.search(r">Sample<|[Ss]ample \d", text)
    assert f"What {noun} 1 contributes" in drawn(session)
