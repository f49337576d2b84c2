"""Known mistakes with the metrics of forecasts, fit and correlation."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from metrics_core.engine import (
    Clip,
    Constant,
    Data,
    Divide,
    Quantity,
    Where,
    mean,
    size_of,
    square,
    total,
    unequal,
)
from metrics_core.engine.ops.correlation import MeanRank
from metrics_core.engine.substitution import unnamed
from metrics_core.metrics.mistakes import (
    NOT_DIVIDED,
    PERCENTAGE,
    ROOT_DROPPED,
    SWAPPED,
    Change,
    Mistake,
    Options,
    Parts,
    extra,
    neighbour,
    operand,
    other_options,
)
from metrics_core.metrics.regression.correlation import rank_shortcut

_MAE, _MAPE = "mean_absolute_error", "mean_absolute_percentage_error"
_SMAPE, _WAPE = "symmetric_mean_absolute_percentage_error", "weighted_absolute_percentage_error"


def _plain_call(parts: Parts, metric: str) -> Iterator[Options]:
    yield Options({}, metric=metric)


def _signs_kept(parts: Parts) -> Iterator[Change]:
    symmetric = parts.find("symmetric_error")
    for signed in parts.true - parts.predicted, parts.predicted - parts.true:
        if symmetric:
            yield {symmetric: Divide(2 * signed, operand(symmetric, 1), on_zero=0)}
        else:
            yield {parts.get("absolute_error"): signed}


def _smape_halved(parts: Parts) -> Iterator[Change]:
    term = parts.get("symmetric_error")
    yield {term: Divide(abs(parts.true - parts.predicted), operand(term, 1), on_zero=0)}


def _both_zero_dropped(parts: Parts) -> Iterator[Change]:
    term = parts.get("symmetric_error")
    if not (is_usable := unequal(operand(term, 1), 0)).values().all():
        yield {parts.score: mean(term, parts.rows, where=is_usable)}


def _smape_of_totals(parts: Parts) -> Iterator[Change]:
    term = parts.get("symmetric_error")
    yield {parts.score: total(operand(term), parts.rows) / total(operand(term, 1), parts.rows)}


def _signed_total(parts: Parts) -> Iterator[Change]:
    if parts.true.array.min() < 0:
        yield {parts.get("actual_total"): total(parts.true, parts.rows)}


def _naive_over_all(parts: Parts) -> Iterator[Change]:
    scale = parts.get("naive_mae")
    yield {scale: operand(scale) / parts.get("periods")}


def _naive_summed(parts: Parts) -> Iterator[Change]:
    scale = parts.get("naive_mae")
    if operand(scale, 1).values() > 1:
        yield {scale: operand(scale)}


def _naive_on_test(parts: Parts) -> Iterator[Change]:
    """The scale from the test values alone, from them and the last season, and from the whole series."""
    history, lag, true = parts.options["y_train"], parts.options["sp"], parts.true.array
    for before in history[:0], history[-lag:], history:
        yield Options({"y_train": np.concatenate([before, true]), "sp": lag}, metric=parts.derivation.metric)


def _mase_inverted(parts: Parts) -> Iterator[Change]:
    yield {parts.score: parts.get("naive_mae") / parts.get("mae")}


def _naive_floored(parts: Parts) -> Iterator[Change]:
    if not (scale := parts.get("naive_mae")).values():
        yield {parts.score: parts.get("mae") / Clip(scale, Constant(float(np.finfo(float).eps)))}


def _adjusted(
    formula: Callable[[Quantity, Quantity, Quantity], Quantity],
) -> Callable[[Parts], Iterator[Change]]:
    """The mistake of using another formula in R², n and p."""

    def changes(parts: Parts) -> Iterator[Change]:
        if not isinstance(parts.score, Constant):
            yield {parts.score: formula(parts.get("r2"), size_of(parts.rows), parts.get("features"))}

    return changes


def _huber(formula: Callable[[Quantity, Quantity], Quantity]) -> Callable[[Parts], Iterator[Change]]:
    """The mistake of using another formula in e and δ."""

    def changes(parts: Parts) -> Iterator[Change]:
        yield {parts.get("huber_term"): formula(parts.get("absolute_error"), parts.get("huber_delta"))}

    return changes


def _smooth_l1(parts: Parts) -> Iterator[Change]:
    if (delta := parts.get("huber_delta")).values() != 1:
        yield {parts.score: unnamed(parts.score) / delta}


def _r_squared(parts: Parts) -> Iterator[Change]:
    yield {parts.score: square(unnamed(parts.score))}


def _covariance(parts: Parts) -> Iterator[Change]:
    count = size_of(parts.rows)
    for divisor in count, count - 1:
        yield {parts.score: operand(parts.score) / divisor}


def _mixed_divisors(parts: Parts) -> Iterator[Change]:
    count, score = size_of(parts.rows), unnamed(parts.score)
    yield {parts.score: score * ((count - 1) / count)}
    yield {parts.score: score * (count / (count - 1))}


def _not_centred(parts: Parts) -> Iterator[Change]:
    yield {parts.get("x_mean"): Constant(0), parts.get("y_mean"): Constant(0)}


def _ranks(parts: Parts) -> list[MeanRank]:
    return [rank for id in ("x_rank", "y_rank") if isinstance(rank := parts.get(id), MeanRank)]


def _shortcut_with_ties(parts: Parts) -> Iterator[Change]:
    if any(rank.has_ties for rank in _ranks(parts)):
        yield {parts.score: rank_shortcut(*_ranks(parts))}


def _ties_not_averaged(parts: Parts) -> Iterator[Change]:
    """Ties are ranked in the order of the samples, all at their lowest rank, or with no rank skipped."""
    ranks = _ranks(parts)
    if not any(rank.has_ties for rank in ranks):
        return
    ways = []
    for rank in ranks:
        values = rank.operands[0].values()
        in_order = values.argsort(kind="stable").argsort()
        ways.append([in_order, rank.rising.searchsorted(values), np.unique(rank.rising).searchsorted(values)])
    for first, second in zip(*ways, strict=True):
        yield Options({}, first + 1, second + 1, metric="pearsonr")


def _ranked_oppositely(parts: Parts) -> Iterator[Change]:
    rank = parts.get("y_rank")
    yield {rank: Data(parts.rows.size + 1 - rank.values(), rank.axes)}


def _shortcut_ratio(parts: Parts) -> Iterator[Change]:
    if parts.find("rank_squares"):
        yield {parts.score: operand(parts.score) / operand(parts.score, 1)}


def _differences_not_squared(parts: Parts) -> Iterator[Change]:
    if squares := parts.find("rank_squares"):
        sizes = abs(parts.get("rank_difference"))
        if sizes.values().max() > 1:
            yield {squares: total(sizes, parts.rows)}


_SIGNS_KEPT = Mistake("signs_kept", _signs_kept)

MISTAKES = {
    _SMAPE: (
        PERCENTAGE,
        Mistake("smape_halved", _smape_halved, "convention"),
        neighbour(_MAPE, _plain_call),
        NOT_DIVIDED,
        _SIGNS_KEPT,
        Mistake("both_zero_dropped", _both_zero_dropped),
        extra("smape_of_totals", _smape_of_totals, "convention"),
        neighbour(_WAPE, _plain_call, is_rare=True),
    ),
    _WAPE: (
        PERCENTAGE,
        neighbour(_MAPE, _plain_call),
        _SIGNS_KEPT,
        Mistake("over_forecast_total", SWAPPED.changes),
        Mistake("signed_total", _signed_total),
        neighbour(_MAE, _plain_call),
        neighbour(_SMAPE, _plain_call, is_rare=True),
    ),
    "mean_absolute_scaled_error": (
        Mistake("naive_over_all", _naive_over_all),
        Mistake("naive_on_test", _naive_on_test),
        Mistake("season_ignored", lambda parts: other_options(parts, "sp", [1])),
        Mistake("mase_inverted", _mase_inverted),
        Mistake("naive_summed", _naive_summed),
        _SIGNS_KEPT,
        neighbour(_MAE, _plain_call),
        extra("naive_floored", _naive_floored, "convention"),
    ),
    "adjusted_r2_score": (
        neighbour("r2_score", _plain_call),
        Mistake("intercept_forgotten", _adjusted(lambda r2, n, p: 1 - (1 - r2) * ((n - 1) / (n - p)))),
        Mistake("adjustment_inverted", _adjusted(lambda r2, n, p: 1 - (1 - r2) * ((n - p - 1) / (n - 1)))),
        Mistake("adjusted_ratio_only", _adjusted(lambda r2, n, p: (1 - r2) * ((n - 1) / (n - p - 1)))),
        extra("no_intercept", _adjusted(lambda r2, n, p: 1 - (1 - r2) * (n / (n - p))), "convention"),
    ),
    "huber_loss": (
        NOT_DIVIDED,
        Mistake("huber_all_squared", _huber(lambda e, d: square(e) / 2)),
        Mistake("huber_not_halved", _huber(lambda e, d: Where(e <= d, square(e), d * (e - d / 2)))),
        Mistake("huber_no_offset", _huber(lambda e, d: Where(e <= d, square(e) / 2, d * e))),
        Mistake("huber_cases_swapped", _huber(lambda e, d: Where(e <= d, d * (e - d / 2), square(e) / 2))),
        extra("smooth_l1", _smooth_l1, "convention"),
        neighbour(_MAE, _plain_call),
        neighbour("mean_squared_error", _plain_call),
    ),
    "pearsonr": (
        ROOT_DROPPED,
        Mistake("r_squared", _r_squared),
        Mistake("covariance_given", _covariance),
        Mistake("mixed_divisors", _mixed_divisors),
        Mistake("not_centred", _not_centred),
        neighbour("spearmanr", _plain_call),
        neighbour("r2_score", _plain_call, is_rare=True),
    ),
    "spearmanr": (
        Mistake("shortcut_with_ties", _shortcut_with_ties, "convention"),
        neighbour("pearsonr", _plain_call),
        Mistake("ties_not_averaged", _ties_not_averaged),
        Mistake("ranked_oppositely", _ranked_oppositely),
        Mistake("shortcut_ratio_only", _shortcut_ratio),
        Mistake("differences_not_squared", _differences_not_squared),
    ),
}
