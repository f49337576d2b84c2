"""Finding a metric from what people really type."""

import pytest

from metrics_core.locales import LANGUAGES, lookup
from metrics_ui.pages.home.search import best_match, find


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("IoU", ["jaccard_score"]),
        ("查全率", ["recall_score", "precision_recall_fscore_support", "precision_recall_curve"]),
        ("cross entropy", ["log_loss"]),
        ("ＭＳＥ", ["mean_squared_error"]),
        ("f1_score", ["f1_score"]),
        ("clustering rand", ["adjusted_rand_score", "rand_score"]),
        ("AUROC", ["roc_auc_score"]),
        (
            "R2",
            [
                "d2_log_loss_score",
                "r2_score",
                "d2_absolute_error_score",
                "d2_pinball_score",
                "d2_tweedie_score",
            ],
        ),
        (
            "准确率",
            [
                "accuracy_score",
                "precision_score",
                "balanced_accuracy_score",
                "top_k_accuracy_score",
                "rand_score",
            ],
        ),
        ("zebra", []),
    ],
)
def test_search(query, names):
    assert [name for found in find(query).values() for name in found] == names


@pytest.mark.parametrize(
    ("name", "queries"),
    [
        ("f1_score", ["weighted F1", "f1score", "宏F1", "F-1", "sklearn.metrics.f1_score"]),
        ("cohen_kappa_score", ["cohens kappa", "Cohen’s kappa", "kapa"]),
        ("r2_score", ["r^2", "R²"]),
        ("roc_curve", ["false positive rate", "ROC曲线"]),
        ("roc_auc_score", ["auc"]),
        ("recall_score", ["how to calculate the recall", "召回率怎么算"]),
        ("confusion_matrix", ["confusion matirx", "混淆距阵"]),
        ("accuracy_score", ["accurracy", "准确率"]),
        (None, ["bleu", "", "!!!"]),
    ],
)
def test_enter_opens_what_was_meant(name, queries):
    assert [best_match(query) for query in queries] == [name] * len(queries)


def test_every_metric_is_found_by_each_of_its_names(metric):
    for lang in LANGUAGES:
        for query in (
            metric.name,
            lookup(f"{metric.name}.title", lang),
            *lookup(f"{metric.name}.synonyms", lang),
        ):
            assert any(metric.name in names for names in find(query).values()), query
