"""Known mistakes with R² and the D² scores, and with the deviances and pinball loss behind them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from metrics_core.engine import (
    Centre,
    Node,
    Quantity,
    Symbol,
    mean,
    size_of,
    sqrt,
    square,
    total,
)
from metrics_core.engine.substitution import unnamed
from metrics_core.metrics.mistakes import (
    EXTRA_PERCENTAGE,
    NOT_DIVIDED,
    RATIO_ONLY,
    SWAPPED,
    WEIGHTS_IGNORED,
    Change,
    Mistake,
    Parts,
    extra,
)
from metrics_core.metrics.regression.deviance import Deviances
from metrics_core.metrics.regression.explained import MEAN_RESIDUAL
from metrics_core.metrics.regression.pinball import pinball

_MOST_PREDICTORS = 3


PREDICTED_MEAN = Symbol("predicted_mean", "m", tone="predicted")


def _summed(parts: Parts, term: Quantity) -> Quantity:
    return total(term, parts.rows, parts.weights)


def _correlation(parts: Parts, is_squared: bool) -> Iterator[Change]:
    if parts.find("total_sum"):
        true = parts.true - parts.get("true_mean")
        predicted = parts.predicted - Centre(parts.predicted, parts.weights).named(PREDICTED_MEAN)
        spreads = parts.get("total_sum") * _summed(parts, square(predicted))
        products = _summed(parts, true * predicted)
        yield {parts.get("r2"): square(products) / spreads if is_squared else products / sqrt(spreads)}


def _adjusted(parts: Parts) -> Iterator[Change]:
    if parts.find("total_sum") and parts.weights is None:
        r2, n = parts.get("r2"), size_of(parts.rows)
        for predictors in range(1, min(_MOST_PREDICTORS + 1, parts.rows.size - 1)):
            yield {r2: 1 - (1 - unnamed(r2)) * (n - 1) / (n - predictors - 1)}


def _explained_sum(parts: Parts) -> Iterator[Change]:
    if spread := parts.find("total_sum"):
        yield {parts.get("r2"): _summed(parts, square(parts.predicted - parts.get("true_mean"))) / spread}


def _bias_forgiven(parts: Parts) -> Iterator[Change]:
    error = parts.true - parts.predicted
    yield {parts.get("squared_error"): square(error - Centre(error, parts.weights).named(MEAN_RESIDUAL))}


def _bias_kept(parts: Parts) -> Iterator[Change]:
    yield {parts.get("error_variance"): mean(square(parts.get("residual")), parts.rows, parts.weights)}


def _prices_swapped(parts: Parts) -> Iterator[Change]:
    if (alpha := parts.get("alpha")).number({}) != 0.5:
        yield {parts.get("pinball_term"): pinball(parts.predicted, parts.true, alpha)}


def _unpriced(parts: Parts) -> Iterator[Change]:
    yield {parts.get("pinball_term"): abs(parts.true - parts.predicted)}


def _mean_as_baseline(parts: Parts) -> Iterator[Change]:
    if level := parts.find("quantile"):
        yield {level: Centre(parts.true, parts.weights)}


def _two_left_out(parts: Parts) -> Iterator[Change]:
    if tweedie_power(parts):
        each = parts.get("deviance")
        yield {each: unnamed(each) / 2}


def tweedie_power(parts: Parts) -> float:
    deviances = parts.derivation.basis
    return deviances.power.value if isinstance(deviances, Deviances) else 0


def _deviance_swapped(parts: Parts) -> Iterator[Change]:
    if tweedie_power(parts) and parts.true.array.min() > 0:
        yield from SWAPPED.changes(parts)


def _squares_instead(parts: Parts) -> Iterator[Change]:
    if tweedie_power(parts):
        change: dict[Node, Node] = {parts.get("deviance"): square(parts.true - parts.predicted)}
        if baseline := parts.find("baseline_term"):
            change[baseline] = square(parts.true - parts.get("true_mean"))
        yield change


_SPREAD_OF_PREDICTIONS = Mistake("spread_of_predictions", SWAPPED.changes)
_PRICES_SWAPPED = Mistake("prices_swapped", _prices_swapped)
_MEAN_AS_BASELINE = Mistake("mean_as_baseline", _mean_as_baseline)
_SQUARES_INSTEAD = Mistake("squares_instead", _squares_instead)
_DEVIANCE = (
    Mistake("two_left_out", _two_left_out),
    Mistake("deviance_swapped", _deviance_swapped),
    _SQUARES_INSTEAD,
    NOT_DIVIDED,
    WEIGHTS_IGNORED,
)


OF_SKILL: dict[str, tuple[Mistake, ...]] = {
    "r2_score": (
        RATIO_ONLY,
        Mistake("squared_correlation", partial(_correlation, is_squared=True), "convention"),
        _SPREAD_OF_PREDICTIONS,
        Mistake("explained_sum", _explained_sum),
        Mistake("bias_forgiven", _bias_forgiven, "other", given="explained_variance_score"),
        WEIGHTS_IGNORED,
        EXTRA_PERCENTAGE,
        extra("correlation", partial(_correlation, is_squared=False), "other"),
        extra("adjusted_r2", _adjusted, "other", is_rare=True),
    ),
    "explained_variance_score": (
        Mistake("bias_kept", _bias_kept, "other", given="r2_score"),
        _SPREAD_OF_PREDICTIONS,
        RATIO_ONLY,
        WEIGHTS_IGNORED,
    ),
    "mean_pinball_loss": (
        _PRICES_SWAPPED,
        Mistake("unpriced", _unpriced, "other", given="mean_absolute_error"),
        NOT_DIVIDED,
        WEIGHTS_IGNORED,
    ),
    "mean_poisson_deviance": _DEVIANCE,
    "mean_gamma_deviance": _DEVIANCE,
    "mean_tweedie_deviance": _DEVIANCE,
    "d2_absolute_error_score": (RATIO_ONLY, _MEAN_AS_BASELINE, WEIGHTS_IGNORED),
    "d2_pinball_score": (RATIO_ONLY, _MEAN_AS_BASELINE, _PRICES_SWAPPED, WEIGHTS_IGNORED),
    "d2_tweedie_score": (RATIO_ONLY, _SQUARES_INSTEAD, WEIGHTS_IGNORED),
}
