"""R² and explained variance: the proportion of the variation in the actual values that is explained."""

from __future__ import annotations

import math
from collections.abc import Iterator

from metrics_core.derivation import Derivation
from metrics_core.engine import Centre, Quantity, Skill, Symbol, mean, square, total
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.options import require_flag
from metrics_core.inputs.regression import MULTIOUTPUT, RegressionInputs, read_regression_inputs
from metrics_core.locales import Phrase
from metrics_core.metrics.baselines import too_few_rows
from metrics_core.metrics.regression.absolute import error_step
from metrics_core.metrics.regression.outputs import combine_outputs, each_output
from metrics_core.metrics.regression.squared import SQUARED_ERROR
from metrics_core.metrics.row_means import row_mean_step
from metrics_core.render.steps import Lines, Notice, Step

WITH_VARIANCE = (*MULTIOUTPUT, "variance_weighted")
TRUE_MEAN = Symbol("true_mean", "ȳ", tone="true")
DEVIATION = Symbol("squared_deviation", "d", tone="true")
RESIDUAL_SUM = Symbol("residual_sum", "SS", suffix="res", tone="error")
TOTAL_SUM = Symbol("total_sum", "SS", suffix="tot", tone="true")
R2 = Symbol("r2", "R²")
RESIDUAL = Symbol("residual", "e", tone="error")
MEAN_RESIDUAL = Symbol("mean_residual", "ē", tone="error")
ERROR_VARIANCE = Symbol("error_variance", "Var", suffix="e", tone="error")
TRUE_VARIANCE = Symbol("true_variance", "Var", suffix="y", tone="true")
EXPLAINED = Symbol("explained_variance", "EV")


def true_mean(data: RegressionInputs) -> Centre:
    return Centre(data.true, data.weights).named(TRUE_MEAN)


def mean_step(data: RegressionInputs, centre: Quantity) -> Step:
    return row_mean_step("baselines.mean", centre, data.weights, outputs=each_output(data))


def skill(loss: Quantity, baseline: Quantity, force_finite: bool = True) -> Skill:
    require_flag(force_finite, "force_finite")
    return Skill(loss, baseline, 0, 1) if force_finite else Skill(loss, baseline, -math.inf)


def skill_step(id: str, data: RegressionInputs, score: Skill, force_finite: bool = True) -> Step:
    flat = (
        []
        if score.bottom.values().all()
        else [Notice("flat_truth" if force_finite else "flat_truth_unforced")]
    )
    worse = [Phrase("baselines.negative")] if not flat and (score.values() < -1e-12).any() else []
    return Step(id, Lines(score), *flat, *worse, outputs=each_output(data))


def r2_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    multioutput: ArrayLike = "uniform_average",
    force_finite: bool = True,
) -> Derivation:
    """R², 1 − Σ(y − ŷ)² / Σ(y − ȳ)²: the proportion of the variation in y that the model explains.

    Args:
        y_true, y_pred: The true and predicted values, with a column for each output if there are several.
        sample_weight: A weight for each sample.
        multioutput: "uniform_average", "variance_weighted", "raw_values", or a weight for each output.
        force_finite: If the actual values are all the same, give 1 or 0 in place of NaN or −∞.

    Returns: A `Derivation` whose `value` is at most 1, and negative if the mean would do better.

    Example:
        >>> mc.r2_score([2, 4, 6, 8], [3, 3, 7, 7]).value
        0.8
    """
    data = read_regression_inputs(y_true, y_pred, sample_weight, multioutput, choices=WITH_VARIANCE)
    centre = true_mean(data)
    error = square(data.true - data.predicted).named(SQUARED_ERROR)
    deviation = square(data.true - centre).named(DEVIATION)
    residual = total(error, data.rows, data.weights).named(RESIDUAL_SUM)
    spread = total(deviation, data.rows, data.weights).named(TOTAL_SUM)
    score = skill(residual, spread, force_finite).named(R2)
    if data.rows.size < 2:
        data.require_finite()
        return too_few_rows("r2_score", R2, data.rows, residual)

    def explain() -> Iterator[Step]:
        indices = "" if data.outputs is None else Phrase("regression.two_indices")
        weights = "" if data.weights is None else Phrase("words.weighted_total")
        yield Step("baselines.model_squares", Lines(error), Lines(residual), indices=indices, weights=weights)
        yield mean_step(data, centre)
        yield Step("baselines.mean_squares", Lines(deviation), Lines(spread))
        yield skill_step("baselines.r2", data, score, force_finite)

    return combine_outputs("r2_score", data, score, explain)


def explained_variance_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    multioutput: ArrayLike = "uniform_average",
    force_finite: bool = True,
) -> Derivation:
    """Explained variance, 1 − Var(y − ŷ) / Var(y): like R², but a constant bias costs nothing.

    Args:
        y_true, y_pred: The true and predicted values, with a column for each output if there are several.
        sample_weight: A weight for each sample.
        multioutput: "uniform_average", "variance_weighted", "raw_values", or a weight for each output.
        force_finite: If the actual values are all the same, give 1 or 0 in place of NaN or −∞.

    Returns: A `Derivation` whose `value` is at most 1; higher is better.

    Example:
        >>> mc.explained_variance_score([1, 2, 3], [11, 12, 13]).value
        1.0
    """
    data = read_regression_inputs(y_true, y_pred, sample_weight, multioutput, choices=WITH_VARIANCE)
    rows, weights = data.rows, data.weights
    error = (data.true - data.predicted).named(RESIDUAL)
    bias, centre = Centre(error, weights).named(MEAN_RESIDUAL), true_mean(data)
    scatter = mean(square(error - bias), rows, weights).named(ERROR_VARIANCE)
    spread = mean(square(data.true - centre), rows, weights).named(TRUE_VARIANCE)
    score = skill(scatter, spread, force_finite).named(EXPLAINED)

    def explain() -> Iterator[Step]:
        yield error_step("signed_error", data, error)
        yield row_mean_step(
            "baselines.error_variance", bias, weights, Lines(scatter), outputs=each_output(data)
        )
        yield Step("baselines.true_variance", Lines(centre), Lines(spread))
        yield skill_step("baselines.explained", data, score, force_finite)

    return combine_outputs("explained_variance_score", data, score, explain)
