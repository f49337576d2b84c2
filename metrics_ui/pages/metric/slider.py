"""One prediction on a slider, and the score at each of its stops."""

from __future__ import annotations

import math
import time
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from metrics_core import Derivation, InputError
from metrics_core.charts.marks import Picture
from metrics_core.locales import Phrase, plain
from metrics_core.registry import Metric
from metrics_ui.table.editor import TableEditor
from metrics_ui.table.kinds import kind_of
from metrics_ui.table.options import cell_text
from metrics_ui.table.reading import Reading

_STOPS = 40
_MOST_CLASSES = 24
# On a table where each score takes long, the curve goes through as many stops as this allows.
_SECONDS = 0.4


@dataclass(frozen=True, slots=True)
class Stop:
    value: Any
    # The whole row's prediction, since probabilities move together.
    row: list[Any]
    # None if there was no time to work it out.
    score: float | None


def round_steps(low: float, high: float) -> list[float]:
    """About forty values that a person might type, from `low` to `high`."""
    rough = (high - low) / _STOPS
    power = math.floor(math.log10(rough))
    unit = next(unit for unit in (1, 2, 5, 10) if unit * 10.0**power >= rough * 0.8)
    step = unit * 10.0**power
    return [
        float(f"{n * unit}e{power}") for n in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)
    ]


def _steps_around(low: float, high: float) -> list[float]:
    margin = max((high - low) / 4, abs(high) * 1e-6) if high > low else max(abs(high) / 2, 1)
    return round_steps(low - margin, high + margin)


def rebalanced(row: list[float], index: int, value: float) -> list[float]:
    """Probabilities with one of them moved, and the others scaled to make up the rest."""
    others = [n for n in range(len(row)) if n != index]
    total, moved = sum(row[n] for n in others), [value] * len(row)
    for n in others:
        moved[n] = round((1 - value) * (row[n] / total if total else 1 / len(others)), 4)
    largest = max(others, key=moved.__getitem__)
    moved[largest] = max(0, round(moved[largest] + 1 - sum(moved), 12))
    return moved


def is_in_domain(metric: Metric, reading: Reading, row: int, value: float) -> bool:
    """Whether a metric of numbers takes a prediction, tried on two copies of a row."""
    true = np.asarray(reading.true)[[row] * 2]
    options = {name: given for name, given in reading.options.items() if name != "sample_weight"}
    try:
        metric.call(true, np.full(true.shape, value), **options)
    except InputError:
        return False
    return True


def _coarse_to_fine(count: int) -> list[int]:
    """Positions with the two ends first, and then by repeated halving."""
    return sorted(range(count), key=lambda n: -math.inf if n in (0, count - 1) else -(n & -n))


class Slider:
    """`column` is the table's column. The stops are fixed when it is made, so it does not move underfoot."""

    def __init__(self, editor: TableEditor, row: int, column: int) -> None:
        reading, self.metric, classes = editor.reading, editor.metric, editor.view.classes
        self.row, self.column, self.dataset = row, column, editor.dataset
        self.places = reading.places[self.metric.inputs.predicted]
        index = self.places.index(column)
        self.is_classes = is_classes = kind_of(self.metric).predicted_are_classes
        # Without a truth, the predictions alone say which classes there are.
        true = np.asarray(reading.predicted if reading.true is None else reading.true)
        predicted = np.array(reading.predicted, dtype=None if is_classes else float)
        cells = predicted.reshape(len(predicted), -1)
        start = cells[row].tolist()
        values = (
            self._classes(true, cells, start[index]) if is_classes else self._numbers(reading, cells, index)
        )
        # With a score for each class or output, the curve follows the one that this prediction belongs to.
        self.subject = (
            str(index + (not is_classes)) if len(start) > 1 else str(true[row]) if is_classes else "1"
        )
        if classes:
            self.subject = classes[column - 1]
        needs_sum = (
            self.metric.inputs.predicted in ("y_proba", "y_prob") or "multi_class" in self.metric.defaults
        )
        self.is_rebalanced = len(start) > 1 and needs_sum and not editor.dataset.are_logits
        self.is_partial, self.position = False, values.index(start[index])
        rows = [
            rebalanced(start, index, value)
            if self.is_rebalanced and value != start[index]
            else [value if n == index else old for n, old in enumerate(start)]
            for value in values
        ]
        assert reading.derivation
        scores, deadline = {self.position: self._one_value(reading.derivation)}, time.monotonic() + _SECONDS
        for position in _coarse_to_fine(len(values)):
            if position not in scores and (len(scores) < 3 or time.monotonic() < deadline):
                cells[row] = rows[position]
                scores[position] = self._score(reading.true, predicted, reading.options)
        self.stops = [Stop(value, rows[n], scores.get(n)) for n, value in enumerate(values)]

    def _score(self, true: Any, predicted: Any, options: dict[str, Any]) -> float:
        try:
            return self._one_value(self.metric.call(true, predicted, **options))
        except InputError:
            return math.nan

    def _classes(self, true: Any, cells: Any, current: Any) -> list[Any]:
        if cells.shape[1] > 1:
            return [0, 1]
        seen = sorted(
            {*cells.ravel().tolist(), *(true.tolist() if self.metric.inputs.kind == "classes" else ())}
        )
        own = true[self.row : self.row + 1].tolist() if self.metric.inputs.kind == "classes" else []
        return sorted({*seen[:_MOST_CLASSES], current, *own})

    def _numbers(self, reading: Reading, cells: Any, index: int) -> list[float]:
        inputs, current = self.metric.inputs, float(cells[self.row, index])
        if inputs.kind != "numbers":
            low, high = float(cells.min()), float(cells.max())
            is_margin = inputs.scale == "margin" or reading.options.get("from_logits")
            if low >= 0 and high <= 1 and not is_margin and inputs.kind in ("scores", "relevance"):
                # At exactly 0 or 1, clipping would flatten the rest of a loss curve.
                return sorted({0.01, 0.99, current, *round_steps(0.02, 0.98)})
            return sorted({current, *_steps_around(low, high)})
        truths = np.reshape(reading.true, cells.shape)[:, index]
        truth, largest = float(truths[self.row]), float(np.abs(truths - cells[:, index]).max())
        steps = [truth, *_steps_around(truth - largest, truth + largest)]
        if not is_in_domain(self.metric, reading, self.row, -2):
            takes_zero = is_in_domain(self.metric, reading, self.row, 0)
            steps = [step for step in steps if step > 0 or (step == 0 and takes_zero)]
        return sorted({current, *steps})

    def _one_value(self, derivation: Derivation) -> float:
        values = np.ravel(derivation.value)
        if len(values) == 1:
            return float(values[0])
        self.is_partial, axis = True, derivation.score.axes[0]
        return next((float(values[p]) for p in range(axis.size) if axis.name(p) == self.subject), math.nan)

    def moved(self, position: int) -> dict[str, object]:
        """The cells to write for a stop."""
        self.position = min(max(position, 0), len(self.stops) - 1)
        cells = sorted(zip(self.places, map(cell_text, self.stops[self.position].row), strict=True))
        return {"row": self.row, "column": cells[0][0], "cells": [text for _, text in cells]}

    def note_score(self, derivation: Derivation | None) -> None:
        """The page has worked out the score at the present stop."""
        stop = self.stops[self.position]
        if stop.score is None:
            self.stops[self.position] = replace(
                stop, score=self._one_value(derivation) if derivation else math.nan
            )

    def picture(self, lang: str, title: str) -> Picture:
        y_title = plain(Phrase("pictures.words.score"), lang) + (
            f" [{self.subject}]" if self.is_partial else ""
        )
        picture = Picture("play", None if self.is_classes else title, y_title, left_margin=52)
        scores = np.array([stop.score for stop in self.stops], float)
        is_known = np.array([stop.score is not None for stop in self.stops])
        xs = np.arange(len(scores)) if self.is_classes else np.array([stop.value for stop in self.stops])
        defined = np.isfinite(scores)
        low, high = (scores[defined].min(), scores[defined].max()) if defined.any() else (0, 1)
        margin = (high - low) * 0.1 or max(abs(high) * 0.1, 0.1)
        side = 0.5 if self.is_classes else 0
        picture.extent((xs[0] - side, xs[-1] + side), (low - margin, high + margin))
        if self.is_classes:
            picture.ticks([str(stop.value) for stop in self.stops], low - margin, title)
            for x, score in zip(xs[defined], scores[defined], strict=True):
                picture.dot(x, score, "muted", 0.6)
        else:
            picture.curve(xs[is_known], scores[is_known], "accent")
        if defined[self.position]:
            picture.dot(xs[self.position], scores[self.position], "predicted", size=160)
        return picture
