"""Mistakes with ranked lists."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from metrics_core.engine import Constant, Count, Data, Divide, Largest, Sum
from metrics_core.engine.substitution import unnamed
from metrics_core.metrics.mistakes import (
    NOT_DIVIDED,
    Change,
    Mistake,
    Options,
    Parts,
    extra,
    neighbour,
    operand,
    same_options,
)
from metrics_core.metrics.ranking.mistakes import DISCOUNTS, K_IGNORED, dcg_given
from metrics_core.metrics.retrieval.lists import RankedLists


def _unretrieved_forgotten(parts: Parts) -> Iterator[Change]:
    lists = parts.basis(RankedLists)
    if (lists.total.values() > lists.listed.values()).any():
        yield Options({"n_relevant": None})


def _lowest_first(parts: Parts) -> Iterator[Change]:
    yield Options({}, predicted=-parts.predicted.array.astype(float))


def _later_first(parts: Parts) -> Iterator[Change]:
    if (np.diff(np.sort(parts.predicted.array)) == 0).any():
        yield Options({}, true=parts.true.array[:, ::-1], predicted=parts.predicted.array[:, ::-1])


def _over_length(parts: Parts) -> Iterator[Change]:
    lists = parts.basis(RankedLists)
    if lists.k != lists.data.items.size:
        yield {lists.cut_off: Constant(lists.data.items.size)}


def _whole_list(parts: Parts) -> Iterator[Change]:
    if (parts.options["k"] or np.inf) < parts.true.shape[1]:
        yield Options({"k": parts.true.shape[1]})


def _all_ranks_counted(parts: Parts) -> Iterator[Change]:
    lists = parts.basis(RankedLists)
    if (lists.listed.values() < lists.total.values()).any():
        yield {parts.get("found_in_r"): lists.found}


def _reciprocal_of_mean(parts: Parts) -> Iterator[Change]:
    first = parts.get("first_rank")
    if parts.rows.size > 1 and first.values().all():
        yield {parts.score: operand(parts.score, 1) / Sum(first, parts.rows)}


def _mean_rank(parts: Parts) -> Iterator[Change]:
    if (first := parts.get("first_rank")).values().all():
        yield {parts.get("reciprocal_rank"): first}


def _every_reciprocal(parts: Parts) -> Iterator[Change]:
    lists = parts.basis(RankedLists)
    if (lists.found.values() > 1).any():
        yield {parts.get("reciprocal_rank"): Sum(1 / unnamed(lists.place), lists.places, lists.is_relevant)}


def _every_rank(parts: Parts) -> Iterator[Change]:
    lists = parts.basis(RankedLists)
    yield {parts.get("list_average_precision"): Sum(lists.precision, lists.places) / lists.places.size}


def _over_found(parts: Parts) -> Iterator[Change]:
    lists, each = parts.basis(RankedLists), parts.get("list_average_precision")
    if (lists.found.values() < lists.listed.values()).any():
        yield {each: Divide(operand(each), lists.found, on_zero=0)}


def _denominator(parts: Parts, name: str) -> Iterator[Change]:
    if parts.options["k"] is not None and parts.options["denominator"] != name:
        yield Options({"denominator": name})


def _ten_levels(parts: Parts) -> Iterator[Change]:
    each = parts.get("eleven_point")
    yield {each: operand(each) / 10}


def _recall_rounded(parts: Parts) -> Iterator[Change]:
    """trec_eval truncates level × R + 0.9 in floating point, to find how many items a level needs."""
    lists, interpolated = parts.basis(RankedLists), parts.get("interpolated_precision")
    needed = np.floor(np.outer(lists.total.values(), parts.get("recall_level").values()) + 0.9)
    reached = lists.found_so_far >= Data(needed, interpolated.axes)
    yield {interpolated: Largest(lists.precision, lists.places, reached)}


def _empty_left_out(parts: Parts) -> Iterator[Change]:
    has_any = parts.basis(RankedLists).total > 0
    if 0 < has_any.values().sum() < parts.rows.size:
        yield {parts.score: operand(parts.score) / Count(parts.rows, has_any)}


def _linear_gain(parts: Parts) -> Iterator[Change]:
    if not np.isin(parts.true.array, (0, 1)).all():
        yield Options(parts.options, metric="ndcg_score")


_UNRETRIEVED = Mistake("unretrieved_forgotten", _unretrieved_forgotten)
_WHOLE_LIST = Mistake("whole_list", _whole_list)
_ANY_LIST = (
    NOT_DIVIDED,
    extra("later_item_first", _later_first, "convention"),
    extra("empty_queries_left_out", _empty_left_out, "convention"),
    extra("lowest_score_first", _lowest_first, is_rare=True),
)
_given = partial(neighbour, calls=same_options)

MISTAKES = {
    "precision_at_k": (
        Mistake("over_list_length", _over_length),
        _given("recall_at_k"),
        _WHOLE_LIST,
        _given("hit_rate_at_k"),
        *_ANY_LIST,
    ),
    "recall_at_k": (_UNRETRIEVED, _given("precision_at_k"), _WHOLE_LIST, _given("hit_rate_at_k"), *_ANY_LIST),
    "hit_rate_at_k": (_given("precision_at_k"), _given("recall_at_k"), _WHOLE_LIST, *_ANY_LIST),
    "r_precision": (
        _UNRETRIEVED,
        extra("all_ranks_counted", _all_ranks_counted),
        replace(_given("mean_average_precision"), screens=True),
        *_ANY_LIST,
    ),
    "mean_reciprocal_rank": (
        Mistake("reciprocal_of_mean", _reciprocal_of_mean),
        Mistake("every_reciprocal", _every_reciprocal),
        Mistake("mean_rank", _mean_rank),
        replace(_WHOLE_LIST, screens=False),
        _given("mean_average_precision"),
        *_ANY_LIST,
    ),
    "mean_average_precision": (
        _UNRETRIEVED,
        Mistake("every_rank_averaged", _every_rank),
        *[
            extra(f"ap_over_{name}", partial(_denominator, name=name), "convention")
            for name in ("relevant", "min", "k")
        ],
        extra("ap_over_found", _over_found, "convention"),
        replace(_WHOLE_LIST, screens=False),
        _given("mean_reciprocal_rank"),
        *_ANY_LIST,
    ),
    "eleven_point_average_precision": (
        _UNRETRIEVED,
        replace(_given("mean_average_precision"), screens=True),
        Mistake("ten_levels", _ten_levels),
        extra("recall_rounded", _recall_rounded, "convention"),
        *[replace(mistake, screens=False) for mistake in _ANY_LIST],
    ),
    "exponential_ndcg_score": (
        Mistake("linear_gain", _linear_gain, "convention"),
        extra("exponential_dcg_given", dcg_given),
        *[replace(mistake, screens=False) for mistake in DISCOUNTS],
        K_IGNORED,
        NOT_DIVIDED,
    ),
}
