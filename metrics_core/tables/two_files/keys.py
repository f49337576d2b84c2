"""The ids of a submission and its solution, and the rows that they pair."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from metrics_core.engine import Array
from metrics_core.locales import LISTED_ITEMS, Label, Listing, labels
from metrics_core.tables.cells.column import Column
from metrics_core.tables.roles.names import kinds, role_in
from metrics_core.tables.roles.role import RoleError, title
from metrics_core.tables.roles.samples import Sample
from metrics_core.tables.table import Table

_MOST_PARTS = 4


@dataclass(frozen=True, slots=True)
class Keys:
    """The columns of each file that identify a row. Unless both have some, rows pair by position."""

    submission: Sequence[int] = ()
    solution: Sequence[int] = ()

    @property
    def is_positional(self) -> bool:
        return not (self.submission and self.solution)


def _find(table: Table, name: str) -> int:
    folded = [title.casefold() for title in table.names]
    if name.casefold() in folded:
        return folded.index(name.casefold())
    if name.isdecimal() and 1 <= int(name[:9]) <= len(folded):
        return int(name[:9]) - 1
    raise RoleError("no_key", name=Label(name), names=labels(table.names))


def _could_identify(table: Table, n: int) -> bool:
    is_value = table.has_header and role_in(table.names[n]) not in (None, "id")
    return not is_value and not Sample(table.columns[n]).has_fractions


def _own_ids(table: Table) -> list[int]:
    """The columns that look like ids in one file: those named so, then a first column with no repeats."""
    if len(table.names) < 2:
        return []
    named = [
        n
        for n, name in enumerate(table.names if table.has_header else ())
        if role_in(name) == "id" and not kinds(name) - {"id", "filler"} and _could_identify(table, n)
    ]
    named.sort(key=lambda n: _is_index(table.names[n]))
    first = Sample(table.columns[0])
    is_array = not table.has_header and first.is_numeric and (len(table.names) > 2 or len(table) < 3)
    is_first = _could_identify(table, 0) and len(set(first.texts)) == len(first.texts) and not is_array
    return [*named, 0] if is_first and 0 not in named else named


def _is_index(name: str) -> bool:
    """Whether it is the row number that pandas or R writes, which says less than any other id."""
    return not name or name.casefold().startswith("unnamed")


def _shared_columns(given: Table, true: Table) -> dict[int, int]:
    """The submission's columns that may identify a row, each with the solution's of the same name."""
    if not given.has_header or not true.has_header or len(given.names) < 2:
        return {}
    places = {name.casefold(): n for n, name in enumerate(true.names) if not _is_index(name)}
    own, shared = _own_ids(given), {}
    for n, name in enumerate(given.names):
        if (m := places.get(name.casefold())) is not None and _could_identify(given, n):
            sample = Sample(true.columns[m])
            # A submission ends in its values, unless nothing else could be its ids.
            is_last = n == len(given.names) - 1 and (bool(own) or sample.repeats or sample.is_numeric)
            if n in own or not (is_last or sample.classes <= {"0", "1"}):
                shared[n] = m
    return shared


def _possible_keys(given: Table, true: Table) -> list[Keys]:
    """The likeliest first. A later one has more columns, in case the ids of an earlier one repeat."""
    shared = _shared_columns(given, true)
    named = [n for n in shared if role_in(given.names[n]) == "id"]
    order = (named + [n for n in shared if n not in named])[:_MOST_PARTS]
    own, others = _own_ids(given), _own_ids(true)
    has_own_names = (
        own
        and others
        and not named
        and all(
            role_in(table.names[ids[0]]) == "id" and not _is_index(table.names[ids[0]])
            for table, ids in ((given, own), (true, others))
        )
    )
    if order and not has_own_names:
        return [Keys(order[:size], [shared[n] for n in order[:size]]) for size in range(1, len(order) + 1)]
    if own and others:
        pairs = [(n, m) for n in own[:3] for m in others[:3]]
        n, m = next(((n, m) for n, m in pairs if _overlap(given.columns[n], true.columns[m])), pairs[0])
        return [Keys([n], [m])]
    return [Keys(_lone_ids(given, own, true), _lone_ids(true, others, given))]


def _lone_ids(table: Table, ids: list[int], other: Table) -> list[int]:
    """Ids that only one file has are passed over, if they show its rows to be in their first order."""
    is_named = bool(ids) and table.has_header and role_in(table.names[ids[0]]) == "id"
    if not ids or not (is_named or len(table.names) > len(other.names)):
        return []
    if not _is_ascending(table.columns[ids[0]]):
        raise RoleError("one_key", name=Label(title(table, ids[0])))
    return ids[:1]


def pairing(given: Table, true: Table, key: str | None) -> tuple[Keys, Array]:
    """The columns of ids, and the submission's row for each of the solution's."""
    if key is not None:
        names = [key] if key in true.names else [name.strip() for name in key.split(",")]
        keys = Keys([_find(given, name) for name in names], [_find(true, name) for name in names])
        return keys, _paired_rows(given, true, keys)
    repeats: list[RoleError] = []
    for keys in (possible := _possible_keys(given, true)):
        try:
            return keys, _paired_rows(given, true, keys)
        except RoleError as error:
            if not error.id.startswith("roles.repeated"):
                raise (repeats[0] if repeats and _has_id_name(given, possible[0]) else error) from None
            repeats.append(error)
    pairs = zip(possible[-1].submission, possible[-1].solution, strict=True)
    if not _has_id_name(given, possible[0]) and all(given.columns[n] == true.columns[m] for n, m in pairs):
        # Inputs that both files repeat, row for row, and that were never meant as ids.
        return Keys(), np.arange(len(true))
    raise repeats[0]


def _has_id_name(given: Table, keys: Keys) -> bool:
    return role_in(given.names[keys.submission[0]]) == "id"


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


def _paired_rows(given: Table, true: Table, keys: Keys) -> Array:
    if keys.is_positional:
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
