"""Known mistakes with the metrics of predicted classes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from metrics_core.engine import (
    Divide,
    Sum,
    equal,
    mean,
    size_of,
    square,
)
from metrics_core.engine.substitution import unnamed
from metrics_core.metrics.labels import conventions
from metrics_core.metrics.labels.accuracy import MATCH
from metrics_core.metrics.labels.agreement import PENALTIES
from metrics_core.metrics.labels.conventions import against_rest, sample_count
from metrics_core.metrics.labels.formulas import RECALL
from metrics_core.metrics.labels.neighbours import FAMILY, calls, class_names, near
from metrics_core.metrics.labels.ratio_mistakes import OF_RATIOS
from metrics_core.metrics.mistakes import (
    PERCENTAGE,
    ROOT_DROPPED,
    WEIGHTS_IGNORED,
    Change,
    Mistake,
    Options,
    Parts,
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


_REPORTED = "precision_score", "recall_score", "f1_score"
_NOT_DIVIDED = Mistake("not_divided", _not_divided)
_SHARE_RIGHT = Mistake("share_right", _share_right)
_AGREEMENT_GIVEN = Mistake("agreement_given", _agreement_given, "other", given="accuracy_score")


_OWN: dict[str, tuple[Mistake, ...]] = {
    **OF_RATIOS,
    "accuracy_score": (
        Mistake("error_rate", _error_rate, "other", given="zero_one_loss"),
        _NOT_DIVIDED,
        PERCENTAGE,
        Mistake("partial_credit", _partial_credit, "convention"),
        WEIGHTS_IGNORED,
        *conventions.OF_ACCURACY,
        *near("balanced_accuracy_score"),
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
        replace(_SHARE_RIGHT, kind="other", given="accuracy_score", words="neighbour"),
        Mistake("each_label", _each_label, "other", given="hamming_loss"),
        _NOT_DIVIDED,
        WEIGHTS_IGNORED,
        PERCENTAGE,
    ),
    "matthews_corrcoef": (ROOT_DROPPED, _AGREEMENT_GIVEN, *near("cohen_kappa_score"), WEIGHTS_IGNORED),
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
