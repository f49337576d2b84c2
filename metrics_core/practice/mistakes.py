"""The known mistakes of every metric, gathered from the families. Scoring does not import them."""

from __future__ import annotations

from metrics_core.metrics.clustering import mistakes as clustering
from metrics_core.metrics.geometry import mistakes as geometry
from metrics_core.metrics.labels import mistakes as labels
from metrics_core.metrics.mistakes import Mistake
from metrics_core.metrics.probabilities import mistakes as probabilities
from metrics_core.metrics.ranking import mistakes as ranking
from metrics_core.metrics.regression import mistakes as regression
from metrics_core.metrics.thresholds import mistakes as thresholds

MISTAKES: dict[str, tuple[Mistake, ...]] = {
    name: mistakes
    for family in (labels, thresholds, probabilities, regression, clustering, geometry, ranking)
    for name, mistakes in family.MISTAKES.items()
}
