"""The validated inputs of a regression metric."""

from __future__ import annotations

from dataclasses import dataclass

from metrics_core.engine import Axis, Measurements
from metrics_core.inputs.arrays import (
    ArrayLike,
    as_numbers,
    error_at,
    require_finite,
    require_rows,
    require_same_width,
    width,
)
from metrics_core.inputs.classification import PREDICTED, TRUE
from metrics_core.inputs.errors import InputError
from metrics_core.inputs.options import require_choice
from metrics_core.inputs.weights import read_weights

MULTIOUTPUT = ("uniform_average", "raw_values")


@dataclass(slots=True)
class RegressionInputs:
    """The true values, predictions and weights of a regression metric.

    `outputs` is None for a single output. The numbers are not yet known to be finite.
    """

    rows: Axis
    outputs: Axis | None
    true: Measurements
    predicted: Measurements
    weights: Measurements | None
    output_weights: Measurements | None
    keeps_outputs: bool
    weighs_by_variance: bool

    def require_one_output(self) -> None:
        if self.outputs is not None:
            raise InputError("one_output_only", "y_true", columns=self.outputs.size)

    def require_finite(self) -> None:
        for values in self.true, self.predicted:
            require_finite(values.array, values.argument)

    def require_above_minus_one(self) -> None:
        for values in self.true, self.predicted:
            if values.array.min() <= -1:
                raise error_at(values.array <= -1, "log_domain", values.argument, values.array)


def read_regression_inputs(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    sample_weight: ArrayLike = None,
    multioutput: ArrayLike = "uniform_average",
    allow_negative_weights: bool = True,
    choices: tuple[str, ...] = MULTIOUTPUT,
) -> RegressionInputs:
    true, predicted = as_numbers(y_true, "y_true"), as_numbers(y_pred, "y_pred")
    require_rows(("y_true", len(true)), ("y_pred", len(predicted)))
    require_same_width(true, predicted)
    rows = Axis.of_rows(len(true), width(true))
    outputs = Axis("output", "j", width(true)) if true.ndim == 2 else None
    axes = (rows,) if outputs is None else (rows, outputs)
    output_weights = None
    if is_named := multioutput is None or isinstance(multioutput, str):
        require_choice(multioutput, "multioutput", choices)
    elif outputs is None:
        raise InputError("one_output", "multioutput", fixes=[{"multioutput": "uniform_average"}])
    else:
        output_weights = read_weights(multioutput, outputs)
    return RegressionInputs(
        rows,
        outputs,
        Measurements(true, axes, "y_true").named(TRUE),
        Measurements(predicted, axes, "y_pred").named(PREDICTED),
        read_weights(sample_weight, rows, allow_negative=allow_negative_weights),
        output_weights,
        keeps_outputs=is_named and multioutput == "raw_values",
        weighs_by_variance=is_named and multioutput == "variance_weighted",
    )
