"""Keeps the process's memory bounded without stopping the class for it."""

from __future__ import annotations

import ctypes
import gc
import platform
import sys
import threading
import time
from dataclasses import dataclass

import psutil

from metrics_ui.app.host import SMALL
from metrics_ui.hosts.server import budget
from metrics_ui.hosts.server.connections import everyone, expire_absent

_SLACK = 48 * 2**20
_SECONDS_BETWEEN_LOOKS = 0.2
_SECONDS_BETWEEN_COLLECTIONS = 2


@dataclass(frozen=True, slots=True)
class Usage:
    """Freed objects leave the process as large as it was, so they are counted as well as its bytes."""

    objects: int
    resident: int

    def has_outgrown(self, settled: Usage) -> bool:
        more_objects, more_bytes = self.objects - settled.objects, self.resident - settled.resident
        return more_objects > settled.objects // 6 or more_bytes > max(_SLACK, settled.resident // 8)


def _usage() -> Usage:
    return Usage(sys.getallocatedblocks(), psutil.Process().memory_info().rss)


def _collect() -> None:
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        # It keeps each thread's freed memory for that thread alone.
        ctypes.CDLL(None).malloc_trim(0)


def _watch() -> None:
    settled, collected_at, has_expired = _usage(), 0.0, False
    while True:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        has_expired |= expire_absent(time.monotonic()) > SMALL
        now = _usage()
        if has_grown := now.has_outgrown(settled):
            # A table that was admitted on one page may hold far more on another.
            budget.make_room(everyone())
        if (has_grown or has_expired) and time.monotonic() - collected_at > _SECONDS_BETWEEN_COLLECTIONS:
            _collect()
            settled, collected_at, has_expired = _usage(), time.monotonic(), False
        else:
            settled = Usage(min(now.objects, settled.objects), min(now.resident, settled.resident))


def manage() -> None:
    """A full collection stops everyone, so it comes only when memory has grown."""
    gc.freeze()
    # A young collection walks every student's latest working, and an edit leaves it no cycles to find.
    gc.set_threshold(500_000, 10, 2**30)
    threading.Thread(target=_watch, daemon=True).start()
