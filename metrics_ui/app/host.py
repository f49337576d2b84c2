"""What differs between the hosts that run a session."""

from __future__ import annotations

from typing import Protocol

from metrics_core.locales import Phrase
from metrics_ui.table.problems import ProblemError

# In bytes. docs/your-data.md states this figure.
MOST_HELD_EACH = 500 * 2**20
# Anything up to this size is always taken.
SMALL = 100_000


class Measured(Protocol):
    """A tab, as far as its memory goes."""

    reserved: int

    def held_bytes(self) -> int: ...

    def drop_history(self) -> None: ...


def reserve(tab: Measured, size: int, room: int = MOST_HELD_EACH) -> None:
    """Set `size` bytes aside, at the cost of the undo history if need be, or raise `ProblemError`."""
    if tab.held_bytes() + size > room:
        tab.drop_history()
    if tab.held_bytes() + size > room:
        raise ProblemError(Phrase("app.too_much" if room == MOST_HELD_EACH else "app.full"))
    tab.reserved += size


class Host:
    """One that has a single tab to look after."""

    # The table of app.toml that has the sentences about it.
    name = "browser"
    # What follows a page's name in its address.
    page_suffix = ""
    # The address of a static site that shared links lead to, in place of this host.
    site_url: str | None = None

    def reserve(self, tab: Measured, size: int) -> None:
        reserve(tab, size)

    def lan_url(self, base: str) -> str | None:
        """What others in the room open in place of `base`, if that works only on this computer."""
        return None
