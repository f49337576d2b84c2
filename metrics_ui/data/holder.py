"""The one table that a visitor has brought, and the events that bring or adjust it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from metrics_core import InputError
from metrics_core.catalog import Metric
from metrics_core.locales import Phrase
from metrics_core.tables import Table, read_file, read_text
from metrics_core.tables.roles import KINDS, Role, has_fractions, is_numeric, propose, settled
from metrics_ui.data.dataset import Dataset, View, candidates
from metrics_ui.sheet.model import LONGEST_CELL, Event


class Holder:
    def __init__(self) -> None:
        self.dataset: Dataset | None = None
        self.view = View()
        self.is_open = False
        self.complaint: Phrase | None = None
        # The options of a pasted call, and the metric that it calls.
        self.call: tuple[Metric, dict[str, Any]] | None = None
        # The other sheets of a workbook, and how to read the same source again with or without a header.
        self.sheets: list[Dataset] = []
        self._read: Callable[[bool | None], Sequence[Table]] | None = None

    @property
    def stamp(self) -> object:
        """Changes whenever the sheets made from the data would."""
        return self.dataset, self.view

    def hold(self, dataset: Dataset, view: View | None = None) -> None:
        is_new = self.dataset is None or dataset.id != self.dataset.id
        self.view = (
            dataset.settled(view) if view else dataset.first_view() if is_new else dataset.settled(self.view)
        )
        self.dataset = dataset

    def adopt(self, dataset: Dataset) -> None:
        self.sheets, self._read, self.call = [], None, None
        self.hold(dataset)

    def take_file(self, name: str, data: bytes, metric: Metric | None) -> None:
        self._take(name[:LONGEST_CELL], lambda has_header: read_file(data, has_header), True, metric)

    def take_text(self, text: str, metric: Metric | None) -> None:
        calls = []

        def read(has_header: bool | None) -> list[Table]:
            pasted = read_text(text, metric.name if metric else "", has_header)
            calls.append((pasted.metric, pasted.options) if pasted.metric else None)
            return [pasted.table]

        if self._take("", read, False, metric) and self.dataset:
            self.call = calls[0]
            if self.call:
                holds = self.call[0].inputs.kind
                as_read = replace(self.dataset, roles=propose(self.dataset.table), shape="")
                self.hold(replace(as_read, are_classes=holds != "numbers").shaped_for(holds))
            is_plain = len(self.dataset.roles) == 2 or not any(
                r.kind == "ignore" or r.is_guess for r in self.dataset.roles
            )
            self.is_open = bool(self.dataset.question) or not is_plain

    def _take(
        self,
        name: str,
        read: Callable[[bool | None], Sequence[Table]],
        is_private: bool,
        metric: Metric | None,
    ) -> bool:
        self.is_open = True
        try:
            self.sheets = [_suited(found, metric) for found in candidates(name, read(None), is_private)]
        except InputError as error:
            self.complaint = error.phrase
            return False
        self._read, self.call, self.complaint = read, None, None
        self.hold(self.sheets[0])
        return True

    def handle(self, event: Event) -> None:
        self.complaint, dataset = None, self.dataset
        match event:
            case {"what": "toggle"}:
                self.is_open = not self.is_open
            case {"what": "forget"}:
                self.dataset, self.sheets, self._read, self.call = None, [], None, None
            case _ if dataset:
                self._adjust(dataset, event)

    def _adjust(self, dataset: Dataset, event: Event) -> None:
        match event:
            case {"what": "sheet", "text": str(text)} if int(text) < len(self.sheets):
                self.hold(self.sheets[int(text)])
            case {"what": "header", "text": str(text)} if self._read:
                self._read_again(dataset, self._read, text == "True")
            case {"what": "kind" | "model" | "label" as part, "column": int(column), "text": str(text)}:
                self.hold(_with_role(dataset, column, part, text[:LONGEST_CELL]))
            case {"what": "values", "text": str(text)}:
                self.hold(replace(dataset, are_classes=text == "classes"))
            case {"what": "positive", "text": str(text)}:
                self.hold(replace(dataset, positive=text or None))
            case {"what": "choose_model", "text": str(text)}:
                self.hold(dataset, replace(self.view, model=text))
            case {"what": "where", "column": int(column), "text": str(text)}:
                self.hold(dataset, self.view.within(column, text[1:] if text else None))
            case {"what": "keep_row"} if dataset.doubt:
                line = int(dataset.table.lines[dataset.doubt.row])
                self.hold(replace(dataset, trusted_lines=dataset.trusted_lines | {line}))
            case {"what": "drop_row"} if dataset.doubt:
                table, row = dataset.table, dataset.doubt.row
                note = Phrase("data.note.dropped", line=int(table.lines[row]))
                kept = table.taken(np.delete(np.arange(len(table)), row))
                self.hold(replace(dataset, table=replace(kept, notes=[*table.notes, note])))

    def _read_again(
        self, dataset: Dataset, read: Callable[[bool | None], Sequence[Table]], has_header: bool
    ) -> None:
        try:
            self.sheets = candidates(dataset.name, read(has_header), dataset.is_private)
        except InputError as error:
            self.complaint = error.phrase
        else:
            self.hold(next((s for s in self.sheets if s.table.title == dataset.table.title), self.sheets[0]))


def _suited(dataset: Dataset, metric: Metric | None) -> Dataset:
    """Whole numbers may be classes or measurements. The page that they were brought to says which."""
    if metric and metric.inputs.kind in ("points", "curve"):
        return dataset.shaped_for(metric.inputs.kind)
    if metric is None or not dataset.truth or dataset.columns_for("score"):
        return dataset
    values = [dataset.table.columns[n] for n in dataset.truth + dataset.columns_for("prediction")]
    if not all(map(is_numeric, values)) or any(map(has_fractions, values)):
        return dataset
    return replace(dataset, are_classes=metric.inputs.kind != "numbers")


def _with_role(dataset: Dataset, column: int, part: str, text: str) -> Dataset:
    roles = [replace(role, is_guess=False) for role in dataset.roles]
    role = roles[column]
    if part == "model":
        roles[column] = replace(role, model=text.strip())
    elif part == "label":
        roles[column] = replace(role, label=text or None)
    elif kind := next((kind for kind in KINDS if kind == text), None):
        roles[column] = Role(kind, role.model)
    changed = replace(dataset, roles=roles)
    if part == "kind" and changed.truth:
        # Classes come from the truth, so the names of score columns can be matched afresh.
        proposed = propose(dataset.table, changed.truth)
        roles = [
            settled(
                new if old.kind == new.kind == "score" and (n == column or text == "truth") else old,
                changed.classes,
            )
            for n, (old, new) in enumerate(zip(roles, proposed, strict=True))
        ]
    return replace(dataset, roles=roles)
