"""Contingency tables: counts of true classes against clusters, which need not be as many."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from metrics_core.locales import Phrase
from metrics_core.tables.limits import refusal
from metrics_core.tables.parsed import Counts
from metrics_core.tables.printed.counts import MOST_MATRIX_CLASSES, count_in, counts_of
from metrics_core.tables.printed.headings import TOTAL, axes_in, cells_of, lines_of
from metrics_core.tables.roles.names import role_in

_TITLE = re.compile(r"(?i)contingency|列联")
_CLUSTER = re.compile(r"(?i)cluster|k-?means|簇|聚类")
_ONE_CLUSTER = re.compile(r"(?i)(?:cluster|簇|聚类)[ _]?(?:\d+|[a-z])")
_NUMBERED = re.compile(r"(?i)\b(cluster|class|簇|类别?) (\d+)")
_BRACKETS = re.compile(r"array\(|[\[\]]|\)\s*$")


def contingency_counts(text: str, may_be_bare: bool) -> Counts | None:
    """None for samples, and for a square with the same names on both sides, which is a confusion matrix."""
    lines = lines_of(re.sub(r"\]\s*,?\s*\[", "\n", text))
    if len(lines) == 1:
        lines = re.split(r" / |;", lines[0])
    is_titled = bool(lines and _TITLE.search(lines[0]))
    grid = [_cells(line) for line in lines[is_titled:]]
    if len(grid) < 2 or not all(grid):
        return None
    if (rows := _numbers(grid)) and len({*map(len, rows)}) == 1:
        # Two lines may be labels laid on their side, and a tall table a column for each model.
        is_evident = is_titled or (may_be_bare and 2 < len(rows) < len(rows[0]) <= MOST_MATRIX_CLASSES)
        names = [[str(n + 1) for n in range(size)] for size in (len(rows), len(rows[0]))]
        return _table(names[0], names[1], rows, "") if is_evident and len(rows[0]) > 1 else None
    return _headed(grid, is_titled)


def _cells(line: str) -> list[str]:
    """A heading such as `cluster 1` is one cell, even where spaces part the cells."""
    line = _BRACKETS.sub("", line).strip(", ") if "[" in line or "]" in line else line
    is_spaced = not re.search(r"[\t|;,，]", line) and _NUMBERED.search(line)
    is_repeated = is_spaced and (len(_NUMBERED.findall(line)) > 1 or _NUMBERED.match(line.strip()))
    cells = cells_of(_NUMBERED.sub("\\1\0\\2", line) if is_repeated else line)
    return [cell.replace("\0", " ") for cell in cells]


def _numbers(grid: Sequence[Sequence[str]]) -> list[list[int]] | None:
    rows = [[count for cell in row if (count := count_in(cell)) is not None] for row in grid]
    return rows if list(map(len, rows)) == list(map(len, grid)) else None


def _headed(grid: list[list[str]], is_titled: bool) -> Counts | None:
    header, *body = grid
    # pandas gives the name of the rows' axis a line of its own.
    beside = body.pop(0)[0] if len(body[0]) == 1 else ""
    width = len(body[0]) - 1 if body else 0
    rows, down = _numbers([row[1:] for row in body]), [row[0] for row in body]
    if not rows or width < 2 or {*map(len, rows)} != {width} or len(header) - width not in (0, 1):
        return None
    corner, across = "".join(header[:-width]), header[-width:]
    if len(set(down)) < len(down) or len(set(across)) < width or (set(down) == set(across) and not beside):
        return None
    side, top = (beside, corner) if beside else (corner, "")
    is_named = bool(is_titled or beside or all(map(_CLUSTER.search, down[:2])))
    if not is_named and _may_be_samples(corner, down, across):
        return None
    if _CLUSTER.search(f"{side} {down[0]}") or "truth" in axes_in(top):
        return _table(down, across, rows, "columns")
    is_stated = _CLUSTER.search(f"{top} {across[0]}") or "truth" in axes_in(side)
    return _table(down, across, rows, "rows" if is_stated else "")


def _may_be_samples(corner: str, down: Sequence[str], across: Sequence[str]) -> bool:
    """Whether each line may be a sample with its id, under headings such as `true` and `cluster`."""
    named = [name for name in across if not TOTAL.fullmatch(name)]
    if all(map(_ONE_CLUSTER.fullmatch, named)) and (not corner or role_in(corner) != "id"):
        return False
    is_numbered = down[0].isdecimal() and not _CLUSTER.search(corner)
    roles = {role_in(name) for name in named}
    is_column = bool(corner) and role_in(corner) in ("id", "truth", "answer")
    return is_numbered or is_column or bool(roles & {"truth", "answer"}) or len(roles) > 1


def _table(down: list[str], across: list[str], rows: list[list[int]], truth_axis: str) -> Counts | None:
    """`truth_axis` is empty if nothing says where the true classes are."""
    notes = []
    for _ in range(2):
        if TOTAL.fullmatch(down[-1]):
            if any(sum(column) != 2 * column[-1] for column in zip(*rows, strict=True)):
                raise refusal("matrix_totals")
            down, rows, notes = down[:-1], rows[:-1], [Phrase("reading.note.totals")]
        down, across, rows = across, down, list(map(list, zip(*rows, strict=True)))
    if not 2 <= min(len(down), len(across)) <= max(len(down), len(across)) <= MOST_MATRIX_CLASSES:
        return None
    if truth_axis == "columns":
        down, across, rows = across, down, list(map(list, zip(*rows, strict=True)))
    counts = counts_of(down, rows, not truth_axis, notes)
    return replace(counts, clusters=tuple(across), printed_axis=truth_axis or "rows")
