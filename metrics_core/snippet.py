"""The scikit-learn program that reproduces a result."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from itertools import compress
from typing import Any

from metrics_core.engine.exact import as_typed
from metrics_core.inputs.counts import Counts
from metrics_core.inputs.positive import is_unchosen, negative_then_positive
from metrics_core.metrics.labels.formulas import LARGEST_BETA
from metrics_core.registry import Metric
from metrics_core.render.numerals import exact_decimal

_LINE_WIDTH = 72
_uses_numpy = re.compile(r"= ?np\.").search
# These have a `pos_label` here, and none in scikit-learn.
_WITHOUT_POS_LABEL = ("roc_auc_score", "log_loss", "d2_log_loss_score", "hinge_loss", "top_k_accuracy_score")
_RATES = {
    "specificity_score": "tn / (tn + fp)",
    "negative_predictive_value": "tn / (tn + fn)",
    "false_positive_rate": "fp / (fp + tn)",
    "false_negative_rate": "fn / (fn + tp)",
}
# More samples than this are given to scikit-learn as weights, where it takes any.
_MOST_REPEATED = 10_000_000


def literal(value: object) -> str:
    """Python source for a value, written as a person would type it."""
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, str):
        quoted = repr(value)
        return quoted if '"' in value or "'" in value else f'"{quoted[1:-1]}"'
    if not isinstance(value, float):
        return repr(value)
    if not math.isfinite(value):
        return "-np.inf" if value < 0 else f"np.{abs(value)}"
    # Python spells a short decimal as a person does.
    if len(text := repr(float(value))) < 8 and value and "e" not in text:
        return text.removesuffix(".0")
    typed = as_typed(value)
    is_short = isinstance(typed, Fraction) and len(str(typed)) < 17
    return (exact_decimal(typed) or str(typed)) if is_short else repr(value)


def _assignment(name: str, values: Sequence[object]) -> str:
    items = list(map(literal, values))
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


def _call(function: str, names: Sequence[str], given: Mapping[str, Any]) -> str:
    keywords = [f"{name}={'weights' if name == 'sample_weight' else literal(v)}" for name, v in given.items()]
    return f"{function}({', '.join([*names, *keywords])})"


def _rate_lines(metric: Metric, given: dict[str, Any]) -> list[str]:
    """A rate that scikit-learn lacks, from its counts."""
    average, positive = given.pop("average", "binary"), given.pop("pos_label", 1)
    chosen = {"labels": [positive]} if average == "binary" else {}
    unpacked = {"binary": "ravel()", "micro": "sum(axis=0).ravel()", "macro": "reshape(-1, 4).T"}[average]
    rate = _RATES[metric.name]
    return [
        f"# scikit-learn has no {metric.name}, so it is worked out from the counts.",
        f"matrices = {_call('multilabel_confusion_matrix', metric.inputs.arguments, {**chosen, **given})}",
        f"tn, fp, fn, tp = matrices.{unpacked}",
        f"score = np.nanmean({rate})" if average == "macro" else f"score = {rate}",
    ]


def _f_of_means_lines(metric: Metric, given: dict[str, Any]) -> list[str]:
    beta, names = given.pop("beta", None), metric.inputs.arguments
    if beta is None:
        score = ["score = 2 * p * r / (p + r) if p + r else 0.0"]
    elif beta > LARGEST_BETA:
        score = ["score = r"]
    else:
        score = [
            f"b2 = {literal(beta)} ** 2",
            "score = (1 + b2) * p * r / (b2 * p + r) if b2 * p + r else 0.0",
        ]
    return [
        "# scikit-learn has no option for the F-score of macro precision and macro recall.",
        f"p = {_call('precision_score', names, {**given, 'average': 'macro'})}",
        f"r = {_call('recall_score', names, {**given, 'average': 'macro'})}",
        *score,
    ]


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
    result = "score" if metric.is_score else "result"
    if metric.program:
        program = metric.program({**metric.defaults, **options})
        needs_numpy = any(map(_uses_numpy, lines))
        imports = [*dict.fromkeys([*(["import numpy as np"] if needs_numpy else []), *program.imports])]
        return "\n".join([*imports, "", *lines, *program.lines, f"print({result})"]) + "\n"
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
    if isinstance(beta := given.get("beta"), int) and beta >= 2**63:
        given["beta"] = float(beta)
    if function in _RATES:
        lines += _rate_lines(metric, given)
        function = "multilabel_confusion_matrix"
    elif given.get("average") == "macro_pr":
        lines += _f_of_means_lines(metric, given)
        function = "precision_score, recall_score"
    else:
        lines.append(f"{result} = {_call(function, names, given)}")
    lines.append(f"print({result})")
    if any(map(_uses_numpy, lines)):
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
    if metric.inputs.is_truth_optional and not true:
        del data[0]
    if third := metric.inputs.third:
        data.append(_assignment(third.name, options[third.name]))
    if repeats:
        data += [_assignment("counts", repeats), *[f"{name} = np.repeat({name}, counts)" for name in names]]
    if "sample_weight" in options:
        data.append(_assignment("weights", options["sample_weight"]))
    is_one_column = bool(predicted) and not isinstance(predicted[0], list)
    classes = set()
    if is_one_column and metric.name in _WITHOUT_POS_LABEL:
        classes = set(compress(true, repeats) if repeats else true)
    if metric.inputs.kind == "texts":
        options = {**options, "texts": (true, predicted)}
    return bare_call(metric, options, is_one_column, data, classes)


def counts_call(metric: Metric, counts: Counts, options: Mapping[str, Any]) -> str:
    """A whole program for a table of counts, which scikit-learn takes only as samples."""
    table = counts.table
    cells = [
        (true, predicted, count)
        for true, row in zip(table.true_labels, table.by_truth.tolist(), strict=True)
        for predicted, count in zip(table.predicted_labels, row, strict=True)
        if count
    ]
    true, predicted, repeats = map(list, zip(*cells, strict=True))
    occurring = {*true, *predicted}
    classes = [
        name for name in dict.fromkeys([*table.true_labels, *table.predicted_labels]) if name in occurring
    ]
    if any(option.kind == "matrix" for option in metric.options) and options.get("labels") is None:
        # A matrix over the classes is in sorted order, and may include those that no sample has.
        is_whole = len(options["cost_matrix"]) > len(classes)
        every = {*table.true_labels, *table.predicted_labels}
        options = {**options, "labels": sorted(every if is_whole else classes)}
    options = {**options, **_implied_options(metric, {**metric.defaults, **options}, classes, table.positive)}
    if table.total > _MOST_REPEATED and (metric.takes_weights or metric.name in _RATES):
        return sklearn_call(metric, true, predicted, {**options, "sample_weight": repeats})
    return sklearn_call(metric, true, predicted, options, repeats)


def _implied_options(
    metric: Metric, options: Mapping[str, Any], classes: list[Any], positive: Any
) -> dict[str, Any]:
    """What a table says and its samples do not: the positive class, and the order of the classes."""
    if options.get("average", "binary" if "pos_label" in options else None) == "binary":
        return {"pos_label": positive} if positive is not None and is_unchosen(options["pos_label"]) else {}
    if options.get("labels", ()) is not None or options.get("average") is not None:
        return {}
    ordered = (
        negative_then_positive(classes, positive) if metric.name == "class_likelihood_ratios" else classes
    )
    return {} if ordered == sorted(classes) else {"labels": ordered}
