"""The working of ROC AUC for one binary problem: the whole or partial area under its curve, and its pairs."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from metrics_core.engine import (
    Cell,
    Constant,
    Divide,
    Quantity,
    Sum,
    Symbol,
    Where,
    square,
)
from metrics_core.locales import Phrase
from metrics_core.metrics.row_means import weight_column, weight_notices
from metrics_core.metrics.thresholds.areas import AREA, STRIP, trapezoid
from metrics_core.metrics.thresholds.binary_problem import BinaryProblem, Strips
from metrics_core.metrics.thresholds.tables import counting_step, rates_step, score_column
from metrics_core.render.steps import Lines, Notice, Part, Step, StepTable, count_column, heading

AUC = Symbol("auc", "AUC", is_ratio=True)
BEATEN = Symbol("beaten", "b")
LEVEL = Symbol("level", "e")
ORDERED = Symbol("ordered_pairs", "C", tone="tp")
TIED = Symbol("tied_pairs", "T")
EDGE = Symbol("edge_height", "h", is_ratio=True)


class Area:
    """The area under a binary problem's ROC curve, up to a false positive rate of `limit` if given."""

    def __init__(self, binary_problem: BinaryProblem, limit: Quantity | None = None) -> None:
        counts, owner = binary_problem.by_threshold, binary_problem.owner
        rates = counts.fpr.values()
        is_wide = rates[1:] != rates[:-1]
        ends = np.flatnonzero(is_wide if limit is None else is_wide & (rates[:-1] < limit.values())) + 1
        curve = Strips(counts.axis, ends)
        strips, left, right = curve.axis, curve.start(counts.fpr), curve.end(counts.fpr)
        low, high = curve.start(counts.tpr), curve.end(counts.tpr)
        self.edge: Lines | None = None
        end: Quantity = right
        height: Quantity = high
        if limit is not None and right.values()[-1] > limit.values():
            edge = (low + (high - low) * ((limit - left) / (right - left))).named(EDGE.of(*owner))
            self.edge = Lines(edge, {strips: strips.size - 1})
            end, height = Where(right <= limit, right, limit), Where(right <= limit, high, edge)
        self.strips = trapezoid(end - left, low, height).named(replace(STRIP, is_ratio=True).of(*owner))
        symbol = replace(AREA, text="AUC" if limit is None else AREA.text, is_ratio=True)
        self.total = Sum(self.strips, strips).named(symbol.of(*owner))


class PairCounts:
    """The (positive, negative) pairs of a binary problem, and its AUC, under their symbols.

    For each positive, `beaten` counts the negatives below it and `level` those with the same score.
    `ordered` and `tied` are their totals.
    """

    def __init__(
        self,
        binary_problem: BinaryProblem,
        beaten: Quantity,
        level: Quantity,
        ordered: Quantity,
        tied: Quantity,
        auc: Divide,
    ) -> None:
        self.binary_problem, owner = binary_problem, binary_problem.owner
        self.axis = binary_problem.positives.axis
        self.beaten, self.level = beaten.named(BEATEN.of(*owner)), level.named(LEVEL.of(*owner))
        self.ordered, self.tied = ordered.named(ORDERED.of(*owner)), tied.named(TIED.of(*owner))
        self.score: Quantity = auc.named(AUC.of(*owner))
        self.is_undefined = not auc.bottom.values()

    @property
    def has_ties(self) -> bool:
        return bool(self.level.values().any())

    def facts(self) -> dict[str, Quantity]:
        return {
            "positives": self.binary_problem.positives.total,
            "negatives": self.binary_problem.negatives.total,
            "ordered_pairs": self.ordered,
            "tied_pairs": self.tied,
        }

    def steps(self) -> Iterator[Step]:
        binary_problem, positives = self.binary_problem, self.binary_problem.positives
        if self.is_undefined:
            totals = Lines(positives.total), Lines(binary_problem.negatives.total)
            notices = *weight_notices(binary_problem.weights), Notice("auc_undefined")
            yield Step("roc.undefined", *totals, Lines(self.score), *notices, weights=binary_problem.weighing)
            return
        yield from _curve_steps(binary_problem)
        area = Area(binary_problem)
        yield Step("roc.area", Lines(area.strips), Phrase("roc.area.total"), Lines(area.total))
        scores = score_column(binary_problem.by_threshold, positives.scores)
        columns = [scores, count_column(heading("beaten"), self.beaten)]
        ties = [Lines(self.tied)] if self.has_ties else []
        if ties:
            columns.append(count_column(heading("level"), self.level))
        columns += [replace(weights, is_given=True) for weights in weight_column(positives.weights)]
        yield Step(
            "roc.pairs",
            StepTable(self.axis, heading(f"positive_{self.axis.kind}"), columns),
            Lines(self.ordered),
            *ties,
            Phrase("roc.pairs.proportion"),
            Lines(self.score),
            ties=Phrase("roc.pairs.ties") if ties else "",
            weights="" if binary_problem.weights is None else Phrase("roc.pairs.weights"),
        )


def _curve_steps(binary_problem: BinaryProblem) -> Iterator[Step]:
    counts = binary_problem.by_threshold
    yield counting_step(counts, "tp", "fp")
    yield rates_step(counts, "roc_rates", counts.tpr, counts.fpr)


class PartialAuc:
    """The partial AUC up to a false positive rate, standardised so that guessing still scores a half."""

    def __init__(self, binary_problem: BinaryProblem, limit: Quantity) -> None:
        self.binary_problem, self.limit = binary_problem, limit
        sides = binary_problem.positives.total, binary_problem.negatives.total
        self.is_undefined = not all(side.values() for side in sides)
        self.area = None if self.is_undefined else Area(binary_problem, limit)
        if self.area is None:
            self.total: Quantity = Constant(math.nan, sides).named(AREA.of(*binary_problem.owner))
            self.score: Quantity = Constant(math.nan, sides)
        else:
            self.total, guessing = self.area.total, square(limit) / 2
            self.score = (1 + (self.total - guessing) / (limit - guessing)) / 2
        self.score.named(AUC.of(*binary_problem.owner))

    def facts(self) -> dict[str, Quantity]:
        return {
            "positives": self.binary_problem.positives.total,
            "negatives": self.binary_problem.negatives.total,
            "area": self.total,
        }

    def steps(self) -> Iterator[Step]:
        yield from _curve_steps(self.binary_problem)
        if area := self.area:
            edge: list[Part] = [Phrase("roc.partial.edge"), area.edge] if area.edge else []
            yield Step(
                "roc.partial", *edge, Lines(area.strips), Lines(area.total), limit=Cell(self.limit, {})
            )
        undefined = [Notice("auc_undefined")] if self.is_undefined else []
        yield Step("roc.rescale", Lines(self.score), *undefined)
