"""How soon input past each stated limit is refused, as whole processes under a cap on memory and time."""

import resource
import subprocess
import sys
import tempfile
import time
import zipfile
import zlib
from base64 import urlsafe_b64encode
from pathlib import Path

import openpyxl

from benchmarks.timing import duration, row, table
from metrics_core.tables import limits

MOST_MEMORY = 768 * 2**20
MOST_SECONDS = 10
HEADER = "y_true,y_pred\n"


def _swollen_workbook(path):
    openpyxl.Workbook().save(path)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", b" " * (limits.LARGEST_UNPACKED + 1))


def _text(make):
    return lambda path: path.write_text(make())


CASES = {
    "file size": _text(lambda: HEADER + "10000,10000\n" * (limits.LARGEST_FILE // 12 + 1)),
    "one row too many": _text(lambda: HEADER + "0,1\n" * (limits.MOST_ROWS + 1)),
    "ten times the rows": _text(lambda: HEADER + "0,1\n" * (10 * limits.MOST_ROWS)),
    "classes": _text(lambda: HEADER + "".join(f"c{n},c{n}\n" for n in range(limits.MOST_ROWS))),
    "columns": _text(lambda: ("1," * 100_000 + "1\n") * 100),
    "cells": _text(lambda: ("1," * 23 + "1\n") * limits.MOST_ROWS),
    "unpacked workbook": _swollen_workbook,
}


def _rows(count, row):
    return "".join(row(n) + "\n" for n in range(count))


def _pasting(text):
    return [{"do": "paste_table", "text": text}]


def _wide(columns, rows):
    return (
        ",".join(f"x{n}" for n in range(columns))
        + ",cluster\n"
        + _rows(rows, lambda n: "0.5," * columns + "ab"[n % 2])
    )


def _link(token):
    return [{"do": "arrive", "address": f"http://127.0.0.1/f1_score#data=1.{token}"}]


# For each limit that only the app has: the page, and the events that pass the limit.
APP_CASES = {
    "pasted table": lambda: ("max_error", _pasting("1,2\n" * (limits.LONGEST_PASTE // 4 + 1))),
    "pasted code": lambda: ("max_error", _pasting(f"y_true = [{'1, ' * limits.LONGEST_CODE}]")),
    "link length": lambda: ("f1_score", _link("A" * 2_000_000)),
    "link, unpacked": lambda: ("f1_score", _link(urlsafe_b64encode(zlib.compress(b" " * 10**7)).decode())),
    "silhouette points": lambda: ("silhouette_score", _pasting(_wide(2, 500_000))),
    "coordinates": lambda: ("davies_bouldin_score", _pasting(_wide(900, 2_000))),
    "clusters": lambda: (
        "davies_bouldin_score",
        _pasting("x,cluster\n" + _rows(100_000, lambda n: f"{n}.5,c{n % 900}")),
    ),
    "one against one": lambda: (
        "roc_auc_score",
        [
            *_pasting(
                f"label,{','.join(f'p_c{n}' for n in range(100))}\n"
                + _rows(5_000, lambda n: f"c{n % 100}" + ",0.01" * 100)
            ),
            {"do": "option", "name": "multi_class", "text": "ovo"},
        ],
    ),
}


def _in_the_app(name):
    """Ends as the command does: with the refusal on standard error."""
    from metrics_core.locales import plain
    from metrics_ui.app.session import Session

    session, (page, events) = Session(), APP_CASES[name]()
    session.go(page)
    for event in events:
        session.handle(event)
    problem = session.importer.complaint or session.question
    refusal = session.complaint or (problem or session.metric_page(page).editor.reading.problems[0]).phrase
    sys.exit(plain(refusal, "en"))


def _cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))


def _report(name, command):
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, timeout=MOST_SECONDS, preexec_fn=_cap)
    assert done.returncode == 1 and "Traceback" not in done.stderr, (name, done.stderr)
    row(name, duration(time.perf_counter() - start), done.stderr.strip())


def main():
    table("Refusals", "past the limit on", "refused in", "message")
    command = [Path(sys.executable).with_name("worked-metrics"), "explain", "accuracy_score"]
    with tempfile.TemporaryDirectory() as folder:
        for name, write in CASES.items():
            path = Path(folder, "table.xlsx" if "workbook" in name else "table.csv")
            write(path)
            _report(name, [*command, path])
    for name in APP_CASES:
        _report(name, [sys.executable, "-m", "benchmarks.limits", name])


if __name__ == "__main__":
    _in_the_app(sys.argv[1])
