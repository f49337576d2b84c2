"""Known mistakes with the metrics of predicted classes."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from metrics_core.engine import (
    Divide,
    Labels,
    Quantity,
    Sum,
    equal,
    mean,
    size_of,
    square,
    tally,
    unequal,
)
from metrics_core.engine.substitution import unnamed
from metrics_core.metrics.labels.accuracy import MATCH
from metrics_core.metrics.labels.agreement import PENALTIES
from metrics_core.metrics.labels.ratios import PRECISION, RECALL
from metrics_core.metrics.mistakes import (
    NOT_DIVIDED,
    PERCENTAGE,
    ROOT_DROPPED,
    SWAPPED,
    WEIGHTS_IGNORED,
    Change,
    Mistake,
    Options,
    Parts,
    operand,
    other_options,
)

_RATIOS = ("precision", "recall", "f1", "fbeta", "jaccard")
_OVER_CLASSES = ("micro", "macro", "weighted")


def _partial_credit(parts: Parts) -> Iterator[Change]:
    if wrong := parts.find("wrong_labels"):
        labels = size_of(parts.true.axes[1])
        yield {parts.get("match"): (labels - wrong) / labels}


def _error_rate(parts: Parts) -> Iterator[Change]:
    match = parts.get("match")
    yield {match: 1 - unnamed(match)}


def _recalls_not_averaged(parts: Parts) -> Iterator[Change]:
    balanced = parts.get("balanced_accuracy")
    yield {balanced: operand(balanced)}


def _predicted_only_kept(parts: Parts) -> Iterator[Change]:
    found, support = parts.get("tp"), parts.get("support")
    if not support.values().all():
        yield {
            parts.get("balanced_accuracy"): mean(
                Divide(found, support, on_zero=0).named(RECALL), found.axes[0]
            )
        }


def _one_against_rest(parts: Parts) -> Iterator[Change]:
    assert isinstance(parts.predicted, Labels)
    everything = _everything(parts)
    false_alarms = tally(parts.rows, unequal(parts.true, parts.predicted), parts.predicted, parts.weights)
    misses = parts.get("support") - parts.get("tp")
    yield {parts.get("recall"): (everything - false_alarms - misses) / everything}


def _plain_accuracy(parts: Parts) -> Iterator[Change]:
    matches = equal(parts.true, parts.predicted).named(MATCH)
    yield {parts.get("balanced_accuracy"): mean(matches, parts.rows, parts.weights)}


def _everything(parts: Parts) -> Quantity:
    return size_of(parts.rows) if parts.weights is None else Sum(parts.weights, parts.rows)


def _other_positive(parts: Parts, only_first: bool = False) -> Iterator[Change]:
    if parts.options["average"] == "binary" and isinstance(parts.true, Labels) and parts.true.classes.names:
        classes = parts.true.classes
        names = list(map(parts.true.classes.names, range(classes.size)))
        for name in names[:1] if only_first else names:
            if name != parts.options["pos_label"] and len(names) == 2:
                yield Options({"pos_label": name})


def _other_average(parts: Parts, average: str) -> Iterator[Change]:
    present = parts.options["average"]
    if present not in (average, None) and (present != "binary" or average == "macro"):
        yield Options({"average": average})


def _has_zero_division(parts: Parts) -> bool:
    return not operand(parts.get(*_RATIOS), 1).values().all()


def _zero_dropped(parts: Parts) -> Iterator[Change]:
    each, average = parts.get(*_RATIOS), parts.options["average"]
    if _has_zero_division(parts) and average in ("macro", "weighted", "samples"):
        shares = parts.find("support") if average != "samples" else parts.weights
        yield {parts.score: mean(each, each.axes[0], shares, unequal(operand(each, 1), 0))}


def _zero_as_one(parts: Parts) -> Iterator[Change]:
    if _has_zero_division(parts) and parts.options["zero_division"] != 1:
        yield Options({"zero_division": 1})


def _counts(parts: Parts) -> list[Quantity]:
    return [parts.last(id) for id in ("tp", "fp", "fn")]


def _precision_and_recall(parts: Parts) -> tuple[Quantity, Quantity]:
    tp, fp, fn = _counts(parts)
    return Divide(tp, tp + fp, on_zero=0).named(PRECISION), Divide(tp, tp + fn, on_zero=0).named(RECALL)


def _f1_as(parts: Parts, combine: Callable[[Quantity, Quantity], Quantity]) -> Iterator[Change]:
    yield {parts.get("f1"): combine(*_precision_and_recall(parts))}


def _f1_of_means(parts: Parts) -> Iterator[Change]:
    if parts.options["average"] == "macro":
        precision, recall = [
            mean(each, each.axes[0]).named(replace(symbol, suffix="macro"))
            for each, symbol in zip(_precision_and_recall(parts), (PRECISION, RECALL), strict=True)
        ]
        yield {parts.score: Divide(2 * precision * recall, precision + recall, on_zero=0)}


def _cases(parts: Parts) -> Quantity:
    """How many cases each TP, FP and FN is counted among."""
    counted = parts.get("tp").axes[0]
    if counted is parts.rows:
        return size_of(parts.true.axes[1])
    return (
        _everything(parts) * size_of(counted) if parts.options["average"] == "micro" else _everything(parts)
    )


def _true_negatives_counted(parts: Parts) -> Iterator[Change]:
    _, fp, fn = _counts(parts)
    yield {parts.get("jaccard"): (_cases(parts) - fp - fn) / _cases(parts)}


def _dice(parts: Parts) -> Iterator[Change]:
    tp, fp, fn = _counts(parts)
    yield {parts.get("jaccard"): Divide(2 * tp, 2 * tp + fp + fn, on_zero=0)}


def _over_all_rows(parts: Parts) -> Iterator[Change]:
    yield {parts.get(*_RATIOS): parts.last("tp") / _cases(parts)}


def _other_beta(parts: Parts, changed: Callable[[float], float]) -> Iterator[Change]:
    if 0 < (beta := parts.options["beta"]) != 1:
        yield Options({"beta": changed(beta)})


def _whole_rows(parts: Parts) -> Iterator[Change]:
    if wrong := parts.find("wrong_labels"):
        yield {parts.get("wrong_share"): wrong > 0}


def _labels_not_divided(parts: Parts) -> Iterator[Change]:
    if wrong := parts.find("wrong_labels"):
        yield {parts.get("wrong_share"): wrong}


def _each_label(parts: Parts) -> Iterator[Change]:
    if wrong := parts.find("wrong_labels"):
        yield {parts.get("miss"): wrong / size_of(parts.true.axes[1])}


def _share_right(parts: Parts) -> Iterator[Change]:
    term = parts.get("wrong_share", "miss")
    yield {term: 1 - unnamed(term)}


_SHARE_RIGHT = Mistake("share_right", _share_right)
_AVERAGING = (
    Mistake("wrong_positive", _other_positive),
    *[Mistake(f"as_{average}", partial(_other_average, average=average)) for average in _OVER_CLASSES],
    Mistake("zero_dropped", _zero_dropped),
    Mistake("zero_as_one", _zero_as_one),
    WEIGHTS_IGNORED,
    PERCENTAGE,
)
_ONE_SIDED = (
    Mistake("top_left_as_tp", partial(_other_positive, only_first=True)),
    SWAPPED,
    Mistake("over_all_rows", _over_all_rows),
    *_AVERAGING,
)


def _agreement_given(parts: Parts) -> Iterator[Change]:
    yield {parts.score: mean(equal(parts.true, parts.predicted).named(MATCH), parts.rows, parts.weights)}


def _even_chance(parts: Parts) -> Iterator[Change]:
    if expected := parts.find("expected_agreement"):
        yield {expected: 1 / size_of(parts.get("true_total").axes[0])}


def _pooled_shares(parts: Parts) -> Iterator[Change]:
    if expected := parts.find("expected_agreement"):
        first, second, n = parts.get("true_total"), parts.last("predicted_total"), parts.get("grand_total")
        yield {expected: Sum(square((first + second) / (2 * n)), first.axes[0])}


def _not_rescaled(parts: Parts) -> Iterator[Change]:
    if parts.find("expected_agreement"):
        yield {parts.score: operand(parts.score)}


_AGREEMENT_GIVEN = Mistake("agreement_given", _agreement_given)

MISTAKES = {
    "accuracy_score": (
        Mistake("partial_credit", _partial_credit),
        Mistake("error_rate", _error_rate),
        NOT_DIVIDED,
        WEIGHTS_IGNORED,
        PERCENTAGE,
    ),
    "balanced_accuracy_score": (
        Mistake("recalls_not_averaged", _recalls_not_averaged),
        Mistake("predicted_only_kept", _predicted_only_kept),
        Mistake("one_against_rest", _one_against_rest),
        Mistake("plain_accuracy", _plain_accuracy),
        WEIGHTS_IGNORED,
        PERCENTAGE,
    ),
    "precision_score": _ONE_SIDED,
    "recall_score": _ONE_SIDED,
    "f1_score": (
        Mistake("arithmetic_mean", partial(_f1_as, combine=lambda p, r: (p + r) / 2)),
        Mistake("f1_of_means", _f1_of_means, is_convention=True),
        Mistake("two_dropped", partial(_f1_as, combine=lambda p, r: Divide(p * r, p + r, on_zero=0))),
        *_AVERAGING,
    ),
    "fbeta_score": (
        Mistake("beta_not_squared", partial(_other_beta, changed=math.sqrt)),
        Mistake("beta_inverted", partial(_other_beta, changed=lambda beta: 1 / beta)),
        Mistake("beta_ignored", partial(_other_beta, changed=lambda _: 1)),
        *_AVERAGING,
    ),
    "hamming_loss": (
        Mistake("whole_rows", _whole_rows),
        Mistake("labels_not_divided", _labels_not_divided),
        _SHARE_RIGHT,
        NOT_DIVIDED,
        WEIGHTS_IGNORED,
        PERCENTAGE,
    ),
    "zero_one_loss": (
        Mistake("each_label", _each_label),
        _SHARE_RIGHT,
        NOT_DIVIDED,
        WEIGHTS_IGNORED,
        PERCENTAGE,
    ),
    "jaccard_score": (
        Mistake("true_negatives_counted", _true_negatives_counted),
        Mistake("dice", _dice),
        *_AVERAGING,
    ),
    "matthews_corrcoef": (ROOT_DROPPED, _AGREEMENT_GIVEN, WEIGHTS_IGNORED),
    "cohen_kappa_score": (
        _AGREEMENT_GIVEN,
        Mistake("not_rescaled", _not_rescaled),
        Mistake("even_chance", _even_chance, is_convention=True),
        Mistake("pooled_shares", _pooled_shares, is_convention=True),
        Mistake(
            "other_penalties",
            lambda parts: other_options(parts, "weights", PENALTIES) if parts.options["weights"] else (),
        ),
        WEIGHTS_IGNORED,
    ),
}
