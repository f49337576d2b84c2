"""Accuracy."""

from __future__ import annotations

from collections.abc import Iterator

from metrics_core.derivation import Derivation
from metrics_core.engine import Count, Quantity, Symbol, equal, unequal
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.classification import Classified, read_classified
from metrics_core.inputs.options import require_flag
from metrics_core.inputs.weights import read_weights
from metrics_core.metrics.row_means import mean_or_total, row_mean_step, weight_column
from metrics_core.render.steps import (
    Across,
    Step,
    Table,
    column,
    count_column,
    heading,
    verdict_column,
)

MATCH = Symbol("match", "m", tone="tp")
WRONG_LABELS = Symbol("wrong_labels", "d")
ACCURACY = Symbol("accuracy", "Acc", is_ratio=True)
CORRECT = Symbol("correct", "Correct")


def accuracy_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, normalize: bool = True, sample_weight: ArrayLike = None
) -> Derivation:
    """The share of rows predicted exactly right; with `normalize=False`, their number."""
    require_flag(normalize, "normalize")
    data = read_classified(y_true, y_pred)
    weights = read_weights(sample_weight, data.rows, divides=normalize)

    wrong = Count(data.classes, unequal(data.true, data.predicted)) if data.is_multilabel else None
    match = (
        equal(data.true, data.predicted) if wrong is None else equal(wrong.named(WRONG_LABELS), 0)
    ).named(MATCH)
    score = mean_or_total(match, data.rows, weights, normalize).named(ACCURACY if normalize else CORRECT)

    def explain() -> Iterator[Step]:
        verdicts = [verdict_column(heading("match"), match), *weight_column(weights)]
        if wrong is None:
            given = [column(heading("true"), data.true), column(heading("predicted"), data.predicted)]
            yield Step("labels.compare", Table(data.rows, heading("row"), [*given, *verdicts]))
        else:
            faults = count_column(heading("wrong_labels"), wrong)
            table = Table(data.rows, heading("row"), [*_label_columns(data), faults, *verdicts])
            yield Step("labels.compare_sets", table)
        yield row_mean_step("labels.share" if normalize else "labels.count", score, weights)

    return Derivation("accuracy_score", score, data.rows, explain)


def _label_columns(data: Classified) -> list[Across]:
    def side(title: str, cells: Quantity) -> Across:
        classes = data.classes
        return Across(classes, heading(title), lambda c: column(classes.title(c), cells, {classes: c}))

    return [side("true_labels", data.true), side("predicted_labels", data.predicted)]
