"""Keeps the process's memory bounded without stopping the class for it."""

from __future__ import annotations

import gc
import sys
import threading
import time
from dataclasses import dataclass

import psutil

_SLACK = 48 * 2**20
_collected_at = 0.0


def _collect_unless_recent() -> bool:
    global _collected_at
    is_due = time.monotonic() - _collected_at > 2
    if is_due:
        gc.collect()
        _collected_at = time.monotonic()
    return is_due


@dataclass(frozen=True, slots=True)
class Usage:
    """Freed objects leave the process as large as it was, so they are counted as well as its bytes."""

    objects: int
    resident: int

    def has_outgrown(self, settled: Usage) -> bool:
        more_objects, more_bytes = self.objects - settled.objects, self.resident - settled.resident
        return more_objects > settled.objects // 10 or more_bytes > max(_SLACK, settled.resident // 8)


def _usage() -> Usage:
    return Usage(sys.getallocatedblocks(), psutil.Process().memory_info().rss)


def _watch() -> None:
    settled = _usage()
    while True:
        time.sleep(1)
        now = _usage()
        if now.has_outgrown(settled) and _collect_unless_recent():
            settled = _usage()
        else:
            settled = Usage(min(now.objects, settled.objects), min(now.resident, settled.resident))


def manage() -> None:
    """A full collection stops everyone, so it comes only when memory has grown."""
    gc.freeze()
    gc.set_threshold(1_000, 10, 2**30)
    threading.Thread(target=_watch, daemon=True).start()
