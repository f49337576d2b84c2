"""Calls to scikit-learn, and to Hugging Face's `evaluate`, which passes them on to it."""

from __future__ import annotations

from typing import Any

from metrics_core.locales import Code
from metrics_core.registry import METRICS
from metrics_core.tables.code.scorings import Scoring, bind_arguments, new_scoring, unsupported
from metrics_core.tables.code.values import Call, Program, Tensor, needed
from metrics_core.tables.limits import refusal

_EVALUATE = {
    "accuracy": "accuracy_score",
    "precision": "precision_score",
    "recall": "recall_score",
    "f1": "f1_score",
    "matthews_correlation": "matthews_corrcoef",
    "confusion_matrix": "confusion_matrix",
    "roc_auc": "roc_auc_score",
    "brier_score": "brier_score_loss",
    "mse": "mean_squared_error",
    "mae": "mean_absolute_error",
    "mape": "mean_absolute_percentage_error",
    "r_squared": "r2_score",
}
# Options of scikit-learn's that change nothing at these values.
_DEFAULTS = {"sample_size": None, "n_jobs": None}


def sklearn_scorings(program: Program, call: Call) -> list[Scoring]:
    if (metric := METRICS.get(call.function.name)) is None:
        return []
    names, (given,) = metric.inputs.arguments, call.batches
    arguments = bind_arguments(
        metric.name, given, [*names, "beta"] if metric.name == "fbeta_score" else names
    )
    for former in ("y_pred", "y_prob", "probas_pred") if metric.inputs.kind == "scores" else ():
        if former in arguments and names[1] not in arguments:
            arguments[names[1]] = arguments.pop(former)
    # torchmetrics has functions of the same names, which take tensors and put `target` second.
    may_be_torch = any(isinstance(a.value, Tensor) or a.name == "target" for a in given.positional[1:2])
    is_known = call.function.is_imported or "." in call.function.path or not may_be_torch
    sides = metric.inputs.true, metric.inputs.predicted
    scoring, options = new_scoring(program, metric.name, [arguments], sides, is_known)
    return [_finished(program, scoring, metric.name, options)]


def evaluate_scorings(program: Program, call: Call) -> list[Scoring]:
    assert call.instance
    settings = [*call.instance.settings.positional, *call.instance.settings.keywords.values()]
    loaded = needed(settings[0].value) if settings else []
    scorings = []
    for path in loaded if isinstance(loaded, list) else [loaded]:
        if name := _EVALUATE.get(str(path).rpartition("/")[2]):
            batches = [bind_arguments("compute", batch, ()) for batch in call.batches]
            options = batches.pop() if len(batches) > 1 and "references" not in batches[-1] else {}
            sides = "references", "prediction_scores" if name == "roc_auc_score" else "predictions"
            scoring, rest = new_scoring(program, "compute", [*batches[:-1], batches[-1] | options], sides)
            scorings.append(_finished(program, scoring, name, rest))
    return scorings


def _finished(program: Program, scoring: Scoring, name: str, options: dict[str, Any]) -> Scoring:
    metric = METRICS[name]
    options = {
        key: value
        for key, value in options.items()
        if key != "random_state" and not (key in _DEFAULTS and value == _DEFAULTS[key])
    }
    for key in options.keys() - metric.defaults.keys():
        raise unsupported(name, key, options[key])
    if scoring.weights and not metric.takes_weights:
        raise refusal(
            "bad_call", call=Code(f"{name}({', '.join([*metric.inputs.arguments, *metric.defaults])})")
        )
    scoring.metric, scoring.options = name, options
    scoring.are_logits = bool(options.pop("from_logits", False))
    if options.get("average", metric.defaults.get("average")) == "binary" or metric.inputs.kind == "scores":
        scoring.positive = options.get("pos_label")
    if name == "log_loss":
        scoring.restore_logits(program)
    if metric.inputs.kind == "scores" and scoring.truth.array.ndim == 2 and scoring.truth.array.shape[1] > 1:
        # To ROC AUC and average precision, one-hot rows mean each class against the rest.
        scoring.decode_truth()
        scoring.number_classes()
        if name == "roc_auc_score":
            options["multi_class"] = "ovr"
        if len(scoring.classes) == 2 and metric.inputs.scale == "order":
            raise refusal("two_indicator_columns", name=Code(scoring.truth.name))
    return scoring
