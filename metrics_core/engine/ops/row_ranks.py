"""Sorting and ranking of the scores within each row."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

import numpy as np

from metrics_core.engine.arithmetic import Quantity
from metrics_core.engine.axes import Axis, Position
from metrics_core.engine.node import Array, Block, Node
from metrics_core.engine.sums import Tally

# Up to this many columns, comparing each with every other beats sorting.
_FEW = 24
_TESTS: dict[str, np.ufunc] = {"≥": np.greater_equal, "=": np.equal}


class Argsort(Quantity):
    """Each row's column indices by descending score, cut to `places`. In a tie the later is first."""

    __slots__ = ()

    def __init__(self, scores: Quantity, places: Axis) -> None:
        Node.__init__(self, (scores.axes[0], places), (scores,))

    def kernel(self, block: Block | None) -> Array:
        scores = self.operands[0].values(block)
        order = scores.argsort(axis=1)
        rising = np.take_along_axis(scores, order, axis=1)
        tied = (rising[:, 1:] == rising[:, :-1]).any(axis=1)
        order[tied] = scores[tied].argsort(axis=1, kind="stable")
        return order[:, ::-1][:, : self.shape[1]]

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        scores = self.operands[0]
        return [(scores, np.broadcast_to(wanted.any(axis=1, keepdims=True), scores.shape))]


class CountWithinRow(Tally):
    """For each score, the count of scores in its row that pass `among` and are ≥ it, or = it."""

    __slots__ = ("among", "scores", "side")

    def __init__(
        self,
        scores: Quantity,
        side: Literal["≥", "="],
        among: Quantity | None = None,
        amounts: Quantity | None = None,
    ) -> None:
        super().__init__(scores.axes, scores.axes[1], amounts, scores, *([] if among is None else [among]))
        self.scores, self.side, self.among = scores, side, among

    def kernel(self, block: Block | None) -> Array:
        scores = self.scores.values(block)
        weights = np.ones(scores.shape, np.int32 if self.amounts is None else float, order="F")
        for factor in self.among, self.amounts:
            if factor is not None:
                weights *= factor.values(block)
        if self.over.size > _FEW:
            return _by_sorting(scores, weights, self.side)
        scores, totals = np.asfortranarray(scores), np.zeros_like(weights)
        for other in range(self.over.size):
            totals += _TESTS[self.side](scores[:, other, None], scores) * weights[:, other, None]
        return totals

    def members(self, at: Position) -> Array:
        row = {self.axes[0]: at[self.axes[0]]}
        scores = self.scores.section(row)
        passes = _TESTS[self.side](scores, scores[at[self.over]])
        return np.flatnonzero(passes if self.among is None else passes & self.among.section(row))

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        read = np.broadcast_to(wanted.any(axis=1, keepdims=True), wanted.shape)
        return [(operand, read) for operand in self.operands]


def _by_sorting(scores: Array, weights: Array, side: str) -> Array:
    order, places = (-scores).argsort(axis=1), np.arange(scores.shape[1])
    falling = np.take_along_axis(scores, order, axis=1)
    running = np.pad(np.take_along_axis(weights, order, axis=1).cumsum(axis=1), ((0, 0), (1, 0)))
    edges = np.pad(falling[:, 1:] != falling[:, :-1], ((0, 0), (1, 1)), constant_values=True)
    stops = np.minimum.accumulate(np.where(edges[:, 1:], places + 1, len(places))[:, ::-1], axis=1)[:, ::-1]
    sums = np.take_along_axis(running, stops, axis=1)
    if side == "=":
        starts = np.maximum.accumulate(np.where(edges[:, :-1], places, 0), axis=1)
        sums -= np.take_along_axis(running, starts, axis=1)
    totals = np.empty_like(sums)
    np.put_along_axis(totals, order, sums, axis=1)
    return totals
