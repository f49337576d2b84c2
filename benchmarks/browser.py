"""Edits, trace clicks and exports, in Chromium against both hosts."""

import random
import sys
import tempfile
import time
from functools import partial

from benchmarks.students import plain_server
from benchmarks.timing import duration, percentile, row, table
from tests.browsing import NO_BROWSER, Server, Site, cell, chromium, paste, press, wait_until_started

EDITS = 60
FORMATS = ("HTML", "LaTeX", "Markdown", "Text", "JSON")

# Resolves in the task after the frame that shows the change. Other tasks would wait behind the page's timers.
UNTIL_PAINTED = """([trigger, selectors]) => {
  const painted = (watched) => new Promise((done, fail) => {
    setTimeout(() => fail(new Error(`${watched} did not change`)), 60000);
    const text = () => document.querySelector(watched)?.textContent, before = text();
    let start;
    addEventListener(trigger, (event) => (start = event.timeStamp), { once: true, capture: true });
    const watcher = new MutationObserver(() => {
        if (text() === before) return;
        watcher.disconnect();
        const stop = () => done((performance.now() - start) / 1000);
        requestAnimationFrame(() => scheduler.postTask(stop, { priority: "user-blocking" }));
    });
    watcher.observe(document.body, { subtree: true, childList: true, characterData: true });
  });
  window.painted = Promise.all(selectors.map(painted));
}"""
SCORE, STEPS = "[data-testid=score]", "[data-testid=steps]"


def each_painted(page, act, trigger, selectors):
    page.evaluate(UNTIL_PAINTED, [trigger, selectors])
    act()
    taken = page.evaluate("window.painted")
    page.wait_for_timeout(250)
    return taken


def painted(page, act, trigger="input", watched=SCORE):
    return each_painted(page, act, trigger, [watched])[0]


def pages():
    """(metric, rows to paste, the cell to edit, two texts that give different scores)."""
    numbers = "".join(f"{random.uniform(1, 99):.2f}\t{random.uniform(1, 99):.2f}\n" for _ in range(10_000))
    classes = "0\t0\n" + "".join(f"{random.randrange(5)}\t{random.randrange(5)}\n" for _ in range(999))
    return [
        ("f1_score", "", "y_pred, row 1", ("normal", "spam")),
        ("log_loss", "", "y_proba spam, row 1", ("0.7", "0.9")),
        ("adjusted_mutual_info_score", "", "labels_pred, row 1", ("1", "0")),
        ("mean_squared_error", "", "y_pred, row 1", ("7", "2")),
        ("classification_report", "", "y_pred, row 1", ("dog", "cat")),
        ("roc_auc_score", "", "y_score, row 1", ("0.1", "0.9")),
        ("silhouette_score", "", "X 1, row 1", ("1", "0")),
        ("mean_tweedie_deviance", "", "y_pred, row 1", ("7", "2")),
        ("f1_score", classes, "y_pred, row 1", ("1", "0")),
        ("mean_squared_error", numbers, "y_pred, row 1", ("700", "2")),
    ]


def opened(browser, server, metric, rows):
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(f"{server.url}/{metric}")
    wait_until_started(page)
    if rows:
        paste(page, "y_true, row 1", rows)
    page.wait_for_timeout(1500)
    return page


def _spread(times):
    return [duration(percentile(times, share)) for share in (0.5, 0.95)]


def _edits(page, label, texts):
    """The times of the score, and those of the steps."""
    fill = cell(page, label).fill
    times = [each_painted(page, partial(fill, texts[n % 2]), "input", [SCORE, STEPS]) for n in range(EDITS)]
    return zip(*times, strict=True)


def _traces(page):
    numbers = page.locator("[data-testid=steps] .equation .result:last-child [data-cell]")
    clicks = [numbers.first.click, numbers.nth(1).click]
    return [painted(page, clicks[n % 2], "click", ".trace") for n in range(EDITS // 2)]


def _export(page, name):
    # Chromium drops downloads that come more than ten a second.
    page.wait_for_timeout(150)
    start = time.perf_counter()
    with page.expect_download():
        press(page, name)
    return time.perf_counter() - start


def _plain_edits(browser):
    """Timed from Enter, which is when `st.data_editor` takes a cell."""
    with plain_server() as server:
        page, times = browser.new_page(viewport={"width": 1366, "height": 768}), []
        page.goto(server.url)
        page.wait_for_selector(".katex")
        page.wait_for_timeout(1500)
        grid = page.locator("canvas[data-testid=data-grid-canvas]").bounding_box()
        for n in range(EDITS):
            page.mouse.click(grid["x"] + 0.8 * grid["width"], grid["y"] + 52)
            page.wait_for_timeout(200)
            page.keyboard.press("10"[n % 2])
            page.wait_for_timeout(400)
            enter = partial(page.keyboard.press, "Enter")
            times.append(painted(page, enter, "keydown", "[data-testid=stMetricValue]"))
        page.close()
        return times


def _against(peer, edits):
    return [*_spread(edits), f"{percentile(peer, 0.95) / percentile(edits, 0.95):.1f}x"]


def _as_opened(page, label, texts, peer):
    edits, steps = _edits(page, label, texts)
    cells = [*_against(peer, edits), duration(percentile(steps, 0.95)), *_spread(_traces(page))]
    press(page, "Export")
    slowest = max(percentile([_export(page, name) for _ in range(3)], 0.5) for name in FORMATS)
    return [*cells, duration(slowest)]


def _at_the_steps(page, label, texts, peer):
    page.locator(".step").first.evaluate("step => step.scrollIntoView()")
    edits, steps = _edits(page, label, texts)
    assert page.locator(STEPS).bounding_box()["y"] < 400
    return _against(peer, list(map(max, edits, steps)))


VIEWS = {
    "In the browser, as the page opens": (_as_opened, "steps p95", "trace p50", "trace p95", "export"),
    "In the browser, scrolled to the steps": (_at_the_steps,),
}


def main(only=(), views=VIEWS):
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        if not browser:
            raise SystemExit(NO_BROWSER)
        chosen = [each for each in pages() if not only or each[0] in only]
        hosts = {"server": Server(), "site": Site(folder).build()}
        for title in views:
            measure, *headings = VIEWS[title]
            table(title, "host", "page", "rows", "edit p50", "edit p95", "peer ÷ ours, p95", *headings)
            peer = _plain_edits(browser)
            row("", "the plain page", "starter", *_spread(peer), "", *[""] * len(headings))
            for name, host in hosts.items():
                with host:
                    for metric, rows, label, texts in chosen:
                        with opened(browser, host, metric, rows) as page:
                            cells = measure(page, label, texts, peer)
                        row(name, metric, rows.count("\n") or "starter", *cells)


if __name__ == "__main__":
    main(sys.argv[1:])
