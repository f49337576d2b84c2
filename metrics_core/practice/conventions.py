"""The conventions that a problem's answer depends on, for its statement to spell out."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.locales import Phrase
from metrics_core.metrics.records import SPECIAL_KINDS
from metrics_core.registry import Example, Metric

_COUNTING_STEPS = ("outcomes.positive", "fairness.matrices")
# The metrics whose every problem states a rule.
_ALWAYS = {
    "natural_log": (
        "log_loss d2_log_loss_score mean_squared_log_error root_mean_squared_log_error mean_poisson_deviance "
        "mean_gamma_deviance d2_tweedie_score mutual_info_score normalized_mutual_info_score "
        "adjusted_mutual_info_score homogeneity_score completeness_score v_measure_score"
    ),
    "no_interpolation": "average_precision_score",
    "trapezoids": "auc",
    "with_background": "mean_iou",
    "symmetric": "symmetric_mean_absolute_percentage_error",
    "fraction": (
        "mean_absolute_percentage_error symmetric_mean_absolute_percentage_error "
        "weighted_absolute_percentage_error"
    ),
    "naive_scale": "mean_absolute_scaled_error",
    "half_square": "huber_loss",
    "mean_ranks": "spearmanr",
    "quantile": "d2_pinball_score",
    "gains": "dcg_score ndcg_score",
    "exponential_gains": "exponential_ndcg_score",
    "worst_rank": "coverage_error label_ranking_average_precision_score",
}
# The metrics that state a rule if some scores tie.
_TIES = {
    "top_k_accuracy_score": "later_first",
    "roc_auc_score": "half_pair",
    "dcg_score": "tied_gains",
    "ndcg_score": "tied_gains",
    "label_ranking_loss": "tie_is_wrong",
}


def conventions(metric: Metric, data: Example, derivation: Derivation) -> list[Phrase]:
    if metric.inputs.kind == "detections":
        return [Phrase(f"blanks.rule.{rule}") for rule in _of_detections(metric, data)]
    rules = [*_of_table(metric, data), *_of_formula(metric, data)]
    return [*_positive_class(metric, derivation), *[Phrase(f"blanks.rule.{rule}") for rule in rules]]


def two_classes(derivation: Derivation) -> dict[str, object]:
    """The `positive` and `negative` class of a working that counts the outcomes of two; else nothing."""
    facts = next((step.facts for step in derivation.steps if step.id in _COUNTING_STEPS), None)
    return {side: facts[side] for side in ("positive", "negative")} if facts else {}


def _positive_class(metric: Metric, derivation: Derivation) -> Iterator[Phrase]:
    predicted = derivation.inputs[1]
    if metric.inputs.kind == "scores" and (name := derivation.scored_class):
        is_probability = predicted.symbol is not None and predicted.symbol.id == "probability"
        rule = "decision" if metric.name == "hinge_loss" else "probability" if is_probability else "score"
        yield Phrase(f"blanks.rule.{rule}", name=name)
    elif classes := two_classes(derivation):
        yield Phrase("blanks.rule.positive", name=classes["positive"])


def _of_detections(metric: Metric, data: Example) -> Iterator[str]:
    is_coco = metric.name == "coco_map_score"
    if "iou_threshold" not in data.options:
        yield "iou_ten" if is_coco else "iou_half"
    if "inclusive" not in data.options:
        yield "coco_boxes" if is_coco else "voc_boxes"
    yield "one_match"
    if "interpolation" not in data.options:
        yield "coco_points" if is_coco else "all_points"


def _of_table(metric: Metric, data: Example) -> Iterator[str]:
    """The sentences that say how to read a problem's columns."""
    if metric.inputs.kind in SPECIAL_KINDS:
        return
    has_columns = np.ndim(data.predicted) == 2
    if has_columns and metric.inputs.kind == "numbers":
        yield "outputs_weighted" if "multioutput" in data.options else "outputs"
    elif np.ndim(data.true) == 2 and metric.inputs.widens_by != "item":
        yield "label_sets"
    elif metric.inputs.widens_by == "item" and len(data.true) > 1:
        yield "queries"
    elif has_columns and metric.name == "hinge_loss":
        yield "decisions"
    elif metric.name == "brier_score_loss":
        yield "brier_columns" if has_columns else "brier_column"
    if "sample_weight" in data.options:
        has_median = metric.name in ("median_absolute_error", "d2_absolute_error_score")
        yield from ("weights", "weighted_median") if has_median else ("weights",)


def _of_formula(metric: Metric, data: Example) -> Iterator[str]:
    yield from (rule for rule, names in _ALWAYS.items() if metric.name in names.split())
    if metric.name in _TIES and any(len(set(row)) < len(row) for row in np.atleast_2d(data.predicted)):
        yield _TIES[metric.name]
    if "k" in data.options and metric.inputs.kind == "relevance":
        yield "first_places"
    if "zero_division" in metric.defaults and "average" in data.options:
        yield "zero_division"
    if metric.name == "balanced_accuracy_score" and set(data.predicted) - set(data.true):
        yield "absent_class"
    if metric.inputs.kind == "box" and not data.options.get("inclusive"):
        yield "no_added_pixel"
    if "weights" in data.options:
        yield data.options["weights"]
    if "average_method" in metric.defaults and "average_method" not in data.options:
        yield "arithmetic"
    if metric.inputs.kind == "points" and "metric" not in data.options:
        yield "euclidean"
    if metric.name == "silhouette_score" and min(map(list(data.true).count, data.true)) == 1:
        yield "alone"
