"""Every metric that fits the data, for several models or groups, and the rows behind the differences."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from metrics_core import Derivation, InputError
from metrics_core.catalog import METRICS, Metric
from metrics_core.engine import Array, Labels
from metrics_core.inputs.labels import Encoded
from metrics_core.lazy import cached_property
from metrics_core.locales import Phrase
from metrics_ui.data.dataset import Dataset, View
from metrics_ui.data.sheets import Unfit, sheet_for, usual_options
from metrics_ui.pictures.errors import ROW_TERMS
from metrics_ui.sheet.model import Sheet
from metrics_ui.sheet.reading import Reading, read, score_without

MOST_CONTENDERS = 12
_MOST_KINDS = 400
_MOST_RESCORED_ROWS = 25_000_000
_MOST_BLAMED = 5


def options_for(dataset: Dataset, metric: Metric) -> dict[str, object]:
    """Until a positive class is chosen, two named classes count equally."""
    options = usual_options(dataset, metric)
    return {"average": "macro"} if "pos_label" in options and dataset.positive_class is None else options


def has_costs(metric: Metric) -> bool:
    """Whether single rows can be blamed, which they cannot for an order or a grouping."""
    return metric.inputs.kind in ("classes", "scores", "numbers") and metric.inputs.scale != "order"


def _is_compared(dataset: Dataset, metric: Metric) -> bool:
    holds = metric.inputs.kind
    is_ranked = holds != "relevance" or bool(dataset.columns_for("score"))
    return metric.is_score and metric.is_compared and holds != "points" and is_ranked


@dataclass(frozen=True)
class Result:
    """One metric on one model or group. `obstacle` says why there is no value."""

    metric: Metric
    sheet: Sheet | None = None
    reading: Reading | None = None
    obstacle: Phrase | None = None

    @property
    def value(self) -> float:
        return float(self.reading.derivation) if self.reading and self.reading.derivation else math.nan

    @cached_property
    def costs(self) -> Array | None:
        """What each row costs: its own term, or what the score would gain if that row were right."""
        derivation = self.reading and self.reading.derivation
        if not self.reading or not derivation or not has_costs(self.metric):
            return None
        weights = self.reading.options.get("sample_weight", 1)
        if term := next(filter(None, map(derivation.quantity, ROW_TERMS)), None):
            return np.asarray(np.abs(term.values()).reshape(derivation.rows.size, -1).mean(axis=1) * weights)
        if passed := derivation.quantity("hit"):
            return np.asarray(
                ~passed.values() * weights / np.sum(np.broadcast_to(weights, derivation.rows.size))
            )
        return self._gains(derivation, self.reading)

    def _gains(self, derivation: Derivation, reading: Reading) -> Array:
        """Rows with the same mistake gain alike, so one of each kind is tried."""
        true, predicted = derivation.inputs[:2]
        gains, is_wrong = np.zeros(derivation.rows.size), true.array != predicted.array
        wrong = np.flatnonzero(is_wrong.reshape(len(gains), -1).any(axis=1))
        mistakes = np.column_stack(
            [true.array[wrong], predicted.array[wrong], *[w.array[wrong] for w in derivation.inputs[2:]]]
        )
        _, examples, kinds = np.unique(
            mistakes @ np.random.default_rng(0).random(mistakes.shape[1]), True, True
        )
        # If there are too many kinds, the rarest mistakes are tried: they weigh most in any average.
        tried = min(_MOST_KINDS, _MOST_RESCORED_ROWS // len(gains))
        per_kind = np.zeros(len(examples))
        for kind in np.argsort(np.bincount(kinds), kind="stable")[:tried].tolist():
            mended, row = predicted.array.copy(), wrong[examples[kind]]
            mended[row] = true.array[row]
            side = Encoded.of(true.classes, mended) if isinstance(true, Labels) else mended
            with suppress(InputError):
                change = float(self.metric.call(reading.true, side, **reading.options)) - self.value
                per_kind[kind] = np.nan_to_num(change if self.metric.higher_is_better else -change)
        gains[wrong] = per_kind[kinds]
        return gains


@dataclass(frozen=True, slots=True)
class Side:
    """The metrics that prefer one contender, and the rows where the first of them faults the other most."""

    contender: int
    metrics: list[Metric]
    rows: list[int]
    # Whether, without those rows, that metric would no longer prefer it.
    rows_decide: bool


class Comparison:
    def __init__(self, dataset: Dataset, view: View, by: int | None) -> None:
        """`by` is a group column to set side by side, or None for the models."""
        self.dataset, self.shares_rows = dataset, by in (None, dataset.model_column)
        if by is None:
            everyone = [(name, replace(view, model=name)) for name in dataset.models]
        else:
            everyone = [(value, view.within(by, value)) for value in dataset.groups[by]]
        self.left_out = max(0, len(everyone) - MOST_CONTENDERS)
        self.names, self.views = map(list, zip(*everyone[:MOST_CONTENDERS], strict=True))
        self.unfit: Unfit | None = None
        results = {
            metric.name: [self._result(metric, view) for view in self.views]
            for metric in METRICS.values()
            if _is_compared(dataset, metric)
        }
        self.results = {name: row for name, row in results.items() if _is_telling(row)}

    def _result(self, metric: Metric, view: View) -> Result:
        try:
            sheet = sheet_for(self.dataset, view, metric, options_for(self.dataset, metric))
        except Unfit as unfit:
            self.unfit = unfit if unfit.asks_class is not None else self.unfit
            return Result(metric)
        reading = read(metric, sheet)
        return Result(metric, sheet, reading, reading.problems[0].phrase if reading.problems else None)

    def _edge(self, name: str, first: int, second: int) -> int:
        """1 if the metric prefers the first contender, −1 if the second, 0 if neither."""
        return _preference(METRICS[name], self.results[name][first].value, self.results[name][second].value)

    def best(self, name: str) -> set[int]:
        """The contenders that no other beats, unless that is all of them."""
        scored = [n for n, result in enumerate(self.results[name]) if not math.isnan(result.value)]
        best = {n for n in scored if all(self._edge(name, n, other) >= 0 for other in scored)}
        return best if len(best) < len(scored) else set()

    @cached_property
    def disagreement(self) -> tuple[Side, Side] | None:
        """The best two contenders that the metrics rank both ways."""
        wins = [sum(n in self.best(name) for name in self.results) for n in range(len(self.views))]
        for first, second in combinations(sorted(range(len(wins)), key=lambda n: -wins[n]), 2):
            edges = {name: self._edge(name, first, second) for name in self.results}
            if {1, -1} <= set(edges.values()):
                return self._side(first, second, edges, 1), self._side(second, first, edges, -1)
        return None

    def _side(self, winner: int, loser: int, edges: dict[str, int], sign: int) -> Side:
        metrics = [METRICS[name] for name, edge in edges.items() if edge == sign]
        metrics.sort(key=lambda metric: not has_costs(metric))
        won, lost = self.results[metrics[0].name][winner], self.results[metrics[0].name][loser]
        is_paired = self.shares_rows and won.sheet and lost.sheet and won.sheet.true == lost.sheet.true
        if not is_paired or won.costs is None or lost.costs is None or not won.reading or not lost.reading:
            return Side(winner, metrics, [], False)
        blamed = list(costliest(lost.costs - won.costs))
        for size in range(1, len(blamed) + 1) if len(won.costs) <= 100_000 else ():
            scores = [
                score_without(metrics[0], reading, np.array(blamed[:size]))
                for reading in (won.reading, lost.reading)
            ]
            if not math.isnan(sum(scores)) and _preference(metrics[0], *scores) <= 0:
                return Side(winner, metrics, blamed[:size], True)
        return Side(winner, metrics, blamed, False)


def costliest(costs: Array) -> Iterator[int]:
    top = (
        np.arange(len(costs)) if len(costs) < 1_000 else np.argpartition(-costs, _MOST_BLAMED)[:_MOST_BLAMED]
    )
    return (
        row
        for row in sorted(top.tolist(), key=lambda row: (-costs[row], row))[:_MOST_BLAMED]
        if costs[row] > 1e-15
    )


def _preference(metric: Metric, first: float, second: float) -> int:
    if math.isnan(first + second) or math.isclose(first, second, rel_tol=1e-9, abs_tol=1e-12):
        return 0
    return 1 if (first > second) == metric.higher_is_better else -1


def _is_telling(row: list[Result]) -> bool:
    """Top-k says nothing when k covers every class."""
    sheets = [result.sheet for result in row if result.sheet]
    return bool(sheets) and not ("k" in sheets[0].options and sheets[0].width < 3)
