"""scikit-learn's metrics, each returning its value together with the arithmetic behind it."""

from metrics_core.derivation import Derivation
from metrics_core.inputs.errors import InputError
from metrics_core.metrics.clustering.adjusted_mutual_info import adjusted_mutual_info_score
from metrics_core.metrics.labels.accuracy import accuracy_score
from metrics_core.metrics.labels.balanced_accuracy import balanced_accuracy_score
from metrics_core.metrics.labels.ratios import f1_score, jaccard_score, precision_score, recall_score
from metrics_core.metrics.probabilities.log_loss import log_loss
from metrics_core.metrics.probabilities.top_k import top_k_accuracy_score
from metrics_core.metrics.regression.absolute import (
    max_error,
    mean_absolute_error,
    mean_absolute_percentage_error,
)
from metrics_core.metrics.regression.median import median_absolute_error
from metrics_core.metrics.regression.squared import (
    mean_squared_error,
    mean_squared_log_error,
    root_mean_squared_error,
    root_mean_squared_log_error,
)
from metrics_core.practice.diagnosis import Finding, diagnose

__all__ = [
    "Derivation",
    "Finding",
    "InputError",
    "accuracy_score",
    "adjusted_mutual_info_score",
    "balanced_accuracy_score",
    "diagnose",
    "f1_score",
    "jaccard_score",
    "log_loss",
    "max_error",
    "mean_absolute_error",
    "mean_absolute_percentage_error",
    "mean_squared_error",
    "mean_squared_log_error",
    "median_absolute_error",
    "precision_score",
    "recall_score",
    "root_mean_squared_error",
    "root_mean_squared_log_error",
    "top_k_accuracy_score",
]
