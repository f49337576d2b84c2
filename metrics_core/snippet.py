"""The scikit-learn program that reproduces a result."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from itertools import compress
from typing import Any

from metrics_core.engine.exact import as_typed
from metrics_core.registry import Metric
from metrics_core.render.numerals import exact_decimal

_LINE_WIDTH = 72
# These have a `pos_label` here, and none in scikit-learn.
_WITHOUT_POS_LABEL = ("roc_auc_score", "log_loss", "d2_log_loss_score", "hinge_loss", "top_k_accuracy_score")


def literal(value: object) -> str:
    """Python source for a value, written as a person would type it."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, str):
        quoted = repr(value)
        return quoted if '"' in value or "'" in value else f'"{quoted[1:-1]}"'
    if not isinstance(value, float):
        return repr(value)
    if not math.isfinite(value):
        return "-np.inf" if value < 0 else f"np.{abs(value)}"
    typed = as_typed(value)
    is_short = isinstance(typed, Fraction) and len(str(typed)) < 17
    return (exact_decimal(typed) or str(typed)) if is_short else repr(value)


def _assignment(name: str, values: Sequence[object]) -> str:
    items = [literal(value) for value in values]
    if len(line := f"{name} = [{', '.join(items)}]") <= _LINE_WIDTH:
        return line
    lines = [""]
    for item in items:
        if lines[-1] and (item[0] == "[" or len(lines[-1]) + len(item) > _LINE_WIDTH - 6):
            lines.append("")
        lines[-1] += f" {item},"
    return "\n".join([f"{name} = [", *[f"   {line}" for line in lines], "]"])


def _is_default(value: object, default: object) -> bool:
    return value == default or (value != value and default != default)


def _positive_class_lines(metric: Metric, given: dict[str, Any], classes: Collection[Any]) -> list[str]:
    """Lines that give a lone column to `pos_label`, where scikit-learn has no such keyword.

    The keyword leaves `given`, which gains the `labels` that the call then needs.
    """
    true, scores = metric.inputs.arguments
    named = {*classes, *(given.get("labels") or ())}
    positive = given.pop("pos_label", max(named, default=None))
    if positive is None:
        return []
    # Text sorts after numbers, so that a `pos_label` of the other kind raises nothing here.
    both = sorted({*named, positive}, key=lambda label: (isinstance(label, str), label))
    lines = []
    if not named or both[-1] != positive:
        lines += [
            f"# {metric.name} takes the class that sorts last as positive.",
            f"{true} = [int(label == {literal(positive)}) for label in {true}]",
        ]
        given.pop("labels", None)
        both = [0, 1]
    if len(classes) < 2 and len(both) == 2 and metric.name != "roc_auc_score":
        given["labels"] = both
    if metric.name == "hinge_loss" and set(classes) == {positive}:
        lines += ["# hinge_loss takes a sole class as negative.", f"{scores} = [-s for s in {scores}]"]
    return lines


def _logit_line(metric: Metric, is_one_column: bool) -> str:
    scores = metric.inputs.predicted
    if not is_one_column:
        return f"{scores} = softmax({scores}, axis=1)"
    if "brier" in metric.name:
        return f"{scores} = expit({scores})"
    # 1 − expit(z) would lose the digits that the logarithm needs.
    return f"{scores} = [[expit(-z), expit(z)] for z in {scores}]"


def bare_call(
    metric: Metric,
    options: Mapping[str, Any],
    is_one_column: bool,
    data: Sequence[str] = (),
    classes: Collection[Any] = (),
) -> str:
    """The program around the lines that give the `data`. Options that scikit-learn lacks are done its way.

    `classes` are those in the truth. Without them, `pos_label` is always spelled out as 1 against 0.
    """
    function, names, lines = metric.name, metric.inputs.arguments, list(data)
    given = {
        n: v for n, v in options.items() if n == "sample_weight" or not _is_default(v, metric.defaults[n])
    }
    imports = []
    if function in _WITHOUT_POS_LABEL:
        if is_one_column:
            lines += _positive_class_lines(metric, given, classes)
        given.pop("pos_label", None)
    if from_logits := given.pop("from_logits", False):
        imports.append(f"from scipy.special import {'expit' if is_one_column else 'softmax'}")
        lines.append(_logit_line(metric, is_one_column))
    if not given.pop("squared", True):
        function = f"root_{function}"
    if (eps := given.pop("eps", None)) is not None:
        if is_one_column and not from_logits:
            lines.append(f"{names[1]} = [[1 - p, p] for p in {names[1]}]")
        lines.append(f"{names[1]} = np.clip({names[1]}, {eps!r}, 1 - {eps!r})")
    if function == "average_precision_score" and not is_one_column:
        # scikit-learn fails on a list of lists here.
        lines.append(f"{names[1]} = np.array({names[1]})")
    keywords = [f"{name}={'weights' if name == 'sample_weight' else literal(v)}" for name, v in given.items()]
    result = "score" if metric.is_score else "result"
    lines += [f"{result} = {function}({', '.join([*names, *keywords])})", f"print({result})"]
    if any(re.search(r"= ?np\.", line) for line in lines):
        imports.insert(0, "import numpy as np")
    return "\n".join([*imports, f"from sklearn.metrics import {function}", "", *lines]) + "\n"


def sklearn_call(
    metric: Metric,
    true: list[Any],
    predicted: list[Any],
    options: Mapping[str, Any],
    repeats: Sequence[int] = (),
) -> str:
    """A whole program, with each row repeated if `repeats` says so."""
    names = metric.inputs.true, metric.inputs.predicted
    data = [_assignment(names[0], true), _assignment(names[1], predicted)]
    if repeats:
        data += [_assignment("counts", repeats), *[f"{name} = np.repeat({name}, counts)" for name in names]]
    if "sample_weight" in options:
        data.append(_assignment("weights", options["sample_weight"]))
    is_one_column = not isinstance(predicted[0], list)
    classes = set()
    if is_one_column and metric.name in _WITHOUT_POS_LABEL:
        classes = set(compress(true, repeats) if repeats else true)
    return bare_call(metric, options, is_one_column, data, classes)
