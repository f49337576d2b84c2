"""Texts as leaves of the graph, their tokens, and the base of the operations that compare them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from metrics_core.engine.arithmetic import Quantity
from metrics_core.engine.axes import Axes, Axis, Position
from metrics_core.engine.data import Data, Labels
from metrics_core.engine.node import Array, Block, Node, NotationWriter
from metrics_core.engine.notation import Math, Number

Tokens = Sequence[str]
Tokenizer = Callable[[str], Tokens]


class Texts(Labels):
    """A text for each row, or one in each of several `columns`. Each is a label of its own."""

    __slots__ = ("columns",)

    def __init__(self, columns: Sequence[Sequence[str]], rows: Axis, argument: str) -> None:
        self.columns, size, width = columns, rows.size, len(columns)
        self.classes = Axis("text", "", size * width, lambda code: columns[code % width][code // width])
        codes = np.arange(size * width, dtype=np.int64)
        if width == 1:
            Data.__init__(self, codes, (rows,), argument)
        else:
            Data.__init__(self, codes.reshape(size, width), (rows, Axis("reference", "j", width)), argument)


@dataclass(frozen=True, slots=True)
class TextPairs:
    """Each row's references and prediction. If some rows lack a reference, `present` marks the others."""

    true: Texts
    predicted: Texts
    present: Array | None

    @property
    def rows(self) -> Axis:
        return self.predicted.axes[0]

    def references_of(self, row: int) -> list[int]:
        """The columns in which a row has a reference."""
        if self.present is None:
            return list(range(len(self.true.columns)))
        return list(np.flatnonzero(self.present[row]).tolist())


class Corpus:
    """The tokens of all the texts. `references` has a list for each column of them."""

    __slots__ = ("predictions", "references", "rows", "texts")

    def __init__(self, texts: TextPairs, tokenizer: Tokenizer) -> None:
        self.texts, self.rows = texts, texts.rows
        self.predictions = list(map(tokenizer, texts.predicted.columns[0]))
        self.references = [list(map(tokenizer, column)) for column in texts.true.columns]


def lengths_of(sentences: Sequence[Tokens]) -> Array:
    return np.fromiter(map(len, sentences), np.int64, len(sentences))


def token_ids(sentences: Sequence[Tokens]) -> Array:
    """The tokens of all the sentences, one after another, as integers that are equal where they are."""
    if isinstance(sentences[0], str):
        return np.frombuffer("".join(map(str, sentences)).encode("utf-32-le"), "<i4")
    vocabulary: dict[str, int] = {}
    return np.fromiter(map(vocabulary.setdefault, chain.from_iterable(sentences), count()), np.int32)


class OfTexts(Quantity):
    """A whole number that is read from one row's texts: the `row` given, or else the cell's own."""

    __slots__ = ("row",)

    def __init__(self, axes: Axes, *sides: Texts, row: int | None = None) -> None:
        Node.__init__(self, axes, sides)
        self.row = row

    def write(self, writer: NotationWriter, at: Position) -> Math:
        return Number(str(int(self.number(at))))

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        for side in self.operands:
            read = np.zeros(side.shape, dtype=bool)
            if side.axes == self.axes:
                read = wanted
            else:
                read[wanted.reshape(len(wanted), -1).any(axis=1) if self.row is None else self.row] = True
            yield side, read


class Length(OfTexts):
    """The number of n-grams in each text of one side, for one order `n` or along an axis of orders."""

    __slots__ = ("columns", "n")

    def __init__(self, side: Texts, columns: Sequence[Sequence[Tokens]], n: int | Axis = 1) -> None:
        super().__init__((*side.axes, n) if isinstance(n, Axis) else side.axes, side)
        self.columns, self.n = columns, n

    def kernel(self, block: Block | None) -> Array:
        columns, n = self.columns, self.n
        lengths = lengths_of(columns[0]) if len(columns) == 1 else np.array([*map(lengths_of, columns)]).T
        if isinstance(n, Axis):
            return np.asarray(np.maximum(lengths[:, None] - np.arange(n.size), 0))
        return lengths if n == 1 else np.maximum(lengths - (n - 1), 0)


class ClosestLength(OfTexts):
    """The length of the reference that is closest in length to the prediction; of two, the shorter."""

    __slots__ = ("corpus",)

    def __init__(self, corpus: Corpus) -> None:
        super().__init__((corpus.rows,), corpus.texts.true, corpus.texts.predicted)
        self.corpus = corpus

    def kernel(self, block: Block | None) -> Array:
        corpus = self.corpus
        lengths = np.array([*map(lengths_of, corpus.references)]).T
        excess = lengths - lengths_of(corpus.predictions)[:, None]
        distance = np.abs(excess + 0.25)
        if corpus.texts.present is not None:
            distance[~corpus.texts.present] = np.inf
        return np.asarray(lengths[np.arange(len(lengths)), distance.argmin(axis=1)])


class SameTokens(OfTexts):
    """1 for each reference whose tokens are the prediction's, and otherwise 0."""

    __slots__ = ("corpus",)

    def __init__(self, corpus: Corpus) -> None:
        super().__init__(corpus.texts.true.axes, corpus.texts.true, corpus.texts.predicted)
        self.corpus = corpus

    def kernel(self, block: Block | None) -> Array:
        predictions, references = self.corpus.predictions, self.corpus.references
        same = [[a == b for a, b in zip(column, predictions, strict=True)] for column in references]
        return np.array(same, np.int64).T.reshape(self.shape)
