"""A worksheet's TOML file."""

from __future__ import annotations

from typing import Any

from metrics_core.homework.checks import refusal
from metrics_core.homework.records import record_of, worksheet_of
from metrics_core.homework.worksheet import Worksheet
from metrics_core.locales import Code, Phrase, plain
from metrics_core.tables.toml_files import TomlSyntaxError, read_toml, toml_text

FORMAT = "worked-metrics-homework"
VERSION = 1
FILE_NAME = "homework.toml"


def read_homework(source: bytes | str) -> Worksheet:
    """Raises `InputError`, which names the line, the problem or the part at fault."""
    try:
        record = read_toml(source, FORMAT, VERSION, refusal)
    except TomlSyntaxError as error:
        raise refusal("syntax", line=len(error.lines), text=Code(error.lines[-1].strip()[:60])) from None
    return worksheet_of(record)


def _styled(key: str, value: Any) -> Any:
    """A record's value, laid out as a teacher would type it."""
    import tomlkit

    if key in ("problem", "part"):
        return [{name: _styled(name, each) for name, each in member.items()} for member in value]
    if key in ("options", "terms"):
        inline = tomlkit.inline_table()
        inline.update(value)
        return inline
    if key in ("matrix", "ranking", "wrong") and len(value) > 1:
        return tomlkit.item(value).multiline(True)
    if isinstance(value, str) and "\n" in value and "\r" not in value:
        return tomlkit.string(value, multiline=True)
    return value


def homework_text(worksheet: Worksheet) -> str:
    record = {"format": FORMAT, "version": VERSION, **record_of(worksheet)}
    text = toml_text({key: _styled(key, value) for key, value in record.items()})
    return f"# {plain(Phrase('homework.file_comment'), worksheet.language)}\n{text}"
