"""The picture of purity: each cluster, split into its most common class and the rest."""

from __future__ import annotations

import numpy as np

from metrics_core.charts.marks import Picture, short, traced
from metrics_core.charts.scene import Scene
from metrics_core.engine import Cell
from metrics_core.locales import Phrase
from metrics_core.metrics.clustering.groupings import Groupings

_MOST_CLUSTERS = 10


def majorities(scene: Scene) -> Picture:
    found, majority = scene.basis(Groupings), scene.quantity("majority")
    sizes, picture = found.b.values(), Picture("majorities", scene.say("count"), left_margin=24, is_tall=True)
    clusters = sorted(np.argsort(-sizes, kind="stable")[:_MOST_CLUSTERS].tolist())
    if len(clusters) < len(sizes):
        picture.notes.append(Phrase("pictures.majorities.largest", shown=len(clusters), count=len(sizes)))
    for line, cluster in enumerate(clusters):
        size = sizes.item(cluster)
        most = majority.values().item(cluster)
        height = (-line - 0.36, -line + 0.36)
        picture.box((0, size), height, "muted", 0.25)
        if scene.shows(majority, cluster):
            picture.box((0, most), height, "hit", 0.45)
            picture.text(0, -line, f"{short(most)} / {short(size)}", align="left", dx=8)
            tip = scene.line("cluster", found.across.name(cluster))
            picture.target((0, size), height, tip, traced(Cell(majority, {found.across: cluster})))
    names = [f"{scene.say('cluster')} {found.across.name(cluster)}" for cluster in clusters]
    picture.side_names([(-line, name) for line, name in enumerate(names)], 0)
    picture.extent((0, sizes.max()), (0.5 - len(clusters), 0.5))
    picture.legend += [("■", "hit", scene.say("commonest_class")), ("■", "muted", scene.say("other_classes"))]
    return picture
