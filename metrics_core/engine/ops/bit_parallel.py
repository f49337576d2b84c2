"""The tables of edit distance and of the longest common subsequence, a whole column at a time.

Neighbouring cells of a column differ by at most 1, so a column is two integers: bit i of `rises` or `falls`
says that the cell for i + 1 tokens of the reference is more or less than the one before it. Many sentences
can share the integers, each in a lane of bits with a spare one on top to take the carry.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from metrics_core.engine.node import Array
from metrics_core.engine.ops.tokens import Tokens, lengths_of, token_ids

Column = tuple[int, int]

_FEWEST_PACKED_ROWS = 24
# The bits of one integer, so that the tokens behind them stay in the processor's cache.
_FEWEST_BITS, _MOST_BITS = 1 << 15, 1 << 17


@dataclass(frozen=True, slots=True)
class Recurrence:
    """`advance` gives the next column from one, the bits of equal tokens, all bits, and each lane's first.

    The table's first row and column grow by `edge` with each token.
    """

    advance: Callable[[int, int, int, int, int], Column]
    edge: int


def _advance_edits(rises: int, falls: int, equal: int, every: int, first: int) -> Column:
    as_diagonal = ((((equal & rises) + rises) ^ rises) | equal | falls) & every
    rises_across = (((falls | (every ^ (as_diagonal | rises))) << 1) | first) & every
    falls_across = ((as_diagonal & rises) << 1) & every
    return falls_across | (every ^ (as_diagonal | rises_across)), rises_across & as_diagonal


def _advance_subsequence(rises: int, falls: int, equal: int, every: int, first: int) -> Column:
    level = every ^ rises
    matched = level & equal
    return every ^ (((level + matched) | (level ^ matched)) & every), 0


EDITS = Recurrence(_advance_edits, edge=1)
SUBSEQUENCE = Recurrence(_advance_subsequence, edge=0)


class Table:
    """The table for one pair. Cell (i, j) is for i tokens of the reference and j of the prediction."""

    __slots__ = ("_columns", "prediction", "recurrence", "reference")

    def __init__(self, recurrence: Recurrence, reference: Tokens, prediction: Tokens) -> None:
        self.recurrence, self.reference, self.prediction = recurrence, reference, prediction
        places: dict[str, int] = {}
        for place, token in enumerate(reference):
            places[token] = places.get(token, 0) | 1 << place
        every, advance = (1 << len(reference)) - 1, recurrence.advance
        column = every * recurrence.edge, 0
        self._columns = [column]
        for token in prediction:
            column = advance(*column, places.get(token, 0), every, 1)
            self._columns.append(column)

    def __getitem__(self, cell: tuple[int, int]) -> int:
        i, j = cell
        (rises, falls), above = self._columns[j], (1 << i) - 1
        return j * self.recurrence.edge + (rises & above).bit_count() - (falls & above).bit_count()

    @property
    def last(self) -> int:
        return self[len(self.reference), len(self.prediction)]


def _packed(flags: Array) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _ones_by_lane(bits: int, lanes: int, width: int) -> Array:
    flags = np.unpackbits(np.frombuffer(bits.to_bytes(lanes * width // 8, "little"), np.uint8))
    return np.asarray(flags.reshape(lanes, width).sum(axis=1, dtype=np.int64))


def _last_columns(
    recurrence: Recurrence, references: Array, is_token: Array, steps: Iterator[Array]
) -> Array:
    """Each lane's rises less its falls. A step has the next token of each prediction that has not ended."""
    lanes, width = references.shape
    every, first = _packed(is_token), int.from_bytes((b"\1" + bytes(width // 8 - 1)) * lanes, "little")
    rises, falls, active = every * recurrence.edge, 0, lanes
    ended_rises = ended_falls = 0
    for tokens in steps:
        if len(tokens) < active:
            active = len(tokens)
            kept = (1 << active * width) - 1
            ended_rises, ended_falls = ended_rises | rises & ~kept, ended_falls | falls & ~kept
            rises, falls, every, first = rises & kept, falls & kept, every & kept, first & kept
        equal = _packed(references[:active] == tokens[:, None])
        rises, falls = recurrence.advance(rises, falls, equal, every, first)
    return np.asarray(
        _ones_by_lane(rises | ended_rises, lanes, width) - _ones_by_lane(falls | ended_falls, lanes, width)
    )


def _batches(lengths: Array, others: Array) -> Iterator[tuple[Array, int]]:
    """Rows with references of like length, the longest prediction first, and the width of their lanes."""
    # Each batch has a fixed cost, so a few rows are better padded than divided.
    finest = min(int(lengths.max()), _FEWEST_BITS // len(lengths)) // 8 * 8 + 8
    grain = np.maximum(finest, 2 ** (np.frexp(lengths)[1].astype(np.int64) - 2).clip(0))
    widths = (lengths // grain + 1) * grain
    for width in set(widths.tolist()):
        rows = np.flatnonzero(widths == width)
        rows, size = rows[np.argsort(-others[rows])], _MOST_BITS // width
        for start in range(0, len(rows), size):
            yield rows[start : start + size], width


def last_cells(recurrence: Recurrence, references: Sequence[Tokens], predictions: Sequence[Tokens]) -> Array:
    """The last cell of each pair's table."""
    if len(references) < _FEWEST_PACKED_ROWS:
        return np.array([Table(recurrence, *pair).last for pair in zip(references, predictions, strict=True)])
    sentences = [*references, *predictions]
    ids, all_lengths = np.append(token_ids(sentences), 0), lengths_of(sentences)
    ids = ids.astype(np.min_scalar_type(ids.max()))
    lengths, others = np.split(all_lengths, 2)
    starts, other_starts = np.split(all_lengths.cumsum() - all_lengths, 2)
    cells = others * recurrence.edge
    for rows, width in _batches(lengths, others):
        places, longest = np.arange(width), int(others[rows[0]])
        lanes = ids.take((starts[rows, None] + places).astype(np.intp), mode="clip")
        going_on = np.searchsorted(-others[rows], -np.arange(longest)).tolist()
        firsts = other_starts[rows]
        steps = (ids[firsts[:active] + step] for step, active in enumerate(going_on))
        cells[rows] += _last_columns(recurrence, lanes, places < lengths[rows, None], steps)
    return np.asarray(cells)
