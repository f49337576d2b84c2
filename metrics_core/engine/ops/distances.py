"""Distances between every two rows. They are added up as they are made, and never all held."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction

import numpy as np

from metrics_core.engine.arithmetic import Quantity, sqrt, square
from metrics_core.engine.axes import Axis, Position
from metrics_core.engine.data import Data, Labels
from metrics_core.engine.exact import Real
from metrics_core.engine.node import Array, Block, Node, NotationWriter
from metrics_core.engine.notation import Math
from metrics_core.engine.ops.windows import Line
from metrics_core.engine.sums import Sum, Tally

_TILE = 256
_MOST_REWORKED_ROWS = 16
# A matrix product leaves a squared distance this small, relative to the data's extent, under ten digits.
_IMPRECISE_BELOW = 1e-6

Tiles = Callable[[slice, slice], Array]


def _cosine(a: Quantity, b: Quantity, over: Axis) -> Quantity:
    """The cosine distance. A point at the origin is taken to be at a right angle to all others."""
    if not (a.values().any() and b.values().any()):
        return 1 - Sum(a * b, over)
    return 1 - Sum(a * b, over) / sqrt(Sum(square(a), over) * Sum(square(b), over))


FORMULAS: dict[str, Callable[[Quantity, Quantity, Axis], Quantity]] = {
    "euclidean": lambda a, b, over: sqrt(Sum(square(a - b), over)),
    "manhattan": lambda a, b, over: Sum(abs(a - b), over),
    "cosine": _cosine,
}


class Distance(Quantity):
    """The distance from each row of `points` to each of `others`, a twin of the rows, a cell at a time."""

    __slots__ = ("_formulas", "kind", "points")

    def __init__(self, points: Data, others: Axis, kind: str) -> None:
        Node.__init__(self, (points.axes[0], others), (points,))
        self.points, self.kind = points, kind
        self._formulas: dict[tuple[int, ...], Quantity] = {}

    def _formula(self, at: Position) -> Quantity:
        pair = tuple([at[axis] for axis in self.axes])
        if pair not in self._formulas:
            first, second = [Line(self.points, self.axes[0], row) for row in pair]
            self._formulas[pair] = FORMULAS[self.kind](first, second, self.points.axes[1])
        return self._formulas[pair]

    def number(self, at: Position) -> float:
        return self._formula(at).number({})

    def work_exactly(self, at: Position) -> Real:
        first, second = [at[axis] for axis in self.axes]
        if first > second:
            return self.exact(dict(zip(self.axes, (second, first), strict=True)))
        return self._formula(at).exact({})

    def write(self, writer: NotationWriter, at: Position) -> Math:
        return self._formula(at).write(writer, {})

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        rows: Array = np.any(wanted, axis=0) | np.any(wanted, axis=1)
        return [(self.points, np.broadcast_to(rows[:, None], self.points.shape))]

    def tiles(self, order: Array) -> Tiles:
        """A function that gives the distances between two runs of the rows, taken in `order`."""
        points = self.points.values()[order].astype(float, copy=False)
        if self.kind == "manhattan":
            return lambda down, across: _summed_over_coordinates(points[down], points[across], np.abs)
        if self.kind == "euclidean":
            squares = _squared_tiles(points)
            return lambda down, across: np.sqrt(tile := squares(down, across), out=tile)
        lengths = np.linalg.norm(points, axis=1)
        squares = _squared_tiles(points / np.where(lengths, lengths, 1)[:, None])

        def cosine(down: slice, across: slice) -> Array:
            tile = squares(down, across) / 2
            # Points on one ray differ only by the rounding of their lengths.
            tile[tile < 1e-30] = 0
            tile[lengths[down] == 0] = tile[:, lengths[across] == 0] = 1
            if down == across:
                np.fill_diagonal(tile, 0)
            return tile

        return cosine


def _summed_over_coordinates(first: Array, second: Array, term: np.ufunc) -> Array:
    total, gaps = np.zeros((len(first), len(second))), np.empty((len(first), len(second)))
    for ours, theirs in zip(first.T, np.ascontiguousarray(second.T), strict=True):
        total += term(np.subtract(ours[:, None], theirs, out=gaps), out=gaps)
    return total


def _squared_tiles(points: Array) -> Tiles:
    centred = points - points.mean(axis=0)
    norms, ones = np.square(centred).sum(axis=1), np.ones(len(points))
    left, right = np.column_stack([-2 * centred, norms, ones]), np.column_stack([centred, ones, norms])

    def squares(down: slice, across: slice) -> Array:
        tile: Array = left[down] @ right[across].T
        floor = _IMPRECISE_BELOW * (norms[down].max() + norms[across].max())
        if tile.min() <= floor:
            imprecise = np.flatnonzero(tile <= floor)
            if len(imprecise) > tile.size // 8:
                return _summed_over_coordinates(points[down], points[across], np.square)
            ours, theirs = np.divmod(imprecise, tile.shape[1])
            tile.flat[imprecise] = np.square(points[down][ours] - points[across][theirs]).sum(axis=1)
        return tile

    return squares


class DistanceTotal(Tally):
    """The sum of each row's distances to the rows of each cluster. `distances` may be precomputed."""

    __slots__ = ("_all_totals", "labels")

    def __init__(self, distances: Distance | Data, labels: Labels) -> None:
        super().__init__((distances.axes[0], labels.classes), distances.axes[1], distances, labels)
        self.labels = labels
        # A dictionary, so that a substitution empties it.
        self._all_totals: dict[None, Array] = {}

    def kernel(self, block: Block | None) -> Array:
        if not self._all_totals:
            self._all_totals[None] = self._totals()
        return self._all_totals[None][block.rows if block else slice(None)]

    def _totals(self) -> Array:
        order = self.labels.array.argsort(kind="stable")
        codes, totals = self.labels.array[order], np.zeros(self.shape)
        runs = [slice(start, start + _TILE) for start in range(0, len(order), _TILE)]
        # Sorted by cluster, a run of rows spans few clusters, and a small product adds each one up.
        spans = [slice(int(codes[run][0]), int(codes[run][-1]) + 1) for run in runs]
        members = [
            1.0 * (codes[r, None] == np.arange(s.start, s.stop)) for r, s in zip(runs, spans, strict=True)
        ]
        distances = self.operands[0]
        if not isinstance(distances, Distance):
            for run, span, member in zip(runs, spans, members, strict=True):
                totals[:, span] += distances.values()[:, order[run]] @ member
            return totals
        tiles = distances.tiles(order)
        for u, down in enumerate(runs):
            for v in range(u, len(runs)):
                tile = tiles(down, runs[v])
                totals[order[down], spans[v]] += tile @ members[v]
                if v > u:
                    totals[order[runs[v]], spans[u]] += (members[u].T @ tile).T
        return totals

    def members(self, at: Position) -> Array:
        is_member = self.labels.array == at[self.labels.classes]
        is_member[at[self.axes[0]]] = False
        return np.flatnonzero(is_member)

    def work_exactly(self, at: Position) -> Real:
        if self.over.size <= _MOST_REWORKED_ROWS:
            return super().work_exactly(at)
        return self.number(at) if len(self.members(at)) else Fraction(0)

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        distances = self.operands[0]
        rows: Array = np.any(wanted, axis=1) | np.any(wanted, axis=0)[self.labels.array]
        if isinstance(distances, Distance):
            points = distances.points
            return [(points, np.broadcast_to(rows[:, None], points.shape)), (self.labels, rows)]
        return [(distances, wanted[:, self.labels.array]), (self.labels, rows)]
