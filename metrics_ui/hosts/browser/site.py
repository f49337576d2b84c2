"""Builds the static site, and puts it in a folder in place of any earlier build."""

from __future__ import annotations

import hashlib
import json
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from metrics_ui.app.tab import PAGES
from metrics_ui.hosts import assets
from metrics_ui.hosts.browser import prerender
from metrics_ui.hosts.browser.licences import licences_page
from metrics_ui.hosts.browser.runtime import BuildError, write_runtime
from metrics_ui.pages.published import PUBLISHED

_HERE = Path(__file__).parent
# The list of a build's files. Only those are ever replaced or removed.
MANIFEST = "worked-metrics-site.json"
_EMPTY_PAGE = "offline.html"
_SERVICE_WORKER = "service-worker.js"

Files = dict[str, bytes]


def _digest(files: Files) -> str:
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in sorted(files.items())}
    return hashlib.sha256(json.dumps(digests).encode()).hexdigest()[:12]


def build(report: Callable[[str], None]) -> Files:
    """Every file of the site by its path. Only pages and the service worker keep a name between builds."""
    with tempfile.TemporaryDirectory() as scratch:
        runtime = write_runtime(Path(scratch), report)
        files = {f"python/{name}": Path(scratch, name).read_bytes() for name in runtime.files}

    pages = [*PAGES, *PUBLISHED]
    report(f"Writing {len(pages)} pages in both languages, with their pictures")
    own = assets.files(_HERE / "static")
    modules = sorted(name for name in own if name.endswith(".js"))
    own[assets.CHART_SCRIPT] = assets.chart_script()
    scripts = prerender.Scripts(f"assets-{_digest(own)}", modules, f"python/{runtime.worker}")
    files |= {f"{scripts.folder}/{name}": content for name, content in own.items()}
    lasting = sorted(files)
    texts = {_EMPTY_PAGE: prerender.empty_page(scripts), "licences.html": licences_page(runtime, report)}
    for page in pages:
        texts |= prerender.page_files(page, scripts)
    files |= {name: text.encode() for name, text in texts.items()}

    settings = {"version": _digest(files), "files": lasting, "pages": pages, "emptyPage": _EMPTY_PAGE}
    worker = f"const BUILD = {json.dumps(settings)};\n".encode() + (_HERE / _SERVICE_WORKER).read_bytes()
    # Without the last, GitHub Pages would run the folder through Jekyll.
    return files | {_SERVICE_WORKER: worker, ".nojekyll": b""}


def _earlier_files(folder: Path) -> set[str]:
    """Those of the build that the folder holds. Raises `BuildError` if it holds something else."""
    if (manifest := folder / MANIFEST).exists():
        with suppress(ValueError, TypeError, KeyError):
            names = json.loads(manifest.read_bytes())["files"]
            return {name for name in names if (folder / name).resolve().is_relative_to(folder.resolve())}
    if folder.exists() and not folder.is_dir():
        raise BuildError(f"{folder} is a file. Choose a folder for the site.")
    # A checkout for GitHub Pages has these before its first build.
    if any(not path.name.startswith(".") and path.name != "CNAME" for path in folder.glob("*")):
        raise BuildError(f"{folder} holds files that are not an earlier site. Choose a new or empty folder.")
    return set()


def write_site(folder: Path, report: Callable[[str], None]) -> int:
    """Gives the site's size in bytes. Raises `BuildError`, and then leaves any earlier build working."""
    try:
        earlier, files = _earlier_files(folder), build(report)
    except OSError as error:
        raise BuildError(f"Cannot read {error.filename}: {error.strerror}.") from error
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / MANIFEST).write_text(json.dumps({"files": sorted({*earlier, *files})}), encoding="utf-8")
        # In this order, a page is never there before the files that it names.
        for name, content in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content)
        for path in [folder / name for name in earlier - files.keys()]:
            path.unlink(missing_ok=True)
            if path.parent.exists() and not any(path.parent.iterdir()):
                path.parent.rmdir()
        (folder / MANIFEST).write_text(json.dumps({"files": sorted(files)}), encoding="utf-8")
    except OSError as error:
        raise BuildError(f"Cannot write to {folder}: {error.strerror}. Choose another folder.") from error
    return sum(map(len, files.values()))
