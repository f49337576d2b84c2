"""The geometric mean of a few numbers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

import numpy as np

from metrics_core.engine import exact
from metrics_core.engine.arithmetic import Quantity
from metrics_core.engine.axes import Position
from metrics_core.engine.node import Array, Block, NotationWriter
from metrics_core.engine.notation import Form, Math, Number, Over, infix
from metrics_core.engine.sums import Fold


def root_of_product(factors: Sequence[Math]) -> Math:
    product, count = infix("·", *factors), len(factors)
    if count <= 2:
        return product if count == 1 else Form("root", (product,))
    return Form("power", (Form("group", (product,)), Over(Number("1"), Number(str(count)))))


class GeometricMean(Fold):
    """The nth root of the product of a quantity's n cells."""

    __slots__ = ()

    def __init__(self, term: Quantity) -> None:
        super().__init__((term,), term.axes[0])

    def fold(self, block: Block | None) -> Array:
        return np.asarray(self.operands[0].values().prod() ** (1 / self.over.size))

    def work_exactly(self, at: Position) -> exact.Real:
        factors = [self.operands[0].exact({self.over: place}) for place in range(self.over.size)]
        return exact.power(reduce(exact.multiply, factors), exact.fraction(1, self.over.size))

    def write(self, writer: NotationWriter, at: Position) -> Math:
        return root_of_product(self.terms(writer, at))
