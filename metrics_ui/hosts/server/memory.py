"""Keeps the process's memory bounded without stopping the class for it."""

from __future__ import annotations

import ctypes
import gc
import math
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


def _usage(less: int = 0) -> Usage:
    return Usage(sys.getallocatedblocks(), psutil.Process().memory_info().rss - less)


def _trim() -> None:
    if platform.libc_ver()[0] == "glibc":
        # It keeps each thread's freed memory for that thread alone.
        ctypes.CDLL(None).malloc_trim(0)


class Watcher:
    """Collects garbage once the process has grown by more than its tabs' tables explain."""

    def __init__(self) -> None:
        # The least usage since the tabs were last measured, and what their tables left unexplained at the
        # last collection.
        self._least = self._unexplained = _usage()
        self._collected_at, self._has_expired = -math.inf, False

    def look(self, now: float) -> None:
        self._has_expired |= expire_absent(now) > SMALL
        usage, least = _usage(), self._least
        if not self._has_expired and not usage.has_outgrown(least):
            self._least = Usage(min(usage.objects, least.objects), min(usage.resident, least.resident))
            return
        # A table that was admitted on one page may hold far more on another.
        held = budget.make_room(everyone())
        if now - self._collected_at < _SECONDS_BETWEEN_COLLECTIONS:
            return
        _trim()
        if self._has_expired or _usage(held).has_outgrown(self._unexplained):
            gc.collect()
            _trim()
            self._unexplained, self._collected_at, self._has_expired = _usage(held), now, False
        self._least = _usage()

    def run(self) -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            self.look(time.monotonic())


def manage() -> None:
    """A full collection stops everyone, so it comes only when memory has grown."""
    gc.freeze()
    # A young collection walks every student's latest working, and an edit leaves it no cycles to find.
    gc.set_threshold(500_000, 10, 2**30)
    threading.Thread(target=Watcher().run, daemon=True).start()
