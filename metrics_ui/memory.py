"""Keeps the process's memory bounded without stopping the class for it. docs/your-data.md has the limits."""

from __future__ import annotations

import gc
import threading
import time

import psutil
import pyarrow as pa

# The files and pastes that all visitors together may hold, in bytes. Reading one takes several times that.
MOST_HELD = 200 * 2**20
# Anything up to this size is always taken.
SMALL = 100_000
_SLACK = 48 * 2**20
_collected_at = 0.0


def collect_unless_recent() -> None:
    global _collected_at
    if time.monotonic() - _collected_at > 2:
        gc.collect()
        pa.default_memory_pool().release_unused()
        _collected_at = time.monotonic()


def _watch() -> None:
    process = psutil.Process()
    settled = process.memory_info().rss
    while True:
        time.sleep(1)
        used = process.memory_info().rss
        if used > settled + max(_SLACK, settled // 8):
            collect_unless_recent()
            settled = process.memory_info().rss
        settled = min(settled, used)


def manage() -> None:
    """A full collection stops everyone, so it comes when memory has grown and not by a count of objects.

    That count would also overlook a few forgotten objects that hold a million rows each.
    """
    gc.freeze()
    gc.set_threshold(1_000, 10, 2**30)
    threading.Thread(target=_watch, daemon=True).start()
