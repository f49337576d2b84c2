"""Mistakes with ROUGE and with SQuAD's scores, and the conventions of other tools."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from functools import partial
from itertools import chain, islice

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import Constant, Count, Data, Divide, Largest, Sum
from metrics_core.engine.ops.alignments import MATCH, best_path
from metrics_core.engine.ops.bit_parallel import SUBSEQUENCE, Table
from metrics_core.engine.ops.tokens import Tokenizer, Tokens
from metrics_core.metrics.mistakes import NOT_DIVIDED, Change, Changes, Mistake, Parts, extra
from metrics_core.metrics.text import rouge, tokenizers
from metrics_core.metrics.text.overlap import MEASURES, Overlap
from metrics_core.metrics.text.sentence_mistakes import (
    BY_WORDS,
    DISTINCT,
    FIRST_REFERENCE,
    OUT_OF_100,
    SWAPPED,
    UNCLIPPED,
    convention,
    corpus_of,
    given,
    in_place_of_default,
    other_orders,
    slow,
    tokenized,
    with_options,
)
from metrics_core.metrics.text.squad import Answers

# Every line is aligned with every other.
_MOST_LINES = 50
_MOST_SEARCHED = 200


def _overlap(parts: Parts) -> Overlap:
    basis = parts.derivation.basis
    overlap = basis.overlap if isinstance(basis, Answers) else basis
    assert isinstance(overlap, Overlap)
    return overlap


def _measure_given(parts: Parts, name: str) -> Iterator[Change]:
    overlap, asked = _overlap(parts), parts.options.get("measure", "fmeasure")
    if name != asked:
        yield {overlap.measure(asked): overlap.measure(name)}


def _plain_mean(parts: Parts) -> Iterator[Change]:
    if parts.find("overlap_f1"):
        overlap = _overlap(parts)
        yield {overlap.f1: (overlap.precision + overlap.recall) / 2}


def _pooled(parts: Parts) -> Iterator[Change]:
    overlap, rows = _overlap(parts), parts.rows
    if rows.size > 1 and len(overlap.corpus.references) == 1:
        shared, predicted, reference = [
            Sum(count, rows) for count in (overlap.shared, overlap.predicted, overlap.reference)
        ]
        measure = parts.options.get("measure", "fmeasure")
        bottom = {"precision": predicted, "recall": reference, "fmeasure": (predicted + reference) / 2}
        yield {parts.score: Divide(shared, bottom[measure], on_zero=0)}


def _longest_run(first: Tokens, second: Tokens) -> int:
    return SequenceMatcher(None, first, second, autojunk=False).find_longest_match().size


def _unbroken_run(parts: Parts) -> Iterator[Change]:
    corpus = corpus_of(parts)
    runs = list(map(_longest_run, corpus.references[0], corpus.predictions))
    yield {parts.get("common_subsequence"): Data(np.array(runs), (parts.rows,))}


def _lines_of(text: str, tokenizer: Tokenizer) -> list[Tokens]:
    """A text's lines, or its sentences if it has only one line."""
    return list(
        map(tokenizer, text.split("\n") if "\n" in text else re.split(r"(?<=[.!?])\s|(?<=[。！？])", text))
    )


def _in_any_subsequence(references: list[Tokens], predictions: list[Tokens]) -> int:
    found = Counter[str]()
    for reference in references:
        paths = [best_path(Table(SUBSEQUENCE, reference, prediction)) for prediction in predictions]
        found.update(reference[i - 1] for i in {i for kind, i, _ in chain(*paths) if kind == MATCH})
    return (found & Counter(chain(*predictions))).total()


def _line_by_line(parts: Parts) -> Iterator[Change]:
    texts, tokenizer = corpus_of(parts).texts, rouge.TOKENIZERS[parts.options["tokenize"]]
    true, predicted = [
        [_lines_of(text, tokenizer) for text in side.columns[0]] for side in (texts.true, texts.predicted)
    ]
    if 1 < max(map(len, true + predicted)) <= _MOST_LINES:
        found = list(map(_in_any_subsequence, true, predicted))
        yield {parts.get("common_subsequence"): Data(np.array(found), (parts.rows,))}


def stemming_may_matter(derivation: Derivation) -> bool:
    """Whether ROUGE left apart two words that begin alike, such as "cat" and "cats"."""
    if not isinstance(derivation.basis, Overlap):
        return False
    corpus = derivation.basis.corpus
    for true, predicted in islice(zip(corpus.references[0], corpus.predictions, strict=True), _MOST_SEARCHED):
        words = {word for word in [*true, *predicted] if word.isascii() and word.isalpha() and word[2:]}
        starts = Counter(word[:3] for word in words)
        if any(starts[word[:3]] > 1 for word in words - ({*true} & {*predicted})):
            return True
    return False


def _cased_words(text: str) -> Tokens:
    return tokenizers.split_chinese("".join([c if c.isalnum() else " " for c in text]))


def _mean_of_references(parts: Parts) -> Iterator[Change]:
    answers = parts.basis(Answers)
    if isinstance(best := answers.best, Largest):
        count = Constant(best.over.size) if best.where is None else Count(best.over, best.where)
        yield {best: Sum(answers.each, best.over, best.where) / count}


def _normalised_but(skipped: Callable[[str], str]) -> Changes:
    def tokenizer(text: str) -> Tokens:
        for stage in tokenizers.NORMALISATION.values():
            text = text if stage is skipped else stage(text)
        return tokenizers.split_chinese(text)

    return partial(tokenized, tokenizer=tokenizer)


def _english_script(text: str) -> Tokens:
    return tokenizers.without_articles(tokenizers.without_ascii_punctuation(text.lower())).split()


_F1 = (
    *[extra(f"overlap_{name}_given", partial(_measure_given, name=name), "other") for name in MEASURES],
    extra("precision_and_recall_averaged", _plain_mean),
    Mistake("overlap_pooled", _pooled, "convention"),
)
_ROUGE = (
    OUT_OF_100,
    BY_WORDS,
    *_F1,
    NOT_DIVIDED,
    SWAPPED,
    convention("only_ascii_kept", partial(in_place_of_default, tokenizer=tokenizers.ascii_words)),
    slow("case_kept", partial(in_place_of_default, tokenizer=_cased_words)),
    *[convention(f"tokenized_{name}", partial(with_options, tokenize=name)) for name in ("none", "char")],
)
_SQUAD = (
    slow("articles_kept", _normalised_but(tokenizers.without_articles)),
    slow("punctuation_kept", _normalised_but(tokenizers.without_punctuation)),
    slow("case_kept", _normalised_but(str.lower)),
    slow("not_normalised", partial(tokenized, tokenizer=tokenizers.split_chinese)),
    convention("chinese_unsplit", partial(tokenized, tokenizer=_english_script)),
    NOT_DIVIDED,
    FIRST_REFERENCE,
    extra("references_averaged", _mean_of_references),
)

MISTAKES = {
    "rouge_n_score": (
        *_ROUGE,
        UNCLIPPED,
        DISTINCT,
        slow("other_ngram_order", partial(other_orders, name="n", orders=(1, 2)), "other"),
        given("rouge_l_score"),
    ),
    "rouge_l_score": (
        *_ROUGE,
        slow("unbroken_run", _unbroken_run),
        convention("rouge_lsum", _line_by_line),
        given("rouge_n_score"),
    ),
    "squad_exact_match": (OUT_OF_100, *_SQUAD, given("squad_f1_score")),
    "squad_f1_score": (OUT_OF_100, *_SQUAD, *_F1[1:], UNCLIPPED, DISTINCT, given("squad_exact_match")),
}
