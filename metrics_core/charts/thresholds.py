"""The curves that a moving threshold draws, and areas."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from metrics_core.charts import handles
from metrics_core.charts.cut import RATES
from metrics_core.charts.marks import MOST_MARKS, Picture, aggregated, short, thinned, word
from metrics_core.charts.operating_point import level_text
from metrics_core.charts.scene import Scene
from metrics_core.engine import Array
from metrics_core.metrics.thresholds.binary_problem import ThresholdCounts

MOST_POINTS = 160
_MOST_LABELLED_CELLS = 6
_MOST_GRID_LINES = 12
_SYMBOLS = {"tpr": "TPR", "fpr": "FPR", "fnr": "FNR", "precision": "P", "recall": "R"}


def unit_square(id: str, curve: str, lang: str) -> Picture:
    across, up = RATES[curve]
    picture = Picture(id, word(across, lang), word(up, lang), is_tall=True, aspect=1.1)
    picture.extent((0, 1), (0, 1))
    picture.target((0, 1), (0, 1), "", drag=handles.along_curve(curve))
    return picture


def turning_points(counts: ThresholdCounts) -> Array:
    """The thresholds to draw. Of many, they are evenly spaced along the ROC curve, so a rare class shows."""
    if counts.axis.size <= MOST_POINTS:
        return np.arange(counts.axis.size)
    kept = [thinned(counts.axis.size, MOST_POINTS // 2)]
    found = counts.tp.values()
    kept.append(found.searchsorted(np.linspace(0, found[-1], MOST_POINTS // 2).astype(found.dtype)))
    return np.unique(np.minimum(np.concatenate(kept), counts.axis.size - 1))


def stairs(xs: Array, ys: Array) -> tuple[Array, Array]:
    """Each rise in recall is walked at the precision that it ends with."""
    return xs.repeat(2)[:-1], ys.repeat(2)[1:]


def point_tip(curve: str, level: str, x: float, y: float, lang: str) -> str:
    across, up = RATES[curve]
    return f"{word('threshold', lang)} {level}\n{_SYMBOLS[up]} {short(y)}, {_SYMBOLS[across]} {short(x)}"


def level_texts(levels: Array, positions: Sequence[int]) -> list[str]:
    last = len(levels) - 1
    return [level_text(levels.item(p), levels.item(p + 1) if p < last else -np.inf) for p in positions]


def _curve(scene: Scene, id: str, curve: str) -> tuple[Picture, Array, Array, bool]:
    """The curve with its points, as far as they have been worked out, and whether that is all of it."""
    cut, picture = scene.threshold, unit_square(id, curve, scene.lang)
    rates, kept = [getattr(cut.counts, rate) for rate in RATES[curve]], turning_points(cut.counts)
    all_xs, all_ys = [rate.values() for rate in rates]
    xs, ys, positions = all_xs[kept], all_ys[kept], kept.tolist()
    is_known = [True] * len(kept)
    if scene.is_revealed and not all(scene.shows(rate) for rate in rates):
        is_known = [all(scene.shows(rate, position) for rate in rates) for position in positions]
    if len(kept) < len(all_xs):
        picture.notes.append(aggregated("points", shown=len(kept), count=len(all_xs)))
    known = is_known.index(False) if False in is_known else len(kept)
    across, up = stairs(xs[:known], ys[:known]) if curve == "pr" else (xs[:known], ys[:known])
    picture.curve(across, up, "accent")
    drag = handles.along_curve(curve)
    if len(kept) <= MOST_MARKS + 1:
        texts = level_texts(cut.counts.thresholds.values(), positions)
        for position, x, y, text in zip(positions, xs.tolist(), ys.tolist(), texts, strict=True):
            if is_known[position]:
                picture.dot(x, y, "accent", size=70)
                click = {"do": "threshold", "position": position}
                picture.target(x, y, point_tip(curve, text, x, y, scene.lang), click, drag)
    if known == len(kept) or all(scene.shows(rate, cut.position) for rate in rates):
        x, y = all_xs.item(cut.position), all_ys.item(cut.position)
        picture.dot(x, y, "predicted", size=300)
        picture.target(x, y, point_tip(curve, cut.point.text, x, y, scene.lang), drag=drag)
        picture.legend.append(("●", "predicted", scene.say("this_threshold")))
    return picture, xs, ys, known == len(kept)


def _on_grid_lines(cells: int) -> list[float] | None:
    """Labels at fifths beside lines at quarters would have 0.75 read as 0.8."""
    return [round(n / cells, 2) for n in range(cells + 1)] if 1 < cells <= _MOST_LABELLED_CELLS else None


def _pair_grid(picture: Picture, scene: Scene, is_whole: bool) -> bool:
    """A cell for each pair of a positive and a negative, if they are few."""
    problem = scene.threshold.binary_problem
    wide, tall = problem.negatives.axis.size, problem.positives.axis.size
    if problem.weights is not None or not 0 < min(wide, tall) <= max(wide, tall) <= _MOST_GRID_LINES:
        return False
    picture.x_ticks, picture.y_ticks = _on_grid_lines(wide), _on_grid_lines(tall)
    for n in range(1, wide + 1):
        picture.rule((n / wide, n / wide), (0, 1), "muted", 0.13)
    for n in range(1, tall + 1):
        picture.rule((0, 1), (n / tall, n / tall), "muted", 0.13)
    # Before there is a curve, each positive shades the negatives that it outscores.
    beaten = None if is_whole else getattr(scene.derivation.basis, "beaten", None)
    for n, count in enumerate(beaten.values().tolist()) if beaten else ():
        if beaten and count and scene.shows(beaten, n):
            picture.box((1 - count / wide, 1), (n / tall, (n + 1) / tall), "accent", 0.18)
    return True


def roc(scene: Scene) -> Picture:
    picture, xs, ys, is_whole = _curve(scene, "roc", "roc")
    if scene.metric.is_score:
        limit = scene.options.get("max_fpr") or 1
        if is_whole:
            picture.shade(xs[xs <= limit], ys[xs <= limit], "accent")
            if limit < 1:
                picture.shade(np.array([limit]), np.interp([limit], xs, ys), "accent")
        picture.id = "roc_pairs" if limit == 1 and _pair_grid(picture, scene, is_whole) else "roc_area"
    picture.rule((0, 1), (0, 1), "muted", 0.6, dash=4)
    picture.legend.append(("╌", "muted", scene.say("guessing")))
    return picture


def pr(scene: Scene) -> Picture:
    picture, xs, ys, is_whole = _curve(scene, "pr_area" if scene.metric.is_score else "pr", "pr")
    picture.rule((0, 1), (0, 1), "hit", 0.35)
    if not is_whole:
        # Average precision works out the curve one positive at a time.
        each = getattr(scene.derivation.basis, "precision", None)
        count = each.shape[0] if each and each.shape[0] <= MOST_MARKS else 0
        for n in range(count if scene.threshold.binary_problem.weights is None else 0):
            if each and scene.shows(each, n):
                picture.box((n / count, (n + 1) / count), (0, each.values().item(n)), "accent", 0.18)
        return picture
    if scene.metric.is_score:
        picture.shade(*stairs(xs, ys), "accent")
    picture.rule((0, 1), (ys[-1], ys[-1]), "muted", 0.6, dash=4)
    picture.legend.append(("╌", "muted", scene.say("guessing")))
    if even := scene.threshold.break_even:
        value = even.value
        picture.dot(value, value, "hit", shape="diamond", size=170)
        picture.tag(value, value, f"BEP {short(value)}", "hit", 1, *_beside(value))
        picture.legend.append(("◆", "hit", scene.say("break_even")))
    return picture


def _beside(value: float) -> tuple[str, float, float]:
    """The alignment and offsets of a label for a point on the diagonal, clear of a falling curve."""
    return ("right", -12, 18) if value > 0.85 else ("left", -8, -17)


def det(scene: Scene) -> Picture:
    picture, *_ = _curve(scene, "det", "det")
    picture.rule((0, 1), (0, 1), "muted", 0.6, dash=4)
    return picture


def mistakes(scene: Scene) -> Picture:
    cut = scene.threshold
    picture = Picture("mistakes", scene.say("threshold"), scene.say("count"), is_tall=True)
    kept = 1 + thinned(cut.counts.axis.size - 1, MOST_POINTS)
    levels = cut.counts.thresholds.values()
    span = levels.item(-1), levels.item(min(1, len(levels) - 1))
    drag = handles.threshold(span[1] - span[0])
    for name, tone in ("fp", "predicted"), ("fn", "true"):
        counts = getattr(cut.counts, name).values()
        picture.extent(span, (0, counts.max()))
        picture.legend.append(("━", tone, scene.say(name)))
        if scene.shows(getattr(cut.counts, name)):
            picture.curve(levels[kept].repeat(2)[1:], counts[kept].repeat(2)[:-1], tone)
            if span[0] <= cut.level <= span[1]:
                count = counts.item(cut.position)
                picture.dot(cut.level, count, tone, size=220)
                picture.target(cut.level, count, scene.line(name, short(count)), drag=drag)
    return picture


def strips(scene: Scene) -> Picture:
    xs, ys = [side.values().astype(float) for side in scene.derivation.inputs]
    picture, kept = Picture("strips", "x", "y", is_tall=True), thinned(len(xs), MOST_POINTS)
    rising, areas = kept if xs[0] <= xs[-1] else kept[::-1], scene.quantity("strip")
    picture.shade(xs[rising], ys[rising], "accent")
    picture.curve(xs[kept], ys[kept], "accent")
    if len(xs) > MOST_MARKS:
        picture.notes.append(aggregated("points", shown=len(kept), count=len(xs)))
        return picture
    low, high = min(0, ys.min()), max(0, ys.max())
    picture.extent((xs[0], xs[-1]), (low * 1.1, high * 1.1))
    for row, (x, y) in enumerate(zip(xs.tolist(), ys.tolist(), strict=True)):
        picture.rule((x, x), (0, y), "accent", 0.4)
        picture.dot(x, y, "accent", scene.strength(row), size=180)
        picture.sample(x, y, scene, row, drag=handles.prediction("y", row, 0, high - low))
    for n, area in enumerate(areas.values().tolist()):
        if abs(xs[n + 1] - xs[n]) > np.ptp(xs) / 14:
            picture.text((xs[n] + xs[n + 1]) / 2, 0, short(area, 3) if scene.shows(areas, n) else "?", dy=-12)
    return picture
