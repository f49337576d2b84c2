"""Pictures of probabilities, rankings and chance."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from metrics_core.charts import handles
from metrics_core.charts.marks import MOST_MARKS, Event, Picture, aggregated, clipped, short
from metrics_core.charts.scene import Scene
from metrics_core.engine import Array, Labels, Node
from metrics_core.metrics.clustering.information import Information
from metrics_core.metrics.clustering.shuffles import SHUFFLED_INFORMATION, SHUFFLES, sampled_information

_RANKED_ROWS, _RANKED_PLACES = 12, 6
_SAMPLED_SHUFFLES = 300
_MOST_SHUFFLED_CELLS = 400


def surprise(scene: Scene) -> Picture:
    picture = Picture("surprise", scene.say("true_probability"), scene.say("loss"))
    term = scene.quantity("loss")
    loss = term.values()
    # A sample with several true classes sits where one class with the same loss would.
    p = np.exp(-loss)
    heights = np.linspace(0, max(3.0, float(loss.max()) * 1.08), 40)
    heights = np.unique(np.concatenate([heights, np.linspace(0, 3, 25)]))[::-1]
    picture.curve(np.exp(-heights), heights, "muted")
    return _dots_on_curve(picture, scene, p, term, _probability_handles(scene, is_error=False))


def _is_positive(scene: Scene, row: int) -> bool:
    """Whether a lone column of scores is that of the sample's own class, which the metric sorts last."""
    true = scene.derivation.inputs[0]
    scored = scene.derivation.scored_class
    if isinstance(true, Labels) and scored:
        return true.classes.name(true.array.item(row)) == scored.text
    return bool(true.array.item(row) == 1)


def _probability_handles(scene: Scene, is_error: bool) -> Callable[[int], Event] | None:
    """Drags along an axis of the probability given to the actual class, or of 1 minus that."""
    true, given = scene.derivation.inputs[:2]
    has_columns = given.array.ndim > 1
    is_logit = given.symbol is not None and given.symbol.id == "logit"
    if not isinstance(true, Labels) or is_logit or (has_columns and is_error):
        return None

    def handle(row: int) -> Event:
        is_same = (has_columns or _is_positive(scene, row)) != is_error
        line = {} if is_same else {"origin": 1, "sign": -1}
        part, within = true.array.item(row) if has_columns else 0, (0, 1) if is_error else handles.OPEN_UNIT
        return handles.prediction("x", row, part, 1, within=within, sums_to_one=True, **line)

    return handle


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
        is_shown = scene.shows(scene.quantity("place"))
        strengths = [(1 if place < k else 0.3) if is_shown else 0 for place in range(last)]
        picture.bars(counts, names, "hit", strengths, scene.say("place"))
        if k < last:
            picture.rule((k - 0.5, k - 0.5), (0, counts.max()), "accent", dash=5)
            picture.tag(k - 0.5, counts.max(), cut, "accent", align="left", dx=5)
        return picture
    picture = Picture("ranking", left_margin=36)
    for row, place in enumerate(places.tolist()):
        own, strength = scores.values()[row], scene.strength(row)
        if scores.axes[1:]:
            order = own.argsort(kind="stable")[::-1].tolist()
            texts = [(classes.name(c), short(own[c], 3)) for c in order]
        else:
            truth = int(true.array[row])
            texts = [
                (classes.name(c), "") for c in ((truth, 1 - truth) if place == 1 else (1 - truth, truth))
            ]
        is_shown = scene.shows(scene.quantity("place"), row)
        for rank, (name, score) in enumerate(texts, start=1):
            tone, sign = ("hit", "✓ ") if place <= k else ("error", "✗ ")
            tone, sign = (tone, sign) if rank == place and is_shown else ("muted", "")
            fill, ink = (0.35 if sign else 0.08) * strength, max(strength, 0.45)
            picture.box((row - 0.47, row + 0.47), (-rank - 0.42, -rank + 0.42), tone, fill)
            picture.text(row, -rank, sign + clipped(name, 40), "ink", ink, dy=-7 if score else 0, room=0.92)
            picture.text(row, -rank, score, "muted", ink, dy=8, size=12, room=0.92)
        picture.sample((row - 0.47, row + 0.47), (-classes.size - 0.42, -0.58), scene, row)
    for rank in range(1, classes.size + 1):
        picture.text(-0.5, -rank, f"#{rank}", "muted", align="right", dx=-6)
    line, right = -min(k, classes.size) - 0.5, len(places) * 1.16 - 0.5
    picture.rule((-0.5, right), (line, line), "accent", dash=5)
    picture.tag(right, line, cut, "accent", align="right", dy=-11)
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
    if not scene.shows(tally or scene.quantity("expected_information")):
        picture.layers.clear()
    for id, value, height, name, tone in (
        ("expected_information", expected, 1.25, "EMI", "muted"),
        ("mutual_information", mutual, 1.5, "MI", "accent"),
        ("normaliser", ceiling, 1.75, scene.say("maximum"), "hit"),
    ):
        if scene.shows(scene.quantity(id)):
            picture.upright(value, top * height, name, tone, "right" if value > ceiling / 3 else "left")
    picture.extent((0, ceiling * 1.02), (0, top * 1.75))
    return picture


def _dots_on_curve(
    picture: Picture, scene: Scene, xs: Array, term: Node, handle: Callable[[int], Event] | None
) -> Picture:
    """Each sample where it falls on the curve of its cost. Many samples are grouped."""
    costs = term.values()
    # A dot without loss keeps clear of the axis's numbers.
    picture.extent((0, 0), (-0.07 * max(point[1] for point in picture.layers["curve"]), 0))
    if len(xs) > MOST_MARKS:
        picture.notes.append(aggregated("dots", rows=len(xs)))
        bins = np.minimum((xs - xs.min()) / (np.ptp(xs) or 1) * 25, 24).astype(int)
        counts, across, up = [np.bincount(bins, amounts) for amounts in (None, xs, costs)]
        for index in np.flatnonzero(counts):
            count = counts[index]
            picture.dot(
                across[index] / count, up[index] / count, "error", 0.7, size=40 + 500 * count / counts.max()
            )
        return picture
    rows_at: dict[float, list[int]] = {}
    for row, x in enumerate(xs.round(6).tolist()):
        if scene.shows(term, row):
            rows_at.setdefault(x, []).append(row)
        else:
            picture.dot(x, 0, "muted", size=440)
            picture.text(x, 0, str(row + 1), "card", size=13)
    for x, rows in sorted(rows_at.items()):
        strength, cost = max(map(scene.strength, rows)), costs.item(rows[0])
        picture.rule((x, x), (0, cost), "error", 0.3 * strength)
        picture.dot(x, cost, "error", strength, size=440)
        # Of several at one spot, the one last touched is on top, so that a drag keeps hold of it.
        top = scene.row if scene.row in rows else rows[0]
        picture.text(x, cost, str(top + 1), "card", size=13)
        if others := [str(row + 1) for row in rows if row != top]:
            picture.tag(x, cost, clipped(", ".join(others), 12), "error", strength, dy=-20)
        more = f"{picture.y_title}{scene.say('colon')}{short(cost)}"
        picture.sample(x, cost, scene, top, more, handle(top) if handle else None)
    return picture


def squared_gaps(scene: Scene) -> Picture:
    picture = Picture("squared_gaps", scene.say("gap"), scene.say("squared_gap"))
    term = scene.quantity("squared_gap")
    gaps = np.sqrt(term.values())
    curve = np.linspace(0, max(1, float(gaps.max())), 30)
    picture.curve(curve, curve**2, "muted")
    return _dots_on_curve(picture, scene, gaps, term, _probability_handles(scene, is_error=True))


def margins(scene: Scene) -> Picture:
    picture = Picture("margins", scene.say("margin"), scene.say("shortfall"))
    margin, sign = scene.quantity("margin").values(), scene.find("sign")
    corners = np.array([min(-1, margin.min() * 1.2), 1, max(2, margin.max() * 1.2)])
    picture.curve(corners, np.maximum(0, 1 - corners), "muted")
    picture.rule((0, 0), (0, 1 - corners[0]), "muted", 0.5, dash=4)

    def handle(row: int) -> Event:
        assert sign
        return handles.prediction("x", row, 0, float(np.ptp(corners)), sign=sign.values().item(row))

    return _dots_on_curve(picture, scene, margin, scene.quantity("shortfall"), handle if sign else None)
