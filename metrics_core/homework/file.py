"""A worksheet's TOML file."""

from __future__ import annotations

import codecs
import re
import tomllib
from contextlib import suppress
from typing import Any

from metrics_core.homework.checks import refusal
from metrics_core.homework.records import record_of, worksheet_of
from metrics_core.homework.worksheet import Worksheet
from metrics_core.locales import Code, Phrase, plain

FORMAT = "worked-metrics-homework"
VERSION = 1
FILE_NAME = "homework.toml"
LARGEST_FILE = 500_000
# The parser takes quadratic time over a key with thousands of dots.
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){40}""", re.ASCII)


def _decoded(data: bytes) -> str:
    is_utf_16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if is_utf_16 else ("utf-8", "gb18030"):
        with suppress(UnicodeError):
            return data.decode(encoding)
    raise refusal("encoding")


def read_homework(source: bytes | str) -> Worksheet:
    """Raises `InputError`, which names the line, the problem or the part at fault."""
    if len(source) > LARGEST_FILE:
        raise refusal("long_file", most=LARGEST_FILE // 1000)
    text = (source if isinstance(source, str) else _decoded(source)).removeprefix("\ufeff")
    record: dict[str, Any] = {}
    try:
        if FORMAT in text and not _LONG_KEY.search(text):
            record = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        lines, found = text.rstrip().split("\n"), re.search(r"at line (\d+)", str(error))
        number = min(int(found[1]), len(lines)) if found else len(lines)
        raise refusal("syntax", line=number, text=Code(lines[number - 1].strip()[:60])) from None
    except (RecursionError, ValueError):
        pass
    if record.get("format") != FORMAT:
        raise refusal("not_homework", line=Code(f'format = "{FORMAT}"'))
    if type(version := record.get("version")) is not int or version != VERSION:
        raise refusal("newer" if type(version) is int and version > VERSION else "version")
    return worksheet_of(record)


def homework_text(worksheet: Worksheet) -> str:
    import tomlkit

    def filled(table: Any, record: dict[str, Any]) -> Any:
        for key, value in record.items():
            if key in ("problem", "part"):
                members, value = value, tomlkit.aot()
                for member in members:
                    value.append(filled(tomlkit.table(False), member))
            elif key == "options":
                value = filled(tomlkit.inline_table(), value)
            elif key in ("matrix", "ranking", "wrong") and len(value) > 1:
                value = tomlkit.item(value).multiline(True)
            elif isinstance(value, str) and "\n" in value and "\r" not in value:
                value = tomlkit.string(value, multiline=True)
            table.add(key, value)
        return table

    document = filled(tomlkit.document(), {"format": FORMAT, "version": VERSION, **record_of(worksheet)})
    return f"# {plain(Phrase('homework.file_comment'), worksheet.language)}\n{tomlkit.dumps(document)}"
