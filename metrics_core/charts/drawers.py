"""The function that draws each picture that a record can name."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module

from metrics_core.charts import (
    classes,
    errors,
    groupings,
    lanes,
    points,
    rankings,
    scores,
    tables,
    thresholds,
)
from metrics_core.charts.marks import Picture
from metrics_core.charts.scene import Scene

_DRAWERS: dict[str, Callable[[Scene], Picture | None]] = {
    drawer.__name__: drawer
    for drawer in (
        tables.matrix,
        tables.outcome_matrix,
        tables.contingency,
        classes.class_sizes,
        classes.ratios,
        scores.surprise,
        scores.ranking,
        scores.shuffled,
        errors.segments,
        errors.squares,
        errors.row_terms,
        errors.sorted_errors,
        errors.penalty,
        classes.three_ratios,
        classes.beta_curve,
        classes.beyond_chance,
        classes.odds,
        scores.squared_gaps,
        scores.margins,
        errors.model_squares,
        errors.mean_squares,
        errors.against_baseline,
        lanes.samples,
        thresholds.roc,
        thresholds.pr,
        thresholds.det,
        thresholds.mistakes,
        thresholds.strips,
        rankings.gains,
        rankings.ideal_gains,
        rankings.ranked_labels,
        groupings.pair_grid,
        groupings.entropies,
        points.neighbours,
        points.widths,
        points.spokes,
        points.spreads,
        points.worst_ratios,
    )
}


@cache
def _drawer(name: str) -> Callable[[Scene], Picture | None]:
    """A name such as `calibration.diagram` is a module of this package and a function in it."""
    module, _, function = name.rpartition(".")
    found: Callable[[Scene], Picture | None]
    found = getattr(import_module(f"{__package__}.{module}"), function) if module else _DRAWERS[name]
    return found


def draw(scene: Scene) -> list[Picture]:
    """The pictures that the metric's record names, less any that this data has nothing to show in."""
    return [picture for name in scene.metric.pictures if (picture := _drawer(name)(scene))]
