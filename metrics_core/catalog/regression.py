"""Metrics of predicted numbers."""

from __future__ import annotations

from collections.abc import Callable

from metrics_core.catalog.records import Example, Inputs, Metric, Option
from metrics_core.derivation import Derivation
from metrics_core.metrics.regression import absolute, median, squared

_OUTPUTS = (Option("multioutput", "outputs", ("uniform_average", "raw_values")),)
_SQUARED = (*_OUTPUTS, Option("squared", "flag"))

_SMALL_ERRORS = Example("starter", [3, 5, 2, 8], [2, 5, 4, 5])
_OUTLIER = Example("outlier", [10, 12, 14, 16, 18], [11, 11, 15, 15, 39])
_TWO_OUTPUTS = [[0.5, 1], [-1, 1], [7, -6]], [[0, 2], [-1, 2], [8, -5]]
_COUNTS = Example("starter", [1, 3, 7], [3, 3, 5])


def _error(
    function: Callable[..., Derivation],
    options: tuple[Option, ...],
    pictures: tuple[str, ...],
    *examples: Example,
) -> Metric:
    inputs = Inputs("y_true", "y_pred", "numbers", widens_by="output" if options else None)
    return Metric(function, inputs, options, examples, pictures, higher_is_better=False)


METRICS = (
    _error(
        absolute.mean_absolute_error,
        _OUTPUTS,
        ("segments", "row_terms"),
        Example("starter", [0.5, -1, 7], [0, -1, 8]),
        Example("outputs", *_TWO_OUTPUTS),
        Example("output_weights", *_TWO_OUTPUTS, {"multioutput": [0.3, 0.7]}),
        _OUTLIER,
    ),
    _error(
        squared.mean_squared_error,
        _SQUARED,
        ("squares", "row_terms"),
        _SMALL_ERRORS,
        _OUTLIER,
        Example("units", [30, 50, 20, 80], [20, 50, 40, 50]),
        Example("root", _SMALL_ERRORS.true, _SMALL_ERRORS.predicted, {"squared": False}),
    ),
    _error(
        squared.root_mean_squared_error,
        _OUTPUTS,
        ("squares", "row_terms"),
        _SMALL_ERRORS,
        Example("even", [10, 20, 30, 40], [12, 18, 32, 38]),
        Example("lumped", [10, 20, 30, 40], [10, 20, 30, 48]),
        Example("outputs", [[2, 10], [4, 20]], [[3, 13], [3, 17]]),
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
)
