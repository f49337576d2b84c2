"""Pictures of probabilities, rankings and chance."""

from __future__ import annotations

import numpy as np

from metrics_core.charts.marks import MOST_MARKS, Picture, Scene, aggregated, clipped, short
from metrics_core.engine import Array, Labels
from metrics_core.metrics.clustering.information import Information
from metrics_core.metrics.clustering.shuffles import SHUFFLED_INFORMATION, SHUFFLES, sampled_information

_RANKED_ROWS, _RANKED_PLACES = 12, 6
_SAMPLED_SHUFFLES = 300
_MOST_SHUFFLED_CELLS = 400


def surprise(scene: Scene) -> Picture:
    picture = Picture("surprise", scene.say("true_probability"), scene.say("loss"))
    loss = scene.quantity("loss").values()
    # A row with several true classes sits where one class with the same loss would.
    p = np.exp(-loss)
    heights = np.linspace(0, max(3.0, float(loss.max()) * 1.08), 40)
    heights = np.unique(np.concatenate([heights, np.linspace(0, 3, 25)]))[::-1]
    picture.curve(np.exp(-heights), heights, "muted")
    return _dots_on_curve(picture, scene, p, loss)


def ranking(scene: Scene) -> Picture:
    true, scores = scene.derivation.inputs[:2]
    assert isinstance(true, Labels)
    places, k = scene.quantity("place").values(), int(scene.quantity("k").number({}))
    classes, cut = true.classes, f"k = {k}"
    if len(places) > _RANKED_ROWS or classes.size > _RANKED_PLACES:
        picture = Picture("places", notes=[aggregated("rows", rows=len(places))], left_margin=12)
        last = min(classes.size, max(10, min(k + 1, MOST_MARKS)))
        counts = np.bincount(np.minimum(places, last) - 1, minlength=last)
        names = [f"{place}+" if place == last < classes.size else str(place) for place in range(1, last + 1)]
        picture.bars(
            counts, names, "hit", [1 if place < k else 0.3 for place in range(last)], scene.say("place")
        )
        if k < last:
            picture.rule((k - 0.5, k - 0.5), (0, counts.max()), "accent", dash=5)
            picture.text(k - 0.5, counts.max(), cut, "accent", align="left", dx=5)
        return picture
    picture = Picture("ranking")
    for row, place in enumerate(places.tolist()):
        own, strength = scores.values()[row], scene.strength(row)
        if scores.axes[1:]:
            order = own.argsort(kind="stable")[::-1].tolist()
            texts = [f"{clipped(classes.name(c), 60 // len(places))} ({short(own[c], 3)})" for c in order]
        else:
            truth = int(true.array[row])
            texts = [
                clipped(classes.name(c), 8)
                for c in ((truth, 1 - truth) if place == 1 else (1 - truth, truth))
            ]
        for rank, text in enumerate(texts, start=1):
            tone, sign = ("muted", "") if rank != place else ("hit", " ✓") if place <= k else ("error", " ✗")
            picture.box(
                (row - 0.47, row + 0.47),
                (-rank - 0.4, -rank + 0.4),
                tone,
                (0.35 if sign else 0.08) * strength,
            )
            picture.text(
                row,
                -rank,
                (text if len(places) <= 6 else text.split(" (")[0]) + sign,
                "ink",
                max(strength, 0.45),
            )
    for rank in range(1, classes.size + 1):
        picture.text(-0.5, -rank, f"#{rank}", "muted", align="right", dx=-6)
    line, right = -min(k, classes.size) - 0.5, len(places) * 1.12 - 0.5
    picture.rule((-0.5, right), (line, line), "accent", dash=5)
    picture.text(right, line, cut, "accent", align="right", dy=-8)
    picture.ticks([str(row + 1) for row in range(len(places))], -classes.size - 0.5, scene.say("row"))
    return picture


def shuffled(scene: Scene) -> Picture | None:
    if scene.derivation.quantity("expected_information") is None:
        return None
    groupings = scene.basis(Information).groupings
    mutual, expected, ceiling = [
        scene.quantity(id).number({}) for id in ("mutual_information", "expected_information", "normaliser")
    ]
    picture, top = Picture("shuffled", "MI", scene.say("shuffles")), 1.0
    # The working lists every shuffle's outcome if they are few.
    if tally := scene.find(SHUFFLES.id):
        outcomes, tallies = scene.quantity(SHUFFLED_INFORMATION.id).values(), tally.values()
        top = float(tallies.max())
        for value, count in zip(outcomes.tolist(), tallies.tolist(), strict=True):
            picture.box((value - ceiling / 60, value + ceiling / 60), (0, count), "muted", 0.55)
    elif groupings.a.shape[0] * groupings.b.shape[0] <= _MOST_SHUFFLED_CELLS:
        picture.notes.append(aggregated("sampled", shuffles=_SAMPLED_SHUFFLES))
        counts, edges = np.histogram(
            sampled_information(groupings, _SAMPLED_SHUFFLES), 50, (0, ceiling * 1.0001)
        )
        top = float(counts.max())
        for index in np.flatnonzero(counts):
            picture.box((edges[index], edges[index + 1]), (0, counts[index]), "muted", 0.55)
    else:
        picture.y_title = None
        picture.notes.append(aggregated("unsampled"))
    for value, height, name, tone in (
        (expected, 1.25, "EMI", "muted"),
        (mutual, 1.5, "MI", "accent"),
        (ceiling, 1.75, scene.say("ceiling"), "hit"),
    ):
        picture.upright(value, top * height, name, tone, "right" if value > ceiling / 3 else "left")
    picture.extent((0, ceiling * 1.02), (0, top))
    return picture


def _dots_on_curve(picture: Picture, scene: Scene, xs: Array, costs: Array) -> Picture:
    """Each row where it falls on the curve of its cost. Many rows are grouped."""
    if len(xs) > MOST_MARKS:
        picture.notes.append(aggregated("dots", rows=len(xs)))
        bins = np.minimum((xs - xs.min()) / (np.ptp(xs) or 1) * 25, 24).astype(int)
        counts, across, up = [np.bincount(bins, amounts) for amounts in (None, xs, costs)]
        for index in np.flatnonzero(counts):
            count = counts[index]
            picture.dot(
                across[index] / count, up[index] / count, "error", 0.7, size=20 + 300 * count / counts.max()
            )
        return picture
    rows_at: dict[float, list[int]] = {}
    for row, x in enumerate(xs.round(6).tolist()):
        rows_at.setdefault(x, []).append(row)
    for x, rows in sorted(rows_at.items()):
        strength, names = max(map(scene.strength, rows)), ",".join(str(row + 1) for row in rows)
        picture.dot(x, costs[rows[0]], "error", strength)
        picture.text(x, costs[rows[0]], clipped(names, 9), "ink", strength, dx=4, dy=-12)
    return picture


def squared_gaps(scene: Scene) -> Picture:
    picture, gaps = (
        Picture("squared_gaps", scene.say("gap"), scene.say("squared_gap")),
        scene.quantity("squared_gap").values(),
    )
    curve = np.linspace(0, max(1, float(gaps.max()) ** 0.5), 30)
    picture.curve(curve, curve**2, "muted")
    return _dots_on_curve(picture, scene, np.sqrt(gaps), gaps)


def margins(scene: Scene) -> Picture:
    picture, margin = (
        Picture("margins", scene.say("margin"), scene.say("shortfall")),
        scene.quantity("margin").values(),
    )
    corners = np.array([min(-1, margin.min() * 1.1), 1, max(2, margin.max() * 1.1)])
    picture.curve(corners, np.maximum(0, 1 - corners), "muted")
    picture.rule((0, 0), (0, 1 - corners[0]), "muted", 0.5, dash=4)
    return _dots_on_curve(picture, scene, margin, scene.quantity("shortfall").values())
