"""The known mistakes of each metric. Their words are in `locales/*/mistakes.toml`."""

from __future__ import annotations

from metrics_core.practice.mistakes import (
    agreement,
    baselines,
    clustering,
    forecasts,
    geometry,
    labels,
    ranking,
    regression,
    scores,
    thresholds,
)
from metrics_core.practice.mistakes.parts import Mistake

MISTAKES: dict[str, tuple[Mistake, ...]] = {
    name: mistakes
    for family in (
        agreement,
        baselines,
        clustering,
        forecasts,
        geometry,
        labels,
        ranking,
        regression,
        scores,
        thresholds,
    )
    for name, mistakes in family.MISTAKES.items()
}
