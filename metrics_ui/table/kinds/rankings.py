"""A row for each query, with each item's relevance and score."""

from __future__ import annotations

import numpy as np

from metrics_core.locales import Phrase
from metrics_core.metrics.retrieval.records import RETRIEVED
from metrics_core.registry import Metric
from metrics_core.tables.cells.column import taken_together
from metrics_core.tables.reshaping.rankings import EMPTY, UNRETRIEVED
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds.base import InputKind, chosen_model, paired
from metrics_ui.table.problems import Unfit
from metrics_ui.table.view import TableView


def _marked(dataset: Dataset, *marks: str) -> list[int]:
    return [n for n in dataset.truth if (dataset.roles[n].label or "").startswith(marks)]


def _depth(dataset: Dataset) -> int | None:
    """The last rank before the relevant items that were never retrieved, if there are any."""
    missed = _marked(dataset, UNRETRIEVED)
    return dataset.truth.index(missed[0]) if missed else None


def _totals(view: TableView) -> str:
    """Each query's number of relevant items, with those in the columns that the view leaves out."""
    columns = [view.dataset.table.columns[n] for n in view.dataset.truth]
    columns = columns if view.rows is None else taken_together(columns, view.rows)
    totals = np.sum([column.numbers().values[: view.used_height] > 0 for column in columns], axis=0)
    return ",".join(map(str, totals.tolist()))


class Rankings(InputKind):
    name = "relevance"
    predicted_role = "score"
    fewest_columns = 2

    def columns(self, dataset: Dataset, metric: Metric) -> TableView:
        has_scores = bool(dataset.columns_for("score"))
        if len(dataset.truth) < 2 or not dataset.models or not (has_scores or dataset.kind == "relevance"):
            raise Unfit("no_items")
        # Gains ignore irrelevant items at the end of a list. Metrics of label sets count them.
        if dataset.is_padded and metric.inputs.widens_by != "item":
            raise Unfit("padded")
        name, model = chosen_model(dataset, needs_scores=has_scores)
        view = paired(dataset, metric, name, model.scores or model.predictions)
        if metric.inputs is not RETRIEVED or not (hidden := set(_marked(dataset, EMPTY, UNRETRIEVED))):
            return view
        kept = [place for place, n in enumerate(dataset.truth) if n not in hidden]
        if len(kept) < self.fewest_columns:
            raise Unfit("no_items")
        sides = (
            [view.true_sources[place] for place in kept],
            [view.predicted_sources[place] for place in kept],
        )
        return TableView(dataset, metric, *sides, name)

    def with_options(self, view: TableView, metric: Metric) -> TableView:
        if (view.metric.inputs is RETRIEVED) != (metric.inputs is RETRIEVED):
            dataset = view.dataset
            view = self.columns(dataset, metric) if _marked(dataset, EMPTY, UNRETRIEVED) else view
        return super().with_options(view, metric)

    def implied_options(self, view: TableView, metric: Metric) -> dict[str, str]:
        depth = _depth(view.dataset)
        if metric.inputs is not RETRIEVED:
            return {} if depth is None else {"k": str(depth)}
        # The totals are a fact about the data, on whichever page they were given.
        for chosen in view.dataset.options.values():
            if "n_relevant" in chosen:
                return {"n_relevant": chosen["n_relevant"]}
        return {} if depth is None else {"n_relevant": _totals(view)}

    def hints(self, view: TableView) -> list[Phrase]:
        if view.metric.inputs is RETRIEVED or (depth := _depth(view.dataset)) is None:
            return []
        k = view.options.get("k", "").strip()
        is_within = k.isdecimal() and len(k) < 10 and int(k) <= depth
        hints = [Phrase(f"sheet.lists.{'unretrieved' if is_within else 'past_the_end'}", depth=depth)]
        grades = np.array([column.numbers().values[: view.used_height] for column in view.true])
        is_assumed = np.isin(grades[depth:], (0, 1)).all() and not np.isin(grades[:depth], (0, 1)).all()
        return [*hints, Phrase("sheet.lists.assumed_grade")] if is_assumed else hints
