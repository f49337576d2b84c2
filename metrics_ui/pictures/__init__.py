"""A picture or two for each metric, drawn from the same graph as its working. No Streamlit here."""

from __future__ import annotations

from collections.abc import Callable

from metrics_ui.pictures import classes, errors, scores, tables
from metrics_ui.pictures.marks import Picture, Scene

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
    )
}


def draw(scene: Scene) -> list[Picture]:
    """The pictures that the metric's record names, less any that this data has nothing to show in."""
    return [picture for name in scene.metric.pictures if (picture := _DRAWERS[name](scene))]
