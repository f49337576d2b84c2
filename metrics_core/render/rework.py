"""What a reader would get by redoing a written expression from the numerals as printed."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import reduce

from metrics_core.engine import exact
from metrics_core.engine.exact import Real
from metrics_core.engine.notation import Form, Infix, Math, Number, Over, children

_OPERATORS: dict[str, Callable[[Real, Real], Real]] = {
    "+": operator.add,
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
    "square": lambda value: value * value,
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
    """None if the expression cannot be redone, as when terms are left out."""
    if isinstance(node, Number):
        return node.worth
    values = [value for child in children(node) if (value := rework(child)) is not None]
    if not values or len(values) < len(children(node)):
        return None
    if isinstance(node, Over):
        return values[0] / values[1] if values[1] else math.nan
    if isinstance(node, Infix):
        return reduce(_OPERATORS[node.operator], values)
    assert isinstance(node, Form)
    return _FORMS[node.kind](*values) if node.kind in _FORMS else None


def is_exact(node: Math) -> bool:
    return node.is_exact if isinstance(node, Number) else all(map(is_exact, children(node)))
