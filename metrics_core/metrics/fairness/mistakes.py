"""Mistakes in comparing groups."""

from __future__ import annotations

from collections.abc import Iterator

from metrics_core.engine import Divide, Quantity, size_of
from metrics_core.metrics.fairness.differences import AGGREGATES
from metrics_core.metrics.fairness.groups import GroupOutcomes
from metrics_core.metrics.mistakes import (
    EXTRA_PERCENTAGE,
    Change,
    Mistake,
    Options,
    Parts,
    extra,
    neighbour,
    operand,
    other_options,
    same_options,
)


def _rates(parts: Parts) -> list[Divide]:
    return [rate for id in ("selection_rate", "tpr", "fpr") if isinstance(rate := parts.find(id), Divide)]


def _differences(parts: Parts) -> list[Quantity]:
    ids = "selection_rate_difference", "tpr_difference", "fpr_difference"
    return [difference for id in ids if (difference := parts.find(id))]


def _signed(parts: Parts) -> Iterator[Change]:
    yield {parts.score: operand(parts.score, 1) - operand(parts.score)}


def _ratio(parts: Parts) -> Iterator[Change]:
    if operand(parts.score).number({}):
        yield {parts.score: operand(parts.score, 1) / operand(parts.score)}


def _over_everyone(parts: Parts) -> Iterator[Change]:
    yield {rate: operand(rate) / size_of(parts.rows) for rate in _rates(parts)}


def _over_group(parts: Parts) -> Iterator[Change]:
    size = parts.basis(GroupOutcomes).size()
    yield {rate: operand(rate) / size for rate in _rates(parts)}


def _actual_classes(parts: Parts) -> Iterator[Change]:
    counts, (rate,) = parts.basis(GroupOutcomes).counts, _rates(parts)
    if counts:
        yield {rate: (counts["tp"] + counts["fn"]) / rate.bottom}


def _if_truth_is_known(parts: Parts, metric: str) -> Iterator[Options]:
    if parts.basis(GroupOutcomes).has_truth:
        yield from same_options(parts, metric)


def _precision(parts: Parts) -> Iterator[Change]:
    counts = parts.basis(GroupOutcomes).counts
    if (selected := counts["tp"] + counts["fp"]).values().all():
        yield {parts.get("tpr"): counts["tp"] / selected}


def _other_class(parts: Parts) -> Iterator[Change]:
    if (negative := parts.basis(GroupOutcomes).negative) is not None:
        yield Options({"pos_label": negative})


def _undefined_as_zero(parts: Parts) -> Iterator[Change]:
    if undefined := [rate for rate in _rates(parts) if not rate.bottom.values().all()]:
        yield {rate: Divide(operand(rate), rate.bottom, on_zero=0) for rate in undefined}


def _added(parts: Parts) -> Iterator[Change]:
    first, second = _differences(parts)
    yield {parts.score: first + second}


def _fpr_alone(parts: Parts) -> Iterator[Change]:
    yield {parts.score: parts.get("fpr_difference")}


_SIGNED = Mistake("group_signed", _signed, "convention")
_RATIO = Mistake("group_ratio", _ratio, "other")
_OVER_GROUP = Mistake("group_size_as_denominator", _over_group)
_AS_ZERO = extra("group_undefined_as_zero", _undefined_as_zero, "convention")
_PARITY, _OPPORTUNITY, _ODDS = [
    neighbour(f"{name}_difference", _if_truth_is_known)
    for name in ("demographic_parity", "equal_opportunity", "equalized_odds")
]

MISTAKES = {
    "demographic_parity_difference": (
        _SIGNED,
        Mistake("group_actual_classes", _actual_classes),
        Mistake("group_over_everyone", _over_everyone),
        _RATIO,
        _OPPORTUNITY,
        _ODDS,
        EXTRA_PERCENTAGE,
    ),
    "equal_opportunity_difference": (
        _SIGNED,
        _OVER_GROUP,
        Mistake("group_precision", _precision),
        extra("group_other_class", _other_class),
        _RATIO,
        _AS_ZERO,
        _PARITY,
        _ODDS,
        EXTRA_PERCENTAGE,
    ),
    "equalized_odds_difference": (
        Mistake("group_other_agg", lambda parts: other_options(parts, "agg", AGGREGATES), "convention"),
        Mistake("group_differences_added", _added),
        _OPPORTUNITY,
        extra("group_fpr_alone", _fpr_alone),
        _OVER_GROUP,
        _AS_ZERO,
        _PARITY,
        EXTRA_PERCENTAGE,
    ),
}
