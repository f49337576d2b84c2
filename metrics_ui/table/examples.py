"""A metric's example as a dataset."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from metrics_core.registry import Example, Metric
from metrics_core.tables.cells.column import Column
from metrics_core.tables.roles.role import Role
from metrics_ui.table.classes import evident_positive
from metrics_ui.table.dataset import Dataset, with_rows
from metrics_ui.table.kinds import kind_of
from metrics_ui.table.options import cell_text, with_call

# Every visitor shares them. The example is held so that its id() stays its own.
_made: dict[tuple[str, int], tuple[Example, Dataset]] = {}


def _columns(values: list[Any]) -> list[Column]:
    rows = [row if isinstance(row, list) else [row] for row in values]
    return [Column(map(cell_text, column)) for column in zip(*rows, strict=True)]


def example_dataset(metric: Metric, example: Example) -> Dataset:
    key = metric.name, id(example)
    if key not in _made:
        _made[key] = example, _dataset(metric, example)
    return _made[key][1]


def _dataset(metric: Metric, example: Example) -> Dataset:
    kind, options = kind_of(metric), dict(example.options)
    true, predicted, names = _columns(example.true), _columns(example.predicted), []
    if metric.inputs.kind == "scores" and len(predicted) > 1:
        names = list(map(cell_text, sorted(options.pop("labels", None) or set(example.true))))
    columns = list(zip(true + predicted, kind.roles(len(true), len(predicted), names), strict=True))
    if weights := options.get("sample_weight"):
        columns.append((_columns(weights)[0], Role("weight")))
    dataset = with_rows(Dataset(kind=kind.name, origin="example", example=example.id), columns)
    if len(predicted) == 1 and "pos_label" not in options and metric.inputs.kind == "scores":
        # An example is a Python call, where a lone column of scores is the later class's.
        later = dataset.classes[-1]
        options |= {"pos_label": later} if evident_positive(dataset.classes) not in (None, later, "1") else {}
    return with_call(replace(dataset, is_weighted=bool(weights)), metric, options)
