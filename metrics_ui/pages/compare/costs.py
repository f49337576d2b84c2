"""What each row costs a score."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import numpy as np

from metrics_core import Derivation, InputError
from metrics_core.charts.errors import ROW_TERMS
from metrics_core.engine import Array
from metrics_core.inputs.counts import Counts, from_counts
from metrics_core.inputs.labels import Encoded
from metrics_core.registry import Metric
from metrics_ui.table.reading import Reading

_MOST_MISTAKES = 400
_MOST_RESCORED_ROWS = 10_000_000
_MOST_BLAMED = 5


def has_costs(metric: Metric) -> bool:
    """Whether single rows can be blamed, which they cannot for an order, a grouping or a correlation."""
    inputs = metric.inputs
    return inputs.kind in ("classes", "scores", "numbers") and inputs.scale != "order" and inputs.true != "x"


def row_terms(reading: Reading) -> Array | None:
    """Each row's own term in a loss or an error, times its weight."""
    if (derivation := reading.derivation) is None:
        return None
    weights, rows = reading.options.get("sample_weight", 1), derivation.rows.size
    if term := next(filter(None, map(derivation.quantity, ROW_TERMS)), None):
        return np.asarray(np.abs(term.values()).reshape(rows, -1).mean(axis=1) * weights)
    if passed := derivation.quantity("hit"):
        return np.asarray(~passed.values() * weights / np.sum(np.broadcast_to(weights, rows)))
    return None


def costliest(costs: Array) -> list[int]:
    """The few rows that cost most. Of equal ones the first are taken."""
    left = costs.copy()
    rows: list[int] = []
    while len(rows) < _MOST_BLAMED and left[row := int(left.argmax())] > 1e-15:
        rows.append(row)
        left[row] = 0
    return rows


class DistinctRows:
    """True and predicted labels, with equal rows merged into one of their total weight.

    A metric of labels gives the same score on these, and a million rows of two classes become four.
    """

    def __init__(self, reading: Reading) -> None:
        true, predicted, weights = reading.true, reading.predicted, reading.options.get("sample_weight")
        self.classes: list[Any] | None = None
        if isinstance(true, Encoded):
            self.classes = sorted({*true.classes, *predicted.classes})
            true, predicted = true.among(self.classes), predicted.among(self.classes)
        if self.classes and weights is None:
            keys = true.astype(np.int32, copy=False) * len(self.classes) + predicted
        else:
            rows = np.column_stack([true, predicted] if weights is None else [true, predicted, weights])
            keys = np.unique(rows @ np.random.default_rng(0).random(rows.shape[1]), return_inverse=True)[1]
        counts = np.bincount(keys)
        example = np.zeros(len(counts), np.int32)
        example[keys] = np.arange(len(keys), dtype=np.int32)
        self.keys, self.present = keys, np.flatnonzero(counts)
        self.counts, example = counts[self.present], example[self.present]
        self.true, self.predicted = true[example], predicted[example]
        self.weights = np.ones(len(example), int) if weights is None else weights[example]

    def _side(self, values: Array) -> Array | Encoded:
        if self.classes is None:
            return values
        is_used = np.bincount(values, minlength=len(self.classes)) > 0
        return Encoded(
            [self.classes[n] for n in np.flatnonzero(is_used)], (is_used.cumsum() - 1).take(values)
        )

    def _counted(self, true: Array, predicted: Array, counts: Array) -> Counts:
        assert self.classes is not None
        matrix = np.zeros((len(self.classes),) * 2, np.int64)
        np.add.at(matrix, (true, predicted), counts)
        return from_counts(matrix, self.classes)

    def score(self, metric: Metric, options: dict[str, Any], mended: int | None = None) -> Derivation:
        """With one of the rows merged at `mended` predicted rightly, if that is given."""
        true, predicted, weights = self.true, self.predicted, self.weights * self.counts
        if mended is not None:
            true, predicted = [np.concatenate([side, self.true[[mended]]]) for side in (true, predicted)]
            weights = np.append(weights, self.weights[mended])
            weights[mended] -= self.weights[mended]
            if self.counts[mended] == 1:
                true, predicted, weights = [np.delete(a, mended, axis=0) for a in (true, predicted, weights)]
        if not metric.takes_weights:
            return metric.call(*self._counted(true, predicted, weights), **options)
        return metric.call(self._side(true), self._side(predicted), **options | {"sample_weight": weights})

    def correct_rows(self) -> Array:
        is_correct = np.zeros(int(self.present[-1]) + 1, bool)
        is_correct[self.present] = (self.true == self.predicted).reshape(len(self.true), -1).all(axis=1)
        return np.asarray(is_correct.take(self.keys))

    def gains(self, metric: Metric, options: dict[str, Any]) -> Array:
        """For each of the table's rows, how much the score would gain if it were right."""
        score, gains = float(self.score(metric, options)), np.zeros(int(self.present[-1]) + 1)
        wrong = np.flatnonzero((self.true != self.predicted).reshape(len(self.true), -1).any(axis=1))
        # If there are too many mistakes, the rarest are tried: they weigh most in any average.
        tried = min(_MOST_MISTAKES, _MOST_RESCORED_ROWS // self.true.size)
        for mistake in wrong[np.argsort(self.counts[wrong], kind="stable")[:tried]].tolist():
            with suppress(InputError):
                change = float(self.score(metric, options, mistake)) - score
                gains[self.present[mistake]] = np.nan_to_num(change if metric.higher_is_better else -change)
        return np.asarray(gains.take(self.keys))
