"""Guided walkthroughs and challenges, read from `lessons.toml`. Every number in their prose is computed."""

from __future__ import annotations

import math
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from metrics_core.derivation import Derivation
from metrics_core.engine import Cell
from metrics_core.lazy import cached_property
from metrics_core.registry import METRICS, Example, Metric

_RELATIONS: dict[str, Callable[[float, float], bool]] = {
    "=": math.isclose,
    ">": lambda value, bound: value > bound and not math.isclose(value, bound),
    "≥": lambda value, bound: value > bound or math.isclose(value, bound),
    "≤": lambda value, bound: value < bound or math.isclose(value, bound),
}


@dataclass(frozen=True, slots=True)
class Gauge:
    """A metric with its options, to be read on whatever is in the table."""

    metric: Metric
    options: Mapping[str, Any]

    def on(self, true: Any, predicted: Any) -> Derivation:
        return self.metric.call(true, predicted, **self.options)


def _gauge(spec: Mapping[str, Any]) -> Gauge:
    return Gauge(METRICS[spec["metric"]], spec.get("options", {}))


@dataclass(frozen=True)
class WalkthroughStep:
    """One step of a walkthrough, with its prose under `key`. It shows the first gauge's working."""

    key: str
    spec: Mapping[str, Any]
    earlier: WalkthroughStep | None

    @cached_property
    def gauges(self) -> list[Gauge]:
        return [_gauge(spec) for spec in self.spec["show"]]

    @cached_property
    def data(self) -> Example:
        before = self.earlier.data if self.earlier else Example("", [], [])
        true, predicted = self.spec.get("true", before.true), self.spec.get("predicted", before.predicted)
        return Example("stop", true, predicted, self.gauges[0].options)

    @cached_property
    def facts(self) -> dict[str, Cell]:
        return {name: self._fact(spec) for name, spec in self.spec["facts"].items()}

    def _fact(self, spec: Mapping[str, Any]) -> Cell:
        """A score, or a quantity of its working at some position, on this stop's data or the last one's."""
        data = self.earlier.data if spec.get("earlier") and self.earlier else self.data
        derivation = (_gauge(spec) if "metric" in spec else self.gauges[0]).on(data.true, data.predicted)
        if "quantity" not in spec:
            return derivation.cells[0]
        quantity = derivation.quantity(spec["quantity"])
        assert quantity is not None
        return Cell(quantity, dict.fromkeys(quantity.axes, spec.get("at", 0)))

    def value(self, fact: str) -> float:
        return float(self.facts[fact].quantity.number(self.facts[fact].at))

    @property
    def choices(self) -> list[str]:
        """The answers on offer: lower, same and higher, or the names of facts from the smallest."""
        return (
            ["lower", "same", "higher"]
            if "compare" in self.spec
            else sorted(self.spec["pick"], key=self.value)
        )

    @property
    def answer(self) -> str:
        if "pick" in self.spec:
            return str(self.spec["pick"][0])
        asked, reference = map(self.value, self.spec["compare"])
        return (
            "same"
            if math.isclose(asked, reference, abs_tol=1e-12)
            else "higher"
            if asked > reference
            else "lower"
        )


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
def _lessons() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("lessons.toml").read_text(encoding="utf-8"))


@cache
def walkthroughs() -> dict[str, list[WalkthroughStep]]:
    found: dict[str, list[WalkthroughStep]] = {}
    for id, specs in _lessons()["walkthrough"].items():
        stops = found[id] = []
        for name, spec in specs.items():
            stops.append(WalkthroughStep(f"walk_{id}.{name}", spec, stops[-1] if stops else None))
    return found


@cache
def challenges() -> dict[str, Challenge]:
    return {
        id: Challenge(
            id,
            Example("challenge", spec["true"], spec["predicted"], spec["goals"][0].get("options", {})),
            [Goal(_gauge(goal), goal["is"], goal["bound"]) for goal in spec["goals"]],
        )
        for id, spec in _lessons()["challenge"].items()
    }


def guide() -> dict[str, dict[str, str]]:
    """For each kind of prediction, the metric that suits each situation."""
    found: dict[str, dict[str, str]] = _lessons()["guide"]
    return found
