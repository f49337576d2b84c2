"""The server as a host of sessions: they share its memory, and their links are for other devices."""

from __future__ import annotations

import os

from metrics_ui.app.host import Host, Measured
from metrics_ui.hosts.server import budget, lan_address
from metrics_ui.hosts.site_url import SITE_VARIABLE, checked_site_url


class ServerHost(Host):
    name = "server"

    def __init__(self) -> None:
        given = os.environ.get(SITE_VARIABLE)
        self.site_url = checked_site_url(given) if given else None

    def reserve(self, tab: Measured, size: int) -> None:
        budget.reserve(tab, size)

    def lan_url(self, base: str) -> str | None:
        return lan_address.lan_url(base)
