"""The counts at every threshold, and the three curves that are drawn from them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from metrics_core.derivation import Bundle, Derivation
from metrics_core.engine import Array, Axis, Constant, Data, Node, Pick, Quantity, Run, Where
from metrics_core.engine.axes import BLOCK_CELLS
from metrics_core.engine.node import graph
from metrics_core.engine.substitution import unnamed
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.errors import InputError
from metrics_core.inputs.labels import read_single_labels
from metrics_core.inputs.options import require_flag
from metrics_core.inputs.scores import SCORE, Scored, read_scores, read_sole_column
from metrics_core.inputs.weights import read_weights
from metrics_core.locales import labels as listed
from metrics_core.metrics.labels.formulas import RECALL
from metrics_core.metrics.probabilities.columns import positive_step
from metrics_core.metrics.thresholds.binary_problem import (
    BinaryProblem,
    ThresholdCounts,
    single_binary_problem,
)
from metrics_core.metrics.thresholds.tables import counting_step, rates_step
from metrics_core.render.steps import Notice, Step, arrays_table


def _read_inputs(
    y_true: ArrayLike, y_score: ArrayLike, pos_label: Any, sample_weight: ArrayLike
) -> tuple[Scored, BinaryProblem, ThresholdCounts]:
    true = read_single_labels(y_true, "y_true")
    data = read_sole_column(true, read_scores(y_score, "y_score"), "y_score", SCORE, pos_label)
    binary_problem = single_binary_problem(data, read_weights(sample_weight, data.rows, divides=False))
    return data, binary_problem, binary_problem.by_threshold


Kept = Array | range


def _points(quantity: Quantity, kept: Kept) -> Quantity:
    axis = Axis("point", "", len(kept))
    if isinstance(kept, range):
        return Run(quantity, axis, kept)
    return Pick(quantity, quantity.axes[0], Data(kept, (axis,)))


def _hand_over(parts: Sequence[Node]) -> Iterator[Array]:
    """The curve's arrays, for the caller to keep. A long curve is recomputed if needed, not copied."""
    is_long = parts[0].operands[0].shape[0] > BLOCK_CELLS
    for done, part in enumerate(parts, start=1):
        yield part.values().astype(float, copy=not is_long)
        for node in set(graph(part)).difference(graph(*parts[done:])) if is_long else ():
            node.forget()


def _curve_derivation(
    metric: str,
    data: Scored,
    binary_problem: BinaryProblem,
    arrays: Mapping[str, tuple[Quantity, Kept]],
    steps: Callable[[], Iterator[Step]],
) -> Derivation:
    """A curve's result. Each of `arrays` is a quantity, and the thresholds at which it is returned."""
    picked = {name: _points(quantity, kept) for name, (quantity, kept) in arrays.items()}

    def explain() -> Iterator[Step]:
        yield positive_step(data)
        yield from steps()

    result = Bundle(list(picked.values()), table=lambda: arrays_table(picked), hand_over=_hand_over)
    return Derivation(metric, result, data.rows, explain, basis=binary_problem)


def _kept_thresholds(changes: Array, first: int = 0) -> Array:
    """The thresholds from `first` to the last, less those in between where nothing `changes`."""
    return np.flatnonzero(np.concatenate([[True], changes, [True]])) + first


def _slope_changes(counts: Array) -> Array:
    gains = np.diff(counts[1:])
    return np.asarray(gains[1:] != gains[:-1])


def _around_positives(tp: Array, first: int = 0) -> Array:
    """The thresholds just before and after each rise in TP, and the two ends."""
    gains = tp[first + 1 :] != tp[first:-1]
    return _kept_thresholds(gains[1:] | gains[:-1], first) if len(gains) else np.array([first])


def _curve_step(
    id: str, counts: ThresholdCounts, kept: Kept, first: int = 0, last: int | None = None
) -> Step:
    """The last step, which lists the thresholds that were dropped between `first` and `last`."""
    is_dropped = np.zeros(counts.axis.size, dtype=bool)
    if not isinstance(kept, range):
        is_dropped[first:last] = True
        is_dropped[kept] = False
    where = counts.axis.listing(np.flatnonzero(is_dropped))
    dropped = [Notice("points_dropped", {"where": where})] if where.total else []
    return Step(f"thresholds.{id}", *dropped)


def confusion_matrix_at_thresholds(
    y_true: ArrayLike, y_score: ArrayLike, *, pos_label: Any = None, sample_weight: ArrayLike = None
) -> Derivation:
    """TN, FP, FN and TP with each distinct score as the threshold.

    Args:
        y_true, y_score: Each sample's actual class, and its score, which is higher if positive.
        pos_label: The positive class. It may be left out for 0 and 1, or −1 and 1.
        sample_weight: A weight for each sample.

    Returns: A `Derivation` whose `value` is five arrays: those counts and the falling thresholds.

    Example:
        >>> d = mc.confusion_matrix_at_thresholds([0, 1], [0.2, 0.7])
        >>> [a.tolist() for a in d.value]
        [[1.0, 0.0], [0.0, 1.0], [0.0, 0.0], [1.0, 1.0], [0.7, 0.2]]
    """
    data, binary_problem, counts = _read_inputs(y_true, y_score, pos_label, sample_weight)
    returned = {
        "tns": counts.tn,
        "fps": counts.fp,
        "fns": counts.fn,
        "tps": counts.tp,
        "thresholds": counts.thresholds,
    }
    kept = range(1, counts.axis.size)

    def steps() -> Iterator[Step]:
        yield counting_step(counts, "tp", "fp")
        yield rates_step(counts, "below", counts.fn, counts.tn)

    arrays = {name: (count, kept) for name, count in returned.items()}
    return _curve_derivation("confusion_matrix_at_thresholds", data, binary_problem, arrays, steps)


def roc_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Any = None,
    sample_weight: ArrayLike = None,
    drop_intermediate: bool = True,
) -> Derivation:
    """The ROC curve: the false and true positive rates as the threshold falls through the scores.

    Args:
        y_true, y_score: Each sample's actual class, and its score, which is higher if positive.
        pos_label: The positive class. It may be left out for 0 and 1, or −1 and 1.
        sample_weight: A weight for each sample.
        drop_intermediate: Leave out thresholds that do not change the curve's shape.

    Returns: A `Derivation` whose `value` is three arrays: FPR, TPR and the thresholds, which start at
        infinity.

    Example:
        >>> d = mc.roc_curve([0, 0, 1, 1], [0.1, 0.6, 0.4, 0.9])
        >>> [a.tolist() for a in d.value]
        [[0.0, 0.0, 0.5, 0.5, 1.0], [0.0, 0.5, 0.5, 1.0, 1.0], [inf, 0.9, 0.6, 0.4, 0.1]]
    """
    require_flag(drop_intermediate, "drop_intermediate")
    data, binary_problem, counts = _read_inputs(y_true, y_score, pos_label, sample_weight)
    kept: Kept = range(counts.axis.size)
    if drop_intermediate and counts.axis.size > 3:
        kept = _kept_thresholds(
            np.concatenate([[True], _slope_changes(counts.fp.values()) | _slope_changes(counts.tp.values())])
        )

    def steps() -> Iterator[Step]:
        yield counting_step(counts, "tp", "fp")
        yield rates_step(counts, "roc_rates", counts.tpr, counts.fpr, extra=tuple(binary_problem.notices()))
        yield _curve_step("roc", counts, kept)

    arrays = {"fpr": (counts.fpr, kept), "tpr": (counts.tpr, kept), "thresholds": (counts.thresholds, kept)}
    return _curve_derivation("roc_curve", data, binary_problem, arrays, steps)


def precision_recall_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Any = None,
    sample_weight: ArrayLike = None,
    drop_intermediate: bool = False,
) -> Derivation:
    """The precision-recall curve, as the threshold rises through the scores.

    Args:
        y_true, y_score: Each sample's actual class, and its score, which is higher if positive.
        pos_label: The positive class. It may be left out for 0 and 1, or −1 and 1.
        sample_weight: A weight for each sample.
        drop_intermediate: Leave out thresholds that do not change the curve's shape.

    Returns: A `Derivation` whose `value` is three arrays: precision, recall and the thresholds. The last
        point, (1, 0), has no threshold.

    Example:
        >>> d = mc.precision_recall_curve([0, 1], [0.2, 0.7])
        >>> [a.tolist() for a in d.value]
        [[0.5, 1.0, 1.0], [1.0, 1.0, 0.0], [0.2, 0.7]]
    """
    require_flag(drop_intermediate, "drop_intermediate")
    data, binary_problem, counts = _read_inputs(y_true, y_score, pos_label, sample_weight)
    kept: Kept = range(counts.axis.size - 1, -1, -1)
    if drop_intermediate:
        kept = np.append(_around_positives(counts.tp.values(), first=1)[::-1], 0)
    notices = [Notice("nothing_flagged")]
    if not binary_problem.positives.total.values():
        is_start = Data(np.arange(counts.axis.size) == 0, (counts.axis,))
        counts.recall = Where(is_start, Constant(0), unnamed(counts.recall)).named(RECALL)
        notices.append(Notice("recall_without_positives"))

    def steps() -> Iterator[Step]:
        yield counting_step(counts, "tp", "fp")
        yield rates_step(counts, "pr_rates", counts.precision, counts.recall, extra=tuple(notices))
        yield _curve_step("pr", counts, kept)

    arrays = {
        "precision": (counts.precision, kept),
        "recall": (counts.recall, kept),
        "thresholds": (counts.thresholds, kept[:-1]),
    }
    return _curve_derivation("precision_recall_curve", data, binary_problem, arrays, steps)


def det_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    pos_label: Any = None,
    sample_weight: ArrayLike = None,
    drop_intermediate: bool = False,
) -> Derivation:
    """The detection error trade-off (DET) curve: FPR against FNR, at each threshold.

    Args:
        y_true, y_score: Each sample's actual class, and its score, which is higher if positive.
        pos_label: The positive class. It may be left out for 0 and 1, or −1 and 1.
        sample_weight: A weight for each sample.
        drop_intermediate: Leave out thresholds that do not change the curve's shape.

    Returns: A `Derivation` whose `value` is three arrays: FPR, FNR and the rising thresholds.

    Example:
        >>> d = mc.det_curve([0, 0, 1, 1], [0.1, 0.6, 0.4, 0.9])
        >>> [a.tolist() for a in d.value]
        [[0.5, 0.5, 0.0], [0.0, 0.5, 0.5], [0.4, 0.6, 0.9]]
    """
    require_flag(drop_intermediate, "drop_intermediate")
    data, binary_problem, counts = _read_inputs(y_true, y_score, pos_label, sample_weight)
    present = data.names[: int(data.true.array.max()) + 1]
    if len(present) != 2:
        raise InputError("two_classes", "y_true", count=len(present), classes=listed(present))
    fp, tp = counts.fp.values(), counts.tp.values()
    first, last = max(int((fp != 0).argmax()) - 1, 0), int((tp == tp[-1]).argmax()) + 1
    first = first if fp.any() else len(fp) - 1
    kept: Kept = range(last - 1, first - 1, -1)
    if drop_intermediate:
        turns = _around_positives(tp)
        first = int(turns[fp[turns] == 0][-1])
        kept = turns[(turns >= first) & (turns < last)][::-1]

    def steps() -> Iterator[Step]:
        yield counting_step(counts, "fp", "fn")
        yield rates_step(counts, "det_rates", counts.fpr, counts.fnr, extra=tuple(binary_problem.notices()))
        yield _curve_step("det", counts, kept, first, last)

    arrays = {"fpr": (counts.fpr, kept), "fnr": (counts.fnr, kept), "thresholds": (counts.thresholds, kept)}
    return _curve_derivation("det_curve", data, binary_problem, arrays, steps)
