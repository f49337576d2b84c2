"""Pictures of forecasts beside their history, and of the adjustment of R²."""

from __future__ import annotations

import math

import numpy as np

from metrics_core.charts import handles
from metrics_core.charts.marks import MOST_MARKS, Picture, aggregated, lying_bars, short, thinned, word
from metrics_core.charts.scene import Scene
from metrics_core.engine import Array, Constant
from metrics_core.engine.substitution import substituted

_MOST_POINTS = 200
_MOST_PERIODS = 2 * MOST_MARKS
_FEATURES_DRAWN = 9


def _two_bars(scene: Scene, id: str, *bars: tuple[str, str]) -> Picture:
    """A bar for each (quantity's id, tone)."""
    nodes = [scene.quantity(name) for name, _ in bars]
    lying = [(scene.say(name), node.number({}), tone) for (name, tone), node in zip(bars, nodes, strict=True)]
    return lying_bars(Picture(id), lying, [*map(scene.shows, nodes)])


def totals(scene: Scene) -> Picture:
    return _two_bars(scene, "error_and_actual", ("actual_total", "true"), ("error_total", "error"))


def against_naive(scene: Scene) -> Picture:
    return _two_bars(scene, "against_naive", ("naive_mae", "accent"), ("mae", "error"))


def _line(picture: Picture, first: int, values: Array, tone: str, opacity: float = 1, dash: int = 0) -> int:
    """A line through values from period `first` on. Gives how many of them it passes through."""
    kept = thinned(len(values), _MOST_POINTS)
    picture.curve(first + kept, values[kept], tone, opacity, dash)
    return len(kept)


def timeline(scene: Scene) -> Picture:
    history, naive, naive_error = [scene.quantity(id) for id in ("history", "naive_forecast", "naive_error")]
    past, guesses, lag = history.values(), naive.values(), int(scene.quantity("season").number({}))
    true, predicted = [side.values().astype(float) for side in scene.derivation.inputs]
    known, count = len(past), len(past) + len(true)
    low = float(min(past.min(), true.min(), predicted.min()))
    high = float(max(past.max(), true.max(), predicted.max()))
    margin = (high - low) * 0.15 or abs(high) / 2 or 1
    picture = Picture("timeline", scene.say("period"), scene.say("value"))
    picture.legend = [
        ("●", "true", scene.say("true_value")),
        ("■", "accent", scene.say("naive_forecast")),
        ("◆", "predicted", scene.say("forecast")),
    ]
    picture.extent((0.5, count + 0.5), (low - margin, high + margin))
    picture.rule((known + 0.5, known + 0.5), (low - margin, high + margin), "muted", dash=4)
    picture.text(known + 0.5, high + margin, scene.say("history"), "muted", align="right", dx=-6, dy=4)
    drawn = _line(picture, 1, np.concatenate([past, true]), "true", 0.35 if count <= _MOST_PERIODS else 1)
    if count > _MOST_PERIODS:
        if scene.shows(naive):
            _line(picture, lag + 1, guesses[lag:], "accent", 0.6, dash=4)
        _line(picture, known + 1, predicted, "predicted")
        picture.dot(count, predicted[-1], "predicted", shape="diamond")
        picture.notes += [aggregated("points", shown=drawn, count=count)] if drawn < count else []
        return picture
    size = 1 if count <= 14 else 0.45
    for t, value in enumerate(past.tolist()):
        tip = [word("nth_period", scene.lang, period=t + 1), scene.line("true", short(value, 12))]
        if t >= lag and scene.shows(naive, t):
            picture.dot(t + 1, guesses[t], "accent", shape="square", size=110 * size)
            tip.append(scene.line("naive_forecast", short(guesses[t], 12)))
            if scene.shows(naive_error, t):
                picture.rule((t + 1, t + 1), (value, guesses[t]), "accent")
        picture.dot(t + 1, value, "true", size=130 * size)
        picture.target(t + 1, value, "\n".join(tip))
    error = scene.quantity("absolute_error")
    for row, (value, guess) in enumerate(zip(true.tolist(), predicted.tolist(), strict=True)):
        x, strength = known + row + 1, scene.strength(row)
        if scene.shows(error, row):
            picture.rule((x, x), (value, guess), "error", strength)
        picture.dot(x, value, "true", strength, size=130 * size)
        picture.sample(x, value, scene, row)
        picture.dot(x, guess, "predicted", strength, "diamond", 260 * size)
        picture.sample(x, guess, scene, row, drag=handles.prediction("y", row, 0, high - low + 2 * margin))
    return picture


def by_features(scene: Scene) -> Picture | None:
    """What the same predictions would score with other numbers of features, by the score's own graph."""
    score, features, r2 = scene.derivation.score, scene.quantity("features"), scene.quantity("r2")
    if math.isnan(scene.derivation.value):
        return None
    given = int(features.number({}))
    most = min(scene.derivation.rows.size - 2, max(2 * given, _FEATURES_DRAWN - 1))
    counts = sorted({*thinned(most + 1, _FEATURES_DRAWN).tolist(), given})
    values = np.array([substituted(score, {features: Constant(p)}).number({}) for p in counts])
    picture = Picture("by_features", left_margin=12)
    strengths = [(1 if p == given else 0.35) * scene.shows(score) for p in counts]
    picture.bars(values, [*map(str, counts)], "accent", strengths, scene.say("features"))
    picture.facts = {"features": given, "r2": short(r2.number({})) if scene.shows(r2) else "?"}
    return picture
