"""The line between a long sum and its total, which gives the value of each term."""

from __future__ import annotations

import math
from dataclasses import replace
from fractions import Fraction

from metrics_core.engine.notation import (
    SUM,
    Form,
    Infix,
    Math,
    Number,
    Over,
    children,
    holds,
    holds_fraction,
    infix,
    precedence,
)
from metrics_core.render.numerals import numeral
from metrics_core.render.rework import is_exact, rework

_AROUND_A_SUM = ("group", "minus", "root", "square")
_HARD = ("ln", "exp", "log", "power", "square", "abs", "choose")


def with_terms_worked(node: Math, extra_digits: int, is_in_ratio: bool = False) -> Math | None:
    """None if the terms are plain already. In a ratio, a reader can do the products in their head."""
    match node:
        case Infix() if _is_sum(node):
            is_worth_it = _is_hard(node) or (not is_in_ratio and any(map(_is_product, _terms(node))))
            return _worked(node, extra_digits) if is_worth_it else None
        case Over(top, Number()):
            inner = with_terms_worked(top, extra_digits, is_in_ratio=True)
            return inner and replace(node, top=inner)
        case Form(kind, [rest]) if kind in _AROUND_A_SUM:
            inner = with_terms_worked(rest, extra_digits, is_in_ratio)
            return inner and replace(node, operands=(inner,))
        case Infix("·", [Number() as factor, rest]):
            inner = with_terms_worked(rest, extra_digits, is_in_ratio)
            return inner and replace(node, operands=(factor, inner))
    return None


def _is_sum(node: Math) -> bool:
    return isinstance(node, Infix) and precedence(node) == SUM


def _terms(node: Math) -> list[Math]:
    return [term for part in children(node) for term in _terms(part)] if _is_sum(node) else [node]


def _is_product(node: Math) -> bool:
    return isinstance(node, Infix) and node.operator == "·"


def _is_hard(node: Math) -> bool:
    return (isinstance(node, Form) and node.kind in _HARD) or any(map(_is_hard, children(node)))


def _worked(node: Math, extra_digits: int) -> Math | None:
    if isinstance(node, Number):
        return node
    if isinstance(node, Infix) and _is_sum(node):
        parts = [worked for part in node.operands if (worked := _worked(part, extra_digits))]
        return infix(node.operator, *parts) if len(parts) == len(node.operands) else None
    value = rework(node)
    if value is None or not (isinstance(value, Fraction) or math.isfinite(value)):
        return None
    is_ratio = holds_fraction(node) or holds(node, Over)
    return Number(*numeral(value if is_exact(node) else float(value), is_ratio, extra_digits))
