"""A column that says how many samples each row stands for, as in a confusion matrix in long form."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metrics_core.locales import Label, Phrase
from metrics_core.tables.cells.column import Column
from metrics_core.tables.limits import MOST_CELLS, MOST_ROWS
from metrics_core.tables.parsed import Counts, Parsed
from metrics_core.tables.printed.counts import MOST_MATRIX_CLASSES
from metrics_core.tables.reshaping.derived import table_in
from metrics_core.tables.reshaping.rankings import key_codes
from metrics_core.tables.roles.names import names_count, role_in, words
from metrics_core.tables.roles.role import Role, columns_of, title
from metrics_core.tables.roles.samples import Sample, has_fractions
from metrics_core.tables.suspect_rows import suspect_rows
from metrics_core.tables.table import Table

_LARGEST_UNNAMED_MATRIX = 30 * 30


def with_frequencies(parsed: Parsed, wanted: str) -> Parsed:
    """A column that may or may not hold counts is marked as a guess at the weights."""
    table, roles = table_in(parsed), list(parsed.roles)
    sure = {role.kind for role in roles if not role.is_guess}
    is_scored = "truth" in sure and not sure.isdisjoint({"prediction", "score"})
    if not is_scored or parsed.calls or "relevance" in (wanted, parsed.kind):
        return parsed
    spare = [n for n in columns_of(roles, "ignore", "weight") if not roles[n].is_uncounted]
    found = [n for n in spare if names_count(table.names[n]) or (spare == [n] and _is_grid(table, roles, n))]
    if not (found := [n for n in found if _may_count(table, roles, n)]):
        return parsed
    first, weights = found[0], columns_of(roles, "weight")
    true = Sample(table.columns[columns_of(roles, "truth")[0]])
    is_measured = (wanted == "numbers" or true.has_fractions) and not true.repeats
    if is_measured and _are_distinct(table, roles):
        return parsed
    is_evident = (
        found == [first]
        and not weights
        and names_count(table.names[first])
        and not (has_fractions(table.columns[first]) or Sample(table.columns[first]).is_identifier)
        and _is_matrix(table, roles, wanted)
    )
    for n in found:
        roles[n] = roles[n] if n in weights else Role("weight", is_guess=not is_evident)
    if is_evident:
        note = Phrase("roles.note.counts", name=Label(title(table, first)))
        table = replace(table, notes=[*table.notes, note])
    parsed = replace(parsed, content=table, roles=roles)
    chosen = [n for n in columns_of(roles, "weight") if not roles[n].is_guess]
    if len(chosen) != 1 or chosen[0] not in found or not _are_counts(parsed, chosen[0]):
        return parsed
    counts = _matrix(parsed, first) if is_evident and wanted in ("", "classes", "groups") else None
    return replace(parsed, content=counts, roles=()) if counts else _repeated(parsed, chosen[0])


def _are_distinct(table: Table, roles: Sequence[Role]) -> bool:
    """Whether each pair of truth and prediction occurs once in its group."""
    keys = [table.columns[n] for n in columns_of(roles, "truth", "prediction", "group")]
    return not columns_of(roles, "score") and int(key_codes(keys).max()) + 1 == len(table)


def _may_count(table: Table, roles: Sequence[Role], n: int) -> bool:
    sample = Sample(table.columns[n])
    if not sample.is_numeric or (sample.values < 0).any() or (table.columns[n].numbers().values == 1).all():
        return False
    # `n` may number the rows, and `total` may be a bill.
    is_vague = sample.is_identifier or words(table.names[n]) in (["total"], ["number"], ["num"])
    return not is_vague or (names_count(table.names[n]) and _is_matrix(table, roles, ""))


def _is_matrix(table: Table, roles: Sequence[Role], wanted: str) -> bool:
    """Measurements make distinct pairs too, but do not recur as classes do."""
    sides = [Sample(table.columns[n]) for n in columns_of(roles, "truth", "prediction")]
    if any(role.is_guess for role in roles) or not all(side.classes for side in sides):
        return False
    if wanted == "numbers":
        are_classes = len({side.classes for side in sides}) == 1 and sides[0].repeats
    else:
        are_classes = any(side.repeats or not side.is_numeric for side in sides)
    return are_classes and _are_distinct(table, roles)


def _is_grid(table: Table, roles: Sequence[Role], n: int) -> bool:
    """Whether whole numbers of any name stand beside every pair of classes, each exactly once."""
    if len(table) > _LARGEST_UNNAMED_MATRIX or role_in(table.names[n]) or has_fractions(table.columns[n]):
        return False
    sizes = [len(table.columns[m].distinct()[0]) for m in columns_of(roles, "truth", "prediction")]
    return len(sizes) == 2 and sizes[0] ** 2 == sizes[1] ** 2 == len(table) and _is_matrix(table, roles, "")


def _are_counts(parsed: Parsed, n: int) -> bool:
    """Whether they are whole numbers of samples, within the limits. If not, they stay weights."""
    table, roles = table_in(parsed), parsed.roles
    counts, used = table.columns[n].numbers().values, columns_of(roles, "truth", "prediction")
    most = min(MOST_ROWS, MOST_CELLS // len(table.columns))
    if columns_of(roles, "score") or any(has_fractions(table.columns[m]) for m in (*used, n)):
        return False
    is_within = ((counts >= 0) & (counts <= most)).all() and 0 < counts.sum() <= most
    # A row of totals would pass for a class.
    return bool(is_within) and not suspect_rows(table, used)


def _matrix(parsed: Parsed, n: int) -> Counts | None:
    """None if there is more to the table than one confusion matrix."""
    table, roles = table_in(parsed), parsed.roles
    sides = [table.columns[m] for kind in ("truth", "prediction") for m in columns_of(roles, kind)]
    if len(sides) != 2 or columns_of(roles, "group") or len(table) > MOST_MATRIX_CLASSES**2:
        return None
    true, predicted = map(list, sides)
    classes = list(dict.fromkeys(true + predicted))
    if not 2 <= len(classes) <= MOST_MATRIX_CLASSES or not all(classes) or set(true).isdisjoint(predicted):
        return None
    found = dict(zip(zip(true, predicted, strict=True), table.columns[n], strict=True))
    classes.sort(key=lambda name: (float(name) if name.isdecimal() else 0, name))
    cells = tuple(tuple(found.get((u, v), "0") for v in classes) for u in classes)
    return Counts(tuple(classes), cells, notes=table.notes)


def _repeated(parsed: Parsed, n: int) -> Parsed:
    """A row for each sample, as groups need rows and some metrics take no weights."""
    table, roles = table_in(parsed), parsed.roles
    counts = table.columns[n].numbers().values
    table = table.taken(np.arange(len(table)).repeat(counts.astype(np.intp)))
    columns = [Column.filled("1", len(table)) if m == n else column for m, column in enumerate(table.columns)]
    note = Phrase("roles.note.repeated", name=Label(title(table, n)), count=f"{len(table):,}")
    table = replace(table, columns=columns, notes=[*table.notes, note])
    return replace(parsed, content=table, roles=[Role() if m == n else role for m, role in enumerate(roles)])
