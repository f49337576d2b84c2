"""Known mistakes with the regression metrics."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from metrics_core.engine import (
    Constant,
    Divide,
    Largest,
    Quantile,
    ln,
    mean,
    size_of,
    sqrt,
    square,
    total,
    unequal,
)
from metrics_core.engine.ops.selections import Selected
from metrics_core.engine.substitution import unnamed
from metrics_core.metrics.mistakes import (
    NOT_DIVIDED,
    ONE_PART,
    PERCENTAGE,
    SWAPPED,
    WEIGHTED_OVER_N,
    WEIGHTS_IGNORED,
    Change,
    Mistake,
    Options,
    Parts,
    extra,
    neighbour,
    operand,
    with_rare_neighbours,
)
from metrics_core.metrics.regression.skill_mistakes import OF_SKILL, tweedie_power

_MEAN_SQUARES, _ROOTS = ("mse", "msle"), ("rmse", "rmsle")
# What Keras and torchmetrics divide by in place of an actual value of 0.
_LIBRARY_FLOORS = 1e-7, 1.17e-6


def _signs_kept(parts: Parts) -> Iterator[Change]:
    relative = parts.find("relative_error")
    for signed in parts.true - parts.predicted, parts.predicted - parts.true:
        yield {relative: signed / operand(relative, 1)} if relative else {parts.get("absolute_error"): signed}


def _largest_signed(parts: Parts) -> Iterator[Change]:
    """The largest error without its absolute value, subtracting in the order that goes wrong."""
    error = parts.get("absolute_error")
    for signed in parts.true - parts.predicted, parts.predicted - parts.true:
        if Largest(signed, parts.rows).values() != parts.score.values():
            yield {error: signed}


def _mean_given(parts: Parts) -> Iterator[Change]:
    yield {parts.get("median", "max_error"): mean(parts.get("absolute_error"), parts.rows, parts.weights)}


def _squared(parts: Parts) -> Iterator[Change]:
    yield {parts.get("absolute_error"): square(parts.true - parts.predicted)}


def _one_middle(parts: Parts, side: int) -> Iterator[Change]:
    median = parts.get("median")
    assert isinstance(median, Quantile)
    middles = [median.selected(dict(zip(median.axes, at, strict=True))) for at in np.ndindex(median.shape)]
    if any(len(middle) == 2 for middle in middles):
        rows = np.reshape([middle[side] for middle in middles], (*median.shape, 1))
        yield {median: Selected(parts.get("absolute_error"), parts.rows, rows)}


def _unsorted(parts: Parts) -> Iterator[Change]:
    median, count = parts.get("median"), parts.rows.size
    rows = sorted({(count - 1) // 2, count // 2})
    yield {
        median: Selected(
            parts.get("absolute_error"), parts.rows, np.broadcast_to(rows, (*median.shape, len(rows)))
        )
    }


def _root_forgotten(parts: Parts) -> Iterator[Change]:
    if root := parts.find(*_ROOTS):
        yield {root: operand(root)}


def _root_taken(parts: Parts) -> Iterator[Change]:
    if not parts.find(*_ROOTS):
        average = parts.get(*_MEAN_SQUARES)
        yield {average: sqrt(unnamed(average))}


def _n_minus(parts: Parts, lost: int) -> Iterator[Change]:
    if parts.weights is None and parts.rows.size > lost:
        average = parts.get(*_MEAN_SQUARES)
        yield {average: operand(average) / (size_of(parts.rows) - lost)}


def _halved(parts: Parts) -> Iterator[Change]:
    if not parts.find(*_ROOTS):
        average = parts.get("mse")
        yield {average: operand(average) / (2 * operand(average, 1))}


def _root_of_pooled(parts: Parts) -> Iterator[Change]:
    root = parts.find(*_ROOTS)
    if root and root is not parts.score:
        yield {parts.score: sqrt(mean(operand(root), root.axes[0], parts.find("output_weight")))}


def _root_inside(parts: Parts) -> Iterator[Change]:
    if root := parts.find(*_ROOTS):
        yield {root: mean(sqrt(parts.get("squared_error")), parts.rows, parts.weights)}


def _squared_after(parts: Parts) -> Iterator[Change]:
    if not parts.find(*_ROOTS):
        sizes = abs(operand(parts.get("squared_error")))
        yield {parts.get(*_MEAN_SQUARES): square(mean(sizes, parts.rows, parts.weights))}


def _one_dropped(parts: Parts) -> Iterator[Change]:
    if min(parts.true.values().min(), parts.predicted.values().min()) > 0:
        yield {parts.get("log_error"): ln(parts.true) - ln(parts.predicted)}


def _base_10(parts: Parts) -> Iterator[Change]:
    gap = parts.get("log_error")
    yield {gap: unnamed(gap) / ln(Constant(10))}


def _zero_truths_dropped(parts: Parts) -> Iterator[Change]:
    is_usable = unequal(parts.true, 0)
    if not is_usable.values().all() and (parts.weights is None or len(parts.true.axes) == 1):
        yield {parts.get("mape"): mean(parts.get("relative_error"), parts.rows, parts.weights, is_usable)}


def _ratio_of_totals(parts: Parts) -> Iterator[Change]:
    errors, truths = [
        total(abs(part), parts.rows, parts.weights) for part in (parts.true - parts.predicted, parts.true)
    ]
    yield {parts.get("mape"): errors / truths}


def _symmetric(parts: Parts) -> Iterator[Change]:
    true, predicted = parts.true, parts.predicted
    yield {
        parts.get("relative_error"): Divide(2 * abs(true - predicted), abs(true) + abs(predicted), on_zero=0)
    }


def _other_floor(parts: Parts) -> Iterator[Change]:
    if (floor := parts.find("floor")) and not parts.true.array.all():
        for value in _LIBRARY_FLOORS:
            yield {floor: Constant(value)}


def _calls(parts: Parts, metric: str) -> Iterator[Options]:
    weights = parts.find("output_weight")
    outputs = weights.values() if weights else "raw_values" if parts.score.axes else "uniform_average"
    alpha = parts.find("alpha")
    shape = {"alpha": alpha.number({}) if alpha else 0.5, "power": tweedie_power(parts)}
    yield Options({"multioutput": outputs, **shape}, metric=metric)


def _squares(mean_square: str, root: str, *likely: Mistake) -> tuple[Mistake, ...]:
    """The mistakes of a mean square and its root, which are the names of two metrics."""
    return (
        Mistake("root_forgotten", _root_forgotten, "other", given=mean_square),
        Mistake("root_taken", _root_taken, "other", given=root),
        *likely,
        NOT_DIVIDED,
        Mistake("n_minus_one", partial(_n_minus, lost=1)),
        Mistake("root_of_pooled", _root_of_pooled, "convention"),
        Mistake("root_inside", _root_inside),
        Mistake("squared_after", _squared_after),
        WEIGHTS_IGNORED,
        WEIGHTED_OVER_N,
    )


_MAE, _MSE, _RMSE = "mean_absolute_error", "mean_squared_error", "root_mean_squared_error"
_SQUARES = (
    *_squares(_MSE, _RMSE, neighbour(_MAE, _calls)),
    extra("halved", _halved, "convention"),
    extra("n_minus_two", partial(_n_minus, lost=2), "convention"),
)
_LOG_SQUARES = _squares(
    "mean_squared_log_error",
    "root_mean_squared_log_error",
    Mistake("one_dropped", _one_dropped),
    Mistake("base_10", _base_10),
)
_SIGNS_KEPT = Mistake("signs_kept", _signs_kept)
_MEAN_GIVEN = Mistake("mean_given", _mean_given, "other", given=_MAE)


_OWN = {
    "mean_absolute_error": (
        NOT_DIVIDED,
        _SIGNS_KEPT,
        Mistake("squared_errors", _squared, "other", given=_MSE),
        neighbour(_RMSE, _calls),
        WEIGHTS_IGNORED,
        WEIGHTED_OVER_N,
    ),
    "max_error": (Mistake("signs_kept", _largest_signed), _MEAN_GIVEN),
    "median_absolute_error": (
        _MEAN_GIVEN,
        Mistake("lower_middle", partial(_one_middle, side=0)),
        Mistake("upper_middle", partial(_one_middle, side=-1)),
        Mistake("unsorted", _unsorted),
        _SIGNS_KEPT,
        WEIGHTS_IGNORED,
    ),
    "mean_squared_error": _SQUARES,
    "root_mean_squared_error": _SQUARES,
    "mean_squared_log_error": _LOG_SQUARES,
    "root_mean_squared_log_error": _LOG_SQUARES,
    "mean_absolute_percentage_error": (
        PERCENTAGE,
        Mistake("divided_by_prediction", SWAPPED.changes),
        Mistake("zero_truths_dropped", _zero_truths_dropped),
        Mistake("ratio_of_totals", _ratio_of_totals, kind="convention"),
        _SIGNS_KEPT,
        NOT_DIVIDED,
        WEIGHTS_IGNORED,
        neighbour(_MAE, _calls),
        extra("symmetric", _symmetric, "convention"),
        extra("other_floor", _other_floor, "convention"),
    ),
    **OF_SKILL,
}
# These take only one output.
_OF_ONE_OUTPUT = {"max_error", "d2_tweedie_score", *[name for name in _OWN if name.endswith("deviance")]}
MISTAKES = with_rare_neighbours(
    {name: own if name in _OF_ONE_OUTPUT else (*own, ONE_PART) for name, own in _OWN.items()}, _OWN, _calls
)
