"""The Tweedie deviances, Poisson and gamma among them, and their D² score."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from metrics_core.derivation import Derivation
from metrics_core.engine import (
    Cell,
    Constant,
    HighPrecision,
    NextPower,
    Quantity,
    Symbol,
    Where,
    equal,
    ln,
    maximum,
    mean,
    square,
)
from metrics_core.engine import power as raised
from metrics_core.inputs.arrays import ArrayLike, error_at
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.options import read_number
from metrics_core.inputs.regression import RegressionInputs, read_regression_inputs
from metrics_core.metrics.baselines import BASELINE, against_baseline
from metrics_core.metrics.regression.explained import mean_step, true_mean
from metrics_core.metrics.regression.outputs import require_finite_losses
from metrics_core.metrics.regression.pinball import BASELINE_TERM
from metrics_core.metrics.row_means import row_mean_step
from metrics_core.render.steps import Lines, Step, notice_where

POWER = Symbol("power", "p")
DEVIANCE = Symbol("deviance", "d", tone="error")
MEAN_DEVIANCE = Symbol("mean_deviance", "Deviance")
_NAMED: dict[float, str] = {0: "normal", 1: "poisson", 2: "gamma"}
_LARGEST_POWER = 100


def deviance_from(y: Quantity, p: Constant, has_zeros: bool) -> Callable[[Quantity], Quantity]:
    """The deviance of any guess at `y`."""

    def poisson(guess: Quantity) -> Quantity:
        usual = 2 * (y * ln(y / guess) - y + guess)
        return HighPrecision(Where(y > 0, usual, 2 * (guess - y)) if has_zeros else usual)

    def gamma(guess: Quantity) -> Quantity:
        ratio = y / guess
        return HighPrecision(2 * (ratio - ln(ratio) - 1))

    if p.value in _NAMED:
        return {0: lambda guess: square(y - guess), 1: poisson, 2: gamma}[int(p.value)]
    low, high = 1 - p, 2 - p
    own = raised(maximum(0, y) if p.value < 0 else y, high) / (low * high)

    def tweedie(guess: Quantity) -> Quantity:
        lower = raised(guess, low)
        return HighPrecision(2 * (own - y * lower / low + NextPower(lower, high) / high))

    return tweedie


class Deviances:
    def __init__(self, y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike, power: object) -> None:
        value = read_number(power, "power", lambda p: abs(p) <= _LARGEST_POWER and not 0 < p < 1, usual=1)
        data = self.data = read_regression_inputs(y_true, y_pred, sample_weight)
        data.require_one_output()
        has_zeros = value >= 1 and _has_zeros(data, value)
        if value and not data.predicted.array.min() > 0:
            data.require_finite()
            raise error_at(data.predicted.array <= 0, "deviance_prediction", "y_pred", data.predicted.array)
        self.power = Constant(value).named(POWER)
        self.of = deviance_from(data.true, self.power, has_zeros)
        self.each = self.of(data.predicted).named(DEVIANCE)
        self.mean = mean(self.each, data.rows, data.weights).named(MEAN_DEVIANCE)
        require_finite_losses(data, self.mean)

    def steps(self) -> Iterator[Step]:
        data, power = self.data, self.power
        zeros = notice_where("zero_count", equal(data.true, 0)) if power.value == 1 else []
        yield Step(
            f"deviance.{_NAMED.get(power.value, 'any')}", Lines(self.each), *zeros, power=Cell(power, {})
        )
        yield row_mean_step("deviance.mean", self.mean, data.weights)

    def derivation(self, metric: str) -> Derivation:
        return Derivation(metric, self.mean, self.data.rows, self.steps, basis=self)


def _has_zeros(data: RegressionInputs, power: float) -> bool:
    true = data.true.array
    lowest = true.min()
    if not (lowest >= 0 if power < 2 else lowest > 0):
        data.require_finite()
        if power < 2:
            raise error_at(true < 0, "negative_truth", "y_true", true)
        raise error_at(true <= 0, "truth_not_positive", "y_true", true)
    return bool(lowest == 0)


def mean_tweedie_deviance(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike = None, power: float = 0
) -> Derivation:
    """The mean Tweedie deviance: an error for values whose variance grows as a power of their mean.

    Args:
        y_true: The actual values: at least 0 from a power of 1, and above 0 from a power of 2.
        y_pred: The predicted values: above 0, unless the power is 0.
        sample_weight: A weight for each sample.
        power: 0 is normal, 1 Poisson and 2 gamma. No value between 0 and 1 is allowed.

    Returns: A `Derivation` whose `value` is 0 or more; lower is better.

    Example:
        >>> round(mc.mean_tweedie_deviance([1, 4], [4, 4], power=1.5).value, 4)
        1.0
    """
    return Deviances(y_true, y_pred, sample_weight, power).derivation("mean_tweedie_deviance")


def mean_poisson_deviance(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike = None
) -> Derivation:
    """The mean Poisson deviance, 2(y·ln(y / ŷ) − y + ŷ): an error for predicted counts.

    Args:
        y_true: The true counts, 0 or more.
        y_pred: The predicted counts, above 0.
        sample_weight: A weight for each sample.

    Returns: A `Derivation` whose `value` is 0 or more; lower is better.

    Example:
        >>> mc.mean_poisson_deviance([0, 2], [1, 2]).value
        1.0
    """
    return Deviances(y_true, y_pred, sample_weight, 1).derivation("mean_poisson_deviance")


def mean_gamma_deviance(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike = None
) -> Derivation:
    """The mean gamma deviance, 2(y / ŷ − ln(y / ŷ) − 1): an error that depends only on the ratio.

    Args:
        y_true: The true amounts, above 0.
        y_pred: The predicted amounts, above 0.
        sample_weight: A weight for each sample.

    Returns: A `Derivation` whose `value` is 0 or more; lower is better.

    Example:
        >>> round(mc.mean_gamma_deviance([10, 100], [20, 200]).value, 4)
        0.3863
    """
    return Deviances(y_true, y_pred, sample_weight, 2).derivation("mean_gamma_deviance")


def d2_tweedie_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike = None, power: float = 0
) -> Derivation:
    """D² of Tweedie deviance: 1 − its ratio to that of always predicting the mean.

    Args:
        y_true, y_pred: The true and predicted values.
        sample_weight: A weight for each sample.
        power: 0 is normal, 1 Poisson and 2 gamma. No value between 0 and 1 is allowed.

    Returns: A `Derivation` whose `value` is at most 1; 0 is no better than the baseline.

    Example:
        >>> round(mc.d2_tweedie_score([2, 4, 6, 8], [3, 3, 7, 7], power=1).value, 4)
        0.773
    """
    deviances = Deviances(y_true, y_pred, sample_weight, power)
    data, centre = deviances.data, true_mean(deviances.data)
    each = deviances.of(centre)
    if deviances.power.value and centre.is_constant():
        # The formula's terms cancel, which floating point would not quite see.
        each = Where(equal(data.true, centre), Constant(0), each)
    elif deviances.power.value and not centre.values() > 0:
        raise InputError("mean_not_positive", "y_true", value=shown(centre.values()))
    baseline = mean(each.named(BASELINE_TERM), data.rows, data.weights).named(BASELINE)
    require_finite_losses(data, baseline)

    def steps() -> Iterator[Step]:
        yield from deviances.steps()
        yield mean_step(data, centre)
        yield Step("baselines.its_loss", Lines(each), Lines(baseline))

    derivation = against_baseline("d2_tweedie_score", data.rows, deviances.mean, baseline, steps)
    derivation.basis = deviances
    return derivation
