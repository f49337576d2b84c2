"""The sheets of an xlsx workbook, as columns of text."""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from metrics_core.inputs.errors import InputError
from metrics_core.tables.column import Column
from metrics_core.tables.limits import LARGEST_UNPACKED, SPARE_LINES, refusal, require_shape

_REFERENCE = rb"""\br\s*=\s*["']([A-Za-z]+)(\d+)"""
_DIMENSION = rb'<(?:\w+:)?dimension ref="(?:\w+:)?([A-Z]+)(\d+)"'
_CHUNK = 4 * 2**20
_MOST_SHEETS = 50
_DAMAGE = (zipfile.BadZipFile, zlib.error, CalamineError, EOFError, RuntimeError, OSError, ValueError)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper()[:9])))


def _require_bounded(archive: zipfile.ZipFile) -> None:
    """The reader sets aside memory for the whole rectangle of a sheet, however empty it is."""
    if sum(entry.file_size for entry in archive.infolist()) > LARGEST_UNPACKED:
        raise refusal("large_workbook", limit=LARGEST_UNPACKED >> 20)
    for entry in archive.infolist():
        with archive.open(entry) as part:
            chunk, rows, columns = part.read(_CHUNK), 0, 0
            # The declared size gives a quick refusal; the cells themselves give a sure one.
            for letters, row in re.findall(_DIMENSION, chunk[:4000]):
                require_shape(int(row[:12]), _column_number(letters), SPARE_LINES)
            while chunk:
                if found := re.findall(_REFERENCE, chunk):
                    letters, numbers = map(set, zip(*found, strict=True))
                    rows = max(rows, *[int(number[:12]) for number in numbers])
                    columns = max(columns, *map(_column_number, letters))
                    require_shape(rows, columns, SPARE_LINES)
                more = part.read(_CHUNK)
                chunk = more and chunk[-40:] + more


def _text(value: object) -> str:
    if type(value) is float:
        return repr(value).removesuffix(".0")
    return str(getattr(value, "value", value))


def sheets(data: bytes) -> Iterator[tuple[str, list[Column]]]:
    """The name and columns of each visible worksheet."""
    try:
        _require_bounded(zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in book.sheets_metadata[:_MOST_SHEETS]:
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
                rows = book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                    skip_empty_area=False, preserve_errors=True
                )
                yield (
                    sheet.name,
                    [Column(map(_text, column)) for column in zip(*rows, strict=True)],
                )
    except InputError:
        raise
    except _DAMAGE:
        raise refusal("bad_workbook") from None
