"""How well scores separate two classes: their cumulative distributions, and the gains and lift curves."""

from __future__ import annotations

import numpy as np

from metrics_core.charts import handles
from metrics_core.charts.marks import MOST_MARKS, Picture, aggregated, short, traced
from metrics_core.charts.scene import Scene
from metrics_core.charts.thresholds import turning_points
from metrics_core.engine import Array, Cell, Largest
from metrics_core.metrics.thresholds.lift import TopScores

_LIFT_POINTS = 100


def cumulative(scene: Scene) -> Picture:
    """TPR and FPR against the threshold, which are the distributions accumulated from the top."""
    cut, ks = scene.threshold, scene.quantity("ks")
    assert isinstance(ks, Largest)
    counts, (best,) = cut.counts, ks.selected({})
    picture = Picture("cumulative", scene.say("threshold"), scene.say("at_least"), is_tall=True)
    levels, kept = counts.thresholds.values(), np.union1d(turning_points(counts), [best])[1:]
    if len(kept) < len(levels) - 1:
        picture.notes.append(aggregated("points", shown=len(kept), count=len(levels) - 1))
    low, high = levels.item(-1), levels.item(1)
    pad = (high - low) * 0.06 or max(abs(high), 1) * 0.1
    picture.extent((low - pad, high + pad), (0, 1))
    xs, drag = np.array([high + pad, *levels[kept].repeat(2), low - pad]), handles.threshold(high - low)
    for rate, tone, name in (counts.tpr, "true", "positives_tpr"), (counts.fpr, "predicted", "negatives_fpr"):
        picture.legend.append(("━", tone, scene.say(name)))
        if scene.shows(rate):
            heights = rate.values()
            picture.curve(xs, heights[np.append(0, kept)].repeat(2), tone)
            if low <= cut.level <= high:
                height = heights.item(cut.position)
                picture.dot(cut.level, height, tone, size=160)
                picture.target(cut.level, height, scene.line(name, short(height)), drag=drag)
    if scene.shows_result and (value := ks.number({})) > 0:
        # The rates at a score hold down to the next one, so the distance is drawn between the two.
        x = levels.item(best) / 2 + levels.item(best + 1) / 2
        ends = counts.tpr.values().item(best), counts.fpr.values().item(best)
        picture.rule((x, x), ends, "accent", dash=5)
        picture.tag(x, sum(ends) / 2, f"KS {short(value)}", "accent")
    return picture


def _gains(top: TopScores) -> tuple[Array, Array]:
    """The depth and the gain at each threshold. Between two, the gain rises in a straight line."""
    counts = top.counts
    return (counts.tp.values() + counts.fp.values()) / top.data.rows.size, counts.tpr.values()


def _mark_depth(picture: Picture, scene: Scene, cell: Cell, name: str) -> None:
    depth, height = scene.basis(TopScores).depth.value, cell.quantity.number({})
    if scene.shows(cell.quantity):
        picture.rule((depth, depth), (0, height), "predicted", dash=5)
        picture.dot(depth, height, "predicted", size=260)
        align, dx = ("right", -12) if depth > 0.6 else ("left", 12)
        picture.tag(depth, height, f"{scene.say(name)} {short(height)}", "predicted", 1, align, dx, 16)
        picture.target(depth, height, scene.line(name, short(height)), traced(cell))


def gains_curve(scene: Scene) -> Picture:
    top = scene.basis(TopScores)
    picture = Picture(
        "gains_curve", scene.say("lift_depth"), scene.say("lift_gain"), is_tall=True, aspect=1.1
    )
    picture.extent((0, 1), (0, 1))
    picture.rule((0, 1), (0, 1), "muted", 0.6, dash=4)
    picture.legend += [("╌", "muted", scene.say("guessing")), ("━", "hit", scene.say("best_ranking"))]
    if prevalence := top.positives.number({}) / top.data.rows.size:
        picture.curve(np.array([0, prevalence, 1]), np.array([0, 1, 1]), "hit", 0.45)
    (depths, gains), kept = _gains(top), turning_points(top.counts)
    if len(kept) < len(depths):
        picture.notes.append(aggregated("points", shown=len(kept), count=len(depths)))
    elif top.data.rows.size >= len(depths):
        picture.notes.append(aggregated("tied_scores"))
    if scene.shows(top.counts.tp):
        picture.curve(depths[kept], gains[kept], "accent")
        for at in kept if len(kept) <= MOST_MARKS else ():
            picture.dot(depths.item(at), gains.item(at), "accent", size=60)
    _mark_depth(picture, scene, Cell(top.gain, {}), "lift_gain")
    return picture


def lift_curve(scene: Scene) -> Picture | None:
    top = scene.basis(TopScores)
    if not top.positives.number({}):
        return None
    picture = Picture("lift_curve", scene.say("lift_depth"), scene.say("lift"))
    depths, gains = _gains(top)
    corners = depths[1:] if len(depths) <= _LIFT_POINTS else ()
    xs = np.union1d(np.arange(1, _LIFT_POINTS + 1) / _LIFT_POINTS, [*corners, top.depth.value])
    lifts = np.interp(xs, depths, gains) / xs
    picture.extent((0, 1), (0, lifts.max() * 1.05))
    picture.rule((0, 1), (1, 1), "muted", 0.6, dash=4)
    picture.legend.append(("╌", "muted", scene.say("guessing")))
    if scene.shows_result:
        picture.curve(xs, lifts, "accent")
    _mark_depth(picture, scene, Cell(top.lift, {}), "lift")
    return picture
