"""Rows that may not be data. They are never dropped, or kept, without asking."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from metrics_core.locales import Label, Phrase
from metrics_core.tables.roles import is_numeric
from metrics_core.tables.table import Table

_SUMMARY = re.compile(
    r"(?i)(?:(?:grand|sub)[ -]?)?(?:totals?|sum|mean|average|avg|合计|总计|小计|总和|平均值?|均值)\s*[:：]?"
)
_LAST_ROWS = 3
_FEWEST_SUMMED = 4


@dataclass(frozen=True, slots=True)
class Doubt:
    row: int
    phrase: Phrase


def first_doubt(
    table: Table, used: Sequence[int], trusted_lines: frozenset[int] = frozenset()
) -> Doubt | None:
    """`used` are the columns that will be scored."""
    for row, kind, n in _suspects(table, used):
        line = int(table.lines[row])
        if line not in trusted_lines:
            facts = {
                "line": line,
                "name": Label(table.names[n] or str(n + 1)),
                "text": Label(table.columns[n][row][:40]),
            }
            return Doubt(row, Phrase(f"files.suspect.{kind}", **facts))
    return None


def _suspects(table: Table, used: Sequence[int]) -> list[tuple[int, str, int]]:
    found = []
    for row in range(len(table) - 1, max(0, len(table) - 1 - _LAST_ROWS), -1):
        for n, column in enumerate(table.columns):
            if _SUMMARY.fullmatch(column[row]) and list(column).count(column[row]) == 1:
                found.append((row, "totals", n))
    if used and _is_sum_of_the_rest(table, used):
        found.append((len(table) - 1, "sum", used[0]))
    if used and table.has_header:
        for row in [row for row, text in enumerate(table.columns[used[0]]) if table.names[used[0]] in text][
            :100
        ]:
            if all(table.columns[n][row].lstrip("\ufeff") == table.names[n] for n in used) and row:
                found.append((row, "header", used[0]))
    if used and not table.has_header and _is_column_numbers(table):
        found.append((0, "numbered", used[0]))
    return found


def _is_sum_of_the_rest(table: Table, used: Sequence[int]) -> bool:
    last = len(table) - 1
    has_gap = any(
        not column[last] and all(column.head(last)[:20])
        for column in table.columns[:3]
        if last > 1 and len(table) < 10_000
    )
    if last < (2 if has_gap else _FEWEST_SUMMED) or not all(is_numeric(table.columns[n]) for n in used[:3]):
        return False
    columns = [table.columns[n].numbers().values for n in used[:3]]
    is_sum = all(np.isclose(c[-1], c[:-1].sum(), rtol=1e-4) and (c[:-1] != 0).sum() > 1 for c in columns)
    return is_sum or (has_gap and all(np.isclose(c[-1], c[:-1].mean(), rtol=1e-3) for c in columns))


def _is_column_numbers(table: Table) -> bool:
    """A first row of 0, 1 above measurements may be the names that pandas gives to columns."""
    heads = [column.head(30) for column in table.columns]
    is_counting = [head[0] for head in heads] == [str(n) for n in range(len(heads))]
    return is_counting and len(table) > 3 and all("." in text for head in heads for text in head[1:])
