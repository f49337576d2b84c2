"""Decimal commas and thousands separators, settled for a whole file where its cells leave no doubt."""

from __future__ import annotations

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.locales import Phrase
from metrics_core.tables.limits import refusal

_NUMERIC = r"^[+\-−]?\d[\d.,' \x{a0}\x{202f}’]*([eE][+-]?\d+)?\s?%?$"
_SPACED_THOUSANDS = r"^[+\-−]?\d{1,3}([' \x{a0}\x{202f}’]\d{3})+([.,]\d+)?$"
_DECIMAL_COMMA = (
    r"^[+\-−]?(\d+,(\d{1,2}|\d{4,})|(0|\d{4,}),\d+|\d{1,3}(\.\d{3})+,\d+|\d+,\d+[eE][+-]?\d+)\s?%?$"
)
_DECIMAL_POINT = r"^[+\-−]?(\d+\.(\d{1,2}|\d{4,})|(0|\d{4,})\.\d+|\d{1,3}(,\d{3})+\.\d+)\s?%?$"
_COMMA_THOUSANDS = r"^[+\-−]?\d{1,3}((,\d{3})+\.\d+|(,\d{3}){2,})$"
_POINT_THOUSANDS = r"^[+\-−]?\d{1,3}((\.\d{3})+,\d+|(\.\d{3}){2,})$"
_GROUPED = r"^[+\-−]?[1-9]\d{{0,2}}({0}\d{{3}})+({1}\d+)?$"
_SAMPLE = 200


def _any(columns: Sequence[pa.Array], pattern: str) -> bool:
    return any(pc.any(pc.match_substring_regex(column, pattern)).as_py() for column in columns)


def _without(column: pa.Array, where: str, separator: str) -> pa.Array:
    return pc.if_else(
        pc.match_substring_regex(column, where), pc.replace_substring_regex(column, separator, ""), column
    )


def _needs_care(column: pa.Array) -> bool:
    """Whether it is mostly numbers, and some have a separator that a plain number does not."""
    sample = column[:_SAMPLE]
    if pc.sum(pc.match_substring_regex(sample, _NUMERIC)).as_py() * 2 <= len(sample):
        return False
    text = column.buffers()[2].to_pybytes()
    return any(mark in text for mark in (b",", b" ", b"'", b"\xc2", b"\xe2"))


def with_plain_numbers(columns: list[pa.Array]) -> tuple[list[pa.Array], list[Phrase]]:
    """Cells that stay in doubt, such as a lone 1,234, are left for the number reader to refuse."""
    styled = [n for n, column in enumerate(columns) if _needs_care(column)]
    if not styled:
        return columns, []
    columns = list(columns)
    for n in styled:
        columns[n] = _without(columns[n], _SPACED_THOUSANDS, r"[' \x{a0}\x{202f}’]")
    suspects = [columns[n] for n in styled]
    if _any(suspects, _DECIMAL_COMMA) and not _any(suspects, _DECIMAL_POINT):
        grouped = _GROUPED.format(r"\.", ",")
        if not _any(suspects, _POINT_THOUSANDS):
            _refuse_lone_points(columns, grouped)
        for n, column in enumerate(columns):
            if n in styled or _any([column[:_SAMPLE]], grouped):
                column = _without(column, grouped, r"\.")
                columns[n] = pc.replace_substring_regex(
                    column, r"^([+\-−]?\d+),(\d+([eE][+-]?\d+)?\s?%?)$", r"\1.\2"
                )
        return columns, [Phrase("data.note.decimal_comma")]
    if _any(suspects, _COMMA_THOUSANDS) and not _any(suspects, _DECIMAL_COMMA):
        for n in styled:
            columns[n] = _without(columns[n], _GROUPED.format(",", r"\."), ",")
        return columns, [Phrase("data.note.thousands")]
    return columns, []


def _refuse_lone_points(columns: Sequence[pa.Array], grouped: str) -> None:
    """Among decimal commas, 1.234 may be a thousand and more, or a slip for 1,234."""
    for place, column in enumerate(columns, start=1):
        row = pc.index(pc.match_substring_regex(column, grouped), True).as_py()
        if row >= 0 and not _any([column], _DECIMAL_POINT):
            raise refusal("point_among_commas", line=row + 1, number=place, text=column[row].as_py())
