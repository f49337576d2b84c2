"""The catalogue: one record for each metric, gathered from the families, the most taught first."""

from __future__ import annotations

from metrics_core.metrics.clustering import records as clustering
from metrics_core.metrics.geometry import records as geometry
from metrics_core.metrics.labels import records as labels
from metrics_core.metrics.probabilities import records as probabilities
from metrics_core.metrics.ranking import records as ranking
from metrics_core.metrics.records import Example, Inputs, Metric, Option
from metrics_core.metrics.regression import records as regression
from metrics_core.metrics.thresholds import records as thresholds

__all__ = ["FAMILIES", "METRICS", "SCORES", "Example", "Inputs", "Metric", "Option"]

FAMILIES: dict[str, tuple[Metric, ...]] = {
    name: tuple(sorted(family.METRICS, key=lambda metric: not metric.is_common))
    for name, family in {
        "labels": labels,
        "thresholds": thresholds,
        "probabilities": probabilities,
        "regression": regression,
        "clustering": clustering,
        "geometry": geometry,
        "ranking": ranking,
    }.items()
}
METRICS: dict[str, Metric] = {metric.name: metric for family in FAMILIES.values() for metric in family}
# Those that give one number, and so have mistakes and problems.
SCORES: dict[str, Metric] = {name: metric for name, metric in METRICS.items() if metric.is_score}
