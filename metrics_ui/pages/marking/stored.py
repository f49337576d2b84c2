"""The class's answers and the teacher's decisions, as the tab keeps them. See docs/formats.md."""

from __future__ import annotations

from typing import Any

from metrics_core.homework.marking.answer_sheet import LONGEST_CELL, MOST_COLUMNS, MOST_STUDENTS, AnswerSheet
from metrics_core.homework.marking.judging import CREDITS
from metrics_core.homework.marking.marks import Decisions

SHARES = {"none": 0.0, "half": 0.5, "full": 1.0}


def packed(sheet: AnswerSheet, decisions: Decisions) -> dict[str, object]:
    return {
        "version": 1,
        "header": sheet.header,
        "rows": sheet.rows,
        "lines": sheet.lines,
        "title": sheet.title,
        "other_sheets": sheet.other_sheets,
        "encoding": sheet.encoding,
        "roles": list(decisions.roles.items()),
        "mended": [[*place, text] for place, text in decisions.mended.items()],
        "given": [[*place, text] for place, text in decisions.given.items()],
        "left_out": sorted(decisions.left_out),
        "accepted": sorted(decisions.accepted),
        "credits": decisions.credits,
        "blanks_get_zero": decisions.blanks_get_zero,
        "confirmed": decisions.confirmed,
    }


def _text(value: object) -> str:
    return str(value)[:LONGEST_CELL]


def _unpacked(kept: Any) -> tuple[AnswerSheet, Decisions]:
    header, rows = list(map(_text, kept["header"])), [list(map(_text, row)) for row in kept["rows"]]
    lines = list(map(int, kept["lines"]))
    is_whole = len(lines) == len(rows) and all(len(row) == len(header) for row in rows)
    if kept["version"] != 1 or not (
        is_whole and 0 < len(header) <= MOST_COLUMNS and len(rows) <= MOST_STUDENTS
    ):
        raise ValueError
    every_row, every_column = range(len(rows)), range(len(header))
    mended, given = [
        {(every_row[row], _text(role)): _text(text) for row, role, text in kept[name]}
        for name in ("mended", "given")
    ]
    decisions = Decisions(
        {every_column[column]: _text(role) for column, role in kept["roles"]},
        mended,
        given,
        {every_row[row] for row in kept["left_out"]},
        {(every_row[row], _text(query)) for row, query in kept["accepted"]},
        CREDITS | {kind: share for kind in CREDITS if (share := kept["credits"][kind]) in SHARES.values()},
        kept["blanks_get_zero"] is True,
        _text(kept["confirmed"]),
    )
    title, others = _text(kept["title"]), list(map(_text, kept["other_sheets"]))
    return AnswerSheet(header, rows, lines, title, others, _text(kept["encoding"])), decisions


def unpacked(kept: object) -> tuple[AnswerSheet, Decisions] | None:
    """None if nothing was kept, or it is damaged."""
    try:
        return _unpacked(kept)
    except (LookupError, TypeError, ValueError, OverflowError):
        return None
