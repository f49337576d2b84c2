"""Problem generators: small data for each metric and level, in numbers that suit pencil and paper.

Teachers keep seeds, so what a generator draws must never change. `tests/test_worksheets.py` pins it.
"""

from __future__ import annotations

from metrics_core.metrics.clustering import generators as clustering
from metrics_core.metrics.generators import ProblemGenerator
from metrics_core.metrics.geometry import generators as geometry
from metrics_core.metrics.labels import generators as labels
from metrics_core.metrics.labels import matrix_generators as matrices
from metrics_core.metrics.probabilities import generators as probabilities
from metrics_core.metrics.ranking import generators as ranking
from metrics_core.metrics.regression import generators as regression
from metrics_core.metrics.thresholds import generators as thresholds

GENERATORS: dict[str, ProblemGenerator] = {
    name: generator
    for family in (labels, thresholds, probabilities, regression, clustering, geometry, ranking)
    for name, generator in family.GENERATORS.items()
}
# Problems that start from a confusion matrix.
MATRIX_GENERATORS = matrices.MATRIX_GENERATORS
