"""Tagged sentences as leaves of the graph, the entities that the tags mark, and counts of those."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from metrics_core.engine.arithmetic import Quantity
from metrics_core.engine.axes import Axis, Position
from metrics_core.engine.data import Labels
from metrics_core.engine.node import Array, Block, Node, NotationWriter
from metrics_core.engine.notation import Math, Number

# What a tag's prefix says of its token. A single token both begins and ends its entity.
OUTSIDE, BEGIN, INSIDE, END, SINGLE = range(5)


class Tags(Labels):
    """A sentence of tags for each row. `prefixes` and `types` run through all the tokens, from `starts`."""

    __slots__ = ("prefixes", "sentences", "starts", "types")

    def __init__(
        self,
        sentences: Sequence[Sequence[str]],
        prefixes: Array,
        types: Array,
        starts: Array,
        rows: Axis,
        argument: str,
    ) -> None:
        written = Axis("text", "", rows.size, lambda row: " ".join(sentences[row]))
        super().__init__(np.arange(rows.size), rows, written, argument)
        self.sentences, self.prefixes, self.types, self.starts = sentences, prefixes, types, starts


@dataclass(frozen=True, slots=True)
class Entities:
    """In order: each one's first token, the token after its last, and its type."""

    tags: Tags
    first: Array
    stop: Array
    types: Array

    @classmethod
    def of(cls, tags: Tags) -> Entities:
        """As CoNLL's script reads tags: one that cannot continue an entity begins one."""
        prefixes, types = tags.prefixes, tags.types
        is_open = (prefixes == BEGIN) | (prefixes == INSIDE)
        continues = np.zeros(len(prefixes) + 1, bool)
        continues[1:-1] = is_open[:-1] & (types[1:] == types[:-1])
        continues[:-1] &= (prefixes == INSIDE) | (prefixes == END)
        continues[tags.starts] = False
        is_tagged = prefixes != OUTSIDE
        first = np.flatnonzero(is_tagged & ~continues[:-1])
        return cls(tags, first, np.flatnonzero(is_tagged & ~continues[1:]) + 1, types[first])

    def where(self, is_kept: Array) -> Entities:
        return Entities(self.tags, self.first[is_kept], self.stop[is_kept], self.types[is_kept])

    @property
    def is_stray(self) -> Array:
        """Whether each begins with an I- tag."""
        return np.asarray(self.tags.prefixes[self.first] == INSIDE)

    @property
    def rows(self) -> Array:
        return np.searchsorted(self.tags.starts, self.first, "right") - 1

    def in_row(self, row: int) -> range:
        return range(*np.searchsorted(self.first, self.tags.starts[row : row + 2]).tolist())

    def are_among(self, others: Entities) -> Array:
        """Whether each has the same start, end and type as one of the others."""
        if not len(others.first):
            return np.zeros(len(self.first), bool)
        at = np.searchsorted(others.first, self.first).clip(max=len(others.first) - 1)
        is_same = (others.first[at] == self.first) & (others.stop[at] == self.stop)
        return np.asarray(is_same & (others.types[at] == self.types))


class EntityCount(Quantity):
    """How many `entities` there are: in all, or of each type in `listed`, which lie along `axis`."""

    __slots__ = ("entities", "listed")

    def __init__(
        self, entities: Entities, sides: tuple[Tags, Tags], axis: Axis | None, listed: Array
    ) -> None:
        Node.__init__(self, (axis,) if axis else (), sides)
        self.entities, self.listed = entities, listed

    def kernel(self, block: Block | None) -> Array:
        if not self.axes:
            return np.asarray(len(self.entities.first))
        return np.bincount(self.entities.types, minlength=self.listed[-1] + 1)[self.listed]

    def write(self, writer: NotationWriter, at: Position) -> Math:
        return Number(str(int(self.number(at))))

    def includes(self, at: Position, row: int) -> bool:
        """Whether one cell counts an entity of that row."""
        types = self.entities.types[self.entities.in_row(row)].tolist()
        return self.listed[at[self.axes[0]]] in types if self.axes else bool(types)

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        rows, read = self.entities.rows, np.zeros(self.operands[0].shape, bool)
        read[rows[np.isin(self.entities.types, self.listed[wanted])] if self.axes else rows] = True
        return [(side, read) for side in self.operands]
