"""Mistakes with word and character error rates, and the conventions of other tools."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import zip_longest

import numpy as np

from metrics_core.engine import Constant, Data, maximum, mean, minimum
from metrics_core.engine.ops.alignments import DELETION, INSERTION, SUBSTITUTION
from metrics_core.engine.ops.tokens import Length
from metrics_core.engine.substitution import unnamed
from metrics_core.metrics.mistakes import Change, Mistake, Parts, complement, extra, operand
from metrics_core.metrics.text import tokenizers
from metrics_core.metrics.text.error_rates import ErrorRate
from metrics_core.metrics.text.sentence_mistakes import (
    BY_WORDS,
    OUT_OF_100,
    convention,
    corpus_of,
    given,
    in_place_of_default,
    rewritten,
    slow,
)


def _predicted_length(rate: ErrorRate) -> Length:
    return Length(rate.corpus.texts.predicted, [rate.corpus.predictions])


def _over_prediction(parts: Parts) -> Iterator[Change]:
    rate = parts.basis(ErrorRate)
    yield {rate.length: _predicted_length(rate)}


def _over_longer(parts: Parts) -> Iterator[Change]:
    rate = parts.basis(ErrorRate)
    if ((longer := maximum(rate.length, _predicted_length(rate))).values() > rate.length.values()).any():
        yield {rate.length: longer}


def _edit_left_out(parts: Parts, kind: str) -> Iterator[Change]:
    rate = parts.basis(ErrorRate)
    if rate.edits[kind].values().any():
        yield {rate.distance: rate.distance - rate.edits[kind]}


def _substitution_twice(parts: Parts) -> Iterator[Change]:
    rate = parts.basis(ErrorRate)
    if rate.edits[SUBSTITUTION].values().any():
        yield {rate.distance: rate.distance + rate.edits[SUBSTITUTION]}


def _by_position(parts: Parts) -> Iterator[Change]:
    corpus = corpus_of(parts)
    pairs = zip(corpus.references[0], corpus.predictions, strict=True)
    errors = [sum([a != b for a, b in zip_longest(*pair)]) for pair in pairs]
    yield {parts.get("edit_distance"): Data(np.array(errors), (parts.rows,))}


def _mean_of_rates(parts: Parts) -> Iterator[Change]:
    rate = parts.basis(ErrorRate)
    if parts.rows.size > 1 and rate.length.values().all():
        yield {parts.score: mean(rate.distance / rate.length, parts.rows)}


def _count_only(parts: Parts) -> Iterator[Change]:
    yield {parts.score: operand(parts.score)}


def _capped(parts: Parts) -> Iterator[Change]:
    if parts.score.number({}) > 1:
        yield {parts.score: minimum(Constant(1), unnamed(parts.score))}


def _normalised(text: str) -> str:
    return " ".join(tokenizers.without_punctuation(text.lower()).split())


def _without_spaces(text: str) -> str:
    return "".join(text.split())


def _rewriting(id: str, rewrite: Callable[[str], str]) -> Mistake:
    """Where texts have capitals or punctuation, this is likelier than a slip."""
    return replace(convention(id, partial(rewritten, rewrite=rewrite)), is_followed_on_paper=True)


_ANY_RATE = (
    _rewriting("case_ignored", str.lower),
    _rewriting("transcripts_normalised", _normalised),
    extra("over_prediction_length", _over_prediction),
    slow("compared_by_position", _by_position),
    Mistake("mean_of_error_rates", _mean_of_rates, "convention"),
    slow("insertions_left_out", partial(_edit_left_out, kind=INSERTION)),
    slow("deletions_left_out", partial(_edit_left_out, kind=DELETION)),
    slow("substitution_counted_twice", _substitution_twice),
    extra("edits_not_divided", _count_only),
    replace(complement("recognition_accuracy"), kind="other"),
    extra("error_rate_capped", _capped),
    extra("over_longer_length", _over_longer, "convention"),
)

MISTAKES = {
    "wer": (
        OUT_OF_100,
        BY_WORDS,
        *_ANY_RATE,
        convention("chinese_unsplit", partial(in_place_of_default, tokenizer=str.split)),
        given("cer"),
    ),
    "cer": (
        OUT_OF_100,
        *_ANY_RATE,
        convention("spaces_removed", partial(rewritten, rewrite=_without_spaces)),
        given("wer"),
    ),
}
