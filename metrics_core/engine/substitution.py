"""The same graph with some quantities replaced, for mistakes and for carrying a slip forward."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from typing import TypeVar

from metrics_core.engine.node import Node, graph

N = TypeVar("N", bound=Node)


def _rewired(node: N, replacements: Mapping[Node, Node]) -> N:
    """A copy that reads the replacements of its operands, and remembers nothing."""
    twin = copy.copy(node)
    for slot in [slot for kind in type(node).__mro__ for slot in getattr(kind, "__slots__", ())]:
        value = getattr(node, slot)
        if isinstance(value, Node):
            setattr(twin, slot, replacements.get(value, value))
        elif isinstance(value, dict):
            setattr(twin, slot, {})
    twin.operands = tuple(replacements.get(operand, operand) for operand in node.operands)
    if twin.operands != node.operands:
        twin.stored = None
    return twin


def unnamed(node: N) -> N:
    """The same quantity, written out in full wherever it is used."""
    twin = _rewired(node, {})
    twin.symbol = None
    return twin


def substituted(result: Node, replacements: Mapping[Node, Node]) -> Node:
    """The graph with nodes replaced by others on the same axes. Unaffected nodes are shared."""
    rebuilt = dict(replacements)
    for node in graph(result):
        if node not in rebuilt and any(operand in rebuilt for operand in node.operands):
            rebuilt[node] = _rewired(node, rebuilt)
    return rebuilt.get(result, result)
