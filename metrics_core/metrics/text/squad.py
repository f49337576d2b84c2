"""SQuAD's exact match and F1, which compare short answers after normalising them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from metrics_core.derivation import Derivation
from metrics_core.engine import Axis, Data, Largest, Position, Quantity, Symbol, mean
from metrics_core.engine.ops.ngrams import Matches
from metrics_core.engine.ops.tokens import Corpus, SameTokens
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.texts import MOST_REFERENCES, read_texts
from metrics_core.locales import Label, Phrase
from metrics_core.metrics.row_means import ending_in_mean
from metrics_core.metrics.text import sentences, tokenizers
from metrics_core.metrics.text.overlap import Overlap
from metrics_core.metrics.text.sentences import PREDICTION, each_sample, reference_title
from metrics_core.render.steps import Each, Lines, Part, Sentence, Span, Step, StepColumn, StepTable

SAME = Symbol("same_answer", "same", is_ratio=True)
BEST_MATCH = Symbol("best_same_answer", "best", is_ratio=True)
SHARED = Symbol("shared_tokens", "m", tone="tp")
BEST_F1 = Symbol("best_overlap_f1", "best", is_ratio=True)
_SCORES = {"squad_exact_match": "EM", "squad_f1_score": "F1"}
_STAGES = {"given": str, **tokenizers.NORMALISATION}


def _stages(text: str) -> list[object]:
    shown: list[object] = []
    for stage in _STAGES.values():
        text = stage(text)
        shown.append(Label(" ".join(text.split())) if text.strip() else Phrase("words.no_tokens"))
    return shown


class Answers:
    """The graph of either metric. `each` scores a prediction against one reference."""

    def __init__(self, metric: str, corpus: Corpus) -> None:
        self.metric, self.corpus, self.rows = metric, corpus, corpus.rows
        self.matches = Matches(corpus, 1).named(SHARED)
        self.overlap = (
            None if metric == "squad_exact_match" else Overlap(corpus, self.matches, empty_agree=True)
        )
        self.each: Quantity = self.overlap.f1 if self.overlap else SameTokens(corpus).named(SAME)
        self.best = self.each
        if references := self.each.axes[1:]:
            present = None if corpus.texts.present is None else Data(corpus.texts.present, self.each.axes)
            self.best = Largest(self.each, references[0], present).named(
                BEST_F1 if self.overlap else BEST_MATCH
            )
        self.score = mean(self.best, self.rows).named(Symbol(metric, _SCORES[metric], is_ratio=True))

    def _pairs(self, row: int) -> list[Position]:
        """The cell of `each` for every reference that a sample has."""
        places = self.corpus.texts.references_of(row)
        return [dict(zip(self.each.axes, (row, place), strict=False)) for place in places]

    def _normalisation(self, row: int) -> list[Part]:
        corpus, texts = self.corpus, self.corpus.texts
        given = [(reference_title(corpus, n), texts.true.columns[n][row]) for n in texts.references_of(row)]
        given.append((PREDICTION, texts.predicted.columns[0][row]))
        names = [Phrase(f"squad.stage.{stage}") for stage in _STAGES]
        columns = [
            StepColumn(Phrase("squad.stage.title"), names.__getitem__, is_given=True),
            *[StepColumn(title, _stages(text).__getitem__) for title, text in given],
        ]
        return [StepTable(Axis("stage", "", len(_STAGES)), None, columns)]

    def _comparison(self, row: int) -> list[Part]:
        corpus, parts = self.corpus, list[Part]()
        for place, at in zip(corpus.texts.references_of(row), self._pairs(row), strict=True):
            tokens = corpus.predictions[row]
            verdict = Span(0, len(tokens), "hit" if self.each.number(at) else "miss")
            parts.append(Sentence(reference_title(corpus, place), corpus.references[place][row]))
            parts += Sentence(PREDICTION, tokens, [verdict]), Lines(self.each, at)
        return parts

    def _lines(self, *quantities: Quantity) -> Each:
        return Each(
            self.rows, lambda row: [Lines(each, at) for at in self._pairs(row) for each in quantities]
        )

    def _f1_steps(self, overlap: Overlap) -> Iterable[Step]:
        def shared(row: int) -> list[Part]:
            return [part for at in self._pairs(row) for part in sentences.match_parts(self.matches, at)]

        yield Step("squad.shared", each_sample(self.corpus, shared))
        yield Step("squad.ratios", self._lines(overlap.precision, overlap.recall))
        yield Step("squad.f1", self._lines(overlap.f1), *overlap.zero_notices())

    def _steps(self) -> Iterator[Step]:
        corpus = self.corpus
        is_empty = [
            not tokens or not all(corpus.references[n][row] for n in corpus.texts.references_of(row))
            for row, tokens in enumerate(corpus.predictions)
        ]
        yield Step(
            "squad.normalise",
            each_sample(corpus, self._normalisation),
            *sentences.script_notices(corpus, "chinese_squad"),
            *sentences.rows_notice("empty_answer", corpus, is_empty),
        )
        if self.overlap:
            yield from self._f1_steps(self.overlap)
        else:
            yield Step("squad.compare", each_sample(corpus, self._comparison))
        if self.best is not self.each:
            yield Step("squad.best", Lines(self.best))

    def derivation(self) -> Derivation:
        def explain() -> list[Step]:
            return ending_in_mean(self._steps(), "squad.mean", self.score, self.rows, None)

        return Derivation(self.metric, self.score, self.rows, explain, basis=self)


def _scored(metric: str, y_true: ArrayLike, y_pred: ArrayLike) -> Derivation:
    corpus = Corpus(read_texts(y_true, y_pred, MOST_REFERENCES), tokenizers.normalised_answer)
    return Answers(metric, corpus).derivation()


def squad_exact_match(y_true: ArrayLike, y_pred: ArrayLike) -> Derivation:
    """Exact match: the proportion of answers that equal a reference, but for case, punctuation and articles.

    Args:
        y_true: The right answer to each question, or a list of right answers to each.
        y_pred: The model's answers.

    Returns: A `Derivation` whose `value` is from 0 to 1.

    Example:
        >>> mc.squad_exact_match(["the Nile", "1969"], ["Nile.", "in 1969"]).value
        0.5
    """
    return _scored("squad_exact_match", y_true, y_pred)


def squad_f1_score(y_true: ArrayLike, y_pred: ArrayLike) -> Derivation:
    """SQuAD's F1: the overlap of tokens between a normalised answer and its best reference.

    Args:
        y_true, y_pred: As in `squad_exact_match`. Two empty answers agree, and score 1.

    Returns: A `Derivation` whose `value` is the mean over the questions, from 0 to 1.

    Example:
        >>> mc.squad_f1_score(["the cat sat down"], ["the cat lay down"]).exact
        Fraction(2, 3)
    """
    return _scored("squad_f1_score", y_true, y_pred)
