"""A score whose options choose a variant, such as BLEU-2, goes by that name wherever it is shown."""

import pytest
from editing import option, visited
from lessons import playing

from metrics_core.registry import METRICS

NAMED = {
    "corpus_bleu": ("max_ngram_order", "3", "BLEU-3"),
    "rouge_n_score": ("n", "2", "ROUGE-2"),
    "fbeta_score": ("beta", "1/2", "F0.5"),
    "top_k_accuracy_score": ("k", "1", "Top-1"),
    "pass_at_k": ("k", "3", "pass@3"),
    "precision_at_k": ("k", "2", "P@2"),
    "recall_at_k": ("k", "2", "Recall@2"),
    "hit_rate_at_k": ("k", "2", "HR@2"),
    "mean_reciprocal_rank": ("k", "2", "MRR@2"),
    "mean_average_precision": ("k", "2", "MAP@2"),
    "dcg_score": ("k", "2.0", "DCG@2"),
    "ndcg_score": ("k", "2", "NDCG@2"),
    "exponential_ndcg_score": ("k", "2", "NDCG@2"),
}


@pytest.mark.parametrize("name", [name for name, metric in METRICS.items() if metric.variant])
def test_the_card_the_phones_strip_and_an_enlarged_picture_name_the_variant(name):
    key, text, variant = NAMED[name]
    regions = visited(name, option(key, text)).regions()
    assert f" · {variant}" in regions["score"]() and f'data-name="{variant}"' in regions["summary"]()
    assert regions["picture_score"]().startswith(f"{variant} ")


@pytest.mark.parametrize("text", ["", "x", "-1"])
def test_without_a_variant_the_strip_has_the_title(text):
    assert 'data-name="NDCG"' in visited("ndcg_score", option("k", text)).regions()["summary"]()


def test_a_lesson_names_the_variant_of_each_score():
    table = {"metric": "precision_at_k", "true": [[1], [0]], "predicted": [[2], [1]], "options": {"k": "2"}}
    html = playing({"part": [{"table": table, "show": ["precision_at_k(k=1)"]}]}).regions()["stop"]()
    assert html.index("P@2") < html.index("k=1")
