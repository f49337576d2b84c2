"""The terms that all prose uses. Their words are in `locales/*/glossary.toml`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from metrics_core.locales import Phrase, lookup

# By group and in teaching order, each term with the metric whose page shows it at work, if one does.
GROUPS: dict[str, dict[str, str]] = {
    "basics": {
        "sample": "",
        "actual_class": "confusion_matrix",
        "predicted_class": "confusion_matrix",
        "actual_value": "mean_absolute_error",
        "positive_class": "precision_score",
        "negative_class": "precision_score",
        "score": "roc_auc_score",
        "threshold": "roc_curve",
        "predicted_positive": "precision_score",
        "proportion": "",
        "sample_weight": "accuracy_score",
        "baseline": "r2_score",
        "chance": "cohen_kappa_score",
        "maximum": "",
        "loss": "log_loss",
        "cost": "fbeta_score",
        "class_imbalance": "balanced_accuracy_score",
        "multilabel": "hamming_loss",
    },
    "labels": {
        "confusion_matrix": "confusion_matrix",
        "true_positive": "confusion_matrix",
        "false_positive": "confusion_matrix",
        "false_negative": "confusion_matrix",
        "true_negative": "confusion_matrix",
        "type_i_error": "false_positive_rate",
        "type_ii_error": "false_negative_rate",
        "accuracy": "accuracy_score",
        "error_rate": "zero_one_loss",
        "precision": "precision_score",
        "recall": "recall_score",
        "sensitivity": "recall_score",
        "true_positive_rate": "roc_curve",
        "specificity": "specificity_score",
        "false_positive_rate": "false_positive_rate",
        "false_negative_rate": "false_negative_rate",
        "npv": "negative_predictive_value",
        "prevalence": "confusion_matrix",
        "f1": "f1_score",
        "harmonic_mean": "f1_score",
        "balanced_accuracy": "balanced_accuracy_score",
        "jaccard": "jaccard_score",
        "kappa": "cohen_kappa_score",
        "likelihood_ratio": "class_likelihood_ratios",
        "youden": "youden_j_score",
        "cost_matrix": "expected_cost",
        "cost_curve": "minimum_expected_cost",
        "support": "classification_report",
        "macro": "f1_score",
        "micro": "f1_score",
        "weighted": "f1_score",
    },
    "thresholds": {
        "roc_curve": "roc_curve",
        "auc": "roc_auc_score",
        "pr_curve": "precision_recall_curve",
        "break_even": "precision_recall_curve",
        "average_precision": "average_precision_score",
        "one_vs_rest": "roc_auc_score",
        "ks": "ks_statistic",
        "lift": "lift_at_depth",
    },
    "probabilities": {
        "log_loss": "log_loss",
        "natural_logarithm": "log_loss",
        "logit": "log_loss",
        "brier": "brier_score_loss",
        "prediction_bias": "brier_score_loss",
        "calibration": "calibration_curve",
        "reliability_diagram": "calibration_curve",
        "top_k": "top_k_accuracy_score",
        "margin": "hinge_loss",
        "machine_precision": "log_loss",
    },
    "regression": {
        "residual": "r2_score",
        "absolute_error": "mean_absolute_error",
        "squared_error": "mean_squared_error",
        "mae": "mean_absolute_error",
        "mse": "mean_squared_error",
        "rmse": "root_mean_squared_error",
        "r2": "r2_score",
        "variance": "explained_variance_score",
        "covariance": "matthews_corrcoef",
        "median": "median_absolute_error",
        "quantile": "mean_pinball_loss",
        "outlier": "median_absolute_error",
        "deviance": "mean_tweedie_deviance",
        "adjusted_r2": "adjusted_r2_score",
        "huber_loss": "huber_loss",
        "correlation": "pearsonr",
        "rank_correlation": "spearmanr",
        "naive_forecast": "mean_absolute_scaled_error",
        "mase": "mean_absolute_scaled_error",
    },
    "clustering": {
        "cluster": "rand_score",
        "contingency_table": "mutual_info_score",
        "entropy": "normalized_mutual_info_score",
        "mutual_information": "mutual_info_score",
        "rand_index": "rand_score",
        "homogeneity": "homogeneity_score",
        "completeness": "completeness_score",
        "purity": "purity_score",
        "centroid": "calinski_harabasz_score",
        "inertia": "inertia_score",
        "silhouette": "silhouette_score",
    },
    "ranking": {
        "rank": "dcg_score",
        "relevance": "dcg_score",
        "dcg": "dcg_score",
        "ndcg": "ndcg_score",
        "query": "mean_average_precision",
        "cut_off": "precision_at_k",
        "reciprocal_rank": "mean_reciprocal_rank",
        "interpolated_precision": "eleven_point_average_precision",
    },
    "fairness": {
        "sensitive_feature": "demographic_parity_difference",
        "selection_rate": "demographic_parity_difference",
        "demographic_parity": "demographic_parity_difference",
        "equal_opportunity": "equal_opportunity_difference",
        "equalized_odds": "equalized_odds_difference",
    },
    "text": {
        "token": "corpus_bleu",
        "reference_text": "corpus_bleu",
        "ngram": "rouge_n_score",
        "clipped_count": "corpus_bleu",
        "brevity_penalty": "corpus_bleu",
        "common_subsequence": "rouge_l_score",
        "edit_distance": "wer",
        "word_error_rate": "wer",
        "character_error_rate": "cer",
        "named_entity": "entity_f1_score",
        "bio_tags": "entity_f1_score",
        "perplexity": "perplexity",
    },
    "vision": {
        "bounding_box": "box_iou",
        "iou": "box_iou",
        "mask": "dice_score",
        "dice": "dice_score",
        "pixel_accuracy": "mean_iou",
        "detection": "voc_map_score",
        "iou_threshold": "voc_map_score",
        "duplicate_detection": "voc_map_score",
    },
    "uncertainty": {
        "confidence_interval": "wilson_interval",
        "p_value": "mcnemar_test",
        "significance_level": "mcnemar_test",
        "standard_error": "paired_ttest",
        "bootstrap": "bootstrap_interval",
        "cross_validation": "corrected_ttest",
    },
}


@dataclass(frozen=True, slots=True)
class Term:
    id: str
    group: str
    metric: str
    name: str
    other_names: tuple[str, ...]

    @property
    def meaning(self) -> Phrase:
        return Phrase(f"glossary.terms.{self.id}.meaning")


@cache
def terms(lang: str) -> dict[str, Term]:
    words = lookup("glossary.terms", lang)
    return {
        id: Term(id, group, metric, words[id]["name"], tuple(words[id].get("also", ())))
        for group, members in GROUPS.items()
        for id, metric in members.items()
    }
