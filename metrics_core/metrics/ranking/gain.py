"""Discounted cumulative gain, plain and normalised."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import (
    Argsort,
    Axis,
    Cell,
    Constant,
    CountWithinRow,
    Data,
    Divide,
    Pick,
    Quantity,
    Sum,
    Symbol,
    Where,
    equal,
    log,
    mean,
)
from metrics_core.inputs.arrays import ArrayLike, error_at
from metrics_core.inputs.errors import InputError
from metrics_core.inputs.options import read_number, require_count, require_flag
from metrics_core.inputs.relevance import Ranked, read_ranked
from metrics_core.locales import Listing, Phrase
from metrics_core.metrics.row_means import ending_in_mean
from metrics_core.render.steps import (
    Across,
    Lines,
    Notice,
    Step,
    StepColumn,
    StepTable,
    heading,
    notice_where,
)

PLACE = Symbol("list_place", "r", is_index=True)
DISCOUNT = Symbol("discount", "D")
GAIN = Symbol("gain", "g", tone="true")
IDEAL_GAIN = Symbol("ideal_gain", "G", tone="true")
DCG = Symbol("dcg", "DCG")
IDEAL = Symbol("idcg", "IDCG")
NDCG = Symbol("ndcg", "NDCG")
MEAN_DCG = Symbol("dcg", "DCG", suffix="mean")
MEAN_NDCG = Symbol("ndcg", "NDCG", suffix="mean")


def by_query(notices: list[Notice]) -> list[Notice]:
    """The same notices, with their rows listed by number alone, since the text calls them queries."""
    return [
        replace(notice, facts={**notice.facts, "where": replace(where, kind="plain")})
        for notice in notices
        if isinstance(where := notice.facts["where"], Listing)
    ]


class Gains:
    """Each query's items in the order of their scores, and the discount at each rank."""

    def __init__(self, data: Ranked, k: int | None, base: float, ignore_ties: bool) -> None:
        require_flag(ignore_ties, "ignore_ties")
        if k is not None:
            require_count(k, "k")
        self.data, self.ignores_ties = data, ignore_ties
        places = self.places = Axis("place", "r", min(k or data.items.size, data.items.size))
        self.place = Data(np.arange(1, places.size + 1), (places,)).named(PLACE)
        self.base = Constant(int(base) if base.is_integer() and base <= 2**53 else base)
        self.discount = (1 / log(self.base, self.place + 1)).named(DISCOUNT)
        self.order = Argsort(data.scores, places)
        self.level = CountWithinRow(data.scores, "=")
        relevance: Quantity = data.true
        if not ignore_ties:
            relevance = Where(
                equal(self.level, 1),
                relevance,
                CountWithinRow(data.scores, "=", amounts=relevance) / self.level,
            )
        self.gain: Quantity = Pick(relevance, data.items, self.order).named(GAIN)
        self.dcg = self.discounted(self.gain).named(DCG)

    def discounted(self, gain: Quantity) -> Quantity:
        return Sum(gain * self.discount, self.places)

    def table(self, order: Quantity, gain: Quantity) -> StepTable:
        rows, items, places = self.data.rows, self.data.items, self.places

        def placed(place: int) -> StepColumn:
            def entry(row: int) -> Phrase:
                at = {rows: row, places: place}
                return Phrase("gain.entry", item=items.title(int(order.number(at))), gain=Cell(gain, at))

            return StepColumn(place + 1, entry)

        return StepTable(rows, heading(rows.noun), [Across(places, heading("gains"), placed)])

    def steps(self) -> Iterator[Step]:
        is_tied = Pick(self.level, self.data.items, self.order) > 1
        ties = by_query(notice_where("ties_ignored" if self.ignores_ties else "ties_shared", is_tied))
        is_cut = self.places.size < self.data.items.size
        cut = Phrase("gain.order.cut", k=self.places.size) if is_cut else ""
        yield Step("gain.order", self.table(self.order, self.gain), *ties, cut=cut)
        yield Step("gain.discount", Lines(self.discount), base=Cell(self.base, {}))
        yield Step("gain.add", Lines(self.dcg))


def over_rows(
    metric: str,
    gains: Gains,
    each: Quantity,
    symbol: Symbol,
    steps: Callable[[], Iterator[Step]],
    **options: object,
) -> Derivation:
    data = gains.data
    score = mean(each, data.rows, data.weights).named(symbol)

    def explain() -> list[Step]:
        return ending_in_mean(steps(), "gain.mean", score, data.rows, data.weights)

    derivation = Derivation(metric, score, data.rows, explain, options=options, basis=gains)
    if not math.isfinite(derivation.value):
        raise InputError("too_large", "y_true")
    return derivation


def dcg_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    k: int | None = None,
    log_base: float = 2,
    sample_weight: ArrayLike = None,
    ignore_ties: bool = False,
) -> Derivation:
    """Discounted cumulative gain (DCG): the sum of relevance / log(rank + 1) down each query's ranking.

    Args:
        y_true: The relevance of each item, with a row for each query.
        y_score: The scores that rank the items, in the same shape.
        k: How many of the top ranks count. By default, all.
        log_base: The base of the logarithm in the discount.
        sample_weight: A weight for each query.
        ignore_ties: True breaks ties by column. False gives tied items their mean relevance.

    Returns: A `Derivation` whose `value` is the mean over the queries; higher is better.

    Example:
        >>> round(mc.dcg_score([[3, 2, 0]], [[0.5, 0.9, 0.1]]).value, 4)
        3.8928
    """
    base = read_number(log_base, "log_base", lambda base: 1 < base < math.inf, usual=2)
    gains = Gains(read_ranked(y_true, y_score, sample_weight, is_graded=True), k, base, ignore_ties)
    return over_rows(
        "dcg_score", gains, gains.dcg, MEAN_DCG, gains.steps, k=k, log_base=base, ignore_ties=ignore_ties
    )


def ndcg_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    k: int | None = None,
    sample_weight: ArrayLike = None,
    ignore_ties: bool = False,
) -> Derivation:
    """Normalised DCG: `dcg_score` divided by that of the ideal order.

    Args:
        y_true: The relevance of each item, with a row for each query.
        y_score: The scores that rank the items, in the same shape.
        k: How many of the top ranks count. By default, all.
        sample_weight: A weight for each query.
        ignore_ties: True breaks ties by column. False gives tied items their mean relevance.

    Returns: A `Derivation` whose `value` is the mean over the queries, from 0 to 1.

    Example:
        >>> round(mc.ndcg_score([[3, 2, 0]], [[0.5, 0.9, 0.1]]).value, 4)
        0.9134
    """
    data = read_ranked(y_true, y_score, sample_weight, is_graded=True)
    if data.true.array.min() < 0:
        raise error_at(data.true.array < 0, "negative_relevance", "y_true", data.true.array)
    gains = Gains(data, k, 2.0, ignore_ties)
    best = Argsort(data.true, gains.places)
    ideal_gain = Pick(data.true, data.items, best).named(IDEAL_GAIN)
    ideal = gains.discounted(ideal_gain).named(IDEAL)
    each = Divide(gains.dcg, ideal, on_zero=0).named(NDCG)

    def steps() -> Iterator[Step]:
        yield from gains.steps()
        yield Step("gain.ideal", gains.table(best, ideal_gain), Lines(ideal))
        yield Step(
            "gain.normalise", Lines(each), *by_query(notice_where("nothing_relevant", equal(ideal, 0)))
        )

    return over_rows("ndcg_score", gains, each, MEAN_NDCG, steps, k=k, ignore_ties=ignore_ties)
