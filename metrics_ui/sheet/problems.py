"""What stands between a sheet and its score, and where."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from metrics_core import InputError
from metrics_core.catalog import Metric
from metrics_core.locales import Code, Label, Phrase
from metrics_core.snippet import literal
from metrics_ui.sheet.model import Fix, Sheet, option_texts


@dataclass(frozen=True, slots=True)
class Problem:
    """`at` is a cell's (row, column) or a control's name."""

    phrase: Phrase
    at: tuple[int, int] | str = ""
    fixes: Sequence[Fix] = ()


def column_titles(metric: Metric, sheet: Sheet) -> list[tuple[str, str]]:
    """Each column's argument, and its class, label or output where the argument has several."""
    inputs = metric.inputs
    first = 0 if inputs.widens_by == "label" else 1
    parts = sheet.classes or [str(first + index) if sheet.width > 1 else "" for index in range(sheet.width)]
    true = parts if len(sheet.true) > 1 else [""]
    titles = [(inputs.true, part) for part in true] + [(inputs.predicted, part) for part in parts]
    return titles + [("sample_weight", "")] * sheet.is_weighted


def place_of(metric: Metric, sheet: Sheet, row: int, column: int) -> Phrase:
    """A cell as a message names it: in the sheet, and in the file that it came from."""
    argument, part = column_titles(metric, sheet)[column]
    source, facts = sheet.source, {"argument": Code(argument), "part": Label(part), "row": row + 1}
    if source and source.is_private and source.lines[row] > 0 and (header := sheet.header(column)):
        return Phrase("sheet.place.file", line=int(source.lines[row]), name=Label(header), **facts)
    return Phrase("sheet.place.cell" if part else "errors.place.row", **facts)


def problem_from(
    error: InputError, metric: Metric, sheet: Sheet, places: Mapping[str, Sequence[int]]
) -> Problem:
    """A metric's own refusal, pointed at the sheet's cell or control."""
    fixes = [
        (
            Code(", ".join(f"{n}={literal(v)}" for n, v in fix.items())),
            {"do": "options", "options": option_texts(fix)},
        )
        for fix in error.fixes
    ]
    if error.row is None or error.argument not in places:
        return Problem(error.phrase, error.argument, fixes)
    cell = error.row - 1, places[error.argument][(error.column or 1) - 1]
    facts = {**error.phrase.facts, "place": place_of(metric, sheet, *cell)}
    return Problem(Phrase(error.phrase.key, **facts), cell, fixes)
