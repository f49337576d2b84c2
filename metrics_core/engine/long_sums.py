"""Adding up a long column. That is bound by memory, so a term's last operation is folded into the sum."""

from __future__ import annotations

import numpy as np

from metrics_core.engine.arithmetic import Apply
from metrics_core.engine.axes import BLOCK_CELLS
from metrics_core.engine.choices import Same
from metrics_core.engine.cores import parallel_map
from metrics_core.engine.node import Array, Block, Node
from metrics_core.engine.rules import DIVIDE, LN, LOG1P_DIFFERENCE, MULTIPLY, POWER, SQUARE

# A longer dot product would start threads, which costs more than it saves.
_LONGEST_DOT = 8_000
_SLOW_RULES = LN, LOG1P_DIFFERENCE, POWER


def long_total(term: Node) -> Array:
    rows = term.axes[0]
    is_very_long = rows.size >= 8 * BLOCK_CELLS
    # Longer blocks cost less Python, and a lone column leaves room for them in the cache.
    longer = BLOCK_CELLS * (4 if is_very_long else 2) if rows.block_size == BLOCK_CELLS else 0
    blocks = list(rows.blocks(at_least=longer))

    def total(part: slice) -> Array:
        return _total(term, Block(part))

    if not (is_very_long and _is_slow(term)):
        return np.asarray(np.sum([total(part) for part in blocks]))
    # One row first, so that the cores do not both work out what all rows share.
    total(slice(0, 1))
    return np.asarray(np.sum(parallel_map(total, blocks)))


def _is_slow(term: Node) -> bool:
    """Whether a term takes a logarithm or a power, so that arithmetic and not memory limits its speed."""
    if isinstance(term, Apply) and term.rule in _SLOW_RULES:
        return True
    return any(_is_slow(operand) for operand in term.operands if operand.is_recipe)


def _dot(first: Array, second: Array) -> Array:
    whole = len(first) - len(first) % _LONGEST_DOT
    runs = np.vecdot(first[:whole].reshape(-1, _LONGEST_DOT), second[:whole].reshape(-1, _LONGEST_DOT))
    return np.asarray(sum(runs.tolist(), first[whole:].dot(second[whole:])))


def _total(term: Node, block: Block) -> Array:
    match term:
        case Same(operands=[source]):
            return _total(source, block)
        case Apply(rule=rule, operands=[root]) if rule is SQUARE:
            return _dot(root.values(block), root.values(block))
        case Apply(rule=rule, operands=[factor, rest]) if rule is MULTIPLY and not factor.axes:
            return np.asarray(factor.values() * _total(rest, block))
        case Apply(rule=rule, operands=[first, second]) if rule is MULTIPLY and second.axes:
            left, right = first.values(block), second.values(block)
            return _dot(left, right) if np.result_type(left, right) == np.float64 else (left * right).sum()
        case Apply(rule=rule, operands=[top, bottom]) if rule is DIVIDE and not bottom.axes:
            if bottom.values():
                return np.asarray(_total(top, block) / bottom.values())
    terms = term.values(block)
    if terms.dtype == np.float64:
        return np.asarray(np.einsum("i->", terms))
    return np.asarray(np.count_nonzero(terms) if terms.dtype.kind == "b" else terms.sum())
