"""The other metrics that can be worked from the same actual and predicted classes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from metrics_core.engine import Labels
from metrics_core.metrics.mistakes import Mistake, Options, Parts, neighbour

# These score one class at a time, and so take a positive class or an average.
_OF_A_CLASS = (
    "precision_score",
    "recall_score",
    "f1_score",
    "specificity_score",
    "negative_predictive_value",
    "false_positive_rate",
    "false_negative_rate",
    "jaccard_score",
)
FAMILY = (
    "accuracy_score",
    "zero_one_loss",
    *_OF_A_CLASS,
    "balanced_accuracy_score",
    "matthews_corrcoef",
    "cohen_kappa_score",
    "hamming_loss",
)


def class_names(parts: Parts) -> list[Any]:
    """The classes, sorted or in the order of a typed matrix; none if each sample has several labels."""
    true = parts.true
    if not isinstance(true, Labels) or true.classes.names is None:
        return []
    return [true.classes.names(position) for position in range(true.classes.size)]


def calls(parts: Parts, metric: str) -> Iterator[Options]:
    if metric not in _OF_A_CLASS:
        yield Options({}, metric=metric)
    elif "average" in parts.options:
        average = "macro" if parts.options["average"] == "macro_pr" else parts.options["average"]
        yield Options({**parts.options, "average": average}, metric=metric)
    elif len(names := class_names(parts)) == 2:
        yield from (Options({"pos_label": name}, metric=metric) for name in reversed(names))
    else:
        averages = ("macro", "weighted") if names else ("micro", "macro", "samples")
        yield from (Options({"average": average}, metric=metric) for average in averages)


def near(*metrics: str) -> list[Mistake]:
    """The metrics that are often given in place of the one asked for."""
    return [neighbour(metric, calls) for metric in metrics]
