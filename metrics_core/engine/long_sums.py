"""Adding up a long column. That is bound by memory, so a term's last operation is folded into the sum."""

from __future__ import annotations

import numpy as np

from metrics_core.engine.arithmetic import Apply
from metrics_core.engine.choices import Same
from metrics_core.engine.node import Array, Block, Node
from metrics_core.engine.rules import DIVIDE, MULTIPLY, SQUARE

# A longer dot product would start threads, which costs more than it saves.
_DOTTED = 8_000


def long_total(term: Node, block: Block) -> Array:
    match term:
        case Same(operands=[source]):
            return long_total(source, block)
        case Apply(rule=rule, operands=[root]) if rule is SQUARE:
            values = root.values(block)
            parts = [values[start : start + _DOTTED] for start in range(0, len(values), _DOTTED)]
            return np.asarray(sum([part.dot(part) for part in parts]))
        case Apply(rule=rule, operands=[factor, rest]) if rule is MULTIPLY and not factor.axes:
            return np.asarray(factor.values() * long_total(rest, block))
        case Apply(rule=rule, operands=[top, bottom]) if (
            rule is DIVIDE and not bottom.axes and bottom.values()
        ):
            return np.asarray(long_total(top, block) / bottom.values())
    terms = term.values(block)
    if terms.dtype == np.float64:
        return np.asarray(np.einsum("i->", terms))
    return np.asarray(np.count_nonzero(terms) if terms.dtype.kind == "b" else terms.sum())
