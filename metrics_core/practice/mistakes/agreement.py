"""Mistakes with agreement beyond chance."""

from __future__ import annotations

from collections.abc import Iterator

from metrics_core.engine import (
    Sum,
    equal,
    mean,
    size_of,
    square,
)
from metrics_core.metrics.labels.accuracy import MATCH
from metrics_core.metrics.labels.agreement import PENALTIES
from metrics_core.practice.mistakes.general import (
    ROOT_DROPPED,
    WEIGHTS_IGNORED,
    other_options,
)
from metrics_core.practice.mistakes.parts import Change, Mistake, Parts, operand


def _agreement_given(parts: Parts) -> Iterator[Change]:
    yield {parts.score: mean(equal(parts.true, parts.predicted).named(MATCH), parts.rows, parts.weights)}


def _even_chance(parts: Parts) -> Iterator[Change]:
    if expected := parts.find("expected_agreement"):
        yield {expected: 1 / size_of(parts.get("true_total").axes[0])}


def _pooled_shares(parts: Parts) -> Iterator[Change]:
    if expected := parts.find("expected_agreement"):
        first, second, n = parts.get("true_total"), parts.last("predicted_total"), parts.get("grand_total")
        yield {expected: Sum(square((first + second) / (2 * n)), first.axes[0])}


def _not_rescaled(parts: Parts) -> Iterator[Change]:
    if parts.find("expected_agreement"):
        yield {parts.score: operand(parts.score)}


_AGREEMENT_GIVEN = Mistake("agreement_given", _agreement_given)

MISTAKES = {
    "matthews_corrcoef": (ROOT_DROPPED, _AGREEMENT_GIVEN, WEIGHTS_IGNORED),
    "cohen_kappa_score": (
        _AGREEMENT_GIVEN,
        Mistake("not_rescaled", _not_rescaled),
        Mistake("even_chance", _even_chance, is_convention=True),
        Mistake("pooled_shares", _pooled_shares, is_convention=True),
        Mistake(
            "other_penalties",
            lambda parts: other_options(parts, "weights", PENALTIES) if parts.options["weights"] else (),
        ),
        WEIGHTS_IGNORED,
    ),
}
