"""Pictures of scores against a threshold, of the curves that it draws, and of areas."""

from __future__ import annotations

import numpy as np

from metrics_core.charts.cut import Cut, cut_of
from metrics_core.charts.marks import MOST_MARKS, Picture, Scene, aggregated, short, thinned
from metrics_core.engine import Array
from metrics_core.metrics.thresholds.binary_problem import ClassScores

_MOST_POINTS = 160
_MOST_GRID_LINES = 12
_BINS = 24
# For each side: its line, its mark, and its tones when flagged and when not.
_SIDES = {"positives": (1, "circle", "hit", "true"), "negatives": (0, "square", "predicted", "muted")}


def _cut(scene: Scene) -> Cut:
    cut = scene.cut or cut_of(scene.derivation)
    assert cut is not None
    return cut


def samples(scene: Scene) -> Picture:
    cut = _cut(scene)
    binary_problem, levels = cut.binary_problem, cut.sweep.thresholds.values()
    sides: dict[str, ClassScores] = {name: getattr(binary_problem, name) for name in _SIDES}
    ends = [
        float(end) for side in sides.values() for end in (*side.scores.rising[:1], *side.scores.rising[-1:])
    ]
    low, high, level = min(ends), max(ends), float(levels[cut.position])
    margin = (high - low) * 0.08 or abs(high) * 0.1 or 1
    # Halfway to the next score down, so that the line never hides a mark.
    below = float(levels[cut.position + 1]) if cut.position + 1 < len(levels) else low - margin
    line = high + margin / 2 if level == np.inf else (level + below) / 2
    picture = Picture("samples", scene.say("score"), choice=cut.choice, left_margin=12, is_tall=True)
    count = sum(len(side.scores.rising) for side in sides.values())
    picture.box((line, high + margin), (-0.45, 1.55), "accent", 0.08)
    for name, side in sides.items():
        y, shape, flagged, passed = _SIDES[name]
        picture.text(low - margin, y + 0.42, scene.say(name), "muted", align="left")
        if count > MOST_MARKS:
            for part, tone in (side.scores.rising >= level, flagged), (side.scores.rising < level, passed):
                _hill(picture, side.scores.rising, part, (low - margin / 9, high + margin / 9), y - 0.4, tone)
            continue
        axis, scores = side.scores.axes[0], side.scores.values().tolist()
        rows = axis.rows().tolist() if axis.rows else None
        for place, score in enumerate(scores):
            tied = [other for other, its_score in enumerate(scores) if its_score == score]
            at = y + (place - sum(tied) / len(tied)) * min(0.22, 0.6 / len(tied))
            strength = scene.strength(rows[place]) if rows else 1
            picture.dot(score, at, flagged if score >= level else passed, strength, shape, size=130)
            if axis.kind == "ranked":
                is_alone = len(tied) == 1
                picture.text(
                    score,
                    at,
                    axis.name(place),
                    "ink",
                    strength,
                    dx=0 if is_alone else 14,
                    dy=15 if is_alone else 0,
                )
    if count > MOST_MARKS:
        picture.notes.append(aggregated("bins", count=count))
    picture.rule((line, line), (-0.45, 1.55), "accent", dash=5)
    picture.text(
        line,
        1.55,
        f"≥ {short(level, 6)}",
        "accent",
        align="right" if line > (low + high) / 2 else "left",
        dy=-7,
    )
    picture.extent((low - margin, high + margin), (-0.45, 1.55))
    return picture


def _hill(
    picture: Picture, scores: Array, part: Array, span: tuple[float, float], floor: float, tone: str
) -> None:
    """The part of a histogram that is on one side of the threshold."""
    edges = np.linspace(*span, _BINS + 1)
    counts = np.diff(scores.searchsorted(edges))
    own = np.diff(scores[part].searchsorted(edges))
    base = np.zeros(_BINS) if part[:1].any() else counts - own
    for n in np.flatnonzero(own).tolist():
        bottom, top = [floor + 0.7 * height / counts.max() for height in (base[n], base[n] + own[n])]
        picture.box((edges[n], edges[n + 1]), (bottom, top), tone, 0.75)


def _curve(scene: Scene, id: str, across: str, up: str) -> tuple[Picture, Array, Array]:
    """A unit square, and the curve's points from the highest threshold down."""
    cut = _cut(scene)
    picture = Picture(id, scene.say(across), scene.say(up), is_tall=True, aspect=1.25)
    xs, ys = getattr(cut.sweep, across).values(), getattr(cut.sweep, up).values()
    picture.dot(xs[cut.position], ys[cut.position], "predicted", size=170)
    if len(xs) > _MOST_POINTS:
        picture.notes.append(aggregated("points", shown=_MOST_POINTS, count=len(xs)))
    kept = thinned(len(xs), _MOST_POINTS)
    picture.extent((0, 1), (0, 1))
    return picture, xs[kept], ys[kept]


def _with_points(picture: Picture, xs: Array, ys: Array) -> Picture:
    for x, y in zip(xs.tolist(), ys.tolist(), strict=True) if len(xs) <= MOST_MARKS + 1 else ():
        picture.dot(x, y, "accent", size=24)
    return picture


def roc(scene: Scene) -> Picture:
    picture, xs, ys = _curve(scene, "roc", "fpr", "tpr")
    binary_problem = _cut(scene).binary_problem
    if scene.metric.is_score:
        limit = scene.options.get("max_fpr") or 1
        within = xs <= limit
        picture.shade(xs[within], ys[within], "accent")
        if limit < 1:
            picture.shade(np.array([limit]), np.interp([limit], xs, ys), "accent")
        wide, tall = [
            len(side.scores.rising) for side in (binary_problem.negatives, binary_problem.positives)
        ]
        has_grid = (
            binary_problem.weights is None and 0 < min(wide, tall) <= max(wide, tall) <= _MOST_GRID_LINES
        )
        picture.id = "roc_pairs" if has_grid and limit == 1 else "roc_area"
        for n in range(1, wide + 1) if has_grid else ():
            picture.rule((n / wide, n / wide), (0, 1), "muted", 0.15)
        for n in range(1, tall + 1) if has_grid else ():
            picture.rule((0, 1), (n / tall, n / tall), "muted", 0.15)
    picture.rule((0, 1), (0, 1), "muted", 0.6, dash=4)
    picture.curve(xs, ys, "accent")
    return _with_points(picture, xs, ys)


def pr(scene: Scene) -> Picture:
    picture, xs, ys = _curve(scene, "pr_area" if scene.metric.is_score else "pr", "recall", "precision")
    # Each rise in recall is walked at the precision that it ends with.
    stairs = xs.repeat(2)[:-1], ys.repeat(2)[1:]
    if scene.metric.is_score:
        picture.shade(*stairs, "accent")
    picture.rule((0, 1), (ys[-1], ys[-1]), "muted", 0.6, dash=4)
    picture.curve(*stairs, "accent")
    return _with_points(picture, xs, ys)


def det(scene: Scene) -> Picture:
    picture, xs, ys = _curve(scene, "det", "fpr", "fnr")
    picture.rule((0, 1), (0, 1), "muted", 0.6, dash=4)
    picture.curve(xs, ys, "accent")
    return _with_points(picture, xs, ys)


def mistakes(scene: Scene) -> Picture:
    cut = _cut(scene)
    picture = Picture("mistakes", scene.say("threshold"), scene.say("count"), is_tall=True)
    kept = 1 + thinned(cut.sweep.axis.size - 1, _MOST_POINTS)
    levels = cut.sweep.thresholds.values()
    for name, tone, end in ("fp", "predicted", -1), ("fn", "true", 0):
        counts = getattr(cut.sweep, name).values()
        picture.curve(levels[kept].repeat(2)[:-1], counts[kept].repeat(2)[1:], tone)
        picture.text(
            levels[kept[end]],
            counts[kept[end]],
            name.upper(),
            tone,
            align="left" if end else "right",
            dx=4 if end else -4,
            dy=-9,
        )
        if cut.position:
            picture.dot(levels[cut.position], counts[cut.position], tone, size=130)
    return picture


def strips(scene: Scene) -> Picture:
    xs, ys = [side.values().astype(float) for side in scene.derivation.inputs]
    picture, kept = Picture("strips", "x", "y", is_tall=True), thinned(len(xs), _MOST_POINTS)
    rising = kept if xs[0] <= xs[-1] else kept[::-1]
    picture.shade(xs[rising], ys[rising], "accent")
    picture.curve(xs[kept], ys[kept], "accent")
    if len(xs) > MOST_MARKS:
        picture.notes.append(aggregated("points", shown=len(kept), count=len(xs)))
        return picture
    for row, (x, y) in enumerate(zip(xs.tolist(), ys.tolist(), strict=True)):
        picture.rule((x, x), (0, y), "accent", 0.4)
        picture.dot(x, y, "accent", scene.strength(row))
    for n, area in enumerate(scene.quantity("strip").values().tolist()):
        if abs(xs[n + 1] - xs[n]) > np.ptp(xs) / 14:
            picture.text((xs[n] + xs[n + 1]) / 2, 0, short(area, 3), dy=-10)
    return picture
