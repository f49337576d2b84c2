"""A class for each kind of input that a metric takes."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module

from metrics_core.locales import Label, Phrase
from metrics_core.metrics.records import SPECIAL_KINDS
from metrics_core.registry import Metric
from metrics_core.tables.roles.role import Role
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds.base import InputKind
from metrics_ui.table.kinds.labels import Clusters, ConfusionCounts, Labels
from metrics_ui.table.kinds.numbers import Curve, Numbers
from metrics_ui.table.kinds.points import Points
from metrics_ui.table.kinds.rankings import Rankings
from metrics_ui.table.kinds.scores import Scores
from metrics_ui.table.kinds.special import SpecialInput
from metrics_ui.table.kinds.summaries import Summary
from metrics_ui.table.kinds.third import with_third_role
from metrics_ui.table.problems import Unfit
from metrics_ui.table.view import Derived, TableView

__all__ = ["InputKind", "SpecialInput", "description", "kind_of", "typed_roles", "view_of"]

_KINDS: dict[str, InputKind] = {
    "classes": Labels(),
    "groups": Clusters(),
    "scores": Scores(),
    "numbers": Numbers(),
    "curve": Curve(),
    "points": Points(),
    "folds": Summary("folds"),
    "tally": Summary("tally", height=1),
    "agreement": Summary("agreement", height=2),
    "relevance": Rankings(),
}
_COUNTS = ConfusionCounts()


def kind_of(metric: Metric, dataset: Dataset | None = None) -> InputKind:
    if dataset and dataset.counts:
        return _COUNTS
    if (name := metric.inputs.kind) not in _KINDS:
        # Most visits need none of the special kinds, so the start does not wait for them.
        _KINDS[name] = import_module(f"{__name__}.{name}").KIND
    return _KINDS[name]


def typed_roles(metric: Metric, true: int, predicted: int, names: Sequence[str] = ()) -> list[Role]:
    """The roles of the columns that are typed on a metric's page, apart from weights."""
    return with_third_role(metric, kind_of(metric).roles(true, predicted, names))


def description(view: TableView) -> list[Phrase]:
    """What was read as what. Typed data needs no words, unless a column was worked out from it."""
    dataset, kind = view.dataset, kind_of(view.metric, view.dataset)
    said = []
    if dataset.origin == "imported":
        said = kind.description(view)
    elif any(isinstance(source, Derived) for source in view.sources) and not view.obstacle:
        said = [kind.prediction_rule(view) if isinstance(kind, Labels) else Phrase("data.match.worked_out")]
    if view.is_weighted and (name := view.header(len(view.sources) - 1)):
        said.append(Phrase("data.match.weights", name=Label(name)))
    elif dataset.is_weighted and not view.metric.takes_weights:
        said.append(Phrase("data.match.no_weights"))
    return said


def view_of(dataset: Dataset, metric: Metric) -> TableView:
    """Raises `Unfit` or `OpenQuestion` if the metric cannot be given the data."""
    kind = metric.inputs.kind
    if kind != dataset.kind and (kind in SPECIAL_KINDS or dataset.kind in SPECIAL_KINDS):
        raise Unfit("other_input")
    return kind_of(metric, dataset).view(dataset, metric)
