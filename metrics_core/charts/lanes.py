"""The samples of a binary problem along the axis of their scores, either side of a threshold."""

from __future__ import annotations

from math import inf

import numpy as np

from metrics_core.charts import handles
from metrics_core.charts.cut import Cut
from metrics_core.charts.marks import MOST_MARKS, Event, Picture, aggregated, fitted, short, traced
from metrics_core.charts.scene import Scene
from metrics_core.engine import Array, Labels
from metrics_core.metrics.thresholds.binary_problem import ClassScores

_BINS = 24
_FLOOR, _CEILING = -0.5, 1.72
# Each side's height and shape, and its outcome above the threshold and below it.
_LANES = {"positives": (1, "circle", "tp", "fn"), "negatives": (0, "square", "fp", "tn")}
_TONES = {"tp": "hit", "fn": "true", "fp": "predicted", "tn": "muted"}
# How many marks fit along the axis without touching.
_ABREAST = 14


def samples(scene: Scene) -> Picture:
    cut = scene.threshold
    sides: dict[str, ClassScores] = {name: getattr(cut.binary_problem, name) for name in _LANES}
    ends = [side.scores.rising.item(end) for side in sides.values() if side.axis.size for end in (0, -1)]
    low, high = min(ends), max(ends)
    margin = (high - low) * 0.09 or abs(high) * 0.1 or 1
    line = high + margin * 0.7 if cut.level == inf else cut.level
    left, right = min(low - margin, line - margin / 4), max(high + margin, line + margin / 4)
    picture = Picture("samples", scene.say("score"), choice=cut.choice, left_margin=12, is_tall=True)
    is_counted = scene.shows(cut.counts.tp, cut.position) or scene.shows(cut.counts.fp, cut.position)
    count = sum(side.axis.size for side in sides.values())
    drag = handles.threshold(right - left)
    picture.box((line, right), (_FLOOR, _CEILING), "accent", 0.09)
    picture.rule((left, right), (0.5, 0.5), "rule")
    picture.target((left, right), (_FLOOR, _CEILING), "", drag=drag)
    for name, side in sides.items():
        y, _, above, below = _LANES[name]
        picture.tag(left, y + 0.4, _lane_name(scene, cut, name), "muted", align="left")
        tones = (_TONES[above], _TONES[below]) if is_counted else (_TONES[below],) * 2
        if count > MOST_MARKS:
            _hills(
                picture, side.scores.rising, cut.level, (low - margin / 9, high + margin / 9), y - 0.3, tones
            )
        else:
            _dots(picture, scene, cut, name, tones, (left, right))
        for outcome, x, align in ((below, left, "left"), (above, right, "right")) if is_counted else ():
            text, inward = f"{outcome.upper()} {short(cut.point.number(outcome))}", (left + right) / 2 - x
            picture.text(
                x, y - 0.4, text, _TONES[outcome], align=align, dx=0 if align == "left" else -5, size=17
            )
            click = traced(cut.point.cell(outcome))
            picture.target((x, x + inward / 4), (y - 0.49, y - 0.33), scene.say(outcome), click)
    if count > MOST_MARKS:
        picture.notes.append(aggregated("bins", count=count))
    if line - left > (right - left) * 0.38:
        picture.text(
            line, 1.61, f"← {scene.say('predicted_negative')}", "muted", align="right", dx=-6, size=13
        )
    if right - line > (right - left) * 0.38:
        picture.text(
            line, 1.61, f"{scene.say('predicted_positive')} →", "accent", align="left", dx=6, size=13
        )
    picture.rule((line, line), (_FLOOR, _CEILING), "accent")
    picture.dot(line, _CEILING, "accent", shape="triangle-down", size=260)
    is_late = line > (left + right) / 2
    align, dx = ("right", -11) if is_late else ("left", 11)
    picture.tag(line, _CEILING, f"{scene.say('threshold')} {cut.point.text}", "accent", 1, align, dx, -11)
    picture.target((line, line), (_FLOOR, _CEILING), "", drag=drag)
    picture.target(line, _CEILING, f"{scene.say('threshold')} {cut.point.text}", drag=drag)
    picture.extent((left, right), (_FLOOR, _CEILING))
    return picture


def _lane_name(scene: Scene, cut: Cut, side: str) -> str:
    name = cut.positive if side == "positives" else ""
    return f"{scene.say(side)}{scene.say('colon')}{fitted(name, 150)}" if name else scene.say(side)


def _stacked(scores: list[float], apart: float) -> list[int]:
    """For falling scores, the level nearest the middle at which each is clear of the ones before."""
    latest: list[float] = []
    levels = []
    for score in scores:
        level = next((n for n, other in enumerate(latest) if other - score >= apart), len(latest))
        latest[level : level + 1] = [score]
        levels.append((level + 1) // 2 * (1 if level % 2 else -1))
    return levels


def _handle(scene: Scene, cut: Cut, span: float) -> Event | None:
    """The drag of a sample's score, less its row, if the scores are one column of the table."""
    true, scores = scene.derivation.inputs[:2]
    part = cut.choice[1] if cut.choice else 0
    if cut.binary_problem.scores is not scores and not (cut.choice and cut.choice[0].kind == "class"):
        return None
    levels = cut.counts.thresholds.values()
    is_unit = levels[-1] >= 0 and levels[1] <= 1
    sums_to_one = isinstance(true, Labels) and "multi_class" in scene.metric.defaults
    return handles.prediction("x", 0, part, span, within=(0, 1) if is_unit else None, sums_to_one=sums_to_one)


def _dots(
    picture: Picture, scene: Scene, cut: Cut, name: str, tones: tuple[str, str], span: tuple[float, float]
) -> None:
    side: ClassScores = getattr(cut.binary_problem, name)
    (y, shape, *outcomes), axis, scores = _LANES[name], side.axis, side.scores.values().tolist()
    rows = axis.rows().tolist() if axis.rows else None
    levels = _stacked(scores, (span[1] - span[0]) / _ABREAST)
    rise = min(0.2, 0.23 / max([1, *map(abs, levels)]))
    handle = _handle(scene, cut, span[1] - span[0]) if axis.kind == "ranked" else None
    size = (480 if shape == "circle" else 400) if axis.kind == "ranked" else 200
    for place, (score, level) in enumerate(zip(scores, levels, strict=True)):
        at, is_below = y + level * rise, int(score < cut.level)
        strength = scene.strength(rows[place]) if rows else 1
        picture.dot(score, at, tones[is_below], strength, shape, size)
        if axis.kind == "ranked":
            picture.text(score, at, axis.name(place), "card", size=13)
        if rows:
            more = (
                [] if scene.derivation.inputs[1].array.ndim == 1 else [scene.line("score", short(score, 12))]
            )
            more += [scene.say(outcomes[is_below])] if tones[0] != tones[1] else []
            picture.sample(
                score, at, scene, rows[place], "\n".join(more), handle and handle | {"row": rows[place]}
            )


def _hills(
    picture: Picture,
    rising: Array,
    level: float,
    span: tuple[float, float],
    floor: float,
    tones: tuple[str, str],
) -> None:
    """A histogram in two colours. The bin that holds the threshold has a part of each."""
    edges = np.linspace(*span, _BINS + 1)
    places = rising.searchsorted(edges)
    counts, under = np.diff(places), np.diff(np.minimum(places, rising.searchsorted(level)))
    unit = 0.6 / (counts.max() or 1)
    for n in np.flatnonzero(counts).tolist():
        for bottom, top, tone in (0, under[n], tones[1]), (under[n], counts[n], tones[0]):
            if top > bottom:
                picture.box((edges[n], edges[n + 1]), (floor + unit * bottom, floor + unit * top), tone, 0.75)
