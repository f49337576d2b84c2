"""One model, or one group of rows, scored on any metric."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from metrics_core import Derivation, InputError
from metrics_core.engine import Array, Divide, Skill
from metrics_core.engine.choices import Choice
from metrics_core.engine.exact import Real
from metrics_core.lazy import cached_property
from metrics_core.registry import METRICS, Metric
from metrics_ui.pages.compare.costs import DistinctRows, row_terms
from metrics_ui.table.choosing import fitting_view
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds import kind_of
from metrics_ui.table.options import applies
from metrics_ui.table.problems import OpenQuestion, Problem, ProblemError
from metrics_ui.table.reading import Reading, read, read_options
from metrics_ui.table.view import TableView

T = TypeVar("T")

# It takes every form of labels, so its view serves all the metrics of labels.
_ANY_LABELS = METRICS["accuracy_score"]
# Each is a count of samples out of a total.
_PROPORTIONS = (
    "accuracy_score",
    "zero_one_loss",
    "precision_score",
    "recall_score",
    "specificity_score",
    "negative_predictive_value",
    "false_positive_rate",
    "false_negative_rate",
)


@dataclass(frozen=True, slots=True)
class Result:
    """It holds no working, since twelve models on a million rows would fill the memory."""

    fits: bool = False
    # None if the metric refuses the data.
    value: Real | None = None
    # The options that the value depends on most.
    setting: str = ""
    # A question about the data, or a cell that cannot be read.
    problem: Problem | None = None
    # What its interval is worked from: k and n for a proportion, or TP, FN, FP and TN for F1.
    counts: tuple[int, ...] = ()

    def __float__(self) -> float:
        return math.nan if self.value is None else float(self.value)


class Memo:
    """Results that outlive a move of the threshold, or a change of what stands side by side."""

    def __init__(self) -> None:
        self._kept: dict[tuple[float | None, object], Any] = {}

    def get(self, key: object, threshold: float | None, make: Callable[[], T]) -> T:
        if (threshold, key) not in self._kept:
            self._kept[threshold, key] = make()
        found: T = self._kept[threshold, key]
        return found

    def keep_only(self, threshold: float | None) -> None:
        self._kept = {key: value for key, value in self._kept.items() if key[0] in (None, threshold)}


def _setting(view: TableView) -> str:
    chosen = view.dataset.options.get(view.metric.name, {})
    used = [option.name for option in view.metric.options if applies(option, view)]
    usual = "pos_label" if "pos_label" in used and view.metric.inputs.scale != "margin" else "average"
    if view.metric.inputs.kind == "scores" and view.metric.inputs.scale != "order":
        usual = "k"
    shown = [name for name in used if name in chosen or name in (usual, "multi_class")]
    return ", ".join(
        f"{name}={view.options[name]}" for name in shown if view.options[name] not in ("", "binary")
    )


def _counts(derivation: Derivation, view: TableView) -> tuple[int, ...]:
    name = derivation.metric
    if name not in (*_PROPORTIONS, "f1_score") or view.options.get("average", "binary") != "binary":
        return ()
    if name == "f1_score":
        found = [derivation.quantity(id) for id in ("tp", "fn", "fp")]
        counts = [round(count.values().item()) for count in found if count]
        size = view.used_height or int(derivation.inputs[-1].array.sum())
        return (*counts, size - sum(counts)) if len(view.dataset.classes) == 2 else ()
    ratio = derivation.score
    while isinstance(ratio, Choice):
        ratio = ratio.operands[0]
    is_ratio = isinstance(ratio, Divide) and not isinstance(ratio, Skill)
    return tuple([round(side.values().item()) for side in ratio.operands]) if is_ratio else ()


@dataclass(frozen=True, slots=True)
class _Labels:
    view: TableView
    problems: list[Problem]
    rows: DistinctRows | None


class Contender:
    def __init__(self, name: str, dataset: Dataset) -> None:
        self.name, self.dataset = name, dataset

    def key(self, metric: Metric) -> tuple[object, float | None]:
        """What its result depends on: first apart from the threshold, and then that if it matters."""
        selection = self.dataset.selection
        is_thresholded = kind_of(metric).predicted_are_classes
        return (
            metric.name,
            selection.model,
            selection.where,
        ), selection.threshold if is_thresholded else None

    @cached_property
    def _labels(self) -> _Labels | None:
        try:
            view = fitting_view(self.dataset, _ANY_LABELS)
        except ProblemError:
            return None
        reading = read(view, is_scored=False)
        return _Labels(view, reading.problems, None if reading.problems else DistinctRows(reading))

    def _shared(self, metric: Metric) -> _Labels | None:
        """The labels, read once for all the metrics that take them."""
        labels = self._labels if metric.inputs.kind == "classes" and not self.dataset.counts else None
        return labels if labels and (labels.view.width <= 1 or metric.inputs.widens_by) else None

    def view(self, metric: Metric) -> TableView:
        if labels := self._shared(metric):
            return kind_of(metric, self.dataset).with_options(labels.view, metric)
        return fitting_view(self.dataset, metric)

    def result(self, metric: Metric) -> Result:
        try:
            view = self.view(metric)
        except ProblemError as error:
            return Result(problem=error.problem if isinstance(error, OpenQuestion) else None)
        if "k" in view.options and metric.inputs.kind == "scores" and view.width < 3:
            # Top-k says nothing when k covers every class.
            return Result()
        labels = self._shared(metric)
        is_of_counts = metric.inputs.kind == "classes" and not metric.takes_weights
        if is_of_counts and (self.dataset.is_weighted or view.width > 1 or not self.dataset.is_binary):
            # Such a rate is for two classes, and beside weighted scores it would count other things.
            return Result()
        reading = read_options(view) if labels else read(view, is_scored=False)
        if problems := [*(labels.problems if labels else ()), *reading.problems]:
            return Result(True, None, _setting(view), problems[0] if problems[0].fixes else None)
        try:
            if labels and labels.rows:
                derivation = labels.rows.score(metric, reading.options)
            else:
                derivation = metric.call(reading.true, reading.predicted, **reading.options)
        except InputError:
            return Result(True, None, _setting(view))
        values = derivation.worked_values
        is_counted = not (self.dataset.is_weighted or view.width > 1)
        counts = _counts(derivation, view) if is_counted else ()
        return Result(True, values[0] if len(values) == 1 else None, _setting(view), counts=counts)

    def correct_rows(self) -> Array:
        """A mask of the rows whose labels are all predicted correctly."""
        assert self._labels and self._labels.rows
        return self._labels.rows.correct_rows()

    def reading(self, metric: Metric) -> Reading:
        return read(self.view(metric))

    def costs(self, metric: Metric) -> Array | None:
        """What each row costs: its own term, or what the score would gain if that row were right."""
        if (labels := self._shared(metric)) and labels.rows:
            return labels.rows.gains(metric, read_options(self.view(metric)).options)
        return row_terms(self.reading(metric))
