"""Operations whose every cell is some other quantity's cell, and is written as that cell."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np

from metrics_core.engine.arithmetic import Quantity
from metrics_core.engine.axes import Axes, Axis, Position, merged, without
from metrics_core.engine.exact import Real
from metrics_core.engine.node import Array, Block, Cell, Node, NotationWriter, narrowed
from metrics_core.engine.notation import Math


class Choice(Quantity):
    """A quantity that takes each cell from an operand. A general formula shows the first operand."""

    __slots__ = ()

    def chosen(self, at: Position) -> Cell:
        raise NotImplementedError

    def work_exactly(self, at: Position) -> Real:
        cell = self.chosen(at)
        return cell.quantity.exact(cell.at)

    @property
    def deciding(self) -> Axes:
        """The axes along which the choice differs."""
        return self.axes

    def write(self, writer: NotationWriter, at: Position) -> Math:
        for axis in self.deciding:
            if axis not in at:
                return writer.operand(self.operands[0], at)
        cell = self.chosen(at)
        return writer.operand(cell.quantity, cell.at)


class Same(Choice):
    """Another name for a quantity."""

    __slots__ = ()

    def __init__(self, source: Node) -> None:
        Node.__init__(self, source.axes, (source,))

    def kernel(self, block: Block | None) -> Array:
        return self.operands[0].values(block)

    def chosen(self, at: Position) -> Cell:
        return Cell(self.operands[0], at)


class Pick(Choice):
    """`source` at the positions along one axis that `index` gives."""

    __slots__ = ("along",)

    def __init__(self, source: Quantity, along: Axis, index: Quantity) -> None:
        Node.__init__(self, merged(without(source.axes, along), index.axes), (source, index))
        self.along = along

    @property
    def deciding(self) -> Axes:
        return self.operands[1].axes

    def _index_into_source(self, index: Array) -> tuple[Array | slice, ...]:
        source, picker = self.operands
        if picker.axes and picker.axes[0] in source.axes:
            return np.arange(len(index)).reshape(-1, *[1] * (index.ndim - 1)), index
        return tuple([index if axis is self.along else slice(None) for axis in source.axes])

    def kernel(self, block: Block | None) -> Array:
        source, index = self.operands
        values, places = source.values(block), index.values(block)
        if source.axes[0] is self.along and values.ndim == 2 and places.ndim == 1:
            # Column by column, as a block of rows is laid out.
            return values.T.take(places, axis=1).T
        return values[self._index_into_source(places)]

    def chosen(self, at: Position) -> Cell:
        source, index = self.operands
        return Cell(source, {**at, self.along: int(index.number(at))})

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        source, index = self.operands
        read = np.zeros(source.shape, dtype=bool)
        np.logical_or.at(read, self._index_into_source(index.values()), wanted)  # type: ignore[arg-type]
        return [(source, read), (index, narrowed(wanted, self.axes, index.axes))]


class Where(Choice):
    """`then` where `condition` holds, and `otherwise` elsewhere."""

    __slots__ = ()

    def __init__(self, condition: Quantity, then: Quantity, otherwise: Quantity) -> None:
        operands = then, otherwise, condition
        Node.__init__(self, reduce(merged, [operand.axes for operand in operands]), operands)

    @property
    def deciding(self) -> Axes:
        return self.operands[2].axes

    def kernel(self, block: Block | None) -> Array:
        then, otherwise, condition = [operand.spread(self.axes, block) for operand in self.operands]
        return np.where(condition, then, otherwise)

    def chosen(self, at: Position) -> Cell:
        then, otherwise, condition = self.operands
        return Cell(then if condition.number(at) else otherwise, at)


class Clip(Choice):
    """`value`, raised to `low` and, if one is given, lowered to `high`."""

    __slots__ = ()

    def __init__(self, value: Quantity, low: Quantity, high: Quantity | None = None) -> None:
        Node.__init__(self, value.axes, (value, low) if high is None else (value, low, high))

    def kernel(self, block: Block | None) -> Array:
        value, low, *high = [operand.values(block) for operand in self.operands]
        # Usually nothing is below the floor, and looking is cheaper than copying.
        if block and not high and not low.ndim and value.min() >= low:
            return value
        # NumPy clips between two numbers much faster than it takes a maximum with one.
        is_fast = high or (value.dtype.kind == "f" and not low.ndim)
        clipped: Array = value.clip(low, high[0] if high else np.inf) if is_fast else np.maximum(value, low)
        return clipped

    def chosen(self, at: Position) -> Cell:
        clipped = self.number(at)
        return Cell(
            next((part for part in self.operands if part.number(at) == clipped), self.operands[0]), at
        )


class Stack(Choice):
    """Quantities that were worked out one by one, side by side along an axis."""

    __slots__ = ()

    def __init__(self, parts: Sequence[Node], along: Axis) -> None:
        Node.__init__(self, (along,), tuple(parts))

    def kernel(self, block: Block | None) -> Array:
        return np.array([part.values() for part in self.operands[block.rows if block else slice(None)]])

    def chosen(self, at: Position) -> Cell:
        return Cell(self.operands[at[self.axes[0]]], {})

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        return [(self.operands[position], np.asarray(True)) for position in np.flatnonzero(wanted).tolist()]


def unstacked(cell: Cell) -> Cell:
    """The part behind a cell of a `Stack`, which has the same name. Any other cell is itself."""
    stack = cell.quantity
    return stack.chosen(cell.at) if isinstance(stack, Stack) and stack.axes[0] in cell.at else cell
