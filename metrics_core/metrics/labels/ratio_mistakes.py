"""Known mistakes with precision, recall and the other ratios of one class's counts."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from metrics_core.engine import (
    Divide,
    Quantity,
    mean,
    size_of,
    unequal,
)
from metrics_core.metrics.labels import conventions
from metrics_core.metrics.labels.conventions import ratios, sample_count
from metrics_core.metrics.labels.formulas import precision, recall
from metrics_core.metrics.labels.neighbours import class_names, near
from metrics_core.metrics.mistakes import (
    ONE_PART,
    PERCENTAGE,
    SWAPPED,
    WEIGHTS_IGNORED,
    Change,
    Mistake,
    Options,
    Parts,
    extra,
    operand,
)


def _other_positive(parts: Parts, only_first: bool = False) -> Iterator[Change]:
    if parts.options["average"] == "binary" and len(names := class_names(parts)) == 2:
        for name in names[:1] if only_first else names:
            if name != parts.options["pos_label"]:
                yield Options({"pos_label": name})


def _other_average(parts: Parts, average: str) -> Iterator[Change]:
    present = parts.options["average"]
    if present not in (average, None) and (present != "binary" or average == "macro"):
        yield Options({"average": average})


def _average_for_class(parts: Parts, average: str) -> Iterator[Change]:
    """The cases that `_other_average` leaves."""
    present = parts.options["average"]
    if present is None or (present == "binary" and average != "macro"):
        yield Options({"average": average})


def _micro_as_accuracy(parts: Parts) -> Iterator[Change]:
    if parts.options["average"] != "micro" and class_names(parts) and not parts.options.get("labels"):
        yield Options({"average": "micro"})


def _over_samples(parts: Parts) -> Iterator[Change]:
    if parts.options["average"] != "samples" and not class_names(parts):
        yield Options({"average": "samples"})


def _each_class(parts: Parts) -> Iterator[Change]:
    if parts.options["average"] != "binary":
        yield Options({"average": None})


def _over_predictions(parts: Parts) -> Iterator[Change]:
    """An error count divided by the predicted positives or negatives, and not by the actual ones."""
    each, counts = ratios(parts).each[0], ratios(parts).outcomes.by_name
    wrong = operand(each)
    yield {each: Divide(wrong, wrong + counts["tp" if wrong is counts["fp"] else "tn"], on_zero=math.nan)}


def _each_rate(parts: Parts) -> Iterator[Change]:
    if parts.options["average"] == "macro":
        yield {parts.score: ratios(parts).each[0]}


def _has_zero_division(parts: Parts) -> bool:
    return not all(each.bottom.values().all() for each in ratios(parts).each)


def _zero_dropped(parts: Parts) -> Iterator[Change]:
    each, average = ratios(parts).each[0], parts.options["average"]
    if _has_zero_division(parts) and average in ("macro", "weighted", "samples"):
        shares = parts.find("support") if average != "samples" else parts.weights
        yield {parts.score: mean(each, each.axes[0], shares, unequal(each.bottom, 0))}


def _zero_as_one(parts: Parts) -> Iterator[Change]:
    if _has_zero_division(parts) and parts.options["zero_division"] != 1:
        yield Options({"zero_division": 1})


def _f1_as(parts: Parts, combine: Callable[[Quantity, Quantity], Quantity]) -> Iterator[Change]:
    if f1 := parts.find("f1"):
        counts = ratios(parts).outcomes
        yield {f1: combine(*[counts.subscripted(ratio(counts, 0)) for ratio in (precision, recall)])}
    else:
        yield {parts.score: combine(parts.last("precision"), parts.last("recall"))}


def _f_of_means(parts: Parts) -> Iterator[Change]:
    if parts.options["average"] == "macro":
        yield Options({"average": "macro_pr"})


def _cases(parts: Parts) -> Quantity:
    """How many cases each TP, FP and FN is counted among."""
    counted = parts.get("tp", "fp", "fn", "tn").axes[0]
    if counted is parts.rows:
        return size_of(parts.true.axes[1])
    return (
        sample_count(parts) * size_of(counted) if parts.options["average"] == "micro" else sample_count(parts)
    )


def _true_negatives_counted(parts: Parts) -> Iterator[Change]:
    _, fp, fn = ratios(parts).outcomes.counts
    yield {parts.get("jaccard"): (_cases(parts) - fp - fn) / _cases(parts)}


def _dice(parts: Parts) -> Iterator[Change]:
    tp, fp, fn = ratios(parts).outcomes.counts
    yield {parts.get("jaccard"): Divide(2 * tp, 2 * tp + fp + fn, on_zero=0)}


def _over_all_rows(parts: Parts) -> Iterator[Change]:
    yield {ratios(parts).each[0]: operand(ratios(parts).each[0]) / _cases(parts)}


def _other_beta(parts: Parts, changed: Callable[[float], float]) -> Iterator[Change]:
    if 0 < (beta := parts.options["beta"]) != 1:
        yield Options({"beta": changed(beta)})


def _as_average(average: str) -> list[Mistake]:
    """Another average in place of the one asked for, or in place of one class's score."""
    over_classes = Mistake(f"as_{average}", partial(_other_average, average=average), "other")
    return [
        over_classes,
        replace(over_classes, changes=partial(_average_for_class, average=average), screens=False),
    ]


def _of_ratio(*neighbours: Mistake, is_micro_accuracy: bool = True) -> list[Mistake]:
    """What goes wrong in choosing a ratio's class or average. The `neighbours` rank among those."""
    return [
        Mistake("wrong_positive", _other_positive, "other"),
        conventions.FIRST_LEVEL,
        *([_MICRO_AS_ACCURACY] if is_micro_accuracy else []),
        *_as_average("micro"),
        *neighbours,
        *_as_average("macro"),
        *_as_average("weighted"),
        *([conventions.DEFAULT_MICRO] if is_micro_accuracy else []),
        conventions.DEFAULT_MACRO,
        Mistake("zero_dropped", _zero_dropped, "convention"),
        Mistake("zero_as_one", _zero_as_one, "convention"),
        WEIGHTS_IGNORED,
        PERCENTAGE,
        extra("as_samples", _over_samples, "other"),
        *conventions.ABSENT_CLASSES,
        replace(ONE_PART, changes=_each_class),
    ]


def _of_rate(*likeliest: str, others: tuple[str, ...]) -> tuple[Mistake, ...]:
    """The mistakes of specificity, NPV, FPR or FNR. A problem tells the `likeliest` metrics from it."""
    return (
        *[replace(mistake, screens=True) for mistake in near(*likeliest)],
        Mistake("over_all_rows", _over_all_rows),
        extra("wrong_positive", _other_positive, "other"),
        conventions.FIRST_LEVEL,
        replace(SWAPPED, screens=False, words="rates_swapped"),
        *near(*others, "accuracy_score"),
        *[replace(mistake, screens=False) for mistake in (*_as_average("micro"), *_as_average("macro"))],
        conventions.DEFAULT_MICRO,
        PERCENTAGE,
        replace(ONE_PART, changes=_each_rate),
    )


def _one_sided(opposite: str, *others: str) -> tuple[Mistake, ...]:
    """The mistakes of precision or recall, where `opposite` is the other."""
    return (
        *near(opposite),
        SWAPPED,
        *_of_ratio(*near("f1_score", "accuracy_score", *others)),
        Mistake("top_left_as_tp", partial(_other_positive, only_first=True)),
        Mistake("over_all_rows", _over_all_rows),
    )


_SPECIFICITY, _NPV = "specificity_score", "negative_predictive_value"
_FPR, _FNR = "false_positive_rate", "false_negative_rate"
_MICRO_AS_ACCURACY = extra("as_micro", _micro_as_accuracy, "other", words="micro_is_accuracy")


OF_RATIOS: dict[str, tuple[Mistake, ...]] = {
    "precision_score": _one_sided("recall_score", _NPV),
    "recall_score": _one_sided("precision_score", _SPECIFICITY, _FNR),
    _SPECIFICITY: _of_rate("recall_score", _FPR, _NPV, others=("precision_score",)),
    _NPV: _of_rate(_SPECIFICITY, "precision_score", others=("recall_score",)),
    _FPR: (
        Mistake("false_discovery", _over_predictions),
        *_of_rate(_SPECIFICITY, _FNR, others=("recall_score",)),
    ),
    _FNR: (
        Mistake("false_omission", _over_predictions),
        *_of_rate("recall_score", _FPR, others=(_SPECIFICITY,)),
    ),
    "f1_score": (
        Mistake("f1_of_means", _f_of_means, "convention"),
        Mistake("arithmetic_mean", partial(_f1_as, combine=lambda p, r: (p + r) / 2)),
        Mistake("two_dropped", partial(_f1_as, combine=lambda p, r: Divide(p * r, p + r, on_zero=0))),
        *_of_ratio(*near("precision_score", "recall_score", "accuracy_score", "jaccard_score")),
        conventions.UNDEFINED_DROPPED,
    ),
    "fbeta_score": (
        Mistake("beta_ignored", partial(_other_beta, changed=lambda _: 1), "other", given="f1_score"),
        Mistake("beta_not_squared", partial(_other_beta, changed=math.sqrt)),
        Mistake("beta_inverted", partial(_other_beta, changed=lambda beta: 1 / beta)),
        extra("f1_of_means", _f_of_means, "convention"),
        *_of_ratio(*near("precision_score", "recall_score")),
        conventions.UNDEFINED_DROPPED,
    ),
    "jaccard_score": (
        Mistake("true_negatives_counted", _true_negatives_counted),
        Mistake("dice", _dice, "other", given="f1_score"),
        *_of_ratio(*near("precision_score", "recall_score"), is_micro_accuracy=False),
    ),
}
