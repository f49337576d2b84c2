"""A lesson's record as a TOML file, and as part of an address."""

from __future__ import annotations

import json
import re
import zlib
from collections.abc import Mapping
from typing import Any

from metrics_core.locales import Code
from metrics_core.tables.toml_files import LARGEST_FILE, TomlSyntaxError, read_toml, toml_text
from metrics_ui.lessons.model import (
    CHOICE_KEYS,
    FORMAT,
    LESSON_KEYS,
    PART_KEYS,
    QUESTION_KEYS,
    VERSION,
    LessonError,
    Record,
    lesson_of,
    shortened,
)
from metrics_ui.table import link_tokens

SUFFIX = ".lesson.toml"
# What a table has apart from its data.
_CALL_KEYS = ("metric", "options", "example")
_COLUMN_KEYS = ("true", "predicted")
_KEY_ORDER = {"": LESSON_KEYS, "part": PART_KEYS, "question": QUESTION_KEYS, "choice": CHOICE_KEYS}
_SECTIONS = ("part", "table", "question", "choice")
_PLAIN_NUMBER = re.compile(r"(0|-?[1-9][0-9]{0,14}|-?(0|[1-9][0-9]{0,14})\.[0-9]{1,15})")
_PART_HEADER = re.compile(r"^[ \t]*\[\[[ \t]*part[ \t]*\]\]", re.MULTILINE)


def _syntax_fault(error: TomlSyntaxError) -> LessonError:
    line = error.lines[-1]
    id = "syntax_backslash" if "\\" in line else "unfinished" if error.is_unfinished else "syntax"
    fault = LessonError(id, line=len(error.lines), text=Code(shortened(line.strip())))
    parts = len(_PART_HEADER.findall("\n".join(error.lines)))
    return fault.in_part(parts - 1, "") if parts and not error.is_unfinished else fault


def _as_text(value: Any, depth: int = 0) -> Any:
    """Cells and options are text as typed, which a file may give without quotes."""
    if isinstance(value, list) and depth < 3:
        return [_as_text(item, depth + 1) for item in value]
    if isinstance(value, dict) and depth == 0:
        return {key: _as_text(item, 3) for key, item in value.items()}
    if isinstance(value, list | dict):
        raise LessonError("table")
    return str(value)


def _data_of(table: Mapping[str, Any]) -> Record:
    return {key: value for key, value in table.items() if key not in _CALL_KEYS}


def _expanded_table(table: Record, previous: Record | None) -> Record:
    table = {key: value if isinstance(value, bool) else _as_text(value) for key, value in table.items()}
    for key in _COLUMN_KEYS:
        if isinstance(cells := table.get(key), list) and cells and isinstance(cells[0], str):
            table[key] = [cells]
    if (source := table.pop("same_as", None)) is None:
        return table
    if source != "previous" or previous is None:
        raise LessonError("same_as")
    return _data_of(previous) | table


def read_record(source: bytes | str) -> Record:
    """The record in a file, with each table in full. Raises `LessonError` unless `lesson_of` takes it."""
    try:
        record = read_toml(source, FORMAT, VERSION, LessonError, parse_float=str)
    except TomlSyntaxError as error:
        raise _syntax_fault(error) from None
    previous = None
    for index, part in enumerate(lesson_of(record).parts):
        if part.table is not None:
            try:
                previous = record["part"][index]["table"] = _expanded_table(dict(part.table), previous)
            except ValueError as error:
                fault = error if isinstance(error, LessonError) else LessonError("table")
                raise fault.in_part(index, part.title) from None
    return record


def _compact_table(table: Record, previous: Record | None) -> Record:
    short = {key: table[key] for key in _CALL_KEYS if table.get(key)}
    if previous is not None and _data_of(table) == _data_of(previous):
        return short | {"same_as": "previous"}
    for key, value in _data_of(table).items():
        short[key] = (
            value[0] if key in _COLUMN_KEYS and isinstance(value, list) and len(value) == 1 else value
        )
    return short


def _compact(record: Mapping[str, Any]) -> Record:
    """The record as a file has it: with its version, and no table said twice."""
    parts, previous = [], None
    for part in record.get("part", []):
        table = part.get("table")
        parts.append(part | {"table": _compact_table(table, previous)} if table else part)
        previous = table or previous
    return {**record, "format": FORMAT, "version": VERSION, "part": parts}


def _value(value: Any, is_cell: bool) -> Any:
    import tomlkit

    if isinstance(value, dict):
        inline = tomlkit.inline_table()
        inline.update({key: _value(item, True) for key, item in value.items()})
        return inline
    if isinstance(value, list):
        items = tomlkit.item([_value(item, is_cell) for item in value])
        is_long = any(isinstance(item, list) or len(str(item)) > 30 for item in value)
        return items.multiline(is_long and len(value) > 1)
    if not isinstance(value, str):
        return value
    if is_cell and _PLAIN_NUMBER.fullmatch(value):
        return tomlkit.value(value)
    # Literal strings keep TeX's backslashes as they were typed.
    is_literal = "\\" in value and "'''" not in value and not value.endswith("'")
    if re.search("[\x00-\x08\x0b-\x1f\x7f]", value):
        return tomlkit.string(value)
    if "\n" in value:
        return tomlkit.string(value, literal=is_literal, multiline=True)
    return tomlkit.string(value, literal=is_literal, multiline=is_literal and "'" in value)


def _section(record: Mapping[str, Any], name: str) -> Record:
    keys = _KEY_ORDER.get(name) or tuple(record)
    section: Record = {}
    for key in keys:
        if (value := record.get(key)) is None or (name != "table" and value in ("", [])):
            continue
        if name == "table" or key not in _SECTIONS:
            section[key] = _value(value, name == "table" or key == "threshold")
        elif isinstance(value, list):
            section[key] = [_section(each, key) for each in value]
        else:
            section[key] = _section(value, key)
    return section


def write_record(record: Mapping[str, Any]) -> str:
    """The file of a record. Empty texts are left out."""
    return toml_text(_section(_compact(record), ""))


def to_token(record: Mapping[str, Any]) -> str | None:
    """The lesson as part of a link, or None if it is too long for one."""
    text = write_record(record).encode()
    return link_tokens.pack(text, VERSION, zlib.Z_BEST_COMPRESSION) if len(text) <= LARGEST_FILE else None


def from_token(token: str) -> Record:
    text, _ = link_tokens.unpack(token, [VERSION], LARGEST_FILE, LessonError)
    return read_record(text)


def digest(record: Mapping[str, Any]) -> str:
    """A short name for a lesson's contents, under which a learner's answers are kept."""
    return f"{zlib.crc32(json.dumps(record, sort_keys=True, default=str).encode()):08x}"
