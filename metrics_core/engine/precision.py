"""Formulas whose terms nearly cancel."""

from __future__ import annotations

import math
from decimal import Context, Decimal
from fractions import Fraction

from metrics_core.engine.arithmetic import Apply
from metrics_core.engine.axes import Position
from metrics_core.engine.choices import Choice, Same
from metrics_core.engine.exact import Real
from metrics_core.engine.node import Node
from metrics_core.engine.rules import LN, POWER

_DIGITS = Context(prec=60)


class Delicate(Same):
    """Works its formula to sixty digits, since floats would leave only rounding for the reader to see."""

    __slots__ = ()

    def work_exactly(self, at: Position) -> Real:
        if not math.isfinite(computed := self.number(at)):
            return computed
        rough = super().work_exactly(at)
        if isinstance(rough, Fraction):
            return rough
        sizes: list[Fraction] = []
        value = _finely(self.operands[0], at, sizes)
        return 0.0 if sizes and abs(value) < sizes[-1] / 10**45 else float(value)


def _decimal(value: Fraction) -> Decimal:
    return _DIGITS.divide(Decimal(value.numerator), Decimal(value.denominator))


def _finely(node: Node, at: Position, sizes: list[Fraction]) -> Fraction:
    """`sizes` gathers the powers, whose size bounds their rounding."""
    if isinstance(node, Choice) and node.symbol is None:
        cell = node.chosen(at)
        return _finely(cell.quantity, cell.at, sizes)
    if not isinstance(node, Apply) or node.symbol or node.rule.on_fractions is None:
        return Fraction(node.exact(at))
    operands = [_finely(operand, at, sizes) for operand in node.operands]
    if node.rule is LN:
        return Fraction(_DIGITS.ln(_decimal(operands[0])))
    if node.rule is POWER:
        sizes.append(Fraction(_DIGITS.power(*map(_decimal, operands))))
        return sizes[-1]
    return Fraction(node.rule.on_fractions(*operands))
