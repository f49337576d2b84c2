"""The kinds of input that a formula can take: how each is read, and what its page starts with."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from metrics_core.custom.value import Samples
from metrics_core.engine import Quantity, size_of
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.classification import read_classification_inputs
from metrics_core.inputs.labels import read_single_labels
from metrics_core.inputs.positive import ONE
from metrics_core.inputs.regression import read_regression_inputs
from metrics_core.inputs.scores import (
    PROBABILITY,
    read_probabilities,
    read_sole_column,
    require_a_column_each,
)
from metrics_core.inputs.weights import read_weights
from metrics_core.metrics.crosstab import typed_matrix
from metrics_core.metrics.generators import LETTERS, some_classes
from metrics_core.metrics.labels.confusion import number_of_samples
from metrics_core.metrics.labels.counting import Counting
from metrics_core.metrics.probabilities.binary import BinaryForecast
from metrics_core.metrics.probabilities.columns import positive_step
from metrics_core.metrics.probabilities.logits import Probabilities
from metrics_core.metrics.records import POS_LABEL, SCORED_CLASS, Example, Inputs, Option
from metrics_core.render.steps import Step
from metrics_core.seeded_random import SeededRandom

Columns = tuple[list[Any], list[Any]]
# Draws the actual and the predicted values of a practice problem, at a level from 1 to 3.
Problems = Callable[[SeededRandom, int], Columns]


@dataclass(frozen=True, slots=True)
class Reading:
    """Validated inputs. `arguments` are what a formula takes, and `steps` say where they came from."""

    samples: Samples
    arguments: Mapping[str, Quantity]
    steps: Callable[[], Iterable[Step]] = tuple
    options: Mapping[str, Any] = field(default_factory=dict)


def _numbers(y_true: ArrayLike, y_pred: ArrayLike) -> Reading:
    data = read_regression_inputs(y_true, y_pred)
    data.require_one_output()
    data.require_finite()
    return Reading(Samples(data.rows, size_of(data.rows)), {"y_true": data.true, "y_pred": data.predicted})


def _classes(y_true: ArrayLike, y_pred: ArrayLike) -> Reading:
    data = read_classification_inputs(y_true, y_pred, allow_multilabel=False)
    weights = read_weights(None, data.rows)
    return Reading(
        Samples(data.rows, number_of_samples(data, weights), weights),
        {"y_true": data.true, "y_pred": data.predicted},
        lambda: [Step("custom.matrix", typed_matrix(*data.sides))] if data.table else [],
    )


def _outcomes(y_true: ArrayLike, y_pred: ArrayLike, pos_label: Any = ONE) -> Reading:
    counting = Counting(y_true, y_pred, None, pos_label, "binary", None, ("binary",))
    samples = Samples(counting.data.rows, number_of_samples(counting.data, counting.weights))
    positive = {"pos_label": counting.options["pos_label"]}
    return Reading(samples, counting.outcomes.by_name, lambda: [counting.step()], positive)


def _probabilities(y_true: ArrayLike, y_proba: ArrayLike, pos_label: Any = None) -> Reading:
    true, given = read_single_labels(y_true, "y_true"), read_probabilities(y_proba, "y_proba", False)
    if len(true.classes) > 2:
        require_a_column_each(true.classes, 1, "y_proba", "y_true")
    data = read_sole_column(true, given, "y_proba", PROBABILITY, pos_label)
    forecast = BinaryForecast(data, Probabilities(data, given, False))
    return Reading(
        Samples(data.rows, size_of(data.rows)),
        {"y_true": forecast.y, "y_proba": forecast.p},
        lambda: [positive_step(data), *forecast.steps()],
        {"pos_label": data.pos_label},
    )


def _some_numbers(random: SeededRandom, level: int) -> Columns:
    true = [random.between(7, 20) for _ in range(3 + level)]
    return true, [value + random.between(-6, 6) for value in true]


def _some_forecasts(random: SeededRandom, level: int) -> Columns:
    true, _ = some_classes(random, (0, 1), 3 + level)
    return true, [random.between(1, 9) / 10 for _ in true]


@dataclass(frozen=True, slots=True)
class Kind:
    read: Callable[..., Reading]
    inputs: Inputs
    options: tuple[Option, ...]
    example: Example
    pictures: tuple[str, ...]
    problems: Problems
    # Whether the formula takes its arguments by name, and only those it needs.
    by_name: tuple[str, ...] = ()


KINDS = {
    "regression": Kind(
        _numbers,
        Inputs("y_true", "y_pred", "numbers"),
        (),
        Example("1", [3, 5, 2, 8], [2, 5, 4, 5]),
        ("segments",),
        _some_numbers,
    ),
    "classification": Kind(
        _classes,
        Inputs("y_true", "y_pred", "classes"),
        (),
        Example("1", [0, 1, 2, 0, 1, 2], [0, 2, 2, 0, 1, 1], names="animals"),
        ("matrix",),
        lambda random, level: some_classes(random, LETTERS[:3], 4 + level),
    ),
    "binary": Kind(
        _outcomes,
        Inputs("y_true", "y_pred", "classes"),
        (POS_LABEL,),
        Example("1", [1, 1, 1, 1, 0, 0, 0, 0, 0, 0], [1, 1, 1, 0, 1, 1, 0, 0, 0, 0], names="email"),
        ("outcome_matrix",),
        lambda random, level: some_classes(random, (0, 1), 7 + level),
        by_name=("tp", "fp", "fn", "tn"),
    ),
    "probabilities": Kind(
        _probabilities,
        Inputs("y_true", "y_proba", "scores"),
        (SCORED_CLASS,),
        Example("1", [1, 0, 1, 0], [0.8, 0.3, 0.6, 0.1], names="rain"),
        ("errors.outcome_errors",),
        _some_forecasts,
    ),
}
