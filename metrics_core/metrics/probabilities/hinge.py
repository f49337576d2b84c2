"""Hinge loss."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import (
    Data,
    Largest,
    Pick,
    Quantity,
    Symbol,
    each_class,
    maximum,
    mean,
    unequal,
)
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.labels import read_single_labels
from metrics_core.inputs.scores import SCORE, match_columns, read_scores, require_one_column_for_two
from metrics_core.inputs.weights import read_weights
from metrics_core.locales import Phrase
from metrics_core.metrics.probabilities.binary import ACTUAL_CLASS
from metrics_core.metrics.probabilities.columns import columns_step
from metrics_core.metrics.row_means import row_mean_step
from metrics_core.render.steps import Lines, Step, StepTable, column, heading

SIGN = Symbol("sign", "y", tone="true")
MARGIN = Symbol("margin", "m")
LOSS = Symbol("shortfall", "ℓ", tone="error")
HINGE = Symbol("hinge", "Hinge")


def hinge_loss(
    y_true: ArrayLike,
    pred_decision: ArrayLike,
    *,
    labels: ArrayLike = None,
    sample_weight: ArrayLike = None,
    pos_label: Any = None,
) -> Derivation:
    """Hinge loss: the mean of max(0, 1 − margin), which is how far each sample's margin is below 1.

    Args:
        y_true: The actual class of each sample.
        pred_decision: The positive class's decision value, or a column for each class in sorted order.
        labels: All the classes, if some are missing from `y_true`.
        sample_weight: A weight for each sample.
        pos_label: The class that a single column belongs to. By default, the one that sorts last.

    Returns: A `Derivation` whose `value` is 0 or more; lower is better.

    Example:
        >>> mc.hinge_loss([-1, 1, 1], [-2.0, 0.5, -1.0]).exact
        Fraction(5, 6)
    """
    given = read_scores(pred_decision, "pred_decision")
    truth = read_single_labels(y_true, "y_true")
    data = match_columns(truth, given, "pred_decision", SCORE, labels, pos_label)
    require_one_column_for_two(data)
    rows, classes, true, scores = data.rows, data.classes, data.true, data.scores
    weights = read_weights(sample_weight, rows)

    sign: Quantity | None = None
    if data.is_one_column:
        true.named(ACTUAL_CLASS)
        sign = Pick(Data(np.array([-1, 1]), (classes,)), classes, true).named(SIGN)
        margin = (sign * scores).named(MARGIN)
    else:
        best_other = Largest(scores, classes, where=unequal(true, each_class(classes)))
        margin = (Pick(scores, classes, true) - best_other).named(MARGIN)
    loss = maximum(0, 1 - margin).named(LOSS)
    score = mean(loss, rows, weights).named(HINGE)

    def explain() -> Iterator[Step]:
        yield columns_step(data)
        if sign is None:
            yield Step("hinge.multiclass_margin", Lines(margin))
        else:
            if data.names != [-1, 1]:
                columns = [column(heading("true_class"), true), column(Phrase("hinge.signs.heading"), sign)]
                table = StepTable(rows, heading("row"), columns)
                yield Step("hinge.signs", table, negative=classes.title(0), positive=classes.title(1))
            yield Step("hinge.margin", Lines(margin))
        yield Step("hinge.loss", Lines(loss))
        yield row_mean_step("hinge.mean", score, weights)

    return Derivation("hinge_loss", score, rows, explain)
