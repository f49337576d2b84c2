"""TP, FP and FN: the counts that precision, recall, F1 and Jaccard share."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from metrics_core.engine import (
    Axis,
    Count,
    Data,
    Divide,
    Labels,
    Pick,
    Position,
    Quantity,
    Sum,
    Symbol,
    equal,
    tally,
    unequal,
)
from metrics_core.engine.node import graph
from metrics_core.inputs.classification import ClassificationInputs
from metrics_core.locales import Phrase
from metrics_core.metrics.row_means import weight_column, weight_notices
from metrics_core.render.steps import Lines, Part, Step, StepTable, count_column, heading, with_members

TP = Symbol("tp", "TP", tone="tp")
FP = Symbol("fp", "FP", tone="fp")
FN = Symbol("fn", "FN", tone="fn")
TN = Symbol("tn", "TN", tone="tn")
TPR = Symbol("tpr", "TPR", tone="tp", is_ratio=True)
FPR = Symbol("fpr", "FPR", tone="fp", is_ratio=True)
FNR = Symbol("fnr", "FNR", tone="fn", is_ratio=True)
TNR = Symbol("tnr", "TNR", is_ratio=True)
SUPPORT = Symbol("support", "n")


@dataclass(slots=True)
class Outcomes:
    """The three counts along `axis`: classes, rows, or None once pooled."""

    axis: Axis | None
    tp: Quantity
    fp: Quantity
    fn: Quantity
    # A subscript that tells these from other counts in the same working.
    owner: tuple[str, ...] = ()

    @property
    def counts(self) -> tuple[Quantity, Quantity, Quantity]:
        return self.tp, self.fp, self.fn

    def used_by(self, ratio: Quantity) -> tuple[str, ...]:
        """The names of the counts that appear in a ratio's formula."""
        behind = graph(ratio)
        return tuple(name for name in ("tp", "fp", "fn") if getattr(self, name) in behind)

    def subscripted(self, ratio: Divide) -> Divide:
        """A ratio of these counts, with its symbol marked as micro or as the `owner`'s."""
        assert ratio.symbol is not None
        symbol = replace(ratio.symbol, suffix="micro") if self.axis is None else ratio.symbol
        return ratio.named(symbol.of(*self.owner))

    def pooled(self) -> Outcomes:
        axis = self.axis
        assert axis is not None
        sums = [
            Sum(count, axis).named(replace(symbol, suffix="all"))
            for count, symbol in zip(self.counts, (TP, FP, FN), strict=True)
        ]
        return Outcomes(None, sums[0], sums[1], sums[2])


def _named(axis: Axis, tp: Quantity, fp: Quantity, fn: Quantity, owner: tuple[str, ...] = ()) -> Outcomes:
    return Outcomes(axis, tp.named(TP.of(*owner)), fp.named(FP.of(*owner)), fn.named(FN.of(*owner)), owner)


def _chosen(data: ClassificationInputs, wanted: list[Any] | None) -> Data | None:
    """The positions of the wanted classes, along an axis of their own."""
    if wanted is None:
        return None
    return Data(data.positions(wanted, "labels"), (Axis.of_labels(data.classes.kind, "c", wanted),))


def _cell_outcomes(true: Quantity, predicted: Quantity) -> list[Quantity]:
    return [true * predicted, predicted > true, true > predicted]


def per_class(data: ClassificationInputs, wanted: list[Any] | None, weights: Quantity | None) -> Outcomes:
    rows, true, predicted = data.rows, data.true, data.predicted
    chosen = _chosen(data, wanted)
    if isinstance(true, Labels) and isinstance(predicted, Labels):
        right, wrong = equal(true, predicted), unequal(true, predicted)
        counts = [tally(rows, *kept, weights) for kept in ((right, true), (wrong, predicted), (wrong, true))]
    else:
        counts = [tally(rows, kept, weights=weights) for kept in _cell_outcomes(true, predicted)]
    tp, fp, fn = counts if chosen is None else [Pick(count, data.classes, chosen) for count in counts]
    return _named(tp.axes[0], tp, fp, fn)


def per_row(data: ClassificationInputs, wanted: list[Any] | None, *owner: str) -> Outcomes:
    sides: list[Quantity] = [data.true, data.predicted]
    labels = data.classes
    if (chosen := _chosen(data, wanted)) is not None:
        sides, labels = [Pick(side, labels, chosen) for side in sides], chosen.axes[0]
    tp, fp, fn = [Count(labels, kept) for kept in _cell_outcomes(*sides)]
    return _named(data.rows, tp, fp, fn, owner)


def counting_step(
    id: str, outcomes: Outcomes, weights: Quantity | None, *extra: Part, **facts: object
) -> Step:
    axis = outcomes.axis
    assert axis is not None

    columns = [
        count_column(heading(title), count)
        for title, count in zip(("tp", "fp", "fn"), outcomes.counts, strict=True)
    ]
    if axis.kind == "row":
        return Step(id, StepTable(axis, heading("row"), columns + weight_column(weights)), *extra, **facts)
    parts: list[Part] = [StepTable(axis, heading(axis.kind), columns)]
    if weights is not None:
        parts += [Phrase("outcomes.weighted"), *map(Lines, outcomes.counts), *weight_notices(weights)]
    return Step(id, *parts, *extra, **facts)


def story(outcomes: Outcomes, at: Position, uses: tuple[str, ...]) -> Phrase | None:
    """A sentence on how one class fared, naming the rows; only the counts in `uses` are mentioned."""
    axis = outcomes.axis
    if axis is None or axis.kind == "row":
        return None
    clauses = {}
    for name in uses:
        members = with_members(getattr(outcomes, name), at).members
        times = ("never", "once", "twice", "often")[min(members.total, 3)]
        clauses[name] = Phrase(f"outcomes.story.{name}.{times}", rows=members, times=members.total)
    subject = Phrase(f"outcomes.story.{axis.kind}", name=axis.title(at[axis]))
    return Phrase(f"outcomes.story.{'_'.join(uses)}", subject=subject, **clauses)
