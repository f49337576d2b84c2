"""ROUGE: how much of a reference summary a prediction shares, in n-grams or in order."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from metrics_core.derivation import Derivation
from metrics_core.engine import Constant, Symbol, total
from metrics_core.engine.ops.alignments import MATCH, Alignments, CommonSubsequence
from metrics_core.engine.ops.bit_parallel import SUBSEQUENCE
from metrics_core.engine.ops.ngrams import Matches
from metrics_core.engine.ops.tokens import Corpus, Tokenizer
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.options import require_choice
from metrics_core.inputs.texts import read_texts
from metrics_core.locales import Phrase
from metrics_core.metrics.row_means import ending_in_mean
from metrics_core.metrics.text import sentences, tokenizers
from metrics_core.metrics.text.alignment_tables import require_alignable, table_parts
from metrics_core.metrics.text.bleu import read_order
from metrics_core.metrics.text.overlap import MEASURES, Overlap
from metrics_core.metrics.text.sentences import PREDICTION, each_sample, reference_title
from metrics_core.render.steps import Lines, Part, Sentence, Span, Step

TOKENIZERS: dict[str, Tokenizer] = {
    "default": tokenizers.lowercase_words,
    "char": tokenizers.characters,
    "none": str.split,
}
MATCHES = Symbol("shared_ngrams", "m", tone="tp")
SUBSEQUENCE_LENGTH = Symbol("common_subsequence", "LCS", tone="tp")
# The usual n is taken by the length of an n-gram.
SAMPLES = Symbol("rows", "S")


def _corpus(y_true: ArrayLike, y_pred: ArrayLike, measure: str, tokenize: str) -> Corpus:
    require_choice(measure, "measure", MEASURES)
    require_choice(tokenize, "tokenize", tuple(TOKENIZERS))
    return Corpus(read_texts(y_true, y_pred), TOKENIZERS[tokenize])


def _has_other_letters(text: str) -> bool:
    return not tokenizers.has_chinese(text) and not "".join(tokenizers.lowercase_words(text)).isascii()


def _tokens_step(corpus: Corpus, tokenize: str) -> Step:
    if tokenize != "default":
        rule = Phrase(f"sentences.rule.{tokenize}"), Phrase("sentences.case.kept")
        chinese = "chinese_unsplit" if tokenize == "none" else ""
        return sentences.tokens_step(corpus, rule, *sentences.script_notices(corpus, chinese))
    return sentences.tokens_step(
        corpus,
        Phrase("sentences.rule.rouge"),
        *sentences.script_notices(corpus, "chinese_rouge"),
        *sentences.text_notice("rouge_other_letters", corpus, _has_other_letters),
    )


def _averaged(
    metric: str, overlap: Overlap, matching: Callable[[], Iterable[Step]], n: int, options: dict[str, object]
) -> Derivation:
    corpus, measure = overlap.corpus, str(options["measure"])
    average = total(overlap.measure(measure), corpus.rows) / Constant(corpus.rows.size).named(SAMPLES)
    score = average.named(Symbol(metric, "ROUGE", is_ratio=True))

    def steps() -> Iterator[Step]:
        yield _tokens_step(corpus, str(options["tokenize"]))
        yield from matching()
        unit = Phrase("rouge.tokens") if n == 1 else Phrase("rouge.ngrams", n=n)
        for name, count in ("recall", overlap.reference), ("precision", overlap.predicted):
            if measure in (name, "fmeasure"):
                nothing = sentences.rows_notice(f"rouge_no_{name}", corpus, count.values() == 0, unit=unit)
                yield Step(f"rouge.{name}", Lines(overlap.measure(name)), *nothing, unit=unit)
        if measure == "fmeasure":
            yield Step("rouge.f1", Lines(overlap.f1), *overlap.zero_notices())

    def explain() -> list[Step]:
        return ending_in_mean(steps(), "rouge.mean", score, corpus.rows, None)

    return Derivation(metric, score, corpus.rows, explain, options=options, basis=overlap)


def rouge_n_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, n: int = 1, measure: str = "fmeasure", tokenize: str = "default"
) -> Derivation:
    """ROUGE-N: the overlap of n-grams between each prediction and its reference, with no stemming.

    Args:
        y_true: The reference texts.
        y_pred: The model's texts.
        n: The number of tokens in an n-gram.
        measure: "fmeasure", "precision" or "recall".
        tokenize: "default" takes lowercased runs of letters and digits, and each Chinese character. "char"
            takes every character but white space, and "none" splits at white space.

    Returns: A `Derivation` whose `value` is the mean over the samples, from 0 to 1.

    Example:
        >>> mc.rouge_n_score(["the cat sat down"], ["the cat lay down"], n=2).exact
        Fraction(1, 3)
    """
    n = read_order(n, "n")
    corpus = _corpus(y_true, y_pred, measure, tokenize)
    matches = Matches(corpus, n).named(MATCHES)

    def matching() -> Iterator[Step]:
        parts = each_sample(corpus, lambda row: sentences.match_parts(matches, {corpus.rows: row}))
        yield Step("rouge.unigrams" if n == 1 else "rouge.matches", parts, n=n)

    options = {"n": n, "measure": measure, "tokenize": tokenize}
    return _averaged("rouge_n_score", Overlap(corpus, matches, n), matching, n, options)


def _subsequence_parts(common: CommonSubsequence, row: int) -> list[Part]:
    corpus = common.alignments.corpus
    moves = [move for move in common.alignments.path(row) if move.kind == MATCH]
    in_reference = [Span(move.i - 1, move.i, "hit") for move in moves]
    in_prediction = [Span(move.j - 1, move.j, "hit") for move in moves]
    return [
        Sentence(reference_title(corpus), corpus.references[0][row], in_reference),
        Sentence(PREDICTION, corpus.predictions[row], in_prediction),
        Lines(common, {corpus.rows: row}),
    ]


def rouge_l_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, measure: str = "fmeasure", tokenize: str = "default"
) -> Derivation:
    """ROUGE-L: the longest common subsequence of each prediction and its reference, against their lengths.

    Args:
        y_true: The reference texts. Each is one sequence, whatever line breaks it has.
        y_pred: The model's texts.
        measure, tokenize: As in `rouge_n_score`.

    Returns: A `Derivation` whose `value` is the mean over the samples, from 0 to 1.

    Example:
        >>> mc.rouge_l_score(["the cat sat down"], ["the cat lay down"]).value
        0.75
    """
    corpus = _corpus(y_true, y_pred, measure, tokenize)
    require_alignable(corpus)
    common = CommonSubsequence(Alignments(corpus, SUBSEQUENCE)).named(SUBSEQUENCE_LENGTH)

    def matching() -> Iterator[Step]:
        yield Step("rouge.table", each_sample(corpus, lambda row: table_parts(common.alignments, row)))
        yield Step("rouge.subsequence", each_sample(corpus, lambda row: _subsequence_parts(common, row)))

    options: dict[str, object] = {"measure": measure, "tokenize": tokenize}
    return _averaged("rouge_l_score", Overlap(corpus, common), matching, 1, options)
