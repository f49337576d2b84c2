"""What a reader would get by redoing a written expression from the numerals as printed."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import reduce

from metrics_core.engine import exact
from metrics_core.engine.exact import Real
from metrics_core.engine.notation import GAP, Form, Infix, Math, Number, Over

_OPERATORS: dict[str, Callable[[Real, Real], Real]] = {
    "+": exact.add,
    "−": operator.sub,
    "·": operator.mul,
    ">": operator.gt,
    "<": operator.lt,
    "≤": operator.le,
    "≥": operator.ge,
    "=": operator.eq,
    "≠": operator.ne,
}
_FORMS: dict[str, Callable[..., Real]] = {
    "group": operator.pos,
    "test": Fraction,
    "minus": operator.neg,
    "abs": abs,
    "square": lambda value: exact.multiply(value, value),
    "root": exact.sqrt,
    "ln": exact.ln,
    "exp": exact.exp,
    "log": exact.log,
    "power": exact.power,
    "choose": lambda size, chosen: Fraction(math.comb(int(size), int(chosen))),
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
}


def rework(node: Math) -> Real | None:
    """The value of an expression's numerals, or None if it has none, as when terms are left out."""
    if isinstance(node, Number):
        return node.worth
    if not node.operands or node.contents & GAP:
        return None
    values = []
    for operand in node.operands:
        if (value := rework(operand)) is None:
            return None
        values.append(value)
    if isinstance(node, Over):
        return exact.divide(*values) if values[1] else math.nan
    if isinstance(node, Infix):
        return reduce(_OPERATORS[node.operator], values)
    assert isinstance(node, Form)
    return _FORMS[node.kind](*values) if node.kind in _FORMS else None
