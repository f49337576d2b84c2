"""One prediction on a slider, and the score at each of its stops."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from metrics_core import Derivation, InputError
from metrics_core.locales import Phrase, plain
from metrics_ui.pictures.marks import Picture
from metrics_ui.sheet.model import Sheet, cell_text
from metrics_ui.sheet.rows import with_block
from metrics_ui.sheet.workspace import Workspace

_STOPS = 40
_MOST_CLASSES = 24


@dataclass(frozen=True, slots=True)
class Stop:
    value: Any
    # The whole row's prediction, since probabilities move together.
    row: list[Any]
    score: float


def round_steps(low: float, high: float) -> list[float]:
    """About forty values that a person might type, from `low` to `high`."""
    rough = (high - low) / _STOPS
    power = math.floor(math.log10(rough))
    unit = next(unit for unit in (1, 2, 5, 10) if unit * 10.0**power >= rough * 0.8)
    step = unit * 10.0**power
    return [
        float(f"{n * unit}e{power}") for n in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)
    ]


def _rebalanced(row: list[float], index: int, value: float) -> list[float]:
    """Probabilities with one of them moved, and the others scaled to make up the rest."""
    others = [n for n in range(len(row)) if n != index]
    total, moved = sum(row[n] for n in others), [value] * len(row)
    for n in others:
        moved[n] = round((1 - value) * (row[n] / total if total else 1 / len(others)), 4)
    largest = max(others, key=moved.__getitem__)
    moved[largest] = max(0, round(moved[largest] + 1 - sum(moved), 12))
    return moved


class Slider:
    """`column` is the sheet's column. The stops are fixed when it is made, so it does not move underfoot."""

    def __init__(self, workspace: Workspace, row: int, column: int) -> None:
        reading, self.metric = workspace.reading, workspace.metric
        self.row, self.column = row, column
        self.places = reading.places[self.metric.inputs.predicted]
        index = self.places.index(column)
        is_classes = self.metric.inputs.kind in ("classes", "groups")
        kind: Any = None if is_classes else float
        true = np.asarray(reading.true)
        predicted = np.array(reading.predicted, dtype=kind)
        cells = predicted.reshape(len(predicted), -1)
        start = cells[row].tolist()
        values = self._classes(true, cells, start[index]) if is_classes else self._numbers(true, cells, index)
        # With a score for each class or output, the curve follows the one that this prediction belongs to.
        self.subject = str(index + (not is_classes)) if len(start) > 1 else "1" if kind else str(true[row])
        if workspace.sheet.classes:
            self.subject = workspace.sheet.classes[column - 1]
        self.is_rebalanced = len(start) > 1 and (
            self.metric.inputs.predicted == "y_proba" or "multi_class" in self.metric.defaults
        )
        self.is_classes, self.stops, self.is_partial = is_classes, [], False
        for value in values:
            moved = [value if n == index else old for n, old in enumerate(start)]
            if self.is_rebalanced and value != start[index]:
                moved = _rebalanced(start, index, value)
            cells[row] = moved
            try:
                score = self._one_value(self.metric.call(reading.true, predicted, **reading.options))
            except InputError:
                score = math.nan
            self.stops.append(Stop(value, moved, score))
        self.position = values.index(start[index])
        self.sheet = workspace.sheet

    def _classes(self, true: Any, cells: Any, current: Any) -> list[Any]:
        if cells.shape[1] > 1:
            return [0, 1]
        seen = sorted(
            {*cells.ravel().tolist(), *(true.tolist() if self.metric.inputs.kind == "classes" else ())}
        )
        own = true[self.row : self.row + 1].tolist() if self.metric.inputs.kind == "classes" else []
        return sorted({*seen[:_MOST_CLASSES], current, *own})

    def _numbers(self, true: Any, cells: Any, index: int) -> list[float]:
        current = float(cells[self.row, index])
        inputs = self.metric.inputs
        if inputs.kind != "numbers":
            low, high, marks = float(cells.min()), float(cells.max()), [current]
            if low >= 0 and high <= 1 and inputs.scale != "margin" and inputs.kind in ("scores", "relevance"):
                # At exactly 0 or 1, clipping would flatten the rest of a loss curve.
                return sorted({0.01, 0.99, current, *round_steps(0.02, 0.98)})
        else:
            truths = true.reshape(len(true), -1)[:, index].astype(float)
            truth, largest = float(truths[self.row]), float(np.abs(truths - cells[:, index]).max())
            low, high, marks = truth - largest, truth + largest, [current, truth]
        margin = max((high - low) / 4, abs(high) * 1e-6) if high > low else max(abs(high) / 2, 1)
        steps = round_steps(low - margin, high + margin)
        is_signed = not any(word in self.metric.name for word in ("log", "poisson", "gamma"))
        return sorted({*marks, *[step for step in steps if step >= 0 or is_signed]})

    def _one_value(self, derivation: Derivation) -> float:
        values = np.ravel(derivation.value)
        if len(values) == 1:
            return float(values[0])
        self.is_partial, axis = True, derivation.score.axes[0]
        return next((float(values[p]) for p in range(axis.size) if axis.name(p) == self.subject), math.nan)

    def moved(self, position: int) -> Sheet:
        self.position = min(max(position, 0), len(self.stops) - 1)
        for place, value in zip(self.places, self.stops[self.position].row, strict=True):
            self.sheet = with_block(self.sheet, self.row, place, [[cell_text(value)]])
        return self.sheet

    def picture(self, lang: str, title: str) -> Picture:
        y_title = plain(Phrase("pictures.words.score"), lang) + (
            f" [{self.subject}]" if self.is_partial else ""
        )
        picture = Picture("play", None if self.is_classes else title, y_title, left_margin=52)
        scores = np.array([stop.score for stop in self.stops])
        xs = np.arange(len(scores)) if self.is_classes else np.array([stop.value for stop in self.stops])
        defined = np.isfinite(scores)
        low, high = (scores[defined].min(), scores[defined].max()) if defined.any() else (0, 1)
        margin = (high - low) * 0.1 or max(abs(high) * 0.1, 0.1)
        side = 0.5 * self.is_classes
        picture.extent((xs[0] - side, xs[-1] + side), (low - margin, high + margin))
        if self.is_classes:
            picture.ticks([str(stop.value) for stop in self.stops], low - margin, title)
            for x, score in zip(xs[defined], scores[defined], strict=True):
                picture.dot(x, score, "muted", 0.6)
        else:
            picture.curve(xs, scores, "accent")
        if defined[self.position]:
            picture.dot(xs[self.position], scores[self.position], "predicted", size=160)
        return picture
