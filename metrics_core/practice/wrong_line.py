"""The line that shows a mistake beside the right working.

A symbol in it has the value that it has on the page. One that the mistake changes is primed, as SD′.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from metrics_core.engine import Axis, Cell, Node
from metrics_core.engine.choices import Same
from metrics_core.engine.substitution import unnamed
from metrics_core.practice.findings import Finding
from metrics_core.render.equations import Equation, equation
from metrics_core.render.writer import RenderContext


def wrong_line(finding: Finding) -> Equation:
    composer = finding.right.composer()
    for step in finding.right.steps:
        composer.section(step)
    in_tables = [cell.quantity for cell in composer.context.cells.values()]
    page = [node for node in dict.fromkeys([*finding.right.quantities, *in_tables]) if node.symbol]
    return equation(_subject(finding), RenderContext(is_primed=lambda cell: _is_changed(cell, page)))


def _subject(finding: Finding) -> Cell:
    """Another quantity that was given for the score is shown as itself, and not under the score's name."""
    cell = finding.departure().wrong
    node = cell.quantity
    if node is not finding.wrong.quantity or not finding.replaces_score:
        return cell
    if isinstance(node, Same) and node.operands[0].symbol:
        return Cell(node.operands[0], cell.at)
    is_renamed = finding.mistake.kind == "other" and node.symbol == finding.asked.quantity.symbol
    return Cell(unnamed(node), cell.at) if is_renamed and node.operands else cell


def _subscripts(node: Node) -> list[str | Axis]:
    symbol = node.symbol
    assert symbol
    axes = [] if symbol.is_index else [axis for axis in node.axes if axis.letter]
    return [*filter(None, [symbol.suffix]), *symbol.owner, *axes]


def _is_changed(cell: Cell, page: Sequence[Node]) -> bool:
    """Whether the page may use this cell's name for another number."""
    if cell.quantity in page:
        return False
    namesakes = [node for node in page if _is_namesake(cell.quantity, node)]
    return bool(namesakes) and not any(_agrees(cell, node) for node in namesakes)


def _is_namesake(first: Node, second: Node) -> bool:
    assert first.symbol and second.symbol
    ours, theirs = _subscripts(first), _subscripts(second)
    if (first.symbol.text, len(ours)) != (second.symbol.text, len(theirs)):
        return False
    return first.symbol.suffix == second.symbol.suffix and all(
        a == b for a, b in zip(ours, theirs, strict=True) if isinstance(a, str) and isinstance(b, str)
    )


def _agrees(cell: Cell, other: Node) -> bool:
    """Whether `other` has the same value in the same place: all along any axis that a Σ runs over."""
    node = cell.quantity
    if node.shape != other.shape:
        is_single = math.prod(node.shape) == math.prod(other.shape) == 1
        return is_single and bool(np.isclose(node.values().item(), other.values().item(), 1e-9, 0))
    pairs = [(ours, theirs) for ours, theirs in zip(node.axes, other.axes, strict=True) if ours in cell.at]
    if any(ours.letter and ours.name(cell.at[ours]) != theirs.name(cell.at[ours]) for ours, theirs in pairs):
        return False
    there = other.section({theirs: cell.at[ours] for ours, theirs in pairs})
    return np.allclose(node.section(cell.at), there, 1e-9, 0, equal_nan=True)
