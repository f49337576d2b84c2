"""Pictures of intervals and of significance tests."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from metrics_core.charts.marks import MOST_MARKS, Picture, aggregated, short
from metrics_core.charts.scene import Scene
from metrics_core.engine import Array, Constant, distributions
from metrics_core.metrics.uncertainty.bootstrap import Bootstrap
from metrics_core.metrics.uncertainty.significance import LARGEST_COUNT
from metrics_core.metrics.uncertainty.wilson import centre_and_margin

_MOST_BARS = 60


def _interval(
    picture: Picture, line: int, name: str, ends: tuple[float, float], at: float, tone: str
) -> None:
    """A bar from end to end, under its name and numbers, with a dot at the observed value."""
    picture.box(ends, (-line - 0.1, -line + 0.1), tone, 0.45)
    picture.dot(at, -line, "ink", size=70)
    text = f"{name}  {short(ends[0], 3)} – {short(ends[1], 3)}"
    picture.tag(0, -line + 0.1, text, tone, align="left", dx=6, dy=-12)


def _wilson_ends(p: float, n: float, z: float) -> tuple[float, float]:
    centre, margin = [part.number({}) for part in centre_and_margin(Constant(p), Constant(n), Constant(z))]
    return round(centre - margin, 12), round(centre + margin, 12)


def _proportion(scene: Scene, id: str, lines: int) -> tuple[Picture, float, float, float]:
    picture = Picture(id, scene.say("proportion"), left_margin=16)
    picture.extent((0, 1), (0.6 - lines, 0.6))
    p, z = [scene.quantity(id).number({}) for id in ("observed_proportion", "z_critical")]
    return picture, p, scene.derivation.inputs[1].array.item(0), z


def wilson(scene: Scene) -> Picture:
    picture, p, n, z = _proportion(scene, "wilson", 2)
    picture.rule((1, 1), (-1.4, 0.6), "muted", 0.6, dash=4)
    if scene.shows_result:
        _interval(picture, 0, scene.say("wilson"), _wilson_ends(p, n, z), p, "accent")
        margin = z * math.sqrt(p * (1 - p) / n)
        _interval(picture, 1, scene.say("wald"), (p - margin, p + margin), p, "muted")
    return picture


def sample_sizes(scene: Scene) -> Picture:
    picture, p, n, z = _proportion(scene, "sample_sizes", 3)
    for line, size in enumerate((n, 4 * n, 100 * n) if scene.shows_result else ()):
        if size <= 100 * LARGEST_COUNT:
            tone = "muted" if line else "accent"
            _interval(picture, line, f"n = {size:,.0f}", _wilson_ends(p, size, z), p, tone)
    return picture


def _bars(scores: Array) -> tuple[Array, Array, float]:
    """The middle and height of each bar of some sorted scores, and their width."""
    starts = np.flatnonzero(np.diff(scores, prepend=-np.inf) > 1e-12 * np.abs(scores).max())
    span = float(scores[-1] - scores[0])
    if len(starts) <= _MOST_BARS:
        values = scores[starts]
        width = max(float(np.diff(values).min()) * 0.8, span / 150) if len(starts) > 1 else 0.02
        return values, np.diff(starts, append=len(scores)), width
    edges = np.linspace(scores[0], scores[-1], 31)
    heights = np.diff(scores.searchsorted(edges[:-1]), append=len(scores))
    return (edges[:-1] + edges[1:]) / 2, heights, span / 30


def _empty(id: str, scene: Scene) -> Picture:
    picture = Picture(id)
    picture.extent((0, 1), (0, 1))
    picture.text(0.5, 0.5, scene.say("nothing_to_draw"), "muted")
    return picture


def resamples(scene: Scene) -> Picture:
    ordered, interval = scene.quantity("sorted_score"), scene.derivation.score
    scores = ordered.values()[np.isfinite(ordered.values())]
    if not len(scores):
        return _empty("resamples", scene)
    picture = Picture("resamples", scene.say("resample_score"), scene.say("resamples"))
    if scene.derivation.rows.size > MOST_MARKS:
        picture.notes.append(aggregated("rows", rows=scene.derivation.rows.size))
    middles, heights, width = _bars(scores)
    ends = dict(
        zip(
            map(interval.axes[0].name, range(2 if interval.shape == (2,) else 1)),
            interval.values(),
            strict=True,
        )
    )
    low, high, top = ends.get("low", -math.inf), ends.get("high", math.inf), 1.2 * float(heights.max())
    picture.extent((middles[0] - 2 * width, middles[-1] + 2 * width), (0, top))
    if not scene.shows(scene.basis(Bootstrap).scores, 0):
        return picture
    for middle, height in zip(middles.tolist(), heights.tolist(), strict=True):
        is_inside = scene.shows_result and low - 1e-12 <= middle <= high + 1e-12
        across = middle - width / 2, middle + width / 2
        picture.box(across, (0, height), "accent" if is_inside else "muted", 0.6)
    for name, end in ends.items() if scene.shows_result else ():
        picture.upright(
            end, top * (1 if name == "low" else 0.92), "", "ink", "left" if name == "low" else "right"
        )
    return picture


def _density(
    picture: Picture, density: Callable[[float], float], spans: list[tuple[float, float]], whole: Array
) -> None:
    """A curve over the points of `whole`, shaded over each span."""
    picture.curve(whole, np.array(list(map(density, whole.tolist()))), "muted")
    for start, stop in spans:
        edges = np.linspace(start, stop, 25).tolist()
        for left, right in pairwise(edges):
            picture.box((left, right), (0, density((left + right) / 2)), "error", 0.6)


def t_curve(scene: Scene) -> Picture | None:
    statistic = scene.quantity("t_statistic")
    t, df = statistic.number({}), scene.quantity("degrees_of_freedom").number({})
    if not math.isfinite(t):
        return None
    picture = Picture("t_curve", "t", facts={"df": str(int(df))}, left_margin=16)
    edge = min(max(4.5, 1.3 * abs(t)), 12)
    tails = [(-edge, -abs(t)), (abs(t), edge)] if scene.shows_result and abs(t) < edge else []
    _density(picture, lambda x: distributions.t_density(x, df), tails, np.linspace(-edge, edge, 61))
    picture.extent((-edge, edge), (0, 0.45))
    if scene.shows(statistic) and abs(t) <= edge:
        picture.upright(t, 0.45, "t =", "error", "right" if t > 0 else "left")
    elif scene.shows(statistic):
        text = f"t = {short(t)} →" if t > 0 else f"← t = {short(t)}"
        picture.tag(math.copysign(edge, t), 0.1, text, "error", align="right" if t > 0 else "left")
    return picture


def folds(scene: Scene) -> Picture:
    first, second = [side.array for side in scene.derivation.inputs]
    if len(first) > MOST_MARKS:
        notes = [aggregated("bins", count=len(first))]
        picture = Picture("fold_differences", scene.say("difference"), scene.say("folds"), notes=notes)
        top = picture.histogram(np.subtract(first, second, dtype=float), "error")
        picture.rule((0, 0), (0, top), "muted", dash=4)
        return picture
    picture = Picture("folds", y_title=scene.say("fold_score"))
    picture.legend = [("●", "true", scene.say("model_a")), ("◆", "predicted", scene.say("model_b"))]
    low, high = float(min(first.min(), second.min())), float(max(first.max(), second.max()))
    margin = (high - low) * 0.12 or abs(high) / 10 or 1
    for fold, (a, b) in enumerate(zip(first.tolist(), second.tolist(), strict=True)):
        strength = scene.strength(fold)
        picture.rule((fold, fold), (a, b), "error", strength)
        picture.dot(fold, a, "true", strength, size=150)
        picture.dot(fold, b, "predicted", strength, "diamond", 240)
        lines = [
            scene.line(*line)
            for line in (("fold", str(fold + 1)), ("model_a", short(a)), ("model_b", short(b)))
        ]
        for score in a, b:
            picture.target(fold, score, "\n".join(lines), {"do": "trace_row", "row": fold})
    picture.extent((-0.5, len(first) - 0.5), (low - margin, high + margin))
    picture.ticks([str(fold + 1) for fold in range(len(first))], low - margin, scene.say("fold"))
    return picture


def disagreements(scene: Scene) -> Picture:
    """How a fair coin would split the samples that only one model gets right."""
    only_a = scene.quantity("only_a")
    b, c = int(only_a.number({})), int(scene.quantity("only_b").number({}))
    if not (tosses := b + c):
        return _empty("disagreements", scene)
    picture = Picture("disagreements", scene.say("won_by_a"), scene.say("chance_of_split"))
    reach = max(2.5 * math.sqrt(tosses), abs(b - c) / 2)
    first, last = max(0, int(tosses / 2 - reach)), min(tosses, math.ceil(tosses / 2 + reach))
    step, top = -(-(last - first + 1) // _MOST_BARS), 0.0
    for wins in range(first, last + 1, step):
        ways = math.lgamma(tosses + 1) - math.lgamma(wins + 1) - math.lgamma(tosses - wins + 1)
        chance = math.exp(min(0, ways - tosses * math.log(2)))
        is_extreme = scene.shows_result and abs(2 * wins - tosses) >= abs(b - c)
        picture.box(
            (wins - 0.4 * step, wins + 0.4 * step), (0, chance), "error" if is_extreme else "muted", 0.65
        )
        top = max(top, chance)
    picture.extent((first - step, last + step), (0, 1.2 * top))
    if scene.shows(only_a):
        picture.upright(b, 1.2 * top, "b =", "ink", "right" if b > c else "left")
    return picture
