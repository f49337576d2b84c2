"""Setting a prediction against its reference token by token: edits, and the longest common subsequence."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from metrics_core.engine import rules
from metrics_core.engine.arithmetic import Apply
from metrics_core.engine.axes import Axis, Position
from metrics_core.engine.exact import Real
from metrics_core.engine.node import Array, Block, Node, NotationWriter, Symbol
from metrics_core.engine.notation import Form, Math, Number, infix
from metrics_core.engine.ops.bit_parallel import EDITS, Recurrence, Table, last_cells
from metrics_core.engine.ops.tokens import Corpus, OfTexts, Tokens

MATCH, SUBSTITUTION, DELETION, INSERTION = "=", "S", "D", "I"


class Move(NamedTuple):
    """A step through the table, to the cell for `i` tokens of the reference and `j` of the prediction."""

    kind: str
    i: int
    j: int


def common_ends(first: Tokens, second: Tokens) -> tuple[int, int]:
    """How many tokens two sentences share at the start, and how many more at the end."""
    most = min(len(first), len(second))
    start = next((n for n in range(most) if first[n] != second[n]), most)
    return start, next((n for n in range(most - start) if first[-1 - n] != second[-1 - n]), most - start)


def _edit_into(table: Table, i: int, j: int) -> str:
    # Of equally short paths, this takes the one that jiwer does.
    if table[i, j] > table[i - 1, j]:
        return DELETION
    if table[i, j - 1] < table[i - 1, j - 1]:
        return INSERTION
    return MATCH if table.reference[i - 1] == table.prediction[j - 1] else SUBSTITUTION


def _skip_into(table: Table, i: int, j: int) -> str:
    if table.reference[i - 1] == table.prediction[j - 1]:
        return MATCH
    return DELETION if table[i - 1, j] >= table[i, j - 1] else INSERTION


def _backwards(table: Table) -> Iterator[Move]:
    i, j = len(table.reference), len(table.prediction)
    start, end = common_ends(table.reference, table.prediction)
    choose, last = _edit_into if table.recurrence is EDITS else _skip_into, i - end
    while i or j:
        if i > last or i == j <= start:
            kind = MATCH
        else:
            kind = INSERTION if i == start else DELETION if j == start else choose(table, i, j)
        yield Move(kind, i, j)
        i, j = i - (kind != INSERTION), j - (kind != DELETION)


def best_path(table: Table) -> list[Move]:
    return list(_backwards(table))[::-1]


class Alignments:
    """Each row's table and its best path, made only for the rows that are asked about."""

    def __init__(self, corpus: Corpus, recurrence: Recurrence) -> None:
        self.corpus, self.recurrence = corpus, recurrence
        self._paths: dict[int, list[Move]] = {}

    def last_cells(self) -> Array:
        return last_cells(self.recurrence, self.corpus.references[0], self.corpus.predictions)

    def table(self, row: int) -> Table:
        return Table(self.recurrence, self.corpus.references[0][row], self.corpus.predictions[row])

    def path(self, row: int) -> list[Move]:
        if row not in self._paths:
            self._paths[row] = best_path(self.table(row))
        return self._paths[row]


class _Aligned(OfTexts):
    __slots__ = ("alignments",)

    def __init__(self, alignments: Alignments) -> None:
        texts = alignments.corpus.texts
        super().__init__((texts.rows,), texts.true, texts.predicted)
        self.alignments = alignments


class CommonSubsequence(_Aligned):
    """The length of each row's longest common subsequence."""

    __slots__ = ()

    def kernel(self, block: Block | None) -> Array:
        return self.alignments.last_cells()


class Edits(_Aligned):
    """The edits of one kind on each row's path."""

    __slots__ = ("kind",)

    def __init__(self, alignments: Alignments, kind: str) -> None:
        super().__init__(alignments)
        self.kind = kind

    def number(self, at: Position) -> int:
        return sum([move.kind == self.kind for move in self.alignments.path(at[self.axes[0]])])

    def kernel(self, block: Block | None) -> Array:
        return np.array([self.number({self.axes[0]: row}) for row in range(self.axes[0].size)])


class EditDistance(Apply):
    """S + D + I. The sum is the table's last cell, so it needs no path."""

    __slots__ = ("alignments",)

    def __init__(self, substitutions: Edits, deletions: Edits, insertions: Edits) -> None:
        super().__init__(rules.ADD, substitutions + deletions, insertions)
        self.alignments = insertions.alignments

    def kernel(self, block: Block | None) -> Array:
        return self.alignments.last_cells()

    def work_exactly(self, at: Position) -> Real:
        return Node.work_exactly(self, at)


class TableCells(OfTexts):
    """A part of one row's table. Its axes are named by the numbers of tokens, `down` and `across`."""

    __slots__ = ("across", "down", "table")

    def __init__(self, alignments: Alignments, row: int, down: range, across: range, symbol: Symbol) -> None:
        axes = Axis.of_labels("prefix", "u", down), Axis.of_labels("prefix", "v", across)
        super().__init__(axes, alignments.corpus.texts.true, alignments.corpus.texts.predicted, row=row)
        self.table, self.down, self.across = alignments.table(row), down, across
        self.symbol = symbol.of(str(row + 1))

    def kernel(self, block: Block | None) -> Array:
        return np.array([[self.table[i, j] for j in self.across] for i in self.down])

    def write(self, writer: NotationWriter, at: Position) -> Math:
        down, across = self.axes
        u, v, table = at[down], at[across], self.table
        if not u or not v:
            return super().write(writer, at)
        above, left, diagonal = [
            writer.operand(self, {down: i, across: j}) for i, j in ((u - 1, v), (u, v - 1), (u - 1, v - 1))
        ]
        is_same, one = table.reference[self.down[u] - 1] == table.prediction[self.across[v] - 1], Number("1")
        if table.recurrence is not EDITS:
            return infix("+", diagonal, one) if is_same else Form("max", (above, left))
        diagonal = diagonal if is_same else infix("+", diagonal, one)
        return Form("min", (infix("+", above, one), infix("+", left, one), diagonal))
