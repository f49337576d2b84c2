"""The metrics that the bootstrap takes, each as a formula in a few totals over the samples."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from metrics_core.engine import Array, Axis, Data, Divide, Quantity, Symbol, equal, minimum, one_class
from metrics_core.engine import sqrt as root
from metrics_core.engine import square as squared
from metrics_core.engine.counts import CellAxis
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.classification import ClassificationInputs, read_classification_inputs
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.positive import is_unchosen
from metrics_core.inputs.regression import read_regression_inputs
from metrics_core.locales import labels as listed
from metrics_core.metrics.labels.accuracy import MATCH

_CORRECT = Symbol("resample_correct", "C")
_TP = Symbol("resample_tp", "TP", tone="tp")
_FP = Symbol("resample_fp", "FP", tone="fp")
_FN = Symbol("resample_fn", "FN", tone="fn")
_TOTAL = Symbol("resample_error", "E")
_IS_TP, _IS_FP, _IS_FN = [
    replace(symbol, id=f"is_{symbol.tone}", text=symbol.tone) for symbol in (_TP, _FP, _FN)
]
_ABSOLUTE = Symbol("absolute_error", "e", tone="error")
_SQUARED = Symbol("squared_error", "e", tone="error")

# Each takes the number of samples, and then the totals.
_FORMULAS: dict[str, Callable[..., Quantity]] = {
    "accuracy_score": lambda n, correct: correct / n,
    "precision_score": lambda n, tp, fp: Divide(tp, tp + fp, math.nan),
    "recall_score": lambda n, tp, fn: Divide(tp, tp + fn, math.nan),
    "f1_score": lambda n, tp, fp, fn: Divide(2 * tp, 2 * tp + fp + fn, math.nan),
    "mean_absolute_error": lambda n, total: total / n,
    "mean_squared_error": lambda n, total: total / n,
    "root_mean_squared_error": lambda n, total: root(total / n),
}
OF_LABELS, OF_NUMBERS = tuple(_FORMULAS)[:4], tuple(_FORMULAS)[4:]


@dataclass(frozen=True, slots=True)
class Terms:
    """What each sample adds to each total of a metric's `formula`, by the symbol of that total."""

    rows: Axis
    sides: tuple[Data, Data]
    terms: dict[Symbol, Quantity]
    formula: Callable[..., Quantity]
    # For classes: a number from 0 to 3 for each row, which decides all its terms.
    kinds: Array | None = None
    positive: object = None

    @property
    def counts(self) -> Quantity | None:
        """How many samples each row stands for, in a table of counts."""
        return self.rows.counts if isinstance(self.rows, CellAxis) else None


def _positive_place(data: ClassificationInputs, pos_label: Any) -> int:
    if is_unchosen(pos_label) and data.positive is not None:
        pos_label = data.positive
    if len(data.names) > 2:
        raise InputError("bootstrap_classes", "metric", fixes=[{"metric": "accuracy_score"}])
    is_alike = not np.ndim(pos_label) and isinstance(pos_label, str) == isinstance(data.names[0], str)
    if not is_alike or (len(data.names) == 2 and pos_label not in data.names):
        fixes = [{"pos_label": name} for name in data.names]
        raise InputError(
            "pos_label", "pos_label", value=shown(pos_label), classes=listed(data.names), fixes=fixes
        )
    return int(data.positions([pos_label], "pos_label")[0])


def _label_terms(y_true: ArrayLike, y_pred: ArrayLike, metric: str, pos_label: Any) -> Terms:
    data = read_classification_inputs(y_true, y_pred, allow_multilabel=False)
    true, predicted = sides = data.sides
    if metric == "accuracy_score":
        match = equal(true, predicted).named(MATCH)
        return Terms(data.rows, sides, {_CORRECT: match}, _FORMULAS[metric], match.values().astype(np.int8))
    place = _positive_place(data, pos_label)
    actual, called = [equal(side, one_class(data.classes, place)) for side in sides]
    terms = {_TP: minimum(actual, called).named(_IS_TP)}
    if metric != "recall_score":
        terms[_FP] = (called > actual).named(_IS_FP)
    if metric != "precision_score":
        terms[_FN] = (actual > called).named(_IS_FN)
    kinds = 2 * actual.values().astype(np.int8) + called.values()
    return Terms(data.rows, sides, terms, _FORMULAS[metric], kinds, data.classes.title(place))


def read_terms(y_true: ArrayLike, y_pred: ArrayLike, metric: str, pos_label: Any) -> Terms:
    if metric in OF_LABELS:
        return _label_terms(y_true, y_pred, metric, pos_label)
    data = read_regression_inputs(y_true, y_pred)
    data.require_one_output()
    data.require_finite()
    # Checking later that borrowed numbers are unchanged would mean drawing everything again.
    data.true.own()
    data.predicted.own()
    error = data.true - data.predicted
    term = abs(error).named(_ABSOLUTE) if metric == "mean_absolute_error" else squared(error).named(_SQUARED)
    return Terms(data.rows, (data.true, data.predicted), {_TOTAL: term}, _FORMULAS[metric])
