"""The line between a long sum and its total, which gives the value of each term."""

from __future__ import annotations

import math

from metrics_core.engine.notation import (
    FRACTION,
    FUNCTION,
    GAP,
    OVER,
    SUM,
    Form,
    Infix,
    Math,
    Number,
    Over,
    infix,
    is_exact,
)
from metrics_core.render.numerals import numeral
from metrics_core.render.rework import rework

_AROUND_A_SUM = ("group", "minus", "root", "square")


def with_terms_worked(node: Math, extra_digits: int, is_in_ratio: bool = False) -> Math | None:
    """The expression with each term of its sum worked out, or None if the terms are plain already.

    In a ratio, a reader can do the products in their head.
    """
    if isinstance(node, Infix) and node.precedence == SUM:
        is_worth_it = node.contents & FUNCTION or (not is_in_ratio and _has_product(node))
        return _worked(node, extra_digits) if is_worth_it and not node.contents & GAP else None
    if isinstance(node, Over) and isinstance(node.bottom, Number):
        inner = with_terms_worked(node.top, extra_digits, is_in_ratio=True)
        return inner and Over(inner, node.bottom)
    if isinstance(node, Form) and node.kind in _AROUND_A_SUM:
        inner = with_terms_worked(node.operands[0], extra_digits, is_in_ratio)
        return inner and Form(node.kind, (inner,))
    if isinstance(node, Infix) and node.operator == "·" and len(node.operands) == 2:
        factor, rest = node.operands
        inner = with_terms_worked(rest, extra_digits, is_in_ratio) if isinstance(factor, Number) else None
        return inner and Infix("·", (factor, inner))
    return None


def _has_product(node: Math) -> bool:
    """Whether some term of a sum is a product."""
    if not isinstance(node, Infix):
        return False
    return any(map(_has_product, node.operands)) if node.precedence == SUM else node.operator == "·"


def _worked(node: Math, extra_digits: int) -> Math | None:
    if isinstance(node, Number):
        return node
    if isinstance(node, Infix) and node.precedence == SUM:
        parts = [worked for part in node.operands if (worked := _worked(part, extra_digits))]
        return infix(node.operator, *parts) if len(parts) == len(node.operands) else None
    value = rework(node)
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return None
    is_ratio = bool(node.contents & (FRACTION | OVER))
    return Number(*numeral(value if is_exact(node) else float(value), is_ratio, extra_digits))
