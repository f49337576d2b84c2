"""The classification report."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from metrics_core.derivation import Bundle, Derivation
from metrics_core.engine import Axis, Cell, Data, Divide, Quantity, Sum, Symbol
from metrics_core.inputs.arrays import ArrayLike, as_table
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.options import read_zero_division, require_count, require_flag
from metrics_core.inputs.weights import are_whole, as_counts
from metrics_core.locales import Code, Label
from metrics_core.metrics.labels.accuracy import ACCURACY
from metrics_core.metrics.labels.averaging import Ratios
from metrics_core.metrics.labels.counting import Counting
from metrics_core.metrics.labels.formulas import F1, precision_recall_f
from metrics_core.metrics.labels.outcomes import Outcomes, counting_step, per_row
from metrics_core.render.steps import Lines, Notice, Step, StepColumn, StepTable, ToPlaces

TOTAL_SUPPORT = Symbol("total_support", "n", suffix="total")
_HEADINGS = ("precision", "recall", "f1-score", "support")
_MOST_DIGITS = 30


@dataclass(frozen=True, slots=True)
class _Summary:
    """A line under the classes. Accuracy has one score, in the last place."""

    name: str
    scores: Sequence[Quantity]


def _ratios(
    outcomes: Outcomes, weights: Quantity | None, zero_division: str | float, is_as_printed: bool = False
) -> Ratios:
    on_zero = read_zero_division(zero_division)
    precision, recall, f1 = precision_recall_f(outcomes, on_zero)
    if is_as_printed:
        f1 = Divide(2 * outcomes.tp, recall.bottom + precision.bottom, on_zero).named(F1)
    return Ratios([precision, recall, f1], outcomes, weights, zero_division)


class _Report:
    """The ratios of each class, and the lines under them.

    `is_as_printed` takes the same sums in scikit-learn's order, which moves only their last bits.
    """

    def __init__(self, counting: Counting, zero_division: str | float, is_as_printed: bool = False) -> None:
        counted = _counts_by_subtraction(counting) if is_as_printed else counting.outcomes
        data, weights, classes = counting.data, counting.weights, counted.tp.axes[0]
        by_class = self.by_class = _ratios(counted, weights, zero_division, is_as_printed)
        self.total = Sum(by_class.support, classes).named(TOTAL_SUPPORT)
        self.pooled = self.by_row = None
        hits: Quantity = Sum(counted.tp, classes)
        if data.is_multilabel or not set(counting.wanted or counting.seen) >= set(counting.seen):
            self.pooled = _ratios(counted.pooled(), weights, zero_division)
            overall = _Summary("micro avg", self.pooled.each)
        else:
            accuracy = Divide(hits, self.total, on_zero=by_class.on_zero).named(ACCURACY)
            overall = _Summary("accuracy", [accuracy])
        if is_as_printed:
            # scikit-learn pools the totals, and prints the pooled F1 under the name of accuracy.
            predicted_count = Sum(counted.tp + counted.fp, classes)
            parts = (hits, predicted_count), (hits, self.total), (2 * hits, self.total + predicted_count)
            scores = [Divide(top, bottom, on_zero=by_class.on_zero) for top, bottom in parts]
            overall = replace(overall, scores=scores[-len(overall.scores) :])
        self.summaries = [
            overall,
            *[_Summary(f"{name} avg", by_class.averaged(name)) for name in ("macro", "weighted")],
        ]
        if data.is_multilabel:
            in_row = per_row(data, counting.wanted, "sample")
            if is_as_printed and weights is not None:
                tp, fp, fn = in_row.counts
                hits = weights * tp
                in_row = Outcomes(data.rows, hits, weights * (tp + fp) - hits, weights * (tp + fn) - hits)
            self.by_row = _ratios(in_row, weights, zero_division, is_as_printed)
            self.summaries.append(_Summary("samples avg", self.by_row.averaged("samples")))
        self.columns = [*by_class.each, by_class.support]
        self.scores = [*by_class.each, *[score for summary in self.summaries for score in summary.scores]]


def classification_report(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike = None,
    target_names: ArrayLike = None,
    sample_weight: ArrayLike = None,
    digits: int = 2,
    output_dict: bool = False,
    zero_division: str | float = "warn",
) -> Derivation:
    """A table of precision, recall, F1 and support for each class, with their averages.

    Args:
        y_true, y_pred: The true and predicted classes, or tables of 0 and 1 with a column for each label.
        labels: The classes to score. By default, all that occur.
        target_names: The names to print for the classes, in their order.
        sample_weight: A weight for each sample.
        digits: The decimals to print.
        output_dict: True gives a dictionary of unrounded numbers.
        zero_division: What 0/0 counts as: 0, 1 or NaN. "warn" is 0.

    Returns: A `Derivation` whose `value` is the table, as text or as a dictionary.

    Example:
        >>> d = mc.classification_report([1, 1, 1, 0, 0], [1, 0, 0, 1, 0], output_dict=True)
        >>> d.value["1"]["precision"], d.value["accuracy"]
        (0.5, 0.4)
    """
    require_count(digits, "digits", least=0)
    require_flag(output_dict, "output_dict")
    if digits > _MOST_DIGITS:
        raise InputError("digits", "digits", value=shown(digits), most=_MOST_DIGITS, fixes=[{"digits": 2}])
    counting = Counting(y_true, y_pred, labels, 1, None, sample_weight)
    data, weights, classes = counting.data, counting.weights, counting.outcomes.tp.axes[0]
    names = _names(classes, target_names, labels is not None)
    report = printed = _Report(counting, zero_division)
    if weights is not None and not output_dict and not are_whole(sample_weight):
        printed = _Report(counting, zero_division, is_as_printed=True)
    by_class, total, pooled, by_row = report.by_class, report.total, report.pooled, report.by_row
    overall, macro, weighted, *samples = report.summaries

    def arrange(*_: object) -> str | dict[str, Any]:
        values = [column.values() for column in printed.columns]
        # scikit-learn prints whole supports with a decimal point when nothing at all was right.
        is_right = data.true.array == data.predicted.array
        has_hits = (
            data.is_multilabel or (is_right * weights.array if weights and data.table else is_right).any()
        )
        support = as_counts(values.pop(), sample_weight is None and bool(has_hits))
        lines = list(zip(names, *[array.tolist() for array in (*values, support)], strict=False))
        foot = [
            (s.name, *[score.values().item() for score in s.scores], support.sum().item())
            for s in printed.summaries
        ]
        return _as_dictionary(lines + foot) if output_dict else _as_text(lines, foot, digits)

    def steps() -> Iterator[Step]:
        yield counting.step()
        yield from by_class.steps(classes.kind)
        yield Step("outcomes.support", Lines(by_class.support), Lines(total))
        if pooled is None:
            yield Step("outcomes.accuracy", Lines(overall.scores[0]))
        else:
            step = pooled.pooling_step()
            step.parts += tuple(part for each in pooled.steps("micro") for part in each.parts)
            yield step
        yield by_class.averaging_step("macro", macro.scores)
        yield by_class.averaging_step("weighted", weighted.scores)
        if by_row is not None:
            parts = [part for each in by_row.steps("row") for part in each.parts]
            yield counting_step(data, by_row.outcomes, weights, *parts)
            yield by_row.averaging_step("samples", samples[0].scores)

    def explain() -> Iterator[Step]:
        *earlier, last = steps()
        last.parts += () if output_dict else tuple(_tie_notices(report, printed, digits))
        yield from (*earlier, last)

    result = Bundle(
        [*report.scores, by_class.support, total],
        arrange,
        lambda: _table(names[: classes.size], report, digits),
    )
    return Derivation("classification_report", result, data.rows, explain, basis=by_class)


def _counts_by_subtraction(counting: Counting) -> Outcomes:
    """The weighted counts, added up in scikit-learn's order.

    Its text shows every bit of a support, and the last bit decides which way a tie is rounded.
    """
    data, axis = counting.data, counting.outcomes.tp.axes[0]
    assert counting.weights is not None
    weights, true, predicted = counting.weights.values(), data.true.array, data.predicted.array
    size = data.classes.size
    if data.is_multilabel:
        marked = [np.nonzero(cells) for cells in (true & predicted, predicted, true)]
        totals = [np.bincount(labels, weights[rows], size) for rows, labels in marked]
    else:
        sides = (true, weights * (true == predicted)), (predicted, weights), (true, weights)
        totals = [np.bincount(codes, amounts, size) for codes, amounts in sides]
    kept = slice(None) if counting.wanted is None else data.positions(counting.wanted, "labels")
    tp, predicted_count, support = [Data(total[kept], (axis,)) for total in totals]
    return Outcomes(axis, tp, predicted_count - tp, support - tp)


def _tie_notices(report: _Report, printed: _Report, digits: int) -> list[Notice]:
    """A notice of the first tie that the table rounds up and scikit-learn's text does not."""
    for score, twin in zip(report.scores, printed.scores, strict=True):
        values = np.ravel(twin.values())
        for position in np.flatnonzero(abs(values * 10.0**digits % 1 - 0.5) < 1e-9).tolist():
            cell = Cell(score, dict.fromkeys(score.axes, position))
            ours, theirs = ToPlaces(cell, digits).text, f"{values[position]:.{digits}f}"
            if ours != theirs:
                return [Notice("report_tie", {"value": cell, "ours": ours, "theirs": theirs})]
    return []


def _names(classes: Axis, given: ArrayLike, has_labels: bool) -> list[str]:
    if given is None:
        return list(map(classes.name, range(classes.size)))
    names = list(map(str, np.ravel(as_table(given, "target_names")).tolist()))
    if not names or (len(names) != classes.size and not has_labels):
        fixes = [{"target_names": None}]
        raise InputError("target_names", "target_names", given=len(names), needed=classes.size, fixes=fixes)
    return names


def _as_dictionary(lines: Sequence[tuple[Any, ...]]) -> dict[str, Any]:
    return {
        name: dict(zip(_HEADINGS, map(float, values), strict=True)) if values[2:] else values[0]
        for name, *values in lines
    }


def _as_text(lines: Sequence[tuple[Any, ...]], foot: Sequence[tuple[Any, ...]], digits: int) -> str:
    margin = max(digits, *[len(line[0]) for line in (*lines, *foot)])

    def spaced(name: str, *cells: object) -> str:
        return f"{name.rjust(margin)} {''.join(f' {cell:>9}' for cell in cells)}\n"

    def printed(name: str, *values: float) -> str:
        scores = [f"{score:.{digits}f}" for score in values[:-1]]
        return spaced(name, *[""] * (3 - len(scores)), *scores, values[-1])

    blocks = ["".join(printed(*line) for line in block) for block in (lines, foot)]
    return "\n".join([spaced("", *_HEADINGS), *blocks])


def _table(names: list[str], report: _Report, digits: int) -> StepTable:
    columns, summaries, total = report.columns, report.summaries, report.total
    lines = Axis("line", "", len(names) + len(summaries))
    lines.landmarks = range(len(names), lines.size)

    def title(line: int) -> object:
        return Label(names[line]) if line < len(names) else Code(summaries[line - len(names)].name)

    def filled(place: int) -> StepColumn:
        def entry(line: int) -> object:
            if line < len(names):
                cell = Cell(columns[place], {columns[place].axes[0]: line})
            elif place < 4 - len(cells := (*summaries[line - len(names)].scores, total)):
                return ""
            else:
                cell = Cell(cells[place - 4], {})
            return cell if place == 3 else ToPlaces(cell, digits)

        return StepColumn(Code(_HEADINGS[place]), entry)

    return StepTable(lines, None, [StepColumn("", title), *map(filled, range(4))])
