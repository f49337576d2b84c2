"""Accuracy, and the two losses that count what it leaves: wrong rows and wrong labels."""

from __future__ import annotations

from collections.abc import Iterator

from metrics_core.derivation import Derivation
from metrics_core.engine import Count, Quantity, Symbol, equal, mean, size_of, tally, total, unequal
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.classification import ClassificationInputs, read_classification_inputs
from metrics_core.inputs.options import require_flag
from metrics_core.inputs.weights import read_weights
from metrics_core.locales import Phrase
from metrics_core.metrics.crosstab import orientation, typed_matrix
from metrics_core.metrics.labels.confusion import Confusion, number_of_samples
from metrics_core.metrics.labels.outcomes import TOTAL, FourOutcomes
from metrics_core.metrics.row_means import mean_or_total, row_mean_step, weight_column
from metrics_core.render.steps import (
    Across,
    Lines,
    Step,
    StepColumn,
    StepTable,
    across,
    column,
    count_column,
    heading,
    verdict_column,
)

MATCH = Symbol("match", "m", tone="tp")
WRONG_LABELS = Symbol("wrong_labels", "d")
ACCURACY = Symbol("accuracy", "Acc", is_ratio=True)
CORRECT = Symbol("correct", "Correct")
MISS = Symbol("miss", "e", tone="error")
ERROR_RATE = Symbol("error_rate", "Err", is_ratio=True)
ERRORS = Symbol("errors", "Errors")
WRONG_SHARE = Symbol("wrong_share", "h", tone="error", is_ratio=True)
HAMMING = Symbol("hamming", "Hamming", is_ratio=True)


def accuracy_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, normalize: bool = True, sample_weight: ArrayLike = None
) -> Derivation:
    """Accuracy: the proportion of samples that are predicted correctly. For two classes, (TP + TN) / N.

    With several labels a sample, the sample counts only if all of them are right.

    Args:
        y_true, y_pred: The true and predicted classes, or tables of 0 and 1 with a column for each label.
        normalize: False gives the number of correct samples instead.
        sample_weight: A weight for each sample.

    Returns: A `Derivation` whose `value` is from 0 to 1; higher is better.

    Example:
        >>> d = mc.accuracy_score(["cat", "dog", "dog", "cat"], ["cat", "dog", "cat", "cat"])
        >>> d.value, d.exact
        (0.75, Fraction(3, 4))
    """
    require_flag(normalize, "normalize")
    data = read_classification_inputs(y_true, y_pred)
    weights = read_weights(sample_weight, data.rows, divides=normalize)
    if data.is_binary or data.table:
        return _from_matrix("accuracy_score", data, weights, CORRECT, ACCURACY if normalize else None)

    wrong = _wrong_labels(data)
    match = (equal(data.true, data.predicted) if wrong is None else equal(wrong, 0)).named(MATCH)
    if normalize:
        accuracy: Quantity = mean(match, data.rows, weights).named(ACCURACY)
    else:
        accuracy = total(match, data.rows, weights).named(CORRECT)

    def explain() -> Iterator[Step]:
        yield _comparison_step(
            "labels.compare", data, wrong, weights, verdict_column(heading("match"), match)
        )
        yield row_mean_step("labels.share" if normalize else "labels.count", accuracy, weights)

    return Derivation("accuracy_score", accuracy, data.rows, explain)


def zero_one_loss(
    y_true: ArrayLike, y_pred: ArrayLike, *, normalize: bool = True, sample_weight: ArrayLike = None
) -> Derivation:
    """Zero-one loss: the proportion of samples with any error, which is 1 − accuracy.

    Args:
        y_true, y_pred: The true and predicted classes, or tables of 0 and 1 with a column for each label.
        normalize: False gives the number of wrong samples instead.
        sample_weight: A weight for each sample.

    Returns: A `Derivation` whose `value` is from 0 to 1; lower is better.

    Example:
        >>> mc.zero_one_loss([0, 1, 2, 2], [0, 1, 1, 2]).value
        0.25
    """
    require_flag(normalize, "normalize")
    data = read_classification_inputs(y_true, y_pred)
    weights = read_weights(sample_weight, data.rows, divides=normalize)
    if data.is_binary or data.table:
        return _from_matrix("zero_one_loss", data, weights, ERRORS, ERROR_RATE if normalize else None)

    wrong = _wrong_labels(data)
    miss = (unequal(data.true, data.predicted) if wrong is None else unequal(wrong, 0)).named(MISS)
    loss = mean_or_total(miss, data.rows, weights, normalize).named(ERROR_RATE if normalize else ERRORS)

    def explain() -> Iterator[Step]:
        yield _comparison_step("labels.fault", data, wrong, weights, column(heading("miss"), miss))
        yield row_mean_step("labels.wrong_share" if normalize else "labels.wrong_count", loss, weights)

    return Derivation("zero_one_loss", loss, data.rows, explain)


def hamming_loss(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike = None) -> Derivation:
    """Hamming loss: the proportion of all the labels that are wrong.

    Args:
        y_true, y_pred: The true and predicted classes, or tables of 0 and 1 with a column for each label.
        sample_weight: A weight for each sample.

    Returns: A `Derivation` whose `value` is from 0 to 1; lower is better.

    Example:
        >>> mc.hamming_loss([[1, 0, 1], [0, 1, 0]], [[1, 0, 1], [1, 1, 0]]).exact
        Fraction(1, 6)
    """
    data = read_classification_inputs(y_true, y_pred)
    weights = read_weights(sample_weight, data.rows)
    if data.table:
        return _from_matrix("hamming_loss", data, weights, ERRORS, HAMMING, Phrase("labels.one_label"))

    wrong = _wrong_labels(data)
    if wrong is None:
        term = unequal(data.true, data.predicted).named(MISS)
    else:
        term = (wrong / size_of(data.classes)).named(WRONG_SHARE)
    loss = mean(term, data.rows, weights).named(HAMMING)

    def explain() -> Iterator[Step]:
        if wrong is None:
            yield _comparison_step("labels.fault", data, wrong, weights, column(heading("miss"), term))
            yield row_mean_step("labels.wrong_share", loss, weights, Phrase("labels.one_label"))
        else:
            yield _comparison_step("labels.tally", data, wrong, weights)
            yield Step("labels.label_share", Lines(term))
            yield row_mean_step("labels.hamming", loss, weights)

    return Derivation("hamming_loss", loss, data.rows, explain)


def correct(counts: FourOutcomes) -> Quantity:
    return counts.tp + counts.tn


def errors(counts: FourOutcomes) -> Quantity:
    return counts.fp + counts.fn


def _from_matrix(
    metric: str,
    data: ClassificationInputs,
    weights: Quantity | None,
    count: Symbol,
    proportion: Symbol | None,
    *remarks: Phrase,
) -> Derivation:
    """The `count` of correct or of wrong samples, or their `proportion`, from a confusion matrix."""
    if data.is_binary:
        matrix = Confusion(data, None, weights)
        positive = matrix.positive
        outcomes = matrix.outcomes(positive)
        counted, samples = (correct if count is CORRECT else errors)(outcomes), outcomes.total()
    else:
        on_side = (equal if count is CORRECT else unequal)(data.true, data.predicted)
        counted = tally(data.rows, on_side, weights=weights).named(count)
        samples = number_of_samples(data, weights).named(TOTAL)
    score = counted.named(count) if proportion is None else (counted / samples).named(proportion)

    def explain() -> Iterator[Step]:
        if data.is_binary:
            yield matrix.outcomes_step(outcomes, positive)
        else:
            yield Step("confusion.typed", typed_matrix(*data.sides), layout=orientation(data.rows))
        lines = (
            [Lines(part) for part in (counted, samples, score) if part.symbol]
            if proportion
            else [Lines(score)]
        )
        yield Step(
            f"labels.{count.id}_of_{'two' if data.is_binary else 'many'}",
            *lines,
            *remarks,
            then=Phrase("labels.divided" if proportion else "labels.undivided"),
        )

    return Derivation(metric, score, data.rows, explain)


def _wrong_labels(data: ClassificationInputs) -> Quantity | None:
    """The number of wrong labels in each row of multilabel data; None if a row has one class."""
    if not data.is_multilabel:
        return None
    return Count(data.classes, unequal(data.true, data.predicted)).named(WRONG_LABELS)


def _comparison_step(
    id: str,
    data: ClassificationInputs,
    wrong: Quantity | None,
    weights: Quantity | None,
    *verdicts: StepColumn,
) -> Step:
    """The table that sets each row's truth beside its prediction."""
    given: list[StepColumn | Across]
    if wrong is None:
        given = [column(heading("true"), data.true), column(heading("predicted"), data.predicted)]
    else:
        id += "_sets"
        given = [
            across(heading("true_labels"), data.true, data.classes),
            across(heading("predicted_labels"), data.predicted, data.classes),
            count_column(heading("wrong_labels"), wrong),
        ]
    return Step(id, StepTable(data.rows, heading("row"), [*given, *verdicts, *weight_column(weights)]))
