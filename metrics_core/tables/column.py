"""A column of cells as text, quick to read and to edit at a million rows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.engine import Array
from metrics_core.inputs.typed import LARGEST, SMALLEST, TypingError, parse_number, tidy
from metrics_core.lazy import cached_property

_PLAIN_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?$"
_MOST_PATCHES = 256
MOST_FAULTS = 200


@dataclass(frozen=True, slots=True)
class Numbers:
    """`faults` holds why a row is not a number, for the first few such rows."""

    values: Array
    faults: Mapping[int, TypingError]


class _Stored:
    """Text that never changes, so each way of reading it is worked out once."""

    def __init__(self, cells: pa.Array) -> None:
        self.cells = cells

    @cached_property
    def distinct(self) -> tuple[list[str], Array]:
        encoded = self.cells.dictionary_encode()
        return encoded.dictionary.to_pylist(), np.from_dlpack(encoded.indices)

    @cached_property
    def blanks(self) -> Array:
        return ~is_filled(pc.utf8_trim_whitespace(self.cells))

    @cached_property
    def numbers(self) -> Numbers:
        values = _plain_numbers(self.cells)
        size, faults = np.abs(values), {}
        unread = np.flatnonzero(~((size <= LARGEST) & ((size >= SMALLEST) | (values == 0))))
        known: dict[str, float] = {}
        for done, row in enumerate(unread.tolist()):
            text = self.cells[row].as_py()
            try:
                values[row] = (
                    known[text] if text in known else known.setdefault(text, float(parse_number(text)))
                )
            except TypingError as error:
                values[row], faults[row] = np.nan, error
                # More faults than edits can mend before the column is stored afresh.
                if len(faults) > _MOST_PATCHES + MOST_FAULTS:
                    values[unread[done:]] = np.nan
                    break
        return Numbers(values, faults)


def is_filled(cells: pa.Array) -> Array:
    return np.from_dlpack(pc.binary_length(cells)) > 0


def _plain_numbers(cells: pa.Array) -> Array:
    """NaN wherever a cell needs a closer look."""
    with suppress(pa.ArrowInvalid):
        return np.from_dlpack(cells.cast(pa.float64())).copy()
    plain = pc.if_else(pc.match_substring_regex(cells, _PLAIN_NUMBER), cells, "nan")
    return np.from_dlpack(plain.cast(pa.float64())).copy()


def _sendable(text: str) -> str:
    return text if text.isascii() else text.encode(errors="replace").decode()


class Column:
    """Immutable. An edit shares the stored text and records only what differs, so undo costs little."""

    __slots__ = ("_patches", "_stored")

    def __init__(self, cells: pa.Array | Iterable[str]) -> None:
        if not isinstance(cells, pa.Array):
            cells = pa.array(list(map(_sendable, cells)), pa.string())
        self._stored = _Stored(cells)
        self._patches: dict[int, str] = {}

    @classmethod
    def filled(cls, text: str, height: int) -> Column:
        if not height:
            return cls([])
        data = text.encode()
        offsets = np.arange(height + 1, dtype=np.int32) * len(data)
        return cls(pa.StringArray.from_buffers(height, pa.py_buffer(offsets), pa.py_buffer(data * height)))

    @classmethod
    def of_numbers(cls, values: Array, are_exact: bool = False) -> Column:
        """Short decimals stay short, although arithmetic has left noise in their last digit."""
        rounded = values if are_exact else values.round(12)
        cleaned = np.where(np.abs(rounded - values) < 2e-16, rounded, values) + 0.0
        return cls(pa.array(cleaned, from_pandas=True).cast(pa.string()).fill_null(""))

    @classmethod
    def of_codes(cls, texts: Sequence[str], codes: Array) -> Column:
        return cls(cls(texts).cells.take(codes))

    def __len__(self) -> int:
        return len(self._stored.cells)

    def __getitem__(self, row: int) -> str:
        return self._patches[row] if row in self._patches else str(self._stored.cells[row].as_py())

    def __iter__(self) -> Iterator[str]:
        yield from self.window(range(len(self)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Column) or len(self) != len(other):
            return False
        return (
            self._patches == other._patches
            if self._stored is other._stored
            else bool(self.cells.equals(other.cells))
        )

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return f"<Column of {len(self)}>"

    @property
    def cells(self) -> pa.Array:
        stored, pieces, start = self._stored.cells, [], 0
        for row in sorted(self._patches):
            pieces += [stored.slice(start, row - start), pa.array([self._patches[row]], pa.string())]
            start = row + 1
        return pa.concat_arrays([*pieces, stored.slice(start)]) if pieces else stored

    def window(self, rows: range) -> list[str]:
        stored = self._stored.cells.slice(rows.start, len(rows)).to_pylist()
        return [self._patches.get(row, text) for row, text in enumerate(stored, rows.start)]

    def head(self, rows: int) -> list[str]:
        return self.window(range(rows))

    def with_texts(self, start: int, texts: Sequence[str]) -> Column:
        if len(self._patches) + len(texts) > _MOST_PATCHES:
            cells = self.cells
            return Column(pa.concat_arrays([cells[:start], Column(texts).cells, cells[start + len(texts) :]]))
        edited = Column.__new__(Column)
        edited._stored, edited._patches = self._stored, dict(self._patches)
        for row, text in enumerate(map(_sendable, texts), start):
            edited._patches[row] = text
            if text == self._stored.cells[row].as_py():
                del edited._patches[row]
        return edited

    def taken(self, rows: Array) -> Column:
        """The cells of some rows; −1 stands for a new, empty one."""
        return Column(self.cells.take(pa.array(rows, mask=rows < 0)).fill_null(""))

    def followed_by(self, other: Column) -> Column:
        return Column(pa.concat_arrays([self.cells, other.cells]))

    def mapped(self, replacements: Mapping[str, str]) -> Column:
        texts, codes = self.distinct()
        return Column.of_codes([replacements.get(text, text) for text in texts], codes)

    def distinct(self) -> tuple[list[str], Array]:
        """The different texts, and each row's position among them."""
        texts, codes = self._stored.distinct
        if not self._patches:
            return texts, codes
        positions, codes = {text: position for position, text in enumerate(texts)}, codes.copy()
        for row, text in self._patches.items():
            codes[row] = positions.setdefault(text, len(positions))
        is_used = np.bincount(codes, minlength=len(positions)) > 0
        used = [text for text, kept in zip(positions, is_used.tolist(), strict=True) if kept]
        return used, codes if is_used.all() else (is_used.cumsum() - 1).take(codes)

    def blanks(self) -> Array:
        blanks = self._stored.blanks.copy()
        for row, text in self._patches.items():
            blanks[row] = not tidy(text)
        return blanks

    def numbers(self) -> Numbers:
        stored = self._stored.numbers
        if not self._patches:
            return stored
        values, faults = stored.values.copy(), dict(stored.faults)
        for row, text in self._patches.items():
            faults.pop(row, None)
            try:
                values[row] = float(parse_number(text))
            except TypingError as error:
                values[row], faults[row] = np.nan, error
        return Numbers(values, faults)
