"""Operations that fold an axis away by counting or adding."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from metrics_core.engine.arithmetic import Constant, Divide, Quantity
from metrics_core.engine.axes import Axes, Axis, Position, merged, without
from metrics_core.engine.data import Labels
from metrics_core.engine.exact import Real, fraction, sum_while_exact
from metrics_core.engine.long_sums import long_total
from metrics_core.engine.node import Array, Block, Node, NotationWriter, Symbol, graph, narrowed, widened
from metrics_core.engine.notation import PRODUCT, Counted, Form, Gap, Math, Name, Number, grouped, infix

# Past this many cells a sum is not reworked in fractions.
EXACT_CELLS = 5_000
_ALWAYS_REWORKED_TERMS = 64
_SPELLED_OUT_TERMS = 5
_SPELLED_OUT_PRODUCTS = 3


class Fold(Quantity):
    """Folds `over` away, keeping the members that pass `where`, separately for each class in `by`."""

    __slots__ = ("by", "inner", "over", "where")

    def __init__(
        self, terms: tuple[Quantity, ...], over: Axis, where: Quantity | None = None, by: Labels | None = None
    ) -> None:
        operands = terms + tuple([part for part in (where, by) if part is not None])
        inner: Axes = (over,)
        for operand in operands:
            inner = merged(inner, operand.axes)
        kept = without(inner, over)
        Node.__init__(self, kept if by is None else (by.classes, *kept), operands)
        self.inner, self.over, self.where, self.by = inner, over, where, by

    def fold(self, block: Block | None) -> Array:
        raise NotImplementedError

    def combine(self, parts: Array) -> Array:
        combined: Array = parts.sum(axis=0)
        return combined

    def kernel(self, block: Block | None) -> Array:
        if not self.over.block_size:
            return self.fold(block)
        # Every block yields a whole result, so blocks must outweigh it.
        blocks = self.over.blocks(at_least=8 * self.by.classes.size if self.by else 0)
        return self.combine(np.array([self.fold(Block(rows)) for rows in blocks]))

    def members(self, at: Position) -> Array:
        """The positions along `over` that make up one cell."""
        fixed = {axis: at[axis] for axis in self.axes}
        kept = None if self.where is None else self.where.section(fixed)
        if self.by is not None:
            in_class = self.by.array == at[self.by.classes]
            kept = in_class if kept is None else kept & in_class
        return np.arange(self.over.size) if kept is None else kept.ravel().nonzero()[0]

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        read = widened(wanted, self.axes, self.inner) if self.by is None else wanted[self.by.array]
        tested = read = np.broadcast_to(read, [axis.size for axis in self.inner])
        if self.where is not None:
            read = read & self.where.spread(self.inner, None)
        # Rows that fail a test are not behind the count. Within one row, every cell tested is.
        within_row = self.where if self.inner[0].kind == "row" and self.over.kind != "row" else None
        return [
            (operand, narrowed(tested if operand is within_row else read, self.inner, operand.axes))
            for operand in self.operands
        ]

    def includes(self, at: Position, member: int) -> bool:
        place = {**at, self.over: member}
        is_kept = self.where is None or self.where.number(place)
        return bool(is_kept and (self.by is None or self.by.number(place) == at[self.by.classes]))

    def terms(self, writer: NotationWriter, at: Position, keep: Sequence[int] = ()) -> list[Math]:
        return [
            member if isinstance(member, Gap) else writer.operand(self.operands[0], {**at, self.over: member})
            for member in writer.shown(self.over, self.members(at), keep)
        ]


class Count(Fold):
    """The number of members that pass `where`, in each class of `by` if that is given."""

    __slots__ = ()

    def __init__(self, over: Axis, where: Quantity | None = None, by: Labels | None = None) -> None:
        super().__init__((), over, where, by)

    def fold(self, block: Block | None) -> Array:
        if self.by is None:
            assert self.where is not None
            return _count_true(self.where.values(block), self.inner.index(self.over))
        codes, size = self.by.values(block), self.by.classes.size
        if self.where is None:
            return np.bincount(codes, minlength=size)
        # Counting (class, passed) pairs is faster than filtering first.
        pairs = np.left_shift(codes, 1, dtype=np.intp)
        pairs += self.where.values(block)
        return np.bincount(pairs, minlength=2 * size)[1::2]

    def write(self, writer: NotationWriter, at: Position) -> Math:
        members = self.members(at)
        return Counted(self.over.listing(members)) if len(members) else Number("0")


def _count_true(passed: Array, axis: int) -> Array:
    if passed.ndim == 1:
        return np.asarray(np.count_nonzero(passed))
    counts: Array = passed.sum(axis=axis, dtype=np.int32)
    return counts


class Sum(Fold):
    """The sum of `term` over the members that pass `where`, in each class of `by` if that is given."""

    __slots__ = ()

    def __init__(
        self, term: Quantity, over: Axis, where: Quantity | None = None, by: Labels | None = None
    ) -> None:
        super().__init__((term,), over, where, by)

    def kernel(self, block: Block | None) -> Array:
        is_long_column = self.over.block_size and len(self.inner) == len(self.operands) == 1
        return long_total(self.operands[0]) if is_long_column else super().kernel(block)

    def fold(self, block: Block | None) -> Array:
        terms = self.operands[0].spread(self.inner, block)
        if self.where is not None:
            terms = np.where(self.where.spread(self.inner, block), terms, terms.dtype.type(0))
        if self.by is not None:
            codes, size = self.by.values(block).astype(np.intp, copy=False), self.by.classes.size
            if terms.ndim == 1:
                sums = np.bincount(codes, terms, size)
                return sums.astype(np.int64) if terms.dtype.kind == "i" else sums
            return np.array([np.bincount(codes, column, size) for column in terms.T]).T
        axis = self.inner.index(self.over)
        return _count_true(terms, axis) if terms.dtype.kind == "b" else np.add.reduce(terms, axis=axis)

    def work_exactly(self, at: Position) -> Real:
        computed = super().work_exactly(at)
        if not isinstance(computed, float):
            return computed
        members = self.members(at)
        is_long = len(members) > _ALWAYS_REWORKED_TERMS
        if is_long and self._cost() > EXACT_CELLS:
            return computed
        terms = (self.operands[0].exact({**at, self.over: member}) for member in members.tolist())
        total = sum_while_exact(terms)
        if is_long and isinstance(total, float):
            return computed
        for term in terms:
            total += term
        return total

    def _cost(self) -> int:
        """How many cells it would take to rework every sum in fractions."""
        behind = [math.prod(node.shape) for node in graph(self.operands[0]) if self.over in node.axes]
        return max([math.prod(axis.size for axis in self.inner), *behind])

    def write(self, writer: NotationWriter, at: Position) -> Math:
        term = self.operands[0]
        is_whole_axis = self.where is None and self.by is None
        is_simple = term.symbol is not None or all(operand.symbol for operand in term.operands)
        is_short = is_simple and self.over.size <= (
            _SPELLED_OUT_TERMS if term.symbol else _SPELLED_OUT_PRODUCTS
        )
        if writer.symbolic and is_whole_axis and not is_short:
            general = writer.operand(term, {axis: at[axis] for axis in self.axes})
            return Form("sigma", (Name(self.over.letter), grouped(general, PRODUCT)))
        terms = self.terms(writer, at)
        return infix("+", *terms) if terms else Number("0")


class Tally(Sum):
    """The count, or total `amounts`, of the members that a subclass's `members` selects."""

    __slots__ = ("amounts",)

    def __init__(self, axes: Axes, over: Axis, amounts: Quantity | None, *others: Quantity) -> None:
        Node.__init__(self, axes, others if amounts is None else (amounts, *others))
        self.inner, self.over, self.amounts = (*axes, over), over, amounts
        self.where = self.by = None

    def write(self, writer: NotationWriter, at: Position) -> Math:
        members = self.members(at)
        if not len(members):
            return Number("0")
        return (
            Counted(self.over.listing(members))
            if self.amounts is None
            else infix("+", *self.terms(writer, at))
        )


class RunningSum(Quantity):
    """The cumulative sum along a quantity's one axis."""

    __slots__ = ()

    def __init__(self, term: Quantity) -> None:
        Node.__init__(self, term.axes, (term,))

    def kernel(self, block: Block | None) -> Array:
        return self.operands[0].values().cumsum()

    def work_exactly(self, at: Position) -> Real:
        axis = self.axes[0]
        if at[axis] > EXACT_CELLS:
            return super().work_exactly(at)
        terms = (self.operands[0].exact({axis: earlier}) for earlier in range(at[axis] + 1))
        return sum(terms, fraction(0))

    def write(self, writer: NotationWriter, at: Position) -> Math:
        axis = self.axes[0]
        term = writer.operand(self.operands[0], at)
        return infix("+", writer.operand(self, {axis: at[axis] - 1}), term) if at[axis] else term

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        return [(self.operands[0], np.logical_or.accumulate(wanted[::-1])[::-1])]


SAMPLES = Symbol("rows", "n")
_SIZES = {
    "row": SAMPLES,
    "class": Symbol("classes", "K"),
    "label": Symbol("labels", "K"),
    "output": Symbol("outputs", "m"),
    "cluster": Symbol("clusters", "K"),
    "class_pair": Symbol("class_pairs", "m"),
}


def size_of(axis: Axis, where: Quantity | None = None) -> Quantity:
    """The number of positions on an axis, or of those that pass `where`, under its usual symbol."""
    if where is None:
        return Constant(axis.size).named(_SIZES[axis.kind])
    return Count(axis, where).named(replace(_SIZES[axis.kind], suffix="used"))


def tally(
    over: Axis, where: Quantity | None = None, by: Labels | None = None, weights: Quantity | None = None
) -> Fold:
    """The number of members that pass `where` or, with `weights`, their total weight."""
    return Count(over, where, by) if weights is None else Sum(weights, over, where, by)


def total(term: Quantity, over: Axis, weights: Quantity | None = None, where: Quantity | None = None) -> Sum:
    return Sum(term if weights is None else weights * term, over, where)


def mean(
    term: Quantity, over: Axis, weights: Quantity | None = None, where: Quantity | None = None
) -> Divide:
    """The mean of the members that pass `where`; undefined if none does."""
    amount = size_of(over, where) if weights is None else Sum(weights, over, where)
    return Divide(total(term, over, weights, where), amount, on_zero=None if where is None else math.nan)
