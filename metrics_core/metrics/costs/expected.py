"""The mean cost of predictions under a cost matrix, and their place on the cost curve."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import Array, Data, Divide, Measurements, Pick, Quantity, Sum, Symbol
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.classification import read_classification_inputs
from metrics_core.inputs.costs import read_costs
from metrics_core.inputs.weights import read_weights
from metrics_core.lazy import cached_property
from metrics_core.metrics.crosstab import orientation
from metrics_core.metrics.labels.confusion import Confusion
from metrics_core.metrics.labels.outcomes import FNR, FPR, class_names
from metrics_core.render.steps import Lines, Step

UNIT_COST = Symbol("unit_cost", "C")
CLASS_COST = Symbol("class_cost", "T", tone="error")
TOTAL_COST = Symbol("total_cost", "T", tone="error")
MEAN_COST = Symbol("mean_cost", "EC")
PROBABILITY_COST = Symbol("probability_cost", "PC", is_ratio=True)
NORMALISED_COST = Symbol("normalised_cost", "NC", is_ratio=True)


def probability_cost(
    positives: Quantity, fn_cost: Quantity, negatives: Quantity, fp_cost: Quantity
) -> Divide:
    """The cost curve's horizontal axis: the positives' part of the cost of getting every sample wrong."""
    at_stake = positives * fn_cost
    return Divide(at_stake, at_stake + negatives * fp_cost, math.nan).named(PROBABILITY_COST)


class CostLine:
    """A two-class prediction as a line of the cost curve, and the point on it that the costs pick out."""

    def __init__(self, matrix: Confusion, costs: Quantity) -> None:
        positive = matrix.positive
        self.names = class_names(matrix.names[positive], matrix.names[1 - positive])

        def cost(true: int) -> Quantity:
            row = Pick(costs, matrix.down, Data(np.asarray(true), ()))
            return Pick(row, matrix.across, Data(np.asarray(1 - true), ()))

        tp, fp, fn, tn = matrix.outcomes(positive).by_name.values()
        self.fpr, self.fnr = Divide(fp, fp + tn).named(FPR), Divide(fn, fn + tp).named(FNR)
        self.across = probability_cost(tp + fn, cost(positive), fp + tn, cost(1 - positive))
        self.height = (self.fnr * self.across + self.fpr * (1 - self.across)).named(NORMALISED_COST)

    def step(self) -> Step:
        return Step("costs.curve", *map(Lines, (self.fpr, self.fnr, self.across, self.height)), **self.names)


class Costed:
    """A confusion matrix, with a cost for each of its cells."""

    def __init__(self, matrix: Confusion, costs: Array) -> None:
        self.matrix = matrix
        self.costs = Measurements(costs, (matrix.down, matrix.across)).named(UNIT_COST)
        self.cell_costs = matrix.counts * self.costs
        self.class_costs = Sum(self.cell_costs, matrix.across).named(CLASS_COST)
        self.total = Sum(self.class_costs, matrix.down).named(TOTAL_COST)

    @cached_property
    def line(self) -> CostLine | None:
        """None unless both of two classes occur, and only errors have a cost."""
        costs = self.costs.array
        fits = len(costs) == 2 and costs.min() >= 0 and costs.any() and not costs.diagonal().any()
        return CostLine(self.matrix, self.costs) if fits and self.matrix.true_totals.values().all() else None


def expected_cost(
    y_true: ArrayLike, y_pred: ArrayLike, *, cost_matrix: ArrayLike, labels: ArrayLike = None
) -> Derivation:
    """The expected cost, or cost-sensitive error rate: the mean cost of a prediction.

    Args:
        y_true, y_pred: The true and the predicted class of each sample.
        cost_matrix: The cost of each outcome, with a row for each true class and a column for each predicted
            one. A negative cost is a gain.
        labels: The classes in the order of `cost_matrix`. By default, in sorted order.

    Returns: A `Derivation` whose `value` is in the units of the costs; lower is better.

    Example:
        >>> true, predicted = [1, 1, 1, 1, 0, 0, 0, 0, 0, 0], [1, 1, 1, 0, 1, 1, 0, 0, 0, 0]
        >>> mc.expected_cost(true, predicted, cost_matrix=[[0, 1], [5, 0]]).exact
        Fraction(7, 10)
    """
    data = read_classification_inputs(y_true, y_pred, allow_multilabel=False)
    costs, order = read_costs(cost_matrix, labels, data)
    # A typed table keeps its own order.
    seen = set(data.names)
    shown = None if labels is None or data.table else [name for name in order if name in seen]
    matrix = Confusion(data, shown, read_weights(None, data.rows))
    places = {name: place for place, name in enumerate(order)}
    kept = [places[name] for name in matrix.names]
    found = Costed(matrix, costs.take(kept, 0).take(kept, 1))
    score = (found.total / matrix.total).named(MEAN_COST)

    def explain() -> Iterator[Step]:
        yield Step("costs.counts", matrix.counts_table(has_rows=True), layout=orientation(data.rows))
        yield Step("costs.matrix", matrix.table(found.costs))
        yield Step("costs.total", Lines(found.class_costs), Lines(found.total))
        yield Step("costs.mean", Lines(score))
        if found.line:
            yield found.line.step()

    options = {"cost_matrix": costs.tolist(), "labels": order}
    return Derivation("expected_cost", score, data.rows, explain, options=options, basis=found)
