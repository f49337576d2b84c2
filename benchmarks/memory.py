"""Many tabs with a file each: how far the server grows before its budget refuses the next."""

import asyncio
import time
from pathlib import Path

import psutil

from benchmarks import tables
from benchmarks.students import Visitor
from benchmarks.timing import duration, row, table
from metrics_ui.budget import MOST_HELD
from tests.browsing import Server

_MOST_TABS = 150


def resident(server):
    """In megabytes."""
    return psutil.Process(server.process.pid).memory_info().rss >> 20


def peak(server):
    """The most megabytes that it has ever had resident, as Linux records."""
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) >> 10


async def _visit(server, page, data):
    visitor = Visitor(server.url, page)
    await visitor.open()
    await visitor.upload({"table.csv": data})
    return visitor, "as much" not in visitor.shown("importer")


async def _fill(server, page, data):
    first, _ = await _visit(server, page, data[: data.index(b"\n", 1_000)])
    visitors, before = [first], resident(server)
    for _ in range(_MOST_TABS):
        visitor, is_taken = await _visit(server, page, data)
        visitors.append(visitor)
        if not is_taken:
            break
    taken, grown, most = len(visitors) - 2, resident(server) - before, peak(server) - before
    for visitor in visitors:
        visitor.close()
    await asyncio.sleep(1)
    start = time.perf_counter()
    visitor, is_taken = await _visit(server, page, data)
    assert is_taken
    waited = time.perf_counter() - start
    await asyncio.sleep(3)
    row(
        page,
        taken,
        grown,
        most,
        f"{grown / (MOST_HELD >> 20):.2f}",
        duration(waited),
        resident(server) - before,
    )
    visitor.close()


def main():
    headings = "page", "tabs taken", "MB grown", "at the peak", "grown ÷ budget", "the next, once they close"
    table(f"Tabs of a 4 MB file, with a budget of {MOST_HELD >> 20} MB", *headings, "MB grown then")
    for page, columns in {
        "compare": tables.models(2, 200_000),
        "roc_auc_score": tables.models(1, 370_000),
        "f1_score": {name: tables.rng.integers(0, 5, tables.MILLION) for name in ("y_true", "y_pred")},
        "r2_score": tables.measurements(300_000),
    }.items():
        with Server() as server:
            asyncio.run(_fill(server, page, tables.as_csv(columns)))
