"""The Brier score, and its D² score."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import (
    Centre,
    Labels,
    Quantity,
    Sum,
    Symbol,
    mean,
    square,
)
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.labels import read_labels, read_single_labels
from metrics_core.inputs.scores import (
    LOGIT,
    PROBABILITY,
    match_columns,
    read_probabilities,
    read_sole_column,
    require_a_column_each,
)
from metrics_core.inputs.weights import read_weights
from metrics_core.locales import Phrase
from metrics_core.metrics.baselines import BASELINE, against_baseline, unless_one_row
from metrics_core.metrics.probabilities.bias import bias_steps
from metrics_core.metrics.probabilities.binary import BinaryForecast, one_hot
from metrics_core.metrics.probabilities.columns import columns_step, positive_step
from metrics_core.metrics.probabilities.logits import Probabilities
from metrics_core.metrics.probabilities.proportions import PROPORTION, class_proportions
from metrics_core.metrics.row_means import row_mean_step
from metrics_core.render.steps import Lines, Step, StepTable, across, column, heading

SQUARED_ERROR = Symbol("squared_gap", "b", tone="error")
BRIER = Symbol("brier", "Brier")
UNSCALED = Symbol("unscaled_brier", "B")


class _SquaredErrors:
    """The squared error of each sample's probabilities, against its actual class written as 1 and 0."""

    def __init__(
        self,
        y_true: ArrayLike,
        y_proba: ArrayLike,
        sample_weight: ArrayLike,
        pos_label: Any,
        labels: ArrayLike,
        from_logits: bool,
    ) -> None:
        given = read_probabilities(y_proba, "y_proba", from_logits)
        symbol = LOGIT if from_logits else PROBABILITY
        if given.ndim == 1:
            true = read_single_labels(y_true, "y_true")
            if len(true.classes) > 2:
                require_a_column_each(true.classes, 1, "y_proba", "y_true")
            if pos_label is None and not true.is_text and true.classes not in ([], [0], [-1]):
                pos_label = true.classes[-1]
            data = read_sole_column(true, given, "y_proba", symbol, pos_label)
        else:
            data = match_columns(read_labels(y_true, "y_true"), given, "y_proba", symbol, labels)
        self.data, self.probabilities = data, Probabilities(data, given, from_logits)
        self.binary = BinaryForecast(data, self.probabilities) if data.is_one_column else None
        self.y = self.binary.y if self.binary else one_hot(data)
        squares = square(self.probabilities.p - self.y)
        self.each = (squares if self.binary else Sum(squares, data.classes)).named(SQUARED_ERROR)
        self.weights = read_weights(sample_weight, data.rows)

    def mean(self, symbol: Symbol) -> Quantity:
        return mean(self.each, self.data.rows, self.weights).named(symbol)

    def steps(self) -> Iterator[Step]:
        data = self.data
        yield positive_step(data) if self.binary else columns_step(data)
        yield from self.probabilities.steps()
        if self.binary:
            yield from self.binary.steps()
            yield Step("brier.binary", Lines(self.each), positive=self.binary.positive)
            return
        actual = [column(heading("true_class"), data.true)] if isinstance(data.true, Labels) else []
        sides = [
            across(Phrase(f"scores.heading.{title}"), cells, data.classes)
            for title, cells in (("one_hot", self.y), ("probability", self.probabilities.p))
        ]
        table = StepTable(data.rows, heading("row"), [*actual, *sides])
        yield Step("brier.one_hot", table, *self.probabilities.row_sum_notices())
        yield Step("brier.multiclass", Lines(self.each))


def brier_score_loss(
    y_true: ArrayLike,
    y_proba: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    pos_label: Any = None,
    labels: ArrayLike = None,
    scale_by_half: bool | str = "auto",
    from_logits: bool = False,
) -> Derivation:
    """The Brier score: the mean of (p − y)², where y is 1 for the positive class and 0 otherwise.

    Args:
        y_true: The actual class of each sample.
        y_proba: The positive class's probability, or a column for each class in sorted order.
        sample_weight: A weight for each sample.
        pos_label: The class that a single column belongs to. It must be given if the classes are text.
        labels: All the classes, if some are missing from `y_true`.
        scale_by_half: Whether to halve the sum over the classes. "auto" does for two classes.
        from_logits: True if `y_proba` holds logits, to go through the sigmoid or the softmax.

    Returns: A `Derivation` whose `value` is 0 or more; lower is better.

    Example:
        >>> mc.brier_score_loss([1, 0, 1, 0], [0.8, 0.3, 0.6, 0.1]).exact
        Fraction(3, 40)
    """
    if not isinstance(scale_by_half, bool | np.bool_) and str(scale_by_half) != "auto":
        raise InputError("scale_by_half", "scale_by_half", value=shown(scale_by_half))
    errors = _SquaredErrors(y_true, y_proba, sample_weight, pos_label, labels, from_logits)
    data = errors.data
    is_halved = (
        data.is_one_column or data.classes.size == 2 if isinstance(scale_by_half, str) else scale_by_half
    )
    # One column holds one of two equal errors, so it is the halved score as it stands.
    is_rescaled = is_halved != data.is_one_column
    score = average = errors.mean(UNSCALED if is_rescaled else BRIER)
    if is_rescaled:
        score = (average / 2 if is_halved else 2 * average).named(BRIER)

    def explain() -> Iterator[Step]:
        yield from errors.steps()
        yield row_mean_step("brier.unscaled" if is_rescaled else "brier.mean", average, errors.weights)
        if is_rescaled:
            yield Step("brier.halve" if is_halved else "brier.double", Lines(score))
        yield from bias_steps(data, errors.probabilities, errors.binary, errors.weights)

    return Derivation("brier_score_loss", score, data.rows, explain)


def d2_brier_score(
    y_true: ArrayLike,
    y_proba: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    pos_label: Any = None,
    labels: ArrayLike = None,
    from_logits: bool = False,
) -> Derivation:
    """D² of the Brier score: 1 − its ratio to that of always predicting the class proportions.

    Args:
        y_true: The actual class of each sample.
        y_proba: The positive class's probability, or a column for each class in sorted order.
        sample_weight: A weight for each sample.
        pos_label: As in `brier_score_loss`.
        labels: All the classes, if some are missing from `y_true`.
        from_logits: True if `y_proba` holds logits, to go through the sigmoid or the softmax.

    Returns: A `Derivation` whose `value` is at most 1; 0 is no better than the baseline.

    Example:
        >>> mc.d2_brier_score([1, 0, 1, 0], [0.8, 0.3, 0.6, 0.1]).exact
        Fraction(7, 10)
    """
    try:
        errors = _SquaredErrors(y_true, y_proba, sample_weight, pos_label, labels, from_logits)
    except InputError as error:
        return unless_one_row("d2_brier_score", error, y_true)
    data, loss = errors.data, errors.mean(UNSCALED)
    if data.is_one_column:
        proportions: Quantity = Centre(errors.y, errors.weights).named(PROPORTION)
        baseline = (proportions * (1 - proportions)).named(BASELINE)
    else:
        proportions = class_proportions(data, errors.weights)
        baseline = Sum(proportions * (1 - proportions), data.classes).named(BASELINE)

    def explain() -> Iterator[Step]:
        yield from errors.steps()
        yield row_mean_step("brier.unscaled", loss, errors.weights)
        yield Step("baselines.proportions", Lines(proportions))
        yield Step(
            "brier.baseline",
            Lines(baseline),
            classes="" if data.is_one_column else Phrase("brier.baseline.each"),
        )

    return against_baseline("d2_brier_score", data.rows, loss, baseline, explain)
