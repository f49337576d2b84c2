"""Masks, and counts of their pixels."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from metrics_core.engine.arithmetic import Quantity
from metrics_core.engine.axes import BLOCK_CELLS, Axes, Axis, Position
from metrics_core.engine.data import Data
from metrics_core.engine.node import Array, Block, Node, NotationWriter
from metrics_core.engine.notation import Gap, Math, Number, infix

# Classes that span no more values than this are counted without being sorted first.
_WIDEST_SPAN = 512
_ROWS_WRITTEN = 16


def pixel_axes(height: int, width: int) -> Axes:
    return Axis("pixel_row", "i", height), Axis("pixel_column", "j", width)


class BinaryMask(Data):
    """1 wherever the caller's mask is not 0. It is held as bits, which are quicker to copy and to count."""

    __slots__ = ("bits",)

    def __init__(self, values: Array, axes: Axes, argument: str) -> None:
        Node.__init__(self, axes)
        self.argument = argument
        bits = np.packbits(values if values.itemsize == 1 else values != 0, axis=None)
        self.bits = bits if len(bits) % 8 else bits.view(np.uint64)

    @property
    def array(self) -> Array:  # type: ignore[override]
        if self.stored is None:
            height, width = self.shape
            self.stored = np.unpackbits(self.bits.view(np.uint8), count=height * width).reshape(self.shape)
        return self.stored


class PixelCount(Quantity):
    """A number of pixels. Its operands are the masks that it looks at."""

    __slots__ = ()

    def counted(self, at: Position) -> Array:
        """Whether each pixel is counted in one cell."""
        raise NotImplementedError

    def write(self, writer: NotationWriter, at: Position) -> Math:
        """The sum of each row's count. A tall mask's empty rows would crowd out the others."""
        counts = np.count_nonzero(self.counted(at), axis=1)
        rows = np.arange(len(counts)) if len(counts) <= _ROWS_WRITTEN else np.flatnonzero(counts)
        shown = writer.shown(self.operands[0].axes[0], rows)
        terms: list[Math] = [row if isinstance(row, Gap) else Number(str(counts[row])) for row in shown]
        return infix("+", *terms) if terms else Number("0")

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        read = np.zeros(self.operands[0].shape, bool)
        for index in np.argwhere(wanted).tolist():
            read |= self.counted(dict(zip(self.axes, index, strict=True)))
        return [(mask, read) for mask in self.operands]


class ForegroundCount(PixelCount):
    """The pixels that are foreground in one mask, or in both of two."""

    __slots__ = ()

    def __init__(self, *masks: BinaryMask) -> None:
        Node.__init__(self, (), masks)

    def kernel(self, block: Block | None) -> Array:
        first, *second = [mask.bits for mask in self.operands if isinstance(mask, BinaryMask)]
        return np.asarray(np.bitwise_count(first & second[0] if second else first).sum(dtype=np.int64))

    def counted(self, at: Position) -> Array:
        return np.asarray((self.operands[0].values() & self.operands[-1].values()) != 0)


class PixelTable:
    """The confusion matrix of two masks' pixels, without those whose true class is `ignored`.

    Its `classes` occur in the pixels that are kept. `ignored` is not among them, even if it is predicted.
    """

    def __init__(self, true: Data, predicted: Data, values: Array, ignored: int | None) -> None:
        """`values` come from `class_values`."""
        self.true, self.predicted, self.ignored = true, predicted, ignored
        pairs, is_kept = _pair_counts(true.array.ravel(), predicted.array.ravel(), values), values != ignored
        actual, called = pairs.sum(axis=1), pairs[is_kept].sum(axis=0)
        is_class = is_kept & (actual + called > 0)
        self.classes = Axis.of_labels("class", "c", values[is_class].tolist())
        self.values = values[is_class]
        self.counts: dict[tuple[Node, ...], Array] = {
            (true,): actual[is_class],
            (predicted,): called[is_class],
            (true, predicted): pairs.diagonal()[is_class],
        }
        self.left_out, self.predicted_as_ignored = int(actual[~is_kept].sum()), int(called[~is_kept].sum())


def class_values(true: Array, predicted: Array) -> Array:
    """Sorted whole numbers, among which are all the values of two masks."""
    low, high = min(int(true.min()), int(predicted.min())), max(int(true.max()), int(predicted.max()))
    if high - low < _WIDEST_SPAN:
        return np.arange(low, high + 1, dtype=np.int64)
    return np.union1d(np.unique(true), np.unique(predicted)).astype(np.int64)


def _pair_counts(true: Array, predicted: Array, values: Array) -> Array:
    size, low = len(values), int(values[0])
    if values[-1] - low >= size:
        true, predicted, low = values.searchsorted(true), values.searchsorted(predicted), 0
    counts, step = np.zeros(size * size, np.int64), max(2 * BLOCK_CELLS, 4 * size * size)
    for start in range(0, len(true), step):
        pairs = true[start : start + step].astype(np.intp)
        pairs *= size
        pairs += predicted[start : start + step]
        if low:
            pairs -= low * (size + 1)
        counts += np.bincount(pairs, minlength=size * size)
    return counts.reshape(size, size)


class ClassCount(PixelCount):
    """For each class, the pixels that have it in one of a table's masks, or in both."""

    __slots__ = ("table",)

    def __init__(self, table: PixelTable, *masks: Data) -> None:
        Node.__init__(self, (table.classes,), masks)
        self.table = table

    def kernel(self, block: Block | None) -> Array:
        return self.table.counts[self.operands]

    def counted(self, at: Position) -> Array:
        table = self.table
        value = table.values.item(at[table.classes])
        counted: Array = self.operands[0].values() == value
        if self.operands[1:]:
            counted &= self.operands[1].values() == value
        elif table.left_out:
            counted &= table.true.array != table.ignored
        return counted
