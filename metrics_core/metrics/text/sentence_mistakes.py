"""Helpers and mistakes that BLEU, ROUGE, SQuAD's scores and the error rates share."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from metrics_core.engine import Data
from metrics_core.engine.ops.ngrams import Matches, Ngram, ngrams
from metrics_core.engine.ops.tokens import Corpus, Tokenizer
from metrics_core.metrics.mistakes import (
    PERCENTAGE,
    Change,
    Changes,
    Kind,
    Mistake,
    Options,
    Parts,
    extra,
    neighbour,
)
from metrics_core.metrics.text.bleu import Bleu
from metrics_core.metrics.text.error_rates import ErrorRate
from metrics_core.metrics.text.overlap import Overlap
from metrics_core.metrics.text.squad import Answers
from metrics_core.metrics.text.tokenizers import has_spaced_chinese

# Past this many tokens, a mistake that is worked one sentence at a time would keep a learner waiting.
_MOST_TOKENS = 50_000


def corpus_of(parts: Parts) -> Corpus:
    assert isinstance(parts.derivation.basis, Bleu | Overlap | ErrorRate | Answers)
    return parts.derivation.basis.corpus


def _is_long(parts: Parts) -> bool:
    return sum(map(len, corpus_of(parts).predictions)) > _MOST_TOKENS


def sides(parts: Parts, rewrite: Callable[[str], str] = str) -> tuple[Any, Any]:
    """The arguments y_true and y_pred, with each text rewritten."""
    texts = corpus_of(parts).texts
    true = [
        [rewrite(texts.true.columns[place][row]) for place in texts.references_of(row)]
        for row in range(parts.rows.size)
    ]
    return true, [rewrite(text) for text in texts.predicted.columns[0]]


def with_options(parts: Parts, **changed: object) -> Iterator[Change]:
    if any(parts.options.get(name) != value for name, value in changed.items()):
        yield Options(changed, *sides(parts))


def other_orders(parts: Parts, name: str, orders: Sequence[int]) -> Iterator[Change]:
    for order in orders:
        yield from with_options(parts, **{name: order})


def rewritten(parts: Parts, rewrite: Callable[[str], str]) -> Iterator[Change]:
    if (changed := sides(parts, rewrite)) != sides(parts):
        yield Options({}, *changed)


def tokenized(parts: Parts, tokenizer: Tokenizer) -> Iterator[Change]:
    """The same metric on the tokens of a rule that it has no option for."""
    right = corpus_of(parts)
    other = Corpus(right.texts, tokenizer)
    if (other.predictions, other.references) == (right.predictions, right.references):
        return
    if isinstance(answers := parts.derivation.basis, Answers):
        yield {parts.score: Answers(answers.metric, other).score}
    else:
        yield Options({"tokenize": "none"}, *sides(parts, lambda text: " ".join(tokenizer(text))))


def in_place_of_default(parts: Parts, tokenizer: Tokenizer) -> Iterator[Change]:
    if parts.options["tokenize"] == "default":
        yield from tokenized(parts, tokenizer)


def _by_spaced_words(parts: Parts) -> Iterator[Change]:
    if any(map(has_spaced_chinese, corpus_of(parts).texts.predicted.columns[0])):
        yield from with_options(parts, tokenize="none")


def _swapped(parts: Parts) -> Iterator[Change]:
    if len(corpus_of(parts).references) == 1:
        true, predicted = sides(parts)
        swapped: Any = [references[0] for references in true]
        yield Options({}, predicted, swapped)


def _first_reference(parts: Parts) -> Iterator[Change]:
    if len(corpus_of(parts).references) > 1:
        true, predicted = sides(parts)
        first: Any = [references[0] for references in true]
        yield Options({}, first, predicted)


def _same_texts(parts: Parts, metric: str) -> Iterator[Options]:
    kept = {name: value for name, value in parts.options.items() if name != "tokenize" or "rouge" in metric}
    yield Options(kept, *sides(parts), metric=metric)


def _recounted(parts: Parts, count: Callable[[list[Ngram], set[Ngram]], int]) -> Iterator[Change]:
    """Matches by another rule, from the prediction's n-grams and the set of the references'."""
    matches = parts.find("sentence_matches", "shared_ngrams", "shared_tokens")
    if not isinstance(matches, Matches):
        return
    corpus, counts = matches.corpus, np.zeros(matches.shape, np.int64)
    for index in np.ndindex(matches.shape):
        n, references = matches.compared(index)
        known = set(chain.from_iterable(ngrams(tokens, n) for tokens in references.values()))
        counts[index] = count(list(ngrams(corpus.predictions[index[0]], n)), known)
    yield {matches: Data(counts, matches.axes)}


def _unclipped(own: list[Ngram], known: set[Ngram]) -> int:
    return sum([ngram in known for ngram in own])


def _distinct(own: list[Ngram], known: set[Ngram]) -> int:
    return len(known.intersection(own))


def slow(id: str, changes: Changes, kind: Kind = "slip") -> Mistake:
    """A mistake that reads all the texts again."""
    return extra(id, changes, kind, is_too_slow=_is_long, is_worth_waiting_for=False)


def convention(id: str, changes: Changes) -> Mistake:
    return slow(id, changes, "convention")


def given(metric: str) -> Mistake:
    return replace(neighbour(metric, _same_texts), is_too_slow=_is_long, is_worth_waiting_for=False)


OUT_OF_100 = replace(PERCENTAGE, words="out_of_100")
BY_WORDS = slow("chinese_by_words", _by_spaced_words, "other")
SWAPPED = slow("texts_swapped", _swapped)
FIRST_REFERENCE = slow("first_reference_only", _first_reference)
UNCLIPPED = slow("not_clipped", partial(_recounted, count=_unclipped))
DISTINCT = slow("repeats_counted_once", partial(_recounted, count=_distinct))
