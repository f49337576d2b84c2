"""The values that pasted code can have, and the bound on the work of finding them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from metrics_core.engine import Array
from metrics_core.engine.integers import as_64_bit
from metrics_core.inputs.errors import InputError
from metrics_core.locales import Code
from metrics_core.tables.limits import MOST_ROWS, refusal

MOST_STATEMENTS = 3_000
_MOST_ACTIVATIONS = 10
_CHARACTERS_PER_CELL = 2


class Tensor(np.ndarray[Any, Any]):
    """A PyTorch tensor, whose `max` and `repeat` are not NumPy's."""


class IndexedSeries(list[Any]):
    """A Series with an index of its own. pandas would align on it, so it takes part in no operation."""


class Frame(dict[str, Any]):
    """A data frame: an array for each column."""


@dataclass(frozen=True, slots=True)
class Reference:
    """The dotted name of something that the text does not define."""

    path: str
    is_imported: bool = False

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]


@dataclass(frozen=True, slots=True)
class Argument:
    """`name` is the variable or column that the value came from, if any."""

    value: Any
    name: str = ""


@dataclass(frozen=True, slots=True)
class Arguments:
    positional: list[Argument] = field(default_factory=list)
    keywords: dict[str, Argument] = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class Instance:
    """An object such as a metric or a loss, and the batches that it has been given."""

    maker: Reference
    settings: Arguments
    batches: list[Arguments] = field(default_factory=list)


@dataclass(frozen=True, slots=True, eq=False)
class Call:
    """A call that may be to a metric. An object's may have several batches of arguments."""

    function: Reference
    batches: Sequence[Arguments]
    instance: Instance | None = None
    method: str = ""
    # The text takes the square root of its result.
    is_rooted: bool = False


class Budget:
    """The cells that one text may make or visit. They are paid for before they are made."""

    def __init__(self) -> None:
        self.left = 8 * MOST_ROWS

    def spend(self, cells: float) -> None:
        if cells > self.left:
            raise refusal("much_work")
        self.left -= max(int(cells), 0)

    def allocate(self, shape: Sequence[float], *like: Array) -> None:
        """Pay for an array with cells as wide as those of the arrays `like`."""
        if max(shape, default=0) > MOST_ROWS:
            raise refusal("many_rows", limit=f"{MOST_ROWS:,}")
        cells = math.prod(max(int(length), 1) for length in shape)
        self.spend(cells * max([1, *(array.itemsize // 8 for array in like)]))

    def measure(self, value: Any) -> tuple[int, int]:
        """How many cells a value has, and the length of its longest text."""
        if isinstance(value, np.ndarray):
            return value.size, value.itemsize // 4 if value.dtype.kind == "U" else 0
        if not isinstance(value, list | dict):
            return 1, len(value) if isinstance(value, str) else 0
        items = [*value, *value.values()] if isinstance(value, dict) else value
        self.spend(len(items) + 10)
        types = set(map(type, items))
        if types <= {int, float, bool} or types == {str}:
            return len(items) + 1, max(map(len, items)) if str in types else 0
        self.spend(3 * len(items))
        sizes, widths = zip(*map(self.measure, items), strict=True)
        return sum(sizes) + 1, max(widths)

    def pay_for(self, value: Any, times: int = 1) -> None:
        size, width = self.measure(value)
        self.spend(size * max(1, width // _CHARACTERS_PER_CELL) * times)

    def array(self, value: Any) -> Array:
        """Raises ValueError if the rows differ in length or hold anything but numbers and text."""
        if isinstance(value := needed(value), np.ndarray):
            return value
        if isinstance(value, Frame):
            return self.array([needed(column) for column in value.values()]).T
        self.pay_for(value)
        array = as_64_bit(np.array(value))
        if array.dtype == object:
            self.spend(4 * array.size)
            if not all(cell is None or is_scalar(cell) for cell in array.flat):
                raise ValueError
        return array


@dataclass(slots=True)
class Program:
    """What a text defines. A value is an InputError, to be raised if it is needed, where it is unknown."""

    budget: Budget = field(default_factory=Budget)
    variables: dict[str, Any] = field(default_factory=dict)
    # Lists and arrays that stand alone, as output does.
    outputs: list[Any] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    # The variables that each variable was computed from.
    sources: dict[str, set[str]] = field(default_factory=dict)
    # Each result of a softmax or a sigmoid, with its logits.
    activations: list[tuple[Array, Array]] = field(default_factory=list)
    # Lines that seem to call a metric, but are not valid.
    broken_calls: list[InputError] = field(default_factory=list)

    def logits_of(self, value: Any) -> Array | None:
        for result, logits in self.activations[-_MOST_ACTIVATIONS:] if isinstance(value, np.ndarray) else ():
            if np.array_equal(result.squeeze(), value.squeeze()):
                return logits.reshape(value.shape)
        return None


def is_scalar(value: Any) -> bool:
    return isinstance(value, str | int | float)


def is_list(value: Any) -> bool:
    """Whether it is a list or an array with something in it."""
    return isinstance(value, list | np.ndarray) and len(value) > 0


def needed(value: Any) -> Any:
    if isinstance(value, InputError):
        raise value.with_traceback(None)
    if isinstance(value, Reference | Instance):
        raise refusal(
            "undefined", name=excerpt((value if isinstance(value, Reference) else value.maker).path)
        )
    return value


def excerpt(source: str) -> Code:
    text = " ".join(source[:300].split())
    return Code(text if len(text) <= 60 else text[:58] + " …")
