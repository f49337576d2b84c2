"""Known mistakes with the Brier score, hinge loss, top-k accuracy and log loss."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from metrics_core.engine import (
    Constant,
    Count,
    Data,
    Labels,
    Pick,
    Sum,
    Where,
    each_class,
    equal,
    ln,
    maximum,
    size_of,
    square,
    unequal,
)
from metrics_core.engine.substitution import unnamed
from metrics_core.metrics.mistakes import (
    NOT_DIVIDED,
    PERCENTAGE,
    RATIO_ONLY,
    WEIGHTED_OVER_N,
    WEIGHTS_IGNORED,
    Change,
    Mistake,
    Parts,
    extra,
    neighbour,
    with_rare_neighbours,
)
from metrics_core.metrics.probabilities import conventions
from metrics_core.metrics.probabilities.neighbours import FAMILY, calls, is_too_large, rescored


def _not_squared(parts: Parts) -> Iterator[Change]:
    gap, size = parts.get("squared_gap"), abs(parts.probabilities - (parts.find("outcome") or parts.true))
    yield {gap: Sum(size, size.axes[1]) if size.axes[1:] else size}


def _other_scale(parts: Parts) -> Iterator[Change]:
    is_halved = bool(parts.find("unscaled_brier")) == bool(parts.predicted.axes[1:])
    score = unnamed(parts.score)
    yield {parts.score: 2 * score if is_halved else score / 2}


def _true_class_only(parts: Parts) -> Iterator[Change]:
    if isinstance(parts.true, Labels) and parts.true.classes.size > 2:
        yield {
            parts.get("squared_gap"): square(Pick(parts.probabilities, parts.true.classes, parts.true) - 1)
        }


def _other_class(parts: Parts) -> Iterator[Change]:
    if not parts.predicted.axes[1:]:
        outcome = parts.get("outcome")
        yield {outcome: 1 - unnamed(outcome)}


def _shortfall_as(parts: Parts, kind: str) -> Iterator[Change]:
    loss, margin = parts.get("shortfall"), parts.get("margin")
    yield {
        loss: {"zero": maximum(0, -margin), "unfloored": 1 - margin, "squared": square(unnamed(loss))}[kind]
    }


def _signs_reversed(parts: Parts) -> Iterator[Change]:
    if not parts.predicted.axes[1:]:
        yield rescored(parts, "hinge_loss", -parts.predicted.array)


def _every_rival(parts: Parts) -> Iterator[Change]:
    scores, true = parts.predicted, parts.true
    if scores.axes[1:]:
        classes = scores.axes[1]
        each = maximum(0, 1 - (Pick(scores, classes, true) - scores))
        yield {parts.get("shortfall"): Sum(each, classes, where=unequal(true, each_class(classes)))}


def _even_baseline(parts: Parts) -> Iterator[Change]:
    if (baseline := parts.find("baseline_loss")) and isinstance(parts.true, Labels):
        classes = size_of(parts.true.classes)
        if parts.find("log_loss"):
            yield {baseline: ln(classes)}
        else:
            yield {baseline: 1 - 1 / classes if parts.predicted.axes[1:] else square(1 / Constant(2))}


def _skill(loss: str) -> tuple[Mistake, ...]:
    return RATIO_ONLY, neighbour(loss, calls), Mistake("even_baseline", _even_baseline), WEIGHTS_IGNORED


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


def _negative_term_dropped(parts: Parts) -> Iterator[Change]:
    if outcome := parts.find("outcome"):
        loss = parts.get("loss")
        yield {loss: Where(outcome, unnamed(loss), Constant(0))}


def _columns_reversed(parts: Parts) -> Iterator[Change]:
    q, true = parts.probabilities, parts.true
    if outcome := parts.find("outcome"):
        yield {outcome: 1 - unnamed(outcome)}
    elif isinstance(true, Labels):
        mirrored = Data(true.classes.size - 1 - true.array.astype(int), true.axes)
        yield {parts.get("true_probability"): Pick(q, true.classes, mirrored)}


def _sign_lost(parts: Parts) -> Iterator[Change]:
    loss = parts.get("loss")
    yield {loss: -unnamed(loss)}


_OWN = {
    "brier_score_loss": (
        Mistake("gaps_not_squared", _not_squared),
        Mistake("other_scale", _other_scale, kind="convention"),
        Mistake("true_class_only", _true_class_only),
        Mistake("other_class", _other_class),
        NOT_DIVIDED,
        WEIGHTS_IGNORED,
        conventions.MEAN_OVER_CELLS,
        neighbour("log_loss", calls),
    ),
    "hinge_loss": (
        Mistake("no_margin", partial(_shortfall_as, kind="zero")),
        Mistake("not_floored", partial(_shortfall_as, kind="unfloored")),
        Mistake("squared_hinge", partial(_shortfall_as, kind="squared"), kind="convention"),
        Mistake("every_rival", _every_rival, kind="convention"),
        NOT_DIVIDED,
        extra("wrong_positive", _signs_reversed, words="signs_reversed"),
        WEIGHTS_IGNORED,
        WEIGHTED_OVER_N,
        conventions.SQUASHED_MARGINS,
    ),
    "d2_log_loss_score": _skill("log_loss"),
    "d2_brier_score": _skill("brier_score_loss"),
    "top_k_accuracy_score": (
        Mistake("first_guess_only", _first_guess_only, "other", given="accuracy_score"),
        Mistake("tie_to_lower", _tie_to_lower),
        Mistake("exactly_kth", _exactly_kth),
        NOT_DIVIDED,
        WEIGHTS_IGNORED,
        PERCENTAGE,
        conventions.TOP_K_BY_CLASS,
    ),
    "log_loss": (
        Mistake("base_10", partial(_other_base, base=10)),
        Mistake("base_2", partial(_other_base, base=2), kind="convention"),
        NOT_DIVIDED,
        Mistake("sign_lost", _sign_lost),
        Mistake("negative_term_dropped", _negative_term_dropped),
        Mistake("columns_reversed", _columns_reversed),
        WEIGHTS_IGNORED,
        *conventions.OF_LOG_LOSS,
        WEIGHTED_OVER_N,
        neighbour("brier_score_loss", calls),
    ),
}
MISTAKES = with_rare_neighbours(_OWN, FAMILY, calls, is_too_large)
