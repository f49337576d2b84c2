"""Adjusted R², which charges a model for each feature that it was fitted with."""

from __future__ import annotations

import math
from collections.abc import Iterator

from metrics_core.derivation import Derivation
from metrics_core.engine import Constant, Quantity, Skill, Symbol, size_of, square, total
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.errors import InputError
from metrics_core.inputs.options import require_count
from metrics_core.inputs.regression import read_regression_inputs
from metrics_core.metrics.regression.explained import (
    DEVIATION,
    R2,
    RESIDUAL_SUM,
    TOTAL_SUM,
    mean_step,
    true_mean,
)
from metrics_core.metrics.regression.outputs import require_finite_losses
from metrics_core.metrics.regression.squared import SQUARED_ERROR
from metrics_core.render.steps import Lines, Notice, Step

FEATURES = Symbol("features", "p")
ADJUSTED_R2 = Symbol("adjusted_r2", "R²", suffix="adj")
_MOST_FEATURES = 2**53


def adjusted_r2_score(y_true: ArrayLike, y_pred: ArrayLike, *, n_features: int) -> Derivation:
    """Adjusted R², 1 − (1 − R²)(n − 1) / (n − p − 1), for a model with p features and an intercept.

    Args:
        y_true, y_pred: The actual and predicted values of the samples that the model was fitted to.
        n_features: p, which does not count the intercept.

    Returns: A `Derivation` whose `value` is at most R². It is NaN if n ≤ p + 1 or y is constant.

    Example:
        >>> mc.adjusted_r2_score([2, 4, 6, 8], [3, 3, 6, 10], n_features=1).exact
        Fraction(11, 20)
    """
    data = read_regression_inputs(y_true, y_pred)
    data.require_one_output()
    require_count(n_features, "n_features", least=0)
    if n_features > _MOST_FEATURES:
        raise InputError("too_many_features", "n_features", fixes=[{"n_features": 1}])
    centre = true_mean(data)
    error = square(data.true - data.predicted).named(SQUARED_ERROR)
    deviation = square(data.true - centre).named(DEVIATION)
    residual = total(error, data.rows).named(RESIDUAL_SUM)
    spread = total(deviation, data.rows).named(TOTAL_SUM)
    require_finite_losses(data, residual, spread)
    r2 = Skill(residual, spread).named(R2)
    count, features = size_of(data.rows), Constant(int(n_features)).named(FEATURES)
    is_flat, has_freedom = not spread.values(), data.rows.size > n_features + 1
    score: Quantity = Constant(math.nan, (r2, features))
    if has_freedom and not is_flat:
        score = 1 - (1 - r2) * ((count - 1) / (count - features - 1))
    score = score.named(ADJUSTED_R2)

    def explain() -> Iterator[Step]:
        yield Step("baselines.model_squares", Lines(error), Lines(residual), indices="", weights="")
        yield mean_step(data, centre)
        yield Step("baselines.mean_squares", Lines(deviation), Lines(spread))
        yield Step("baselines.r2", Lines(r2), *([Notice("perfect_baseline")] if is_flat else []), outputs="")
        facts = {"rows": data.rows.size, "features": n_features}
        undefined = [] if has_freedom else [Notice("no_freedom", {**facts, "least": n_features + 2})]
        yield Step("forecasts.adjusted", Lines(score), *undefined, **facts)

    return Derivation("adjusted_r2_score", score, data.rows, explain, options={"n_features": n_features})
