"""The two-term cross-entropy of a binary outcome."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from metrics_core.engine import exact, rules
from metrics_core.engine.arithmetic import Apply, Quantity
from metrics_core.engine.axes import Position
from metrics_core.engine.choices import Same
from metrics_core.engine.exact import Real
from metrics_core.engine.node import Array, Block, Cell, Node, NotationWriter
from metrics_core.engine.notation import Form, Math, Number, infix

_SAME_TO = 1e-12


def _on_arrays(y: Array, p: Array, not_p: Array) -> Array:
    # One term is multiplied by 0, so its logarithm is never taken.
    kept = np.where(y, p, not_p)
    return np.asarray(np.negative(np.log(kept, out=kept), out=kept))


def _on_fractions(y: Real, p: Real, not_p: Real) -> Real:
    return -exact.ln(p if y else not_p)


def _notation(y: Math, p: Math, not_p: Math) -> Math:
    first = infix("·", y, Form("ln", (p,)))
    second = infix("·", infix("−", Number("1"), y), Form("ln", (not_p,)))
    return rules.NEGATE.notation(infix("+", first, second))


_RULE = rules.Rule(_on_arrays, _on_fractions, _notation)


class BinaryCrossEntropy(Apply):
    """−(y·ln p + (1 − y)·ln `not_p`), where each y is 0 or 1."""

    __slots__ = ()

    def __init__(self, y: Quantity, p: Quantity, not_p: Quantity) -> None:
        Node.__init__(self, y.axes, (y, p, not_p))
        self.rule = _RULE

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        y, p, not_p = self.operands
        return [(y, wanted), (p, wanted), (not_p, wanted & (y.values() == 0))]

    def simplified(self, writer: NotationWriter, at: Position) -> Math:
        y, p, not_p = self.operands
        return rules.NEGATE.notation(Form("ln", (writer.operand(p if y.number(at) else not_p, at),)))


class GivenComplement(Same):
    """A probability `given` beside p. It is written as 1 − p wherever the two do add up to 1."""

    __slots__ = ()

    def __init__(self, p: Quantity, given: Quantity) -> None:
        Node.__init__(self, given.axes, (1 - p, given))

    def kernel(self, block: Block | None) -> Array:
        return self.operands[1].values(block)

    def chosen(self, at: Position) -> Cell:
        complement, given = self.operands
        value = given.exact(at)
        return Cell(complement if math.isclose(complement.exact(at), value, rel_tol=_SAME_TO) else given, at)
