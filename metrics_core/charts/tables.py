"""Pictures that are tables of counts: confusion matrices and the contingency table."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from metrics_core.charts.marks import DIMMED, MOST_MARKS, Picture, Scene, aggregated, clipped, short
from metrics_core.engine import Array, Axis, Data, Labels
from metrics_core.locales import Label
from metrics_core.metrics.labels.confusion import Confusion

_MOST_CLASSES = 7
# A cell's tone and tag, by whether its true class and its predicted class are the chosen one.
_OUTCOMES = {
    (True, True): ("hit", "TP"),
    (False, True): ("predicted", "FP"),
    (True, False): ("true", "FN"),
    (False, False): ("muted", "TN"),
}

Style = Callable[[int, int], tuple[str, str]]


def _grouped(scene: Scene, sides: Sequence[Labels], keep: int = -1) -> tuple[Array, list[str]]:
    """Each class's line in the picture, and the lines' names. Past a few, small classes share the last."""
    classes = sides[0].classes
    if classes.size <= _MOST_CLASSES:
        ordered = scene.in_order(classes, range(classes.size))
        return np.array(ordered).argsort(), list(map(classes.name, ordered))
    sizes = sum(np.bincount(side.array, minlength=classes.size) for side in sides) + np.zeros(classes.size)
    if keep >= 0:
        sizes[keep] = np.inf
    kept = scene.in_order(classes, sorted(np.argsort(-sizes, kind="stable")[: _MOST_CLASSES - 1].tolist()))
    lines = np.full(classes.size, len(kept))
    lines[kept] = np.arange(len(kept))
    return lines, [*map(classes.name, kept), scene.say("others")]


def _draw(
    picture: Picture, scene: Scene, down: Array, across: Array, names: Sequence[list[str]], style: Style
) -> None:
    """Draw a table of counts. `down` and `across` give each row's cell."""
    height, width = map(len, names)
    cells, inputs = down * width + across, scene.derivation.inputs
    weights = inputs[2].values() if len(inputs) > 2 else None
    counts = np.bincount(cells, weights, height * width).astype(float)
    traced = None if scene.lit is None else set(np.unique(cells[scene.lit]).tolist())
    is_rated = inputs[0].argument == "y1"
    fullest = float(np.abs(counts).max()) or 1
    for cell, count in enumerate(counts.tolist()):
        u, v = divmod(cell, width)
        tone, tag = style(u, v)
        strength = 1 if traced is None or cell in traced else DIMMED
        fill = (0.16 + 0.3 * abs(count) / fullest if count else 0.07) * strength
        picture.box((v - 0.48, v + 0.48), (-u - 0.46, -u + 0.46), tone, fill)
        is_tagged = tag and width <= (2 if tag == "TN" else 5)
        text = f"{tag} {short(count)}" if is_tagged else short(count)
        picture.text(v, -u, text, "ink" if count else "muted", max(strength, 0.45))
    for u, name in enumerate(names[0]):
        picture.text(-0.5, -u, clipped(name, 8), "muted", align="right", dx=-4)
    picture.text(-0.5, 0.5, scene.say("rater1" if is_rated else "true"), "true", align="right", dx=-4, dy=-6)
    picture.ticks(names[1], 0.5 - height)
    picture.text(
        (width - 1) / 2, 0.5 - height, scene.say("rater2" if is_rated else "predicted"), "predicted", dy=26
    )
    picture.left_margin = 64


def _confusion(
    picture: Picture, scene: Scene, chosen: int, style: Callable[[int, int, int], tuple[str, str]]
) -> Picture:
    true, predicted = scene.derivation.inputs[:2]
    assert isinstance(true, Labels) and isinstance(predicted, Labels)
    lines, names = _grouped(scene, (true, predicted), chosen)
    rest = len(names) - 1 if len(names) < true.classes.size else -1
    if rest >= 0:
        picture.notes.append(aggregated("classes", shown=rest, classes=true.classes.size))
    chosen_line = int(lines[chosen])

    def styled(u: int, v: int) -> tuple[str, str]:
        return ("muted", "") if u == v == rest else style(u, v, chosen_line)

    _draw(picture, scene, lines[true.array], lines[predicted.array], (names, names), styled)
    return picture


def _outcome(true: int, predicted: int, chosen: int) -> tuple[str, str]:
    return _OUTCOMES[true == chosen, predicted == chosen]


def matrix(scene: Scene) -> Picture:
    if not isinstance(scene.derivation.inputs[0], Labels):
        return _label_cells(scene)
    return _confusion(
        Picture("agreement" if scene.find("kappa") else "matrix"),
        scene,
        -1,
        lambda u, v, _: ("hit", "✓") if u == v else ("error", ""),
    )


def _first_in_view(scene: Scene, classes: Axis) -> int:
    """The positive class if there is one, and otherwise the first that is scored."""
    basis, name = scene.derivation.basis, ""
    if isinstance(basis, Confusion):
        has_sides = basis.down.size == 2 and scene.metric.name != "confusion_matrix"
        first = classes.name(1) if classes.size == 2 else basis.down.name(0)
        name = basis.down.name(1) if has_sides else first
    elif (counted := scene.quantity("tp").axes[0]).names:
        name = counted.name(0)
    return next((c for c in range(classes.size) if classes.name(c) == name), 0)


def outcome_matrix(scene: Scene) -> Picture:
    true, predicted = scene.derivation.inputs[:2]
    classes = true.classes if isinstance(true, Labels) else true.axes[1]
    chosen = scene.position(classes, _first_in_view(scene, classes))
    picture = Picture("outcome_matrix", facts={"name": Label(classes.name(chosen))}, choice=(classes, chosen))
    if isinstance(true, Labels):
        return _confusion(picture, scene, chosen, _outcome)
    down, across = [1 - side.array[:, chosen] for side in (true, predicted)]
    _draw(picture, scene, down, across, (["1", "0"], ["1", "0"]), lambda u, v: _outcome(u, v, 0))
    return picture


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
    for (row, label), is_wrong in np.ndenumerate(wrong):
        tone = "error" if is_wrong else "muted" if is_whole and wrong[row].any() else "hit"
        picture.box((row - 0.46, row + 0.46), (-label - 0.46, -label + 0.46), tone, 0.3 * scene.strength(row))
        picture.text(row, -label, "✗" if is_wrong else "✓", opacity=scene.strength(row))
    for label in range(wrong.shape[1]):
        picture.text(-0.5, -label, str(label), "muted", align="right", dx=-4)
    picture.ticks([str(row + 1) for row in range(len(wrong))], 0.5 - wrong.shape[1], scene.say("row"))
    return picture


def contingency(scene: Scene) -> Picture:
    picture, lines, names = Picture("contingency"), [], []
    sides: list[Data] = scene.derivation.inputs
    for side in sides:
        assert isinstance(side, Labels)
        line_of, side_names = _grouped(scene, [side])
        if len(side_names) < side.classes.size and not picture.notes:
            picture.notes.append(aggregated("classes", shown=len(side_names) - 1, classes=side.classes.size))
        lines.append(line_of[side.array])
        names.append(side_names)
    _draw(picture, scene, lines[0], lines[1], names, lambda u, v: ("accent", ""))
    return picture
