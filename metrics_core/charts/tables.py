"""Pictures that are tables of counts: confusion matrices and the contingency table."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from metrics_core.charts.marks import (
    DIMMED,
    MOST_MARKS,
    Picture,
    aggregated,
    clipped,
    short,
    text_width,
    traced,
)
from metrics_core.charts.scene import Scene
from metrics_core.engine import Array, Axis, Cell, Labels
from metrics_core.engine.counts import table_of
from metrics_core.locales import Label
from metrics_core.metrics.labels.confusion import Confusion

_MOST_CLASSES = 7
_MOST_NAMED_SAMPLES = 1_000
_MOST_CLICKABLE_CELLS = 100
# In pixels: the table's width on a phone, and the sizes between which its counts are written.
_NARROWEST, _SMALLEST_COUNT, _LARGEST_COUNT = 250, 10, 24
# A cell's tone and tag, by whether its true class and its predicted class are the chosen one.
_OUTCOMES = {
    (True, True): ("hit", "TP"),
    (False, True): ("predicted", "FP"),
    (True, False): ("true", "FN"),
    (False, False): ("muted", "TN"),
}


class _Side(NamedTuple):
    """The true or the predicted classes: each sample's place among the `names`, and the key of a title."""

    places: Array
    names: list[str]
    title: str
    # The place that small classes share, or -1.
    rest: int = -1


class _Style(NamedTuple):
    tone: str
    tag: str = ""
    # The number of the working that the cell is, or is a part of.
    number: Cell | None = None
    # For a cell that is no number of the working: the one that it is revealed with.
    neighbour: Cell | None = None


def _places(scene: Scene, sides: Sequence[Labels], keep: int = -1) -> tuple[Array, list[str]]:
    """Each class's place in the picture, and the places' names. Past a few, small classes share the last."""
    classes = sides[0].classes
    kept = list(range(classes.size))
    if classes.size > _MOST_CLASSES:
        sizes = sum(np.bincount(side.array, _weights(scene), classes.size) for side in sides) + np.zeros(
            classes.size
        )
        if keep >= 0:
            sizes[keep] = np.inf
        kept = sorted(np.argsort(-sizes, kind="stable")[: _MOST_CLASSES - 1].tolist())
    # The classes of a typed table are already in its order.
    kept = kept if table_of(scene.derivation.rows) else scene.in_order(classes, kept)
    places, names = np.full(classes.size, len(kept)), list(map(classes.name, kept))
    places[kept] = np.arange(len(kept))
    return places, names if len(kept) == classes.size else [*names, scene.say("others")]


def _weights(scene: Scene) -> Array | None:
    """The samples' weights, or the counts of a typed table."""
    inputs = scene.derivation.inputs
    return inputs[2].values() if len(inputs) > 2 else None


def _side(picture: Picture, labels: Labels, places: Array, names: list[str], title: str) -> _Side:
    size = labels.classes.size
    rest = len(names) - 1 if len(names) < size else -1
    if rest >= 0 and not picture.notes:
        picture.notes.append(aggregated("classes", shown=rest, classes=size))
    return _Side(places[labels.array], names, title, rest)


def _is_shown(scene: Scene, number: Cell | None) -> bool:
    """On the projector a count waits for its step, unless it was typed."""
    if scene.is_revealed is None or table_of(scene.derivation.rows):
        return True
    return scene.is_revealed(number.key) if number else scene.shows_result


def _draw(
    picture: Picture, scene: Scene, true: _Side, predicted: _Side, style: Callable[[int, int], _Style]
) -> Picture:
    """The true classes run down the side, unless they were typed across the top."""
    typed = table_of(scene.derivation.rows)
    is_turned = typed is not None and not typed.truth_in_rows
    down, across = (predicted, true) if is_turned else (true, predicted)
    height, width = len(down.names), len(across.names)
    cells = down.places * width + across.places
    counts = np.bincount(cells, _weights(scene), height * width).astype(float).tolist()
    lit = None if scene.lit is None else set(np.unique(cells[scene.lit]).tolist())
    texts, fullest = list(map(short, counts)), max(map(abs, counts)) or 1
    size = min(_LARGEST_COUNT, 110 // height, round(1.8 * _NARROWEST / width / max(map(len, texts))))
    for cell, (count, text) in enumerate(zip(counts, texts, strict=True)):
        row, column = divmod(cell, width)
        u, v = (column, row) if is_turned else (row, column)
        tone, tag, number, neighbour = style(u, v)
        strength = 1 if lit is None or cell in lit else DIMMED
        is_shown = _is_shown(scene, number or neighbour)
        fill = (0.16 + 0.3 * abs(count) / fullest if count and is_shown else 0.07) * strength
        x, y, opacity = (column - 0.48, column + 0.48), (-row - 0.47, -row + 0.47), max(strength, 0.45)
        picture.box(x, y, tone, fill)
        is_tagged = bool(tag) and height <= (2 if tag == "TN" else 5)
        ink = "ink" if count and is_shown else "muted"
        picture.text(
            column,
            -row,
            text if is_shown else "?",
            ink,
            opacity,
            dy=7 * is_tagged,
            size=max(size, _SMALLEST_COUNT),
        )
        if is_tagged:
            picture.text(column, -row, tag, "ink", opacity, dy=-12, size=13)
        tip = [scene.line(true.title, true.names[u]), scene.line(predicted.title, predicted.names[v])]
        if is_shown and count and len(cells) <= _MOST_NAMED_SAMPLES and not typed:
            tip.append(scene.samples_tip(cells == cell))
        picture.target(x, y, "\n".join(tip), traced(number) if number else None)
    _name_sides(picture, scene, down, across, ("predicted", "true") if is_turned else ("true", "predicted"))
    return picture


def _name_sides(picture: Picture, scene: Scene, down: _Side, across: _Side, tones: tuple[str, str]) -> None:
    """Names too long for their columns take turns on two lines, which gives each twice the room."""
    title, width, foot = scene.say(down.title), len(across.names), 0.5 - len(down.names)
    picture.side_names([(-row, name) for row, name in enumerate(down.names)])
    picture.left_margin = max(picture.left_margin, int(text_width(title)) + 12)
    picture.text(-0.5, 0.5, title, tones[0], align="right", dx=-6, dy=-4)
    is_crowded = (
        width > 2 and max(map(text_width, across.names)) > (_NARROWEST + 80 - picture.left_margin) / width
    )
    if not is_crowded:
        picture.ticks(across.names, foot)
        picture.text((width - 1) / 2, foot, scene.say(across.title), tones[1], dy=31)
        return
    picture.text((width - 1) / 2, 0.5, scene.say(across.title), tones[1], dy=-6)
    for column, name in enumerate(across.names):
        room = 1.4 if column == width - 1 else 1.9
        picture.text(column, foot, clipped(name, 40), "muted", dy=13 + 17 * (column % 2), room=room)


def _numbers(scene: Scene, id: str) -> dict[str, Cell]:
    """The cells of a quantity of the working, by the names of their classes."""
    quantity = scene.find(id)
    if quantity is None or math.prod(quantity.shape) > _MOST_CLICKABLE_CELLS:
        return {}
    places = (dict(zip(quantity.axes, at, strict=True)) for at in product(*map(range, quantity.shape)))
    return {",".join([axis.name(n) for axis, n in at.items()]): Cell(quantity, at) for at in places}


def _confusion(picture: Picture, scene: Scene, chosen: int = -1) -> tuple[_Side, _Side, int]:
    """Both sides, and the place of the chosen class."""
    true, predicted = scene.derivation.inputs[:2]
    assert isinstance(true, Labels) and isinstance(predicted, Labels)
    places, names = _places(scene, (true, predicted), chosen)
    first, second = ("rater1", "rater2") if true.argument == "y1" else ("true", "predicted")
    sides = _side(picture, true, places, names, first), _side(picture, predicted, places, names, second)
    return *sides, int(places[chosen])


def matrix(scene: Scene) -> Picture:
    if not isinstance(scene.derivation.inputs[0], Labels):
        return _label_cells(scene)
    picture = Picture("agreement" if scene.find("kappa") else "matrix")
    (true, predicted, _), numbers = _confusion(picture, scene), _numbers(scene, "cell_count")

    def style(u: int, v: int) -> _Style:
        number = numbers.get(f"{true.names[u]},{true.names[v]}")
        if u != v:
            return _Style("error", "", number)
        return _Style("muted") if u == true.rest else _Style("hit", "✓", number)

    return _draw(picture, scene, true, predicted, style)


def _first_in_view(scene: Scene, classes: Axis) -> int:
    """The positive class if there is one, and otherwise the first that is scored."""
    basis, name = scene.derivation.basis, ""
    if isinstance(basis, Confusion):
        has_sides = basis.down.size == 2 and scene.metric.name != "confusion_matrix"
        first = basis.down.name(basis.positive if basis.down.size == 2 else 0)
        name = basis.down.name(1) if has_sides else first
    elif (counted := scene.quantity("tp", "fp", "fn").axes[0]).names:
        name = counted.name(0)
    return next((c for c in range(classes.size) if classes.name(c) == name), 0)


def outcome_matrix(scene: Scene) -> Picture:
    first, second = scene.derivation.inputs[:2]
    classes = first.classes if isinstance(first, Labels) else first.axes[1]
    usual = _first_in_view(scene, classes)
    chosen = scene.position(classes, usual)
    name = classes.name(chosen)
    picture = Picture("outcome_matrix", facts={"name": Label(name)}, choice=(classes, chosen))
    if isinstance(first, Labels):
        true, predicted, place = _confusion(picture, scene, chosen)
    else:
        true, place = _Side(1 - first.array[:, chosen], ["1", "0"], "true"), 0
        predicted = _Side(1 - second.array[:, chosen], ["1", "0"], "predicted")
    styles = {}
    for key, (tone, tag) in _OUTCOMES.items():
        numbers = _numbers(scene, tag.lower())
        styles[key] = _Style(tone, tag, numbers.get(name) or (numbers.get("") if chosen == usual else None))
    return _draw(picture, scene, true, predicted, lambda u, v: styles[u == place, v == place])


def _label_cells(scene: Scene) -> Picture:
    """A grid of right and wrong labels. Unless they are scored singly, one wrong label loses its row."""
    true, predicted = scene.derivation.inputs[:2]
    wrong = true.array != predicted.array
    is_whole = scene.find("wrong_share") is None
    if len(wrong) > MOST_MARKS or wrong.shape[1] > _MOST_CLASSES:
        picture = Picture(
            "wrong_labels" if is_whole else "label_counts", notes=[aggregated("rows", rows=len(wrong))]
        )
        counts = np.bincount(np.minimum(wrong.sum(axis=1), 9))
        names = ["9+" if n == 9 else str(n) for n in range(len(counts))]
        picture.bars(counts, names, "error", [1] * len(counts), scene.say("wrong_labels"))
        return picture
    picture = Picture("label_cells" if is_whole else "single_labels")
    term = scene.find("wrong_share", "match", "miss") or scene.derivation.score
    for (row, label), is_wrong in np.ndenumerate(wrong):
        tone = "error" if is_wrong else "muted" if is_whole and wrong[row].any() else "hit"
        sign = "✗" if is_wrong else "✓"
        if not scene.shows(term, row):
            tone, sign = "muted", "?"
        picture.box((row - 0.46, row + 0.46), (-label - 0.46, -label + 0.46), tone, 0.3 * scene.strength(row))
        picture.text(row, -label, sign, opacity=scene.strength(row), size=20)
    for row in range(len(wrong)):
        picture.sample((row - 0.5, row + 0.5), (0.5 - wrong.shape[1], 0.5), scene, row)
    picture.side_names([(-label, str(label)) for label in range(wrong.shape[1])])
    picture.ticks([str(row + 1) for row in range(len(wrong))], 0.5 - wrong.shape[1], scene.say("row"))
    return picture


def contingency(scene: Scene) -> Picture:
    picture, sides = Picture("contingency"), []
    for labels, title in zip(scene.derivation.inputs, ("class", "cluster"), strict=False):
        assert isinstance(labels, Labels)
        sides.append(_side(picture, labels, *_places(scene, [labels]), title))
    (true, predicted), numbers = sides, _numbers(scene, "cell_count")
    rows = [[numbers.get(f"{name},{cluster}") for cluster in predicted.names] for name in true.names]

    def style(u: int, v: int) -> _Style:
        # The working counts only the cells that are not empty, and reveals its table by rows.
        return _Style("accent", "", rows[u][v], next(filter(None, rows[u]), None))

    return _draw(picture, scene, true, predicted, style)
