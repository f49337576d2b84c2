"""Parts of a table or column, read in place."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from metrics_core.engine.axes import Axis, Position, without
from metrics_core.engine.choices import Choice
from metrics_core.engine.data import Data
from metrics_core.engine.node import Array, Block, Cell, Node, NotationWriter
from metrics_core.engine.notation import Math


class Window(Choice):
    """A view of part of another quantity, selected by the NumPy `index`."""

    __slots__ = ("index",)

    def __init__(self, source: Node, axes: tuple[Axis, ...], index: tuple[int | slice, ...]) -> None:
        Node.__init__(self, axes, (source,))
        self.index = index

    def values(self, block: Block | None = None) -> Array:
        source = self.operands[0]
        part: Array = (source.array if isinstance(source, Data) else source.values())[self.index]
        part = part[block.rows] if block and self.is_recipe else part
        return part.astype(float, copy=False) if isinstance(source, Data) and part.dtype.kind != "b" else part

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

    def write(self, writer: NotationWriter, at: Position) -> Math:
        return writer.operand(self.operands[0], self.chosen(at).at)


class Run(Window):
    """Consecutive `positions` of a column, in either direction, along an axis of their own."""

    __slots__ = ("positions",)

    def __init__(self, source: Node, along: Axis, positions: range) -> None:
        stop = positions.stop if positions.stop >= 0 else None
        super().__init__(source, (along,), (slice(positions.start, stop, positions.step),))
        self.positions = positions

    def chosen(self, at: Position) -> Cell:
        source = self.operands[0]
        return Cell(source, {source.axes[0]: self.positions[at[self.axes[0]]]})
