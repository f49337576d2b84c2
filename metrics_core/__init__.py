"""scikit-learn's metrics, each returning its value together with the arithmetic behind it.

The examples in each function's help assume `import metrics_core as mc`.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from metrics_core.derivation import Derivation
from metrics_core.inputs.counts import from_counts
from metrics_core.inputs.errors import InputError
from metrics_core.metrics.clustering.adjusted_mutual_info import adjusted_mutual_info_score
from metrics_core.metrics.clustering.mutual_info import (
    completeness_score,
    homogeneity_completeness_v_measure,
    homogeneity_score,
    mutual_info_score,
    normalized_mutual_info_score,
    v_measure_score,
)
from metrics_core.metrics.clustering.pairs import (
    adjusted_rand_score,
    fowlkes_mallows_score,
    pair_confusion_matrix,
    rand_score,
)
from metrics_core.metrics.geometry.centres import calinski_harabasz_score, davies_bouldin_score
from metrics_core.metrics.geometry.silhouette import silhouette_samples, silhouette_score
from metrics_core.metrics.labels.accuracy import accuracy_score, hamming_loss, zero_one_loss
from metrics_core.metrics.labels.agreement import cohen_kappa_score, matthews_corrcoef
from metrics_core.metrics.labels.balanced_accuracy import balanced_accuracy_score
from metrics_core.metrics.labels.confusion import confusion_matrix, multilabel_confusion_matrix
from metrics_core.metrics.labels.diagnostic import (
    false_negative_rate,
    false_positive_rate,
    negative_predictive_value,
    specificity_score,
)
from metrics_core.metrics.labels.likelihood_ratios import class_likelihood_ratios
from metrics_core.metrics.labels.rates import confusion_rates, screening_rates
from metrics_core.metrics.labels.ratios import (
    f1_score,
    fbeta_score,
    jaccard_score,
    precision_recall_fscore_support,
    precision_score,
    recall_score,
)
from metrics_core.metrics.labels.report import classification_report
from metrics_core.metrics.probabilities.brier import brier_score_loss, d2_brier_score
from metrics_core.metrics.probabilities.hinge import hinge_loss
from metrics_core.metrics.probabilities.log_loss import d2_log_loss_score, log_loss
from metrics_core.metrics.probabilities.top_k import top_k_accuracy_score
from metrics_core.metrics.ranking.gain import dcg_score, ndcg_score
from metrics_core.metrics.ranking.label_ranks import (
    coverage_error,
    label_ranking_average_precision_score,
    label_ranking_loss,
)
from metrics_core.metrics.regression.absolute import (
    max_error,
    mean_absolute_error,
    mean_absolute_percentage_error,
)
from metrics_core.metrics.regression.deviance import (
    d2_tweedie_score,
    mean_gamma_deviance,
    mean_poisson_deviance,
    mean_tweedie_deviance,
)
from metrics_core.metrics.regression.explained import explained_variance_score, r2_score
from metrics_core.metrics.regression.median import median_absolute_error
from metrics_core.metrics.regression.pinball import (
    d2_absolute_error_score,
    d2_pinball_score,
    mean_pinball_loss,
)
from metrics_core.metrics.regression.squared import (
    mean_squared_error,
    mean_squared_log_error,
    root_mean_squared_error,
    root_mean_squared_log_error,
)
from metrics_core.metrics.thresholds.areas import auc
from metrics_core.metrics.thresholds.average_precision import average_precision_score
from metrics_core.metrics.thresholds.curves import (
    confusion_matrix_at_thresholds,
    det_curve,
    precision_recall_curve,
    roc_curve,
)
from metrics_core.metrics.thresholds.roc_auc import roc_auc_score

if TYPE_CHECKING:
    from metrics_core.custom.decorator import metric
    from metrics_core.custom.functions import count as count
    from metrics_core.custom.functions import exp as exp
    from metrics_core.custom.functions import log as log
    from metrics_core.custom.functions import max as max
    from metrics_core.custom.functions import maximum as maximum
    from metrics_core.custom.functions import mean as mean
    from metrics_core.custom.functions import median as median
    from metrics_core.custom.functions import min as min
    from metrics_core.custom.functions import minimum as minimum
    from metrics_core.custom.functions import sqrt as sqrt
    from metrics_core.custom.functions import sum as sum
    from metrics_core.custom.functions import where as where
    from metrics_core.custom.value import FormulaError
    from metrics_core.practice.diagnosis import Finding, diagnose
else:
    # These are imported when they are first wanted, since a score has no need of them.
    _LATER = {
        "practice.diagnosis": "Finding diagnose",
        "custom.decorator": "metric",
        "custom.value": "FormulaError",
        "custom.functions": "count exp log max maximum mean median min minimum sqrt sum where",
    }

    def __getattr__(name: str) -> object:
        """A metric that is in the catalogue need not be listed here."""
        for module, names in _LATER.items():
            if name in names.split():
                return getattr(import_module(f"{__name__}.{module}"), name)
        may_be_metric = not name.startswith("_") and not find_spec(f"{__name__}.{name}")
        if may_be_metric and (record := import_module(f"{__name__}.registry").METRICS.get(name)):
            return record.function
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__, *" ".join(_LATER.values()).split()})


__all__ = [
    "Derivation",
    "Finding",
    "FormulaError",
    "InputError",
    "accuracy_score",
    "adjusted_mutual_info_score",
    "adjusted_rand_score",
    "auc",
    "average_precision_score",
    "balanced_accuracy_score",
    "brier_score_loss",
    "calinski_harabasz_score",
    "class_likelihood_ratios",
    "classification_report",
    "cohen_kappa_score",
    "completeness_score",
    "confusion_matrix",
    "confusion_matrix_at_thresholds",
    "confusion_rates",
    "coverage_error",
    "d2_absolute_error_score",
    "d2_brier_score",
    "d2_log_loss_score",
    "d2_pinball_score",
    "d2_tweedie_score",
    "davies_bouldin_score",
    "dcg_score",
    "det_curve",
    "diagnose",
    "explained_variance_score",
    "f1_score",
    "false_negative_rate",
    "false_positive_rate",
    "fbeta_score",
    "fowlkes_mallows_score",
    "from_counts",
    "hamming_loss",
    "hinge_loss",
    "homogeneity_completeness_v_measure",
    "homogeneity_score",
    "jaccard_score",
    "label_ranking_average_precision_score",
    "label_ranking_loss",
    "log_loss",
    "matthews_corrcoef",
    "max_error",
    "mean_absolute_error",
    "mean_absolute_percentage_error",
    "mean_gamma_deviance",
    "mean_pinball_loss",
    "mean_poisson_deviance",
    "mean_squared_error",
    "mean_squared_log_error",
    "mean_tweedie_deviance",
    "median_absolute_error",
    "metric",
    "multilabel_confusion_matrix",
    "mutual_info_score",
    "ndcg_score",
    "negative_predictive_value",
    "normalized_mutual_info_score",
    "pair_confusion_matrix",
    "precision_recall_curve",
    "precision_recall_fscore_support",
    "precision_score",
    "r2_score",
    "rand_score",
    "recall_score",
    "roc_auc_score",
    "roc_curve",
    "root_mean_squared_error",
    "root_mean_squared_log_error",
    "screening_rates",
    "silhouette_samples",
    "silhouette_score",
    "specificity_score",
    "top_k_accuracy_score",
    "v_measure_score",
    "zero_one_loss",
]
