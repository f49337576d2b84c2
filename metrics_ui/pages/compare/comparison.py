"""Every metric that fits the data, for several models or groups, and the rows behind the differences."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import combinations

import numpy as np

from metrics_core.inputs.typed import are_numbers
from metrics_core.metrics.uncertainty.resampled import OF_NUMBERS
from metrics_core.registry import METRICS, Metric
from metrics_core.tables.roles.names import has_word
from metrics_ui.pages.compare.contender import Contender, Memo, Result
from metrics_ui.pages.compare.costs import costliest, has_costs
from metrics_ui.pages.compare.curves import ROC, AtThreshold, Drawn, at_threshold, drawn, problem_of
from metrics_ui.pages.compare.evidence import PER_SAMPLE, Evidence, Interval, fold_column, interval_of
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.importing import CLUSTER_WORDS
from metrics_ui.table.reading import score_without
from metrics_ui.table.spelling import class_names
from metrics_ui.table.view import TableView

MOST_CONTENDERS = 12
_COSTED_FIRST = ("log_loss", "mean_squared_error", "f1_score")
_MOST_RESCORED_ROWS = 100_000


@dataclass(frozen=True, slots=True)
class RowLine:
    """A row's truth and prediction as typed, and what it costs or what the other contender predicts."""

    row: int
    true: str
    predicted: str
    beside: float | str


@dataclass(frozen=True, slots=True)
class Lead:
    """The metrics that prefer one contender, and the rows where the first of them faults the other most."""

    contender: int
    other: int
    metrics: list[Metric]
    lines: list[RowLine]
    # Whether, without those rows, that metric would no longer prefer it.
    rows_decide: bool


def _is_compared(dataset: Dataset, metric: Metric) -> bool:
    kind = metric.inputs.kind
    if kind in ("groups", "points", "curve") and dataset.kind not in (kind, "points"):
        return False
    return metric.is_score and (metric.is_compared or kind == "curve")


def _cells(view: TableView, row: int) -> tuple[str, str]:
    """Of several scores, only the true class's is given."""
    true, predicted = [", ".join(column[row] for column in side[:6]) for side in (view.true, view.predicted)]
    if true in view.classes:
        predicted = f"{view.predicted[view.classes.index(true)][row]} ({true})"
    return true, predicted


def _preference(metric: Metric, first: float, second: float) -> int:
    """1 if the metric prefers the first score, −1 if the second, 0 if neither."""
    if math.isnan(first + second) or math.isclose(first, second, rel_tol=1e-9, abs_tol=1e-12):
        return 0
    return 1 if (first > second) == metric.higher_is_better else -1


class Comparison:
    """It is worked out a little at a time, so that a large one shows its progress and can be left."""

    def __init__(
        self, dataset: Dataset, by: int | None, costed: str, memo: Memo, level: float | None, tested: str = ""
    ) -> None:
        """`by` is a group column to set side by side, or None for the models. `level` is the threshold."""
        self.dataset, self.by, self._memo = dataset, by, memo
        selection, models = dataset.selection, list(dataset.models) or [""]
        if by is None:
            everyone = [(name, replace(selection, model=name)) for name in models]
        else:
            selection = selection if selection.model in models else replace(selection, model=models[0])
            everyone = [(value, selection.within(by, value)) for value in dataset.groups[by]]
        self.left_out = max(0, len(everyone) - MOST_CONTENDERS)
        self.contenders = [Contender(n, replace(dataset, selection=s)) for n, s in everyone[:MOST_CONTENDERS]]
        self._metrics = [metric for metric in METRICS.values() if _is_compared(dataset, metric)]
        self.results: dict[str, list[Result]] = {}
        # The first question about the data, with the metric and the contender that raised it.
        self.asked: tuple[Result, Metric, Contender] | None = None
        self.leads: list[Lead] = []
        # By contender, for those that have scores.
        self.curves: dict[int, tuple[Drawn, AtThreshold]] = {}
        # The kind of metric that fits the table but does not answer its question, if there is one.
        self.unranked = ""
        self.costed = costed
        self.costly: list[list[RowLine]] = []
        # By metric and contender.
        self.intervals: dict[tuple[str, int], Interval] = {}
        self.is_of_models = by in (None, dataset.model_column)
        folds = fold_column(dataset)
        self.is_of_folds = folds is not None and by == folds
        # The column of folds, if each contender has them all.
        self.folds = folds if self.is_of_models and folds not in dataset.filters else None
        self.evidence: Evidence | None = None
        self.tested = tested
        self.progress, self.is_finished = 0.0, False
        self._steps = self._work(level)

    def advance(self, seconds: float = math.inf) -> None:
        deadline = time.monotonic() + seconds
        for _ in self._steps:
            if time.monotonic() > deadline:
                return
        self.is_finished = True

    def _draw(self, number: int, level: float) -> None:
        contender = self.contenders[number]
        (key, _), problem = contender.key(ROC), cache(partial(problem_of, contender))
        curves = self._memo.get(("curves", key), None, lambda: drawn(problem()))
        if curves and (at := self._memo.get(("point", key), level, lambda: at_threshold(problem(), level))):
            self.curves[number] = curves, at

    def _work(self, level: float | None) -> Iterator[None]:
        if level is not None and self.dataset.is_binary:
            for number in range(len(self.contenders)):
                self._draw(number, level)
                yield
        for done, metric in enumerate(self._metrics):
            row = []
            for contender in self.contenders:
                row.append(self._memo.get(*contender.key(metric), partial(contender.result, metric)))
                if row[-1].problem and not self.asked:
                    self.asked = row[-1], metric, contender
                self.progress = 0.8 * (done + len(row) / len(self.contenders)) / len(self._metrics)
                yield
            if any(result.fits for result in row):
                self.results[metric.name] = row
            for number, (contender, result) in enumerate(zip(self.contenders, row, strict=True)):
                if result.counts or metric.name in OF_NUMBERS:
                    key, threshold = contender.key(metric)
                    make = partial(interval_of, contender, metric, result)
                    if interval := self._memo.get(("interval", key), threshold, make):
                        self.intervals[metric.name, number] = interval
                    yield
        self.unranked = self._beside_the_point()
        self.leads = self._leads()
        costable = self.costable
        self.costed = next(
            (name for name in (self.costed, *_COSTED_FIRST, *costable) if name in costable), ""
        )
        for contender, result in zip(self.contenders, self.results.get(self.costed, ()), strict=False):
            yield
            key, threshold = contender.key(METRICS[self.costed])
            lines = partial(self._costly_lines, contender)
            self.costly.append(
                [] if result.value is None else self._memo.get(("costs", key), threshold, lines)
            )
            self.progress = 0.8 + 0.2 * len(self.costly) / len(self.contenders)
        testable = self.testable
        if tested := next((name for name in (self.tested, *PER_SAMPLE, *testable) if name in testable), ""):
            evidence = Evidence(self.contenders, METRICS[tested], self.folds, self._memo)
            yield from evidence.work(self.results[tested])
            self.evidence = evidence

    def _beside_the_point(self) -> str:
        """Where the scores of classes and of clusters both fit, only one kind ranks the models.

        They are classifiers if they use the classes' own names and, where those are mere numbers, agree with
        them at least as often as chance would.
        """
        kappas, dataset = self.results.get("cohen_kappa_score"), self.dataset
        if len(self.contenders) < 2 or not kappas or "rand_score" not in self.results:
            return ""
        columns = dataset.columns_for("prediction")
        predicted = class_names(*[dataset.table.columns[n] for n in columns])
        is_clustered = any(has_word(dataset.table.names[n], CLUSTER_WORDS) for n in columns)
        uses_names = set(predicted) <= set(dataset.classes) and not is_clustered
        agrees = not are_numbers(dataset.classes) or not any(float(kappa) < 0 for kappa in kappas)
        return "groups" if uses_names and agrees else "classes"

    def is_ranked(self, name: str) -> bool:
        return METRICS[name].inputs.kind != self.unranked

    @property
    def costable(self) -> list[str]:
        return [
            name
            for name, row in self.results.items()
            if has_costs(METRICS[name])
            and self.is_ranked(name)
            and not self.dataset.counts
            and not all(map(math.isnan, row))
        ]

    @property
    def testable(self) -> list[str]:
        """The metrics on which models can be tested, or one model's folds summed up."""
        fewest = 2 if self.folds is None else 1
        return [
            name
            for name, row in self.results.items()
            if self.is_of_models
            and self.is_ranked(name)
            and (self.folds is not None or name in PER_SAMPLE)
            and sum(not math.isnan(result) for result in row) >= fewest
        ]

    @property
    def has_untested(self) -> bool:
        """Whether a metric such as F1 ranks the models, and has no test for want of folds."""
        return self.folds is None and any(self.is_ranked(n) and n not in PER_SAMPLE for n in self.results)

    def winner(self, name: str) -> int | None:
        """The contender that a test shows to be ahead of all the others."""
        winner = self.evidence.winner if self.evidence and self.evidence.metric.name == name else None
        return winner if winner in self.best(name) else None

    @property
    def is_contested(self) -> bool:
        """Whether any metric has scored two contenders."""
        return any(sum(not math.isnan(result) for result in row) > 1 for row in self.results.values())

    def _costly_lines(self, contender: Contender) -> list[RowLine]:
        metric = METRICS[self.costed]
        if (costs := contender.costs(metric)) is None:
            return []
        view = contender.view(metric)
        return [RowLine(row, *_cells(view, row), float(costs[row])) for row in costliest(costs)]

    def _edge(self, name: str, first: int, second: int) -> int:
        if not self.is_ranked(name) or self.is_of_folds:
            return 0
        return _preference(METRICS[name], float(self.results[name][first]), float(self.results[name][second]))

    def best(self, name: str) -> set[int]:
        """The contenders that no other beats, unless that is all of them."""
        scored = [n for n, result in enumerate(self.results[name]) if not math.isnan(result)]
        best = {n for n in scored if all(self._edge(name, n, other) >= 0 for other in scored)}
        return best if len(best) < len(scored) else set()

    def _leads(self) -> list[Lead]:
        """Those of the best two contenders that the metrics rank both ways."""
        best = [self.best(name) for name in self.results]
        wins = [sum(n in winners for winners in best) for n in range(len(self.contenders))]
        for first, second in combinations(sorted(range(len(wins)), key=lambda n: -wins[n]), 2):
            edges = {name: self._edge(name, first, second) for name in self.results}
            if {1, -1} <= set(edges.values()):
                return [self._lead(first, second, edges, 1), self._lead(second, first, edges, -1)]
        return []

    def _lead(self, winner: int, loser: int, edges: dict[str, int], sign: int) -> Lead:
        metrics = [METRICS[name] for name, edge in edges.items() if edge == sign]
        metrics.sort(key=lambda metric: not has_costs(metric))
        won, lost = self.contenders[winner], self.contenders[loser]
        if not has_costs(metrics[0]) or self.by not in (None, self.dataset.model_column):
            return Lead(winner, loser, metrics, [], False)
        (key, threshold), (other_key, _) = won.key(metrics[0]), lost.key(metrics[0])
        blame = partial(self._blame, metrics[0], won, lost)
        return Lead(winner, loser, metrics, *self._memo.get((key, other_key), threshold, blame))

    def _blame(self, metric: Metric, won: Contender, lost: Contender) -> tuple[list[RowLine], bool]:
        ahead, behind = won.view(metric), lost.view(metric)
        if (
            ahead.true != behind.true
            or (low := won.costs(metric)) is None
            or (high := lost.costs(metric)) is None
        ):
            return [], False
        rows = costliest(high - low)
        lines = [RowLine(row, *_cells(ahead, row), _cells(behind, row)[1]) for row in rows]
        readings = [won.reading(metric), lost.reading(metric)] if len(low) <= _MOST_RESCORED_ROWS else []
        for size in range(1, len(rows) + 1) if readings else ():
            scores = [float(score_without(metric, reading, np.array(rows[:size]))) for reading in readings]
            if not math.isnan(sum(scores)) and _preference(metric, *scores) <= 0:
                return lines[:size], True
        return lines, False
