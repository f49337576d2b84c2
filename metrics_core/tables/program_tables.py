"""The table, and the call, that a pasted program stands for."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from metrics_core.catalog import METRICS, Metric
from metrics_core.locales import Code
from metrics_core.snippet import literal
from metrics_core.tables.code import Program, needed, parse_program
from metrics_core.tables.column import Column
from metrics_core.tables.limits import refusal, require_shape
from metrics_core.tables.names import role_in
from metrics_core.tables.table import Table


@dataclass(frozen=True, slots=True)
class Pasted:
    """`metric` and `options` are set if the text calls a metric."""

    table: Table
    metric: Metric | None = None
    options: dict[str, Any] = field(default_factory=dict)


def read_program(text: str, wanted: str = "") -> Pasted:
    """Of several calls, the first to the `wanted` metric counts, or else the first."""
    program = parse_program(text, METRICS)
    if not program.calls:
        return Pasted(_table(_variables(program)))
    name, positional, keywords = next((call for call in program.calls if call[0] == wanted), program.calls[0])
    metric = METRICS[name]
    names = metric.inputs.arguments
    if "y_pred" in metric.defaults and "y_pred" in keywords:
        keywords["y_proba"] = keywords.pop("y_pred")
    given = {
        key: needed(value) for key, value in (dict(zip(names, positional, strict=False)) | keywords).items()
    }
    if (
        len(positional) > 2
        or not all(side in given for side in names)
        or set(given) - {*names, *metric.defaults}
    ):
        raise refusal("bad_call", call=Code(f"{name}({', '.join([*names, *metric.defaults])})"))
    arrays = {key: value for key in (*names, "sample_weight") if (value := given.pop(key, None)) is not None}
    if metric.inputs.kind != "scores":
        # Raters are read as a truth and a prediction.
        usual = {"y1": "y_true", "y2": "y_pred"}
        return Pasted(
            _table({usual.get(key, key): value for key, value in arrays.items()}, are_scored=False),
            metric,
            given,
        )
    table = _table(arrays, given.get("labels"), given.get("pos_label", metric.defaults.get("pos_label")))
    return Pasted(table, metric, given)


def _variables(program: Program) -> dict[str, Any]:
    frames = [value for value in program.values.values() if isinstance(value, dict)]
    found = {
        name: needed(value)
        for name, value in (frames[0] if frames else program.values).items()
        if isinstance(value, list) or role_in(name) in ("truth", "prediction")
    }
    if not found:
        raise next(
            (value for value in program.values.values() if isinstance(value, Exception)), refusal("no_lists")
        )
    return found


def _text(value: Any) -> str:
    if isinstance(value, list | dict) or (isinstance(value, int) and value.bit_length() > 400):
        raise refusal("bad_list", name=Code("[…]"))
    return "" if value is None or value != value else value if isinstance(value, str) else literal(value)


def _classes(arrays: dict[str, Any], labels: Any, width: int) -> list[Any] | None:
    """As in scikit-learn, the columns of scores follow the sorted classes."""
    truth = labels if isinstance(labels, list) else next(iter(arrays.values()))
    if any(isinstance(label, list | dict) or label is None for label in truth):
        return None
    classes = sorted(set(truth), key=lambda label: (isinstance(label, str), label))
    if width <= 1:
        return classes[1:] if len(classes) == 2 else None
    if len(classes) != width:
        raise refusal("scores_without_classes", columns=width, count=len(classes))
    return classes


def _table(
    arrays: dict[str, Any], labels: Any = None, positive: Any = None, are_scored: bool = True
) -> Table:
    names: list[str] = []
    columns: list[Column] = []
    for name, rows in arrays.items():
        widths = (
            {len(row) if isinstance(row, list) else -1 for row in rows} if isinstance(rows, list) else set()
        )
        if len(widths) != 1 or widths == {0}:
            raise refusal("bad_list", name=Code(name))
        (width,) = widths
        require_shape(len(rows), len(columns) + abs(width))
        # A lone column of scores is that of `pos_label`, or else of the later class.
        is_lone_score = width <= 1 and name in ("y_proba", "y_score", "pred_decision")
        classes = (
            _classes(arrays, labels, width)
            if are_scored and columns and (width > 1 or is_lone_score)
            else None
        )
        if are_scored and is_lone_score and positive is not None:
            classes = [positive]
        parts = (
            [f"{name} {_text(part)}" for part in classes or range(1, width + 1)]
            if width > 1 or classes
            else [name]
        )
        if classes and role_in(name) != "score":
            parts = [f"y_score {_text(part)}" for part in classes]
        names += parts
        columns += [Column(map(_text, cells)) for cells in (zip(*rows, strict=True) if width > 0 else [rows])]
        if len(columns[-1]) != len(columns[0]):
            first = Code(next(iter(arrays)))
            raise refusal(
                "list_lengths", name=Code(name), rows=len(rows), other=first, other_rows=len(columns[0])
            )
    is_named = not all(name.split()[0].isdecimal() for name in names[:1])
    return Table(names, columns, np.arange(1, len(columns[0]) + 1), has_header=is_named)
