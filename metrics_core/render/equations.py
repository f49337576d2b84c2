"""One line of working: name = formula = numbers = result, with ≈ wherever something was rounded."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from metrics_core.engine import Cell, Constant, Data, Divide
from metrics_core.engine.arithmetic import Apply
from metrics_core.engine.choices import Choice, unstacked
from metrics_core.engine.exact import Real
from metrics_core.engine.notation import (
    FRACTION,
    GAP,
    NAME,
    OVER,
    ROUNDED,
    Math,
    Number,
    Over,
    Undefined,
    Words,
    is_exact,
)
from metrics_core.engine.ops.restated import Restated
from metrics_core.render.numerals import exact_decimal, exact_fraction, is_within_last_place, numeral, rounded
from metrics_core.render.rework import rework
from metrics_core.render.terms import with_terms_worked
from metrics_core.render.writer import RenderContext, Writer

_MOST_EXTRA_DIGITS = 24
_MOST_DIGITS_FOR_TERMS = 2


@dataclass(slots=True)
class Chain:
    """A chain of sides. Between each and the next stands =, ≈, or → for a value set by convention."""

    sides: tuple[Math, ...]
    relations: tuple[str, ...]
    # The sides from here on state the result.
    result_from: int


@dataclass(slots=True)
class Equation(Chain):
    """A chain that works out one number."""

    # The sides before here pose the problem without giving its answer away.
    posed: int
    subject: Cell
    caption: tuple[object, ...] = ()

    @property
    def cell(self) -> str:
        """The key of the number that the line works out."""
        return self.subject.key


def equation(cell: Cell, context: RenderContext, with_working: bool = True) -> Equation:
    cell = unstacked(cell)
    quantity, at = cell.quantity, cell.at
    symbols, numerals, value = Writer(context, symbolic=True), Writer(context), quantity.exact(at)
    sides = [symbols.operand(quantity, at)] if quantity.symbol else []
    results = _results(numerals.operand(quantity, at) if quantity.symbol else Number(*numeral(value)), value)
    is_convention = with_working and _divides_by_zero(cell)
    posed = len(sides)
    if with_working and not isinstance(quantity, (Data, Constant)):
        formula = quantity.write(symbols, at)
        if formula.contents & NAME and not (sides and formula.contents & GAP):
            sides.append(formula)
        posed = len(sides) + 1
        sides += _substituted(cell, value, numerals, is_convention)
        # A side that only restates the result gives way to it.
        if not is_convention and len(sides) > 1 and _bare(sides[-1]) in map(_bare, results):
            sides.pop()
    result_from = len(sides)
    sides += results
    relations = [
        "≈" if (left.contents | right.contents) & ROUNDED else "=" for left, right in pairwise(sides)
    ]
    if is_convention:
        relations[result_from - 1] = "→"
    return Equation(tuple(sides), tuple(relations), result_from, min(posed, result_from), cell)


def _divides_by_zero(cell: Cell) -> bool:
    quantity = cell.quantity
    if isinstance(quantity, Choice):
        chosen = quantity.chosen(cell.at)
        return chosen.quantity.symbol is None and _divides_by_zero(chosen)
    return isinstance(quantity, Divide) and quantity.is_undefined(cell.at)


def _results(written: Math, value: Real) -> list[Math]:
    """The value as a fraction where that helps, then as a decimal."""
    if not isinstance(written, Number) or not written.contents & FRACTION:
        return [written]
    decimal = exact_decimal(value)
    return [written, written.respelled(decimal or rounded(value), decimal is not None)]


def _substituted(cell: Cell, value: Real, writer: Writer, is_convention: bool) -> list[Math]:
    """The formula in numbers, with as many digits as it takes for a reader to reach the result."""
    while True:
        numbers = cell.quantity.write(writer, cell.at)
        reduced = _reduced(cell, numbers, writer)
        is_reached = is_convention or (_reaches(numbers, value) and (not reduced or _reaches(reduced, value)))
        if is_reached or writer.extra_digits == _MOST_EXTRA_DIGITS:
            break
        writer = Writer(writer.context, extra_digits=writer.extra_digits + 1)
    terms = cell.quantity.simplified(writer, cell.at) if isinstance(cell.quantity, Apply) else None
    if terms is None and not is_convention:
        terms = _term_by_term(numbers, value, writer.extra_digits)
    return list(filter(None, (numbers, terms, reduced)))


def _term_by_term(numbers: Math, value: Real, extra_digits: int) -> Math | None:
    """The sum with each term worked out, if that takes no more than a few extra digits."""
    for digits in range(extra_digits, extra_digits + _MOST_DIGITS_FOR_TERMS + 1):
        side = with_terms_worked(numbers, digits)
        if side is None or (is_exact(numbers) and not is_exact(side) and isinstance(value, Fraction)):
            break
        if _reaches(side, value):
            return side
    return None


def _reduced(cell: Cell, numbers: Math, writer: Writer) -> Over | None:
    """The ratio with its top and bottom worked out."""
    symbol = cell.quantity.symbol
    ratio = cell.quantity.chosen(cell.at) if isinstance(cell.quantity, Restated) else cell
    if not isinstance(numbers, Over) or not isinstance(ratio.quantity, Divide) or symbol is None:
        return None
    if not numbers.top.operands and not numbers.bottom.operands:
        return None
    key = cell.key
    top, bottom = _worked_out(ratio, 0, key, writer), _worked_out(ratio, 1, key, writer)
    if top is None or bottom is None:
        return None
    has_fractions = numbers.contents & FRACTION or (symbol.is_ratio and numbers.top.contents & OVER)
    mixes_forms = "." in top.text + bottom.text and has_fractions
    return None if mixes_forms and not numbers.contents & GAP else Over(top, bottom)


def _worked_out(cell: Cell, place: int, ratio_key: str, writer: Writer) -> Number | None:
    """The top or the bottom of a ratio as a decimal, unless it reads better as a fraction."""
    operand = cell.quantity.operands[place]
    value = operand.exact(cell.at)
    if isinstance(value, float) and not math.isfinite(value):
        return None
    decimal = exact_decimal(value)
    if not decimal and exact_fraction(value):
        return None
    # The top and the bottom have no name, but a reader can still ask where they came from.
    part = Cell(operand, cell.at)
    key = part.key or ("" if isinstance(operand, Constant) else f"{ratio_key}/{place}")
    if key:
        writer.context.cells.setdefault(key, part)
    return Number(decimal or rounded(value, writer.extra_digits), bool(decimal), key)


def _reaches(side: Math, value: Real) -> bool:
    """Whether a reader who redoes the side gets the value, to the last place that is shown."""
    redone = rework(side) if side.contents & ROUNDED else None
    if redone is None or (isinstance(value, float) and not math.isfinite(value)):
        return True
    if isinstance(redone, float) and not math.isfinite(redone):
        return False
    return is_within_last_place(redone, rounded(value))


def _bare(node: Math) -> str | None:
    """The text of a lone numeral or a plain fraction."""
    if isinstance(node, Over) and isinstance(node.top, Number) and isinstance(node.bottom, Number):
        return f"{node.top.text}/{node.bottom.text}"
    return node.text if isinstance(node, (Number, Words, Undefined)) else None
