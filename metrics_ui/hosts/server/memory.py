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
import streamlit as st

from metrics_ui.app.session import all_sessions
from metrics_ui.hosts.server import budget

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
        return more_objects > settled.objects // 10 or more_bytes > max(_SLACK, settled.resident // 8)


def _usage() -> Usage:
    return Usage(sys.getallocatedblocks(), psutil.Process().memory_info().rss)


class Absences:
    """Streamlit lets go of a closed tab's session only when some other tab comes or goes."""

    def __init__(self) -> None:
        self._since: dict[str, float] = {}

    def expire(self, now: float) -> bool:
        """Empty the sessions that Streamlit would no longer resume. Whether any held a long table."""
        absent = [session for session in all_sessions() if not session.is_connected]
        self._since = {session.id: self._since.get(session.id, now) for session in absent}
        longest = st.get_option("server.disconnectedSessionTTL")
        overdue = [session for session in absent if now - self._since[session.id] > longest]
        held = sum(session.held_bytes() for session in overdue)
        for session in overdue:
            session.expire_if_disconnected()
        return held > budget.SMALL


def _collect() -> None:
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        # It keeps each thread's freed memory for that thread alone.
        ctypes.CDLL(None).malloc_trim(0)


def _watch() -> None:
    settled, absences, collected_at, has_expired = _usage(), Absences(), 0.0, False
    while True:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        has_expired |= absences.expire(time.monotonic())
        now = _usage()
        if has_grown := now.has_outgrown(settled):
            # A table that was admitted on one page may hold far more on another.
            budget.make_room(all_sessions())
        if (has_grown or has_expired) and time.monotonic() - collected_at > _SECONDS_BETWEEN_COLLECTIONS:
            _collect()
            settled, collected_at, has_expired = _usage(), time.monotonic(), False
        else:
            settled = Usage(min(now.objects, settled.objects), min(now.resident, settled.resident))


def manage() -> None:
    """A full collection stops everyone, so it comes only when memory has grown."""
    gc.freeze()
    gc.set_threshold(1_000, 10, 2**30)
    threading.Thread(target=_watch, daemon=True).start()
