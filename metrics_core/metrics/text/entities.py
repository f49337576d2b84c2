"""The F1 score of named entities, each of which is right or wrong as a whole."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import Array, Axis, Cell, Divide, Quantity, Symbol, mean, total
from metrics_core.engine.ops.entities import Entities, EntityCount
from metrics_core.engine.ops.restated import Restated
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.options import require_choice
from metrics_core.inputs.tags import TaggedSentences, read_tags
from metrics_core.locales import Phrase
from metrics_core.metrics.labels.formulas import harmonic_mean
from metrics_core.render.steps import Each, Lines, Notice, Part, Sentence, Span, Step, StepTable, column

AVERAGES = ("micro", "macro", "weighted")
MODES = (None, "strict")

# With more sentences than this, only the one in focus is shown with its entities.
_MOST_SHOWN = 12

CORRECT = Symbol("entity_tp", "TP", tone="tp")
SPURIOUS = Symbol("entity_fp", "FP", tone="fp")
MISSED = Symbol("entity_fn", "FN", tone="fn")
SUPPORT = Symbol("entity_support", "n")
PRECISION = Symbol("entity_precision", "P", is_ratio=True)
RECALL = Symbol("entity_recall", "R", is_ratio=True)
F1 = Symbol("entity_f1", "F1", is_ratio=True)


@dataclass(frozen=True, slots=True)
class Matching:
    """Both sides' entities, and whether each has a match on the other side."""

    data: TaggedSentences
    true: Entities
    predicted: Entities
    is_found: Array
    is_correct: Array

    @classmethod
    def of(cls, data: TaggedSentences, true: Entities, predicted: Entities) -> Matching:
        return cls(data, true, predicted, true.are_among(predicted), predicted.are_among(true))


def matched(data: TaggedSentences, mode: str | None) -> Matching:
    sides = [Entities.of(data.true), Entities.of(data.predicted)]
    return Matching.of(data, *([side.where(~side.is_stray) for side in sides] if mode else sides))


class Scores:
    """The counts and ratios: for each type along `types`, or else of all the entities together."""

    def __init__(self, matching: Matching, average: str) -> None:
        data, true, predicted = matching.data, matching.true, matching.predicted
        self.matching, self.listed, self.types = matching, np.zeros(0, np.intp), None
        if average != "micro" and len(true.first) + len(predicted.first):
            self.listed = np.flatnonzero(np.bincount(np.append(true.types, predicted.types)))
            self.types = Axis.of_labels("class", "c", [data.types[code] for code in self.listed.tolist()])
        self.tp = tp = self._count(predicted.where(matching.is_correct), CORRECT)
        self.fp = fp = self._count(predicted.where(~matching.is_correct), SPURIOUS)
        self.fn = fn = self._count(true.where(~matching.is_found), MISSED)
        self.precision = p = Divide(tp, tp + fp, on_zero=0).named(PRECISION)
        self.recall = r = Divide(tp, tp + fn, on_zero=0).named(RECALL)
        in_counts = Divide(2 * tp, 2 * tp + fp + fn, on_zero=math.nan)
        self.f1 = Restated(tp > 0, harmonic_mean(p, r), in_counts).named(F1)
        self.support = (tp + fn).named(SUPPORT) if average == "weighted" else None
        self.score: Quantity = self.f1
        if self.types:
            self.score = self._averaged(self.types).named(replace(F1, suffix=average))

    def _count(self, entities: Entities, symbol: Symbol) -> EntityCount:
        data = self.matching.data
        return EntityCount(entities, (data.true, data.predicted), self.types, self.listed).named(symbol)

    def _averaged(self, types: Axis) -> Quantity:
        if self.support is None:
            return mean(self.f1, types)
        return Divide(total(self.f1, types, self.support), total(self.support, types), on_zero=0)

    def cell(self, count: Quantity, type: int) -> Cell:
        """The number that an entity of some type is counted in."""
        return Cell(count, {self.types: int(np.searchsorted(self.listed, type))} if self.types else {})


def entity_f1_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    average: str = "micro",
    mode: str | None = None,
    tokens: ArrayLike = None,
) -> Derivation:
    """The F1 score of named entities. One is correct only if its start, end and type all match.

    Args:
        y_true, y_pred: A list of tags for each sentence, such as `["B-PER", "I-PER", "O"]`.
        average: "micro" pools all the entities; "macro" and "weighted" average the F1 of each type.
        mode: With None, an I- tag that continues nothing begins an entity. "strict" ignores such a run.
        tokens: The words of each sentence, for the working to show.

    Returns: A `Derivation` whose `value` is from 0 to 1, or NaN if neither side has an entity.

    Example:
        >>> mc.entity_f1_score([["B-PER", "I-PER", "B-LOC"]], [["B-PER", "O", "B-LOC"]]).value
        0.5
    """
    require_choice(average, "average", AVERAGES)
    require_choice(mode, "mode", MODES)
    data = read_tags(y_true, y_pred, tokens, is_strict=mode is not None)
    scores = Scores(matched(data, mode), average)
    options = {"average": average, "mode": mode}
    return Derivation(
        "entity_f1_score",
        scores.score,
        data.rows,
        lambda: _steps(scores, mode),
        options=options,
        basis=scores,
    )


def _steps(scores: Scores, mode: str | None) -> Iterator[Step]:
    data, counts = scores.matching.data, (scores.tp, scores.fp, scores.fn)
    sentences = Each(data.rows, lambda row: _sentences(scores, row), most=_MOST_SHOWN)
    yield Step("entities.spans", Phrase("entities.spans.match"), sentences, *_stray_notices(data, mode))
    if scores.types:
        columns = [
            column(Phrase(f"entities.heading.{n}"), c)
            for n, c in zip(("tp", "fp", "fn"), counts, strict=True)
        ]
        yield Step("entities.counts", StepTable(scores.types, Phrase("entities.heading.type"), columns))
    else:
        yield Step("entities.counts", *map(Lines, counts))
    tp, fp, fn = [count.values() for count in counts]
    undefined = [Notice("no_entities_counted")] if ((tp + fp) * (tp + fn) == 0).any() else []
    yield Step("entities.ratios", Lines(scores.precision), Lines(scores.recall), *undefined)
    yield Step("entities.f1", Lines(scores.f1), *([] if (tp + fp + fn).any() else [Notice("no_entities")]))
    if scores.types and scores.support:
        yield Step("entities.weighted", Lines(scores.support), Lines(scores.score))
    elif scores.types:
        yield Step("entities.macro", Lines(scores.score))


def _stray_notices(data: TaggedSentences, mode: str | None) -> Iterator[Notice]:
    sides = [Entities.of(tags) for tags in (data.true, data.predicted)]
    if rows := sorted({row for side in sides for row in side.rows[side.is_stray].tolist()}):
        id = "stray_tag_ignored" if mode else "stray_tag"
        yield Notice(id, {"where": data.rows.listing(rows)}, [row + 1 for row in rows])


def words_of(data: TaggedSentences, row: int) -> Sequence[str]:
    """A sentence's words, or else their numbers."""
    return list(map(str, data.words[row] if data.words else range(1, len(data.true.sentences[row]) + 1)))


def _sentences(scores: Scores, row: int) -> list[Part]:
    matching, data = scores.matching, scores.matching.data
    words, offset = words_of(data, row), data.true.starts.item(row)

    def sentence(side: str, entities: Entities, is_matched: Array, unmatched: Quantity) -> Sentence:
        spans = []
        for n in entities.in_row(row):
            type, is_hit = entities.types.item(n), is_matched.item(n)
            cell = scores.cell(scores.tp if is_hit else unmatched, type)
            first, stop = entities.first.item(n) - offset, entities.stop.item(n) - offset
            spans.append(Span(first, stop, "hit" if is_hit else "miss", data.types[type], cell))
        title, tags = Phrase(f"entities.side.{side}", row=row + 1), entities.tags.sentences[row]
        return Sentence(title, words, spans, tags.__getitem__, Phrase("entities.heading.tag"))

    return [
        sentence("true", matching.true, matching.is_found, scores.fn),
        sentence("predicted", matching.predicted, matching.is_correct, scores.fp),
    ]
