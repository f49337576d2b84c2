"""One record for each metric, by family, the most taught first."""

from __future__ import annotations

from metrics_core.catalog import clustering, labels, probabilities, regression
from metrics_core.catalog.records import Example, Inputs, Metric, Option

__all__ = ["FAMILIES", "METRICS", "Example", "Inputs", "Metric", "Option"]

FAMILIES: dict[str, tuple[Metric, ...]] = {
    "labels": labels.METRICS,
    "probabilities": probabilities.METRICS,
    "regression": regression.METRICS,
    "clustering": clustering.METRICS,
}
METRICS: dict[str, Metric] = {metric.name: metric for family in FAMILIES.values() for metric in family}
