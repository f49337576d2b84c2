"""A mistake replaces one quantity or option in a derivation's graph. Several families share those here.

Their prose is in `locales/*/mistakes.toml`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import Array, Data, Divide, Labels, Node, Quantity, Sum, size_of
from metrics_core.engine.counts import table_of
from metrics_core.engine.node import graph
from metrics_core.engine.substitution import unnamed
from metrics_core.locales import Text

T = TypeVar("T")


class Parts:
    """A derivation's quantities, by the ids of their symbols."""

    def __init__(self, derivation: Derivation) -> None:
        self.derivation, self.rows, self.options = derivation, derivation.rows, derivation.options
        self.named = [node for node in graph(derivation.score) if node.symbol and isinstance(node, Quantity)]
        self.true, self.predicted, *others = derivation.inputs
        # Each sample's group, or a second model's prediction.
        self.third = next((data for data in others if isinstance(data, Labels)), None)
        self.weights: Data | None = next((data for data in others if data is not self.third), None)
        self.score = self.named[-1]

    def find(self, *ids: str) -> Quantity | None:
        """The first quantity with one of these ids, which is the one for each class or output."""
        return next((node for node in self.named if node.symbol and node.symbol.id in ids), None)

    def get(self, *ids: str) -> Quantity:
        found = self.find(*ids)
        assert found is not None
        return found

    def basis(self, kind: type[T]) -> T:
        """The object that built the graph, which must be of this class."""
        assert isinstance(self.derivation.basis, kind)
        return self.derivation.basis

    @property
    def probabilities(self) -> Quantity:
        """The prediction, or what the softmax or the sigmoid makes of it if it is logits."""
        return self.find("softmax", "sigmoid") or self.predicted

    def last(self, id: str) -> Quantity:
        """The last quantity with this id, which is the pooled or averaged one."""
        return next(node for node in reversed(self.named) if node.symbol and node.symbol.id == id)


@dataclass(frozen=True, slots=True)
class Options:
    """The same call with other options, or with something else passed as the truth or the prediction.

    With a `metric`, that function is called, and gets only the weights and those of `changed` that it takes.
    """

    changed: Mapping[str, Any]
    true: Array | None = None
    predicted: Array | None = None
    metric: str = ""


Change = Mapping[Node, Node] | Options
Changes = Callable[[Parts], Iterable[Change]]
# A convention is a definition that some book or library uses. `other` is a right answer to another question.
Kind = Literal["slip", "convention", "other"]


@dataclass(frozen=True, slots=True)
class Mistake:
    """A known mistake. `changes` yields each way to make it, if the data gives occasion for it.

    A metric lists its mistakes with the likeliest first. A problem is not set if a mistake that `screens`
    would give its right answer. That decides which problem a seed gives, so a mistake for a metric that
    already has problems must be made by `extra`.
    """

    id: str
    changes: Changes
    kind: Kind = "slip"
    screens: bool = True
    # The other metric that it gives, if any.
    given: str = ""
    # The key of its prose, if that is not its id.
    words: str = ""
    # Its prose itself, for a metric that is written as a formula.
    told: Text | None = None
    # It is a convention that people follow by hand too.
    is_followed_on_paper: bool = False
    # It is so unusual that it is tried only when nothing else fits.
    is_rare: bool = False
    # Its score has a value for each class or output, and any of them may have been taken for the answer.
    takes_any_part: bool = False
    # For a mistake that can cost far more than the score: whether it would keep a learner waiting.
    is_too_slow: Callable[[Parts], bool] = lambda _: False
    # Whether `diagnose`, which has no time limit, tries it even then.
    is_worth_waiting_for: bool = True

    @property
    def is_of_a_library(self) -> bool:
        """Whether it is a convention that nobody is expected to follow in a problem on paper."""
        return self.kind == "convention" and not (self.screens or self.is_followed_on_paper)


def extra(id: str, changes: Changes, kind: Kind = "slip", **fields: Any) -> Mistake:
    """A mistake that plays no part in choosing problems."""
    return Mistake(id, changes, kind, screens=False, **fields)


# The calls of another metric, named by the second argument, that could be taken for the one asked.
Calls = Callable[[Parts, str], Iterable[Options]]


def neighbour(metric: str, calls: Calls, is_rare: bool = False) -> Mistake:
    """Another metric, given in place of the one that was asked for."""
    return extra(
        f"{metric}_given", lambda parts: calls(parts, metric), "other", given=metric, is_rare=is_rare
    )


def with_rare_neighbours(
    mistakes: Mapping[str, tuple[Mistake, ...]],
    family: Iterable[str],
    calls: Calls,
    is_too_slow: Callable[[Parts, str], bool] = lambda *_: False,
) -> dict[str, tuple[Mistake, ...]]:
    """Each metric's mistakes, followed by every other metric of the `family` that they do not give."""

    def rare(metric: str) -> Mistake:
        return replace(
            neighbour(metric, calls, is_rare=True), is_too_slow=lambda parts: is_too_slow(parts, metric)
        )

    def rest(name: str) -> list[Mistake]:
        covered = {name, *[mistake.given for mistake in mistakes[name]]}
        return [rare(other) for other in family if other not in covered]

    return {name: (*own, *rest(name)) for name, own in mistakes.items()}


def same_options(parts: Parts, metric: str) -> Iterator[Options]:
    yield Options(parts.options, metric=metric)


def operand(node: Node, place: int = 0) -> Quantity:
    found = node.operands[place]
    assert isinstance(found, Quantity)
    return found


def _unweighted(parts: Parts) -> Iterator[Change]:
    if parts.weights and table_of(parts.rows) is None:
        yield {parts.weights: Data(np.ones(parts.rows.size), (parts.rows,))}


def mean_over_rows(parts: Parts) -> Divide | None:
    for node in graph(parts.score):
        if isinstance(node, Divide) and isinstance(top := node.operands[0], Sum) and top.over is parts.rows:
            return node
    return None


def _not_divided(parts: Parts) -> Iterator[Change]:
    if (average := mean_over_rows(parts)) and parts.rows.size > 1:
        yield {average: operand(average)}


def _weighted_over_n(parts: Parts) -> Iterator[Change]:
    if parts.weights and (average := mean_over_rows(parts)):
        yield {average: operand(average) / size_of(parts.rows)}


def _one_part(parts: Parts) -> Iterator[Change]:
    score = parts.score
    assert score.symbol
    for node in reversed(parts.named):
        is_alike = node.symbol and node.symbol.id == score.symbol.id and len(node.axes) == 1
        if is_alike and node.axes[0].kind in ("class", "label", "output") and node.shape[0] > 1:
            yield {} if node is score else {score: node}
            return


def _swapped(parts: Parts) -> Iterator[Change]:
    yield {parts.true: parts.predicted, parts.predicted: parts.true}


def _percentage(parts: Parts) -> Iterator[Change]:
    if symbol := parts.score.symbol:
        yield {parts.score: (100 * parts.score).named(replace(symbol, suffix="%", is_ratio=False))}


def _complement(parts: Parts) -> Iterator[Change]:
    score = parts.score
    if not isinstance(score, Divide) or not score.is_undefined({}):
        yield {score: 1 - unnamed(score)}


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
PERCENTAGE = Mistake("percentage", _percentage, "convention")
EXTRA_PERCENTAGE = replace(PERCENTAGE, screens=False)
WEIGHTED_OVER_N = extra("weighted_over_n", _weighted_over_n, "convention")
ONE_PART = extra("one_part", _one_part, "other", takes_any_part=True)
