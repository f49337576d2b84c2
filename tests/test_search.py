"""Finding a page from what people really type."""

import pytest
from editing import drawn, send, visited

from metrics_core.locales import LANGUAGES, lookup
from metrics_ui.pages.home.search import find


def found(query):
    return [f"#{entry.term}" if entry.term else entry.page for entry in find(query)]


@pytest.mark.parametrize(
    ("page", "queries"),
    [
        (
            "f1_score",
            ["weighted F1", "f1score", "宏F1", "F-1", "sklearn.metrics.f1_score", "weightedf1score"],
        ),
        ("cohen_kappa_score", ["cohens kappa", "Cohen’s kappa", "kapa", "kappa系数"]),
        ("r2_score", ["r^2", "R²", "r squared", "R方"]),
        ("false_positive_rate", ["false positive rate", "what is a type I error", "false alarms", "误报"]),
        ("false_negative_rate", ["how many did it miss", "type 2 error", "type II errors", "第二类错误"]),
        ("false_negative_rate", ["how many sick people did the test miss", "模型漏掉了多少病人"]),
        ("precision_score", ["presicion", "percision", "pre", "PPV", "精确律"]),
        ("recall_score", ["查全率", "how to calculate the recall", "召回率怎么算", "招回率", "sensitivity"]),
        ("specificity_score", ["specifity", "TNR", "特异性"]),
        ("roc_curve", ["roc", "ROC曲线"]),
        ("roc_auc_score", ["auc", "AUROC", "auc-roc", "ＲＯＣ　ＡＵＣ"]),
        ("confusion_matrix", ["confusion matirx", "混淆距阵", "false negative"]),
        ("accuracy_score", ["accurracy", "准确率", "how accurate"]),
        ("log_loss", ["logloss", "cross entropy", "交叉熵loss"]),
        ("rand_score", ["clustering rand"]),
        ("rates", ["2x2", "2×2", "sensitivity specificity prevalence", "四格表"]),
        ("glossary", ["glossary", "术语"]),
        ("formulas", ["formulas", "cheat sheet", "公式"]),
        ("learn", ["which metric should I use", "入门"]),
        ("#residual", ["residuals", "残差"]),
    ],
)
def test_what_was_meant_comes_first(page, queries):
    assert {query: found(query)[:1] for query in queries} == {query: [page] for query in queries}


@pytest.mark.parametrize("query", ["zebra", "meteor", "comet score", "", "!!!", "天气真好"])
def test_nothing_is_found_for_what_is_not_here(query):
    assert found(query) == []


def test_other_meanings_follow_the_likeliest():
    assert found("准确率")[:2] == ["accuracy_score", "precision_score"]
    assert found("ＭＳＥ") == ["mean_squared_error"]
    assert "#type_ii_error" in found("type 2 eror") and "#type_i_error" not in found("type 2 eror")
    assert "#support" in found("what does support mean")
    assert {"mean_absolute_error", "r2_score"} <= set(found("regression"))


def test_every_metric_is_found_by_each_of_its_names(metric):
    for lang in LANGUAGES:
        assert found(lookup(f"{metric.name}.title", lang))[0] == metric.name
        for query in metric.name, *lookup(f"{metric.name}.synonyms", lang):
            assert metric.name in found(query), query


@pytest.mark.parametrize(
    ("query", "page"), [("type 2 error", "false_negative_rate"), ("2x2", "rates"), ("zebra", "")]
)
def test_enter_opens_the_best_match(query, page):
    assert visited("", {"do": "search", "text": query}, {"do": "open_found"}).page == page


def test_enter_opens_a_term_at_its_place():
    session = visited("", {"do": "search", "text": "residuals"}, {"do": "open_found"})
    assert (session.page, session.current.to_url()) == ("glossary", {"term": "residual"})


def test_matches_take_the_place_of_the_starting_points():
    session = visited("")
    assert "I am new to this" in drawn(session)
    html = drawn(send(session, {"do": "search", "text": "<b>recall"}))
    assert "Press Enter to open Recall" in html and "I am new" not in html and "<b>recall" not in html


@pytest.mark.parametrize("query", ["聚类效果", "聚类效果好不好", "怎么评价聚类"])
def test_asking_how_good_a_clustering_is_finds_its_metrics(query):
    assert {"silhouette_score", "adjusted_rand_score"} <= set(found(query))
