"""True classes beside a score or probability for each class."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from metrics_core.engine import Array, Axis, Data, Labels, Measurements, Symbol
from metrics_core.inputs.arrays import ArrayLike, as_numbers, error_at, require_finite, require_rows, width
from metrics_core.inputs.classification import TRUE, read_label_list
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.labels import Encoded
from metrics_core.inputs.options import require_flag
from metrics_core.locales import LISTED_ITEMS, Code, Label
from metrics_core.locales import labels as listed

SCORE = Symbol("score", "s", tone="predicted")
PROBABILITY = Symbol("probability", "p", tone="predicted")
LOGIT = Symbol("logit", "z", tone="predicted")


@dataclass(slots=True)
class Scored:
    """True classes with `scores`: a column for each of the sorted `names`, or one for `positive`.

    `pos_label` is the class that the caller named, if any.
    """

    rows: Axis
    classes: Axis
    names: list[Any]
    true: Data
    scores: Measurements
    asked_order: list[Any] | None
    positive: int = 1
    pos_label: Any = None

    @property
    def is_one_column(self) -> bool:
        return len(self.scores.axes) == 1


def read_sole_column(true: Encoded, scores: Array, argument: str, symbol: Symbol, pos_label: Any) -> Scored:
    """One column of scores for the class `pos_label`, against all the others."""
    require_rows(("y_true", len(true)), (argument, len(scores)))
    names = list(true.classes)
    if scores.ndim > 1:
        raise InputError("sole_column", argument, columns=width(scores))
    if pos_label is None:
        if not any(set(names) <= usual for usual in ({0, 1}, {-1, 1})):
            raise InputError("no_pos_label", "pos_label", classes=listed(names), fixes=positive_fixes(names))
        pos_label = 1
    if not isinstance(pos_label, str | Real | np.bool_):
        raise InputError("pos_label", "pos_label", value=shown(pos_label), classes=listed(names))
    if pos_label not in names:
        names.append(pos_label)
    rows, classes = Axis.of_rows(len(true)), Axis.of_labels("class", "c", names)
    truth = Labels(true.codes, rows, classes, "y_true").named(TRUE)
    measured = Measurements(scores, (rows,), argument).named(symbol)
    return Scored(rows, classes, names, truth, measured, None, names.index(pos_label), pos_label)


def positive_fixes(names: list[Any]) -> list[dict[str, Any]]:
    return [{"pos_label": name} for name in names[:LISTED_ITEMS]]


def read_scores(given: ArrayLike, argument: str) -> Array:
    scores = as_numbers(given, argument)
    require_finite(scores, argument)
    return scores


def read_probabilities(given: ArrayLike, argument: str, from_logits: bool) -> Array:
    """Numbers from 0 to 1, or any finite numbers if they are logits."""
    require_flag(from_logits, "from_logits")
    if from_logits:
        return read_scores(given, argument)
    probabilities = as_numbers(given, argument)
    if probabilities.size and not 0 <= probabilities.min() <= probabilities.max() <= 1:
        require_finite(probabilities, argument)
        is_outside = (probabilities < 0) | (probabilities > 1)
        raise error_at(is_outside, "not_probability", argument, probabilities, fixes=[{"from_logits": True}])
    return probabilities


def require_sorted_labels(data: Scored) -> None:
    if data.asked_order and data.asked_order != (in_order := sorted(set(data.asked_order))):
        raise InputError("labels_unsorted", "labels", fixes=[{"labels": in_order}])


def require_one_column_for_two(data: Scored) -> None:
    if data.classes.size == 2 and not data.is_one_column:
        is_named = _could_be_class(data.pos_label, data.names) and data.pos_label in data.names
        positive = data.pos_label if is_named else data.names[1]
        raise InputError("two_score_columns", data.scores.argument, positive=Label(str(positive)))


def _could_be_class(label: object, names: list[Any]) -> bool:
    if isinstance(names[0], str):
        return isinstance(label, str)
    return isinstance(label, Real | np.bool_) and label % 1 == 0


def _positive_last(names: list[Any], pos_label: Any) -> list[Any]:
    """The negative class and then `pos_label`, which may be the class that no row has."""
    if not _could_be_class(pos_label, names) or len({*names, pos_label}) > 2:
        fixes = positive_fixes(names)
        raise InputError("pos_label", "pos_label", value=shown(pos_label), classes=listed(names), fixes=fixes)
    if pos_label not in names:
        return [*names, pos_label]
    return names if names[-1] == pos_label else names[::-1]


def match_columns(
    true: Encoded | Array,
    scores: Array,
    argument: str,
    symbol: Symbol,
    labels: ArrayLike,
    pos_label: Any = None,
) -> Scored:
    """Give each column of scores its class, in sorted order. A lone column is `pos_label`'s, if given."""
    require_rows(("y_true", len(true)), (argument, len(scores)))
    is_text = isinstance(true, Encoded) and true.is_text
    asked = None if labels is None else read_label_list(labels, is_text)
    present = true.classes if isinstance(true, Encoded) else list(range(true.shape[1]))
    names = present if asked is None else sorted(set(asked))
    if unlisted := set(present).difference(names):
        row = true.first_row(min(unlisted)) if isinstance(true, Encoded) else None
        raise InputError(
            "unlisted_class",
            "y_true",
            row=row,
            value=shown(min(unlisted)),
            fixes=[{"labels": present}] if len(present) == max(2, width(scores)) else [],
        )
    if pos_label is not None and scores.ndim == 1 and len(names) <= 2:
        names = _positive_last(names, pos_label)
    require_a_column_each(names, width(scores), argument, "y_true" if asked is None else "labels")
    rows, classes = Axis.of_rows(len(true), width(scores)), Axis.of_labels("class", "c", names)
    if isinstance(true, Encoded):
        truth: Data = Labels(true.among(names), rows, classes, "y_true")
    elif true.shape != scores.shape:
        raise InputError("widths", argument, columns=width(scores), true_columns=width(true))
    else:
        truth = Data(true, (rows, classes), "y_true")
    measured = Measurements(scores, (rows, classes)[: scores.ndim], argument).named(symbol)
    return Scored(rows, classes, names, truth.named(TRUE), measured, asked, pos_label=pos_label)


def require_a_column_each(names: list[Any], columns: int, argument: str, source: str) -> None:
    if len(names) == 1:
        fixes = [{"labels": [0, 1]}] if names[0] in (0, 1) and columns <= 2 else []
        raise InputError("one_class", source, value=shown(names[0]), fixes=fixes)
    if len(names) != max(columns, 2):
        raise InputError(
            "one_column" if columns == 1 else "columns_for_classes",
            argument,
            columns=columns,
            count=len(names),
            classes=listed(names),
            source=Code(source),
        )
