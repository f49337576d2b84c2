"""Checks made before a workbook is read, because its reader sets aside whatever memory the file asks for."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from xml.parsers import expat

from metrics_core.inputs.errors import InputError
from metrics_core.tables.limits import (
    LARGEST_UNPACKED,
    MOST_CELLS,
    MOST_COLUMNS,
    MOST_ROWS,
    SPARE_LINES,
    refusal,
    require_shape,
)

_CHUNK = 2**20
_MOST_PARTS = 5_000
# A sheet may span this many cells however few are filled, and beyond that must fill a tenth.
_MOST_SPARSE = 5_000_000
_CELL_TAG = re.compile(rb"[<:]c[\s/>]")
_USUAL_CELL_TAG = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"(?: [st]="\w{1,9}"){0,2} ?/?>')
_REFERENCE = re.compile(r"([A-Za-z]{1,9})([0-9]{1,12})")
_STRINGS_TAG = re.compile(rb"sst(?<=[<:]sst)[\s>]")
_OTHER_KINDS = {
    "xl/workbook.bin": "xlsb",
    "word/document.xml": "document",
    "ppt/presentation.xml": "document",
    "index/document.iwa": "iwork",
}


@dataclass(slots=True)
class _Extent:
    """The rectangle from A1 that holds a sheet's values, their number, and the size of their shared text."""

    rows: int = 0
    columns: int = 0
    cells: int = 0
    text: int = 0


def checked_copy(data: bytes) -> io.BytesIO:
    """The workbook with only the parts that have passed, so that the reader can meet nothing else."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    entries = {entry.filename.lower().replace("\\", "/"): entry for entry in archive.infolist()}
    # No workbook uses another method, and zipfile unpacks those without a bound.
    if any(
        entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries.values()
    ):
        raise refusal("zip")
    if "xl/workbook.xml" not in entries:
        raise _other_kind(archive, entries)
    # Given content.xml, the reader would take a damaged xlsx for an OpenDocument file.
    parts = [entry for name, entry in entries.items() if name.endswith((".xml", ".rels")) and "/" in name]
    if len(parts) > _MOST_PARTS or sum(entry.file_size for entry in parts) > LARGEST_UNPACKED:
        raise refusal("large_workbook", limit=LARGEST_UNPACKED >> 20)
    contents = {entry.filename: archive.open(entry).read(entry.file_size) for entry in parts}
    tables = [
        _string_lengths(xml) for xml in contents.values() if any(map(_STRINGS_TAG.search, _chunks(xml)))
    ]
    if len(tables) > 1:
        raise refusal("bad_workbook")
    lengths = tables[0] if tables else []
    extents = [_extent(xml, lengths) for xml in contents.values() if b"sheetData" in xml]
    if sum(extent.text for extent in extents) > LARGEST_UNPACKED:
        raise refusal("large_workbook", limit=LARGEST_UNPACKED >> 20)
    spanned = sum(extent.rows * extent.columns for extent in extents)
    if spanned > MOST_CELLS:
        raise refusal("many_cells", limit=f"{MOST_CELLS:,}")
    if spanned > max(_MOST_SPARSE, 10 * sum(extent.cells for extent in extents)):
        raise refusal("stray_cells")
    with zipfile.ZipFile(copy := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name, xml in contents.items():
            packed.writestr(name, xml)
    copy.seek(0)
    return copy


def _other_kind(archive: zipfile.ZipFile, entries: dict[str, zipfile.ZipInfo]) -> InputError:
    if "content.xml" in entries and "mimetype" in entries:
        is_spreadsheet = b"spreadsheet" in archive.open(entries["mimetype"]).read(100)
        return refusal("ods" if is_spreadsheet else "document")
    if kind := next((kind for name, kind in _OTHER_KINDS.items() if name in entries), None):
        return refusal(kind)
    if entries and all(name.endswith(".npy") for name in entries):
        return refusal("npz")
    return refusal("bad_workbook" if "[content_types].xml" in entries else "zip")


def _chunks(xml: bytes) -> Iterator[bytes]:
    """Pieces that begin at a tag, short enough that searching one holds up no other thread."""
    start = 0
    while start < len(xml):
        stop = xml.find(b"<", start + _CHUNK) % (len(xml) + 1)
        yield xml[start:stop]
        start = stop


def _parse(xml: bytes, **handlers: Any) -> None:
    def refuse(*_: object) -> None:
        raise refusal("bad_workbook")

    parser = expat.ParserCreate()
    parser.buffer_text, parser.StartDoctypeDeclHandler = True, refuse
    for name, handler in handlers.items():
        setattr(parser, name, handler)
    for start in range(0, len(xml), _CHUNK):
        parser.Parse(xml[start : start + _CHUNK])


def _string_lengths(xml: bytes) -> list[int]:
    """The size of each shared string. The reader copies one for every cell that shows it."""
    lengths: list[int] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag == "si" or tag.endswith(":si"):
            lengths.append(0)
        elif int(attributes.get("uniqueCount", 0)) > MOST_CELLS:
            raise refusal("bad_workbook")

    def add(text: str) -> None:
        if lengths:
            lengths[-1] += len(text.encode())

    _parse(xml, StartElementHandler=start, CharacterDataHandler=add)
    return lengths


@lru_cache(maxsize=4096)
def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _extent(xml: bytes, lengths: Sequence[int]) -> _Extent:
    """A quick estimate from above settles nearly every sheet. The rest are parsed."""
    extent, longest = _Extent(), max(lengths, default=0)
    for chunk in _chunks(xml):
        found = _USUAL_CELL_TAG.findall(chunk) if len(chunk) < 2 * _CHUNK else None
        if found is None or len(found) != len(_CELL_TAG.findall(chunk)):
            return _parsed_extent(xml, lengths)
        if found:
            letters, numbers = map(set, zip(*found, strict=True))
            extent.rows = max(extent.rows, *map(int, numbers))
            extent.columns = max(extent.columns, *(_column_number(name.decode()) for name in letters))
            extent.cells += len(found)
            extent.text += longest * chunk.count(b't="s"')
        is_dense = extent.rows * extent.columns <= 2 * extent.cells + 10_000
        is_small = extent.rows <= MOST_ROWS + SPARE_LINES and extent.columns <= MOST_COLUMNS
        if not (is_dense and is_small and extent.text <= LARGEST_UNPACKED // 4):
            return _parsed_extent(xml, lengths)
    return extent


def _parsed_extent(xml: bytes, lengths: Sequence[int]) -> _Extent:
    """Cells with only a format do not count, and one without a reference follows the cell before."""
    extent, row, column, cell_row, is_shared, digits = _Extent(), 0, 0, 0, False, ""

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, cell_row, is_shared, digits
        tag = tag.rpartition(":")[2]
        if tag == "row":
            row, column = int(attributes.get("r", row + 1)), 0
        elif tag == "c":
            cell_row, column, is_shared = row, column + 1, attributes.get("t") == "s"
            if "r" in attributes:
                if not (reference := _REFERENCE.fullmatch(attributes["r"])):
                    raise refusal("bad_workbook")
                cell_row, column = int(reference[2]), _column_number(reference[1])
        elif tag in ("v", "is"):
            extent.cells, digits = extent.cells + 1, ""
            if cell_row > extent.rows or column > extent.columns:
                extent.rows, extent.columns = max(extent.rows, cell_row), max(extent.columns, column)
                require_shape(extent.rows, extent.columns, SPARE_LINES)

    def add(text: str) -> None:
        nonlocal digits
        digits += text if is_shared and len(digits) < 20 else ""

    def end(tag: str) -> None:
        if is_shared and lengths and tag.rpartition(":")[2] == "v":
            is_known = digits.isascii() and digits.isdigit() and int(digits) < len(lengths)
            extent.text += lengths[int(digits) if is_known else 0]

    _parse(xml, StartElementHandler=start, CharacterDataHandler=add, EndElementHandler=end)
    return extent
