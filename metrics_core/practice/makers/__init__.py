"""Small data for each metric and level, in numbers that suit pencil and paper.

Teachers keep seeds, so what a maker draws must never change. `tests/test_worksheets.py` pins it.
"""

from __future__ import annotations

from metrics_core.practice.makers import groups, labels, numbers, rankings, scores
from metrics_core.practice.makers.parts import Maker

MAKERS: dict[str, Maker] = labels.MAKERS | scores.MAKERS | rankings.MAKERS | numbers.MAKERS | groups.MAKERS
