"""The maximum within each group of an axis's members."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from metrics_core.engine.arithmetic import Quantity
from metrics_core.engine.axes import Position
from metrics_core.engine.data import Labels
from metrics_core.engine.node import Array, Block, Node, NotationWriter
from metrics_core.engine.notation import Form, Math
from metrics_core.engine.ops.selections import Selection


class LargestOfEach(Selection):
    """The largest of some counts in each class of `groups`. No class may be empty."""

    __slots__ = ("groups",)

    def __init__(self, counts: Quantity, groups: Labels) -> None:
        super().__init__((counts,), groups.axes[0], by=groups)
        self.groups = groups

    def fold(self, block: Block | None) -> Array:
        counts = self.operands[0].values()
        largest = np.zeros(self.shape, counts.dtype)
        np.maximum.at(largest, self.groups.array, counts)
        return largest

    def selected(self, at: Position) -> list[int]:
        members = self.members(at)
        return [int(members[self.operands[0].values()[members].argmax()])]

    def argmax(self) -> Array:
        """For each class, the first member that has its maximum."""
        groups = self.groups.array
        best = np.flatnonzero(self.operands[0].values() == self.values()[groups])
        return np.asarray(best[np.unique(groups[best], return_index=True)[1]])

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        read = np.zeros(self.over.size, dtype=bool)
        read[self.argmax()[wanted]] = True
        return [(self.operands[0], read)]

    def write(self, writer: NotationWriter, at: Position) -> Math:
        terms = self.terms(writer, at, keep=self.selected(at))
        return terms[0] if len(terms) == 1 else Form("max", tuple(terms))
