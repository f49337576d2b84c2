"""The sessions that this process holds. Each lasts while its tab is connected, and a little longer."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from metrics_ui.app import protocol
from metrics_ui.app.host import Host
from metrics_ui.app.session import Session
from metrics_ui.hosts.server.turns import turn

# docs/serving.md states this.
_MOST_AWAY = 1_000
_HEAVY_CELLS = 200_000
_FEW_CELLS = 2_000
_QUICK_SECONDS = 0.02
# By an id that only the tab knows.
CONNECTIONS: dict[str, Connection] = {}
_registering = threading.Lock()


class Connection:
    """A session, and what the server needs in order to share itself among many."""

    def __init__(self, id: str, session: Session) -> None:
        self.id, self.session = id, session
        # A tab that reconnects may do so before its last socket has closed.
        self.sockets = 0
        self.answered_at = self.left_at = time.monotonic()
        self.lock = threading.Lock()
        self._was_quick = False

    def answer(self, request: str, file: bytes | None) -> bytes:
        with self.lock, turn():
            return self._answer(request, file)

    def answer_if_quick(self, request: str) -> bytes | None:
        """Passing a keystroke on a short table to another thread would add a tenth to its cost."""
        is_quick = self._was_quick and self._cells <= _FEW_CELLS and protocol.is_typing(request)
        if not is_quick or not self.lock.acquire(blocking=False):
            return None
        try:
            return self._answer(request, None)
        finally:
            self.lock.release()

    def _answer(self, request: str, file: bytes | None) -> bytes:
        # By the clock, every edit on a busy machine would look slow, and go by the dearer way.
        start = time.thread_time()
        answer = protocol.answer(self.session, request, file)
        self.answered_at = time.monotonic()
        self._was_quick = time.thread_time() - start < _QUICK_SECONDS
        return answer

    @property
    def _cells(self) -> int:
        return sum(len(table.table) * len(table.roles) for table in self.session.data.tables)

    @property
    def is_heavy(self) -> bool:
        """Whether its next answer may have a great many cells to read or to score."""
        uploaded = sum(len(u) for u in list(self.session.uploads.values()) if isinstance(u, bytearray))
        return self._cells + uploaded // 5 > _HEAVY_CELLS

    def held_bytes(self) -> int:
        return self.session.held_bytes() if CONNECTIONS.get(self.id) is self else 0

    def drop_workings(self) -> None:
        """It is left alone while an answer is being written."""
        if self.lock.acquire(blocking=False):
            try:
                self.session.drop_workings()
            finally:
                self.lock.release()

    def expire_if_away(self) -> None:
        """If its tab returns, it will hand its data to a new session."""
        with _registering:
            if not self.sockets and CONNECTIONS.get(self.id) is self:
                del CONNECTIONS[self.id]


def everyone() -> list[Connection]:
    return list(CONNECTIONS.values())


@contextmanager
def connected(id: str, host: Host) -> Iterator[Connection]:
    """The session with this id, or a new one, for as long as a socket is open."""
    with _registering:
        connection = CONNECTIONS[id] = CONNECTIONS.get(id) or Connection(id, Session(host))
        connection.sockets += 1
    try:
        yield connection
    finally:
        connection.left_at = time.monotonic()
        connection.sockets -= 1
        if not connection.session.received:
            connection.expire_if_away()


def expire_absent(now: float) -> int:
    """Let go of the sessions whose tabs have been away too long. Gives the bytes that they held."""
    longest = st.get_option("server.disconnectedSessionTTL")
    away = sorted((c for c in everyone() if not c.sockets), key=lambda c: c.left_at, reverse=True)
    overdue = [c for n, c in enumerate(away) if n >= _MOST_AWAY or now - c.left_at > longest]
    held = sum(connection.held_bytes() for connection in overdue)
    for connection in overdue:
        connection.expire_if_away()
    return held
