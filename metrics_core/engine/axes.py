"""The named directions that quantities run along."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any
from urllib.parse import quote

from numpy.typing import NDArray

from metrics_core.locales import LISTED_ITEMS, Label, Listing

# Small enough that a recipe's temporaries stay in the processor's cache.
BLOCK_CELLS = 32_000
# Up to this many columns, NumPy's inner loops should run down the rows and not across them.
NARROW = 24
_creation_order = count()


def quoted(name: str) -> str:
    return name if name.isascii() and name.isalnum() else quote(name, safe=",=")


class Axis:
    """Rows, classes, outputs and the like. Positions count from 1 unless they have `names`.

    `letter` stands for any position in a formula. An axis without one gives symbols no subscript.
    """

    __slots__ = (
        "_keys",
        "block_size",
        "kind",
        "landmarks",
        "letter",
        "names",
        "noun",
        "order",
        "rows",
        "size",
    )

    def __init__(self, kind: str, letter: str, size: int, names: Callable[[int], object] | None = None):
        self.kind = kind
        # What prose calls a position. A row is a sample, unless it is a query or a fold.
        self.noun = kind
        self.letter = letter
        self.size = size
        self.names = names
        self.order = next(_creation_order)
        self.block_size = 0
        # Positions that stay in view when the axis is too long to show whole.
        self.landmarks: Sequence[int] = ()
        # For rows taken in another order: gives the row at each position.
        self.rows: Callable[[], NDArray[Any]] | None = None
        self._keys: dict[int, str] = {}

    @classmethod
    def of_rows(cls, size: int, width: int = 1, noun: str = "row") -> Axis:
        """The axis of samples, each `width` cells wide. It comes first in every array."""
        rows = cls("row", "i", size)
        rows.order, rows.noun = -1, noun
        if size * width > BLOCK_CELLS:
            rows.block_size = max(16, BLOCK_CELLS // width)
        return rows

    @classmethod
    def of_labels(cls, kind: str, letter: str, labels: Sequence[object]) -> Axis:
        return cls(kind, letter, len(labels), labels.__getitem__)

    def twin(self, letter: str) -> Axis:
        """The same positions again, so that each can be set against every other."""
        return Axis(self.kind, letter, self.size, self.names)

    def name(self, position: int) -> str:
        return str(position + 1 if self.names is None else self.names(position))

    def key(self, position: int) -> str:
        """A position's part of the key of a cell."""
        if self.names is None:
            return f":{position + 1}"
        key = self._keys.get(position)
        if key is None:
            key = self._keys[position] = f":{quoted(str(self.names(position)))}"
        return key

    def title(self, position: int) -> Label | str:
        """A position as prose shows it."""
        name = self.name(position)
        return Label(name) if self.kind in ("class", "label", "cluster", "group") else name

    def listing(self, positions: Sequence[int] | NDArray[Any]) -> Listing:
        listed = positions if len(positions) <= LISTED_ITEMS else positions[:3]
        if self.names is None and self.kind == "row":
            return Listing(self.noun, [str(int(position) + 1) for position in listed], len(positions))
        return Listing(self.kind, [self.title(int(position)) for position in listed], len(positions))

    def blocks(self, at_least: int = 0) -> Iterator[slice]:
        step = max(self.block_size, at_least)
        return (slice(start, start + step) for start in range(0, self.size, step))


Axes = tuple[Axis, ...]
Position = Mapping[Axis, int]


def merged(first: Axes, second: Axes) -> Axes:
    """The union of two tuples of axes, in the order of an array's dimensions."""
    if first == second or not second:
        return first
    if not first:
        return second
    return tuple(sorted({*first, *second}, key=lambda axis: axis.order))


def without(axes: Axes, dropped: Axis) -> Axes:
    return tuple([axis for axis in axes if axis is not dropped])
