"""Agreement beyond chance: the Matthews correlation and Cohen's kappa."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import (
    Constant,
    Data,
    Divide,
    Pick,
    Quantity,
    Skill,
    Sum,
    Symbol,
    equal,
    product,
    sqrt,
    square,
    tally,
)
from metrics_core.engine.counts import store_exact_if_large
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.classification import ClassificationInputs, read_classification_inputs
from metrics_core.inputs.options import read_number, require_choice
from metrics_core.inputs.weights import read_weights
from metrics_core.locales import Phrase
from metrics_core.metrics.crosstab import GRAND_TOTAL, PREDICTED_TOTAL, TRUE_TOTAL, typed_matrix
from metrics_core.metrics.labels.confusion import Confusion
from metrics_core.metrics.labels.outcomes import tallied_column
from metrics_core.metrics.row_means import weight_notices
from metrics_core.render.steps import Lines, Notice, Step, StepTable, heading

MCC = Symbol("mcc", "MCC")
RIGHT = Symbol("right", "r", tone="tp")
COVARIANCE = Symbol("covariance", "Cov")
TRUE_SPREAD = Symbol("class_spread", "V", suffix="true", tone="true")
PREDICTED_SPREAD = Symbol("class_spread", "V", suffix="pred", tone="predicted")
KAPPA = Symbol("kappa", "κ", is_ratio=True)
OBSERVED = Symbol("observed_agreement", "p", suffix="o", is_ratio=True)
EXPECTED = Symbol("expected_agreement", "p", suffix="e", is_ratio=True)
PLACE = Symbol("class_place", "r")
PENALTY = Symbol("penalty", "d")
BY_CHANCE = Symbol("chance_count", "E", is_ratio=True)
OBSERVED_COST = Symbol("observed_cost", "D", suffix="o")
EXPECTED_COST = Symbol("expected_cost", "D", suffix="e", is_ratio=True)
PENALTIES: dict[str | None, Callable[[Quantity], Quantity] | None] = {
    None: None,
    "linear": abs,
    "quadratic": square,
}

Steps = Callable[[], Iterator[Step]]


def matthews_corrcoef(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike = None) -> Derivation:
    """The Matthews correlation coefficient (MCC) between the true and the predicted classes.

    Args:
        y_true, y_pred: The true and the predicted class of each sample.
        sample_weight: A weight for each sample.

    Returns: A `Derivation` whose `value` is from −1 to 1; guessing scores about 0.

    Example:
        >>> round(mc.matthews_corrcoef([1, 1, 0, 0], [1, 0, 0, 0]).value, 4)
        0.5774
    """
    data = read_classification_inputs(y_true, y_pred, allow_multilabel=False)
    weights = read_weights(sample_weight, data.rows, divides=False)
    top, bottom, steps = (_of_two if data.classes.size == 2 else _of_any)(data, weights)
    score = Divide(top, sqrt(bottom), on_zero=0).named(MCC)
    store_exact_if_large(data.rows, score)

    def explain() -> Iterator[Step]:
        yield from steps()
        flat = [Notice("mcc_flat")] if score.is_undefined({}) else []
        yield Step(f"agreement.{'of_two' if data.classes.size == 2 else 'of_any'}", Lines(score), *flat)

    return Derivation("matthews_corrcoef", score, data.rows, explain)


def _of_two(data: ClassificationInputs, weights: Quantity | None) -> tuple[Quantity, Quantity, Steps]:
    matrix = Confusion(data, None, weights)
    positive = matrix.positive
    outcomes = matrix.outcomes(positive)
    tp, fp, fn, tn = outcomes.by_name.values()

    def steps() -> Iterator[Step]:
        yield matrix.outcomes_step(outcomes, positive)

    return tp * tn - fp * fn, product(tp + fp, tp + fn, tn + fp, tn + fn), steps


def _of_any(data: ClassificationInputs, weights: Quantity | None) -> tuple[Quantity, Quantity, Steps]:
    rows, classes, (true, predicted) = data.rows, data.classes, data.sides
    t = tally(rows, by=true, weights=weights).named(replace(TRUE_TOTAL, text="t"))
    p = tally(rows, by=predicted, weights=weights).named(replace(PREDICTED_TOTAL, text="p"))
    right = tally(rows, equal(true, predicted), weights=weights).named(RIGHT)
    # Added up on a side that has one class, the total leaves that side a spread of exactly 0.
    n = Sum(p if np.count_nonzero(p.values()) == 1 else t, classes).named(GRAND_TOTAL)
    covariance = (right * n - Sum(t * p, classes)).named(COVARIANCE)
    true_spread = (square(n) - Sum(square(t), classes)).named(TRUE_SPREAD)
    predicted_spread = (square(n) - Sum(square(p), classes)).named(PREDICTED_SPREAD)

    def steps() -> Iterator[Step]:
        totals = [
            tallied_column(data, heading("true_total"), t),
            tallied_column(data, heading("predicted_total"), p),
        ]
        tables = [typed_matrix(true, predicted)] if data.table else []
        tables.append(StepTable(classes, heading("class"), totals))
        yield Step("agreement.totals", *tables, Lines(n), Lines(right), *weight_notices(weights))
        yield Step("agreement.covariance", Lines(covariance))
        yield Step("agreement.spreads", Lines(true_spread), Lines(predicted_spread))

    return covariance, product(true_spread, predicted_spread), steps


def cohen_kappa_score(
    y1: ArrayLike,
    y2: ArrayLike,
    *,
    labels: ArrayLike = None,
    weights: str | None = None,
    sample_weight: ArrayLike = None,
    replace_undefined_by: float = np.nan,
) -> Derivation:
    """Cohen's kappa: how far two raters agree beyond chance, (observed − chance) / (1 − chance).

    Args:
        y1: The first rater's class for each sample.
        y2: The second rater's class for each sample.
        labels: The classes to keep, in order. By default all: sorted, or in the order of typed counts.
        weights: "linear" or "quadratic" makes a near miss cost less than a far one.
        sample_weight: A weight for each sample.
        replace_undefined_by: The result when the formula divides by zero.

    Returns: A `Derivation` whose `value` is from −1 to 1; chance agreement scores 0.

    Example:
        >>> mc.cohen_kappa_score([1, 1, 0, 0], [1, 0, 0, 0]).value
        0.5
    """
    require_choice(weights, "weights", tuple(PENALTIES))
    if_undefined = read_number(
        replace_undefined_by, "replace_undefined_by", lambda v: not abs(v) > 1, usual=0
    )
    data = read_classification_inputs(y1, y2, allow_multilabel=False, arguments=("y1", "y2"))
    wanted = data.wanted(labels)
    matrix = Confusion(data, wanted, read_weights(sample_weight, data.rows, divides=False))
    penalty = PENALTIES[weights]
    if not matrix.total.values():
        score: Quantity = Constant(if_undefined, because_of=(matrix.total,)).named(KAPPA)
        steps: Steps = partial(iter, [Step("agreement.nothing", Lines(score))])
    else:
        score, steps = (
            _unweighted_kappa(matrix, if_undefined)
            if penalty is None
            else _weighted_kappa(matrix, penalty, if_undefined)
        )
        store_exact_if_large(data.rows, score)

    def explain() -> Iterator[Step]:
        table = matrix.counts_table(sides="rater")
        yield Step("agreement.table", table, *matrix.notices(), weights=matrix.weighing)
        *earlier, last = steps()
        if isinstance(score, Divide) and score.is_undefined({}):
            last.parts += (Notice("kappa_undefined"),)
        yield from (*earlier, last)

    options = {"labels": wanted, "weights": weights, "replace_undefined_by": if_undefined}
    return Derivation("cohen_kappa_score", score, data.rows, explain, options=options, basis=matrix)


def _unweighted_kappa(matrix: Confusion, if_undefined: float) -> tuple[Quantity, Steps]:
    classes, n = matrix.down, matrix.total
    second = Pick(matrix.predicted_totals, matrix.across, Data(np.arange(classes.size), (classes,)))
    second.named(PREDICTED_TOTAL)
    observed = (Sum(matrix.diagonal(), classes) / n).named(OBSERVED)
    expected = Sum(matrix.true_totals / n * (second / n), classes).named(EXPECTED)
    kappa = Divide(observed - expected, 1 - expected, on_zero=if_undefined).named(KAPPA)

    def steps() -> Iterator[Step]:
        yield Step("agreement.observed", Lines(observed))
        yield Step("agreement.expected", Lines(expected))
        yield Step("agreement.kappa", Lines(kappa))

    return kappa, steps


def _weighted_kappa(
    matrix: Confusion, cost: Callable[[Quantity], Quantity], if_undefined: float
) -> tuple[Quantity, Steps]:
    down, across = matrix.down, matrix.across
    first, second = [Data(np.arange(1, down.size + 1), (axis,)).named(PLACE) for axis in (down, across)]
    penalty = cost(first - second).named(PENALTY)
    by_chance = (product(matrix.true_totals, matrix.predicted_totals) / matrix.total).named(BY_CHANCE)
    is_apart = penalty > 0
    by_line = Sum(penalty * matrix.counts, across, is_apart).named(OBSERVED_COST)
    chance_by_line = Sum(penalty * by_chance, across, is_apart).named(EXPECTED_COST)
    observed = Sum(by_line, down).named(OBSERVED_COST)
    expected = Sum(chance_by_line, down).named(EXPECTED_COST)
    kappa = Skill(observed, expected, if_undefined, if_undefined).named(KAPPA)

    def steps() -> Iterator[Step]:
        rule = Phrase(f"agreement.penalties.{'linear' if cost is abs else 'quadratic'}")
        yield Step(
            "agreement.penalties",
            matrix.table(penalty, sides="rater"),
            Lines(by_line),
            Lines(observed),
            rule=rule,
        )
        yield Step(
            "agreement.by_chance",
            matrix.table(by_chance, sides="rater"),
            Lines(chance_by_line),
            Lines(expected),
        )
        yield Step("agreement.graded", Lines(kappa))

    return kappa, steps
