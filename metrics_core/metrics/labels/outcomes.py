"""TP, FP, FN and TN: the counts that precision, recall and their relatives are ratios of."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from metrics_core.engine import (
    Axis,
    Cell,
    Count,
    Data,
    Labels,
    Pick,
    Quantity,
    Sum,
    Symbol,
    equal,
    tally,
    unequal,
)
from metrics_core.engine.node import Node
from metrics_core.inputs.classification import ClassificationInputs
from metrics_core.locales import Label, Phrase, Variable
from metrics_core.metrics.crosstab import orientation, typed_matrix
from metrics_core.metrics.row_means import weight_column, weight_notices
from metrics_core.render.steps import (
    Lines,
    Part,
    Step,
    StepColumn,
    StepTable,
    column,
    count_column,
    heading,
    with_members,
)

TP = Symbol("tp", "TP", tone="tp")
FP = Symbol("fp", "FP", tone="fp")
FN = Symbol("fn", "FN", tone="fn")
TN = Symbol("tn", "TN", tone="tn")
TPR = Symbol("tpr", "TPR", tone="tp", is_ratio=True)
FPR = Symbol("fpr", "FPR", tone="fp", is_ratio=True)
FNR = Symbol("fnr", "FNR", tone="fn", is_ratio=True)
TNR = Symbol("tnr", "TNR", is_ratio=True)
SUPPORT = Symbol("support", "n")
TOTAL = Symbol("grand_total", "N")
# Whether each outcome is actually positive, and whether it is predicted positive.
SIDES = {"tp": (True, True), "fp": (False, True), "fn": (True, False), "tn": (False, False)}

Q = TypeVar("Q", bound=Quantity)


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

    @property
    def by_name(self) -> dict[str, Quantity]:
        return {"tp": self.tp, "fp": self.fp, "fn": self.fn}

    def used_by(self, quantity: Node) -> tuple[str, ...]:
        """The names of the counts that appear in a formula, other than within another count."""
        names: dict[Node, str] = {count: name for name, count in self.by_name.items()}
        used, waiting = set(), [quantity]
        while waiting:
            node = waiting.pop()
            if node in names:
                used.add(names[node])
            else:
                waiting += node.operands
        return tuple(name for name in names.values() if name in used)

    def subscripted(self, ratio: Q) -> Q:
        """A ratio of these counts, with its symbol marked as micro or as the `owner`'s."""
        assert ratio.symbol is not None
        symbol = replace(ratio.symbol, suffix="micro") if self.axis is None else ratio.symbol
        return ratio.named(symbol.of(*self.owner))

    def pooled(self) -> Outcomes:
        return Outcomes(None, _pooled(self.tp, TP), _pooled(self.fp, FP), _pooled(self.fn, FN))


@dataclass(slots=True)
class FourOutcomes(Outcomes):
    """The three counts, and the true negatives."""

    tn: Quantity = field(kw_only=True)

    @property
    def by_name(self) -> dict[str, Quantity]:
        return {"tp": self.tp, "fp": self.fp, "fn": self.fn, "tn": self.tn}

    def total(self) -> Quantity:
        return (self.tp + self.fp + self.fn + self.tn).named(TOTAL)

    def pooled(self) -> FourOutcomes:
        tp, fp, fn = Outcomes.pooled(self).counts
        return FourOutcomes(None, tp, fp, fn, tn=_pooled(self.tn, TN))


def _pooled(count: Quantity, symbol: Symbol) -> Quantity:
    return Sum(count, count.axes[0]).named(replace(symbol, suffix="all"))


def _named(axis: Axis, tp: Quantity, fp: Quantity, fn: Quantity, owner: tuple[str, ...] = ()) -> Outcomes:
    return Outcomes(axis, tp.named(TP.of(*owner)), fp.named(FP.of(*owner)), fn.named(FN.of(*owner)), owner)


def _chosen(data: ClassificationInputs, wanted: list[Any] | None, letter: str = "c") -> Data | None:
    """The positions of the wanted classes, along an axis of their own."""
    if wanted is None:
        return None
    return Data(data.positions(wanted, "labels"), (Axis.of_labels(data.classes.kind, letter, wanted),))


def _cell_outcomes(true: Quantity, predicted: Quantity) -> list[Quantity]:
    return [true * predicted, predicted > true, true > predicted]


def _of_every_class(data: ClassificationInputs, weights: Quantity | None) -> list[Quantity]:
    rows, true, predicted = data.rows, data.true, data.predicted
    if isinstance(true, Labels) and isinstance(predicted, Labels):
        right, wrong = equal(true, predicted), unequal(true, predicted)
        return [tally(rows, *kept, weights) for kept in ((right, true), (wrong, predicted), (wrong, true))]
    return [tally(rows, kept, weights=weights) for kept in _cell_outcomes(true, predicted)]


def per_class(data: ClassificationInputs, wanted: list[Any] | None, weights: Quantity | None) -> Outcomes:
    chosen = _chosen(data, wanted)
    counts = _of_every_class(data, weights)
    tp, fp, fn = counts if chosen is None else [Pick(count, data.classes, chosen) for count in counts]
    return _named(tp.axes[0], tp, fp, fn)


def of_positive_class(data: ClassificationInputs, positive: Any, weights: Quantity | None) -> FourOutcomes:
    """The counts of data with at most two classes. Their axis has no letter, so they have no subscript."""
    chosen = _chosen(data, [positive], letter="")
    assert chosen is not None
    axis, counts = chosen.axes[0], _of_every_class(data, weights)
    tp, fp, fn = [Pick(count, data.classes, chosen) for count in counts]
    if data.classes.size == 2:
        tn: Quantity = Pick(counts[0], data.classes, Data(1 - chosen.array, (axis,)))
    else:
        # Every sample is positive, so there are as few true negatives as false positives.
        tn = Pick(counts[1], data.classes, chosen)
    return FourOutcomes(axis, tp.named(TP), fp.named(FP), fn.named(FN), tn=tn.named(TN))


def per_row(data: ClassificationInputs, wanted: list[Any] | None, *owner: str) -> Outcomes:
    sides: list[Quantity] = [data.true, data.predicted]
    labels = data.classes
    if (chosen := _chosen(data, wanted)) is not None:
        sides, labels = [Pick(side, labels, chosen) for side in sides], chosen.axes[0]
    tp, fp, fn = [Count(labels, kept) for kept in _cell_outcomes(*sides)]
    return _named(data.rows, tp, fp, fn, owner)


def with_true_negatives(outcomes: Outcomes, cases: Quantity) -> FourOutcomes:
    """Adds TN, as what is left of all the `cases`."""
    tp, fp, fn = outcomes.counts
    return FourOutcomes(outcomes.axis, tp, fp, fn, tn=(cases - tp - fp - fn).named(TN))


def counting_step(
    data: ClassificationInputs, outcomes: Outcomes, weights: Quantity | None, *extra: Part
) -> Step:
    """The step that counts TP, FP and FN for each class, label or row."""
    axis = outcomes.axis
    assert axis is not None
    counts = dict(zip(("tp", "fp", "fn"), outcomes.counts, strict=True))
    if data.table:
        lines = [Lines(count) for count in counts.values()]
        reading = Phrase(f"outcomes.from_matrix.{'rows' if data.table.truth_in_rows else 'columns'}")
        matrix = typed_matrix(*data.sides)
        return Step("outcomes.from_matrix", matrix, reading, *lines, *extra, layout=orientation(data.rows))
    columns = [count_column(heading(name), count) for name, count in counts.items()]
    if axis.kind == "row":
        return Step(
            "outcomes.per_row", StepTable(axis, heading("row"), columns + weight_column(weights)), *extra
        )
    table = StepTable(axis, heading(axis.kind), columns)
    return Step(f"outcomes.per_{axis.kind}", table, *_weighing(counts, weights), *extra)


def _weighing(counts: Mapping[str, Quantity], weights: Quantity | None) -> list[Part]:
    if weights is None:
        return []
    return [Phrase("outcomes.weighted"), *map(Lines, counts.values()), *weight_notices(weights)]


def class_names(positive: Any, negative: Any) -> dict[str, object]:
    """The two classes as facts for prose. The negative one is None if the data does not name it."""
    name = Label(str(positive))
    other = Phrase("outcomes.other_class", name=name) if negative is None else Label(str(negative))
    return {"positive": name, "negative": other}


def two_class_step(
    data: ClassificationInputs,
    outcomes: FourOutcomes,
    weights: Quantity | None,
    classes: tuple[Any, Any],
    *extra: Part,
    shows_matrix: bool = True,
) -> Step:
    """The step that names the positive class and counts its outcomes. `classes` are it and the other."""
    named, counts = class_names(*classes), outcomes.by_name
    cells = {name: Cell(count, dict.fromkeys(count.axes, 0)) for name, count in counts.items()}
    names, kinds = list(counts), Axis("outcome", "", len(counts))

    def side(title: str, which: int) -> StepColumn:
        return StepColumn(
            heading(title), lambda at: named["positive" if SIDES[names[at]][which] else "negative"]
        )

    def count(at: int) -> object:
        cell = cells[names[at]]
        return cell if data.table else with_members(cell.quantity, cell.at)

    columns = [
        StepColumn(Phrase("outcomes.outcome"), lambda at: heading(names[at])),
        side("true", 0),
        side("predicted", 1),
        StepColumn(Phrase("outcomes.count"), count),
    ]
    parts: list[Part] = [StepTable(kinds, None, columns)]
    if data.table is None:
        parts += _weighing(counts, weights)
    elif shows_matrix:
        tags: dict[tuple[int, ...], object] = {}
        if data.rows.size == data.classes.size**2 == len(cells) and None not in classes:
            for name, cell in cells.items():
                place = [data.names.index(classes[0 if is_positive else 1]) for is_positive in SIDES[name]]
                tags[tuple(place)] = Variable(name.upper()), " = ", cell
        parts = [orientation(data.rows), typed_matrix(*data.sides, entries=tags), *([] if tags else parts)]
    return Step("outcomes.positive", *parts, *extra, **named)


def tallied_column(data: ClassificationInputs, title: object, count: Quantity) -> StepColumn:
    """A column of counts, each with its samples if there are any to name."""
    return (column if data.table else count_column)(title, count)
