"""Oracles for the scores that scikit-learn lacks, from their definitions."""

import math

import numpy as np
import sklearn.metrics

# Each rate is the mean of the first of these conditions, among the samples that meet the second.
RATES = {
    "specificity_score": lambda actual, predicted: (~predicted, ~actual),
    "negative_predictive_value": lambda actual, predicted: (~actual, ~predicted),
    "false_positive_rate": lambda actual, predicted: (predicted, ~actual),
    "false_negative_rate": lambda actual, predicted: (~predicted, actual),
}


def rate(name, true, predicted, pos_label=1, average="binary"):
    # It refuses the calls that recall does.
    sklearn.metrics.recall_score(true, predicted, pos_label=pos_label, average=average, zero_division=0)
    true, predicted = np.asarray(true), np.asarray(predicted)
    if true.ndim == 2:
        sides = true == 1, predicted == 1
    else:
        classes = [pos_label] if average == "binary" else np.union1d(true, predicted)
        sides = [np.column_stack([side == label for label in classes]) for side in (true, predicted)]
    counted, among = RATES[name](*sides)
    columns = [(counted, among)] if average == "micro" else zip(counted.T, among.T, strict=True)
    defined = [met[within].mean() for met, within in columns if within.any()]
    return np.mean(defined) if defined else math.nan


def f_of_means(true, predicted, beta=1, **options):
    options["average"] = "macro"
    p, r, *_ = sklearn.metrics.precision_recall_fscore_support(true, predicted, **options)
    return (1 + beta**2) * p * r / (beta**2 * p + r) if beta**2 * p + r else 0.0
