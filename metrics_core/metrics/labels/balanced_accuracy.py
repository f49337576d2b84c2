"""Balanced accuracy."""

from __future__ import annotations

import math
from collections.abc import Iterator

from metrics_core.derivation import Derivation
from metrics_core.engine import Cell, Divide, Labels, Symbol, equal, mean, size_of, tally, unequal
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.classification import read_classification_inputs
from metrics_core.inputs.options import require_flag
from metrics_core.inputs.weights import read_weights
from metrics_core.locales import Phrase
from metrics_core.metrics.crosstab import Crosstab, Margin, orientation
from metrics_core.metrics.labels.accuracy import ACCURACY, MATCH
from metrics_core.metrics.labels.formulas import RECALL
from metrics_core.metrics.labels.outcomes import SUPPORT, TP
from metrics_core.metrics.row_means import weight_notices
from metrics_core.render.steps import Lines, Notice, Part, Step, heading, notice_where

BALANCED = Symbol("balanced_accuracy", "BA", is_ratio=True)
CHANCE = Symbol("chance_level", "c", is_ratio=True)
ADJUSTED = Symbol("adjusted_accuracy", "BA", suffix="adj", is_ratio=True)


def balanced_accuracy_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike = None, adjusted: bool = False
) -> Derivation:
    """Balanced accuracy: the mean of the true classes' recalls, so a rare class counts as much as any.

    Args:
        y_true, y_pred: The true and the predicted class of each sample.
        sample_weight: A weight for each sample.
        adjusted: True rescales it so that guessing scores 0.

    Returns: A `Derivation` whose `value` is at most 1; higher is better.

    Example:
        >>> mc.balanced_accuracy_score([0, 0, 0, 1], [0, 0, 0, 0]).value
        0.5
    """
    require_flag(adjusted, "adjusted")
    data = read_classification_inputs(y_true, y_pred, allow_multilabel=False)
    rows, classes, true, predicted = data.rows, data.classes, data.true, data.predicted
    assert isinstance(true, Labels) and isinstance(predicted, Labels)
    weights = read_weights(sample_weight, rows, divides=False)

    match = equal(true, predicted)
    found = tally(rows, match, true, weights).named(TP)
    support = tally(rows, by=true, weights=weights).named(SUPPORT)
    recall = Divide(found, support, on_zero=math.nan).named(RECALL)
    present = None if support.values().all() else unequal(support, 0)
    score = balanced = mean(recall, classes, where=present).named(BALANCED)
    if adjusted:
        chance = Divide(1, size_of(classes, present), on_zero=math.nan).named(CHANCE)
        score = Divide(balanced - chance, 1 - chance, on_zero=math.nan).named(ADJUSTED)

    def explain() -> Iterator[Step]:
        matrix = Crosstab(true, predicted, weights).table(
            Margin(classes, heading("true_class"), support, heading("support")),
            Margin(classes, heading("predicted_class")),
        )
        if weights is None or data.table:
            yield Step("labels.confusion", matrix, layout=orientation(rows), weights="")
        else:
            sums: list[Part] = [Lines(found), Lines(support), *weight_notices(weights)]
            weighed = Phrase("confusion.weighed")
            yield Step("labels.confusion", matrix, *sums, layout=orientation(rows), weights=weighed)
        yield Step("labels.recalls", Lines(recall), *notice_where("absent_class", equal(support, 0)))
        is_comparable = weights is None or weights.values().min() >= 0
        plain = Cell(mean(equal(true, predicted).named(MATCH), rows, weights).named(ACCURACY), {})
        comparison = [Phrase("labels.balance.beside", accuracy=plain)] if is_comparable else []
        yield Step("labels.balance", Lines(balanced), *comparison)
        if adjusted:
            undefined = [Notice("one_class_chance")] if score.is_undefined({}) else []
            yield Step("labels.adjust", Lines(chance), Lines(score), *undefined)

    return Derivation("balanced_accuracy_score", score, rows, explain)
