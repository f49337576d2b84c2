"""Word and character error rates: the edits that turn the references into the predictions."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from metrics_core.derivation import Derivation
from metrics_core.engine import Cell, Divide, Sum, Symbol
from metrics_core.engine.ops.alignments import (
    DELETION,
    INSERTION,
    MATCH,
    SUBSTITUTION,
    Alignments,
    EditDistance,
    Edits,
)
from metrics_core.engine.ops.bit_parallel import EDITS
from metrics_core.engine.ops.tokens import Corpus, Length, Tokenizer
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.options import require_choice
from metrics_core.inputs.texts import read_texts
from metrics_core.locales import Label, Phrase
from metrics_core.metrics.text.alignment_tables import require_alignable, table_parts
from metrics_core.metrics.text.sentences import (
    PREDICTION,
    each_sample,
    reference_title,
    script_notices,
    tokens_step,
)
from metrics_core.metrics.text.tokenizers import split_chinese
from metrics_core.render.steps import Lines, Notice, Part, Sentence, Span, Step, visible

TOKENIZERS: dict[str, Tokenizer] = {"default": split_chinese, "none": str.split}
_EDITS = {
    SUBSTITUTION: Symbol("substitutions", "S", tone="error"),
    DELETION: Symbol("deletions", "D", tone="error"),
    INSERTION: Symbol("insertions", "I", tone="error"),
}
DISTANCE = Symbol("edit_distance", "E", tone="error")
LENGTH = Symbol("reference_tokens", "N", tone="true")
_RATES = {metric: Symbol(metric, metric.upper(), is_ratio=True) for metric in ("wer", "cer")}


class ErrorRate:
    """The graph of WER or CER, which differ only in their tokens."""

    def __init__(self, metric: str, corpus: Corpus) -> None:
        require_alignable(corpus)
        self.metric, self.corpus, self.alignments = metric, corpus, Alignments(corpus, EDITS)
        self.edits = {kind: Edits(self.alignments, kind).named(symbol) for kind, symbol in _EDITS.items()}
        self.distance = EditDistance(*self.edits.values()).named(DISTANCE)
        self.length = Length(corpus.texts.true, corpus.references).named(LENGTH)
        totals = Sum(self.distance, corpus.rows), Sum(self.length, corpus.rows)
        self.score = Divide(*totals, on_zero=float("nan")).named(_RATES[metric])

    def _alignment(self, row: int) -> list[Part]:
        corpus, path, at = self.corpus, self.alignments.path(row), {self.corpus.rows: row}
        above = ["" if kind == INSERTION else corpus.references[0][row][i - 1] for kind, i, _ in path]
        below = ["" if kind == DELETION else corpus.predictions[row][j - 1] for kind, _, j in path]
        spans = [
            Span(place, place + 1, "miss", kind, Cell(self.edits[kind], at))
            for place, (kind, _, _) in enumerate(path)
            if kind != MATCH
        ]
        line = Sentence(reference_title(corpus), above, spans, lambda n: Label(visible(below[n])), PREDICTION)
        return [line, Lines(self.distance, at)]

    def steps(self, rule: str, chinese: str) -> Iterator[Step]:
        corpus, rate = self.corpus, self.score.number({})
        yield tokens_step(corpus, Phrase(f"sentences.rule.{rule}"), *script_notices(corpus, chinese))
        yield Step("edits.table", each_sample(corpus, lambda row: table_parts(self.alignments, row)))
        yield Step("edits.alignment", each_sample(corpus, self._alignment))
        notices = [] if rate <= 1 else [Notice("error_rate_above_one" if rate > 1 else "no_reference_tokens")]
        pooled = Phrase("edits.pooled") if corpus.rows.size > 1 else ""
        yield Step(f"edits.{self.metric}", Lines(self.score), *notices, pooled=pooled)

    def derivation(self, rule: str, chinese: str = "", **options: object) -> Derivation:
        explain = partial(self.steps, rule, chinese)
        return Derivation(self.metric, self.score, self.corpus.rows, explain, options=options, basis=self)


def wer(y_true: ArrayLike, y_pred: ArrayLike, *, tokenize: str = "default") -> Derivation:
    """Word error rate: the fewest word edits over all the samples, divided by the words of the references.

    Args:
        y_true: The reference transcripts. Case and punctuation count.
        y_pred: The model's transcripts.
        tokenize: "default" splits at white space and around each Chinese character. "none" splits only at
            white space, for Chinese that is already divided into words.

    Returns: A `Derivation` whose `value` is 0 or more, or NaN if the references have no words.

    Example:
        >>> mc.wer(["the cat sat down"], ["the cat lay down"]).value
        0.25
    """
    require_choice(tokenize, "tokenize", tuple(TOKENIZERS))
    rate = ErrorRate("wer", Corpus(read_texts(y_true, y_pred), TOKENIZERS[tokenize]))
    rule, chinese = ("wer", "chinese_wer") if tokenize == "default" else ("none", "chinese_unsplit")
    return rate.derivation(rule, chinese, tokenize=tokenize)


def cer(y_true: ArrayLike, y_pred: ArrayLike) -> Derivation:
    """Character error rate: the fewest character edits, divided by the characters of the references.

    Args:
        y_true: The reference texts. Case, punctuation and the spaces inside a text count.
        y_pred: The model's texts.

    Returns: A `Derivation` whose `value` is 0 or more, or NaN if the references are empty.

    Example:
        >>> mc.cer(["the cat sat down"], ["the cat lay down"]).value
        0.125
    """
    return ErrorRate("cer", Corpus(read_texts(y_true, y_pred), str.strip)).derivation("cer")
