"""Is the difference real? Intervals beside the scores, and a paired test of the leading model."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import SupportsFloat

import numpy as np

from metrics_core import InputError, from_counts
from metrics_core.engine import Array, Axis, Measurements
from metrics_core.engine.exact import Real
from metrics_core.locales import Label, Phrase
from metrics_core.metrics.uncertainty.resampled import OF_NUMBERS
from metrics_core.metrics.uncertainty.significance import ALPHA
from metrics_core.metrics.uncertainty.ttests import mean_and_sd
from metrics_core.registry import METRICS, Example, Metric
from metrics_core.tables.parsed import Counts
from metrics_core.tables.roles.names import words
from metrics_core.tables.roles.shapes import FOLD_WORDS
from metrics_ui.pages.compare.contender import Contender, Memo, Result
from metrics_ui.table.classes import positive_class
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.examples import dataset_of
from metrics_ui.table.matrix import count_texts
from metrics_ui.table.options import with_call
from metrics_ui.table.reading import read

PAGE = "compare"
# Without folds, these have a test: each is a mean over the samples. The first that fits is tested.
PER_SAMPLE = ("accuracy_score", "mean_absolute_error", "mean_squared_error", "log_loss", "brier_score_loss")
RESAMPLES = 2000
# An error's resamples are drawn sample by sample, and a test's samples become a table on its page.
MOST_RESAMPLED_ROWS = MOST_OPENED_ROWS = 5_000


@dataclass(frozen=True, slots=True)
class Interval:
    """A score's 95% interval, and the page that works it out."""

    page: str
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class PairedTest:
    """A test of the contender that is ahead against one other.

    `call` has the two in the table's order, and is None if it is too long to open.
    """

    page: str
    leader: int
    other: int
    p: float
    call: Example | None

    @property
    def is_significant(self) -> bool:
        return self.p < ALPHA


def fold_column(dataset: Dataset) -> int | None:
    return next((n for n in dataset.groups if FOLD_WORDS & set(words(dataset.table.names[n]))), None)


def spread_of(results: Sequence[SupportsFloat]) -> tuple[Real, Real] | None:
    """The mean and standard deviation of folds' scores, if they all have one."""
    scores = np.array(list(map(float, results)))
    if len(scores) < 2 or not np.isfinite(scores).all():
        return None
    mean, sd = mean_and_sd(Measurements(scores, (Axis.of_rows(len(scores)),)))
    return mean.exact({}), sd.exact({})


def interval_of(contender: Contender, metric: Metric, result: Result) -> Interval | None:
    """Wilson's interval for a proportion, and the bootstrap for F1 or for the error of a short table."""
    if math.isnan(result):
        return None
    options = {"metric": metric.name, "n_resamples": RESAMPLES}
    with suppress(InputError):
        if len(result.counts) == 2:
            return Interval("wilson_interval", *METRICS["wilson_interval"].call(*result.counts).value)
        if result.counts:
            counts = from_counts(np.reshape(result.counts, (2, 2)), positive=0)
            return Interval(
                "bootstrap_interval", *METRICS["bootstrap_interval"].call(*counts, **options).value
            )
        if metric.name in OF_NUMBERS:
            view, page = contender.view(metric), METRICS["bootstrap_error_interval"]
            if view.height <= MOST_RESAMPLED_ROWS and not view.is_weighted:
                reading = read(view, is_scored=False)
                return Interval(page.name, *page.call(reading.true, reading.predicted, **options).value)
    return None


def interval_table(contender: Contender, metric: Metric, result: Result, page: str) -> Dataset:
    """What the page of an interval must hold to give the same ends."""
    dataset, record = contender.dataset, METRICS[page]
    if len(result.counts) == 2:
        return summary_table(record, Example("", [result.counts[0]], [result.counts[1]]), dataset)
    if result.counts:
        positive = positive_class(dataset, dataset.classes)
        classes = tuple(sorted(dataset.classes, key=lambda name: name != positive))
        counts = Counts(classes, count_texts([result.counts[:2], result.counts[2:]]))
        dataset = Dataset(
            counts=counts,
            origin="example",
            positive=positive,
            positive_index=0,
            layout="matrix",
            is_private=dataset.is_private,
            edited_on=PAGE,
        )
    settings = record.starting_options | {"metric": metric.name, "n_resamples": RESAMPLES}
    return with_call(dataset, record, {name: v for name, v in settings.items() if name != "pos_label"})


def summary_table(metric: Metric, call: Example, source: Dataset, *notes: Phrase) -> Dataset:
    """Numbers worked out from `source`, as an example, which displaces no table of the learner's."""
    dataset = dataset_of(metric, call)
    table = replace(dataset.table, notes=list(notes))
    return replace(dataset, table=table, is_private=source.is_private, edited_on=PAGE)


def sides_note(first: str, second: str) -> Phrase:
    return Phrase("compare.real.sides", first=Label(first), second=Label(second))


def fold_sizes(folds: int, tested: int = 1) -> dict[str, int]:
    """The corrected test's options, where each fold is trained on all the others."""
    return {"n_train": tested * (folds - 1), "n_test": tested}


class Evidence:
    """Whether the contender that is ahead on one metric is ahead of every other by more than chance."""

    def __init__(
        self, contenders: Sequence[Contender], metric: Metric, folds: int | None, memo: Memo
    ) -> None:
        self.metric, self._contenders, self._folds, self._memo = metric, contenders, folds, memo
        # Each contender's score on each fold.
        self.by_fold: dict[int, list[Result]] = {}
        # The test against the closest rival, or else the key of the reason that there is none.
        self.test: PairedTest | None = None
        self.obstacle = ""

    @property
    def winner(self) -> int | None:
        return self.test.leader if self.test and self.test.is_significant else None

    def work(self, results: Sequence[Result]) -> Iterator[None]:
        scores = {n: float(result) for n, result in enumerate(results) if not math.isnan(result)}
        if self._folds is not None:
            for n in scores:
                yield from self._score_folds(n, self._folds)
            scores = {n: float(np.mean(list(map(float, row)))) for n, row in self.by_fold.items()}
            if not all(map(math.isfinite, scores.values())):
                self.obstacle = "fold_unscored"
                return
        if len(scores) < 2:
            return
        leader = (max if self.metric.higher_is_better else min)(scores, key=scores.__getitem__)
        tests = []
        for other in [n for n in scores if n != leader]:
            keys, thresholds = zip(
                *[self._contenders[n].key(self.metric) for n in (leader, other)], strict=True
            )
            key = "test", keys, self._folds, leader, other
            found = self._memo.get(key, thresholds[0], partial(self._tested, leader, other))
            if isinstance(found, str):
                self.obstacle = found
                return
            tests.append(found)
            yield
        self.test = max(tests, key=lambda test: math.inf if math.isnan(test.p) else test.p)

    def _score_folds(self, number: int, folds: int) -> Iterator[None]:
        dataset, row = self._contenders[number].dataset, []
        for value in dataset.groups[folds]:
            fold = Contender(value, replace(dataset, selection=dataset.selection.within(folds, value)))
            row.append(self._memo.get(*fold.key(self.metric), partial(fold.result, self.metric)))
            yield
        self.by_fold[number] = row

    def _tested(self, leader: int, other: int) -> PairedTest | str:
        pair = [self._contenders[n] for n in sorted((leader, other))]
        first, second = [contender.view(self.metric) for contender in pair]
        if self._folds is not None:
            scores = [list(map(float, self.by_fold[n])) for n in sorted((leader, other))]
            tested = max(1, round(first.used_height / len(scores[0])))
            sizes = fold_sizes(len(scores[0]), tested)
            page, call = "corrected_ttest", Example("", scores[0], scores[1], sizes)
        elif first.true != second.true:
            return "unpaired"
        elif first.is_weighted:
            return "weighted"
        elif self.metric.name == "accuracy_score":
            page, call = "mcnemar_table_test", _agreement(*[contender.correct_rows() for contender in pair])
        else:
            return self._of_losses(leader, other)
        return PairedTest(page, leader, other, METRICS[page].solve(call).value, call)

    def _of_losses(self, leader: int, other: int) -> PairedTest | str:
        first, second = [self._contenders[n].costs(self.metric) for n in sorted((leader, other))]
        with suppress(InputError):
            if first is not None and second is not None:
                p = METRICS["paired_ttest"].call(first, second).value
                call = (
                    Example("", first.tolist(), second.tolist()) if len(first) <= MOST_OPENED_ROWS else None
                )
                return PairedTest("paired_ttest", leader, other, p, call)
        return "untestable"


def _agreement(first: Array, second: Array) -> Example:
    both, a, b = [int(np.count_nonzero(mask)) for mask in (first & second, first, second)]
    return Example("", [both, b - both], [a - both, len(first) - a - b + both])
