"""How common each class is: all that a model without inputs could predict."""

from __future__ import annotations

from metrics_core.engine import Labels, Quantity, Sum, Symbol, size_of, tally
from metrics_core.inputs.scores import Scored

CLASS_COUNT = Symbol("support", "n")
PROPORTION = Symbol("class_share", "f", tone="true", is_ratio=True)


def class_proportions(data: Scored, weights: Quantity | None) -> Quantity:
    rows, true = data.rows, data.true
    if isinstance(true, Labels):
        counts = tally(rows, by=true, weights=weights).named(CLASS_COUNT)
        # Added up from the classes, the total gives a lone class a proportion of exactly 1.
        everything = size_of(rows) if weights is None else Sum(counts, data.classes)
    else:
        counts = tally(rows, true, weights=weights).named(CLASS_COUNT)
        everything = size_of(rows) if weights is None else Sum(weights, rows)
    return (counts / everything).named(PROPORTION)
