"""Metrics that square each error, on the plain scale or the logarithmic one."""

from __future__ import annotations

from collections.abc import Iterator

from metrics_core.derivation import Derivation
from metrics_core.engine import Symbol, log_gap, mean, sqrt, square
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.options import require_flag
from metrics_core.inputs.regression import RegressionInputs, read_regression_inputs
from metrics_core.locales import Code
from metrics_core.metrics.regression.absolute import error_step
from metrics_core.metrics.regression.outputs import combine_outputs, each_output
from metrics_core.metrics.row_means import row_mean_step
from metrics_core.render.steps import Lines, Notice, Step

SQUARED_ERROR = Symbol("squared_error", "s", tone="error")
LOG_ERROR = Symbol("log_error", "d")
MSE, RMSE = Symbol("mse", "MSE"), Symbol("rmse", "RMSE")
MSLE, RMSLE = Symbol("msle", "MSLE"), Symbol("rmsle", "RMSLE")


def _mean_square(metric: str, data: RegressionInputs, in_logs: bool, takes_root: bool) -> Derivation:
    error = log_gap(data.true, data.predicted).named(LOG_ERROR) if in_logs else data.true - data.predicted
    squared = square(error).named(SQUARED_ERROR)
    average = mean(squared, data.rows, data.weights).named(MSLE if in_logs else MSE)
    per_output = sqrt(average).named(RMSLE if in_logs else RMSE) if takes_root else average

    def explain() -> Iterator[Step]:
        if in_logs:
            yield error_step("log_error", data, error)
            yield Step("regression.squared_log_error", Lines(squared))
        else:
            yield error_step("squared_error", data, squared)
        id = "regression.msle" if in_logs else "regression.mse"
        yield row_mean_step(id, average, data.weights, outputs=each_output(data))
        if takes_root:
            today = (
                []
                if metric.startswith("root_")
                else [Notice("squared_removed", {"call": Code(f"root_{metric}")})]
            )
            id = "regression.rmsle" if in_logs else "regression.rmse"
            yield Step(id, Lines(per_output), *today, outputs=each_output(data))

    return combine_outputs(metric, data, per_output, explain, in_logs)


def mean_squared_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    multioutput: ArrayLike = "uniform_average",
    squared: bool = True,
) -> Derivation:
    """The mean of the squared errors; with `squared=False`, its root."""
    require_flag(squared, "squared")
    data = read_regression_inputs(y_true, y_pred, sample_weight, multioutput)
    return _mean_square("mean_squared_error", data, in_logs=False, takes_root=not squared)


def root_mean_squared_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    multioutput: ArrayLike = "uniform_average",
) -> Derivation:
    """The root of the mean of the squared errors, taken for each output."""
    data = read_regression_inputs(y_true, y_pred, sample_weight, multioutput)
    return _mean_square("root_mean_squared_error", data, in_logs=False, takes_root=True)


def mean_squared_log_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    multioutput: ArrayLike = "uniform_average",
    squared: bool = True,
) -> Derivation:
    """The mean squared error of ln(1 + value); with `squared=False`, its root."""
    require_flag(squared, "squared")
    data = read_regression_inputs(y_true, y_pred, sample_weight, multioutput)
    return _mean_square("mean_squared_log_error", data, in_logs=True, takes_root=not squared)


def root_mean_squared_log_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    multioutput: ArrayLike = "uniform_average",
) -> Derivation:
    """The root of the mean squared error of ln(1 + value), taken for each output."""
    data = read_regression_inputs(y_true, y_pred, sample_weight, multioutput)
    return _mean_square("root_mean_squared_log_error", data, in_logs=True, takes_root=True)
