"""Multiclass and multilabel scores, as averages over one-vs-rest or one-vs-one binary problems."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Protocol

import numpy as np

from metrics_core.engine import (
    Axis,
    Data,
    Divide,
    Labels,
    Line,
    Pick,
    Quantity,
    Stack,
    Sum,
    Symbol,
    each_class,
    equal,
    mean,
    one_class,
    total,
    unequal,
)
from metrics_core.inputs.scores import Scored
from metrics_core.locales import Phrase
from metrics_core.metrics.probabilities.columns import columns_step
from metrics_core.metrics.row_means import row_mean_step, weight_notices
from metrics_core.metrics.thresholds.binary_problem import POSITIVES, BinaryProblem
from metrics_core.render.steps import Lines, Part, Step, StepTable, column, heading, notice_where

PAIR_MEAN = Symbol("pair_mean", "AUC", suffix="pair", is_ratio=True)
PAIR_ROWS = Symbol("pair_rows", "n")


class BinaryResult(Protocol):
    """The `score` of one binary problem, and the `facts` that summarise its working, by heading."""

    binary_problem: BinaryProblem
    score: Quantity

    @property
    def is_undefined(self) -> bool: ...

    def facts(self) -> dict[str, Quantity]: ...

    def steps(self) -> Iterator[Step]: ...


BinaryScorer = Callable[[BinaryProblem], BinaryResult]


def _indicated(scores: Quantity, true: Quantity, weights: Quantity | None, *owner: str) -> BinaryProblem:
    return BinaryProblem(scores, true, equal(true, 0), weights, *owner)


def pooled(data: Scored, weights: Quantity | None) -> BinaryProblem:
    """The binary problem of the micro average, which pools every score of every row."""
    if not isinstance(data.true, Labels):
        return _indicated(data.scores, data.true, weights)
    classes = each_class(data.classes)
    return BinaryProblem(data.scores, equal(data.true, classes), unequal(data.true, classes), weights)


def _one_vs_rest(data: Scored, axis: Axis, position: int, weights: Quantity | None) -> BinaryProblem:
    scores, name = Line(data.scores, axis, position), axis.name(position)
    if isinstance(data.true, Labels) and axis is data.rows:
        own, classes = Pick(data.true, axis, Data(np.asarray(position), ())), each_class(data.classes)
        return BinaryProblem(scores, equal(classes, own), unequal(classes, own), None, name)
    if not isinstance(data.true, Labels):
        return _indicated(scores, Line(data.true, axis, position), weights, name)
    label = one_class(axis, position)
    return BinaryProblem(scores, equal(data.true, label), unequal(data.true, label), weights, name)


def opening_steps(data: Scored, average: str | None) -> Iterator[Step]:
    if isinstance(data.true, Labels):
        yield columns_step(data)
    if average == "micro" and not data.is_one_column:
        yield Step("multiclass.pool")


def _summary(axis: Axis, results: Sequence[BinaryResult]) -> StepTable:
    facts = [each.facts() for each in results]
    columns = [column(heading(title), Stack([each[title] for each in facts], axis)) for title in facts[0]]
    return StepTable(axis, heading(axis.kind), columns)


class OneVsRest:
    """The one-vs-rest average: a binary problem per class, or per row for `average="samples"`."""

    def __init__(
        self,
        data: Scored,
        weights: Quantity | None,
        scorer: BinaryScorer,
        symbol: Symbol,
        average: str | None,
        words: str,
    ) -> None:
        """`words` names the steps that say how each binary problem is scored."""
        by_row, self.words = average == "samples", words
        axis = self.axis = data.rows if by_row else data.classes
        self.average, self.symbol, self.weights = average, symbol, weights
        self.results = [
            scorer(_one_vs_rest(data, axis, at, None if by_row else weights)) for at in range(axis.size)
        ]
        self.each = Stack([each.score for each in self.results], axis).named(symbol)
        self.positives = Stack([each.binary_problem.positives.total for each in self.results], axis).named(
            POSITIVES
        )
        self.score: Quantity = self.each
        weighting = weights if by_row else self.positives if average == "weighted" else None
        if weighting is not None:
            # What has no weight is left out, even if its score is undefined.
            counted = None if weighting.values().all() else unequal(weighting, 0)
            self.score = Divide(total(self.each, axis, weighting, counted), Sum(weighting, axis), on_zero=0)
        elif average is not None:
            self.score = mean(self.each, axis)
        if average is not None:
            self.score.named(replace(symbol, suffix=average))

    def steps(self) -> Iterator[Step]:
        axis, id = self.axis, self.words
        is_undefined = np.array([each.is_undefined for each in self.results])
        one_sided = notice_where(f"{self.symbol.id}_one_sided", Data(is_undefined, (axis,)))
        scope = Phrase(f"multiclass.scope.{axis.kind}")
        yield Step(
            f"multiclass.{id}",
            _summary(axis, self.results),
            *weight_notices(None if self.average == "samples" else self.weights),
            scope=scope,
            weights=self.results[0].binary_problem.weighing,
        )
        outcome = Phrase("multiclass.no_average") if self.average is None else ""
        yield Step(f"multiclass.{id}_scores", Lines(self.each), *one_sided, outcome=outcome)
        if self.average == "samples":
            yield row_mean_step("multiclass.samples", self.score, self.weights)
        elif self.average is not None:
            each = Phrase(f"multiclass.each.{axis.kind}")
            yield Step(f"multiclass.{self.average}", Lines(self.score), each=each)


class OneVsOne:
    """The one-vs-one average: a binary problem per ordered pair of the classes in the truth."""

    def __init__(self, data: Scored, scorer: BinaryScorer, symbol: Symbol, average: str) -> None:
        classes, true, self.average = data.classes, data.true, average
        present = np.flatnonzero(np.bincount(true.array)).tolist()
        is_in = {c: equal(true, one_class(classes, c)) for c in present}
        pairs = list(combinations(present, 2))
        ordered_pairs = [ordered for pair in pairs for ordered in (pair, pair[::-1])]
        names = [f"{classes.name(a)} / {classes.name(b)}" for a, b in ordered_pairs]
        self.results = [
            scorer(BinaryProblem(Line(data.scores, classes, a), is_in[a], is_in[b], None, name))
            for (a, b), name in zip(ordered_pairs, names, strict=True)
        ]
        self.axis = Axis.of_labels("ordered_pair", "c", names)
        axis = Axis.of_labels("class_pair", "c", names[::2])
        self.each = Stack([each.score for each in self.results], self.axis).named(symbol)
        there, back = [
            Pick(self.each, self.axis, Data(np.arange(n, len(ordered_pairs), 2), (axis,))) for n in (0, 1)
        ]
        self.means = ((there + back) / 2).named(PAIR_MEAN)
        self.sizes = None
        if average == "weighted":
            binary_problems = [each.binary_problem for each in self.results[::2]]
            sides = [
                Stack([getattr(c, side).total for c in binary_problems], axis)
                for side in ("positives", "negatives")
            ]
            self.sizes = (sides[0] + sides[1]).named(PAIR_ROWS)
        self.score: Quantity = mean(self.means, axis, self.sizes).named(replace(symbol, suffix="ovo"))

    def steps(self) -> Iterator[Step]:
        yield Step(
            "multiclass.roc",
            _summary(self.axis, self.results),
            scope=Phrase("multiclass.scope.ordered_pair"),
            weights="",
        )
        yield Step("multiclass.roc_scores", Lines(self.each), outcome="")
        yield Step("multiclass.both_ways", Lines(self.means))
        sizes: list[Part] = [] if self.sizes is None else [Lines(self.sizes)]
        yield Step(f"multiclass.{self.average}_pairs", *sizes, Lines(self.score))
