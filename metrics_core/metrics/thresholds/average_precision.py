"""Average precision."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from metrics_core.derivation import Derivation
from metrics_core.engine import Divide, Quantity, Symbol, total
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
from metrics_core.metrics.probabilities.columns import positive_step
from metrics_core.metrics.row_means import weight_notices
from metrics_core.metrics.thresholds.binary_problem import BinaryProblem, own_inputs, single_binary_problem
from metrics_core.metrics.thresholds.multiclass import OneVsRest, opening_steps, pooled
from metrics_core.metrics.thresholds.roc_auc import AVERAGES
from metrics_core.render.steps import Lines, Notice, Step, StepTable, column, count_column, heading

AP = Symbol("average_precision", "AP", is_ratio=True)
HITS = Symbol("hits_so_far", "TP", tone="tp")
ALARMS = Symbol("alarms_so_far", "FP", tone="fp")
PRECISION = Symbol("precision_so_far", "P", is_ratio=True)


class Precisions:
    """The average precision of a binary problem: the mean of the precision at each positive's score."""

    def __init__(self, binary_problem: BinaryProblem) -> None:
        self.binary_problem, owner, positives = binary_problem, binary_problem.owner, binary_problem.positives
        self.axis = positives.axis
        self.hits = positives.reaching(positives.scores).named(HITS.of(*owner))
        self.alarms = binary_problem.negatives.reaching(positives.scores).named(ALARMS.of(*owner))
        self.precision = Divide(self.hits, self.hits + self.alarms, on_zero=0).named(PRECISION.of(*owner))
        summed = total(self.precision, self.axis, positives.weights)
        self.score: Quantity = Divide(summed, positives.total, on_zero=0).named(AP.of(*owner))
        self.is_undefined = not positives.total.values()

    def facts(self) -> dict[str, Quantity]:
        return {
            "positives": self.binary_problem.positives.total,
            "negatives": self.binary_problem.negatives.total,
        }

    def steps(self) -> Iterator[Step]:
        binary_problem = self.binary_problem
        columns = [
            column(heading("score"), binary_problem.positives.scores),
            count_column(heading("tp"), self.hits),
            count_column(heading("fp"), self.alarms),
        ]
        table = StepTable(self.axis, heading(f"positive_{self.axis.kind}"), columns)
        if self.axis.size:
            yield Step(
                "precisions.stops",
                table,
                *weight_notices(binary_problem.weights),
                weights=binary_problem.weighing,
            )
            yield Step("precisions.each", Lines(self.precision))
        weighing = "" if binary_problem.weights is None else Phrase("words.weighted_rows")
        yield Step(
            "precisions.mean",
            Lines(self.score),
            *([Notice("nothing_to_find")] if self.is_undefined else []),
            weights=weighing,
        )


def average_precision_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    average: str | None = "macro",
    pos_label: Any = 1,
    sample_weight: ArrayLike = None,
) -> Derivation:
    """Average precision: the mean of the precision at each positive row, going down the scores.

    Args:
        y_true: The true classes, or a table of 0 and 1 with a column for each label.
        y_score: The positive class's score, or a column for each class or label.
        average: How classes or labels combine: "macro", "weighted", "micro", "samples" or None for each.
        pos_label: The class that a single column belongs to.
        sample_weight: A weight for each row.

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
    own_inputs(data, weights)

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
