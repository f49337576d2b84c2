"""A model's probabilities: as it gave them, or from its logits by the sigmoid or the softmax."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from metrics_core.engine import Array, Constant, Largest, Quantity, Sum, Symbol, exp
from metrics_core.inputs.options import read_eps
from metrics_core.inputs.scores import Scored
from metrics_core.locales import Code, Phrase
from metrics_core.render.steps import Lines, Notice, Part, Step, StepTable, across, heading, notice_where

SIGMOID = Symbol("sigmoid", "p", tone="predicted")
SOFTMAX = Symbol("softmax", "p", tone="predicted")
LARGEST = Symbol("largest_logit", "m")
TOTAL = Symbol("softmax_total", "S")
# Up to this size, the textbook's formulas neither overflow nor lose digits that are shown.
_LARGE_LOGIT = 15


class Probabilities:
    """The predicted probabilities `p`, shaped like the scores, and the `dtype` they were computed in."""

    def __init__(self, data: Scored, given: Array, from_logits: bool) -> None:
        self.data, self.are_from_logits = data, from_logits
        self.dtype = np.dtype(float) if from_logits else given.dtype
        self.has_large_logits = from_logits and (given.min() < -_LARGE_LOGIT or given.max() > _LARGE_LOGIT)
        z: Quantity = data.scores
        self.p = z
        if from_logits and data.is_one_column:
            self.p = (1 / (1 + exp(-z))).named(SIGMOID)
        elif from_logits:
            self.largest = Largest(z, data.classes).named(LARGEST)
            powers = exp(z - self.largest if self.has_large_logits else z)
            self.total = Sum(powers, data.classes).named(TOTAL)
            self.p = (powers / self.total).named(SOFTMAX)

    def complement(self) -> Quantity:
        """1 − p for a lone column. Subtracting a sigmoid that is nearly 1 would leave only rounding."""
        return 1 / (1 + exp(self.data.scores)) if self.has_large_logits else 1 - self.p

    def steps(self) -> Iterator[Step]:
        if not self.are_from_logits:
            return
        data, argument = self.data, Code(self.data.scores.argument)
        if data.is_one_column:
            yield Step("logits.sigmoid", Lines(self.p), argument=argument)
            return
        shift: list[Part] = [Phrase("logits.softmax.shift"), Lines(self.largest)]
        sides = [
            across(heading("logit"), data.scores, data.classes),
            across(Phrase("scores.heading.probability"), self.p, data.classes),
        ]
        yield Step(
            "logits.softmax",
            *(shift if self.has_large_logits else []),
            Lines(self.total),
            Phrase("logits.softmax.first_row"),
            Lines(self.p, {data.rows: 0}),
            StepTable(data.rows, heading("row"), sides),
            argument=argument,
        )

    def row_sum_notices(self) -> list[Notice]:
        tolerance = Constant(read_eps("auto", self.dtype) ** 0.5)
        return notice_where("row_sum", abs(Sum(self.p, self.data.classes) - 1) > tolerance)
