"""Pictures of the lists that a search returns."""

from __future__ import annotations

import numpy as np

from metrics_core.charts.marks import Picture, aggregated, short, thinned, traced, word
from metrics_core.charts.scene import Scene
from metrics_core.engine import Cell
from metrics_core.locales import Phrase
from metrics_core.metrics.retrieval.exponential_gain import ExponentialGains
from metrics_core.metrics.retrieval.lists import RankedLists

_MOST_RANKS, _MOST_QUERIES, _MOST_POINTS = 20, 5, 200
_MOST_LABELLED = 10


def _counted_ranks(scene: Scene, lists: RankedLists, row: int) -> int:
    """How far down a list the metric reads."""
    at, name = {lists.rows: row}, scene.metric.name
    if name == "r_precision" and scene.shows(scene.quantity("found_in_r"), row):
        return int(lists.total.number(at))
    if name == "mean_reciprocal_rank" and scene.shows(first := scene.quantity("first_rank"), row):
        return int(first.number(at)) or lists.places.size
    return lists.places.size


def _draw_list(picture: Picture, scene: Scene, lists: RankedLists, row: int, y: float, width: int) -> None:
    data, at = lists.data, {lists.rows: row}
    order = np.argsort(-data.scores.section(at), kind="stable")[:width]
    depth, precision = _counted_ranks(scene, lists, row), lists.precision
    for place, item in enumerate(order.tolist()):
        is_relevant = bool(lists.is_wanted.number({**at, data.items: item}))
        strength = scene.strength(row) * (1 if place < depth else 0.35)
        sides = (place - 0.44, place + 0.44), (y - 0.3, y + 0.3)
        picture.box(*sides, "hit" if is_relevant else "muted", strength * (0.45 if is_relevant else 0.12))
        picture.text(place, y, "R" if is_relevant else "N", opacity=max(strength, 0.5))
        lines = scene.line("rank", str(place + 1)), scene.line("item", data.items.name(item))
        picture.target(*sides, "\n".join(lines), {"do": "trace_row", "row": row})
        is_labelled = is_relevant and place < depth and width <= _MOST_LABELLED
        if "average" in scene.metric.name and is_labelled and scene.shows(precision, row, place):
            found = lists.found_so_far.number({**at, lists.places: place})
            picture.text(place, y + 0.3, f"{found}/{place + 1}", "accent", dy=-9)
    each = scene.derivation.score.operands[0].operands[0]
    result = short(float(each.number(at)), 2) if scene.shows(each, row) else "?"
    picture.tag(width - 0.4, y, result, "accent", align="left")
    if depth < width:
        picture.rule((depth - 0.5, depth - 0.5), (y - 0.42, y + 0.42), "accent", dash=5)


def ranked_list(scene: Scene) -> Picture:
    lists = scene.basis(RankedLists)
    rows, items = lists.rows, lists.data.items
    has_precisions = "average" in scene.metric.name and items.size <= _MOST_LABELLED
    picture = Picture("precision_list" if has_precisions else "ranked_list", left_margin=12)
    first = scene.row - scene.row % _MOST_QUERIES
    shown, width = range(first, min(first + _MOST_QUERIES, rows.size)), min(items.size, _MOST_RANKS)
    for line, row in enumerate(shown):
        _draw_list(picture, scene, lists, row, -line, width)
    if rows.size > 1:
        picture.side_names([(-n, word("nth_query", scene.lang, row=row + 1)) for n, row in enumerate(shown)])
    if rows.size > _MOST_QUERIES:
        picture.choice = rows, scene.row
    if items.size > width:
        picture.notes.append(aggregated("first", shown=width, count=items.size))
    if lists.n_relevant is not None and (missed := int((lists.total.values() - lists.listed.values()).sum())):
        picture.notes.append(Phrase("pictures.aggregated.unretrieved", count=missed))
    bottom, spare = 0.55 - len(shown), max(0, 3 - len(shown)) / 2
    picture.ticks([str(place + 1) for place in range(width)], bottom, scene.say("rank"))
    picture.extent((-0.5, 1.16 * width - 0.4), (bottom - spare, 0.6 + spare))
    return picture


def _of_query(scene: Scene, id: str, *titles: str) -> Picture:
    rows = scene.derivation.rows
    picture = Picture(id, facts={"query": scene.row + 1})
    picture.x_title, picture.y_title = map(scene.say, titles) if titles else (None, None)
    picture.choice = (rows, scene.row) if rows.size > 1 else None
    return picture


def interpolated_curve(scene: Scene) -> Picture:
    lists, picture = scene.basis(RankedLists), _of_query(scene, "interpolated_curve", "recall", "precision")
    at, interpolated = {lists.rows: scene.row}, scene.quantity("interpolated_precision")
    recall, precision = lists.recall.section(at), lists.precision.section(at)
    kept = thinned(len(recall), _MOST_POINTS)
    picture.curve(recall[kept], precision[kept], "muted", 0.8, dash=4)
    for place in kept.tolist() if len(kept) <= _MOST_RANKS else ():
        picture.dot(recall[place], precision[place], "muted", size=40)
    if scene.shows(interpolated, scene.row):
        # Each height holds from the previous recall up to its own, and is 0 beyond the last.
        ranks = np.flatnonzero(lists.is_relevant.section(at))
        ranks = ranks[thinned(len(ranks), _MOST_POINTS)]
        heights = np.maximum.accumulate(precision[::-1])[::-1][ranks]
        edges = np.concatenate([[0], recall[ranks], [1]]).repeat(2)[1:-1]
        steps = 2 * len(ranks) if recall[-1] == 1 else len(edges)
        picture.curve(edges[:steps], np.append(heights, 0).repeat(2)[:steps], "accent")
    for level, height in enumerate(interpolated.section(at).tolist()):
        if scene.shows(interpolated, scene.row, level):
            picture.dot(level / 10, height, "accent", size=90)
            lines = scene.line("recall", short(level / 10)), scene.line("interpolated", short(height))
            cell = Cell(interpolated, {**at, interpolated.axes[1]: level})
            picture.target(level / 10, height, "\n".join(lines), traced(cell))
    picture.extent((0, 1), (0, 1))
    return picture


def exponential_gains(scene: Scene) -> Picture:
    found, picture = scene.basis(ExponentialGains), _of_query(scene, "exponential_gains")
    gains = found.gain.section({found.data.rows: scene.row})[:_MOST_RANKS]
    for place, gain in enumerate(gains.tolist()):
        if scene.shows(found.gain, scene.row, place):
            picture.box((place - 0.36, place + 0.36), (0, gain), "accent", 0.18)
            lines = scene.line("rank", str(place + 1)), scene.line("gain", short(gain))
            picture.target((place - 0.36, place + 0.36), (0, gain), "\n".join(lines))
    picture.bars(
        gains * found.discount.values()[:_MOST_RANKS],
        [str(place + 1) for place in range(len(gains))],
        "accent",
        [float(scene.shows(found.dcg, scene.row))] * len(gains),
        scene.say("rank"),
    )
    if found.places.size > _MOST_RANKS:
        picture.notes.append(aggregated("first", shown=_MOST_RANKS, count=found.places.size))
    picture.left_margin = 12
    picture.extent((-0.5, len(gains) - 0.5), (0, float(gains.max()) or 1))
    return picture
