"""Mistakes with rankings within a row."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from metrics_core.engine import Constant, Divide, Smallest, Sum, ln, log, maximum, pairs_among, power, size_of
from metrics_core.engine.substitution import substituted, unnamed
from metrics_core.metrics.mistakes import (
    NOT_DIVIDED,
    WEIGHTS_IGNORED,
    Change,
    Mistake,
    Options,
    Parts,
    complement,
    extra,
    neighbour,
    operand,
    same_options,
    with_rare_neighbours,
)
from metrics_core.metrics.ranking.gain import Gains

_LARGEST_GRADE = 60


def _exponential_gain(parts: Parts) -> Iterator[Change]:
    grades = parts.true.array
    if grades.max() <= _LARGEST_GRADE and not np.isin(grades, (0, 1)).all():
        gain = power(Constant(2), parts.true) - 1
        yield {parts.score: substituted(parts.score, {parts.true: gain})}


def _discount_as(parts: Parts, kind: str) -> Iterator[Change]:
    gains = parts.basis(Gains)
    discounts = {
        "late": 1 / maximum(1, log(gains.base, gains.place)),
        "natural": 1 / ln(gains.place + 1),
        "common": 1 / log(Constant(10), gains.place + 1),
        "place": 1 / gains.place,
    }
    yield {gains.discount: discounts[kind]}


def _not_discounted(parts: Parts) -> Iterator[Change]:
    gains = parts.basis(Gains)
    yield {gains.dcg: Sum(gains.gain, gains.places)}


def _k_ignored(parts: Parts) -> Iterator[Change]:
    if (parts.options["k"] or np.inf) < parts.true.shape[1]:
        yield Options({"k": None})


def dcg_given(parts: Parts) -> Iterator[Change]:
    yield {parts.get("ndcg"): parts.get("dcg")}


def _minus_one(parts: Parts) -> Iterator[Change]:
    depth = parts.get("depth")
    yield {depth: unnamed(depth) - 1}


def _first_true(parts: Parts) -> Iterator[Change]:
    yield {parts.get("depth"): Smallest(parts.get("rank"), parts.true.axes[1], parts.true)}


def _reciprocal_ranks(parts: Parts) -> Iterator[Change]:
    if (parts.get("true_labels").values() > 1).any():
        reciprocals = Sum(1 / parts.get("rank"), parts.true.axes[1], parts.true)
        yield {parts.get("row_precision"): Divide(reciprocals, parts.get("true_labels"), on_zero=1)}


def _over_all_labels(parts: Parts) -> Iterator[Change]:
    each = parts.get("row_precision", "disorder")
    labels = size_of(parts.true.axes[1])
    yield {each: operand(each) / (pairs_among(labels) if parts.find("disorder") else labels)}


def _pairs_counted(parts: Parts) -> Iterator[Change]:
    each = parts.get("disorder")
    yield {each: operand(each)}


DISCOUNTS = (
    Mistake("late_discount", partial(_discount_as, kind="late"), kind="convention"),
    Mistake("divided_by_place", partial(_discount_as, kind="place")),
)
K_IGNORED = extra("k_ignored", _k_ignored)
_GAINS = (Mistake("exponential_gain", _exponential_gain, kind="convention"), *DISCOUNTS, K_IGNORED)

_OWN = {
    "dcg_score": (
        neighbour("ndcg_score", same_options),
        *_GAINS,
        Mistake("natural_discount", partial(_discount_as, kind="natural")),
        extra("base_10", partial(_discount_as, kind="common"), words="base_10_discount"),
        extra("not_discounted", _not_discounted),
        NOT_DIVIDED,
        WEIGHTS_IGNORED,
    ),
    "ndcg_score": (
        Mistake("dcg_given", dcg_given, "other", given="dcg_score"),
        *_GAINS,
        NOT_DIVIDED,
        WEIGHTS_IGNORED,
    ),
    "coverage_error": (
        Mistake("minus_one", _minus_one, kind="convention"),
        Mistake("first_true", _first_true),
        NOT_DIVIDED,
        WEIGHTS_IGNORED,
    ),
    "label_ranking_average_precision_score": (
        Mistake("reciprocal_ranks", _reciprocal_ranks),
        Mistake("over_all_labels", _over_all_labels),
        NOT_DIVIDED,
        WEIGHTS_IGNORED,
    ),
    "label_ranking_loss": (
        Mistake("pairs_counted", _pairs_counted),
        Mistake("over_all_pairs", _over_all_labels),
        complement("pairs_in_order"),
        NOT_DIVIDED,
        WEIGHTS_IGNORED,
    ),
}
MISTAKES = with_rare_neighbours(_OWN, _OWN, same_options)
