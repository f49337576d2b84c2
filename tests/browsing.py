"""Both hosts on loopback, and Chromium to visit them. The benchmarks use these too."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from metrics_ui.hosts.browser.site import write_site

ROOT = Path(__file__).parent.parent
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
NO_BROWSER = "No Chromium found. Run `.venv/bin/playwright install chromium`, or set CHROMIUM to one's path."

NEVER_LOADS = "await new Promise(() => {});"


class Server:
    def __init__(self, command=None, folder=None, path=""):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.origin = f"http://127.0.0.1:{self.port}"
        self.url = self.origin + path
        launcher = Path(sys.executable).with_name("worked-metrics")
        self.command = [
            str(part).format(port=self.port)
            for part in command or [launcher, "--no-browser", "--port={port}"]
        ]
        self.folder = folder or tempfile.gettempdir()

    def launch(self):
        return subprocess.Popen(self.command, cwd=self.folder, stdout=subprocess.DEVNULL)

    def __enter__(self):
        self.process = self.launch()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for _ in range(600):
            try:
                direct.open(f"{self.url}/_stcore/health", timeout=5).close()
                return self
            except OSError:
                assert self.process.poll() is None, "the server stopped"
                time.sleep(0.05)
        self.__exit__()
        raise TimeoutError("the server did not start")

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()


class Proxy(Server):
    """nginx with the shipped configuration, moved to loopback and a scratch folder."""

    def __init__(self, *replicas):
        self.scratch = tempfile.TemporaryDirectory()
        folder = Path(self.scratch.name)
        folder.chmod(0o755)
        super().__init__(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
        site = (ROOT / "deploy/nginx.conf").read_text().replace("/var/cache/worked-metrics", "cache")
        ports = {"8080": f"127.0.0.1:{self.port}", "8501": replicas[0].port, "8502": replicas[1].port}
        site = re.sub("|".join(ports), lambda found: str(ports[found[0]]), site)
        spools = [
            f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        ]
        (folder / "nginx.conf").write_text(
            "daemon off; pid nginx.pid; error_log stderr crit; worker_rlimit_nofile 8192;"
            f"events {{ worker_connections 4096; }} http {{ {' '.join(spools)} {site} }}"
        )

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()
        self.scratch.cleanup()


class _PlainFiles(SimpleHTTPRequestHandler):
    """It knows the types of HTML, CSS and .js alone, and sets no header of its own."""

    def guess_type(self, path):
        types = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
        return types.get(Path(path).suffix, "application/octet-stream")

    def log_message(self, *_):
        pass


class Site:
    """A plain file server for a folder that has the static site in its subfolder `PATH`."""

    PATH = "course/metrics"

    def __init__(self, root, copy=shutil.copyfileobj, is_plain=True):
        """`copy` sends a file's bytes. A server that is not plain knows every type of file."""
        self.root, self.port = Path(root), 0
        changes = {"copyfile": staticmethod(copy)}
        if not is_plain:
            changes["guess_type"] = SimpleHTTPRequestHandler.guess_type
        self.handler = type("Handler", (_PlainFiles,), changes)
        self.folder = self.root / self.PATH

    def build(self):
        write_site(self.folder, lambda line: None)
        return self

    def __enter__(self):
        self.server = ThreadingHTTPServer(
            ("127.0.0.1", self.port), partial(self.handler, directory=self.root)
        )
        self.server.handle_error = lambda *_: None
        self.port = self.server.server_port
        self.origin = f"http://127.0.0.1:{self.port}"
        self.url = f"{self.origin}/{self.PATH}"
        threading.Thread(target=self.server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()


@contextmanager
def chromium(*preferred, flags=()):
    """A browser, or None if there is none."""
    with sync_playwright() as playwright:
        found = [shutil.which(name) for name in (*preferred, "chromium", "chromium-browser", "google-chrome")]
        paths = [os.environ.get("CHROMIUM"), *found, playwright.chromium.executable_path]
        path = next((path for path in paths if path and Path(path).exists()), None)
        yield path and playwright.chromium.launch(executable_path=path, args=[*QUIET, *flags])


@pytest.fixture(scope="session")
def browser():
    # The same engine with no window of its own, which opens a profile in half the time.
    # Optimising Pyodide's WebAssembly is a third of its start, and a test ends before that is repaid.
    # With no memory for tiles, frames are laid out and painted but get no pixels. No test looks at those.
    flags = ["--js-flags=--liftoff-only", "--force-gpu-mem-available-mb=0"]
    with chromium("chromium-headless-shell", flags=flags) as launched:
        if not launched:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_BROWSER)
        yield launched


@pytest.fixture(scope="session")
def server(browser):
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    if not shutil.which("npm"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "Building the static site needs Node.js and npm."
        )
    own = tmp_path_factory.getbasetemp()
    # The workers of one run share a build. It is moved into place whole, by the first to finish one.
    root = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "www"
    if not root.exists():
        built = Site(tmp_path_factory.mktemp("built")).build()
        with suppress(OSError):
            built.root.rename(root)
    with Site(root) as serving:
        yield serving


@pytest.fixture
def host():
    """The name of the fixture that `visit` goes to."""
    return os.environ.get("TEST_HOST", "server")


# For what depends on the transport, the address, storage or the site's own libraries.
on_both_hosts = pytest.mark.parametrize("host", ["server", "site"])


def wait_until_started(page):
    page.wait_for_selector("html[data-connection='']", state="attached", timeout=90_000)


# Both hosts' scripts export their outbox, and lie beside the style sheet.
SETTLE = """async () => {
  const script = document.querySelector(".app").dataset.worker ? "site.js" : "server.js";
  const { outbox } = await import(new URL(script, document.querySelector("link[href*=styles]").href));
  const lacksPicture = (box) =>
    box.clientWidth && box.style.getPropertyValue("--height") !== "0px" && !box.querySelector("svg.marks");
  // An animation that follows a scroll bar never ends.
  const isUnderWay = ({ playState, timeline }) => playState === "running" && timeline === document.timeline;
  const deadline = performance.now() + 60000;
  for (let quietFrames = 0; quietFrames < 3; quietFrames++) {
    await new Promise(requestAnimationFrame);
    const isMoving = document.getAnimations().some(isUnderWay);
    const isDrawing = [...document.querySelectorAll("[data-chart]")].some(lacksPicture);
    if (!outbox?.answered || outbox.isBusy || isMoving || isDrawing) quietFrames = -1;
    if (performance.now() > deadline) throw new Error(`${location} does not settle`);
  }
}"""


def settle(page):
    """Wait until every event is answered, each picture is drawn and nothing moves."""
    page.evaluate(SETTLE)


def reload(page):
    page.reload()
    wait_until_started(page)


@pytest.fixture
def visit(browser, host, request):
    """Open an address in a fresh profile. The test fails if the page errs or asks any other host."""
    contexts, faults = [], []

    def open_page(path, on=None, ready="[data-testid=score]", started=True, draws=True, **settings):
        on = on or request.getfixturevalue(host)
        context = browser.new_context(
            **{"viewport": {"width": 1366, "height": 768}, "locale": "en-US", **settings}
        )
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", faults.append)
        if not draws:
            page.route(
                "**/vega.js", lambda route: route.fulfill(body=NEVER_LOADS, content_type="text/javascript")
            )
        context.on(
            "request", lambda r: r.url.startswith((on.origin, "blob:", "data:")) or faults.append(r.url)
        )
        page.goto(f"{on.url}/{path}")
        if started:
            wait_until_started(page)
        page.wait_for_selector(ready)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def score(page):
    return page.get_by_test_id("score")


def cell(page, label):
    return page.get_by_label(label, exact=True)


def pick_example(page, id):
    page.locator(f""".examples [data-send*='"id": "{id}"']""").click()
    page.locator(f""".examples [aria-pressed=true][data-send*='"id": "{id}"']""").wait_for()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def paste(page, label, text):
    """Paste through the real clipboard."""
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    cell(page, label).click()
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("ControlOrMeta+v")


def upload(page, content):
    """Bring a path, or a file's bytes."""
    press(page, "Use your data")
    file = (
        {"name": "table.csv", "mimeType": "text/csv", "buffer": content}
        if isinstance(content, bytes)
        else content
    )
    page.locator(".drop input").set_input_files(file)


def go_to(page, metric):
    page.locator("[popovertarget=all-metrics]").click()
    link = f"a:has(code:text-is('{metric}'))"
    for folded in page.locator(f"#all-metrics details:not([open]):has({link}) summary").all():
        folded.click()
    page.locator(f"#all-metrics {link}").click()
    page.locator(".heading .title code").get_by_text(metric, exact=True).wait_for()


_SWEEP = """async ([names, fragment]) => {
  const $ = (selector) => document.querySelector(selector);
  const until = (selector) => new Promise((done, fail) => {
    const watcher = new MutationObserver(look), timer = setTimeout(() => fail(new Error(selector)), 30000);
    function look() {
      if (!$(selector)) return;
      watcher.disconnect();
      clearTimeout(timer);
      done();
    }
    watcher.observe(document.body, { subtree: true, childList: true, attributes: true });
    look();
  });
  const found = {};
  for (const name of names) {
    const link = $(`#all-metrics a[href^="./${name}?"]`);
    if (fragment) link.dataset.send = JSON.stringify({ do: "open", page: name, fragment });
    link.click();
    await until(`[data-page="${name}"] #all-metrics .current[href^="./${name}?"]`);
    found[name] = await (LOOK)($, until);
  }
  return found;
}"""


def on_each_page(page, names, look, fragment=""):
    """What the function `look($, until)` gives on each page. It is quicker if the browser walks alone."""
    return page.evaluate(_SWEEP.replace("LOOK", look), [list(names), fragment])
