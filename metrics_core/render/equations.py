"""One line of working: name = formula = numbers = result, with ≈ wherever something was rounded."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from metrics_core.engine import Cell, Constant, Data, Divide, Node
from metrics_core.engine.choices import Choice, unstacked
from metrics_core.engine.exact import Real
from metrics_core.engine.notation import (
    Gap,
    Math,
    Name,
    Number,
    Over,
    Undefined,
    Words,
    children,
    holds,
    holds_fraction,
)
from metrics_core.render.numerals import exact_decimal, exact_fraction, last_place, numeral, rounded
from metrics_core.render.rework import is_exact, rework
from metrics_core.render.terms import with_terms_worked
from metrics_core.render.writer import RenderContext, Writer

_MOST_EXTRA_DIGITS = 24
_MOST_DIGITS_FOR_TERMS = 2


@dataclass(frozen=True, slots=True)
class Equation:
    """`relations[i]` stands between `sides[i]` and the next: =, ≈, or → for a value set by convention."""

    sides: tuple[Math, ...]
    relations: tuple[str, ...]
    # The sides from here on state the result.
    result_from: int
    # The sides before here pose the problem without giving its answer away.
    posed: int
    cell: str
    caption: tuple[object, ...] = ()


def equation(cell: Cell, context: RenderContext, with_working: bool = True) -> Equation:
    cell = unstacked(cell)
    quantity, at = cell.quantity, cell.at
    sides = [Writer(context, symbolic=True).operand(quantity, at)] if quantity.symbol else []
    results = _results(cell, context)
    is_convention = _divides_by_zero(cell)
    posed = len(sides)
    if with_working and not isinstance(quantity, Data | Constant):
        formula = quantity.write(Writer(context, symbolic=True), at)
        if holds(formula, Name) and not (sides and holds(formula, Gap)):
            sides.append(formula)
        posed = len(sides) + 1
        sides += _substituted(cell, context, is_convention)
        # A side that only restates the result gives way to it.
        if not is_convention and len(sides) > 1 and _bare(sides[-1]) in [_bare(result) for result in results]:
            sides.pop()
    result_from = len(sides)
    sides += results
    relations = ["=" if is_exact(left) and is_exact(right) else "≈" for left, right in pairwise(sides)]
    if is_convention and with_working:
        relations[result_from - 1] = "→"
    return Equation(tuple(sides), tuple(relations), result_from, min(posed, result_from), cell.key)


def _divides_by_zero(cell: Cell) -> bool:
    quantity = cell.quantity
    if isinstance(quantity, Choice):
        chosen = quantity.chosen(cell.at)
        return chosen.quantity.symbol is None and _divides_by_zero(chosen)
    return isinstance(quantity, Divide) and quantity.is_undefined(cell.at)


def _results(cell: Cell, context: RenderContext) -> list[Math]:
    """The value as a fraction where that helps, then as a decimal."""
    value = cell.quantity.exact(cell.at)
    written = (
        Writer(context).operand(cell.quantity, cell.at) if cell.quantity.symbol else Number(*numeral(value))
    )
    if not isinstance(written, Number):
        return [written]
    decimal = exact_decimal(value)
    as_decimal = replace(written, text=decimal or rounded(value), is_exact=decimal is not None)
    return [written, as_decimal] if written.text == exact_fraction(value) else [as_decimal]


def _substituted(cell: Cell, context: RenderContext, is_convention: bool) -> list[Math]:
    """The formula in numbers, with as many digits as it takes for a reader to reach the result."""
    value = cell.quantity.exact(cell.at)
    for extra_digits in range(_MOST_EXTRA_DIGITS + 1):
        writer = Writer(context, extra_digits=extra_digits)
        numbers = cell.quantity.write(writer, cell.at)
        sides = [numbers, *_reduced(cell, numbers, writer)]
        if is_convention or all(is_exact(side) or _reaches(side, value) for side in sides):
            break
    return sides if is_convention else [numbers, *_term_by_term(numbers, value, extra_digits), *sides[1:]]


def _term_by_term(numbers: Math, value: Real, extra_digits: int) -> list[Math]:
    """A sum again, once each term has been worked out, if that takes no more than a few digits."""
    for digits in range(extra_digits, extra_digits + _MOST_DIGITS_FOR_TERMS + 1):
        side = with_terms_worked(numbers, digits)
        if side is None or (isinstance(value, Fraction) and is_exact(numbers) and not is_exact(side)):
            break
        if is_exact(side) or _reaches(side, value):
            return [side]
    return []


def _reduced(cell: Cell, numbers: Math, writer: Writer) -> list[Math]:
    """A ratio again, once its top and bottom have been worked out."""
    quantity = cell.quantity
    if not isinstance(quantity, Divide) or not isinstance(numbers, Over) or quantity.symbol is None:
        return []
    if not children(numbers.top) and not children(numbers.bottom):
        return []
    top, bottom = [_worked_out(operand, cell, writer) for operand in quantity.operands]
    if top is None or bottom is None:
        return []
    has_fractions = holds_fraction(numbers) or (quantity.symbol.is_ratio and holds(numbers.top, Over))
    mixes_forms = "." in top.text + bottom.text and has_fractions
    return [] if mixes_forms and not holds(numbers, Gap) else [Over(top, bottom)]


def _worked_out(operand: Node, cell: Cell, writer: Writer) -> Number | None:
    value = operand.exact(cell.at)
    if isinstance(value, float) and not math.isfinite(value):
        return None
    decimal = exact_decimal(value)
    if not decimal and exact_fraction(value):
        return None
    # The top and the bottom have no name, but a reader can still ask where they came from.
    part = Cell(operand, cell.at)
    key = part.key or (
        "" if isinstance(operand, Constant) else f"{cell.key}/{cell.quantity.operands.index(operand)}"
    )
    if key:
        writer.context.cells.setdefault(key, part)
    return Number(decimal or rounded(value, writer.extra_digits), bool(decimal), key)


def _reaches(side: Math, value: Real) -> bool:
    redone = rework(side)
    if redone is None or (isinstance(value, float) and not math.isfinite(value)):
        return True
    if isinstance(redone, float) and not math.isfinite(redone):
        return False
    result = Number(rounded(value))
    return abs(Fraction(redone) - result.worth) <= last_place(result.text)


def _bare(node: Math) -> str | None:
    """The text of a lone numeral or a plain fraction."""
    if isinstance(node, Over) and isinstance(node.top, Number) and isinstance(node.bottom, Number):
        return f"{node.top.text}/{node.bottom.text}"
    return node.text if isinstance(node, Number | Words | Undefined) else None
