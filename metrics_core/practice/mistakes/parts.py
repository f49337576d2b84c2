"""What a mistake is: one quantity or option replaced in a derivation's own graph."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from metrics_core.derivation import Derivation
from metrics_core.engine import Array, Data, Node, Quantity
from metrics_core.engine.node import graph


class Parts:
    """A derivation's quantities, by the ids of their symbols."""

    def __init__(self, derivation: Derivation) -> None:
        self.derivation, self.rows, self.options = derivation, derivation.rows, derivation.options
        self.named = [node for node in graph(derivation.score) if node.symbol and isinstance(node, Quantity)]
        self.true, self.predicted, *weights = derivation.inputs
        self.weights: Data | None = weights[0] if weights else None
        self.score = self.named[-1]

    def find(self, *ids: str) -> Quantity | None:
        """The first to be computed, which is the one for each class or output."""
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
        """The one that is computed last, which is the pooled or averaged one."""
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
    """`changes` yields each way to make it, and nothing where the data gives no occasion for it.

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
