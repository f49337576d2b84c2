"""Calls to R's caret, yardstick and Metrics. In the first two, a factor's first level is positive."""

from __future__ import annotations

from typing import Any

from metrics_core.inputs.errors import InputError
from metrics_core.locales import Code
from metrics_core.registry import METRICS
from metrics_core.tables.code.expressions import FAILURES
from metrics_core.tables.code.r_values import RCall, REvaluator, levels_of
from metrics_core.tables.code.scorings import (
    Scoring,
    bind_arguments,
    new_scoring,
    require_defaults,
    unsupported,
)
from metrics_core.tables.code.values import Arguments, Frame, Program
from metrics_core.tables.limits import refusal

_SHARED = {"accuracy": "accuracy_score", "rmse": "root_mean_squared_error", "mae": "mean_absolute_error"}
_YARDSTICK = _SHARED | {
    "precision": "precision_score",
    "recall": "recall_score",
    "sens": "recall_score",
    "sensitivity": "recall_score",
    "f_meas": "f1_score",
    "mcc": "matthews_corrcoef",
    "kap": "cohen_kappa_score",
    "conf_mat": "confusion_matrix",
    "roc_auc": "roc_auc_score",
    "mn_log_loss": "log_loss",
    "rsq_trad": "r2_score",
}
_METRICS = _SHARED | {
    "mse": "mean_squared_error",
    "mape": "mean_absolute_percentage_error",
    "rmsle": "root_mean_squared_log_error",
    "precision": "precision_score",
    "recall": "recall_score",
    "auc": "roc_auc_score",
    "logLoss": "log_loss",
}
# Each with the names of its prediction and its truth, which come in that order.
_CARET = {
    "confusionMatrix": ("confusion_matrix", "data", "reference"),
    "precision": ("precision_score", "data", "reference"),
    "recall": ("recall_score", "data", "reference"),
    "sensitivity": ("recall_score", "data", "reference"),
    "F_meas": ("f1_score", "data", "reference"),
    "RMSE": ("root_mean_squared_error", "pred", "obs"),
    "MAE": ("mean_absolute_error", "pred", "obs"),
}
_AVERAGES = {"macro": "macro", "micro": "micro", "macro_weighted": "weighted"}


def r_scorings(evaluator: REvaluator, call: RCall) -> list[Scoring] | InputError:
    """Empty if it is not a call to a known metric."""
    name, first = call.function, call.given.positional[:1]
    tables: dict[str, dict[str, Any]] = {"caret": _CARET, "Metrics": _METRICS, "yardstick": _YARDSTICK}
    loaded = [call.package] if call.package else evaluator.packages[::-1]
    owners = [package for package in loaded if name in tables.get(package, ())]
    owners = owners or [package for package in tables if name in tables[package] and not call.package]
    is_tidy = name.endswith("_vec") or any(isinstance(argument.value, Frame) for argument in first)
    try:
        if name.removesuffix("_vec") in _YARDSTICK and is_tidy:
            return [_yardstick(evaluator.program, call)]
        is_known = len(set(owners) - {"yardstick"}) == 1 or bool({*loaded} & {*owners})
        if owners[:1] == ["caret"] and is_known and len(call.given.positional) + len(call.given.keywords) > 1:
            return _caret(evaluator.program, call)
        if owners[:1] == ["Metrics"] and (call.package or "Metrics" in loaded):
            given = bind_arguments(name, call.given, ["actual", "predicted"])
            scoring, options = new_scoring(evaluator.program, name, [given], ("actual", "predicted"))
            require_defaults(name, options, {})
            scoring.metric = _METRICS[name]
            return [scoring]
    except InputError as error:
        return error
    except FAILURES:
        return refusal("unfit_call", function=Code(name))
    return []


def _with_levels(scoring: Scoring, levels: list[Any], positive: Any) -> None:
    if METRICS[scoring.metric].inputs.kind == "numbers":
        return
    if scoring.metric in ("confusion_matrix", "cohen_kappa_score"):
        scoring.options["labels"] = levels
    if len(levels) == 2:
        scoring.positive = next(
            level for level in levels if str(level).upper() == str(positive).upper() or level == positive
        )
        if "pos_label" in METRICS[scoring.metric].defaults:
            scoring.options["pos_label"] = scoring.positive


def _caret(program: Program, call: RCall) -> list[Scoring]:
    metric, predicted, truth = _CARET[call.function]
    if len(call.given.positional) == 1 and truth not in call.given.keywords:
        return []
    # R fills, in order, the parameters that no keyword has taken.
    free = [key for key in (predicted, truth, "positive") if key not in call.given.keywords]
    given = bind_arguments(call.function, call.given, free)
    scoring, options = new_scoring(program, call.function, [given], (truth, predicted))
    levels = levels_of(given[truth].value)
    scoring.metric = metric
    if (positive := options.pop("positive", options.pop("relevant", levels[0]))) is not None:
        try:
            _with_levels(scoring, levels, positive)
        except StopIteration:
            raise unsupported(call.function, "positive", positive) from None
    require_defaults(call.function, options, {"beta": 1}, ("mode", "dnn", "na.rm"))
    return [scoring]


def _yardstick(program: Program, call: RCall) -> Scoring:
    name, given = call.function, call.given
    if not name.endswith("_vec"):
        given = Arguments(given.positional[1:], given.keywords)
    arguments = bind_arguments(
        name, given, [key for key in ("truth", "estimate") if key not in given.keywords]
    )
    scoring, options = new_scoring(program, name, [arguments], ("truth", "estimate"))
    scoring.metric = _YARDSTICK[name.removesuffix("_vec")]
    levels = levels_of(arguments["truth"].value)
    if options.get("beta", 1) != 1 and scoring.metric == "f1_score":
        scoring.metric, scoring.options["beta"] = "fbeta_score", options.pop("beta")
    if scoring.metric == "cohen_kappa_score" and options.get("weighting", "none") != "none":
        scoring.options["weights"] = options.pop("weighting")
    if METRICS[scoring.metric].defaults.get("average") == "binary":
        estimator = options.pop("estimator", "binary" if len(levels) == 2 else "macro")
        if estimator != "binary":
            scoring.options["average"] = _AVERAGES[estimator]
    _with_levels(scoring, levels, levels[options.pop("event_level", "first") == "second"])
    require_defaults(name, options, {"beta": 1, "weighting": "none"}, ("na_rm",))
    return scoring
