"""Ranked lists that are typed or pasted on a page of queries."""

from __future__ import annotations

from dataclasses import replace

from metrics_core.tables.printed.ranked_lists import parsed_lists
from metrics_core.tables.reshaping.derived import table_in
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.view import TableView


def with_lists(view: TableView, text: str) -> Dataset:
    """The lists in place of the table. The page keeps its other options, such as the cut-off."""
    parsed = parsed_lists(text)
    # A typed table numbers its own columns.
    roles = [replace(role, label=None) if str(role.label).isdecimal() else role for role in parsed.roles]
    dataset = view.dataset.continued_as(list(zip(table_in(parsed).columns, roles, strict=True)))
    return replace(
        dataset.without_options("n_relevant"), kind="relevance", is_private=False, is_padded=parsed.is_padded
    )
