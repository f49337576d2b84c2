"""Metrics of predicted numbers."""

from __future__ import annotations

from collections.abc import Callable

from metrics_core.derivation import Derivation
from metrics_core.inputs.regression import MULTIOUTPUT
from metrics_core.metrics.records import Example, Inputs, Metric, Option
from metrics_core.metrics.regression import absolute, deviance, explained, median, pinball, squared

_OUTPUTS = (Option("multioutput", "outputs", MULTIOUTPUT),)
_SQUARED = (*_OUTPUTS, Option("squared", "flag"))
_SHARE_OF_SPREAD = Option("multioutput", "outputs", explained.WITH_VARIANCE), Option("force_finite", "flag")
_ALPHA, _POWER = Option("alpha", "number"), Option("power", "number")
_ONE_OUTPUT = Inputs("y_true", "y_pred", "numbers")
_ANY_OUTPUTS = Inputs("y_true", "y_pred", "numbers", widens_by="output")

_SMALL_ERRORS = Example("starter", [3, 5, 2, 8], [2, 5, 4, 5])
_OUTLIER = Example("outlier", [10, 12, 14, 16, 18], [11, 11, 15, 15, 39])
_TWO_OUTPUTS = [[0.5, 1], [-1, 1], [7, -6]], [[0, 2], [-1, 2], [8, -5]]
_COUNTS = Example("starter", [1, 3, 7], [3, 3, 5])
_NEAR = Example("starter", [2, 4, 6, 8], [3, 3, 7, 7])
_DOUBLED = Example("negative", [1, 2, 3], [2, 4, 6])
_DEMAND = [10, 20, 30, 40], [12, 18, 35, 36]
_CLAIMS = [0, 1, 4, 9], [1, 1, 4, 4]


def _error(
    function: Callable[..., Derivation],
    options: tuple[Option, ...],
    pictures: tuple[str, ...],
    *examples: Example,
    is_common: bool = False,
    is_compared: bool = True,
    kin: str = "",
) -> Metric:
    inputs = _ANY_OUTPUTS if _OUTPUTS[0] in options else _ONE_OUTPUT
    return Metric(
        function, inputs, options, examples, pictures, False, is_common, kin=kin, is_compared=is_compared
    )


METRICS = (
    _error(
        absolute.mean_absolute_error,
        _OUTPUTS,
        ("segments", "row_terms"),
        Example("starter", [0.5, -1, 7], [0, -1, 8]),
        Example("outputs", *_TWO_OUTPUTS, names="towns"),
        Example("output_weights", *_TWO_OUTPUTS, {"multioutput": [0.3, 0.7]}, "towns"),
        _OUTLIER,
        is_common=True,
    ),
    _error(
        squared.mean_squared_error,
        _SQUARED,
        ("squares", "row_terms"),
        _SMALL_ERRORS,
        _OUTLIER,
        Example("units", [30, 50, 20, 80], [20, 50, 40, 50]),
        Example("root", _SMALL_ERRORS.true, _SMALL_ERRORS.predicted, {"squared": False}),
        is_common=True,
    ),
    _error(
        squared.root_mean_squared_error,
        _OUTPUTS,
        ("squares", "row_terms"),
        _SMALL_ERRORS,
        Example("even", [10, 20, 30, 40], [12, 18, 32, 38]),
        Example("lumped", [10, 20, 30, 40], [10, 20, 30, 48]),
        Example("outputs", [[2, 10], [4, 20]], [[3, 13], [3, 17]], names="sales"),
        is_common=True,
    ),
    Metric(
        explained.r2_score,
        _ANY_OUTPUTS,
        _SHARE_OF_SPREAD,
        (
            _NEAR,
            Example("mean", _NEAR.true, [5] * 4),
            _DOUBLED,
            Example("narrow", [4, 5, 5, 6], [5, 4, 6, 5]),
            Example(
                "outputs",
                [[1, 100], [2, 200], [3, 300]],
                [[2, 110], [2, 200], [2, 290]],
                {"multioutput": "variance_weighted"},
                "sales",
            ),
        ),
        pictures=("model_squares", "mean_squares"),
        is_common=True,
    ),
    _error(
        median.median_absolute_error,
        _OUTPUTS,
        ("segments", "sorted_errors"),
        Example("starter", [3, 8, 5, 12, 7], [4, 4, 5, 6, 9]),
        Example("even", [10, 10, 10, 10], [14, 9, 19, 12]),
        _OUTLIER,
        Example("weights", [10, 10, 10, 10], [11, 12, 13, 14], {"sample_weight": [1, 1, 1, 2]}),
    ),
    _error(
        absolute.max_error,
        (),
        ("segments", "row_terms"),
        Example("starter", [3, 2, 17, 1], [4, 2, 7, 1]),
        Example("all_bad", [3, 2, 17, 1], [13, 12, 7, 11]),
        Example("sign", [20, 20, 20], [23, 14, 21]),
    ),
    _error(
        absolute.mean_absolute_percentage_error,
        _OUTPUTS,
        ("penalty", "row_terms"),
        Example("starter", [100, 50], [110, 40]),
        Example("small_truth", [1000, 100, 2], [1005, 105, 7]),
        Example("lopsided", [100, 100], [0, 400]),
        Example("zero", [0, 50, 100], [1, 50, 100]),
        kin="percentage_errors",
    ),
    _error(
        squared.mean_squared_log_error,
        _SQUARED,
        ("penalty", "row_terms"),
        _COUNTS,
        Example("ratios", [9, 99, 999], [19, 199, 1999]),
        Example("lopsided", [100, 100], [50, 150]),
    ),
    _error(
        squared.root_mean_squared_log_error,
        _OUTPUTS,
        ("penalty", "row_terms"),
        Example("starter", [1, 3], [3, 3]),
        Example("ten_percent", [1000, 5000, 20000], [1100, 5500, 22000]),
        Example("small_values", [0.01, 0.02, 0.05], [0.02, 0.04, 0.1]),
    ),
    Metric(
        explained.explained_variance_score,
        _ANY_OUTPUTS,
        _SHARE_OF_SPREAD,
        (
            Example("starter", _NEAR.true, [4, 4, 8, 8]),
            Example("shifted", [1, 2, 3], [11, 12, 13]),
            Example("unbiased", _NEAR.true, _NEAR.predicted),
        ),
        pictures=("segments", "against_baseline"),
    ),
    _error(
        pinball.mean_pinball_loss,
        (_ALPHA, *_OUTPUTS),
        ("penalty", "row_terms"),
        Example("starter", *_DEMAND, {"alpha": 0.9}),
        Example("generous", _DEMAND[0], [15, 25, 35, 45], {"alpha": 0.9}),
        Example("half", *_DEMAND),
        is_compared=False,
    ),
    _error(
        deviance.mean_poisson_deviance,
        (),
        ("penalty", "row_terms"),
        Example("starter", [2, 4, 1], [1, 5, 1]),
        Example("sizes", [2, 102], [1, 101]),
        Example("zero", [0, 0, 3], [0.5, 2, 3]),
    ),
    _error(
        deviance.mean_gamma_deviance,
        (),
        ("penalty", "row_terms"),
        Example("starter", [10, 30, 50], [20, 20, 50]),
        Example("sizes", [2, 200, 20000], [1, 100, 10000]),
        Example("lopsided", [100, 100], [50, 200]),
    ),
    _error(
        deviance.mean_tweedie_deviance,
        (_POWER,),
        ("penalty", "row_terms"),
        Example("starter", *_CLAIMS, {"power": 1.5}),
        Example("normal", *_CLAIMS),
        Example("steep", [2, 20], [1, 10], {"power": 3}),
        is_compared=False,
    ),
    Metric(
        pinball.d2_absolute_error_score,
        _ANY_OUTPUTS,
        _OUTPUTS,
        (_NEAR, Example("median", [1, 2, 3, 4, 20], [3] * 5), Example("mean", [1, 2, 3, 4, 20], [6] * 5)),
        pictures=("segments", "against_baseline"),
    ),
    Metric(
        pinball.d2_pinball_score,
        _ANY_OUTPUTS,
        (_ALPHA, *_OUTPUTS),
        (
            Example("starter", _DEMAND[0], [13, 22, 33, 39], {"alpha": 0.9}),
            Example("quantile", _DEMAND[0], [40] * 4, {"alpha": 0.9}),
            Example("wrong_side", _DEMAND[0], [7, 17, 27, 37], {"alpha": 0.9}),
        ),
        pictures=("segments", "against_baseline"),
        is_compared=False,
    ),
    Metric(
        deviance.d2_tweedie_score,
        _ONE_OUTPUT,
        (_POWER,),
        (
            Example("starter", [1, 2, 4, 9], [2, 2, 5, 7], {"power": 1}),
            Example("normal", _NEAR.true, _NEAR.predicted),
            Example("small_miss", [1, 10, 100], [10, 10, 100], {"power": 2}),
        ),
        pictures=("segments", "against_baseline"),
        is_compared=False,
    ),
)
