"""The known mistakes of every metric, gathered from the families. Scoring does not import them."""

from __future__ import annotations

from metrics_core.derivation import Derivation
from metrics_core.metrics.discovery import gathered
from metrics_core.metrics.mistakes import Mistake

MISTAKES: dict[str, tuple[Mistake, ...]] = gathered("mistakes")


def mistakes_of(derivation: Derivation) -> tuple[Mistake, ...]:
    return derivation.record.mistakes if derivation.record else MISTAKES.get(derivation.metric, ())
