"""The ids of a submission and its solution, and the rows that they pair."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from metrics_core.engine import Array
from metrics_core.locales import LISTED_ITEMS, Label, Listing, labels
from metrics_core.tables.column import Column
from metrics_core.tables.names import role_in
from metrics_core.tables.role import RoleError
from metrics_core.tables.samples import Sample, is_row_number
from metrics_core.tables.table import Table

_MOST_PARTS = 4


@dataclass(frozen=True, slots=True)
class Keys:
    """The columns of each file that together identify a row. With none, rows pair by position."""

    submission: Sequence[int] = ()
    solution: Sequence[int] = ()


def _find(table: Table, name: str) -> int:
    folded = [title.casefold() for title in table.names]
    if name.casefold() in folded:
        return folded.index(name.casefold())
    if name.isdecimal() and 1 <= int(name[:9]) <= len(folded):
        return int(name[:9]) - 1
    raise RoleError("no_key", name=Label(name), names=labels(table.names))


def _is_unique(table: Table, columns: Sequence[int]) -> bool:
    """Nearly so in a sample: a few repeats are a fault to be named, and no sign of another key."""
    rows = list(zip(*[Sample(table.columns[n]).texts for n in columns], strict=True))
    return len(rows) - len(set(rows)) <= max(len(rows) // 50, len(rows) > 3)


def _could_identify(table: Table, n: int) -> bool:
    is_value = role_in(table.names[n]) not in (None, "id") and table.has_header
    return not is_value and not Sample(table.columns[n]).has_fractions


def _own_ids(table: Table) -> list[int]:
    """The columns that look like ids in one file, those that are named so first."""
    if len(table.names) < 2:
        return []
    named = [n for n, name in enumerate(table.names) if table.has_header and role_in(name) == "id"]
    named.sort(key=lambda n: not table.names[n] or table.names[n].casefold().startswith("unnamed"))
    first = Sample(table.columns[0])
    is_first = _could_identify(table, 0) and len(set(first.texts)) == len(
        table.columns[0].head(len(first.texts))
    )
    is_first = is_first and (table.has_header or not first.is_numeric or len(table) > 2)
    return [*named, 0] if is_first and 0 not in named else named


def key_columns(given: Table, true: Table, key: str | None) -> Keys:
    if key is not None:
        names = [key] if key in true.names else [name.strip() for name in key.split(",")]
        return Keys([_find(given, name) for name in names], [_find(true, name) for name in names])
    own, others = _own_ids(given), _own_ids(true)
    places = {name.casefold(): n for n, name in enumerate(true.names) if name and true.has_header}
    shared = {
        n: places[name.casefold()]
        for n, name in enumerate(given.names if given.has_header and len(given.names) > 1 else ())
        if name.casefold() in places
        and not name.casefold().startswith("unnamed")
        and _could_identify(given, n)
    }
    # The last column of a submission is its values, however different they all are.
    shared = {
        n: m
        for n, m in shared.items()
        if n in own
        or n < len(given.names) - 1
        or (not Sample(true.columns[m]).repeats and not Sample(true.columns[m]).is_numeric and not own)
    }
    named = [n for n in shared if role_in(given.names[n]) == "id"]
    leading = [n for n in shared if not Sample(true.columns[shared[n]]).classes <= {"0", "1"}][:_MOST_PARTS]
    tried = (
        [[n] for n in named] + [named[:_MOST_PARTS]] + [leading[: size + 1] for size in range(len(leading))]
    )
    tried = [columns for columns in tried if columns]
    for is_fit in _is_strictly_unique, _is_unique:
        for columns in tried:
            if is_fit(true, [shared[n] for n in columns]):
                return Keys(columns, [shared[n] for n in columns])
    if named:
        return Keys(named[:1], [shared[named[0]]])
    if own and others:
        pairs = [(n, m) for n in own[:3] for m in others[:3]]
        n, m = next(
            (pair for pair in pairs if _overlap(given.columns[pair[0]], true.columns[pair[1]])), pairs[0]
        )
        return Keys([n], [m])
    for table, ids in (given, own), (true, others):
        is_named = ids and (
            role_in(table.names[ids[0]]) == "id" or not Sample(table.columns[ids[0]]).is_numeric
        )
        if is_named and not _is_ascending(table.columns[ids[0]]):
            raise RoleError("one_key", name=Label(table.names[ids[0]] or str(ids[0] + 1)))
    return Keys(own[:1] if own and is_row_number(given.columns[own[0]]) and not true.names[1:] else [], [])


def _is_strictly_unique(table: Table, columns: Sequence[int]) -> bool:
    rows = list(zip(*[Sample(table.columns[n]).texts for n in columns], strict=True))
    return len(rows) == len(set(rows))


def _overlap(first: Column, second: Column) -> bool:
    return not set(first.head(20_000)).isdisjoint(second.head(20_000))


def _is_ascending(column: Column) -> bool:
    if Sample(column).is_numeric:
        return bool((np.diff(column.numbers().values) > 0).all())
    head = column.head(1_000)
    return head in (sorted(head), sorted(head, key=lambda text: (len(text), text)))


def _codes(first: Column, second: Column) -> Array:
    """A number for each cell of the two columns. As numbers, `7`, `7.0` and `007` are one id."""
    if Sample(first).is_numeric and Sample(second).is_numeric:
        values = np.concatenate([first.numbers().values, second.numbers().values])
        if ((np.abs(values) < 2**53) & (values == np.rint(values))).all():
            return values.astype(np.int64)
    return first.followed_by(second).distinct()[1].astype(np.int64)


def shared_codes(given: Table, true: Table, keys: Keys) -> tuple[Array, Array]:
    """A number for each row of each file, the same where the ids are."""
    codes, *more = [
        _codes(given.columns[n], true.columns[m]) for n, m in zip(keys.submission, keys.solution, strict=True)
    ]
    for part in more:
        codes = (
            np.unique(codes, return_inverse=True)[1] * len(codes) + np.unique(part, return_inverse=True)[1]
        )
    return codes[: len(given)], codes[len(given) :]


def ids_at(table: Table, columns: Sequence[int], rows: Array) -> Listing:
    shown = [", ".join(table.columns[n][row][:40] for n in columns) for row in rows[:LISTED_ITEMS].tolist()]
    return Listing("plain", list(map(Label, shown)), len(rows))


def sorted_ids(table: Table, columns: Sequence[int], codes: Array, side: str) -> Array:
    """The order of a file's rows by id. `side` is "submission" or "solution"."""
    order = np.argsort(codes)
    ordered = codes[order]
    is_repeated = ordered[1:] == ordered[:-1]
    if is_repeated.any():
        is_first = is_repeated & ~np.append(False, is_repeated[:-1])
        raise RoleError(f"repeated_in_{side}", ids=ids_at(table, columns, np.sort(order[:-1][is_first])))
    return order


def paired_rows(given: Table, true: Table, keys: Keys) -> Array:
    """The submission's row for each of the solution's."""
    if not keys.solution:
        if len(given) != len(true):
            raise RoleError("lengths", rows=f"{len(given):,}", true_rows=f"{len(true):,}")
        return np.arange(len(true))
    own, others = shared_codes(given, true, keys)
    order = sorted_ids(given, keys.submission, own, "submission")
    true_order = sorted_ids(true, keys.solution, others, "solution")
    if not np.array_equal(own[order], others[true_order]):
        missing = ids_at(true, keys.solution, np.flatnonzero(~np.isin(others, own)))
        extra = ids_at(given, keys.submission, np.flatnonzero(~np.isin(own, others)))
        id = "unpaired" if missing.total and extra.total else "missing" if missing.total else "extra"
        raise RoleError(id, missing=missing, extra=extra)
    rows = np.empty(len(true), np.int64)
    rows[true_order] = order
    return rows
