"""Runs inside Pyodide, because bytecode belongs to one version of Python.

An archive is one line of JSON that lists each file's path and size, then the files' contents, all compressed.
Browsers can open zlib. Zstandard is a quarter smaller, but only Python can open it, once it has started.
"""

from __future__ import annotations

import ast
import importlib
import importlib.util
import json
import marshal
import re
import zipfile

# The flags, date and size of a .pyc header, which nothing checks when there is no source beside it.
_HEADER = importlib.util.MAGIC_NUMBER + bytes(12)
_LEVELS = {"zlib": 9, "zstd": 19}
# A metric that is written as a formula is read for its docstring and annotations.
_FORMULA = re.compile(rb"^@(mc\.)?metric\b", re.MULTILINE)


def _stripped(source: bytes) -> ast.Module:
    """Without docstrings or the annotations of functions, each of which would be a code object of its own.

    Unlike `optimize=2`, this keeps the assertions.
    """
    module, dispatches_on_types = ast.parse(source), b"singledispatch" in source
    for node in ast.walk(module):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            node.body[0] = ast.copy_location(ast.Expr(ast.Constant("")), node.body[0])
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg) and not dispatches_on_types:
            node.annotation = None
    return ast.fix_missing_locations(module)


def archive(sources: str, optimize: int, codec: str) -> bytes:
    files = {}
    with zipfile.ZipFile(sources) as zipped:
        for path in sorted(zipped.namelist()):
            content = zipped.read(path)
            if path.endswith(".py"):
                is_whole = optimize or "/metrics/own/" in path or _FORMULA.search(content)
                source = content if is_whole else _stripped(content)
                code = compile(source, f"/{path}", "exec", dont_inherit=True, optimize=optimize)
                files[f"/{path}c"] = _HEADER + marshal.dumps(code)
            else:
                files[f"/{path}"] = content
    index = json.dumps([[path, len(content)] for path, content in files.items()], separators=(",", ":"))
    compress = importlib.import_module(f"compression.{codec}").compress
    return bytes(compress(b"".join([index.encode(), b"\n", *files.values()]), _LEVELS[codec]))
