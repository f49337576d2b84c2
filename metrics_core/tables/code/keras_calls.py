"""Calls to Keras' metrics and losses."""

from __future__ import annotations

from typing import Any

import numpy as np

from metrics_core.locales import Code
from metrics_core.tables.code.library import sigmoid
from metrics_core.tables.code.scorings import (
    Scoring,
    bind_arguments,
    new_scoring,
    option_values,
    require_defaults,
    unsupported,
)
from metrics_core.tables.code.values import Call, Program
from metrics_core.tables.limits import refusal

# By name without case, underscores or "sparse".
_METRICS = {
    "accuracy": "accuracy_score",
    "binaryaccuracy": "accuracy_score",
    "categoricalaccuracy": "accuracy_score",
    "topkcategoricalaccuracy": "top_k_accuracy_score",
    "precision": "precision_score",
    "recall": "recall_score",
    "f1score": "f1_score",
    "fbetascore": "fbeta_score",
    "meaniou": "jaccard_score",
    "auc": "roc_auc_score",
    "binarycrossentropy": "log_loss",
    "categoricalcrossentropy": "log_loss",
    "hinge": "hinge_loss",
    "meansquarederror": "mean_squared_error",
    "mse": "mean_squared_error",
    "meanabsoluteerror": "mean_absolute_error",
    "mae": "mean_absolute_error",
    "rootmeansquarederror": "root_mean_squared_error",
    "meansquaredlogarithmicerror": "mean_squared_log_error",
    "msle": "mean_squared_log_error",
    "meanabsolutepercentageerror": "mean_absolute_percentage_error",
    "mape": "mean_absolute_percentage_error",
    "r2score": "r2_score",
}
_WITH_LOGITS = {
    "softmaxcrossentropywithlogits": "categoricalcrossentropy",
    "sigmoidcrossentropywithlogits": "binarycrossentropy",
}
_EPSILON = 1e-7
_DEFAULTS = {
    "label_smoothing": 0,
    "axis": -1,
    "top_k": None,
    "class_id": None,
    "thresholds": None,
    "curve": "ROC",
    "summation_method": "interpolation",
    "multi_label": False,
    "ignore_class": None,
    "num_regressors": 0,
}
_MEANS = ("sum_over_batch_size", "auto", "mean")
_MOST_THRESHOLDS = 100_000


def _key(name: str) -> str:
    return name.replace("_", "").lower().removeprefix("sparse")


def is_keras_name(name: str) -> bool:
    return _key(name) in _METRICS or _key(name) in _WITH_LOGITS


def keras_scorings(program: Program, call: Call, is_order_known: bool) -> list[Scoring]:
    name = call.function.name
    if not is_keras_name(name):
        return []
    sides = ("labels", "logits") if _key(name) in _WITH_LOGITS else ("y_true", "y_pred")
    names = [*sides, "sample_weight"] if call.instance else sides
    scoring, options = new_scoring(
        program, name, [bind_arguments(name, batch, names) for batch in call.batches], sides, is_order_known
    )
    key = _WITH_LOGITS.get(_key(name), _key(name))
    if call.instance:
        leading = {"meaniou": ["num_classes"], "topkcategoricalaccuracy": ["k"]}.get(key, [])
        options |= option_values(program, bind_arguments(name, call.instance.settings, leading))
    scoring.require_numbers(name)
    scoring.metric = _METRICS[key]
    if not call.instance and (
        scoring.truth.array.ndim > 1 or scoring.predicted.array.ndim > 1 or "logits" in sides
    ):
        scoring.note("row_values", function=Code(name))
    # A loss divides by the number of rows, where a metric divides by the total weight.
    is_loss = ".metrics." not in f".{call.function.path}" and not call.method
    is_sum = (
        scoring.metric == "log_loss"
        and options.get("reduction") == "sum"
        and scoring.predicted.array.ndim > 1
    )
    if scoring.weights and is_loss and not np.isclose(scoring.weights.array.mean(), 1, rtol=1e-12, atol=0):
        raise refusal("loss_weights", function=Code(name))
    if is_sum and key == "categoricalcrossentropy":
        scoring.options["normalize"], options["reduction"] = False, _MEANS[0]
    if (reduction := options.pop("reduction", _MEANS[0])) not in _MEANS:
        raise unsupported(name, "reduction", reduction)
    if scoring.metric == "log_loss":
        scoring.are_logits = bool(options.pop("from_logits", "logits" in sides))
        _cross_entropy(program, scoring, name, key == "binarycrossentropy")
    elif key == "auc":
        _auc(scoring, name, options)
    elif key in ("f1score", "fbetascore"):
        _f_score(scoring, options)
    elif "categorical" in key:
        _categorical(scoring, name, options)
    elif scoring.metric.endswith("_error") or key == "r2score":
        _regression(scoring, name, options)
    else:
        _cell_by_cell(scoring, name, key, options)
    require_defaults(name, options, _DEFAULTS, ("name", "num_classes"))
    return [scoring]


def _cross_entropy(program: Program, scoring: Scoring, name: str, is_binary: bool) -> None:
    if is_binary == (scoring.predicted.array.shape[1:] in ((), (1,))):
        scoring.restore_logits(program)
    if is_binary:
        scoring.flatten()
    else:
        if scoring.predicted.array.ndim == 1:
            scoring.predicted = scoring.predicted.holding(scoring.predicted.array[None])
            scoring.truth = scoring.truth.holding(scoring.truth.array[None])
        if scoring.truth.array.shape == scoring.predicted.array.shape:
            scoring.decode_truth()
        scoring.truth = scoring.truth.flat()
    scoring.number_classes()
    if scoring.are_logits:
        return
    values, truth = scoring.predicted.array, scoring.truth.array.astype(int)
    if not is_binary and not np.allclose(totals := values.sum(1, keepdims=True), 1, rtol=0, atol=_EPSILON):
        scoring.note("rescaled", name=Code(scoring.predicted.name))
        scoring.predicted = scoring.predicted.holding(values / totals)
    if len(truth) == len(values):
        given = 1 - abs(truth - values) if is_binary else values[np.arange(len(truth)), truth]
        if is_binary and ((truth == 0) & (given < _EPSILON)).any():
            # Keras clips at 1 − ε, which single precision rounds.
            raise refusal("clamped", function=Code(name))
        if given.min() < _EPSILON:
            scoring.options["eps"] = _EPSILON


def _auc(scoring: Scoring, name: str, options: dict[str, Any]) -> None:
    """Keras tells two scores apart only if one of its evenly spaced thresholds lies between them."""
    scoring.flatten()
    scoring.number_classes()
    count, values = options.pop("num_thresholds", 200), scoring.predicted.array
    if not 2 <= count <= _MOST_THRESHOLDS:
        raise unsupported(name, "num_thresholds", count)
    probabilities = sigmoid(values) if options.pop("from_logits", False) else values
    thresholds = np.arange(count - 1) / (count - 1)
    levels = thresholds[np.searchsorted(thresholds[1:], probabilities)]
    if len(np.unique(levels)) < len(np.unique(values)):
        scoring.note("binned", count=count)
        scoring.predicted = scoring.predicted.holding(levels)


def _f_score(scoring: Scoring, options: dict[str, Any]) -> None:
    threshold, values = options.pop("threshold", None), scoring.predicted.array
    if threshold is None:
        scoring.note("largest", name=Code(scoring.predicted.name))
        is_largest = (values >= values.max(1, keepdims=True)) & (abs(values) > 1e-9)
        scoring.predicted = scoring.predicted.holding(is_largest.astype(int))
    else:
        scoring.cut(threshold)
    average = options.pop("average", None)
    if values.shape[1:] in ((), (1,)):
        scoring.flatten()
    else:
        scoring.options["average"] = average
    if scoring.metric == "fbeta_score":
        scoring.options["beta"] = options.pop("beta", 1.0)


def _categorical(scoring: Scoring, name: str, options: dict[str, Any]) -> None:
    if not name.lower().startswith("sparse"):
        scoring.decode_truth()
    scoring.truth = scoring.truth.flat()
    if scoring.metric == "accuracy_score":
        scoring.take_largest()
    else:
        scoring.options["k"] = options.pop("k", 5)
        scoring.number_classes()


def _regression(scoring: Scoring, name: str, options: dict[str, Any]) -> None:
    if scoring.metric == "root_mean_squared_error":
        scoring.flatten()
    elif scoring.metric == "mean_absolute_percentage_error":
        if (abs(scoring.truth.array) < _EPSILON).any():
            raise refusal("clamped", function=Code(name))
        scoring.note("percent", function=Code(name))
    elif scoring.metric == "mean_squared_log_error":
        if min(scoring.truth.array.min(), scoring.predicted.array.min()) < 0:
            raise refusal("clamped", function=Code(name))
    elif "class_aggregation" in options:
        names = {None: "raw_values", "variance_weighted_average": "variance_weighted"}
        scoring.options["multioutput"] = names.get(chosen := options.pop("class_aggregation"), chosen)


def _cell_by_cell(scoring: Scoring, name: str, key: str, options: dict[str, Any]) -> None:
    if (column := options.pop("class_id", None)) is not None:
        scoring.truth = scoring.truth.holding(scoring.truth.array[:, column])
        scoring.predicted = scoring.predicted.holding(scoring.predicted.array[:, column])
    scoring.flatten()
    if key == "meaniou":
        scoring.options["average"] = "macro"
    elif key == "hinge":
        if len(np.unique(scoring.truth.array)) != 2 or not np.isin(scoring.truth.array, (-1, 0, 1)).all():
            raise refusal("absent_class", function=Code(name))
    elif key != "accuracy":
        option = "threshold" if key == "binaryaccuracy" else "thresholds"
        if isinstance(threshold := options.pop(option, None), list):
            raise unsupported(name, option, threshold)
        scoring.cut(0.5 if threshold is None else threshold)
