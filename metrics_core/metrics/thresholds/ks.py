"""The Kolmogorov-Smirnov statistic between the scores of two classes."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import Any

from metrics_core.derivation import Derivation
from metrics_core.engine import Cell, Largest, Symbol
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.labels import read_single_labels
from metrics_core.inputs.positive import positive_place
from metrics_core.inputs.scores import SCORE, read_scores, read_sole_column
from metrics_core.locales import Phrase, Variable
from metrics_core.metrics.probabilities.columns import positive_step
from metrics_core.metrics.records import SCORED_CLASS, Example, Inputs, Metric, Program
from metrics_core.metrics.thresholds.binary_problem import single_binary_problem
from metrics_core.metrics.thresholds.tables import counting_step, rates_step, score_column
from metrics_core.render.steps import Lines, Marked, Notice, Step, StepColumn, StepTable, column

DIFFERENCE = Symbol("ks_difference", "D", is_ratio=True)
KS = Symbol("ks", "KS", is_ratio=True)


def ks_statistic(y_true: ArrayLike, y_score: ArrayLike, *, pos_label: Any = None) -> Derivation:
    """The Kolmogorov-Smirnov (KS) statistic: the largest |TPR − FPR| at any threshold.

    That is the largest distance between the cumulative distributions of the two classes' scores.

    Args:
        y_true, y_score: Each sample's actual class, and its score.
        pos_label: The positive class. With two classes, either gives the same value.

    Returns: A `Derivation` whose `value` is from 0 to 1, or NaN if a class has no samples.

    Example:
        >>> mc.ks_statistic([1, 0, 1, 0, 0], [0.9, 0.6, 0.6, 0.4, 0.2]).exact
        Fraction(2, 3)
    """
    true = read_single_labels(y_true, "y_true")
    if pos_label is None and len(true.classes) == 2:
        pos_label = true.classes[positive_place(true.classes, None)]
    data = read_sole_column(true, read_scores(y_score, "y_score"), "y_score", SCORE, pos_label)
    problem = single_binary_problem(data, None)
    counts = problem.by_threshold
    difference = abs(counts.tpr - counts.fpr).named(DIFFERENCE)
    ks = Largest(difference, counts.axis).named(KS)

    def explain() -> Iterator[Step]:
        yield positive_step(data)
        yield counting_step(counts, "tp", "fp")
        yield rates_step(counts, "ks_rates", counts.tpr, counts.fpr, extra=tuple(problem.notices()))
        if math.isnan(ks.number({})):
            yield Step("ks.undefined", Lines(ks))
            return
        (best,) = ks.selected({})
        at = {counts.axis: best}
        counts.axis.landmarks = [*counts.axis.landmarks, best]

        def entry(position: int) -> object:
            cell = Cell(difference, {counts.axis: position})
            return Marked(cell) if position == best else cell

        thresholds = score_column(counts, counts.thresholds, "threshold")
        rates = [column(Variable("TPR"), counts.tpr), column(Variable("FPR"), counts.fpr)]
        yield Step(
            "ks.differences",
            Phrase("thresholds.for_example", threshold=thresholds.entry(best)),
            Lines(difference, at),
            StepTable(counts.axis, None, [thresholds, *rates, StepColumn(Variable("D"), entry)]),
        )
        is_reversed = counts.tpr.number(at) < counts.fpr.number(at)
        yield Step("ks.largest", Lines(ks), *([Notice("ks_reversed")] if is_reversed else []))

    options = {"pos_label": data.names[data.positive]}
    return Derivation("ks_statistic", ks, data.rows, explain, options=options, basis=problem)


def _program(options: Mapping[str, Any]) -> Program:
    positive = "max(y_true)" if options["pos_label"] is None else repr(options["pos_label"])
    return Program(
        ("import numpy as np", "from scipy.stats import ks_2samp"),
        (
            f"is_positive = np.asarray(y_true) == {positive}",
            "scores = np.asarray(y_score)",
            "score = ks_2samp(scores[is_positive], scores[~is_positive]).statistic",
        ),
    )


METRICS = (
    Metric(
        ks_statistic,
        Inputs("y_true", "y_score", "scores", scale="order"),
        (SCORED_CLASS,),
        (
            Example("starter", [1, 0, 1, 0, 0], [0.9, 0.6, 0.6, 0.4, 0.2], names="borrowers"),
            Example("perfect", [1, 1, 1, 0, 0, 0], [0.9, 0.8, 0.7, 0.4, 0.3, 0.1], names="borrowers"),
            Example("reversed", [1, 0, 1, 0, 0], [0.1, 0.4, 0.4, 0.6, 0.8], names="borrowers"),
            Example("middle", [0, 0, 1, 1, 0, 0], [0.9, 0.8, 0.6, 0.5, 0.2, 0.1], names="borrowers"),
        ),
        pictures=("samples", "separation.cumulative"),
        # It would rank a model whose scores run the wrong way as highly as a good one.
        is_compared=False,
        program=_program,
    ),
)
