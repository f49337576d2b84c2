"""Intervals and significance tests."""

from __future__ import annotations

from functools import partial

from metrics_core.metrics.records import POS_LABEL, Example, Inputs, Metric, Option, ThirdColumn
from metrics_core.metrics.uncertainty import programs
from metrics_core.metrics.uncertainty.bootstrap import bootstrap_error_interval, bootstrap_interval, draws_of
from metrics_core.metrics.uncertainty.mcnemar import mcnemar_table_test, mcnemar_test
from metrics_core.metrics.uncertainty.resampled import OF_LABELS, OF_NUMBERS
from metrics_core.metrics.uncertainty.significance import BOUNDS
from metrics_core.metrics.uncertainty.ttests import corrected_ttest, paired_ttest
from metrics_core.metrics.uncertainty.wilson import wilson_interval

_LEVEL, _BOUND = Option("confidence_level", "number"), Option("bound", "choice", BOUNDS)
_RESAMPLING = Option("n_resamples", "number"), _LEVEL, Option("random_state", "number"), _BOUND
_MCNEMAR = Option("exact", "flag"), Option("correction", "flag")
_FOLDS = Inputs("scores_a", "scores_b", "folds")

_PATIENTS = [1, 1, 1, 1, 0, 0, 0, 0, 0, 0], [1, 1, 1, 0, 1, 1, 0, 0, 0, 0]
_FIVE_FOLDS = [0.82, 0.85, 0.79, 0.88, 0.81], [0.8, 0.81, 0.8, 0.83, 0.81]
_STEADY_LEAD = [0.72, 0.93, 0.81, 0.66, 0.88], [0.7, 0.9, 0.8, 0.63, 0.87]
_BY_HAND = {"n_resamples": 5, "confidence_level": 0.5}

# A p-value or an interval is no measure of a model, so neither direction is better.
_record = partial(Metric, higher_is_better=None, is_compared=False)


def _two_models(id: str, *columns: str) -> Example:
    true, first, second = [list(map(int, column)) for column in columns]
    return Example(id, true, first, {"y_pred_b": second}, names="email")


METRICS = (
    _record(
        wilson_interval,
        Inputs("count", "nobs", "tally"),
        (_LEVEL, _BOUND),
        (
            Example("starter", [8], [10]),
            Example("larger", [800], [1000]),
            Example("perfect", [10], [10]),
        ),
        pictures=("uncertainty.wilson", "uncertainty.sample_sizes"),
        program=programs.wilson,
        has_slider=False,
    ),
    _record(
        bootstrap_interval,
        Inputs("y_true", "y_pred", "classes"),
        (Option("metric", "choice", OF_LABELS, words="resampled_metric"), POS_LABEL, *_RESAMPLING),
        (
            Example("starter", *_PATIENTS, names="patients"),
            Example("by_hand", [1, 1, 1, 0, 0], [1, 1, 0, 0, 1], _BY_HAND, names="patients"),
            Example("recall", *_PATIENTS, {"metric": "recall_score"}, names="patients"),
            Example("perfect", [1, 1, 0, 0, 0], [1, 1, 0, 0, 0], names="patients"),
        ),
        pictures=("uncertainty.resamples",),
        program=programs.bootstrap,
        handout=draws_of,
        has_slider=False,
    ),
    _record(
        bootstrap_error_interval,
        Inputs("y_true", "y_pred", "numbers"),
        (Option("metric", "choice", OF_NUMBERS, words="resampled_metric"), *_RESAMPLING),
        (
            Example("starter", [20, 25, 31, 28, 35, 22, 40, 30], [22, 24, 28, 28, 39, 21, 38, 33]),
            Example("by_hand", [2, 4, 6, 8], [3, 3, 6, 10], _BY_HAND),
            Example("outlier", [20, 25, 31, 28, 35, 22, 40, 70], [22, 24, 28, 28, 39, 21, 38, 33]),
        ),
        pictures=("uncertainty.resamples",),
        program=programs.bootstrap,
        handout=draws_of,
        has_slider=False,
    ),
    _record(
        mcnemar_test,
        Inputs("y_true", "y_pred_a", "classes", third=ThirdColumn("y_pred_b", "prediction")),
        _MCNEMAR,
        (
            _two_models("starter", "1111100000", "1111000001", "1001111001"),
            _two_models("one_sided", "1111100000", "1111100001", "1000011101"),
            _two_models("level", "11110000", "11001000", "00111000"),
        ),
        pictures=("uncertainty.disagreements",),
        program=programs.mcnemar,
    ),
    _record(
        mcnemar_table_test,
        Inputs("b_correct", "b_wrong", "agreement"),
        _MCNEMAR,
        (
            Example("starter", [80, 2], [10, 8]),
            Example("noisy", [60, 22], [30, 8]),
            Example("textbook", [150, 15], [30, 5], {"exact": False}),
        ),
        pictures=("uncertainty.disagreements",),
        program=programs.mcnemar_table,
        has_slider=False,
    ),
    _record(
        paired_ttest,
        _FOLDS,
        (),
        (
            Example("starter", *_FIVE_FOLDS),
            Example("steady", *_STEADY_LEAD),
            Example("best_fold", [0.95, 0.74, 0.78, 0.76, 0.77], [0.81, 0.8, 0.79, 0.82, 0.78]),
        ),
        pictures=("uncertainty.folds", "uncertainty.t_curve"),
        kin="t_tests",
        program=programs.paired,
    ),
    _record(
        corrected_ttest,
        _FOLDS,
        (Option("n_train", "number", start=80), Option("n_test", "number", start=20)),
        (
            Example("starter", *_FIVE_FOLDS, {"n_train": 80, "n_test": 20}),
            Example(
                "overturned", [0.84, 0.85, 0.8, 0.86, 0.83], _FIVE_FOLDS[1], {"n_train": 80, "n_test": 20}
            ),
            Example("steady", *_STEADY_LEAD, {"n_train": 800, "n_test": 200}),
        ),
        pictures=("uncertainty.folds", "uncertainty.t_curve"),
        kin="t_tests",
        program=programs.corrected,
    ),
)
