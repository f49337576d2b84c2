"""Metrics that count the relevant items at the top of a list."""

from __future__ import annotations

from collections.abc import Iterator

from metrics_core.derivation import Derivation
from metrics_core.engine import Constant, Count, Divide, Smallest, Symbol, Where, equal
from metrics_core.engine.substitution import unnamed
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.metrics.retrieval.lists import RankedLists, query_notices, read_cut_off
from metrics_core.render.steps import Lines, Notice, Step

PRECISION_AT_K = Symbol("precision_at_k", "P@k", is_ratio=True)
RECALL_AT_K = Symbol("recall_at_k", "Recall@k", is_ratio=True)
HIT = Symbol("hit_at_k", "Hit@k", is_ratio=True)
FOUND_IN_R = Symbol("found_in_r", "TP", tone="tp")
R_PRECISION = Symbol("r_precision", "RPrec", is_ratio=True)
FIRST_RANK = Symbol("first_rank", "rank")
RECIPROCAL_RANK = Symbol("reciprocal_rank", "RR", is_ratio=True)


def _count_step(lists: RankedLists) -> Step:
    return Step("lists.found", Lines(lists.found), k=lists.cut_off_cell())


def precision_at_k(y_true: ArrayLike, y_score: ArrayLike, *, k: int) -> Derivation:
    """Precision at k (P@k): the relevant items in the top k ranks, divided by k even if a list is shorter.

    Args:
        y_true: The relevance of each item, with a row for each query. Above 0 is relevant.
        y_score: The scores that rank the items, in the same shape. In a tie the earlier column is first.
        k: How many of the top ranks count.

    Returns: A `Derivation` whose `value` is the mean over the queries, from 0 to 1.

    Example:
        >>> mc.precision_at_k([[0, 1, 0, 1, 1]], [[5, 4, 3, 2, 1]], k=2).value
        0.5
    """
    lists = RankedLists(y_true, y_score, read_cut_off(k))
    each = (lists.found / lists.cut_off).named(PRECISION_AT_K)

    def steps() -> Iterator[Step]:
        yield _count_step(lists)
        short = [Notice("short_list", {"k": k})] if k > lists.places.size else []
        yield Step("lists.precision", Lines(each), *short)

    return lists.averaged("precision_at_k", each, steps, k=k)


def recall_at_k(y_true: ArrayLike, y_score: ArrayLike, *, k: int, n_relevant: ArrayLike = None) -> Derivation:
    """Recall at k: the proportion of a query's relevant items that are in the top k ranks.

    Args:
        y_true: The relevance of each item, with a row for each query. Above 0 is relevant.
        y_score: The scores that rank the items, in the same shape. In a tie the earlier column is first.
        k: How many of the top ranks count.
        n_relevant: Each query's number of relevant items, retrieved or not. By default, those in its row.

    Returns: A `Derivation` whose `value` is the mean over the queries, from 0 to 1.

    Example:
        >>> mc.recall_at_k([[0, 1, 0, 1, 1]], [[5, 4, 3, 2, 1]], k=4).exact
        Fraction(2, 3)
    """
    lists = RankedLists(y_true, y_score, read_cut_off(k), n_relevant)
    each = Divide(lists.found, lists.total, on_zero=0).named(RECALL_AT_K)

    def steps() -> Iterator[Step]:
        yield _count_step(lists)
        yield lists.total_step()
        yield Step("lists.recall", Lines(each))

    return lists.averaged("recall_at_k", each, steps, k=k, n_relevant=n_relevant)


def hit_rate_at_k(y_true: ArrayLike, y_score: ArrayLike, *, k: int) -> Derivation:
    """Hit rate at k: the proportion of queries with at least one relevant item in the top k ranks.

    Args:
        y_true: The relevance of each item, with a row for each query. Above 0 is relevant.
        y_score: The scores that rank the items, in the same shape. In a tie the earlier column is first.
        k: How many of the top ranks count.

    Returns: A `Derivation` whose `value` is the mean over the queries, from 0 to 1.

    Example:
        >>> mc.hit_rate_at_k([[0, 1, 0, 1, 1]], [[5, 4, 3, 2, 1]], k=2).value
        1.0
    """
    lists = RankedLists(y_true, y_score, read_cut_off(k))
    each = (lists.found > 0).named(HIT)

    def steps() -> Iterator[Step]:
        yield _count_step(lists)
        yield Step("lists.any", Lines(each))

    return lists.averaged("hit_rate_at_k", each, steps, "HR@k", k=k)


def r_precision(y_true: ArrayLike, y_score: ArrayLike, *, n_relevant: ArrayLike = None) -> Derivation:
    """R-precision: the precision of the top R ranks, where the query has R relevant items.

    Args:
        y_true: The relevance of each item, with a row for each query. Above 0 is relevant.
        y_score: The scores that rank the items, in the same shape. In a tie the earlier column is first.
        n_relevant: Each query's number of relevant items, retrieved or not. By default, those in its row.

    Returns: A `Derivation` whose `value` is the mean over the queries, from 0 to 1.

    Example:
        >>> mc.r_precision([[0, 1, 0, 1, 1]], [[5, 4, 3, 2, 1]]).exact
        Fraction(1, 3)
    """
    lists = RankedLists(y_true, y_score, None, n_relevant)
    found = Count(lists.places, lists.is_relevant * (lists.place <= lists.total)).named(FOUND_IN_R)
    each = Divide(found, lists.total, on_zero=0).named(R_PRECISION)

    def steps() -> Iterator[Step]:
        yield lists.total_step()
        yield Step("lists.found_in_r", Lines(found))
        yield Step("lists.r_precision", Lines(each))

    return lists.averaged("r_precision", each, steps, n_relevant=n_relevant)


def mean_reciprocal_rank(y_true: ArrayLike, y_score: ArrayLike, *, k: int | None = None) -> Derivation:
    """Mean reciprocal rank (MRR): 1 over the rank of a query's first relevant item, or 0 without one.

    Args:
        y_true: The relevance of each item, with a row for each query. Above 0 is relevant.
        y_score: The scores that rank the items, in the same shape. In a tie the earlier column is first.
        k: How many of the top ranks count. By default, all.

    Returns: A `Derivation` whose `value` is the mean over the queries, from 0 to 1.

    Example:
        >>> mc.mean_reciprocal_rank([[0, 1, 0, 1, 1]], [[5, 4, 3, 2, 1]]).value
        0.5
    """
    lists = RankedLists(y_true, y_score, k)
    # Unnamed, so that a line reads min(2, 4) and not min(r, r).
    first = Smallest(unnamed(lists.place), lists.places, lists.is_relevant).named(FIRST_RANK)
    is_absent = equal(first, 0)
    each = Where(is_absent, Constant(0), 1 / first).named(RECIPROCAL_RANK)

    def steps() -> Iterator[Step]:
        has_rank = first.values() > 0
        lines = [Lines(first, only=has_rank)] if has_rank.any() else []
        yield Step("lists.first", *lines, *query_notices("no_first_rank", is_absent))
        yield Step("lists.reciprocal", Lines(each))

    return lists.averaged("mean_reciprocal_rank", each, steps, "MRR", k=k)
