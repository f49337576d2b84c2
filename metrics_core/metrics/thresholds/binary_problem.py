"""A binary classification problem on one column of scores, and its sweep over thresholds."""

from __future__ import annotations

import math

from metrics_core.engine import (
    Cell,
    CountVsThreshold,
    Divide,
    Measurements,
    Quantity,
    SortedScores,
    Symbol,
    Thresholds,
    Whole,
    equal,
    one_class,
    unequal,
)
from metrics_core.inputs.scores import Scored
from metrics_core.lazy import cached_property
from metrics_core.locales import Phrase
from metrics_core.metrics.labels.outcomes import FN, FNR, FP, FPR, TN, TP, TPR
from metrics_core.metrics.labels.ratios import PRECISION, RECALL
from metrics_core.metrics.row_means import weight_notices
from metrics_core.render.steps import (
    Lines,
    Notice,
    Part,
    Step,
    StepColumn,
    StepTable,
    column,
    count_column,
    heading,
)

POSITIVES = Symbol("positives", "n", suffix="pos", tone="tp")
NEGATIVES = Symbol("negatives", "n", suffix="neg", tone="fp")
THRESHOLD = Symbol("cut", "t", is_index=True)


class ClassScores:
    """The positives or the negatives: their `scores`, highest first, their `weights` and their `total`."""

    def __init__(self, scores: Quantity, where: Quantity, weights: Quantity | None, symbol: Symbol) -> None:
        self._given = scores, where, weights
        self.scores = SortedScores(scores, where)
        self.axis = self.scores.axes[0]
        self.weights = self.scores.weighed(weights)
        self.total = Whole(self.scores, self.weights).named(symbol)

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

    def level_with(self, levels: Quantity) -> Quantity:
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
        self.scores, self.is_positive, self.is_negative = scores, is_positive, is_negative
        self.weights, self.owner = weights, owner
        self.positives = ClassScores(scores, is_positive, weights, POSITIVES.of(*owner))
        self.negatives = ClassScores(scores, is_negative, weights, NEGATIVES.of(*owner))

    @cached_property
    def sweep(self) -> Sweep:
        return Sweep(self)

    @property
    def weighing(self) -> object:
        return "" if self.weights is None else Phrase("sweep.weighed")

    def notices(self) -> list[Notice]:
        sides = ("no_positives", self.positives), ("no_negatives", self.negatives)
        return [Notice(id) for id, side in sides if not side.total.values()]


def own_inputs(data: Scored, weights: Measurements | None) -> None:
    """Copy any borrowed scores and weights, since their sorted copies outlive the call."""
    data.scores.own()
    if weights is not None:
        weights.own()


def single_binary_problem(data: Scored, weights: Measurements | None) -> BinaryProblem:
    own_inputs(data, weights)
    positive = one_class(data.classes, data.positive)
    return BinaryProblem(data.scores, equal(data.true, positive), unequal(data.true, positive), weights)


class Sweep:
    """The counts and rates at every threshold, from one that no row reaches down to the lowest score."""

    def __init__(self, binary_problem: BinaryProblem) -> None:
        # The binary problem holds this sweep, so keeping it here would make a reference cycle.
        self.weights, self.weighing, owner = (
            binary_problem.weights,
            binary_problem.weighing,
            binary_problem.owner,
        )
        positives, negatives = self.positives, self.negatives = (
            binary_problem.positives,
            binary_problem.negatives,
        )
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

    def counting_step(self, *counts: str) -> Step:
        columns = [count_column(heading(name), getattr(self, name)) for name in counts]
        return Step(
            "sweep.counts", self._table(columns), *weight_notices(self.weights), weights=self.weighing
        )

    def rates_step(self, id: str, *rates: Quantity, extra: tuple[Part, ...] = ()) -> Step:
        """The step that tabulates rates at every threshold, and works one from the middle in full."""
        middle = {self.axis: self.axis.size // 2}
        self.axis.landmarks = [middle[self.axis]]
        columns = [column(heading(rate.symbol.id), rate) for rate in rates if rate.symbol]
        return Step(
            f"sweep.{id}",
            Phrase("sweep.for_example", threshold=Cell(self.thresholds, middle)),
            *[Lines(rate, middle) for rate in rates],
            self._table(columns),
            *extra,
            positives=Cell(self.positives.total, {}),
            negatives=Cell(self.negatives.total, {}),
        )

    def _table(self, columns: list[StepColumn]) -> StepTable:
        return StepTable(self.axis, None, [column(heading("threshold"), self.thresholds), *columns])
