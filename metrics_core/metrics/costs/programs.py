"""How scikit-learn gives these metrics, none of which it has by name."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from metrics_core.metrics.records import Program


def _from_rates(options: Mapping[str, Any], *lines: str) -> Program:
    counting = (
        f"matrices = multilabel_confusion_matrix(y_true, y_pred, labels=[{options['pos_label']!r}])",
        "tn, fp, fn, tp = matrices.ravel()",
        "sensitivity, specificity = tp / (tp + fn), tn / (tn + fp)",
    )
    return Program(("from sklearn.metrics import multilabel_confusion_matrix",), counting + lines)


def youden_j_score(options: Mapping[str, Any]) -> Program:
    return _from_rates(
        options, "# pycm calls this BM (informedness).", "score = sensitivity + specificity - 1"
    )


def ppv_at_prevalence(options: Mapping[str, Any]) -> Program:
    return _from_rates(
        options,
        "# In R, caret's posPredValue does this.",
        f"prevalence = {options['prevalence']!r}",
        "true_positives = prevalence * sensitivity",
        "false_positives = (1 - prevalence) * (1 - specificity)",
        "score = true_positives / (true_positives + false_positives)",
    )


def expected_cost(options: Mapping[str, Any]) -> Program:
    labels = "" if options["labels"] is None else f", labels={options['labels']!r}"
    lines = (
        f"cost_matrix = {options['cost_matrix']!r}",
        f"counts = confusion_matrix(y_true, y_pred{labels})",
        "score = (counts * cost_matrix).sum() / counts.sum()",
    )
    return Program(("from sklearn.metrics import confusion_matrix",), lines)


def minimum_expected_cost(options: Mapping[str, Any]) -> Program:
    positive = "" if options["pos_label"] is None else f", pos_label={options['pos_label']!r}"
    lines = (
        f"tn, fp, fn, tp, thresholds = confusion_matrix_at_thresholds(y_true, y_score{positive})",
        "# A threshold above every score predicts nothing positive.",
        "thresholds, fp, fn = np.r_[np.inf, thresholds], np.r_[0, fp], np.r_[tp[-1], fn]",
        f"costs = {options['fn_cost']!r} * fn + {options['fp_cost']!r} * fp",
        "threshold = thresholds[costs.argmin()]",
        "score = costs.min() / len(y_true)",
    )
    imports = "import numpy as np", "from sklearn.metrics import confusion_matrix_at_thresholds"
    return Program(imports, lines)
