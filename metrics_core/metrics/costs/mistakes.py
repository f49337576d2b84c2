"""Mistakes with costs and base rates."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from metrics_core.engine import Data, Divide, Pick, Sum
from metrics_core.metrics.costs.expected import Costed
from metrics_core.metrics.costs.screening import Screening
from metrics_core.metrics.costs.threshold import ThresholdCosts
from metrics_core.metrics.mistakes import (
    EXTRA_PERCENTAGE,
    Change,
    Mistake,
    Options,
    Parts,
    extra,
    neighbour,
    operand,
    same_options,
)

_MOST_TIED = 8


def _predictive_values(parts: Parts) -> Iterator[Change]:
    test = parts.basis(Screening)
    tp, fp, fn, tn = test.counts.by_name.values()
    yield {test.sensitivity: Divide(tp, tp + fp, np.nan), test.specificity: Divide(tn, tn + fn, np.nan)}


def _fpr_for_specificity(parts: Parts) -> Iterator[Change]:
    test = parts.basis(Screening)
    counts = test.counts
    yield {test.specificity: Divide(counts.fp, counts.tn + counts.fp, np.nan)}


def _sensitivity_given(parts: Parts) -> Iterator[Change]:
    yield {parts.score: parts.basis(Screening).sensitivity}


def _sample_precision(parts: Parts) -> Iterator[Change]:
    counts = parts.basis(Screening).counts
    yield {parts.score: Divide(counts.tp, counts.tp + counts.fp, np.nan)}


def _other_positive(parts: Parts) -> Iterator[Change]:
    if (negative := parts.basis(Screening).negative) is not None:
        yield Options({"pos_label": negative})


def _over_everyone(parts: Parts) -> Iterator[Change]:
    yield {parts.score: operand(parts.score) / parts.get("population")}


def _all_as_negative(parts: Parts) -> Iterator[Change]:
    yield {parts.get("negative_people"): 1 * parts.get("population")}


def _transposed(parts: Parts) -> Iterator[Change]:
    yield Options({"cost_matrix": np.transpose(parts.options["cost_matrix"])})


def _reversed_classes(parts: Parts) -> Iterator[Change]:
    yield Options({"labels": parts.options["labels"][::-1]})


def _last_step_dropped(parts: Parts) -> Iterator[Change]:
    yield {parts.score: operand(parts.score)}


def _over_errors(parts: Parts) -> Iterator[Change]:
    matrix = parts.basis(Costed).matrix
    errors = matrix.total - Sum(matrix.diagonal(), matrix.down)
    yield {parts.score: Divide(operand(parts.score), errors, np.nan)}


def _normalised(parts: Parts) -> Iterator[Change]:
    if line := parts.basis(Costed).line:
        yield {parts.score: line.height}


def _costs_swapped(parts: Parts) -> Iterator[Change]:
    found = parts.basis(ThresholdCosts)
    counts = found.problem.by_threshold
    yield {found.totals: found.fp_cost * counts.fn + found.fn_cost * counts.fp}


def _cost_at(parts: Parts, position: int) -> Change:
    found = parts.basis(ThresholdCosts)
    return {found.least: Pick(found.totals, found.totals.axes[0], Data(np.asarray(position), ()))}


def _fewest_errors(parts: Parts) -> Iterator[Change]:
    counts = parts.basis(ThresholdCosts).problem.by_threshold
    yield _cost_at(parts, int((counts.fn.values() + counts.fp.values()).argmin()))


def _halfway(parts: Parts) -> Iterator[Change]:
    levels = parts.basis(ThresholdCosts).problem.by_threshold.thresholds.values()
    if levels[-1] >= 0 and levels[1] <= 1:
        yield _cost_at(parts, int(np.count_nonzero(levels >= 0.5)) - 1)


def _threshold_given(parts: Parts) -> Iterator[Change]:
    found = parts.basis(ThresholdCosts)
    levels = found.problem.by_threshold.thresholds
    # The first position is above every score.
    for position in filter(None, found.cheapest[:_MOST_TIED]):
        yield {parts.score: Pick(levels, levels.axes[0], Data(np.asarray(position), ()))}


_TOTAL_GIVEN = Mistake("total_cost_given", _last_step_dropped)
_FPR_FOR_SPECIFICITY = Mistake("fpr_for_specificity", _fpr_for_specificity)

MISTAKES = {
    "youden_j_score": (
        Mistake("one_not_subtracted", _last_step_dropped),
        replace(neighbour("balanced_accuracy_score", same_options), screens=True),
        Mistake("markedness", _predictive_values),
        _FPR_FOR_SPECIFICITY,
        neighbour("accuracy_score", same_options),
        EXTRA_PERCENTAGE,
    ),
    "ppv_at_prevalence": (
        Mistake("base_rate_neglected", _sensitivity_given),
        Mistake("sample_prevalence", _sample_precision),
        _FPR_FOR_SPECIFICITY,
        Mistake("over_everyone", _over_everyone),
        extra("everyone_negative", _all_as_negative),
        extra("ppv_of_other_class", _other_positive, "other"),
        EXTRA_PERCENTAGE,
    ),
    "expected_cost": (
        Mistake("costs_transposed", _transposed),
        _TOTAL_GIVEN,
        Mistake("over_errors", _over_errors),
        extra("cost_classes_reversed", _reversed_classes),
        neighbour("zero_one_loss", same_options),
        extra("normalised_cost_given", _normalised, "other"),
    ),
    "minimum_expected_cost": (
        _TOTAL_GIVEN,
        Mistake("error_costs_swapped", _costs_swapped),
        extra("fewest_errors", _fewest_errors),
        extra("halfway_threshold", _halfway),
        extra("threshold_given", _threshold_given, "other"),
    ),
}
