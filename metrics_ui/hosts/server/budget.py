"""How much of the visitors' data one process may hold. docs/your-data.md states the same figures."""

from __future__ import annotations

from collections.abc import Iterable
from operator import attrgetter, methodcaller
from typing import Protocol

from metrics_core.locales import Phrase
from metrics_ui.table.problems import ProblemError

MOST_HELD = 800 * 2**20
MOST_HELD_EACH = 500 * 2**20
# Anything up to this size is always taken.
SMALL = 100_000


class Tenant(Protocol):
    answered_at: float

    def held_bytes(self) -> int: ...

    def expire_if_disconnected(self) -> None: ...

    def drop_workings(self) -> None: ...

    def drop_history(self) -> None: ...


def make_room(tenants: Iterable[Tenant], size: int = 0) -> int:
    """Free what can be had back until `size` more bytes fit, idlest tab first. Gives what is still held.

    A tab that has been away hands its data back when it returns, and a working is worked out again.
    """
    held = {tenant: tenant.held_bytes() for tenant in sorted(tenants, key=attrgetter("answered_at"))}
    for free in methodcaller("expire_if_disconnected"), methodcaller("drop_workings"):
        for tenant, bytes_held in held.items():
            if bytes_held and sum(held.values()) + size > MOST_HELD:
                free(tenant)
                held[tenant] = tenant.held_bytes()
    return sum(held.values())


def require_room(visitor: Tenant, everyone: Iterable[Tenant], size: int) -> None:
    """Raise `ProblemError` unless there is room for `size` more bytes, after freeing what can be spared."""
    others = [tenant for tenant in everyone if tenant is not visitor]
    held = make_room(others, min(visitor.held_bytes() + size, MOST_HELD_EACH))
    room = min(MOST_HELD - held, MOST_HELD_EACH)
    if visitor.held_bytes() + size > room:
        visitor.drop_history()
    if visitor.held_bytes() + size > room:
        raise ProblemError(Phrase("app.too_much" if room == MOST_HELD_EACH else "app.full"))
