"""Adjusted mutual information."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import (
    Axis,
    Cell,
    Data,
    ExpectedOverOverlap,
    Pick,
    Sum,
    Symbol,
    mean,
)
from metrics_core.engine.counts import LARGEST_PLAIN_TOTAL, table_of
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.errors import InputError
from metrics_core.inputs.options import require_choice
from metrics_core.locales import Phrase
from metrics_core.metrics.clustering.groupings import Groupings, by_convention, read_groupings
from metrics_core.metrics.clustering.information import NORMALISERS, Information, information
from metrics_core.metrics.clustering.shuffles import all_shuffles
from metrics_core.render.steps import Lines, Notice, Step, StepTable, column, heading

METRIC = "adjusted_mutual_info_score"
OVERLAP_INFORMATION = Symbol("overlap_information", "I")
EXPECTED_CELL = Symbol("expected_cell", "E")
ALIKE_CELLS = Symbol("alike_cells", "c")
EXPECTED = Symbol("expected_information", "EMI")
AMI = Symbol("ami", "AMI")


def adjusted_mutual_info_score(
    labels_true: ArrayLike, labels_pred: ArrayLike, *, average_method: str = "arithmetic"
) -> Derivation:
    """Adjusted mutual information (AMI): the information shared beyond chance, over the most possible.

    Args:
        labels_true, labels_pred: The true class and the cluster of each sample. Their names do not matter.
        average_method: Which mean of the two entropies: "arithmetic", "geometric", "min" or "max".

    Returns: A `Derivation` whose `value` is at most 1; random clusters score about 0.

    Example:
        >>> round(mc.adjusted_mutual_info_score([0, 0, 1, 1, 2, 2], [0, 0, 1, 2, 2, 2]).value, 4)
        0.5024
    """
    require_choice(average_method, "average_method", tuple(NORMALISERS))
    groupings = read_groupings(labels_true, labels_pred)
    if groupings is None:
        return by_convention(METRIC, {AMI: 1}, "ami_no_rows", None)
    if convention := _special_case(
        groupings.size, groupings.down.size, groupings.across.size, average_method
    ):
        return by_convention(METRIC, {AMI: convention[1]}, convention[0], groupings)

    if groupings.size > LARGEST_PLAIN_TOTAL and table_of(groupings.rows):
        raise InputError("counts.too_many", "labels_true", most=f"{LARGEST_PLAIN_TOTAL:,}")
    shared, chance = Information(groupings), _ExpectedInformation(groupings)
    normaliser = shared.normaliser(average_method)
    score = ((shared.mutual - chance.expected) / (normaliser - chance.expected)).named(AMI)

    def explain() -> Iterator[Step]:
        yield from shared.steps(shared.true_entropy, shared.predicted_entropy)
        yield from chance.steps()
        yield shared.normaliser_step(normaliser, average_method)
        yield Step("clustering.adjust", Lines(score))

    options = {"average_method": average_method}
    return Derivation(METRIC, score, groupings.rows, explain, options=options, basis=shared)


def _special_case(rows: int, true: int, predicted: int, method: str) -> tuple[str, float] | None:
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


class _ExpectedInformation:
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
        alike = np.multiply(a_repeats[down], b_repeats[across], dtype=np.int64)
        self.cells = Data(alike, (kinds,)).named(ALIKE_CELLS)
        n = groupings.n
        self.per_cell = ExpectedOverOverlap(
            lambda k, a, b: information(k, a, b, n).named(OVERLAP_INFORMATION), self.a, self.b, n
        ).named(EXPECTED_CELL)
        self.expected = Sum(self.cells * self.per_cell, kinds).named(EXPECTED)

    def steps(self) -> Iterator[Step]:
        yield self._one_cell_step()
        columns = [
            column(Phrase("clustering.expected.size"), self.a),
            column(Phrase("clustering.expected.cluster_size"), self.b),
            column(heading("alike_cells"), self.cells),
            column(heading("expected_cell"), self.per_cell),
        ]
        yield Step("clustering.expected", StepTable(self.kinds, None, columns), Lines(self.expected))
        if shuffles := all_shuffles(self.groupings):
            listed = [
                column(heading("shuffled_information"), shuffles.information),
                column(heading("shuffles"), shuffles.counts),
            ]
            yield Step(
                "clustering.permutations",
                StepTable(shuffles.outcomes, heading("outcome"), listed),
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
            Lines(found.probability, cell),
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
