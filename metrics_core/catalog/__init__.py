"""One record for each metric, by family, the most taught first."""

from __future__ import annotations

from metrics_core.catalog import clustering, geometry, labels, probabilities, ranking, regression, thresholds
from metrics_core.catalog.records import Example, Inputs, Metric, Option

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
