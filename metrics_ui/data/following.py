"""Keeps a metric's page in step with the learner's own table."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from metrics_core.catalog import Metric
from metrics_core.locales import Phrase
from metrics_core.tables import Table
from metrics_core.tables.column import Column
from metrics_core.tables.roles import Role
from metrics_ui.data.dataset import Dataset
from metrics_ui.data.holder import Holder
from metrics_ui.data.sheets import Unfit, matching, sheet_for, usual_options
from metrics_ui.sheet.model import Sheet
from metrics_ui.sheet.problems import column_titles
from metrics_ui.sheet.spelling import labels_by_text
from metrics_ui.sheet.workspace import Workspace


class Follower:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.unfit: Unfit | None = None
        self.stamp: object = None
        self._dataset_id: int | None = None
        # The columns as they were loaded, and the settings of a long table that has been put aside.
        self._loaded: tuple[Column, ...] = ()
        self._aside: Sheet | None = None

    def catch_up(self, holder: Holder, options: dict[str, object] | None = None) -> None:
        """Load the data if it has changed since this page last did, or if `options` are given."""
        dataset, workspace, metric = holder.dataset, self.workspace, self.workspace.metric
        if holder.stamp == self.stamp and options is None:
            return
        self.stamp, self.unfit = holder.stamp, None
        aside, self._aside = self._aside, None
        if dataset is None:
            if self._dataset_id is not None:
                self._dataset_id = None
                workspace.forget()
            return
        old = aside or workspace.sheet
        keeps_options = options is None and dataset.id == self._dataset_id and bool(aside or old.source)
        if options is None:
            options = (
                holder.call[1] if holder.call and holder.call[0] is metric else usual_options(dataset, metric)
            )
        try:
            sheet = sheet_for(dataset, holder.view, metric, options)
        except Unfit as unfit:
            self.unfit = unfit
            if workspace.sheet.source:
                workspace.handle({"do": "example", "id": workspace.example.id})
            return
        if keeps_options and (old.width, old.classes) == (sheet.width, sheet.classes):
            # A lone column of scores comes with the name of its class.
            is_scored = metric.inputs.kind == "scores" and "pos_label" in sheet.options
            named = {"pos_label": sheet.options["pos_label"]} if is_scored else {}
            sheet = replace(sheet, options={**old.options, **named}, output_weights=old.output_weights)
        self._dataset_id, self._loaded = dataset.id, sheet.columns
        workspace.load(sheet, workspace.example)

    def put_aside(self, holder: Holder) -> None:
        """A long table is held once, not for every page it has been on. `catch_up` brings it back."""
        sheet, is_behind = self.workspace.sheet, self.stamp != holder.stamp
        if sheet.is_long and sheet.source and (is_behind or sheet.columns == self._loaded):
            blank = Column([""])
            self._aside = replace(
                sheet, true=(), predicted=(blank,) * sheet.width, weights=blank, source=None
            )
            self.workspace.forget()
            is_behind = True
        if is_behind and self.stamp is not None:
            self.stamp, self._loaded = None, ()

    def score_class(self, holder: Holder, name: str) -> bool:
        """In the learner's own table each class has its scores, so another positive class brings its own."""
        sheet = self.workspace.sheet
        if self.workspace.metric.inputs.kind != "scores" or not self.matching(holder):
            return False
        self.leave(holder)
        self.catch_up(holder, {**sheet.options, "pos_label": name})
        return True

    def leave(self, holder: Holder) -> None:
        """Hand this page's edits back to the data, so that the next page has them."""
        if holder.dataset and holder.stamp == self.stamp:
            holder.hold(holder.dataset.with_edits(self.workspace.sheet, holder.view))

    def matching(self, holder: Holder) -> list[Phrase]:
        sheet = self.workspace.sheet
        if not holder.dataset or holder.stamp != self.stamp or sheet.counts or not sheet.header(0):
            return []
        return matching(holder.dataset, holder.view, sheet, self.workspace.metric)


def dataset_of(metric: Metric, sheet: Sheet) -> Dataset:
    """A typed sheet as the learner's data, to compare metrics on."""
    holds, rows = metric.inputs.kind, np.arange(sheet.used_height)
    roles = [Role("truth")] * len(sheet.true) + [Role("prediction")] * sheet.width
    if holds == "scores":
        labels = labels_by_text(*sheet.true, sheet.classes)
        scored = [labels[name] for name in sheet.classes] or [
            sheet.options["pos_label"]
            if sheet.options.get("pos_label") in set(map(str, labels.values()))
            else max(labels.values())
        ]
        roles[1:] = [Role("score", label=str(label)) for label in scored]
    if holds == "relevance":
        roles[sheet.width :] = [
            Role("score", label=part) for _, part in column_titles(metric, sheet)[: sheet.width]
        ]
    names = [" ".join(title).strip() for title in column_titles(metric, sheet)]
    table = Table(names, [column.taken(rows) for column in sheet.columns], rows + 1)
    return Dataset(
        "",
        table,
        roles + [Role("weight")] * sheet.is_weighted,
        is_private=bool(sheet.source and sheet.source.is_private),
        are_classes=holds != "numbers",
        positive=sheet.options["pos_label"] if sheet.options.get("average") == "binary" else None,
        is_literal=True,
    )
