"""Pictures of clustered points."""

from __future__ import annotations

import numpy as np

from metrics_core.charts.marks import MOST_MARKS, Picture, aggregated, clipped, lying_bars, short, thinned
from metrics_core.charts.scene import Scene
from metrics_core.engine import Array, Largest
from metrics_core.inputs.points import Clustered
from metrics_core.metrics.geometry.centres import Centres
from metrics_core.metrics.geometry.silhouette import Silhouettes

_MOST_DOTS = 250
_MOST_RAYS = 30
_MOST_BARS = 120
_ASPECT = 1.2
_TONES = ("true", "error", "accent", "muted")
_SHAPES = ("circle", "square", "triangle-up", "diamond", "cross")
_SIGNS = "●■▲◆✚"


def _flat(points: Array) -> Array:
    """The first two coordinates. Points on a line lie at height 0."""
    flat = np.zeros((len(points), 2))
    flat[:, : points.shape[1]] = points[:, :2]
    return flat


def _scatter(scene: Scene, id: str, data: Clustered, also: list[int]) -> Picture:
    """A scatter plot of the points, to one scale both ways so that distances are true."""
    points, size = data.points.values(), data.rows.size
    picture = Picture(id, "x₁", "x₂" if points.shape[1] > 1 else None, is_tall=True, aspect=_ASPECT)
    rows = sorted({*thinned(size, _MOST_DOTS).tolist(), *also})
    if size > _MOST_DOTS:
        picture.notes.append(aggregated("points", shown=len(rows), count=size))
    if points.shape[1] > 2:
        picture.notes.append(aggregated("coordinates", count=points.shape[1]))
    places = _flat(points[rows])
    for row, (x, y) in zip(rows, places.tolist(), strict=True):
        cluster, strength = int(data.labels.array[row]), scene.strength(row)
        area = 190 if size <= MOST_MARKS else 36
        picture.dot(x, y, _TONES[cluster % len(_TONES)], strength, _SHAPES[cluster % len(_SHAPES)], area)
        if size <= MOST_MARKS:
            picture.tag(x, y, str(row + 1), "ink", max(strength, 0.45), dx=12, dy=-12)
        picture.sample(x, y, scene, row)
    for cluster in range(data.clusters.size if data.clusters.size <= len(_SHAPES) else 0):
        name = f"{scene.say('cluster')} {clipped(data.clusters.name(cluster), 24)}"
        picture.legend.append((_SIGNS[cluster], _TONES[cluster % len(_TONES)], name))
    low, high = places.min(axis=0), places.max(axis=0)
    middle, spans = ((high + low) / 2).tolist(), (high - low).tolist()
    reach = 0.6 * max(spans[0] / _ASPECT, spans[1]) or 1
    picture.extent(
        (middle[0] - reach * _ASPECT, middle[0] + reach * _ASPECT), (middle[1] - reach, middle[1] + reach)
    )
    return picture


def neighbours(scene: Scene) -> Picture:
    found = scene.basis(Silhouettes)
    data, row = found.data, scene.row
    at, clusters = {data.rows: row}, data.labels.array
    a, b = found.within.number(at), found.nearest.number(at)
    is_shown = [scene.shows(found.within, row), scene.shows(found.nearest, row)]
    facts: dict[str, object] = {"row": row + 1}
    for name, value, shown in zip("ab", (a, b), is_shown, strict=True):
        facts[name] = short(value).replace("NaN", "–") if shown else "?"
    if found.kind == "precomputed":
        picture = lying_bars(
            Picture("two_distances", facts=facts, is_tall=True),
            [("a", a, "hit"), ("b", b, "predicted")],
            is_shown,
        )
        picture.choice = data.rows, row
        return picture
    groups = [
        np.flatnonzero(clusters == cluster) for cluster in (clusters[row], found.nearest.selected(at)[0])
    ]
    own, nearest = [group[thinned(len(group), _MOST_RAYS)] for group in groups]
    picture = _scatter(scene, "neighbours", data, [row, *own.tolist(), *nearest.tolist()])
    picture.facts, picture.choice = facts, (data.rows, row)
    points = data.points.values()
    ((x, y),) = _flat(points[[row]]).tolist()
    for side, (group, tone) in enumerate(((own[own != row], "hit"), (nearest, "predicted"))):
        for other_x, other_y in _flat(points[group]).tolist() if is_shown[side] or not side else ():
            strength = 0.8 if data.rows.size <= MOST_MARKS else 0.3
            if points.shape[1] > 1:
                picture.rule((x, other_x), (y, other_y), tone, strength, dash=4 if side else 0)
            else:
                # On a line they would hide one another, so each arches.
                turn = np.linspace(0, np.pi, 9)
                half = (other_x - x) / 2
                picture.curve(
                    x + half * (1 - np.cos(turn)),
                    (2 * side - 1) * abs(half) * 0.5 * np.sin(turn),
                    tone,
                    strength,
                )
    picture.dot(x, y, "ink", 0.15, size=900)
    return picture


def widths(scene: Scene) -> Picture:
    """The silhouette plot: each cluster's points, from the best placed down."""
    found = scene.basis(Silhouettes)
    values, clusters = found.width.values(), found.data.labels.array
    order = np.lexsort((-values, clusters))[thinned(len(values), _MOST_BARS)].tolist()
    picture = Picture("widths", scene.say("width"), left_margin=24, is_tall=True)
    if not scene.shows(found.width):
        # Their order would tell of the values that are still hidden.
        order.sort(key=lambda row: (clusters[row], row))
    names = []
    if len(order) < len(values):
        picture.notes.append(aggregated("points", shown=len(order), count=len(values)))
    for line, row in enumerate(order):
        tone, strength = _TONES[clusters[row] % len(_TONES)], scene.strength(row)
        value, height = values.item(row), (-line - 0.42, -line + 0.42)
        if scene.shows(found.width, row):
            picture.box((0, value), height, tone, (0.9 if row == scene.row else 0.55) * strength)
            picture.sample(
                (min(value, 0), max(value, 0.05)), height, scene, row, scene.line("width", short(value))
            )
        if len(order) <= MOST_MARKS // 2:
            names.append((-line, f"{row + 1} ({found.data.clusters.name(clusters[row])})"))
    left = min(-0.1, float(values.min()))
    picture.side_names(names, left)
    picture.rule((0, 0), (0.5 - len(order), 0.5), "muted", 0.5)
    if scene.metric.is_score and scene.shows_result:
        picture.rule((scene.derivation.value,) * 2, (0.5 - len(order), 0.5), "accent", dash=5)
        picture.tag(scene.derivation.value, 0.5, f"S {short(scene.derivation.value)}", "accent", dy=-10)
    picture.extent((left, 1), (0.5 - len(order), 0.5))
    return picture


def spokes(scene: Scene) -> Picture:
    found = scene.basis(Centres)
    data, centres = found.data, _flat(found.centre.values())
    shown = thinned(data.clusters.size, MOST_MARKS)
    middle, worst = scene.find("grand_centre"), scene.find("worst_likeness")
    between = middle or worst
    picture = _scatter(scene, "spokes" if between else "own_spokes", data, [])
    if not scene.shows(found.centre):
        return picture
    picture.legend.append(("✚", "ink", scene.say("centre")))
    for row, (x, y) in enumerate(
        _flat(data.points.values()).tolist() if data.rows.size <= MOST_MARKS else ()
    ):
        to_x, to_y = centres[data.labels.array[row]]
        picture.rule((x, to_x), (y, to_y), "error", 0.6 * scene.strength(row))
    is_joined = between is not None and scene.shows(between)
    for cluster in shown.tolist():
        if middle:
            ((to_x, to_y),) = _flat(middle.values()[None])
        elif isinstance(worst, Largest):
            to_x, to_y = centres[worst.selected({data.clusters: cluster})[0]]
        x, y = centres[cluster]
        if is_joined:
            # Two clusters may each be joined to the other, and their dashes must coincide.
            start, end = sorted([(x, y), (to_x, to_y)])
            picture.rule((start[0], end[0]), (start[1], end[1]), "accent", 0.7, dash=4)
        picture.dot(x, y, "ink", shape="cross", size=150)
    return picture


def spreads(scene: Scene) -> Picture:
    bars = [
        (scene.say(id), scene.quantity(id).number({}), tone)
        for id, tone in (("between_sum", "accent"), ("within_sum", "error"))
    ]
    return lying_bars(
        Picture("spreads"), bars, [scene.shows(scene.quantity(id)) for id in ("between_sum", "within_sum")]
    )


def worst_ratios(scene: Scene) -> Picture:
    worst = scene.quantity("worst_likeness")
    count, level = min(worst.shape[0], MOST_MARKS), scene.derivation.value if scene.shows_result else np.nan
    picture = Picture("worst_ratios", left_margin=12, is_tall=True)
    if count < worst.shape[0]:
        picture.notes.append(aggregated("first", shown=count, count=worst.shape[0]))
    picture.bars(
        worst.values()[:count],
        list(map(worst.axes[0].name, range(count))),
        "error",
        [float(scene.shows(worst, n)) for n in range(count)],
        scene.say("cluster"),
        level,
        reach=1,
    )
    picture.level((-0.5, count * 1.4 - 0.5), level, "DB")
    picture.extent((-0.5, count * 1.4 - 0.5), (0, 1))
    return picture
