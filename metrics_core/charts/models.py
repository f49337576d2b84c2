"""Several models' ROC curves on one graph, and their precision-recall curves on another."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import nan

import numpy as np

from metrics_core.charts import handles
from metrics_core.charts.cut import RATES
from metrics_core.charts.marks import MOST_MARKS, Picture, aggregated, clipped, short, word
from metrics_core.charts.operating_point import BreakEven, OperatingPoint
from metrics_core.charts.thresholds import level_texts, point_tip, stairs, turning_points, unit_square
from metrics_core.engine import Array
from metrics_core.metrics.thresholds.binary_problem import ThresholdCounts

CURVES = ("roc", "pr")
_TONES = ("accent", "predicted", "hit", "error", "true", "muted")
_RATES = [rate for curve in CURVES for rate in RATES[curve]]
_LONGEST_NAME = 30


@dataclass(frozen=True, slots=True)
class Curves:
    """The points to draw of a model's curves. They hold nothing of its samples, which may be millions."""

    levels: Array
    texts: list[str]
    rates: dict[str, Array]
    # How many points the whole curve has.
    size: int
    break_even: float

    @classmethod
    def of(cls, counts: ThresholdCounts, even: BreakEven | None) -> Curves:
        kept, levels = turning_points(counts), counts.thresholds.values()
        rates = {rate: getattr(counts, rate).values()[kept] for rate in _RATES}
        return cls(
            levels[kept], level_texts(levels, kept.tolist()), rates, len(levels), even.value if even else nan
        )

    def nearest(self, curve: str, x: float, y: float) -> tuple[float, float]:
        """The distance to the nearest point that has a finite threshold, and that threshold."""
        xs, ys = [np.nan_to_num(self.rates[rate][1:]) for rate in RATES[curve]]
        distances = np.hypot(xs - x, ys - y)
        return float(distances.min()), self.levels.item(1 + int(distances.argmin()))


@dataclass(frozen=True, slots=True)
class ModelCurves:
    """`rates` are those at the threshold in view, and `areas` the name and value of each curve's score."""

    name: str
    number: int
    curves: Curves
    level: str
    rates: Mapping[str, float]
    areas: Mapping[str, str]


def rates_at(point: OperatingPoint) -> dict[str, float]:
    return {rate: point.number(rate) for rate in _RATES}


def tone_of(number: int) -> str:
    return _TONES[number % len(_TONES)]


def models_picture(curve: str, models: Sequence[ModelCurves], lang: str) -> Picture:
    picture, drag = unit_square(f"models_{curve}", curve, lang), handles.along_curve(curve)
    picture.rule((0, 1), (0, 1), "muted", 0.5, dash=4)
    for model in models:
        tone = tone_of(model.number)
        is_dashed = model.number >= len(_TONES)
        name = clipped(model.name, _LONGEST_NAME)
        xs, ys = [model.curves.rates[rate] for rate in RATES[curve]]
        line = stairs(xs, ys) if curve == "pr" else (xs, ys)
        picture.curve(*line, tone, 0.8, dash=6 * is_dashed)
        picture.legend.append(
            ("╍" if is_dashed else "━", tone, f"{name} {model.areas.get(curve, '')}".strip())
        )
        if len(xs) <= MOST_MARKS + 1:
            for x, y, text in zip(xs.tolist(), ys.tolist(), model.curves.texts, strict=True):
                picture.dot(x, y, tone, size=50)
                picture.target(x, y, f"{name}\n{point_tip(curve, text, x, y, lang)}", drag=drag)
        x, y = [model.rates[rate] for rate in RATES[curve]]
        picture.dot(x, y, tone, size=320)
        picture.target(x, y, f"{name}\n{point_tip(curve, model.level, x, y, lang)}", drag=drag)
    for model in models if curve == "pr" else ():
        even, name = model.curves.break_even, clipped(model.name, _LONGEST_NAME)
        picture.dot(even, even, tone_of(model.number), shape="diamond", size=240)
        picture.target(even, even, f"{name}\n{word('break_even', lang)} {short(even)}", drag=drag)
    longest = max((model.curves for model in models), key=lambda curves: curves.size)
    if longest.size > len(longest.levels):
        picture.notes.append(aggregated("points", shown=len(longest.levels), count=longest.size))
    return picture
