"""From a keystroke to the painted score, in Chromium against a real server."""

import random

from benchmarks.timing import duration, percentile, row, table
from tests.browsing import NO_BROWSER, Server, cell, chromium, paste

EDITS = 40

# Resolves in the task after the frame that shows the change.
UNTIL_PAINTED = """([trigger, watched]) => { window.painted = new Promise((done) => {
    const text = () => document.querySelector(watched)?.textContent, before = text();
    let start;
    addEventListener(trigger, (event) => (start = event.timeStamp), { once: true, capture: true });
    const watcher = new MutationObserver(() => {
        if (text() === before) return;
        watcher.disconnect();
        requestAnimationFrame(() => setTimeout(() => done((performance.now() - start) / 1000)));
    });
    watcher.observe(document.body, { subtree: true, childList: true, characterData: true });
}) }"""


def painted(page, act, trigger="input", watched="[data-testid=score]"):
    page.evaluate(UNTIL_PAINTED, [trigger, watched])
    act()
    taken = page.evaluate("window.painted")
    page.wait_for_timeout(250)
    return taken


def pages():
    """(metric, rows to paste, the cell to edit, two texts that give different scores)."""
    numbers = "".join(f"{random.uniform(1, 99):.2f}\t{random.uniform(1, 99):.2f}\n" for _ in range(10_000))
    classes = "0\t0\n" + "".join(f"{random.randrange(5)}\t{random.randrange(5)}\n" for _ in range(999))
    return [
        ("f1_score", "", "y_pred, row 1", ("1", "0")),
        ("log_loss", "", "y_proba spam, row 1", ("0.7", "0.9")),
        ("adjusted_mutual_info_score", "", "labels_pred, row 1", ("1", "0")),
        ("mean_squared_error", "", "y_pred, row 1", ("7", "2")),
        ("f1_score", classes, "y_pred, row 1", ("1", "0")),
        ("mean_squared_error", numbers, "y_pred, row 1", ("700", "2")),
    ]


def opened(browser, server, metric, rows):
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(f"{server.url}/{metric}")
    page.get_by_test_id("score").wait_for()
    if rows:
        paste(page, "y_true, row 1", rows)
    page.wait_for_timeout(1500)
    return page


def main():
    with chromium() as browser, Server() as server:
        if not browser:
            raise SystemExit(NO_BROWSER)
        table("Edit to painted score", "page", "rows", "p50", "p95")
        for metric, rows, label, texts in pages():
            page = opened(browser, server, metric, rows)
            field = cell(page, label)
            times = [painted(page, lambda n=n, f=field, t=texts: f.fill(t[n % 2])) for n in range(EDITS)]
            row(metric, rows.count("\n") or "starter", *[duration(percentile(times, p)) for p in (0.5, 0.95)])
            page.close()
