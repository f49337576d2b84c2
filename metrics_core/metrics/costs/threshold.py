"""The threshold at which a column of scores costs least."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import Cell, Constant, Smallest, Symbol, size_of
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.costs import LARGEST_COST
from metrics_core.inputs.labels import read_single_labels
from metrics_core.inputs.options import read_number
from metrics_core.inputs.scores import SCORE, read_scores, read_sole_column
from metrics_core.locales import Phrase, Variable
from metrics_core.metrics.costs.envelope import area_step
from metrics_core.metrics.probabilities.columns import positive_step
from metrics_core.metrics.thresholds.binary_problem import BinaryProblem, single_binary_problem
from metrics_core.metrics.thresholds.tables import counting_step, score_column
from metrics_core.render.steps import Lines, Marked, Notice, Step, StepColumn, StepTable, column

FN_COST = Symbol("fn_cost", "C", suffix="FN", tone="fn")
FP_COST = Symbol("fp_cost", "C", suffix="FP", tone="fp")
THRESHOLD_COST = Symbol("threshold_cost", "T", tone="error")
LEAST_TOTAL = Symbol("least_total_cost", "T", suffix="min", tone="error")
LEAST_COST = Symbol("least_mean_cost", "EC", suffix="min")


class ThresholdCosts:
    """The total cost of the errors at every threshold, and the least of those totals."""

    def __init__(self, problem: BinaryProblem, fn_cost: float, fp_cost: float) -> None:
        self.problem, counts = problem, problem.by_threshold
        self.fn_cost, self.fp_cost = Constant(fn_cost).named(FN_COST), Constant(fp_cost).named(FP_COST)
        self.totals = (self.fn_cost * counts.fn + self.fp_cost * counts.fp).named(THRESHOLD_COST)
        self.least = Smallest(self.totals, counts.axis).named(LEAST_TOTAL)

    @property
    def cheapest(self) -> list[int]:
        """The positions of the thresholds that cost least, from the highest threshold down."""
        # Equal totals may differ in their last bits.
        return np.flatnonzero(self.totals.values() <= self.least.number({}) * (1 + 1e-14)).tolist()

    def steps(self) -> Iterator[Step]:
        counts, cheapest = self.problem.by_threshold, self.cheapest
        axis, best = counts.axis, cheapest[0]
        axis.landmarks = [best]
        levels = score_column(counts, counts.thresholds, "threshold")

        def total(position: int) -> object:
            cell = Cell(self.totals, {axis: position})
            return Marked(cell) if position in cheapest else cell

        errors = [column(Variable("FN"), counts.fn), column(Variable("FP"), counts.fp)]
        yield counting_step(counts, "fp", "fn")
        yield Step(
            "costs.each_threshold",
            StepTable(axis, None, [levels, *errors, StepColumn(Phrase("costs.total_heading"), total)]),
            Lines(self.totals, {axis: best}),
            fn_cost=Cell(self.fn_cost, {}),
            fp_cost=Cell(self.fp_cost, {}),
        )
        verdict = Phrase(f"costs.cheapest.{'at' if best else 'nobody'}", level=levels.entry(best))
        tied = [Notice("cheapest_tied", {"count": len(cheapest)})] if cheapest[1:] else []
        yield Step("costs.cheapest", Lines(self.least), verdict, *tied)


def minimum_expected_cost(
    y_true: ArrayLike, y_score: ArrayLike, *, fn_cost: float = 1, fp_cost: float = 1, pos_label: Any = None
) -> Derivation:
    """The expected cost at the cheapest threshold. A score that reaches a threshold is predicted positive.

    Args:
        y_true, y_score: Each sample's actual class, and its score, which is higher if positive.
        fn_cost, fp_cost: The cost of one false negative and of one false positive, each from 0 up.
        pos_label: The positive class. It may be left out for 0 and 1, or −1 and 1.

    Returns: A `Derivation` whose `value` is the mean cost of a sample; lower is better. Its working names
        the threshold.

    Example:
        >>> mc.minimum_expected_cost([1, 0, 0, 1, 0], [0.9, 0.7, 0.6, 0.4, 0.2], fn_cost=5).exact
        Fraction(2, 5)
    """
    costs = {
        name: read_number(given, name, lambda cost: 0 <= cost <= LARGEST_COST, 1)
        for name, given in (("fn_cost", fn_cost), ("fp_cost", fp_cost))
    }
    true = read_single_labels(y_true, "y_true")
    data = read_sole_column(true, read_scores(y_score, "y_score"), "y_score", SCORE, pos_label)
    found = ThresholdCosts(single_binary_problem(data, None), **costs)
    score = (found.least / size_of(data.rows)).named(LEAST_COST)

    def explain() -> Iterator[Step]:
        yield positive_step(data)
        yield from found.steps()
        yield Step("costs.least_mean", Lines(score))
        if not found.problem.notices():
            yield area_step(found.problem)

    return Derivation("minimum_expected_cost", score, data.rows, explain, options=costs, basis=found)
