"""The area under the cost curve, which is the lower envelope of the thresholds' lines."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from metrics_core.engine import Array, Axis, Data, Pick, Quantity, Sum, Symbol, Where
from metrics_core.metrics.costs.expected import NORMALISED_COST, PROBABILITY_COST
from metrics_core.metrics.thresholds.areas import trapezoid
from metrics_core.metrics.thresholds.binary_problem import BinaryProblem
from metrics_core.render.steps import Lines, Step

CORNER_ACROSS = replace(PROBABILITY_COST, id="corner_probability_cost")
CORNER_HEIGHT = replace(NORMALISED_COST, id="corner_normalised_cost")
COST_STRIP = Symbol("cost_strip", "A", is_ratio=True)
COST_AREA = Symbol("cost_curve_area", "Area", is_ratio=True)


def roc_hull(fp: Array, tp: Array) -> list[int]:
    """The thresholds at the vertices of the ROC curve's convex hull. Only their lines are ever the lowest."""
    hull, pending = [0], [(0, len(fp) - 1)]
    while pending:
        first, last = pending.pop()
        x, y = fp[first : last + 1] - fp[first], tp[first : last + 1] - tp[first]
        above = y * x[-1] - x * y[-1]
        highest = int(above.argmax())
        if above[highest] > 0:
            pending += (first + highest, last), (first, first + highest)
        else:
            hull.append(last)
    return hull


def area_step(problem: BinaryProblem) -> Step:
    counts = problem.by_threshold
    fp, tp = counts.fp.values(), counts.tp.values()
    hull = np.array(roc_hull(fp, tp))
    # The lines of two neighbours cross at a corner, unless they share an end.
    crosses = (np.diff(fp[hull]) > 0) & (np.diff(tp[hull]) > 0)
    corners = Axis("corner", "j", int(crosses.sum()) + 2)

    def rates(inner: Array) -> list[Quantity]:
        at = Data(np.concatenate([hull[:1], inner[crosses], hull[-1:]]), (corners,))
        return [Pick(rate, counts.axis, at) for rate in (counts.fpr, counts.fnr)]

    (fpr, fnr), (next_fpr, next_fnr) = rates(hull[:-1]), rates(hull[1:])
    places = np.arange(corners.size)
    is_inner = Data((places > 0) & (places < places[-1]), (corners,))
    crossing = (next_fpr - fpr) / (next_fpr - fpr + fnr - next_fnr)
    across = Where(is_inner, crossing, Data(np.sign(places), (corners,))).named(CORNER_ACROSS)
    on_line = fnr * across + fpr * (1 - across)
    height = Where(is_inner, on_line, Data(0 * places, (corners,))).named(CORNER_HEIGHT)
    strips = Axis("strip", "j", corners.size - 1)
    left, right, *heights = [
        Pick(side, corners, Data(at, (strips,)))
        for side in (across, height)
        for at in (places[:-1], places[1:])
    ]
    strip = trapezoid(right - left, *heights).named(COST_STRIP)
    area = Sum(strip, strips).named(COST_AREA)
    with np.errstate(all="ignore"):
        area.values()
    return Step("costs.area", Lines(across), Lines(height), Lines(strip), Lines(area))
