"""Which files of the standard library, the wheels and the app go to the browser."""

from __future__ import annotations

import ast
import json
import sys
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

import metrics_core
import metrics_ui
from metrics_core.custom.loading import LOADED
from metrics_core.registry import OWN
from metrics_ui.hosts.browser.runtime.downloads import PYTHON, Files, unzipped
from metrics_ui.hosts.browser.runtime.errors import BuildError
from metrics_ui.pages import published
from metrics_ui.pages.markup import COMPILED_TEMPLATES, compiled_templates

STANDARD_LIBRARY = f"lib/python{PYTHON}/"
SITE_PACKAGES = f"{STANDARD_LIBRARY}site-packages/"

# Modules that the app never reaches, with their submodules. tests/test_pyodide_bundle.py checks that.
_UNUSED_STANDARD = """
    __hello__ __phello__ _pydatetime _pyio _pyrepl _threading_local antigravity argparse bdb cProfile cmd
    code compileall concurrent.futures.interpreter concurrent.futures.process concurrent.interpreters
    configparser doctest filecmp fileinput ftplib getopt getpass http.cookiejar http.cookies http.server
    imaplib importlib.metadata json.tool logging.config logging.handlers mailbox modulefinder
    multiprocessing netrc optparse pdb pickletools plistlib poplib profile pstats pty py_compile pyclbr pydoc
    pyodide.console rlcompleter runpy sched shelve smtplib socketserver sqlite3 symtable tabnanny tarfile
    this timeit trace tracemalloc tty unittest urllib.robotparser wave wsgiref xml.dom xmlrpc zipapp
"""
_AFTER_START = """
    _strptime calendar csv ctypes difflib email encodings fractions html http ipaddress pickle pprint
    statistics tomllib urllib uuid xml zoneinfo
"""
_FIRST_ENCODINGS = ("__init__", "aliases", "ascii", "cp437", "latin_1", "utf_8")
_UNUSED_IN_WHEELS = """
    numpy._configtool numpy._core._multiarray_tests numpy._core._operand_flag_tests
    numpy._core._rational_tests numpy._core._reduction_loop_tests numpy._core._simd
    numpy._core._struct_ufunc_tests numpy._core._umath_tests numpy._core.cversions numpy._pyinstaller
    numpy.conftest numpy.core numpy.ctypeslib numpy.doc numpy.f2py numpy.fft numpy.linalg.lapack_lite
    numpy.lib.recfunctions numpy.ma.mrecords
    numpy.ma.testutils numpy.matlib numpy.polynomial numpy.random._examples numpy.testing
    charset_normalizer.cli segno.cli markdown_it.cli markdown_it.tree
"""
# Modules that their packages import, and that nothing then uses: LAPACK, help, and a look-up of a version.
_EMPTIED = ("numpy.linalg._umath_linalg", "numpy._core._add_newdocs", "latex2mathml")
_SERVER_OR_BUILD = """
    metrics_core.charts.bundle metrics_core.charts.chart metrics_core.charts.notebook
    metrics_core.custom.loading metrics_ui.cli metrics_ui.hosts metrics_ui.static
    metrics_ui.streamlit_app metrics_ui.templates
"""
_BROWSER_HOST = ("hosts/__init__.py", "hosts/browser/__init__.py", "hosts/browser/host.py")
_CODE = (".py", "-wasm32-emscripten.so", "/unimathsymbols.txt")
_APP_FILES = (".py", ".toml", ".css", ".json", ".woff2")


def module_name(path: str) -> str:
    """`numpy.fft` for `numpy/fft/__init__.py`."""
    return path.partition(".")[0].removesuffix("/__init__").replace("/", ".")


def _outside(paths: Iterable[str], modules: str) -> list[str]:
    prefixes = tuple(f"{module}." for module in modules.split())
    return [path for path in paths if not f"{module_name(path)}.".startswith(prefixes)]


def _used_code(files: Files, unused: str, folder: str) -> Files:
    return {
        folder + path: files[path]
        for path in _outside(files, unused)
        if path.endswith(_CODE) and not {"tests", "__main__.py"} & set(path.split("/"))
    }


def standard_library(pyodide: Files) -> tuple[Files, Files]:
    """What Pyodide may need in order to start, and what can come later in a smaller archive."""
    files = _used_code(unzipped(pyodide["python_stdlib.zip"]), _UNUSED_STANDARD, "")
    early = {*_outside(files, _AFTER_START), *[f"encodings/{name}.py" for name in _FIRST_ENCODINGS]}
    first, later = [[path for path in files if (path in early) == is_early] for is_early in (True, False)]
    return {STANDARD_LIBRARY + p: files[p] for p in first}, {STANDARD_LIBRARY + p: files[p] for p in later}


def packages(wheels: Iterable[Files]) -> Files:
    files = {path: content for wheel in wheels for path, content in wheel.items()}
    for path in [path for path in files if module_name(path) in _EMPTIED and path.endswith(_CODE)]:
        del files[path]
        files[f"{path.partition('.')[0]}.py"] = b""
    return _used_code(files, _UNUSED_IN_WHEELS, SITE_PACKAGES)


def app() -> Files:
    """The installed metrics_core and metrics_ui, without the server, the commands and the site's builder."""
    found: dict[str, Path] = {}
    for package in (metrics_core, metrics_ui):
        folder = Path(package.__path__[0])
        for path in folder.rglob("*"):
            name = PurePosixPath(package.__name__, *path.relative_to(folder).parts)
            if name.suffix in _APP_FILES and not any(part.startswith(".") for part in name.parts):
                found[str(name)] = path
    host = found.keys() & {f"metrics_ui/{path}" for path in _BROWSER_HOST}
    files = {name: _with_unix_line_ends(found[name]) for name in (*_outside(found, _SERVER_OR_BUILD), *host)}
    for number, path in enumerate(LOADED):
        _require_available_imports(path)
        files[f"metrics_core/metrics/{OWN}/__init__.py"] = b""
        files[f"metrics_core/metrics/{OWN}/file{number}.py"] = _with_unix_line_ends(path)
    files[f"metrics_ui/pages/{published.FILE.name}"] = json.dumps(published.PUBLISHED).encode()
    for module, source in compiled_templates().items():
        files[f"metrics_ui/{COMPILED_TEMPLATES.name}/{module}"] = source.encode()
    return {SITE_PACKAGES + name: content for name, content in files.items()}


def _require_available_imports(path: Path) -> None:
    """A teacher's file that failed in the browser would take the whole site with it."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Attribute | ast.alias | ast.ImportFrom) and "linalg" in ast.unparse(node):
            raise BuildError(f"{path} uses numpy.linalg, which the site does not have.")
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        for name in [node.module or "."] if isinstance(node, ast.ImportFrom) else names:
            is_shipped = name.partition(".")[0] in {*sys.stdlib_module_names, "numpy", "metrics_core"}
            if not is_shipped or not _outside([name.replace(".", "/")], _UNUSED_STANDARD + _UNUSED_IN_WHEELS):
                raise BuildError(f"{path} imports {name}, which the site does not have. It has NumPy.")


def _with_unix_line_ends(path: Path) -> bytes:
    """So that a checkout on Windows builds the same site."""
    return path.read_bytes() if path.suffix == ".woff2" else path.read_text(encoding="utf-8").encode()
