"""Known mistakes with the metrics of predicted classes."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from metrics_core.engine import (
    Divide,
    Quantity,
    Sum,
    equal,
    mean,
    size_of,
    square,
    unequal,
)
from metrics_core.engine.substitution import unnamed
from metrics_core.metrics.labels import conventions
from metrics_core.metrics.labels.accuracy import MATCH
from metrics_core.metrics.labels.agreement import PENALTIES
from metrics_core.metrics.labels.conventions import against_rest, ratios, sample_count
from metrics_core.metrics.labels.formulas import RECALL, precision, recall
from metrics_core.metrics.labels.neighbours import FAMILY, calls, class_names
from metrics_core.metrics.mistakes import (
    ONE_PART,
    PERCENTAGE,
    ROOT_DROPPED,
    SWAPPED,
    WEIGHTS_IGNORED,
    Change,
    Mistake,
    Options,
    Parts,
    extra,
    neighbour,
    operand,
    other_options,
    with_rare_neighbours,
)


def _partial_credit(parts: Parts) -> Iterator[Change]:
    if wrong := parts.find("wrong_labels"):
        labels = size_of(parts.true.axes[1])
        yield {parts.get("match"): (labels - wrong) / labels}


def _error_rate(parts: Parts) -> Iterator[Change]:
    yield Options({"normalize": parts.find("accuracy") is not None}, metric="zero_one_loss")


def _not_divided(parts: Parts) -> Iterator[Change]:
    if (proportion := parts.find("accuracy", "error_rate", "hamming")) and parts.rows.size > 1:
        yield {proportion: operand(proportion)}


def _of_two_classes(parts: Parts, metric: str) -> Iterator[Options]:
    if len(class_names(parts)) == 2:
        yield from calls(parts, metric)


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
    tp, _, _, tn = against_rest(parts)
    yield {parts.get("recall"): (tp + tn) / sample_count(parts)}


def _plain_accuracy(parts: Parts) -> Iterator[Change]:
    matches = equal(parts.true, parts.predicted).named(MATCH)
    yield {parts.get("balanced_accuracy"): mean(matches, parts.rows, parts.weights)}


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
    if term := parts.find("wrong_share", "miss", "error_rate", "hamming"):
        yield {term: 1 - unnamed(term)}
    else:
        yield Options({"normalize": False}, metric="accuracy_score")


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


def _other_penalties(parts: Parts) -> Iterator[Change]:
    if parts.options["weights"]:
        yield from other_options(parts, "weights", PENALTIES)


def _near(*metrics: str) -> list[Mistake]:
    return [neighbour(metric, calls) for metric in metrics]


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
        *[replace(mistake, screens=True) for mistake in _near(*likeliest)],
        Mistake("over_all_rows", _over_all_rows),
        extra("wrong_positive", _other_positive, "other"),
        conventions.FIRST_LEVEL,
        replace(SWAPPED, screens=False, words="rates_swapped"),
        *_near(*others, "accuracy_score"),
        *[replace(mistake, screens=False) for mistake in (*_as_average("micro"), *_as_average("macro"))],
        conventions.DEFAULT_MICRO,
        PERCENTAGE,
        replace(ONE_PART, changes=_each_rate),
    )


def _one_sided(opposite: str, *others: str) -> tuple[Mistake, ...]:
    """The mistakes of precision or recall, where `opposite` is the other."""
    return (
        *_near(opposite),
        SWAPPED,
        *_of_ratio(*_near("f1_score", "accuracy_score", *others)),
        Mistake("top_left_as_tp", partial(_other_positive, only_first=True)),
        Mistake("over_all_rows", _over_all_rows),
    )


_SPECIFICITY, _NPV = "specificity_score", "negative_predictive_value"
_REPORTED = "precision_score", "recall_score", "f1_score"
_FPR, _FNR = "false_positive_rate", "false_negative_rate"
_MICRO_AS_ACCURACY = extra("as_micro", _micro_as_accuracy, "other", words="micro_is_accuracy")
_NOT_DIVIDED = Mistake("not_divided", _not_divided)
_SHARE_RIGHT = Mistake("share_right", _share_right)
_AGREEMENT_GIVEN = Mistake("agreement_given", _agreement_given, "other", given="accuracy_score")

_OWN: dict[str, tuple[Mistake, ...]] = {
    "accuracy_score": (
        Mistake("error_rate", _error_rate, "other", given="zero_one_loss"),
        _NOT_DIVIDED,
        PERCENTAGE,
        Mistake("partial_credit", _partial_credit, "convention"),
        WEIGHTS_IGNORED,
        *conventions.OF_ACCURACY,
        *_near("balanced_accuracy_score"),
        *[neighbour(metric, _of_two_classes) for metric in _REPORTED],
        *[neighbour(metric, calls, is_rare=True) for metric in _REPORTED],
    ),
    "balanced_accuracy_score": (
        Mistake("plain_accuracy", _plain_accuracy, "other", given="accuracy_score"),
        Mistake("recalls_not_averaged", _recalls_not_averaged),
        Mistake("predicted_only_kept", _predicted_only_kept, "convention"),
        Mistake("one_against_rest", _one_against_rest),
        WEIGHTS_IGNORED,
        PERCENTAGE,
        conventions.WITH_SPECIFICITY,
    ),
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
        *_of_ratio(*_near("precision_score", "recall_score", "accuracy_score", "jaccard_score")),
        conventions.UNDEFINED_DROPPED,
    ),
    "fbeta_score": (
        Mistake("beta_ignored", partial(_other_beta, changed=lambda _: 1), "other", given="f1_score"),
        Mistake("beta_not_squared", partial(_other_beta, changed=math.sqrt)),
        Mistake("beta_inverted", partial(_other_beta, changed=lambda beta: 1 / beta)),
        extra("f1_of_means", _f_of_means, "convention"),
        *_of_ratio(*_near("precision_score", "recall_score")),
        conventions.UNDEFINED_DROPPED,
    ),
    "hamming_loss": (
        _SHARE_RIGHT,
        Mistake("whole_rows", _whole_rows, "other", given="zero_one_loss"),
        Mistake("labels_not_divided", _labels_not_divided),
        _NOT_DIVIDED,
        WEIGHTS_IGNORED,
        PERCENTAGE,
        conventions.MEAN_MISS_RATE,
    ),
    "zero_one_loss": (
        replace(_SHARE_RIGHT, kind="other", given="accuracy_score"),
        Mistake("each_label", _each_label, "other", given="hamming_loss"),
        _NOT_DIVIDED,
        WEIGHTS_IGNORED,
        PERCENTAGE,
    ),
    "jaccard_score": (
        Mistake("true_negatives_counted", _true_negatives_counted),
        Mistake("dice", _dice, "other", given="f1_score"),
        *_of_ratio(*_near("precision_score", "recall_score"), is_micro_accuracy=False),
    ),
    "matthews_corrcoef": (ROOT_DROPPED, _AGREEMENT_GIVEN, *_near("cohen_kappa_score"), WEIGHTS_IGNORED),
    "cohen_kappa_score": (
        _AGREEMENT_GIVEN,
        Mistake("not_rescaled", _not_rescaled),
        Mistake("even_chance", _even_chance, "convention"),
        Mistake("pooled_shares", _pooled_shares, "convention"),
        Mistake("other_penalties", _other_penalties, "other"),
        WEIGHTS_IGNORED,
    ),
}
MISTAKES = with_rare_neighbours(_OWN, FAMILY, calls)
