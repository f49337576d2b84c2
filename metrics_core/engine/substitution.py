"""The same graph with some quantities replaced, for mistakes and for carrying a slip forward."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import TypeVar

from metrics_core.engine.node import Node, graph

N = TypeVar("N", bound=Node)


@cache
def _slots(kind: type) -> tuple[str, ...]:
    return tuple([slot for base in kind.__mro__ for slot in getattr(base, "__slots__", ())])


def _rewired(node: N, replacements: Mapping[Node, Node]) -> N:
    """A copy that reads the replacements of its operands, and remembers nothing."""
    kind: type = type(node)
    twin: N = object.__new__(kind)
    if hasattr(node, "__dict__"):
        vars(twin).update(vars(node))
    for slot in _slots(kind):
        value = getattr(node, slot)
        if isinstance(value, Node):
            value = replacements.get(value, value)
        setattr(twin, slot, {} if isinstance(value, dict) else value)
    twin.operands = tuple([replacements.get(operand, operand) for operand in node.operands])
    if twin.operands != node.operands:
        twin.stored = None
    return twin


def unnamed(node: N) -> N:
    """The same quantity, written out in full wherever it is used."""
    twin = _rewired(node, {})
    twin.symbol = None
    return twin


def rebuild(node: Node, replacements: dict[Node, Node]) -> None:
    """Add a node to `replacements`, if any of its operands is there."""
    if node not in replacements and not replacements.keys().isdisjoint(node.operands):
        replacements[node] = _rewired(node, replacements)


def substituted(result: Node, replacements: Mapping[Node, Node]) -> Node:
    """The graph with nodes replaced by others on the same axes. Unaffected nodes are shared."""
    rebuilt = dict(replacements)
    for node in graph(result):
        rebuild(node, rebuilt)
    return rebuilt.get(result, result)
