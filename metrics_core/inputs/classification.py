"""True classes beside predicted classes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from metrics_core.engine import Array, Axis, Data, Labels, Symbol
from metrics_core.engine.counts import CountTable, table_of
from metrics_core.inputs.arrays import ArrayLike, require_rows, require_same_width
from metrics_core.inputs.counts import cells_of, classes_in, read_table
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.labels import Encoded, read_labels, read_single_labels
from metrics_core.locales import Code

TRUE = Symbol("true", "y", tone="true")
PREDICTED = Symbol("predicted", "ŷ", tone="predicted")


@dataclass(slots=True)
class ClassificationInputs:
    """The true and predicted labels of a classification metric.

    `true` and `predicted` are `Labels`, or yes/no matrices over rows and `classes`.
    `names` lists the classes, first those in the data and then any that were only asked for. Those of
    samples are sorted, and those of a table of counts keep its order.
    """

    rows: Axis
    classes: Axis
    names: list[Any]
    true: Data
    predicted: Data
    # The class that came with the data as its positive one, if any.
    positive: Any = None

    @property
    def is_binary(self) -> bool:
        return len(self.names) == 2 and not self.is_multilabel

    @property
    def table(self) -> CountTable | None:
        """The counts that were given in place of samples, if any."""
        return table_of(self.rows)

    @property
    def is_multilabel(self) -> bool:
        return not isinstance(self.true, Labels)

    @property
    def sides(self) -> tuple[Labels, Labels]:
        """The truth and the prediction, when each row has one class."""
        assert isinstance(self.true, Labels) and isinstance(self.predicted, Labels)
        return self.true, self.predicted

    def wanted(self, labels: ArrayLike) -> list[Any] | None:
        """The `labels` option, in the caller's order."""
        return None if labels is None else read_label_list(labels, isinstance(self.names[0], str))

    def positions(self, wanted: list[Any], argument: str) -> Array:
        """Where the wanted classes are. Unseen ones are added, so call this before counting."""
        known = {label: position for position, label in enumerate(self.names)}
        for label in wanted:
            if label not in known:
                if self.is_multilabel:
                    last = len(self.names) - 1
                    raise InputError(
                        "label_column", argument, value=shown(label), last=last, fixes=[{argument: None}]
                    )
                known[label] = len(self.names)
                self.names.append(label)
        self.classes.size = len(self.names)
        return np.array([known[label] for label in wanted])


def read_classification_inputs(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    allow_multilabel: bool = True,
    arguments: tuple[str, str] = ("y_true", "y_pred"),
    keeps_empty: bool = False,
) -> ClassificationInputs:
    """`keeps_empty`: a class of a table of counts is kept even if no sample has it on either side."""
    first, second = arguments
    if table := read_table(y_true, y_pred, arguments):
        cells, true_side, predicted_side = cells_of(table, shares_classes=True, keeps_empty=keeps_empty)
        return _single_label(true_side, predicted_side, first, second, cells)
    read = read_labels if allow_multilabel else read_single_labels
    true, predicted = read(y_true, first), read(y_pred, second)
    require_rows((first, len(true)), (second, len(predicted)))
    if isinstance(true, Encoded) and isinstance(predicted, Encoded):
        return _single_label(true, predicted, first, second, Axis.of_rows(len(true)))
    if isinstance(true, Encoded) or isinstance(predicted, Encoded):
        raise InputError("mixed_forms", "y_pred")
    require_same_width(true, predicted)
    rows, names = Axis.of_rows(*true.shape), list(range(true.shape[1]))
    classes = Axis.of_labels("label", "c", names)
    return ClassificationInputs(
        rows,
        classes,
        names,
        Data(true, (rows, classes), "y_true").named(TRUE),
        Data(predicted, (rows, classes), "y_pred").named(PREDICTED),
    )


def _single_label(
    true: Encoded, predicted: Encoded, first: str, second: str, rows: Axis
) -> ClassificationInputs:
    if true.is_text != predicted.is_text:
        raise InputError(
            "text_and_numbers",
            second,
            first=Code(first),
            value=shown(predicted.classes[0]),
            other=shown(true.classes[0]),
        )
    table = table_of(rows)
    names = classes_in(table) if table else sorted({*true.classes, *predicted.classes})
    classes = Axis.of_labels("class", "c", names)
    return ClassificationInputs(
        rows,
        classes,
        names,
        Labels(true.among(names), rows, classes, first).named(TRUE),
        Labels(predicted.among(names), rows, classes, second).named(PREDICTED),
        true.positive,
    )


def read_label_list(given: ArrayLike, is_text: bool) -> list[Any]:
    """The `labels` option, in the caller's order."""
    labels = read_single_labels(given, "labels")
    if not labels.classes:
        raise InputError("no_labels", "labels", fixes=[{"labels": None}])
    if labels.is_text != is_text:
        raise InputError("label_type", "labels", value=shown(labels.classes[0]), fixes=[{"labels": None}])
    return [labels.classes[code] for code in labels.codes.tolist()]
