"""Metrics of predicted classes."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

from metrics_core.derivation import Derivation
from metrics_core.metrics.labels import diagnostic
from metrics_core.metrics.labels.accuracy import accuracy_score, hamming_loss, zero_one_loss
from metrics_core.metrics.labels.agreement import PENALTIES, cohen_kappa_score, matthews_corrcoef
from metrics_core.metrics.labels.balanced_accuracy import balanced_accuracy_score
from metrics_core.metrics.labels.confusion import (
    NORMALIZATIONS,
    confusion_matrix,
    multilabel_confusion_matrix,
)
from metrics_core.metrics.labels.counting import AVERAGES, F_AVERAGES
from metrics_core.metrics.labels.likelihood_ratios import class_likelihood_ratios
from metrics_core.metrics.labels.ratios import (
    f1_score,
    fbeta_score,
    jaccard_score,
    precision_recall_fscore_support,
    precision_score,
    recall_score,
)
from metrics_core.metrics.labels.report import classification_report
from metrics_core.metrics.records import LABELS, NORMALIZE, POS_LABEL, Example, Inputs, Metric, Option

_ONE_CLASS = Inputs("y_true", "y_pred", "classes")
_ANY_LABELS = Inputs("y_true", "y_pred", "classes", widens_by="label")

_AVERAGING = Option("average", "choice", AVERAGES), POS_LABEL, LABELS
_ZERO_DIVISION = Option("zero_division", "choice", ("warn", 0, 1, math.nan))
_RATIO_OPTIONS = *_AVERAGING, _ZERO_DIVISION
_F_OPTIONS = Option("average", "choice", F_AVERAGES), POS_LABEL, LABELS, _ZERO_DIVISION
_ORDER = Option("labels", "classes", words="ordered_labels")

_THREE_CLASSES = Example("starter", [0, 1, 2, 0, 1, 2], [0, 2, 1, 0, 0, 1], {"average": "macro"}, "animals")
_UNEVEN = Example("uneven", [0, 0, 0, 0, 1, 1, 2], [0, 0, 1, 1, 1, 2, 2], {"average": "macro"}, "animals")
_SCREENING = Example("binary", [1, 1, 1, 1, 0, 0, 0, 0, 0, 0], [1, 1, 0, 0, 1, 0, 0, 0, 0, 0])
_SPAM, _PATIENTS = _SCREENING.named("email"), _SCREENING.named("patients")
_RARE_CLASS = Example("rare", [0, 0, 0, 0, 0, 0, 0, 0, 0, 1], [0] * 10, names="patients")
_TAGS = [[1, 0, 1], [0, 1, 0]], [[1, 0, 1], [1, 1, 0]]
_MORE_TAGS = [[1, 0, 1], [0, 1, 0], [1, 1, 1]], [[1, 0, 1], [1, 1, 0], [0, 0, 1]]
_ANIMALS = (
    ["cat", "cat", "cat", "cat", "dog", "dog", "dog", "fox", "fox"],
    ["cat", "cat", "cat", "dog", "dog", "dog", "cat", "fox", "dog"],
)


def _beta(id: str, beta: float) -> Example:
    return Example(id, _SCREENING.true, _SCREENING.predicted, {"beta": beta}, "patients")


def _rate(function: Callable[..., Derivation], *examples: Example, higher_is_better: bool = True) -> Metric:
    """The two error rates would only repeat specificity and recall in a comparison."""
    return Metric(
        function,
        _ONE_CLASS,
        (Option("average", "choice", diagnostic.RATE_AVERAGES), POS_LABEL),
        (replace(_PATIENTS, id="starter"), *examples),
        ("outcome_matrix", "ratios"),
        higher_is_better,
        is_common=function is diagnostic.specificity_score,
        is_compared=function is diagnostic.specificity_score,
    )


METRICS = (
    Metric(
        accuracy_score,
        _ANY_LABELS,
        (NORMALIZE,),
        (
            Example("starter", [0, 1, 2, 3], [0, 2, 1, 3], names="animals"),
            _SPAM,
            _RARE_CLASS,
            Example("multilabel", *_TAGS, names="genres"),
            Example(
                "weights",
                ["cat", "dog", "dog"],
                ["cat", "dog", "cat"],
                {"sample_weight": [1, 1, 3]},
                "animals",
            ),
        ),
        pictures=("matrix", "class_sizes"),
        is_common=True,
    ),
    Metric(
        confusion_matrix,
        _ONE_CLASS,
        (Option("normalize", "choice", NORMALIZATIONS, words="matrix_shares"), _ORDER),
        (
            _PATIENTS,
            Example("starter", *_ANIMALS, names="animals"),
            Example("textbook", _SCREENING.true, _SCREENING.predicted, {"labels": [1, 0]}, "patients"),
            Example("shares", [0] * 8 + [1, 1], [0] * 7 + [1, 1, 0], {"normalize": "true"}, "patients"),
        ),
        pictures=("outcome_matrix", "class_sizes"),
        higher_is_better=None,
        is_common=True,
        practised_as="precision_score",
    ),
    Metric(
        precision_score,
        _ANY_LABELS,
        _RATIO_OPTIONS,
        (
            _SPAM,
            _THREE_CLASSES,
            _UNEVEN,
            Example("timid", [1, 1, 1, 1, 0, 0], [1, 0, 0, 0, 0, 0], names="email"),
            Example("never_predicted", [0, 1, 2], [0, 1, 1], {"average": "macro"}, "animals"),
        ),
        pictures=("outcome_matrix", "ratios"),
        is_common=True,
    ),
    Metric(
        recall_score,
        _ANY_LABELS,
        _RATIO_OPTIONS,
        (
            _SPAM,
            _THREE_CLASSES,
            _UNEVEN,
            Example("eager", [1, 1, 0, 0, 0, 0], [1] * 6, names="email"),
            Example(
                "positive",
                ["ill", "ill", "well", "well", "well", "well"],
                ["ill", "well", "well", "well", "well", "well"],
                {"pos_label": "ill"},
                "ill_or_well",
            ),
        ),
        pictures=("outcome_matrix", "ratios"),
        is_common=True,
    ),
    Metric(
        f1_score,
        _ANY_LABELS,
        _F_OPTIONS,
        (
            _SPAM,
            _THREE_CLASSES,
            _UNEVEN,
            Example("multilabel", *_MORE_TAGS, {"average": "samples"}, "genres"),
        ),
        pictures=("outcome_matrix", "ratios"),
        is_common=True,
    ),
    _rate(
        diagnostic.specificity_score,
        _RARE_CLASS,
        Example("classes", *_ANIMALS, {"average": "macro"}, "animals"),
    ),
    _rate(
        diagnostic.false_positive_rate,
        Example("outnumbered", [1] + [0] * 10, [1, 1, 1] + [0] * 8, names="patients"),
        _RARE_CLASS,
        higher_is_better=False,
    ),
    _rate(
        diagnostic.false_negative_rate,
        _RARE_CLASS,
        Example("eager", [1, 1, 0, 0, 0, 0], [1] * 6, names="patients"),
        higher_is_better=False,
    ),
    _rate(
        diagnostic.negative_predictive_value,
        Example("common", [1] * 6 + [0] * 6, [1] * 3 + [0] * 3 + [1] + [0] * 5, names="patients"),
        _RARE_CLASS,
    ),
    Metric(
        classification_report,
        _ANY_LABELS,
        (
            LABELS,
            Option("target_names", "names"),
            Option("digits", "number"),
            Option("output_dict", "flag"),
            _ZERO_DIVISION,
        ),
        (
            Example("starter", *_ANIMALS, names="animals"),
            _RARE_CLASS,
            Example("subset", *_ANIMALS, {"labels": ["dog", "fox"]}, "animals"),
            Example("multilabel", *_MORE_TAGS, names="genres"),
        ),
        pictures=("outcome_matrix", "three_ratios"),
        practised_as="f1_score",
    ),
    Metric(
        balanced_accuracy_score,
        _ONE_CLASS,
        (Option("adjusted", "flag"),),
        (
            Example("starter", [0, 1, 0, 0, 1, 0], [0, 1, 0, 0, 0, 1], names="patients"),
            _RARE_CLASS,
            Example("adjusted", [0, 0, 1, 1, 2, 2], [0, 1, 1, 2, 0, 1], {"adjusted": True}, "animals"),
            Example("predicted_only", [0, 0, 1, 1], [0, 2, 1, 1], names="animals"),
        ),
        pictures=("matrix", "ratios"),
    ),
    Metric(
        jaccard_score,
        _ANY_LABELS,
        (*_AVERAGING, Option("zero_division", "choice", ("warn", 0, 1))),
        (
            _THREE_CLASSES,
            _SPAM,
            Example("multilabel", *_TAGS, {"average": "samples"}, "genres"),
            Example(
                "empty", [[1, 0, 1], [0, 0, 0]], [[1, 0, 1], [0, 0, 0]], {"average": "samples"}, "genres"
            ),
        ),
        pictures=("outcome_matrix", "ratios"),
    ),
    Metric(
        fbeta_score,
        _ANY_LABELS,
        (Option("beta", "number", start=2), *_F_OPTIONS),
        (
            _beta("starter", 2),
            _beta("half", 0.5),
            Example("eager", [1, 1, 0, 0, 0, 0], [1] * 6, {"beta": 3}, "patients"),
            Example("classes", _UNEVEN.true, _UNEVEN.predicted, {"beta": 2, "average": "macro"}, "animals"),
        ),
        pictures=("outcome_matrix", "beta_curve"),
        is_compared=False,
        variant="F{beta:g}",
    ),
    Metric(
        matthews_corrcoef,
        _ONE_CLASS,
        (),
        (
            Example("starter", _SCREENING.true, _SCREENING.predicted, names="email"),
            Example("flattered", [1] * 8 + [0, 0], [1] * 7 + [0, 1, 1], names="email"),
            Example("inverted", [1, 1, 0, 0, 0], [0, 0, 1, 1, 1], names="email"),
            Example("classes", *_ANIMALS, names="animals"),
        ),
        pictures=("matrix", "class_sizes"),
    ),
    Metric(
        cohen_kappa_score,
        Inputs("y1", "y2", "classes"),
        (
            Option("weights", "choice", tuple(PENALTIES)),
            _ORDER,
            Option("replace_undefined_by", "choice", (math.nan, 0, 1)),
        ),
        (
            Example(
                "starter",
                ["pass"] * 5 + ["fail"] * 5,
                ["pass"] * 4 + ["fail"] * 4 + ["pass"] * 2,
                names="marks",
            ),
            Example("lenient", ["pass"] * 9 + ["fail"], ["pass"] * 8 + ["fail", "pass"], names="marks"),
            Example(
                "grades",
                [1, 1, 2, 2, 3, 3],
                [1, 2, 2, 3, 3, 3],
                {"weights": "quadratic", "labels": [1, 2, 3]},
                "levels",
            ),
        ),
        pictures=("matrix", "beyond_chance"),
    ),
    Metric(
        precision_recall_fscore_support,
        _ANY_LABELS,
        (Option("beta", "number"), *_RATIO_OPTIONS),
        (
            Example("starter", _UNEVEN.true, _UNEVEN.predicted, names="animals"),
            Example("macro", _UNEVEN.true, _UNEVEN.predicted, {"average": "macro"}, "animals"),
            Example("micro", _UNEVEN.true, _UNEVEN.predicted, {"average": "micro"}, "animals"),
        ),
        pictures=("outcome_matrix", "three_ratios"),
        practised_as="f1_score",
    ),
    Metric(
        multilabel_confusion_matrix,
        _ANY_LABELS,
        (Option("samplewise", "flag"), LABELS),
        (
            Example("starter", *_MORE_TAGS, names="genres"),
            Example("classes", *_ANIMALS, names="animals"),
            Example("samplewise", *_MORE_TAGS, {"samplewise": True}, "genres"),
        ),
        pictures=("outcome_matrix",),
        higher_is_better=None,
        practised_as="jaccard_score",
    ),
    Metric(
        hamming_loss,
        _ANY_LABELS,
        (),
        (
            Example("starter", *_MORE_TAGS, names="genres"),
            Example("sparse", [[1, 0, 0, 0, 0], [0, 0, 1, 0, 0]], [[0] * 5] * 2, names="genres"),
            Example("single", [0, 1, 2, 3], [0, 2, 2, 3], names="animals"),
        ),
        pictures=("matrix",),
        higher_is_better=False,
    ),
    Metric(
        zero_one_loss,
        _ANY_LABELS,
        (NORMALIZE,),
        (
            Example(
                "starter",
                ["cat", "dog", "dog", "fox", "cat"],
                ["cat", "dog", "cat", "fox", "cat"],
                names="animals",
            ),
            Example("multilabel", *_MORE_TAGS, names="genres"),
            Example("count", [1, 2, 3, 4, 5], [1, 2, 3, 5, 1], {"normalize": False}, "fruit"),
        ),
        pictures=("matrix", "class_sizes"),
        higher_is_better=False,
        is_compared=False,
    ),
    Metric(
        class_likelihood_ratios,
        _ONE_CLASS,
        (_ORDER, Option("replace_undefined_by", "choice", (math.nan, 1))),
        (
            Example("starter", [1] * 4 + [0] * 4, [1, 1, 1, 0, 1, 0, 0, 0], names="patients"),
            Example("rarer", [1] * 4 + [0] * 8, [1, 1, 1, 0, 1, 1] + [0] * 6, names="patients"),
            Example("useless", [1, 1, 0, 0, 0, 0], [1, 0, 1, 1, 0, 0], names="patients"),
            Example("no_alarm", [1, 1, 0, 0], [1, 0, 0, 0], names="patients"),
        ),
        pictures=("outcome_matrix", "odds"),
        higher_is_better=None,
        practised_as="recall_score",
    ),
)
