"""The ways a column's cells are stored. They never change, so each reading of them is worked out once."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np

from metrics_core.engine import Array
from metrics_core.engine.cores import parallel_map
from metrics_core.engine.exact import as_float
from metrics_core.inputs.typed import LARGEST, SMALLEST, TypingError, parse_number, tidy
from metrics_core.lazy import cached_property
from metrics_core.tables.cells.cell_bytes import BLOCK, WIDEST, CellBytes
from metrics_core.tables.cells.decimals import read_decimals

_BYTES = np.arange(256)
# Spaces, and the first bytes of the other spaces and invisible marks of Unicode.
_MAY_BE_BLANK = np.isin(_BYTES, [*range(1, 33), 0xC2, 0xE1, 0xE2, 0xE3, 0xEF])
# ASCII digits, and the first byte of full-width ones.
_MAY_BE_DIGIT = np.isin(_BYTES, [*b"0123456789", 0xEF])
_IN_NUMBER = _MAY_BE_BLANK | np.isin(_BYTES, [0, *b"0123456789+-.,eE/%", *range(0x80, 0xC0)])
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)
# Below this many cells, NumPy's set-up costs more than it saves.
_FEW = 32
# From this many, a second core saves more than it costs.
_MANY = 2**18


def number_or_nan(text: str) -> float:
    try:
        return as_float(parse_number(text))
    except TypingError:
        return np.nan


def read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array


def code_type(count: int) -> np.dtype[np.unsignedinteger]:
    """The narrowest type for positions among `count` texts."""
    return np.dtype("<u1" if count <= 2**8 else "<u2" if count <= 2**16 else "<u4")


def spread(items: Array, rows: Array, empty: object) -> Array:
    """The items at some rows, and `empty` at row −1."""
    if not len(items):
        return np.full(len(rows), empty, items.dtype)
    found = items.take(rows)
    found[rows < 0] = empty
    return found


class Stored(ABC):
    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def __getitem__(self, row: int) -> str: ...

    @property
    @abstractmethod
    def nbytes(self) -> int:
        """The size of the cells, without any reading of them."""

    @abstractmethod
    def taken(self, rows: Array) -> CellBytes:
        """The text of some rows; −1 stands for an empty cell."""

    @cached_property
    def all_texts(self) -> list[str]:
        """For a short column, of which every edit reads the whole."""
        return self.taken(np.arange(len(self))).texts()

    @abstractmethod
    def values(self) -> Array:
        """Each cell's number, or NaN."""

    @abstractmethod
    def blanks(self) -> Array: ...

    @abstractmethod
    def coded(self) -> StoredCodes:
        """The same cells as codes, of texts that are all different."""

    def matching(self, stems: Sequence[str], test: Callable[[str], bool]) -> Array:
        """Whether each cell passes a test that only text with one of the stems can pass."""
        coded = self.coded()
        passes = coded.texts.matching(stems, test)
        return passes.take(coded.codes) if passes.any() else np.zeros(len(self), bool)


class StoredText(Stored):
    def __init__(self, cells: CellBytes) -> None:
        self.cells = cells

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, row: int) -> str:
        return self.cells[row]

    @property
    def nbytes(self) -> int:
        return len(self.cells.data) + self.cells.offsets.nbytes

    def taken(self, rows: Array) -> CellBytes:
        return self.cells.taken(rows)

    def values(self) -> Array:
        return self._values

    def blanks(self) -> Array:
        return self._blanks

    def coded(self) -> StoredCodes:
        return self._coded

    def matching(self, stems: Sequence[str], test: Callable[[str], bool]) -> Array:
        passes = np.zeros(len(self), bool)
        for start, block in zip(range(0, len(self), BLOCK), self.cells.blocks(), strict=True):
            if block.may_contain(stems):
                texts, inverse = _grouped(block)
                passes[start : start + BLOCK] = np.array(list(map(test, texts)), bool).take(inverse)
        return passes

    @cached_property
    def _values(self) -> Array:
        values, read = np.empty(len(self)), cache(number_or_nan)

        def fill(start: int) -> None:
            block, part = self.cells.sliced(start, start + 2 * BLOCK), values[start : start + 2 * BLOCK]
            if len(block) < _FEW:
                part[:] = list(map(number_or_nan, block.texts()))
                return
            lengths = block.lengths()
            cells = block.matrix(lengths)
            part[:] = read_decimals(cells, lengths)
            if len(rows := np.flatnonzero(np.isnan(part))):
                rows = rows[_may_be_numbers(cells.take(rows, axis=0))]
                part[rows] = list(map(read, block.taken(rows).texts()))

        starts = range(0, len(self), 2 * BLOCK)
        if len(self) >= _MANY:
            parallel_map(fill, starts)
        else:
            for start in starts:
                fill(start)
        return read_only(values)

    @cached_property
    def _blanks(self) -> Array:
        first = np.frombuffer(self.cells.data, np.uint8)[self.cells.offsets[:-1]]
        blanks: Array = first == 0
        if len(rows := np.flatnonzero(_MAY_BE_BLANK[first])):
            blanks[rows] = [not tidy(text) for text in self.cells.taken(rows)]
        return read_only(blanks)

    @cached_property
    def _coded(self) -> StoredCodes:
        positions: dict[str, int] = {}
        codes = np.empty(len(self), np.int32)
        for start, block in zip(range(0, len(self), BLOCK), self.cells.blocks(), strict=True):
            texts, inverse = _grouped(block)
            found = np.array([positions.setdefault(text, len(positions)) for text in texts], np.int32)
            codes[start : start + BLOCK] = found.take(inverse)
        return StoredCodes(CellBytes.of_texts(positions), codes.astype(code_type(len(positions))))


def _may_be_numbers(cells: Array) -> Array:
    """Rules out words and dates by their bytes, as parsing a million of them would take seconds."""
    places = np.ascontiguousarray(cells.T)
    is_digit = _MAY_BE_DIGIT.take(places)
    is_dated = ((places[:-1] - np.uint8(ord("0")) < 10) & (places[1:] == ord("-"))).any(axis=0)
    is_cut = places[-1] > 0
    may_be: Array = (is_digit.any(axis=0) | is_cut) & _IN_NUMBER.take(places).all(axis=0) & ~is_dated
    return may_be


def _grouped(block: CellBytes) -> tuple[list[str], Array]:
    """Some texts, as few as can be found quickly, and each cell's position among them."""
    if len(block) >= _FEW and (lengths := block.lengths()).max() <= WIDEST:
        words = block.matrix(lengths).view(np.uint64)
        hashes = words[:, 0]
        for word in words.T[1:]:
            hashes = (hashes ^ (hashes >> np.uint64(29))) * _HASH_FACTOR + word
        ordered = np.sort(hashes)
        different = ordered[np.append(True, ordered[1:] != ordered[:-1])]
        inverse, examples = different.searchsorted(hashes), np.empty(len(different), np.intp)
        examples[inverse[::-1]] = np.arange(len(block))[::-1]
        if np.array_equal(words, words[examples].take(inverse, axis=0)):
            # In order of first appearance, which spares `Column.distinct` from renumbering them each time.
            order = np.argsort(examples)
            return block.taken(examples[order]).texts(), np.argsort(order).take(inverse)
    return block.texts(), np.arange(len(block))


class StoredCodes(Stored):
    """Texts that are all different, and each row's position among them."""

    def __init__(self, texts: CellBytes, codes: Array) -> None:
        self.texts, self.codes = StoredText(texts), read_only(codes)

    @classmethod
    def of(cls, texts: Iterable[str], codes: Array) -> StoredCodes:
        """`texts` may repeat."""
        coded = StoredText(CellBytes.of_texts(texts)).coded()
        return cls(coded.texts.cells, coded.codes.take(codes))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.texts[int(self.codes[row])]

    @property
    def nbytes(self) -> int:
        return self.texts.nbytes + self.codes.nbytes

    def taken(self, rows: Array) -> CellBytes:
        codes = spread(self.codes, rows, 0).astype(np.int32)
        codes[rows < 0] = -1
        return self.texts.taken(codes)

    def values(self) -> Array:
        return self.texts.values().take(self.codes)

    def blanks(self) -> Array:
        blanks = self.texts.blanks()
        return blanks.take(self.codes) if blanks.any() else np.zeros(len(self), bool)

    def coded(self) -> StoredCodes:
        return self


def _written(value: float) -> str:
    if 1e-6 <= abs(value) < 1e-4:
        return np.format_float_positional(value)
    return "" if value != value else repr(value).removesuffix(".0").replace("e-0", "e-")


class StoredNumbers(Stored):
    """Floats, written out only for the cells that are looked at. NaN is an empty cell."""

    def __init__(self, floats: Array) -> None:
        self.floats = read_only(floats)

    def __len__(self) -> int:
        return len(self.floats)

    def __getitem__(self, row: int) -> str:
        return _written(float(self.floats[row]))

    @property
    def nbytes(self) -> int:
        return self.floats.nbytes

    def taken(self, rows: Array) -> CellBytes:
        return _all_written(spread(self.floats, rows, np.nan))

    def values(self) -> Array:
        return self._values

    def blanks(self) -> Array:
        blanks: Array = np.isnan(self.floats)
        return blanks

    def coded(self) -> StoredCodes:
        return self._coded

    def matching(self, stems: Sequence[str], test: Callable[[str], bool]) -> Array:
        may_be_written = any(set(stem) <= set("0123456789+-.einf") for stem in stems)
        return super().matching(stems, test) if may_be_written else np.zeros(len(self), bool)

    @cached_property
    def _values(self) -> Array:
        size = np.abs(self.floats)
        is_out_of_range = (size > LARGEST) | ((size < SMALLEST) & (size > 0))
        return (
            read_only(np.where(is_out_of_range, np.nan, self.floats))
            if is_out_of_range.any()
            else self.floats
        )

    @cached_property
    def _coded(self) -> StoredCodes:
        different, codes = np.unique(self.floats, return_inverse=True)
        return StoredCodes(_all_written(different), codes.astype(code_type(len(different))))


def _all_written(floats: Array) -> CellBytes:
    blocks = (floats[start : start + BLOCK].tolist() for start in range(0, len(floats), BLOCK))
    return CellBytes.of_texts(_written(value) for block in blocks for value in block)
