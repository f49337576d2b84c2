"""The site's runtime: its worker, what it leaves out, and building it."""

import ast
import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import portable
import pytest
from in_pyodide import Worker

from metrics_core.registry import METRICS
from metrics_ui.hosts.browser.runtime import (
    BuildError,
    archives,
    cache,
    contents,
    downloads,
    programs,
    write_runtime,
)

# The library code that imports a module which is left out, by the reason that the app does not need it.
HARMLESS_IMPORTERS = {
    "command lines, self-tests and interactive help": """
        ast:main base64:main calendar:main dis:main gzip:main heapq:<module> inspect:_main pickle:_main
        mimetypes:_parse_args platform:_parse_args quopri:main random:_parse_args tokenize:_main uuid:main
        zipfile:main _sitebuiltins:__call__ site:register_readline numpy.lib._utils_impl:info
        numpy.ma.core:assert_array_equal latex2mathml.converter:main
    """,
    "installing packages, and reading their metadata": """
        importlib._bootstrap_external:find_distributions importlib._bootstrap_external:invalidate_caches
        pyodide._package_loader:get_dynlibs shutil:_make_tarball shutil:_unpack_tarfile zipfile:_compile
    """,
    "FTP, cookies and macOS": """
        urllib.request:__init__ urllib.request:ftp_open urllib.request:ftperrors urllib.request:init
        urllib.request:retrfile platform:_mac_ver_xml
    """,
    "attributes loaded on demand, of which another test looks up all that the app names": """
        concurrent.futures:__getattr__ markupsafe:__getattr__ numpy:__getattr__ segno:__getattr__
    """,
    "imports that are allowed to fail": """
        datetime:<module> markupsafe:<module> threading:<module> _py_warnings:_formatwarnmsg_impl
    """,
}
FOR_WINDOWS = {"asyncio.windows_events", "asyncio.windows_utils", "encodings.mbcs", "encodings.oem"}


def fetched(messages):
    return {message["fetched"].rpartition("/")[2] for message in messages if "fetched" in message}


def test_the_worker_reports_progress_answers_and_fetches_only_its_files(built_runtime):
    folder, runtime = built_runtime
    with Worker(folder / runtime.worker) as worker:
        answer = json.loads(worker.post(portable.request(portable.arrival("f1_score/")))["answer"])
        assert answer["contents"]["page"] == "f1_score"
        assert fetched(worker.messages) | {runtime.worker} == set(runtime.first)
        progress = [message["progress"] for message in worker.messages if "progress" in message]
        assert progress == sorted(progress) and progress[0] < 0.5 and progress[-1] == 1
        assert "Malformed" in worker.post("not a request")["failed"]
        assert fetched(worker.messages) | {runtime.worker} == set(runtime.files)
    assert all(m["fetched"].startswith(folder.as_uri()) for m in worker.messages if "fetched" in m)


@pytest.mark.parametrize(("role", "content"), [("engine", None), ("stdlib", b"<html>"), ("app", b"<html>")])
def test_the_worker_says_when_a_file_is_missing_or_damaged(built_runtime, tmp_path, role, content):
    folder, runtime = built_runtime
    for name in runtime.files:
        if not name.startswith(role):
            shutil.copy(folder / name, tmp_path)
        elif content:
            (tmp_path / name).write_bytes(content)
    with Worker(tmp_path / runtime.worker) as worker:
        assert worker.post(portable.request())["failed"]


def test_the_first_answer_needs_under_9_megabytes(built_runtime):
    folder, runtime = built_runtime
    assert sum((folder / name).stat().st_size for name in runtime.first) < 9_000_000


def test_each_package_has_its_licence(built_runtime):
    texts = {name: text for name, _, text in built_runtime[1].licences}
    assert {"Pyodide", "CPython", *[pin.name for pin in downloads.LIBRARIES + downloads.FILE_READERS]} <= {
        *texts
    }
    assert all("warrant" in text.lower() for text in texts.values()) and "lapack_lite" in texts["numpy"]


@pytest.mark.parametrize(
    "page", ["", "compare", "learn", "learn?lang=zh#walk=roc", "f1_score?lang=zh", *METRICS]
)
def test_each_page_reads_the_same(pyodide, page):
    assert pyodide.call(portable.shown, page) == portable.shown(page)


def test_a_qr_code_is_drawn(pyodide):
    assert pyodide.call(portable.qr_code, "https://school.example/").startswith("data:image/svg+xml")


def named_in(source):
    """What a module imports, at any depth, and the attributes that it takes from whole modules."""
    nodes = list(ast.walk(ast.parse(source)))
    modules = {a.asname or a.name: a.name for n in nodes if isinstance(n, ast.Import) for a in n.names}
    yield from modules.values()
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Attribute):
            first, *rest = ast.unparse(node).split(".")
            if first in modules and all(map(str.isidentifier, rest)):
                yield ".".join([modules[first], *rest])


def modules_in(files):
    paths = [p.removeprefix(contents.SITE_PACKAGES).removeprefix(contents.STANDARD_LIBRARY) for p in files]
    return {contents.module_name(path) for path in paths if path.endswith((".py", ".so"))}


def test_everything_that_the_app_names_is_shipped(pyodide):
    files = contents.app()
    names = {name for path in files if path.endswith(".py") for name in named_in(files[path])}
    assert {"numpy.random.default_rng", "python_calamine.CalamineWorkbook", "segno.make_qr"} <= names
    # The rest of numpy.linalg needs LAPACK.
    assert {name for name in names if name.startswith("numpy.linalg.")} == {"numpy.linalg.norm"}
    assert pyodide.call(portable.unresolved, sorted(names | modules_in(files))) == {}


def test_no_library_needs_what_is_left_out(pyodide):
    package = downloads.pyodide_files(print)
    wheels = [downloads.wheel_files(pin, print) for pin in downloads.LIBRARIES + downloads.FILE_READERS]
    whole = set().union(*map(modules_in, [downloads.unzipped(package["python_stdlib.zip"]), *wheels]))
    to_start, later = contents.standard_library(package)
    kept = modules_in(to_start | later | contents.packages(wheels))
    assert {"unittest", "numpy.f2py", "numpy.tests.test_public_api"} <= whole - kept
    named = sorted(name for name in kept - FOR_WINDOWS if "-" not in name)
    assert pyodide.call(portable.unresolved, named) == {}
    importers = pyodide.call(portable.importers_of, whole - kept, f"/{contents.STANDARD_LIBRARY}")
    assert importers == set(" ".join(HARMLESS_IMPORTERS.values()).split())


def test_a_second_build_runs_no_program_and_writes_the_same_bytes(built_runtime, tmp_path, monkeypatch):
    folder, runtime = built_runtime
    monkeypatch.setattr(programs, "run", lambda command, *_: pytest.fail(f"It ran {command}"))
    assert write_runtime(tmp_path, print) == runtime
    assert all((tmp_path / name).read_bytes() == (folder / name).read_bytes() for name in runtime.files)


def test_compiling_again_gives_the_same_bytes(built_runtime, tmp_path, monkeypatch):
    folder, runtime = built_runtime
    package = downloads.pyodide_files(print)
    files = contents.packages(downloads.wheel_files(pin, print) for pin in downloads.FILE_READERS)
    monkeypatch.setenv("WORKED_METRICS_CACHE", str(tmp_path))
    (name,) = set(runtime.files) - set(runtime.first)
    assert (
        archives.compiled_archive(archives.Sources("", files), package, print) == (folder / name).read_bytes()
    )


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKED_METRICS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_missing_program_is_named(empty_cache, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BuildError, match=r"npm was not found.*nodejs\.org"):
        write_runtime(tmp_path, print)
    with pytest.raises(BuildError, match=r"node was not found.*nodejs\.org"):
        archives.compiled_archive(archives.Sources("", {}), {}, print)
    monkeypatch.setitem(sys.modules, "pip", None)
    with pytest.raises(BuildError, match=r"pip was not found.*ensurepip"):
        downloads.wheel_files(downloads.LIBRARIES[0], print)


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("raise SystemExit('ENOTFOUND')", r"(?s)could not download pyodide.*network.*ENOTFOUND"),
        ("open('pyodide.tgz', 'w').write('other')", "is not the pinned file"),
    ],
)
def test_a_failed_or_wrong_download_is_named_and_not_kept(
    empty_cache, tmp_path, monkeypatch, program, message
):
    monkeypatch.setattr(programs, "npm", lambda: [sys.executable, "-c", program])
    with pytest.raises(BuildError, match=message):
        write_runtime(tmp_path / "site", print)
    assert list(tmp_path.iterdir()) == []


def test_a_damaged_cache_entry_is_made_again(empty_cache):
    assert cache.cached("key", lambda: b"first") == cache.cached("key", lambda: b"second") == b"first"
    (entry,) = empty_cache.iterdir()
    entry.write_bytes(entry.read_bytes()[:-1])
    assert cache.cached("key", lambda: b"third") == b"third"


def test_builds_side_by_side_share_one_entry(empty_cache):
    content = bytes(range(256)) * 20_000
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: cache.cached("key", lambda: content), range(32))) == {content}
    assert len(list(empty_cache.iterdir())) == 1
