"""The Huber loss: squared for small errors, and linear for large ones."""

from __future__ import annotations

import math
from collections.abc import Iterator

from metrics_core.derivation import Derivation
from metrics_core.engine import Cell, Constant, Symbol, mean
from metrics_core.engine.ops.huber import Huber
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.options import read_number
from metrics_core.inputs.regression import read_regression_inputs
from metrics_core.locales import Phrase
from metrics_core.metrics.regression.absolute import absolute_errors, error_step
from metrics_core.metrics.regression.outputs import combine_outputs
from metrics_core.render.steps import Lines, Part, Step

DELTA = Symbol("huber_delta", "δ")
HUBER_TERM = Symbol("huber_term", "ℓ", tone="error")
HUBER = Symbol("huber", "Huber")


def huber_loss(y_true: ArrayLike, y_pred: ArrayLike, *, delta: float = 1.0) -> Derivation:
    """The mean Huber loss: e²/2 for an absolute error e up to δ, and δ(e − δ/2) for a larger one.

    Args:
        y_true, y_pred: The actual and predicted values.
        delta: δ, the size of error at which the loss turns from squared to linear.

    Returns: A `Derivation` whose `value` is 0 or more; lower is better.

    Example:
        >>> mc.huber_loss([2, 4, 6, 8], [3, 3, 6, 10]).value
        0.625
    """
    data = read_regression_inputs(y_true, y_pred)
    data.require_one_output()
    limit = Constant(read_number(delta, "delta", lambda d: 0 < d < math.inf, usual=1)).named(DELTA)
    error = absolute_errors(data)
    term = Huber(error, limit).named(HUBER_TERM)
    loss = mean(term, data.rows).named(HUBER)

    def explain() -> Iterator[Step]:
        yield error_step("absolute_error", data, error)
        is_small = term.operands[2].values()
        parts: list[Part] = []
        for case, rows in ("small", is_small), ("large", ~is_small):
            if rows.any():
                parts += Phrase(f"forecasts.huber.{case}"), Lines(term, only=rows)
        yield Step("forecasts.huber", *parts, delta=Cell(limit, {}))
        yield Step("forecasts.mean_huber", Lines(loss))

    return combine_outputs("huber_loss", data, loss, explain)
