"""The counts and rates at any one threshold, and the point where precision equals recall."""

from __future__ import annotations

import math
from decimal import ROUND_FLOOR, Context, Decimal

import numpy as np

from metrics_core.engine import Axis, Cell, Divide, Measurements, Quantity, Symbol
from metrics_core.lazy import cached_property
from metrics_core.metrics.labels.formulas import precision_recall_f
from metrics_core.metrics.labels.outcomes import FN, FNR, FP, FPR, TN, TP, TPR, Outcomes
from metrics_core.metrics.thresholds.binary_problem import THRESHOLD, BinaryProblem

BREAK_EVEN = Symbol("break_even", "BEP", is_ratio=True)
PREDICTED_POSITIVES = Symbol("predicted_positives", "k")
_LONGEST_LEVEL = 12


def level_text(level: float, below: float = -math.inf) -> str:
    """A threshold in few digits, but enough to keep it above `below`, the next score down."""
    text = repr(level + 0.0)
    if len(text) > _LONGEST_LEVEL:
        shorter = (float(Context(digits, ROUND_FLOOR).plus(Decimal(text))) for digits in range(6, 18))
        text = repr(next((value for value in shorter if value > below), level))
    return text.removesuffix(".0").replace("inf", "∞").replace("-", "−")


class OperatingPoint:
    """A binary problem at one threshold, which need not be any sample's score.

    With `is_indexed`, its symbols take the threshold as a subscript.
    """

    def __init__(self, problem: BinaryProblem, level: float, is_indexed: bool = False) -> None:
        self.problem, self.level, owner = problem, level, problem.owner
        positives, negatives = problem.positives, problem.negatives
        below = -math.inf
        for side in positives, negatives:
            if place := int(side.scores.rising.searchsorted(level)):
                below = max(below, side.scores.rising.item(place - 1))
        self.text = level_text(level, below)
        # The working's thresholds have rounded names, which this one's keys must not share.
        letter, name = ("t", self.text) if is_indexed else ("", f"={level!r}")
        axis = Axis.of_labels("threshold", letter, [name])
        self.at, levels = {axis: 0}, Measurements(np.array([level]), (axis,)).named(THRESHOLD.of(*owner))
        tp = self.tp = positives.reaching(levels).named(TP.of(*owner))
        fp = self.fp = negatives.reaching(levels).named(FP.of(*owner))
        fn = self.fn = positives.below(levels).named(FN.of(*owner))
        tn = self.tn = negatives.below(levels).named(TN.of(*owner))
        self.tpr = Divide(tp, tp + fn, math.nan).named(TPR.of(*owner))
        self.fpr = Divide(fp, fp + tn, math.nan).named(FPR.of(*owner))

    def cell(self, name: str) -> Cell:
        return Cell(getattr(self, name), self.at)

    def number(self, name: str) -> float:
        return float(getattr(self, name).number(self.at))

    @cached_property
    def fnr(self) -> Quantity:
        return Divide(self.fn, self.tp + self.fn, math.nan).named(FNR.of(*self.problem.owner))

    @cached_property
    def _ratios(self) -> list[Quantity]:
        ratios = precision_recall_f(Outcomes(None, self.tp, self.fp, self.fn), math.nan)
        return [ratio.named(ratio.symbol.of(*self.problem.owner)) for ratio in ratios if ratio.symbol]

    @property
    def precision(self) -> Quantity:
        return self._ratios[0]

    @property
    def recall(self) -> Quantity:
        return self._ratios[1]

    @property
    def f1(self) -> Quantity:
        return self._ratios[2]

    @cached_property
    def predicted(self) -> Quantity:
        return (self.tp + self.fp).named(PREDICTED_POSITIVES.of(*self.problem.owner))


class BreakEven:
    """Precision equals recall where as many samples are predicted positive as are actually positive.

    `position` is the first of the thresholds to predict that many. If tied scores or weights make it
    predict more, the value is interpolated between `before`, the threshold above it, and `point`.
    """

    def __init__(self, problem: BinaryProblem, position: int, is_exact: bool) -> None:
        counts, total = problem.by_threshold, problem.positives.total
        self.problem = problem
        self.level = counts.thresholds.values().item(position)
        self.total = Cell(total, {})
        self.before = None
        self.cell = Cell(counts.precision, {counts.axis: position})
        if not is_exact:
            before = self.before = OperatingPoint(
                problem, counts.thresholds.values().item(position - 1), True
            )
            point = self.point
            part = (total - before.predicted) / (point.predicted - before.predicted)
            found = before.tp + part * (point.tp - before.tp)
            self.cell = Cell(Divide(found, total).named(BREAK_EVEN.of(*problem.owner)), before.at | point.at)

    @cached_property
    def point(self) -> OperatingPoint:
        return OperatingPoint(self.problem, self.level, is_indexed=self.before is not None)

    @property
    def value(self) -> float:
        return float(self.cell.quantity.number(self.cell.at))


def break_even(problem: BinaryProblem) -> BreakEven | None:
    """None if there is no positive sample, and so no recall."""
    counts, total = problem.by_threshold, float(problem.positives.total.values())
    if not total > 0:
        return None
    predicted = counts.tp.values() + counts.fp.values()
    # Sums of weights are rounded.
    position = int((predicted >= total * (1 - 1e-12)).argmax())
    return (
        BreakEven(problem, position, bool(predicted[position] <= total * (1 + 1e-12))) if position else None
    )
