"""Adjusted mutual information."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import (
    Axis,
    Cell,
    Constant,
    Data,
    ExpectedOverOverlap,
    Pick,
    Quantity,
    Sum,
    Symbol,
    maximum,
    mean,
    minimum,
    sqrt,
)
from metrics_core.inputs.arrays import ArrayLike, require_rows
from metrics_core.inputs.labels import read_single_labels
from metrics_core.inputs.options import require_choice
from metrics_core.locales import Code, Phrase
from metrics_core.metrics.clustering.information import Groupings, information
from metrics_core.metrics.clustering.shuffles import all_shuffles
from metrics_core.render.steps import Lines, Notice, Step, Table, column, heading

METRIC = "adjusted_mutual_info_score"
OVERLAP_INFORMATION = Symbol("overlap_information", "I")
EXPECTED_CELL = Symbol("expected_cell", "E")
ALIKE_CELLS = Symbol("alike_cells", "c")
EXPECTED = Symbol("expected_information", "EMI")
AMI = Symbol("ami", "AMI")

NORMALISERS: dict[str, Callable[[Quantity, Quantity], Quantity]] = {
    "min": minimum,
    "geometric": lambda first, second: sqrt(first * second),
    "arithmetic": lambda first, second: (first + second) / 2,
    "max": maximum,
}


def adjusted_mutual_info_score(
    labels_true: ArrayLike, labels_pred: ArrayLike, *, average_method: str = "arithmetic"
) -> Derivation:
    """The information that two groupings share beyond chance, as a part of the most they could."""
    require_choice(average_method, "average_method", tuple(NORMALISERS))
    true = read_single_labels(labels_true, "labels_true", allow_fractions=True)
    predicted = read_single_labels(labels_pred, "labels_pred", allow_fractions=True)
    require_rows(("labels_true", len(true)), ("labels_pred", len(predicted)), allow_empty=True)
    if not len(true):
        return _by_convention("ami_no_rows", 1, None)
    groupings = Groupings(true, predicted)
    if convention := _convention(len(true), len(true.classes), len(predicted.classes), average_method):
        return _by_convention(*convention, groupings)

    chance = _Chance(groupings)
    ceiling = _normaliser(groupings, average_method)
    score = ((groupings.mutual_information - chance.expected) / (ceiling - chance.expected)).named(AMI)

    def explain() -> Iterator[Step]:
        yield groupings.table_step()
        yield from groupings.information_steps()
        yield from chance.steps()
        others = [Lines(_normaliser(groupings, method)) for method in NORMALISERS if method != average_method]
        yield Step(
            "clustering.ceiling",
            Lines(ceiling),
            Phrase("clustering.ceiling.others"),
            *others,
            option=Code(f'average_method="{average_method}"'),
        )
        yield Step("clustering.adjust", Lines(score))

    return Derivation(METRIC, score, groupings.rows, explain, options={"average_method": average_method})


def _normaliser(groupings: Groupings, method: str) -> Quantity:
    symbol = Symbol("normaliser", "H", suffix=method)
    return NORMALISERS[method](groupings.true_entropy, groupings.predicted_entropy).named(symbol)


def _convention(rows: int, true: int, predicted: int, method: str) -> tuple[str, float] | None:
    """The cases that the formula does not settle, given how many groups each side has."""
    if true == predicted == 1:
        return "ami_one_group_each", 1
    if 1 in (true, predicted):
        return "ami_one_group", 0
    if true == predicted == rows:
        return "ami_all_alone", 1
    if rows in (true, predicted) and method == "min":
        return "ami_undefined", math.nan
    return None


def _by_convention(notice: str, value: float, groupings: Groupings | None) -> Derivation:
    score = Constant(value, because_of=(groupings.table.counts,) if groupings else ()).named(AMI)

    def explain() -> Iterator[Step]:
        if groupings:
            yield groupings.table_step()
        yield Step("clustering.convention", Notice(notice), Lines(score))

    return Derivation(METRIC, score, groupings.rows if groupings else Axis.of_rows(0), explain)


class _Chance:
    """The mutual information that shuffling gives on average. Cells with the same totals are worked once."""

    def __init__(self, groupings: Groupings) -> None:
        self.groupings = groupings
        (a, a_at, a_repeats), (b, b_at, b_repeats) = [
            np.unique(sizes.values(), return_index=True, return_counts=True)
            for sizes in (groupings.a, groupings.b)
        ]
        down, across = np.divmod(np.arange(len(a) * len(b)), len(b))
        kinds = self.kinds = Axis("kind", "a,b", len(down), lambda kind: f"{a[down[kind]]},{b[across[kind]]}")
        self.a = Pick(groupings.a, groupings.true.classes, Data(a_at[down], (kinds,)))
        self.b = Pick(groupings.b, groupings.predicted.classes, Data(b_at[across], (kinds,)))
        self.cells = Data(a_repeats[down] * b_repeats[across], (kinds,)).named(ALIKE_CELLS)
        n = groupings.n
        self.per_cell = ExpectedOverOverlap(
            lambda k, a, b: information(k, a, b, n).named(OVERLAP_INFORMATION), self.a, self.b, n
        ).named(EXPECTED_CELL)
        self.expected = Sum(self.cells * self.per_cell, kinds).named(EXPECTED)

    def steps(self) -> Iterator[Step]:
        yield self._one_cell_step()
        columns = [
            column(heading("row_total"), self.a),
            column(heading("column_total"), self.b),
            column(heading("alike_cells"), self.cells),
            column(heading("expected_cell"), self.per_cell),
        ]
        yield Step("clustering.expected", Table(self.kinds, None, columns), Lines(self.expected))
        if shuffles := all_shuffles(self.groupings):
            listed = [
                column(heading("shuffled_information"), shuffles.information),
                column(heading("shuffles"), shuffles.counts),
            ]
            yield Step(
                "clustering.shuffles",
                Table(shuffles.outcomes, heading("outcome"), listed),
                Lines(mean(shuffles.information, shuffles.outcomes, shuffles.counts).named(EXPECTED)),
                shuffles=int(shuffles.counts.values().sum()),
            )

    def _one_cell_step(self) -> Step:
        # The largest groups have the most overlaps to show.
        kind = self.kinds.size - 1
        at, found = {self.kinds: kind}, self.per_cell.distribution(kind)
        cell = {found.pairs: 0}
        return Step(
            "clustering.one_cell",
            Lines(found.chance, cell),
            *([Notice("tails_trimmed")] if self.per_cell.is_trimmed(kind) else []),
            Phrase("clustering.one_cell.terms"),
            Lines(found.term, cell, only=found.overlap.values()[0] > 0),
            Phrase("clustering.one_cell.mean"),
            Lines(self.per_cell, at),
            a=Cell(self.a, at),
            b=Cell(self.b, at),
            true=self.a.along.title(self.a.chosen(at).at[self.a.along]),
            predicted=self.b.along.title(self.b.chosen(at).at[self.b.along]),
        )
