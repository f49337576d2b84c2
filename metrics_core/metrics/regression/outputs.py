"""What every regression metric ends with: combining its outputs into the result."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import Node, Quantity, Skill, mean
from metrics_core.inputs.errors import InputError
from metrics_core.inputs.regression import RegressionInputs
from metrics_core.locales import Phrase
from metrics_core.metrics.row_means import weight_notices
from metrics_core.render.steps import Lines, Notice, Step


def each_output(data: RegressionInputs) -> object:
    """The sentence that a per-output step adds when there are several."""
    return "" if data.outputs is None else Phrase("regression.each_output")


def combine_outputs(
    metric: str,
    data: RegressionInputs,
    per_output: Quantity,
    explain: Callable[[], Iterator[Step]],
    in_logs: bool = False,
) -> Derivation:
    score = per_output
    weighting: Quantity | None = data.output_weights
    # A convention may make a skill score infinite, so its two losses are what must be finite.
    losses = per_output.operands if isinstance(per_output, Skill) else ()
    if data.weighs_by_variance and isinstance(per_output, Skill):
        with np.errstate(all="ignore"):
            weighting = per_output.bottom if per_output.bottom.values().any() else None
    if data.outputs is not None and not data.keeps_outputs and per_output.symbol:
        score = mean(per_output, data.outputs, weighting).named(per_output.symbol)

    def explain_all() -> Iterator[Step]:
        *earlier, last = explain()
        if not losses and np.isnan(per_output.values()).any():
            last.parts += (Notice("negative_root"),)
        if data.outputs is not None and data.keeps_outputs:
            last.parts += (Phrase("regression.raw_values"),)
        yield from (*earlier, last)
        if score is not per_output:
            id = (
                "mean_output"
                if weighting is None
                else "by_variance"
                if data.weighs_by_variance
                else "weigh_outputs"
            )
            yield Step(f"regression.{id}", Lines(score), *weight_notices(data.output_weights))

    derivation = Derivation(metric, score, data.rows, explain_all, as_array=data.keeps_outputs)
    value = derivation.value
    # Bad values reach the result as NaN or infinity, so long inputs need no pass of their own.
    if losses:
        require_finite_losses(data, *losses)
    elif not (math.isfinite(value) if isinstance(value, float) else np.isfinite(value).all()):
        data.require_finite()
        if in_logs:
            data.require_above_minus_one()
        if not _is_root_of_negative(per_output):
            raise InputError("too_large", "y_pred")
    return derivation


def require_finite_losses(data: RegressionInputs, *losses: Node) -> None:
    with np.errstate(all="ignore"):
        if not all(np.isfinite(loss.values()).all() for loss in losses):
            data.require_finite()
            raise InputError("too_large", "y_pred")


def _is_root_of_negative(per_output: Quantity) -> bool:
    under = per_output.operands[0]
    return under.axes == per_output.axes and bool(
        np.isfinite(under.values()).all() and under.values().min() < 0
    )
