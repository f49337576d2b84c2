"""The leaves of the graph: what the caller passed in."""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from metrics_core.engine.arithmetic import Quantity
from metrics_core.engine.axes import NARROW, Axes, Axis, Position
from metrics_core.engine.exact import Real, as_typed
from metrics_core.engine.integers import as_64_bit
from metrics_core.engine.node import Array, Block, Node, NotationWriter, graph
from metrics_core.engine.notation import Math, Number, Words

# Some linear algebra libraries round a dot product by where its operands lie in memory.
_TOLERANCE = 1e-14


class Data(Quantity):
    """An array that the graph owns: counts, positions or flags. `argument` names the input that it is."""

    __slots__ = ("argument", "array")

    def __init__(self, array: Array, axes: Axes, argument: str = "") -> None:
        Node.__init__(self, axes)
        self.array = as_64_bit(array)
        self.argument = argument

    def kernel(self, block: Block | None) -> Array:
        if block is None:
            return self.array
        part = self.array[block.rows]
        return np.asfortranarray(part) if part.ndim == 2 and part.shape[1] <= NARROW else part

    def values(self, block: Block | None = None) -> Array:
        return self.kernel(None) if block is None or not self.is_recipe else Node.values(self, block)

    def write(self, writer: NotationWriter, at: Position) -> Math:
        return Number(str(Fraction(self.exact(at))))


class Labels(Data):
    """A class for each row, held as a position on `classes`. It may combine the labels in `sources`."""

    __slots__ = ("classes",)

    def __init__(
        self, codes: Array, rows: Axis, classes: Axis, argument: str = "", sources: tuple[Labels, ...] = ()
    ) -> None:
        super().__init__(codes, (rows,), argument)
        self.operands = sources
        self.classes = classes

    def write(self, writer: NotationWriter, at: Position) -> Math:
        return Words(self.classes.name(int(self.number(at))))


def each_class(classes: Axis) -> Labels:
    """Every class as a label, to compare the rows' labels with."""
    return Labels(np.arange(classes.size, dtype=np.min_scalar_type(classes.size)), classes, classes)


def one_class(classes: Axis, position: int) -> Labels:
    """One class as a label, to compare the rows' labels with."""
    label = Labels(np.asarray(position, np.min_scalar_type(position)), classes, classes)
    label.axes = ()
    return label


class Measurements(Data):
    """The caller's numbers. Long inputs are borrowed until the working is first read."""

    __slots__ = ("is_borrowed",)

    def __init__(self, array: Array, axes: Axes, argument: str = "") -> None:
        super().__init__(array, axes, argument)
        self.is_borrowed = self.is_recipe
        if not self.is_borrowed:
            self.array = array.astype(np.float64)

    def kernel(self, block: Block | None) -> Array:
        return self.array if not self.is_recipe else super().kernel(block).astype(np.float64, copy=False)

    def work_exactly(self, at: Position) -> Real:
        return as_typed(self.number(at))

    def own(self) -> None:
        """Stop borrowing. An operation that keeps something other than its result needs this first."""
        if self.is_borrowed:
            self.array, self.is_borrowed = self.array.astype(np.float64), False


def take_ownership(*results: Node) -> bool:
    """Copy any borrowed input, and tell whether everything computed from the rows still holds."""
    nodes = graph(*results)
    borrowed = [node for node in nodes if isinstance(node, Measurements) and node.is_borrowed]
    for node in borrowed:
        node.own()
    return not borrowed or all(
        np.allclose(node.stored, node.kernel(None), rtol=_TOLERANCE, atol=0, equal_nan=True)
        for node in nodes
        if node.stored is not None and any(operand.is_recipe for operand in node.operands)
    )
