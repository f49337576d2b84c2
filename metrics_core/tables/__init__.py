"""Files and pasted text to tables of text. The only part of the core that needs more than NumPy."""

from __future__ import annotations

import re

from charset_normalizer import from_bytes

from metrics_core.inputs.errors import InputError
from metrics_core.tables.code import is_code
from metrics_core.tables.delimited import split_columns
from metrics_core.tables.limits import LONGEST_PASTE, refusal, require_file_size
from metrics_core.tables.program_tables import Pasted, read_program
from metrics_core.tables.table import Table, table_of

__all__ = ["Pasted", "Table", "read_file", "read_text"]

# Left to try every encoding, the detector takes short Chinese files for Korean.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp1252"]
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"


def read_file(data: bytes, has_header: bool | None = None) -> list[Table]:
    """The file's table, or one for each sheet of a workbook that has any rows."""
    require_file_size(len(data))
    if data.startswith(_OLD_WORKBOOK):
        raise refusal("old_workbook")
    if data.startswith(b"PK\x03\x04"):
        return _sheet_tables(data, has_header)
    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1).best()
    if match is None:
        raise refusal("not_text")
    return [_read(str(match), "", has_header).table]


def read_text(text: str, metric: str = "", has_header: bool | None = None) -> Pasted:
    if len(text) > LONGEST_PASTE:
        raise refusal("long_paste", limit=f"{LONGEST_PASTE:,}")
    return _read(text.encode(errors="replace").decode(), metric, has_header)


def _read(text: str, metric: str, has_header: bool | None) -> Pasted:
    if text.lstrip("\ufeff \r\n").startswith("```"):
        # Copied from a chat or a notebook. The lines stay, so that rows keep their numbers.
        text = re.sub(r"(?m)^\ufeff? *```\w*", "", text)
    return read_program(text, metric) if is_code(text) else Pasted(table_of(split_columns(text), has_header))


def _sheet_tables(data: bytes, has_header: bool | None) -> list[Table]:
    from metrics_core.tables.workbook import sheets

    tables, lack = [], refusal("empty")
    for title, cells in sheets(data):
        try:
            tables.append(table_of(cells, has_header, title))
        except InputError as error:
            if error.id not in ("table.empty", "table.no_rows"):
                raise
            lack = error if error.id == "table.no_rows" else lack
    if not tables:
        raise lack
    return tables
