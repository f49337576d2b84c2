"""Many cells of text in one buffer, worked on in blocks that fit the cache and let other threads run."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice

import numpy as np

from metrics_core.engine import Array

BLOCK = 2**14
# Cells up to this many bytes are handled as the rows of a matrix, and longer ones one by one.
WIDEST = 64
_PADDING = bytes(WIDEST)
# The bytes with which the UTF-8 of a space of any kind can begin.
_STARTS_SPACE = np.isin(np.arange(256), [*range(1, 33), 0xC2, 0xE1, 0xE2, 0xE3])


def storable(text: str) -> str:
    """Text with a stand-in for what neither UTF-8 nor HTML can carry: lone surrogates, and NUL."""
    return (text if text.isascii() else text.encode(errors="replace").decode()).replace("\0", "\ufffd")


@cache
def _masks(width: int) -> Array:
    """Row n keeps the first n bytes."""
    return np.tri(width + 1, width, -1, dtype=bool)


class CellBytes:
    """UTF-8 with a NUL after each cell. Cell n starts at `offsets[n]`, and padding follows the last."""

    __slots__ = ("data", "offsets")

    def __init__(self, data: bytes, offsets: Array) -> None:
        self.data, self.offsets = data, offsets

    @classmethod
    def of_bytes(cls, data: bytes) -> CellBytes:
        """The cells of bytes that have a NUL after each."""
        ends = np.flatnonzero(np.frombuffer(data, np.uint8) == 0)
        offsets = np.zeros(len(ends) + 1, np.int32)
        np.add(ends, 1, out=offsets[1:], casting="unsafe")
        return cls(data + _PADDING, offsets)

    @classmethod
    def of_texts(cls, texts: Iterable[str]) -> CellBytes:
        parts, remaining = [], iter(texts)
        while block := list(islice(remaining, BLOCK)):
            text = "\0".join(block)
            if text.count("\0") >= len(block):
                text = "\0".join(map(storable, block))
            parts.append(cls.of_bytes(text.encode(errors="replace") + b"\0"))
        return cls.joined(parts)

    @classmethod
    def joined(cls, parts: Sequence[CellBytes]) -> CellBytes:
        if len(parts) == 1:
            return parts[0]
        offsets, row = np.zeros(sum(map(len, parts)) + 1, np.int32), 0
        for part in parts:
            shift = offsets[row] - part.offsets[0]
            np.add(part.offsets[1:], shift, out=offsets[row + 1 : row + 1 + len(part)])
            row += len(part)
        return cls(b"".join([*(part.content for part in parts), _PADDING]), offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> str:
        return self.data[self.offsets[row] : self.offsets[row + 1] - 1].decode()

    def __iter__(self) -> Iterator[str]:
        for block in self.blocks():
            yield from block.texts()

    @property
    def content(self) -> memoryview:
        return memoryview(self.data)[self.offsets[0] : self.offsets[-1]]

    def contains(self, mark: bytes) -> bool:
        return self.data.find(mark, self.offsets[0], self.offsets[-1]) >= 0

    def may_contain(self, stems: Iterable[str]) -> bool:
        """False only if no cell has any of these lower-case stems, in whatever case."""
        highest = int(np.frombuffer(self.content, np.uint8).max(initial=0))
        # Columns of numbers have no byte as high as a letter.
        stems = [stem for stem in stems if max(stem.encode().upper(), default=0) <= highest]
        if not stems:
            return False
        text = str(self.content, "utf-8").lower()
        # Looking for one letter is many times quicker than looking for a word.
        return any(all(letter in text for letter in stem) and stem in text for stem in stems)

    def lengths(self) -> Array:
        lengths: Array = self.offsets[1:] - self.offsets[:-1]
        lengths -= 1
        return lengths

    def texts(self) -> list[str]:
        return str(self.content, "utf-8").split("\0")[:-1]

    def sliced(self, start: int, stop: int) -> CellBytes:
        """A run of the cells, which shares their buffer."""
        return CellBytes(self.data, self.offsets[start : stop + 1])

    def blocks(self) -> Iterator[CellBytes]:
        return (self.sliced(start, start + BLOCK) for start in range(0, len(self), BLOCK))

    def _windows(self, starts: Array, width: int) -> Array:
        """The `width` bytes from each start, as the rows of a matrix."""
        windows: Array = np.ndarray(len(self.data) - width + 1, f"V{width}", self.data, strides=(1,))
        return windows[starts].view(np.uint8).reshape(len(starts), width)

    def matrix(self, lengths: Array) -> Array:
        """A row for each cell, cut at `WIDEST` and padded with zeros to a multiple of eight bytes."""
        width = min(int(lengths.max()) // 8 * 8 + 8, WIDEST)
        cells = self._windows(self.offsets[:-1], width)
        cells *= _masks(width).take(lengths, axis=0, mode="clip").view(np.uint8)
        return cells

    def taken(self, rows: Array) -> CellBytes:
        """A copy of some cells; −1 stands for an empty one."""
        return CellBytes.joined([self._taken(rows[n : n + BLOCK]) for n in range(0, len(rows), BLOCK)])

    def _taken(self, rows: Array) -> CellBytes:
        starts = self.offsets.take(rows)
        sizes = self.offsets.take(rows + 1) - starts
        if rows.min() < 0:
            starts[rows < 0], sizes[rows < 0] = len(self.data) - WIDEST, 1
        offsets = np.zeros(len(rows) + 1, np.int32)
        np.cumsum(sizes, out=offsets[1:])
        if (width := int(sizes.max())) > WIDEST:
            spans = zip(starts.tolist(), (starts + sizes).tolist(), strict=True)
            return CellBytes(b"".join([self.data[start:stop] for start, stop in spans]) + _PADDING, offsets)
        cells = self._windows(starts, width).ravel()
        if offsets[-1] < len(cells):
            cells = cells[_masks(width).take(sizes, axis=0).ravel()]
        return CellBytes(cells.tobytes() + _PADDING, offsets)

    def trimmed(self) -> CellBytes:
        """The cells without spaces at either end."""
        blocks = [(block, block._may_need_trimming()) for block in self.blocks()]
        if not any(is_spaced for _, is_spaced in blocks):
            return self
        return CellBytes.joined(
            [CellBytes.of_texts(map(str.strip, b.texts())) if is_spaced else b for b, is_spaced in blocks]
        )

    def _may_need_trimming(self) -> bool:
        content = np.frombuffer(self.content, np.uint8)
        if content.max() < 128 and (content - np.uint8(1)).min() >= ord(" "):
            return False
        data, ends = np.frombuffer(self.data, np.uint8), self.offsets[1:] - 1
        # A space takes up to three bytes.
        first, last, second, third = (
            data.take(at) for at in (self.offsets[:-1], ends - 1, ends - 2, ends - 3)
        )
        is_spaced = _STARTS_SPACE.take(first) | _STARTS_SPACE.take(last)
        return bool((is_spaced | (second == 0xC2) | ((third >= 0xE1) & (third <= 0xE3))).any())


class CellWriter:
    """Joins cells as they come. Keeping the parts until the end would take twice the memory."""

    def __init__(self) -> None:
        self._data, self._offsets = io.BytesIO(), io.BytesIO()
        self._offsets.write(np.zeros(1, np.int32).data)

    def write(self, part: CellBytes) -> None:
        self._offsets.write((part.offsets[1:] + np.int32(self._data.tell() - part.offsets[0])).data)
        self._data.write(part.content)

    def finish(self) -> CellBytes:
        self._data.write(_PADDING)
        return CellBytes(self._data.getvalue(), np.frombuffer(self._offsets.getvalue(), np.int32))
