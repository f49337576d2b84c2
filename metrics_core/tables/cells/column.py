"""A column of cells as text, quick to read and to edit at a million rows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from metrics_core.engine import Array
from metrics_core.inputs.typed import TypingError, parse_number, tidy
from metrics_core.tables.cells.cell_bytes import BLOCK, CellBytes, storable
from metrics_core.tables.cells.stored import (
    Stored,
    StoredCodes,
    StoredNumbers,
    StoredText,
    number_or_nan,
    read_only,
    spread,
)

MOST_PATCHES = 4_096
_FEW_PATCHES = 32
MOST_FAULTS = 200
_FIRST_ROWS = 1_024
_FEW_ROWS = 32
_FEW_CODES = 8


@dataclass(frozen=True, slots=True)
class Numbers:
    """`values` is NaN at every cell that is not a number, and `faults` says why for the first few."""

    values: Array
    faults: Mapping[int, TypingError]


class RowIndex:
    """The stored row that each row of a column shows, or −1 for an empty cell."""

    def __init__(self, rows: Array) -> None:
        self.rows = read_only(rows.astype(np.int32))


class Column:
    """Immutable: stored cells, perhaps an index of rows into them, and patches for the cells edited since.

    An edit or a filter shares the stored cells and their readings, so undo costs little.
    """

    __slots__ = ("_few_texts", "index", "patches", "stored")
    stored: Stored
    index: RowIndex | None
    patches: Mapping[int, str]
    # Its different texts, once they are known to be few. An edit asks for them several times.
    _few_texts: list[str] | None

    def __init__(self, cells: CellBytes | Iterable[str]) -> None:
        self.stored = StoredText(cells if isinstance(cells, CellBytes) else CellBytes.of_texts(cells))
        self.index, self.patches, self._few_texts = None, {}, None

    @classmethod
    def of_layers(
        cls, stored: Stored, index: RowIndex | None = None, patches: Mapping[int, str] | None = None
    ) -> Column:
        column = cls.__new__(cls)
        column.stored, column.index, column.patches = stored, index, patches or {}
        column._few_texts = None
        return cls(column.cell_bytes()) if len(column.patches) > column._most_patches else column

    @classmethod
    def filled(cls, text: str, height: int) -> Column:
        codes = np.broadcast_to(np.uint8(0), height)
        return cls.of_layers(StoredCodes(CellBytes.of_texts([text]), codes))

    @classmethod
    def of_numbers(cls, values: Array, are_exact: bool = False) -> Column:
        """NaN is an empty cell. Short decimals stay short, although arithmetic has left noise in them."""
        floats = np.add(values, 0.0, dtype=np.float64)
        if not are_exact:
            with np.errstate(over="ignore", invalid="ignore"):
                rounded = floats.round(12) + 0.0
                floats = np.where(np.abs(rounded - floats) < 2e-16, rounded, floats)
        return cls.of_layers(StoredNumbers(floats))

    @classmethod
    def of_codes(cls, texts: Sequence[str], codes: Array) -> Column:
        return cls.of_layers(StoredCodes.of(texts, codes))

    def __len__(self) -> int:
        return len(self.stored if self.index is None else self.index.rows)

    @property
    def _most_patches(self) -> int:
        """A patch costs far more to hold and read than a stored cell, and there may be many columns."""
        return min(MOST_PATCHES, _FEW_PATCHES + len(self) // 128)

    def __getitem__(self, row: int) -> str:
        row = range(len(self))[row]
        return self.patches[row] if row in self.patches else self._unpatched(row)

    def _unpatched(self, row: int) -> str:
        row = row if self.index is None else int(self.index.rows[row])
        return self.stored[row] if row >= 0 else ""

    def __iter__(self) -> Iterator[str]:
        for start in range(0, len(self), BLOCK):
            yield from self.window(range(start, start + BLOCK))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Column) or len(self) != len(other):
            return False
        if self.stored is other.stored and self.index is other.index:
            return all(self[row] == other[row] for row, _ in self.patches.items() ^ other.patches.items())
        if self.head(_FIRST_ROWS) != other.head(_FIRST_ROWS):
            return False
        return len(self) <= _FIRST_ROWS or bytes(self.cell_bytes().content) == bytes(
            other.cell_bytes().content
        )

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return f"<Column of {len(self)}>"

    def _unpatched_run(self, start: int, stop: int) -> CellBytes:
        if self.index is not None:
            return self.stored.taken(self.index.rows[start:stop])
        if isinstance(self.stored, StoredText):
            return self.stored.cells.sliced(start, stop)
        return self.stored.taken(np.arange(start, stop))

    def cell_bytes(self) -> CellBytes:
        """All the cells in one buffer, which is a copy unless they are stored that way."""
        cells = self._unpatched_run(0, len(self))
        if not self.patches:
            return cells
        rows = np.arange(len(self))
        rows[list(self.patches)] = np.arange(len(self.patches)) + len(self)
        return CellBytes.joined([cells, CellBytes.of_texts(self.patches.values())]).taken(rows)

    def window(self, rows: range) -> list[str]:
        height = len(self)
        if self.index is None and height <= _FEW_ROWS:
            texts = self.stored.all_texts.copy()
            for row, text in self.patches.items():
                texts[row] = text
            return texts[rows.start : rows.stop]
        start, stop = min(rows.start, height), min(rows.stop, height)
        texts = self._unpatched_run(start, max(start, stop)).texts()
        return (
            [self.patches.get(row, text) for row, text in enumerate(texts, start)] if self.patches else texts
        )

    def head(self, rows: int) -> list[str]:
        return self.window(range(rows))

    def with_texts(self, start: int, texts: Sequence[str]) -> Column:
        stop = start + len(texts)
        if start < 0 or stop > len(self):
            raise IndexError(f"Rows {start} to {stop} are not all in a column of {len(self)}.")
        if len(texts) > self._most_patches:
            cells = self.cell_bytes()
            parts = [cells.sliced(0, start), CellBytes.of_texts(texts), cells.sliced(stop, len(self))]
            return Column(CellBytes.joined(parts))
        patches = dict(self.patches)
        for row, text in enumerate(map(storable, texts), start):
            patches[row] = text
            if text == self._unpatched(row):
                del patches[row]
        return Column.of_layers(self.stored, self.index, patches)

    def taken(self, rows: Array) -> Column:
        """The cells of some rows; −1 stands for a new, empty one."""
        return taken_together([self], rows)[0]

    def followed_by(self, other: Column) -> Column:
        if len(other) > min(len(self), self._most_patches):
            return Column(CellBytes.joined([self.cell_bytes(), other.cell_bytes()]))
        rows = np.append(np.arange(len(self)), np.full(len(other), -1))
        return self.taken(rows).with_texts(len(self), list(other))

    def mapped(self, replacements: Mapping[str, str]) -> Column:
        texts, codes = self.distinct()
        return Column.of_codes([replacements.get(text, text) for text in texts], codes)

    def distinct(self) -> tuple[list[str], Array]:
        """The different texts in order of first appearance, and each row's position among them, as int32."""
        if len(self) <= _FEW_ROWS:
            # On a typed table, NumPy's overhead would be most of the work.
            seen: dict[str, int] = {}
            places = [seen.setdefault(text, len(seen)) for text in self.head(_FEW_ROWS)]
            return list(seen), np.array(places, np.int32)
        coded = self.stored.coded()
        texts, codes = list(coded.texts.cells), coded.codes.astype(np.int32)
        has_new_rows = self.index is not None and self.index.rows.min(initial=0) < 0
        positions = {text: n for n, text in enumerate(texts)} if self.patches or has_new_rows else {}
        if self.index is not None:
            empty = positions.setdefault("", len(positions)) if has_new_rows else 0
            codes = spread(codes, self.index.rows, empty)
        for row, text in self.patches.items():
            codes[row] = positions.setdefault(text, len(positions))
        return _by_first_appearance(list(positions) or texts, codes)

    def first_distinct(self, most: int) -> list[str]:
        """The first so many of the different texts. A column of ids has them all in its first rows."""
        if self._few_texts is not None:
            return self._few_texts[:most]
        texts = list(dict.fromkeys(self.head(2 * most))) if len(self) > 16 * most else []
        if len(texts) < most:
            texts = self.distinct()[0]
            self._few_texts = texts if len(texts) <= _FEW_ROWS else None
        return texts[:most]

    def blanks(self) -> Array:
        stored = self.stored.blanks()
        blanks = stored.copy() if self.index is None else spread(stored, self.index.rows, True)
        for row, text in self.patches.items():
            blanks[row] = not tidy(text)
        return blanks

    def matching(self, stems: Sequence[str], test: Callable[[str], bool]) -> Array:
        """Whether each cell passes a test. Only text that has a stem in it, once in lower case, may pass."""
        passes = self.stored.matching(stems, test)
        if self.index is not None:
            passes = spread(passes, self.index.rows, test(""))
        for row, text in self.patches.items():
            passes[row] = test(text)
        return passes

    def numbers(self) -> Numbers:
        values = self.stored.values()
        if self.index is not None:
            values = spread(values, self.index.rows, np.nan)
        elif self.patches:
            values = values.copy()
        for row, text in self.patches.items():
            values[row] = number_or_nan(text)
        faults = {}
        for row in np.isnan(values).nonzero()[0][:MOST_FAULTS].tolist():
            try:
                parse_number(self[row])
            except TypingError as error:
                # A traceback would keep this call's arrays alive.
                faults[row] = error.with_traceback(None)
        return Numbers(values, faults)


def _first_rows(count: int, codes: Array) -> Array:
    """Where each of so many codes first occurs, or `len(codes)` if it does not."""
    first = np.full(count, len(codes), np.int32)
    # The first rows nearly always hold every code, or all but a few.
    head = codes[:_FIRST_ROWS]
    np.minimum.at(first, head, np.arange(len(head), dtype=np.int32))
    if len(head) == len(codes):
        return first
    unseen = np.flatnonzero(first == len(codes))
    if len(unseen) > _FEW_CODES:
        np.minimum.at(first, codes, np.arange(len(codes), dtype=np.int32))
        return first
    for code in map(int, unseen):
        if codes[row := (codes == code).argmax()] == code:
            first[code] = row
    return first


def _by_first_appearance(texts: list[str], codes: Array) -> tuple[list[str], Array]:
    """The texts that occur, and the codes renumbered to suit."""
    first = _first_rows(len(texts), codes)
    order, used = np.argsort(first), np.count_nonzero(first < len(codes))
    if np.array_equal(order[:used], np.arange(used)):
        return texts[:used], codes
    return [texts[n] for n in order[:used].tolist()], np.argsort(order).astype(np.int32).take(codes)


def taken_together(columns: Sequence[Column], rows: Array) -> list[Column]:
    """The same rows of several columns, where −1 stands for a new, empty one. They share their index."""
    own = RowIndex(np.asarray(rows))
    rows, indexes = own.rows, dict[RowIndex | None, RowIndex]({None: own})
    lowest, highest = int(rows.min(initial=0)), int(rows.max(initial=-1))
    is_leading = highest == len(rows) - 1 and bool((rows[1:] > rows[:-1]).all()) and lowest == 0
    taken = []
    for column in columns:
        if lowest < -1 or highest >= len(column):
            raise IndexError(f"Rows {lowest} to {highest} are not all in a column of {len(column)}.")
        if is_leading and len(rows) == len(column):
            taken.append(column)
            continue
        if column.index is not None and column.index not in indexes:
            indexes[column.index] = RowIndex(spread(column.index.rows, rows, -1))
        taken.append(Column.of_layers(column.stored, indexes[column.index], _surviving_patches(column, rows)))
    return taken


def _surviving_patches(column: Column, rows: Array) -> dict[int, str]:
    if not column.patches:
        return {}
    is_patched = np.zeros(len(column) + 1, bool)
    is_patched[list(column.patches)] = True
    places = np.flatnonzero(is_patched.take(rows))
    return {new: column.patches[old] for new, old in zip(places.tolist(), rows[places].tolist(), strict=True)}
