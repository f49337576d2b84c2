"""Top-k accuracy."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import (
    Axis,
    Cell,
    Constant,
    Count,
    Data,
    Pick,
    Quantity,
    Symbol,
    equal,
    unequal,
)
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.labels import read_single_labels
from metrics_core.inputs.options import require_count, require_flag
from metrics_core.inputs.scores import (
    SCORE,
    Scored,
    match_columns,
    read_scores,
    require_one_column_for_two,
    require_sorted_labels,
)
from metrics_core.inputs.weights import read_weights
from metrics_core.locales import Phrase
from metrics_core.metrics.probabilities.columns import columns_step
from metrics_core.metrics.row_means import mean_or_total, row_mean_step, weight_column
from metrics_core.render.steps import (
    Across,
    Lines,
    Marked,
    Notice,
    Step,
    StepColumn,
    StepTable,
    column,
    heading,
    notice_where,
    verdict_column,
)

HIGHER = Symbol("higher", "A")
TIED_LATER = Symbol("tied_later", "T")
WRONG_SIDE = Symbol("wrong_side", "A")
THRESHOLD = Symbol("threshold", "t")
RANK = Symbol("place", "r")
K = Symbol("k", "k")
IN_TOP_K = Symbol("hit", "h", tone="tp")
TOP_K = Symbol("top_k", "Acc", suffix="top-k", is_ratio=True)
CORRECT = Symbol("hits", "Correct")


def top_k_accuracy_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    k: int = 2,
    normalize: bool = True,
    sample_weight: ArrayLike = None,
    labels: ArrayLike = None,
    pos_label: Any = None,
) -> Derivation:
    """Top-k accuracy: the proportion of samples whose actual class is among the k with the highest scores.

    Args:
        y_true: The actual class of each sample.
        y_score: A column of scores for each class in sorted order; for two classes, a single column.
        k: How many of the top-ranked classes are accepted.
        normalize: False gives their number instead.
        sample_weight: A weight for each sample.
        labels: All the classes, sorted, if some are missing from `y_true`.
        pos_label: The class that a single column belongs to. By default, the one that sorts last.

    Returns: A `Derivation` whose `value` is from 0 to 1; higher is better.

    Example:
        >>> mc.top_k_accuracy_score([0, 1, 2], [[5, 3, 2], [5, 3, 2], [5, 3, 2]], k=2).exact
        Fraction(2, 3)
    """
    require_count(k, "k")
    require_flag(normalize, "normalize")
    data = _read(y_true, y_score, labels, pos_label)
    rows, classes, true, scores = data.rows, data.classes, data.true, data.scores
    weights = read_weights(sample_weight, rows, divides=normalize)

    if data.is_one_column:
        are_probabilities = scores.array.min() >= 0 and scores.array.max() <= 1
        threshold = Constant(0.5 if are_probabilities else 0).named(THRESHOLD)
        leader = scores > threshold
        place = (1 + unequal(leader, true).named(WRONG_SIDE)).named(RANK)
    else:
        own = Pick(scores, classes, true)
        is_later = Data(np.arange(classes.size), (classes,)) > true
        higher = Count(classes, scores > own).named(HIGHER)
        tied_later = Count(classes, equal(scores, own) * is_later).named(TIED_LATER)
        place = (1 + higher + tied_later).named(RANK)
    hit = (place <= Constant(min(int(k), 2**53)).named(K)).named(IN_TOP_K)
    score = mean_or_total(hit, rows, weights, normalize).named(TOP_K if normalize else CORRECT)

    def explain() -> Iterator[Step]:
        yield columns_step(data)
        if data.is_one_column:
            yield _threshold_step(data, threshold, leader, place)
        else:
            yield Step("top_k.rank", _ranking_table(data))
            ties = notice_where("tie", Count(classes, equal(scores, own)) > 1)
            yield Step("top_k.actual_rank", Lines(place), *ties)
        verdicts = [
            column(heading("place"), place),
            verdict_column(heading("hit"), hit),
            *weight_column(weights),
        ]
        always = [Notice("k_covers_all", {"k": k, "classes": classes.size})] if k >= classes.size else []
        yield Step("top_k.check", StepTable(rows, heading("row"), verdicts), *always, k=int(k))
        yield row_mean_step("top_k.proportion" if normalize else "top_k.count", score, weights)

    return Derivation("top_k_accuracy_score", score, rows, explain)


def _read(y_true: ArrayLike, y_score: ArrayLike, labels: ArrayLike, pos_label: Any) -> Scored:
    true = read_single_labels(y_true, "y_true")
    data = match_columns(true, read_scores(y_score, "y_score"), "y_score", SCORE, labels, pos_label)
    require_sorted_labels(data)
    require_one_column_for_two(data)
    return data


def _ranking_table(data: Scored) -> StepTable:
    rows, classes = data.rows, data.classes

    def entry(row: int, place: int) -> object:
        ranked = int(data.scores.section({rows: row}).argsort(kind="stable")[::-1][place])
        score = Cell(data.scores, {rows: row, classes: ranked})
        text = Phrase("top_k.rank.entry", name=classes.title(ranked), score=score)
        return Marked(text) if ranked == data.true.number({rows: row}) else text

    places = Axis("place", "r", classes.size)
    ranking = Across(places, heading("ranking"), lambda p: StepColumn(p + 1, lambda row: entry(row, p)))
    return StepTable(rows, heading("row"), [column(heading("true_class"), data.true), ranking])


def _threshold_step(data: Scored, threshold: Quantity, leader: Quantity, place: Quantity) -> Step:
    rows, classes = data.rows, data.classes
    first = StepColumn(heading("ranked_first"), lambda row: classes.title(int(leader.number({rows: row}))))
    columns = [column(heading("true_class"), data.true), column(heading("score"), data.scores), first]
    reason = "probabilities" if threshold.values() else "margins"
    return Step(
        "top_k.threshold",
        StepTable(rows, heading("row"), [*columns, column(heading("place"), place)]),
        *notice_where("on_threshold", equal(data.scores, threshold), negative=classes.title(0)),
        reason=Phrase(f"top_k.threshold.{reason}"),
        threshold=Cell(threshold, {}),
        negative=classes.title(0),
        positive=classes.title(1),
    )
