"""Inputs as people bring them give scikit-learn's value, or a question whose printed flags give it."""

import json
import shlex

import numpy as np
import pandas as pd
import pytest
from editing import answer, go, score, upload, visited
from sklearn import metrics

from metrics_ui.cli import main

TRUE, FIRST, SECOND = [1, 0, 1, 1, 0, 0, 1, 0], [1, 0, 0, 1, 1, 0, 0, 0], [1, 1, 1, 1, 0, 0, 1, 0]
SCORES = [0.9, 0.2, 0.4, 0.8, 0.6, 0.1, 0.3, 0.35]
SALES, FORECAST = [3.0, 5.5, 2.0, 7.0], [2.5, 5.0, 4.0, 8.0]
RMSE = "root_mean_squared_error"


@pytest.fixture
def explain(tmp_path, capsys):
    """The value, or else the lines of the refusal."""

    def run(metric, *texts, flags=""):
        paths = [tmp_path / f"{n}.txt" for n in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text, encoding="utf-8")
        status = main(["explain", metric, *map(str, paths), *shlex.split(flags), "--format", "json"])
        out, err = capsys.readouterr()
        return err.splitlines() if status else pytest.approx(json.loads(out)["value"])

    return run


def offered(lines):
    return [line[line.index(": --") + 2 :] for line in lines if ": --" in line]


def csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


@pytest.mark.parametrize(("metric", "values"), [("precision_score", FIRST), ("roc_auc_score", SCORES)])
def test_the_column_that_pandas_calls_0_is_not_the_score_of_class_0(explain, metric, values):
    text, right = pd.DataFrame({"y_test": TRUE, 0: values}).to_csv(), getattr(metrics, metric)(TRUE, values)
    (flags,) = offered(explain(metric, text))
    assert explain(metric, text, flags=flags) == right
    assert score(answer(upload(visited(metric), text), "has the predictions")) == right


def test_numbered_columns_are_classes_only_if_they_hold_scores(explain):
    scores = pd.DataFrame({"y_test": TRUE, 0: 1 - np.array(SCORES), 1: SCORES}).to_csv()
    assert explain("roc_auc_score", scores) == metrics.roc_auc_score(TRUE, SCORES)
    labels = pd.DataFrame({"y_test": TRUE, 0: FIRST, 1: SECOND}).to_csv()
    found = [explain("f1_score", labels, flags=flags) for flags in offered(explain("f1_score", labels))]
    assert found == [metrics.f1_score(TRUE, values) for values in (FIRST, SECOND)]


@pytest.mark.parametrize(
    ("metric", "true", "models"),
    [
        ("f1_score", TRUE, {"svm": FIRST, "rf_pred": SECOND}),
        ("mean_absolute_error", SALES, {"arima": FORECAST, "prophet_forecast": SALES[::-1]}),
    ],
)
def test_a_bare_model_name_beside_a_named_prediction_is_a_second_model(explain, metric, true, models):
    text = csv(actual=true, **models)
    found = [explain(metric, text, flags=flags) for flags in offered(explain(metric, text))]
    assert found == [getattr(metrics, metric)(true, values) for values in models.values()]


def test_the_flag_for_one_of_two_rankers_names_a_column_of_the_file(explain):
    rankers = {"bm25_score": SCORES, "bert_score": SCORES[::-1]}
    text = csv(query=list("aaaabbbb"), doc=list("stuvwxyz"), relevance=TRUE, **rankers)
    found = [explain("ndcg_score", text, flags=flags) for flags in offered(explain("ndcg_score", text))]
    assert found == [metrics.ndcg_score(*np.reshape([TRUE, s], (2, 2, 4))) for s in rankers.values()]


@pytest.mark.parametrize("shape", [(4,), (2, 2)])
@pytest.mark.parametrize(
    "code",
    [
        "print(np.sqrt(mean_squared_error(a, b)))",
        "rmse = mean_squared_error(a, b) ** 0.5",
        "pow(metrics.mean_squared_error(a, b), 1 / 2)",
        "mse = mean_squared_error(a, b)\nrmse = math.sqrt(mse)",
        "F.mse_loss(torch.tensor(b), torch.tensor(a)).sqrt()",
    ],
)
def test_the_root_of_a_mean_squared_error_is_rmse(explain, code, shape):
    text = f"a = {np.reshape(SALES, shape).tolist()}\nb = {np.reshape(FORECAST, shape).tolist()}\n{code}"
    right = metrics.mean_squared_error(SALES, FORECAST) ** 0.5
    assert explain(RMSE, text) == right
    assert score(visited(RMSE, {"do": "paste_table", "text": text})) == right


@pytest.mark.parametrize("code", ["mse ** 2", "mse *= 2\nnp.sqrt(mse)", "mse = 4\nnp.sqrt(mse)"])
def test_no_other_arithmetic_makes_it_rmse(code):
    text = f"mse = mean_squared_error({SALES}, {FORECAST})\n{code}"
    assert visited(RMSE, {"do": "paste_table", "text": text}).page == "mean_squared_error"


def test_numbered_labels_with_commas_are_sets(explain):
    pairs = csv(labels=["1,2", "2", "1,3", "3"], predictions=["1", "2,3", "1,3", "3"])
    several, _ = offered(explain("hamming_loss", pairs))
    assert explain("hamming_loss", pairs, flags=several) == 2 / 12
    assert score(answer(upload(visited("hamming_loss"), pairs), "Several labels")) == 2 / 12
    assert explain("hamming_loss", pairs.replace('"1,3"', '"1,2,3"', 1)) == 3 / 12
    assert "“1,2”" in explain("hamming_loss", pairs)[0]


def test_they_stay_decimal_numbers_for_a_metric_of_numbers(explain):
    text = csv(actual=["1,2", "2", "1,3", "3"], predicted=["1", "2,3", "1,3", "3"])
    assert explain("mean_absolute_error", text) == 0.5 / 4
    session = answer(upload(visited("accuracy_score"), text), "One class")
    assert score(go(session, "mean_absolute_error")) == 0.5 / 4


def test_an_object_of_ids_and_labels_is_either_of_two_files(explain):
    ids = [f"photo{n}" for n in range(len(TRUE))]
    predicted = json.dumps(dict(zip(ids[::-1], FIRST[::-1], strict=True)))
    for true in json.dumps(dict(zip(ids, TRUE, strict=True))), csv(id=ids, label=TRUE):
        assert explain("precision_score", predicted, true) == metrics.precision_score(TRUE, FIRST)


def test_a_run_alone_is_told_to_bring_its_judgments(explain):
    said = " ".join(explain("ndcg_score", "".join(f"q1 Q0 d{n} {n} {1 / n} bm25\n" for n in range(1, 5))))
    assert "QRELS_FILE" in said and "--true" not in said
