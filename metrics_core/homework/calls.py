"""The call of a metric that answers a question about a table."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from metrics_core.engine import Node
from metrics_core.homework.plan import Question, Rows, Situation, Table, tallied
from metrics_core.homework.solution import Solution, Words
from metrics_core.inputs.counts import Counts, from_counts
from metrics_core.locales import Phrase, plain
from metrics_core.practice.variations import call_key
from metrics_core.registry import SCORES, Example, Metric

# The metrics along each curve's two axes.
CURVES = {
    "roc_curve": ("false_positive_rate", "recall_score"),
    "precision_recall_curve": ("recall_score", "precision_score"),
}
_INPUTS = {"rows": "classes", "matrix": "classes", "ranking": "relevance"}
Options = tuple[tuple[str, Any], ...]


def suits(metric: Metric, kind: str) -> bool:
    """Whether a metric can be asked about this kind of table. One of classes suits scores at a threshold."""
    inputs = metric.inputs
    if not metric.is_score or inputs.third or metric.handout:
        return False
    # Of two classes, the top two are always right.
    if metric.name == "top_k_accuracy_score":
        return False
    if kind == "ranking" and inputs.widens_by != "item":
        return False
    return inputs.kind == _INPUTS.get(kind, kind) or (kind == "scores" and inputs.kind == "classes")


def as_lists(value: Any) -> Any:
    return [as_lists(item) for item in value] if isinstance(value, tuple) else value


def as_tuples(value: Any) -> Any:
    return tuple([as_tuples(item) for item in value]) if isinstance(value, list | tuple) else value


def positive_of(situation: Situation, question: Question) -> int | None:
    return situation.positive if question.positive is None else question.positive


def counts_at(table: Table, positive: int, threshold: float, is_strict: bool = False) -> Rows:
    """The confusion matrix of scores that favour the `positive` of two classes."""
    is_positive = [score > threshold if is_strict else score >= threshold for score in table.predicted]
    return tallied(table.true, tuple([positive if flag else 1 - positive for flag in is_positive]), 2)


def takes_positive(metric: Metric, options: Options) -> bool:
    return "pos_label" in metric.defaults and dict(options).get("average", "binary") == "binary"


def _against_rest(counts: Rows, positive: int) -> Rows:
    tp, actual = counts[positive][positive], sum(counts[positive])
    fp = sum(row[positive] for row in counts) - tp
    return (tp, actual - tp), (fp, sum(map(sum, counts)) - actual - fp)


@lru_cache(maxsize=32)
def _table_of(counts: Rows, names: tuple[str, ...], positive: str | None) -> Counts:
    """The parts of a problem share one table, which is then read once."""
    return from_counts(counts, names, positive=positive)


def counted_call(
    metric: Metric, options: Options, counts: Rows, names: tuple[str, ...], positive: int | None, lang: str
) -> Example:
    given = {name: as_lists(value) for name, value in options}
    name = None if positive is None else names[positive]
    if takes_positive(metric, options) and positive is not None:
        given["pos_label"] = name
        if len(names) > 2:
            counts = _against_rest(counts, positive)
            names = names[positive], plain(Phrase("homework.rest", name=name), lang)
    elif "weights" in given or "cost_matrix" in given:
        given["labels"] = list(names)
    sides: tuple[Any, Any] = _table_of(counts, names, name if len(names) == 2 else None)
    return Example("problem", *sides, given)


def listed_call(
    metric: Metric, options: Options, table: Table, names: tuple[str, ...], positive: int | None
) -> Example:
    given = {name: as_lists(value) for name, value in options}
    if table.kind == "ranking":
        scores = [list(range(len(row), 0, -1)) for row in table.cells]
        return Example("problem", as_lists(table.cells), scores, given)
    if table.kind == "numbers":
        return Example("problem", list(table.true), list(table.predicted), given)
    if positive is not None and "pos_label" in metric.defaults:
        given["pos_label"] = names[positive]
    return Example("problem", [names[label] for label in table.true], list(table.predicted), given)


class Solver:
    """Answers the questions of one situation in one language."""

    def __init__(self, situation: Situation, lang: str) -> None:
        self.situation, self.lang, self.names = situation, lang, situation.class_names(lang)
        # Small tables have few matrices between them, and a table is solved when drawn and again when set.
        self.counted = lru_cache(maxsize=128)(self._counted)
        self._calls: Callable[..., dict[str, Node]] = lru_cache(maxsize=32)(lambda *table: {})
        self._words = defaultdict[object, Words](dict)
        self._listed = lru_cache(maxsize=32)(self._from_samples)

    def _counted(self, name: str, options: Options, counts: Rows, positive: int | None) -> Solution:
        call = counted_call(SCORES[name], options, counts, self.names, positive, self.lang)
        derivation = SCORES[name].solve(call)
        # One part's answer is a mistake in another, and their other mistakes overlap too.
        calls = self._calls(counts, positive, "pos_label" in call.options and len(self.names) > 2)
        calls[call_key(SCORES[name], call.options)] = derivation.score
        return Solution(derivation, self.lang, calls, self._words[name, options, positive])

    def _from_samples(self, name: str, options: Options, table: Table) -> Solution:
        call = listed_call(SCORES[name], options, table, self.names, self.situation.positive)
        return Solution(SCORES[name].solve(call), self.lang, words=self._words[name, options])

    def counts(self, table: Table, threshold: float | None = None, is_strict: bool = False) -> Rows:
        if threshold is None:
            return table.counts(len(self.names))
        return counts_at(table, self.situation.positive or 0, threshold, is_strict)

    def solve(self, question: Question, table: Table, is_strict: bool = False) -> Solution:
        """The solution of a question that asks for a metric."""
        if SCORES[question.name].inputs.kind != "classes":
            return self._listed(question.name, question.options, table)
        counts = self.counts(table, next(iter(question.thresholds), None), is_strict)
        return self.counted(question.name, question.options, counts, positive_of(self.situation, question))

    def point(
        self, question: Question, table: Table, threshold: float, is_strict: bool = False
    ) -> list[Solution]:
        """A curve's two coordinates at one threshold."""
        counts = self.counts(table, threshold, is_strict)
        return [self.counted(name, (), counts, self.situation.positive) for name in CURVES[question.name]]

    def points(self, question: Question, table: Table) -> dict[float, list[Solution]]:
        thresholds = question.thresholds or sorted(set(table.predicted), reverse=True)
        return {threshold: self.point(question, table, threshold) for threshold in thresholds}
