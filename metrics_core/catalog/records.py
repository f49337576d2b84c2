"""What the catalogue says about a metric. Its words are in `locales/*/lessons/<name>.toml`."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from metrics_core.derivation import Derivation


@dataclass(frozen=True, slots=True)
class Inputs:
    """The two arguments of a metric, what their cells hold, and what a further column would be."""

    true: str
    predicted: str
    holds: Literal["classes", "groups", "scores", "numbers"]
    widens_by: Literal["label", "output", "class"] | None = None
    # The fewest columns with which scores are given one for each class.
    fewest_named: int = 2


@dataclass(frozen=True, slots=True)
class Option:
    """`kind` says what is chosen: one of `choices`, on or off, a count, a class, classes or outputs."""

    name: str
    kind: Literal["choice", "flag", "count", "class", "classes", "outputs"]
    choices: tuple[object, ...] = ()


@dataclass(frozen=True, slots=True)
class Example:
    id: str
    true: list[Any]
    predicted: list[Any]
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Metric:
    function: Callable[..., Derivation]
    inputs: Inputs
    options: tuple[Option, ...]
    examples: tuple[Example, ...]
    # The names of the pictures that explain it.
    pictures: tuple[str, ...]
    higher_is_better: bool = True

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def defaults(self) -> dict[str, Any]:
        parameters = inspect.signature(self.function).parameters.values()
        return {p.name: p.default for p in parameters if p.kind is p.KEYWORD_ONLY}

    @property
    def takes_weights(self) -> bool:
        return "sample_weight" in self.defaults

    def solve(self, example: Example) -> Derivation:
        return self.function(example.true, example.predicted, **example.options)


NORMALIZE = Option("normalize", "flag")
LABELS = Option("labels", "classes")
