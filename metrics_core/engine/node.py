"""The node of the graph. Every reading of a metric goes through the four methods of an operation."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from metrics_core.engine.axes import BLOCK_CELLS, Axes, Axis, Position, quoted
from metrics_core.engine.exact import Real, fraction
from metrics_core.engine.integers import as_64_bit
from metrics_core.engine.notation import Gap, Math
from metrics_core.locales import Text

Array = NDArray[Any]


@dataclass(frozen=True, slots=True)
class Symbol:
    """What a quantity is called. `id` is stable and is the key of its description."""

    id: str
    text: str
    suffix: str = ""
    tone: str = ""
    # Ratios of counts read best as 3/4, measurements as 0.75.
    is_ratio: bool = False
    # A running index, such as the k of a sum, is not subscripted by itself.
    is_index: bool = False
    # Further subscripts, for a quantity that belongs to one class or row. They may be a user's text.
    owner: tuple[str, ...] = ()
    # Its description, if its author gave that with it.
    meaning: Text | None = None

    def of(self, *owner: str) -> Symbol:
        return replace(self, owner=owner) if owner else self


class Block:
    """A run of rows, and the recipes already worked out on it."""

    __slots__ = ("rows", "worked")

    def __init__(self, rows: slice) -> None:
        self.rows = rows
        self.worked: dict[Node, Array] = {}


class NotationWriter(Protocol):
    """Writes operands for an operation's notation, as symbols or as numbers."""

    @property
    def symbolic(self) -> bool: ...

    def operand(self, quantity: Node, at: Position) -> Math: ...

    def shown(self, axis: Axis, members: Array, keep: Sequence[int] = ()) -> list[int | Gap]: ...


class Node:
    """Values over named axes. On long inputs a per-row quantity is a recipe, never stored."""

    __slots__ = ("_exact", "axes", "is_recipe", "operands", "readers", "stored", "symbol")

    def __init__(self, axes: Axes, operands: tuple[Node, ...] = ()) -> None:
        self.axes = axes
        self.operands = operands
        self.readers = 0
        for operand in operands:
            operand.readers += 1
        self.is_recipe = bool(axes and axes[0].block_size)
        self.symbol: Symbol | None = None
        self.stored: Array | None = None
        self._exact: dict[int | tuple[int, ...], Real] = {}

    def kernel(self, block: Block | None) -> Array:
        """Compute the values in floating point, on one block of rows or on all."""
        raise NotImplementedError

    def work_exactly(self, at: Position) -> Real:
        """Compute one cell in fractions, as far as the operation allows."""
        value = self.number(at)
        return value if isinstance(value, float) else fraction(value)

    def write(self, writer: NotationWriter, at: Position) -> Math:
        """The notation of one cell in terms of its operands."""
        raise NotImplementedError

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        """Given a mask of this quantity's cells, the masks of the operands' cells that they depend on."""
        return [(operand, narrowed(wanted, self.axes, operand.axes)) for operand in self.operands]

    def named(self, symbol: Symbol) -> Self:
        self.symbol = symbol
        return self

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple([axis.size for axis in self.axes])

    def values(self, block: Block | None = None) -> Array:
        if not self.is_recipe:
            if self.stored is None:
                self.stored = as_64_bit(self.kernel(None))
            return self.stored
        if block is None:
            return self._all_rows()
        values = block.worked.get(self)
        if values is None:
            values = block.worked[self] = as_64_bit(self.kernel(block))
        return values

    def forget(self) -> None:
        """Free whatever can be worked out again."""
        if self.axes:
            self.stored = None

    def _values_without_warnings(self, block: Block) -> Array:
        # A branch that a row does not take may well be undefined for it.
        with np.errstate(all="ignore"):
            return self.values(block)

    def _all_rows(self) -> Array:
        whole = None
        # The axis's blocks are short enough for its widest table, which this recipe may not involve.
        is_narrow = all(len(node.axes) < 2 for node in graph(self))
        for rows in self.axes[0].blocks(at_least=BLOCK_CELLS if is_narrow else 0):
            part = self._values_without_warnings(Block(rows))
            if whole is None:
                whole = np.empty(self.shape, part.dtype, order="F")
            whole[rows] = part
        assert whole is not None
        return whole

    def spread(self, axes: Axes, block: Block | None) -> Array:
        """The values, shaped to broadcast over `axes`."""
        return self.values(block) if axes == self.axes else widened(self.values(block), self.axes, axes)

    def section(self, at: Position) -> Array:
        """The values with the axes in `at` held fixed."""
        index = [at.get(axis, slice(None)) for axis in self.axes]
        if self.is_recipe and self.axes[0] in at:
            row, index[0] = at[self.axes[0]], 0
            values = self._values_without_warnings(Block(slice(row, row + 1)))
        else:
            values = self.values()
        part: Array = values[tuple(index)]
        return part

    def number(self, at: Position) -> float:
        """One cell as the kernel computed it: a float, an int or a bool."""
        if self.is_recipe:
            value: float = self.section(at).item()
        else:
            value = self.values().item(itemgetter(*self.axes)(at) if self.axes else ())
        return value

    def exact(self, at: Position) -> Real:
        axes = self.axes
        index = () if not axes else at[axes[0]] if len(axes) == 1 else itemgetter(*axes)(at)
        value = self._exact.get(index)
        if value is None:
            value = self._exact[index] = self.work_exactly(at)
        return value


def widened(values: Array, axes: Axes, target: Axes) -> Array:
    """Values on `axes`, given an axis of length 1 for each other axis of `target`."""
    if axes == target or not axes:
        return values
    return values[tuple([slice(None) if axis in axes else None for axis in target])]


def narrowed(mask: Array, axes: Axes, target: Axes) -> Array:
    """A mask on `axes`, reduced with `any` along each axis that `target` lacks."""
    return np.asarray(mask.any(axis=tuple([n for n, axis in enumerate(axes) if axis not in target])))


@dataclass(slots=True)
class Cell:
    """One number of the working."""

    quantity: Node
    at: Position

    @property
    def key(self) -> str:
        """Names the same cell in the working of edited data."""
        symbol = self.quantity.symbol
        if symbol is None:
            return ""
        key = symbol.id + symbol.suffix
        for name in symbol.owner:
            key += f":{quoted(name)}"
        for axis in self.quantity.axes:
            key += axis.key(self.at[axis])
        return key


def graph(*results: Node) -> list[Node]:
    """Every quantity behind the results, operands first."""
    ordered: dict[Node, None] = {}
    _gather(results, ordered)
    return list(ordered)


def _gather(nodes: Sequence[Node], ordered: dict[Node, None]) -> None:
    for node in nodes:
        if node not in ordered:
            if node.operands:
                _gather(node.operands, ordered)
            ordered[node] = None
