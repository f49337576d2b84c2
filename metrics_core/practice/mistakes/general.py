"""Mistakes that many metrics invite."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from metrics_core.engine import Data, Divide, Sum
from metrics_core.engine.node import graph
from metrics_core.practice.mistakes.parts import Change, Mistake, Parts, operand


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


WEIGHTS_IGNORED = Mistake("weights_ignored", _unweighted)
NOT_DIVIDED = Mistake("not_divided", _not_divided)
SWAPPED = Mistake("arguments_swapped", _swapped)
PERCENTAGE = Mistake("percentage", _percentage, is_convention=True)
