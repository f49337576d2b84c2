"""Problem generators: small data for each metric and level, in numbers that suit pencil and paper.

Teachers keep seeds, so what a generator draws must never change. `tests/test_worksheets.py` pins it.
"""

from __future__ import annotations

from metrics_core.metrics.discovery import gathered
from metrics_core.metrics.generators import ProblemGenerator
from metrics_core.metrics.labels.matrix_generators import MATRIX_GENERATORS

__all__ = ["GENERATORS", "MATRIX_GENERATORS"]

GENERATORS: dict[str, ProblemGenerator] = gathered("generators")
