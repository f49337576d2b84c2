"""High-precision evaluation and error estimates for formulas prone to catastrophic cancellation."""

from __future__ import annotations

import math
from decimal import Context, Decimal
from fractions import Fraction

import numpy as np

from metrics_core.engine.arithmetic import Apply, Skill
from metrics_core.engine.axes import Position
from metrics_core.engine.choices import Choice, Same
from metrics_core.engine.exact import Real, difference
from metrics_core.engine.node import Node, graph
from metrics_core.engine.rules import LN, POWER
from metrics_core.engine.sums import Sum

_DIGITS = Context(prec=60)
# A generous bound on the relative error of a formula in which nothing cancels.
_ROUNDING = 1e-14


class HighPrecision(Same):
    """A formula evaluated to sixty digits, since in floats cancellation would leave only rounding error."""

    __slots__ = ()

    def work_exactly(self, at: Position) -> Real:
        if not math.isfinite(computed := self.number(at)):
            return computed
        rough = super().work_exactly(at)
        if isinstance(rough, Fraction):
            return rough
        sizes: list[Fraction] = []
        value = _precise_value(self.operands[0], at, sizes)
        return 0.0 if sizes and abs(value) < sizes[-1] / 10**45 else float(value)


def _decimal(value: Fraction) -> Decimal:
    return _DIGITS.divide(Decimal(value.numerator), Decimal(value.denominator))


def _precise_value(node: Node, at: Position, sizes: list[Fraction]) -> Fraction:
    """A cell's value as a long decimal. `sizes` gathers the powers, whose size bounds their rounding."""
    if isinstance(node, Choice) and node.symbol is None:
        cell = node.chosen(at)
        return _precise_value(cell.quantity, cell.at, sizes)
    if not isinstance(node, Apply) or node.symbol or node.rule.on_fractions is None:
        return Fraction(node.exact(at))
    operands = [_precise_value(operand, at, sizes) for operand in node.operands]
    if node.rule is LN:
        return Fraction(_DIGITS.ln(_decimal(operands[0])))
    if node.rule is POWER:
        sizes.append(Fraction(_DIGITS.power(*map(_decimal, operands))))
        return sizes[-1]
    return Fraction(node.rule.on_fractions(*operands))


def relative_error(result: Node) -> float:
    """An estimate, on the high side, of how far floating point has moved a result. It may be NaN.

    Each subtraction or sum magnifies the error by the size of what went in over the size of what came out.
    """
    error = _ROUNDING
    with np.errstate(all="ignore"):
        for node in graph(result):
            if isinstance(node, Skill):
                error *= 1 + 1 / np.abs(node.values()).min()
            elif type(node) is Sum or (isinstance(node, Apply) and node.rule.on_fractions is difference):
                went_in, came_out = [np.abs(part.values()).sum() for part in (node.operands[0], node)]
                error *= went_in / came_out if went_in > came_out else 1
    return float(error)
