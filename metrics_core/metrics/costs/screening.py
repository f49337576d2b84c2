"""What follows from a test's sensitivity and specificity: Youden's J, and the PPV in another population."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from metrics_core.derivation import Derivation
from metrics_core.engine import Cell, Constant, Divide, Quantity, Symbol
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.classification import read_classification_inputs
from metrics_core.inputs.errors import InputError
from metrics_core.inputs.options import read_number
from metrics_core.inputs.positive import ONE
from metrics_core.inputs.weights import read_weights
from metrics_core.locales import labels as listed
from metrics_core.metrics.labels.counting import read_positive_class
from metrics_core.metrics.labels.diagnostic import specificity
from metrics_core.metrics.labels.outcomes import TPR, class_names, of_positive_class, two_class_step
from metrics_core.render.steps import Lines, Notice, Step

YOUDEN = Symbol("youden", "J", is_ratio=True)
PREVALENCE = Symbol("given_prevalence", "Prev")
POPULATION = Symbol("population", "N")
POSITIVE_PEOPLE = Symbol("positive_people", "N", suffix="+")
NEGATIVE_PEOPLE = Symbol("negative_people", "N", suffix="−")
FOUND_PEOPLE = Symbol("true_positive_people", "TP", suffix="N", tone="tp")
FALSE_ALARMS = Symbol("false_positive_people", "FP", suffix="N", tone="fp")
PPV = Symbol("ppv_at_prevalence", "PPV", is_ratio=True)
# The questions of a problem name this number.
PEOPLE = 10_000


class Screening:
    """The sensitivity and specificity of a two-class prediction."""

    def __init__(self, y_true: ArrayLike, y_pred: ArrayLike, pos_label: Any) -> None:
        data = self.data = read_classification_inputs(y_true, y_pred, allow_multilabel=False)
        if len(data.names) > 2:
            raise InputError("two_classes_only", "y_true", count=len(data.names), classes=listed(data.names))
        self.positive = read_positive_class(data, pos_label)
        self.negative = next((name for name in data.names if name != self.positive), None)
        self.weights = read_weights(None, data.rows)
        counts = self.counts = of_positive_class(data, self.positive, self.weights)
        self.sensitivity = Divide(counts.tp, counts.tp + counts.fn, math.nan).named(TPR)
        self.specificity = specificity(counts)
        self.at = dict.fromkeys(counts.tp.axes, 0)

    @property
    def names(self) -> dict[str, object]:
        return class_names(self.positive, self.negative)

    def steps(self) -> Iterator[Step]:
        yield two_class_step(self.data, self.counts, self.weights, (self.positive, self.negative))
        rates = {"no_positives": self.sensitivity, "no_negatives": self.specificity}
        lacking = [Notice(id) for id, rate in rates.items() if rate.is_undefined(self.at)]
        yield Step("base_rates.rates", *map(Lines, rates.values()), *lacking, **self.names)


def youden_j_score(y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Any = ONE) -> Derivation:
    """Youden's J, or informedness: sensitivity + specificity − 1.

    Args:
        y_true, y_pred: The true and the predicted class of each sample, of two classes at most.
        pos_label: The positive class. J is the same for either.

    Returns: A `Derivation` whose `value` is from −1 to 1, best at 1. It is NaN unless both classes occur in
        `y_true`.

    Example:
        >>> mc.youden_j_score([1, 1, 1, 1, 0, 0, 0, 0, 0, 0], [1, 1, 1, 0, 1, 1, 0, 0, 0, 0]).exact
        Fraction(5, 12)
    """
    test = Screening(y_true, y_pred, pos_label)
    score = (test.sensitivity + test.specificity - 1).named(YOUDEN)

    def explain() -> Iterator[Step]:
        yield from test.steps()
        yield Step("base_rates.youden", Lines(score))

    options = {"pos_label": test.positive}
    return Derivation("youden_j_score", score, test.data.rows, explain, options=options, basis=test)


def predictive_value(test: Screening, prevalence: Quantity) -> Divide:
    """The PPV, by way of the counts expected among `PEOPLE`."""
    people = Constant(PEOPLE).named(POPULATION)
    positives = (people * prevalence).named(POSITIVE_PEOPLE)
    negatives = (people - positives).named(NEGATIVE_PEOPLE)
    found = (positives * test.sensitivity).named(FOUND_PEOPLE)
    false_alarms = (negatives * (1 - test.specificity)).named(FALSE_ALARMS)
    return Divide(found, found + false_alarms, math.nan).named(PPV)


def ppv_at_prevalence(
    y_true: ArrayLike, y_pred: ArrayLike, *, prevalence: float, pos_label: Any = ONE
) -> Derivation:
    """The positive predictive value (precision) that a test would have at another prevalence.

    Args:
        y_true, y_pred: The true and the predicted class of each sample, of two classes at most. They give the
            test's sensitivity and specificity.
        prevalence: The proportion of actual positives where the test will be used, from 0 to 1.
        pos_label: The positive class.

    Returns: A `Derivation` whose `value` is from 0 to 1, best at 1. It is NaN unless both classes occur in
        `y_true`, and if nobody would test positive.

    Example:
        >>> true, predicted = [1, 1, 1, 1, 0, 0, 0, 0, 0, 0], [1, 1, 1, 0, 1, 1, 0, 0, 0, 0]
        >>> mc.ppv_at_prevalence(true, predicted, prevalence=0.1).exact
        Fraction(1, 5)
    """
    given = read_number(prevalence, "prevalence", lambda value: 0 <= value <= 1, 0.1)
    test = Screening(y_true, y_pred, pos_label)
    score = predictive_value(test, Constant(given).named(PREVALENCE))

    def explain() -> Iterator[Step]:
        yield from test.steps()
        found, false_alarms = score.bottom.operands
        positives, negatives = found.operands[0], false_alarms.operands[0]
        people = Cell(positives.operands[0], {})
        yield Step("base_rates.people", Lines(positives), Lines(negatives), people=people, **test.names)
        yield Step("base_rates.results", Lines(found), Lines(false_alarms), **test.names)
        undefined = [Notice("nobody_tests_positive")] if score.is_undefined(test.at) else []
        yield Step("base_rates.ppv", Lines(score), *undefined, **test.names)

    options = {"prevalence": given, "pos_label": test.positive}
    return Derivation("ppv_at_prevalence", score, test.data.rows, explain, options=options, basis=test)
