"""Pictures of a detector's mean average precision. They show the image and the class of the box in view."""

from __future__ import annotations

import numpy as np

from metrics_core.charts.boxes import add_handles, box_text, draw_box, image_picture, shade
from metrics_core.charts.marks import (
    LONGEST_NAME,
    MOST_MARKS,
    Picture,
    aggregated,
    clipped,
    short,
    thinned,
    traced,
)
from metrics_core.charts.scene import Scene
from metrics_core.engine import Axis, Cell
from metrics_core.engine.ops.box_matching import Outcome
from metrics_core.locales import Label, plain
from metrics_core.metrics.vision.detection import DetectionDerivation
from metrics_core.metrics.vision.detection_graph import Curves
from metrics_core.metrics.vision.detection_steps import reason

_MOST_MOVABLE, _MOST_POINTS, _MOST_LABELLED = 12, 200, 8
_LONGEST_CLASS = 12
_LEGEND = (
    ("▭", "true", "det_true"),
    ("▭", "hit", "det_tp"),
    ("▭", "predicted", "det_fp"),
    ("▭", "muted", "det_ignored"),
)


def _curves(scene: Scene) -> Curves:
    assert isinstance(scene.derivation, DetectionDerivation)
    return scene.derivation.curves.first


def _appearance(scene: Scene, curves: Curves, row: int, place: int) -> tuple[str, str, list[str]]:
    """A box's tone, the end of its label, and the last lines of its tip. `place` is a detection's rank."""
    boxes = curves.boxes
    if row < boxes.split:
        return ("muted", "", [scene.say("det_ignored")]) if boxes.is_ignored[row] else ("true", "", [])
    lines = [scene.line("score", short(boxes.numbers.array.item(row, 4)))]
    # On the projector a result is kept back until the class's counts have been shown.
    point = min(int(curves.points.positions.searchsorted(place)), curves.points.axis.size - 1)
    if point >= 0 and not scene.shows(curves.tp, point):
        return "accent", "", lines
    outcome = curves.matching.number({boxes.ranked: place})
    lines.append(plain(reason(curves, place), scene.lang))
    if outcome >= Outcome.IGNORED:
        return "muted", "", lines
    return ("hit", " TP", lines) if outcome == Outcome.MATCHED else ("predicted", " FP", lines)


def image(scene: Scene) -> Picture:
    curves = _curves(scene)
    boxes, images, numbers = curves.boxes, curves.boxes.image.array, curves.boxes.numbers.array
    chosen = images.item(scene.row)
    (places,) = (images[boxes.order] == chosen).nonzero()
    places = places[np.argsort(-numbers[boxes.order[places], 4], kind="stable")]
    found = [(row, 0) for row in (images[: boxes.split] == chosen).nonzero()[0].tolist()]
    found += zip(boxes.order[places].tolist(), places.tolist(), strict=True)
    shown = found[:MOST_MARKS]
    if scene.row not in dict(shown):
        shown[-1] = scene.row, dict(found)[scene.row]
    padding = int(boxes.protocol.inclusive)
    corners = {row: numbers[row, :4].tolist() for row, _ in shown}
    drawn = {row: (x1, y1, x2 + padding, y2 + padding) for row, (x1, y1, x2, y2) in corners.items()}
    facts = {"image": Label(boxes.images.name(chosen)), "threshold": short(boxes.protocol.thresholds[0])}
    picture = image_picture("detected_pixels" if padding else "detected_image", drawn.values(), **facts)
    is_mixed, tones = len({boxes.label.array.item(row) for row in corners}) > 1, set()
    # The labels of boxes that nearly coincide go on separate lines.
    span, labelled = float(np.ptp(list(drawn.values()))), list[tuple[bool, float, float]]()
    for row, place in shown:
        name, label = boxes.name(row), boxes.classes.name(boxes.label.array.item(row))
        tone, result, more = _appearance(scene, curves, row, place)
        tones.add(tone)
        strength, is_true = scene.strength(row), row < boxes.split
        if is_true:
            shade(picture, drawn[row], tone, 0.12 * strength)
        text = f"{name} {clipped(label, _LONGEST_CLASS)}" if is_true or is_mixed else name
        # In a full image the labels would hide the boxes, so only the one in view has its own.
        is_prominent = len(shown) <= _MOST_MOVABLE or row == scene.row
        text = text + result if is_prominent else name if is_true else ""
        x, y = drawn[row][:2] if is_true else drawn[row][2:]
        line = sum(
            side == is_true and abs(x - u) < span / 5 and abs(y - v) < span / 16 for side, u, v in labelled
        )
        labelled += [(is_true, x, y)] if text and is_prominent else []
        draw_box(picture, drawn[row], tone, text, strength, 0 if is_true else 6, min(line, 2))
        tip = "\n".join([f"{name} {clipped(label, LONGEST_NAME)}", box_text(corners[row]), *more])
        send = {"do": "trace_row", "row": row}
        if is_prominent:
            add_handles(picture, corners[row], name, tone, tip, send, padding, row=row)
        else:
            picture.target(drawn[row][::2], drawn[row][1::2], tip, send)
    picture.legend = [(sign, tone, scene.say(word)) for sign, tone, word in _LEGEND if tone in tones]
    if len(found) > len(shown):
        picture.notes.append(aggregated("det_boxes", count=len(found), shown=len(shown)))
    if boxes.images.size > 1:
        offered = Axis(
            "image", "", boxes.images.size, lambda n: f"{scene.say('det_image')} {boxes.images.name(n)}"
        )
        offered.rows = lambda: boxes.first_rows
        picture.choice = offered, chosen
    return picture


def envelope(scene: Scene) -> Picture | None:
    curves = _curves(scene)
    boxes, points, levels = curves.boxes, curves.points, curves.boxes.protocol.levels
    scored = boxes.is_scored.nonzero()[0].tolist()
    if not scored:
        return None
    classes = Axis("class", "", len(scored), lambda n: boxes.classes.name(scored[n]))
    own = boxes.label.array.item(scene.row)
    position = scene.position(classes, scored.index(own) if own in scored else 0)
    facts: dict[str, object] = {
        "name": classes.title(position),
        "levels": levels,
        "threshold": short(boxes.protocol.thresholds[0]),
    }
    picture = Picture(
        "envelope_levels" if levels else "envelope_area", scene.say("recall"), scene.say("precision"), facts
    )
    picture.choice = (classes, position) if classes.size > 1 else None
    picture.extent((0, 1), (0, 1))
    start, stop = points.classes.searchsorted([scored[position], scored[position] + 1]).tolist()
    kept = start + thinned(stop - start, _MOST_POINTS)
    recall, precision = curves.recall.values(), curves.precision.values()
    if len(kept) and scene.shows(curves.interpolated, stop - 1):
        _draw_envelope(picture, curves, start, stop)
    kept = np.array([point for point in kept.tolist() if scene.shows(curves.precision, point)], int)
    picture.curve(recall[kept], precision[kept], "muted", 0.9, dash=4)
    for point in kept.tolist() if stop - start <= MOST_MARKS else ():
        x, y, name = recall.item(point), precision.item(point), points.axis.name(point)
        place = points.positions.item(point)
        tone = "hit" if curves.matching.number({boxes.ranked: place}) == Outcome.MATCHED else "predicted"
        picture.dot(x, y, tone, scene.strength(boxes.order.item(place)), size=90)
        if stop - start <= _MOST_LABELLED and (y or point == start):
            picture.tag(
                x, y, name, tone, align="right" if x else "left", dx=-8 if x else 8, dy=12 if y else -12
            )
        lines = name, scene.line("recall", short(x)), scene.line("precision", short(y))
        picture.target(x, y, "\n".join(lines), traced(Cell(curves.precision, {points.axis: point})))
    if scene.shows(curves.ap, scored[position]):
        ap = curves.ap.number({boxes.classes: scored[position]})
        picture.tag(0.5, 0, f"AP {short(ap)}", "accent", dy=-14)
    return picture


def _draw_envelope(picture: Picture, curves: Curves, start: int, stop: int) -> None:
    """Each height holds from the previous recall up to its own, and is 0 beyond the last."""
    recall, heights = curves.recall.values()[start:stop], curves.interpolated.values()[start:stop]
    (rises,) = np.diff(recall, prepend=0).nonzero()
    rises = rises[thinned(len(rises), _MOST_POINTS)]
    xs, ys = np.append(0, recall[rises]).repeat(2)[1:-1], heights[rises].repeat(2)
    picture.shade(xs, ys, "accent", 0.14)
    if recall[-1] < 1:
        xs, ys = np.append(xs, (recall[-1], 1)), np.append(ys, (0, 0))
    picture.curve(xs, ys, "accent")
    if curves.boxes.protocol.levels == 11:
        levels = curves.boxes.levels.values()
        for level, height in zip(
            levels.tolist(), np.append(heights, 0)[recall.searchsorted(levels)].tolist(), strict=True
        ):
            picture.dot(level, height, "accent", shape="square", size=45)
