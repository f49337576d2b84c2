"""From a ratio of the counts to one score: binary, micro, macro, weighted, samples or none."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from metrics_core.derivation import Derivation
from metrics_core.engine import Divide, Quantity, Symbol, equal, mean, unequal
from metrics_core.engine.ops.restated import Restated
from metrics_core.engine.substitution import unnamed
from metrics_core.inputs.options import read_zero_division
from metrics_core.lazy import cached_property
from metrics_core.locales import Code, Phrase
from metrics_core.metrics.labels.counting import Counting
from metrics_core.metrics.labels.formulas import Ratio
from metrics_core.metrics.labels.outcomes import SUPPORT, Outcomes, class_names
from metrics_core.metrics.row_means import row_mean_step
from metrics_core.render.steps import Lines, Notice, Part, Step, notice_where

_MEANS = ("macro", "weighted", "samples")
# The ratios that answer a plain question.
_QUESTIONS = frozenset({"precision", "recall", "specificity", "npv", "fpr", "fnr"})


class Ratios:
    """Some ratios of one set of counts: for each class or row, or once if the counts are pooled."""

    def __init__(
        self,
        ratios: Sequence[Ratio],
        outcomes: Outcomes,
        weights: Quantity | None,
        zero_division: str | float | None,
        notices: Sequence[Notice] = (),
        through: Sequence[Divide] = (),
    ) -> None:
        """`notices` are about the last of the ratios, and `through` are those that it is worked out from.

        A metric that has no `zero_division` passes None, and its 0/0 is NaN.
        """
        self.outcomes, self.weights, self.zero_division = outcomes, weights, zero_division
        self.on_zero = math.nan if zero_division is None else read_zero_division(zero_division)
        self.notices = notices
        self.symbols = [ratio.symbol for ratio in ratios if ratio.symbol]
        self.each = [outcomes.subscripted(ratio) for ratio in ratios]
        self.through = [outcomes.subscripted(ratio) for ratio in through]

    @cached_property
    def support(self) -> Quantity:
        return (self.outcomes.tp + self.outcomes.fn).named(SUPPORT)

    def _defined(self, each: Ratio) -> Quantity | None:
        """A mask of the ratios that are not NaN; None if all can be averaged."""
        has_gaps = math.isnan(self.on_zero) and not each.bottom.values().all()
        return unequal(each.bottom, 0) if has_gaps else None

    def _has_support(self, each: Ratio) -> bool:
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
        used = {name for each in self.each for name in self.outcomes.used_by(each)}
        counts = self.outcomes.by_name
        return Step("outcomes.pool", *[Lines(count) for name, count in counts.items() if name in used])

    def steps(
        self, scope: str, outcome: object = "", classes: Mapping[str, object] | None = None
    ) -> Iterator[Step]:
        """A step for each ratio. `classes` name the positive and the negative one, if there are two."""
        for each in (*self.through, *self.each):
            assert each.symbol is not None
            id, is_last = each.symbol.id, each is self.each[-1]
            if each in self.through:
                remarks: list[Part] = [] if each.bottom.values().all() else [Phrase(f"outcomes.{id}.unused")]
            else:
                remarks = [*self._zero_notices(each.symbol, each.bottom), *(self.notices if is_last else ())]
            yield Step(
                f"outcomes.{id}",
                Lines(each),
                *(_by_counts(each) if isinstance(each, Restated) else ()),
                *remarks,
                scope=Phrase(f"outcomes.scope.{scope}"),
                here=_in_plain_words(id, scope, classes),
                outcome=outcome if is_last else "",
            )

    def _zero_notices(self, symbol: Symbol, denominator: Quantity) -> list[Notice]:
        if denominator.values().all():
            return []
        stand_in = "nan" if math.isnan(self.on_zero) else f"{self.on_zero:g}"
        given = self.zero_division
        rule = "undefined" if given is None else "default" if given == "warn" else "chosen"
        facts = {
            "reason": Phrase(f"outcomes.{symbol.id}.zero"),
            "rule": Phrase(
                f"outcomes.zero_{rule}",
                option=Code(f"zero_division={stand_in}"),
                value="NaN" if math.isnan(self.on_zero) else stand_in,
            ),
        }
        if denominator.axes:
            return notice_where("zero_division", equal(denominator, 0), **facts)
        return [Notice("zero_division", {"where": Phrase("outcomes.the_pool"), **facts})]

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


def _in_plain_words(id: str, scope: str, classes: Mapping[str, object] | None) -> object:
    """The question that a ratio answers, about the two `classes` or about any one of several."""
    if id not in _QUESTIONS or not (classes or scope == "class"):
        return ""
    return Phrase(f"outcomes.{id}.here", **classes) if classes else Phrase(f"outcomes.{id}.each")


def _by_counts(score: Restated) -> list[Part]:
    """Why some lines are worked from the counts; or, after a single score, that it could have been."""
    assert score.symbol is not None
    if not score.applies.values().all():
        return [Phrase("outcomes.without_tp")]
    if math.prod(score.shape) > 1:
        return []
    return [Phrase("outcomes.by_counts"), Lines(unnamed(score.general).named(score.symbol))]


def average_ratio(
    metric: str,
    found: Ratios,
    counting: Counting,
    then: Callable[[Quantity], Iterable[Step]] = lambda _: (),
    **options: Any,
) -> Derivation:
    """A metric's result: one ratio of `counting.scored`, under the call's average. `then` adds steps."""
    (score,) = found.averaged(counting.average)

    def explain() -> Iterator[Step]:
        yield counting.step()
        yield from averaging_steps(counting, found, [score])
        yield from then(score)

    options = {**counting.options, "zero_division": found.zero_division, **options}
    return Derivation(metric, score, counting.data.rows, explain, counting.average is None, options, found)


def ratio_steps(counting: Counting, found: Ratios, outcome: object = "") -> Iterator[Step]:
    """The working from the counts to the ratios."""
    average, axis = counting.average, counting.outcomes.axis
    assert axis is not None
    if average == "micro":
        yield found.pooling_step()
    classes = class_names(*counting.two_classes) if average == "binary" else {}
    yield from found.steps(average if average in ("binary", "micro") else axis.kind, outcome, classes)


def averaging_steps(counting: Counting, found: Ratios, scores: Sequence[Quantity]) -> Iterator[Step]:
    """The working from the counts, through the ratios, to their averaged `scores`."""
    average = counting.average
    outcome = Phrase("outcomes.no_average") if average is None and len(scores) == 1 else ""
    yield from ratio_steps(counting, found, outcome)
    if average in _MEANS:
        step = found.averaging_step(average, scores)
        if average == "weighted":
            step.parts = (Lines(found.support), *step.parts)
        yield step
