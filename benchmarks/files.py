"""From a file to its score: whole commands beside pandas plus scikit-learn, and uploads in Chromium."""

import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.timing import duration, row, table
from tests.browsing import Server, chromium, press

SIZES = (1_000, 100_000, 1_000_000)
# The command, which arguments to add for ours, and the peer's call.
CASES = {
    "f1_score": (["--set", "average=macro"], "d.y_true, d.y_pred, average='macro'"),
    "root_mean_squared_error": ([], "d.y_true, d.y_pred"),
    "log_loss": ([], "d.y_true, d[['p_ant', 'p_bee', 'p_cat']]"),
}
WRITE = """
import sys, numpy as np, pandas as pd
metric, rows, path = sys.argv[1], int(sys.argv[2]), sys.argv[3]
rng, names = np.random.default_rng(), np.array(["ant", "bee", "cat"])
frame = pd.DataFrame({"id": range(rows), "y_true": rng.choice(names, rows)})
if metric == "f1_score":
    frame["y_pred"] = rng.choice(names, rows)
elif metric == "log_loss":
    frame[["p_ant", "p_bee", "p_cat"]] = rng.dirichlet([2, 2, 2], rows).round(6)
else:
    frame["y_true"], frame["y_pred"] = rng.normal(50, 9, rows).round(2), rng.normal(50, 9, rows)
frame.to_csv(path, index=False)
"""
# A child's peak memory starts from its parent's, so a small process starts it.
LAUNCH = """
import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(status, usage.ru_maxrss)
"""


def _run(command):
    """Seconds, and peak megabytes."""
    start = time.perf_counter()
    status, peak = map(int, subprocess.check_output([sys.executable, "-S", "-c", LAUNCH, *command]).split())
    assert status == 0, command
    return time.perf_counter() - start, peak / (2**20 if sys.platform == "darwin" else 2**10)


def _upload(browser, server, metric, path):
    page = browser.new_page()
    page.goto(f"{server.url}/{metric}")
    press(page, "Use your data")
    field = page.locator(".drop input")
    field.wait_for()
    before, start = page.get_by_test_id("score").inner_text(), time.perf_counter()
    field.set_input_files(path)
    changed = "before => document.querySelector('[data-testid=score]').textContent !== before"
    page.wait_for_function(changed, arg=before, timeout=120_000)
    taken = time.perf_counter() - start
    page.close()
    return taken


def main():
    root = Path(__file__).parent.parent
    for package in "metrics_core", "metrics_ui":
        compileall.compile_dir(root / package, quiet=1)
    ours = Path(sys.executable).with_name("worked-metrics")
    headings = (
        "metric",
        "rows",
        "ours",
        "peer",
        "ratio",
        "ratio with no bytecode",
        "our MB",
        "peer's MB",
        "upload to score",
    )
    table("File to score", *headings)
    with tempfile.TemporaryDirectory() as folder, chromium() as browser, Server() as server:
        path = os.path.join(folder, "table.csv")
        # The peer's bytecode came with its installation, and a checkout may have none.
        for package in "metrics_core", "metrics_ui":
            shutil.copytree(
                root / package, Path(folder, package), ignore=shutil.ignore_patterns("__pycache__")
            )
        uncompiled = ["env", f"PYTHONPATH={folder}", "PYTHONDONTWRITEBYTECODE=1"]
        for metric, (flags, arguments) in CASES.items():
            program = f"import pandas, sklearn.metrics as m; d = pandas.read_csv({path!r})"
            program += f"; print(m.{metric}({arguments}))"
            explain = [ours, "explain", metric, path, *flags]
            commands = explain, [sys.executable, "-c", program], uncompiled + explain
            for rows in SIZES:
                subprocess.run([sys.executable, "-c", WRITE, metric, str(rows), path], check=True)
                runs = [[_run(command) for command in commands] for _ in range(3)]
                mine, theirs, bare = [statistics.median(run[side][0] for run in runs) for side in range(3)]
                peaks = [f"{runs[0][side][1]:.0f}" for side in (0, 1)]
                uploaded = duration(_upload(browser, server, metric, path)) if browser else ""
                row(
                    metric,
                    f"{rows:,}",
                    duration(mine),
                    duration(theirs),
                    f"{theirs / mine:.1f}x",
                    f"{theirs / bare:.1f}x",
                    *peaks,
                    uploaded,
                )
