"""Runs inside Pyodide, because bytecode belongs to one version of Python.

An archive is one line of JSON that lists each file's path and size, then the files' contents, all compressed.
Browsers can open zlib. Zstandard is a quarter smaller, but only Python can open it, once it has started.
"""

from __future__ import annotations

import importlib
import importlib.util
import json
import marshal
import zipfile

# The flags, date and size of a .pyc header, which nothing checks when there is no source beside it.
_HEADER = importlib.util.MAGIC_NUMBER + bytes(12)
_LEVELS = {"zlib": 9, "zstd": 19}


def archive(sources: str, optimize: int, codec: str) -> bytes:
    files = {}
    with zipfile.ZipFile(sources) as zipped:
        for path in sorted(zipped.namelist()):
            content = zipped.read(path)
            if path.endswith(".py"):
                code = compile(content, f"/{path}", "exec", dont_inherit=True, optimize=optimize)
                files[f"/{path}c"] = _HEADER + marshal.dumps(code)
            else:
                files[f"/{path}"] = content
    index = json.dumps([[path, len(content)] for path, content in files.items()], separators=(",", ":"))
    compress = importlib.import_module(f"compression.{codec}").compress
    return bytes(compress(b"".join([index.encode(), b"\n", *files.values()]), _LEVELS[codec]))
