"""The catalogue, under the name by which the UI imports it."""

from metrics_core.registry import FAMILIES, METRICS, SCORES, Example, Inputs, Metric, Option

__all__ = ["FAMILIES", "METRICS", "SCORES", "Example", "Inputs", "Metric", "Option"]
