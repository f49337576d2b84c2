"""The mutual information of shuffled labels: for every shuffle of a few, or for a sample of many."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np

from metrics_core.engine import Array, Axis, Data, Pick, Quantity, Sum, Symbol
from metrics_core.metrics.clustering.groupings import Groupings
from metrics_core.metrics.clustering.information import information

SHUFFLES = Symbol("shuffles", "N")
SHUFFLED_INFORMATION = Symbol("shuffled_information", "MI")
_MOST_ROWS = 10
_MOST_TABLES = 300
_MOST_OUTCOMES = 12


@dataclass(frozen=True, slots=True)
class Shuffles:
    """The distribution of mutual information over all shuffles, along the axis `outcomes`."""

    outcomes: Axis
    counts: Quantity
    information: Quantity


def _splits(size: int, room: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """The ways to spread `size` rows over groups that have only so much room."""
    if not room:
        yield ()
        return
    for first in range(max(0, size - sum(room[1:])), min(size, room[0]) + 1):
        yield from ((first, *rest) for rest in _splits(size - first, room[1:]))


def _tables(
    row_totals: tuple[int, ...], column_totals: tuple[int, ...]
) -> Iterator[tuple[tuple[int, ...], ...]]:
    if not row_totals:
        yield ()
        return
    for row in _splits(row_totals[0], column_totals):
        left = tuple(total - used for total, used in zip(column_totals, row, strict=True))
        yield from ((row, *rest) for rest in _tables(row_totals[1:], left))


@lru_cache(maxsize=256)
def _counted_tables(a: tuple[int, ...], b: tuple[int, ...]) -> tuple[Array, Array] | None:
    """Every table with these totals, and how many shuffles give each; None if the tables are many."""
    found = np.array(list(islice(_tables(a, b), _MOST_TABLES + 1)))
    if len(found) > _MOST_TABLES:
        return None
    factorials = np.array([math.factorial(k) for k in range(_MOST_ROWS + 1)])
    return found, factorials[list(a)].prod() // factorials[found].prod(axis=(1, 2))


def _information_of(found: Array, groupings: Groupings) -> Quantity:
    """The mutual information of each of a stack of tables that have the groupings' totals."""
    tables, cells = Axis("table", "s", len(found)), Axis("cell", "u,v", found[0].size)
    down, across = [Data(index, (cells,)) for index in np.divmod(np.arange(cells.size), found.shape[2])]
    a = Pick(groupings.a, groupings.true.classes, down)
    b = Pick(groupings.b, groupings.predicted.classes, across)
    shared = Data(found.reshape(len(found), -1), (tables, cells))
    mutual = Sum(information(shared, a, b, groupings.n), cells, where=shared > 0)
    with np.errstate(all="ignore"):
        mutual.values()
    return mutual


def sampled_information(groupings: Groupings, shuffles: int) -> Array:
    """The mutual information of random shuffles, drawn cell by cell so that the cost ignores the rows."""
    generator, a, b = np.random.default_rng(0), groupings.a.values(), groupings.b.values()
    found = np.zeros((shuffles, len(a), len(b)), dtype=np.int64)
    room = np.tile(b, (shuffles, 1))
    for u, size in enumerate(a):
        waiting, elsewhere = np.full(shuffles, size), room.sum(axis=1)
        for v in range(len(b)):
            elsewhere -= room[:, v]
            found[:, u, v] = generator.hypergeometric(room[:, v], elsewhere, waiting)
            waiting -= found[:, u, v]
        room -= found[:, u]
    return _information_of(found, groupings).values()


def all_shuffles(groupings: Groupings) -> Shuffles | None:
    """The mutual information of every shuffle; None unless they are few enough to check by hand."""
    if groupings.size > _MOST_ROWS:
        return None
    a, b = tuple(groupings.a.values().tolist()), tuple(groupings.b.values().tolist())
    if (counted := _counted_tables(a, b)) is None:
        return None
    found, ways = counted
    mutual = _information_of(found, groupings)
    tables = mutual.axes[0]
    _, examples, outcome_of = np.unique(mutual.values().round(10), return_index=True, return_inverse=True)
    if len(examples) > _MOST_OUTCOMES:
        return None
    outcomes = Axis("outcome", "s", len(examples))
    return Shuffles(
        outcomes,
        Data(np.bincount(outcome_of, ways).astype(int), (outcomes,)).named(SHUFFLES),
        Pick(mutual, tables, Data(examples, (outcomes,))).named(SHUFFLED_INFORMATION),
    )
