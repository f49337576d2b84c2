"""Columns worked out from a table's own. They go last, so that the file's columns keep their numbers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from metrics_core.locales import Listing, Phrase, labels
from metrics_core.tables.column import Column
from metrics_core.tables.limits import require_shape
from metrics_core.tables.parsed import Parsed
from metrics_core.tables.role import Role, title
from metrics_core.tables.table import Table

Derived = tuple[str, Column, Role]


def table_in(parsed: Parsed) -> Table:
    assert isinstance(parsed.content, Table)
    return parsed.content


def titles(table: Table, columns: Sequence[int]) -> Listing:
    return labels([title(table, n) for n in columns])


def with_derived(parsed: Parsed, sources: Iterable[int], added: Sequence[Derived], note: Phrase) -> Parsed:
    """`sources` go out of use."""
    table, unused = table_in(parsed), set(sources)
    require_shape(len(table), len(table.columns) + len(added))
    table = replace(
        table,
        names=[*table.names, *[name for name, _, _ in added]],
        columns=[*table.columns, *[column for _, column, _ in added]],
        notes=[*table.notes, note],
    )
    kept = [Role() if n in unused else role for n, role in enumerate(parsed.roles)]
    return replace(parsed, content=table, roles=[*kept, *[role for _, _, role in added]])
