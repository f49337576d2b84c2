"""The known mistakes of each metric. Their words are in `locales/*/mistakes.toml`."""

from __future__ import annotations

from metrics_core.practice.mistakes import labels, regression, scores
from metrics_core.practice.mistakes.parts import Mistake

MISTAKES: dict[str, tuple[Mistake, ...]] = {**labels.MISTAKES, **scores.MISTAKES, **regression.MISTAKES}
