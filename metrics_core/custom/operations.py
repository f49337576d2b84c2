"""The engine's operations, made safe for any formula: tests add up as 0 and 1, and no product overflows."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np

from metrics_core.engine import Array, Quantity, Where, exact, rules
from metrics_core.engine.arithmetic import Apply
from metrics_core.engine.node import Block
from metrics_core.engine.notation import Math, Number, infix
from metrics_core.engine.rules import Rule
from metrics_core.render.general import GeneralWriter, Indices


def _in_floats(rule: Rule, work: np.ufunc) -> Rule:
    return replace(rule, on_arrays=partial(work, dtype=float))


ADD = _in_floats(rules.ADD, np.add)
SUBTRACT = _in_floats(rules.SUBTRACT, np.subtract)
NEGATE = _in_floats(rules.NEGATE, np.negative)
SQUARE = _in_floats(rules.SQUARE, np.square)
POWER = _in_floats(rules.POWER, np.power)
ROOT = _in_floats(rules.ROOT, np.sqrt)
EXP = _in_floats(rules.EXP, np.exp)
# The engine's own logarithm is for probabilities, and takes anything below 0 as 0.
LN = replace(
    _in_floats(rules.LN, np.log),
    on_fractions=lambda value: np.nan if value < 0 else exact.ln(value),
)
_OPPOSITES = (rules.EQUAL, rules.UNEQUAL), (rules.LESS, rules.AT_LEAST), (rules.GREATER, rules.AT_MOST)
OPPOSITE = {rule: other for pair in _OPPOSITES for rule, other in (pair, pair[::-1])}


class Comparison(Apply):
    """A test that settles a near tie in fractions, so that 0.4 − 0.3 ≤ 0.1 holds as it does on paper."""

    __slots__ = ()

    def kernel(self, block: Block | None) -> Array:
        left, right = np.broadcast_arrays(*[operand.spread(self.axes, block) for operand in self.operands])
        verdicts = np.array(self.rule.on_arrays(left, right))
        is_near = (left != right) & np.isclose(left, right, rtol=1e-6, atol=1e-9)
        first = block.rows.start if block else 0
        for place in np.flatnonzero(is_near).tolist():
            at = dict.fromkeys(self.axes, first + place)
            verdicts.flat[place] = self.rule.on_arrays(*[operand.exact(at) for operand in self.operands])
        return verdicts


class Cases(Where):
    """One of two values. Unlike `Where`, both belong to the definition."""

    __slots__ = ()


@GeneralWriter.formula.register(Cases)
def _both_cases(writer: GeneralWriter, node: Cases, indices: Indices) -> Math:
    then, otherwise, test = [writer.operand(operand, indices) for operand in node.operands]
    return infix("+", infix("·", test, then), infix("·", infix("−", Number("1"), test), otherwise))


def is_test(quantity: Quantity) -> bool:
    """Whether its values are true and false."""
    if not isinstance(quantity, Apply):
        return False
    joins = quantity.rule in (rules.MULTIPLY, rules.MAXIMUM, rules.MINIMUM)
    return quantity.rule.on_fractions is None or (joins and all(map(is_test, quantity.operands)))  # type: ignore[arg-type]
