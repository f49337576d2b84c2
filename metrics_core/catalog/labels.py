"""Metrics of predicted classes."""

from __future__ import annotations

import math

from metrics_core.catalog.records import LABELS, NORMALIZE, Example, Inputs, Metric, Option
from metrics_core.metrics.labels.accuracy import accuracy_score
from metrics_core.metrics.labels.averaging import AVERAGES
from metrics_core.metrics.labels.balanced_accuracy import balanced_accuracy_score
from metrics_core.metrics.labels.ratios import f1_score, jaccard_score, precision_score, recall_score

_ONE_CLASS = Inputs("y_true", "y_pred", "classes")
_ANY_LABELS = Inputs("y_true", "y_pred", "classes", widens_by="label")

_AVERAGING = Option("average", "choice", AVERAGES), Option("pos_label", "class"), LABELS
_RATIO_OPTIONS = *_AVERAGING, Option("zero_division", "choice", ("warn", 0, 1, math.nan))

_THREE_CLASSES = Example("starter", [0, 1, 2, 0, 1, 2], [0, 2, 1, 0, 0, 1], {"average": "macro"})
_UNEVEN = Example("uneven", [0, 0, 0, 0, 1, 1, 2], [0, 0, 1, 1, 1, 2, 2], {"average": "macro"})
_SCREENING = Example("binary", [1, 1, 1, 1, 0, 0, 0, 0, 0, 0], [1, 1, 0, 0, 1, 0, 0, 0, 0, 0])
_RARE_CLASS = Example("rare", [0, 0, 0, 0, 0, 0, 0, 0, 0, 1], [0] * 10)
_TAGS = [[1, 0, 1], [0, 1, 0]], [[1, 0, 1], [1, 1, 0]]

METRICS = (
    Metric(
        accuracy_score,
        _ANY_LABELS,
        (NORMALIZE,),
        (
            Example("starter", [0, 1, 2, 3], [0, 2, 1, 3]),
            _RARE_CLASS,
            Example("multilabel", *_TAGS),
            Example("weights", ["cat", "dog", "dog"], ["cat", "dog", "cat"], {"sample_weight": [1, 1, 3]}),
        ),
        pictures=("matrix", "class_sizes"),
    ),
    Metric(
        precision_score,
        _ANY_LABELS,
        _RATIO_OPTIONS,
        (
            _THREE_CLASSES,
            _SCREENING,
            Example("timid", [1, 1, 1, 1, 0, 0], [1, 0, 0, 0, 0, 0]),
            Example("never_predicted", [0, 1, 2], [0, 1, 1], {"average": "macro"}),
        ),
        pictures=("outcome_matrix", "ratios"),
    ),
    Metric(
        recall_score,
        _ANY_LABELS,
        _RATIO_OPTIONS,
        (
            _THREE_CLASSES,
            _SCREENING,
            Example("eager", [1, 1, 0, 0, 0, 0], [1] * 6),
            Example(
                "positive",
                ["ill", "ill", "well", "well", "well", "well"],
                ["ill", "well", "well", "well", "well", "well"],
                {"pos_label": "ill"},
            ),
        ),
        pictures=("outcome_matrix", "ratios"),
    ),
    Metric(
        f1_score,
        _ANY_LABELS,
        _RATIO_OPTIONS,
        (
            _THREE_CLASSES,
            _UNEVEN,
            _SCREENING,
            Example(
                "multilabel",
                [[1, 0, 1], [0, 1, 0], [1, 1, 1]],
                [[1, 0, 1], [1, 1, 0], [0, 0, 1]],
                {"average": "samples"},
            ),
        ),
        pictures=("outcome_matrix", "ratios"),
    ),
    Metric(
        balanced_accuracy_score,
        _ONE_CLASS,
        (Option("adjusted", "flag"),),
        (
            Example("starter", [0, 1, 0, 0, 1, 0], [0, 1, 0, 0, 0, 1]),
            _RARE_CLASS,
            Example("adjusted", [0, 0, 1, 1, 2, 2], [0, 1, 1, 2, 0, 1], {"adjusted": True}),
            Example("predicted_only", [0, 0, 1, 1], [0, 2, 1, 1]),
        ),
        pictures=("matrix", "ratios"),
    ),
    Metric(
        jaccard_score,
        _ANY_LABELS,
        (*_AVERAGING, Option("zero_division", "choice", ("warn", 0, 1))),
        (
            _THREE_CLASSES,
            _SCREENING,
            Example("multilabel", *_TAGS, {"average": "samples"}),
            Example("empty", [0, 0, 0], [0, 0, 0]),
        ),
        pictures=("outcome_matrix", "ratios"),
    ),
)
