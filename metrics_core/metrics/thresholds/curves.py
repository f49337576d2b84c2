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
from metrics_core.metrics.labels.ratios import RECALL
from metrics_core.metrics.probabilities.columns import positive_step
from metrics_core.metrics.thresholds.binary_problem import BinaryProblem, Sweep, single_binary_problem
from metrics_core.render.steps import Notice, Step, arrays_table


def _read_sweep(
    y_true: ArrayLike, y_score: ArrayLike, pos_label: Any, sample_weight: ArrayLike
) -> tuple[Scored, BinaryProblem, Sweep]:
    true = read_single_labels(y_true, "y_true")
    data = read_sole_column(true, read_scores(y_score, "y_score"), "y_score", SCORE, pos_label)
    binary_problem = single_binary_problem(data, read_weights(sample_weight, data.rows, divides=False))
    return data, binary_problem, binary_problem.sweep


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


def _turning(changes: Array, first: int = 0) -> Array:
    """The thresholds from `first` to the last, less those in between where nothing `changes`."""
    return np.flatnonzero(np.concatenate([[True], changes, [True]])) + first


def _bends(counts: Array) -> Array:
    gains = np.diff(counts[1:])
    return np.asarray(gains[1:] != gains[:-1])


def _around_hits(hits: Array, first: int = 0) -> Array:
    gains = hits[first + 1 :] != hits[first:-1]
    return _turning(gains[1:] | gains[:-1], first) if len(gains) else np.array([first])


def _ending(id: str, sweep: Sweep, kept: Kept, first: int = 0, last: int | None = None) -> Step:
    is_dropped = np.zeros(sweep.axis.size, dtype=bool)
    if not isinstance(kept, range):
        is_dropped[first:last] = True
        is_dropped[kept] = False
    where = sweep.axis.listing(np.flatnonzero(is_dropped))
    dropped = [Notice("points_dropped", {"where": where})] if where.total else []
    return Step(f"sweep.{id}", *dropped)


def confusion_matrix_at_thresholds(
    y_true: ArrayLike, y_score: ArrayLike, *, pos_label: Any = None, sample_weight: ArrayLike = None
) -> Derivation:
    """TN, FP, FN and TP with each distinct score as the threshold.

    Args:
        y_true, y_score: Each row's true class, and its score, which is higher for the positive class.
        pos_label: The positive class. It may be left out for 0 and 1, or −1 and 1.
        sample_weight: A weight for each row.

    Returns: A `Derivation` whose `value` is five arrays: those counts and the falling thresholds.

    Example:
        >>> d = mc.confusion_matrix_at_thresholds([0, 1], [0.2, 0.7])
        >>> [a.tolist() for a in d.value]
        [[1.0, 0.0], [0.0, 1.0], [0.0, 0.0], [1.0, 1.0], [0.7, 0.2]]
    """
    data, binary_problem, sweep = _read_sweep(y_true, y_score, pos_label, sample_weight)
    counts = {
        "tns": sweep.tn,
        "fps": sweep.fp,
        "fns": sweep.fn,
        "tps": sweep.tp,
        "thresholds": sweep.thresholds,
    }
    kept = range(1, sweep.axis.size)

    def steps() -> Iterator[Step]:
        yield sweep.counting_step("tp", "fp")
        yield sweep.rates_step("unflagged", sweep.fn, sweep.tn)

    arrays = {name: (count, kept) for name, count in counts.items()}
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
        y_true, y_score: Each row's true class, and its score, which is higher for the positive class.
        pos_label: The positive class. It may be left out for 0 and 1, or −1 and 1.
        sample_weight: A weight for each row.
        drop_intermediate: Leave out thresholds that do not change the curve's shape.

    Returns: A `Derivation` whose `value` is three arrays: FPR, TPR and the thresholds, which start at
        infinity.

    Example:
        >>> d = mc.roc_curve([0, 0, 1, 1], [0.1, 0.6, 0.4, 0.9])
        >>> [a.tolist() for a in d.value]
        [[0.0, 0.0, 0.5, 0.5, 1.0], [0.0, 0.5, 0.5, 1.0, 1.0], [inf, 0.9, 0.6, 0.4, 0.1]]
    """
    require_flag(drop_intermediate, "drop_intermediate")
    data, binary_problem, sweep = _read_sweep(y_true, y_score, pos_label, sample_weight)
    kept: Kept = range(sweep.axis.size)
    if drop_intermediate and sweep.axis.size > 3:
        kept = _turning(np.concatenate([[True], _bends(sweep.fp.values()) | _bends(sweep.tp.values())]))

    def steps() -> Iterator[Step]:
        yield sweep.counting_step("tp", "fp")
        yield sweep.rates_step("roc_rates", sweep.tpr, sweep.fpr, extra=tuple(binary_problem.notices()))
        yield _ending("roc", sweep, kept)

    arrays = {"fpr": (sweep.fpr, kept), "tpr": (sweep.tpr, kept), "thresholds": (sweep.thresholds, kept)}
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
        y_true, y_score: Each row's true class, and its score, which is higher for the positive class.
        pos_label: The positive class. It may be left out for 0 and 1, or −1 and 1.
        sample_weight: A weight for each row.
        drop_intermediate: Leave out thresholds that do not change the curve's shape.

    Returns: A `Derivation` whose `value` is three arrays: precision, recall and the thresholds. The last
        point, (1, 0), has no threshold.

    Example:
        >>> d = mc.precision_recall_curve([0, 1], [0.2, 0.7])
        >>> [a.tolist() for a in d.value]
        [[0.5, 1.0, 1.0], [1.0, 1.0, 0.0], [0.2, 0.7]]
    """
    require_flag(drop_intermediate, "drop_intermediate")
    data, binary_problem, sweep = _read_sweep(y_true, y_score, pos_label, sample_weight)
    kept: Kept = range(sweep.axis.size - 1, -1, -1)
    if drop_intermediate:
        kept = np.append(_around_hits(sweep.tp.values(), first=1)[::-1], 0)
    notices = [Notice("nothing_flagged")]
    if not binary_problem.positives.total.values():
        is_start = Data(np.arange(sweep.axis.size) == 0, (sweep.axis,))
        sweep.recall = Where(is_start, Constant(0), unnamed(sweep.recall)).named(RECALL)
        notices.append(Notice("recall_without_positives"))

    def steps() -> Iterator[Step]:
        yield sweep.counting_step("tp", "fp")
        yield sweep.rates_step("pr_rates", sweep.precision, sweep.recall, extra=tuple(notices))
        yield _ending("pr", sweep, kept)

    arrays = {
        "precision": (sweep.precision, kept),
        "recall": (sweep.recall, kept),
        "thresholds": (sweep.thresholds, kept[:-1]),
    }
    return _curve_derivation("precision_recall_curve", data, binary_problem, arrays, steps)


def det_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    pos_label: Any = None,
    sample_weight: ArrayLike = None,
    drop_intermediate: bool = False,
) -> Derivation:
    """The detection error trade-off (DET) curve: false alarms against misses, at each threshold.

    Args:
        y_true, y_score: Each row's true class, and its score, which is higher for the positive class.
        pos_label: The positive class. It may be left out for 0 and 1, or −1 and 1.
        sample_weight: A weight for each row.
        drop_intermediate: Leave out thresholds that do not change the curve's shape.

    Returns: A `Derivation` whose `value` is three arrays: FPR, FNR and the rising thresholds.

    Example:
        >>> d = mc.det_curve([0, 0, 1, 1], [0.1, 0.6, 0.4, 0.9])
        >>> [a.tolist() for a in d.value]
        [[0.5, 0.5, 0.0], [0.0, 0.5, 0.5], [0.4, 0.6, 0.9]]
    """
    require_flag(drop_intermediate, "drop_intermediate")
    data, binary_problem, sweep = _read_sweep(y_true, y_score, pos_label, sample_weight)
    present = data.names[: int(data.true.array.max()) + 1]
    if len(present) != 2:
        raise InputError("two_classes", "y_true", count=len(present), classes=listed(present))
    alarms, hits = sweep.fp.values(), sweep.tp.values()
    first, last = max(int((alarms != 0).argmax()) - 1, 0), int((hits == hits[-1]).argmax()) + 1
    first = first if alarms.any() else len(alarms) - 1
    kept: Kept = range(last - 1, first - 1, -1)
    if drop_intermediate:
        turns = _around_hits(hits)
        first = int(turns[alarms[turns] == 0][-1])
        kept = turns[(turns >= first) & (turns < last)][::-1]

    def steps() -> Iterator[Step]:
        yield sweep.counting_step("fp", "fn")
        yield sweep.rates_step("det_rates", sweep.fpr, sweep.fnr, extra=tuple(binary_problem.notices()))
        yield _ending("det", sweep, kept, first, last)

    arrays = {"fpr": (sweep.fpr, kept), "fnr": (sweep.fnr, kept), "thresholds": (sweep.thresholds, kept)}
    return _curve_derivation("det_curve", data, binary_problem, arrays, steps)
