"""Totals over samples that are drawn with replacement."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction

import numpy as np

from metrics_core.engine.arithmetic import Quantity
from metrics_core.engine.axes import Axis, Position
from metrics_core.engine.exact import Real
from metrics_core.engine.node import Array, Block, Node, NotationWriter
from metrics_core.engine.notation import Math, Number, infix
from metrics_core.lazy import cached_property

# Past this many draws in all, samples that fall into a few kinds are drawn a kind at a time.
MOST_SINGLE_DRAWS = 10_000_000
MOST_LISTED_DRAWS = 16
_DRAWS_AT_ONCE = 32_000
_MOST_REWORKED_DRAWS = 200
# The counts of three kinds are added up at once, in fields of one integer.
_FIELD_BITS = 21


class Resampling:
    """Seeded resamples of `rows`, each as large as the data.

    `kinds` numbers each row from 0 to 3, such that rows of one kind add the same to every total. With
    `counts`, each row stands for that many samples. `is_legacy` draws as `numpy.random.RandomState` does.
    """

    def __init__(
        self,
        rows: Axis,
        resamples: Axis,
        seed: int,
        kinds: Array | None = None,
        counts: Array | None = None,
        is_legacy: bool = False,
    ) -> None:
        self.rows, self.resamples, self.seed = rows, resamples, seed
        self.kinds, self.counts, self.is_legacy = kinds, counts, is_legacy
        self.size = rows.size if counts is None else int(counts.sum())
        is_long = self.size * resamples.size > MOST_SINGLE_DRAWS or self.size >> _FIELD_BITS
        self.is_by_kind = counts is not None or (kinds is not None and bool(is_long))

    def batches(self, resamples: int) -> Iterator[Array]:
        """The rows of the first resamples. Drawn in batches or all at once, they are the same."""
        draw = (
            np.random.RandomState(self.seed).randint
            if self.is_legacy
            else np.random.default_rng(self.seed).integers
        )
        step = max(1, _DRAWS_AT_ONCE // self.size)
        for start in range(0, resamples, step):
            yield draw(0, self.size, (min(step, resamples - start), self.size), dtype=np.intp)

    @cached_property
    def _first(self) -> Array:
        return next(self.batches(self.resamples.size))

    def drawn(self, resample: int) -> Array:
        if resample < len(self._first):
            return np.asarray(self._first[resample])
        for batch in self.batches(resample + 1):
            last: Array = batch[-1]
        return last

    def _resample_sums(self, terms: Array) -> Array:
        batches = self.batches(self.resamples.size)
        return np.concatenate([np.einsum("ij->i", terms.take(batch, mode="wrap")) for batch in batches])

    @cached_property
    def kind_sizes(self) -> Array:
        assert self.kinds is not None
        return np.bincount(self.kinds, self.counts, minlength=4)

    @cached_property
    def _kinds_drawn(self) -> Array:
        """How many samples of each kind each resample has."""
        assert self.kinds is not None
        if self.is_by_kind:
            rng, present = np.random.default_rng(self.seed), np.flatnonzero(self.kind_sizes)
            drawn = np.zeros((self.resamples.size, 4), np.int64)
            drawn[:, present] = rng.multinomial(self.size, self.kind_sizes[present] / self.size, len(drawn))
            return drawn
        fields = np.array([0, 1, 1 << _FIELD_BITS, 1 << 2 * _FIELD_BITS], np.int64)
        packed, mask = self._resample_sums(fields[self.kinds]), (1 << _FIELD_BITS) - 1
        later = [packed & mask, (packed >> _FIELD_BITS) & mask, packed >> 2 * _FIELD_BITS]
        return np.array([self.size - later[0] - later[1] - later[2], *later]).T

    def totals(self, terms: Array) -> Array:
        if self.kinds is None:
            return self._resample_sums(terms)
        counted = [
            kind for kind in range(4) if terms[(self.kinds == kind).argmax()] and self.kind_sizes[kind]
        ]
        return np.asarray(self._kinds_drawn[:, counted].sum(axis=1))


class ResampleTotal(Quantity):
    """The total of a term over the samples of each resample."""

    __slots__ = ("resampling",)

    def __init__(self, term: Quantity, resampling: Resampling) -> None:
        Node.__init__(self, (resampling.resamples,), (term,))
        self.resampling = resampling

    def kernel(self, block: Block | None) -> Array:
        return self.resampling.totals(self.operands[0].values())

    def _places(self, at: Position) -> list[Position]:
        resampling = self.resampling
        return [{resampling.rows: row} for row in resampling.drawn(at[self.axes[0]]).tolist()]

    def work_exactly(self, at: Position) -> Real:
        if self.resampling.kinds is not None or self.resampling.size > _MOST_REWORKED_DRAWS:
            return super().work_exactly(at)
        return sum(map(self.operands[0].exact, self._places(at)), Fraction(0))

    def write(self, writer: NotationWriter, at: Position) -> Math:
        if self.resampling.is_by_kind or self.resampling.size > MOST_LISTED_DRAWS or self.axes[0] not in at:
            is_named = self.symbol is not None and not writer.symbolic and self.axes[0] in at
            return writer.operand(self, at) if is_named else Number("0")
        return infix("+", *[writer.operand(self.operands[0], place) for place in self._places(at)])

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        resampling, chosen = self.resampling, np.flatnonzero(wanted).tolist()
        is_listed = not resampling.is_by_kind and len(chosen) == 1
        read = np.full(resampling.rows.size, not is_listed)
        if is_listed:
            read[resampling.drawn(chosen[0])] = True
        return [(self.operands[0], read)]
