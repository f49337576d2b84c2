"""Files and pasted text: recognise what they are, then read them. Each reader is imported when needed."""

from __future__ import annotations

import io
import re
from contextlib import suppress
from dataclasses import replace

from metrics_core.inputs.errors import InputError
from metrics_core.locales import Code, Phrase
from metrics_core.tables.cells.column import Column
from metrics_core.tables.formats.delimited import split_columns
from metrics_core.tables.formats.recognition import (
    LONGEST_PRINTOUT,
    file_format,
    looks_like_python,
    looks_like_r,
    text_format,
    without_frame_lines,
    without_line_numbers,
    without_tracebacks,
)
from metrics_core.tables.formats.wanted import takes_ranked_lists
from metrics_core.tables.limits import LONGEST_CODE, refusal, require_file_size, require_paste_size
from metrics_core.tables.parsed import Counts, Parsed
from metrics_core.tables.printed.frames import with_tabs
from metrics_core.tables.roles.names import has_truth_and_output, role_in
from metrics_core.tables.table import Table, table_of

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
_DETECTED = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp1252"]
# A confusion matrix may lie among prose, code or other output.
_MAY_HOLD_MATRIX = ("table", "python", "r", "prose", "results", "log", "json")
_MOST_SIDEWAYS_LINES = 12
_LARGEST_PRINTED_SHEET = 5_000


def recognise(text: str) -> str:
    """The format: "table", "frame", "python", "r", "json", "matrix" or "report"; or one that is refused.

    A square of whole numbers with no brackets or headings is a "table", since only its page can tell.
    """
    text = _unfenced(text)
    name = text_format(text)
    if name in _MAY_HOLD_MATRIX and len(text) <= LONGEST_PRINTOUT:
        from metrics_core.tables.printed.printouts import is_matrix

        if is_matrix(text):
            return "matrix"
    return "frame" if name == "table" and with_tabs(without_frame_lines(text)) else name


def parse_file(
    data: bytes, wanted: str = "", has_header: bool | None = None, encoding: str | None = None
) -> list[Parsed]:
    """What a file holds: one result, or one for each sheet of a workbook that has any rows.

    `wanted` names the metric that it is for. `has_header` and `encoding` override what is detected.
    """
    require_file_size(len(data))
    name = file_format(data)
    match _archive_format(data) if name == "zip" else name:
        case "text":
            text, used = decoded(data, encoding)
            return [replace(_parse(text, wanted, has_header), encoding=used)]
        case "workbook":
            return _sheets(data, wanted, has_header)
        case "npy":
            from metrics_core.tables.formats.numpy_files import parsed_numpy

            return [parsed_numpy(data, wanted)]
        case "old_workbook":
            raise refusal("old_workbook")
        case other:
            raise refusal(f"is.{other}")


def parse_text(text: str, wanted: str = "", has_header: bool | None = None) -> Parsed:
    require_paste_size(text)
    return _parse(text.encode(errors="replace").decode(), wanted, has_header)


def cells_of(content: bytes | str) -> list[tuple[str, list[Column]]]:
    """The name and columns of each sheet of a table, with every line kept and no cell rewritten."""
    if isinstance(content, str):
        return [("", split_columns(_unfenced(content.encode(errors="replace").decode())))]
    name = file_format(content)
    match _archive_format(content) if name == "zip" else name:
        case "text":
            return cells_of(decoded(content, None)[0])
        case "workbook":
            from metrics_core.tables.formats.workbook import sheets

            return list(sheets(content))
        case "npy":
            raise refusal("not_text")
        case other:
            raise refusal(other if other == "old_workbook" else f"is.{other}")


def parse_block(text: str) -> list[list[str]] | None:
    """The rows of cells, if the text is one list, vector or matrix and nothing else. A list is a column."""
    if len(text) > LONGEST_CODE or (name := text_format(text := _unfenced(text))) not in ("python", "r"):
        return None
    from metrics_core.tables.code.snippets import only_block
    from metrics_core.tables.printed.captions import row_axis

    if row_axis(text) == "prediction":
        return None
    return only_block(text.encode(errors="replace").decode(), name)


def decoded(data: bytes, encoding: str | None) -> tuple[str, str]:
    """A file's text, and the encoding that it was read in."""
    if encoding is None:
        from charset_normalizer import from_bytes

        matches = from_bytes(data, cp_isolation=_DETECTED, threshold=1)
        # Two bytes of UTF-8 nearly always make a character of GBK too, which may be ranked higher.
        match = next((each for each in matches if each.encoding == "utf_8"), matches.best())
        if match is None:
            raise refusal("not_text")
        return str(match), match.encoding
    if encoding not in ENCODINGS:
        raise refusal("unknown_encoding", name=Code(encoding[:40]), names=Code(", ".join(ENCODINGS)))
    with suppress(UnicodeError):
        text = data.decode(encoding)
        # Read with the wrong width of character, a file has NULs or loses its line ends.
        if "\x00" not in text and ("\n" in text or b"\n" not in data):
            return text, encoding
    raise refusal("wrong_encoding", name=ENCODINGS[encoding])


def _archive_format(data: bytes) -> str:
    """The reader of workbooks names and refuses any other zip file."""
    import zipfile

    try:
        names = zipfile.ZipFile(io.BytesIO(data)).namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError, OverflowError):
        return "workbook"
    if names and all(name.endswith(".npy") for name in names):
        return "npy"
    return "pickle" if any(name.endswith("/data.pkl") for name in names) else "workbook"


def _unfenced(text: str) -> str:
    text = text.removeprefix("\ufeff")
    if text[:1000].lstrip().startswith("```"):
        # Copied from a chat or a notebook. The lines stay, so that rows keep their numbers.
        text = re.sub(r"(?m)^ *+```[\w{}]*", "", text)
    return without_line_numbers(text)


def _parse(text: str, wanted: str, has_header: bool | None) -> Parsed:
    text = _unfenced(text)
    if has_header is None and takes_ranked_lists(wanted):
        from metrics_core.tables.printed.ranked_lists import are_ranked_lists, parsed_lists

        if are_ranked_lists(text, may_be_one_row=True):
            return parsed_lists(text)
    parsed = _parse_as_recognised(text, wanted, has_header)
    if isinstance(parsed.content, Counts) and len(text) <= LONGEST_CODE:
        from metrics_core.tables.printed.captions import with_caption

        return replace(parsed, content=with_caption(parsed.content, text))
    return parsed


def _parse_as_recognised(text: str, wanted: str, has_header: bool | None) -> Parsed:
    name = text_format(text)
    if name == "report" or (name in _MAY_HOLD_MATRIX and len(text) <= LONGEST_PRINTOUT):
        from metrics_core.tables.printed.printouts import parsed_printout

        # Code that holds the data itself says more than the output below it.
        try:
            printout = parsed_printout(text, name, wanted, may_be_bare=has_header is None)
        except InputError:
            if data := _data_in_code(text, wanted):
                return data
            raise
        if printout:
            return _data_in_code(text, wanted) or printout
    match name:
        case "table":
            text = without_frame_lines(text)
            return Parsed(_table(split_columns(with_tabs(text) or text), has_header))
        case "python" | "r":
            return _code(text, name, wanted)
        case "json":
            return _json(text, wanted)
        case "shortened":
            raise refusal("shortened_table")
    raise refusal(f"is.{name}")


def _table(cells: list[Column], has_header: bool | None, title: str = "") -> Table:
    """A textbook's table lies on its side, with the truth on one line and the predictions on another."""
    if has_header is None and len(cells) > 2 and len(cells[0]) <= _MOST_SIDEWAYS_LINES:
        rows = [row for row in zip(*cells, strict=True) if any(row)]
        down = {role_in(row[0]) for row in rows}
        across = {role_in(cell) for row in rows for cell in row[1:] if cell}
        if has_truth_and_output(down) and across <= {None, "id"}:
            table = table_of(list(map(Column, rows)), True, title)
            return replace(table, notes=[*table.notes, Phrase("reading.note.sideways")])
    return table_of(cells, has_header, title)


def _code(text: str, language: str, wanted: str) -> Parsed:
    from metrics_core.tables.code.snippets import parsed_snippet

    return parsed_snippet(without_tracebacks(text), language, wanted)


def _data_in_code(text: str, wanted: str) -> Parsed | None:
    if language := "r" if looks_like_r(text) else "python" if looks_like_python(text) else "":
        with suppress(InputError):
            if (parsed := _code(text, language, wanted)).roles:
                return parsed
    return None


def _json(text: str, wanted: str) -> Parsed:
    from metrics_core.tables.formats.json_tables import parsed_json

    try:
        return parsed_json(text, wanted)
    except InputError as error:
        # Python's own literals look much like JSON, but allow True, None and a last comma.
        if error.id == "table.bad_json" and len(text) <= LONGEST_CODE:
            from metrics_core.tables.code.source import parsed

            if parsed(text.strip()):
                return _code(text, "python", wanted)
        raise


def _sheets(data: bytes, wanted: str, has_header: bool | None) -> list[Parsed]:
    from metrics_core.tables.formats.workbook import sheets
    from metrics_core.tables.printed.printouts import parsed_sheet

    found, lack = [], None
    for title, cells in sheets(data):
        is_small = sum(map(len, cells)) <= _LARGEST_PRINTED_SHEET
        try:
            printout = parsed_sheet(cells, wanted, may_be_bare=has_header is None) if is_small else None
        except InputError as error:
            # One sheet of results does not spoil the sheets of data beside it.
            lack = error
            continue
        try:
            found.append(
                replace(printout, title=title)
                if printout
                else Parsed(_table(cells, has_header, title), title=title)
            )
        except InputError as error:
            if error.id not in ("table.empty", "table.no_rows"):
                raise
            lack = lack or (error if error.id == "table.no_rows" else None)
    if not found:
        raise lack or refusal("empty")
    return found
