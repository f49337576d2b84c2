"""Expected values over the hypergeometric distribution of the overlap of two random groups."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from metrics_core.engine.arithmetic import Quantity
from metrics_core.engine.axes import BLOCK_CELLS, Axis, Position
from metrics_core.engine.choices import Pick
from metrics_core.engine.data import Data
from metrics_core.engine.exact import Real
from metrics_core.engine.node import Array, Block, Node, NotationWriter, Symbol
from metrics_core.engine.notation import Form, Math, Over, infix
from metrics_core.engine.sums import Sum

OVERLAP = Symbol("overlap", "k", is_index=True)
PROBABILITY = Symbol("overlap_chance", "P", is_ratio=True)
_EXACT_POPULATION = 500
# Among more than this, a group that holds nearly everyone has a few terms that all but cancel.
_CANCELLING_POPULATION, _FEW_OVERLAPS = 100_000, 64


class HypergeometricPmf(Quantity):
    """The hypergeometric probability that groups of sizes a and b, among n, share exactly k members."""

    __slots__ = ()

    def __init__(self, k: Quantity, a: Quantity, b: Quantity, n: Quantity) -> None:
        Node.__init__(self, k.axes, (k, a, b, n))

    def kernel(self, block: Block | None) -> Array:
        k, a, b, n = [operand.spread(self.axes, None).astype(float) for operand in self.operands]
        # Each probability is a simple multiple of the one before, so no factorial is needed.
        k = k[:, :-1]
        relative = np.ones(self.shape)
        np.cumprod((a - k) * (b - k) / ((k + 1) * (n - a - b + 1 + k)), axis=1, out=relative[:, 1:])
        relative /= relative.sum(axis=1, keepdims=True)
        return relative

    def work_exactly(self, at: Position) -> Real:
        k, a, b, n = [int(operand.number(at)) for operand in self.operands]
        if n > _EXACT_POPULATION:
            return super().work_exactly(at)
        return Fraction(math.comb(a, k) * math.comb(n - a, b - k), math.comb(n, b))

    def write(self, writer: NotationWriter, at: Position) -> Math:
        k, a, b, n = [writer.operand(operand, at) for operand in self.operands]
        ways = infix("·", Form("choose", (a, k)), Form("choose", (infix("−", n, a), infix("−", b, k))))
        return Over(ways, Form("choose", (n, b)))


@dataclass(frozen=True, slots=True)
class Distribution:
    """The graph of some cells of an expectation, over the overlaps that matter."""

    pairs: Axis
    overlaps: Axis
    overlap: Quantity
    probability: Quantity
    term: Quantity
    mean: Sum


class ExpectedOverOverlap(Quantity):
    """For each pair of sizes a and b, the mean of `term(k, a, b)`, where an overlap of 0 adds nothing."""

    __slots__ = ("_distributions", "a", "b", "first", "n", "term", "widths")

    def __init__(
        self, term: Callable[[Quantity, Quantity, Quantity], Quantity], a: Quantity, b: Quantity, n: Quantity
    ) -> None:
        Node.__init__(self, a.axes, (a, b, n))
        self.term, self.a, self.b, self.n = term, a, b, n
        self.first, self.widths = _likely_overlaps(a.values(), b.values(), int(n.number({})))
        self._distributions: dict[int, Distribution] = {}

    def _distribution(self, chosen: Array) -> Distribution:
        all_pairs, first = self.axes[0], self.first[chosen]
        pairs = Axis(all_pairs.kind, "", len(chosen), lambda p: all_pairs.name(chosen[p]))
        overlaps = Axis("overlap", "k", int(self.widths[chosen].max()), lambda p: f"k={first[0] + p}")
        index = Data(chosen, (pairs,))
        a, b = Pick(self.a, all_pairs, index), Pick(self.b, all_pairs, index)
        k = Data(first[:, None] + np.arange(overlaps.size), (pairs, overlaps)).named(OVERLAP)
        probability = HypergeometricPmf(k, a, b, self.n).named(PROBABILITY)
        term = self.term(k, a, b)
        return Distribution(
            pairs, overlaps, k, probability, term, Sum(probability * term, overlaps, where=k > 0)
        )

    def distribution(self, pair: int) -> Distribution:
        """The working of one cell, from the same graph that the kernel evaluates in batches."""
        if pair not in self._distributions:
            found = self._distributions[pair] = self._distribution(np.array([pair]))
            likeliest = int(found.probability.values().argmax())
            found.overlaps.landmarks = range(max(0, likeliest - 1), min(found.overlaps.size, likeliest + 2))
        return self._distributions[pair]

    def is_trimmed(self, pair: int) -> bool:
        """Whether overlaps too unlikely to matter were left out."""
        a, b, n = [int(operand.number({self.axes[0]: pair})) for operand in self.operands]
        return bool(self.widths[pair] <= min(a, b) - max(0, a + b - n))

    def kernel(self, block: Block | None) -> Array:
        means = np.empty(len(self.widths))
        waiting = np.argsort(-self.widths)
        while len(waiting):
            batch = max(1, BLOCK_CELLS // int(self.widths[waiting[0]]))
            chosen, waiting = waiting[:batch], waiting[batch:]
            means[chosen] = self._distribution(chosen).mean.values()
        return means

    def work_exactly(self, at: Position) -> Real:
        pair = at[self.axes[0]]
        if self.n.number({}) <= _CANCELLING_POPULATION or self.widths[pair] > _FEW_OVERLAPS:
            return self.number(at)
        found = self.distribution(pair)
        # An overlap of 0 takes ln 0, in a branch that is dropped.
        with np.errstate(all="ignore"):
            return found.mean.exact({found.pairs: 0})

    def write(self, writer: NotationWriter, at: Position) -> Math:
        found = self.distribution(at[self.axes[0]])
        return found.mean.write(writer, {found.pairs: 0})


def _likely_overlaps(a: Array, b: Array, n: int) -> tuple[Array, Array]:
    """The first overlap worth summing and how many follow. The rest have probability below 1e-14."""
    centre = a * (b / n)
    reach = 8 * np.sqrt(centre * (1 - a / n) * (1 - b / n)) + 16
    first = np.maximum(np.maximum(a + b - n, 0), (centre - reach).astype(np.int64))
    last = np.minimum(np.minimum(a, b), (centre + reach).astype(np.int64))
    return first, last - first + 1
