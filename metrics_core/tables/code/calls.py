"""Whose function a Python call names, and the scorings that it therefore stands for."""

from __future__ import annotations

import numpy as np

from metrics_core.inputs.errors import InputError
from metrics_core.locales import Code
from metrics_core.registry import METRICS
from metrics_core.tables.code.expressions import FAILURES
from metrics_core.tables.code.keras_calls import is_keras_name, keras_scorings
from metrics_core.tables.code.scorings import Scoring, unsupported
from metrics_core.tables.code.sklearn_calls import evaluate_scorings, sklearn_scorings
from metrics_core.tables.code.torch_calls import (
    is_loss_name,
    is_torchmetrics_name,
    loss_scorings,
    torchmetrics_scorings,
)
from metrics_core.tables.code.values import Call, Program, Tensor
from metrics_core.tables.limits import refusal

_PACKAGES = {
    "sklearn": "sklearn",
    "metrics_core": "sklearn",
    "torchmetrics": "torchmetrics",
    "torch": "torch",
    "keras": "keras",
    "tf_keras": "keras",
    "tensorflow": "keras",
    "evaluate": "evaluate",
    "datasets": "evaluate",
}
_TORCHMETRICS_KEYWORDS = {"task", "preds", "target", "num_classes", "num_labels"}


def scorings_of(program: Program, call: Call) -> list[Scoring] | InputError:
    """Empty if it is not a call to a known metric."""
    try:
        with np.errstate(all="ignore"):
            scorings = _library_scorings(program, call)
            return list(map(_rooted, scorings)) if call.is_rooted else scorings
    except InputError as error:
        return error
    except FAILURES:
        return refusal("unfit_call", function=Code(call.function.name))


def _library_scorings(program: Program, call: Call) -> list[Scoring]:
    library, is_certain = _library(call)
    match library:
        case "sklearn" if not call.instance:
            return sklearn_scorings(program, call)
        case "evaluate" if call.instance:
            return evaluate_scorings(program, call)
        case "torchmetrics":
            return torchmetrics_scorings(program, call, is_certain)
        case "torch":
            return loss_scorings(program, call)
        case "keras":
            return keras_scorings(program, call, is_certain)
    return []


def _rooted(scoring: Scoring) -> Scoring:
    """The root of a mean over several outputs is not the mean of their roots, but that of all the cells."""
    root, outputs = f"root_{scoring.metric}", scoring.options.get("multioutput", "uniform_average")
    if root not in METRICS or not scoring.options.get("squared", True):
        return scoring
    if outputs == "uniform_average":
        scoring.flatten()
    elif outputs != "raw_values":
        raise unsupported("sqrt", "multioutput", outputs)
    scoring.options.pop("squared", None)
    scoring.named_metric, scoring.metric = scoring.metric, root
    return scoring


def _library(call: Call) -> tuple[str, bool]:
    """The library, and whether more than the function's name says so."""
    name, package = call.function.name, call.function.path.partition(".")[0]
    if "." in call.function.path and (package in _PACKAGES or call.function.is_imported):
        return _PACKAGES.get(package, ""), True
    settings = [call.instance.settings] if call.instance else []
    keywords = {key for given in [*call.batches, *settings] for key in given.keywords}
    if name in ("load", "load_metric", "combine"):
        return "evaluate", True
    if call.method in ("update_state", "result"):
        return "keras", True
    if keywords & _TORCHMETRICS_KEYWORDS and is_torchmetrics_name(name):
        return "torchmetrics", True
    if name in METRICS:
        return "sklearn", False
    has_tensors = any(isinstance(given.value, Tensor) for given in call.batches[0].positional)
    if is_loss_name(name) and (has_tensors or name.endswith("Loss")):
        return "torch", True
    if is_keras_name(name) and "crossentropy" in name.lower():
        return "keras", False
    is_named_for_task = name.lower().startswith(("binary", "multi")) and has_tensors
    if is_torchmetrics_name(name) and (is_named_for_task or (call.instance and (has_tensors or call.method))):
        return "torchmetrics", bool(call.method)
    return "", False
