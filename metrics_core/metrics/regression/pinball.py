"""Pinball loss, and the D² scores of it and of absolute error."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from metrics_core.derivation import Derivation
from metrics_core.engine import Cell, Clip, Constant, Quantile, Quantity, Symbol, mean
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.options import read_number
from metrics_core.inputs.regression import RegressionInputs, read_regression_inputs
from metrics_core.locales import Phrase
from metrics_core.metrics.baselines import BASELINE, D2, too_few_rows
from metrics_core.metrics.regression.absolute import MAE, absolute_errors, error_step
from metrics_core.metrics.regression.explained import skill, skill_step
from metrics_core.metrics.regression.outputs import combine_outputs, each_output
from metrics_core.metrics.row_means import row_mean_step
from metrics_core.render.steps import Lines, Step

ALPHA = Symbol("alpha", "α")
LOSS = Symbol("pinball_term", "ℓ", tone="error")
PINBALL = Symbol("pinball", "Pinball")
QUANTILE = Symbol("quantile", "q", tone="true")
BASELINE_TERM = Symbol("baseline_term", "b", tone="true")


def _alpha(given: object) -> Constant:
    return Constant(read_number(given, "alpha", lambda alpha: 0 <= alpha <= 1, usual=0.5)).named(ALPHA)


def pinball(true: Quantity, guess: Quantity, alpha: Quantity) -> Quantity:
    """The pinball loss of each row: the larger of α(y − guess) and (1 − α)(guess − y)."""
    return Clip(alpha * (true - guess), (1 - alpha) * (guess - true))


def _loss_steps(data: RegressionInputs, alpha: Quantity, loss: Quantity, average: Quantity) -> Iterator[Step]:
    step = error_step("pinball", data, loss)
    step.facts["alpha"] = Cell(alpha, {})
    yield step
    yield row_mean_step("regression.mean_loss", average, data.weights, outputs=each_output(data))


def mean_pinball_loss(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    alpha: float = 0.5,
    multioutput: ArrayLike = "uniform_average",
) -> Derivation:
    """Pinball loss: the mean error, at α a unit for a prediction too low and 1 − α for one too high.

    Args:
        y_true, y_pred: The true and predicted values, with a column for each output if there are several.
        sample_weight: A weight for each sample.
        alpha: The quantile that the predictions aim at, from 0 to 1.
        multioutput: "uniform_average" of the outputs, "raw_values" for each, or a weight for each.

    Returns: A `Derivation` whose `value` is 0 or more; lower is better.

    Example:
        >>> mc.mean_pinball_loss([10, 20], [12, 16], alpha=0.9).exact
        Fraction(19, 10)
    """
    share, data = _alpha(alpha), read_regression_inputs(y_true, y_pred, sample_weight, multioutput)
    loss = pinball(data.true, data.predicted, share).named(LOSS)
    average = mean(loss, data.rows, data.weights).named(PINBALL)
    return combine_outputs(
        "mean_pinball_loss", data, average, partial(_loss_steps, data, share, loss, average)
    )


def _against_quantile(
    metric: str,
    data: RegressionInputs,
    share: float,
    loss: Quantity,
    term: Callable[[Quantity], Quantity],
    steps: Callable[[], Iterator[Step]],
    baseline_step: str = "baselines.quantile",
) -> Derivation:
    """The D² score against a constant quantile. `term` gives the rows' losses for any one prediction."""
    if data.rows.size < 2:
        data.require_finite()
        return too_few_rows(metric, D2, data.rows, loss)
    level = Quantile(data.true, data.rows, data.weights, share).named(QUANTILE)
    each = term(level).named(BASELINE_TERM)
    baseline = mean(each, data.rows, data.weights).named(BASELINE)
    score = skill(loss, baseline).named(D2)

    def explain() -> Iterator[Step]:
        yield from steps()
        weights = "" if data.weights is None else Phrase("words.weighted_total")
        yield Step(baseline_step, Lines(level), weights=weights, outputs=each_output(data))
        yield Step("baselines.its_loss", Lines(each), Lines(baseline))
        yield skill_step("baselines.d2", data, score)

    return combine_outputs(metric, data, score, explain)


def d2_pinball_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    alpha: float = 0.5,
    multioutput: ArrayLike = "uniform_average",
) -> Derivation:
    """D² of pinball loss: 1 − its ratio to that of always predicting the α quantile.

    Args:
        y_true, y_pred: The true and predicted values, with a column for each output if there are several.
        sample_weight: A weight for each sample.
        alpha: The quantile that the predictions aim at, from 0 to 1.
        multioutput: "uniform_average" of the outputs, "raw_values" for each, or a weight for each.

    Returns: A `Derivation` whose `value` is at most 1; 0 is no better than the baseline.

    Example:
        >>> mc.d2_pinball_score([2, 4, 6, 8], [3, 5, 7, 9], alpha=0.75).exact
        Fraction(2, 3)
    """
    share = _alpha(alpha)
    data = read_regression_inputs(y_true, y_pred, sample_weight, multioutput, allow_negative_weights=False)
    loss = pinball(data.true, data.predicted, share).named(LOSS)
    average = mean(loss, data.rows, data.weights).named(PINBALL)
    steps = partial(_loss_steps, data, share, loss, average)
    return _against_quantile(
        "d2_pinball_score", data, share.value, average, lambda q: pinball(data.true, q, share), steps
    )


def d2_absolute_error_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    multioutput: ArrayLike = "uniform_average",
) -> Derivation:
    """D² of absolute error: 1 − its ratio to that of always predicting the median.

    Args:
        y_true, y_pred: The true and predicted values, with a column for each output if there are several.
        sample_weight: A weight for each sample.
        multioutput: "uniform_average" of the outputs, "raw_values" for each, or a weight for each.

    Returns: A `Derivation` whose `value` is at most 1; 0 is no better than the baseline.

    Example:
        >>> mc.d2_absolute_error_score([2, 4, 6, 8], [3, 3, 7, 7]).value
        0.5
    """
    data = read_regression_inputs(y_true, y_pred, sample_weight, multioutput, allow_negative_weights=False)
    error = absolute_errors(data)
    mae = mean(error, data.rows, data.weights).named(MAE)

    def steps() -> Iterator[Step]:
        yield error_step("absolute_error", data, error)
        yield row_mean_step("regression.mae", mae, data.weights, outputs=each_output(data))

    return _against_quantile(
        "d2_absolute_error_score", data, 0.5, mae, lambda q: abs(data.true - q), steps, "baselines.median"
    )
