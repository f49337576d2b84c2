"""Metrics that square each error, on the plain scale or the logarithmic one."""

from __future__ import annotations

from collections.abc import Iterator

from metrics_core.derivation import Derivation
from metrics_core.engine import Quantity, Symbol, log1p_difference, mean, sqrt, square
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


def mean_squared_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    multioutput: ArrayLike = "uniform_average",
    squared: bool = True,
) -> Derivation:
    """Mean squared error (MSE): the mean of (y − ŷ)², so that large errors count the most.

    Args:
        y_true, y_pred: The true and predicted values, with a column for each output if there are several.
        sample_weight: A weight for each sample.
        multioutput: "uniform_average" of the outputs, "raw_values" for the MSE of each, or their weights.
        squared: False takes the square root.

    Returns: A `Derivation` whose `value` is 0 or more; lower is better.

    Example:
        >>> d = mc.mean_squared_error([3, 5, 2, 8], [2, 5, 4, 5])
        >>> d.value, d.exact
        (3.5, Fraction(7, 2))
    """
    require_flag(squared, "squared")
    data = read_regression_inputs(y_true, y_pred, sample_weight, multioutput)

    error = square(data.true - data.predicted).named(SQUARED_ERROR)
    mse = mean(error, data.rows, data.weights).named(MSE)
    score = mse if squared else sqrt(mse).named(RMSE)

    def explain() -> Iterator[Step]:
        yield from _mse_steps(data, error, mse)
        if not squared:
            today = Notice("squared_removed", {"call": Code("root_mean_squared_error")})
            yield Step("regression.rmse", Lines(score), today, outputs=each_output(data))

    return combine_outputs("mean_squared_error", data, score, explain)


def root_mean_squared_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    multioutput: ArrayLike = "uniform_average",
) -> Derivation:
    """Root mean squared error (RMSE): the square root of each output's MSE, in the units of y.

    Args:
        y_true, y_pred: The true and predicted values, with a column for each output if there are several.
        sample_weight: A weight for each sample.
        multioutput: "uniform_average" of the outputs, "raw_values" for the RMSE of each, or their weights.

    Returns: A `Derivation` whose `value` is 0 or more; lower is better.

    Example:
        >>> round(mc.root_mean_squared_error([3, 5, 2, 8], [2, 5, 4, 5]).value, 4)
        1.8708
    """
    data = read_regression_inputs(y_true, y_pred, sample_weight, multioutput)

    error = square(data.true - data.predicted).named(SQUARED_ERROR)
    mse = mean(error, data.rows, data.weights).named(MSE)
    rmse = sqrt(mse).named(RMSE)

    def explain() -> Iterator[Step]:
        yield from _mse_steps(data, error, mse)
        yield Step("regression.rmse", Lines(rmse), outputs=each_output(data))

    return combine_outputs("root_mean_squared_error", data, rmse, explain)


def mean_squared_log_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    multioutput: ArrayLike = "uniform_average",
    squared: bool = True,
) -> Derivation:
    """Mean squared logarithmic error (MSLE): the mean of (ln(1 + y) − ln(1 + ŷ))².

    Every value must be above −1.

    Args:
        y_true, y_pred: The true and predicted values, with a column for each output if there are several.
        sample_weight: A weight for each sample.
        multioutput: "uniform_average" of the outputs, "raw_values" for the MSLE of each, or their weights.
        squared: False takes the square root.

    Returns: A `Derivation` whose `value` is 0 or more; lower is better.

    Example:
        >>> round(mc.mean_squared_log_error([1, 3, 7], [3, 3, 3]).value, 4)
        0.3203
    """
    require_flag(squared, "squared")
    data = read_regression_inputs(y_true, y_pred, sample_weight, multioutput)

    difference = log1p_difference(data.true, data.predicted).named(LOG_ERROR)
    error = square(difference).named(SQUARED_ERROR)
    msle = mean(error, data.rows, data.weights).named(MSLE)
    score = msle if squared else sqrt(msle).named(RMSLE)

    def explain() -> Iterator[Step]:
        yield from _msle_steps(data, difference, error, msle)
        if not squared:
            today = Notice("squared_removed", {"call": Code("root_mean_squared_log_error")})
            yield Step("regression.rmsle", Lines(score), today, outputs=each_output(data))

    return combine_outputs("mean_squared_log_error", data, score, explain, in_logs=True)


def root_mean_squared_log_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    multioutput: ArrayLike = "uniform_average",
) -> Derivation:
    """RMSLE: the square root of each output's `mean_squared_log_error`.

    Args:
        y_true, y_pred: The true and predicted values, with a column for each output if there are several.
        sample_weight: A weight for each sample.
        multioutput: "uniform_average" of the outputs, "raw_values" for the RMSLE of each, or their weights.

    Returns: A `Derivation` whose `value` is 0 or more; lower is better.

    Example:
        >>> round(mc.root_mean_squared_log_error([1, 3, 7], [3, 3, 3]).value, 4)
        0.566
    """
    data = read_regression_inputs(y_true, y_pred, sample_weight, multioutput)

    difference = log1p_difference(data.true, data.predicted).named(LOG_ERROR)
    error = square(difference).named(SQUARED_ERROR)
    msle = mean(error, data.rows, data.weights).named(MSLE)
    rmsle = sqrt(msle).named(RMSLE)

    def explain() -> Iterator[Step]:
        yield from _msle_steps(data, difference, error, msle)
        yield Step("regression.rmsle", Lines(rmsle), outputs=each_output(data))

    return combine_outputs("root_mean_squared_log_error", data, rmsle, explain, in_logs=True)


def _mse_steps(data: RegressionInputs, error: Quantity, mse: Quantity) -> Iterator[Step]:
    yield error_step("squared_error", data, error)
    yield row_mean_step("regression.mse", mse, data.weights, outputs=each_output(data))


def _msle_steps(
    data: RegressionInputs, difference: Quantity, error: Quantity, msle: Quantity
) -> Iterator[Step]:
    yield error_step("log_error", data, difference)
    yield Step("regression.squared_log_error", Lines(error))
    yield row_mean_step("regression.msle", msle, data.weights, outputs=each_output(data))
