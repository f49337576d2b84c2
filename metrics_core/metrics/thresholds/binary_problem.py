"""A binary classification problem on one column of scores, and its counts at every threshold."""

from __future__ import annotations

import math

import numpy as np

from metrics_core.engine import (
    Array,
    Axis,
    CountOfScores,
    CountVsThreshold,
    Data,
    Divide,
    Measurements,
    Pick,
    Quantity,
    SortedScores,
    Symbol,
    Thresholds,
    equal,
    one_class,
    unequal,
)
from metrics_core.inputs.scores import Scored
from metrics_core.lazy import cached_property
from metrics_core.locales import Phrase
from metrics_core.metrics.labels.formulas import PRECISION, RECALL
from metrics_core.metrics.labels.outcomes import FN, FNR, FP, FPR, TN, TP, TPR
from metrics_core.render.steps import Notice

POSITIVES = Symbol("positives", "n", suffix="pos", tone="tp")
NEGATIVES = Symbol("negatives", "n", suffix="neg", tone="fp")
THRESHOLD = Symbol("cut", "t", is_index=True)
_UNNAMED = Phrase("thresholds.positive"), Phrase("thresholds.negative")


class ClassScores:
    """The positives or the negatives: their `scores`, highest first, their `weights` and their `total`."""

    def __init__(self, scores: Quantity, where: Quantity, weights: Quantity | None, symbol: Symbol) -> None:
        self._given = scores, where, weights
        self.scores = SortedScores(scores, where)
        self.axis = self.scores.axes[0]
        self.weights = self.scores.sorted_weights(weights)
        self.total = CountOfScores(self.scores, self.weights).named(symbol)

    @property
    def counted(self) -> SortedScores:
        """The scores that set a threshold, which leaves out rows of zero weight."""
        if self.weights is None or self.weights.values().all():
            return self.scores
        scores, where, weights = self._given
        assert weights is not None
        return SortedScores(scores, where * unequal(weights, 0))

    def reaching(self, levels: Quantity) -> Quantity:
        return CountVsThreshold(self.scores, "≥", levels, self.weights)

    def below(self, levels: Quantity) -> Quantity:
        return CountVsThreshold(self.scores, "<", levels, self.weights)

    def tied_with(self, levels: Quantity) -> Quantity:
        return CountVsThreshold(self.scores, "=", levels, self.weights)


class BinaryProblem:
    """Scores split into positives and negatives. `owner` is the class, pair of classes or row it is for."""

    def __init__(
        self,
        scores: Quantity,
        is_positive: Quantity,
        is_negative: Quantity,
        weights: Quantity | None,
        *owner: str,
    ) -> None:
        self.scores, self.is_positive = scores, is_positive
        self.weights, self.owner = weights, owner
        # What the working calls the positive and the negative class.
        self.names: tuple[object, object] = _UNNAMED
        self.positives = ClassScores(scores, is_positive, weights, POSITIVES.of(*owner))
        self.negatives = ClassScores(scores, is_negative, weights, NEGATIVES.of(*owner))

    @cached_property
    def by_threshold(self) -> ThresholdCounts:
        return ThresholdCounts(self)

    @property
    def weighing(self) -> object:
        return "" if self.weights is None else Phrase("thresholds.weighed")

    def notices(self) -> list[Notice]:
        sides = ("no_positives", self.positives), ("no_negatives", self.negatives)
        return [Notice(id) for id, side in sides if not side.total.values()]


def copy_borrowed_inputs(data: Scored, weights: Measurements | None) -> None:
    """Copy any borrowed scores and weights, since their sorted copies outlive the call."""
    data.scores.own()
    if weights is not None:
        weights.own()


def single_binary_problem(data: Scored, weights: Measurements | None) -> BinaryProblem:
    copy_borrowed_inputs(data, weights)
    positive = one_class(data.classes, data.positive)
    problem = BinaryProblem(data.scores, equal(data.true, positive), unequal(data.true, positive), weights)
    if data.classes.size == 2 and isinstance(data.names[0], str):
        problem.names = data.classes.title(data.positive), data.classes.title(1 - data.positive)
    return problem


class Strips:
    """Parts of a curve. Each runs from the threshold before one of `ends` to that one."""

    def __init__(self, thresholds: Axis, ends: Array) -> None:
        self.thresholds, self.axis = thresholds, Axis("strip", "j", len(ends))
        self._before, self._after = Data(ends - 1, (self.axis,)), Data(ends, (self.axis,))

    def start(self, quantity: Quantity) -> Quantity:
        return Pick(quantity, self.thresholds, self._before)

    def end(self, quantity: Quantity) -> Quantity:
        return Pick(quantity, self.thresholds, self._after)


class ThresholdCounts:
    """The counts and rates at every threshold, from one that no sample reaches down to the lowest score."""

    def __init__(self, binary_problem: BinaryProblem) -> None:
        # The binary problem holds these counts, so keeping it here would make a reference cycle.
        self.weights, self.weighing = binary_problem.weights, binary_problem.weighing
        positives = self.positives = binary_problem.positives
        negatives = self.negatives = binary_problem.negatives
        self.names, owner = binary_problem.names, binary_problem.owner
        levels = self.thresholds = Thresholds(positives.counted, negatives.counted).named(
            THRESHOLD.of(*owner)
        )
        self.axis = levels.axes[0]
        self.tp = positives.reaching(levels).named(TP.of(*owner))
        self.fp = negatives.reaching(levels).named(FP.of(*owner))
        self.fn = positives.below(levels).named(FN.of(*owner))
        self.tn = negatives.below(levels).named(TN.of(*owner))
        self.tpr = Divide(self.tp, positives.total, math.nan).named(TPR.of(*owner))
        self.fpr = Divide(self.fp, negatives.total, math.nan).named(FPR.of(*owner))
        self.fnr = Divide(self.fn, positives.total, math.nan).named(FNR.of(*owner))
        self.precision = Divide(self.tp, self.tp + self.fp, on_zero=1).named(PRECISION.of(*owner))
        self.recall: Quantity = Divide(self.tp, positives.total, on_zero=1).named(RECALL.of(*owner))

    def recall_strips(self) -> Strips:
        """A strip for each rise in recall."""
        return Strips(self.axis, np.flatnonzero(np.diff(self.tp.values())) + 1)
