"""The steps that tabulate a binary problem's counts and rates at every threshold."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from metrics_core.engine import Cell, Quantity
from metrics_core.locales import Phrase, Variable
from metrics_core.metrics.row_means import weight_notices
from metrics_core.metrics.thresholds.binary_problem import ThresholdCounts
from metrics_core.render.numerals import numeral
from metrics_core.render.steps import Lines, Part, Step, StepColumn, StepTable, ToPlaces, column, heading

_COUNTS = {
    "roc_rates": ("tp", "fp"),
    "ks_rates": ("tp", "fp"),
    "pr_rates": ("tp", "fp"),
    "det_rates": ("fp", "fn"),
    "below": ("tp", "fp"),
}


@dataclass(slots=True)
class _Spelled(ToPlaces):
    """A number whose digits have been chosen already."""

    digits: str

    @property
    def text(self) -> str:
        return self.digits


def _score(counts: ThresholdCounts, cell: Cell) -> object:
    """A score or threshold: exact if that is short, or else with the digits that tell it from the others."""
    level = cell.quantity.number(cell.at)
    if not math.isfinite(level) or numeral(cell.quantity.exact(cell.at))[1]:
        return cell
    return "≈", _Spelled(cell, 0, counts.thresholds.text(level))


def score_column(counts: ThresholdCounts, scores: Quantity, title: str = "score") -> StepColumn:
    axis = scores.axes[0]
    return StepColumn(heading(title), lambda at: _score(counts, Cell(scores, {axis: at})), is_given=True)


def samples_column(counts: ThresholdCounts) -> StepColumn:
    """The samples whose score is each threshold, and their actual classes."""

    def entry(position: int) -> object:
        found: list[object] = []
        for name, side in zip(counts.names, (counts.positives, counts.negatives), strict=True):
            members = side.scores.equal_to(counts.thresholds.number({counts.axis: position}))
            if members:
                found += [Phrase("thresholds.and")] if found else []
                found.append(Phrase("thresholds.in_class", samples=side.axis.listing(members), name=name))
        return tuple(found) or "–"

    return StepColumn(Phrase("thresholds.with_score"), entry, is_given=True)


def _count_column(counts: ThresholdCounts, name: str) -> StepColumn:
    return column(Variable(name.upper()), getattr(counts, name))


def _table(counts: ThresholdCounts, columns: list[StepColumn]) -> StepTable:
    return StepTable(counts.axis, None, [score_column(counts, counts.thresholds, "threshold"), *columns])


def counting_step(counts: ThresholdCounts, *names: str) -> Step:
    columns = [_count_column(counts, name) for name in names]
    return Step(
        "thresholds.counts",
        _table(counts, [samples_column(counts), *columns]),
        *weight_notices(counts.weights),
        counted=Phrase(f"thresholds.counts.{'_'.join(names)}", positive=counts.names[0]),
        weights=counts.weighing,
    )


def rates_step(
    counts: ThresholdCounts,
    id: str,
    *rates: Quantity,
    extra: tuple[Part, ...] = (),
    blank_at_infinity: Quantity | None = None,
) -> Step:
    """The step that tabulates rates at every threshold, and works one from the middle in full."""
    middle = {counts.axis: counts.axis.size // 2}
    counts.axis.landmarks = [middle[counts.axis]]

    def rate_column(rate: Quantity) -> StepColumn:
        assert rate.symbol is not None
        # The text has just defined an abbreviation, and a narrow table fits the projector.
        whole = column(
            Variable(rate.symbol.text) if len(rate.symbol.text) > 1 else heading(rate.symbol.id), rate
        )
        if rate is not blank_at_infinity:
            return whole
        return replace(whole, entry=lambda position: whole.entry(position) if position else "–")

    # The counts that the rates are made from, so that the step can be read alone.
    given = [replace(_count_column(counts, name), is_given=True) for name in _COUNTS[id]]
    return Step(
        f"thresholds.{id}",
        Phrase("thresholds.for_example", threshold=_score(counts, Cell(counts.thresholds, middle))),
        *[Lines(rate, middle) for rate in rates],
        _table(counts, [*given, *map(rate_column, rates)]),
        *extra,
        positives=Cell(counts.positives.total, {}),
        negatives=Cell(counts.negatives.total, {}),
    )
