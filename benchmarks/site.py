"""Opening the static site, beside the Streamlit host and beside bare Pyodide importing NumPy."""

import statistics
import tempfile
import threading
import time
from pathlib import Path

from benchmarks.timing import duration, row, table
from metrics_ui.hosts.browser.runtime import downloads
from tests.browsing import NO_BROWSER, Server, Site, cell, chromium

RUNS = 5
PAGE = "f1_score"
# When each score was first painted, in seconds from the navigation, with the clock time too.
_WATCH = """window.painted = [];
let last;
new MutationObserver(() => {
  const text = document.querySelector("[data-testid=score]")?.textContent;
  if (!text || text === last) return;
  last = text;
  requestAnimationFrame(() => setTimeout(() => painted.push([performance.now() / 1000, Date.now() / 1000])));
}).observe(document, { subtree: true, childList: true, characterData: true });"""
_BARE_PAGE = """<script>
new Worker("worker.js", { type: "module" }).onmessage = () => (window.ready = performance.now() / 1000);
</script>"""
_BARE_WORKER = """import { loadPyodide } from "./pyodide.js";
const wheel = fetch("numpy.zip").then((response) => response.arrayBuffer());
const pyodide = await loadPyodide();
pyodide.unpackArchive(await wheel, "zip", { extractDir: pyodide.sitePackages });
postMessage(pyodide.runPython("import numpy; numpy.__version__"));"""


class Link:
    """A line that all of a server's connections share. It notes when each block was sent."""

    def __init__(self, bits_a_second):
        self.rate, self.free_at, self.sent, self.lock = bits_a_second, 0.0, [], threading.Lock()

    def copy(self, source, target):
        while block := source.read(16_384):
            if self.rate:
                with self.lock:
                    due = self.free_at = max(self.free_at, time.time() - 0.005) + 8 * len(block) / self.rate
                time.sleep(max(0, due - time.time()))
            target.write(block)
            self.sent.append((time.time(), len(block)))

    def bytes_between(self, start, end):
        return sum(size for at, size in self.sent if start <= at <= end)


def _write_bare(folder):
    """Pyodide as npm has it, with its WebAssembly uncompressed, and NumPy's wheel."""
    folder.mkdir()
    for name, content in downloads.pyodide_files(print).items():
        (folder / name).write_bytes(content)
    (folder / "pyodide.js").write_bytes((folder / "pyodide.mjs").read_bytes())
    numpy = next(pin for pin in downloads.LIBRARIES if pin.name == "numpy")
    (folder / "numpy.zip").write_bytes(downloads.wheel(numpy, print))
    (folder / "index.html").write_text(_BARE_PAGE)
    (folder / "worker.js").write_text(_BARE_WORKER)


def _visit(context, url, link, types=True):
    """Seconds to the first score and to the answer to an edit made at once, and the bytes sent by each."""
    page, start = context.new_page(), time.time()
    page.add_init_script(_WATCH)
    page.goto(url, wait_until="commit")
    page.wait_for_function("painted.length > 0", polling=50)
    if types:
        cell(page, "y_pred, row 2").fill("normal")
        page.wait_for_function("painted.length > 1", polling=100, timeout=120_000)
    painted = page.evaluate("painted")
    if types:
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    page.close()
    return [figure for taken, at in painted for figure in (taken, link.bytes_between(start, at))]


def _bare(context, url, link):
    page, start = context.new_page(), time.time()
    page.goto(url)
    page.wait_for_function("window.ready", polling=100, timeout=120_000)
    return [page.evaluate("ready"), link.bytes_between(start, time.time())]


def _fresh(work):
    """A new browser, so that nothing is cached or compiled."""
    with chromium() as browser:
        if not browser:
            raise SystemExit(NO_BROWSER)
        return work(browser.new_context(viewport={"width": 1366, "height": 768}))


def _medians(runs):
    return [statistics.median(figures) for figures in zip(*runs, strict=True)]


def _race(site, bare, server, link, runs):
    def cold_then_warm(context):
        return [figure for _ in range(2) for figure in _visit(context, f"{site.url}/{PAGE}/", link)]

    return _medians(
        _fresh(cold_then_warm)
        + _fresh(lambda context: _bare(context, f"{bare.origin}/bare/", link))
        + _fresh(lambda context: _visit(context, f"{server.url}/{PAGE}", link, types=False))[:1]
        for _ in range(runs)
    )


def main():
    with tempfile.TemporaryDirectory() as folder, Server() as server:
        Site(folder).build()
        _write_bare(Path(folder, "bare"))
        table(
            "Opening the static site", "line", "work", "ours", "MB sent", "peer", "peer's MB", "peer ÷ ours"
        )
        for name, rate, runs in ("loopback", 0, RUNS), ("10 Mbit/s", 10e6, 3):
            link = Link(rate)
            with Site(folder, link.copy) as site, Site(folder, link.copy, is_plain=False) as bare:
                figures = _race(site, bare, server, link, runs)
            *ours, peer, peer_bytes, streamlit = figures
            works = "cold: first score", "cold: first edit", "warm: first score", "warm: first edit"
            peers = None if rate else streamlit, peer, None, None
            for work, taken, sent, other in zip(works, ours[::2], ours[1::2], peers, strict=True):
                beside = (
                    [
                        duration(other),
                        f"{peer_bytes / 1e6:.1f}" if other is peer else "",
                        f"{other / taken:.1f}x",
                    ]
                    if other
                    else [""] * 3
                )
                row(name, work, duration(taken), f"{sent / 1e6:.2f}", *beside)
