"""Prediction bias: the mean predicted probability of a class, minus the proportion that has it."""

from __future__ import annotations

from collections.abc import Iterator

from metrics_core.engine import Quantity, Symbol, mean
from metrics_core.inputs.scores import Scored
from metrics_core.locales import Phrase
from metrics_core.metrics.probabilities.binary import BinaryForecast
from metrics_core.metrics.probabilities.logits import Probabilities
from metrics_core.metrics.probabilities.proportions import class_proportions
from metrics_core.render.steps import Lines, Step, StepTable, column, heading

MEAN_PROBABILITY = Symbol("mean_probability", "p", suffix="avg", tone="predicted")
MEAN_OUTCOME = Symbol("mean_outcome", "y", suffix="avg", tone="true")
BIAS = Symbol("prediction_bias", "Bias", tone="error")
_NO_BIAS = 1e-12


def bias_steps(
    data: Scored, probabilities: Probabilities, binary: BinaryForecast | None, weights: Quantity | None
) -> Iterator[Step]:
    """The step on prediction bias, unless weights that add up to 0 leave no mean."""
    if weights is not None and abs(weights.values().sum()) <= _NO_BIAS * abs(weights.values()).sum():
        return
    weighing = "" if weights is None else Phrase("words.weighted_rows")
    predicted = mean(binary.p if binary else probabilities.p, data.rows, weights).named(MEAN_PROBABILITY)
    actual = mean(binary.y, data.rows, weights) if binary else class_proportions(data, weights)
    bias = (predicted - actual.named(MEAN_OUTCOME)).named(BIAS)
    if binary is None:
        columns = [
            column(Phrase(f"bias.classes.{title}"), quantity)
            for title, quantity in (("predicted", predicted), ("actual", actual), ("bias", bias))
        ]
        yield Step(
            "bias.classes",
            StepTable(data.classes, heading("class"), columns),
            Phrase("bias.classes.for_example", name=data.classes.title(0)),
            *[Lines(quantity, {data.classes: 0}) for quantity in (predicted, actual, bias)],
            weights=weighing,
        )
        return
    value = float(bias.exact({}))
    reading = "none" if abs(value) < _NO_BIAS else "over" if value > 0 else "under"
    yield Step(
        "bias.binary",
        *map(Lines, (predicted, actual, bias)),
        Phrase(f"bias.binary.{reading}", positive=binary.positive),
        positive=binary.positive,
        weights=weighing,
    )
