"""Mistakes with entities, perplexity and pass@k."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from metrics_core.engine import Constant, Divide, Quantity, exp, ln, power, total
from metrics_core.engine.ops.entities import OUTSIDE, Entities, Tags
from metrics_core.metrics.mistakes import (
    EXTRA_PERCENTAGE,
    Change,
    Mistake,
    Options,
    Parts,
    extra,
    operand,
    other_options,
)
from metrics_core.metrics.text.entities import AVERAGES, Matching, Scores, matched


def _rematched(parts: Parts, matching: Matching) -> Iterator[Change]:
    """Where the counts are of all the entities together, they are the lines that differ."""
    right, other = parts.basis(Scores), Scores(matching, parts.options["average"])
    if right.types or other.types:
        yield {right.score: other.score}
    else:
        yield {right.tp: other.tp, right.fp: other.fp, right.fn: other.fn}


def _each_token(tags: Tags) -> Entities:
    first = np.flatnonzero(tags.prefixes != OUTSIDE)
    return Entities(tags, first, first + 1, tags.types[first])


def _by_token(parts: Parts, counts_prefix: bool) -> Iterator[Change]:
    data = parts.basis(Scores).matching.data
    if counts_prefix and parts.options["average"] != "micro":
        return
    true, predicted = _each_token(data.true), _each_token(data.predicted)
    is_same = data.true.types == data.predicted.types
    if counts_prefix:
        is_same &= data.true.prefixes == data.predicted.prefixes
    yield from _rematched(
        parts, Matching(data, true, predicted, is_same[true.first], is_same[predicted.first])
    )


def _token_accuracy(parts: Parts) -> Iterator[Change]:
    data = parts.basis(Scores).matching.data
    is_same = (data.true.types == data.predicted.types) & (data.true.prefixes == data.predicted.prefixes)
    if len(is_same):
        yield {parts.score: Divide(int(is_same.sum()), len(is_same))}


def _type_ignored(parts: Parts) -> Iterator[Change]:
    right = parts.basis(Scores).matching
    if parts.options["average"] == "micro":
        sides = [
            Entities(e.tags, e.first, e.stop, np.zeros_like(e.types)) for e in (right.true, right.predicted)
        ]
        yield from _rematched(parts, Matching.of(right.data, *sides))


def _other_mode(parts: Parts, mode: str | None) -> Iterator[Change]:
    data = parts.basis(Scores).matching.data
    if parts.options["mode"] != mode and any(
        Entities.of(t).is_stray.any() for t in (data.true, data.predicted)
    ):
        yield from _rematched(parts, matched(data, mode))


def _other_average(parts: Parts) -> Iterator[Change]:
    for average in AVERAGES:
        if average != parts.options["average"]:
            yield {parts.score: Scores(parts.basis(Scores).matching, average).score}


def _one_ratio(parts: Parts) -> Iterator[Change]:
    scores = parts.basis(Scores)
    yield {scores.f1: scores.precision}
    yield {scores.f1: scores.recall}


def _arithmetic_mean(parts: Parts) -> Iterator[Change]:
    scores = parts.basis(Scores)
    yield {scores.f1: (scores.precision + scores.recall) / 2}


def _entropy_given(parts: Parts) -> Iterator[Change]:
    entropy, in_bits = parts.get("cross_entropy"), parts.options["unit"] == "bits"
    yield {parts.score: entropy}
    yield {parts.score: entropy * ln(Constant(2)) if in_bits else entropy / ln(Constant(2))}


def _bases_mixed(parts: Parts) -> Iterator[Change]:
    entropy, two = parts.get("cross_entropy"), Constant(2)
    in_bits = parts.options["unit"] == "bits"
    yield {parts.score: exp(entropy) if in_bits else power(two, entropy)}
    yield {parts.score: power(two, entropy * ln(two)) if in_bits else exp(entropy / ln(two))}


def _no_root(parts: Parts) -> Iterator[Change]:
    if parts.rows.size > 1:
        yield {(entropy := parts.get("cross_entropy")): operand(entropy)}


def _sign_lost(parts: Parts) -> Iterator[Change]:
    yield {(loss := parts.get("token_loss")): operand(loss)}


def _plain_mean(parts: Parts) -> Iterator[Change]:
    if parts.rows.size > 1:
        length = parts.get("text_length")
        yield {parts.score: total(1 / parts.predicted, parts.rows) / length}
        yield {parts.score: 1 / (total(parts.predicted, parts.rows) / length)}


def _rate(parts: Parts) -> Quantity:
    return parts.predicted / parts.true


def _with_replacement(parts: Parts) -> Iterator[Change]:
    if parts.options["k"] > 1:
        yield {parts.get("pass_chance"): 1 - power(1 - _rate(parts), parts.get("attempts"))}


def _first_try(parts: Parts) -> Iterator[Change]:
    if parts.options["k"] > 1:
        yield {parts.get("pass_chance"): _rate(parts)}


def _other_k(parts: Parts) -> Iterator[Change]:
    k, fewest = parts.options["k"], int(parts.true.array.min())
    usual = dict.fromkeys((k - 1, k + 1, 2, 3, 5, 10, 100))
    return other_options(parts, "k", [other for other in usual if 1 < other <= fewest])


def _all_fail(parts: Parts) -> Iterator[Change]:
    yield {(chance := parts.get("pass_chance")): operand(chance, 1)}


def _counts_pooled(parts: Parts) -> Iterator[Change]:
    if parts.rows.size > 1:
        yield Options({}, parts.true.array.sum(keepdims=True), parts.predicted.array.sum(keepdims=True))


def _any_correct(parts: Parts) -> Iterator[Change]:
    if (parts.true.array > parts.options["k"]).any():
        yield {parts.score: total(parts.predicted > 0, parts.rows) / parts.get("problems")}


MISTAKES = {
    "entity_f1_score": (
        Mistake("tokens_counted", partial(_by_token, counts_prefix=False)),
        extra("tags_counted", partial(_by_token, counts_prefix=True)),
        extra("token_accuracy", _token_accuracy, "other"),
        Mistake("stray_counted", partial(_other_mode, mode=None), "convention"),
        Mistake("stray_ignored", partial(_other_mode, mode="strict"), "convention"),
        extra("type_ignored", _type_ignored),
        Mistake("one_entity_ratio", _one_ratio, "other"),
        extra("entity_ratios_averaged", _arithmetic_mean),
        extra("other_entity_average", _other_average, "other"),
        EXTRA_PERCENTAGE,
    ),
    "perplexity": (
        Mistake("cross_entropy_given", _entropy_given, "other"),
        Mistake("power_base_mixed", _bases_mixed),
        Mistake("length_ignored", _no_root),
        Mistake("perplexity_inverted", _sign_lost),
        Mistake("probabilities_averaged", _plain_mean),
    ),
    "pass_at_k": (
        Mistake("with_replacement", _with_replacement),
        Mistake("pass_at_one", _first_try, "other"),
        Mistake("all_fail", _all_fail),
        extra("solutions_pooled", _counts_pooled),
        extra("any_correct", _any_correct, "other"),
        extra("other_k", _other_k, "other"),
        EXTRA_PERCENTAGE,
    ),
}
