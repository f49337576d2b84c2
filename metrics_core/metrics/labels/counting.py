"""The counts that a call asks for, given its `labels`, `pos_label` and `average`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.classification import ClassificationInputs, read_classification_inputs
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.options import require_choice
from metrics_core.inputs.positive import is_unchosen
from metrics_core.inputs.weights import read_weights
from metrics_core.locales import labels as listed
from metrics_core.metrics.labels.outcomes import (
    FourOutcomes,
    Outcomes,
    counting_step,
    of_positive_class,
    per_class,
    per_row,
    two_class_step,
)
from metrics_core.render.steps import Notice, Step

AVERAGES = ("binary", "micro", "macro", "weighted", "samples", None)
# "macro_pr" is the F-score of the macro precision and the macro recall.
F_AVERAGES = ("binary", "micro", "macro", "weighted", "macro_pr", "samples", None)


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
        averages: Sequence[str | None] = AVERAGES,
    ) -> None:
        require_choice(average, "average", averages)
        self.labels, self.pos_label, self.average = labels, pos_label, average
        data = self.data = read_classification_inputs(y_true, y_pred)
        self.weights = read_weights(sample_weight, data.rows, divides=average == "samples")
        self.seen = list(data.names)
        wanted = self.wanted = _wanted_classes(data, labels, pos_label, average, averages)
        self.outcomes: Outcomes
        if wanted and average == "binary":
            self.outcomes = of_positive_class(data, wanted[0], self.weights)
        elif average == "samples":
            self.outcomes = per_row(data, wanted)
        else:
            self.outcomes = per_class(data, wanted, self.weights)
        self.scored = self.outcomes.pooled() if average == "micro" else self.outcomes

    @property
    def options(self) -> dict[str, Any]:
        wanted = self.wanted
        chosen = {"pos_label": wanted[0]} if wanted and self.average == "binary" else {"labels": wanted}
        return {"average": self.average, **chosen}

    @property
    def two_classes(self) -> tuple[Any, Any]:
        """The positive class of a binary average, and the negative one if the data names it."""
        assert self.wanted
        return self.wanted[0], next((name for name in self.seen if name != self.wanted[0]), None)

    def step(self) -> Step:
        outcomes, wanted, notices = self.outcomes, self.wanted, []
        if unseen := [label for label in wanted or () if label not in self.seen]:
            notices.append(Notice("unseen_class", {"classes": listed(unseen)}))
        if self.average == "binary":
            assert isinstance(outcomes, FourOutcomes)
            notices += [] if self.labels is None else [Notice("labels_ignored")]
            return two_class_step(self.data, outcomes, self.weights, self.two_classes, *notices)
        if wanted is not None:
            if skipped := sorted(set(self.seen).difference(wanted)):
                notices.append(Notice("unscored_class", {"classes": listed(skipped)}))
            if len(set(wanted)) < len(wanted):
                notices.append(Notice("repeated_class"))
        if isinstance(self.pos_label, str) or self.pos_label not in (1, None):
            notices.append(Notice("pos_label_ignored"))
        return counting_step(self.data, outcomes, self.weights, *notices)


def _wanted_classes(
    data: ClassificationInputs,
    labels: ArrayLike,
    pos_label: Any,
    average: str | None,
    averages: Sequence[str | None],
) -> list[Any] | None:
    others = [{"average": other} for other in ("macro", "micro", "weighted") if other in averages]
    if average == "samples" and not data.is_multilabel:
        raise InputError("samples_needs_multilabel", "average", fixes=others)
    if average != "binary":
        return data.wanted(labels)
    if data.is_multilabel:
        by_row = [{"average": "samples"}] if "samples" in averages else []
        raise InputError("binary_multilabel", "average", fixes=[*by_row, *others])
    if len(data.names) > 2:
        count, classes = len(data.names), listed(data.names)
        raise InputError("binary_multiclass", "average", count=count, classes=classes, fixes=others)
    return [read_positive_class(data, pos_label)]


def read_positive_class(data: ClassificationInputs, pos_label: Any) -> Any:
    """The class that `pos_label` names among two at most. Beside a single class, it may be an unseen one."""
    if is_unchosen(pos_label):
        pos_label = int(pos_label) if data.positive is None else data.positive
    is_label = isinstance(pos_label, str | int | float) or getattr(pos_label, "ndim", None) == 0
    if is_label and pos_label in data.names:
        return data.names[data.names.index(pos_label)]
    if len(data.names) == 2 or not is_label:
        fixes = [{"pos_label": name} for name in data.names]
        raise InputError(
            "pos_label", "pos_label", value=shown(pos_label), classes=listed(data.names), fixes=fixes
        )
    return pos_label
