"""The classification report."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from metrics_core.derivation import Bundle, Derivation
from metrics_core.engine import Axis, Cell, Divide, Quantity, Sum, Symbol
from metrics_core.inputs.arrays import ArrayLike, as_table
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.options import require_count, require_flag
from metrics_core.inputs.weights import are_whole, as_counts
from metrics_core.locales import Code, Label
from metrics_core.metrics.labels.accuracy import ACCURACY
from metrics_core.metrics.labels.averaging import Counting, Ratios
from metrics_core.metrics.labels.outcomes import counting_step, per_row
from metrics_core.metrics.labels.ratios import F1_RATIO, PRECISION_RATIO, RECALL_RATIO
from metrics_core.render.steps import Column, Lines, Step, Table, ToPlaces

TOTAL_SUPPORT = Symbol("total_support", "n", suffix="total")
_RATIOS = PRECISION_RATIO, RECALL_RATIO, F1_RATIO
_HEADINGS = ("precision", "recall", "f1-score", "support")
_MOST_DIGITS = 30


@dataclass(frozen=True, slots=True)
class _Summary:
    """A line under the classes. Accuracy has one score, in the last place."""

    name: str
    scores: Sequence[Quantity]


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
    """Precision, recall, F1 and support of each class, and their averages, as text or a dictionary."""
    require_count(digits, "digits", least=0)
    require_flag(output_dict, "output_dict")
    if digits > _MOST_DIGITS:
        raise InputError("digits", "digits", value=shown(digits), most=_MOST_DIGITS, fixes=[{"digits": 2}])
    counting = Counting(y_true, y_pred, labels, 1, None, sample_weight)
    data, weights, counted = counting.data, counting.weights, counting.outcomes
    classes = counted.tp.axes[0]
    names = _names(classes, target_names, labels is not None)
    by_class = Ratios(_RATIOS, counted, weights, zero_division)
    total = Sum(by_class.support, classes).named(TOTAL_SUPPORT)
    pooled = by_row = None
    if data.is_multilabel or not set(counting.wanted or counting.seen) >= set(counting.seen):
        pooled = Ratios(_RATIOS, counted.pooled(), weights, zero_division)
        overall = _Summary("micro avg", pooled.each)
    else:
        hits = Sum(counted.tp, classes)
        overall = _Summary("accuracy", [Divide(hits, total, on_zero=by_class.on_zero).named(ACCURACY)])
    macro, weighted = [_Summary(f"{name} avg", by_class.averaged(name)) for name in ("macro", "weighted")]
    summaries = [overall, macro, weighted]
    if data.is_multilabel:
        by_row = Ratios(_RATIOS, per_row(data, counting.wanted, "sample"), weights, zero_division)
        summaries.append(_Summary("samples avg", by_row.averaged("samples")))
    columns = [*by_class.each, by_class.support]

    def arrange(*_: object) -> str | dict[str, Any]:
        values = [column.values() for column in columns]
        # scikit-learn prints whole supports with a decimal point when nothing at all was right.
        has_hits = data.is_multilabel or (data.true.array == data.predicted.array).any()
        is_whole = sample_weight is None or (data.is_multilabel and are_whole(sample_weight))
        support = as_counts(values.pop(), is_whole and bool(has_hits))
        lines = list(zip(names, *[array.tolist() for array in (*values, support)], strict=False))
        foot = [
            (s.name, *[score.values().item() for score in s.scores], support.sum().item()) for s in summaries
        ]
        return _as_dictionary(lines + foot) if output_dict else _as_text(lines, foot, digits)

    def explain() -> Iterator[Step]:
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
            yield counting_step("outcomes.per_row", by_row.outcomes, weights, *parts)
            yield by_row.averaging_step("samples", summaries[-1].scores)

    parts = [*columns, total, *[score for summary in summaries for score in summary.scores]]
    result = Bundle(parts, arrange, lambda: _table(names[: classes.size], columns, summaries, total, digits))
    return Derivation("classification_report", result, data.rows, explain, basis=by_class)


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


def _table(
    names: list[str], columns: Sequence[Quantity], summaries: Sequence[_Summary], total: Quantity, digits: int
) -> Table:
    lines = Axis("line", "", len(names) + len(summaries))
    lines.landmarks = range(len(names), lines.size)

    def title(line: int) -> object:
        return Label(names[line]) if line < len(names) else Code(summaries[line - len(names)].name)

    def filled(place: int) -> Column:
        def entry(line: int) -> object:
            if line < len(names):
                cell = Cell(columns[place], {columns[place].axes[0]: line})
            elif place < 4 - len(cells := (*summaries[line - len(names)].scores, total)):
                return ""
            else:
                cell = Cell(cells[place - 4], {})
            return cell if place == 3 else ToPlaces(cell, digits)

        return Column(Code(_HEADINGS[place]), entry)

    return Table(lines, None, [Column("", title), *map(filled, range(4))])
