"""The area under the ROC curve."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import (
    Axis,
    Cell,
    Constant,
    Data,
    Divide,
    Labels,
    Pick,
    Quantity,
    Sum,
    Symbol,
    Where,
    product,
    square,
    total,
)
from metrics_core.inputs.arrays import ArrayLike, error_at
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.labels import Encoded, read_labels
from metrics_core.inputs.options import read_number, require_choice
from metrics_core.inputs.scores import (
    SCORE,
    Scored,
    match_columns,
    read_scores,
    read_sole_column,
    require_one_column_for_two,
    require_sorted_labels,
)
from metrics_core.inputs.weights import read_weights
from metrics_core.locales import Phrase
from metrics_core.metrics.probabilities.columns import positive_step
from metrics_core.metrics.row_means import weight_notices
from metrics_core.metrics.thresholds.areas import AREA, STRIP, trapezoid
from metrics_core.metrics.thresholds.binary_problem import BinaryProblem, keep, single_binary_problem
from metrics_core.metrics.thresholds.multiclass import (
    BinaryResult,
    BinaryScorer,
    OneVsOne,
    OneVsRest,
    opening_steps,
    pooled,
)
from metrics_core.render.steps import Lines, Notice, Part, Step, Table, column, count_column, heading

AVERAGES = ("macro", "weighted", "micro", "samples", None)
MULTI_CLASS = ("raise", "ovr", "ovo")
AUC = Symbol("auc", "AUC", is_ratio=True)
BEATEN = Symbol("beaten", "b")
LEVEL = Symbol("level", "e")
ORDERED = Symbol("ordered_pairs", "C", tone="tp")
TIED = Symbol("tied_pairs", "T")
LIMIT = Symbol("max_fpr", "m")
EDGE = Symbol("edge_height", "h", is_ratio=True)


class Area:
    """The area under a binary problem's ROC curve, up to a false positive rate of `limit` if given."""

    def __init__(self, binary_problem: BinaryProblem, limit: Quantity | None = None) -> None:
        sweep, owner = binary_problem.sweep, binary_problem.owner
        rates = sweep.fpr.values()
        is_wide = rates[1:] != rates[:-1]
        ends = np.flatnonzero(is_wide if limit is None else is_wide & (rates[:-1] < limit.values())) + 1
        strips = Axis("strip", "j", len(ends))
        before, after = Data(ends - 1, (strips,)), Data(ends, (strips,))
        left, right, low, high = [
            Pick(rate, sweep.axis, at) for rate in (sweep.fpr, sweep.tpr) for at in (before, after)
        ]
        self.edge: Lines | None = None
        end: Quantity = right
        height: Quantity = high
        if limit is not None and right.values()[-1] > limit.values():
            edge = (low + (high - low) * ((limit - left) / (right - left))).named(EDGE.of(*owner))
            self.edge = Lines(edge, {strips: strips.size - 1})
            end, height = Where(right <= limit, right, limit), Where(right <= limit, high, edge)
        self.strips = trapezoid(end - left, low, height).named(replace(STRIP, is_ratio=True).of(*owner))
        self.total = Sum(self.strips, strips).named(replace(AREA, is_ratio=True).of(*owner))


class Pairs:
    """A binary problem's AUC: the share of (positive, negative) pairs that the scores put in order."""

    def __init__(self, binary_problem: BinaryProblem) -> None:
        self.binary_problem, owner = binary_problem, binary_problem.owner
        positives, negatives = binary_problem.positives, binary_problem.negatives
        self.axis = positives.scores.axes[0]
        self.beaten = negatives.below(positives.scores).named(BEATEN.of(*owner))
        self.level = negatives.level_with(positives.scores).named(LEVEL.of(*owner))
        self.ordered = total(self.beaten, self.axis, positives.weights).named(ORDERED.of(*owner))
        self.tied = total(self.level, self.axis, positives.weights).named(TIED.of(*owner))
        self.has_ties = bool(self.level.values().any())
        credit = self.ordered + self.tied / 2 if self.has_ties else self.ordered
        pairs = product(positives.total, negatives.total)
        self.is_undefined = not pairs.values()
        self.score: Quantity = Divide(credit, pairs, on_zero=math.nan).named(AUC.of(*owner))

    def facts(self) -> dict[str, Quantity]:
        return {
            "positives": self.binary_problem.positives.total,
            "negatives": self.binary_problem.negatives.total,
            "ordered_pairs": self.ordered,
            "tied_pairs": self.tied,
        }

    def steps(self) -> Iterator[Step]:
        binary_problem, positives = self.binary_problem, self.binary_problem.positives
        yield Step(
            "roc.sides",
            Lines(positives.total),
            Lines(binary_problem.negatives.total),
            weights=binary_problem.weighing,
        )
        columns = [column(heading("score"), positives.scores), count_column(heading("beaten"), self.beaten)]
        columns += [count_column(heading("level"), self.level)] * self.has_ties
        columns += [] if positives.weights is None else [column(heading("weight"), positives.weights)]
        ties = [Lines(self.tied)] * self.has_ties
        yield Step(
            "roc.pairs",
            Table(self.axis, heading(f"positive_{self.axis.kind}"), columns),
            Lines(self.ordered),
            *ties,
            *weight_notices(binary_problem.weights),
            ties=Phrase("roc.pairs.ties") if ties else "",
            weights="" if binary_problem.weights is None else Phrase("roc.pairs.weights"),
        )
        undefined = [Notice("auc_undefined")] * self.is_undefined
        yield Step("roc.share", Lines(self.score), *undefined, ties=Phrase("roc.share.ties") if ties else "")
        if not self.is_undefined:
            yield from _curve_steps(binary_problem)
            area = Area(binary_problem)
            yield Step("roc.area", Lines(area.strips), Lines(area.total))


def _curve_steps(binary_problem: BinaryProblem) -> Iterator[Step]:
    sweep = binary_problem.sweep
    yield sweep.counting_step("tp", "fp")
    yield sweep.rates_step("roc_rates", sweep.tpr, sweep.fpr)


class PartOfCurve:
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
            edge: list[Part] = [Phrase("roc.part.edge"), area.edge] if area.edge else []
            yield Step("roc.part", *edge, Lines(area.strips), Lines(area.total), limit=Cell(self.limit, {}))
        yield Step("roc.rescale", Lines(self.score), *[Notice("auc_undefined")] * self.is_undefined)


def roc_auc_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    average: str | None = "macro",
    sample_weight: ArrayLike = None,
    max_fpr: float | None = None,
    multi_class: str = "raise",
    labels: ArrayLike = None,
    pos_label: Any = None,
) -> Derivation:
    """The chance that a positive row outscores a negative one, which is the area under the ROC curve.

    `pos_label` is the class that a lone column belongs to. By default it is the one that sorts last.
    """
    require_choice(average, "average", AVERAGES)
    require_choice(multi_class, "multi_class", MULTI_CLASS)
    limit = 1 if max_fpr is None else read_number(max_fpr, "max_fpr", lambda rate: 0 < rate <= 1, usual=1)
    scorer: BinaryScorer = Pairs if limit == 1 else partial(PartOfCurve, limit=Constant(limit).named(LIMIT))
    true, scores = read_labels(y_true, "y_true"), read_scores(y_score, "y_score")
    has_one_class = False
    if isinstance(true, Encoded) and len(true.classes) == 1 and scores.ndim == 1:
        has_one_class, positive = True, true.classes[0] if pos_label is None else pos_label
        data = read_sole_column(true, scores, "y_score", SCORE, positive)
    else:
        is_multiclass = isinstance(true, Encoded) and scores.ndim > 1 and scores.shape[1] > 2
        data = match_columns(true, scores, "y_score", SCORE, labels if is_multiclass else None, pos_label)
    if isinstance(data.true, Labels):
        require_one_column_for_two(data)
        if not data.is_one_column:
            _require_multiclass_options(data, average, multi_class, limit, sample_weight)
    weights = read_weights(sample_weight, data.rows, divides=average == "samples")
    keep(data, weights)

    whole: BinaryResult | OneVsOne | OneVsRest
    if data.is_one_column or average == "micro":
        whole = scorer(single_binary_problem(data, weights) if data.is_one_column else pooled(data, weights))
    elif (
        multi_class == "ovo"
        and isinstance(data.true, Labels)
        and average
        and data.true.array.min() < data.true.array.max()
    ):
        whole = OneVsOne(data, scorer, AUC, average)
    else:
        whole = OneVsRest(data, weights, scorer, AUC, average, "roc" if limit == 1 else "part")

    def explain() -> Iterator[Step]:
        yield from [positive_step(data)] if has_one_class else opening_steps(data, average)
        yield from whole.steps()

    options = {"average": average, "max_fpr": max_fpr, "multi_class": multi_class, "labels": data.asked_order}
    if data.is_one_column:
        options["pos_label"] = data.names[data.positive]
    return Derivation(
        "roc_auc_score", whole.score, data.rows, explain, bool(whole.score.axes), options, whole
    )


def _require_multiclass_options(
    data: Scored, average: str | None, multi_class: str, limit: float, sample_weight: ArrayLike
) -> None:
    if multi_class == "raise":
        fixes = [{"multi_class": way} for way in MULTI_CLASS[1:]]
        raise InputError("multi_class", "multi_class", count=data.classes.size, fixes=fixes)
    if limit < 1:
        raise InputError("partial_multiclass", "max_fpr", fixes=[{"max_fpr": None}])
    if average == "samples":
        raise InputError("samples_needs_multilabel", "average", fixes=[{"average": "macro"}])
    require_sorted_labels(data)
    if multi_class == "ovo":
        if average not in ("macro", "weighted"):
            raise InputError("ovo_average", "average", value=shown(average), fixes=[{"average": "macro"}])
        if sample_weight is not None:
            raise InputError("ovo_weights", "sample_weight", fixes=[{"multi_class": "ovr"}])
    sums = data.scores.array @ np.ones(data.classes.size)
    if (is_off := np.abs(sums - 1) > 1e-8 + 1e-5 * np.abs(sums)).any():
        raise error_at(is_off, "sum_not_one", "y_score", sums.round(9))
