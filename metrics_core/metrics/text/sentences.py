"""The parts of a working that the metrics of sentences share: tokens, and matching n-grams."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from metrics_core.engine import Array, Cell, Data, Position
from metrics_core.engine.ops.ngrams import Matches, NgramTable, ngrams
from metrics_core.engine.ops.tokens import Corpus, Tokens
from metrics_core.locales import Label, Phrase
from metrics_core.metrics.text.tokenizers import has_chinese, has_spaced_chinese
from metrics_core.render.steps import (
    Each,
    Lines,
    Notice,
    Part,
    Sentence,
    Span,
    Step,
    StepColumn,
    StepTable,
    column,
    heading,
    notice_where,
)

# With more samples than this, only the one in focus is worked token by token.
MOST_WORKED = 3
# These notices speak of Chinese that has no spaces.
_OF_UNSPACED = ("chinese_bleu", "chinese_rouge")
PREDICTION = Phrase("sentences.prediction")


def reference_title(corpus: Corpus, place: int = 0) -> Phrase:
    if len(corpus.references) == 1:
        return Phrase("sentences.reference")
    return Phrase("sentences.nth_reference", number=place + 1)


def each_sample(corpus: Corpus, parts: Callable[[int], Sequence[Part]]) -> Each:
    size = corpus.rows.size

    def titled(row: int) -> list[Part]:
        title = Phrase(f"sentences.{'sample' if size <= MOST_WORKED else 'one_of'}", row=row + 1, rows=size)
        return [*([title] if size > 1 else []), *parts(row)]

    return Each(corpus.rows, titled, MOST_WORKED)


def rows_notice(id: str, corpus: Corpus, flags: Array | Sequence[bool], **facts: object) -> list[Notice]:
    return notice_where(id, Data(np.asarray(flags), (corpus.rows,)), **facts)


def text_notice(id: str, corpus: Corpus, is_flagged: Callable[[str], bool]) -> list[Notice]:
    """A notice that names the samples with such a text. Plain ASCII is never one."""
    columns = *corpus.texts.true.columns, *corpus.texts.predicted.columns
    flags = [[not text.isascii() and is_flagged(text) for text in texts] for texts in columns]
    return rows_notice(id, corpus, np.any(flags, axis=0))


def script_notices(corpus: Corpus, chinese: str) -> list[Notice]:
    """`chinese` is the id of what to say about Chinese text, if anything."""
    spaced = text_notice("chinese_spaced", corpus, has_spaced_chinese) if chinese in _OF_UNSPACED else []
    return [
        *(spaced or (text_notice(chinese, corpus, has_chinese) if chinese else [])),
        *text_notice("decomposed_text", corpus, lambda text: not unicodedata.is_normalized("NFC", text)),
    ]


def tokens_step(corpus: Corpus, rule: object, *notices: Notice) -> Step:
    def parts(row: int) -> list[Part]:
        references = [
            Sentence(reference_title(corpus, place), corpus.references[place][row])
            for place in corpus.texts.references_of(row)
        ]
        return [*references, Sentence(PREDICTION, corpus.predictions[row])]

    return Step("sentences.tokens", each_sample(corpus, parts), *notices, rule=rule)


def matched(table: NgramTable, tokens: Tokens) -> Iterator[tuple[int | None, bool]]:
    """For each n-gram of a text: its place in the table, and whether it is among those that count."""
    left = Counter(dict(enumerate(table.clipped.values().tolist())))
    for ngram in ngrams(tokens, table.n):
        place = table.places.get(ngram)
        yield place, place is not None and left[place] > 0
        if place is not None:
            left[place] -= 1


def _ngram_line(title: Phrase, table: NgramTable, tokens: Tokens) -> Sentence:
    spans, limits = [], table.limit.values()
    for start, (place, counts) in enumerate(matched(table, tokens)):
        if place is not None and (counts or title is PREDICTION):
            label = Phrase("sentences.clipped") if limits[place] and not counts else None
            cell = Cell(table.clipped, {table.axis: place})
            spans.append(Span(start, start + 1, "hit" if counts else "miss", label, cell))
    return Sentence(title, [" ".join(ngram) for ngram in ngrams(tokens, table.n)], spans)


def _clipping_table(table: NgramTable) -> StepTable:
    columns = [
        StepColumn(heading("ngram", n=table.n), lambda place: Label(table.axis.name(place)), is_given=True),
        column(heading("ngram_in_prediction"), table.count),
        column(heading("in_reference" if len(table.references) == 1 else "in_one_reference"), table.limit),
        column(heading("clipped_count"), table.clipped),
    ]
    return StepTable(table.axis, None, columns)


def match_parts(matches: Matches, at: Position) -> list[Part]:
    """The n-grams of both texts with those that match, their counts if any repeats, and the total."""
    table, corpus = matches.table(at), matches.corpus
    parts: list[Part] = [
        _ngram_line(reference_title(corpus, place), table, tokens)
        for place, tokens in table.references.items()
    ]
    parts.append(_ngram_line(PREDICTION, table, table.prediction))
    if (table.count.values() > 1).any():
        parts.append(_clipping_table(table))
    return [*parts, Lines(matches, at)]
