"""The confusion matrix in pandas' `value_counts()` of a truth and a prediction."""

from __future__ import annotations

import re
from collections.abc import Sequence

from metrics_core.tables.limits import refusal
from metrics_core.tables.parsed import Counts
from metrics_core.tables.printed.counts import count_in, counts_of
from metrics_core.tables.printed.headings import NUMBER, class_key, first_axis

_FOOTER = re.compile(r"(?:Name: \w+, )?dtype: \w+")


def pair_counts(text: str) -> Counts | None:
    lines = [line.rstrip() for line in text.rstrip().splitlines()]
    end = next((n for n, line in enumerate(lines) if _FOOTER.fullmatch(line)), len(lines))
    top = end - 1
    while top > 0 and len(cells := _cells(lines[top])) == 3 and NUMBER.fullmatch(cells[2]):
        top -= 1
    names = _cells(lines[top]) if 0 <= top < end - 1 else []
    if len(names) != 2 or not all(names) or not (axis := first_axis(*names)):
        return None
    rows = [_cells(line) for line in lines[top + 1 : end]]
    # Without its last line, only a repeated first class tells it from a data frame with an index.
    if end == len(lines) and all(row[0] for row in rows) and len({row[0] for row in rows}) == len(rows):
        return None
    return _counts(rows, axis)


def _cells(line: str) -> list[str]:
    return re.split(r" {2,}", line)


def _key(name: str) -> str:
    return {"False": "0", "True": "1"}.get(name) or class_key(name)


def _counts(rows: Sequence[list[str]], axis: str) -> Counts | None:
    names: dict[str, str] = {}
    found, first = {}, ""
    for name, second, number in rows:
        # pandas leaves a class blank where it is that of the line above.
        first = name or first
        true, predicted = (first, second) if axis == "truth" else (second, first)
        found[_key(true), _key(predicted)] = count_in(number)
        names = {_key(predicted): predicted, **names, _key(true): true}
    if "" in names or len(found) < len(rows) or len(names) < 2:
        return None
    if None in found.values():
        raise refusal("not_counts")
    if {true for true, _ in found}.isdisjoint(predicted for _, predicted in found):
        raise refusal("matrix_classes")
    keys = sorted(names, key=lambda key: (len(key) if key.isdecimal() else 0, key))
    return counts_of([names[key] for key in keys], [[found.get((a, b)) or 0 for b in keys] for a in keys])
