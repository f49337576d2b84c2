"""Pictures of one sample's items, in the order of their scores."""

from __future__ import annotations

import numpy as np

from metrics_core.charts.marks import Picture, aggregated, short
from metrics_core.charts.scene import Scene
from metrics_core.engine import Node, Pick
from metrics_core.inputs.relevance import Ranked
from metrics_core.metrics.ranking.gain import Gains

_MOST_PLACES = 12


def _of_row(scene: Scene, id: str, places: int) -> Picture:
    rows = scene.derivation.rows
    picture = Picture(id, facts={"row": scene.row + 1}, left_margin=12)
    picture.choice = (rows, scene.row) if rows.size > 1 and id != "ideal_gains" else None
    if places > _MOST_PLACES:
        picture.notes.append(aggregated("first", shown=_MOST_PLACES, count=places))
    return picture


def _discounted(scene: Scene, id: str, gain: Node, total: Node, tone: str) -> Picture:
    found = scene.basis(Gains)
    assert isinstance(gain, Pick)
    picture, row = _of_row(scene, id, found.places.size), {found.data.rows: scene.row}
    worth, items = [part.section(row)[:_MOST_PLACES] for part in (gain, gain.operands[1])]
    earned = worth * found.discount.values()[:_MOST_PLACES]
    for place, whole in enumerate(worth.tolist()):
        picture.box((place - 0.36, place + 0.36), (0, whole), tone, 0.18)
        name = found.data.items.name(items.item(place))
        lines = (
            scene.line("item", name),
            scene.line("rank", str(place + 1)),
            scene.line("relevance", short(whole)),
        )
        picture.target((place - 0.36, place + 0.36), (0, whole), "\n".join(lines))
    picture.bars(
        earned,
        [found.data.items.name(item) for item in items.tolist()],
        tone,
        [float(scene.shows(total, scene.row))] * len(items),
        scene.say("item"),
    )
    top = float(found.data.true.section(row).max()) * max(1, float(found.discount.values()[0]))
    picture.extent((-0.5, len(items) - 0.5), (0, top if top > 0 else 1))
    return picture


def gains(scene: Scene) -> Picture:
    return _discounted(scene, "gains", scene.quantity("gain"), scene.quantity("dcg"), "accent")


def ideal_gains(scene: Scene) -> Picture:
    return _discounted(scene, "ideal_gains", scene.quantity("ideal_gain"), scene.quantity("idcg"), "hit")


def ranked_labels(scene: Scene) -> Picture:
    data = scene.basis(Ranked)
    picture, row = _of_row(scene, "ranked_labels", data.items.size), {data.rows: scene.row}
    scores, true = data.scores.section(row), data.true.section(row)
    # A tie counts against a true label, so it is drawn last.
    order = np.lexsort((true, -scores))[:_MOST_PLACES].tolist()
    for place, label in enumerate(order):
        picture.box(
            (place - 0.44, place + 0.44),
            (0, 1),
            "hit" if true[label] else "muted",
            0.35 if true[label] else 0.1,
        )
        picture.text(place, 0.66, "✓" if true[label] else "✗", size=24)
        picture.text(place, 0.3, short(scores[label], 3) if len(order) <= 8 else "")
    picture.ticks([data.items.name(label) for label in order], 0, scene.say("label"))
    return picture
