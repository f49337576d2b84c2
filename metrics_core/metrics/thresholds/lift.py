"""Lift: how many times more positives the highest scores hold than a random selection would."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import Any

from metrics_core.derivation import Derivation
from metrics_core.engine import (
    Cell,
    Constant,
    Count,
    Divide,
    Quantile,
    Quantity,
    Symbol,
    equal,
    one_class,
    size_of,
)
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.labels import read_single_labels
from metrics_core.inputs.options import read_number
from metrics_core.inputs.scores import SCORE, Scored, read_scores, read_sole_column
from metrics_core.lazy import cached_property
from metrics_core.locales import Phrase
from metrics_core.metrics.probabilities.columns import positive_step
from metrics_core.metrics.records import SCORED_CLASS, Example, Inputs, Metric, Option, Program
from metrics_core.metrics.thresholds.binary_problem import POSITIVES, ThresholdCounts, single_binary_problem
from metrics_core.metrics.thresholds.tables import samples_column, score_column
from metrics_core.render.steps import Lines, Marked, Notice, Step, StepColumn, StepTable, column

DEPTH = Symbol("lift_depth", "d")
SELECTED = Symbol("lift_selected", "m")
CUT_OFF = Symbol("lift_cut_off", "c")
ABOVE = Symbol("lift_above", "a")
TIED = Symbol("lift_tied", "e")
POSITIVES_ABOVE = Symbol("lift_positives_above", "a", suffix="pos", tone="tp")
POSITIVES_TIED = Symbol("lift_positives_tied", "e", suffix="pos", tone="tp")
PART = Symbol("lift_part", "f", is_ratio=True)
FOUND = Symbol("lift_found", "TP", tone="tp")
RANKED = Symbol("lift_ranked", "N")
GAIN = Symbol("lift_gain", "Gain", is_ratio=True)
LIFT = Symbol("lift", "Lift")


class TopScores:
    """The proportion `depth` of the samples with the highest scores, and the positives `found` among them."""

    def __init__(self, data: Scored, depth: float) -> None:
        self.data, rows, scores = data, data.rows, data.scores
        self.depth = Constant(depth).named(DEPTH)
        self.selected = (self.depth * size_of(rows)).named(SELECTED)
        # As typed, since 0.07 × 100 is a little over 7 in floating point.
        wanted = self.selected.exact({})
        # Halfway through the last sample selected, so that the quantile is that sample's score.
        self.cut_off = Quantile(scores, rows, share=1 - (math.ceil(wanted) - 0.5) / rows.size).named(CUT_OFF)
        self.is_positive = is_positive = equal(data.true, one_class(data.classes, data.positive))
        self.positives = Count(rows, is_positive).named(POSITIVES)
        self.reaches = scores >= self.cut_off
        self.split: list[Quantity] = []
        if Count(rows, self.reaches).number({}) == wanted:
            self.found: Quantity = Count(rows, self.reaches * is_positive)
        else:
            is_above, is_tied = scores > self.cut_off, equal(scores, self.cut_off)
            above, tied = Count(rows, is_above).named(ABOVE), Count(rows, is_tied).named(TIED)
            part = ((self.selected - above) / tied).named(PART)
            sure = Count(rows, is_above * is_positive).named(POSITIVES_ABOVE)
            shared = Count(rows, is_tied * is_positive).named(POSITIVES_TIED)
            self.found, self.split = sure + part * shared, [above, tied, part, sure, shared]
        self.gain = Divide(self.found.named(FOUND), self.positives, on_zero=math.nan).named(GAIN)
        self.lift = (self.gain / self.depth).named(LIFT)

    @cached_property
    def counts(self) -> ThresholdCounts:
        """The whole ranking, which the score itself does not need."""
        return single_binary_problem(self.data, None).by_threshold

    def _ranking(self) -> StepTable:
        counts, axis = self.counts, self.counts.axis
        ranked = (counts.tp + counts.fp).named(RANKED)
        last = int((counts.thresholds.values() > self.cut_off.number({})).sum())
        axis.landmarks = [last]

        def so_far(position: int) -> object:
            cell = Cell(ranked, {axis: position})
            return Marked(cell) if position == last else cell

        columns = [
            score_column(counts, counts.thresholds, "threshold"),
            samples_column(counts),
            column(Phrase("lift.heading.found"), counts.tp),
            column(Phrase("lift.heading.negatives"), counts.fp),
            StepColumn(Phrase("lift.heading.ranked"), so_far),
        ]
        return StepTable(axis, None, columns)

    def steps(self) -> Iterator[Step]:
        cut_off, positive = Cell(self.cut_off, {}), self.data.classes.title(self.data.positive)
        yield Step("lift.select", Lines(self.selected))
        yield Step("lift.rank", self._ranking(), cut_off=cut_off)
        if self.split:
            yield Step("lift.split", *map(Lines, self.split[:3]), cut_off=cut_off)
            yield Step("lift.found_in_part", *map(Lines, [*self.split[3:], self.found]), positive=positive)
        else:
            yield Step("lift.found", Lines(self.found), cut_off=cut_off, positive=positive)
        yield Step("lift.gain", Lines(self.positives), Lines(self.gain))
        notices = [] if self.positives.number({}) else [Notice("lift_undefined")]
        yield Step("lift.divide", Lines(self.lift), *notices)


def lift_at_depth(
    y_true: ArrayLike, y_score: ArrayLike, *, depth: float, pos_label: Any = None
) -> Derivation:
    """Lift: the proportion of all positives that are among the top-scoring samples, divided by `depth`.

    Where the selection ends inside a sample or a group of tied scores, those count in proportion.

    Args:
        y_true, y_score: Each sample's actual class, and its score, which is higher if positive.
        depth: The proportion of the samples to select, above 0 and at most 1. The top decile is 0.1.
        pos_label: The positive class. It may be left out for 0 and 1, or −1 and 1.

    Returns: A `Derivation` whose `value` is 1 for a random selection, or NaN if there are no positives.

    Example:
        >>> mc.lift_at_depth([1, 0, 1, 0, 0], [0.9, 0.6, 0.6, 0.4, 0.2], depth=0.4).exact
        Fraction(15, 8)
    """
    depth = read_number(depth, "depth", lambda share: 0 < share <= 1, usual=0.1)
    true = read_single_labels(y_true, "y_true")
    data = read_sole_column(true, read_scores(y_score, "y_score"), "y_score", SCORE, pos_label)
    top = TopScores(data, depth)

    def explain() -> Iterator[Step]:
        yield positive_step(data)
        yield from top.steps()

    options = {"depth": depth, "pos_label": data.names[data.positive]}
    return Derivation("lift_at_depth", top.lift, data.rows, explain, options=options, basis=top)


def _program(options: Mapping[str, Any]) -> Program:
    positive = 1 if options["pos_label"] is None else options["pos_label"]
    return Program(
        ("import numpy as np", "from sklearn.metrics import confusion_matrix_at_thresholds"),
        (
            "# scikit-learn has no lift. This reads it off the gains curve, which ROCR draws in R.",
            f"depth = {options['depth']!r}",
            f"_, fp, _, tp, _ = confusion_matrix_at_thresholds(y_true, y_score, pos_label={positive!r})",
            "found = np.interp(depth * len(y_true), [0, *(tp + fp)], [0, *tp])",
            "score = found / tp[-1] / depth",
        ),
    )


_BOUGHT = [1, 1, 0, 1, 0, 0, 0, 1, 0, 0], [0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1]

METRICS = (
    Metric(
        lift_at_depth,
        Inputs("y_true", "y_score", "scores", scale="order"),
        (Option("depth", "number", words="lift_depth", start=0.1), SCORED_CLASS),
        (
            Example("starter", *_BOUGHT, {"depth": 0.4}, "customers"),
            Example("ties", [1, 0, 1, 0, 0], [0.9, 0.6, 0.6, 0.4, 0.2], {"depth": 0.4}, "customers"),
            Example("top", *_BOUGHT, {"depth": 0.1}, "customers"),
            Example("everyone", *_BOUGHT, {"depth": 1}, "customers"),
        ),
        pictures=("separation.gains_curve", "separation.lift_curve"),
        is_compared=False,
        program=_program,
    ),
)
