"""Average precision."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from metrics_core.derivation import Derivation
from metrics_core.engine import Divide, Quantity, Sum, Symbol, total
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.labels import Encoded, read_labels
from metrics_core.inputs.options import require_choice
from metrics_core.inputs.scores import (
    SCORE,
    match_columns,
    positive_fixes,
    read_scores,
    read_sole_column,
    require_one_column_for_two,
)
from metrics_core.inputs.weights import read_weights
from metrics_core.locales import Phrase
from metrics_core.locales import labels as listed
from metrics_core.metrics.labels.formulas import PRECISION
from metrics_core.metrics.probabilities.columns import positive_step
from metrics_core.metrics.row_means import weight_column, weight_notices
from metrics_core.metrics.thresholds.binary_problem import (
    BinaryProblem,
    ThresholdCounts,
    copy_borrowed_inputs,
    single_binary_problem,
)
from metrics_core.metrics.thresholds.multiclass import OneVsRest, opening_steps, pooled
from metrics_core.metrics.thresholds.roc_auc import AVERAGES
from metrics_core.metrics.thresholds.tables import counting_step, rates_step, score_column
from metrics_core.render.steps import Lines, Notice, Step, StepTable, column, heading

AP = Symbol("average_precision", "AP", is_ratio=True)
TP_SO_FAR = Symbol("hits_so_far", "TP", tone="tp")
FP_SO_FAR = Symbol("alarms_so_far", "FP", tone="fp")
PRECISION_SO_FAR = Symbol("precision_so_far", "P", is_ratio=True)
RECTANGLE = Symbol("rectangle", "A", is_ratio=True)
STEPWISE_AREA = Symbol("stepwise_area", "AP", is_ratio=True)


class Precisions:
    """The average precision of a binary problem: the mean of the precision at each positive's score."""

    def __init__(self, binary_problem: BinaryProblem) -> None:
        self.binary_problem, owner, positives = binary_problem, binary_problem.owner, binary_problem.positives
        self.axis = positives.axis
        self.tp = positives.reaching(positives.scores).named(TP_SO_FAR.of(*owner))
        self.fp = binary_problem.negatives.reaching(positives.scores).named(FP_SO_FAR.of(*owner))
        self.precision = Divide(self.tp, self.tp + self.fp, on_zero=0).named(PRECISION_SO_FAR.of(*owner))
        summed = total(self.precision, self.axis, positives.weights)
        self.score: Quantity = Divide(summed, positives.total, on_zero=0).named(AP.of(*owner))
        self.is_undefined = not positives.total.values()

    def facts(self) -> dict[str, Quantity]:
        return {
            "positives": self.binary_problem.positives.total,
            "negatives": self.binary_problem.negatives.total,
        }

    def steps(self) -> Iterator[Step]:
        binary_problem, weights = self.binary_problem, self.binary_problem.weights
        if self.is_undefined:
            notices = *weight_notices(weights), Notice("nothing_to_find")
            yield Step("precisions.undefined", Lines(self.score), *notices)
            return
        counts = binary_problem.by_threshold
        yield counting_step(counts, "tp", "fp")
        yield from _curve_steps(counts)
        columns = [
            score_column(counts, binary_problem.positives.scores),
            column(heading("precision"), self.precision),
            *[replace(each, is_given=True) for each in weight_column(binary_problem.positives.weights)],
        ]
        yield Step(
            "precisions.mean",
            StepTable(self.axis, heading(f"positive_{self.axis.kind}"), columns),
            Lines(self.score),
            weights="" if weights is None else Phrase("precisions.mean.weights"),
        )


def _curve_steps(counts: ThresholdCounts) -> Iterator[Step]:
    """Average precision as a sum over the precision-recall curve, of each rise in recall times precision."""
    # Unlike the curve, the score counts a precision of 0/0 as 0. Only weights that cancel give one.
    precision = Divide(counts.tp, counts.tp + counts.fp, on_zero=0).named(PRECISION)
    yield rates_step(counts, "pr_rates", precision, counts.recall, blank_at_infinity=precision)
    strips = counts.recall_strips()
    rise = strips.end(counts.recall) - strips.start(counts.recall)
    rectangles = (rise * strips.end(precision)).named(RECTANGLE)
    summed = Sum(rectangles, strips.axis).named(STEPWISE_AREA)
    yield Step("precisions.sum", Lines(rectangles), Phrase("precisions.sum.total"), Lines(summed))


def average_precision_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    average: str | None = "macro",
    pos_label: Any = 1,
    sample_weight: ArrayLike = None,
) -> Derivation:
    """Average precision: the sum over the thresholds of the rise in recall times the precision.

    That equals the mean of the precision at each positive sample's score.

    Args:
        y_true: The actual classes, or a table of 0 and 1 with a column for each label.
        y_score: The positive class's score, or a column for each class or label.
        average: How classes or labels combine: "macro", "weighted", "micro", "samples" or None for each.
        pos_label: The class that a single column belongs to.
        sample_weight: A weight for each sample.

    Returns: A `Derivation` whose `value` is from 0 to 1; higher is better.

    Example:
        >>> mc.average_precision_score([0, 0, 1, 1], [0.1, 0.6, 0.4, 0.9]).exact
        Fraction(5, 6)
    """
    require_choice(average, "average", AVERAGES)
    true, scores = read_labels(y_true, "y_true"), read_scores(y_score, "y_score")
    if isinstance(true, Encoded) and len(true.classes) <= 2 and scores.ndim == 1:
        data = read_sole_column(true, scores, "y_score", SCORE, pos_label)
        if data.classes.size > 2:
            classes, fixes = listed(true.classes), positive_fixes(true.classes)
            raise InputError("pos_label", "pos_label", value=shown(pos_label), classes=classes, fixes=fixes)
    else:
        data = match_columns(true, scores, "y_score", SCORE, None)
        if isinstance(true, Encoded):
            require_one_column_for_two(data)
        if isinstance(pos_label, str) or pos_label != 1:
            raise InputError("pos_label_fixed", "pos_label", fixes=[{"pos_label": 1}])
    weights = read_weights(sample_weight, data.rows, divides=average == "samples")
    copy_borrowed_inputs(data, weights)

    whole: Precisions | OneVsRest
    if data.is_one_column or average == "micro":
        whole = Precisions(
            single_binary_problem(data, weights) if data.is_one_column else pooled(data, weights)
        )
    else:
        whole = OneVsRest(data, weights, Precisions, AP, average, "precisions")

    def explain() -> Iterator[Step]:
        yield from [positive_step(data)] if data.is_one_column else opening_steps(data, average)
        yield from whole.steps()

    options = {"average": average, "pos_label": data.names[data.positive] if data.is_one_column else 1}
    return Derivation(
        "average_precision_score", whole.score, data.rows, explain, bool(whole.score.axes), options, whole
    )
