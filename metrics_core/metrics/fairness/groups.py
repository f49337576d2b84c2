"""A confusion matrix for each group, and the rates that are read from them."""

from __future__ import annotations

import math
from typing import Any

from metrics_core.engine import Axis, Cell, Count, Divide, Labels, Quantity, Symbol, equal, one_class, unequal
from metrics_core.inputs.arrays import ArrayLike, require_rows
from metrics_core.inputs.classification import read_classification_inputs
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.labels import read_single_labels
from metrics_core.locales import Phrase, Variable
from metrics_core.locales import labels as listed
from metrics_core.metrics.labels.counting import read_positive_class
from metrics_core.metrics.labels.outcomes import FN, FP, FPR, SIDES, TN, TP, TPR, class_names
from metrics_core.render.steps import (
    Across,
    Lines,
    Notice,
    Step,
    StepColumn,
    StepTable,
    count_column,
    heading,
)

GROUP = Symbol("sample_group", "a", tone="group")
GROUP_SIZE = Symbol("group_size", "n")
SELECTED = Symbol("group_selected", "s", tone="predicted")
SELECTION_RATE = Symbol("selection_rate", "SR", tone="predicted", is_ratio=True)
# With more groups than this, the working has a line of counts for each in place of a matrix.
MOST_SIDE_BY_SIDE = 3
# The outcomes as a matrix lays them out, with the positive class first.
LAYOUT = (("tp", "fn"), ("fp", "tn"))
_ARGUMENT = "sensitive_features"


def _read_groups(given: ArrayLike, rows: Axis, beside: str) -> Labels:
    groups = read_single_labels(given, _ARGUMENT, allow_fractions=True)
    require_rows((beside, rows.size), (_ARGUMENT, len(groups)))
    for name in groups.classes:
        if type(name) is float:
            raise InputError("fractional_group", _ARGUMENT, row=groups.first_row(name), value=shown(name))
    if len(groups.classes) < 2:
        raise InputError("one_group", _ARGUMENT, name=listed(groups.classes))
    return Labels(groups.codes, rows, Axis.of_labels("group", "g", groups.classes), _ARGUMENT).named(GROUP)


class GroupOutcomes:
    """TP, FP, FN and TN along `groups`. A rate with nothing in its denominator is NaN.

    With None for `y_true`, only the predicted positives are counted.
    """

    def __init__(self, y_true: ArrayLike, y_pred: ArrayLike, features: ArrayLike, pos_label: Any) -> None:
        self.has_truth = y_true is not None
        if not self.has_truth:
            # The predictions are read as both sides, and only the second enters the working.
            read_single_labels(y_pred, "y_pred")
        data = read_classification_inputs(
            y_true if self.has_truth else y_pred, y_pred, allow_multilabel=False
        )
        if data.table:
            raise InputError("groups_of_counts", "y_true")
        if len(data.names) > 2:
            argument = "y_true" if self.has_truth and len(set(data.true.array.tolist())) > 2 else "y_pred"
            raise InputError("groups_multiclass", argument, count=len(data.names), classes=listed(data.names))
        self.rows, self.group = (
            data.rows,
            _read_groups(features, data.rows, "y_true" if self.has_truth else "y_pred"),
        )
        self.groups = self.group.classes
        self.positive = read_positive_class(data, pos_label)
        self.is_positive_seen = self.positive in data.names
        self.negative = next((name for name in data.names if name != self.positive), None)
        label = one_class(data.classes, int(data.positions([self.positive], "pos_label")[0]))
        true, predicted = [{True: equal(side, label), False: unequal(side, label)} for side in data.sides]
        self.counts: dict[str, Quantity] = {
            name: Count(data.rows, true[actual] * predicted[said], self.group).named(symbol)
            for (name, (actual, said)), symbol in zip(SIDES.items(), (TP, FP, FN, TN), strict=True)
            if self.has_truth
        }
        self.selected: Quantity = (
            self.counts["tp"] + self.counts["fp"]
            if self.has_truth
            else Count(data.rows, predicted[True], self.group).named(SELECTED)
        )

    def size(self) -> Quantity:
        return Count(self.rows, by=self.group).named(GROUP_SIZE)

    def selection_rate(self) -> Divide:
        return Divide(self.selected, self.size()).named(SELECTION_RATE)

    def true_positive_rate(self) -> Divide:
        return Divide(self.counts["tp"], self.counts["tp"] + self.counts["fn"], math.nan).named(TPR)

    def false_positive_rate(self) -> Divide:
        return Divide(self.counts["fp"], self.counts["fp"] + self.counts["tn"], math.nan).named(FPR)

    @property
    def class_names(self) -> dict[str, object]:
        return class_names(self.positive, self.negative)

    def step(self) -> Step:
        unseen = (
            [] if self.is_positive_seen else [Notice("unseen_class", {"classes": listed([self.positive])})]
        )
        if not self.has_truth:
            return Step("fairness.selected", Lines(self.selected), *unseen, **self.class_names)
        table = self._matrices() if self.groups.size <= MOST_SIDE_BY_SIDE else self._list()
        return Step("fairness.matrices", table, *unseen, **self.class_names)

    def _matrices(self) -> StepTable:
        sides, names = Axis("outcome", "", 2), list(self.class_names.values())

        def matrix(group: int) -> Across:
            def entry(name: str) -> object:
                return Variable(name.upper()), " = ", Cell(self.counts[name], {self.groups: group})

            def predicted(side: int) -> StepColumn:
                title = Phrase("fairness.predicted", name=names[side])
                return StepColumn(title, lambda actual: entry(LAYOUT[actual][side]))

            return Across(sides, Phrase("fairness.group", name=self.groups.title(group)), predicted)

        actual = StepColumn(heading("true_class"), names.__getitem__, is_given=True)
        return StepTable(sides, None, [actual, *map(matrix, range(self.groups.size))])

    def _list(self) -> StepTable:
        columns = [count_column(heading(name), count) for name, count in self.counts.items()]
        return StepTable(self.groups, Phrase("data.third.group.title"), columns)
