"""Problem generators: small data for each metric and level, in numbers that suit pencil and paper.

Teachers keep seeds, so what a generator draws must never change. `tests/test_worksheets.py` pins it.
"""

from __future__ import annotations

from metrics_core.practice.generators import groups, labels, numbers, rankings, scores
from metrics_core.practice.generators.parts import ProblemGenerator

GENERATORS: dict[str, ProblemGenerator] = (
    labels.GENERATORS | scores.GENERATORS | rankings.GENERATORS | numbers.GENERATORS | groups.GENERATORS
)
