"""Printed tables that cannot be split at their spaces, restated with tabs."""

from __future__ import annotations

import re
from itertools import pairwise, takewhile

from metrics_core.tables.limits import LONGEST_CODE

_WEKA_HEADER = re.compile(r" *+inst# ++actual ++predicted ++error ++(?:prediction|distribution|probability)")
_WEKA_ROW = re.compile(r" *+(\d++) ++(\d++:.{1,80}?) ++(\d++:.{1,80}?) ++(?:\+ ++)?\*?[\d.]++(?:[ ,].*+)?")


def with_tabs(text: str) -> str | None:
    """None unless it is a printed data frame or Weka's predictions. The lines keep their numbers."""
    if len(text) > LONGEST_CODE or "\t" in text:
        return None
    lines = [line.rstrip() for line in text.rstrip().splitlines()]
    top = next((n for n, line in enumerate(lines) if _WEKA_HEADER.match(line)), None)
    if top is not None:
        rows = _weka(list(takewhile(bool, lines[top + 1 :])))
    else:
        top = next((n for n, line in enumerate(lines) if line), 0)
        rows = _aligned(lines[top], lines[top + 1 :]) if lines[top + 1 :] else []
    return "\n" * top + "\n".join(map("\t".join, rows)) if rows else None


def _weka(lines: list[str]) -> list[list[str]]:
    """The `error` column is blank in most rows."""
    rows = [list(row.groups()) for line in lines if (row := _WEKA_ROW.fullmatch(line))]
    if not rows or len(rows) < len(lines):
        return []
    names = {cell: cell.partition(":")[2] for row in rows for cell in row[1:]}
    if len(set(names.values())) < len(names):
        # Weka cuts long names short, and then only their numbers tell them apart.
        names = {cell: cell for cell in names}
    names |= {cell: "" for cell in names if cell.endswith(":?")}
    return [["inst#", "actual", "predicted"], *([n, names[a], names[b]] for n, a, b in rows)]


def _aligned(header: str, rows: list[str]) -> list[list[str]]:
    """pandas and R align columns on the right, so a column ends where its name does."""
    width = len(rows[0])
    if re.search(r'[,;|"，]', header) or len(header) > width or any(len(row) != width for row in rows):
        return []
    # Copying often loses the spaces before the first name.
    lines = [header.rjust(width), *rows]
    start = _end_of_index(lines[0], rows)
    if len(header) < width and (not start or {len(row.split()) for row in rows} == {len(header.split())}):
        return []
    ends = [word.end() for word in re.finditer(r"\S+(?= )", lines[0])]
    ends = [end for end in ends if all(row[end] == " " != row[end - 1] for row in rows)]
    if any(all(row[end + 1] == " " for row in rows) for end in ends):
        # pandas leaves two spaces between values, so a single one on every line is inside the names.
        ends = [end for end in ends if not all(line[end + 1].isalpha() for line in lines)]
    cuts = list(pairwise([*([0] if start else []), start, *ends, width]))
    cells = [[line[a:b].strip() for a, b in cuts] for line in lines]
    # A wide gap within a cell, or a space within a number, is between columns aligned in some other way.
    if not ends or any(re.search(r"  |^[-\d.]+ [-\d.]+$", cell) for row in cells for cell in row):
        return []
    return cells if start or any(" " in cell for row in cells for cell in row) else []


def _end_of_index(header: str, rows: list[str]) -> int:
    """Where the names of the rows end, or 0 if they have none."""
    names = [name[0] for row in rows if (name := re.match(r" *+\d++(?= )|\S++(?=  )", row))]
    end = max(map(len, names), default=0)
    is_index = len(set(names)) == len(rows) and all(row[end] == " " for row in [header, *rows])
    return end if is_index and not header[:end].strip() else 0
