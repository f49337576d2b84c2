"""Columns worked out from a table's own. They go last, so that the file's columns keep their numbers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from metrics_core.locales import Listing, Phrase, labels
from metrics_core.tables.cells.column import Column
from metrics_core.tables.limits import require_shape
from metrics_core.tables.parsed import Parsed
from metrics_core.tables.roles.role import Role, title
from metrics_core.tables.table import Table

Derived = tuple[str, Column, Role]


def table_in(parsed: Parsed) -> Table:
    assert isinstance(parsed.content, Table)
    return parsed.content


def titles(table: Table, columns: Sequence[int]) -> Listing:
    return labels([title(table, n) for n in columns])


def is_reshaped(table: Table) -> bool:
    """Whether cells have been spread over columns that the file lacks, and that no flag can name."""
    spreads = [f"roles.note.{id}" for id in ("label_sets", "vectors", "score_lists", "queries", "one_list")]
    return any(note.key in spreads for note in table.notes)


def source_columns(table: Table, columns: Sequence[int]) -> list[int]:
    """The file's own columns, in place of any that were spread out from them as `name: label`."""
    names = table.names if is_reshaped(table) else ()
    sources = [(n, table.names[n].partition(": ")[0]) for n in columns]
    return list(dict.fromkeys(names.index(name) if name and name in names else n for n, name in sources))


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
