"""Files and pasted text: recognise what they are, then read them."""

from __future__ import annotations

import re

from metrics_core.inputs.errors import InputError
from metrics_core.tables.delimited import split_columns
from metrics_core.tables.limits import LONGEST_PASTE, refusal, require_file_size
from metrics_core.tables.parsed import Parsed
from metrics_core.tables.table import table_of

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "gb18030": "GB 18030 (GBK)",
    "big5": "Big5",
    "cp1252": "Windows-1252",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "cp932": "Shift JIS",
    "cp949": "EUC-KR",
    "mac_roman": "Mac Roman",
    "utf_16_le": "UTF-16 LE",
    "utf_16_be": "UTF-16 BE",
    "utf_32": "UTF-32",
}
# Left to try every encoding, the detector takes short Chinese files for Korean.
_DETECTED = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp1252"]


def recognise(text: str) -> str:
    from metrics_core.tables.code import is_code

    return "python" if is_code(text) else "table"


def parse_file(
    data: bytes, wanted: str = "", has_header: bool | None = None, encoding: str | None = None
) -> list[Parsed]:
    """What the file holds: one result, or one for each sheet of a workbook that has any rows."""
    from dataclasses import replace

    from charset_normalizer import from_bytes

    require_file_size(len(data))
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise refusal("old_workbook")
    if data.startswith(b"PK\x03\x04"):
        return _sheets(data, has_header)
    match = from_bytes(data, cp_isolation=[encoding] if encoding else _DETECTED, threshold=1).best()
    if match is None:
        raise refusal("not_text")
    used = "utf_8" if match.encoding == "ascii" else match.encoding
    return [replace(_parse(str(match), wanted, has_header), encoding=used)]


def parse_text(text: str, wanted: str = "", has_header: bool | None = None) -> Parsed:
    if len(text) > LONGEST_PASTE:
        raise refusal("long_paste", limit=f"{LONGEST_PASTE:,}")
    return _parse(text.encode(errors="replace").decode(), wanted, has_header)


def parse_block(text: str) -> list[list[str]] | None:
    """The rows of cells, if the text is one bare list, vector or matrix."""
    from metrics_core.tables.code import parse_program

    try:
        if recognise(text) == "table" or list(parse_program(text, ()).values) != ["1"]:
            return None
        table = parse_text(text).content
    except InputError:
        return None
    return [list(row) for row in zip(*getattr(table, "columns", ()), strict=True)]


def _parse(text: str, wanted: str, has_header: bool | None) -> Parsed:
    if text.lstrip("\ufeff \r\n").startswith("```"):
        # Copied from a chat or a notebook. The lines stay, so that rows keep their numbers.
        text = re.sub(r"(?m)^\ufeff? *```\w*", "", text)
    if recognise(text) == "table":
        return Parsed(table_of(split_columns(text), has_header))
    from metrics_core.tables.program_tables import read_program

    pasted = read_program(text, wanted)
    if pasted.metric is None:
        return Parsed(pasted.table)
    return Parsed(pasted.table, kind=pasted.metric.inputs.kind, calls={pasted.metric.name: pasted.options})


def _sheets(data: bytes, has_header: bool | None) -> list[Parsed]:
    from metrics_core.tables.workbook import sheets

    found, lack = [], refusal("empty")
    for title, cells in sheets(data):
        try:
            found.append(Parsed(table_of(cells, has_header, title)))
        except InputError as error:
            if error.id not in ("table.empty", "table.no_rows"):
                raise
            lack = error if error.id == "table.no_rows" else lack
    if not found:
        raise lack
    return found
