"""Reading and writing the TOML files that teachers keep: lessons and homework."""

from __future__ import annotations

import codecs
import re
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from metrics_core.locales import Code

LARGEST_FILE = 500_000
# The parser takes quadratic time over a key with thousands of dots.
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){40}""", re.ASCII)


class TomlSyntaxError(ValueError):
    """`lines` run from the top of the file to the faulty one. `is_unfinished` if the file ends too soon."""

    def __init__(self, text: str, error: tomllib.TOMLDecodeError) -> None:
        super().__init__(str(error))
        found = re.search(r"at line (\d+)", str(error))
        self.lines = text.rstrip().split("\n")[: int(found[1]) if found else None]
        self.is_unfinished = not found


def _decoded(data: bytes) -> str | None:
    is_utf_16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if is_utf_16 else ("utf-8", "gb18030"):
        with suppress(UnicodeError):
            return data.decode(encoding)
    return None


def read_toml(
    source: bytes | str,
    format: str,
    version: int,
    refusal: Callable[..., Exception],
    parse_float: Callable[[str], Any] = float,
) -> dict[str, Any]:
    """The contents of a file that declares this `format` and `version`.

    Raises `TomlSyntaxError`, or what `refusal` makes of the id and the facts of any other fault.
    """
    if len(source) > LARGEST_FILE:
        raise refusal("long_file", most=LARGEST_FILE // 1000)
    if (text := source if isinstance(source, str) else _decoded(source)) is None:
        raise refusal("encoding")
    text = text.removeprefix("\ufeff")
    record: dict[str, Any] = {}
    try:
        if format in text and not _LONG_KEY.search(text):
            record = tomllib.loads(text, parse_float=parse_float)
    except tomllib.TOMLDecodeError as error:
        raise TomlSyntaxError(text, error) from None
    except (RecursionError, ValueError):
        pass
    if record.get("format") != format:
        raise refusal("other_format", line=Code(f'format = "{format}"'))
    if type(given := record.get("version")) is not int or given != version:
        raise refusal("newer" if type(given) is int and given > version else "version")
    return record


def toml_text(record: Mapping[str, Any]) -> str:
    """Each plain dict is a section with a header of its own. Items made with tomlkit keep their style."""
    import tomlkit

    def filled(table: Any, section: Mapping[str, Any]) -> Any:
        for key, value in section.items():
            if type(value) is dict:
                value = filled(tomlkit.table(False), value)
            elif type(value) is list and value and type(value[0]) is dict:
                members, value = value, tomlkit.aot()
                for member in members:
                    value.append(filled(tomlkit.table(False), member))
            table.add(key, value)
        return table

    return tomlkit.dumps(filled(tomlkit.document(), record))
