"""How much of the visitors' data one process may hold. docs/your-data.md states the same figures."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol

from metrics_core.locales import Phrase
from metrics_ui.table.problems import ProblemError

MOST_HELD = 800 * 2**20
MOST_HELD_EACH = 500 * 2**20
# Anything up to this size is always taken.
SMALL = 100_000


class Tenant(Protocol):
    def held_bytes(self) -> int: ...

    def expire_if_disconnected(self) -> bool: ...

    def drop_history(self) -> None: ...


def require_room(visitor: Tenant, everyone: Iterable[Tenant], size: int) -> None:
    """Raise `ProblemError` unless there is room for `size` more bytes, after freeing what can be spared."""
    others = [tenant for tenant in everyone if tenant is not visitor]
    held = sum(tenant.held_bytes() for tenant in others)
    if held + visitor.held_bytes() + size > MOST_HELD:
        # A tab that has been away hands its data back when it returns.
        held = sum(tenant.held_bytes() for tenant in others if not tenant.expire_if_disconnected())
    room = min(MOST_HELD - held, MOST_HELD_EACH)
    if visitor.held_bytes() + size > room:
        visitor.drop_history()
    if visitor.held_bytes() + size > room:
        raise ProblemError(Phrase("app.too_much" if room == MOST_HELD_EACH else "app.full"))
