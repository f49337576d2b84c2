"""Mistakes with log loss and top-k accuracy."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from metrics_core.engine import Constant, Count, Data, Labels, Pick, Where, equal, ln
from metrics_core.engine.substitution import unnamed
from metrics_core.practice.mistakes.general import NOT_DIVIDED, PERCENTAGE, WEIGHTS_IGNORED
from metrics_core.practice.mistakes.parts import Change, Mistake, Parts


def _tie_to_lower(parts: Parts) -> Iterator[Change]:
    scores, true = parts.predicted, parts.true
    if tied_later := parts.find("tied_later"):
        classes = scores.axes[1]
        is_tied = equal(scores, Pick(scores, classes, true))
        if (Count(classes, is_tied).values() > 1).any():
            yield {tied_later: Count(classes, is_tied * (Data(np.arange(classes.size), (classes,)) < true))}


def _first_guess_only(parts: Parts) -> Iterator[Change]:
    if (k := parts.get("k")).number({}) > 1:
        yield {k: Constant(1)}


def _exactly_kth(parts: Parts) -> Iterator[Change]:
    if (k := parts.get("k")).number({}) > 1:
        yield {parts.get("hit"): equal(parts.get("place"), k)}


def _other_base(parts: Parts, base: int) -> Iterator[Change]:
    loss = parts.get("loss")
    yield {loss: unnamed(loss) / ln(Constant(base))}


def _is_binary(parts: Parts) -> bool:
    return isinstance(parts.true, Labels) and parts.true.classes.size == 2


def _negative_term_dropped(parts: Parts) -> Iterator[Change]:
    if _is_binary(parts):
        loss = parts.get("loss")
        yield {loss: Where(parts.true, unnamed(loss), Constant(0))}


def _columns_reversed(parts: Parts) -> Iterator[Change]:
    q, true = parts.probabilities, parts.true
    if isinstance(true, Labels):
        mirrored = Data(true.classes.size - 1 - true.array.astype(int), true.axes)
        yield {
            parts.get("true_probability"): Pick(q, true.classes, mirrored)
            if q.axes[1:]
            else Where(true, 1 - q, q)
        }


def _sign_lost(parts: Parts) -> Iterator[Change]:
    loss = parts.get("loss")
    yield {loss: -unnamed(loss)}


MISTAKES = {
    "top_k_accuracy_score": (
        Mistake("tie_to_lower", _tie_to_lower),
        Mistake("first_guess_only", _first_guess_only),
        Mistake("exactly_kth", _exactly_kth),
        NOT_DIVIDED,
        WEIGHTS_IGNORED,
        PERCENTAGE,
    ),
    "log_loss": (
        Mistake("base_2", partial(_other_base, base=2), is_convention=True),
        Mistake("base_10", partial(_other_base, base=10)),
        Mistake("negative_term_dropped", _negative_term_dropped),
        NOT_DIVIDED,
        Mistake("columns_reversed", _columns_reversed),
        Mistake("sign_lost", _sign_lost),
        WEIGHTS_IGNORED,
    ),
}
