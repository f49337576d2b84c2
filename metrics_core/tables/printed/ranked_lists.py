"""Ranked lists as a textbook prints them: `R N R N N (4 relevant)`, with a line for each query."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from metrics_core.inputs.errors import InputError
from metrics_core.locales import Label, Phrase
from metrics_core.tables.cells.column import Column
from metrics_core.tables.parsed import Parsed
from metrics_core.tables.reshaping.rankings import EMPTY, UNRETRIEVED, require_width
from metrics_core.tables.roles.role import Role
from metrics_core.tables.table import Table

_LONGEST_RECOGNISED = 200_000
_MARKS = dict.fromkeys(("r", "+", "✓", "相关"), 1.0) | dict.fromkeys(("n", "-", "−", "✗", "不相关"), 0.0)
_MARK = re.compile("|".join(map(re.escape, _MARKS)))
_GRADE = re.compile(r"\d{1,9}(\.\d{1,17})?")
_SEPARATOR = re.compile(r"[\s,、\[\]]+")
_NAME = re.compile(r"[^:]{0,40}:|(?:query|system|topic|list|q|查询|系统) ?\w{1,3}\s", re.I)
_TOTAL = re.compile(
    r"(?:\( ?(\d{1,9}) ?\)"  # (4)
    r"|\(?(?:(?:\bof|\br ?=|共有?) ?(\d{1,9})(?: ?relevant| ?[个篇]?(?:相关)?)"  # of 4, R = 4
    r"|(?<![\d.])(\d{1,9}) ?(?:relevant|[个篇]相关))"  # 4 relevant
    r"(?: ?(?:documents?|items?|文档|条目))?(?: in all)?\)?)$",
    re.I,
)


@dataclass(frozen=True, slots=True)
class _Line:
    words: list[str]
    total: int | None
    is_named: bool


def _lines(text: str) -> list[_Line]:
    lines = []
    for written in re.split(r"[\r\n;]+", unicodedata.normalize("NFKC", text)):
        line = " ".join(written.split()).rstrip(".。")
        name = _NAME.match(line)
        line = line[name.end() :] if name else line
        found = _TOTAL.search(line, max(0, len(line) - 60))
        total = int(next(filter(None, found.groups()))) if found else None
        words = [word for word in _SEPARATOR.split(line[: found.start()] if found else line) if word]
        if words or found:
            lines.append(_Line(words, total, bool(name)))
    return lines


def _grades(word: str) -> list[float] | None:
    """Marks may be run together, as in RNRNN."""
    if _GRADE.fullmatch(word):
        return [float(word)]
    marks = _MARK.findall(word := word.lower())
    return [_MARKS[mark] for mark in marks] if "".join(marks) == word else None


def are_ranked_lists(text: str, may_be_one_row: bool = False) -> bool:
    """Whether the text is such lists, and could not as well be a table or a column of one."""
    lines = _lines(text) if len(text) <= _LONGEST_RECOGNISED and "[" not in text else []
    words = [word for line in lines for word in line.words]
    if not words or any(_grades(word) is None for word in words):
        return False
    if any(line.total is not None for line in lines):
        return True
    if not any(map(_GRADE.fullmatch, words)):
        return any(len(line.words) > 1 or len(_grades(line.words[0]) or ()) > 1 for line in lines)
    is_spaced = "\t" not in text and "," not in text and all(map(str.isdecimal, words))
    is_ragged = len({len(line.words) for line in lines}) > 1
    is_one_row = may_be_one_row and len(lines) == 1 and len(words) > 1
    return is_spaced and (is_ragged or is_one_row or all(line.is_named for line in lines))


def _read(line: _Line, number: int, shared: int | None) -> tuple[list[float], int]:
    """A list's grades, and how many relevant items it lacks."""
    grades: list[float] = []
    for word in line.words:
        if (more := _grades(word)) is None:
            raise InputError("lists.mark", "y_true", number=number, text=Label(word[:40]))
        grades += more
    total, listed = shared if line.total is None else line.total, sum(grade > 0 for grade in grades)
    if total is not None and total < listed:
        raise InputError("lists.too_few", "y_true", number=number, total=total, listed=listed)
    return grades, 0 if total is None else total - listed


def parsed_lists(text: str) -> Parsed:
    """A row for each list, with falling scores. A total on a line of its own serves every list.

    Relevant items that were never retrieved have grade 1, and lie past every ideal ranking's end.
    """
    lines = _lines(text)
    shared, *others = [line.total for line in lines if not line.words] or [None]
    if others:
        raise InputError("lists.two_totals", "y_true")
    lists = [_read(line, n, shared) for n, line in enumerate([x for x in lines if x.words], start=1)]
    if not lists:
        raise InputError("lists.empty", "y_true")
    longest, most_missed = max(2, *[len(grades) for grades, _ in lists]), max(missed for _, missed in lists)
    depth = max(longest, *[missed + int(np.count_nonzero(grades)) for grades, missed in lists])
    require_width(len(lists), width := depth + most_missed)
    grid = np.zeros((width, len(lists)))
    for row, (grades, missed) in enumerate(lists):
        grid[: len(grades), row], grid[depth : depth + missed, row] = grades, 1
    # The ranks between the longest list and the depth are empty, and are hidden with those past it.
    labels = [f"{'' if n < longest else EMPTY if n < depth else UNRETRIEVED}{n + 1}" for n in range(width)]
    scores = np.arange(width, 0, -1.0)[:, None].repeat(len(lists), axis=1)
    table = Table(
        [f"{side}: {n + 1}" for side in ("relevance", "score") for n in range(width)],
        [Column.of_numbers(values, are_exact=True) for values in (*grid, *scores)],
        np.arange(1, len(lists) + 1, dtype=np.int32),
        notes=[Phrase("sheet.lists.note")],
    )
    roles = [Role("truth", label=label) for label in labels] + [
        Role("score", label=label) for label in labels
    ]
    is_padded = any(len(grades) < width for grades, _ in lists)
    return Parsed(table, roles, "relevance", is_padded=is_padded)
