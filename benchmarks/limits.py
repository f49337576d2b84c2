"""How soon input past each stated limit is refused, as whole commands."""

import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import openpyxl

from benchmarks.timing import duration, row, table
from metrics_core.tables import limits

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


def main():
    table("Refusals", "past the limit on", "refused in", "message")
    command = [Path(sys.executable).with_name("worked-metrics"), "explain", "accuracy_score"]
    with tempfile.TemporaryDirectory() as folder:
        for name, write in CASES.items():
            path = Path(folder, "table.xlsx" if "workbook" in name else "table.csv")
            write(path)
            start = time.perf_counter()
            done = subprocess.run([*command, path], capture_output=True, text=True, timeout=60)
            taken = time.perf_counter() - start
            assert done.returncode, name
            row(name, duration(taken), done.stderr.strip())
