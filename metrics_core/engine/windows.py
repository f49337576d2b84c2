"""Parts of a typed table, read in place."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from metrics_core.engine.axes import Axis, Position, without
from metrics_core.engine.choices import Choice
from metrics_core.engine.data import Data
from metrics_core.engine.node import Array, Block, Cell, Node, Pen
from metrics_core.engine.notation import Math


class Window(Choice):
    __slots__ = ("index",)

    def __init__(self, source: Data, axes: tuple[Axis, ...], index: tuple[int | slice, ...]) -> None:
        Node.__init__(self, axes, (source,))
        self.index = index

    def values(self, block: Block | None = None) -> Array:
        part: Array = self.operands[0].values()[self.index]
        part = part[block.rows] if block and self.is_recipe else part
        return part if part.dtype.kind == "b" else part.astype(float, copy=False)

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        read = np.zeros(self.operands[0].shape, dtype=bool)
        read[self.index] = wanted
        return [(self.operands[0], read)]


class Line(Window):
    """One row or one column of a table."""

    __slots__ = ("along", "position")

    def __init__(self, source: Data, along: Axis, position: int) -> None:
        index = tuple([position if axis is along else slice(None) for axis in source.axes])
        super().__init__(source, without(source.axes, along), index)
        self.along, self.position = along, position

    def chosen(self, at: Position) -> Cell:
        return Cell(self.operands[0], {**at, self.along: self.position})

    def write(self, pen: Pen, at: Position) -> Math:
        return pen.operand(self.operands[0], self.chosen(at).at)


class Shifted(Window):
    """A column from its row `offset` on, along a shorter axis."""

    __slots__ = ("offset",)

    def __init__(self, source: Data, along: Axis, offset: int) -> None:
        super().__init__(source, (along,), (slice(offset, offset + along.size),))
        self.offset = offset

    def chosen(self, at: Position) -> Cell:
        source = self.operands[0]
        return Cell(source, {source.axes[0]: at[self.axes[0]] + self.offset})
