"""The default steps of a formula: one for each named quantity, in the order that they are needed."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from metrics_core.custom.operations import Cases
from metrics_core.custom.value import FormulaError, symbol_of
from metrics_core.engine import Constant, Data, Fold, Node, Quantity
from metrics_core.engine.node import graph
from metrics_core.locales import Text, Variable
from metrics_core.render.steps import Lines, Notice, Step

_SPARE_LETTERS = "abcdghkmuv"


def _role(node: Node, result: Node) -> str:
    """The id of a quantity's step."""
    if node is result:
        return "custom.result"
    return "custom.each_sample" if _is_for_each_sample(node) else "custom.summary"


def _is_for_each_sample(node: Node) -> bool:
    return any(axis.kind != "class" for axis in node.axes)


def _is_weighted(node: Node) -> bool:
    """Whether it takes the count of each cell of a typed matrix."""
    return any(part.symbol and part.symbol.tone == "weight" for part in node.operands)


def _needs_a_name(operand: Node, node: Node) -> bool:
    """A sum's terms get lines of their own, as do a choice, its test, and a sum that each sample uses."""
    if operand.symbol or isinstance(operand, Data):
        return False
    if isinstance(node, Fold):
        return not _is_weighted(operand)
    if _is_weighted(node):
        return _is_for_each_sample(operand)
    if isinstance(node, Cases):
        if operand is node.operands[2]:
            return True
    elif isinstance(operand, Cases):
        return True
    is_summary = not operand.axes and any(isinstance(behind, Fold) for behind in graph(operand))
    return is_summary and _is_for_each_sample(node)


def name_the_rest(result: Quantity, given: Collection[Node]) -> None:
    """Give a symbol to whatever must have a line of its own, and a meaning to every symbol."""
    hidden = set(graph(*given)).difference(given)
    nodes = [node for node in graph(result) if node not in hidden]
    taken: dict[tuple[str, str], Node] = {}
    for node in nodes:
        if (symbol := node.symbol) and taken.setdefault((symbol.text, symbol.suffix), node) is not node:
            raise FormulaError(f"Two quantities are both called {symbol.text}. Give one another name.")
    spare = (f"{letter}{number or ''}" for number in count() for letter in _SPARE_LETTERS)
    for node in nodes:
        for operand in () if node in given else node.operands:
            if _needs_a_name(operand, node):
                operand.named(symbol_of(next(name for name in spare if (name, "") not in taken)))
    for node in nodes:
        if node.symbol and node.symbol.meaning == Text(""):
            node.named(replace(node.symbol, meaning=Text.at(f"{_role(node, result)}.symbol")))


def default_steps(result: Quantity, given: Collection[Node]) -> Iterator[Step]:
    """`given` are the function's arguments, which earlier steps have shown."""
    known = set(graph(*given))
    for node in graph(result):
        if (symbol := node.symbol) and node not in known and not isinstance(node, Data | Constant):
            id = _role(node, result)
            is_explained = symbol.meaning not in (None, Text.at(f"{id}.symbol"))
            meaning = symbol.meaning if is_explained else Text.at(f"{id}.unexplained")
            notices = [Notice("no_finite_value")] if node is result and not _is_finite(node) else []
            yield Step(id, Lines(node), *notices, name=Variable(symbol.text, symbol.suffix), meaning=meaning)


def _is_finite(node: Node) -> bool:
    with np.errstate(all="ignore"):
        return bool(np.isfinite(node.values()).all())
