"""Writing the Web Worker and the files that it downloads."""

from __future__ import annotations

import hashlib
import json
import re
import zlib
from dataclasses import dataclass
from pathlib import Path

from metrics_ui.hosts.browser.runtime import cache, contents, downloads
from metrics_ui.hosts.browser.runtime.archives import Sources, compiled_archive
from metrics_ui.hosts.browser.runtime.downloads import FILE_READERS, LIBRARIES, PYODIDE, Files, Report
from metrics_ui.hosts.browser.runtime.errors import BuildError

_HERE = Path(__file__).parent
_LICENCE_FILE = re.compile(r"\.dist-info/(?:licenses/|(?=LICENSE))(.+)")
_FROM_PYODIDE = {"engine": "pyodide.asm.wasm", "loader": "pyodide.mjs", "bindings": "pyodide.asm.mjs"}


@dataclass(frozen=True)
class Runtime:
    """The names of the files written, which all lie in one folder."""

    #: The script of the module worker.
    worker: str
    #: The worker and every file that it ever fetches.
    files: tuple[str, ...]
    #: The worker and the files that it fetches before its first answer.
    first: tuple[str, ...]
    #: The name, version and licence text of each package shipped.
    licences: list[tuple[str, str, str]]


def write_runtime(folder: Path, report: Report) -> Runtime:
    """Write everything that the Web Worker needs into a folder, reporting each step in a line.

    Each file's name has a digest of its content. Raises `BuildError` if something is missing.
    """
    report(f"Preparing Pyodide {PYODIDE.version} and its packages (cached in {cache.cache_folder()})")
    pyodide = downloads.pyodide_files(report)
    wheels = {pin: downloads.wheel_files(pin, report) for pin in (*LIBRARIES, *FILE_READERS)}
    to_start, later = contents.standard_library(pyodide)
    libraries = later | contents.packages(wheels[pin] for pin in LIBRARIES)
    archives = {
        "stdlib": Sources("the standard library", to_start, codec="zlib"),
        "packages": Sources("NumPy and the other packages", libraries),
        "readers": Sources("the file readers", contents.packages(wheels[p] for p in FILE_READERS)),
        "app": Sources("the app", contents.app(), optimize=0),
    }
    compressed = {role: _compressed(pyodide, name) for role, name in _FROM_PYODIDE.items()}
    compressed |= {role: compiled_archive(sources, pyodide, report) for role, sources in archives.items()}
    cache.remove_unused()

    # Not .gz, which some servers would declare as an encoding for the browser to undo.
    names = {role: _write(folder, role, ".bin", content) for role, content in compressed.items()}
    info = json.loads(pyodide["pyodide-lock.json"])["info"]
    build = {
        "standardLibrary": f"/{contents.STANDARD_LIBRARY}",
        "lockFile": {"info": info, "packages": {}},
        "downloads": {role: {"name": names[role], "size": len(compressed[role])} for role in names},
    }
    script = f"const BUILD = {json.dumps(build)};\n{_text('worker.js')}"
    worker = _write(folder, "worker", ".js", script.encode())
    first = (worker, *(name for role, name in names.items() if role != "readers"))
    report(f"Wrote the Python runtime ({sum(map(len, compressed.values())) / 1e6:.1f} MB)")
    licences = [
        # Pyodide's npm package and latex2mathml's wheel have no licence files.
        ("Pyodide", PYODIDE.version, _text("licences/pyodide.txt")),
        ("CPython", info["python"], _text("licences/cpython.txt")),
        ("The C libraries in Pyodide", PYODIDE.version, _text("licences/linked.txt")),
        *(
            (pin.name, pin.version, _licence(files) or _text(f"licences/{pin.name}.txt"))
            for pin, files in wheels.items()
        ),
    ]
    return Runtime(worker, (*first, names["readers"]), first, licences)


def _text(name: str) -> str:
    return (_HERE / name).read_text(encoding="utf-8")


def _compressed(pyodide: Files, name: str) -> bytes:
    return cache.cached(f"{name}-{PYODIDE.sha256[:16]}", lambda: zlib.compress(pyodide[name], 9))


def _write(folder: Path, stem: str, suffix: str, content: bytes) -> str:
    name = f"{stem}-{hashlib.sha256(content).hexdigest()[:12]}{suffix}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    except OSError as error:
        raise BuildError(f"Cannot write to {folder}: {error.strerror}. Choose another folder.") from error
    return name


def _licence(wheel: Files) -> str:
    """A wheel's licence, and those of the code that it bundles, each under its file's name."""
    named = ((_LICENCE_FILE.search(path), wheel[path]) for path in sorted(wheel))
    return "\n\n".join(f"{found[1]}\n\n{content.decode().strip()}" for found, content in named if found)
