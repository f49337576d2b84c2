"""From a ratio of TP, FP and FN to one score: binary, micro, macro, weighted, samples or none."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from metrics_core.derivation import Derivation
from metrics_core.engine import Divide, Quantity, Symbol, equal, mean, unequal
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.classification import ClassificationInputs, read_classification_inputs
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.options import read_zero_division, require_choice
from metrics_core.inputs.weights import read_weights
from metrics_core.lazy import cached_property
from metrics_core.locales import Code, Label, Phrase
from metrics_core.locales import labels as listed
from metrics_core.metrics.labels.outcomes import SUPPORT, Outcomes, counting_step, per_class, per_row, story
from metrics_core.metrics.row_means import row_mean_step
from metrics_core.render.steps import Lines, Notice, Part, Step, notice_where

AVERAGES = ("binary", "micro", "macro", "weighted", "samples", None)
_MEANS = ("macro", "weighted", "samples")


class Counting:
    """TP, FP and FN of the classes that a call asks for, or of each row.

    `scored` holds the counts that go into a ratio: `outcomes`, or their sums for the micro average.
    """

    def __init__(
        self,
        y_true: ArrayLike,
        y_pred: ArrayLike,
        labels: ArrayLike,
        pos_label: Any,
        average: str | None,
        sample_weight: ArrayLike,
    ) -> None:
        require_choice(average, "average", AVERAGES)
        self.labels, self.pos_label, self.average = labels, pos_label, average
        data = self.data = read_classification_inputs(y_true, y_pred)
        self.weights = read_weights(sample_weight, data.rows, divides=average == "samples")
        self.seen = list(data.names)
        wanted = self.wanted = _wanted_classes(data, labels, pos_label, average)
        self.outcomes = (
            per_row(data, wanted) if average == "samples" else per_class(data, wanted, self.weights)
        )
        self.scored = self.outcomes.pooled() if average == "micro" else self.outcomes

    @property
    def options(self) -> dict[str, Any]:
        wanted = self.wanted
        chosen = {"pos_label": wanted[0]} if wanted and self.average == "binary" else {"labels": wanted}
        return {"average": self.average, **chosen}

    def step(self) -> Step:
        outcomes, wanted, notices = self.outcomes, self.wanted, []
        if unseen := [label for label in wanted or () if label not in self.seen]:
            notices.append(Notice("unseen_class", {"classes": listed(unseen)}))
        if wanted is not None and self.average == "binary":
            notices += [] if self.labels is None else [Notice("labels_ignored")]
            positive = Label(str(wanted[0]))
            return counting_step("outcomes.positive", outcomes, self.weights, *notices, positive=positive)
        if wanted is not None:
            if skipped := sorted(set(self.seen).difference(wanted)):
                notices.append(Notice("unscored_class", {"classes": listed(skipped)}))
            if len(set(wanted)) < len(wanted):
                notices.append(Notice("repeated_class"))
        if isinstance(self.pos_label, str) or self.pos_label not in (1, None):
            notices.append(Notice("pos_label_ignored"))
        assert outcomes.axis is not None
        return counting_step(f"outcomes.per_{outcomes.axis.kind}", outcomes, self.weights, *notices)


class Ratios:
    """Some ratios of one set of counts: for each class or row, or once if the counts are pooled."""

    def __init__(
        self,
        ratios: Sequence[Divide],
        outcomes: Outcomes,
        weights: Quantity | None,
        zero_division: str | float,
        notices: Sequence[Notice] = (),
    ) -> None:
        """`notices` are about the last of the ratios."""
        self.outcomes, self.weights = outcomes, weights
        self.zero_division, self.on_zero = zero_division, read_zero_division(zero_division)
        self.notices = notices
        self.symbols = [ratio.symbol for ratio in ratios if ratio.symbol]
        self.each = [outcomes.subscripted(ratio) for ratio in ratios]

    @cached_property
    def support(self) -> Quantity:
        return (self.outcomes.tp + self.outcomes.fn).named(SUPPORT)

    def _defined(self, each: Divide) -> Quantity | None:
        """A mask of the ratios that are not NaN; None if all can be averaged."""
        has_gaps = math.isnan(self.on_zero) and not each.bottom.values().all()
        return unequal(each.bottom, 0) if has_gaps else None

    def _has_support(self, each: Divide) -> bool:
        kept = self._defined(each)
        return bool(self.support.values().sum(where=True if kept is None else kept.values()))

    def averaged(self, average: str | None) -> Sequence[Quantity]:
        if average not in _MEANS:
            return self.each
        means = []
        for symbol, each in zip(self.symbols, self.each, strict=True):
            shares = self.weights if average == "samples" else None
            if average == "weighted" and self._has_support(each):
                shares = self.support
            means.append(
                mean(each, each.axes[0], shares, self._defined(each)).named(replace(symbol, suffix=average))
            )
        return means

    def pooling_step(self) -> Step:
        used = dict.fromkeys(name for each in self.each for name in self.outcomes.used_by(each))
        return Step("outcomes.pool", *[Lines(getattr(self.outcomes, name)) for name in used])

    def steps(self, scope: str, outcome: object = "") -> Iterator[Step]:
        for symbol, each in zip(self.symbols, self.each, strict=True):
            is_told = self.weights is None and len(self.each) == 1
            caption = partial(story, self.outcomes, uses=self.outcomes.used_by(each)) if is_told else None
            yield Step(
                f"outcomes.{symbol.id}",
                Lines(each, caption=caption),
                *_zero_notices(symbol, each.bottom, self.zero_division, self.on_zero),
                *(self.notices if each is self.each[-1] else ()),
                scope=Phrase(f"outcomes.scope.{scope}"),
                outcome=outcome,
            )

    def averaging_step(self, average: str, means: Sequence[Quantity]) -> Step:
        parts: list[Part] = []
        for each, score in zip(self.each, means, strict=True):
            parts.append(Lines(score))
            if average == "weighted" and not self._has_support(each):
                parts.append(Notice("no_support"))
            if self._defined(each) is not None:
                parts += notice_where("nan_left_out", equal(each.bottom, 0))
                if math.isnan(score.exact({})):
                    parts.append(Notice("nothing_to_average"))
        if average == "samples":
            return row_mean_step("outcomes.samples", means[0], self.weights, *parts[1:])
        return Step("outcomes.macro", *parts) if average == "macro" else Step("outcomes.by_support", *parts)


def average_ratio(
    metric: str,
    ratio: Divide,
    counting: Counting,
    zero_division: str | float,
    notices: Sequence[Notice] = (),
    then: Callable[[Ratios], Iterable[Step]] = lambda _: (),
    **options: Any,
) -> Derivation:
    """A metric's result: one ratio of `counting.scored`, under the call's average. `then` adds steps."""
    found = Ratios([ratio], counting.scored, counting.weights, zero_division, notices)
    (score,) = found.averaged(counting.average)

    def explain() -> Iterator[Step]:
        yield from averaging_steps(counting, found, [score])
        yield from then(found)

    options = {**counting.options, "zero_division": zero_division, **options}
    return Derivation(metric, score, counting.data.rows, explain, counting.average is None, options, found)


def averaging_steps(counting: Counting, found: Ratios, scores: Sequence[Quantity]) -> Iterator[Step]:
    """The working from the counts, through the ratios, to their averaged `scores`."""
    average, axis = counting.average, counting.outcomes.axis
    assert axis is not None
    yield counting.step()
    if average == "micro":
        yield found.pooling_step()
    scope = average if average in ("binary", "micro") else axis.kind
    outcome = Phrase("outcomes.no_average") if average is None and len(scores) == 1 else ""
    yield from found.steps(scope, outcome)
    if average in _MEANS:
        step = found.averaging_step(average, scores)
        if average == "weighted":
            step.parts = (Lines(found.support), *step.parts)
        yield step


def _wanted_classes(
    data: ClassificationInputs, labels: ArrayLike, pos_label: Any, average: str | None
) -> list[Any] | None:
    others = [{"average": other} for other in ("macro", "micro", "weighted")]
    if average == "samples" and not data.is_multilabel:
        raise InputError("samples_needs_multilabel", "average", fixes=others)
    if average != "binary":
        return data.wanted(labels)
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


def _zero_notices(symbol: Symbol, denominator: Quantity, given: str | float, on_zero: float) -> list[Notice]:
    stand_in = "nan" if math.isnan(on_zero) else f"{on_zero:g}"
    facts = {
        "reason": Phrase(f"outcomes.{symbol.id}.zero"),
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
