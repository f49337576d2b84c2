"""Metrics of the size of each error: its mean, its largest, and its size relative to the actual value."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import Cell, Clip, Constant, Largest, Quantity, Symbol, mean
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.regression import RegressionInputs, read_regression_inputs
from metrics_core.locales import Phrase
from metrics_core.metrics.regression.outputs import combine_outputs, each_output
from metrics_core.metrics.row_means import row_mean_step
from metrics_core.render.steps import Lines, Step, notice_where

ABSOLUTE_ERROR = Symbol("absolute_error", "e", tone="error")
RELATIVE_ERROR = Symbol("relative_error", "r", tone="error")
FLOOR = Symbol("floor", "ε")
MAE = Symbol("mae", "MAE")
MAPE = Symbol("mape", "MAPE")
MAX_ERROR = Symbol("max_error", "MaxError")
_MACHINE_EPSILON = float(np.finfo(np.float64).eps)


def absolute_errors(data: RegressionInputs) -> Quantity:
    return abs(data.true - data.predicted).named(ABSOLUTE_ERROR)


def error_step(id: str, data: RegressionInputs, term: Quantity) -> Step:
    indices = "" if data.outputs is None else Phrase("regression.two_indices")
    return Step(f"regression.{id}", Lines(term), indices=indices)


def mean_absolute_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    multioutput: ArrayLike = "uniform_average",
) -> Derivation:
    """Mean absolute error (MAE): the mean of |y − ŷ|, in the units of y.

    Args:
        y_true, y_pred: The true and predicted values, with a column for each output if there are several.
        sample_weight: A weight for each sample.
        multioutput: "uniform_average" of the outputs, "raw_values" for the MAE of each, or their weights.

    Returns: A `Derivation` whose `value` is 0 or more; lower is better.

    Example:
        >>> mc.mean_absolute_error([3, 5, 2, 8], [2, 5, 4, 5]).value
        1.5
    """
    data = read_regression_inputs(y_true, y_pred, sample_weight, multioutput)
    error = absolute_errors(data)
    mae = mean(error, data.rows, data.weights).named(MAE)

    def explain() -> Iterator[Step]:
        yield error_step("absolute_error", data, error)
        yield row_mean_step("regression.mae", mae, data.weights, outputs=each_output(data))

    return combine_outputs("mean_absolute_error", data, mae, explain)


def max_error(y_true: ArrayLike, y_pred: ArrayLike) -> Derivation:
    """The largest absolute error, |y − ŷ|, of any sample.

    Args:
        y_true, y_pred: The true and predicted values.

    Returns: A `Derivation` whose `value` is 0 or more; lower is better.

    Example:
        >>> mc.max_error([3, 5, 2, 8], [2, 5, 4, 5]).value
        3.0
    """
    data = read_regression_inputs(y_true, y_pred)
    data.require_one_output()
    error = absolute_errors(data)
    largest = Largest(error, data.rows).named(MAX_ERROR)

    def explain() -> Iterator[Step]:
        data.rows.landmarks = worst = largest.selected({})
        yield error_step("absolute_error", data, error)
        yield Step("regression.max", Lines(largest), row=data.rows.listing(worst))

    return combine_outputs("max_error", data, largest, explain)


def mean_absolute_percentage_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    multioutput: ArrayLike = "uniform_average",
) -> Derivation:
    """Mean absolute percentage error (MAPE): the mean of |y − ŷ| / |y|.

    An actual value of 0 makes it enormous.

    Args:
        y_true, y_pred: The true and predicted values, with a column for each output if there are several.
        sample_weight: A weight for each sample.
        multioutput: "uniform_average" of the outputs, "raw_values" for the MAPE of each, or their weights.

    Returns: A `Derivation` whose `value` is a fraction, so 0.1 is 10%; lower is better.

    Example:
        >>> mc.mean_absolute_percentage_error([100, 50], [110, 40]).exact
        Fraction(3, 20)
    """
    data = read_regression_inputs(y_true, y_pred, sample_weight, multioutput)
    size, floor = abs(data.true), Constant(_MACHINE_EPSILON).named(FLOOR)
    relative = (abs(data.true - data.predicted) / Clip(size, floor)).named(RELATIVE_ERROR)
    mape = mean(relative, data.rows, data.weights).named(MAPE)

    def explain() -> Iterator[Step]:
        step = error_step("relative_error", data, relative)
        step.parts += tuple(notice_where("zero_truth", size < floor, eps=Cell(floor, {})))
        yield step
        yield row_mean_step("regression.mape", mape, data.weights, outputs=each_output(data))

    return combine_outputs("mean_absolute_percentage_error", data, mape, explain)
