"""A column of scores in sorted order, and counts of the scores above, below or at a threshold."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cache, partial
from typing import Literal

import numpy as np

from metrics_core.engine.arithmetic import Constant, Quantity
from metrics_core.engine.axes import BLOCK_CELLS, Axis, Position
from metrics_core.engine.choices import Choice, Pick
from metrics_core.engine.data import Data
from metrics_core.engine.node import Array, Block, Cell, Node, narrowed
from metrics_core.engine.sums import Tally
from metrics_core.lazy import cached_property

Relation = Literal["≥", "<", "="]
_LONGEST_NAME = 8
_FEWEST_DIGITS = 4
_LARGEST_IN_FULL = 1e9
# From here on, merging two sorted runs beats searching one for each value of the other.
_FEWEST_MERGED = 2_000


class _Sorted:
    """The sort that `SortedScores` shares with its axis, held apart to avoid a reference cycle."""

    def __init__(self, scores: Quantity, where: Quantity | None) -> None:
        values = scores.values()
        self.scores, self.passes = scores, None if where is None else where.values()
        self.rising = values.flatten() if self.passes is None else values.compress(self.passes.ravel())
        self.rising.sort()

    @cached_property
    def order(self) -> Array:
        """Where each member is among the flattened scores, highest first. Equal scores keep their order."""
        values = self.scores.values().ravel()
        members = np.arange(len(values)) if self.passes is None else np.flatnonzero(self.passes)
        has_ties = (self.rising[1:] == self.rising[:-1]).any()
        return members[(-values[members]).argsort(kind="stable" if has_ties else None)]

    def rows(self) -> Array:
        return self.order // self.scores.shape[1] if self.scores.axes[1:] else self.order

    def place(self, position: int) -> Position:
        if len(self.scores.axes) == 1:
            return {self.scores.axes[0]: self.order.item(position)}
        index = np.unravel_index(self.order[position], self.scores.shape)
        return dict(zip(self.scores.axes, map(int, index), strict=True))

    def name(self, position: int) -> str:
        return "/".join(axis.name(at) for axis, at in self.place(position).items())


class SortedScores(Choice):
    """The scores that pass `where`, highest first, along an axis of their own.

    That axis is fixed on construction, so the operands cannot be substituted.
    """

    __slots__ = ("_sorted", "cuts", "rising")

    def __init__(self, scores: Quantity, where: Quantity | None = None) -> None:
        self._sorted = _Sorted(scores, where)
        self.rising = self._sorted.rising
        self.cuts: dict[tuple[int, str], Array] = {}
        kind = "entry" if scores.axes[1:] else "ranked" if scores.axes[0].kind == "row" else "label"
        axis = Axis(kind, "i", len(self.rising), self._sorted.name)
        if scores.axes[0].kind == "row":
            axis.rows = self._sorted.rows
        Node.__init__(self, (axis,), (scores,) if where is None else (scores, where))

    def kernel(self, block: Block | None) -> Array:
        return self.rising[::-1]

    def chosen(self, at: Position) -> Cell:
        return Cell(self.operands[0], self._sorted.place(at[self.axes[0]]))

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        scores = self.operands[0]
        read = np.zeros(scores.shape, dtype=bool)
        read.flat[self._sorted.order[wanted]] = True
        return [(operand, narrowed(read, scores.axes, operand.axes)) for operand in self.operands]

    def equal_to(self, level: float) -> range:
        """The positions of the members whose score is `level`."""
        rising = self.rising
        return range(
            len(rising) - int(rising.searchsorted(level, "right")),
            len(rising) - int(rising.searchsorted(level)),
        )

    def sorted_weights(self, weights: Quantity | None) -> Quantity | None:
        """Each member's weight, from that of its row."""
        axis = self.axes[0]
        if weights is None or axis.rows is None:
            return None
        return Pick(weights, weights.axes[0], Data(axis.rows(), (axis,)))

    def reaching(self, levels: Node, strictly: bool = False) -> Array:
        """How many members are at or above each of some falling levels, or only above it."""
        side: Literal["left", "right"] = "right" if strictly else "left"
        key = levels.axes[0].order, side
        if key not in self.cuts and not strictly and isinstance(levels, Thresholds):
            others = levels.others_reaching(self, key)
            if others is not None:
                reached = np.arange(len(others), dtype=np.int64)
                self.cuts[key] = np.subtract(reached, others, out=reached)
        if key not in self.cuts:
            below = _ranks(self.rising, levels.values()[::-1], side)
            self.cuts[key] = np.subtract(len(self.rising), below, out=below)[::-1]
        return self.cuts[key]


def _ranks(members: Array, levels: Array, side: Literal["left", "right"]) -> Array:
    """`members.searchsorted(levels, side)`, for levels that are sorted too."""
    if min(len(members), len(levels)) < _FEWEST_MERGED:
        return members.searchsorted(levels, side)
    ranks = np.empty(len(levels), np.int32 if len(members) + len(levels) < 2**30 else np.int64)
    for start in range(0, len(levels), BLOCK_CELLS):
        some = levels[start : start + BLOCK_CELLS]
        first, last = members.searchsorted(some[[0, -1]], side).tolist()
        near = members[first:last]
        merged = np.concatenate((some, near) if side == "left" else (near, some)).argsort(kind="stable")
        places = np.flatnonzero(merged < len(some) if side == "left" else merged >= len(near))
        ranks[start : start + BLOCK_CELLS] = places - np.arange(-first, len(some) - first)
    return ranks


def _levels(score_lists: Sequence[SortedScores]) -> Array:
    rising = np.concatenate([*[sorted_scores.rising for sorted_scores in score_lists], [np.inf]])
    # A stable sort merges runs that are sorted already.
    rising.sort(kind="stable")
    is_new = rising[1:] != rising[:-1]
    return (rising if is_new.all() else rising[np.append(True, is_new)])[::-1]


def level_text(levels: Array, position: int) -> str:
    """One of some distinct, sorted levels, with the digits that tell it from its neighbours and from 1."""
    level = float(levels[position])
    text = repr(level).removesuffix(".0")
    if len(text) > _LONGEST_NAME:
        near = [*levels[max(position - 1, 0) : position + 2].tolist(), 1.0]
        room = min(abs(other - level) for other in near if other != level) / 2
        whole_digits = len(str(int(abs(level)))) if abs(level) < _LARGEST_IN_FULL else 0
        rounded = (f"{level:.{digits}g}" for digits in range(max(_FEWEST_DIGITS, whole_digits + 1), 17))
        text = next((short for short in rounded if abs(float(short) - level) < room), text)
    digits, _, exponent = text.partition("e")
    return f"{digits}e{int(exponent)}" if exponent else digits


class Thresholds(Choice):
    """The decision thresholds: infinity, then each distinct score in `score_lists`, highest first."""

    __slots__ = ("cached_levels", "score_lists")

    def __init__(self, *score_lists: SortedScores) -> None:
        levels = _levels(score_lists)
        # A curve gives the first array away. The working reads a second, which it shares with the axis.
        cached_levels = cache(partial(_levels, score_lists))

        names: dict[int, str] = {}

        def name(position: int) -> str:
            # Every number of a table's row asks for it.
            if position not in names:
                names[position] = level_text(cached_levels(), position).replace("inf", "∞").replace("-", "−")
            return names[position]

        Node.__init__(self, (Axis("threshold", "t", len(levels), name),), (*score_lists, Constant(math.inf)))
        self.score_lists, self.stored, self.cached_levels = score_lists, levels, cached_levels

    def kernel(self, block: Block | None) -> Array:
        return self.cached_levels()

    def others_reaching(self, own: SortedScores, key: tuple[int, str]) -> Array | None:
        """The other list's counts, if they are known and no scores tie. Threshold k is then reached by k."""
        lists = self.score_lists
        if len(lists) != 2 or own not in lists or sum(len(each.rising) for each in lists) >= self.shape[0]:
            return None
        return lists[lists[0] is own].cuts.get(key)

    def text(self, level: float) -> str:
        """A threshold as a numeral that no other shares. Any other number is only rounded."""
        levels = self.values()
        position = len(levels) - 1 - int(levels[::-1].searchsorted(level))
        return level_text(levels, position) if levels[position] == level else level_text(np.array([level]), 0)

    def chosen(self, at: Position) -> Cell:
        level = self.number(at)
        for sorted_scores in self.score_lists:
            if places := sorted_scores.equal_to(level):
                return Cell(sorted_scores, {sorted_scores.axes[0]: places[0]})
        return Cell(self.operands[-1], {})

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        return [
            (sorted_scores, np.isin(sorted_scores.values(), self.values()[wanted]))
            for sorted_scores in self.score_lists
        ]


class CountVsThreshold(Tally):
    """The count or total weight of scores on one `side` of each threshold in descending `levels`."""

    __slots__ = ("levels", "side", "sorted_scores")

    def __init__(
        self, sorted_scores: SortedScores, side: Relation, levels: Quantity, amounts: Quantity | None = None
    ) -> None:
        super().__init__(levels.axes, sorted_scores.axes[0], amounts, sorted_scores, levels)
        self.sorted_scores, self.side, self.levels = sorted_scores, side, levels

    def _bounds(self) -> tuple[Array | int, Array | int]:
        """Each cell's members are one slice of the sorted scores."""
        reached = self.sorted_scores.reaching(self.levels)
        if self.side == "=":
            return self.sorted_scores.reaching(self.levels, strictly=True), reached
        return (0, reached) if self.side == "≥" else (reached, self.over.size)

    def kernel(self, block: Block | None) -> Array:
        start, stop = self._bounds()
        if self.amounts is None:
            return np.asarray(stop if self.side == "≥" else stop - start)
        running = np.concatenate([[0], self.amounts.values().cumsum(dtype=float)])
        return np.asarray(running[stop] - running[start])

    def forget(self) -> None:
        super().forget()
        if self.side == "≥":
            self.sorted_scores.cuts.clear()

    def members(self, at: Position) -> Array:
        start, stop = [
            bound if isinstance(bound, int) else bound[at[self.axes[0]]] for bound in self._bounds()
        ]
        return np.asarray(np.arange(start, stop))

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        start, stop = [
            np.bincount(np.broadcast_to(bound, self.shape)[wanted], minlength=self.over.size + 1)
            for bound in self._bounds()
        ]
        read = (start - stop).cumsum()[:-1] > 0
        # A threshold is only a number, but a score from another `SortedScores` takes part in the comparison.
        own = [(self.levels, wanted)] if isinstance(self.levels, SortedScores) else []
        return [*[(operand, read) for operand in self.operands[:-1]], *own]


class CountOfScores(Tally):
    """The count or total weight of all the sorted scores."""

    __slots__ = ()

    def __init__(self, sorted_scores: SortedScores, amounts: Quantity | None = None) -> None:
        super().__init__((), sorted_scores.axes[0], amounts, sorted_scores)

    def kernel(self, block: Block | None) -> Array:
        if self.amounts is None or not self.over.size:
            return np.asarray(self.over.size)
        # Added in the same order as a running total, so that a rate ends on exactly 1.
        return np.asarray(self.amounts.values().cumsum(dtype=float)[-1])

    def members(self, at: Position) -> Array:
        return np.arange(self.over.size)

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        return [(operand, np.ones(self.over.size, dtype=bool)) for operand in self.operands]
