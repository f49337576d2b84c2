"""From a ratio of TP, FP and FN to one score: binary, micro, macro, weighted, samples or none."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from metrics_core.derivation import Derivation
from metrics_core.engine import Divide, Quantity, Symbol, equal, mean, unequal
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.classification import Classified, read_classified, read_label_list
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.options import read_zero_division, require_choice
from metrics_core.inputs.weights import read_weights
from metrics_core.locales import Code, Label, Phrase
from metrics_core.locales import labels as listed
from metrics_core.metrics.labels.outcomes import SUPPORT, Outcomes, counting_step, per_class, per_row, story
from metrics_core.metrics.row_means import row_mean_step
from metrics_core.render.steps import Lines, Notice, Step, notice_where

AVERAGES = ("binary", "micro", "macro", "weighted", "samples", None)


@dataclass(frozen=True, slots=True)
class Ratio:
    """`parts` gives the top and the bottom from TP, FP and FN; `uses` names the counts in them."""

    metric: str
    symbol: Symbol
    parts: Callable[[Quantity, Quantity, Quantity], tuple[Quantity, Quantity]]
    uses: tuple[str, ...]
    allows_nan: bool = True
    # Further steps that view the same ratio another way.
    asides: Callable[[Outcomes, Symbol], Iterator[Step]] | None = None

    def of(self, outcomes: Outcomes, on_zero: float) -> Divide:
        symbol = replace(self.symbol, suffix="micro") if outcomes.axis is None else self.symbol
        return Divide(*self.parts(*outcomes.counts), on_zero=on_zero).named(symbol)


def averaged(
    ratio: Ratio,
    y_true: ArrayLike,
    y_pred: ArrayLike,
    labels: ArrayLike,
    pos_label: Any,
    average: str | None,
    sample_weight: ArrayLike,
    zero_division: str | float,
) -> Derivation:
    require_choice(average, "average", AVERAGES)
    on_zero = read_zero_division(zero_division, ratio.allows_nan)
    data = read_classified(y_true, y_pred)
    weights = read_weights(sample_weight, data.rows, divides=average == "samples")
    seen = list(data.names)
    wanted = _wanted_classes(data, labels, pos_label, average)

    counted = per_row(data, wanted) if average == "samples" else per_class(data, wanted, weights)
    axis = counted.axis
    assert axis is not None
    outcomes = counted.pooled() if average == "micro" else counted
    each = ratio.of(outcomes, on_zero)
    denominator = each.operands[1]
    assert isinstance(denominator, Quantity)
    score: Quantity = each
    support = kept = None
    has_support = True
    if average in ("macro", "weighted", "samples"):
        if math.isnan(on_zero) and not denominator.values().all():
            kept = unequal(denominator, 0)
        shares: Quantity | None = weights if average == "samples" else None
        if average == "weighted":
            support = (counted.tp + counted.fn).named(SUPPORT)
            has_support = bool(support.values().sum(where=True if kept is None else kept.values()))
            shares = support if has_support else None
        score = mean(each, axis, shares, kept).named(replace(ratio.symbol, suffix=average))

    def explain() -> Iterator[Step]:
        yield _counting_step(counted, weights, average, seen, wanted, labels, pos_label)
        if average == "micro":
            yield Step("outcomes.pool", *[Lines(getattr(outcomes, name)) for name in ratio.uses])
        scope = average if average in ("binary", "micro") else axis.kind
        yield Step(
            f"outcomes.{ratio.symbol.id}",
            Lines(each, caption=lambda at: None if weights is not None else story(outcomes, at, ratio.uses)),
            *_zero_notices(ratio, denominator, zero_division, on_zero),
            scope=Phrase(f"outcomes.scope.{scope}"),
            outcome=Phrase("outcomes.no_average") if average is None else "",
        )
        left_out = [] if kept is None else notice_where("nan_left_out", equal(denominator, 0))
        if kept is not None and math.isnan(score.exact({})):
            left_out.append(Notice("nothing_to_average"))
        if average == "macro":
            yield Step("outcomes.macro", Lines(score), *left_out)
        elif average == "samples":
            yield row_mean_step("outcomes.samples", score, weights, *left_out)
        elif support is not None:
            fallback = [] if has_support else [Notice("no_support")]
            yield Step("outcomes.by_support", Lines(support), Lines(score), *fallback, *left_out)
        if ratio.asides and each.symbol:
            yield from ratio.asides(outcomes, each.symbol)

    chosen = {"pos_label": wanted[0]} if wanted and average == "binary" else {"labels": wanted}
    options = {"average": average, "zero_division": zero_division, **chosen}
    return Derivation(ratio.metric, score, data.rows, explain, as_array=average is None, options=options)


def _wanted_classes(
    data: Classified, labels: ArrayLike, pos_label: Any, average: str | None
) -> list[Any] | None:
    others = [{"average": other} for other in ("macro", "micro", "weighted")]
    if average == "samples" and not data.is_multilabel:
        raise InputError("samples_needs_multilabel", "average", fixes=others)
    if average != "binary":
        return None if labels is None else read_label_list(labels, isinstance(data.names[0], str))
    if data.is_multilabel:
        raise InputError("binary_multilabel", "average", fixes=[{"average": "samples"}, *others])
    classes = listed(data.names)
    if len(data.names) > 2:
        raise InputError("binary_multiclass", "average", count=len(data.names), classes=classes, fixes=others)
    is_label = isinstance(pos_label, str | int | float) or getattr(pos_label, "ndim", None) == 0
    if is_label and pos_label in data.names:
        return [data.names[data.names.index(pos_label)]]
    if len(data.names) == 2 or not is_label:
        fixes = [{"pos_label": name} for name in data.names]
        raise InputError("pos_label", "pos_label", value=shown(pos_label), classes=classes, fixes=fixes)
    return [pos_label]


def _counting_step(
    counted: Outcomes,
    weights: Quantity | None,
    average: str | None,
    seen: list[Any],
    wanted: list[Any] | None,
    labels: ArrayLike,
    pos_label: Any,
) -> Step:
    notices = []
    if unseen := [label for label in wanted or () if label not in seen]:
        notices.append(Notice("unseen_class", {"classes": listed(unseen)}))
    if wanted is not None and average == "binary":
        notices += [] if labels is None else [Notice("labels_ignored")]
        return counting_step("outcomes.positive", counted, weights, *notices, positive=Label(str(wanted[0])))
    if wanted is not None:
        if skipped := sorted(set(seen).difference(wanted)):
            notices.append(Notice("unscored_class", {"classes": listed(skipped)}))
        if len(set(wanted)) < len(wanted):
            notices.append(Notice("repeated_class"))
    if isinstance(pos_label, str) or pos_label not in (1, None):
        notices.append(Notice("pos_label_ignored"))
    assert counted.axis is not None
    return counting_step(f"outcomes.per_{counted.axis.kind}", counted, weights, *notices)


def _zero_notices(ratio: Ratio, denominator: Quantity, given: str | float, on_zero: float) -> list[Notice]:
    stand_in = "nan" if math.isnan(on_zero) else f"{on_zero:g}"
    facts = {
        "reason": Phrase(f"outcomes.{ratio.symbol.id}.zero"),
        "rule": Phrase(
            "outcomes.zero_default" if given == "warn" else "outcomes.zero_chosen",
            option=Code(f"zero_division={stand_in}"),
            value="NaN" if math.isnan(on_zero) else stand_in,
        ),
    }
    if denominator.axes:
        return notice_where("zero_division", equal(denominator, 0), **facts)
    pooled = {"where": Phrase("outcomes.the_pool"), **facts}
    return [] if denominator.values() else [Notice("zero_division", pooled)]
