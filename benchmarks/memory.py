"""Many tabs with a file each: how far the server grows before its budget refuses the next."""

import asyncio
import sys
from pathlib import Path

import psutil

from benchmarks import tables
from benchmarks.students import Visitor
from benchmarks.timing import row, table
from metrics_ui.hosts.server.budget import MOST_HELD
from tests.browsing import Server

_MOST_TABS = 150
_CLASS = 30
# Seconds for which a closed tab may come back, in place of Streamlit's two minutes.
_ABSENCE = 1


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


async def _fill(server, page, data, next_page):
    first, _ = await _visit(server, page, data[: data.index(b"\n", 1_000)])
    visitors, before = [first], resident(server)
    for _ in range(_MOST_TABS):
        visitor, is_taken = await _visit(server, page, data)
        if not is_taken:
            visitor.close()
            break
        visitors.append(visitor)
    filled = resident(server), peak(server)
    await asyncio.gather(*[visitor.go(next_page) for visitor in visitors[-_CLASS:]])
    moved = peak(server)
    for visitor in visitors:
        visitor.close()
    await asyncio.sleep(_ABSENCE + 5)
    grown = [megabytes - before for megabytes in (*filled, moved, resident(server))]
    row(page, len(visitors) - 1, *grown[:2], next_page, *grown[2:])


def main():
    headings = "page", "tabs taken", "MB grown", "at the peak", f"{_CLASS} go at once to", "at the peak"
    table(f"Tabs of a 4 MB file, with a budget of {MOST_HELD >> 20} MB", *headings, "once all have closed")
    launcher = Path(sys.executable).with_name("worked-metrics")
    setting = f"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL={_ABSENCE}"
    for page, columns, next_page in (
        ("compare", tables.models(1, 370_000), "f1_score"),
        ("log_loss", tables.models(1, 370_000), "roc_auc_score"),
        ("r2_score", tables.measurements(300_000), "compare"),
    ):
        with Server(["env", setting, launcher, "--no-browser", "--port={port}"]) as server:
            asyncio.run(_fill(server, page, tables.as_csv(columns), next_page))
