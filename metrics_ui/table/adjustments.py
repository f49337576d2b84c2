"""Changes to how a dataset is read, made in its preview or by answering a question. No cell changes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metrics_core.locales import Listing, Phrase
from metrics_core.tables.arranging import arrange
from metrics_core.tables.parsed import Parsed
from metrics_core.tables.roles.choices import with_role
from metrics_core.tables.roles.questions import role_question
from metrics_core.tables.roles.role import KINDS
from metrics_ui.table.classes import with_positive
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.importing import with_content
from metrics_ui.table.kinds.third import with_empty_third, with_third_chosen
from metrics_ui.table.problems import LONGEST_CELL, Event

VALUE_KINDS = ("classes", "groups", "numbers")


def adjusted(dataset: Dataset, event: Event, wanted: str = "") -> Dataset:
    """`wanted` is the kind of input of the page that the learner is on."""
    match event:
        case {"what": "kind", "column": int(column), "text": str(text)} if text in KINDS:
            return _with_roles(dataset, with_role(dataset.parsed, column, text), wanted)
        case {"what": "roles", "number": int(number)} if asked := role_question(dataset.parsed, wanted):
            return _with_roles(dataset, replace(dataset.parsed, roles=asked.answers[number].roles), wanted)
        case {"what": "model", "column": int(column), "text": str(text)}:
            return dataset.with_roles({column: replace(dataset.roles[column], model=text[:LONGEST_CELL])})
        case {"what": "label", "column": int(column), "text": str(text)}:
            return dataset.with_roles({column: replace(dataset.roles[column], label=text or None)})
        case {"what": "values", "text": str(text)} if text in VALUE_KINDS:
            return replace(dataset, kind=text)
        case {"what": "positive" | "scored_class" as what, "text": str(text)}:
            return with_positive(dataset, text or None, is_scored_class=what == "scored_class")
        case {"what": "choose_model", "text": str(text)}:
            return dataset.selecting(model=text)
        case {"what": "where", "column": int(column), "text": str(text)} if column in dataset.groups:
            return replace(dataset, selection=dataset.selection.within(column, text[1:] if text else None))
        case {"what": "third", "column": int(column), "text": "group" | "prediction" as role}:
            return with_third_chosen(dataset, column, role)
        case {"what": "add_third", "text": "group" | "prediction" as role} if not dataset.counts:
            return with_empty_third(dataset, role)
        case {"what": "keep_rows"}:
            return replace(dataset, are_rows_confirmed=True)
        case {"what": "drop_rows", "rows": list(rows)}:
            return _without_suspects(dataset, rows)
    return dataset


def _with_roles(dataset: Dataset, parsed: Parsed, wanted: str) -> Dataset:
    # Only a choice among classes, clusters and measurements depends on which column is the truth.
    is_same_truth = [n for n, role in enumerate(parsed.roles) if role.kind == "truth"] == dataset.truth
    is_split = any(role.separator for role in parsed.roles)
    is_kept = (is_same_truth and not is_split) or dataset.kind not in VALUE_KINDS
    arranged = arrange(replace(parsed, kind=dataset.kind if is_kept else ""), wanted)
    return replace(with_content(dataset, arranged, wanted), edited_on="")


def _without_suspects(dataset: Dataset, rows: Sequence[int]) -> Dataset:
    table = dataset.table
    lines = table.lines[rows].tolist()
    note = Phrase("data.note.dropped", rows=Listing("table_row", lines[:8], len(lines)))
    kept = replace(table.taken(np.delete(np.arange(len(table)), rows)), notes=[*table.notes, note])
    return replace(dataset, table=kept, are_rows_confirmed=True) if len(kept) else dataset
