"""How relevant each item is to each row, beside the score that ranks it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from metrics_core.engine import Axis, Data, Measurements, Symbol
from metrics_core.inputs.arrays import ArrayLike, require_rows, require_same_width
from metrics_core.inputs.classification import TRUE
from metrics_core.inputs.errors import InputError
from metrics_core.inputs.labels import indicators
from metrics_core.inputs.scores import SCORE, read_scores
from metrics_core.inputs.weights import read_weights

RELEVANCE = Symbol("relevance", "y", tone="true")


@dataclass(slots=True)
class Ranked:
    rows: Axis
    items: Axis
    true: Data
    scores: Measurements
    weights: Measurements | None


def read_ranked(
    y_true: ArrayLike,
    y_score: ArrayLike,
    sample_weight: ArrayLike,
    is_graded: bool,
    allow_one_column: bool = False,
) -> Ranked:
    """The inputs of a ranking metric. Relevance is any number if `is_graded`, and otherwise 0 or 1.

    A flat list is never taken for one column, since it is more likely meant as one row.
    """
    true, scores = read_scores(y_true, "y_true"), read_scores(y_score, "y_score")
    require_rows(("y_true", len(true)), ("y_score", len(scores)))
    require_same_width(true, scores, "y_score")
    if allow_one_column and true.ndim == 1 and np.ndim(y_true) == np.ndim(y_score) == 2:
        true, scores = true[:, None], scores[:, None]
    if true.ndim == 1:
        raise InputError("nothing_to_rank", "y_true")
    # Ranking a block makes several tables of its size.
    rows = Axis.of_rows(len(true), 4 * true.shape[1], "query" if is_graded else "row")
    items = (
        Axis("item", "j", true.shape[1]) if is_graded else Axis.of_labels("label", "c", range(true.shape[1]))
    )
    truth = (
        Measurements(true, (rows, items), "y_true").named(RELEVANCE)
        if is_graded
        else Data(indicators(true, "y_true"), (rows, items), "y_true").named(TRUE)
    )
    measured = Measurements(scores, (rows, items), "y_score").named(SCORE)
    return Ranked(rows, items, truth, measured, read_weights(sample_weight, rows))
