"""Mistakes that many metrics invite."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from metrics_core.engine import Data, Divide, Sum
from metrics_core.engine.node import graph
from metrics_core.engine.substitution import unnamed
from metrics_core.practice.mistakes.parts import Change, Mistake, Options, Parts, operand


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
