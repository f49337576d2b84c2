"""How other libraries score predicted classes. `docs/conventions.md` gives the sources."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from numbers import Integral

from metrics_core.engine import Constant, Divide, Labels, Quantity, Sum, equal, mean, size_of, tally, unequal
from metrics_core.metrics.labels.accuracy import ACCURACY
from metrics_core.metrics.labels.averaging import Ratios
from metrics_core.metrics.labels.formulas import RECALL
from metrics_core.metrics.labels.neighbours import class_names
from metrics_core.metrics.labels.outcomes import FN, FP, TN, TNR, TOTAL, TP
from metrics_core.metrics.mistakes import Change, Options, Parts, extra

_MOST_ABSENT_CLASSES = 2


def ratios(parts: Parts) -> Ratios:
    """The metric's ratio for each class or sample, with the counts that it is taken from."""
    return parts.basis(Ratios)


def sample_count(parts: Parts) -> Quantity:
    """The number of samples, or their total weight."""
    return (size_of(parts.rows) if parts.weights is None else Sum(parts.weights, parts.rows)).named(TOTAL)


def against_rest(parts: Parts) -> tuple[Quantity, Quantity, Quantity, Quantity]:
    """TP, FP, FN and TN with each class in turn as the positive one."""
    true, predicted = parts.true, parts.predicted
    assert isinstance(true, Labels) and isinstance(predicted, Labels)
    right, wrong = equal(true, predicted), unequal(true, predicted)
    tp, fp, fn = [
        tally(parts.rows, kept, by, parts.weights).named(symbol)
        for kept, by, symbol in ((right, true, TP), (wrong, predicted, FP), (wrong, true, FN))
    ]
    return tp, fp, fn, (sample_count(parts) - tp - fp - fn).named(TN)


def _default_average(parts: Parts, average: str) -> Iterator[Change]:
    if parts.options["average"] not in (average, None):
        yield Options({"average": average})


def _first_level(parts: Parts) -> Iterator[Change]:
    names = class_names(parts)
    if parts.options["average"] == "binary" and len(names) == 2 and names[0] != parts.options["pos_label"]:
        yield Options({"pos_label": names[0]})


def _absent_dropped(parts: Parts) -> Iterator[Change]:
    if parts.options["average"] == "macro":
        each, (tp, fp, fn) = ratios(parts).each[0], ratios(parts).outcomes.counts
        seen = tp + fp + fn
        if seen.values().any() and not seen.values().all():
            yield {parts.score: mean(each, each.axes[0], where=unequal(seen, 0))}


def _absent_counted(parts: Parts) -> Iterator[Change]:
    if parts.options["average"] != "macro":
        return
    each, names = ratios(parts).each[0], class_names(parts)
    scored = each.shape[0]
    sizes = {scored + absent for absent in range(1, _MOST_ABSENT_CLASSES + 1)}
    # Classes that are numbered are usually taken to run from 0, or from 1.
    if names and isinstance(names[-1], Integral):
        sizes |= {size for size in (int(names[-1]), int(names[-1]) + 1) if size > scored}
    for size in sorted(sizes):
        yield {parts.score: Sum(each, each.axes[0]) / Constant(size)}


def _undefined_dropped(parts: Parts) -> Iterator[Change]:
    if (average := parts.options["average"]) in ("macro", "weighted"):
        each, (tp, fp, fn) = ratios(parts).each[0], ratios(parts).outcomes.counts
        is_defined = unequal(tp + fp, 0) * unequal(tp + fn, 0)
        if is_defined.values().any() and not is_defined.values().all():
            weights = parts.find("support") if average == "weighted" else None
            yield {parts.score: mean(each, each.axes[0], weights, is_defined)}


def _mean_recall(parts: Parts) -> Iterator[Change]:
    if class_names(parts):
        yield Options({"average": "macro"}, metric="recall_score")


def _mean_miss_rate(parts: Parts) -> Iterator[Change]:
    if class_names(parts):
        tp, _, fn, _ = against_rest(parts)
        yield {parts.score: 1 - mean(Divide(tp, tp + fn, on_zero=0).named(RECALL), tp.axes[0])}


def _accuracy_against_rest(parts: Parts, is_averaged: bool) -> Iterator[Change]:
    if len(class_names(parts)) > 2:
        tp, _, _, tn = against_rest(parts)
        each = ((tp + tn) / sample_count(parts)).named(ACCURACY)
        yield {parts.score: mean(each, each.axes[0]) if is_averaged else each}


def _with_specificity(parts: Parts) -> Iterator[Change]:
    if len(class_names(parts)) > 2:
        tp, fp, fn, tn = against_rest(parts)
        recall, specificity = (tp / (tp + fn)).named(RECALL), (tn / (tn + fp)).named(TNR)
        yield {parts.get("balanced_accuracy"): mean((recall + specificity) / 2, tp.axes[0])}


DEFAULT_MICRO = extra("default_micro", partial(_default_average, average="micro"), "convention")
DEFAULT_MACRO = extra("default_macro", partial(_default_average, average="macro"), "convention")
FIRST_LEVEL = extra("first_level", _first_level, "convention")
ABSENT_CLASSES = (
    extra("absent_dropped", _absent_dropped, "convention"),
    extra("absent_counted", _absent_counted, "convention"),
)
UNDEFINED_DROPPED = extra("undefined_dropped", _undefined_dropped, "convention")
OF_ACCURACY = (
    extra("mean_recall", _mean_recall, "convention"),
    extra("mean_against_rest", partial(_accuracy_against_rest, is_averaged=True), "convention"),
    extra(
        "class_against_rest", partial(_accuracy_against_rest, is_averaged=False), "other", takes_any_part=True
    ),
)
MEAN_MISS_RATE = extra("mean_miss_rate", _mean_miss_rate, "convention")
WITH_SPECIFICITY = extra("with_specificity", _with_specificity, "convention")
