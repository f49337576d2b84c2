"""Guided walkthroughs and challenges, read from `lessons.toml`. Every number in their prose is computed."""

from __future__ import annotations

import math
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from metrics_core.derivation import Derivation
from metrics_core.lazy import cached_property
from metrics_core.registry import METRICS, Example, Metric

_RELATIONS: dict[str, Callable[[float, float], bool]] = {
    "=": math.isclose,
    ">": lambda value, bound: value > bound and not math.isclose(value, bound),
    "≥": lambda value, bound: value > bound or math.isclose(value, bound),
    "≤": lambda value, bound: value < bound or math.isclose(value, bound),
}
# The cells of a two-class confusion matrix whose rows are the actual classes, the negative class first.
OUTCOMES = (("tn", "fp"), ("fn", "tp"))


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


def outcome_counts(true: Any, predicted: Any, classes: Sequence[Any]) -> dict[str, int]:
    """TP, FP, FN and TN, for the negative and the positive class."""
    matrix = METRICS["confusion_matrix"].call(true, predicted, labels=classes).value
    return {name: int(matrix[u, v]) for u, row in enumerate(OUTCOMES) for v, name in enumerate(row)}


@dataclass(frozen=True)
class WalkthroughStep:
    """One step of a walkthrough, with its prose under `key`. It shows the first gauge's working."""

    key: str
    spec: Mapping[str, Any]
    names: str
    earlier: WalkthroughStep | None

    @cached_property
    def gauges(self) -> list[Gauge]:
        return [_gauge(spec) for spec in self.spec["show"]]

    @cached_property
    def data(self) -> Example:
        before = self.earlier.data if self.earlier else Example("", [], [])
        true, predicted = self.spec.get("true", before.true), self.spec.get("predicted", before.predicted)
        return Example("stop", true, predicted, self.gauges[0].options, self.names)

    @cached_property
    def facts(self) -> dict[str, float]:
        facts: dict[str, float] = {}
        for name, spec in self.spec["facts"].items():
            if parts := spec.get("sum") or spec.get("mean"):
                facts[name] = sum(facts[part] for part in parts) / (len(parts) if "mean" in spec else 1)
            else:
                facts[name] = self._fact(spec)
        return facts

    def _fact(self, spec: Mapping[str, Any]) -> float:
        data = self.earlier.data if spec.get("earlier") and self.earlier else self.data
        kept = slice(spec["only"], spec["only"] + 1) if "only" in spec else slice(None)
        true, predicted = data.true[kept], data.predicted[kept]
        if "outcome" in spec:
            return outcome_counts(true, predicted, sorted(set(data.true)))[spec["outcome"]]
        derivation = (_gauge(spec) if "metric" in spec else self.gauges[0]).on(true, predicted)
        if "quantity" not in spec:
            return float(derivation)
        quantity = derivation.quantity(spec["quantity"])
        assert quantity is not None
        return float(quantity.number(dict.fromkeys(quantity.axes, spec.get("at", 0))))

    @property
    def choices(self) -> list[str]:
        """The answers on offer: lower, same and higher, or the names of facts."""
        if "pick" in self.spec:
            return sorted(self.spec["pick"], key=self.facts.__getitem__)
        return list(self.spec.get("largest", ("lower", "same", "higher")))

    @property
    def answer(self) -> str:
        if "pick" in self.spec:
            return str(self.spec["pick"][0])
        if "largest" in self.spec:
            return max(self.choices, key=self.facts.__getitem__)
        asked, reference = [self.facts[name] for name in self.spec["compare"]]
        if math.isclose(asked, reference, abs_tol=1e-12):
            return "same"
        return "higher" if asked > reference else "lower"


@dataclass(frozen=True, slots=True)
class Walkthrough:
    """Its stops, its unit of the path, and the page, kind of problem and concept questions that follow it."""

    id: str
    unit: str
    stops: list[WalkthroughStep]
    page: str
    problem: str
    topic: str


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


def _walkthrough(id: str, unit: str, about: Mapping[str, str]) -> Walkthrough:
    stops: list[WalkthroughStep] = []
    for name, spec in _lessons()["walkthrough"][id].items():
        earlier = stops[-1] if stops else None
        stops.append(WalkthroughStep(f"walk_{id}.{name}", spec, about.get("names", ""), earlier))
    return Walkthrough(id, unit, stops, about["page"], about["problem"], about["topic"])


@cache
def walkthroughs() -> dict[str, Walkthrough]:
    """In the order of the path."""
    path = _lessons()["path"]
    return {id: _walkthrough(id, unit, about) for unit in path for id, about in path[unit].items()}


def _challenge(id: str, spec: Mapping[str, Any]) -> Challenge:
    goals = [Goal(_gauge(goal), goal["is"], goal["bound"]) for goal in spec["goals"]]
    start = Example("challenge", spec["true"], spec["predicted"], goals[0].gauge.options)
    return Challenge(id, start.named(spec.get("names", "")), goals)


@cache
def challenges() -> dict[str, Challenge]:
    return {id: _challenge(id, spec) for id, spec in _lessons()["challenge"].items()}


def guide() -> dict[str, dict[str, str]]:
    """For each kind of prediction, the metric that suits each situation."""
    found: dict[str, dict[str, str]] = _lessons()["guide"]
    return found
