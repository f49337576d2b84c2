"""From the command to the first painted score, and the cost of an import."""

import statistics
import subprocess
import sys
import time

from benchmarks.students import plain_server
from benchmarks.timing import duration, race, row, table
from tests.browsing import NO_BROWSER, Server, chromium


def _first_score(browser, server, path, score):
    page, start = browser.new_page(), time.perf_counter()
    with server:
        page.goto(f"{server.url}/{path}")
        page.wait_for_selector(score)
        taken = time.perf_counter() - start
    page.close()
    return taken


def _python(program):
    return lambda: subprocess.run([sys.executable, "-c", program], check=True)


def main():
    table("Starting", "work", "ours", "peer", "ratio")
    with chromium() as browser:
        if not browser:
            raise SystemExit(NO_BROWSER)
        runs = [
            (
                _first_score(browser, Server(), "f1_score", "[data-testid=score]"),
                _first_score(browser, plain_server(), "", "[data-testid=stMetricValue]"),
            )
            for _ in range(5)
        ]
    races = {
        "command to first score": map(statistics.median, zip(*runs, strict=True)),
        "import": race(_python("import metrics_core"), _python("import sklearn.metrics"), seconds=8),
    }
    for work, (mine, theirs) in races.items():
        row(work, duration(mine), duration(theirs), f"{theirs / mine:.1f}x")
