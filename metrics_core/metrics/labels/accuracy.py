"""Accuracy, and the two losses that count what it leaves: wrong rows and wrong labels."""

from __future__ import annotations

from collections.abc import Iterator

from metrics_core.derivation import Derivation
from metrics_core.engine import Count, Quantity, Symbol, equal, mean, size_of, unequal
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.classification import ClassificationInputs, read_classification_inputs
from metrics_core.inputs.options import require_flag
from metrics_core.inputs.weights import read_weights
from metrics_core.locales import Phrase
from metrics_core.metrics.row_means import mean_or_total, row_mean_step, weight_column
from metrics_core.render.steps import (
    Across,
    Column,
    Lines,
    Step,
    Table,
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
ERROR_RATE = Symbol("error_rate", "Loss", is_ratio=True)
ERRORS = Symbol("errors", "Errors")
WRONG_SHARE = Symbol("wrong_share", "h", tone="error", is_ratio=True)
HAMMING = Symbol("hamming", "Hamming", is_ratio=True)


class _Comparison:
    """Each row's verdict: whether it is right, or else whether it is wrong."""

    def __init__(self, data: ClassificationInputs, weights: Quantity | None, seeks_matches: bool) -> None:
        self.data, self.weights, self.seeks_matches = data, weights, seeks_matches
        test = equal if seeks_matches else unequal
        self.wrong = None
        if data.is_multilabel:
            self.wrong = Count(data.classes, unequal(data.true, data.predicted)).named(WRONG_LABELS)
        verdict = test(data.true, data.predicted) if self.wrong is None else test(self.wrong, 0)
        self.verdict = verdict.named(MATCH if seeks_matches else MISS)

    def step(self, id: str, has_verdicts: bool = True) -> Step:
        data = self.data
        if self.wrong is None:
            given: list[Column | Across] = [
                column(heading("true"), data.true),
                column(heading("predicted"), data.predicted),
            ]
        else:
            given = [
                across(heading("true_labels"), data.true, data.classes),
                across(heading("predicted_labels"), data.predicted, data.classes),
                count_column(heading("wrong_labels"), self.wrong),
            ]
        verdicts = (
            verdict_column(heading("match"), self.verdict)
            if self.seeks_matches
            else column(heading("miss"), self.verdict)
        )
        columns = [*given, *[verdicts] * has_verdicts, *weight_column(self.weights)]
        return Step(f"labels.{id}{'_sets' * data.is_multilabel}", Table(data.rows, heading("row"), columns))


def _share_of_rows(
    metric: str, y_true: ArrayLike, y_pred: ArrayLike, normalize: bool, sample_weight: ArrayLike
) -> Derivation:
    require_flag(normalize, "normalize")
    data, seeks_matches = read_classification_inputs(y_true, y_pred), metric == "accuracy_score"
    weights = read_weights(sample_weight, data.rows, divides=normalize)
    compared = _Comparison(data, weights, seeks_matches)
    share, count = (ACCURACY, CORRECT) if seeks_matches else (ERROR_RATE, ERRORS)
    score = mean_or_total(compared.verdict, data.rows, weights, normalize).named(
        share if normalize else count
    )

    def explain() -> Iterator[Step]:
        yield compared.step("compare" if seeks_matches else "fault")
        ending = "share" if normalize else "count"
        yield row_mean_step(f"labels.{'' if seeks_matches else 'wrong_'}{ending}", score, weights)

    return Derivation(metric, score, data.rows, explain)


def accuracy_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, normalize: bool = True, sample_weight: ArrayLike = None
) -> Derivation:
    """The share of rows predicted exactly right; with `normalize=False`, their number."""
    return _share_of_rows("accuracy_score", y_true, y_pred, normalize, sample_weight)


def zero_one_loss(
    y_true: ArrayLike, y_pred: ArrayLike, *, normalize: bool = True, sample_weight: ArrayLike = None
) -> Derivation:
    """The share of rows with any mistake; with `normalize=False`, their number."""
    return _share_of_rows("zero_one_loss", y_true, y_pred, normalize, sample_weight)


def hamming_loss(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike = None) -> Derivation:
    """The share of labels that are wrong."""
    data = read_classification_inputs(y_true, y_pred)
    weights = read_weights(sample_weight, data.rows)
    compared = _Comparison(data, weights, seeks_matches=False)
    wrong = compared.wrong
    term = compared.verdict if wrong is None else (wrong / size_of(data.classes)).named(WRONG_SHARE)
    score = mean(term, data.rows, weights).named(HAMMING)

    def explain() -> Iterator[Step]:
        if wrong is None:
            yield compared.step("fault")
            yield row_mean_step("labels.wrong_share", score, weights, Phrase("labels.one_label"))
        else:
            yield compared.step("tally", has_verdicts=False)
            yield Step("labels.label_share", Lines(term))
            yield row_mean_step("labels.hamming", score, weights)

    return Derivation("hamming_loss", score, data.rows, explain)
