"""The short working of a key, in lines of plain text, and what its symbols stand for."""

from __future__ import annotations

import re

from metrics_core.engine import Cell, Node
from metrics_core.engine.arithmetic import Apply
from metrics_core.engine.node import graph
from metrics_core.locales import Phrase, lookup, plain
from metrics_core.metrics.costs.expected import Costed
from metrics_core.practice.exercise import Exercise, Group
from metrics_core.render.equations import equation
from metrics_core.render.steps import meaning_of
from metrics_core.render.text import equation_text, math_text
from metrics_core.render.writer import RenderContext, Writer

# Every course has these, so they are given without their meaning or their arithmetic.
_FAMILIAR = ("tp", "fp", "fn", "tn", "precision", "recall")


def _last_worked(exercise: Exercise) -> Node:
    """The score, or the one list's own if the score is only the mean of that."""
    score, rows = exercise.derivation.score, exercise.derivation.rows
    if rows.size > 1:
        return score
    own = [node for node in graph(score) if node.symbol and node.axes == (rows,)]
    return own[-1] if own and own[-1].number({rows: 0}) == float(exercise.derivation) else score


def _steps(exercise: Exercise) -> list[Group]:
    ends = _last_worked(exercise), exercise.derivation.score
    return [group for group in exercise.groups if group.quantity not in ends]


def _is_familiar(node: Node) -> bool:
    return node.symbol is not None and node.symbol.id in _FAMILIAR


def _has_arithmetic(node: Node, exercise: Exercise) -> bool:
    """Whether it is worked out from earlier steps or from a row's numbers, and not just counted."""
    if _is_familiar(node):
        return False
    is_of_a_row = isinstance(node, Apply) and node.axes == (exercise.derivation.rows,)
    return is_of_a_row or any(step in exercise.steps for step in graph(node)[:-1])


def _cost_lines(exercise: Exercise, costed: Costed, lang: str) -> list[str]:
    """By hand, each cell's count is multiplied by its cost. Nobody totals the classes first."""
    counts, costs = costed.matrix.counts.values().flat, costed.costs.array.flat
    terms = [
        f"{count:.0f} × {f'{cost:.15g}' if cost > 0 else f'(−{-cost:.15g})'}"
        for count, cost in zip(counts, costs, strict=True)
        if cost
    ]
    last = equation_text(equation(Cell(exercise.derivation.score, {}), RenderContext()), lang)
    # What follows the name and the formula.
    result = re.split(" (?=[=≈])", last, maxsplit=2)[-1]
    numbers = f"({' + '.join(terms) or 0}) / {costed.matrix.total.number({}):.0f}"
    return [f"{lookup('homework.mean_cost', lang)} = {numbers} {result}"]


def short_working(exercise: Exercise, lang: str) -> list[str]:
    """Formula = numbers = result for the answer and for the first number of each step; then the others."""
    if isinstance(basis := exercise.derivation.basis, Costed):
        return _cost_lines(exercise, basis, lang)
    context, score = RenderContext(), _last_worked(exercise)
    symbols, numerals = Writer(context, symbolic=True), Writer(context)

    def stated(cell: Cell) -> str:
        name, value = symbols.operand(cell.quantity, cell.at), numerals.operand(cell.quantity, cell.at)
        sign = "=" if getattr(value, "is_exact", True) else "≈"
        return f"{math_text(name, lang)} {sign} {math_text(value, lang)}"

    lines: list[list[str]] = [[]]
    for group in _steps(exercise):
        first, *rest = group.cells
        if _has_arithmetic(group.quantity, exercise):
            lines.append([equation_text(equation(first, context), lang), *map(stated, rest)])
        else:
            lines[-1] += map(stated, group.cells)
    lines.append([equation_text(equation(Cell(score, dict.fromkeys(score.axes, 0)), context), lang)])
    return [lookup("homework.comma", lang).join(line) for line in lines if line]


def symbol_meanings(exercise: Exercise, lang: str) -> list[str]:
    """An exam has no steps to define them."""
    if isinstance(exercise.derivation.basis, Costed):
        return []
    writer, said = Writer(RenderContext(), symbolic=True), list[str]()
    for group in _steps(exercise):
        node, at = group.quantity, group.cells[0].at
        if not _is_familiar(node):
            name = math_text(writer.operand(node, at), lang)
            line = plain(
                Phrase(
                    "homework.symbol", name=name.partition("[")[0] if at else name, meaning=meaning_of(node)
                ),
                lang,
            )
            subscript = lookup("blanks.subscript", lang).get("_".join(axis.kind for axis in node.axes))
            said.append(lookup("homework.gap", lang).join(filter(None, (line, subscript))))
    return list(dict.fromkeys(said))
