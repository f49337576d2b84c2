"""Classes that are probably slips: Cat beside cat, or NA where a value is missing."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from metrics_core.inputs.labels import Encoded
from metrics_core.locales import Label, Phrase
from metrics_ui.table import spelling
from metrics_ui.table.cell_errors import missing_marks, place_of
from metrics_ui.table.problems import Fix, Problem
from metrics_ui.table.view import TableView

_AS_TYPED = Fix(Phrase("sheet.fix.literal"), {"do": "take_literally"}, "--as-is")

# Columns that share their classes, by their places in the view.
Columns = Mapping[int, Encoded]


def _question(
    view: TableView, columns: Columns, label: Any, id: str, fixes: list[Fix], **facts: object
) -> Problem:
    row, place = min((c.first_row(label) - 1, place) for place, c in columns.items() if label in c.classes)
    phrase = Phrase(f"sheet.problem.{id}", place=place_of(view, row, place), name=Label(str(label)), **facts)
    return Problem(phrase, (row, place), fixes)


def about_spelling(view: TableView, columns: Columns) -> Problem | None:
    names = {label for column in columns.values() for label in column.classes if isinstance(label, str)}
    if view.dataset.is_literal or not (alike := spelling.lookalikes(names)):
        return None

    def count(label: str) -> int:
        return sum(
            int((c.codes == c.classes.index(label)).sum()) for c in columns.values() if label in c.classes
        )

    odd, *_, usual = sorted(alike, key=count)
    event = {"do": "respell", "old": odd, "new": usual}
    merge = Fix(Phrase("sheet.fix.respell", name=Label(usual)), event, "--merge-spellings")
    return _question(view, columns, odd, "lookalike", [merge, _AS_TYPED], other=Label(usual))


def about_missing(view: TableView, columns: Columns) -> Problem | None:
    suspects = {label for c in columns.values() for label in c.classes if spelling.may_be_mark(str(label))}
    marks = missing_marks(view) if suspects else ()
    found = min((label for label in suspects if str(label) in marks), default=None)
    return None if found is None else _question(view, columns, found, "missing", [_AS_TYPED])
