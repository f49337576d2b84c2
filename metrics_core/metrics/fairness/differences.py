"""How far apart the groups' rates are: demographic parity, equal opportunity and equalized odds."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from metrics_core.derivation import Derivation
from metrics_core.engine import Divide, Largest, Quantity, Smallest, Symbol, equal, maximum
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.errors import InputError
from metrics_core.inputs.options import require_choice
from metrics_core.inputs.positive import ONE
from metrics_core.locales import Phrase
from metrics_core.metrics.fairness.groups import GroupOutcomes
from metrics_core.render.steps import Lines, Notice, Part, Step, notice_where

SELECTION_DIFFERENCE = Symbol("selection_rate_difference", "Δ", suffix="SR", is_ratio=True)
TPR_DIFFERENCE = Symbol("tpr_difference", "Δ", suffix="TPR", is_ratio=True)
FPR_DIFFERENCE = Symbol("fpr_difference", "Δ", suffix="FPR", is_ratio=True)
ODDS_DIFFERENCE = Symbol("equalized_odds", "EOD", is_ratio=True)
AGGREGATES = ("worst_case", "mean")


def _difference(rate: Quantity, symbol: Symbol) -> Quantity:
    (groups,) = rate.axes
    return (Largest(rate, groups) - Smallest(rate, groups)).named(symbol)


def _rate_step(outcomes: GroupOutcomes, rate: Divide) -> Step:
    assert rate.symbol
    id = rate.symbol.id
    undefined = notice_where(f"group_{id}_undefined", equal(rate.bottom, 0))
    sizes = [Lines(rate.bottom)] if rate.bottom.symbol else []
    words = id if outcomes.has_truth else "selected_rate"
    return Step(f"fairness.{words}", *sizes, Lines(rate), *undefined, **outcomes.class_names)


def _difference_parts(rate: Divide, difference: Quantity) -> list[Part]:
    """The subtraction, and which groups it is between, since the difference has no sign to say so."""
    assert rate.symbol
    (groups,), values = rate.axes, rate.values()
    if not rate.bottom.values().all():
        return [Lines(difference), Notice("group_difference_undefined")]
    highest, lowest = int(values.argmax()), int(values.argmin())
    said = Phrase(
        "fairness.alike" if highest == lowest else "fairness.ends",
        rate=Phrase(f"fairness.{rate.symbol.id}.name"),
        highest=groups.title(highest),
        lowest=groups.title(lowest),
    )
    return [Lines(difference), said]


def _with_truth(y_true: ArrayLike, y_pred: ArrayLike, features: ArrayLike, pos_label: Any) -> GroupOutcomes:
    if y_true is None:
        raise InputError("groups_need_truth", "y_true")
    return GroupOutcomes(y_true, y_pred, features, pos_label)


def _of_one_rate(metric: str, outcomes: GroupOutcomes, rate: Divide, symbol: Symbol) -> Derivation:
    score = _difference(rate, symbol)

    def explain() -> Iterator[Step]:
        yield outcomes.step()
        yield _rate_step(outcomes, rate)
        yield Step(f"fairness.{symbol.id}", *_difference_parts(rate, score))

    options = {"pos_label": outcomes.positive}
    return Derivation(metric, score, outcomes.rows, explain, options=options, basis=outcomes)


def demographic_parity_difference(
    y_true: ArrayLike, y_pred: ArrayLike, *, sensitive_features: ArrayLike, pos_label: Any = ONE
) -> Derivation:
    """The highest selection rate of any group minus the lowest.

    A group's selection rate is the proportion of its samples that are predicted positive.

    Args:
        y_true, y_pred: The true and the predicted class of each sample, of two classes at most.
            `y_true` does not change the score, and may be None.
        sensitive_features: The group of each sample. There must be two or more.
        pos_label: The positive class.

    Returns: A `Derivation` whose `value` is from 0 to 1; 0 is parity.

    Example:
        >>> groups = ["a", "a", "b", "b"]
        >>> mc.demographic_parity_difference([1, 0, 1, 0], [1, 1, 1, 0], sensitive_features=groups).value
        0.5
    """
    outcomes = GroupOutcomes(y_true, y_pred, sensitive_features, pos_label)
    rate = outcomes.selection_rate()
    return _of_one_rate("demographic_parity_difference", outcomes, rate, SELECTION_DIFFERENCE)


def equal_opportunity_difference(
    y_true: ArrayLike, y_pred: ArrayLike, *, sensitive_features: ArrayLike, pos_label: Any = ONE
) -> Derivation:
    """The highest true positive rate of any group minus the lowest.

    Args:
        y_true, y_pred: The true and the predicted class of each sample, of two classes at most.
        sensitive_features: The group of each sample. There must be two or more.
        pos_label: The positive class.

    Returns: A `Derivation` whose `value` is from 0 to 1; 0 is parity. It is NaN if a group has no positives.

    Example:
        >>> mc.equal_opportunity_difference([1, 1, 1, 1], [1, 1, 1, 0], sensitive_features=list("aabb")).value
        0.5
    """
    outcomes = _with_truth(y_true, y_pred, sensitive_features, pos_label)
    rate = outcomes.true_positive_rate()
    return _of_one_rate("equal_opportunity_difference", outcomes, rate, TPR_DIFFERENCE)


def equalized_odds_difference(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sensitive_features: ArrayLike,
    agg: str = "worst_case",
    pos_label: Any = ONE,
) -> Derivation:
    """The larger of two differences between groups: in the true positive rate and the false positive rate.

    Args:
        y_true, y_pred: The true and the predicted class of each sample, of two classes at most.
        sensitive_features: The group of each sample. There must be two or more.
        agg: "worst_case" for the larger of the two differences, or "mean" for their mean.
        pos_label: The positive class.

    Returns: A `Derivation` whose `value` is from 0 to 1; 0 is parity. It is NaN if a group lacks a class.

    Example:
        >>> mc.equalized_odds_difference([1, 0, 1, 0], [1, 1, 1, 0], sensitive_features=list("aabb")).value
        1.0
    """
    require_choice(agg, "agg", AGGREGATES)
    outcomes = _with_truth(y_true, y_pred, sensitive_features, pos_label)
    tpr, fpr = outcomes.true_positive_rate(), outcomes.false_positive_rate()
    first, second = _difference(tpr, TPR_DIFFERENCE), _difference(fpr, FPR_DIFFERENCE)
    score = (maximum(first, second) if agg == "worst_case" else (first + second) / 2).named(ODDS_DIFFERENCE)

    def explain() -> Iterator[Step]:
        yield outcomes.step()
        yield _rate_step(outcomes, tpr)
        yield _rate_step(outcomes, fpr)
        yield Step("fairness.differences", *_difference_parts(tpr, first), *_difference_parts(fpr, second))
        yield Step(f"fairness.{agg}", Lines(score))

    options = {"agg": agg, "pos_label": outcomes.positive}
    return Derivation(
        "equalized_odds_difference", score, outcomes.rows, explain, options=options, basis=outcomes
    )
