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
from collections.abc import Iterator

# The flags, date and size of a .pyc header, which nothing checks when there is no source beside it.
_HEADER = importlib.util.MAGIC_NUMBER + bytes(12)
_LEVELS = {"zlib": 9, "zstd": 19}
# A metric that is written as a formula is read for its docstring and annotations.
_FORMULA = re.compile(rb"^@(mc\.)?metric\b", re.MULTILINE)


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """A node and the statements within it. Expressions, which are most of a tree, hold none."""
    yield node
    for block in ("body", "orelse", "finalbody", "handlers", "cases"):
        for child in getattr(node, block, ()):
            yield from _statements(child)


def _stripped(source: bytes) -> ast.Module:
    """Without docstrings or the annotations of functions, each of which would be a code object of its own.

    Unlike `optimize=2`, this keeps the assertions.
    """
    module, dispatches_on_types = ast.parse(source), b"singledispatch" in source
    for node in _statements(module):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            empty = ast.copy_location(ast.Expr(ast.Constant("")), node.body[0])
            node.body[0] = ast.fix_missing_locations(empty)
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and not dispatches_on_types:
            for argument in ast.iter_child_nodes(node.args):
                if isinstance(argument, ast.arg):
                    argument.annotation = None
    return module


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
