"""The scikit-learn program that reproduces a result."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from metrics_core.catalog import Metric
from metrics_core.engine.exact import as_typed
from metrics_core.render.numerals import exact_decimal

_LINE_WIDTH = 72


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
        return f"{'-' * (value < 0)}np.{abs(value)}"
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


def bare_call(
    metric: Metric, options: Mapping[str, Any], is_one_column: bool, data: Sequence[str] = ()
) -> str:
    """The program around the lines that give the `data`. Removed options are done today's way."""
    function, names, lines = metric.name, metric.inputs.arguments, list(data)
    given = {
        n: v for n, v in options.items() if n == "sample_weight" or not _is_default(v, metric.defaults[n])
    }
    if not given.pop("squared", True):
        function = f"root_{function}"
    if (eps := given.pop("eps", None)) is not None:
        if is_one_column:
            lines.append(f"{names[1]} = [[1 - p, p] for p in {names[1]}]")
        lines.append(f"{names[1]} = np.clip({names[1]}, {eps!r}, 1 - {eps!r})")
    if function == "average_precision_score" and not is_one_column:
        # scikit-learn fails on a list of lists here.
        lines.append(f"{names[1]} = np.array({names[1]})")
    keywords = [f"{name}={'weights' if name == 'sample_weight' else literal(v)}" for name, v in given.items()]
    result = "score" if metric.is_score else "result"
    lines += [f"{result} = {function}({', '.join([*names, *keywords])})", f"print({result})"]
    needs_numpy = any(re.search(r"= ?np\.", line) for line in lines)
    imports = ["import numpy as np"] * needs_numpy + [f"from sklearn.metrics import {function}"]
    return "\n".join([*imports, "", *lines]) + "\n"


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
    return bare_call(metric, options, not isinstance(predicted[0], list), data)
