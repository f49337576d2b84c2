"""The catalogue: one record for each metric, gathered from the families, the most taught first.

A module of a family adds to it with a `METRICS` tuple of records, or with functions made by `@mc.metric`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from metrics_core.derivation import Derivation
from metrics_core.locales import add_prose, files
from metrics_core.metrics.discovery import family_modules
from metrics_core.metrics.records import Example, Inputs, Metric, Option

__all__ = ["FAMILIES", "METRICS", "SCORES", "Example", "Inputs", "Metric", "Option"]

# The family of the metrics that a teacher has added.
OWN = "own"
_FIRST = (OWN, "labels", "thresholds", "probabilities", "regression", "clustering", "geometry", "ranking")
_LAST = ("text", "vision")

FAMILIES: dict[str, tuple[Metric, ...]] = {}
METRICS: dict[str, Metric] = {}
# Those that give one number, and so have mistakes and problems.
SCORES: dict[str, Metric] = {}


def formulas_in(namespace: Mapping[str, Any]) -> list[Any]:
    """The functions that `@mc.metric` made in a module, apart from those it imported."""
    made = [
        function
        for function in namespace.values()
        if isinstance(getattr(function, "record", None), Metric)
        and function.__module__ == namespace["__name__"]
    ]
    return list(dict.fromkeys(made))


def _records_in(family: str, namespace: Mapping[str, Any]) -> Iterator[Metric]:
    for function in formulas_in(namespace):
        if family != OWN and function.__name__ in files("en"):
            function.record = replace(function.record, lesson=None, is_common=False)
        yield function.record
    if family != OWN and isinstance(records := namespace.get("METRICS"), tuple):
        yield from records


def register(family: str, namespace: Mapping[str, Any]) -> None:
    """Add a module's metrics. The app reads the catalogue as it is imported, so this comes first."""
    added = list(_records_in(family, namespace))
    if not added:
        return
    for metric in added:
        if metric.lesson:
            add_prose(metric.name, metric.lesson)
    members = sorted([*FAMILIES.get(family, ()), *added], key=lambda metric: not metric.is_common)
    families = FAMILIES | {family: tuple(members)}
    for table in FAMILIES, METRICS, SCORES:
        table.clear()
    for name in dict.fromkeys([*_FIRST, *[name for name in families if name not in _LAST], *_LAST]):
        if name in families:
            FAMILIES[name] = families[name]
    METRICS.update({metric.name: metric for each in FAMILIES.values() for metric in each})
    SCORES.update({name: metric for name, metric in METRICS.items() if metric.is_score})


def record_of(derivation: Derivation) -> Metric | None:
    return derivation.record or METRICS.get(derivation.metric)


for _family, _module in family_modules():
    register(_family, vars(_module))
