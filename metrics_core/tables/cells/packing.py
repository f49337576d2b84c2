"""Columns as small JSON records and pieces of ASCII text, which a browser tab keeps and hands back.

This is a stored format. A record lists the pieces of each buffer of a column:

    text     UTF-8 with a NUL after each cell
    codes    with `text`, each row's position in it: unsigned, in the fewest of 1, 2 or 4 bytes
    numbers  in place of `text`, 64-bit floats
    index    pairs of 32-bit integers: a step from one row to the next, and how many times it is taken

and its `patches` as a list of rows and a list of texts. Numbers are little-endian. A buffer is cut every
750,000 bytes, and a piece is the base64 of the zlib of one part.
"""

from __future__ import annotations

import base64
import secrets
import zlib
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from metrics_core.engine import Array
from metrics_core.tables.cells.cell_bytes import CellBytes, storable
from metrics_core.tables.cells.column import MOST_PATCHES, Column, RowIndex
from metrics_core.tables.cells.stored import Stored, StoredCodes, StoredNumbers, StoredText, code_type
from metrics_core.tables.limits import LARGEST_UNPACKED, MOST_ROWS, SPARE_LINES

_PIECE_BYTES = 750_000
_LONGEST_PIECE = 1_010_000
_LONGEST_ID = 40
_MOST_STORED_ROWS = MOST_ROWS + SPARE_LINES
_MOST_BYTES = 500 * 2**20

_Part = Stored | RowIndex
_ids: WeakKeyDictionary[_Part, tuple[str, ...]] = WeakKeyDictionary()


def pack(column: Column) -> tuple[dict[str, Any], dict[str, Callable[[], str]]]:
    """The column's record, and by id a function that writes each piece that the record names."""
    stored = column.stored
    parts: dict[str, _Part] = {"numbers" if isinstance(stored, StoredNumbers) else "text": stored}
    if isinstance(stored, StoredCodes):
        parts = {"text": stored.texts, "codes": stored}
    if column.index is not None:
        parts["index"] = column.index
    record: dict[str, Any] = {}
    writers: dict[str, Callable[[], str]] = {}
    for name, part in parts.items():
        if part not in _ids:
            count = max(1, -(-len(_buffer(part)) // _PIECE_BYTES))
            _ids.setdefault(part, tuple(secrets.token_urlsafe(9) for _ in range(count)))
        record[name] = list(_ids[part])
        writers |= {id: partial(_piece, part, number) for number, id in enumerate(record[name])}
    if column.patches:
        record["patches"] = [list(column.patches), list(column.patches.values())]
    return record, writers


def _buffer(part: _Part) -> memoryview:
    if isinstance(part, StoredText):
        return part.cells.content
    if isinstance(part, RowIndex):
        array = _runs(part.rows)
    elif isinstance(part, StoredCodes):
        array = part.codes.astype(code_type(len(part.texts)), copy=False)
    else:
        assert isinstance(part, StoredNumbers)
        array = part.floats.astype("<f8", copy=False)
    return np.ascontiguousarray(array).view(np.uint8).data


def _runs(rows: Array) -> Array:
    steps = np.diff(rows, prepend=np.int32(0))
    starts = np.flatnonzero(np.append(True, steps[1:] != steps[:-1])[: len(rows)])
    return np.column_stack([steps[starts], np.diff(starts, append=len(rows))]).astype("<i4").ravel()


def _piece(part: _Part, number: int) -> str:
    data = _buffer(part)[number * _PIECE_BYTES : (number + 1) * _PIECE_BYTES]
    return base64.b64encode(zlib.compress(data, 1)).decode()


def _require(is_sound: object, what: str) -> None:
    if not is_sound:
        raise ValueError(f"A saved column has {what}.")


def _is_list_of(kind: type, items: object) -> bool:
    return isinstance(items, list) and all(type(item) is kind for item in items)


class Unpacker:
    """Rebuilds columns, which share what they shared and keep their ids. It trusts none of its input.

    All the columns from one unpacker may take up `most_bytes` together.
    """

    def __init__(self, pieces: Mapping[str, str], most_bytes: int = _MOST_BYTES) -> None:
        self._pieces, self._bytes_left = pieces, most_bytes
        self._built: dict[tuple[object, ...], Any] = {}
        self._checked: set[tuple[Stored, RowIndex | None]] = set()

    def column(self, record: object) -> Column:
        """Raises KeyError for a missing piece, and ValueError for anything damaged or past the limits."""
        if not isinstance(record, dict):
            raise ValueError("A saved column has no record.")
        stored: Stored
        if "numbers" in record:
            stored = self._part(record["numbers"], _numbers)
        else:
            stored = self._part(record.get("text"), _text)
            if "codes" in record:
                stored = self._part(record["codes"], _codes, stored)
        index = self._part(record["index"], _index) if "index" in record else None
        if (stored, index) not in self._checked:
            _require_fit(stored, index)
            self._checked.add((stored, index))
        height = len(stored if index is None else index.rows)
        return Column.of_layers(stored, index, _patches(record.get("patches", [[], []]), height))

    def _part(self, ids: Any, build: Callable[..., _Part], *given: object) -> Any:
        _require(_is_list_of(str, ids) and ids and max(map(len, ids)) <= _LONGEST_ID, "no list of pieces")
        key = (build, *given, *ids)
        if key not in self._built:
            _require(
                (len(ids) - 1) * _PIECE_BYTES <= min(self._bytes_left, LARGEST_UNPACKED), "too much text"
            )
            parts = [_inflated(self._pieces[id]) for id in ids]
            _require(all(len(part) == _PIECE_BYTES for part in parts[:-1]), "a piece that is cut short")
            _require(parts[-1] or len(parts) == 1, "an empty piece")
            part = build(b"".join(parts), *given)
            self._bytes_left -= part.rows.nbytes if isinstance(part, RowIndex) else part.nbytes
            _require(self._bytes_left >= 0, "too much text")
            self._built[key], _ids[part] = part, tuple(ids)
        return self._built[key]


def _inflated(piece: object) -> bytes:
    if not isinstance(piece, str) or len(piece) > _LONGEST_PIECE:
        raise ValueError("A saved column has a piece that is not text, or is too long.")
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(base64.b64decode(piece, validate=True), _PIECE_BYTES + 1)
    except zlib.error as error:
        raise ValueError("A saved column has a damaged piece.") from error
    _require(inflater.eof and not inflater.unused_data and len(data) <= _PIECE_BYTES, "a damaged piece")
    return data


def _text(data: bytes) -> StoredText:
    _require(data[-1:] in (b"", b"\0"), "an unfinished cell")
    _require(
        len(data) - np.count_nonzero(np.frombuffer(data, np.uint8)) <= _MOST_STORED_ROWS, "too many rows"
    )
    cells = CellBytes.of_bytes(data)
    for block in cells.blocks():
        # UnicodeDecodeError is a ValueError.
        str(block.content, "utf-8")
    return StoredText(cells)


def _codes(data: bytes, texts: StoredText) -> StoredCodes:
    codes = np.frombuffer(data, code_type(len(texts)))
    _require(len(codes) <= _MOST_STORED_ROWS, "too many rows")
    _require(not len(codes) or int(codes.max()) < len(texts), "a code without a text")
    _require(len(set(texts.cells)) == len(texts), "two codes for one text")
    coded = StoredCodes(texts.cells, codes)
    coded.texts = texts
    return coded


def _numbers(data: bytes) -> StoredNumbers:
    floats = np.frombuffer(data, "<f8")
    _require(len(floats) <= _MOST_STORED_ROWS, "too many rows")
    return StoredNumbers(floats)


def _index(data: bytes) -> RowIndex:
    steps, counts = np.frombuffer(data, "<i4").reshape(-1, 2).T
    _require((counts > 0).all() and (steps[1:] != steps[:-1]).all(), "a damaged index")
    _require(counts.sum(dtype=np.int64) <= _MOST_STORED_ROWS, "too many rows")
    rows = steps.repeat(counts).cumsum(dtype=np.int64)
    _require(rows.min(initial=0) >= -1 and rows.max(initial=0) < _MOST_STORED_ROWS, "a damaged index")
    return RowIndex(rows)


def _require_fit(stored: Stored, index: RowIndex | None) -> None:
    _require(index is None or index.rows.max(initial=-1) < len(stored), "a row that is not stored")
    texts = stored.texts if isinstance(stored, StoredCodes) else stored
    if not isinstance(texts, StoredText) or not len(stored):
        return
    # Codes and an index can repeat one long cell a million times.
    sizes = texts.cells.lengths()
    if int(sizes.max()) * _MOST_STORED_ROWS > LARGEST_UNPACKED:
        sizes = sizes[stored.codes] if isinstance(stored, StoredCodes) else sizes
        sizes = sizes if index is None else sizes[index.rows[index.rows >= 0]]
        _require(sizes.sum(dtype=np.int64) <= LARGEST_UNPACKED, "too much text")


def _patches(patches: Any, height: int) -> dict[int, str]:
    _require(_is_list_of(list, patches) and len(patches) == 2, "damaged edits")
    rows, texts = patches
    _require(
        len(rows) <= MOST_PATCHES and _is_list_of(int, rows) and _is_list_of(str, texts), "damaged edits"
    )
    _require(all(0 <= row < height for row in rows), "an edit outside its rows")
    return dict(zip(rows, map(storable, texts), strict=True))
