"""Compiling files into an archive for the worker, by running compiler.py in Pyodide under Node.js."""

from __future__ import annotations

import hashlib
import json
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from metrics_ui.hosts.browser.runtime import programs
from metrics_ui.hosts.browser.runtime.cache import cached
from metrics_ui.hosts.browser.runtime.downloads import PYODIDE, Files, Report

_HERE = Path(__file__).parent
_COMPILER = ("compile.mjs", "node_worker.mjs", "compiler.py")
_PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)


@dataclass(frozen=True)
class Sources:
    title: str
    files: Files
    codec: Literal["zlib", "zstd"] = "zstd"
    #: As for `compile`: 2 leaves out docstrings and assertions.
    optimize: int = 2


def compiled_archive(sources: Sources, pyodide: Files, report: Report) -> bytes:
    """The files as a compressed archive, with bytecode in place of source."""
    files, settings = sources.files, [str(sources.optimize), sources.codec]
    compiler = {name: (_HERE / name).read_bytes() for name in _COMPILER}
    inputs = sorted((path, hashlib.sha256(data).hexdigest()) for path, data in (files | compiler).items())
    key = hashlib.sha256(json.dumps([PYODIDE.sha256, settings, inputs]).encode()).hexdigest()

    def build() -> bytes:
        node = programs.node()
        report(f"Compiling {sources.title}")
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for path, content in (compiler | {path: pyodide[path] for path in _PYODIDE_FILES}).items():
                (folder / path).write_bytes(content)
            with zipfile.ZipFile(folder / "sources.zip", "w") as zipped:
                for path, content in files.items():
                    zipped.writestr(path, content)
            failure = f"Pyodide could not compile {sources.title} under Node.js."
            programs.run([*node, "compile.mjs", *settings], folder, failure)
            return (folder / "archive").read_bytes()

    return cached(f"archive-{key[:32]}", build)
