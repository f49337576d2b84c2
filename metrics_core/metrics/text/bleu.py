"""BLEU: the geometric mean of clipped n-gram precisions, times a penalty for short output."""

from __future__ import annotations

from collections.abc import Iterator

from metrics_core.derivation import Derivation
from metrics_core.engine import (
    Axis,
    Constant,
    Quantity,
    RunningSum,
    Sum,
    Symbol,
    Where,
    equal,
    exp,
    minimum,
    power,
)
from metrics_core.engine.ops.geometric_mean import GeometricMean
from metrics_core.engine.ops.ngrams import Matches
from metrics_core.engine.ops.tokens import ClosestLength, Corpus, Length, Tokenizer
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.errors import InputError
from metrics_core.inputs.options import require_choice, require_count, require_flag
from metrics_core.inputs.texts import MOST_REFERENCES, read_texts
from metrics_core.locales import Phrase
from metrics_core.metrics.text import tokenizers
from metrics_core.metrics.text.sentences import each_sample, match_parts, script_notices, tokens_step
from metrics_core.render.steps import Lines, Notice, Part, Step, StepTable, across, column, heading

TOKENIZERS: dict[str, Tokenizer] = {
    "13a": tokenizers.mteval_13a,
    "char": tokenizers.characters,
    "none": str.split,
}
SMOOTHING = ("exp", "none")
LONGEST_NGRAM = 9

MATCHES = Symbol("sentence_matches", "m", tone="tp")
NGRAMS = Symbol("sentence_ngrams", "t", tone="predicted")
ALL_MATCHES = Symbol("corpus_matches", "M", tone="tp")
ALL_NGRAMS = Symbol("corpus_ngrams", "T", tone="predicted")
UNMATCHED_ORDERS = Symbol("unmatched_orders", "z")
PRECISION = Symbol("ngram_precision", "p", is_ratio=True)
MEAN = Symbol("mean_ngram_precision", "G", is_ratio=True)
LENGTH = Symbol("sentence_length", "c", tone="predicted")
REFERENCE_LENGTH = Symbol("sentence_reference_length", "r", tone="true")
TOTAL_LENGTH = Symbol("corpus_length", "C", tone="predicted")
TOTAL_REFERENCE_LENGTH = Symbol("corpus_reference_length", "R", tone="true")
PENALTY = Symbol("brevity_penalty", "BP")
BLEU = Symbol("corpus_bleu", "BLEU", is_ratio=True)


def read_order(value: int, argument: str) -> int:
    require_count(value, argument)
    if value > LONGEST_NGRAM:
        raise InputError("texts.order", argument, most=LONGEST_NGRAM, fixes=[{argument: 2}])
    return int(value)


class Bleu:
    """The graph of BLEU. Orders of which the predictions have no n-gram are left out."""

    def __init__(self, corpus: Corpus, max_ngram_order: int, smooth_method: str) -> None:
        texts, rows = corpus.texts, corpus.rows
        self.corpus, self.asked_orders = corpus, max_ngram_order
        self.longest = max(map(len, corpus.predictions))
        self.orders = Axis("order", "n", min(max_ngram_order, max(self.longest, 1)))
        self.matches = Matches(corpus, self.orders).named(MATCHES)
        self.ngrams = Length(texts.predicted, [corpus.predictions], self.orders).named(NGRAMS)
        self.all_matches = Sum(self.matches, rows).named(ALL_MATCHES)
        self.all_ngrams = Sum(self.ngrams, rows).named(ALL_NGRAMS)
        self.unmatched: Quantity | None = None
        precision: Quantity = self.all_matches / self.all_ngrams
        found = self.all_matches.values().tolist()
        if smooth_method == "exp" and found[0] and not found[-1]:
            self.unmatched = RunningSum(equal(self.all_matches, 0)).named(UNMATCHED_ORDERS)
            smoothed = 1 / (power(Constant(2), self.unmatched) * self.all_ngrams)
            precision = Where(self.all_matches > 0, precision, smoothed)
        self.precision = precision.named(PRECISION)
        self.mean = GeometricMean(precision).named(MEAN)
        self.length = Length(texts.predicted, [corpus.predictions]).named(LENGTH)
        closest = ClosestLength(corpus) if corpus.references[1:] else Length(texts.true, corpus.references)
        self.reference_length = closest.named(REFERENCE_LENGTH)
        self.total = Sum(self.length, rows).named(TOTAL_LENGTH)
        self.reference_total = Sum(closest, rows).named(TOTAL_REFERENCE_LENGTH)
        self.penalty = minimum(Constant(1), exp(1 - self.reference_total / self.total)).named(PENALTY)
        score = self.penalty * self.mean if self.longest else Constant(0, (self.total, self.reference_total))
        self.score = score.named(BLEU)

    def _match_parts(self, row: int) -> list[Part]:
        return [
            part
            for place in range(self.orders.size)
            for part in (
                Phrase("bleu.order", n=place + 1),
                *match_parts(self.matches, {self.corpus.rows: row, self.orders: place}),
            )
        ]

    def _totals_step(self) -> Step:
        rows, orders = self.corpus.rows, self.orders
        if rows.size == 1:
            counts = [
                column(heading("corpus_matches"), self.all_matches),
                column(heading("corpus_ngrams"), self.all_ngrams),
            ]
            return Step("bleu.counts", StepTable(orders, heading("ngram_order"), counts))
        runs = [
            across(heading("matches_by_order"), self.matches, orders),
            across(heading("ngrams_by_order"), self.ngrams, orders),
        ]
        table = StepTable(rows, heading("row"), runs)
        return Step("bleu.totals", table, Lines(self.all_matches), Lines(self.all_ngrams))

    def _precision_step(self) -> Step:
        is_zero = self.all_matches.values() == 0
        parts: list[Part] = [Lines(self.precision)]
        if self.unmatched:
            first = int(is_zero.argmax()) + 1
            parts = [
                Lines(self.precision, only=~is_zero),
                Notice("bleu_smoothed", {"n": first}),
                Lines(self.precision, only=is_zero),
            ]
        elif is_zero.any():
            parts.append(Notice("bleu_nothing_matches" if is_zero[0] else "bleu_unsmoothed"))
        if self.orders.size < self.asked_orders:
            parts.append(Notice("bleu_short", {"n": self.orders.size, "asked": self.asked_orders}))
        return Step("bleu.precisions", *parts)

    def steps(self) -> Iterator[Step]:
        if not self.longest:
            yield Step("bleu.empty", Lines(self.score), Notice("bleu_empty"))
            return
        yield Step("bleu.matches", each_sample(self.corpus, self._match_parts))
        yield self._totals_step()
        yield self._precision_step()
        yield Step("bleu.mean", Lines(self.mean))
        closest = Phrase("bleu.closest") if self.corpus.references[1:] else ""
        lengths = Lines(self.total), Lines(self.reference_total)
        yield Step("bleu.penalty", *lengths, Lines(self.penalty), closest=closest)
        yield Step("bleu.score", Lines(self.score))


def lowercased(tokenizer: Tokenizer) -> Tokenizer:
    return lambda text: tokenizer(text.lower())


def corpus_bleu(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    max_ngram_order: int = 4,
    smooth_method: str = "exp",
    tokenize: str = "13a",
    lowercase: bool = False,
) -> Derivation:
    """BLEU of a corpus, from n-gram counts pooled over its sentences. sacrebleu gives 100 times this.

    Args:
        y_true: The reference for each sentence, or a list of references for each.
        y_pred: The model's sentences.
        max_ngram_order: The longest n-grams that count. Orders longer than every prediction are left out.
        smooth_method: "exp" gives the orders with no match 1/2, 1/4, … of a match; "none" leaves them 0.
        tokenize: "13a" sets punctuation and Chinese characters apart, "char" takes every character but
            white space, and "none" splits at white space.
        lowercase: Whether to ignore case.

    Returns: A `Derivation` whose `value` is from 0 to 1.

    Example:
        >>> mc.corpus_bleu(["the cat sat down"], ["the cat lay down"], max_ngram_order=2).exact
        Fraction(1, 2)
    """
    order = read_order(max_ngram_order, "max_ngram_order")
    require_choice(smooth_method, "smooth_method", SMOOTHING)
    require_choice(tokenize, "tokenize", tuple(TOKENIZERS))
    require_flag(lowercase, "lowercase")
    tokenizer = lowercased(TOKENIZERS[tokenize]) if lowercase else TOKENIZERS[tokenize]
    corpus = Corpus(read_texts(y_true, y_pred, MOST_REFERENCES), tokenizer)
    bleu = Bleu(corpus, order, smooth_method)

    def explain() -> Iterator[Step]:
        rule = (
            Phrase(f"sentences.rule.{tokenize}"),
            Phrase(f"sentences.case.{'lower' if lowercase else 'kept'}"),
        )
        chinese = {"13a": "chinese_bleu", "none": "chinese_unsplit"}.get(tokenize, "")
        yield tokens_step(corpus, rule, *script_notices(corpus, chinese))
        yield from bleu.steps()

    options = {
        "max_ngram_order": order,
        "smooth_method": smooth_method,
        "tokenize": tokenize,
        "lowercase": lowercase,
    }
    return Derivation("corpus_bleu", bleu.score, corpus.rows, explain, options=options, basis=bleu)
