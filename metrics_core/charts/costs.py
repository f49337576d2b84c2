"""Pictures of costs and base rates."""

from __future__ import annotations

import math

import numpy as np

from metrics_core.charts.marks import Picture, aggregated, clipped, lying_bars, short, thinned, traced
from metrics_core.charts.scene import Scene
from metrics_core.engine import Array, Axis, Cell, Measurements, Node
from metrics_core.locales import Phrase
from metrics_core.metrics.costs.expected import Costed, probability_cost
from metrics_core.metrics.costs.screening import Screening, predictive_value
from metrics_core.metrics.costs.threshold import ThresholdCosts

_ENDS = np.array([0.0, 1.0])
_MOST_BARS = 6
_MOST_LINES = 24
_MOST_POINTS = 200


def _value(quantity: Node) -> float:
    return float(quantity.values().item())


def youden(scene: Scene) -> Picture:
    """The prediction as a point of the ROC plane, J above the diagonal."""
    test = scene.basis(Screening)
    picture = Picture("youden", scene.say("fpr"), scene.say("tpr"))
    picture.extent((0, 1), (0, 1))
    picture.rule((0, 1), (0, 1), "muted", dash=4)
    picture.legend.append(("┄", "muted", scene.say("guessing")))
    x, y = 1 - _value(test.specificity), _value(test.sensitivity)
    if scene.shows(test.specificity):
        picture.dot(x, y, "accent", size=220)
    if scene.shows_result and math.isfinite(x + y):
        text, side = f"J {short(scene.derivation.value)}", 1 if x < 0.7 else -1
        picture.rule((x, x), (x, y), "accent")
        picture.tag(x, y, text, "accent", align="left" if side > 0 else "right", dx=14 * side)
        picture.target(x, y, text, traced(scene.derivation.cells[0]))
    return picture


def people(scene: Scene) -> Picture:
    """Those who test positive, as two bars of people."""
    counts = [scene.quantity(f"{kind}_positive_people") for kind in ("true", "false")]
    bars = [
        (scene.say(name), _value(count), tone)
        for count, (name, tone) in zip(counts, (("tp", "hit"), ("fp", "predicted")), strict=True)
    ]
    facts: dict[str, object] = {"people": f"{_value(scene.quantity('population')):,.0f}"}
    return lying_bars(Picture("positive_people", facts=facts), bars, [scene.shows(count) for count in counts])


def by_prevalence(scene: Scene) -> Picture:
    test, given = scene.basis(Screening), _value(scene.quantity("given_prevalence"))
    picture = Picture("by_prevalence", scene.say("prevalence"), "PPV")
    picture.extent((0, 1), (0, 1))
    if scene.shows_result:
        # The curve is steepest at the ends.
        prevalences = np.unique(np.append((1 - np.cos(np.linspace(0, np.pi, 49))) / 2, given))
        values = Measurements(prevalences, (Axis("point", "", len(prevalences)),))
        with np.errstate(all="ignore"):
            picture.curve(prevalences, predictive_value(test, values).values().ravel(), "accent")
        _mark(picture, given, scene.derivation.value, scene.derivation.cells[0], "PPV")
    return picture


def _mark(picture: Picture, x: float, y: float, cell: Cell, name: str) -> None:
    """The point that the working found, with its height."""
    if math.isfinite(x + y):
        text, is_left = f"{name} {short(y)}", x > 0.6
        picture.rule((x, x), (0, y), "accent", dash=5)
        picture.dot(x, y, "accent", size=220)
        picture.tag(
            x, y, text, "accent", align="right" if is_left else "left", dx=-12 if is_left else 12, dy=-14
        )
        picture.target(x, y, text, traced(cell))


def _cell_costs(scene: Scene) -> Picture | None:
    """The outcomes that add most to the total cost."""
    found = scene.basis(Costed)
    costs, names = found.cell_costs.values(), [clipped(str(name), 16) for name in found.matrix.names]
    # On the projector, their order would tell of the values that are still hidden.
    if not scene.shows(found.class_costs) or not costs.any():
        return None
    cells = np.flatnonzero(costs)
    largest = cells[np.argsort(-np.abs(costs.ravel()[cells]), kind="stable")[:_MOST_BARS]].tolist()
    picture, bars = Picture("cell_costs"), []
    for u, v in (divmod(cell, len(names)) for cell in largest):
        bars.append(
            (f"{names[u]} → {names[v]}", costs.item(u, v), "hit" if costs.item(u, v) < 0 else "error")
        )
    if len(largest) < len(cells):
        picture.notes.append(Phrase("pictures.cell_costs.largest", shown=len(largest), count=len(cells)))
    return lying_bars(picture, bars)


def _cost_plane(scene: Scene, id: str) -> Picture:
    picture = Picture(id, scene.say("probability_cost"), scene.say("normalised_cost"))
    picture.extent((0, 1), (0, 1))
    return picture


def cost_line(scene: Scene) -> Picture | None:
    """The model's line of the cost curve or, for costs that have none, where the total comes from."""
    line = scene.basis(Costed).line
    if line is None:
        return _cell_costs(scene)
    picture = _cost_plane(scene, "cost_line")
    picture.curve(np.array([0, 0.5, 1]), np.array([0, 0.5, 0]), "muted", dash=4)
    picture.legend += [("━", "error", scene.say("model")), ("┄", "muted", scene.say("one_class_only"))]
    if scene.shows(line.fnr):
        ends = np.array([_value(line.fpr), _value(line.fnr)])
        picture.shade(_ENDS, ends, "error", 0.12)
        picture.curve(_ENDS, ends, "error")
    if scene.shows(line.height):
        _mark(picture, _value(line.across), _value(line.height), Cell(line.height, {}), "NC")
    return picture


def by_threshold(scene: Scene) -> Picture:
    found = scene.basis(ThresholdCosts)
    counts, totals, best = found.problem.by_threshold, found.totals.values(), found.cheapest[0]
    picture = Picture("cost_by_threshold", scene.say("threshold"), scene.say("total_cost"))
    kept = np.union1d(thinned(len(totals), _MOST_POINTS), [best, max(best - 1, 0), 1])
    levels = counts.thresholds.values()[kept]
    if len(kept) < len(totals):
        picture.notes.append(Phrase("pictures.cost_by_threshold.thinned", shown=len(kept), count=len(totals)))
    elif scene.derivation.rows.size > _MOST_LINES:
        picture.notes.append(aggregated("rows", rows=scene.derivation.rows.size))
    # The threshold above every score is drawn a little to their right.
    margin = 0.1 * levels[1] - 0.1 * levels[-1] or 0.1 * abs(levels[1]) or 0.1
    levels[0] = levels[1] + margin
    picture.extent((levels[-1] - margin, levels[0]), (0, 0 if scene.shows(found.totals) else 1))
    if not scene.shows(found.totals):
        return picture
    # A threshold makes the same predictions until it falls to the next score down.
    edges = np.append(levels, levels[-1] - margin).repeat(2)[1:-1]
    picture.curve(edges, totals[kept].repeat(2), "error")
    for position, level in (
        zip(kept.tolist(), levels.tolist(), strict=True) if len(kept) <= _MOST_LINES else ()
    ):
        cell, total = Cell(found.totals, {counts.axis: position}), totals.item(position)
        tip = "\n".join(
            [scene.line("threshold", counts.axis.name(position)), scene.line("total_cost", short(total))]
        )
        picture.dot(level, total, "error", size=60)
        picture.target(level, total, tip, traced(cell))
    if scene.shows(found.least):
        level = levels.item(int(kept.searchsorted(best)))
        picture.dot(level, totals.item(best), "accent", size=220)
        is_left = level > levels[0] / 2 + levels[-1] / 2
        text = f"t = {counts.axis.name(best)}"
        picture.tag(
            level,
            totals.item(best),
            text,
            "accent",
            align="right" if is_left else "left",
            dy=-18 if not totals[best] else 18,
        )
    return picture


def _lower_envelope(fpr: Array, fnr: Array, across: Array) -> Array:
    """The least normalised cost at each of `across`. Only a threshold at a corner of the ROC curve has it."""
    is_corner = np.append(True, fnr[1:] < fnr[:-1]) & np.append(fpr[1:] > fpr[:-1], True)
    is_corner[[0, -1]] = True
    start, rise = fpr[is_corner], fnr[is_corner] - fpr[is_corner]
    return np.array([(start + rise * x).min() for x in across.tolist()])


def envelope(scene: Scene) -> Picture | None:
    """The cost curve: a line for each threshold, and the lowest of them at each probability cost."""
    found = scene.basis(ThresholdCosts)
    problem, counts = found.problem, found.problem.by_threshold
    if problem.notices():
        return None
    picture = _cost_plane(scene, "cost_curve")
    picture.legend += [("─", "muted", scene.say("each_threshold")), ("━", "error", scene.say("cost_curve"))]
    if not scene.shows(counts.fn):
        return picture
    fpr, fnr = counts.fpr.values(), counts.fnr.values()
    for position in thinned(len(fpr), _MOST_LINES).tolist():
        picture.rule((0, 1), (fpr.item(position), fnr.item(position)), "muted", 0.45)
    given = probability_cost(problem.positives.total, found.fn_cost, problem.negatives.total, found.fp_cost)
    with np.errstate(all="ignore"):
        here = _value(given)
    across = np.unique(np.append(np.linspace(0, 1, 121), np.nan_to_num(here)))
    lowest = _lower_envelope(fpr, fnr, across)
    picture.shade(across, lowest, "error", 0.12)
    picture.curve(across, lowest, "error")
    if scene.shows(found.least) and math.isfinite(here):
        _mark(picture, here, lowest.item(int(across.searchsorted(here))), Cell(found.least, {}), "NC")
    return picture
