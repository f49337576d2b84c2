"""Two boxes or two masks laid over each other, with their intersection and union shaded."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np

from metrics_core.charts.boxes import Corners, add_handles, box_text, draw_box, image_picture, shade
from metrics_core.charts.marks import DIMMED, MOST_MARKS, Picture, aggregated, short, traced, word
from metrics_core.charts.scene import Scene
from metrics_core.engine import Array, Cell, Node
from metrics_core.engine.tracing import typed_cells
from metrics_core.metrics.vision.overlap import Overlap
from metrics_core.metrics.vision.segmentation import Segmentation

# A mask with a longer side is drawn in squares of several pixels.
_MOST_SQUARES = 48
_MOST_OUTLINED = 16
# By a pixel's code, which is 1 if it is in the true region, plus 2 if it is in the predicted one.
_OUTCOMES = {3: ("hit", "in_both"), 1: ("true", "only_true"), 2: ("predicted", "only_predicted")}
_IGNORED = 4
_LETTERS = "", "A", "B", "AB", "×"


def _traced_id(scene: Scene) -> str:
    symbol = scene.traced.quantity.symbol if scene.traced else None
    return symbol.id if symbol else ""


def _parts_outside(box: Corners, hole: Corners) -> list[Corners]:
    """Rectangles that cover a box apart from a hole in it."""
    x1, y1, x2, y2 = box
    left, top, right, bottom = hole
    parts = (x1, y1, x2, top), (x1, bottom, x2, y2), (x1, top, left, bottom), (right, top, x2, bottom)
    return [part for part in parts if part[0] < part[2] and part[1] < part[3]]


def _mark_lengths(picture: Picture, scene: Scene, overlap: Overlap, common: Corners) -> None:
    """The edge, the width or the height of the intersection, while it is traced."""
    x1, y1, x2, y2 = common
    lines = {
        "overlap_left": (x1, y1, x1, y2),
        "overlap_right": (x2, y1, x2, y2),
        "overlap_top": (x1, y1, x2, y1),
        "overlap_bottom": (x1, y2, x2, y2),
        "overlap_width": (x1, (y1 + y2) / 2, x2, (y1 + y2) / 2),
        "overlap_height": ((x1 + x2) / 2, y1, (x1 + x2) / 2, y2),
    }
    line, cell = lines.get(_traced_id(scene)), scene.traced
    if cell and cell.quantity in scene.derivation.inputs:
        side, (place,) = cell.quantity.values().tolist(), cell.at.values()
        edge = [*side[:2], *[value + overlap.inclusive for value in side[2:]]]
        edge[(place + 2) % 4] = edge[place]
        line = edge[0], edge[1], edge[2], edge[3]
    if line and cell and cell.quantity.symbol:
        picture.curve(np.array(line[::2]), np.array(line[1::2]), "accent")
        middle = (line[0] + line[2]) / 2, (line[1] + line[3]) / 2
        picture.tag(*middle, short(cell.quantity.number(cell.at), 6), "accent")


def boxes(scene: Scene) -> Picture:
    overlap, id = scene.basis(Overlap), _traced_id(scene)
    pad = int(overlap.inclusive)
    given = [side.array.tolist() for side in scene.derivation.inputs]
    edges = [edge.number({}) for edge in overlap.edges]
    true, predicted, common = [(x1, y1, x2 + pad, y2 + pad) for x1, y1, x2, y2 in (*given, edges)]
    picture = image_picture("box_pixels" if pad else "box_overlap", [true, predicted])
    is_shaded = overlap.intersection.number({}) > 0 and scene.shows(overlap.edges.y2)
    lit = {"true_box_area": "A", "predicted_box_area": "B", "box_union": "AB", "box_intersection": "I"}.get(
        id, ""
    )
    sides = [
        ("A", "true", true, overlap.true_area, given[0], "box_true"),
        ("B", "predicted", predicted, overlap.predicted_area, given[1], "box_pred"),
    ]
    # The smaller box lies on top, where the pointer can reach it.
    for name, tone, box, area, corners, argument in sorted(sides, key=lambda side: -side[3].number({})):
        opacity = 0.5 if name in lit else 0.05 if lit else 0.2
        for part in _parts_outside(box, common) if is_shaded else [box]:
            shade(picture, part, "accent" if name in lit else tone, opacity)
        label = f"{name} (S = {short(area.number({}), 6)})" if scene.shows(area) else name
        draw_box(picture, box, tone, label, dash=6 * (name == "B"))
        tip = f"{scene.say(f'{tone}_box')}\n{box_text(corners)}"
        add_handles(picture, corners, name, tone, tip, traced(Cell(area, {})), pad, argument=argument)
    picture.movable.sort(key=lambda entry: entry[0])
    if is_shaded:
        shade(picture, common, "accent" if lit else "hit", 0.5 if lit else 0.4)
        if scene.shows(overlap.intersection) and not id.startswith("overlap_"):
            middle = (common[0] + common[2]) / 2, (common[1] + common[3]) / 2
            picture.tag(*middle, f"I = {short(overlap.intersection.number({}), 6)}", "hit")
    _mark_lengths(picture, scene, overlap, common)
    names = {"true": "true_box", "predicted": "predicted_box", "hit": "box_intersection"}
    picture.legend = [("■", tone, scene.say(name)) for tone, name in names.items()]
    return picture


def _coarse(codes: Array, side: int) -> Array:
    """For each square of pixels, the commonest code apart from 0, so that a small object stays in view."""
    height, width = [-(-length // side) for length in codes.shape]
    padded = np.zeros((height * side, width * side), np.uint8)
    padded[: len(codes), : codes.shape[1]] = codes
    counts = [
        (padded == code)
        .reshape(height, side, -1)
        .sum(axis=1, dtype=np.uint16)
        .reshape(height, width, side)
        .sum(axis=2)
        for code in range(1, int(codes.max()) + 1)
    ]
    return np.asarray(np.argmax([np.zeros((height, width)), *counts], axis=0))


def _runs(items: list[Any]) -> Iterator[tuple[int, int, Any]]:
    """The start and the end of each run of equal items, and that item."""
    end = 0
    for item, run in groupby(items):
        start, end = end, end + len(list(run))
        yield start, end, item


def _overlay(scene: Scene, picture: Picture, codes: Array, counts: dict[int, Cell]) -> Picture:
    """Draw pixels by their codes. A click on one traces the count that `counts` has for its code."""
    height, width = codes.shape
    side, is_small = -(-max(height, width) // _MOST_SQUARES), max(height, width) <= _MOST_OUTLINED
    picture.x_title, picture.y_title = scene.say("pixel_column"), scene.say("pixel_row")
    picture.aspect, picture.is_y_down = min(max(width / height, 1 / 8), 8), True
    picture.box((0.5, width + 0.5), (0.5, height + 0.5), "muted", 0.08)
    tones = {code: tone for code, (tone, _) in _OUTCOMES.items()} | {_IGNORED: "muted"}
    layers = [(codes, 1.0)]
    if scene.traced and (read := typed_cells(scene.traced)):
        is_lit = np.logical_or.reduce(list(read.values()))
        layers = [(codes * ~is_lit, DIMMED), (codes * is_lit, 1.0)]
    for layer, strength in layers:
        for top, bottom, line in _runs((_coarse(layer, side) if side > 1 else layer).tolist()):
            down = top * side + 0.5, min(bottom * side, height) + 0.5
            for left, right, code in _runs(line):
                if code:
                    across = left * side + 0.5, min(right * side, width) + 0.5
                    picture.box(across, down, tones[code], 0.55 * strength)
    if side > 1:
        picture.notes.append(aggregated("pixel_squares", side=side))
    if is_small:
        _outline_pixels(scene, picture, codes, counts)
    picture.legend = [("■", tone, scene.say(name)) for tone, name in _OUTCOMES.values()]
    if codes.max() == _IGNORED:
        picture.legend.append(("■", "muted", scene.say("ignored_pixel")))
    return picture


def _outline_pixels(scene: Scene, picture: Picture, codes: Array, counts: dict[int, Cell]) -> None:
    height, width = codes.shape
    for x in range(width + 1):
        picture.rule((x + 0.5, x + 0.5), (0.5, height + 0.5), "card")
    for y in range(height + 1):
        picture.rule((0.5, width + 0.5), (y + 0.5, y + 0.5), "card")
    picture.x_ticks, picture.y_ticks = [[*range(1, size + 1, 1 + (size > 8))] for size in (width, height)]
    names = {code: scene.say(name) for code, (_, name) in _OUTCOMES.items()} | {
        _IGNORED: scene.say("ignored_pixel")
    }
    events = {code: traced(cell) for code, cell in counts.items()}
    for row, column in np.argwhere(codes).tolist():
        code, x, y = codes.item(row, column), column + 1, row + 1
        if max(height, width) <= 8:
            picture.text(x, y, _LETTERS[code], size=12)
        tip = f"{word('nth_pixel', scene.lang, row=y, column=x)}\n{names[code]}"
        picture.target((x - 0.5, x + 0.5), (y - 0.5, y + 0.5), tip, events.get(code))


def _counts(counts: list[Node], *position: int) -> dict[int, Cell]:
    """The counts of the true region, the predicted one and both, by the code of their pixels."""
    at = dict(zip(counts[0].axes, position, strict=True))
    return {code: Cell(count, at) for code, count in enumerate(counts, start=1)}


def foreground(scene: Scene) -> Picture:
    true, predicted = [mask.array for mask in scene.derivation.inputs]
    counts = [scene.quantity(f"{side}_foreground") for side in ("true", "predicted", "shared")]
    return _overlay(scene, Picture("mask_overlap"), true + 2 * predicted, _counts(counts))


def dice_and_iou(scene: Scene) -> Picture:
    picture, xs = Picture("dice_and_iou", "IoU", "Dice", aspect=1), np.linspace(0, 1, 21)
    picture.rule((0, 1), (0, 1), "muted", 0.5, dash=4)
    picture.curve(xs, 2 * xs / (1 + xs), "accent")
    iou, dice = scene.find("foreground_iou"), scene.derivation.score
    if iou and scene.shows(iou):
        x, y = iou.number({}), dice.number({})
        picture.dot(x, y, "hit")
        picture.tag(
            x, y, f"({short(x, 3)}, {short(y, 3)})", "hit", align="left" if x < 0.6 else "right", dx=8, dy=18
        )
        picture.target(x, y, f"IoU {short(x)}\nDice {short(y)}", traced(Cell(iou, {})))
    return picture


def one_class(scene: Scene) -> Picture | None:
    found = scene.basis(Segmentation)
    table, classes = found.table, found.classes
    if not classes.size:
        return None
    position = scene.position(classes, int(found.iou.values().argmin()))
    value, true = table.values.item(position), table.true.array
    codes = (true == value).view(np.uint8) + 2 * (table.predicted.array == value).view(np.uint8)
    if table.left_out:
        codes[true == table.ignored] = _IGNORED
    picture = Picture("class_overlap", facts={"name": classes.title(position)}, choice=(classes, position))
    return _overlay(scene, picture, codes, _counts([found.true, found.predicted, found.shared], position))


def class_scores(scene: Scene) -> Picture | None:
    found = scene.basis(Segmentation)
    classes, values = found.classes, found.iou.values()
    if not classes.size:
        return None
    mean = found.mean.number({}) if scene.shows_result else math.nan
    if classes.size > MOST_MARKS:
        picture = Picture("class_iou_counts", "IoU", scene.say("classes_counted"))
        picture.upright(mean, picture.histogram(values, "hit"), "mIoU")
        return picture
    picture = Picture("class_ious", None, "IoU")
    strengths = [float(scene.shows(found.iou, position)) for position in range(classes.size)]
    picture.bars(
        values, list(map(classes.name, range(classes.size))), "hit", strengths, scene.say("class"), mean
    )
    picture.extent((0, 0), (0, 1))
    if math.isfinite(mean):
        picture.rule((-0.5, classes.size - 0.5), (mean, mean), "accent", dash=5)
        picture.legend = [("╌", "accent", f"mIoU {short(mean)}")]
    for position in np.flatnonzero(strengths).tolist():
        tip = f"{scene.line('class', classes.name(position))}\nIoU {short(values[position])}"
        picture.target(
            (position - 0.4, position + 0.4), (0, 1), tip, traced(Cell(found.iou, {classes: position}))
        )
    return picture
