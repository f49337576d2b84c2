"""Errors of forecasts that do not depend on the unit: sMAPE, WAPE and MASE."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import Axis, Cell, Constant, Divide, Measurements, Symbol, equal, mean, total
from metrics_core.engine.axes import BLOCK_CELLS
from metrics_core.engine.ops.series import Lagged, Ordinal, SumAfter
from metrics_core.inputs.arrays import ArrayLike, as_numbers, require_finite
from metrics_core.inputs.errors import InputError
from metrics_core.inputs.options import require_count
from metrics_core.inputs.regression import read_regression_inputs
from metrics_core.locales import Phrase
from metrics_core.metrics.regression.absolute import MAE, absolute_errors, error_step
from metrics_core.metrics.regression.outputs import combine_outputs, require_finite_losses
from metrics_core.render.steps import (
    Lines,
    Notice,
    Step,
    StepColumn,
    StepTable,
    column,
    heading,
    notice_where,
)

SYMMETRIC_ERROR = Symbol("symmetric_error", "s", tone="error")
SMAPE = Symbol("smape", "sMAPE")
ERROR_TOTAL = Symbol("error_total", "E", tone="error")
ACTUAL_TOTAL = Symbol("actual_total", "A", tone="true")
WAPE = Symbol("wape", "WAPE")
HISTORY = Symbol("history", "h", tone="true")
PERIOD = Symbol("period", "t", is_index=True)
PERIODS = Symbol("periods", "T")
SEASON = Symbol("season", "m")
NAIVE = Symbol("naive_forecast", "f")
NAIVE_ERROR = Symbol("naive_error", "d", tone="error")
NAIVE_MAE = Symbol("naive_mae", "MAE", suffix="naive")
MASE = Symbol("mase", "MASE")


def symmetric_mean_absolute_percentage_error(y_true: ArrayLike, y_pred: ArrayLike) -> Derivation:
    """Symmetric MAPE (sMAPE): the mean of 2|y − ŷ| / (|y| + |ŷ|), where 0/0 counts as 0.

    Args:
        y_true, y_pred: The actual values and their forecasts.

    Returns: A `Derivation` whose `value` is from 0 to 2, so 0.1 is 10%; lower is better.

    Example:
        >>> mc.symmetric_mean_absolute_percentage_error([90, 60], [110, 40]).exact
        Fraction(3, 10)
    """
    data = read_regression_inputs(y_true, y_pred)
    data.require_one_output()
    sizes = abs(data.true) + abs(data.predicted)
    term = Divide(2 * abs(data.true - data.predicted), sizes, on_zero=0).named(SYMMETRIC_ERROR)
    smape = mean(term, data.rows).named(SMAPE)

    def explain() -> Iterator[Step]:
        yield Step("forecasts.symmetric", Lines(term), *notice_where("both_zero", equal(sizes, 0)))
        yield Step("forecasts.smape", Lines(smape))

    return combine_outputs("symmetric_mean_absolute_percentage_error", data, smape, explain)


def weighted_absolute_percentage_error(y_true: ArrayLike, y_pred: ArrayLike) -> Derivation:
    """Weighted absolute percentage error (WAPE): Σ|y − ŷ| / Σ|y|.

    Args:
        y_true, y_pred: The actual values and their forecasts.

    Returns: A `Derivation` whose `value` is a fraction, or NaN if every actual value is 0; lower is better.

    Example:
        >>> mc.weighted_absolute_percentage_error([2, 4, 6, 8], [3, 3, 6, 10]).value
        0.2
    """
    data = read_regression_inputs(y_true, y_pred)
    data.require_one_output()
    error = absolute_errors(data)
    errors = total(error, data.rows).named(ERROR_TOTAL)
    actual = total(abs(data.true), data.rows).named(ACTUAL_TOTAL)
    wape = Divide(errors, actual, on_zero=math.nan).named(WAPE)
    require_finite_losses(data, errors, actual)

    def explain() -> Iterator[Step]:
        yield error_step("absolute_error", data, error)
        yield Step("forecasts.totals", Lines(errors), Lines(actual))
        yield Step("forecasts.wape", Lines(wape), *([] if actual.values() else [Notice("no_actual_total")]))

    return Derivation("weighted_absolute_percentage_error", wape, data.rows, explain)


def _read_history(y_train: ArrayLike, sp: int) -> Measurements:
    require_count(sp, "sp")
    values = as_numbers(y_train, "y_train")
    if values.ndim > 1:
        raise InputError("one_output_only", "y_train", columns=values.shape[1])
    if not len(values):
        raise InputError("no_history", "y_train")
    if len(values) <= sp:
        fixes = [{"sp": 1}] if len(values) > 1 else []
        raise InputError("short_history", "y_train", count=len(values), sp=sp, least=sp + 1, fixes=fixes)
    if len(values) < 2 * sp:
        # Some of these take part in no naive error, so a bad one would not show in the result.
        require_finite(values, "y_train")
    periods = Axis("period", "t", len(values))
    periods.block_size = BLOCK_CELLS if len(values) > BLOCK_CELLS else 0
    return Measurements(values, (periods,), "y_train").named(HISTORY)


def _naive_step(history: Measurements, naive: Lagged) -> Step:
    (periods,) = history.axes
    given = column(heading("history"), history)
    given.is_given = True
    forecasts = StepColumn(heading("naive"), lambda t: Cell(naive, {periods: t}) if t >= naive.lag else "—")
    table = StepTable(periods, heading("period"), [given, forecasts])
    return Step("forecasts.naive" if naive.lag == 1 else "forecasts.seasonal", table, sp=naive.lag)


def mean_absolute_scaled_error(
    y_true: ArrayLike, y_pred: ArrayLike, *, y_train: ArrayLike, sp: int = 1
) -> Derivation:
    """Mean absolute scaled error (MASE): the MAE, divided by that of the naive forecast on the history.

    Args:
        y_true, y_pred: The actual values and their forecasts.
        y_train: The history that came before them, oldest first.
        sp: The length of a season. The naive forecast repeats the value from so many periods earlier.

    Returns: A `Derivation` whose `value` is NaN if the naive forecast has no error; lower is better.

    Example:
        >>> mc.mean_absolute_scaled_error([2, 4, 6, 8], [3, 3, 6, 10], y_train=[1, 3, 5]).value
        0.5
    """
    data = read_regression_inputs(y_true, y_pred)
    data.require_one_output()
    history = _read_history(y_train, sp)
    (periods,), lag = history.axes, int(sp)
    season, naive = Constant(lag).named(SEASON), Lagged(history, lag).named(NAIVE)
    naive_error = abs(history - naive).named(NAIVE_ERROR)
    naive_total = SumAfter(naive_error, Ordinal(periods).named(PERIOD), season)
    scale = (naive_total / (Constant(periods.size).named(PERIODS) - season)).named(NAIVE_MAE)
    error = absolute_errors(data)
    mae = mean(error, data.rows).named(MAE)
    mase = Divide(mae, scale, on_zero=math.nan).named(MASE)

    def explain() -> Iterator[Step]:
        periods.landmarks = [lag]
        yield _naive_step(history, naive)
        later = np.arange(periods.size) >= lag
        yield Step(
            "forecasts.scale", Lines(naive_error, only=later), Lines(scale), periods=periods.size, sp=lag
        )
        yield Step("forecasts.mae", Lines(error), Lines(mae))
        yield Step("forecasts.mase", Lines(mase), _verdict(mase))

    options = {"y_train": history.array, "sp": lag}
    derivation = Derivation("mean_absolute_scaled_error", mase, data.rows, explain, options=options)
    if not math.isfinite(mae.values().item() + scale.values().item()):
        require_finite(history.array, "y_train")
        require_finite_losses(data, mae, scale)
    return derivation


def _verdict(mase: Divide) -> Phrase | Notice:
    if mase.is_undefined({}):
        return Notice("perfect_naive")
    value = mase.exact({})
    return Phrase(f"forecasts.mase.{'same' if value == 1 else 'better' if value < 1 else 'worse'}")
