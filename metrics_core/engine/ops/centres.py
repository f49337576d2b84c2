"""Means that other values are measured from."""

from __future__ import annotations

import numpy as np

from metrics_core.engine.arithmetic import Divide, Quantity
from metrics_core.engine.axes import Position
from metrics_core.engine.data import Labels
from metrics_core.engine.exact import Real
from metrics_core.engine.node import Array, Block
from metrics_core.engine.sums import Sum, size_of, total


class Centre(Divide):
    """The mean of `term` over the rows; or, `by` labels and their classes' sizes, over each class.

    The mean of equal values is that very value. In floating point it often is not, and a spread
    of zero would then pass for a tiny one.
    """

    __slots__ = ("by", "term", "weights")

    def __init__(
        self, term: Quantity, weights: Quantity | None = None, by: tuple[Labels, Quantity] | None = None
    ) -> None:
        rows = term.axes[0]
        if by is not None:
            super().__init__(Sum(term, rows, by=by[0]), by[1])
        else:
            amount = size_of(rows) if weights is None else Sum(weights, rows)
            super().__init__(total(term, rows, weights), amount)
        self.term, self.weights, self.by = term, weights, by[0] if by else None

    def _representative_rows(self) -> Array:
        """One row of nonzero weight or, with classes, one row of each class."""
        if self.by is None:
            return np.asarray(0 if self.weights is None else (self.weights.values() != 0).argmax())
        rows = np.zeros(self.by.classes.size, np.intp)
        # The first rows nearly always hold every class.
        for codes in self.by.array[:1000], self.by.array:
            rows[codes] = np.arange(len(codes))
            if len(codes) == len(self.by.array) or (codes[rows] == np.arange(len(rows))).all():
                break
        return rows

    def kernel(self, block: Block | None) -> Array:
        means, rows = super().kernel(block), self._representative_rows()
        sample = self.term.values()[rows] if rows.ndim else self.term.section({self.term.axes[0]: int(rows)})
        if not (abs(means - sample) <= 1e-9 * abs(sample)).any():
            return means
        if self.by is None:
            differs = (self.term.values() != sample).T
            varies = (differs if self.weights is None else differs & (self.weights.values() != 0)).any(
                axis=-1
            )
        else:
            varies = np.zeros(self.shape, dtype=bool)
            np.logical_or.at(varies, self.by.array, self.term.values() != sample[self.by.array])
        return np.where(varies, means, sample)

    def is_constant(self) -> bool:
        """Whether every row of nonzero weight has the same value. The term must be one column."""
        with np.errstate(all="ignore"):
            centre = self.values()
        if self.term.section({self.term.axes[0]: int(self._representative_rows())}) != centre:
            return False
        differs = self.term.values() != centre
        return not (differs if self.weights is None else differs & (self.weights.values() != 0)).any()

    def work_exactly(self, at: Position) -> Real:
        worked = super().work_exactly(at)
        if isinstance(worked, float):
            rows = self._representative_rows()
            sample = {**at, self.term.axes[0]: int(rows[at[self.by.classes]] if self.by else rows)}
            if self.term.number(sample) == self.number(at):
                return self.term.exact(sample)
        return worked
