"""Pictures of two columns against each other, and of their ranks."""

from __future__ import annotations

import numpy as np

from metrics_core.charts import handles
from metrics_core.charts.errors import sample_bars
from metrics_core.charts.marks import MOST_MARKS, Picture, aggregated, thinned
from metrics_core.charts.scene import Scene
from metrics_core.engine import Array

_MOST_POINTS = 200


def _padded(values: Array) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    margin = (high - low) * 0.12 or abs(high) / 2 or 1
    return low - margin, high + margin


def _points(picture: Picture, scene: Scene, xs: Array, ys: Array, can_drag: bool) -> Picture:
    across, up = _padded(xs), _padded(ys)
    picture.extent(across, up)
    is_few = len(xs) <= MOST_MARKS
    for row in thinned(len(xs), _MOST_POINTS).tolist():
        x, y = float(xs[row]), float(ys[row])
        if not is_few:
            picture.dot(x, y, "predicted", 0.6 * scene.strength(row), size=40)
            continue
        picture.dot(x, y, "predicted", scene.strength(row), size=170)
        drag = handles.prediction("y", row, 0, up[1] - up[0]) if can_drag else None
        picture.sample(x, y, scene, row, drag=drag)
    if len(xs) > _MOST_POINTS:
        picture.notes.append(aggregated("points", shown=_MOST_POINTS, count=len(xs)))
    return picture


def scatter(scene: Scene) -> Picture:
    xs, ys = [side.values() for side in scene.derivation.inputs]
    has_means = scene.metric.name == "pearsonr"
    picture = Picture("scatter_with_means" if has_means else "scatter", scene.say("x"), scene.say("y"))
    if has_means and scene.shows(centre := scene.quantity("x_mean")):
        picture.rule((centre.number({}), centre.number({})), _padded(ys), "muted", dash=4)
    if has_means and scene.shows(centre := scene.quantity("y_mean")):
        picture.rule(_padded(xs), (centre.number({}), centre.number({})), "muted", dash=4)
    return _points(picture, scene, xs, ys, can_drag=True)


def products(scene: Scene) -> Picture | None:
    if (count := scene.derivation.rows.size) > MOST_MARKS:
        return None
    term = scene.quantity("deviation_product")
    return sample_bars(Picture("deviation_products"), scene, term, list(range(count)), "accent", None)


def ranks(scene: Scene) -> Picture:
    first, second = scene.quantity("x_rank"), scene.quantity("y_rank")
    picture = Picture("rank_scatter", scene.say("x_rank"), scene.say("y_rank"))
    ends = _padded(np.array([1, scene.derivation.rows.size]))
    picture.rule(ends, ends, "muted", dash=4)
    if not (scene.shows(first) and scene.shows(second)):
        return picture
    return _points(picture, scene, first.values(), second.values(), can_drag=False)
