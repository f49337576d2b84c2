"""Median absolute error."""

from __future__ import annotations

from collections.abc import Iterator

from metrics_core.derivation import Derivation
from metrics_core.engine import Axis, Cell, Data, Pick, Position, Quantile, Quantity, RunningSum, Sum, Symbol
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.regression import RegressionInputs, read_regression_inputs
from metrics_core.locales import Phrase
from metrics_core.metrics.regression.absolute import absolute_errors, error_step
from metrics_core.metrics.regression.outputs import combine_outputs, each_output
from metrics_core.render.steps import Each, Lines, Marked, Part, Step, StepColumn, StepTable, column, heading

MEDIAN = Symbol("median", "MedAE")
HALF_WEIGHT = Symbol("half_weight", "H", tone="weight")


def median_absolute_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    multioutput: ArrayLike = "uniform_average",
    sample_weight: ArrayLike = None,
) -> Derivation:
    """The median of the absolute errors, |y − ŷ|, which a few outliers hardly move.

    Args:
        y_true, y_pred: The true and predicted values, with a column for each output if there are several.
        multioutput: "uniform_average" of the outputs, "raw_values" for the median of each, or their weights.
        sample_weight: A weight for each sample.

    Returns: A `Derivation` whose `value` is 0 or more; lower is better.

    Example:
        >>> mc.median_absolute_error([1, 2, 3], [2, 4, 90]).value
        2.0
    """
    data = read_regression_inputs(y_true, y_pred, sample_weight, multioutput, allow_negative_weights=False)
    data.require_finite()
    error = absolute_errors(data)
    median = Quantile(error, data.rows, data.weights).named(MEDIAN)

    def sorted_errors(output: int) -> list[Part]:
        assert data.outputs is not None
        return [
            Phrase("regression.output", output=output + 1),
            _sorted_table(data, error, median, {data.outputs: output}),
        ]

    def caption(at: Position) -> Phrase:
        middle = median.selected(at)
        kind = (
            ("middle" if data.weights is None else "past_half")
            if len(middle) == 1
            else ("two_middles" if data.weights is None else "at_half")
        )
        return Phrase(f"regression.median.{kind}", rows=data.rows.listing(middle))

    def explain() -> Iterator[Step]:
        yield error_step("absolute_error", data, error)
        tables = (
            _sorted_table(data, error, median, {})
            if data.outputs is None
            else Each(data.outputs, sorted_errors)
        )
        if data.weights is None:
            yield Step("regression.sort", tables, outputs=each_output(data))
        else:
            half = (Sum(data.weights, data.rows) / 2).named(HALF_WEIGHT)
            yield Step("regression.sort_weighted", Lines(half), tables, outputs=each_output(data))
        yield Step("regression.median", Lines(median, caption=caption))

    return combine_outputs("median_absolute_error", data, median, explain)


def _sorted_table(data: RegressionInputs, error: Quantity, median: Quantile, at: Position) -> StepTable:
    order = median.order(at)
    places = Axis("place", "r", data.rows.size)
    places.landmarks = middle = median.middle(order)

    def entry(place: int) -> object:
        cell = Cell(error, {**at, data.rows: int(order[place])})
        return Marked(cell) if place in middle else cell

    columns = [
        StepColumn(heading("row"), lambda place: int(order[place]) + 1),
        StepColumn(heading("error"), entry),
    ]
    if data.weights is not None:
        weight = Pick(data.weights, data.rows, Data(order, (places,)))
        output = "".join(axis.name(position) for axis, position in at.items())
        running = RunningSum(weight).named(Symbol("running_weight", "W", suffix=output, tone="weight"))
        columns += [column(heading("weight"), weight), column(heading("running_weight"), running)]
    return StepTable(places, heading("sorted_place"), columns)
