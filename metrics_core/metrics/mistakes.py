"""A mistake replaces one quantity or option in a derivation's graph. Several families share those here.

Their prose is in `locales/*/mistakes.toml`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import Array, Data, Divide, Node, Quantity, Sum
from metrics_core.engine.node import graph
from metrics_core.engine.substitution import unnamed


class Parts:
    """A derivation's quantities, by the ids of their symbols."""

    def __init__(self, derivation: Derivation) -> None:
        self.derivation, self.rows, self.options = derivation, derivation.rows, derivation.options
        self.named = [node for node in graph(derivation.score) if node.symbol and isinstance(node, Quantity)]
        self.true, self.predicted, *weights = derivation.inputs
        self.weights: Data | None = weights[0] if weights else None
        self.score = self.named[-1]

    def find(self, *ids: str) -> Quantity | None:
        """The first quantity with one of these ids, which is the one for each class or output."""
        return next((node for node in self.named if node.symbol and node.symbol.id in ids), None)

    def get(self, *ids: str) -> Quantity:
        found = self.find(*ids)
        assert found is not None
        return found

    @property
    def probabilities(self) -> Quantity:
        """The prediction, or what the softmax or the sigmoid makes of it if it is logits."""
        return self.find("softmax", "sigmoid") or self.predicted

    def last(self, id: str) -> Quantity:
        """The last quantity with this id, which is the pooled or averaged one."""
        return next(node for node in reversed(self.named) if node.symbol and node.symbol.id == id)


@dataclass(frozen=True, slots=True)
class Options:
    """The same call with other options, or with something else passed as the truth or the prediction."""

    changed: Mapping[str, Any]
    true: Array | None = None
    predicted: Array | None = None


Change = Mapping[Node, Node] | Options


@dataclass(frozen=True, slots=True)
class Mistake:
    """A known mistake. `changes` yields each way to make it, if the data gives occasion for it.

    A problem is not set if a mistake that `screens` would give its right answer. That decides which
    problem a seed gives, so a mistake added for a metric that already has problems must not screen.
    """

    id: str
    changes: Callable[[Parts], Iterable[Change]]
    is_convention: bool = False
    screens: bool = True
    # For a mistake that can cost far more than the score: whether it would keep a learner waiting.
    is_too_slow: Callable[[Parts], bool] = lambda _: False


def operand(node: Node, place: int = 0) -> Quantity:
    found = node.operands[place]
    assert isinstance(found, Quantity)
    return found


def _unweighted(parts: Parts) -> Iterator[Change]:
    if parts.weights:
        yield {parts.weights: Data(np.ones(parts.rows.size), (parts.rows,))}


def mean_over_rows(parts: Parts) -> Divide | None:
    for node in graph(parts.score):
        if isinstance(node, Divide) and isinstance(top := node.operands[0], Sum) and top.over is parts.rows:
            return node
    return None


def _not_divided(parts: Parts) -> Iterator[Change]:
    if (average := mean_over_rows(parts)) and parts.rows.size > 1:
        yield {average: operand(average)}


def _swapped(parts: Parts) -> Iterator[Change]:
    yield {parts.true: parts.predicted, parts.predicted: parts.true}


def _percentage(parts: Parts) -> Iterator[Change]:
    if symbol := parts.score.symbol:
        yield {parts.score: (100 * parts.score).named(replace(symbol, suffix="%", is_ratio=False))}


def _complement(parts: Parts) -> Iterator[Change]:
    yield {parts.score: 1 - unnamed(parts.score)}


def _ratio_only(parts: Parts) -> Iterator[Change]:
    if isinstance(skill := parts.get("r2", "explained_variance", "d2"), Divide):
        yield {skill: operand(skill) / skill.bottom}


def _root_dropped(parts: Parts) -> Iterator[Change]:
    if parts.score.operands[1:]:
        yield {parts.score: Divide(operand(parts.score), operand(operand(parts.score, 1)), on_zero=0)}


def other_options(parts: Parts, name: str, values: Iterable[object]) -> Iterator[Change]:
    return (Options({name: value}) for value in values if value != parts.options.get(name, value))


def complement(id: str) -> Mistake:
    """1 minus the score."""
    return Mistake(id, _complement)


RATIO_ONLY = Mistake("ratio_only", _ratio_only)
ROOT_DROPPED = Mistake("root_dropped", _root_dropped)
WEIGHTS_IGNORED = Mistake("weights_ignored", _unweighted)
NOT_DIVIDED = Mistake("not_divided", _not_divided)
SWAPPED = Mistake("arguments_swapped", _swapped)
PERCENTAGE = Mistake("percentage", _percentage, is_convention=True)
