"""How much of the visitors' data one process may hold. docs/your-data.md states the same figure."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from operator import attrgetter

from metrics_ui.app import host
from metrics_ui.hosts.server.connections import Connection, everyone

MOST_HELD = 800 * 2**20
_admitting = threading.Lock()


def make_room(connections: Iterable[Connection], size: int = 0) -> int:
    """Free what can be had back until `size` more bytes fit, idlest tab first. Gives what is still held.

    A tab that has been away hands its data back when it returns, and a working is worked out again.
    """
    held = {c: c.held_bytes() for c in sorted(connections, key=attrgetter("answered_at"))}
    for free in Connection.expire_if_away, Connection.drop_workings:
        for connection, bytes_held in held.items():
            if bytes_held and sum(held.values()) + size > MOST_HELD:
                free(connection)
                held[connection] = connection.held_bytes()
    return sum(held.values())


def reserve(tab: host.Measured, size: int) -> None:
    """Set `size` bytes aside for a tab, after freeing what others can spare, or raise `ProblemError`."""
    with _admitting:
        others = [connection for connection in everyone() if connection.session is not tab]
        held = make_room(others, min(tab.held_bytes() + size, host.MOST_HELD_EACH))
        host.reserve(tab, size, min(MOST_HELD - held, host.MOST_HELD_EACH))
