"""Calls to torchmetrics and to PyTorch's losses. Both take the prediction first."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

import numpy as np

from metrics_core.locales import Code
from metrics_core.registry import METRICS
from metrics_core.tables.code.library import sigmoid, softmax
from metrics_core.tables.code.scorings import (
    Data,
    Scoring,
    bind_arguments,
    new_scoring,
    option_values,
    require_defaults,
    unsupported,
)
from metrics_core.tables.code.values import Call, Program
from metrics_core.tables.limits import MOST_CLASSES, refusal

# By name without case or underscores, which is the same for a function and its class.
_LABELS = {
    "accuracy": "accuracy_score",
    "precision": "precision_score",
    "recall": "recall_score",
    "f1score": "f1_score",
    "fbetascore": "fbeta_score",
    "jaccardindex": "jaccard_score",
    "cohenkappa": "cohen_kappa_score",
    "matthewscorrcoef": "matthews_corrcoef",
    "confusionmatrix": "confusion_matrix",
    "hammingdistance": "hamming_loss",
    "exactmatch": "accuracy_score",
}
_SCORES = {"auroc": "roc_auc_score", "averageprecision": "average_precision_score", "roc": "roc_curve"}
_OTHERS = {
    name.replace("_", ""): name
    for name, metric in METRICS.items()
    if metric.inputs.kind in ("numbers", "groups", "points")
} | {
    "explainedvariance": "explained_variance_score",
    "tweediedeviancescore": "mean_tweedie_deviance",
    "fowlkesmallowsindex": "fowlkes_mallows_score",
    "retrievalnormalizeddcg": "ndcg_score",
}
_LOSSES = {
    "mseloss": "squared",
    "l1loss": "absolute",
    "bceloss": "binary",
    "binarycrossentropy": "binary",
    "bcewithlogitsloss": "binary logits",
    "binarycrossentropywithlogits": "binary logits",
    "crossentropyloss": "logits",
    "crossentropy": "logits",
    "nllloss": "logarithms",
}
_DEFAULTS = {
    "multidim_average": "global",
    "ignore_index": None,
    "thresholds": None,
    "top_k": 1,
    "adjusted": 0,
}
_IGNORED = ("validate_args", "num_classes", "num_labels", "threshold", "compute_on_cpu", "dist_sync_on_step")


def _task_and_stem(name: str) -> tuple[str, str]:
    key = name.replace("_", "").lower()
    task = re.match("binary|multiclass|multilabel|", key)
    assert task
    return task[0], key[task.end() :]


def is_torchmetrics_name(name: str) -> bool:
    stem = _task_and_stem(name)[1]
    return stem in _LABELS or stem in _SCORES or stem in _OTHERS


def is_loss_name(name: str) -> bool:
    return name.replace("_", "").lower() in _LOSSES


def _read(
    program: Program, call: Call, sides: tuple[str, str], leading: list[str], is_order_known: bool
) -> tuple[Scoring, dict[str, Any]]:
    """`leading` are the options that may be given by position."""
    name = call.function.name
    names = [*sides[::-1], *([] if call.instance else leading)]
    batches = [bind_arguments(name, batch, names) for batch in call.batches]
    scoring, options = new_scoring(program, name, batches, sides, is_order_known)
    if call.instance:
        options |= option_values(program, bind_arguments(name, call.instance.settings, leading))
    scoring.require_numbers(name)
    return scoring, options


def torchmetrics_scorings(program: Program, call: Call, is_order_known: bool) -> list[Scoring]:
    name = call.function.name
    task, stem = _task_and_stem(name)
    if not is_torchmetrics_name(name):
        return []
    if stem in _OTHERS:
        return [replace(_other(program, call, _OTHERS[stem], is_order_known), named_metric=_OTHERS[stem])]
    leading = {"": ["task"], "binary": [], "multiclass": ["num_classes"], "multilabel": ["num_labels"]}[task]
    if stem == "fbetascore":
        leading = ["beta", *leading] if task else [*leading, "beta"]
    scoring, options = _read(program, call, ("target", "preds"), leading, is_order_known)
    scoring.named_metric = _LABELS.get(stem, "")
    # The functions that take `task` average over rows by default, and those named for a task over classes.
    average = options.pop(
        "average", "macro" if task or stem == "jaccardindex" or stem in _SCORES else "micro"
    )
    task = task or options.pop("task", "")
    if task not in ("binary", "multiclass", "multilabel"):
        if stem != "accuracy" or scoring.predicted.array.dtype.kind == "f":
            raise refusal("no_task", function=Code(name))
        task = "multiclass"
    average = None if average == "none" else average
    if stem in _SCORES:
        _score_metric(scoring, name, _SCORES[stem], task, average, options)
    elif stem == "accuracy" and task == "multiclass" and options.get("top_k") not in (1, None):
        if average != "micro":
            raise unsupported(name, "average", average)
        scoring.metric, scoring.options = "top_k_accuracy_score", {"k": options.pop("top_k")}
        scoring.number_classes()
    else:
        _to_labels(scoring, task, options.get("threshold", 0.5))
        _label_metric(scoring, name, stem, task, average, options)
    require_defaults(name, options, _DEFAULTS, _IGNORED)
    return [scoring]


def _are_probabilities(values: Any) -> bool:
    return bool(((values >= 0) & (values <= 1)).all())


def _to_labels(scoring: Scoring, task: str, threshold: float) -> None:
    values = scoring.predicted.array
    if task == "multiclass":
        if values.ndim == 2 and scoring.truth.array.ndim == 1:
            scoring.take_largest()
    elif values.dtype.kind == "f":
        if not _are_probabilities(values):
            scoring.note("sigmoid", name=Code(scoring.predicted.name))
            values = sigmoid(values)
        scoring.cut(threshold, values)
    if task != "multilabel":
        scoring.flatten()


def _label_metric(
    scoring: Scoring, name: str, stem: str, task: str, average: Any, options: dict[str, Any]
) -> None:
    metric, is_multilabel = _LABELS[stem], task == "multilabel"
    is_overall = task == "binary" or average == "micro" or (is_multilabel and average == "macro")
    if stem == "accuracy" and task == "multiclass" and not is_overall:
        scoring.note("mean_recall", function=Code(name))
        metric = "recall_score"
        options.pop("zero_division", None)
    elif stem in ("accuracy", "hammingdistance") and not is_overall:
        raise unsupported(name, "average", average)
    elif is_multilabel and stem in ("accuracy", "matthewscorrcoef"):
        scoring.flatten()
    elif is_multilabel and stem == "confusionmatrix":
        metric = "multilabel_confusion_matrix"
    defaults = METRICS[metric].defaults
    kept: dict[str, Any] = {
        key: options.pop(key) for key in ("beta", "weights", "normalize", "zero_division") if key in options
    }
    kept = {key: value for key, value in kept.items() if value not in ("none", None, 0) or key == "beta"}
    require_defaults(name, kept, {}, defaults)
    if stem == "fbetascore":
        kept.setdefault("beta", 1.0)
    if "average" in defaults and task != "binary":
        kept["average"] = average
    # Classes that no row has still get a score of their own, and a place on an ordered scale.
    count = 2 if task == "binary" else options.get("num_classes")
    needs_all = metric == "confusion_matrix" or "weights" in kept or kept.get("average", "") is None
    present = len(np.union1d(scoring.truth.array, scoring.predicted.array))
    if needs_all and not is_multilabel and type(count) is int and present < count <= MOST_CLASSES:
        kept["labels"] = list(range(count))
    scoring.metric, scoring.options = metric, kept


def _score_metric(
    scoring: Scoring, name: str, metric: str, task: str, average: Any, options: dict[str, Any]
) -> None:
    scoring.metric = metric
    if task == "binary":
        scoring.flatten()
        if options.get("max_fpr") is not None:
            scoring.options["max_fpr"] = options["max_fpr"]
        options.pop("max_fpr", None)
    elif task == "multilabel" or metric == "roc_curve" or scoring.predicted.array.shape[1] < 3:
        raise unsupported(name, "task", task)
    else:
        if not _are_probabilities(scoring.predicted.array):
            scoring.note("softmax", name=Code(scoring.predicted.name))
            scoring.predicted = scoring.predicted.holding(softmax(scoring.predicted.array.astype(float)))
        if len(np.unique(scoring.truth.array)) < scoring.predicted.array.shape[1]:
            raise refusal("absent_class", function=Code(name))
        scoring.options = {"average": average} | ({"multi_class": "ovr"} if metric == "roc_auc_score" else {})
    scoring.number_classes()


def _other(program: Program, call: Call, metric: str, is_order_known: bool) -> Scoring:
    name, kind = call.function.name, METRICS[metric].inputs.kind
    sides = {"points": ("labels", "data")}.get(kind, ("target", "preds"))
    if metric == "mean_tweedie_deviance":
        sides = "targets", "preds"
    scoring, options = _read(program, call, sides, [], is_order_known or kind == "points")
    outputs = options.pop("num_outputs", 1)
    if metric in ("mean_squared_error", "mean_absolute_error"):
        if not options.pop("squared", True):
            metric = "root_mean_squared_error"
        if outputs != 1:
            options["multioutput"] = "raw_values"
        elif metric == "root_mean_squared_error":
            scoring.flatten()
    elif metric == "mean_tweedie_deviance":
        scoring.flatten()
    elif metric == "ndcg_score":
        if len(np.unique(options.pop("indexes", 0))) > 1:
            raise unsupported(name, "indexes", [])
        scoring.truth, scoring.predicted = scoring.truth.flat(), scoring.predicted.flat()
        options["k"] = options.pop("top_k", options.get("k"))
    scoring.metric = metric
    scoring.options = {key: options.pop(key) for key in METRICS[metric].defaults if key in options}
    require_defaults(name, options, {"adjusted": 0})
    return scoring


def loss_scorings(program: Program, call: Call) -> list[Scoring]:
    name = call.function.name
    if not is_loss_name(name):
        return []
    form = _LOSSES[name.replace("_", "").lower()]
    scoring, options = _read(program, call, ("target", "input"), ["weight"], True)
    if form in ("squared", "absolute"):
        if scoring.truth.array.shape != scoring.predicted.array.shape:
            raise refusal("broadcast", function=Code(name))
        scoring.metric = f"mean_{form}_error"
    else:
        scoring.metric, scoring.are_logits = "log_loss", form != "binary"
        if form.startswith("binary"):
            scoring.restore_logits(program)
            scoring.flatten()
        else:
            _cross_entropy(scoring, name, form, options)
        scoring.number_classes()
        if not scoring.are_logits and (abs(scoring.truth.array - scoring.predicted.array) == 1).any():
            raise refusal("clamped", function=Code(name))
        if options.get("reduction") == "sum":
            scoring.options["normalize"], options["reduction"] = False, "mean"
    require_defaults(
        name, options, {"reduction": "mean", "weight": None, "pos_weight": None, "label_smoothing": 0}
    )
    return [scoring]


def _cross_entropy(scoring: Scoring, name: str, form: str, options: dict[str, Any]) -> None:
    logits, is_encoded = scoring.predicted.array, scoring.truth.array.ndim == 2
    if logits.ndim != 2:
        raise refusal("bad_list", name=Code(scoring.predicted.name))
    # The softmax of log-probabilities is the probabilities, so they serve as logits.
    if form == "logarithms" and not np.allclose(np.exp(logits).sum(1), 1, rtol=0, atol=1e-3):
        raise refusal("not_logarithms", function=Code(name))
    if is_encoded:
        scoring.decode_truth()
    if not (kept := scoring.truth.array != options.pop("ignore_index", -100)).all():
        scoring.note("ignored_rows", count=int((~kept).sum()))
        scoring.truth = scoring.truth.holding(scoring.truth.array[kept])
        scoring.predicted = scoring.predicted.holding(logits[kept])
    if options.get("weight") is not None and not is_encoded:
        scoring.weights = Data("sample_weight", np.array(options.pop("weight"))[scoring.truth.array])
