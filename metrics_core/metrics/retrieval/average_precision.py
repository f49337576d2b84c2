"""Means of the precisions down a list."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import Axis, Constant, Divide, Largest, Measurements, Sum, Symbol, equal, minimum
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.errors import InputError
from metrics_core.inputs.options import require_choice
from metrics_core.metrics.retrieval.lists import RankedLists, query_notices
from metrics_core.render.steps import Lines, Step

DENOMINATORS = ("relevant", "min", "k")
AVERAGE_PRECISION = Symbol("list_average_precision", "AP", is_ratio=True)
LEVEL = Symbol("recall_level", "ℓ", is_index=True)
INTERPOLATED = Symbol("interpolated_precision", "IP", is_ratio=True)
ELEVEN_POINT = Symbol("eleven_point", "AP", is_ratio=True)
# Each is the float nearest its tenth, as a recall of that size is, so the two compare exactly.
_LEVELS = np.arange(11) / 10


def mean_average_precision(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    k: int | None = None,
    n_relevant: ArrayLike = None,
    denominator: str = "relevant",
) -> Derivation:
    """Mean average precision (MAP). A query's AP is the mean of the precisions at its relevant items.

    Args:
        y_true: The relevance of each item, with a row for each query. Above 0 is relevant.
        y_score: The scores that rank the items, in the same shape. In a tie the earlier column is first.
        k: How many of the top ranks count. By default, all.
        n_relevant: Each query's number of relevant items, retrieved or not. By default, those in its row.
        denominator: What divides the sum: the number of "relevant" items, "k", or the "min" of the two.

    Returns: A `Derivation` whose `value` is the mean over the queries, from 0 to 1.

    Example:
        >>> mc.mean_average_precision([[0, 1, 0, 1, 1]], [[5, 4, 3, 2, 1]]).exact
        Fraction(8, 15)
    """
    require_choice(denominator, "denominator", DENOMINATORS)
    if k is None and denominator != "relevant":
        raise InputError("denominator_needs_k", "denominator", fixes=[{"denominator": "relevant"}])
    lists = RankedLists(y_true, y_score, k, n_relevant)
    bottom = lists.total
    if denominator != "relevant":
        bottom = lists.cut_off if denominator == "k" else minimum(lists.cut_off, lists.total)
    precisions = Sum(lists.precision, lists.places, where=lists.is_relevant)
    each = Divide(precisions, bottom, on_zero=0).named(AVERAGE_PRECISION)

    def steps() -> Iterator[Step]:
        tables = lists.rank_tables(found_so_far=lists.found_so_far, precision_at_rank=lists.precision)
        yield Step("lists.precisions", tables)
        if denominator != "k":
            yield lists.total_step()
        yield Step(f"lists.average_{denominator}", Lines(each))

    options = {"k": k, "n_relevant": n_relevant, "denominator": denominator}
    return lists.averaged("mean_average_precision", each, steps, "MAP", **options)


def eleven_point_average_precision(
    y_true: ArrayLike, y_score: ArrayLike, *, n_relevant: ArrayLike = None
) -> Derivation:
    """11-point average precision: the mean interpolated precision at recall 0, 0.1, and so on to 1.

    The interpolated precision at a level is the highest precision at any rank with at least that recall.

    Args:
        y_true: The relevance of each item, with a row for each query. Above 0 is relevant.
        y_score: The scores that rank the items, in the same shape. In a tie the earlier column is first.
        n_relevant: Each query's number of relevant items, retrieved or not. By default, those in its row.

    Returns: A `Derivation` whose `value` is the mean over the queries, from 0 to 1.

    Example:
        >>> mc.eleven_point_average_precision([[0, 1, 0, 1, 1]], [[5, 4, 3, 2, 1]]).exact
        Fraction(3, 5)
    """
    lists = RankedLists(y_true, y_score, None, n_relevant)
    levels = Axis("level", "ℓ", len(_LEVELS), lambda level: f"{level / 10:g}")
    level = Measurements(_LEVELS, (levels,)).named(LEVEL)
    interpolated = Largest(lists.precision, lists.places, lists.recall >= level).named(INTERPOLATED)
    each = (Sum(interpolated, levels) / Constant(levels.size)).named(ELEVEN_POINT)

    def steps() -> Iterator[Step]:
        yield lists.total_step()
        tables = lists.rank_tables(
            found_so_far=lists.found_so_far, recall_at_rank=lists.recall, precision_at_rank=lists.precision
        )
        yield Step("lists.points", tables)
        yield Step(
            "lists.interpolate", Lines(interpolated), *query_notices("never_reached", equal(interpolated, 0))
        )
        yield Step("lists.eleven", Lines(each))

    return lists.averaged("eleven_point_average_precision", each, steps, n_relevant=n_relevant)
