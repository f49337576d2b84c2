"""The scores of a metric's close kin, on the table that its own page shows."""

from __future__ import annotations

from functools import cache

from metrics_core.registry import METRICS, Metric
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds import view_of
from metrics_ui.table.problems import ProblemError
from metrics_ui.table.view import TableView


@cache
def kin_of(name: str) -> tuple[Metric, ...]:
    """In the catalogue's order, with the metric itself."""
    kin = METRICS[name].kin if name in METRICS else ""
    return tuple([metric for metric in METRICS.values() if kin and metric.kin == kin])


def table_for(view: TableView, other: Metric) -> Dataset:
    """The view's table. An option that was chosen here, and means the same for a close kin, goes with it."""
    dataset = view.dataset
    if other not in kin_of(view.metric.name):
        return dataset
    shared = {option.name for option in view.metric.options if option in other.options}
    chosen = {n: text for n, text in dataset.options.get(view.metric.name, {}).items() if n in shared}
    is_known = chosen.items() <= dataset.options.get(other.name, {}).items()
    return dataset if is_known else dataset.with_options(other.name, chosen)


def kin_view(view: TableView, other: Metric) -> TableView | None:
    """What the other metric's page would show, unless the table does not fit it."""
    try:
        return view_of(table_for(view, other), other)
    except ProblemError:
        return None
