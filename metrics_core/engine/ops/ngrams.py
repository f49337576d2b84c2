"""Counting the n-grams that a prediction shares with its references."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from metrics_core.engine.arithmetic import minimum
from metrics_core.engine.axes import Axis, Position
from metrics_core.engine.node import Array, Block, NotationWriter, Symbol
from metrics_core.engine.notation import Gap, Math, Number, infix
from metrics_core.engine.ops.tokens import Corpus, OfTexts, Texts, Tokens, lengths_of, token_ids

Ngram = tuple[str, ...]

# With fewer tokens than this, counting one sentence at a time is quicker than sorting.
_FEWEST_SORTED = 100

IN_PREDICTION = Symbol("ngram_in_prediction", "pred", tone="predicted")
IN_REFERENCE = Symbol("ngram_in_reference", "ref", tone="true")
CLIPPED = Symbol("clipped_count", "clip", tone="tp")


def ngrams(tokens: Tokens, n: int) -> Iterable[Ngram]:
    return zip(*[tokens[start:] for start in range(n)], strict=False)


def _counts(
    prediction: Tokens, references: Sequence[Tokens], n: int
) -> tuple[Counter[Ngram], Counter[Ngram]]:
    """How often each n-gram occurs in the prediction, and at most in any one reference."""
    most = Counter(ngrams(references[0], n))
    for reference in references[1:]:
        most |= Counter(ngrams(reference, n))
    return Counter(ngrams(prediction, n)), most


def _matches_by_counting(sides: Sequence[Sequence[Tokens]], orders: range) -> Array:
    def matches(prediction: Tokens, references: Sequence[Tokens], n: int) -> int:
        own, most = _counts(prediction, references, n)
        return sum([min(own[ngram], most[ngram]) for ngram in own.keys() & most.keys()])

    return np.array([[matches(own, others, n) for n in orders] for own, *others in zip(*sides, strict=True)])


def _matches_by_sorting(sides: Sequence[Sequence[Tokens]], orders: range) -> Array:
    """Each n-gram of each row gets a number, from that of its first n − 1 tokens and its last token."""
    sentences, rows = list(chain.from_iterable(sides)), len(sides[0])
    ids, lengths = token_ids(sentences), lengths_of(sentences).astype(np.intp)
    side, row = np.divmod(np.repeat(np.arange(len(sentences), dtype=np.int64), lengths), rows)
    ends, base = np.repeat(lengths.cumsum(), lengths), int(ids.max()) + 1
    starts, numbers = np.arange(len(ids)), row
    matches = np.zeros((rows, orders[-1]), np.int64)
    for n in range(1, orders[-1] + 1):
        distinct, numbers = np.unique(
            numbers.astype(np.int64) * base + ids[starts + n - 1], return_inverse=True
        )
        size, sides_of = len(distinct), side[starts]
        own, *others = [np.bincount(numbers[sides_of == each], minlength=size) for each in range(len(sides))]
        clipped = np.minimum(own, np.maximum.reduce(others))
        owners = np.empty(size, np.intp)
        owners[numbers] = row[starts]
        matches[:, n - 1] = np.bincount(owners, clipped, rows)
        # Only an n-gram that matched can begin a longer one that does.
        goes_on = (clipped[numbers] > 0) & (starts + n < ends[starts])
        starts, numbers = starts[goes_on], numbers[goes_on]
    return matches[:, orders[0] - 1 :]


def clipped_matches(sides: Sequence[Sequence[Tokens]], orders: range) -> Array:
    """The matching n-grams of each row and order. `sides` are the predictions, and then the references."""
    is_small = sum(map(len, sides[0])) < _FEWEST_SORTED
    return (_matches_by_counting if is_small else _matches_by_sorting)(sides, orders)


class _Occurrences(OfTexts):
    __slots__ = ()

    def __init__(self, counts: Sequence[int], axis: Axis, side: Texts, row: int) -> None:
        super().__init__((axis,), side, row=row)
        self.stored = np.array(counts, np.int64)

    def forget(self) -> None:
        pass


class NgramTable:
    """The distinct n-grams of one prediction, with how often each occurs and how often it may count."""

    def __init__(self, matches: Matches, index: tuple[int, ...]) -> None:
        row, corpus = index[0], matches.corpus
        self.prediction = corpus.predictions[row]
        self.n, self.references = matches.compared(index)
        own, most = _counts(self.prediction, list(self.references.values()), self.n)
        self.places = {ngram: place for place, ngram in enumerate(own)}
        self.axis = Axis.of_labels("ngram", "g", [" ".join(ngram) for ngram in own])
        owner = [str(place + 1) for place in (index[:1] if isinstance(matches.n, Axis) else index)]
        texts = corpus.texts
        self.count = _Occurrences([*own.values()], self.axis, texts.predicted, row)
        self.limit = _Occurrences([most[ngram] for ngram in own], self.axis, texts.true, row)
        self.clipped = minimum(
            self.count.named(IN_PREDICTION.of(*owner)), self.limit.named(IN_REFERENCE.of(*owner))
        ).named(CLIPPED.of(*owner))


class Matches(OfTexts):
    """The n-grams of each prediction that its references have, each counted at most as often as in one.

    With an axis of orders, a row's references are taken together. With one order, each is taken apart.
    """

    __slots__ = ("_tables", "corpus", "n")

    def __init__(self, corpus: Corpus, n: int | Axis) -> None:
        true = corpus.texts.true
        super().__init__((corpus.rows, n) if isinstance(n, Axis) else true.axes, true, corpus.texts.predicted)
        self.corpus, self.n = corpus, n
        self._tables: dict[tuple[int, ...], NgramTable] = {}

    def kernel(self, block: Block | None) -> Array:
        predictions, references, n = self.corpus.predictions, self.corpus.references, self.n
        if isinstance(n, Axis):
            return clipped_matches([predictions, *references], range(1, n.size + 1))
        each = [clipped_matches([predictions, column], range(n, n + 1)) for column in references]
        return each[0][:, 0] if len(each) == 1 else np.hstack(each)

    def compared(self, index: tuple[int, ...]) -> tuple[int, dict[int, Tokens]]:
        """The order of a cell, and the references that it reads, by column."""
        row, place = index[0], index[-1]
        if isinstance(self.n, Axis):
            n, columns = place + 1, self.corpus.texts.references_of(row)
        else:
            n, columns = self.n, [place if index[1:] else 0]
        return n, {column: self.corpus.references[column][row] for column in columns}

    def table(self, at: Position) -> NgramTable:
        index = tuple([at[axis] for axis in self.axes])
        if index not in self._tables:
            self._tables[index] = NgramTable(self, index)
        return self._tables[index]

    def write(self, writer: NotationWriter, at: Position) -> Math:
        table = self.table(at)
        if writer.symbolic or not table.axis.size:
            return Number(str(self.number(at)))
        shown = writer.shown(table.axis, np.arange(table.axis.size))
        return infix(
            "+", *[n if isinstance(n, Gap) else writer.operand(table.clipped, {table.axis: n}) for n in shown]
        )
