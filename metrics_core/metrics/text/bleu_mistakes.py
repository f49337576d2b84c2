"""Mistakes with BLEU, and the conventions of other tools."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from metrics_core.engine import Constant, Data, Pick, Sum, exp, mean, power
from metrics_core.engine.ops.tokens import Tokens, lengths_of
from metrics_core.metrics.mistakes import Change, Changes, Mistake, Parts, extra, operand
from metrics_core.metrics.text import tokenizers
from metrics_core.metrics.text.bleu import BLEU, TOKENIZERS, Bleu, corpus_bleu
from metrics_core.metrics.text.sentence_mistakes import (
    BY_WORDS,
    DISTINCT,
    FIRST_REFERENCE,
    OUT_OF_100,
    SWAPPED,
    UNCLIPPED,
    convention,
    sides,
    slow,
    tokenized,
    with_options,
)


def _no_penalty(parts: Parts) -> Iterator[Change]:
    if (penalty := parts.find("brevity_penalty")) and penalty.number({}) < 1:
        yield {penalty: Constant(1)}


def _of_bleu(change: Callable[[Bleu], Change | None]) -> Changes:
    def changes(parts: Parts) -> Iterator[Change]:
        if (bleu := parts.basis(Bleu)).longest and (changed := change(bleu)):
            yield changed

    return changes


def _long_rewarded(bleu: Bleu) -> Change | None:
    is_long = bleu.total.number({}) > bleu.reference_total.number({})
    return {bleu.penalty: operand(bleu.penalty, 1)} if is_long else None


def _lengths_inverted(bleu: Bleu) -> Change | None:
    is_short = bleu.total.number({}) < bleu.reference_total.number({})
    return {bleu.penalty: exp(1 - bleu.total / bleu.reference_total)} if is_short else None


def _length_ratio(bleu: Bleu) -> Change | None:
    is_short = bleu.total.number({}) < bleu.reference_total.number({})
    return {bleu.penalty: bleu.total / bleu.reference_total} if is_short else None


def _arithmetic_mean(bleu: Bleu) -> Change | None:
    return {bleu.mean: Sum(bleu.precision, bleu.orders) / bleu.orders.size} if bleu.orders.size > 1 else None


def _one_order(bleu: Bleu) -> Change | None:
    last = Pick(bleu.precision, bleu.orders, Data(np.asarray(bleu.orders.size - 1), ()))
    return {bleu.mean: last} if bleu.orders.size > 1 else None


def _no_root(bleu: Bleu) -> Change | None:
    return {bleu.mean: power(bleu.mean, Constant(bleu.orders.size))} if bleu.orders.size > 1 else None


def _add_one(bleu: Bleu) -> Change | None:
    added = Data((np.arange(bleu.orders.size) > 0).astype(np.int64), (bleu.orders,))
    smoothed = (bleu.all_matches + added) / (bleu.all_ngrams + added)
    return {bleu.precision: smoothed} if bleu.orders.size > 1 else None


def _short_is_zero(bleu: Bleu) -> Change | None:
    return {bleu.mean: Constant(0)} if bleu.orders.size < bleu.asked_orders else None


def _shortest_reference(bleu: Bleu) -> Change | None:
    corpus = bleu.corpus
    if len(corpus.references) == 1:
        return None
    lengths = np.array([*map(lengths_of, corpus.references)]).T
    present = True if corpus.texts.present is None else corpus.texts.present
    shortest = lengths.min(axis=1, where=present, initial=lengths.max())
    return {bleu.reference_length: Data(shortest, (corpus.rows,))}


def _mean_of_sentences(parts: Parts) -> Iterator[Change]:
    if parts.rows.size > 1:
        pairs = zip(*sides(parts), strict=True)
        each = [corpus_bleu([true], [predicted], **parts.options).value for true, predicted in pairs]
        yield {parts.score: mean(Data(np.array(each), (parts.rows,)).named(BLEU), parts.rows)}


def _other_case(parts: Parts) -> Iterator[Change]:
    if sides(parts, str.lower) != sides(parts):
        yield from with_options(parts, lowercase=not parts.options["lowercase"])


def _order_and_case(parts: Parts, orders: Sequence[int]) -> Iterator[Change]:
    if sides(parts, str.lower) != sides(parts):
        for order in set(orders) - {parts.options["max_ngram_order"]}:
            yield from with_options(parts, max_ngram_order=order, lowercase=not parts.options["lowercase"])


def _unsplit_13a(parts: Parts) -> Iterator[Change]:
    def tokenizer(text: str) -> Tokens:
        return tokenizers.space_punctuation(text).split()

    bleu = parts.basis(Bleu)
    for change in tokenized(parts, tokenizer) if parts.options["tokenize"] == "13a" else ():
        # Whole sentences then make too few tokens for the longest n-grams, which sacrebleu scores as 0.
        is_short = all(
            len(tokenizer(text)) < bleu.asked_orders for text in bleu.corpus.texts.predicted.columns[0]
        )
        yield {parts.score: Constant(0)} if is_short else change


def _other_smoothing(parts: Parts, name: str) -> Iterator[Change]:
    if not parts.basis(Bleu).all_matches.values().all():
        yield from with_options(parts, smooth_method=name)


MISTAKES = {
    "corpus_bleu": (
        OUT_OF_100,
        BY_WORDS,
        Mistake("no_brevity_penalty", _no_penalty),
        UNCLIPPED,
        extra("precisions_averaged", _of_bleu(_arithmetic_mean)),
        replace(convention("mean_of_sentence_bleu", _mean_of_sentences), screens=True),
        convention("bleu_unsmoothed", partial(_other_smoothing, name="none")),
        convention("bleu_smoothed", partial(_other_smoothing, name="exp")),
        extra("bleu_short_is_zero", _of_bleu(_short_is_zero), "convention"),
        convention("chinese_unsplit", _unsplit_13a),
        convention("other_case", _other_case),
        *[convention(f"tokenized_{name}", partial(with_options, tokenize=name)) for name in TOKENIZERS],
        extra("product_without_root", _of_bleu(_no_root)),
        extra("longest_order_only", _of_bleu(_one_order)),
        extra("long_output_rewarded", _of_bleu(_long_rewarded)),
        extra("lengths_inverted", _of_bleu(_lengths_inverted)),
        extra("length_ratio_as_penalty", _of_bleu(_length_ratio)),
        *[slow(f"bleu_{n}_given", partial(with_options, max_ngram_order=n), "other") for n in (4, 1, 2, 3)],
        extra("bleu_add_one", _of_bleu(_add_one), "convention"),
        extra("shortest_reference", _of_bleu(_shortest_reference), "convention"),
        FIRST_REFERENCE,
        SWAPPED,
        DISTINCT,
        slow("bleu_1_other_case", partial(_order_and_case, orders=[1]), "other"),
        replace(slow("order_and_case", partial(_order_and_case, orders=[2, 3, 4]), "other"), is_rare=True),
    )
}
