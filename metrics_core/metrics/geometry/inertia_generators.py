"""Problems about inertia."""

from __future__ import annotations

from metrics_core.metrics.generators import ProblemGenerator
from metrics_core.metrics.geometry.generators import around_centres

GENERATORS: dict[str, ProblemGenerator] = {"inertia_score": around_centres}
