"""The challenges and the guide to choosing a metric, read from `challenges.toml`."""

from __future__ import annotations

import math
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from metrics_core.derivation import Derivation
from metrics_core.registry import METRICS, Example, Metric

_RELATIONS: dict[str, Callable[[float, float], bool]] = {
    "=": math.isclose,
    ">": lambda value, bound: value > bound and not math.isclose(value, bound),
    "≥": lambda value, bound: value > bound or math.isclose(value, bound),
    "≤": lambda value, bound: value < bound or math.isclose(value, bound),
}


@dataclass(frozen=True, slots=True)
class Gauge:
    """A metric with its options, to be read on whatever is in the table.

    `title` names a better-known metric that it equals here.
    """

    metric: Metric
    options: Mapping[str, Any]
    title: str = ""

    def on(self, true: Any, predicted: Any) -> Derivation:
        return self.metric.call(true, predicted, **self.options)


def _gauge(spec: Mapping[str, Any]) -> Gauge:
    return Gauge(METRICS[spec["metric"]], spec.get("options", {}), spec.get("title", ""))


@dataclass(frozen=True, slots=True)
class Goal:
    gauge: Gauge
    relation: str
    bound: float

    def is_met_by(self, value: float) -> bool:
        return _RELATIONS[self.relation](value, self.bound)


@dataclass(frozen=True, slots=True)
class Challenge:
    id: str
    start: Example
    goals: list[Goal]


@cache
def _file() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("challenges.toml").read_text(encoding="utf-8"))


def _challenge(id: str, spec: Mapping[str, Any]) -> Challenge:
    goals = [Goal(_gauge(goal), goal["is"], goal["bound"]) for goal in spec["goals"]]
    start = Example("challenge", spec["true"], spec["predicted"], goals[0].gauge.options)
    return Challenge(id, start.named(spec.get("names", "")), goals)


@cache
def challenges() -> dict[str, Challenge]:
    return {id: _challenge(id, spec) for id, spec in _file()["challenge"].items()}


def guide() -> dict[str, dict[str, str]]:
    """For each kind of prediction, the metric that suits each situation."""
    found: dict[str, dict[str, str]] = _file()["guide"]
    return found
