"""Metrics that compare the model's sentences with references."""

from __future__ import annotations

from functools import partial
from typing import Any

from metrics_core.metrics.records import Example, Inputs, Metric, Option
from metrics_core.metrics.text import bleu, error_rates, rouge, sentence_programs, squad
from metrics_core.metrics.text.overlap import MEASURES

_ONE = Inputs("y_true", "y_pred", "texts")
_SEVERAL = Inputs("y_true", "y_pred", "texts", widens_by="reference")
_ROUGE_OPTIONS = (
    Option("measure", "choice", MEASURES, words="rouge_measure"),
    Option("tokenize", "choice", tuple(rouge.TOKENIZERS), words="rouge_tokenize"),
)
_metric = partial(Metric, has_slider=False, is_compared=False)


def _example(key: str, *pairs: tuple[str | list[str], str], **options: Any) -> Example:
    """`key` is a subject and an id, and names the Chinese sentences in `example_names.toml`."""
    true, predicted = map(list, zip(*pairs, strict=True))
    return Example(key.partition("_")[2], true, predicted, options, key)


_BLEU_EXAMPLES = (
    _example("bleu_starter", ("the cat sat on the mat", "the cat sat on mat"), max_ngram_order=2),
    _example("bleu_clipping", ("the cat sat on the mat", "the the the the the the"), max_ngram_order=1),
    _example("bleu_short", ("the bus is at six on most days", "the bus is at")),
    _example("bleu_paraphrase", ("the film was very good", "the movie was really great")),
    _example(
        "bleu_references",
        (["the film was very good", "this movie was really great"], "the movie was really good"),
        max_ngram_order=2,
    ),
    _example(
        "bleu_corpus",
        ("I go to the zoo by bus at ten", "I go to the zoo by bus at ten"),
        ("good morning everyone", "hello to everyone"),
        max_ngram_order=2,
    ),
)
_ANSWERS = (("the Nile", "Nile."), ("1969", "in 1969"), ("Marie Curie", "Pierre Curie"))
_REFERENCES = (
    (["carbon dioxide", "CO2"], "CO2"),
    (["the Pacific Ocean", "the Pacific"], "South Pacific"),
)

METRICS = (
    _metric(
        bleu.corpus_bleu,
        _SEVERAL,
        (
            Option("max_ngram_order", "number"),
            Option("smooth_method", "choice", bleu.SMOOTHING),
            Option("tokenize", "choice", tuple(bleu.TOKENIZERS), words="bleu_tokenize"),
            Option("lowercase", "flag"),
        ),
        _BLEU_EXAMPLES,
        ("sentences.precisions", "sentences.brevity"),
        program=sentence_programs.bleu,
        variant="BLEU-{max_ngram_order}",
    ),
    _metric(
        rouge.rouge_n_score,
        _ONE,
        (Option("n", "number", words="ngram_order"), *_ROUGE_OPTIONS),
        (
            _example("rouge_starter", ("the storm closed the old bridge", "storm closed the road")),
            _example("rouge_order", ("dogs chase cats", "cats chase dogs")),
            _example("rouge_bigrams", ("the storm closed the old bridge", "storm closed the road"), n=2),
            _example(
                "rouge_padding",
                ("sales rose", "they say sales rose again in May"),
                measure="recall",
            ),
        ),
        ("sentences.shared_ngrams",),
        variant="ROUGE-{n}",
        program=sentence_programs.rouge,
        kin="rouge",
    ),
    _metric(
        rouge.rouge_l_score,
        _ONE,
        _ROUGE_OPTIONS,
        (
            _example("subsequence_starter", ("the storm closed the old bridge", "storm closed a bridge")),
            _example("subsequence_order", ("dogs chase cats", "cats chase dogs")),
            _example("subsequence_clauses", ("Sales rose. Costs fell.", "Costs fell. Sales rose.")),
        ),
        ("sentences.subsequence",),
        program=sentence_programs.rouge,
        kin="rouge",
    ),
    _metric(
        error_rates.wer,
        _ONE,
        (Option("tokenize", "choice", tuple(error_rates.TOKENIZERS), words="wer_tokenize"),),
        (
            _example("wer_starter", ("please turn on the kitchen light", "turn on the chicken light now")),
            _example("wer_above_one", ("recognise speech", "wreck a nice beach")),
            _example("wer_punctuation", ("Hello, how are you doing today?", "hello how are you doing today")),
            _example(
                "wer_pooled",
                ("stop", "shop"),
                ("play a song for us in the car now", "play a song for us in the car now"),
            ),
        ),
        ("sentences.edits",),
        higher_is_better=False,
        program=sentence_programs.wer,
        kin="error_rates",
    ),
    _metric(
        error_rates.cer,
        _ONE,
        (),
        (
            _example("cer_starter", ("kitten", "sitting")),
            _example("cer_one_letter", ("meet at noon", "meat at noon")),
            _example("cer_spaces", ("a part", "apart")),
        ),
        ("sentences.edits",),
        higher_is_better=False,
        program=sentence_programs.cer,
        kin="error_rates",
    ),
    _metric(
        squad.squad_exact_match,
        _SEVERAL,
        (),
        (
            _example("answers_starter", *_ANSWERS),
            _example("answers_references", *_REFERENCES),
            _example("answers_wording", ("four", "4"), ("New York", "New York City")),
        ),
        ("sentences.answer_tokens",),
        program=sentence_programs.exact_match,
        kin="squad",
    ),
    _metric(
        squad.squad_f1_score,
        _SEVERAL,
        (),
        (
            _example("overlap_starter", ("the Great Barrier Reef", "A coral reef.")),
            _example("overlap_partial", *_ANSWERS),
            _example("overlap_references", *_REFERENCES),
            _example("overlap_unanswerable", ("", ""), ("", "in 1969")),
        ),
        ("sentences.answer_tokens",),
        program=sentence_programs.answer_f1,
        kin="squad",
    ),
)
