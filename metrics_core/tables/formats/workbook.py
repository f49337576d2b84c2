"""The sheets of an xlsx workbook, as columns of text."""

from __future__ import annotations

import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from metrics_core.inputs.errors import InputError
from metrics_core.tables.cells.cell_bytes import CellBytes
from metrics_core.tables.cells.column import Column
from metrics_core.tables.formats.workbook_limits import checked_copy
from metrics_core.tables.limits import LARGEST_UNPACKED, refusal

_MOST_SHEETS = 50
# Cells are turned into text this many at a time, which saves memory and lets other threads run.
_BATCH = 100_000
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    CalamineError,
    ExpatError,
    EOFError,
    RuntimeError,
    OSError,
    ValueError,
    LookupError,
)


def _text(value: object) -> str:
    if type(value) is str:
        return value
    if type(value) is float:
        return repr(value).removesuffix(".0")
    return str(getattr(value, "value", value))


def _columns(sheet: CalamineSheet) -> list[Column]:
    if not sheet.width:
        return []
    rows = sheet.iter_rows(preserve_errors=True)
    batches = []
    while batch := list(islice(rows, _BATCH // sheet.width + 1)):
        batches.append([CellBytes.of_texts(map(_text, column)) for column in zip(*batch, strict=True)])
    return [Column(CellBytes.joined(parts)) for parts in zip(*batches, strict=True)]


def sheets(data: bytes) -> Iterator[tuple[str, list[Column]]]:
    """The name and columns of each visible worksheet. Any other kind of zip file is refused as what it is."""
    try:
        book, size = CalamineWorkbook.from_filelike(checked_copy(data)), 0
        for sheet in book.sheets_metadata[:_MOST_SHEETS]:
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
                columns = _columns(book.get_sheet_by_name(sheet.name, load_merged_cells=False))
                # Several sheets may name one part of the file, which was counted once.
                size += sum(column.stored.nbytes for column in columns)
                if size > LARGEST_UNPACKED:
                    raise refusal("large_workbook", limit=LARGEST_UNPACKED >> 20)
                yield sheet.name, columns
    except InputError:
        raise
    except _DAMAGE:
        raise refusal("bad_workbook") from None
